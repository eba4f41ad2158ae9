"""The built-in functions of two boxes: `intersection` and `distance`. All other geometry is defined from them."""

import numpy as np

from neuro_sym_vqa.logic import numbers
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.values import Array, Type, between
from neuro_sym_vqa.scene.relations import snapped

_AXES = (("left", "right"), ("top", "bottom"))


def _shared_lengths(frame: Frame, first: Array, second: Array) -> list[Array]:
    """Return the length that two objects' boxes share across, and that down. A gap is a negative length."""
    lengths = []
    for sides in _AXES:
        starts, ends = map(frame.table.measure, sides)
        start = np.maximum(starts.take(first, axis=-1), starts.take(second, axis=-1))
        end = np.minimum(ends.take(first, axis=-1), ends.take(second, axis=-1))
        lengths.append(snapped(numbers.subtract(end, start)))
    if (many := frame.table.many) is None:
        return lengths
    return [frame.known(length, "place", np.where(many[first], first, second)) for length in lengths]


def _settled(number: Array) -> Array:
    return number if number.ndim == 1 else between(*number)


def intersection(call: Call) -> Code:
    """Return the area that the two boxes share."""
    first, second = call.value(0, Type.OBJECT), call.value(1, Type.OBJECT)

    def run(frame: Frame) -> Array:
        across, down = _shared_lengths(frame, first.run(frame), second.run(frame))
        return _settled(np.maximum(across, 0) * np.maximum(down, 0))

    return Code(Type.NUMBER, run)


def distance(call: Call) -> Code:
    """Return the gap between the two boxes. It is 0 if they touch or overlap."""
    first, second = call.value(0, Type.OBJECT), call.value(1, Type.OBJECT)

    def run(frame: Frame) -> Array:
        lengths = _shared_lengths(frame, first.run(frame), second.run(frame))
        across, down = (np.maximum(numbers.minus(length), 0) for length in lengths)
        return _settled(np.sqrt(across * across + down * down))

    return Code(Type.NUMBER, run)
