"""Writing files whole or not at all, and leaving no scratch file behind."""

import os
import platform
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from neuro_sym_vqa.errors import NsvqaError

# A folder may be shared between machines, and only this one's processes can be looked up.
_MACHINE = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_SCRATCH = re.compile(rf"\..*\.{_MACHINE}-(\d+)\.part(\.[^.]*)?")
_unfinished: set[Path] = set()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` on success. On failure `path` is left as it was."""
    if path.is_dir():
        raise NsvqaError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device such as /dev/stdout
        yield path
        return
    path = path.resolve()
    scratch = path.with_name(f".{path.stem[:40]}.{_MACHINE}-{os.getpid()}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _sweep(path.parent)
        _unfinished.add(scratch)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            _unfinished.discard(scratch)
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise NsvqaError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def is_occupied(path: Path) -> bool:
    """Return whether something other than an empty folder is there."""
    return path.exists() and (not path.is_dir() or any(path.iterdir()))


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` on success. That must be new or empty."""
    try:
        if is_occupied(path):
            raise NsvqaError(f"{path} is already there, and is not an empty folder. Name another --out.")
        (path := path.resolve()).parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f".{path.name[:40]}.", dir=path.parent) as scratch:
            (inside := Path(scratch, "new")).mkdir()
            yield inside
            path.mkdir(exist_ok=True)
            for part in inside.iterdir():
                part.replace(path / part.name)
    except OSError as error:
        raise NsvqaError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


@cache
def _sweep(folder: Path) -> None:
    """Remove the scratch files of processes that were killed outright."""
    with suppress(OSError):
        for path in folder.glob(".*.part*"):
            if (match := _SCRATCH.fullmatch(path.name)) and not _is_running(int(match[1])):
                path.unlink()


def _is_running(process: int) -> bool:
    import psutil

    return psutil.pid_exists(process)


def discard_unfinished() -> None:
    """For a process that is about to end without unwinding."""
    for scratch in list(_unfinished):
        scratch.unlink(missing_ok=True)


def link_or_copy(source: Path | str, target: Path | str) -> None:
    """Make `target` a hard link, which takes no room and outlasts the source, or where that fails, a copy."""
    try:
        os.link(os.path.realpath(source), target)
    except OSError:
        shutil.copy2(source, target)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))  # it may quote a file name that is not UTF-8


def write_json(path: Path, value: object) -> None:
    write_bytes(path, msgspec.json.encode(value))


def check_vacant(file: Path, overwrite: bool) -> None:
    if file.exists() and not overwrite:
        raise NsvqaError(f"{file} is already there. Pass --overwrite, or another --out.")
