"""Reading one JSON object or list of up to gigabytes an entry at a time."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import ijson
import msgspec

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import progress

T = TypeVar("T")


def streamed(path: Path, shape: type[T], unit: str, listed: bool = False) -> Iterator[tuple[str, T]]:
    """Each after its key, or its place if they are `listed`. `path` may be a folder of such files."""
    for file in sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]:
        for key, entry in progress(_raw(file, listed), f"Reading {file.name}", unit=f" {unit}"):
            try:
                yield key, msgspec.convert(entry, shape, strict=False)
            except msgspec.ValidationError as error:
                raise NsvqaError(f"{file}, entry {key!r}: {error}. Mend it, or check the file.") from None


def _raw(file: Path, listed: bool) -> Iterator[tuple[str, Any]]:
    try:
        with file.open("rb") as content:
            if content.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
                content.seek(0)
            if listed:
                yield from (
                    (str(place), entry) for place, entry in enumerate(ijson.items(content, "item", use_float=True))
                )
            else:
                yield from ijson.kvitems(content, "", use_float=True)
    except OSError as error:
        raise NsvqaError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    except (ijson.JSONError, UnicodeDecodeError):
        raise NsvqaError(
            f"{file} is not complete UTF-8 JSON. If it was cut off, fetch it again; if it was edited, save it as UTF-8."
        ) from None
