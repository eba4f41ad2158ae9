"""Atomic writes: a file or folder appears complete or not at all, and no scratch file is left behind."""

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

# A scratch file's name holds its writer's machine and process id. A folder may be shared between machines,
# and only on the writer's own can one tell whether that process is still running.
_MACHINE_ID = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_SCRATCH_NAME = re.compile(rf"\..*\.{_MACHINE_ID}-(\d+)\.part(\.[^.]*)?")
_unfinished: set[Path] = set()


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write to, which replaces `path` when the `with` block succeeds.

    On failure `path` is left as it was. Missing parent folders are created. A pipe or a device is yielded itself.

    Raises:
        NsvqaError: If `path` is a folder or cannot be written.
    """
    if path.is_dir():
        raise NsvqaError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device such as /dev/stdout
        yield path
        return
    path = path.resolve()
    scratch = path.with_name(f".{path.stem[:40]}.{_MACHINE_ID}-{os.getpid()}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_orphaned_scratch_files(path.parent)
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
    """Return whether something other than an empty folder is at `path`."""
    return path.exists() and (not path.is_dir() or any(path.iterdir()))


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder to fill, whose content moves into `path` when the `with` block succeeds.

    Raises:
        NsvqaError: If `path` exists and is not an empty folder, or cannot be written.
    """
    try:
        if is_occupied(path):
            raise NsvqaError(f"{path} is already there, and is not an empty folder. Name another --out.")
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f".{path.name[:40]}.", dir=path.parent) as scratch:
            staging = Path(scratch, "new")
            staging.mkdir()
            yield staging
            path.mkdir(exist_ok=True)
            for entry in staging.iterdir():
                entry.replace(path / entry.name)
    except OSError as error:
        raise NsvqaError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


@cache
def _remove_orphaned_scratch_files(folder: Path) -> None:
    """Remove the scratch files that killed processes left in a folder. A process does this once for each folder."""
    with suppress(OSError):
        for path in folder.glob(".*.part*"):
            match = _SCRATCH_NAME.fullmatch(path.name)
            if match and not _is_running(int(match[1])):
                path.unlink()


def _is_running(process_id: int) -> bool:
    import psutil

    return psutil.pid_exists(process_id)


def remove_scratch_files() -> None:
    """Delete this process's scratch files. Call it before an exit that skips `finally` blocks."""
    for scratch in list(_unfinished):
        scratch.unlink(missing_ok=True)


def link_or_copy(source: Path | str, target: Path | str) -> None:
    """Make `target` a hard link to `source`, or a copy where linking fails.

    A hard link takes no space, and unlike a symbolic link it survives the removal of the source.
    """
    try:
        os.link(os.path.realpath(source), target)
    except OSError:
        shutil.copy2(source, target)


def write_bytes(path: Path, content: bytes) -> None:
    """Write bytes to a file atomically."""
    with atomic_file(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    """Write text to a file atomically, as UTF-8."""
    write_bytes(path, text.encode(errors="backslashreplace"))  # The text may quote a file name that is not UTF-8.


def write_json(path: Path, value: object) -> None:
    """Write a value to a file atomically, as compact JSON."""
    write_bytes(path, msgspec.json.encode(value))


def check_can_write(file: Path, overwrite: bool) -> None:
    """Raise `NsvqaError` if the file exists, unless `overwrite` is set."""
    if file.exists() and not overwrite:
        raise NsvqaError(f"{file} is already there. Pass --overwrite, or another --out.")
