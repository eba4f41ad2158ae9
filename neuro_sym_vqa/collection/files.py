"""Finding the pictures in a folder and its subfolders, without those that are excluded."""

import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import accumulate, islice
from pathlib import Path

from neuro_sym_vqa.collection.file_stamps import FileWatch
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES, read_frame

_SAMPLE_SIZE = 5  # pictures that choose the detector, or show that a folder was renamed
# Recycle bins, snapshots and thumbnails, in lower case. Those whose names begin with a dot are hidden anyway.
_SYSTEM_FOLDERS = frozenset(
    {
        *("#recycle", "#snapshot", "@eadir", "@sharesnap", "@tmp"),  # Synology
        *("@recycle", "@recently-snapshot", "@__thumb", "@transcode"),  # QNAP
        *("$recycle.bin", "system volume information", "dfsrprivate"),  # Windows
        *("__macosx", "network trash folder", "backups.backupdb"),  # macOS
        *("~snapshot", "~snapsht", "lost+found"),  # NetApp, and a repaired Linux disk
    }
)
_OLD_WINDOWS_BIN = "RECYCLER"  # In lower case, this could be a folder of the user's, named for a class.


def _is_system_name(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS or name == _OLD_WINDOWS_BIN


def relative_patterns(patterns: Sequence[str], folder: Path) -> list[str]:
    """Return patterns to exclude as they apply inside `folder`, without empty ones. A single string is one pattern."""
    if isinstance(patterns, str):
        patterns = [patterns]
    return [_relative_pattern(pattern, folder) for pattern in patterns if pattern]


def _relative_pattern(pattern: str, folder: Path) -> str:
    """Strip the folder's own path from a pattern, as a shell completes it: "photos/raw/" becomes "raw"."""
    resolved = Path(pattern).resolve()
    root = folder.resolve()
    is_under_root = resolved != root and resolved.is_relative_to(root)
    if is_under_root and (resolved.exists() or len(Path(pattern).parts) > 1):
        return resolved.relative_to(root).as_posix()
    return Path(pattern).as_posix().strip("/")


class Exclusions:
    """Glob patterns of files and folders to leave out, such as "raw", "2019/*" or "*_mask.png". Case is ignored."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = [*dict.fromkeys(patterns)]
        self.used: set[str] = set()
        """The patterns that have matched something."""

    def match(self, path: str) -> bool:
        """Return whether a pattern matches the name of a file or folder, or its path inside the collection's folder."""
        path = path.lower()
        name = path.rpartition("/")[2]
        matching = [
            pattern
            for pattern in self.patterns
            if any(text == pattern.lower() or fnmatchcase(text, pattern.lower()) for text in (path, name))
        ]
        self.used.update(matching)
        return bool(matching)

    def excludes(self, path: str) -> bool:
        """Return whether a pattern matches the file, or any folder above it."""
        if not self.patterns:
            return False
        prefixes = accumulate(path.split("/"), "{}/{}".format)  # "a", "a/b", "a/b/c.png"
        return any(map(self.match, prefixes))


def is_left_out(path: str, exclusions: Exclusions) -> bool:
    """Return whether `pictures_under` would skip this relative path."""
    return exclusions.excludes(path) or any(_is_system_name(name) for name in path.split("/") if name != "..")


def pictures_under(folder: Path, exclusions: Exclusions | None = None) -> dict[str, Path]:
    """Return the picture files in `folder` and its subfolders, by their paths relative to it.

    Hidden files, recycle bins and snapshots are left out, and links to folders are not followed.
    """
    return {path: Path(file) for path, file in picture_files_under(folder, exclusions).items()}


def picture_files_under(
    folder: Path, exclusions: Exclusions | None = None, watch: FileWatch | None = None
) -> dict[str, str]:
    """Return what `pictures_under` does, but as strings, since a million `Path` objects take seconds to make.

    Each folder that is listed is added to `watch`.
    """
    files_by_path: dict[str, str] = {}

    def is_kept(relative_prefix: str, name: str) -> bool:
        if _is_system_name(name):
            return False
        return not (exclusions and exclusions.patterns and exclusions.match(relative_prefix + name))

    def warn(error: OSError) -> None:
        log.warning("Cannot list %s.", error.filename)

    for directory, subfolders, files in os.walk(folder, onerror=warn):
        if watch:
            watch.add([directory])
        relative_prefix = "".join(f"{part}/" for part in Path(directory).relative_to(folder).parts)
        subfolders[:] = sorted(name for name in subfolders if is_kept(relative_prefix, name))
        # Only hidden system files have a picture's suffix, so the slower `is_kept` is needed just for patterns.
        pictures = [name for name in sorted(files) if name.lower().endswith(PICTURE_SUFFIXES) and name[0] != "."]
        if exclusions and exclusions.patterns:
            pictures = [name for name in pictures if is_kept(relative_prefix, name)]
        full_prefix = os.path.join(directory, "")  # noqa: PTH118
        files_by_path |= {relative_prefix + name: full_prefix + name for name in pictures}
    return files_by_path


def sample_pictures(pictures: Sequence[Path]) -> list[Path]:
    """Return a few readable pictures at even steps through the list, or else the first readable one, if any."""
    spread = pictures[:: max(1, len(pictures) // _SAMPLE_SIZE)]
    return [*filter(read_frame, spread)] or [*islice(filter(read_frame, pictures), 1)]
