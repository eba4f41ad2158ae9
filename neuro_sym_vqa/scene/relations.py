"""Spatial relations, such as "left" and "behind".

Where objects have 3D positions, these are directions on the ground, as in CLEVR. Otherwise they go by the boxes.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.objects import Point

Relations = Mapping[str, tuple[tuple[int, ...], ...]]
"""`relations["left"][i]` lists the objects that are left of object i, and "holding" those that hold it."""

# The directions of CLEVR's ground as its camera sees them, as unit vectors in world coordinates.
RIGHT: Point = (0.6563112735748291, 0.7544902563095093, 0.0)
FRONT: Point = (0.754490315914154, -0.6563112735748291, 0.0)
DIRECTIONS: Mapping[str, Point] = {
    "left": (-RIGHT[0], -RIGHT[1], 0.0),
    "right": RIGHT,
    "front": FRONT,
    "behind": (-FRONT[0], -FRONT[1], 0.0),
}
RELATIONS = tuple(DIRECTIONS)
VERTICAL_DIRECTIONS = ("above", "below")
"""The directions that exist only between boxes, and not between positions on the ground."""
ALL_DIRECTIONS = (*RELATIONS, *VERTICAL_DIRECTIONS)
OPPOSITE = {"left": "right", "right": "left", "front": "behind", "behind": "front", "above": "below", "below": "above"}
AXES = {"right": ("x", 1), "left": ("x", -1), "below": ("y", 1), "above": ("y", -1)}
AXES |= {"front": ("bottom", 1), "behind": ("bottom", -1)}
"""For each direction, the box coordinate that decides it, and whether what lies that way has more (1) or less (-1)."""
DIRECTION_WORDINGS = {"left": "to the left of", "right": "to the right of", "front": "in front of"}
"""How labellers word the directions, where that differs from their names."""
REVERSED = "reversed "
"""This prefix to a relation's name swaps the relation's two objects."""

CLEVR_MARGIN = 0.2
"""How far along a direction an object must lie for CLEVR to list the relation."""
DIRECTION_GAP = 0.4
"""How far apart CLEVR places any two objects, at the least, along each direction."""

_STEPS_PER_PIXEL = 1e6


def opposite(relation: str) -> str:
    """Return the relation that holds with the two objects swapped: "right" for "left", "reversed on" for "on"."""
    if relation.startswith(REVERSED):
        return relation.removeprefix(REVERSED)
    return OPPOSITE.get(relation) or REVERSED + relation


def on_ground(right: float, front: float, height: float) -> Point:
    """Return the world coordinates of a point that is so far to the right, to the front and above the ground."""
    return right * RIGHT[0] + front * FRONT[0], right * RIGHT[1] + front * FRONT[1], height


def offset_along(position: Sequence[float], direction: Sequence[float]) -> float:
    """Return a position's offset along a direction on the ground. Heights are ignored."""
    return position[0] * direction[0] + position[1] * direction[1]


def relate(
    positions: Sequence[Sequence[float]],
    margin: float = 0.0,
    directions: Mapping[str, Sequence[float]] = DIRECTIONS,
) -> Relations:
    """Return the directions between objects at these positions. One counts if the offset exceeds `margin`.

    CLEVR keeps objects 0.4 apart along every direction, so for estimated positions a margin of 0
    leaves the most room for error.
    """
    return {
        name: _objects_beyond([offset_along(position, directions[name]) for position in positions], margin)
        for name in RELATIONS
    }


def relate_boxes(
    boxes: Sequence[Box], depths: Sequence[float] | None = None, names: Sequence[str] = ALL_DIRECTIONS
) -> Relations:
    """Return these directions by the boxes' centres. Without depths, what reaches lower in the picture is in front.

    A bottle in a shelf's box is neither above the shelf nor below it.
    """
    nearness = [-depth for depth in depths] if depths else [box.corners[3] for box in boxes]
    centres = [box.centre for box in boxes]
    coordinates = np.array([[x for x, _ in centres], [y for _, y in centres], nearness], float)  # (3, objects)
    by_axis = dict(zip(("x", "y", "bottom"), round_pixels(coordinates).tolist(), strict=True))
    relations = {}
    for name in names:
        axis, sign = AXES[name]
        relations[name] = _objects_beyond([sign * coordinate for coordinate in by_axis[axis]], 0)

    vertical = [name for name in VERTICAL_DIRECTIONS if name in relations]
    if vertical:
        xywh = np.array(boxes, float).reshape(-1, 4)
        nested_with = [{*np.flatnonzero(row).tolist()} for row in are_nested(xywh[:, None], xywh)]
        for name in vertical:
            rows = zip(relations[name], nested_with, strict=True)
            relations[name] = tuple(tuple(j for j in row if j not in nested) if nested else row for row, nested in rows)
    return relations


def round_pixels(pixels: np.ndarray) -> np.ndarray:
    """Round lengths to a millionth of a pixel, so that 0.1 + 0.2 is 0.3 and boxes that touch do so exactly."""
    scaled: np.ndarray = pixels * _STEPS_PER_PIXEL
    np.rint(scaled, out=scaled)
    scaled /= _STEPS_PER_PIXEL
    return scaled


def are_nested(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return whether more than half of the smaller box lies in the larger. Boxes of equal area are never nested.

    The arrays have the shape (..., 4), with x, y, width and height last, and are broadcast against each other.
    """
    ends = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    intersection = (ends - np.maximum(first[..., :2], second[..., :2])).clip(min=0).prod(axis=-1)
    areas = first[..., 2] * first[..., 3], second[..., 2] * second[..., 3]
    nested: np.ndarray = (intersection > np.minimum(*areas) / 2) & (areas[0] != areas[1])
    return nested


def _objects_beyond(offsets: Sequence[float], margin: float) -> tuple[tuple[int, ...], ...]:
    """Return for each object those whose offset is greater than its own by more than `margin`."""
    numbered = [*enumerate(offsets)]  # All rows reuse these integers, of which a crowded scene holds millions.
    return tuple([tuple([j for j, other in numbered if other - offset > margin]) for offset in offsets])
