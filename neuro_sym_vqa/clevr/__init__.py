"""Reading and writing the official CLEVR layout."""
