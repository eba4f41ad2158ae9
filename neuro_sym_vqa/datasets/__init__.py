"""Data sets: reading scenes, questions and pictures in any format, and nsvqa's own file formats. Start with `dataset`.

- `dataset`: `Dataset`, one split with its scenes, questions and pictures.
- `folder`: `Folder`, the base class that a format plugin subclasses.
- `formats`: detecting which installed format a path is in.
- `scenes`, `scene_records`: scene files, and the JSON schema of one scene.
- `questions`: question files.
- `clevr_programs`, `program_migration`: the programs in question files, and their retired operations.
- `versioned_files`: the versioned JSON envelope of scene files and question files.
- `records`, `tables`, `parquet`, `json_stream`: records from JSON, CSV, Excel and Parquet files.
- `picture_names`: matching pictures by file name.
- `coco`: export to COCO's format.
- `vqa_accuracy`: the VQA benchmark's metric.
- `fingerprints`: hashes by which a checkpoint recognises its training pictures.
"""
