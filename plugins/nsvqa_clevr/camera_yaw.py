"""Working out how far a scene's camera stood to one side, from where its objects seem to stand.

`locate` assumes the camera's home. From up to 4 degrees further round, a near and a far object can swap
left and right. But CLEVR keeps every pair 0.4 apart along both directions, which few turns of a scene satisfy.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro_sym_vqa import SceneObject
from neuro_sym_vqa.toolkit.scenes import DIRECTION_GAP, FRONT, RIGHT
from nsvqa_clevr.camera import HOME, JITTER
from nsvqa_clevr.solids import spin

_WIDEST = math.sqrt(2) * JITTER / math.hypot(*HOME[:2])
_TURNS = np.linspace(-_WIDEST, _WIDEST, 43)[1:-1]
_PRIOR = 1 - np.abs(_TURNS) / _WIDEST  # the sum of two even jitters
_AXES = np.array([spin(turn) @ np.transpose([RIGHT, FRONT]) for turn in _TURNS])
_BLUR = np.array([0.03, 0.08])  # of a located gap; depth is the less exact
_SURE = 0.9
_STRAY = 0.01  # how likely a pair is that breaks the rule, so that no one wrong box decides


def fit_camera_yaw(objects: Sequence[SceneObject]) -> list[SceneObject]:
    """Objects from `locate`, less each doubtful one that would stand inside a surer one, and squared up."""

    def repeats(thing: SceneObject, other: SceneObject) -> bool:
        inside = math.dist(thing.point[:2], other.point[:2]) < thing.point[2] + other.point[2]
        return inside and (thing.score or 1) < min(_SURE, other.score or 1)

    return squared_up([thing for thing in objects if not any(repeats(thing, other) for other in objects)])


def squared_up(objects: Sequence[SceneObject]) -> list[SceneObject]:
    """Located objects, turned about the origin by the angle that their spacing makes likeliest on average."""
    positions = np.array([thing.point for thing in objects]).reshape(-1, 3)
    first, second = np.triu_indices(len(objects), 1)
    gaps = np.abs((positions[first] - positions[second]) @ _AXES)
    allowed = (1 + np.tanh((gaps - DIRECTION_GAP) / (2 * _BLUR))) / 2
    evidence = np.log(_STRAY + allowed).sum(axis=(1, 2))
    turn = float(np.average(_TURNS, weights=_PRIOR * np.exp(evidence - evidence.max())))
    turned = (positions @ spin(turn)).tolist()
    return [replace(thing, position=(x, y, z)) for thing, (x, y, z) in zip(objects, turned, strict=True)]
