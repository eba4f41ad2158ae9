"""Several pipelines side by side, the cause of each error, and reports."""
