"""Building a scene from the arrays of boxes, names and scores that any object detector gives."""

from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from typing import Any

import numpy as np

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD, SceneGraph, check_object_count
from neuro_sym_vqa.scene.inflection import plural
from neuro_sym_vqa.scene.labels import class_names
from neuro_sym_vqa.scene.objects import SceneObject

MIN_KEPT_SCORE = 0.05
"""The lowest score that a detector keeps. An object below its threshold does not count, but lowers confidence."""
_SCORE_DIGITS = 6  # Scores are rounded, so that 0.7 in 32 bits reaches a threshold of 0.7.


def scene_from_boxes(
    boxes: Any,
    names: Sequence[str] | None = None,
    scores: Any = None,
    *,
    size: tuple[int, int],
    threshold: float | Mapping[str, float] = DEFAULT_THRESHOLD,
    image: str = "picture.png",
) -> SceneGraph:
    """Return the scene that a detector's output describes.

    Args:
        boxes: A list, array or tensor of shape (objects, 4), with left, top, right and bottom in pixels. It may
            instead be supervision's `Detections`, which bring their own names and scores.
        names: Each object's class, as text.
        scores: Each object's score, from 0 to 1. Without scores, the boxes are taken to be true.
        size: The picture's width and height.
        threshold: The score from which an object counts, or a mapping from class names to such scores.
            A class that the mapping leaves out has a threshold of 0.5. `Rules.check` refuses a name that is no class.
        image: The picture's file name.

    Returns:
        A scene with an object for every box, including those below the threshold.

    Raises:
        NsvqaError: If the arguments do not fit each other or their ranges, there are too many boxes, or two classes
            would be the same word in a question.
    """
    if hasattr(boxes, "xyxy") and hasattr(boxes, "confidence"):
        names = boxes.data.get("class_name") if names is None else names
        scores = boxes.confidence if scores is None else scores
        boxes = boxes.xyxy
    corners = _checked_corners(boxes)
    names = [] if names is None else [*names]
    if len(names) != len(corners) or not all(isinstance(name, str) for name in names):
        raise NsvqaError(f"Each of the {len(corners)} boxes needs a name, as text. Look class numbers up first.")
    object_scores = _checked_scores(scores, len(corners))
    _check_threshold(threshold)

    class_thresholds = threshold if isinstance(threshold, Mapping) else {}
    spellings = _cached_class_names(frozenset(map(str, (*names, *class_thresholds))))
    _check_threshold_names({spellings[name] for name in class_thresholds}, {spellings[name] for name in names})
    xywh = np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]]).round(2).tolist()
    rows = zip(names, xywh, object_scores, strict=True)
    return SceneGraph(
        image=image,
        objects=tuple(SceneObject(name=spellings[name], box=box, score=score) for name, box, score in rows),
        relations={},  # The spatial ones are worked out when they are asked for.
        image_size=(int(size[0]), int(size[1])),
        threshold=DEFAULT_THRESHOLD if isinstance(threshold, Mapping) else threshold,
        thresholds={spellings[name]: value for name, value in class_thresholds.items()} or None,
    )


@lru_cache(maxsize=1 << 8)
def _cached_class_names(labels: frozenset[str]) -> Mapping[str, str]:
    return class_names(labels)


def _as_array(values: Any) -> np.ndarray:
    """Return a list, an array or a tensor as an array of floats. `tolist` also fetches a tensor from a GPU."""
    return np.asarray(values.tolist() if hasattr(values, "tolist") else values, float)


def _checked_corners(boxes: Any) -> np.ndarray:
    """Return the boxes as an array of shape (objects, 4), or raise `NsvqaError` if they are malformed."""
    corners = _as_array(boxes)
    check_object_count(len(corners))
    if len(corners) and not (corners.shape[1:] == (4,) and np.isfinite(corners).all()):
        raise NsvqaError("boxes must have four numbers for each object: left, top, right and bottom.")
    corners = corners.reshape(-1, 4)
    if (corners[:, 2:] < corners[:, :2]).any():
        raise NsvqaError("A box ends before it begins. Give left, top, right and bottom, and not a width and a height.")
    return corners


def _checked_scores(scores: Any, count: int) -> list[float | None]:
    """Return a score, or None, for each of `count` objects. Raise `NsvqaError` if the scores do not fit."""
    if scores is None:
        return [None] * count
    rounded = _as_array(scores).ravel().round(_SCORE_DIGITS).tolist()
    if len(rounded) != count or not all(0 <= score <= 1 for score in rounded):
        raise NsvqaError(f"Each of the {count} boxes needs a score from 0 to 1.")
    return [*rounded]


def _check_threshold(threshold: float | Mapping[str, float]) -> None:
    """Raise `NsvqaError` unless it is a number from 0 to 1, or a mapping from names to such numbers."""
    by_class = threshold if isinstance(threshold, Mapping) else {"": threshold}
    if not all(0 <= value <= 1 for value in by_class.values()):
        raise NsvqaError(f"A threshold is from 0 to 1, not {threshold}.")
    if not all(isinstance(name, str) for name in by_class):
        raise NsvqaError("Thresholds go by the classes' names. Look class numbers up first.")


def _check_threshold_names(with_threshold: Set[str], detected: Set[str]) -> None:
    """Raise `NsvqaError` if a threshold's name is the singular or the plural of a class that has no threshold.

    Any other name may be of a class that this picture lacks, so only `Rules`, which knows all classes, can refuse it.
    """
    for name in sorted(with_threshold - detected):
        for other in sorted(detected - with_threshold):
            if plural(name) == other or plural(other) == name:
                raise NsvqaError(
                    f"The threshold is for {name!r}, but the class is called {other!r}. "
                    "Spell them alike, or give both a threshold if they are two classes."
                )
