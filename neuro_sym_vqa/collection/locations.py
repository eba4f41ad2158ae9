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
from neuro_sym_vqa.storage.atomic_files import link_or_copy, new_folder
from neuro_sym_vqa.storage.files import digest


def home_of(folder: Path, split: str | None) -> Path:
    """Return the folder that holds this one's indexes, one for each detector."""
    return user_data_path("nsvqa") / "indexes" / digest(str(folder.resolve()), split)[:16]


def index_in(home: Path, detector: str) -> Path:
    return home / f"{split_spec(detector)[0]}-{digest(detector)[:8]}"


def _oldest_first(folder: Path, pattern: str) -> list[Path]:
    return [file.parent for file in sorted(folder.glob(f"{pattern}/{HEADER}"), key=lambda f: f.stat().st_mtime_ns)]


def latest_index(home: Path) -> Path | None:
    return next(reversed(_oldest_first(home, "[!.]*")), None)


def inherit_indexes(home: Path, sample: Callable[[], Sequence[Path]]) -> None:
    """Start a folder's indexes from those that its pictures had at an earlier place. `sample` gives a few of them.

    The earlier indexes stay, in case their folder is only unmounted. An index never changes a file in place, so
    the two can share their files.
    """
    if latest_index(home) or not (others := _oldest_first(home.parent, "[!.]*/[!.]*")):
        return
    ids = set()
    for file in sample():
        with suppress(OSError):
            ids.add(id_of_file(file))
    for other in reversed(others):
        with suppress(NsvqaError, OSError, pa.ArrowException):  # another folder's index may be damaged or newer
            header = read_header(other)
            if header and not (home / other.name).exists() and _has_lost(other, Path(header.folder), ids):
                with new_folder(home / other.name) as scratch:
                    hidden = shutil.ignore_patterns(".*")
                    shutil.copytree(other, scratch, ignore=hidden, copy_function=link_or_copy, dirs_exist_ok=True)
                log.info("These pictures were in %s, so they keep their scenes by %s.", header.folder, header.detector)


def _has_lost(index: Path, folder: Path, ids: set[str]) -> bool:
    """Whether at least half of these pictures are in the index, and no longer where it last saw them."""
    rows = pa.concat_tables(read_pictures(index))
    found = rows.filter(pc.is_in(rows["id"], pa.array(ids, pa.string()))).to_pylist()
    lost = {row["id"] for row in found if not is_on_disk(row, folder)}
    return bool(lost) and 2 * len(lost) >= len(ids)
