"""Making a scene from the arrays that a detector gives."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.graph import EVEN, SceneGraph, check_object_count
from neuro_sym_vqa.scene.labels import class_names
from neuro_sym_vqa.scene.objects import SceneObject

FAINTEST = 0.05
"""The least score that a detector keeps. Below its threshold it does not count, but makes answers less sure."""
_DIGITS = 6  # of a score, so that 0.7 in 32 bits reaches a threshold of 0.7


@lru_cache(maxsize=1 << 8)
def _spelt(labels: frozenset[str]) -> Mapping[str, str]:
    return class_names(labels)


def _as_array(values: Any) -> np.ndarray:
    return np.asarray(values.tolist() if hasattr(values, "tolist") else values, float)  # a tensor may be on a GPU


def scene_from_boxes(
    boxes: Any,
    names: Sequence[str] | None = None,
    scores: Any = None,
    *,
    size: tuple[int, int],
    threshold: float | Mapping[str, float] = EVEN,
    image: str = "picture.png",
) -> SceneGraph:
    """Return the scene of a picture whose `size` is (width, height).

    `boxes` has a row of left, top, right and bottom for each object, in pixels. It may instead be supervision's
    `Detections`, which bring their names and scores. An object counts if its score reaches `threshold`, which may be
    given by class. Without scores, the boxes are taken to be true.
    """
    if hasattr(boxes, "xyxy") and hasattr(boxes, "confidence"):
        names = boxes.data.get("class_name") if names is None else names
        boxes, scores = boxes.xyxy, boxes.confidence if scores is None else scores
    corners, names = _as_array(boxes), [] if names is None else [*names]
    check_object_count(len(corners))
    if len(corners) and not (corners.shape[1:] == (4,) and np.isfinite(corners).all()):
        raise NsvqaError("boxes must have four numbers for each object: left, top, right and bottom.")
    corners = corners.reshape(-1, 4)
    if (corners[:, 2:] < corners[:, :2]).any():
        raise NsvqaError("A box ends before it begins. Give left, top, right and bottom, and not a width and a height.")
    if len(names) != len(corners) or not all(isinstance(name, str) for name in names):
        raise NsvqaError(f"Each of the {len(corners)} boxes needs a name, as text. Look class numbers up first.")
    likely = [None] * len(corners) if scores is None else _as_array(scores).ravel().round(_DIGITS).tolist()
    if len(likely) != len(corners) or not all(score is None or 0 <= score <= 1 for score in likely):
        raise NsvqaError(f"Each of the {len(corners)} boxes needs a score from 0 to 1.")
    by_class = threshold if isinstance(threshold, Mapping) else {}
    if not all(0 <= own <= 1 for own in (threshold.values() if isinstance(threshold, Mapping) else [threshold])):
        raise NsvqaError(f"A threshold is from 0 to 1, not {threshold}.")
    if not all(isinstance(name, str) for name in by_class):
        raise NsvqaError("Thresholds go by the classes' names. Look class numbers up first.")
    spelt, sides = _spelt(frozenset(map(str, (*names, *by_class)))), corners[:, 2:] - corners[:, :2]
    rows = zip(names, np.hstack([corners[:, :2], sides]).round(2).tolist(), likely, strict=True)
    return SceneGraph(
        image=image,
        objects=tuple(SceneObject(name=spelt[name], box=box, score=score) for name, box, score in rows),
        relations={},  # The spatial ones are worked out when they are asked for.
        image_size=(int(size[0]), int(size[1])),
        threshold=EVEN if isinstance(threshold, Mapping) else threshold,
        thresholds={spelt[name]: own for name, own in by_class.items()} or None,
    )
