"""Neural networks: their inputs, their building blocks and their weights."""
