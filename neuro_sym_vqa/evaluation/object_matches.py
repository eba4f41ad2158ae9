"""Pairing detected objects with true ones."""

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
SAME_OBJECT_IOU = 0.3  # a loose box is not a hit, but it is not a missed object and a false one either
_AXES = (("left", "right"), ("front", "behind"))


def boxes_beside(scene: SceneGraph, truth: SceneGraph) -> list[Box]:
    """The scene's boxes in the true one's pixels. That may be of the same picture, or of it without its margin."""
    return boxes_of(scene if scene.image_size == truth.image_size else scene.cropped(), truth.image_size)


def _are_akin(first: str, second: str) -> bool:
    return noun_of(first) in nouns_for(second) or noun_of(second) in nouns_for(first)


def match_objects(truth: SceneGraph, detected: SceneGraph, min_iou: float = MIN_IOU) -> list[tuple[int, int, float]]:
    """(true index, detected index, IoU), one to one, with the most overlap in all.

    Only the objects that count are matched. Names decide among boxes that overlap, as a man's and his coat's do.
    """
    from scipy.optimize import linear_sum_assignment

    iou = overlaps(boxes_of(truth), boxes_beside(detected, truth))
    iou[:, sorted({*range(len(detected.objects))} - {*detected.evident()})] = 0
    fits = np.where(iou >= min_iou, iou, 0)
    for i, j in zip(*fits.nonzero(), strict=True):
        fits[i, j] += any(_are_akin(name, detected.objects[j].name) for name in truth.objects[i].values(NAME))
    rows, columns = linear_sum_assignment(fits, maximize=True)
    return [(int(i), int(j), float(iou[i, j])) for i, j in zip(rows, columns, strict=True) if iou[i, j] >= min_iou]


class Matching:
    """A detected scene beside the true one."""

    def __init__(self, truth: SceneGraph, detected: SceneGraph) -> None:
        self.truth, self.detected = truth, detected
        itself = [(i, i, 1.0) for i in range(len(truth.objects))]
        self.pairs = itself if detected.objects is truth.objects else match_objects(truth, detected, SAME_OBJECT_IOU)
        self.true_index = {j: i for i, j, _ in self.pairs}
        self.has_free_names = detected.embedded_by is not None
        """The detector names objects in its own words, and not by the true scene's classes."""

    @cached_property
    def hits(self) -> list[float]:
        """The IoU of each detected object that overlaps a true one enough and has its class."""
        true, found = self.truth.objects, self.detected.objects
        return [iou for i, j, iou in self.pairs if iou >= MIN_IOU and self.is_alike(true[i], found[j])]

    def is_alike(self, true: SceneObject, found: SceneObject) -> bool:
        """In a photograph, a synonym or a narrower name will do."""
        return noun_of(true.name) in nouns_for(found.name) if self.has_free_names else true.label == found.label

    def compared(self, true: SceneObject, found: SceneObject) -> Iterator[tuple[str, str, str]]:
        """Each attribute of its class, and any other that the detector tells, with the true value and the detected."""
        yield from ((name, value, found.label.get(name, "")) for name, value in true.label.items())
        for name, values in () if self.has_free_names else true.facts.items():
            if name in self._told and name not in true.label:
                seen = "".join(found.values(name)[:1])
                yield name, seen if seen in values else values[0], seen

    @cached_property
    def _told(self) -> set[str]:
        return {name for thing in self.detected.objects for name in thing.facts}

    @property
    def is_exact(self) -> bool:
        return len(self.hits) == len(self.truth.objects) == len(self.detected.evident()) and not self.wrong_relations

    @cached_property
    def wrong_relations(self) -> list[tuple[int, int, tuple[str, str]]]:
        """Pairs of detected objects, with the axis on which their relation is not the true one."""
        if self.detected.relations is self.truth.relations:
            return []
        true, found = ({r: scene.related(r) for axis in _AXES for r in axis} for scene in (self.truth, self.detected))
        return [
            (a, b, axis)
            for (i, a, _), (j, b, _) in itertools.combinations(self.pairs, 2)
            for axis in _AXES
            if any((j in true[r][i]) != (b in found[r][a]) or (i in true[r][j]) != (a in found[r][b]) for r in axis)
        ]
