"""Setting detected objects and relations beside true ones. The fitting and the benchmark both go by this."""

import numpy as np

from neuro_sym_vqa.logic.relations import implied_by
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.words import noun_of, value_of
from nsvqa_photo.objects import are_akin
from nsvqa_photo.relations import RELATIONS

MATCH = 0.5  # IoU


def matched(scene, boxes, names, scores):
    """Return each box's true object of a like name, or None. A true object goes to the surest box that fits it."""
    twins, iou = [None] * len(names), overlaps(boxes, boxes_of(scene, (1, 1)))
    for j in np.argsort(-np.asarray(scores), kind="stable"):
        fitting = (i for i in np.argsort(-iou[j]).tolist() if iou[j, i] >= MATCH and i not in twins)
        twins[j] = next((i for i in fitting if are_akin(noun_of(scene.objects[i].name), noun_of(names[j]))), None)
    return twins


def values_of(thing, known_values):
    return {value_of(value) for own in thing.facts.values() for value in own} & {*known_values}


def links_of(scene):
    """Return the true relations that `photo` has a word for, as (subject, name, object)."""
    found = set()
    for subject, name, target, _ in scene.links(*scene.relations):
        plain = implied_by(name)
        if plain.removeprefix("reversed ") in RELATIONS:
            found.add((subject, plain, target) if plain in RELATIONS else (target, plain.split()[1], subject))
    return found
