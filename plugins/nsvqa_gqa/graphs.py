"""Reading GQA's scene graphs.

GQA does not say which attribute a value such as "red" belongs to, so all go under one. Only the labelled relations are
stored, and none is computed from the boxes.
"""

import sys
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import msgspec

from neuro_sym_vqa import Box, NsvqaError, SceneGraph, SceneObject
from neuro_sym_vqa.toolkit.datasets import stream_json
from neuro_sym_vqa.toolkit.files import located
from neuro_sym_vqa.toolkit.scenes import is_too_crowded

_UNTYPED_ATTRIBUTE = "attribute"


class _Relation(msgspec.Struct):
    name: str
    object: str | int


class _Object(msgspec.Struct):
    name: str
    x: float
    y: float
    w: float
    h: float
    attributes: list[str] = []
    relations: list[_Relation] | dict[str, _Relation] = []  # GQA's documentation shows a dict.


class _Graph(msgspec.Struct):
    width: int
    height: int
    objects: dict[str, _Object]
    location: str | None = None
    weather: str | None = None


@lru_cache(maxsize=1 << 14)
def normalize_label(text: str) -> str:
    """Return a name, value or answer in lower case, with single spaces and no final full stop. Results are cached."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split()).removesuffix(".")


def picture_name(image_id: str | int) -> str:
    """Return the file name of a picture. It is interned, since many questions have the same picture."""
    return sys.intern(f"{image_id}.jpg")


def read_graphs(file: Path) -> Iterator[SceneGraph]:
    """Yield the scene of each graph in a file, leaving out any with too many objects."""
    for image_id, graph in stream_json(file, _Graph, "graphs"):
        if not is_too_crowded(picture_name(image_id), len(graph.objects)):
            with located(f"{file}, picture {image_id}"):
                yield _to_scene(image_id, graph)


def _to_scene(image_id: str, graph: _Graph) -> SceneGraph:
    if min(graph.width, graph.height) < 1:
        raise NsvqaError("Its width and height must be at least 1.")
    indices = {key: i for i, key in enumerate(graph.objects)}
    # relations[name][target] lists the objects that are in that relation to the object `target`.
    relations: dict[str, list[list[int]]] = {}
    objects = []
    for i, thing in enumerate(graph.objects.values()):
        properties = {_UNTYPED_ATTRIBUTE: tuple(map(normalize_label, thing.attributes))}
        box = Box(thing.x, thing.y, thing.w, thing.h)
        objects.append(SceneObject(name=normalize_label(thing.name), box=box, properties=properties))
        outgoing = thing.relations.values() if isinstance(thing.relations, dict) else thing.relations
        for relation in outgoing:
            target = indices.get(str(relation.object))
            if target is None:
                raise NsvqaError(f"The {thing.name} is {relation.name} object {relation.object}, which is not there.")
            name = normalize_label(relation.name)
            if name not in relations:
                relations[name] = [[] for _ in indices]
            relations[name][target].append(i)
    scene_attributes = {"location": graph.location, "weather": graph.weather}
    return SceneGraph(
        image=picture_name(image_id),
        objects=tuple(objects),
        relations={name: tuple(map(tuple, rows)) for name, rows in relations.items()},
        image_size=(graph.width, graph.height),
        properties={name: (value,) for name, value in scene_attributes.items() if value},
    )
