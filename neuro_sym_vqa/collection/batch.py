"""Consecutive parts of an index, whose tables are read as NumPy columns. A batch bounds the memory of a query."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from neuro_sym_vqa.collection.part import Part
from neuro_sym_vqa.collection.tables import OBJECTS, SUMMARIES
from neuro_sym_vqa.logic.values import Array

_OBJECTS_A_BATCH = 250_000
_FEW_VALUES = 4  # for which comparing a column with each is quicker than looking each row up


class Columns:
    """Some columns of one table, through all of a batch's parts."""

    def __init__(self, tables: Sequence[pa.Table], starts: Array) -> None:
        self._tables, self._starts = tables, starts

    def numbers(self, name: str, *last: float, out: Array | None = None) -> Array:
        """Return a column, with any `last` entries after it."""
        parts = [table[name].to_numpy() for table in self._tables]
        return np.concatenate([*parts, np.array(last, parts[0].dtype)], out=out)

    def scenes(self) -> Array:
        """Return the number in the batch of each row's scene."""
        starts: Array = self._starts.repeat([*map(len, self._tables)])
        return starts + self.numbers("scene")

    def coded(self, name: str, code_of: Callable[[str | None], int], *last: int) -> Array:
        """Return the code of each text in a column. A part that lacks the column has None."""
        codes = []
        for table in self._tables:
            if name not in table.column_names:
                codes.append(np.full(len(table), code_of(None)))
                continue
            for chunk in table[name].chunks:
                own = np.array([*map(code_of, chunk.dictionary.to_pylist()), code_of(None) if chunk.null_count else 0])
                indices = chunk.indices.fill_null(len(own) - 1) if chunk.null_count else chunk.indices
                codes.append(own.take(indices.to_numpy()))
        return np.concatenate([*codes, np.array(last, np.intp)])

    def matching(self, name: str, probability: Callable[[str], float], *last: bool) -> Array | None:
        """Return whether each text in a column has a probability of 1, or None if any is null or has NaN."""
        found = []
        for chunk in (chunk for table in self._tables for chunk in table[name].chunks):
            probabilities = np.array([*map(probability, chunk.dictionary.to_pylist())], float)
            if chunk.null_count or np.isnan(probabilities).any():
                return None
            passes, indices = probabilities == 1, chunk.indices.to_numpy()
            if passes.sum() > _FEW_VALUES:
                found.append(passes.take(indices))
            else:
                found.append(np.zeros(len(chunk), bool))
                for index in passes.nonzero()[0].tolist():
                    found[-1] |= indices == index
        return np.concatenate([*found, np.array(last, bool)])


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
