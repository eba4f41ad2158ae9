"""Finding and opening pictures."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.files import replacing
from neuro_sym_vqa.limits import MAX_PIXELS

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF")
_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".gif"}


class UnreadablePicture(NsvqaError):
    """One picture cannot be used; others may be fine."""


def open_picture(path: Path) -> Image.Image:
    """The picture in RGB, turned upright as a viewer would show it."""
    too_large = UnreadablePicture(f"{path} has more than {MAX_PIXELS:,} pixels. Scale it down.")
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=_FORMATS) as stored,
        ):
            if stored.width * stored.height > MAX_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(stored)
            if picture.mode.startswith("I;16"):  # Pillow would clip these to white
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            return picture.convert("RGBA").convert("RGB") if picture.mode == "P" else picture.convert("RGB")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is cut off, or not a picture"
        raise UnreadablePicture(f"Cannot read {path}: {cause}. Replace or remove it.") from None


def save_picture(picture: Image.Image, path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise NsvqaError(f"{path} is not a picture's name. End it with .png or .jpg.")
    with replacing(path) as scratch:
        picture.save(scratch)


def pictures_in(folder: Path) -> list[Path]:
    """The pictures directly inside `folder`, by name, without hidden files."""
    return sorted(
        path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES and not path.name.startswith(".")
    )


def find_pictures(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths` and the pictures in its folders, each once."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise NsvqaError(f"There is no file or folder {path}. Check the path.")
        inside = pictures_in(path) if path.is_dir() else [path]
        if not inside:
            raise NsvqaError(f"There are no pictures in {path}. Name the folder that holds them.")
        found += inside
    return list(dict.fromkeys(found))
