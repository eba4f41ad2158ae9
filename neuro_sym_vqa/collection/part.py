"""`Part`: one shard of an index. It is a Parquet file of whole scenes, and one file for each of their fact tables."""

import json
import os
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from neuro_sym_vqa.collection.rows import SCENES_SCHEMA, scene_from_row
from neuro_sym_vqa.collection.tables import GROUPED_BY, SUMMARIES, TABLES, Tables
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.atomic_files import atomic_file

KEY_COLUMNS = ["id", "revision"]

# Small parts are merged into one until it reaches either of these sizes.
_FULL_PART_SCENES = 25_000
_FULL_PART_BYTES = 32e6
_ROW_GROUP_BYTES = 200_000  # in memory. A whole row group must be read to load one of its scenes.
_GROUPS_KEY = b"groups"  # the key in a file's metadata that names each of its row groups

# What the user is told will happen after they delete a damaged file.
_TABLE_IS_REBUILT = "it will be made again"
_PICTURES_ARE_REREAD = "its pictures will be read again"


@contextmanager
def _durable_file(file: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces `file` atomically, once it is flushed to the disk."""
    with atomic_file(file) as scratch, scratch.open("wb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def write_table(table: pa.Table, file: Path, row_group_size: int | None = None) -> None:
    """Write a Parquet file atomically and durably."""
    with _durable_file(file) as stream:
        pq.write_table(table, stream, row_group_size, compression="zstd")


def _write_grouped(table: pa.Table, column: str, file: Path) -> None:
    """Write one row group for each value of the column. Rows keep their order within it."""
    table = table.sort_by(column)
    values, counts = (array.to_pylist() for array in pc.value_counts(table[column]).flatten())
    schema = table.schema.with_metadata({_GROUPS_KEY: json.dumps(values)})
    with _durable_file(file) as stream, pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for end, count in zip(accumulate(counts), counts, strict=True):
            writer.write_table(table.slice(end - count, count), count)


class Part:
    """One file of scenes, with its fact tables.

    `evaluator` is the key from `evaluator_key`. It is in the names of the tables' files, so tables that were built by
    other code or with another vocabulary count as missing.
    """

    def __init__(self, file: Path, evaluator: str) -> None:
        self.file = file
        self.table_files = {name: file.parents[1] / name / f"{file.stem}-{evaluator}.parquet" for name in TABLES}
        self._layout = cache(lambda table: _table_layout(self.table_files[table]))

    def write(self, scenes: pa.Table, tables: Tables) -> None:
        """Write the fact tables and then the scenes, whose file is what makes the part belong to the index."""
        self.write_tables(tables)
        row_group_size = max(1, _ROW_GROUP_BYTES * len(scenes) // scenes.nbytes)
        write_table(scenes, self.file, row_group_size)

    def write_tables(self, tables: Tables) -> None:
        """Write the fact tables."""
        for name, file in self.table_files.items():
            if name in GROUPED_BY:
                _write_grouped(tables[name], GROUPED_BY[name], file)
            else:
                write_table(tables[name], file)

    @property
    def has_tables(self) -> bool:
        """Whether all the fact tables exist for the current evaluator."""
        return all(file.is_file() for file in self.table_files.values())

    @cached_property
    def keys(self) -> pa.Table:
        """Each scene's `id` and `revision`.

        They come from the summaries if possible, which are far quicker to read than the scenes' many row groups.
        """
        with reporting_damage(self.file, _PICTURES_ARE_REREAD):
            if not self.has_tables:
                return read_table(self.file, KEY_COLUMNS)
            _check_footer(self.file)
        return self.read(SUMMARIES, KEY_COLUMNS, as_dictionaries=False)

    @cached_property
    def fullness(self) -> float:
        """The part's size as a fraction of a full one's, by its scenes or by its bytes, whichever is more."""
        return max(len(self.keys) / _FULL_PART_SCENES, self.file.stat().st_size / _FULL_PART_BYTES)

    def row_count(self, table: str) -> int:
        """Return the number of rows of a fact table."""
        return int(self._layout(table)[0].num_rows)

    def read(
        self, table: str, columns: Sequence[str], group: str | None = None, as_dictionaries: bool = True
    ) -> pa.Table:
        """Read those of the columns that a fact table has. With `as_dictionaries`, text is dictionary-encoded.

        With `group`, only the rows that have this value in the table's `GROUPED_BY` column are read.
        """
        metadata, groups = self._layout(table)
        path = self.table_files[table]
        if group is None:
            row_groups = [*range(metadata.num_row_groups)]
        elif group in groups:
            row_groups = [groups[group]]
        else:
            row_groups = []
        dictionary_columns = [name for name in columns if as_dictionaries and name in metadata.schema.names]
        with (
            reporting_damage(path, _TABLE_IS_REBUILT),
            pq.ParquetFile(path, metadata=metadata, pre_buffer=False, read_dictionary=dictionary_columns) as file,
        ):
            return file.read_row_groups(row_groups, columns, use_threads=False)

    def tables(self) -> Tables:
        """Read all the fact tables whole."""
        return {name: read_table(file).replace_schema_metadata() for name, file in self.table_files.items()}

    def scenes(self) -> pa.Table:
        """Read the rows of whole scenes. Columns that a file of an earlier release lacks are null."""
        with reporting_damage(self.file, _PICTURES_ARE_REREAD):
            return pq.read_table(self.file, schema=SCENES_SCHEMA, partitioning=None)

    def embeddings(self) -> list[tuple[float, ...] | None]:
        """Return the embedding of the whole picture for each scene. A file of an earlier release has None for all."""
        column = pq.read_table(self.file, columns=["embedding"], schema=SCENES_SCHEMA, partitioning=None)["embedding"]
        return [embedding and tuple(embedding) for embedding in column.to_pylist()]

    def scene(self, row: int) -> SceneGraph:
        """Load the scene in this row."""
        first_rows = _scene_layout(self.file)[1]
        row_group = bisect_right(first_rows, row) - 1
        return scene_from_row(_scene_row_group(self.file, row_group), row - first_rows[row_group])


@contextmanager
def reporting_damage(file: Path, outcome: str) -> Iterator[None]:
    """Turn Arrow's error for a damaged file into an `NsvqaError`, which says the `outcome` of deleting the file."""
    try:
        yield
    except pa.ArrowInvalid:
        raise NsvqaError(f"{file} is damaged. Delete it, and {outcome}.") from None


def _check_footer(file: Path) -> None:
    """Raise `pa.ArrowInvalid` for a file that is cut off, without the cost of reading its metadata."""
    with file.open("rb") as content:
        content.seek(max(0, file.stat().st_size - 4))
        if content.read() != b"PAR1":
            raise pa.ArrowInvalid


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """Read some or all columns of one Parquet file."""
    with pq.ParquetFile(path) as file:
        return file.read(columns)


def _table_layout(file: Path) -> tuple[pq.FileMetaData, dict[str, int]]:
    """Return a table's metadata, and the number of the row group of each value that it is grouped by."""
    with reporting_damage(file, _TABLE_IS_REBUILT):
        metadata = pq.read_metadata(file)
    group_values = json.loads(metadata.metadata.get(_GROUPS_KEY, "[]"))
    return metadata, {value: number for number, value in enumerate(group_values)}


@lru_cache(maxsize=64)
def _scene_layout(file: Path) -> tuple[pq.FileMetaData, list[int]]:
    """Return the metadata of a file of scenes, and the first row of each of its row groups."""
    with reporting_damage(file, _PICTURES_ARE_REREAD):
        metadata = pq.read_metadata(file)
    row_counts = (metadata.row_group(number).num_rows for number in range(metadata.num_row_groups))
    return metadata, [0, *accumulate(row_counts)]


@lru_cache(maxsize=4)
def _scene_row_group(path: Path, number: int) -> pa.Table:
    with pq.ParquetFile(path, metadata=_scene_layout(path)[0]) as file:
        return file.read_row_group(number, ["scene", "embeddings", "embedding"], use_threads=False)
