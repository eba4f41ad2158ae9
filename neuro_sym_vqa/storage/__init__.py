"""Reading and writing files, whatever they hold. Start with `files`.

- `files`: reading text, JSON and YAML with clear errors; hashing; finding the shipped configs.
- `atomic_files`: writing a file or a folder completely or not at all.
- `cache`: the size-limited disk cache of detections and encoded training data.
"""
