"""Picture-to-answer accuracy of `rules` and `hybrid` on copies of a split's pictures.

python benchmarks/degraded.py ROOT [QUESTIONS]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from PIL import ImageFilter

import neuro_sym_vqa as vqa

COPIES = {
    "as they are": (".png", lambda picture: picture, {}),
    "JPEG, quality 85": (".jpg", lambda picture: picture, {"quality": 85}),
    "960 x 640": (".png", lambda picture: picture.resize((960, 640)), {}),
    "JPEG, quality 15": (".jpg", lambda picture: picture, {"quality": 15}),
    "blurred, radius 2": (".png", lambda picture: picture.filter(ImageFilter.GaussianBlur(2)), {}),
}

data, limit = vqa.Dataset(sys.argv[1], "val"), int(sys.argv[2]) if len(sys.argv) > 2 else None
images = {path for path in map(data.image_of, data.questions[:limit]) if path.exists()}
for name, (suffix, change, options) in COPIES.items():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for folder in ("scenes", "images/val"):
            (root / folder).mkdir(parents=True)
        shutil.copy(data.scene_files[0], root / "scenes")
        for path in images:
            change(vqa.open_picture(path)).save(root / "images/val" / (path.stem + suffix), **options)
        copy = vqa.Dataset(root, "val", questions=data.questions_file)
        rules, hybrid = vqa.compare(copy, ["mmdet"], ["rules", "hybrid"], limit=limit).runs
    print(f"{name}: rules {rules.accuracy:.1%}, hybrid {hybrid.accuracy:.1%} ({rules.questions:,} questions)")
