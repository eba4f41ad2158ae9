"""Per-class calibration of a detector on labelled pictures: Platt scaling, and the threshold with the best F1."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import yaml

from neuro_sym_vqa.backends.score_calibration import VERSION, ClassCalibration, log_odds
from neuro_sym_vqa.evaluation.object_matches import MIN_IOU, boxes_in_true_frame
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.words import as_words, noun_of, nouns_for

MIN_EXAMPLES = 5
"""A class is calibrated only if it has at least this many true objects and this many detections."""


class JudgedDetection(NamedTuple):
    """A detection's score, whether it matches a label, and whether it reaches the detector's own threshold."""

    score: float
    is_right: bool
    reaches_threshold: bool


class PrecisionRecall(NamedTuple):
    """Precision and recall at one threshold. The precision is None if no detection reaches it."""

    precision: float | None
    recall: float


class ClassFit(NamedTuple):
    """One class's calibration, with its precision and recall before and after it."""

    name: str
    true_objects: int
    before: PrecisionRecall
    after: PrecisionRecall
    calibration: ClassCalibration | None
    """None if there are too few examples, or no right detection."""


def fit_class_calibrations(pairs: Iterable[tuple[SceneGraph, SceneGraph]], classes: Sequence[str]) -> list[ClassFit]:
    """Return a fit for each labelled class, in alphabetical order. `pairs` has (true, detected) scenes."""
    true_counts = Counter[str]()
    detections = defaultdict[str, list[JudgedDetection]](list)
    for truth, scene in pairs:
        true_counts.update(thing.name for thing in truth.objects)
        for name, detection in _judge_detections(truth, scene, classes):
            detections[name].append(detection)
    return [_fit_class(name, true_count, detections[name]) for name, true_count in sorted(true_counts.items())]


def _class_of(name: str, classes: Sequence[str], has_free_names: bool) -> str | None:
    """Return the class of a detected name, if it has one. With free names, a "man" is of the class "person"."""
    exact = (class_name for class_name in classes if as_words(class_name) == as_words(name))
    hypernyms = (class_name for class_name in classes if has_free_names and noun_of(class_name) in nouns_for(name))
    return next(exact, None) or next(hypernyms, None)


def _judge_detections(
    truth: SceneGraph, scene: SceneGraph, classes: Sequence[str]
) -> Iterator[tuple[str, JudgedDetection]]:
    """Yield each detection's class and whether it is right, by COCO's greedy matching.

    From the highest score down, each detection takes the unmatched true box of its class that it overlaps most. One
    that matches none is ignored if the picture has a crowd of its class.
    """
    iou = overlaps(boxes_in_true_frame(scene, truth), boxes_of(truth))  # (detected, true)
    above_threshold = {*scene.evident()}
    unmatched_names = np.array([thing.name for thing in truth.objects], object)
    scored = ((thing.score, index) for index, thing in enumerate(scene.objects) if thing.score is not None)
    for score, index in sorted(scored, reverse=True):
        name = _class_of(scene.objects[index].name, classes, scene.has_free_names)
        if not name:
            continue
        candidate_iou = iou[index] * (unmatched_names == name)
        is_right = bool(candidate_iou.max(initial=0) >= MIN_IOU)
        if is_right:
            unmatched_names[candidate_iou.argmax()] = None
        if is_right or all(crowd.name != name for crowd in truth.crowds):
            yield name, JudgedDetection(score, is_right, index in above_threshold)


def _precision_recall(are_right: np.ndarray, true_count: int) -> PrecisionRecall:
    precision = float(are_right.mean()) if len(are_right) else None
    return PrecisionRecall(precision, float(are_right.sum() / true_count))


def _fit_class(name: str, true_count: int, detections: Sequence[JudgedDetection]) -> ClassFit:
    """Fit the scaling and then the threshold of one class."""
    # Each has the shape (detections,), with the highest score first.
    scores, are_right, reach_threshold = np.reshape(sorted(detections, reverse=True), (-1, 3)).T
    before = _precision_recall(are_right[reach_threshold > 0], true_count)
    if min(true_count, len(detections)) < MIN_EXAMPLES or not are_right.any():
        return ClassFit(name, true_count, before, before, None)
    scaling = _fit_platt_scaling(np.array([*map(log_odds, scores)]), are_right)
    probabilities = np.array([*map(scaling.probability, scores)])
    threshold = _best_f1_threshold(probabilities, are_right, true_count)
    after = _precision_recall(are_right[probabilities >= threshold], true_count)
    return ClassFit(name, true_count, before, after, ClassCalibration(threshold, scaling.slope, scaling.offset))


def _best_f1_threshold(probabilities: np.ndarray, are_right: np.ndarray, true_count: int) -> float:
    """Return the threshold with the best F1, midway between the last detection that it keeps and the next.

    `probabilities` must be in descending order.
    """
    next_probabilities = np.append(probabilities[1:], probabilities[-1] * 0.9)
    kept_counts = np.arange(1, len(probabilities) + 1)
    is_separable = next_probabilities < probabilities  # No threshold can lie between two equal probabilities.
    f1 = 2 * are_right.cumsum() / (kept_counts + true_count) * is_separable
    last_kept = int(f1.argmax())
    return math.floor(1e6 * (probabilities[last_kept] + next_probabilities[last_kept]) / 2) / 1e6


def _fit_platt_scaling(logits: np.ndarray, are_right: np.ndarray) -> ClassCalibration:
    """Fit a slope and an offset to the scores' logits by logistic regression.

    A weak penalty pulls them towards 1 and 0, so that a class with few mistakes does not become certain.
    """
    from scipy.optimize import minimize

    def loss(weights: np.ndarray) -> float:
        slope, offset = weights
        log_loss = np.logaddexp(0, (slope * logits + offset) * (1 - 2 * are_right)).sum()
        return float(log_loss + (slope - 1) ** 2 + 0.1 * offset**2)

    slope, offset = minimize(loss, [1, 0], bounds=[(0.05, 20), (-20, 20)]).x.round(3).tolist()
    return ClassCalibration(slope=slope, offset=offset)


def calibration_yaml(fits: Iterable[ClassFit]) -> str:
    """Return the YAML that `read_calibration` reads, without the classes that could not be fitted."""
    classes = {}
    for fit in fits:
        if fit.calibration:
            classes[fit.name] = {key: getattr(fit.calibration, key) for key in fit.calibration.__struct_fields__}
    content = {"version": VERSION, "classes": classes}
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None)
