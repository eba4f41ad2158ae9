"""Accuracy and confidence from altered copies of a split's pictures, as a table.

python benchmarks/degraded.py ROOT [DETECTOR [NAME...]]
"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

import neuro_sym_vqa as vqa


def saved(kind, quality):
    def change(picture):
        picture.save(buffer := io.BytesIO(), kind, quality=quality)
        return Image.open(buffer)

    return change


def noisy(picture):
    noise = np.random.default_rng(0).normal(0, 10, (picture.height, picture.width, 3))
    return Image.fromarray((np.asarray(picture) + noise).clip(0, 255).astype(np.uint8))


def other_hues(picture):
    hue, *rest = picture.convert("HSV").split()
    return Image.merge("HSV", [hue.point(lambda value: (value + 85) % 256), *rest]).convert("RGB")


COPIES = {
    "Unchanged": lambda picture: picture,
    "JPEG, quality 30": saved("JPEG", 30),
    "JPEG, quality 10": saved("JPEG", 10),
    "Noise, deviation 10": noisy,
    "Blurred, radius 2": lambda picture: picture.filter(ImageFilter.GaussianBlur(2)),
    "64 colours, octree": lambda picture: picture.quantize(64, Image.Quantize.FASTOCTREE),
    "64 colours, median cut": lambda picture: picture.quantize(64),
    # Training has nothing like the rest.
    "White margin": lambda picture: ImageOps.expand(picture, 40, "white"),
    "960 x 640": lambda picture: picture.resize((960, 640)),
    "WebP, quality 10": saved("WEBP", 10),
    "Half as bright": lambda picture: ImageEnhance.Brightness(picture).enhance(0.5),
    "Gray": lambda picture: picture.convert("L"),
    "Negative": ImageOps.invert,
    "Red and blue swapped": lambda picture: Image.merge("RGB", picture.split()[::-1]),
    "Hues turned by 120 degrees": other_hues,
    "Turned by 90 degrees": lambda picture: picture.rotate(90, expand=True),
    "Upside down": lambda picture: picture.rotate(180),
    "Cropped to three quarters": lambda picture: ImageOps.crop(picture, (60, 40)),
}

data, detector = vqa.Dataset(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "mmdet"
images = {path for path in map(data.image_of, data.questions) if path.exists()}
print("| Copy | Warned | `rules` | `hybrid` | Confident | Right among those |\n|---|--:|--:|--:|--:|--:|")
for name, change in COPIES.items():
    if sys.argv[3:] and not name.startswith(tuple(sys.argv[3:])):
        continue
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for folder in ("scenes", f"images/{data.split}"):
            (root / folder).mkdir(parents=True)
        shutil.copy(data.scene_files[0], root / "scenes")
        for path in images:
            change(vqa.open_picture(path)).save(root / "images" / data.split / f"{path.stem}.png")
        copy = vqa.Dataset(root, data.split, questions=data.questions_file)
        rules, hybrid = vqa.compare(copy, [detector], ["rules", "hybrid"]).runs
    sure = [right for a, right in zip(hybrid.answers, hybrid.correct, strict=True) if (a.confidence or 0) >= 0.9]
    fractions = (rules.accuracy, hybrid.accuracy, len(sure) / hybrid.questions)
    cells = [name, len(hybrid.warnings), *(f"{fraction:.1%}" for fraction in fractions), f"{sum(sure)} of {len(sure)}"]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
print(f"\n{len(images):,} pictures and {hybrid.questions:,} questions a row")
