"""Finding the pictures in a folder and its subfolders, without those that are excluded."""

import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import accumulate, islice
from pathlib import Path

from neuro_sym_vqa.collection.file_stamps import Watch
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES, read_frame

_SAMPLED = 5  # pictures that choose the detector, or show that a folder was renamed
# Recycle bins, snapshots and thumbnails, in small letters. Those whose names begin with a dot are hidden anyway.
_SYSTEM_FOLDERS = frozenset(
    {
        *("#recycle", "#snapshot", "@eadir", "@sharesnap", "@tmp"),  # Synology
        *("@recycle", "@recently-snapshot", "@__thumb", "@transcode"),  # QNAP
        *("$recycle.bin", "system volume information", "dfsrprivate"),  # Windows
        *("__macosx", "network trash folder", "backups.backupdb"),  # macOS
        *("~snapshot", "~snapsht", "lost+found"),  # NetApp, and a repaired Linux disk
    }
)
_OLD_WINDOWS_BIN = "RECYCLER"  # in small letters, it could be a user's class


def _is_system_name(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS or name == _OLD_WINDOWS_BIN


def relative_pattern(pattern: str, folder: Path) -> str:
    """Return a pattern as it applies inside `folder`, also if a shell completed it from the folder's own name."""
    place, root = Path(pattern).resolve(), folder.resolve()
    if place != root and place.is_relative_to(root) and (place.exists() or len(Path(pattern).parts) > 1):
        return place.relative_to(root).as_posix()
    return Path(pattern).as_posix().strip("/")


class Exclusions:
    """The user's patterns, such as "raw", "2019/*" or "*_mask.png". Case is ignored."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = [*dict.fromkeys(patterns)]
        self.used: set[str] = set()
        """The patterns that have matched something."""

    def match(self, path: str) -> bool:
        """Whether a pattern fits this file's or folder's own name, or its path from the collection's folder."""
        texts = path.lower(), path.lower().rpartition("/")[2]
        fitting = [p for p in self.patterns if any(p.lower() == t or fnmatchcase(t, p.lower()) for t in texts)]
        self.used.update(fitting)
        return bool(fitting)

    def cover(self, path: str) -> bool:
        """Whether a pattern fits the file, or any folder that it lies in."""
        return bool(self.patterns) and any(map(self.match, accumulate(path.split("/"), "{}/{}".format)))


def is_left_out(path: str, exclusions: Exclusions) -> bool:
    """Whether `pictures_under` would pass over this path."""
    return exclusions.cover(path) or any(_is_system_name(name) for name in path.split("/") if name != "..")


def pictures_under(folder: Path, exclusions: Exclusions | None = None) -> dict[str, Path]:
    """Return the pictures by their paths from `folder`.

    Hidden files, recycle bins and snapshots are left out, and links to folders are not followed.
    """
    return {path: Path(file) for path, file in files_under(folder, exclusions).items()}


def files_under(folder: Path, exclusions: Exclusions | None = None, watch: Watch | None = None) -> dict[str, str]:
    """As `pictures_under`, but each file is text, since a million `Path` objects take seconds to make.

    Each folder that is listed is added to the `watch`.
    """
    found: dict[str, str] = {}

    def is_kept(start: str, name: str) -> bool:
        return not (_is_system_name(name) or (exclusions and exclusions.patterns and exclusions.match(start + name)))

    for place, folders, files in os.walk(folder, onerror=lambda error: log.warning("Cannot list %s.", error.filename)):
        if watch:
            watch.add([place])
        start = "".join(f"{part}/" for part in Path(place).relative_to(folder).parts)
        folders[:] = sorted(name for name in folders if is_kept(start, name))
        # No file of the system's has a picture's suffix, unless it is hidden.
        pictures = [name for name in sorted(files) if name.lower().endswith(PICTURE_SUFFIXES) and name[0] != "."]
        if exclusions and exclusions.patterns:
            pictures = [name for name in pictures if is_kept(start, name)]
        inside = os.path.join(place, "")  # noqa: PTH118
        found |= {start + name: inside + name for name in pictures}
    return found


def sample_of(pictures: Sequence[Path]) -> list[Path]:
    """Return a few readable pictures from all over the list."""
    spread = pictures[:: max(1, len(pictures) // _SAMPLED)]
    return [*filter(read_frame, spread)] or [*islice(filter(read_frame, pictures), 1)]
