"""How well detected scenes agree with the true ones."""

import contextlib
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from neuro_sym_vqa.datasets.coco import to_coco
from neuro_sym_vqa.evaluation.object_matches import MIN_IOU, Matching, boxes_beside
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


@dataclass
class DetectionScores:
    """A hit overlaps a true object at IoU 0.5 or more and has its name, or all four of its attributes."""

    images: int = 0
    exact: int = 0
    true: int = 0
    detected: int = 0
    hits: int = 0
    relations: int = 0
    relations_right: int = 0
    confusions: dict[str, Counter[tuple[str, str]]] = field(default_factory=dict)
    """For each attribute, how often each (true, detected) pair of values occurs among located objects."""
    mean_average_precision: float | None = None

    def add(self, matching: Matching) -> None:
        truth, scene = matching.truth, matching.detected
        for name in truth.objects[0].label if truth.objects else ():
            self.confusions.setdefault(name, Counter())
        located = [(truth.objects[i], scene.objects[j]) for i, j, iou in matching.pairs if iou >= MIN_IOU]
        for true, found in located:
            for name, value, seen in matching.compared(true, found):
                seen = value if name in true.label and matching.is_alike(true, found) else seen
                self.confusions.setdefault(name, Counter())[value, seen] += 1
        # Each pair of objects has two relations: left or right, and front or behind.
        relations, wrong = len(matching.pairs) * (len(matching.pairs) - 1), len(matching.wrong_relations)
        self.images += 1
        self.exact += matching.is_exact
        self.true += len(truth.objects)
        self.detected += len(scene.evident())
        self.hits += len(matching.hits)
        if not matching.has_free_names:  # a photograph's true relations are incomplete
            self.relations += relations
            self.relations_right += relations - wrong

    def to_dict(self) -> dict[str, Any]:
        return {
            "images": self.images,
            "true_objects": self.true,
            "detected_objects": self.detected,
            "precision": _share(self.hits, self.detected),
            "recall": _share(self.hits, self.true),
            "located": _share(max((table.total() for table in self.confusions.values()), default=0), self.true),
            "attribute_accuracy": {
                name: _share(sum(n for (a, b), n in table.items() if a == b), table.total())
                for name, table in self.confusions.items()
            },
            "relation_accuracy": _share(self.relations_right, self.relations),
            "exact_scenes": _share(self.exact, self.images),
            "coco_map": self.mean_average_precision,
            "confusions": {
                name: [{"true": a, "detected": b, "objects": n} for (a, b), n in sorted(table.items())]
                for name, table in self.confusions.items()
            },
        }


def coco_map(pairs: Sequence[tuple[SceneGraph, SceneGraph]], vocabulary: Vocabulary) -> float | None:
    """COCO's mean average precision over IoU 0.5 to 0.95, for (true, detected) scenes."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def in_true_frame(true: SceneGraph, scene: SceneGraph) -> SceneGraph:
        boxed = zip(scene.objects, boxes_beside(scene, true), strict=True)
        return replace(scene, objects=tuple(replace(o, box=box, score=o.score or 1.0) for o, box in boxed))

    truth, detected, vocabulary = COCO(), COCO(), vocabulary.covering(scene for pair in pairs for scene in pair)
    truth.dataset = to_coco([true for true, _ in pairs], vocabulary)
    detected.dataset = to_coco([in_true_frame(*pair) for pair in pairs], vocabulary)
    with contextlib.redirect_stdout(io.StringIO()):
        truth.createIndex()
        detected.createIndex()
        evaluation = COCOeval(truth, detected, "bbox")
        evaluation.params.areaRng, evaluation.params.maxDets = evaluation.params.areaRng[:1], [100]
        evaluation.evaluate()
        evaluation.accumulate()
    precision = evaluation.eval["precision"]
    return float(precision[precision >= 0].mean()) if (precision >= 0).any() else None
