"""The JSON envelope that scene files and question files share: `{"info": {"nsvqa_format": 1}, KEY: [...]}`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.storage.atomic_files import atomic_file
from neuro_sym_vqa.storage.files import is_version

FORMAT_VERSION = 1


def check_version(info: Any, path: Path, newest: int = FORMAT_VERSION) -> int:
    """Return the format version in a file's `info`. Other tools' files state none, and are version 1.

    Raises:
        NsvqaError: If the version is not one from 1 to `newest`, as when a later release wrote the file.
    """
    stated = info.get("nsvqa_format") if isinstance(info, dict) else None
    for version in range(1, newest + 1):
        if stated is None or is_version(stated, version):
            return version
    raise NsvqaError(f"{path} is in format {stated!r}, which this release does not know. Upgrade nsvqa.")


def write_document(
    path: Path,
    key: str,
    records: Iterable[object],
    split: str | None,
    version: Callable[[], int] = lambda: FORMAT_VERSION,
) -> int:
    """Stream `{"info": ..., key: [records]}` to `path`, one record a line, and return the number of records.

    `version` is called again after the last record, since any record may turn out to need a later format.
    """
    encode = msgspec.json.Encoder().encode
    count = 0

    def encode_info() -> bytes:
        fields: dict[str, object] = {"nsvqa_format": version()}
        if split:
            fields["split"] = split
        return b'"info":' + encode(fields)

    with atomic_file(path) as scratch, scratch.open("wb") as file:
        initial_info = encode_info()
        file.write(b"{%b,%b:[" % (initial_info, encode(key)))
        for count, record in enumerate(records, 1):
            file.write((b"\n" if count == 1 else b",\n") + encode(record))
        final_info = encode_info()
        if file.seekable():
            file.write(b"\n]}\n")
            file.seek(1)
            file.write(final_info)
        elif final_info == initial_info:
            file.write(b"\n]}\n")
        else:
            # A pipe cannot be rewound, so "info" is repeated. JSON readers take the last of two equal keys.
            file.write(b"\n],%b}\n" % final_info)
    return count
