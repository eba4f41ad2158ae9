"""What a plugin implements, how it registers, and how it is found."""
