"""One object's attribute values, whether stated or derived, and whether they mean the word that a question uses."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.inflection import singular
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME, SceneObject
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, canonical_value, nouns_for, word_lists

SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}
"""Each side of a picture, with its axis and its sign along that axis."""
POSITION = "position"
"""The pseudo-attribute by which a step selects the objects at one side of the picture, or in its middle."""
HORIZONTAL_POSITION = "hposition"
"""The attribute whose value is "left" or "right", by the half of the picture that an object's centre is in."""
VERTICAL_POSITION = "vposition"
"""The attribute whose value is "top" or "bottom"."""
GRAMMATICAL_NUMBER = "grammatical_number"
"""The attribute whose value is "plural" for a label such as "cups", which names several things at once."""
DERIVED_ATTRIBUTES = (ANY_ATTRIBUTE, HORIZONTAL_POSITION, VERTICAL_POSITION, GRAMMATICAL_NUMBER)
"""Attributes that every object has, whatever the vocabulary."""

_FALLBACK_ATTRIBUTES = {"activity": ("pose", "sport"), "pose": ("activity", "sport"), "height": ("size", "length")}
_PRONOUNS = {"male": "he", "female": "she"}


def values_of(thing: SceneObject, attribute: str) -> tuple[str, ...]:
    """Return the values stored under an attribute, or else the object's other values that can belong to it."""
    return thing.values(attribute) or tuple(
        value for values in thing.facts.values() for value in values if attribute in attributes_of(value)
    )


def label_of(
    scene: SceneGraph, thing: SceneObject, index: int, attribute: str, from_any_attribute: bool = True
) -> tuple[str, ...]:
    """Return an object's values of an attribute, whether they are stated or follow from other facts.

    `index` is the object's index in the scene. With `from_any_attribute`, a value such as "red" counts as a colour
    even if it is stored under another attribute.
    """
    if stated := thing.facts.get(attribute):
        return stated
    if attribute == NAME:
        return (thing.name,)
    if attribute == ANY_ATTRIBUTE:
        all_values = (value for values in thing.facts.values() for value in values)
        return *all_values, *_genders(thing), *_verbs(scene, index)
    if attribute == GRAMMATICAL_NUMBER:
        return ("singular" if singular(thing.name, word_lists().nouns) == thing.name else "plural",)
    if attribute in (HORIZONTAL_POSITION, VERTICAL_POSITION):
        axis = int(attribute == VERTICAL_POSITION)
        offset = thing.pixel[axis] / scene.image_size[axis] - 0.5
        return tuple(side for side, (side_axis, sign) in SIDES.items() if side_axis == axis and sign * offset > 0)
    for name in (attribute, *_FALLBACK_ATTRIBUTES.get(attribute, ())):
        values = values_of(thing, name) if from_any_attribute else thing.values(name)
        if values:
            return values
    if attribute in ("activity", "pose"):
        return tuple(verb for verb in _verbs(scene, index) if {"activity", "pose", "sport"} & {*attributes_of(verb)})
    return _genders(thing) if attribute == "gender" else ()


def count_values(scene: SceneGraph, attribute: str, among: Iterable[int]) -> Counter[str]:
    """Count the values of an attribute among the objects with these indices. Larger objects' values come first."""

    def area(index: int) -> float:
        box = scene.objects[index].box
        return box.area if box else 0

    largest_first = sorted(among, key=lambda index: -area(index))
    return Counter(value for i in largest_first for value in label_of(scene, scene.objects[i], i, attribute))


def _genders(thing: SceneObject) -> tuple[str, ...]:
    """Return the gender that the object's name implies, as "woman" does, if there is one."""
    return tuple(gender for gender, pronoun in _PRONOUNS.items() if pronoun in nouns_for(thing.name))


def _verbs(scene: SceneGraph, index: int) -> list[str]:
    """Return the verbs of the relations that have this object as their subject: "sitting on" gives "sitting"."""
    verbs = []
    for relation, subject_lists in scene.relations.items():
        first_word = relation.split()[0]
        if first_word.endswith("ing") and any(index in subjects for subjects in subject_lists):
            verbs.append(first_word)
    return verbs


@lru_cache(maxsize=1 << 12)
def _conjuncts(value: str) -> frozenset[str]:
    """Split a value such as "black and white" into its parts."""
    return frozenset(map(canonical_value, value.split(" and ")))


def _without_shades(values: Iterable[str]) -> set[str]:
    """Strip "dark" and "light": "dark blue" gives "blue", and "dark" alone is dropped."""
    return {re.sub(r"^(dark|light)\b ?", "", value) for value in values} - {""}


def has_value(vocabulary: Vocabulary, attribute: str, word: str, label: tuple[str, ...]) -> float:
    """Return 1 if an object with this label has the name or value `word`, 0 if it does not, and NaN if unknown."""
    if word in label:
        return 1
    if attribute == vocabulary.noun or attribute == NAME:
        if any(vocabulary.covers(word, name) for name in label):
            return 1
        return np.nan if any(vocabulary.may_cover(word, name) for name in label) else 0

    if attribute == ANY_ATTRIBUTE or vocabulary.free_text:
        asked = _conjuncts(canonical_value(word))
        stated = {part for value in label for part in _conjuncts(value)}
        is_stated = asked <= stated | _without_shades(stated)
        if not is_stated and ANY_ATTRIBUTE in vocabulary.incomplete and _without_shades(asked) <= stated:
            return np.nan  # What is labelled "blue" may be dark blue.
    else:
        is_stated = vocabulary.meaning_of(word) in map(vocabulary.meaning_of, label)
    if is_stated or attribute != ANY_ATTRIBUTE:
        return float(is_stated)

    if ANY_ATTRIBUTE in vocabulary.incomplete:  # What is blue is not red, but it may be wet.
        stated_attributes = {name for value in label for name in attributes_of(value)[:1]}
        attributes_by_part = ({*attributes_of(part)} for part in word.split(" and "))
        is_contradicted = any(names and names <= stated_attributes for names in attributes_by_part)
        return 0 if is_contradicted else np.nan
    has_only_names = vocabulary.attributes == (NAME,)
    return np.nan if has_only_names and word not in _PRONOUNS else 0
