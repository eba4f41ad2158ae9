"""`the(...)` and `some(...)`, which take something about a list for granted. If that is false, there is no answer."""

import numpy as np

from neuro_sym_vqa.logic import lists, numbers
from neuro_sym_vqa.logic.compiled_code import Code
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, high, low


def only_item(code: Code, source: str) -> Code:
    """Return the code of a list's item, with the premise that it has just one. A failure quotes `source`."""
    cause = "things" if code.type is Type.OBJECTS else "values"

    def run(frame: Frame) -> Array:
        items: RaggedArray = code.run(frame)
        lengths = items.lengths()
        are_lengths_known = items.is_certain is None and items.is_crowd is None
        if are_lengths_known and len(items.owner) == frame.size and lengths.all():
            values = items.values
        else:
            certain_lengths = lengths if items.is_certain is None else items.lengths(items.is_certain)
            fails = (lengths == 0) | (certain_lengths > 1)
            frame.fail(fails, cause, source, items)
            if not are_lengths_known:
                frame.mark_undecided(~fails & ~low(numbers.equal(lists.count(items), np.ones(1))))
            # A scene that fails goes on with a placeholder, since the other scenes are evaluated along with it.
            placeholder = len(frame.table.scene_of) if code.type is Type.OBJECTS else 0
            values = np.full((*items.values.shape[:-1], frame.size), placeholder, items.values.dtype)
            values[..., items.owner] = items.values
            if code.type is Type.TEXTS:
                values[lengths != 1] = UNKNOWN
        if code.type is Type.TEXTS:
            frame.fail(values == NOTHING, cause, source)
        return values

    return Code(code.type.item, run)


def non_empty(code: Code, source: str) -> Code:
    """Return the code of the same list, with the premise that it is not empty. A failure quotes `source`."""

    def run(frame: Frame) -> RaggedArray:
        items: RaggedArray = code.run(frame)
        has_items = lists.exists(items)
        frame.fail(~high(has_items), "things", source)
        frame.mark_undecided(low(has_items) != high(has_items))
        return items

    return Code(code.type, run)
