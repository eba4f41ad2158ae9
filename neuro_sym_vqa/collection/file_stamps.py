"""Noticing that files or folders have changed, without reading them."""

import os
from collections.abc import Iterable
from pathlib import Path


def stamp_of(path: Path | str) -> str | None:
    """Return a file's size and timestamps as text, or None if it is absent.

    A folder's stamp changes when it gains or loses an entry.
    """
    try:
        status = os.stat(path)  # noqa: PTH116  (making a Path takes longer than the call)
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class FileWatch:
    """Remembers the stamps of some files and folders, to tell later whether any has changed."""

    def __init__(self) -> None:
        self._stamps: dict[Path | str, str | None] = {}

    def add(self, paths: Iterable[Path | str]) -> None:
        """Record the current stamps of these paths."""
        self._stamps |= {path: stamp_of(path) for path in paths}

    @property
    def has_changed(self) -> bool:
        """Whether any path's stamp differs from the recorded one."""
        return any(stamp_of(path) != stamp for path, stamp in self._stamps.items())
