"""The JSON schema of one scene, and its conversion to and from `SceneGraph`.

Format 1 is CLEVR's. Format 2 adds object names, arbitrary attributes and relations, and embeddings.
"""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from neuro_sym_vqa.defaults import DETECTOR
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE, DEFAULT_THRESHOLD, SceneGraph, spatial_relations
from neuro_sym_vqa.scene.objects import ATTRIBUTES, NO_PROPERTIES, Point, SceneObject, freeze_properties
from neuro_sym_vqa.scene.relations import DIRECTIONS, RELATIONS
from neuro_sym_vqa.storage.files import escape_file_name

_Pixels = Annotated[int, msgspec.Meta(gt=0, lt=1_000_000)]
_Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]
_AttributeValues = dict[str, tuple[str, ...] | str]


class ObjectLabels(msgspec.Struct, gc=False, omit_defaults=True):
    """The fields of an object's record that say what it is: CLEVR's four attributes, or a name and any others."""

    color: str | None = None
    shape: str | None = None
    size: str | None = None
    material: str | None = None
    name: Any = None
    attributes: Any = None


class ObjectRecord(ObjectLabels, gc=False):
    """One object as a scene file has it: its labels, where it is, and a detector's scores."""

    pixel_coords: tuple[float | tuple[float, ...], ...] | None = None
    position: Point | None = msgspec.field(name="3d_coords", default=None)
    rotation: float | None = None
    bbox: tuple[float, float, float, float] | None = None
    score: float | None = None
    probabilities: dict[str, dict[str, float]] | None = None
    embedding: Any = None
    unknown: tuple[str, ...] = msgspec.field(name="unknown_attributes", default=())
    nsvqa_position: Any = msgspec.field(name="position", default=None)
    """The position as NS-VQA (Yi et al., 2018) writes it: how far right, how far in front, and how high."""


class SceneRecord(msgspec.Struct, gc=False, omit_defaults=True):
    """One scene as a scene file has it. `SceneGraph` says what the fields mean."""

    image_filename: str | None = None
    image_index: int | None = None
    split: str | None = None
    image_size: tuple[_Pixels, _Pixels] | None = None
    detector: str | None = None
    objects: list[ObjectRecord] | None = None
    relationships: dict[str, tuple[tuple[int, ...], ...]] | None = None
    directions: dict[str, Point] | None = None
    view: tuple[float, float, _Pixels, _Pixels] | None = None
    familiarity: _Probability | None = None
    warning: str | None = None
    relation_probabilities: dict[str, tuple[tuple[float, ...], ...]] | None = None
    attributes: Any = None
    embedded_by: str | None = None
    free_names: bool | None = None
    crowds: list[ObjectRecord] | None = None
    threshold: _Probability | None = None
    thresholds: dict[str, _Probability] | None = None
    probabilities: dict[str, dict[str, float]] | None = None
    embedding: tuple[float, ...] | None = None


def parse_attributes(attributes: object) -> _AttributeValues:
    """Return the values in a record's `attributes` field, by attribute. Raise `NsvqaError` if it is malformed.

    A plain list, as GQA has, does not say which attributes its values belong to, so they all go under "attribute".
    """
    try:
        values = msgspec.convert(attributes or {}, _AttributeValues | tuple[str, ...])
    except msgspec.ValidationError as error:
        raise NsvqaError(f'Bad \'attributes\': {error}. Write them as {{"color": ["red"]}}.') from None
    return values if isinstance(values, dict) else {"attribute": values}


def pixel_coords_of(thing: ObjectRecord) -> tuple[float, ...] | None:
    """Return an object's x and y in pixels, and its depth if it has one, from `pixel_coords` or its box's centre.

    Returns None if it has neither. Raises `NsvqaError` if any of its coordinates is malformed, huge or not finite.
    """
    coords: Any = thing.pixel_coords or (Box(*thing.bbox).centre if thing.bbox else None)
    if coords and (not 2 <= len(coords) <= 3 or tuple in map(type, coords)):
        raise NsvqaError("'pixel_coords' must be x, y and perhaps depth. Mend them.")
    numbers = (*(coords or ()), *(thing.position or ()), *(thing.bbox or ()), thing.rotation or 0)
    if not sum(map(abs, numbers)) < 1e9:  # Written with `not`, so that NaN fails too.
        raise NsvqaError("An object's coordinates are not finite numbers of a usable size. Mend them.")
    return coords


def scene_from_record(record: SceneRecord) -> SceneGraph:
    """Return the scene in a record. If it has no `relationships` field, spatial relations are computed."""
    objects = tuple(map(_object_from_record, record.objects or ()))
    return SceneGraph(
        image=record.image_filename or "",
        objects=objects,
        relations=dict(spatial_relations(objects)) if record.relationships is None else record.relationships,
        image_size=record.image_size or CLEVR_IMAGE_SIZE,
        image_index=record.image_index,
        detector=record.detector,
        view=Box(*record.view) if record.view else None,
        familiarity=1.0 if record.familiarity is None else record.familiarity,
        warning=record.warning,
        relation_probabilities=record.relation_probabilities,
        properties=freeze_properties(parse_attributes(record.attributes)) if record.attributes else NO_PROPERTIES,
        embedded_by=record.embedded_by,
        free_names=record.free_names,
        crowds=tuple(map(_object_from_record, record.crowds or ())),
        threshold=_default_threshold(record) if record.threshold is None else record.threshold,
        thresholds=record.thresholds,
        probabilities=record.probabilities,
        embedding=record.embedding,
    )


def _default_threshold(record: SceneRecord) -> float:
    """Return the score threshold for a record that states none.

    Older files from the built-in detector state none, but hold only the objects that passed the detector's own
    threshold. All of those must count, so the threshold is lowered to the lowest score.
    """
    if record.detector != DETECTOR:
        return DEFAULT_THRESHOLD
    return min([DEFAULT_THRESHOLD, *(thing.score or 1 for thing in record.objects or ())])


def _object_from_record(record: ObjectRecord) -> SceneObject:
    coords = pixel_coords_of(record)
    if not coords:
        raise NsvqaError("An object has no place. Give it a 'bbox' or 'pixel_coords'.")
    try:
        embedding = record.embedding and msgspec.convert(record.embedding, tuple[float, ...])
    except msgspec.ValidationError as error:
        raise NsvqaError(f"Bad 'embedding': {error}. Write it as a list of numbers.") from None
    facts = dict(freeze_properties(parse_attributes(record.attributes))) if record.attributes else {}
    for attribute in ATTRIBUTES:
        if value := getattr(record, attribute):
            facts[attribute] = tuple(dict.fromkeys((value, *facts.get(attribute, ()))))
    return SceneObject(
        name=str(record.name or ""),
        facts=facts,
        position=record.position,
        pixel=(coords[0], coords[1]),
        depth=coords[2] if len(coords) == 3 and math.isfinite(coords[2]) else None,
        rotation=record.rotation,
        box=Box(*record.bbox) if record.bbox else None,
        score=record.score,
        probabilities=record.probabilities,
        embedding=embedding,
        unknown=record.unknown,
    )


def fits_clevr_format(scene: SceneGraph) -> bool:
    """Return whether format 1 can hold the scene without losing anything."""
    has_clevr_objects = all(
        thing.position and not (thing.is_named or _extra_attributes(thing) or thing.embedding)
        for thing in scene.objects
    )
    extras = scene.properties, scene.relation_probabilities, scene.embedded_by, scene.free_names, scene.crowds
    return has_clevr_objects and set(scene.relations) == set(RELATIONS) and not any(extras)


def scene_to_record(scene: SceneGraph, index: int | None, split: str | None) -> SceneRecord:
    """Return a scene's record. `index` is the `image_index` for a format 1 scene that has none of its own."""
    is_clevr = fits_clevr_format(scene)
    has_low_scores = any((thing.score or 1) < DEFAULT_THRESHOLD for thing in scene.objects)
    return SceneRecord(
        image_filename=escape_file_name(scene.image),
        image_index=index if scene.image_index is None and is_clevr else scene.image_index,
        split=split,
        image_size=scene.image_size,
        detector=scene.detector,
        objects=[*map(_object_to_record, scene.objects)],
        relationships={name: scene.related(name) for name in (RELATIONS if is_clevr else scene.relations)},
        directions={**DIRECTIONS, "above": (0.0, 0.0, 1.0), "below": (0.0, 0.0, -1.0)} if is_clevr else None,
        view=scene.view and (scene.view.x, scene.view.y, round(scene.view.width), round(scene.view.height)),
        familiarity=None if scene.familiarity == 1 else scene.familiarity,
        warning=scene.warning,
        relation_probabilities=dict(scene.relation_probabilities) if scene.relation_probabilities else None,
        attributes=dict(scene.properties) or None,
        embedded_by=scene.embedded_by,
        free_names=scene.free_names,
        crowds=[*map(_object_to_record, scene.crowds)] or None,
        # With low scores even the default is written, or `_default_threshold` could lower it on reading.
        threshold=scene.threshold if scene.threshold != DEFAULT_THRESHOLD or has_low_scores else None,
        thresholds=dict(scene.thresholds) if scene.thresholds else None,
        probabilities=_as_dicts(scene.probabilities) if scene.probabilities else None,
        embedding=scene.embedding,
    )


def _object_to_record(thing: SceneObject) -> ObjectRecord:
    return ObjectRecord(
        color=thing.color or None,
        shape=thing.shape or None,
        size=thing.size or None,
        material=thing.material or None,
        name=thing.name if thing.is_named else None,
        attributes=_extra_attributes(thing) or None,
        pixel_coords=thing.pixel if thing.depth is None else (*thing.pixel, thing.depth),
        position=thing.position,
        rotation=thing.rotation,
        bbox=thing.box,
        score=thing.score,
        probabilities=None if thing.probabilities is None else _as_dicts(thing.probabilities),
        embedding=thing.embedding,
        unknown=thing.unknown,
    )


def _extra_attributes(thing: SceneObject) -> dict[str, tuple[str, ...]]:
    """Return the attributes that CLEVR's four fields cannot hold: any others, and any with several values."""
    return {name: values for name, values in thing.facts.items() if name not in ATTRIBUTES or len(values) > 1}


def _as_dicts(probabilities: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """Copy nested mappings into plain dicts, which msgspec can encode."""
    return {attribute: dict(by_value) for attribute, by_value in probabilities.items()}
