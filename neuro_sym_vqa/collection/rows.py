"""Scenes as rows of two tables: each scene whole, and the facts that a query starts from."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from neuro_sym_vqa.datasets.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.relations import is_direction
from neuro_sym_vqa.logic.sampling import is_uncertain
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.table import Alternatives
from neuro_sym_vqa.logic.values import Array, high
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import RELATIONS, relate_boxes
from neuro_sym_vqa.scene.vocabulary import Vocabulary

SCENES = pa.schema(
    {
        "id": pa.string(),
        "revision": pa.string(),
        "names": pa.list_(pa.string()),
        "boxes": pa.list_(pa.list_(pa.float32())),
        "scene": pa.string(),
        "embeddings": pa.list_(pa.list_(pa.float64())),
        "embedding": pa.list_(pa.float64()),
    }
)
FACTS = pa.schema(
    {
        "fact": pa.string(),
        "row": pa.int32(),
        "object": pa.int16(),
        "probability": pa.float64(),
        "target": pa.int16(),
        **dict.fromkeys(Box._fields, pa.float64()),
    }
)
"""`fact` begins with its kind, so that the facts of one kind stand together when they are sorted."""

SCENE = "scene="
SIZE, WARNED = "scene=size", "scene=warned"
TOLD = "scene=relations="
"""Before the names of the relations that it has, and whether it is someone's labels."""
PLACED = "scene=placed"
"""Its directions do not follow from its boxes, but from positions, depths or labels."""
UNUSUAL = "scene=unusual"
"""These facts leave out too much of it, so it is always opened."""
OBJECT, SHOWN, FAINT = "object=", "object=shown", "object=faint"
LABEL, RIVAL = "label:", "rival:"
"""Before an attribute: an object's values of it, and each value that the detector thinks possible."""
PICTURE = "picture "
"""Before either of those, for an attribute of the whole picture."""
LINK = "link="
"""Before a relation's name. The fact's object is the subject."""

_NO_BOX = Box(0, 0, 0, 0)


def scene_row(picture: str, revision: str, scene: SceneGraph) -> dict[str, Any]:
    bare = replace(scene, objects=tuple(replace(thing, embedding=None) for thing in scene.objects), embedding=None)
    return {
        "id": picture,
        "revision": revision,
        "names": [thing.name for thing in scene.objects],
        "boxes": [[*box] for box in boxes_of(scene)],
        "scene": scene_to_json(bare).decode(),
        "embeddings": [thing.embedding for thing in scene.objects],
        "embedding": scene.embedding,
    }


def scene_in(table: pa.Table, row: int) -> SceneGraph:
    scene = scene_from_json(table["scene"][row].as_py().encode())
    vectors = (own.values.to_numpy().tolist() if own.is_valid else None for own in table["embeddings"][row])
    objects = tuple(replace(o, embedding=v) if v else o for o, v in zip(scene.objects, vectors, strict=True))
    whole = table["embedding"][row].as_py() if "embedding" in table.column_names else None
    return replace(scene, objects=objects, embedding=whole and tuple(whole))


class _Fact(NamedTuple):
    name: str
    thing: int = 0
    """Its object's place in the scene."""
    probability: float = 1
    target: int = 0
    box: Box = _NO_BOX


def stored_attributes(vocabulary: Vocabulary) -> list[str]:
    """Return the attributes of objects that an index has columns for."""
    return list(dict.fromkeys((*vocabulary.attributes, NAME, *[ANY] * vocabulary.open)))


def _of_scene(scene: SceneGraph, table: SceneTable) -> Iterator[_Fact]:
    yield _Fact(SIZE, box=Box(0, 0, *scene.image_size))
    yield _Fact(TOLD + json.dumps([sorted(scene.relations), scene.is_labelled]))
    if table.vocabulary.open:
        is_placed = any(map(is_direction, scene.relations))
    else:
        by_boxes = relate_boxes(boxes_of(scene))
        is_placed = any(scene.related(way) != by_boxes[way] for way in RELATIONS)
    is_partly_known = table.many is not None or any(thing.unknown for thing in scene.objects)
    marks = {WARNED: scene.warning, UNUSUAL: is_partly_known or scene.warning, PLACED: is_placed}
    yield from (_Fact(mark) for mark, is_so in marks.items() if is_so)
    for name in (*scene.properties, ANY) if scene.properties else ():
        yield from _labels(PICTURE, name, table.picture_attribute(name), table.picture_alternatives(name), table)


def _of_objects(scene: SceneGraph, table: SceneTable) -> Iterator[_Fact]:
    shown, scores = high(table.is_shown()), table.scores()
    for i, box in enumerate(boxes_of(scene)):
        yield _Fact(SHOWN if shown[i] else FAINT, i, scores[i], box=box)
    for name in stored_attributes(table.vocabulary):
        yield from _labels("", name, table.attribute(name)[: len(scene.objects)], table.alternatives(name), table)
    for subject, name, target, probability in scene.links(*(n for n in scene.relations if not is_direction(n))):
        yield _Fact(LINK + json.dumps(name), subject, probability, target)


def _labels(
    start: str, attribute: str, codes: Array, rivals: Alternatives | None, table: SceneTable
) -> Iterator[_Fact]:
    labels = table.labels.values
    for i, code in enumerate(codes.tolist()):
        if code != NOTHING:
            yield _Fact(f"{start}{LABEL}{attribute}={json.dumps(None if code == UNKNOWN else labels[code])}", i)
    if rivals is not None:
        is_doubted = np.isin(rivals.rows, rivals.rows[is_uncertain(rivals.probabilities)])
        for i, code, probability in zip(*(own[is_doubted].tolist() for own in rivals), strict=True):
            yield _Fact(f"{start}{RIVAL}{attribute}={json.dumps(labels[code])}", i, probability)


def facts_of(scenes: Sequence[SceneGraph], vocabulary: Vocabulary) -> pa.Table:
    rows = []
    for row, detected in enumerate(scenes):
        table = SceneTable(scene := vocabulary.respelt(detected.cropped()), vocabulary)
        for name, i, probability, target, box in chain(_of_scene(scene, table), _of_objects(scene, table)):
            rows.append((name, row, i, probability, target, *box))
    columns = zip(*rows, strict=True) if rows else [()] * len(FACTS)
    return pa.table([pa.array(column, field.type) for column, field in zip(columns, FACTS, strict=True)], schema=FACTS)
