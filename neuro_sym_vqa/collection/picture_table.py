"""An index's table of pictures, which maps each path to the id of its content, and how it follows the folder."""

import os
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.collection.file_stamps import stamp_of
from neuro_sym_vqa.collection.store import PICTURES_SCHEMA, id_of_file, last_indices
from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.storage.files import digest, escape_file_name, is_file

Row = dict[str, Any]
"""A picture's `path`, the `stamp` of its file, the `id` of its content, and any `fault`."""


class Listing(NamedTuple):
    """An index's pictures, as two tables of `Row`s."""

    present: pa.Table
    """The pictures that queries are about, in the order of their files."""
    absent: pa.Table
    """Pictures of earlier runs that are missing, excluded, or in another folder or split. Their scenes are kept."""


def encode_path(path: str) -> str:
    """Return a path as the table stores it: bytes that are not UTF-8, and "%" itself, are percent-encoded."""
    return path if path.isascii() and "%" not in path else escape_file_name(path.replace("%", "%25"))


def decode_path(path: str) -> str:
    """Return the path that `encode_path` was given."""
    return os.fsdecode(unquote_to_bytes(path)) if "%" in path else path


def is_on_disk(row: Row, folder: Path) -> bool:
    """Return whether the row's file exists. Its path is relative to `folder`."""
    return is_file(folder / decode_path(row["path"]))


def is_inside(row: Row) -> bool:
    """Return whether the picture is under the collection's folder, and not in another that uses the same index."""
    return not (row["path"].startswith("../") or Path(row["path"]).is_absolute())


def rebase_paths(table: pa.Table, old_folder: Path, folder: Path) -> pa.Table:
    """Return the rows with their paths relative to `folder` in place of `old_folder`.

    If `folder` is just the new name of `old_folder`, the paths stay as they are.
    """
    if old_folder == folder:
        return table
    rows = table.to_pylist()
    if not old_folder.is_dir() and any(_has_same_size(row, folder) for row in rows):
        return table

    def rebase(path: str) -> str:
        file = old_folder / decode_path(path)
        if file.drive == folder.drive:  # On Windows, no relative path leads to another drive.
            file = Path(os.path.relpath(file, folder))
        return encode_path(file.as_posix())

    return pa.Table.from_pylist([row | {"path": rebase(row["path"])} for row in rows], PICTURES_SCHEMA)


def _has_same_size(row: Row, folder: Path) -> bool:
    """Return whether `folder` has a file with the row's path and size."""
    size = (row["stamp"] or "").partition(" ")[0]
    return (
        is_inside(row) and is_on_disk(row, folder) and str((folder / decode_path(row["path"])).stat().st_size) == size
    )


def list_pictures(earlier: pa.Table, files: Mapping[str, str], folder: Path, by_name: bool) -> Listing:
    """Return the listing of `files`, given the rows of `earlier` runs. Only new and changed files are read and hashed.

    With `by_name`, the detector has stored scenes, so a picture's id comes from its path and its file need not exist.
    """
    paths = pa.chunked_array([pa.array(map(encode_path, files), pa.string())])
    all_files = [*files.values()]
    if by_name:
        stamps = pa.array([""] * len(all_files), pa.string())
    else:
        stamps = pa.array(map(stamp_of, progress(all_files, "Looking for changes", unit=" pictures")), pa.string())

    # The last run's pictures are the last rows. Most often the paths are the same again, which spares a join.
    if paths.equals(earlier["path"][-len(paths) :]):
        old_rows = earlier[-len(paths) :]
        other_rows = earlier[: -len(paths)]
    else:
        old_rows = earlier.take(last_indices(paths, earlier["path"]))
        other_rows = earlier
    present = _refresh_rows(old_rows, paths, all_files, stamps)
    return Listing(present, _absent_rows(other_rows, present, folder))


def _refresh_rows(old_rows: pa.Table, paths: pa.ChunkedArray, files: Sequence[str], stamps: pa.Array) -> pa.Table:
    """Return the rows with a new one wherever the file's stamp has changed. A new file's old row is all nulls."""
    is_changed = pc.not_equal(old_rows["stamp"], stamps).fill_null(True).combine_chunks()
    changed = pc.indices_nonzero(is_changed).to_pylist()
    rows = (_new_row(paths[i].as_py(), files[i], stamps[i].as_py()) for i in changed)
    new_rows = pa.Table.from_pylist([*progress(rows, "Reading new files", len(changed), " pictures")], PICTURES_SCHEMA)
    if not changed:
        return old_rows
    columns = [
        pc.replace_with_mask(old.combine_chunks(), is_changed, new.combine_chunks())
        for old, new in zip(old_rows.columns, new_rows.columns, strict=True)
    ]
    return pa.table(columns, schema=PICTURES_SCHEMA)


def _absent_rows(rows: pa.Table, present: pa.Table, folder: Path) -> pa.Table:
    """Return the earlier rows that are worth keeping, although their paths are not among the present ones."""
    if len(rows):
        rows = rows.filter(pc.invert(pc.is_in(rows["path"], present["path"].combine_chunks())))
    rows = rows.filter(rows["id"].is_valid())
    have_copies = pc.is_in(rows["id"], present["id"].combine_chunks()).to_pylist() if len(rows) else []
    absent = {}
    for row, has_copy in zip(rows.to_pylist(), have_copies, strict=True):
        has_only_moved = has_copy and is_inside(row) and not is_on_disk(row, folder)
        if not has_only_moved:
            absent[row["path"]] = row
    return pa.Table.from_pylist([*absent.values()], PICTURES_SCHEMA)


def _new_row(path: str, file: str, stamp: str | None) -> Row:
    """Return the row of a new or changed file. If the stamp is empty, the id is a digest of the path."""
    try:
        is_regular_file = stamp != "" and stat.S_ISREG(Path(file).stat().st_mode)
        picture_id = id_of_file(Path(file)) if is_regular_file else digest(path)
        return {"path": path, "stamp": stamp, "id": picture_id}
    except OSError as error:
        return {"path": path, "fault": f"Cannot read it: {error.strerror}."}
