"""Detection metrics: precision, recall, attribute and relation accuracy, and COCO's mean average precision."""

import contextlib
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from neuro_sym_vqa.datasets.coco import to_coco
from neuro_sym_vqa.evaluation.object_matches import MIN_IOU, Matching, boxes_in_true_frame
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary


def _fraction(part: int, whole: int) -> float | None:
    return part / whole if whole else None


@dataclass
class DetectionScores:
    """Running totals that compare a detector's scenes with the true ones.

    Attributes:
        images: The number of pictures.
        exact_scenes: The pictures in which every object and relation is right.
        true_objects: The number of labelled objects.
        detected_objects: The number of detections that reach the threshold.
        hits: The detections that overlap a true object at IoU 0.5 or more and have its class, which is its name or
            all four of its CLEVR attributes.
        relations: The number of spatial relations between matched objects.
        relations_right: How many of those agree with the true scene.
        confusions: For each attribute, how often each (true, detected) pair of values occurs among the detections
            that overlap a true object at IoU 0.5 or more.
        mean_average_precision: COCO's mAP, which only `evaluate` computes.
    """

    images: int = 0
    exact_scenes: int = 0
    true_objects: int = 0
    detected_objects: int = 0
    hits: int = 0
    relations: int = 0
    relations_right: int = 0
    confusions: dict[str, Counter[tuple[str, str]]] = field(default_factory=dict)
    mean_average_precision: float | None = None

    def add(self, matching: Matching) -> None:
        """Add one picture to the totals."""
        self._add_confusions(matching)
        self.images += 1
        self.exact_scenes += matching.is_exact
        self.true_objects += len(matching.truth.objects)
        self.detected_objects += len(matching.detected.evident())
        self.hits += len(matching.hits)
        if not matching.has_free_names:  # A photograph's true relations are incomplete.
            # Each pair of objects has two relations: left or right, and front or behind.
            relations = len(matching.pairs) * (len(matching.pairs) - 1)
            self.relations += relations
            self.relations_right += relations - len(matching.wrong_relations)

    def _add_confusions(self, matching: Matching) -> None:
        truth, scene = matching.truth, matching.detected
        if truth.objects:
            for attribute in truth.objects[0].label:
                self.confusions.setdefault(attribute, Counter())
        located = [(truth.objects[i], scene.objects[j]) for i, j, iou in matching.pairs if iou >= MIN_IOU]
        for true, detected in located:
            for attribute, true_value, detected_value in matching.compared(true, detected):
                if attribute in true.label and matching.is_alike(true, detected):
                    detected_value = true_value  # An accepted synonym is not a confusion.
                self.confusions.setdefault(attribute, Counter())[true_value, detected_value] += 1

    def to_dict(self) -> dict[str, Any]:
        """Return the metrics, for JSON. One whose denominator is zero is None."""
        located = max((matrix.total() for matrix in self.confusions.values()), default=0)
        attribute_accuracy = {}
        confusions = {}
        for attribute, matrix in self.confusions.items():
            right = sum(count for (true, detected), count in matrix.items() if true == detected)
            attribute_accuracy[attribute] = _fraction(right, matrix.total())
            confusions[attribute] = [
                {"true": true, "detected": detected, "objects": count}
                for (true, detected), count in sorted(matrix.items())
            ]
        return {
            "images": self.images,
            "true_objects": self.true_objects,
            "detected_objects": self.detected_objects,
            "precision": _fraction(self.hits, self.detected_objects),
            "recall": _fraction(self.hits, self.true_objects),
            "located": _fraction(located, self.true_objects),
            "attribute_accuracy": attribute_accuracy,
            "relation_accuracy": _fraction(self.relations_right, self.relations),
            "exact_scenes": _fraction(self.exact_scenes, self.images),
            "coco_map": self.mean_average_precision,
            "confusions": confusions,
        }


def coco_map(pairs: Sequence[tuple[SceneGraph, SceneGraph]], vocabulary: Vocabulary) -> float | None:
    """Return COCO's mean average precision over IoU 0.5 to 0.95, for (true, detected) scenes."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def in_true_frame(true: SceneGraph, scene: SceneGraph) -> SceneGraph:
        boxed = zip(scene.objects, boxes_in_true_frame(scene, true), strict=True)
        return replace(scene, objects=tuple(replace(thing, box=box, score=thing.score or 1.0) for thing, box in boxed))

    vocabulary = vocabulary.covering(scene for pair in pairs for scene in pair)
    truth, detected = COCO(), COCO()
    truth.dataset = to_coco([true for true, _ in pairs], vocabulary)
    detected.dataset = to_coco([in_true_frame(*pair) for pair in pairs], vocabulary)
    with contextlib.redirect_stdout(io.StringIO()):  # pycocotools prints its progress.
        truth.createIndex()
        detected.createIndex()
        evaluation = COCOeval(truth, detected, "bbox")
        # The headline figure needs only the range of all areas, with up to 100 detections.
        evaluation.params.areaRng = evaluation.params.areaRng[:1]
        evaluation.params.maxDets = [100]
        evaluation.evaluate()
        evaluation.accumulate()
    precision = evaluation.eval["precision"]
    is_defined = precision >= 0  # A class without true objects has -1.
    return float(precision[is_defined].mean()) if is_defined.any() else None
