"""Training a reasoner or a detector."""
