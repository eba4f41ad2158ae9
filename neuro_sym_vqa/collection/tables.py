"""The tables that queries read: the facts of an index's scenes, as plain columns.

They follow from the scenes, and are made again whenever the evaluator or the vocabulary changes.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from neuro_sym_vqa.logic.labels import UNKNOWN, Label
from neuro_sym_vqa.logic.relations import is_direction
from neuro_sym_vqa.logic.samples import is_uncertain
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.table import Alternatives
from neuro_sym_vqa.logic.values import high
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import RELATIONS, relate_boxes
from neuro_sym_vqa.scene.vocabulary import Vocabulary

OBJECTS, LINKS, RIVALS, SUMMARIES = "objects", "relations", "alternatives", "summaries"
BOX = ("x_min", "y_min", "width", "height")
WHOLE_PICTURE = -1
"""Among the alternatives, this stands in the place of an object for an attribute of the picture."""

_COLUMNS: Mapping[str, Mapping[str, pa.DataType]] = {
    OBJECTS: {"id": pa.string(), "object": pa.int16(), "score": pa.float64(), "is_shown": pa.bool_()}
    | dict.fromkeys(BOX, pa.float64()),
    LINKS: {"id": pa.string(), "subject": pa.int16(), "relation": pa.string(), "object": pa.int16()}
    | {"probability": pa.float64()},
    RIVALS: {"object": pa.int16(), "attribute": pa.string(), "value": pa.string(), "probability": pa.float64()},
    SUMMARIES: {"id": pa.string(), "revision": pa.string(), "objects": pa.int16(), "relations": pa.string()}
    | dict.fromkeys(("width", "height"), pa.float64())
    | dict.fromkeys(("is_warned", "is_placed", "is_unusual", "is_uncertain"), pa.bool_()),
}
"""Every table also has `scene`, the scene's row in its part. Objects and summaries have a column for each attribute."""

TABLES = tuple(_COLUMNS)
GROUPED_BY = {LINKS: "relation", RIVALS: "attribute"}
"""A query needs the rows of only a few values of these columns, so each value is stored by itself."""

Tables = Mapping[str, pa.Table]
_Row = tuple[str, dict[str, Any]]


def stored_attributes(vocabulary: Vocabulary) -> list[str]:
    """Return the attributes of objects that an index has columns for."""
    return list(dict.fromkeys((NAME, *vocabulary.attributes, *[ANY] * vocabulary.mixed_attributes)))


def column_of(attribute: str) -> str:
    """The prefix keeps an attribute such as "height" apart from the box's."""
    return NAME if attribute == NAME else f"attr_{attribute}"


def label_text(label: Label) -> str:
    """Return one value as it is, none as empty text, and several as a JSON list."""
    is_plain = len(label) == 1 and label[0][:1] not in ("", "[")
    return label[0] if is_plain else json.dumps(label, ensure_ascii=False) if label else ""


def label_in(text: str) -> Label:
    return tuple(json.loads(text)) if text.startswith("[") else (text,) if text else ()


def tables_of(scenes: Iterable[SceneGraph], keys: pa.Table, vocabulary: Vocabulary) -> Tables:
    """Return the tables of these scenes. `keys` has the `id` and the `revision` of each."""
    rows = defaultdict[str, list[dict[str, Any]]](list)
    for number, (scene, key) in enumerate(zip(scenes, keys.select(["id", "revision"]).to_pylist(), strict=True)):
        table = SceneTable(vocabulary.respelt(scene.cropped()), vocabulary)
        facts = [*_objects(table), *_links(table.scene), *_alternatives(table)]
        for name, row in (*facts, _summary(table, facts)):
            rows[name].append(row | key | {"scene": number})
    labelled = {
        OBJECTS: [*map(column_of, stored_attributes(vocabulary))],
        SUMMARIES: sorted({name for row in rows[SUMMARIES] for name in row} - {*_COLUMNS[SUMMARIES], "scene"}),
    }
    schemas = {
        name: pa.schema({**own, **dict.fromkeys(labelled.get(name, ()), pa.string()), "scene": pa.int32()})
        for name, own in _COLUMNS.items()
    }
    return {name: pa.Table.from_pylist(rows[name], schema) for name, schema in schemas.items()}


def _picture_attributes(scene: SceneGraph) -> tuple[str, ...]:
    return (*scene.properties, ANY) if scene.properties else ()


def _text(table: SceneTable, code: int) -> str | None:
    return None if code == UNKNOWN else label_text(table.labels.values[code])


def _objects(table: SceneTable) -> Iterator[_Row]:
    shown, scores = high(table.is_shown()).tolist(), table.scores().tolist()
    codes = {column_of(name): table.attribute(name).tolist() for name in stored_attributes(table.vocabulary)}
    for place, box in enumerate(table.boxes().T[: len(table.scene.objects)].tolist()):
        row = {"object": place, "score": scores[place], "is_shown": shown[place], **dict(zip(BOX, box, strict=True))}
        yield OBJECTS, row | {name: _text(table, own[place]) for name, own in codes.items()}


def _links(scene: SceneGraph) -> Iterator[_Row]:
    """Directions are left out, since they hold of half of all the pairs."""
    for subject, name, target, probability in scene.links(*(own for own in scene.relations if not is_direction(own))):
        yield LINKS, {"subject": subject, "relation": name, "object": target, "probability": probability}


def _alternatives(table: SceneTable) -> Iterator[_Row]:
    def rows(attribute: str, rivals: Alternatives | None, is_of_picture: bool) -> Iterator[_Row]:
        if rivals is None:
            return
        is_doubted = np.isin(rivals.rows, rivals.rows[is_uncertain(rivals.probabilities)])
        for place, code, probability in zip(*(own[is_doubted].tolist() for own in rivals), strict=True):
            owner = {"object": WHOLE_PICTURE if is_of_picture else place, "attribute": attribute}
            yield RIVALS, owner | {"value": _text(table, code), "probability": probability}

    for name in stored_attributes(table.vocabulary):
        yield from rows(name, table.alternatives(name), False)
    for name in _picture_attributes(table.scene):
        yield from rows(name, table.picture_alternatives(name), True)


def _summary(table: SceneTable, facts: Sequence[_Row]) -> _Row:
    scene = table.scene
    is_partly_known = table.many is not None or any(thing.unknown for thing in scene.objects)
    has_doubtful_facts = any(row["probability"] < 1 for name, row in facts if name != OBJECTS)
    return SUMMARIES, {
        "objects": len(scene.objects),
        "relations": json.dumps([sorted(scene.relations), scene.is_labelled]),
        "width": scene.image_size[0],
        "height": scene.image_size[1],
        "is_warned": bool(scene.warning),
        "is_placed": _is_placed(scene, table.vocabulary),
        # The tables leave out too much of such a scene, so it is always opened.
        "is_unusual": is_partly_known or bool(scene.warning),
        "is_uncertain": has_doubtful_facts or bool(is_uncertain(table.scores()[: len(scene.objects)]).any()),
        **{column_of(name): _text(table, table.picture_attribute(name)[0]) for name in _picture_attributes(scene)},
    }


def _is_placed(scene: SceneGraph, vocabulary: Vocabulary) -> bool:
    """Return whether a scene's directions come from positions, depths or labels, and not from its boxes."""
    if vocabulary.partial_relations:
        return any(map(is_direction, scene.relations))
    by_boxes = relate_boxes(boxes_of(scene))
    return any(scene.related(way) != by_boxes[way] for way in RELATIONS)
