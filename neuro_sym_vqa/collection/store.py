"""An index's folder. Each file appears whole or not at all, and scenes are only ever added or rewritten as they are."""

import hashlib
import os
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from neuro_sym_vqa.collection.rows import FACTS, LINK, SCENES, scene_in
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.files import read_json
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.writing import replacing, write_json

VERSION = 1
HEADER = "index.json"
PICTURES = pa.schema({"path": pa.string(), "stamp": pa.string(), "id": pa.string(), "fault": pa.string()})
PART = 1000  # scenes, which parts are merged up to

_KEYS = ["id", "revision"]
_SCENES_A_GROUP, _FACTS_A_GROUP = 4, 1 << 13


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
    return header


def _write(table: pa.Table, file: Path, group: int | None = None) -> None:
    with replacing(file) as scratch, scratch.open("wb") as stream:
        pq.write_table(table, stream, group, compression="zstd")
        stream.flush()
        os.fsync(stream.fileno())


class Part:
    """Some scenes. Their facts follow from them, and are worked out again whenever the evaluator changes."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @cached_property
    def keys(self) -> pa.Table:
        try:
            return pq.read_table(self.file, columns=_KEYS, partitioning=None)
        except pa.ArrowInvalid:
            raise NsvqaError(f"{self.file} is damaged. Delete it, and its pictures will be read again.") from None

    def facts_file(self, evaluator: str) -> Path:
        return self.file.parents[1] / "facts" / f"{self.file.stem}-{evaluator}.parquet"

    def facts(self, evaluator: str, start: str, with_boxes: bool = False) -> pa.Table:
        """Return the facts that begin with `start`. They are sorted, so most groups of rows need not be read."""
        metadata, spans = _layout(self.facts_file(evaluator))
        groups = [n for n, (first, last) in enumerate(spans) if first[: len(start)] <= start <= last]
        with pq.ParquetFile(self.facts_file(evaluator), metadata=metadata, read_dictionary=["fact"]) as file:
            table = file.read_row_groups(
                groups, FACTS.names[: None if with_boxes else 5 if start.startswith(LINK) else 4], use_threads=False
            )
        found = (pc.starts_with(own.dictionary, start).take(own.indices) for own in table["fact"].chunks)
        return table.filter(pa.chunked_array(found, pa.bool_()))

    def embeddings(self) -> list[tuple[float, ...] | None]:
        """Return that of each whole picture. A part of an earlier release has none."""
        column = pq.read_table(self.file, columns=["embedding"], schema=SCENES, partitioning=None)["embedding"]
        return [own and tuple(own) for own in column.to_pylist()]

    @cached_property
    def _metadata(self) -> pq.FileMetaData:
        return pq.read_metadata(self.file)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(self._metadata.row_group(n).num_rows for n in range(self._metadata.num_row_groups))]

    def scene(self, row: int) -> SceneGraph:
        number = bisect_right(self._starts, row) - 1
        return scene_in(_group(self, number), row - self._starts[number])


@lru_cache(maxsize=4)
def _group(part: Part, number: int) -> pa.Table:
    with pq.ParquetFile(part.file, metadata=part._metadata) as file:
        return file.read_row_group(number, ["scene", "embeddings", "embedding"], use_threads=False)


@lru_cache(maxsize=1 << 12)
def _layout(facts: Path) -> tuple[pq.FileMetaData, list[tuple[str, str]]]:
    """With the first and the last fact of each group of rows."""
    metadata = pq.read_metadata(facts)
    spans = (metadata.row_group(number).column(0).statistics for number in range(metadata.num_row_groups))
    return metadata, [(s.min, s.max) if s and s.has_min_max else ("", "\U0010ffff") for s in spans]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._part = folder, cache(Part)

    def write_header(self, header: Header) -> None:
        write_json(self.folder / HEADER, header)

    def pictures(self) -> pa.Table:
        """A path's bytes that are not UTF-8 are written as in a URL, and so is a percent sign."""
        return self._table("pictures.parquet")

    def absent_pictures(self) -> pa.Table:
        """Those that earlier runs listed and the last did not, so that they need not be read when they are back."""
        return self._table("absent.parquet")

    def _table(self, name: str) -> pa.Table:
        file = self.folder / name
        return pq.read_table(file, partitioning=None) if file.is_file() else PICTURES.empty_table()

    def keys(self) -> pa.Table:
        return pa.concat_tables([SCENES.empty_table().select(_KEYS), *(part.keys for part in self.parts())])

    def write_pictures(self, present: Sequence[dict[str, Any]], absent: Sequence[dict[str, Any]] = ()) -> None:
        _write(pa.Table.from_pylist(absent, PICTURES), self.folder / "absent.parquet")
        _write(pa.Table.from_pylist(present, PICTURES), self.folder / "pictures.parquet")

    def parts(self) -> list[Part]:
        """The latest last."""
        return [*map(self._part, sorted((self.folder / "scenes").glob("[0-9]*.parquet")))]

    def add(self, scenes: pa.Table, facts: pa.Table, evaluator: str) -> None:
        number = max((int(part.file.stem.partition("-")[0]) for part in self.parts()), default=0) + 1
        part = Part(self.folder / "scenes" / f"{number:08}-{uuid4().hex[:8]}.parquet")
        self.write_facts(part, facts, evaluator)
        _write(scenes, part.file, _SCENES_A_GROUP)

    def write_facts(self, part: Part, facts: pa.Table, evaluator: str) -> None:
        _write(facts.sort_by([("fact", "ascending"), ("row", "ascending")]), part.facts_file(evaluator), _FACTS_A_GROUP)

    def compact(self, evaluator: str, only: Collection[str] | None = None) -> None:
        """Merge the small parts, and drop the scenes that newer ones replace. With `only`, keep no other ids."""
        seen, batch = set[str](), list[tuple[Part, np.ndarray]]()
        for part in reversed(self.parts()):
            ids = part.keys["id"].to_pylist()
            kept = np.array([own not in seen and (only is None or own in only) for own in ids], bool)
            seen.update(ids)
            if not kept.all() or len(ids) < PART // 2:
                batch.append((part, kept))
            if sum(own.sum() for _, own in batch) >= PART:
                self._merge(batch, evaluator)
        if len(batch) > 1 or any(not own.all() for _, own in batch):
            self._merge(batch, evaluator)
        current = {part.facts_file(evaluator) for part in self.parts()}
        for file in {*(self.folder / "facts").glob("[0-9]*.parquet")} - current:
            file.unlink()

    def _merge(self, batch: list[tuple[Part, np.ndarray]], evaluator: str) -> None:
        scenes, facts = [SCENES.empty_table()], [FACTS.empty_table()]
        for part, kept in batch:
            own = pq.read_table(part.facts_file(evaluator), partitioning=None)
            rows = own["row"].to_numpy()
            places = (np.cumsum(kept) - 1 + sum(map(len, scenes))).astype(np.int32)
            facts.append(own.set_column(1, "row", pa.array(places[rows])).filter(kept[rows]))
            scenes.append(pq.read_table(part.file, schema=SCENES, partitioning=None).filter(kept))
        if sum(map(len, scenes)):
            self.add(pa.concat_tables(scenes), pa.concat_tables(facts), evaluator)
        while batch:
            batch.pop()[0].file.unlink()


def id_of_file(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:24]


def in_batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))
