"""Checking a person's edit, such as moving a box or typing a colour, and turning it into statements."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.labelling.anchors import make_anchor
from neuro_sym_vqa.labelling.corrections import CorrectedScene
from neuro_sym_vqa.labelling.scene_labels import scene_labels
from neuro_sym_vqa.labelling.statements import ANCHOR, BOX, EXISTS, LINK, REMOVED, VALUE, Key, Statements
from neuro_sym_vqa.logic.relations import canonical_relation, implied_relation
from neuro_sym_vqa.presentation.views import FRAME_WIDTH
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, attributes_of

_DEPTH_RELATIONS = {"front": "front", "in front": "front", "in front of": "front", "behind": "behind"}


class Edit(Protocol):
    """One edit of a scene. `web.schema.Edit` implements this, and describes the fields."""

    @property
    def action(self) -> str:
        """One of "set", "describe", "move", "add", "delete", "relate" and "unrelate"."""

    number: int | None
    values: dict[str, str]
    box: tuple[float, float, float, float] | None
    relation: str | None
    instead: str | None
    other: int | None
    label: str | None


class NoSuchObject(NsvqaError):
    """An edit names an object or a label that the scene does not have."""


def statements_for_edit(
    edit: Edit, current: CorrectedScene, statements: Statements, new_number: Callable[[], int]
) -> dict[Key, Any]:
    """Return the new statements that an edit makes. Raises `NsvqaError` if the edit is not valid.

    `current` is the scene with the earlier `statements` applied. `new_number` returns a number that no object of the
    picture has had.
    """
    if edit.action == "delete" and edit.label:
        labels = scene_labels(current.draft.scene)
        if edit.label not in labels:
            raise NoSuchObject("There is no such label.")
        return {(REMOVED, edit.label): labels[edit.label].text}
    values = _parse_values(edit.values, current.vocabulary)
    if edit.action == "add":
        return _statements_to_add(_clip_box(edit.box, current.scene), values, current, new_number)

    number, new = _resolve_object(edit.number, current, statements)
    if edit.action == "delete":
        new[EXISTS, number] = False
    elif edit.action == "move":
        new[BOX, number] = _clip_box(edit.box, current.scene)
    elif edit.action in ("relate", "unrelate"):
        other, about_other = _resolve_object(edit.other, current, statements)
        new |= about_other | _statements_to_relate(edit, number, other, current)
    elif edit.action == "describe":
        new |= _statements_to_describe(number, values, current)
    else:
        new |= _statements_to_set(number, values)
    return new


def _resolve_object(given: int | None, current: CorrectedScene, statements: Statements) -> tuple[int, dict[Key, Any]]:
    """Return the number that an object goes by, and the statements that any edit of it makes.

    Those restore the object if it was deleted, or else give it an anchor if it has none.
    """
    number = given if given is None else current.renumbering.get(given, given)
    if number is not None and statements.get((EXISTS, number)) is False:
        return number, {(EXISTS, number): True}
    if number not in current.numbers:
        raise NoSuchObject(f"There is no object {given}.")
    if statements.get((ANCHOR, number)):
        return number, {}
    return number, {(ANCHOR, number): make_anchor(current.scene, current.numbers.index(number), current.draft.key)}


def _statements_to_set(number: int, values: Mapping[str, list[str]]) -> dict[Key, Any]:
    return {(VALUE, number, attribute): words for attribute, words in values.items()}


def _statements_to_add(
    box: list[float], values: Mapping[str, list[str]], current: CorrectedScene, new_number: Callable[[], int]
) -> dict[Key, Any]:
    required = current.vocabulary.class_attributes
    missing = [attribute for attribute in required if not values.get(attribute)]
    if missing:
        raise NsvqaError(f"A new object needs a {missing[0]}.")
    label = {attribute: values[attribute][0] for attribute in required}
    number = new_number()
    # With `twin`, deleting this object again never deletes one that another detector has found there.
    anchor = {"draft": current.draft.key, "box": box, "label": label, "twin": True}
    return {(ANCHOR, number): anchor, (EXISTS, number): True, (BOX, number): box, **_statements_to_set(number, values)}


def _statements_to_relate(edit: Edit, subject: int, target: int, current: CorrectedScene) -> dict[Key, Any]:
    if subject == target:
        raise NsvqaError("A relation needs two different objects.")
    typed = edit.relation or ""
    holds = edit.action == "relate"
    new: dict[Key, Any] = {}
    if edit.instead:  # Replacing "on" by "riding" does not deny "on", but replacing it by "in" does.
        is_still_implied = implied_relation(as_words(typed) or "-") == edit.instead
        new[LINK, subject, edit.instead, target] = None if is_still_implied else False
    relation = _parse_relation(typed, current.scene, holds)
    listed = (*current.vocabulary.relations, *OPPOSITE)
    if holds and current.vocabulary.is_closed and relation not in listed:
        raise unknown_name_error("relation", typed, listed)
    new[LINK, subject, relation, target] = holds
    if holds and relation in OPPOSITE:  # Any earlier statement to the contrary is retracted.
        new[LINK, subject, OPPOSITE[relation], target] = None
        new[LINK, target, relation, subject] = None
    return new


def _statements_to_describe(number: int, values: Mapping[str, list[str]], current: CorrectedScene) -> dict[Key, Any]:
    """Like setting values, but words of no known attribute are added to those that the object has."""
    grouped = _group_by_attribute(values, current.vocabulary)
    if ANY_ATTRIBUTE in grouped:
        existing = (
            current.scene.objects[current.numbers.index(number)].values(ANY_ATTRIBUTE)
            if number in current.numbers
            else ()
        )
        grouped[ANY_ATTRIBUTE] = [*dict.fromkeys([*existing, *grouped[ANY_ATTRIBUTE]])]
    return _statements_to_set(number, grouped)


def _parse_values(typed: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Return the typed values as the vocabulary spells them. {"Colour": "Black and white"} gives two colours."""
    values = {}
    for name, text in typed.items():
        attribute = name if name in vocabulary.attributes else as_words(name).replace("colour", "color")
        is_removal = not text and attribute not in vocabulary.class_attributes
        if not attribute or not (as_words(text) or is_removal):
            raise NsvqaError(f"The {name} needs a word.")
        spellings = {} if vocabulary.free_text else vocabulary.senses.get(attribute, {})
        is_one_value = attribute in vocabulary.class_attributes or as_words(text) in spellings
        words = [text] if is_one_value else [*filter(as_words, re.split(r",| and ", text))]
        if vocabulary.is_closed:
            words = [vocabulary.value(attribute, word) for word in words]
        values[attribute] = [spellings.get(as_words(word)) or " ".join(word.lower().split()) for word in words]
    return values


def _group_by_attribute(values: Mapping[str, Sequence[str]], vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Return the values, with each that was given without an attribute under its own: "wooden" is a material."""
    grouped: dict[str, list[str]] = {}
    for given, words in values.items():
        for word in words:
            attribute = _infer_attribute(word, vocabulary) if given == ANY_ATTRIBUTE else given
            grouped.setdefault(attribute, []).append(word)
    return grouped


def _infer_attribute(word: str, vocabulary: Vocabulary) -> str:
    """Return the attribute that has this value in the vocabulary or in everyday English, or else `ANY_ATTRIBUTE`."""
    attributes = (name for name, values in vocabulary.senses.items() if name != NAME and as_words(word) in values)
    return next(attributes, None) or next(iter(attributes_of(word)), ANY_ATTRIBUTE)


def _parse_relation(typed: str, scene: SceneGraph, holds: bool) -> str:
    """Return the name under which to store a typed relation. One that follows from the boxes is refused."""
    relation = typed if typed in scene.relations else as_words(typed).removeprefix("is ")
    if not relation or relation.startswith(REVERSED):
        raise NsvqaError('The relation needs a word, such as "on" or "holding".')
    # Front and behind follow from the boxes only where the objects have positions.
    computed = OPPOSITE if all(thing.position for thing in scene.objects) else ("left", "right")
    if relation in ("above", "below") or (canonical_relation(relation) in computed and (holds or relation in OPPOSITE)):
        raise NsvqaError(f'"{typed}" follows from where the boxes are. Move a box to change it.')
    return _DEPTH_RELATIONS.get(relation, relation) if holds else relation


def _clip_box(box: Sequence[float] | None, scene: SceneGraph) -> list[float]:
    """Return the part of a box that is inside the picture or its crop. Both are for a width of `FRAME_WIDTH`."""
    visible = scene.view or (0, 0, *scene.image_size)
    bounds = Box(*(side * FRAME_WIDTH / scene.image_size[0] for side in visible))
    clipped = Box(*box or (0, 0, 0, 0)).intersection(bounds)
    if not clipped.area:
        raise NsvqaError("The object needs a box inside the picture.")
    return [*clipped]
