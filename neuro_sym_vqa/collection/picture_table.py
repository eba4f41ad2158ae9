"""An index's table of pictures: which are there now, with the id of each one's content, and which are not."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.collection.file_stamps import stamp_of
from neuro_sym_vqa.collection.store import PICTURES, id_of_file, latest_places
from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.storage.files import digest, is_file, storable

Row = dict[str, Any]
"""A picture's `path`, the `stamp` of its file's size and dates, its `id`, and any `fault`."""


class Listing(NamedTuple):
    present: pa.Table
    """The pictures that queries are about, in the order of their files."""
    absent: pa.Table
    """Those of earlier runs: missing, excluded, or in another folder or split. Their scenes are kept."""


def written(path: str) -> str:
    """Return a path as the table has it."""
    return path if path.isascii() and "%" not in path else storable(path.replace("%", "%25"))


def unwritten(path: str) -> str:
    return os.fsdecode(unquote_to_bytes(path)) if "%" in path else path


def is_on_disk(row: Row, folder: Path) -> bool:
    return is_file(folder / unwritten(row["path"]))


def is_inside(row: Row) -> bool:
    """Whether the picture belongs to the folder that paths start from, and not to another that shares the index."""
    return not (row["path"].startswith("../") or Path(row["path"]).is_absolute())


def rebased(table: pa.Table, earlier: Path, folder: Path) -> pa.Table:
    """Return rows whose paths were from the folder `earlier` with paths from `folder`, unless that is its new name."""
    if earlier == folder:
        return table
    rows = table.to_pylist()
    if not earlier.is_dir() and any(_has_its_size(row, folder) for row in rows):
        return table
    places = ((row, earlier / unwritten(row["path"])) for row in rows)
    paths = ((row, Path(os.path.relpath(at, folder)) if at.drive == folder.drive else at) for row, at in places)
    return pa.Table.from_pylist([row | {"path": written(path.as_posix())} for row, path in paths], PICTURES)


def _has_its_size(row: Row, folder: Path) -> bool:
    """Whether `folder` has a file of the row's path and size."""
    size = (row["stamp"] or "").partition(" ")[0]
    return is_inside(row) and is_on_disk(row, folder) and str((folder / unwritten(row["path"])).stat().st_size) == size


def list_pictures(earlier: pa.Table, files: Mapping[str, str], folder: Path, by_name: bool) -> Listing:
    """Compare the `files` with the rows of earlier runs. Only a new or changed file is read, for its id.

    With `by_name`, scenes are stored ones, so a picture is known by its path and need not be there.
    """
    paths = pa.chunked_array([pa.array(map(written, files), pa.string())])
    places = [*files.values()]
    stamps = [""] * len(places) if by_name else map(stamp_of, progress(places, "Looking for changes", unit=" pictures"))
    stamps = pa.array(stamps, pa.string())
    is_as_before = paths.equals(earlier["path"][-len(paths) :])
    known = earlier[-len(paths) :] if is_as_before else earlier.take(latest_places(paths, earlier["path"]))
    is_changed = pc.not_equal(known["stamp"], stamps).fill_null(True).combine_chunks()
    changed = pc.indices_nonzero(is_changed).to_pylist()
    rows = (_new_row(paths[at].as_py(), places[at], stamps[at].as_py()) for at in changed)
    new = pa.Table.from_pylist([*progress(rows, "Reading new files", len(changed), " pictures")], PICTURES)
    pairs = zip(known.columns, new.columns, strict=True)
    columns = (pc.replace_with_mask(old.combine_chunks(), is_changed, own.combine_chunks()) for old, own in pairs)
    present = pa.table([*columns], schema=PICTURES) if changed else known

    others = earlier[: -len(paths)] if is_as_before else earlier
    others = others.filter(pc.invert(pc.is_in(others["path"], paths.combine_chunks()))) if len(others) else others
    others = others.filter(others["id"].is_valid())
    # A row is of no more use if its picture has only moved.
    elsewhere = pc.is_in(others["id"], present["id"].combine_chunks()).to_pylist() if len(others) else []
    absent = {
        row["path"]: row
        for row, is_elsewhere in zip(others.to_pylist(), elsewhere, strict=True)
        if not is_elsewhere or not is_inside(row) or is_on_disk(row, folder)
    }
    return Listing(present, pa.Table.from_pylist([*absent.values()], PICTURES))


def _new_row(path: str, file: str, stamp: str | None) -> Row:
    try:
        is_regular = stamp != "" and stat.S_ISREG(Path(file).stat().st_mode)
        return {"path": path, "stamp": stamp, "id": id_of_file(Path(file)) if is_regular else digest(path)}
    except OSError as error:
        return {"path": path, "fault": f"Cannot read it: {error.strerror}."}
