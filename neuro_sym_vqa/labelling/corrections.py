"""A detector's scene with a person's statements. Each is one certain fact, and every other keeps its probability."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from neuro_sym_vqa.datasets.scenes import scene_from_json
from neuro_sym_vqa.labelling.anchors import Anchor, matched, unframed
from neuro_sym_vqa.labelling.scene_labels import without_labels
from neuro_sym_vqa.labelling.statements import (
    ANCHOR,
    BOX,
    LINK,
    REMOVED,
    SCENE,
    THERE,
    VALUE,
    Statements,
    objects_of,
    of_kind,
)
from neuro_sym_vqa.labelling.vocabularies import PictureWords, shared_vocabulary
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of, viewpoint_of
from neuro_sym_vqa.scene.graph import EVEN, SceneGraph, spatial_relations
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary

LET_STAND = "let stand"


class Draft(NamedTuple):
    scene: SceneGraph
    vocabulary: Vocabulary
    numbers: Sequence[int]
    key: str
    """Changes with the scene's objects."""


class Corrected(NamedTuple):
    scene: SceneGraph
    vocabulary: Vocabulary
    numbers: list[int]
    draft: Draft
    known_as: dict[int, int]
    """For each of the draft's numbers, the one that the object goes by: another, if it was touched in another draft."""
    words: PictureWords

    def as_true(self) -> tuple[SceneGraph, list[int]]:
        """Return the scene as it is shown, which is what marking it done makes true, and its objects' numbers."""
        return self.scene.as_shown(), [self.numbers[i] for i in self.scene.evident()]


def let_stand(said: Statements, vocabulary: Vocabulary) -> Draft:
    return Draft(scene_from_json(said[SCENE]["scene"].encode()), vocabulary, said[SCENE]["numbers"], LET_STAND)


def corrected(draft: Draft, said: Statements) -> Corrected:
    scene, touched = draft.scene, {number for key in said if said[key] is not None for number in objects_of(key)}
    anchors = {number: anchor for number, anchor in of_kind(said, ANCHOR) if number in touched}
    foreign = {n: anchor for n, anchor in anchors.items() if n not in draft.numbers and anchor["draft"] != draft.key}
    free = [i for i, number in enumerate(draft.numbers) if number not in touched and draft.key != LET_STAND]
    found = matched(foreign, said, scene, free)
    numbers = [found.get(i, number) for i, number in enumerate(draft.numbers)]
    known_as = dict(zip(draft.numbers, numbers, strict=True))
    if touched:  # a true scene's boxes would otherwise all shift with one object, as its camera is fitted anew
        boxed = (replace(thing, box=box) for thing, box in zip(scene.objects, boxes_of(scene), strict=True))
        scene = replace(scene, objects=tuple(boxed))
    for number, anchor in anchors.items():
        if number not in numbers and said.get((THERE, number)) is not False:
            scene, numbers = _added(scene, anchor), [*numbers, number]
    places, gone = {number: i for i, number in enumerate(numbers)}, set[int]()
    for faint in {places[number] for number in touched if number in places} - {*scene.evident()}:
        scene = _with(scene, faint, replace(scene.objects[faint], score=None))  # Whoever corrects it has seen it.
    for number, attribute, values in of_kind(said, VALUE):
        if (i := places.get(number)) is not None:
            scene = _with(scene, i, _stated(scene.objects[i], attribute, values, scene))
    for number, box in of_kind(said, BOX):
        if (i := places.get(number)) is not None and (box := unframed(box, scene)) != scene.objects[i].box:
            scene = _placed(_with(scene, i, viewpoint_of(scene).moved(scene.objects[i], box, scene)), i)
    for subject, relation, target, holds in of_kind(said, LINK):
        if subject in places and target in places:
            scene = linked(scene, places[subject], relation, places[target], holds, draft.vocabulary)
    for number, is_there in of_kind(said, THERE):
        if (i := places.get(number)) is not None and not is_there:
            gone.add(i)
    kept = [i for i in range(len(numbers)) if i not in gone]
    scene, numbers = scene.keeping(kept) if gone else scene, [numbers[i] for i in kept]
    # After a change of detector, a "cube" may stand among named objects.
    noun = draft.vocabulary.covering([scene]).noun
    scene = replace(scene, objects=tuple(o if o.values(noun) else o.having(noun, o.noun) for o in scene.objects))
    scene = without_labels(scene, {label for label, _ in of_kind(said, REMOVED)})
    words = PictureWords.of(draft.vocabulary, scene)
    return Corrected(scene, shared_vocabulary([words]), numbers, draft, known_as, words)


def _with(scene: SceneGraph, i: int, thing: SceneObject) -> SceneGraph:
    return replace(scene, objects=(*scene.objects[:i], thing, *scene.objects[i + 1 :]))


def _stated(thing: SceneObject, attribute: str, values: Sequence[str], scene: SceneGraph) -> SceneObject:
    """What has a value is there. On a photograph a value that was removed keeps a probability, of 0."""
    doubted: dict[str, Mapping[str, float]] = {k: v for k, v in (thing.probabilities or {}).items() if k != attribute}
    if not values and thing.embedding and thing.values(attribute):
        doubted[attribute] = dict.fromkeys(thing.values(attribute), 0.0)
    if not values and attribute in thing.label:  # Without a part of its class, only the noun says what it is.
        thing = thing.having(NAME, thing.noun)
    resized = attribute == "size" and attribute in thing.label and tuple(values) != thing.values(attribute)
    thing = (
        thing.having(NAME, values[0])
        if attribute == NAME
        else replace(thing, facts={**thing.facts, attribute: (*values,)})
    )
    thing = replace(thing, score=None, probabilities=doubted or None)
    if resized and thing.position and thing.box:  # it stays where it stands
        height = viewpoint_of(scene).moved(thing, thing.box, scene).point[2]
        return replace(thing, position=(*thing.position[:2], height))
    return thing


def _added(scene: SceneGraph, anchor: Anchor) -> SceneGraph:
    box: Box = unframed(anchor["box"], scene)
    grown = replace(
        scene,
        objects=(*scene.objects, viewpoint_of(scene).moved(SceneObject(box=box, **anchor["label"]), box, scene)),
        relations={name: (*rows, ()) for name, rows in scene.relations.items()},
        relation_probabilities=scene.relation_probabilities
        and {name: (*rows, ()) for name, rows in scene.relation_probabilities.items()},
    )
    return _placed(grown, len(scene.objects))


def _placed(scene: SceneGraph, i: int) -> SceneGraph:
    """Object i's directions are worked out anew."""
    spatial, relations = spatial_relations(scene.objects), dict(scene.relations)
    for name in (relations.keys() & spatial.keys()) - set(scene.relation_probabilities or ()):
        relations[name] = tuple(
            (*(j for j in row if i not in (j, k)), *(j for j in spatial[name][k] if i in (j, k)))
            for k, row in enumerate(relations[name])
        )
    return replace(scene, relations=relations)


def linked(scene: SceneGraph, subject: int, relation: str, target: int, holds: bool, words: Vocabulary) -> SceneGraph:
    """Return the scene with one relation stated or denied. A denial takes the place of the detector's probability."""
    is_from_boxes = relation in OPPOSITE and relation in words.measured  # so only the stated pairs are stored
    if is_from_boxes and not holds:
        relation, holds = OPPOSITE[relation], True
    entries = [(subject, relation, target, holds)]
    if holds and (other := OPPOSITE.get(relation)):
        entries += [(target, other, subject, True), (subject, other, target, False), (target, relation, subject, False)]
    elif holds:
        entries += [(i, relation, j, False) for i, j in _rivals(scene, subject, relation, target)]
    relations, shares = dict(scene.relations), dict(scene.relation_probabilities or {})
    for i, name, j, is_so in entries:
        rows = relations.get(name) or (((),) * len(scene.objects) if is_from_boxes else scene.related(name))
        chances = shares.get(name) or tuple((1.0,) * len(row) for row in rows)
        row = dict(zip(rows[j], chances[j], strict=True)) | {i: float(is_so)}
        if name in shares or is_from_boxes:
            shares[name] = (*chances[:j], tuple(row.values()), *chances[j + 1 :])
        elif not is_so:
            del row[i]
        relations[name] = (*rows[:j], tuple(row), *rows[j + 1 :])
    return replace(scene, relations=relations, relation_probabilities=shares or None)


def _rivals(scene: SceneGraph, subject: int, relation: str, target: int) -> list[tuple[int, int]]:
    """Return the pairs that a detector showed in the place of this one, as another colour would be.

    A thing is on one thing, and has one wearer or holder.
    """
    end = {"on": 0, "of": 0, "wearing": 1, "holding": 1}.get(relation)
    if end is None or relation not in scene.relations:
        return []
    shown = [(i, j) for i, _, j, probability in scene.links(relation) if EVEN <= probability < 1]
    return [] if (subject, target) in shown else [pair for pair in shown if pair[end] == (subject, target)[end]]
