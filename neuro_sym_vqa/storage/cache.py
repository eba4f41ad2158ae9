"""The disk cache: one file for each entry, with least-recently-used eviction.

It holds only what can be computed again, so a cache that cannot be read or written costs time and raises no error.
`NSVQA_CACHE` sets its folder, and `NSVQA_CACHE_MB` its size limit.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import platformdirs

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.storage.atomic_files import write_bytes

Kind = Literal["detections", "encoded"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_DEFAULT_MB = 2000
# An eviction shrinks the cache to this fraction of the limit, so that the next write does not need another.
_FRACTION_AFTER_EVICTION = 0.9
# For each cache folder, the bytes that this process may write before it measures the folder again.
_free_bytes: dict[Path, float] = {}


class Entry(NamedTuple):
    """One file in the cache. Entries sort from the least to the most recently used."""

    last_used: float
    """The file's modification time, which every read refreshes."""
    size: int
    path: Path


def cache_folder() -> Path:
    """Return `NSVQA_CACHE`, or else the platform's cache folder for this user."""
    return Path(os.environ.get("NSVQA_CACHE") or platformdirs.user_cache_dir("nsvqa")).expanduser()


def limit_bytes() -> int:
    """Return the cache's size limit in bytes. Raise `NsvqaError` if `NSVQA_CACHE_MB` is not a whole number."""
    setting = os.environ.get("NSVQA_CACHE_MB", "").strip() or str(_DEFAULT_MB)
    if not setting.isdecimal():
        raise NsvqaError(f"NSVQA_CACHE_MB is {setting!r}. Set it to a whole number of megabytes.")
    return int(setting) * 10**6


def recall(kind: Kind, key: str) -> bytes | None:
    """Read an entry of the disk cache.

    Args:
        kind: The section of the cache: "detections" or "encoded".
        key: The key that the entry was stored under.

    Returns:
        The stored bytes, or None if there is no such entry or it cannot be read.
    """
    path = cache_folder() / kind / key
    with suppress(OSError):
        os.utime(path)  # Eviction goes by modification time, so this marks the entry as recently used.
    try:
        return path.read_bytes()
    except OSError:
        return None


def remember(kind: Kind, key: str, content: bytes) -> None:
    """Store an entry in the disk cache, evicting the least recently used ones if space is short.

    Content that is larger than the whole cache is not stored. If the write fails, a note is logged once.

    Args:
        kind: The section of the cache: "detections" or "encoded".
        key: A key that starts with a result of `digest`. Entries with other names are never evicted.
        content: The bytes to store.
    """
    folder = cache_folder()
    limit = limit_bytes()
    if len(content) > limit:
        return
    try:
        if _free_bytes.get(folder, 0) < len(content):
            _free_bytes[folder] = limit - _evict(limit - len(content))
        write_bytes(folder / kind / key, content)
        _free_bytes[folder] -= len(content)
    except (NsvqaError, OSError):
        _warn_once(folder)


@contextmanager
def entry_lock(kind: Kind, key: str) -> Iterator[None]:
    """Hold a file lock for one entry, so that other processes wait for it instead of computing it too.

    If the lock cannot be taken, the `with` block runs without it.
    """
    from filelock import FileLock

    path = cache_folder() / f".{kind}-{key}.lock"
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            stack.enter_context(FileLock(path))
        yield
    with suppress(OSError):
        path.unlink()


@cache
def _warn_once(folder: Path) -> None:
    log.info("The cache %s is full or read-only, so nothing is kept for next time. NSVQA_CACHE moves it.", folder)


def entries(kind: Kind) -> list[Entry]:
    """Return the cache's entries of one kind.

    Only files that are named by a key count, since `NSVQA_CACHE` may be a folder with other things in it.
    """
    folder = cache_folder()
    keyed_files = (folder / kind).glob("[0-9a-f]" * 32 + "*")
    legacy_files = folder.glob(f"{kind}.sqlite")  # Earlier releases kept their detections in one database.
    listed = []
    for path in (*keyed_files, *legacy_files):
        with suppress(FileNotFoundError):  # Another process may have evicted it.
            stat = path.stat()
            listed.append(Entry(stat.st_mtime, stat.st_size, path))
    return listed


def _evict(limit: int) -> int:
    """Delete the least recently used entries if the cache is over `limit` bytes, and return its size."""
    kept = sorted((entry for kind in KINDS for entry in entries(kind)), reverse=True)
    size = sum(entry.size for entry in kept)
    target = _FRACTION_AFTER_EVICTION * limit if size > limit else limit
    while kept and size > target:
        kept[-1].path.unlink(missing_ok=True)
        size -= kept.pop().size
    return size


def clear() -> None:
    """Delete every entry of the cache."""
    _evict(-1)
