"""Reading files, writing them atomically, and the cache."""
