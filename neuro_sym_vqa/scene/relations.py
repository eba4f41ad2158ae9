"""Spatial relations: as directions on the ground where objects have positions, and else between their boxes."""

from collections.abc import Mapping, Sequence

import numpy as np

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.objects import Point

Relations = Mapping[str, tuple[tuple[int, ...], ...]]
"""`relations["left"][i]` lists the objects that are left of object i, and "holding" those that hold it."""

RIGHT: Point = (0.6563112735748291, 0.7544902563095093, 0.0)
FRONT: Point = (0.754490315914154, -0.6563112735748291, 0.0)
DIRECTIONS: Mapping[str, Point] = {
    "left": (-RIGHT[0], -RIGHT[1], 0.0),
    "right": RIGHT,
    "front": FRONT,
    "behind": (-FRONT[0], -FRONT[1], 0.0),
}
RELATIONS = tuple(DIRECTIONS)
IN_PICTURE = ("above", "below")
"""Boxes give these as well."""
ALL_DIRECTIONS = (*RELATIONS, *IN_PICTURE)
OPPOSITE = {"left": "right", "right": "left", "front": "behind", "behind": "front", "above": "below", "below": "above"}
AXES = {"right": ("x", 1), "left": ("x", -1), "below": ("y", 1), "above": ("y", -1)}
AXES |= {"front": ("bottom", 1), "behind": ("bottom", -1)}
"""Between boxes, each direction's measure, and whether that is greater (1) or less (-1) for what lies that way."""
IN_FULL = {"left": "to the left of", "right": "to the right of", "front": "in front of"}
"""How labellers word the directions."""
REVERSED = "reversed "
"""Before a relation's name, it swaps the two objects."""

CLEVR_MARGIN = 0.2
"""How far along a direction an object must lie for CLEVR to list the relation."""
DIRECTION_GAP = 0.4
"""How far apart CLEVR places any two objects, at the least, along each direction."""

_STEPS_A_PIXEL = 1e6


def opposite(relation: str) -> str:
    if relation.startswith(REVERSED):
        return relation.removeprefix(REVERSED)
    return OPPOSITE.get(relation) or REVERSED + relation


def on_ground(right: float, front: float, height: float) -> Point:
    return right * RIGHT[0] + front * FRONT[0], right * RIGHT[1] + front * FRONT[1], height


def along(position: Sequence[float], direction: Sequence[float]) -> float:
    return position[0] * direction[0] + position[1] * direction[1]


def relate(
    positions: Sequence[Sequence[float]],
    margin: float = 0.0,
    directions: Mapping[str, Sequence[float]] = DIRECTIONS,
) -> Relations:
    """The relations between objects at `positions`.

    CLEVR keeps objects 0.4 apart along every direction, so for estimated positions a margin of 0
    leaves the most room for error.
    """
    return {name: _beyond([along(position, directions[name]) for position in positions], margin) for name in RELATIONS}


def relate_boxes(
    boxes: Sequence[Box], depths: Sequence[float] | None = None, names: Sequence[str] = ALL_DIRECTIONS
) -> Relations:
    """Return these directions by the boxes' centres. Without depths, what reaches lower in the picture is in front.

    A bottle in a shelf's box is neither above the shelf nor below it.
    """
    nearness = [-depth for depth in depths] if depths else [box.corners[3] for box in boxes]
    centres = [box.centre for box in boxes]
    places = [[x for x, _ in centres], [y for _, y in centres], nearness]
    axes = dict(zip(("x", "y", "bottom"), snapped(np.array(places, float)).tolist(), strict=True))
    found = {name: _beyond([AXES[name][1] * own for own in axes[AXES[name][0]]], 0) for name in names}
    if upright := [name for name in IN_PICTURE if name in found]:
        sides = np.array(boxes, float).reshape(-1, 4)
        nested = [{*np.flatnonzero(row).tolist()} for row in are_nested(sides[:, None], sides)]
        for name in upright:
            rows = zip(found[name], nested, strict=True)
            found[name] = tuple(tuple(j for j in row if j not in own) if own else row for row, own in rows)
    return found


def snapped(pixels: np.ndarray) -> np.ndarray:
    """Return lengths to a millionth of a pixel, so that 0.1 + 0.2 is 0.3 and boxes that share an edge do so exactly."""
    scaled: np.ndarray = pixels * _STEPS_A_PIXEL
    np.rint(scaled, out=scaled)
    scaled /= _STEPS_A_PIXEL
    return scaled


def are_nested(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return whether more than half of the smaller box lies in the larger. The last axis is x, y, width and height."""
    ends = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    shared = (ends - np.maximum(first[..., :2], second[..., :2])).clip(min=0).prod(axis=-1)
    areas = first[..., 2] * first[..., 3], second[..., 2] * second[..., 3]
    nested: np.ndarray = (shared > np.minimum(*areas) / 2) & (areas[0] != areas[1])
    return nested


def _beyond(offsets: Sequence[float], margin: float) -> tuple[tuple[int, ...], ...]:
    numbered = [*enumerate(offsets)]  # the rows share these numbers, of which a crowded scene holds millions
    return tuple([tuple([j for j, other in numbered if other - own > margin]) for own in offsets])
