"""A streaming reader for JSON files of up to gigabytes, which holds one entry in memory at a time."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import ijson
import msgspec

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import progress

T = TypeVar("T")


def stream_json(path: Path, shape: type[T], unit: str, listed: bool = False) -> Iterator[tuple[str, T]]:
    """Yield each key and value of a file's top-level JSON object, with a progress bar.

    Args:
        path: A JSON file, or a folder of them.
        shape: The msgspec type that each value is converted to.
        unit: What the progress bar calls the entries, such as "questions".
        listed: Whether the top level is a list instead. An entry's key is then its index, as a string.

    Raises:
        NsvqaError: If a file cannot be read, is not JSON, or has an entry that does not fit `shape`.
    """
    files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
    for file in files:
        for key, entry in progress(_raw_entries(file, listed), f"Reading {file.name}", unit=f" {unit}"):
            try:
                yield key, msgspec.convert(entry, shape, strict=False)
            except msgspec.ValidationError as error:
                raise NsvqaError(f"{file}, entry {key!r}: {error}. Mend it, or check the file.") from None


def _raw_entries(file: Path, listed: bool) -> Iterator[tuple[str, Any]]:
    """Yield each key with its value as plain dicts and lists, skipping any byte-order mark."""
    try:
        with file.open("rb") as content:
            if content.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
                content.seek(0)
            if listed:
                for index, entry in enumerate(ijson.items(content, "item", use_float=True)):
                    yield str(index), entry
            else:
                yield from ijson.kvitems(content, "", use_float=True)
    except OSError as error:
        raise NsvqaError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    except (ijson.JSONError, UnicodeDecodeError):
        raise NsvqaError(
            f"{file} is not complete UTF-8 JSON. If it was cut off, fetch it again; if it was edited, save it as UTF-8."
        ) from None
