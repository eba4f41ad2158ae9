"""Anchors, by which the objects that a person edited in one detector's draft are found again in another's.

An anchor records an object's box and label as they were when it was first edited. Anchors are assigned to the new
draft's objects by box overlap and by name.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from neuro_sym_vqa.labelling.statements import BOX, EXISTS, VALUE, Statements
from neuro_sym_vqa.presentation.views import FRAME_WIDTH
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.words import noun_of, nouns_for

_MIN_IOU_SIMILAR_NAME = 0.5
_MIN_IOU_ANY_NAME = 0.75
_SIMILAR_NAME_BONUS = 0.1

Anchor = Mapping[str, Any]
"""The key of the object's `draft`, its `box` and `label`, and `twin`: whether a similar object overlapped it."""


def boxes_in_frame(scene: SceneGraph) -> list[Box]:
    """Return the boxes of a scene's objects, scaled to a picture of width `FRAME_WIDTH`."""
    return [Box(*(side * FRAME_WIDTH / scene.image_size[0] for side in box)) for box in boxes_of(scene)]


def box_in_pixels(box: Sequence[float], scene: SceneGraph) -> Box:
    """Return a box that is given for a picture of width `FRAME_WIDTH` in the scene's own pixels."""
    return Box(*(round(side * scene.image_size[0] / FRAME_WIDTH, 2) for side in box))


def make_anchor(scene: SceneGraph, index: int, draft_key: str) -> Anchor:
    """Return the anchor of the object at `index`."""
    boxes = boxes_in_frame(scene)
    thing = scene.objects[index]
    overlapping = np.flatnonzero(overlaps(boxes[index : index + 1], boxes)[0] > _MIN_IOU_SIMILAR_NAME)
    others = (scene.objects[other] for other in overlapping if other != index and other in scene.evident())
    has_twin = any(_has_similar_name(other, thing.label.get(NAME, "")) for other in others)
    return {"draft": draft_key, "box": [*boxes[index]], "label": dict(thing.label), "twin": has_twin}


def _has_similar_name(thing: SceneObject, name: str) -> bool:
    """Return whether the object's name and this one are the same, one is a kind of the other, or both are people.

    An object without a name counts as being called "".
    """
    thing_name = thing.label.get(NAME, "")
    nouns_for_name = nouns_for(name)
    nouns_for_thing = nouns_for(thing_name)
    return (
        noun_of(name) in nouns_for_thing
        or noun_of(thing_name) in nouns_for_name
        or "person" in nouns_for_name & nouns_for_thing
    )


def match_anchors(
    anchors: Mapping[int, Anchor], statements: Statements, scene: SceneGraph, candidates: Sequence[int]
) -> dict[int, int]:
    """Assign anchors one-to-one to the objects at the indices `candidates`, and return their numbers by index.

    `anchors` are keyed by their objects' numbers. An anchor that fits no object is left out.
    """
    if not (anchors and candidates):
        return {}
    candidate_boxes = np.array(boxes_in_frame(scene))[list(candidates)]

    def match_scores(number: int, anchor: Anchor) -> np.ndarray:
        """Return how well each candidate fits the object, as it was or as it is corrected. 0 rules it out."""
        boxes = [anchor["box"], statements.get((BOX, number)) or anchor["box"]]
        iou = overlaps(boxes, candidate_boxes).max(axis=0)
        names = anchor["label"].get(NAME, ""), *(statements.get((VALUE, number, NAME)) or ())
        is_similar = np.array([any(_has_similar_name(scene.objects[i], name) for name in names) for i in candidates])
        if statements.get((EXISTS, number)) is False:
            if anchor["twin"]:  # Deleting one of two boxes on a thing does not delete the thing.
                return np.zeros_like(iou)
            return np.where(is_similar & (iou >= _MIN_IOU_SIMILAR_NAME), iou, 0)
        min_iou = np.where(is_similar, _MIN_IOU_SIMILAR_NAME, _MIN_IOU_ANY_NAME)
        return np.where(iou >= min_iou, iou + _SIMILAR_NAME_BONUS * is_similar, 0)

    numbers = list(anchors)
    scores = np.array([match_scores(number, anchors[number]) for number in numbers])  # (anchors, candidates)
    pairs = zip(*linear_sum_assignment(scores, maximize=True), strict=True)
    return {candidates[column]: numbers[row] for row, column in pairs if scores[row, column]}
