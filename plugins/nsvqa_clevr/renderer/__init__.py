"""Rendering scenes with Blender. Read `images.py` first.

images: `render_images`, which turns scenes into jobs and keeps the pictures in which no object is hidden.
blender: finding or installing Blender.
blender_worker: the script that runs inside Blender.

tools/tracer is a second renderer, and is not shipped: it needs a compiler and leaves noise, but it makes close-ups
by the ten thousand and varies the materials, which only training a detector calls for.
"""
