"""Consecutive parts of an index, whose tables are read as NumPy columns. A batch bounds the memory of a query."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from neuro_sym_vqa.collection.part import Part
from neuro_sym_vqa.collection.tables import OBJECTS, SUMMARIES
from neuro_sym_vqa.logic.values import Array

_OBJECTS_A_BATCH = 250_000


class Words(NamedTuple):
    """A column of text."""

    distinct: list[str | None]
    places: Array
    """Each row's place in `distinct`."""


class Columns:
    """Some columns of one table, through all of a batch's parts."""

    def __init__(self, tables: Sequence[pa.Table], starts: Array) -> None:
        self._tables, self._starts = tables, starts

    def numbers(self, name: str) -> Array:
        return np.concatenate([table[name].to_numpy() for table in self._tables])

    def scenes(self) -> Array:
        """Return the number in the batch of each row's scene."""
        starts: Array = self._starts.repeat([*map(len, self._tables)])
        return starts + self.numbers("scene")

    def words(self, name: str) -> Words:
        """A part that lacks the column has None."""
        distinct: dict[str | None, int] = {None: 0}
        places = [np.zeros(0, np.intp)]
        for table in self._tables:
            if name not in table.column_names:
                places.append(np.zeros(len(table), np.intp))
                continue
            for chunk in table[name].chunks:
                own = [distinct.setdefault(word, len(distinct)) for word in (*chunk.dictionary.to_pylist(), None)]
                indices = chunk.indices.fill_null(len(own) - 1) if chunk.null_count else chunk.indices
                places.append(np.array(own, np.intp).take(indices.to_numpy()))
        return Words([*distinct], np.concatenate(places))


class Batch:
    """Its scenes are numbered through its parts."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        sizes = [len(part.keys) for part in parts]
        self._starts, self.size = np.cumsum([0, *sizes[:-1]]), sum(sizes)

    def read(self, table: str, columns: Sequence[str], group: str | None = None) -> Columns:
        return Columns([part.read(table, columns, group) for part in self._parts], self._starts)

    def marked(self, mark: str) -> Array:
        """Return a column of the summaries that is true or false, such as `is_warned`."""
        return self.read(SUMMARIES, [mark]).numbers(mark)


def batches_of(parts: Sequence[Part]) -> Iterator[Batch]:
    taken: list[Part] = []
    for part in parts:
        if taken and sum(own.rows(OBJECTS) + own.rows(SUMMARIES) for own in (*taken, part)) > _OBJECTS_A_BATCH:
            yield Batch(taken)
            taken = []
        taken.append(part)
    if taken:
        yield Batch(taken)
