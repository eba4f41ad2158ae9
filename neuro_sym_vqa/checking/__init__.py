"""Checking rules on pictures and video. Start at `rules.py`, which gives one scene's verdicts."""
