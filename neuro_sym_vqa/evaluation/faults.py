"""The faults in a detected scene, and the scene as it would be with some of them repaired."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from neuro_sym_vqa.evaluation.object_matches import Matching, boxes_beside
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph, spatial_relations
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.relations import RELATIONS

MISSED, FALSE, RELATION = "missed object", "false object", "wrong relation"

_ON_IT = 0.3  # of a box


class Fault(NamedTuple):
    name: str
    detail: str
    objects: tuple[int, ...]
    fields: tuple[str, ...] = ()
    """The attribute, or the two relations, that are wrong."""
    scene: Literal["true", "detected", None] = None
    """Whose `objects` they are. With None they are detected ones, and the fault is as much about their true twins."""


def find_faults(matching: Matching) -> list[Fault]:
    true, found, index = matching.truth.objects, matching.detected.objects, matching.true_index
    missed = sorted(set(range(len(true))) - set(index.values()))
    faults = [Fault(MISSED, f"the {true[i].name} was missed", (i,), scene="true") for i in missed]
    faults += [Fault(FALSE, _why_false(matching, j), (j,)) for j in matching.detected.evident() if j not in index]
    for j, i in index.items():
        for name, real, seen in matching.compared(true[i], found[j]):
            if real != seen:
                faults.append(
                    Fault(
                        f"wrong {name}", f"the {true[i].name} was seen as {seen or 'none'}, not {real}", (j,), (name,)
                    )
                )
    for a, b, axis in matching.wrong_relations:
        detail = f"{' and '.join(axis)} are wrong between the {true[index[a]].name} and the {true[index[b]].name}"
        faults.append(Fault(RELATION, detail, (a, b), axis))
    return faults


def _why_false(matching: Matching, j: int) -> str:
    """A false object is often a box on a real one, and the picture shows that."""
    truth, seen = matching.truth, matching.detected.objects[j].name
    box = boxes_beside(matching.detected, truth)[j]
    inside = [box.intersection(other).area / (box.area or 1) for other in boxes_of(truth)]
    if max(inside, default=0) < _ON_IT:
        return f"a {seen} was seen where the true scene has nothing"
    # A helmet lies on a person, and is no second box of theirs.
    name = matching.detected.objects[j].values(NAME)
    inside = [share * (own.values(NAME) == name) for share, own in zip(inside, truth.objects, strict=True)]
    if max(inside) < _ON_IT:
        return f"a {seen} was seen where the true scene has none"
    i = inside.index(max(inside))
    how = "a second box" if i in matching.true_index.values() else "a box that fits badly"
    return f"{how} on the {truth.objects[i].name} was taken for a {seen} of its own"


Trial = tuple[int, tuple[Fault, ...]]
"""The place of a wrong result, and the faults to repair for it."""


def needed_faults(
    every: Sequence[tuple[Fault, ...]], working: Callable[[Sequence[Trial]], list[Trial]]
) -> list[list[Fault]]:
    """Return, of each wrong result's faults, one that mends it alone; or else all, less each that is not needed.

    `working` keeps the trials that give the right result.
    """
    faults = dict(enumerate(every))
    alone = dict(reversed(working([(i, (fault,)) for i, own in faults.items() for fault in own])))
    several = dict(working([(i, own) for i, own in faults.items() if i not in alone and len(own) > 1]))
    shrinking = several
    while shrinking:
        trials = [(i, own[:k] + own[k + 1 :]) for i, own in shrinking.items() if len(own) > 2 for k in range(len(own))]
        several = several | (shrinking := dict(working(trials)))
    return [list(alone.get(i) or several.get(i, ())) for i in faults]


def repaired(matching: Matching, faults: Sequence[Fault]) -> SceneGraph:
    """The detected scene with these faults repaired and all its others kept."""
    truth, scene = matching.truth, matching.detected
    objects, true_index = dict(enumerate(scene.objects)), dict(matching.true_index)
    corrected: set[tuple[str, frozenset[int]]] = set()

    def true_object(i: int) -> SceneObject:
        thing, (width, height) = truth.objects[i], scene.image_size
        pixel = thing.pixel[0] * width / truth.image_size[0], thing.pixel[1] * height / truth.image_size[1]
        return replace(thing, pixel=pixel, box=None if thing.position else boxes_of(truth, scene.image_size)[i])

    for name, _, indices, fields, _ in faults:
        first = indices[0]
        if name == MISSED:
            key = len(scene.objects) + first
            objects[key], true_index[key] = true_object(first), first
        elif name == FALSE:
            del objects[first]
        elif name == RELATION:
            corrected |= {(relation, frozenset(indices)) for relation in fields}
            for j in indices:  # neural reasoners read positions, not the relation lists
                twin = true_object(true_index[j])
                objects[j] = replace(
                    objects[j], position=twin.position, pixel=twin.pixel, box=twin.box or objects[j].box
                )
        else:
            value = truth.objects[true_index[first]].values(fields[0])[0]
            renamed = objects[first].having(fields[0], value)
            counts = renamed.score is None or renamed.score >= scene.threshold_of(renamed)
            objects[first] = replace(renamed, probabilities=None, score=renamed.score if counts else None)
    keys = list(objects)[:MAX_OBJECTS]
    by_position = spatial_relations([objects[key] for key in keys])

    seen, real = ({name: own.related(name) for name in RELATIONS} for own in (scene, truth))

    def holds(relation: str, m: int, n: int) -> bool:
        a, b = keys[m], keys[n]
        if max(a, b) < len(scene.objects) and (relation, frozenset((a, b))) not in corrected:
            return b in seen[relation][a]
        if a in true_index and b in true_index:
            return true_index[b] in real[relation][true_index[a]]
        return n in by_position[relation][m]

    places = range(len(keys))
    relations = {r: tuple(tuple(n for n in places if holds(r, m, n)) for m in places) for r in RELATIONS}
    return replace(scene, objects=tuple(objects[key] for key in keys), relations=relations, relation_probabilities=None)
