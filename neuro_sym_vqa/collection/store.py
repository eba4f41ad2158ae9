"""An index's folder. Each file appears whole or not at all, and scenes are only ever added or rewritten as they are."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.collection.part import KEYS, Part, damage_named, read_whole, write_table
from neuro_sym_vqa.collection.rows import SCENES
from neuro_sym_vqa.collection.tables import TABLES, Tables
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_fields
from neuro_sym_vqa.storage.atomic_files import write_json
from neuro_sym_vqa.storage.files import read_json

VERSION = 1
HEADER = "index.json"
PICTURES = pa.schema({"path": pa.string(), "stamp": pa.string(), "id": pa.string(), "fault": pa.string()})

_EARLIER_TABLES = "facts"  # the folder in which earlier releases kept what follows from the scenes


class Header(msgspec.Struct):
    version: int
    folder: str
    detector: str
    vocabulary: Vocabulary
    exclude: list[str] = []


class _Version(msgspec.Struct):
    version: int


def read_header(folder: Path) -> Header | None:
    if not (file := folder / HEADER).is_file():
        return None
    if read_json(file, _Version).version > VERSION:
        raise NsvqaError(f"The index in {folder} is of a newer format. Upgrade nsvqa.")
    header: Header = read_json(file, Header)
    header.vocabulary = vocabulary_from_fields(read_json(file)["vocabulary"])
    return header


def read_pictures(folder: Path) -> tuple[pa.Table, pa.Table]:
    """Return the pictures that the last run listed, and those that only earlier runs did.

    A path's bytes that are not UTF-8 are written as in a URL, and so is a percent sign.
    """

    def read(file: Path) -> pa.Table:
        with damage_named(file, "the pictures will be listed again"):
            return read_whole(file) if file.is_file() else PICTURES.empty_table()

    return read(folder / "pictures.parquet"), read(folder / "absent.parquet")


def write_pictures(folder: Path, present: pa.Table, absent: pa.Table) -> None:
    write_table(absent, folder / "absent.parquet")
    write_table(present, folder / "pictures.parquet")


class Store:
    """`evaluator` is the key of the code and the vocabulary that make the tables."""

    def __init__(self, folder: Path, evaluator: str) -> None:
        self.folder, self._part = folder, cache(partial(Part, evaluator=evaluator))

    def write_header(self, header: Header) -> None:
        write_json(self.folder / HEADER, header)

    def keys(self) -> pa.Table:
        """Return the `id` and the `revision` of every scene, the latest last."""
        return pa.concat_tables([SCENES.empty_table().select(KEYS), *(part.keys for part in self.parts())])

    def parts(self) -> list[Part]:
        """The latest last."""
        return [*map(self._part, sorted((self.folder / "scenes").glob("[0-9]*.parquet")))]

    def add(self, scenes: pa.Table, tables: Tables) -> None:
        number = max((int(part.file.stem.partition("-")[0]) for part in self.parts()), default=0) + 1
        self._part(self.folder / "scenes" / f"{number:08}-{uuid4().hex[:8]}.parquet").write(scenes, tables)

    def compact(self, only: pa.ChunkedArray | None = None) -> None:
        """Merge the small parts, and drop the scenes that newer ones replace. With `only`, keep no other ids."""
        ids, parts = self.keys()["id"], self.parts()
        is_kept = latest_places(ids, ids).to_numpy() == np.arange(len(ids))
        if only is not None:
            is_kept &= pc.is_in(ids, only.combine_chunks()).to_numpy()
        batch: list[tuple[Part, np.ndarray]] = []
        for part, kept in zip(parts, np.split(is_kept, np.cumsum([len(part.keys) for part in parts])), strict=False):
            if not kept.all() or part.fullness < 0.5:
                batch.append((part, kept))
            if sum(own.fullness * rows.mean() for own, rows in batch) >= 1:
                self._merge(batch)
        if len(batch) > 1 or any(not own.all() for _, own in batch):
            self._merge(batch)
        self._delete_outdated_tables()

    def _merge(self, batch: list[tuple[Part, np.ndarray]]) -> None:
        """Replace these parts by one of their marked scenes, and empty the list."""
        scenes, tables = list[pa.Table](), {name: list[pa.Table]() for name in TABLES}
        for part, kept in ((part, kept) for part, kept in batch if kept.any()):
            places = (np.cumsum(kept) - 1 + sum(map(len, scenes))).astype(np.int32)
            for name, table in part.tables().items():
                rows = table["scene"].to_numpy()
                renumbered = table.drop_columns("scene").append_column("scene", [places[rows]])
                tables[name].append(renumbered.filter(kept[rows]))
            scenes.append(part.scenes().filter(kept))
        if scenes:
            merged = {name: pa.concat_tables(own, promote_options="default") for name, own in tables.items()}
            self.add(pa.concat_tables(scenes), merged)
        while batch:
            batch.pop()[0].file.unlink()

    def _delete_outdated_tables(self) -> None:
        current = {file for part in self.parts() for file in part.table_files.values()}
        for name in (*TABLES, _EARLIER_TABLES):
            for file in {*(self.folder / name).glob("[0-9]*.parquet")} - current:
                file.unlink()
        with suppress(OSError):  # It is absent, or holds something else.
            (self.folder / _EARLIER_TABLES).rmdir()


def latest_places(wanted: pa.ChunkedArray, ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the last place in `ids` of each of the `wanted`, or null."""
    return pc.subtract(len(ids) - 1, pc.index_in(wanted, ids.combine_chunks()[::-1]))


def id_of_file(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:24]


def in_batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))
