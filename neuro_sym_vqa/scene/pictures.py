"""Finding, opening and saving pictures. Every picture is opened in RGB and turned upright by its EXIF orientation."""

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
from neuro_sym_vqa.storage.atomic_files import atomic_file

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "AVIF", "HEIF")
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".jpe", ".webp", ".avif"),
    *(".heic", ".heif", ".bmp", ".tif", ".tiff", ".gif"),
)
_MIN_COPY_CORRELATION = 0.9  # between the fine detail of two pictures
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # any marker that ends the compressed data
_JPEG_END = b"\xff\xd9"
_JPEG_RESTART = b"\xff\xdd\x00\x04"  # in the header of a file that has restart markers
_JPEG_FILL_COLOR = (128, 128, 128)  # what the JPEG decoder paints where it has no data
_BACKGROUND = "white"  # behind what is transparent
_TRANSPOSES = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_ORIENTATIONS = {transpose: orientation for orientation, transpose in _TRANSPOSES.items()}

register_heif_opener()


class UnreadablePicture(NsvqaError):
    """One picture cannot be used. A caller that has many may skip it and go on."""


Picture = Path | str | Image.Image | np.ndarray
"""A file, a PIL image, or an array of shape (height, width) or (height, width, channels) in bytes or from 0 to 1."""


def picture_name(picture: Picture) -> str:
    """Return the name that a scene of this picture goes by.

    Args:
        picture: A path, a PIL image or an array.

    Returns:
        The file's name, or "picture.png" for a picture in memory.
    """
    return Path(picture).name if isinstance(picture, str | os.PathLike) else "picture.png"


def open_picture(picture: Picture) -> Image.Image:
    """Return a picture in RGB, turned upright as a viewer would show it.

    Args:
        picture: A path, a PIL image, or an array of shape (height, width) or (height, width, channels) in grey, RGB
            or RGBA. An array holds whole numbers from 0 to 255, or fractions from 0 to 1.

    Returns:
        A new PIL image. Anything transparent is laid over white.

    Raises:
        NsvqaError: If the picture cannot be read, is empty or has too many pixels.
    """
    if isinstance(picture, str | os.PathLike):
        return _open_file(picture)
    image = picture if isinstance(picture, Image.Image) else _from_array(picture)
    if not 0 < image.width * image.height <= MAX_PIXELS:
        raise UnreadablePicture(f"A picture must have from 1 to {MAX_PIXELS:,} pixels. Scale it.")
    return _upright_rgb(image)


@contextmanager
def as_files(pictures: Iterable[Picture]) -> Iterator[list[Path]]:
    """Give a path for each picture, since plugins and the cache work on files.

    A picture in memory is written to a temporary file, which lasts until the `with` block ends.
    """
    with ExitStack() as scratch:
        files = []
        for picture in pictures:
            if isinstance(picture, str | os.PathLike):
                files.append(Path(picture))
            else:
                folder = scratch.enter_context(TemporaryDirectory(prefix="nsvqa-"))
                files.append(Path(folder, picture_name(picture)))
                open_picture(picture).save(files[-1], compress_level=1)
        yield files


def _from_array(pixels: Any) -> Image.Image:
    """Return an array as an image, or raise `UnreadablePicture` if its shape or values do not fit."""
    array = np.asarray(pixels)
    if array.shape[2:] == (1,):
        array = array[..., 0]
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)) or array.dtype.kind not in "buif":
        got = f"an array of shape {array.shape}" if array.ndim else type(pixels).__name__
        raise UnreadablePicture(f"A picture is a path, a PIL image or an array (height, width, 3), not {got}.")
    scaled = array * 255.0 if array.dtype.kind in "bf" else array
    if not (array.size and scaled.min() >= 0 and scaled.max() <= 255):
        raise UnreadablePicture("An array's values must be whole numbers from 0 to 255, or fractions from 0 to 1.")
    return Image.fromarray(scaled.round().astype(np.uint8))


def _upright_rgb(stored: Image.Image) -> Image.Image:
    """Return an upright, opaque, 8-bit RGB copy without metadata."""
    transpose = _exif_transpose(stored)
    picture = stored.copy()
    if picture.mode.startswith("I;16"):  # Pillow would clip 16-bit values to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, _BACKGROUND), picture.convert("RGBA"))
    picture = picture.convert("RGB")
    picture.info = {}  # With its EXIF block, the picture would be turned a second time.
    return picture if transpose is None else picture.transpose(transpose)


def _open_file(path: Path | str) -> Image.Image:
    """Read a picture from a file, or raise `UnreadablePicture` with the cause."""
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
                return _upright_rgb(_decode_without_end_marker(Path(path).read_bytes()))
            return _upright_rgb(stored)
    except (Image.DecompressionBombError, UnreadablePicture):
        raise too_large from None
    except Exception as error:  # Pillow's decoders raise many kinds of error.
        cause = getattr(error, "strerror", None) or "it is cut off, or not a picture"
        raise UnreadablePicture(f"Cannot read {path}: {cause}. Replace or remove it.") from None


def _decode_without_end_marker(content: bytes) -> Image.Image:
    """Decode a JPEG that lacks only its end marker, as some phones write. Raise `OSError` if pixels are missing.

    Given the marker, the decoder paints any missing pixels grey. So the picture is decoded again with other bytes
    before the marker, which change it only if the decoder was still short of data.
    """
    stream = io.BytesIO(content)
    header = Image.open(stream, formats=["JPEG"])
    trailer = None if header.info.get("progressive") else _JPEG_MARKER.search(content, stream.tell())
    data = content[: trailer.start() if trailer else None].rstrip(b"\xff")
    picture = Image.open(io.BytesIO(data + _JPEG_END))
    padded = Image.open(io.BytesIO(data + b"\x55\xaa" * 64 + _JPEG_END))
    corner = picture.convert("RGB").getpixel((picture.width - 1, picture.height - 1))
    # After a cut exactly at a restart marker, the decoder skips those bytes too.
    if picture.tobytes() != padded.tobytes() or (corner == _JPEG_FILL_COLOR and _JPEG_RESTART in data):
        raise OSError
    return picture


def _exif_transpose(picture: Image.Image) -> Image.Transpose | None:
    """Return the operation that sets the picture upright, or None if it needs none.

    `ImageOps.exif_transpose` will not do, since it also rewrites the EXIF block and fails on any malformed tag in it.
    """
    with suppress(Exception):  # A viewer shows a picture with unreadable EXIF as it is stored.
        return _TRANSPOSES.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    return None


class Frame(NamedTuple):
    """A picture's size and orientation, as its file's header gives them.

    Attributes:
        stored: The width and height of the pixels as they are stored.
        orientation: The EXIF orientation, from 1 to 8, that sets them upright. 1 means that they already are.
    """

    stored: tuple[int, int]
    orientation: int = 1

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the upright picture."""
        return self.stored[::-1] if self.orientation > 4 else self.stored

    def upright(self, box: Box) -> Box:
        """Convert a box to the coordinates of the upright picture.

        Args:
            box: A box in the pixels as they are stored.

        Returns:
            The box around the same pixels once they are turned.
        """
        x, y, width, height = box
        x = self.stored[0] - x - width if self.orientation in (2, 3, 7, 8) else x
        y = self.stored[1] - y - height if self.orientation in (3, 4, 6, 7) else y
        return Box(y, x, height, width) if self.orientation > 4 else Box(x, y, width, height)


def read_frame(path: Path) -> Frame | None:
    """Read a picture's size and orientation from its header, without decoding it.

    Args:
        path: The picture's file.

    Returns:
        The frame, or None if the file is unreadable.
    """
    with suppress(Exception), warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as stored:
        # Pillow turns a TIFF itself, and would decode a whole PNG to search it for EXIF that is not in the header.
        ignores_exif = stored.format == "TIFF" or (stored.format == "PNG" and "exif" not in stored.info)
        transpose = None if ignores_exif else _exif_transpose(stored)
        return Frame(stored.size, 1 if transpose is None else _ORIENTATIONS[transpose])
    return None


def is_copy(one: Path, other: Path) -> bool:
    """Return whether two files show one picture, at any size, quality or brightness. An unreadable file is no copy."""

    def detail(path: Path) -> np.ndarray:
        """Return a 32 by 32 thumbnail minus its blur, as a vector."""
        small = open_picture(path).convert("L").resize((32, 32), Image.Resampling.BOX)
        return (np.asarray(small, float) - np.asarray(small.filter(ImageFilter.BoxBlur(3)))).ravel()

    with suppress(UnreadablePicture):
        first, second = detail(one), detail(other)
        return bool(first @ second >= _MIN_COPY_CORRELATION * np.linalg.norm(first) * np.linalg.norm(second))
    return False


def save_picture(picture: Image.Image, path: Path) -> None:
    """Write a picture atomically, in the format that the suffix names. Raise `NsvqaError` for any other suffix."""
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise NsvqaError(f"{path} is not a picture's name. End it with .png or .jpg.")
    with atomic_file(path) as scratch:
        picture.save(scratch)


def pictures_in(folder: Path) -> list[Path]:
    """Return the pictures directly inside `folder`, sorted by name, without hidden files."""
    return sorted(
        path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")
    )


def find_pictures(paths: Iterable[Path]) -> list[Path]:
    """Return the files among `paths` and the pictures in the folders among them, each once.

    Raise `NsvqaError` if a path does not exist, or is a folder without pictures.
    """
    pictures: list[Path] = []
    for path in paths:
        if not path.exists():
            raise NsvqaError(f"There is no file or folder {path}. Check the path.")
        inside = pictures_in(path) if path.is_dir() else [path]
        if not inside:
            raise NsvqaError(f"There are no pictures in {path}. Name the folder that holds them.")
        pictures += inside
    return list(dict.fromkeys(pictures))
