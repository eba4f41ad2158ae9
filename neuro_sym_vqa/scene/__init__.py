"""Objects, their attributes and positions, and the camera that sees them."""
