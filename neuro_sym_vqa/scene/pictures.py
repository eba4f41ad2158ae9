"""Finding and opening pictures."""

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageFilter
from pillow_heif import register_heif_opener

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_PIXELS
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.storage.atomic_files import replacing

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "AVIF", "HEIF")
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".jpe", ".webp", ".avif"),
    *(".heic", ".heif", ".bmp", ".tif", ".tiff", ".gif"),
)
_ALIKE = 0.9  # the correlation of two copies' detail
_JPEG_MARKER, _JPEG_END = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]"), b"\xff\xd9"
_JPEG_RESTART = b"\xff\xdd\x00\x04"  # in the header of a file that has restart markers
_MISSING = (128, 128, 128)  # what the JPEG decoder paints where it has no data
_GROUND = "white"  # behind what is transparent
_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_ORIENTATIONS = {turn: orientation for orientation, turn in _TURNS.items()}

register_heif_opener()


class UnreadablePicture(NsvqaError):
    """One picture cannot be used; others may be fine."""


Picture = Path | str | Image.Image | np.ndarray
"""A file, a PIL image, or an array of rows of gray, RGB or RGBA, in bytes or from 0 to 1."""


def picture_name(picture: Picture) -> str:
    return Path(picture).name if isinstance(picture, str | os.PathLike) else "picture.png"


def open_picture(picture: Picture) -> Image.Image:
    """The picture in RGB, turned upright as a viewer would show it."""
    if isinstance(picture, str | os.PathLike):
        return _opened(picture)
    image = picture if isinstance(picture, Image.Image) else _from_array(picture)
    if not 0 < image.width * image.height <= MAX_PIXELS:
        raise UnreadablePicture(f"A picture must have from 1 to {MAX_PIXELS:,} pixels. Scale it.")
    return _upright(image)


@contextmanager
def as_files(pictures: Iterable[Picture]) -> Iterator[list[Path]]:
    """Plugins and the cache go by files, so a picture in memory is one for the length of the block."""
    with ExitStack() as scratch:
        files = []
        for picture in pictures:
            if isinstance(picture, str | os.PathLike):
                files.append(Path(picture))
            else:
                files.append(Path(scratch.enter_context(TemporaryDirectory(prefix="nsvqa-")), picture_name(picture)))
                open_picture(picture).save(files[-1], compress_level=1)
        yield files


def _from_array(pixels: Any) -> Image.Image:
    array = np.asarray(pixels)
    array = array[..., 0] if array.shape[2:] == (1,) else array
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)) or array.dtype.kind not in "buif":
        got = f"an array of shape {array.shape}" if array.ndim else type(pixels).__name__
        raise UnreadablePicture(f"A picture is a path, a PIL image or an array (height, width, 3), not {got}.")
    scaled = array * 255.0 if array.dtype.kind in "bf" else array
    if not (array.size and scaled.min() >= 0 and scaled.max() <= 255):
        raise UnreadablePicture("An array's values must be whole numbers from 0 to 255, or fractions from 0 to 1.")
    return Image.fromarray(scaled.round().astype(np.uint8))


def _upright(stored: Image.Image) -> Image.Image:
    turn, picture = _turn(stored), stored.copy()
    if picture.mode.startswith("I;16"):  # Pillow would clip these to white
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, _GROUND), picture.convert("RGBA"))
    picture = picture.convert("RGB")
    picture.info = {}  # or it would be turned again
    return picture if turn is None else picture.transpose(turn)


def _opened(path: Path | str) -> Image.Image:
    too_large = UnreadablePicture(f"{path} has more than {MAX_PIXELS:,} pixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise too_large
            try:
                stored.load()
            except OSError:
                if stored.format not in ("JPEG", "MPO"):
                    raise
                return _upright(_without_end_marker(Path(path).read_bytes()))
            return _upright(stored)
    except (Image.DecompressionBombError, UnreadablePicture):
        raise too_large from None
    except Exception as error:  # Pillow's decoders raise many kinds
        cause = getattr(error, "strerror", None) or "it is cut off, or not a picture"
        raise UnreadablePicture(f"Cannot read {path}: {cause}. Replace or remove it.") from None


def _without_end_marker(content: bytes) -> Image.Image:
    """Decode a JPEG that lacks only its end marker, as some phones write. Raise `OSError` if pixels are missing.

    Given the marker, the decoder paints any missing pixels gray. So the picture is decoded again with other bytes
    before the marker, which change it only if the decoder was still short of data.
    """
    header = Image.open(stream := io.BytesIO(content), formats=["JPEG"])
    trailer = None if header.info.get("progressive") else _JPEG_MARKER.search(content, stream.tell())
    data = content[: trailer.start() if trailer else None].rstrip(b"\xff")
    picture, padded = (Image.open(io.BytesIO(data + filler + _JPEG_END)) for filler in (b"", b"\x55\xaa" * 64))
    corner = picture.convert("RGB").getpixel((picture.width - 1, picture.height - 1))
    # After a cut exactly at a restart marker, the decoder skips those bytes too.
    if picture.tobytes() != padded.tobytes() or (corner == _MISSING and _JPEG_RESTART in data):
        raise OSError
    return picture


def _turn(picture: Image.Image) -> Image.Transpose | None:
    """`ImageOps.exif_transpose` also writes the EXIF block anew, and fails on any malformed tag in it."""
    with suppress(Exception):  # a viewer shows such a picture as it is stored
        return _TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    return None


class Frame(NamedTuple):
    """A picture's width and height as it is stored, and the EXIF orientation that sets it upright."""

    stored: tuple[int, int]
    orientation: int = 1

    @property
    def size(self) -> tuple[int, int]:
        """Upright."""
        return self.stored[::-1] if self.orientation > 4 else self.stored

    def upright(self, box: Box) -> Box:
        x, y, width, height = box
        x = self.stored[0] - x - width if self.orientation in (2, 3, 7, 8) else x
        y = self.stored[1] - y - height if self.orientation in (3, 4, 6, 7) else y
        return Box(y, x, height, width) if self.orientation > 4 else Box(x, y, width, height)


def read_frame(path: Path) -> Frame | None:
    """From the file's header alone. None if it is unreadable."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as stored:
        # To look further for a PNG's EXIF, Pillow would decode it. It turns a TIFF itself.
        turn = _turn(stored) if stored.format != "TIFF" and (stored.format != "PNG" or "exif" in stored.info) else None
        return Frame(stored.size, 1 if turn is None else _ORIENTATIONS[turn])
    return None


def is_copy(one: Path, other: Path) -> bool:
    """Whether they show the same, at any size, quality or brightness. An unreadable picture is a copy of none."""

    def detail(path: Path) -> np.ndarray:
        small = open_picture(path).convert("L").resize((32, 32), Image.Resampling.BOX)
        return (np.asarray(small, float) - np.asarray(small.filter(ImageFilter.BoxBlur(3)))).ravel()

    with suppress(UnreadablePicture):
        a, b = detail(one), detail(other)
        return bool(a @ b >= _ALIKE * np.linalg.norm(a) * np.linalg.norm(b))
    return False


def save_picture(picture: Image.Image, path: Path) -> None:
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise NsvqaError(f"{path} is not a picture's name. End it with .png or .jpg.")
    with replacing(path) as scratch:
        picture.save(scratch)


def pictures_in(folder: Path) -> list[Path]:
    """The pictures directly inside `folder`, by name, without hidden files."""
    return sorted(
        path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")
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
