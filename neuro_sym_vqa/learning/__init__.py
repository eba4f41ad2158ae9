"""Encodings, batching, the trainer and checkpoints."""
