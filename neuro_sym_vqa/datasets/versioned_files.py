"""The envelope that scene files and question files share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.storage.atomic_files import replacing
from neuro_sym_vqa.storage.files import is_version

FORMAT_VERSION = 1


def check_version(info: Any, path: Path, newest: int = FORMAT_VERSION) -> int:
    """The file's format, unless a later release wrote it. Other tools' files state none, and are format 1."""
    written = info.get("nsvqa_format") if isinstance(info, dict) else None
    for version in range(1, newest + 1):
        if written is None or is_version(written, version):
            return version
    raise NsvqaError(f"{path} is in format {written!r}, which this release does not know. Upgrade nsvqa.")


def write_document(
    path: Path,
    key: str,
    records: Iterable[object],
    split: str | None,
    version: Callable[[], int] = lambda: FORMAT_VERSION,
) -> int:
    """Stream `{"info": ..., key: [records]}` to `path`, a record a line, and count the records.

    `version` is asked again after the last record, since that one may need a later format.
    """
    encode, count = msgspec.json.Encoder().encode, 0

    def info() -> bytes:
        return b'"info":' + encode({"nsvqa_format": version(), **({"split": split} if split else {})})

    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(b"{%b,%b:[" % (first := info(), encode(key)))
        for count, record in enumerate(records, 1):
            file.write((b"\n" if count == 1 else b",\n") + encode(record))
        # A pipe cannot be written over, but of two equal keys the last holds.
        file.write(b"\n]}\n" if info() == first or file.seekable() else b"\n],%b}\n" % info())
        if file.seekable():
            file.seek(1)
            file.write(info())
    return count
