"""An index's folder on disk: its header, its tables of pictures, and its parts.

Each file appears whole or not at all. Scenes are added, or copied unchanged when parts are merged, and never edited.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from uuid import uuid4

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neuro_sym_vqa.collection.part import KEY_COLUMNS, Part, read_table, reporting_damage, write_table
from neuro_sym_vqa.collection.rows import SCENES_SCHEMA
from neuro_sym_vqa.collection.tables import TABLES, Tables
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_fields
from neuro_sym_vqa.storage.atomic_files import write_json
from neuro_sym_vqa.storage.files import read_json

VERSION = 1
HEADER = "index.json"
PICTURES_SCHEMA = pa.schema({"path": pa.string(), "stamp": pa.string(), "id": pa.string(), "fault": pa.string()})

_LEGACY_TABLES_FOLDER = "facts"  # where earlier releases kept their fact tables


class Header(msgspec.Struct):
    """The content of index.json: what the index is of, and the patterns that it excludes."""

    version: int
    folder: str
    detector: str
    vocabulary: Vocabulary
    exclude: list[str] = []


class _Version(msgspec.Struct):
    """The one field of the header that every format has."""

    version: int


def read_header(folder: Path) -> Header | None:
    """Return an index's header, or None if the folder has none. Raises `NsvqaError` if its format is newer."""
    file = folder / HEADER
    if not file.is_file():
        return None
    if read_json(file, _Version).version > VERSION:
        raise NsvqaError(f"The index in {folder} is of a newer format. Upgrade nsvqa.")
    header: Header = read_json(file, Header)
    header.vocabulary = vocabulary_from_fields(read_json(file)["vocabulary"])
    return header


def read_pictures(folder: Path) -> tuple[pa.Table, pa.Table]:
    """Return the table of the pictures that the last run listed, and that of those which only earlier runs did.

    Their paths are encoded by `picture_table.encode_path`.
    """

    def read(file: Path) -> pa.Table:
        with reporting_damage(file, "the pictures will be listed again"):
            return read_table(file) if file.is_file() else PICTURES_SCHEMA.empty_table()

    return read(folder / "pictures.parquet"), read(folder / "absent.parquet")


def write_pictures(folder: Path, present: pa.Table, absent: pa.Table) -> None:
    """Write the two tables that `read_pictures` returns."""
    write_table(absent, folder / "absent.parquet")
    write_table(present, folder / "pictures.parquet")


class Store:
    """The parts in an index's folder. `evaluator` is the key of their fact tables, from `evaluator_key`."""

    def __init__(self, folder: Path, evaluator: str) -> None:
        self.folder = folder
        self._part = cache(partial(Part, evaluator=evaluator))

    def write_header(self, header: Header) -> None:
        """Write index.json."""
        write_json(self.folder / HEADER, header)

    def keys(self) -> pa.Table:
        """Return the `id` and the `revision` of every scene, the latest last."""
        no_keys = SCENES_SCHEMA.empty_table().select(KEY_COLUMNS)  # An index may have no parts yet.
        return pa.concat_tables([no_keys, *(part.keys for part in self.parts())])

    def parts(self) -> list[Part]:
        """Return the parts, the latest last."""
        return [*map(self._part, sorted((self.folder / "scenes").glob("[0-9]*.parquet")))]

    def add(self, scenes: pa.Table, tables: Tables) -> None:
        """Write scenes and their fact tables as a new part."""
        number = max((int(part.file.stem.partition("-")[0]) for part in self.parts()), default=0) + 1
        self._part(self.folder / "scenes" / f"{number:08}-{uuid4().hex[:8]}.parquet").write(scenes, tables)

    def compact(self, only: pa.ChunkedArray | None = None) -> None:
        """Merge the small parts, and drop the scenes that newer ones replace. With `only`, keep just those ids."""
        ids = self.keys()["id"]
        parts = self.parts()
        is_kept = last_indices(ids, ids).to_numpy() == np.arange(len(ids))
        if only is not None:
            is_kept &= pc.is_in(ids, only.combine_chunks()).to_numpy()
        masks = np.split(is_kept, np.cumsum([len(part.keys) for part in parts]))

        pending: list[tuple[Part, np.ndarray]] = []
        for part, mask in zip(parts, masks, strict=False):  # The last mask is empty.
            if not mask.all() or part.fullness < 0.5:
                pending.append((part, mask))
            if sum(member.fullness * kept.mean() for member, kept in pending) >= 1:
                self._merge(pending)
                pending = []
        if len(pending) > 1 or any(not mask.all() for _, mask in pending):
            self._merge(pending)
        self._delete_outdated_tables()

    def _merge(self, parts: Sequence[tuple[Part, np.ndarray]]) -> None:
        """Replace these parts by a single one, which has the scenes that each part's mask marks."""
        scenes: list[pa.Table] = []
        tables: dict[str, list[pa.Table]] = {name: [] for name in TABLES}
        for part, is_kept in parts:
            if not is_kept.any():
                continue
            new_numbers = (np.cumsum(is_kept) - 1 + sum(map(len, scenes))).astype(np.int32)
            for name, table in part.tables().items():
                old_numbers = table["scene"].to_numpy()
                renumbered = table.drop_columns("scene").append_column("scene", [new_numbers[old_numbers]])
                tables[name].append(renumbered.filter(is_kept[old_numbers]))
            scenes.append(part.scenes().filter(is_kept))
        if scenes:
            merged = {name: pa.concat_tables(pieces, promote_options="default") for name, pieces in tables.items()}
            self.add(pa.concat_tables(scenes), merged)
        for part, _ in reversed(parts):
            part.file.unlink()

    def _delete_outdated_tables(self) -> None:
        current = {file for part in self.parts() for file in part.table_files.values()}
        for name in (*TABLES, _LEGACY_TABLES_FOLDER):
            for file in {*(self.folder / name).glob("[0-9]*.parquet")} - current:
                file.unlink()
        with suppress(OSError):  # It is absent, or holds something else.
            (self.folder / _LEGACY_TABLES_FOLDER).rmdir()


def last_indices(wanted: pa.ChunkedArray, ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the index of the last occurrence in `ids` of each of the `wanted`, or null where there is none."""
    return pc.subtract(len(ids) - 1, pc.index_in(wanted, ids.combine_chunks()[::-1]))


def id_of_file(file: Path) -> str:
    """Return a picture's id, which is the start of the SHA-256 of its content."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:24]
