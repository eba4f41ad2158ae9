"""Making data: sampled scenes, generated questions and rendered images."""
