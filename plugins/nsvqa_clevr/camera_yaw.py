"""Estimating the camera's yaw, or how far it stood to one side, from where a scene's objects seem to stand.

`locate` assumes that the camera is at `HOME`. From up to 4 degrees further round, a near and a far object can swap
left and right. But CLEVR keeps every pair 0.4 apart along both directions, which few rotations of a scene satisfy.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro_sym_vqa import SceneObject
from neuro_sym_vqa.toolkit.scenes import DIRECTION_GAP, FRONT, RIGHT
from nsvqa_clevr.camera import HOME, JITTER
from nsvqa_clevr.solids import rotation_matrix

_MAX_YAW = math.sqrt(2) * JITTER / math.hypot(*HOME[:2])
_YAWS = np.linspace(-_MAX_YAW, _MAX_YAW, 43)[1:-1]
_PRIOR = 1 - np.abs(_YAWS) / _MAX_YAW  # triangular, as the sum of two uniform jitters is
_AXES = np.array([rotation_matrix(yaw) @ np.transpose([RIGHT, FRONT]) for yaw in _YAWS])  # (yaws, 3, 2)
_GAP_NOISE = np.array([0.03, 0.08])  # of a gap between located objects, to the right and to the front
_CONFIDENT_SCORE = 0.9
_OUTLIER_LIKELIHOOD = 0.01  # of a pair that breaks the rule, so that no one wrong box decides


def fit_camera_yaw(objects: Sequence[SceneObject]) -> list[SceneObject]:
    """Return objects from `locate` with the camera's yaw corrected.

    A doubtful object that would stand inside one with a higher score is dropped first.
    """

    def is_duplicate(thing: SceneObject, other: SceneObject) -> bool:
        inside = math.dist(thing.point[:2], other.point[:2]) < thing.point[2] + other.point[2]
        return inside and (thing.score or 1) < min(_CONFIDENT_SCORE, other.score or 1)

    return correct_yaw([thing for thing in objects if not any(is_duplicate(thing, other) for other in objects)])


def correct_yaw(objects: Sequence[SceneObject]) -> list[SceneObject]:
    """Return located objects, rotated about the origin by the posterior mean of the yaw, given their spacing."""
    positions = np.array([thing.point for thing in objects]).reshape(-1, 3)
    first, second = np.triu_indices(len(objects), 1)
    gaps = np.abs((positions[first] - positions[second]) @ _AXES)
    allowed = (1 + np.tanh((gaps - DIRECTION_GAP) / (2 * _GAP_NOISE))) / 2
    log_likelihoods = np.log(_OUTLIER_LIKELIHOOD + allowed).sum(axis=(1, 2))
    yaw = float(np.average(_YAWS, weights=_PRIOR * np.exp(log_likelihoods - log_likelihoods.max())))
    rotated = (positions @ rotation_matrix(yaw)).tolist()
    return [replace(thing, position=(x, y, z)) for thing, (x, y, z) in zip(objects, rotated, strict=True)]
