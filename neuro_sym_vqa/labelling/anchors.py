"""Finding the objects that a person touched among those of another detector."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from neuro_sym_vqa.labelling.statements import BOX, THERE, VALUE, Statements
from neuro_sym_vqa.presentation.views import FRAME
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.words import noun_of, nouns_for

SAME_THING, _SAME_BOX = 0.5, 0.75  # IoU, with a like name and with any

Anchor = Mapping[str, Any]


def framed(scene: SceneGraph) -> list[Box]:
    return [Box(*(side * FRAME / scene.image_size[0] for side in box)) for box in boxes_of(scene)]


def unframed(box: Sequence[float], scene: SceneGraph) -> Box:
    return Box(*(round(side * scene.image_size[0] / FRAME, 2) for side in box))


def anchor_of(scene: SceneGraph, i: int, draft: str) -> Anchor:
    boxes, thing = framed(scene), scene.objects[i]
    near = np.flatnonzero(overlaps(boxes[i : i + 1], boxes)[0] > SAME_THING)
    twin = any(j != i and _is_like(thing.label.get(NAME), scene.objects[j]) for j in near if j in scene.evident())
    return {"draft": draft, "box": [*boxes[i]], "label": dict(thing.label), "twin": twin}


def _is_like(name: str | None, thing: SceneObject) -> bool:
    if name is None or not thing.is_named:
        return name == thing.label.get(NAME)
    kinds = nouns_for(name), nouns_for(thing.name)
    return noun_of(name) in kinds[1] or noun_of(thing.name) in kinds[0] or "person" in kinds[0] & kinds[1]


def matched(anchors: Mapping[int, Anchor], said: Statements, scene: SceneGraph, free: Sequence[int]) -> dict[int, int]:
    """The number that each of the `free` objects has been given, if any."""

    def fits(number: int, anchor: Anchor) -> np.ndarray:
        boxes = [anchor["box"], said.get((BOX, number)) or anchor["box"]]
        iou = overlaps(boxes, places).max(axis=0)
        names = anchor["label"].get(NAME), *(said.get((VALUE, number, NAME)) or ())
        like = np.array([any(_is_like(name, scene.objects[i]) for name in names) for i in free])
        if said.get((THERE, number)) is False:  # to delete one of two boxes on a thing is not to delete the thing
            return np.asarray(iou * like * (iou >= SAME_THING) * (not anchor["twin"]))
        return np.asarray((iou + 0.1 * like) * (iou >= np.where(like, SAME_THING, _SAME_BOX)))

    if not (anchors and free):
        return {}
    places = np.array(framed(scene))[list(free)]
    table, numbers = np.array([fits(*entry) for entry in anchors.items()]), list(anchors)
    pairs = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return {free[column]: numbers[row] for row, column in pairs if table[row, column]}
