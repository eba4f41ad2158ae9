"""Applying a person's statements to a detector's draft of a scene.

Each statement makes one fact certain. Every other fact keeps the probability that the detector gave it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from neuro_sym_vqa.datasets.scenes import scene_from_json
from neuro_sym_vqa.labelling.anchors import Anchor, box_in_pixels, match_anchors
from neuro_sym_vqa.labelling.scene_labels import without_labels
from neuro_sym_vqa.labelling.scene_updates import add_object, move_object, replace_object, set_relation, set_values
from neuro_sym_vqa.labelling.statements import (
    ANCHOR,
    BOX,
    EXISTS,
    LINK,
    REMOVED,
    SCENE,
    VALUE,
    Statements,
    objects_of,
    of_kind,
)
from neuro_sym_vqa.labelling.vocabularies import PictureWords, shared_vocabulary
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_TRUE_SCENE_KEY = "let stand"  # The draft key of a scene that was marked done. Stored anchors contain it.


class Draft(NamedTuple):
    """A scene before any corrections."""

    scene: SceneGraph
    vocabulary: Vocabulary
    numbers: Sequence[int]
    """The number of each object, by which statements refer to it."""
    key: str
    """Identifies the draft. It changes whenever the scene's objects do."""


class CorrectedScene(NamedTuple):
    """A draft with a person's statements applied."""

    scene: SceneGraph
    vocabulary: Vocabulary
    numbers: list[int]
    """The number of each object in `scene`."""
    draft: Draft
    renumbering: dict[int, int]
    """Maps each of the draft's numbers to the object's own, which differs if it was edited in another draft."""
    words: PictureWords

    def as_true(self) -> tuple[SceneGraph, list[int]]:
        """Return the scene as it is shown, which is what marking it done makes true, and its objects' numbers."""
        return self.scene.as_shown(), [self.numbers[index] for index in self.scene.evident()]


def true_scene_as_draft(statements: Statements, vocabulary: Vocabulary) -> Draft:
    """Return the scene that was marked done, as the draft to which later corrections apply."""
    stored = statements[SCENE]
    return Draft(scene_from_json(stored["scene"].encode()), vocabulary, stored["numbers"], _TRUE_SCENE_KEY)


def apply_corrections(draft: Draft, statements: Statements) -> CorrectedScene:
    """Apply the statements to a draft. They may have been made about another detector's draft of the picture."""
    edited = {number for key, value in statements.items() if value is not None for number in objects_of(key)}
    anchors = {number: anchor for number, anchor in of_kind(statements, ANCHOR) if number in edited}
    numbers = _renumber(draft, statements, anchors, edited)
    renumbering = dict(zip(draft.numbers, numbers, strict=True))

    scene = draft.scene
    if edited:  # A true scene's boxes would otherwise all shift with one object, since its camera is fitted again.
        scene = _with_explicit_boxes(scene)
    for number, anchor in anchors.items():  # These were added by hand, or this detector missed them.
        if number not in numbers and statements.get((EXISTS, number)) is not False:
            scene = add_object(scene, anchor["label"], box_in_pixels(anchor["box"], scene))
            numbers.append(number)

    indices = {number: index for index, number in enumerate(numbers)}
    scene = _show_objects(scene, {indices[number] for number in edited if number in indices})
    scene = _apply_facts(scene, statements, indices, draft.vocabulary)
    scene, numbers = _drop_deleted(scene, statements, numbers)
    scene = _with_nouns(scene, draft.vocabulary)
    scene = without_labels(scene, {label for label, _ in of_kind(statements, REMOVED)})
    words = PictureWords.of(draft.vocabulary, scene)
    return CorrectedScene(scene, shared_vocabulary([words]), numbers, draft, renumbering, words)


def _renumber(
    draft: Draft, statements: Statements, anchors: Mapping[int, Anchor], edited: Collection[int]
) -> list[int]:
    """Return the number of each of the draft's objects. One that was edited in another draft keeps that number."""
    if draft.key == _TRUE_SCENE_KEY:
        return [*draft.numbers]
    from_other_drafts = {
        number: anchor
        for number, anchor in anchors.items()
        if number not in draft.numbers and anchor["draft"] != draft.key
    }
    unedited = [index for index, number in enumerate(draft.numbers) if number not in edited]
    matches = match_anchors(from_other_drafts, statements, draft.scene, unedited)
    return [matches.get(index, number) for index, number in enumerate(draft.numbers)]


def _with_explicit_boxes(scene: SceneGraph) -> SceneGraph:
    """Return the scene with a box stored on every object, where it was only implied by a position."""
    objects = (replace(thing, box=box) for thing, box in zip(scene.objects, boxes_of(scene), strict=True))
    return replace(scene, objects=tuple(objects))


def _show_objects(scene: SceneGraph, indices: set[int]) -> SceneGraph:
    """Make those of these objects certain that score below the threshold, since whoever edits one has seen it."""
    for index in indices - {*scene.evident()}:
        scene = replace_object(scene, index, replace(scene.objects[index], score=None))
    return scene


def _apply_facts(
    scene: SceneGraph, statements: Statements, indices: Mapping[int, int], vocabulary: Vocabulary
) -> SceneGraph:
    """Apply the stated values, boxes and relations, in that order. `indices` has each object's index by its number."""
    for number, attribute, values in of_kind(statements, VALUE):
        if number in indices:
            scene = set_values(scene, indices[number], attribute, values)
    for number, box in of_kind(statements, BOX):
        if number in indices:
            scene = move_object(scene, indices[number], box_in_pixels(box, scene))
    for subject, relation, target, holds in of_kind(statements, LINK):
        if subject in indices and target in indices:
            scene = set_relation(scene, indices[subject], relation, indices[target], holds, vocabulary)
    return scene


def _drop_deleted(scene: SceneGraph, statements: Statements, numbers: list[int]) -> tuple[SceneGraph, list[int]]:
    """Return the scene and its objects' numbers, without the objects that were deleted."""
    deleted = {number for number, is_there in of_kind(statements, EXISTS) if not is_there}
    kept = [index for index, number in enumerate(numbers) if number not in deleted]
    if len(kept) == len(numbers):
        return scene, numbers
    return scene.keeping(kept), [numbers[index] for index in kept]


def _with_nouns(scene: SceneGraph, vocabulary: Vocabulary) -> SceneGraph:
    """Give every object a value for the noun attribute. After a change of detector, a "cube" may be among names."""
    attribute = vocabulary.covering([scene]).noun
    objects = (thing if thing.values(attribute) else thing.having(attribute, thing.noun) for thing in scene.objects)
    return replace(scene, objects=tuple(objects))
