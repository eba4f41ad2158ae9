"""From what a person does to an object, to the statements that it makes."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.anchors import anchor_of
from neuro_sym_vqa.labelling.corrections import Corrected
from neuro_sym_vqa.labelling.scene_labels import scene_labels
from neuro_sym_vqa.labelling.statements import ANCHOR, BOX, LINK, REMOVED, THERE, VALUE, Key, Statements
from neuro_sym_vqa.logic.relations import gist, implied_by
from neuro_sym_vqa.presentation.views import FRAME
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, attributes_of

_DEPTH = {"front": "front", "in front": "front", "in front of": "front", "behind": "behind"}


class Edit(Protocol):
    @property
    def action(self) -> str: ...

    number: int | None
    values: dict[str, str]
    box: tuple[float, float, float, float] | None
    relation: str | None
    instead: str | None
    other: int | None
    label: str | None


class NoSuchObject(NsvqaError):
    pass


def statements_of(edit: Edit, work: Corrected, said: Statements, fresh: Callable[[], int]) -> dict[Key, Any]:
    """`fresh` gives a number that no object of the picture has had."""
    if edit.action == "delete" and edit.label:
        if edit.label not in (labels := scene_labels(work.draft.scene)):
            raise NoSuchObject("There is no such label.")
        return {(REMOVED, edit.label): labels[edit.label].text}
    made: dict[Key, Any] = {}
    values = _values(edit.values, work.vocabulary)
    if edit.action == "add":
        box, needed = _box(edit.box, work), work.vocabulary.class_attributes
        if lacking := [name for name in needed if not values.get(name)]:
            raise NsvqaError(f"A new object needs a {lacking[0]}.")
        label, number = {name: values[name][0] for name in needed}, fresh()
        made[ANCHOR, number] = {"draft": work.draft.key, "box": box, "label": label, "twin": True}
        made |= {(THERE, number): True, (BOX, number): box}
    else:
        number = _touched(edit.number, work, said, made)
    if edit.action == "delete":
        made[THERE, number] = False
    elif edit.action == "move":
        made[BOX, number] = _box(edit.box, work)
    elif edit.action in ("relate", "unrelate"):
        if (other := _touched(edit.other, work, said, made)) == number:
            raise NsvqaError("A relation needs two different objects.")
        holds = edit.action == "relate"
        if edit.instead:  # "riding" in the place of "on" does not deny "on", and "in" does
            made[LINK, number, edit.instead, other] = (
                None if implied_by(as_words(edit.relation or "") or "-") == edit.instead else False
            )
        made[LINK, number, relation := _relation(edit.relation or "", work, holds), other] = holds
        if holds and relation in OPPOSITE:
            rivals = (number, OPPOSITE[relation], other), (other, relation, number)
            made |= {(LINK, *rival): None for rival in rivals}
    elif edit.action == "describe":
        for attribute, new in _sorted(values, work.vocabulary).items():
            held = work.scene.objects[work.numbers.index(number)].values(ANY) if number in work.numbers else ()
            made[VALUE, number, attribute] = [*dict.fromkeys([*held, *new])] if attribute == ANY else new
    else:
        made |= {(VALUE, number, attribute): own for attribute, own in values.items()}
    return made


def _touched(given: int | None, work: Corrected, said: Statements, made: dict[Key, Any]) -> int:
    """The number that the object goes by. It gets an anchor, and if it was deleted it is there again."""
    number = work.known_as.get(-1 if given is None else given, given)
    if said.get((THERE, number)) is False and number is not None:
        made[THERE, number] = True
    elif number not in work.numbers:
        raise NoSuchObject(f"There is no object {given}.")
    elif not said.get((ANCHOR, number)):
        made[ANCHOR, number] = anchor_of(work.scene, work.numbers.index(number), work.draft.key)
    return number


def _values(typed: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, list[str]]:
    values = {}
    for name, text in typed.items():
        attribute = name if name in vocabulary.attributes else as_words(name).replace("colour", "color")
        if not attribute or not (as_words(text) or (attribute not in vocabulary.class_attributes and not text)):
            raise NsvqaError(f"The {name} needs a word.")
        if not vocabulary.names:
            values[attribute] = [vocabulary.value(attribute, text)]
            continue
        words = [text] if attribute == NAME else filter(as_words, re.split(r",| and ", text))
        spelt = vocabulary.senses.get(attribute, {}) if not vocabulary.free_text else {}
        values[attribute] = [spelt.get(as_words(word)) or " ".join(word.lower().split()) for word in words]
    return values


def _sorted(values: Mapping[str, Sequence[str]], vocabulary: Vocabulary) -> dict[str, list[str]]:
    """A value that was given without its attribute goes under the one that it is known to be of."""
    found: dict[str, list[str]] = {}
    for given, word in ((name, word) for name, words in values.items() for word in words):
        known = (name for name, own in vocabulary.senses.items() if name != NAME and as_words(word) in own)
        found.setdefault(next(known, None) or [*attributes_of(word), ANY][0] if given == ANY else given, []).append(
            word
        )
    return found


def _relation(typed: str, work: Corrected, holds: bool) -> str:
    said = typed if typed in work.scene.relations else as_words(typed).removeprefix("is ")
    if not said or said.startswith(REVERSED):
        raise NsvqaError('The relation needs a word, such as "on" or "holding".')
    by_place = OPPOSITE if all(thing.position for thing in work.scene.objects) else ("left", "right")
    if said in ("above", "below") or (gist(said) in by_place and (holds or said in OPPOSITE)):
        raise NsvqaError(f'"{typed}" follows from where the boxes are. Move a box to change it.')
    return _DEPTH.get(said, said) if holds else said


def _box(given: Sequence[float] | None, work: Corrected) -> list[float]:
    scene = work.scene
    whole = Box(*(side * FRAME / scene.image_size[0] for side in scene.view or (0, 0, *scene.image_size)))
    if not (box := Box(*given or (0, 0, 0, 0)).intersection(whole)).area:
        raise NsvqaError("The object needs a box inside the picture.")
    return [*box]
