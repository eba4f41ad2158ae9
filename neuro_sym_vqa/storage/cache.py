"""Results that can be computed again, kept on disk within a limit. A cache that fails only costs time."""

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
_KEPT = 0.9  # of the limit after an eviction, so that the next write does not need another
_room: dict[Path, float] = {}  # bytes that this process may write before it looks at the folder again


class Entry(NamedTuple):
    used: float
    size: int
    path: Path


def cache_folder() -> Path:
    return Path(os.environ.get("NSVQA_CACHE") or platformdirs.user_cache_dir("nsvqa")).expanduser()


def limit_bytes() -> int:
    written = os.environ.get("NSVQA_CACHE_MB", "").strip() or str(_DEFAULT_MB)
    if not written.isdecimal():
        raise NsvqaError(f"NSVQA_CACHE_MB is {written!r}. Set it to a whole number of megabytes.")
    return int(written) * 10**6


def recall(kind: Kind, key: str) -> bytes | None:
    path = cache_folder() / kind / key
    with suppress(OSError):
        os.utime(path)  # the entries that were used longest ago go first
    try:
        return path.read_bytes()
    except OSError:
        return None


def remember(kind: Kind, key: str, content: bytes) -> None:
    folder, limit = cache_folder(), limit_bytes()
    if len(content) > limit:
        return
    try:
        if _room.get(folder, 0) < len(content):
            _room[folder] = limit - _evict(limit - len(content))
        write_bytes(folder / kind / key, content)
        _room[folder] -= len(content)
    except (NsvqaError, OSError):
        _warn_once(folder)


@contextmanager
def one_at_a_time(kind: Kind, key: str) -> Iterator[None]:
    """Processes that want the same entry wait for the first, instead of each making it."""
    from filelock import FileLock

    path = cache_folder() / f".{kind}-{key}.lock"
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            held.enter_context(FileLock(path))
        yield
    with suppress(OSError):
        path.unlink()


@cache
def _warn_once(folder: Path) -> None:
    log.info("The cache %s is full or read-only, so nothing is kept for next time. NSVQA_CACHE moves it.", folder)


def entries(kind: Kind) -> list[Entry]:
    """Only files that are named by a key, since `$NSVQA_CACHE` may be a folder with other things in it."""
    folder, found = cache_folder(), []
    earlier = folder.glob(f"{kind}.sqlite")  # where earlier releases kept detections
    for path in (*(folder / kind).glob("[0-9a-f]" * 32 + "*"), *earlier):
        with suppress(FileNotFoundError):  # another process evicted it
            stat = path.stat()
            found.append(Entry(stat.st_mtime, stat.st_size, path))
    return found


def _evict(limit: int) -> int:
    """Bring the cache within `limit` bytes, and give its size."""
    kept = sorted((entry for kind in KINDS for entry in entries(kind)), reverse=True)
    size = sum(entry.size for entry in kept)
    target = _KEPT * limit if size > limit else limit
    while kept and size > target:
        kept[-1].path.unlink(missing_ok=True)
        size -= kept.pop().size
    return size


def clear() -> None:
    _evict(-1)
