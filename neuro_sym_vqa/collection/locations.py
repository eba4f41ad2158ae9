"""Where a folder's indexes are kept by default, and how they follow a folder that was renamed or moved."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from platformdirs import user_data_path

from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.collection.picture_table import is_on_disk
from neuro_sym_vqa.collection.store import HEADER, id_of_file, read_header, read_pictures
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.storage.atomic_files import atomic_folder, link_or_copy
from neuro_sym_vqa.storage.files import digest


def indexes_folder(folder: Path, split: str | None) -> Path:
    """Return the default home of the indexes of a folder of pictures. It holds one index for each detector."""
    return user_data_path("nsvqa") / "indexes" / digest(str(folder.resolve()), split)[:16]


def default_index(home: Path, detector: str) -> Path:
    """Return the folder in `home` for this detector's index."""
    return home / f"{split_spec(detector)[0]}-{digest(detector)[:8]}"


def _indexes_by_age(folder: Path, pattern: str) -> list[Path]:
    """Return the indexes under `folder` that match a glob pattern, the least recently used first."""
    headers = sorted(folder.glob(f"{pattern}/{HEADER}"), key=lambda header: header.stat().st_mtime_ns)
    return [header.parent for header in headers]


def latest_index(home: Path) -> Path | None:
    """Return the index in `home` that was used last, if there is one."""
    return next(reversed(_indexes_by_age(home, "[!.]*")), None)


def inherit_indexes(home: Path, sample: Callable[[], Sequence[Path]]) -> None:
    """Copy into `home`, if it has no index, those that its pictures had before their folder was moved or renamed.

    `sample` returns a few of the pictures, by which the indexes are recognised. The old indexes stay, in case their
    folder is only unmounted. An index never changes a file in place, so the copies can be hard links.
    """
    if latest_index(home):
        return
    other_indexes = _indexes_by_age(home.parent, "[!.]*/[!.]*")
    if not other_indexes:
        return
    ids = set()
    for file in sample():
        with suppress(OSError):
            ids.add(id_of_file(file))
    for other in reversed(other_indexes):
        with suppress(NsvqaError, OSError, pa.ArrowException):  # Another folder's index may be damaged, or newer.
            header = read_header(other)
            if header and not (home / other.name).exists() and _have_moved_from(other, Path(header.folder), ids):
                with atomic_folder(home / other.name) as scratch:
                    hidden = shutil.ignore_patterns(".*")
                    shutil.copytree(other, scratch, ignore=hidden, copy_function=link_or_copy, dirs_exist_ok=True)
                log.info("These pictures were in %s, so they keep their scenes by %s.", header.folder, header.detector)


def _have_moved_from(index: Path, folder: Path, ids: set[str]) -> bool:
    """Return whether at least half of these pictures are in the index, but are gone from its `folder`."""
    rows = pa.concat_tables(read_pictures(index))
    matching_rows = rows.filter(pc.is_in(rows["id"], pa.array(ids, pa.string()))).to_pylist()
    moved_ids = {row["id"] for row in matching_rows if not is_on_disk(row, folder)}
    return bool(moved_ids) and 2 * len(moved_ids) >= len(ids)
