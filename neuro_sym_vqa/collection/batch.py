"""`Batch`: consecutive parts of an index, whose fact tables are read as NumPy columns.

A query works on one batch at a time on each core, which bounds its memory.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from neuro_sym_vqa.collection.part import Part
from neuro_sym_vqa.collection.tables import OBJECTS, SUMMARIES
from neuro_sym_vqa.logic.values import Array

_MAX_ROWS_PER_BATCH = 250_000  # objects and scenes together
_MAX_COMPARED_VALUES = 4  # For so few, comparing a column with each value is quicker than indexing by every row.


class Columns:
    """Some columns of one fact table, concatenated over a batch's parts.

    `first_scenes` has the number, within the batch, of each part's first scene. A method's `padding` is appended to
    its result, since the evaluator's columns end with a row that is no object.
    """

    def __init__(self, tables: Sequence[pa.Table], first_scenes: Array) -> None:
        self._tables = tables
        self._first_scenes = first_scenes

    def numbers(self, name: str, *padding: float, out: Array | None = None) -> Array:
        """Return a numeric or boolean column."""
        arrays = [table[name].to_numpy() for table in self._tables]
        return np.concatenate([*arrays, np.array(padding, arrays[0].dtype)], out=out)

    def scenes(self) -> Array:
        """Return the number, within the batch, of each row's scene."""
        offsets: Array = self._first_scenes.repeat([*map(len, self._tables)])
        return offsets + self.numbers("scene")

    def text_codes(self, name: str, code_of: Callable[[str | None], int], *padding: int) -> Array:
        """Return a text column as integer codes. A null, or a part that lacks the column, gives `code_of(None)`."""
        codes = []
        for table in self._tables:
            if name not in table.column_names:
                codes.append(np.full(len(table), code_of(None)))
                continue
            for chunk in table[name].chunks:
                dictionary_codes = [*map(code_of, chunk.dictionary.to_pylist())]
                null_code = code_of(None) if chunk.null_count else 0
                indices = chunk.indices.fill_null(len(dictionary_codes)) if chunk.null_count else chunk.indices
                codes.append(np.array([*dictionary_codes, null_code]).take(indices.to_numpy()))
        return np.concatenate([*codes, np.array(padding, np.intp)])

    def text_mask(self, name: str, probability: Callable[[str], float], *padding: bool) -> Array | None:
        """Return whether each text in a column has a `probability` of 1, or None if any is null or has NaN."""
        masks = []
        for chunk in (chunk for table in self._tables for chunk in table[name].chunks):
            probabilities = np.array([*map(probability, chunk.dictionary.to_pylist())], float)
            if chunk.null_count or np.isnan(probabilities).any():
                return None
            is_match = probabilities == 1
            indices = chunk.indices.to_numpy()
            if is_match.sum() > _MAX_COMPARED_VALUES:
                mask = is_match.take(indices)
            else:
                mask = np.zeros(len(chunk), bool)
                for index in is_match.nonzero()[0].tolist():
                    mask |= indices == index
            masks.append(mask)
        return np.concatenate([*masks, np.array(padding, bool)])


class Batch:
    """Consecutive parts of an index. Its `size` scenes are numbered from 0, through the parts in order."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        sizes = [len(part.keys) for part in parts]
        self._first_scenes = np.cumsum([0, *sizes[:-1]])
        self.size = sum(sizes)

    def read(self, table: str, columns: Sequence[str], group: str | None = None) -> Columns:
        """Read some columns of a fact table from every part. See `Part.read` for `group`."""
        return Columns([part.read(table, columns, group) for part in self._parts], self._first_scenes)

    def scene_flags(self, name: str) -> Array:
        """Return a boolean column of the scenes' summaries, such as `is_warned`."""
        return self.read(SUMMARIES, [name]).numbers(name)


def group_into_batches(parts: Sequence[Part]) -> Iterator[Batch]:
    """Yield batches of as many consecutive parts as fit the limit on rows. Each has at least one part."""
    batch: list[Part] = []
    for part in parts:
        if batch and sum(map(_row_count, (*batch, part))) > _MAX_ROWS_PER_BATCH:
            yield Batch(batch)
            batch = []
        batch.append(part)
    if batch:
        yield Batch(batch)


def _row_count(part: Part) -> int:
    return part.row_count(OBJECTS) + part.row_count(SUMMARIES)
