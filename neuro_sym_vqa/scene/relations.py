"""Left, right, front and behind, as directions on the ground."""

from collections.abc import Mapping, Sequence

Point = tuple[float, float, float]

Relations = Mapping[str, tuple[tuple[int, ...], ...]]
"""`relations["left"][i]` lists the objects that are left of object i."""

RIGHT: Point = (0.6563112735748291, 0.7544902563095093, 0.0)
FRONT: Point = (0.754490315914154, -0.6563112735748291, 0.0)
DIRECTIONS: Mapping[str, Point] = {
    "left": (-RIGHT[0], -RIGHT[1], 0.0),
    "right": RIGHT,
    "front": FRONT,
    "behind": (-FRONT[0], -FRONT[1], 0.0),
}
RELATIONS = tuple(DIRECTIONS)
OPPOSITE = {"left": "right", "right": "left", "front": "behind", "behind": "front"}

CLEVR_MARGIN = 0.2
"""How far along a direction an object must lie for CLEVR to list the relation."""
DIRECTION_GAP = 0.4
"""How far apart CLEVR places any two objects, at the least, along each direction."""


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
    relations = {}
    for name in RELATIONS:
        offsets = [along(position, directions[name]) for position in positions]
        relations[name] = tuple(
            tuple([j for j, other in enumerate(offsets) if other - own > margin]) for own in offsets
        )
    return relations
