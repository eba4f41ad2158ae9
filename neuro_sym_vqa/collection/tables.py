"""The fact tables that queries read: the objects, relations and attributes of an index's scenes, as plain columns.

They are derived from the scenes, and are built again whenever the evaluator or the vocabulary changes.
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
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.relations import RELATIONS, relate_boxes
from neuro_sym_vqa.scene.vocabulary import Vocabulary

OBJECTS = "objects"
"""The table with a row for each object."""
LINKS = "relations"
"""The table with a row for each stated relation between two objects."""
ALTERNATIVES = "alternatives"
"""The table with a row for each possible value of an uncertain attribute."""
SUMMARIES = "summaries"
"""The table with a row for each scene."""

BOX_COLUMNS = ("x_min", "y_min", "width", "height")
WHOLE_PICTURE = -1
"""In the table of alternatives, the `object` of an attribute of the whole picture."""

_COLUMNS: Mapping[str, Mapping[str, pa.DataType]] = {
    OBJECTS: {
        "id": pa.string(),
        "object": pa.int16(),
        "score": pa.float64(),
        "is_shown": pa.bool_(),
        **dict.fromkeys(BOX_COLUMNS, pa.float64()),
    },
    LINKS: {
        "id": pa.string(),
        "subject": pa.int16(),
        "relation": pa.string(),
        "object": pa.int16(),
        "probability": pa.float64(),
    },
    ALTERNATIVES: {"object": pa.int16(), "attribute": pa.string(), "value": pa.string(), "probability": pa.float64()},
    SUMMARIES: {
        "id": pa.string(),
        "revision": pa.string(),
        "objects": pa.int16(),
        "relations": pa.string(),
        "width": pa.float64(),
        "height": pa.float64(),
        "is_warned": pa.bool_(),
        "is_placed": pa.bool_(),
        "is_unusual": pa.bool_(),
        "is_uncertain": pa.bool_(),
    },
}
"""Every table also has `scene`, the scene's row in its part. Objects and summaries have a column for each attribute."""

TABLES = tuple(_COLUMNS)
GROUPED_BY = {LINKS: "relation", ALTERNATIVES: "attribute"}
"""A query needs the rows of only a few values of these columns, so each value has its own row group."""

Tables = Mapping[str, pa.Table]
_Row = tuple[str, dict[str, Any]]  # the name of a table, and a row of it


def stored_attributes(vocabulary: Vocabulary) -> list[str]:
    """Return the attributes of objects that an index has columns for."""
    attributes = [NAME, *vocabulary.attributes]
    if vocabulary.mixed_attributes:
        attributes.append(ANY_ATTRIBUTE)
    return list(dict.fromkeys(attributes))


def attribute_column(attribute: str) -> str:
    """Return the name of an attribute's column. The prefix keeps an attribute such as "height" apart from the box's."""
    return NAME if attribute == NAME else f"attr_{attribute}"


def encode_label(label: Label) -> str:
    """Return a label as text: one value as it is, no value as empty text, and several as a JSON list."""
    if not label:
        return ""
    is_plain = len(label) == 1 and label[0][:1] not in ("", "[")
    return label[0] if is_plain else json.dumps(label, ensure_ascii=False)


def decode_label(text: str) -> Label:
    """Return the label that `encode_label` was given."""
    if text.startswith("["):
        return tuple(json.loads(text))
    return (text,) if text else ()


def build_tables(scenes: Iterable[SceneGraph], keys: pa.Table, vocabulary: Vocabulary) -> Tables:
    """Return the fact tables of these scenes. `keys` has the `id` and the `revision` of each scene."""
    rows = defaultdict[str, list[dict[str, Any]]](list)
    for number, (scene, key) in enumerate(zip(scenes, keys.select(["id", "revision"]).to_pylist(), strict=True)):
        table = SceneTable(vocabulary.respelt(scene.cropped()), vocabulary)
        facts = [*_object_rows(table), *_link_rows(table.scene), *_alternative_rows(table)]
        for name, row in (*facts, _summary_row(table, facts)):
            rows[name].append(row | key | {"scene": number})
    attribute_columns = {
        OBJECTS: [*map(attribute_column, stored_attributes(vocabulary))],
        SUMMARIES: sorted({name for row in rows[SUMMARIES] for name in row} - {*_COLUMNS[SUMMARIES], "scene"}),
    }
    schemas = {
        name: pa.schema({**columns, **dict.fromkeys(attribute_columns.get(name, ()), pa.string()), "scene": pa.int32()})
        for name, columns in _COLUMNS.items()
    }
    return {name: pa.Table.from_pylist(rows[name], schema) for name, schema in schemas.items()}


def _picture_attributes(scene: SceneGraph) -> tuple[str, ...]:
    return (*scene.properties, ANY_ATTRIBUTE) if scene.properties else ()


def _stored_label(table: SceneTable, code: int) -> str | None:
    """Return the text to store for the label with this code, or None if the label is unknown."""
    return None if code == UNKNOWN else encode_label(table.labels.values[code])


def _object_rows(table: SceneTable) -> Iterator[_Row]:
    shown = high(table.is_shown()).tolist()
    scores = table.scores().tolist()
    codes = {attribute_column(name): table.attribute(name).tolist() for name in stored_attributes(table.vocabulary)}
    for index, box in enumerate(table.boxes().T[: len(table.scene.objects)].tolist()):
        row = {
            "object": index,
            "score": scores[index],
            "is_shown": shown[index],
            **dict(zip(BOX_COLUMNS, box, strict=True)),
        }
        yield OBJECTS, row | {name: _stored_label(table, column[index]) for name, column in codes.items()}


def _link_rows(scene: SceneGraph) -> Iterator[_Row]:
    """Yield the scene's relations. Directions are left out, since they hold for half of all the pairs."""
    relations = [name for name in scene.relations if not is_direction(name)]
    for subject, name, target, probability in scene.links(*relations):
        yield LINKS, {"subject": subject, "relation": name, "object": target, "probability": probability}


def _alternative_rows(table: SceneTable) -> Iterator[_Row]:
    """Yield the possible values of each attribute that is uncertain, for the objects and then for the picture."""

    def rows(attribute: str, alternatives: Alternatives | None, is_of_picture: bool) -> Iterator[_Row]:
        if alternatives is None:
            return
        is_in_doubt = np.isin(alternatives.rows, alternatives.rows[is_uncertain(alternatives.probabilities)])
        for index, code, probability in zip(*(array[is_in_doubt].tolist() for array in alternatives), strict=True):
            owner = {"object": WHOLE_PICTURE if is_of_picture else index, "attribute": attribute}
            yield ALTERNATIVES, owner | {"value": _stored_label(table, code), "probability": probability}

    for name in stored_attributes(table.vocabulary):
        yield from rows(name, table.alternatives(name), is_of_picture=False)
    for name in _picture_attributes(table.scene):
        yield from rows(name, table.picture_alternatives(name), is_of_picture=True)


def _summary_row(table: SceneTable, facts: Sequence[_Row]) -> _Row:
    """Return the scene's summary. `facts` are its rows in the other tables."""
    scene = table.scene
    is_partly_known = table.crowd_mask is not None or any(thing.unknown for thing in scene.objects)
    has_doubtful_facts = any(row["probability"] < 1 for name, row in facts if name != OBJECTS)
    return SUMMARIES, {
        "objects": len(scene.objects),
        "relations": json.dumps([sorted(scene.relations), scene.is_labelled]),
        "width": scene.image_size[0],
        "height": scene.image_size[1],
        "is_warned": bool(scene.warning),
        "is_placed": _has_own_directions(scene, table.vocabulary),
        # The tables leave out too much of such a scene, so every query loads it.
        "is_unusual": is_partly_known or bool(scene.warning),
        "is_uncertain": has_doubtful_facts or bool(is_uncertain(table.scores()[: len(scene.objects)]).any()),
        **{
            attribute_column(name): _stored_label(table, table.picture_attribute(name)[0])
            for name in _picture_attributes(scene)
        },
    }


def _has_own_directions(scene: SceneGraph, vocabulary: Vocabulary) -> bool:
    """Return whether a scene's directions come from positions, depths or labels, and not from its boxes."""
    if vocabulary.partial_relations:
        return any(map(is_direction, scene.relations))
    by_boxes = relate_boxes(boxes_of(scene))
    return any(scene.related(direction) != by_boxes[direction] for direction in RELATIONS)
