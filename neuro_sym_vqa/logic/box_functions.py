"""The built-in functions of two boxes: `intersection` and `distance`. `library.txt` defines other geometry by them."""

import numpy as np

from neuro_sym_vqa.logic import numbers
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.values import Array, Type, from_bounds
from neuro_sym_vqa.scene.relations import round_pixels

_AXES = (("left", "right"), ("top", "bottom"))


def _overlap_lengths(frame: Frame, first: Array, second: Array) -> list[Array]:
    """Return the horizontal and the vertical overlap of each pair of objects' boxes. A gap is a negative overlap."""
    lengths = []
    for sides in _AXES:
        starts, ends = map(frame.table.measure, sides)
        start = np.maximum(starts.take(first, axis=-1), starts.take(second, axis=-1))
        end = np.minimum(ends.take(first, axis=-1), ends.take(second, axis=-1))
        lengths.append(round_pixels(numbers.subtract(end, start)))
    crowd_mask = frame.table.crowd_mask
    if crowd_mask is None:
        return lengths
    return [frame.note_unknown(length, "place", np.where(crowd_mask[first], first, second)) for length in lengths]


def _collapse_bounds(number: Array) -> Array:
    """Return the number in the shape (rows,) if its bounds are equal in every row."""
    return number if number.ndim == 1 else from_bounds(*number)


def compile_intersection(call: Call) -> Code:
    """Compile `intersection(a, b)`: the area that the two boxes have in common."""
    first, second = call.value(0, Type.OBJECT), call.value(1, Type.OBJECT)

    def run(frame: Frame) -> Array:
        width, height = _overlap_lengths(frame, first.run(frame), second.run(frame))
        return _collapse_bounds(np.maximum(width, 0) * np.maximum(height, 0))

    return Code(Type.NUMBER, run)


def compile_distance(call: Call) -> Code:
    """Compile `distance(a, b)`: the gap between the two boxes, which is 0 if they touch or overlap."""
    first, second = call.value(0, Type.OBJECT), call.value(1, Type.OBJECT)

    def run(frame: Frame) -> Array:
        overlaps = _overlap_lengths(frame, first.run(frame), second.run(frame))
        gap_x, gap_y = (np.maximum(numbers.minus(overlap), 0) for overlap in overlaps)
        return _collapse_bounds(np.sqrt(gap_x * gap_x + gap_y * gap_y))

    return Code(Type.NUMBER, run)
