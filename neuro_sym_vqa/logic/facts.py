"""What one object's labels say of it, in the words that a question may use."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY, NAME, SceneObject
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, nouns_for, singular, value_of, words

SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}
"""Each side of a picture, with its axis and its sign."""
POSITION, ACROSS, DOWN = "position", "hposition", "vposition"
NUMBER = "grammatical_number"
"""It is "plural" for a label such as "cups", which names several things at once."""
DERIVED = (ANY, ACROSS, DOWN, NUMBER)
"""Attributes that every object has, whatever the vocabulary."""

_ALSO = {"activity": ("pose", "sport"), "pose": ("activity", "sport"), "height": ("size", "length")}
_PRONOUNS = {"male": "he", "female": "she"}


def values_of(thing: SceneObject, attribute: str) -> tuple[str, ...]:
    """Return those that are stored under the attribute, or else those of its other labels that can be such a value."""
    return thing.values(attribute) or tuple(
        label for labels in thing.facts.values() for label in labels if attribute in attributes_of(label)
    )


def label_of(
    scene: SceneGraph, thing: SceneObject, place: int, attribute: str, borrows: bool = True
) -> tuple[str, ...]:
    """Return the values that the object at this place has of an attribute, whether they are stated or follow.

    Unless it `borrows`, a value that is stored under another attribute is not taken for one of this.
    """
    if stated := thing.facts.get(attribute):
        return stated
    if attribute == NAME:
        return (thing.name,)
    if attribute == ANY:
        said = (label for labels in thing.facts.values() for label in labels)
        return *said, *_genders(thing), *_verbs(scene, place)
    if attribute == NUMBER:
        return ("singular" if singular(thing.name, words().nouns) == thing.name else "plural",)
    if attribute in (ACROSS, DOWN):
        axis = int(attribute == DOWN)
        offset = thing.pixel[axis] / scene.image_size[axis] - 0.5
        return tuple(side for side, (own, sign) in SIDES.items() if own == axis and sign * offset > 0)
    for name in (attribute, *_ALSO.get(attribute, ())):
        if found := values_of(thing, name) if borrows else thing.values(name):
            return found
    if attribute in ("activity", "pose"):
        return tuple(verb for verb in _verbs(scene, place) if {"activity", "pose", "sport"} & {*attributes_of(verb)})
    return _genders(thing) if attribute == "gender" else ()


def candidates(scene: SceneGraph, attribute: str, among: Iterable[int]) -> Counter[str]:
    """Return the values that these objects have, those of larger objects first."""
    largest = sorted(among, key=lambda i: -(box.area if (box := scene.objects[i].box) else 0))
    return Counter(value for i in largest for value in label_of(scene, scene.objects[i], i, attribute))


def _genders(thing: SceneObject) -> tuple[str, ...]:
    return tuple(gender for gender, pronoun in _PRONOUNS.items() if pronoun in nouns_for(thing.name))


def _verbs(scene: SceneGraph, place: int) -> list[str]:
    """A man who is "sitting on" something is sitting."""
    verbs = ((name.split()[0], rows) for name, rows in scene.relations.items() if name.split()[0].endswith("ing"))
    return [verb for verb, rows in verbs if any(place in row for row in rows)]


@lru_cache(maxsize=1 << 12)
def _parts(value: str) -> frozenset[str]:
    """What is "black and white" is black, and is white."""
    return frozenset(map(value_of, value.split(" and ")))


def _without_shades(values: Iterable[str]) -> set[str]:
    """What is "dark blue" is blue. Of "dark" alone, nothing is left."""
    return {re.sub(r"^(dark|light)\b ?", "", value) for value in values} - {""}


def has_value(vocabulary: Vocabulary, attribute: str, word: str, label: tuple[str, ...]) -> float:
    """Return 1 if an object with this label has the name or value `word`, 0 if it does not, and NaN if it may."""
    if word in label:
        return 1
    if attribute == vocabulary.noun or attribute == NAME:
        if any(vocabulary.covers(word, name) for name in label):
            return 1
        return np.nan if any(vocabulary.may_cover(word, name) for name in label) else 0
    if attribute == ANY or vocabulary.free_text:
        asked, parts = _parts(value_of(word)), {part for value in label for part in _parts(value)}
        is_said = asked <= parts | _without_shades(parts)
        if not is_said and ANY in vocabulary.incomplete and _without_shades(asked) <= parts:
            return np.nan
    else:
        is_said = vocabulary.meaning_of(word) in map(vocabulary.meaning_of, label)
    if is_said or attribute != ANY:
        return float(is_said)
    if ANY in vocabulary.incomplete:  # What is blue is not red, but it may be wet.
        stated = {name for value in label for name in attributes_of(value)[:1]}
        possible = ({*attributes_of(part)} for part in word.split(" and "))
        return 0 if any(own and own <= stated for own in possible) else np.nan
    return np.nan if vocabulary.attributes == (NAME,) and word not in _PRONOUNS else 0
