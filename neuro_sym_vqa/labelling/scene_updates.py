"""Single changes to a scene graph: setting a value or a relation, and adding or moving an object.

Each function returns a new scene, and names objects by their indices. `corrections` calls them for each statement.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import viewpoint_of
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD, SceneGraph, spatial_relations
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary

# The end of a (subject, object) pair that has only one partner. A thing is on one thing, and has one wearer or holder.
_EXCLUSIVE_END = {"on": 0, "of": 0, "wearing": 1, "holding": 1}


def replace_object(scene: SceneGraph, index: int, thing: SceneObject) -> SceneGraph:
    """Return the scene with `thing` as the object at `index`."""
    return replace(scene, objects=(*scene.objects[:index], thing, *scene.objects[index + 1 :]))


def set_values(scene: SceneGraph, index: int, attribute: str, values: Sequence[str]) -> SceneGraph:
    """Return the scene in which an object certainly exists, and has just these values for an attribute or its name.

    No values remove the attribute. On a photograph, a value that is removed keeps a probability of 0.
    """
    thing = scene.objects[index]
    probabilities: dict[str, Mapping[str, float]] = dict(thing.probabilities or {})
    probabilities.pop(attribute, None)
    if not values and thing.embedding and thing.values(attribute):
        probabilities[attribute] = dict.fromkeys(thing.values(attribute), 0.0)
    if not values and attribute in thing.label:  # Without a part of its class, only the noun says what it is.
        thing = thing.having(NAME, thing.noun)
    is_resized = attribute == "size" and attribute in thing.label and tuple(values) != thing.values(attribute)
    if attribute == NAME:
        thing = thing.having(NAME, values[0])
    else:
        thing = replace(thing, facts={**thing.facts, attribute: tuple(values)})
    thing = replace(thing, score=None, probabilities=probabilities or None)
    if is_resized and thing.position and thing.box:  # It stays on the same spot, and only its centre's height changes.
        height = viewpoint_of(scene).moved(thing, thing.box, scene).point[2]
        thing = replace(thing, position=(*thing.position[:2], height))
    return replace_object(scene, index, thing)


def add_object(scene: SceneGraph, label: Mapping[str, Any], box: Box) -> SceneGraph:
    """Return the scene with a new last object, which has no relations but its directions."""
    thing = viewpoint_of(scene).moved(SceneObject(box=box, **label), box, scene)
    relations = {name: (*rows, ()) for name, rows in scene.relations.items()}
    probabilities = scene.relation_probabilities
    if probabilities:
        probabilities = {name: (*rows, ()) for name, rows in probabilities.items()}
    extended = replace(
        scene, objects=(*scene.objects, thing), relations=relations, relation_probabilities=probabilities
    )
    return _recompute_directions(extended, len(scene.objects))


def move_object(scene: SceneGraph, index: int, box: Box) -> SceneGraph:
    """Return the scene with an object in another box. Its position and its directions follow."""
    if box == scene.objects[index].box:
        return scene
    moved = viewpoint_of(scene).moved(scene.objects[index], box, scene)
    return _recompute_directions(replace_object(scene, index, moved), index)


def _recompute_directions(scene: SceneGraph, index: int) -> SceneGraph:
    """Recompute the stored directions between one object and the others, but for those that have probabilities."""
    computed = spatial_relations(scene.objects)
    relations = dict(scene.relations)
    for name in (relations.keys() & computed.keys()) - set(scene.relation_probabilities or ()):
        rows = []
        for target, subjects in enumerate(relations[name]):
            unaffected = [subject for subject in subjects if index not in (subject, target)]
            recomputed = [subject for subject in computed[name][target] if index in (subject, target)]
            rows.append((*unaffected, *recomputed))
        relations[name] = tuple(rows)
    return replace(scene, relations=relations)


def set_relation(
    scene: SceneGraph, subject: int, relation: str, target: int, holds: bool, vocabulary: Vocabulary
) -> SceneGraph:
    """Return the scene with one relation stated or denied, along with what follows from that.

    Where the detector gave the relation a probability, a denial replaces it with 0.
    """
    is_measured = relation in OPPOSITE and relation in vocabulary.measured  # Then only the stated pairs are stored.
    if is_measured and not holds:
        relation, holds = OPPOSITE[relation], True
    relations = dict(scene.relations)
    probabilities = dict(scene.relation_probabilities or {})
    for first, name, second, is_true in _implied_links(scene, subject, relation, target, holds):
        # Row `second` lists the subjects that have the relation to that object.
        empty_rows = ((),) * len(scene.objects)
        rows = relations.get(name) or (empty_rows if is_measured else scene.related(name))
        probability_rows = probabilities.get(name) or tuple((1.0,) * len(row) for row in rows)
        by_subject = dict(zip(rows[second], probability_rows[second], strict=True))
        by_subject[first] = float(is_true)
        if name in probabilities or is_measured:
            new_row = tuple(by_subject.values())
            probabilities[name] = (*probability_rows[:second], new_row, *probability_rows[second + 1 :])
        elif not is_true:
            del by_subject[first]
        relations[name] = (*rows[:second], tuple(by_subject), *rows[second + 1 :])
    return replace(scene, relations=relations, relation_probabilities=probabilities or None)


def _implied_links(
    scene: SceneGraph, subject: int, relation: str, target: int, holds: bool
) -> list[tuple[int, str, int, bool]]:
    """Return the link itself, and those that it implies or rules out, as (subject, relation, object, holds)."""
    links = [(subject, relation, target, holds)]
    if not holds:
        return links
    if opposite := OPPOSITE.get(relation):
        links.append((target, opposite, subject, True))
        links.append((subject, opposite, target, False))
        links.append((target, relation, subject, False))
    else:
        links += [
            (first, relation, second, False) for first, second in _displaced_pairs(scene, subject, relation, target)
        ]
    return links


def _displaced_pairs(scene: SceneGraph, subject: int, relation: str, target: int) -> list[tuple[int, int]]:
    """Return the detector's pairs that stating this one replaces, as stating a colour replaces the detected colour."""
    end = _EXCLUSIVE_END.get(relation)
    if end is None or relation not in scene.relations:
        return []
    stated = (subject, target)
    detected = [
        (first, second)
        for first, _, second, probability in scene.links(relation)
        if DEFAULT_THRESHOLD <= probability < 1
    ]
    return [] if stated in detected else [pair for pair in detected if pair[end] == stated[end]]
