"""Matching detected objects to true ones, one to one, by the overlap of their boxes."""

import itertools
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.words import noun_of, nouns_for

MIN_IOU = 0.5
"""The IoU from which a detection can be a hit."""
SAME_OBJECT_IOU = 0.3
"""The IoU from which two boxes are of one object. A loose box is no hit, but nor is it a miss plus a false object."""

_AXES = (("left", "right"), ("front", "behind"))


def boxes_in_true_frame(scene: SceneGraph, truth: SceneGraph) -> list[Box]:
    """Return a scene's boxes in the true scene's pixels, which may be those of the picture without its margin."""
    return boxes_of(scene if scene.image_size == truth.image_size else scene.cropped(), truth.image_size)


def _are_compatible_names(first: str, second: str) -> bool:
    """Return whether one name is the other, or a synonym or a hypernym of it."""
    return noun_of(first) in nouns_for(second) or noun_of(second) in nouns_for(first)


def match_objects(truth: SceneGraph, detected: SceneGraph, min_iou: float = MIN_IOU) -> list[tuple[int, int, float]]:
    """Return (true index, detected index, IoU) for the one-to-one assignment with the greatest total overlap.

    Only detections that reach the score threshold are matched. Compatible names earn a bonus, which decides among
    boxes that overlap, as a man's and his coat's do.
    """
    from scipy.optimize import linear_sum_assignment

    iou = overlaps(boxes_of(truth), boxes_in_true_frame(detected, truth))  # (true, detected)
    below_threshold = sorted({*range(len(detected.objects))} - {*detected.evident()})
    iou[:, below_threshold] = 0
    affinity = np.where(iou >= min_iou, iou, 0)
    for i, j in zip(*affinity.nonzero(), strict=True):
        detected_name = detected.objects[j].name
        affinity[i, j] += any(_are_compatible_names(name, detected_name) for name in truth.objects[i].values(NAME))
    rows, columns = linear_sum_assignment(affinity, maximize=True)
    return [(int(i), int(j), float(iou[i, j])) for i, j in zip(rows, columns, strict=True) if iou[i, j] >= min_iou]


class Matching:
    """A detected scene and the true scene of one picture, with their objects matched one to one.

    Two objects can be matched if their boxes overlap at IoU 0.3 or more. Detections below the scene's score threshold
    are ignored.

    Args:
        truth: The ground-truth scene.
        detected: The detector's scene.

    Attributes:
        truth: The ground-truth scene.
        detected: The detector's scene.
        pairs: The matches, as (true index, detected index, IoU).
        true_index: For each matched detection's index, the index of its true object.
        has_free_names: Whether the detector names objects in its own words, and not by the true scene's classes.
    """

    def __init__(self, truth: SceneGraph, detected: SceneGraph) -> None:
        self.truth = truth
        self.detected = detected
        if detected.objects is truth.objects:
            self.pairs = [(i, i, 1.0) for i in range(len(truth.objects))]
        else:
            self.pairs = match_objects(truth, detected, SAME_OBJECT_IOU)
        self.true_index = {j: i for i, j, _ in self.pairs}
        self.has_free_names = detected.has_free_names

    @cached_property
    def hits(self) -> list[float]:
        """The IoU of each hit: a detection that overlaps its true object at IoU 0.5 or more and has its class."""
        true, detected = self.truth.objects, self.detected.objects
        return [iou for i, j, iou in self.pairs if iou >= MIN_IOU and self.is_alike(true[i], detected[j])]

    def is_alike(self, true: SceneObject, found: SceneObject) -> bool:
        """Return whether a detection has a true object's class.

        Args:
            true: An object of the true scene.
            found: An object of the detected scene.

        Returns:
            True if their classes are equal. With free names, a synonym or a narrower name is accepted too.
        """
        return noun_of(true.name) in nouns_for(found.name) if self.has_free_names else true.label == found.label

    def compared(self, true: SceneObject, found: SceneObject) -> Iterator[tuple[str, str, str]]:
        """Compare two objects, attribute by attribute.

        This covers the attributes that make up the true object's class. Unless names are free, it also covers the
        true object's other attributes, if the detector reports them for any object.

        Args:
            true: An object of the true scene.
            found: An object of the detected scene.

        Yields:
            The attribute, its true value and its detected value, which is "" if the detection has none.
        """
        for attribute, true_value in true.label.items():
            yield attribute, true_value, found.label.get(attribute, "")
        if self.has_free_names:
            return
        for attribute, true_values in true.facts.items():
            if attribute in self._detected_attributes and attribute not in true.label:
                detected_value = next(iter(found.values(attribute)), "")
                # Of several true values, any one is right.
                true_value = detected_value if detected_value in true_values else true_values[0]
                yield attribute, true_value, detected_value

    @cached_property
    def _detected_attributes(self) -> set[str]:
        return {attribute for thing in self.detected.objects for attribute in thing.facts}

    @property
    def is_exact(self) -> bool:
        """Whether every true object is hit, nothing else is detected, and every spatial relation is right."""
        return len(self.hits) == len(self.truth.objects) == len(self.detected.evident()) and not self.wrong_relations

    @cached_property
    def wrong_relations(self) -> list[tuple[int, int, tuple[str, str]]]:
        """The wrong spatial relations, each as two detected indices and an axis such as `("left", "right")`."""
        if self.detected.relations is self.truth.relations:
            return []
        true = {relation: self.truth.related(relation) for axis in _AXES for relation in axis}
        detected = {relation: self.detected.related(relation) for axis in _AXES for relation in axis}
        wrong = []
        for (true_a, detected_a, _), (true_b, detected_b, _) in itertools.combinations(self.pairs, 2):
            for axis in _AXES:
                if any(
                    (true_b in true[relation][true_a]) != (detected_b in detected[relation][detected_a])
                    or (true_a in true[relation][true_b]) != (detected_a in detected[relation][detected_b])
                    for relation in axis
                ):
                    wrong.append((detected_a, detected_b, axis))
        return wrong
