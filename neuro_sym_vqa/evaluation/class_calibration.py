"""Fitting each class's probabilities and threshold to labelled pictures."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import yaml

from neuro_sym_vqa.backends.score_calibration import VERSION, ClassCalibration, log_odds
from neuro_sym_vqa.evaluation.object_matches import MIN_IOU, boxes_beside
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.words import as_words, noun_of, nouns_for

FEWEST = 5
"""True objects, and detections, that a class needs."""


class Detected(NamedTuple):
    score: float
    is_right: bool
    counts: bool
    """By the detector's own threshold."""


class Rates(NamedTuple):
    precision: float | None
    recall: float


class ClassFit(NamedTuple):
    name: str
    true_objects: int
    before: Rates
    after: Rates
    calibration: ClassCalibration | None
    """None where there are too few examples."""


def fit_classes(pairs: Iterable[tuple[SceneGraph, SceneGraph]], classes: Sequence[str]) -> list[ClassFit]:
    """`pairs` has each picture's true scene and its detected one."""
    totals, found = Counter[str](), defaultdict[str, list[Detected]](list)
    for truth, scene in pairs:
        totals.update(thing.name for thing in truth.objects)
        for name, detected in _judged(truth, scene, classes):
            found[name].append(detected)
    return [_fitted(name, total, found[name]) for name, total in sorted(totals.items())]


def _class_of(name: str, classes: Sequence[str], has_free_names: bool) -> str | None:
    """On a photograph, a "man" is of the class "person"."""
    same = (own for own in classes if as_words(own) == as_words(name))
    wider = (own for own in classes if has_free_names and noun_of(own) in nouns_for(name))
    return next(same, None) or next(wider, None)


def _judged(truth: SceneGraph, scene: SceneGraph, classes: Sequence[str]) -> Iterator[tuple[str, Detected]]:
    """As COCO does it: from the surest on, each detection takes the free true box of its class that it fits best."""
    iou, shown = overlaps(boxes_beside(scene, truth), boxes_of(truth)), {*scene.evident()}
    free = np.array([thing.name for thing in truth.objects], object)
    scored = ((thing.score, place) for place, thing in enumerate(scene.objects) if thing.score is not None)
    for score, place in sorted(scored, reverse=True):
        if name := _class_of(scene.objects[place].name, classes, scene.embedded_by is not None):
            fits = iou[place] * (free == name)
            if is_right := bool(fits.max(initial=0) >= MIN_IOU):
                free[fits.argmax()] = None
            if is_right or all(crowd.name != name for crowd in truth.crowds):
                yield name, Detected(score, is_right, place in shown)


def _rates(are_right: np.ndarray, total: int) -> Rates:
    return Rates(float(are_right.mean()) if len(are_right) else None, float(are_right.sum() / total))


def _fitted(name: str, total: int, found: Sequence[Detected]) -> ClassFit:
    scores, are_right, counts = np.reshape(sorted(found, reverse=True), (-1, 3)).T
    before = _rates(are_right[counts > 0], total)
    if min(total, len(found)) < FEWEST or not are_right.any():
        return ClassFit(name, total, before, before, None)
    scaling = _platt_scaling(np.array([*map(log_odds, scores)]), are_right)
    probabilities = np.array([*map(scaling.probability, scores)])
    # The threshold has the best F1, and lies midway between the last detection that counts and the next.
    following = np.append(probabilities[1:], probabilities[-1] * 0.9)
    f1 = 2 * are_right.cumsum() / (np.arange(1, len(found) + 1) + total) * (following < probabilities)
    last = int(f1.argmax())
    threshold = math.floor(1e6 * (probabilities[last] + following[last]) / 2) / 1e6
    calibration = ClassCalibration(threshold, scaling.slope, scaling.offset)
    return ClassFit(name, total, before, _rates(are_right[probabilities >= threshold], total), calibration)


def _platt_scaling(odds: np.ndarray, are_right: np.ndarray) -> ClassCalibration:
    """A weak pull toward the scores as they are keeps a class with few mistakes from becoming certain."""
    from scipy.optimize import minimize

    def loss(weights: np.ndarray) -> float:
        slope, offset = weights
        surprise = np.logaddexp(0, (slope * odds + offset) * (1 - 2 * are_right)).sum()
        return float(surprise + (slope - 1) ** 2 + 0.1 * offset**2)

    slope, offset = minimize(loss, [1, 0], bounds=[(0.05, 20), (-20, 20)]).x.round(3).tolist()
    return ClassCalibration(slope=slope, offset=offset)


def calibration_text(fits: Iterable[ClassFit]) -> str:
    """Return the content of the file that `read_calibration` reads."""
    classes = {
        fit.name: {key: getattr(own, key) for key in own.__struct_fields__} for fit in fits if (own := fit.calibration)
    }
    content = {"version": VERSION, "classes": classes}
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None)
