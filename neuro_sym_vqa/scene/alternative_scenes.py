"""Other readings of a detected scene, from the detector's own probabilities."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from neuro_sym_vqa.scene.graph import SceneGraph

MIN_ODDS = 0.01
"""Against the detector's own reading. Anything less likely is not worth trying."""

_MOST_CHANGES = 8


class _Change(NamedTuple):
    odds: float
    thing: int
    attribute: str | None
    """None takes the object for a false detection."""
    value: str = ""


class Reading(NamedTuple):
    odds: float
    scene: SceneGraph
    kept: list[int]
    """The index that each of its objects has in the detected scene."""
    description: str


def other_readings(scene: SceneGraph) -> list[Reading]:
    """The plausible scenes that differ from this one in one or two details, likeliest first."""
    if not (changes := _changes(scene)):
        return []
    changes = sorted(changes, key=lambda change: -change.odds)[:_MOST_CHANGES]
    pairs = [(a, b) for a, b in itertools.combinations(changes, 2) if a[1:3] != b[1:3]]
    groups = [(change,) for change in changes] + [pair for pair in pairs if pair[0].odds * pair[1].odds >= MIN_ODDS]
    return sorted((_apply(scene, group) for group in groups), key=lambda reading: -reading.odds)


def chance_as_detected(scene: SceneGraph) -> float:
    """That the detector has every detail right, by its own account."""
    return 1 / math.prod(1 + change.odds for change in _changes(scene))


def _changes(scene: SceneGraph) -> list[_Change]:
    changes = []
    for i, thing in ((i, scene.objects[i]) for i in scene.evident()):
        if thing.score:
            changes.append(_Change((1 - thing.score) / thing.score, i, None))
        for attribute, shares in thing.probabilities.items() if thing.probabilities else ():
            held = thing.values(attribute)  # of several values, none is another's rival
            if len(held) == 1 and (own := shares.get(held[0], 0)) > 0:
                changes += [_Change(p / own, i, attribute, v) for v, p in shares.items() if v != held[0]]
    return [change for change in changes if change.odds >= MIN_ODDS]


def _apply(scene: SceneGraph, changes: Sequence[_Change]) -> Reading:
    objects, said = list(scene.objects), []
    for _, i, attribute, value in changes:
        said.append(f"the {scene.objects[i].name} " + (f"as {value}" if attribute else "as not being there"))
        objects[i] = objects[i].having(attribute, value) if attribute else objects[i]
    kept = [i for i in range(len(objects)) if (i, None) not in [change[1:3] for change in changes]]
    changed = replace(scene, objects=tuple(objects)).keeping(kept)
    return Reading(math.prod(change.odds for change in changes), changed, kept, " and ".join(said))
