"""Matching detected objects and relations with true ones. The calibration and the benchmark both go by this."""

from collections.abc import Iterable, Sequence

import numpy as np

from neuro_sym_vqa import SceneGraph, SceneObject
from neuro_sym_vqa.logic.relations import implied_relation
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.words import canonical_value, noun_of
from nsvqa_photo.objects import are_same_kind
from nsvqa_photo.relations import RELATIONS

MATCH_IOU = 0.5


def match_objects(
    scene: SceneGraph, boxes: np.ndarray, names: Sequence[str], scores: Sequence[float]
) -> list[int | None]:
    """Return, for each detected box, the index in the true `scene` of an object of the same kind, or None.

    `boxes` are in fractions of the picture. A true object goes to the box with the highest score that fits it.
    """
    iou = overlaps(boxes, boxes_of(scene, (1, 1)))
    matches: list[int | None] = [None] * len(names)
    for detected in np.argsort(-np.asarray(scores), kind="stable"):
        for true in np.argsort(-iou[detected]).tolist():
            is_available = iou[detected, true] >= MATCH_IOU and true not in matches
            if is_available and are_same_kind(noun_of(scene.objects[true].name), noun_of(names[detected])):
                matches[detected] = true
                break
    return matches


def true_values(thing: SceneObject, known_values: Iterable[str]) -> set[str]:
    """Return those of `known_values` that a true object has."""
    return {canonical_value(value) for values in thing.facts.values() for value in values} & {*known_values}


def true_relations(scene: SceneGraph) -> set[tuple[int, str, int]]:
    """Return the true relations that `photo` has a word for, as (subject, name, object)."""
    relations = set()
    for subject, name, target, _ in scene.links(*scene.relations):
        implied = implied_relation(name)
        relation = implied.removeprefix("reversed ")
        if relation in RELATIONS:
            relations.add((subject, relation, target) if relation == implied else (target, relation, subject))
    return relations
