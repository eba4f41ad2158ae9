"""Comprehensions, `[value for x in things if condition ...]`, evaluated for all of a frame's rows at once.

Each `for` is a join that gives the frame a row for each item, and each `if` drops the rows where it is false.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.logic import lists
from neuro_sym_vqa.logic.compiled_code import Code, Loop
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, high, low


class Clause(NamedTuple):
    """One `for`, with the `if`s that follow it."""

    loop: Loop
    items: Code
    conditions: Sequence[Code]


def _combine_masks(first: Array | None, second: Array | None, combine: np.ufunc) -> Array | None:
    """Combine two masks, either of which may be absent."""
    if first is None:
        return second
    return first if second is None else combine(first, second)


def comprehension(clauses: Sequence[Clause], element: Code) -> Code:
    """Return the code of a list comprehension. An item whose condition is unknown is kept, as uncertain."""
    is_over_objects = clauses[0].items.type is Type.OBJECTS

    def run(outer: Frame) -> RaggedArray:
        frame = outer
        result = None  # It has an item for each row of `frame`. Its `values` are those of the first variable.
        for loop, source, conditions in clauses:
            items = source.run(frame)
            frame = loop.enter(frame, items)
            if result is None:
                result = items if items.subjects is None else items._replace(subjects=None)
            else:
                result = result.select(items.owner)
                result = result._replace(
                    is_certain=_combine_masks(result.is_certain, items.is_certain, np.logical_and),
                    is_crowd=_combine_masks(result.is_crowd, items.is_crowd, np.logical_or),
                )
            for condition in conditions:
                holds = condition.run(frame)
                if holds.ndim > 1:
                    result = result._replace(is_certain=_combine_masks(result.is_certain, holds[0], np.logical_and))
                kept = high(holds).nonzero()[0]
                frame = frame.select(kept, holds.ndim == 1)
                result = result.select(kept)
        assert result
        subjects = result.values if is_over_objects else None
        return RaggedArray(outer.size, result.owner, element.run(frame), result.is_certain, result.is_crowd, subjects)

    loop, source, conditions = clauses[0]
    fact = conditions[0].fact if len(clauses) == len(conditions) == 1 else None
    if not (fact and fact[2] is element and element.key is loop):
        return Code(element.type.list_type, run)
    attribute, word, _ = fact

    def filter_by_column(frame: Frame) -> RaggedArray:
        """Evaluate the commonest form, `[x for x in things if x.color == "red"]`, without making a frame."""
        column = frame.table.fact(attribute, word)
        if column.ndim > 1:
            return run(frame)
        items: RaggedArray = source.run(frame)
        kept = items.select(column[items.values].nonzero()[0])
        return RaggedArray(kept.size, kept.owner, kept.values, kept.is_certain, kept.is_crowd, kept.values)

    return Code(Type.OBJECTS, filter_by_column)


def without_repeats(code: Code) -> Code:
    """Return the code of a set comprehension. An unknown value may repeat another, so it is kept as uncertain."""

    def run(frame: Frame) -> RaggedArray:
        items: RaggedArray = code.run(frame)
        if code.type is not Type.OBJECTS:  # A crowd's members give one value between them.
            items = RaggedArray(items.size, items.owner, items.values, items.is_certain)
        is_unknown = items.values == UNKNOWN if code.type is Type.TEXTS else low(items.values) != high(items.values)
        if not is_unknown.any():
            return lists.distinct(items._replace(values=low(items.values)))
        known = items.select((~is_unknown).nonzero()[0])
        unknown = items.select(is_unknown.nonzero()[0])
        may_be_several = code.type is not Type.TEXTS and frame.table.crowd_mask is not None
        unknown = unknown._replace(
            is_certain=np.zeros(len(unknown.owner), bool), is_crowd=np.full(len(unknown.owner), may_be_several)
        )
        return lists.concatenate([lists.distinct(known._replace(values=low(known.values))), unknown])

    return Code(code.type, run)


def once_for_each_object(code: Code, thing: Code) -> Code:
    """Wrap code that depends only on the variable `thing`, so that it runs once for each object, not for each row."""

    def run(frame: Frame) -> Array | RaggedArray:
        if frame.size <= len(frame.table.scene_of):
            return code.run(frame)
        objects = thing.run(frame)
        row_of_object = np.full(len(frame.table.scene_of) + 1, -1)  # any one of the rows that have the object
        row_of_object[objects] = np.arange(frame.size)
        occurs = row_of_object >= 0
        value: Array | RaggedArray = code.run(frame.select(row_of_object[occurs]))
        return value.take((occurs.cumsum() - 1)[objects], axis=-1)

    return Code(code.type, run)
