"""One part of an index: a file of whole scenes, and the tables of their facts."""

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

from neuro_sym_vqa.collection.rows import SCENES, scene_in
from neuro_sym_vqa.collection.tables import GROUPED_BY, SUMMARIES, TABLES, Tables
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.storage.atomic_files import replacing

KEYS = ["id", "revision"]

_FULL_SCENES, _FULL_BYTES = 25_000, 32e6  # a part is merged with others until it has either
_GROUP_BYTES = 200_000  # of whole scenes in memory, which must all be read to open one of them
_GROUPS = b"groups"  # the key in a file's metadata that names each of its row groups
_REMADE, _REREAD = "it will be made again", "its pictures will be read again"


@contextmanager
def _durably(file: Path) -> Iterator[BinaryIO]:
    with replacing(file) as scratch, scratch.open("wb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def write_table(table: pa.Table, file: Path, rows_a_group: int | None = None) -> None:
    with _durably(file) as stream:
        pq.write_table(table, stream, rows_a_group, compression="zstd")


def _write_grouped(table: pa.Table, column: str, file: Path) -> None:
    """Write one row group for each value of the column. Rows keep their order within it."""
    table = table.sort_by(column)
    values, counts = (own.to_pylist() for own in pc.value_counts(table[column]).flatten())
    schema = table.schema.with_metadata({_GROUPS: json.dumps(values)})
    with _durably(file) as stream, pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for end, count in zip(accumulate(counts), counts, strict=True):
            writer.write_table(table.slice(end - count, count), count)


class Part:
    """`evaluator` is the key of the code and the vocabulary that its tables must have been made with."""

    def __init__(self, file: Path, evaluator: str) -> None:
        self.file = file
        self.table_files = {name: file.parents[1] / name / f"{file.stem}-{evaluator}.parquet" for name in TABLES}
        self._layout = cache(lambda table: _layout_of(self.table_files[table]))

    def write(self, scenes: pa.Table, tables: Tables) -> None:
        """The scenes come last, since the part is not in the index without them."""
        self.write_tables(tables)
        write_table(scenes, self.file, max(1, _GROUP_BYTES * len(scenes) // scenes.nbytes))

    def write_tables(self, tables: Tables) -> None:
        for name, file in self.table_files.items():
            if name in GROUPED_BY:
                _write_grouped(tables[name], GROUPED_BY[name], file)
            else:
                write_table(tables[name], file)

    @property
    def has_tables(self) -> bool:
        return all(file.is_file() for file in self.table_files.values())

    @cached_property
    def keys(self) -> pa.Table:
        """Each scene's `id` and `revision`. The summaries are far quicker to read than the scenes' many row groups."""
        with damage_named(self.file, _REREAD):
            if not self.has_tables:
                return read_whole(self.file, KEYS)
            _check_footer(self.file)
        return self.read(SUMMARIES, KEYS, as_codes=False)

    @cached_property
    def fullness(self) -> float:
        """It is 1 for a part that is as large as one should be."""
        return max(len(self.keys) / _FULL_SCENES, self.file.stat().st_size / _FULL_BYTES)

    def rows(self, table: str) -> int:
        return int(self._layout(table)[0].num_rows)

    def read(self, table: str, columns: Sequence[str], group: str | None = None, as_codes: bool = True) -> pa.Table:
        """Return those of the columns that a table has, with text as dictionary arrays if `as_codes`.

        `group` is the one value of `GROUPED_BY` whose rows are wanted.
        """
        metadata, groups = self._layout(table)
        path = self.table_files[table]
        chosen = range(metadata.num_row_groups) if group is None else [groups[group]] if group in groups else []
        coded = [name for name in columns if as_codes and name in metadata.schema.names]
        with (
            damage_named(path, _REMADE),
            pq.ParquetFile(path, metadata=metadata, pre_buffer=False, read_dictionary=coded) as file,
        ):
            return file.read_row_groups(chosen, columns, use_threads=False)

    def tables(self) -> Tables:
        return {name: read_whole(file).replace_schema_metadata() for name, file in self.table_files.items()}

    def scenes(self) -> pa.Table:
        """A part of an earlier release gets nulls for the columns that it lacks."""
        with damage_named(self.file, _REREAD):
            return pq.read_table(self.file, schema=SCENES, partitioning=None)

    def embeddings(self) -> list[tuple[float, ...] | None]:
        """Return that of each whole picture. A part of an earlier release has none."""
        column = pq.read_table(self.file, columns=["embedding"], schema=SCENES, partitioning=None)["embedding"]
        return [own and tuple(own) for own in column.to_pylist()]

    def scene(self, row: int) -> SceneGraph:
        starts = _scene_layout(self.file)[1]
        number = bisect_right(starts, row) - 1
        return scene_in(_scene_group(self.file, number), row - starts[number])


@contextmanager
def damage_named(file: Path, outcome: str) -> Iterator[None]:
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


def read_whole(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read(columns)


def _layout_of(file: Path) -> tuple[pq.FileMetaData, dict[str, int]]:
    """Return a table's metadata, and the number of the row group of each value that it is grouped by."""
    with damage_named(file, _REMADE):
        metadata = pq.read_metadata(file)
    return metadata, {value: number for number, value in enumerate(json.loads(metadata.metadata.get(_GROUPS, "[]")))}


@lru_cache(maxsize=64)
def _scene_layout(file: Path) -> tuple[pq.FileMetaData, list[int]]:
    """Return the metadata of a file of scenes, and the first row of each of its row groups."""
    with damage_named(file, _REREAD):
        metadata = pq.read_metadata(file)
    return metadata, [0, *accumulate(metadata.row_group(n).num_rows for n in range(metadata.num_row_groups))]


@lru_cache(maxsize=4)
def _scene_group(path: Path, number: int) -> pa.Table:
    with pq.ParquetFile(path, metadata=_scene_layout(path)[0]) as file:
        return file.read_row_group(number, ["scene", "embeddings", "embedding"], use_threads=False)
