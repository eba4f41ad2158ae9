"""Accuracy by question type, object matching and intervals."""
