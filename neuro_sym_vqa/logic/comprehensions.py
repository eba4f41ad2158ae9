"""Evaluating `[value for x in things if condition ...]` for all of a frame's rows at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.logic import lists
from neuro_sym_vqa.logic.compiled_code import Code, Loop
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.values import Array, Items, Type, high, low


class Clause(NamedTuple):
    """One `for`, with the `if`s that follow it."""

    loop: Loop
    items: Code
    conditions: Sequence[Code]


def _both(first: Array | None, second: Array | None, combine: np.ufunc) -> Array | None:
    return second if first is None else first if second is None else combine(first, second)


def comprehension(clauses: Sequence[Clause], element: Code) -> Code:
    is_over_objects = clauses[0].items.type is Type.OBJECTS

    def run(outer: Frame) -> Items:
        frame, found = outer, None
        for loop, source, conditions in clauses:
            items = source.run(frame)
            frame = loop.enter(frame, items)
            if found is None:  # `values` keeps the first variable until the end
                found = items if items.subjects is None else items._replace(subjects=None)
            else:
                found = found.picked(items.owner)
                sure, many = _both(found.sure, items.sure, np.logical_and), _both(found.many, items.many, np.logical_or)
                found = found._replace(sure=sure, many=many)
            for condition in conditions:
                holds = condition.run(frame)
                if holds.ndim > 1:
                    found = found._replace(sure=_both(found.sure, holds[0], np.logical_and))
                kept = high(holds).nonzero()[0]
                frame, found = frame.select(kept, holds.ndim == 1), found.picked(kept)
        assert found
        subjects = found.values if is_over_objects else None
        return Items(outer.size, found.owner, element.run(frame), found.sure, found.many, subjects)

    _, source, conditions = clauses[0]
    fact = conditions[0].fact if len(clauses) == len(conditions) == 1 else None
    if not (fact and fact[2] is element and element.key is clauses[0].loop):
        return Code(element.type.listed, run)

    def select(frame: Frame) -> Items:
        """Most selections are as `[x for x in things if x.color == "red"]`, which needs no frame of its own."""
        if (column := frame.table.fact(*fact[:2])).ndim > 1:
            return run(frame)
        items: Items = source.run(frame)
        kept = items.picked(column[items.values].nonzero()[0])
        return Items(*kept[:5], kept.values)

    return Code(Type.OBJECTS, select)


def without_repeats(code: Code) -> Code:
    """Return a set comprehension. An unknown value may or may not repeat another, so it is kept as not sure."""

    def run(frame: Frame) -> Items:
        items: Items = code.run(frame)
        if code.type is not Type.OBJECTS:
            items = Items(*items[:4])  # a crowd's members give one value between them
        is_unknown = items.values == UNKNOWN if code.type is Type.TEXTS else low(items.values) != high(items.values)
        if not is_unknown.any():
            return lists.distinct(items._replace(values=low(items.values)))
        known, others = items.picked((~is_unknown).nonzero()[0]), items.picked(is_unknown.nonzero()[0])
        many = np.full(len(others.owner), code.type is not Type.TEXTS and frame.table.many is not None)
        others = others._replace(sure=np.zeros(len(others.owner), bool), many=many)
        return lists.joined([lists.distinct(known._replace(values=low(known.values))), others])

    return Code(code.type, run)


def once_for_each_object(code: Code, thing: Code) -> Code:
    """Return code that depends only on one object, which is evaluated once for each object that its rows have."""

    def run(frame: Frame) -> Array | Items:
        if frame.size <= len(frame.table.scene_of):
            return code.run(frame)
        objects, rows = thing.run(frame), np.full(len(frame.table.scene_of) + 1, -1)
        rows[objects] = np.arange(frame.size)
        is_met = rows >= 0
        value: Array | Items = code.run(frame.select(rows[is_met]))
        return value.take((is_met.cumsum() - 1)[objects], axis=-1)

    return Code(code.type, run)
