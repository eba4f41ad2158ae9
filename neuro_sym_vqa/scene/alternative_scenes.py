"""The scenes that a detector found nearly as likely as the one it reported, by its own probabilities.

Each differs in one or two details: an object is a false detection, or has another value of an attribute.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from neuro_sym_vqa.scene.graph import SceneGraph

MIN_ODDS = 0.01
"""The lowest odds, against the detected scene, at which an alternative is worth trying."""

_MAX_CHANGES = 8  # Only the likeliest single changes are tried, alone and in pairs.


class _Change(NamedTuple):
    """One detail that the detector may have got wrong."""

    odds: float
    object_index: int
    attribute: str | None
    """None means that the object is a false detection."""
    value: str = ""

    @property
    def target(self) -> tuple[int, str | None]:
        """What is changed. Two changes with the same target cannot both be made."""
        return self.object_index, self.attribute


class AlternativeScene(NamedTuple):
    """A detected scene with one or two details changed."""

    odds: float
    """Its probability divided by that of the detected scene."""
    scene: SceneGraph
    kept: list[int]
    """The index that each of its objects has in the detected scene."""
    description: str
    """The changes in words, to follow "takes": "the cup as red and the fork as not being there"."""


def plausible_alternatives(scene: SceneGraph) -> list[AlternativeScene]:
    """Return the plausible scenes that differ from this one in one or two details, likeliest first."""
    changes = sorted(_plausible_changes(scene), key=lambda change: -change.odds)[:_MAX_CHANGES]
    singles = [(change,) for change in changes]
    pairs = [
        (first, second)
        for first, second in itertools.combinations(changes, 2)
        if first.target != second.target and first.odds * second.odds >= MIN_ODDS
    ]
    alternatives = [_apply(scene, group) for group in (*singles, *pairs)]
    return sorted(alternatives, key=lambda alternative: -alternative.odds)


def probability_as_detected(scene: SceneGraph) -> float:
    """Return the probability that the detector has every detail right, by its own account."""
    return 1 / math.prod(1 + change.odds for change in _plausible_changes(scene))


def _plausible_changes(scene: SceneGraph) -> list[_Change]:
    """Return each single change to an object that counts, if its odds reach `MIN_ODDS`."""
    changes = []
    for index in scene.evident():
        thing = scene.objects[index]
        if thing.score:
            changes.append(_Change((1 - thing.score) / thing.score, index, None))
        for attribute, probabilities in (thing.probabilities or {}).items():
            values = thing.values(attribute)
            # Where an object has several values of an attribute, they do not exclude each other.
            if len(values) != 1 or probabilities.get(values[0], 0) <= 0:
                continue
            for value, probability in probabilities.items():
                if value != values[0]:
                    changes.append(_Change(probability / probabilities[values[0]], index, attribute, value))
    return [change for change in changes if change.odds >= MIN_ODDS]


def _apply(scene: SceneGraph, changes: Sequence[_Change]) -> AlternativeScene:
    """Return the scene with these changes made."""
    objects = list(scene.objects)
    removed = set()
    phrases = []
    for _, index, attribute, value in changes:
        if attribute:
            objects[index] = objects[index].having(attribute, value)
        else:
            removed.add(index)
        phrases.append(f"the {scene.objects[index].name} as {value if attribute else 'not being there'}")
    kept = [index for index in range(len(objects)) if index not in removed]
    changed = replace(scene, objects=tuple(objects)).keeping(kept)
    return AlternativeScene(math.prod(change.odds for change in changes), changed, kept, " and ".join(phrases))
