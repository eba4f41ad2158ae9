"""Detection faults: listing those in a scene, repairing some of them, and finding the ones behind a wrong answer.

Throughout, `i` indexes the true scene's objects and `j` the detected scene's.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from neuro_sym_vqa.evaluation.object_matches import Matching, boxes_in_true_frame
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph, spatial_relations
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import RELATIONS

MISSED_OBJECT = "missed object"
FALSE_OBJECT = "false object"
WRONG_RELATION = "wrong relation"

_MIN_COVERAGE = 0.3  # A false box lies on a true object if at least this fraction of it is inside that object's box.


class Fault(NamedTuple):
    """One difference between a detected scene and the true one.

    Attributes:
        name: The kind of fault, such as "missed object" or "wrong color".
        detail: A description of it for the user.
        objects: The indices of the objects involved.
        fields: The attribute, or the two opposite relations, that are wrong.
        scene: The scene that `objects` indexes. With None it is the detected scene, and the fault concerns the
            matched true objects as well.
    """

    name: str
    detail: str
    objects: tuple[int, ...]
    fields: tuple[str, ...] = ()
    scene: Literal["true", "detected", None] = None


def find_faults(matching: Matching) -> list[Fault]:
    """Return every missed object, false object, wrong attribute and wrong relation in a detected scene."""
    true, detected = matching.truth.objects, matching.detected.objects
    true_index = matching.true_index
    missed = sorted(set(range(len(true))) - set(true_index.values()))
    faults = [Fault(MISSED_OBJECT, f"the {true[i].name} was missed", (i,), scene="true") for i in missed]
    for j in matching.detected.evident():
        if j not in true_index:
            faults.append(Fault(FALSE_OBJECT, _describe_false_object(matching, j), (j,)))
    for j, i in true_index.items():
        for attribute, true_value, detected_value in matching.compared(true[i], detected[j]):
            if true_value != detected_value:
                detail = f"the {true[i].name} was seen as {detected_value or 'none'}, not {true_value}"
                faults.append(Fault(f"wrong {attribute}", detail, (j,), (attribute,)))
    for first, second, axis in matching.wrong_relations:
        first_name, second_name = true[true_index[first]].name, true[true_index[second]].name
        detail = f"{' and '.join(axis)} are wrong between the {first_name} and the {second_name}"
        faults.append(Fault(WRONG_RELATION, detail, (first, second), axis))
    return faults


def _describe_false_object(matching: Matching, j: int) -> str:
    """Say whether a false object lies on nothing, or is a duplicate or badly fitting box on a real object."""
    truth = matching.truth
    false_object = matching.detected.objects[j]
    box = boxes_in_true_frame(matching.detected, truth)[j]
    coverage = [box.intersection(true_box).area / (box.area or 1) for true_box in boxes_of(truth)]
    if max(coverage, default=0) < _MIN_COVERAGE:
        return f"a {false_object.name} was seen where the true scene has nothing"
    # Only objects of the same name count from here on: a helmet lies on a person, but is not a second box of theirs.
    name = false_object.values(NAME)
    coverage = [
        fraction if thing.values(NAME) == name else 0 for fraction, thing in zip(coverage, truth.objects, strict=True)
    ]
    if max(coverage) < _MIN_COVERAGE:
        return f"a {false_object.name} was seen where the true scene has none"
    i = coverage.index(max(coverage))
    box_kind = "a second box" if i in matching.true_index.values() else "a box that fits badly"
    return f"{box_kind} on the {truth.objects[i].name} was taken for a {false_object.name} of its own"


RepairTrial = tuple[int, tuple[Fault, ...]]
"""The index of a wrong result, and the faults to try repairing for it."""


def minimal_faults(
    all_faults: Sequence[tuple[Fault, ...]], keep_successful: Callable[[Sequence[RepairTrial]], list[RepairTrial]]
) -> list[list[Fault]]:
    """Return, for each wrong result, a minimal set of faults whose repair makes it right.

    That is the first fault that is enough alone. Failing that, it starts from all the faults and drops, one at a time,
    those that are not needed. It is empty if repairing them all does not help.

    Args:
        all_faults: For each wrong result, all the faults in its scene.
        keep_successful: Returns those of a batch of trials that give the right result, in their order.
    """
    single_trials = [(row, (fault,)) for row, faults in enumerate(all_faults) for fault in faults]
    single = dict(reversed(keep_successful(single_trials)))  # Reversed, so that the first success is the one kept.
    full_trials = [(row, faults) for row, faults in enumerate(all_faults) if row not in single and len(faults) > 1]
    several = dict(keep_successful(full_trials))
    shrunk = dict(several)
    while shrunk:
        leave_one_out = [
            (row, faults[:dropped] + faults[dropped + 1 :])
            for row, faults in shrunk.items()
            if len(faults) > 2
            for dropped in range(len(faults))
        ]
        shrunk = dict(keep_successful(leave_one_out))
        several.update(shrunk)
    return [list(single.get(row) or several.get(row, ())) for row in range(len(all_faults))]


def repair_scene(matching: Matching, faults: Sequence[Fault]) -> SceneGraph:
    """Return the detected scene with these faults repaired and all its others kept."""
    truth, scene = matching.truth, matching.detected
    # An object's key is its index in the detected scene. Restored objects get keys beyond those.
    objects = dict(enumerate(scene.objects))
    true_index = dict(matching.true_index)
    corrected_relations: set[tuple[str, frozenset[int]]] = set()
    for fault in faults:
        index = fault.objects[0]
        if fault.name == MISSED_OBJECT:
            key = len(scene.objects) + index
            objects[key] = _true_object_in_detected_frame(matching, index)
            true_index[key] = index
        elif fault.name == FALSE_OBJECT:
            del objects[index]
        elif fault.name == WRONG_RELATION:
            corrected_relations |= {(relation, frozenset(fault.objects)) for relation in fault.fields}
            for j in fault.objects:  # Neural reasoners read positions, not the lists of relations.
                true = _true_object_in_detected_frame(matching, true_index[j])
                box = true.box or objects[j].box
                objects[j] = replace(objects[j], position=true.position, pixel=true.pixel, box=box)
        else:
            attribute = fault.fields[0]
            true_value = truth.objects[true_index[index]].values(attribute)[0]
            relabelled = objects[index].having(attribute, true_value)
            # The new class may have a higher threshold, under which the object would vanish.
            keeps_score = relabelled.score is None or relabelled.score >= scene.threshold_of(relabelled)
            objects[index] = replace(relabelled, probabilities=None, score=relabelled.score if keeps_score else None)
    objects = dict(islice(objects.items(), MAX_OBJECTS))
    relations = _repaired_relations(matching, objects, true_index, corrected_relations)
    return replace(scene, objects=tuple(objects.values()), relations=relations, relation_probabilities=None)


def _true_object_in_detected_frame(matching: Matching, i: int) -> SceneObject:
    """Return a true object with its pixel coordinates scaled to the detected scene's picture."""
    truth, size = matching.truth, matching.detected.image_size
    thing = truth.objects[i]
    pixel = thing.pixel[0] * size[0] / truth.image_size[0], thing.pixel[1] * size[1] / truth.image_size[1]
    return replace(thing, pixel=pixel, box=None if thing.position else boxes_of(truth, size)[i])


def _repaired_relations(
    matching: Matching,
    objects: dict[int, SceneObject],
    true_index: dict[int, int],
    corrected_relations: set[tuple[str, frozenset[int]]],
) -> dict[str, tuple[tuple[int, ...], ...]]:
    """Return the spatial relations among a repaired scene's objects.

    Two detected objects keep their detected relation, unless it is corrected. Any other pair gets the true relation
    if both objects have a true match, and else the one that their positions give.
    """
    keys = list(objects)
    detected_count = len(matching.detected.objects)
    by_position = spatial_relations([*objects.values()])
    detected_relations = {name: matching.detected.related(name) for name in RELATIONS}
    true_relations = {name: matching.truth.related(name) for name in RELATIONS}

    def holds(relation: str, row: int, column: int) -> bool:
        first, second = keys[row], keys[column]
        if max(first, second) < detected_count and (relation, frozenset((first, second))) not in corrected_relations:
            return second in detected_relations[relation][first]
        if first in true_index and second in true_index:
            return true_index[second] in true_relations[relation][true_index[first]]
        return column in by_position[relation][row]

    def related(relation: str, row: int) -> tuple[int, ...]:
        return tuple(column for column in range(len(keys)) if holds(relation, row, column))

    return {relation: tuple(related(relation, row) for row in range(len(keys))) for relation in RELATIONS}
