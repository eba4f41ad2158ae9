"""Scenes as JSON. Format 1 is CLEVR's; format 2 adds names, any attributes and relations, and embeddings."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import msgspec

from neuro_sym_vqa.datasets.picture_names import distinct_names, official_name
from neuro_sym_vqa.datasets.versioned_files import check_version, write_document
from neuro_sym_vqa.defaults import DETECTOR
from neuro_sym_vqa.errors import NsvqaError, located
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import (
    CLEVR_IMAGE_SIZE,
    EVEN,
    SceneGraph,
    check_object_count,
    is_too_crowded,
    spatial_relations,
)
from neuro_sym_vqa.scene.objects import ATTRIBUTES, NO_PROPERTIES, Point, SceneObject, frozen
from neuro_sym_vqa.scene.relations import DIRECTIONS, RELATIONS
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.files import read_json, storable

OPEN_FORMAT = 2

_Side = Annotated[int, msgspec.Meta(gt=0, lt=1_000_000)]
_Values = dict[str, tuple[str, ...] | str]


class _Description(msgspec.Struct, gc=False, omit_defaults=True):
    color: str | None = None
    shape: str | None = None
    size: str | None = None
    material: str | None = None
    name: Any = None
    attributes: Any = None


class ObjectRecord(_Description, gc=False):
    pixel_coords: tuple[float | tuple[float, ...], ...] | None = None
    position: Point | None = msgspec.field(name="3d_coords", default=None)
    rotation: float | None = None
    bbox: tuple[float, float, float, float] | None = None
    score: float | None = None
    probabilities: dict[str, dict[str, float]] | None = None
    embedding: Any = None
    unknown: tuple[str, ...] = msgspec.field(name="unknown_attributes", default=())
    nsvqa_position: Any = msgspec.field(name="position", default=None)
    """NS-VQA's: how far right, how far in front, and how high."""


class SceneRecord(msgspec.Struct, gc=False, omit_defaults=True):
    image_filename: str | None = None
    image_index: int | None = None
    split: str | None = None
    image_size: tuple[_Side, _Side] | None = None
    detector: str | None = None
    objects: list[ObjectRecord] | None = None
    relationships: dict[str, tuple[tuple[int, ...], ...]] | None = None
    directions: dict[str, Point] | None = None
    view: tuple[float, float, _Side, _Side] | None = None
    familiarity: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    warning: str | None = None
    relation_probabilities: dict[str, tuple[tuple[float, ...], ...]] | None = None
    attributes: Any = None
    embedded_by: str | None = None
    crowds: list[ObjectRecord] | None = None
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    thresholds: dict[str, Annotated[float, msgspec.Meta(ge=0, le=1)]] | None = None
    probabilities: dict[str, dict[str, float]] | None = None
    embedding: tuple[float, ...] | None = None


class _File(SceneRecord):
    """A list under `scenes`, or one bare scene as the official generator writes them."""

    info: Any = None
    scenes: list[SceneRecord] | None = None


class _Words(msgspec.Struct):
    """As little of a file as its vocabulary needs."""

    info: Any = None
    scenes: "list[_Words] | None" = None
    objects: list[_Description] | None = None
    crowds: list[_Description] | None = None
    relationships: dict[str, msgspec.Raw] | None = None
    embedded_by: str | None = None


class _Names(msgspec.Struct):
    """As little of a file as its pictures' names need."""

    scenes: "list[_Names] | None" = None
    image_filename: str | None = None


Completion = Callable[[SceneRecord], None]
"""Fills in, for a scene of objects without names, what only their world can work out."""


def _without_strays(objects: Iterable[_Description], version: int) -> None:
    """Other tools' CLEVR files may use `name` and `attributes` for anything."""
    for thing in objects:
        if version < OPEN_FORMAT and thing.color and thing.shape and thing.size and thing.material:
            thing.name = thing.attributes = None


def _values(attributes: object) -> _Values:
    """A plain list, as GQA has, does not say what its values are values of."""
    try:
        given = msgspec.convert(attributes or {}, _Values | tuple[str, ...])
    except msgspec.ValidationError as error:
        raise NsvqaError(f'Bad \'attributes\': {error}. Write them as {{"color": ["red"]}}.') from None
    return given if isinstance(given, dict) else {"attribute": given}


def vocabulary_of(files: Iterable[Path], base: Vocabulary, closed: bool) -> Vocabulary:
    """`base`, with the words of these scene files. If it is `closed`, CLEVR's four attributes get no new values."""
    things: dict[object, dict[str, tuple[str, ...]]] = {}
    relations: set[str] = set()
    is_embedded = False
    for file in files:
        content = read_json(file, _Words | list[_Words])
        version = check_version(content.info, file, OPEN_FORMAT) if isinstance(content, _Words) else 1
        for scene in content if isinstance(content, list) else content.scenes or [content]:
            _without_strays(scene.objects or (), version)
            relations.update(scene.relationships or ())
            is_embedded |= bool(scene.embedded_by)
            for o in (scene.objects or []) + (scene.crowds or []):
                if (key := (o.size, o.color, o.material, o.shape, str(o.name), str(o.attributes))) not in things:
                    four = {} if closed and not o.name else dict(zip(ATTRIBUTES, key, strict=False))
                    with located(file):
                        own = {**four, "name": o.name and str(o.name)}
                        things[key] = dict(frozen({k: v for k, v in own.items() if v and as_words(v)}))
                        for name, values in frozen(_values(o.attributes)).items():
                            things[key][name] = things[key].get(name, ()) + values
    vocabulary = base.extended(things.values(), relations)
    vocabulary = vocabulary.for_photographs() if is_embedded else vocabulary
    for name in () if vocabulary.names else ATTRIBUTES:
        if new := vocabulary.values(name)[len(base.values(name)) :]:  # one of them may be a typing mistake
            log.warning(
                "The scenes have a %s that CLEVR lacks, and it is taken as it is: %s.", name, ", ".join(new[:9])
            )
    return vocabulary


def names_in(files: Iterable[Path]) -> dict[str, str]:
    """Return the name that each scene of these files goes by, under the `image_filename` that is written for it."""
    written = []
    for file in files:
        content = read_json(file, _Names | list[_Names])
        scenes = content if isinstance(content, list) else content.scenes or [content]
        written += [scene.image_filename for scene in scenes if scene.image_filename]
    return dict(zip(written, distinct_names(written), strict=True))


def read_scene_files(files: Sequence[Path], vocabulary: Vocabulary, complete: Completion) -> list[SceneGraph]:
    scenes: dict[str, SceneGraph] = {}
    names = names_in(files)
    respelt = cache(partial(_respelt, vocabulary))
    for file in files:
        content, version = read_json(file, _File | list[SceneRecord]), 1
        if isinstance(content, _File):
            version = check_version(content.info, file, OPEN_FORMAT)
            content = [content] if content.scenes is None else content.scenes
        for number, record in enumerate(content):
            if len(content) > 1 and is_too_crowded(
                record.image_filename or f"scene {number}", len(record.objects or ())
            ):
                continue
            with located(f"{file}, scene {record.image_filename or number}"):
                _check(record, names)
                _without_strays(record.objects, version)
                if version < OPEN_FORMAT and not any(thing.name for thing in record.objects):
                    record.attributes = None
                    for o in record.objects:
                        o.size, o.color, o.material, o.shape = respelt(o.size, o.color, o.material, o.shape)
                        o.embedding = None
                    complete(record)
                scene = _to_scene(record)
                if scenes.setdefault(scene.image, scene) != scene:
                    raise NsvqaError("Two different scenes have this image name. Remove or rename one.")
    return list(scenes.values())


def _check(record: SceneRecord, names: Mapping[str, str]) -> None:
    if record.objects is None:
        raise NsvqaError("There is no 'objects' list. Check that this is a scene file.")
    check_object_count(len(record.objects))
    if record.image_filename:
        record.image_filename = names[record.image_filename]
    elif record.split and record.image_index is not None:
        record.image_filename = official_name(record.split, record.image_index)
    else:
        raise NsvqaError("The scene does not say which picture it is of. Add 'image_filename'.")


def _respelt(vocabulary: Vocabulary, *words: str | None) -> list[str]:
    if None in words:
        raise NsvqaError(
            f"An object has no {ATTRIBUTES[words.index(None)]!r}. Give it all four attributes, or a 'name'."
        )
    return [vocabulary.value(name, word or "") for name, word in zip(ATTRIBUTES, words, strict=True)]


def seen_at(thing: ObjectRecord) -> tuple[float, ...] | None:
    """x and y, and perhaps depth."""
    seen: Any = thing.pixel_coords or (Box(*thing.bbox).centre if thing.bbox else None)
    if seen and (not 2 <= len(seen) <= 3 or tuple in map(type, seen)):
        raise NsvqaError("'pixel_coords' must be x, y and perhaps depth. Mend them.")
    if not abs(sum(map(abs, (*(seen or ()), *(thing.position or ()), *(thing.bbox or ()), thing.rotation or 0)))) < 1e9:
        raise NsvqaError("An object's coordinates are not finite numbers of a usable size. Mend them.")
    return seen


def _to_scene(record: SceneRecord) -> SceneGraph:
    objects = tuple(map(_to_object, record.objects or ()))
    relations = record.relationships or {}
    if not relations and record.relationships is None:
        relations = dict(spatial_relations(objects))
    return SceneGraph(
        image=record.image_filename or "",
        objects=objects,
        relations=relations,
        image_size=record.image_size or CLEVR_IMAGE_SIZE,
        image_index=record.image_index,
        detector=record.detector,
        view=Box(*record.view) if record.view else None,
        familiarity=1.0 if record.familiarity is None else record.familiarity,
        warning=record.warning,
        relation_probabilities=record.relation_probabilities,
        properties=frozen(_values(record.attributes)) if record.attributes else NO_PROPERTIES,
        embedded_by=record.embedded_by,
        crowds=tuple(map(_to_object, record.crowds or ())),
        threshold=_threshold_of(record) if record.threshold is None else record.threshold,
        thresholds=record.thresholds,
        probabilities=record.probabilities,
        embedding=record.embedding,
    )


def _threshold_of(record: SceneRecord) -> float:
    """Our detector's scenes had no threshold at first. It had applied its own, so all their objects count."""
    scores = (thing.score or 1 for thing in record.objects or () if record.detector == DETECTOR)
    return min([EVEN, *scores])


def _to_object(record: ObjectRecord) -> SceneObject:
    if not (seen := seen_at(record)):
        raise NsvqaError("An object has no place. Give it a 'bbox' or 'pixel_coords'.")
    try:
        embedding = record.embedding and msgspec.convert(record.embedding, tuple[float, ...])
    except msgspec.ValidationError as error:
        raise NsvqaError(f"Bad 'embedding': {error}. Write it as a list of numbers.") from None
    facts = dict(frozen(_values(record.attributes))) if record.attributes else {}
    for name in ATTRIBUTES:
        if own := getattr(record, name):
            facts[name] = tuple(dict.fromkeys((own, *facts.get(name, ()))))
    return SceneObject(
        name=str(record.name or ""),
        facts=facts,
        position=record.position,
        pixel=(seen[0], seen[1]),
        depth=seen[2] if len(seen) == 3 and math.isfinite(seen[2]) else None,
        rotation=record.rotation,
        box=Box(*record.bbox) if record.bbox else None,
        score=record.score,
        probabilities=record.probabilities,
        embedding=embedding,
        unknown=record.unknown,
    )


def _is_open(scene: SceneGraph) -> bool:
    """Whether format 1 would lose any of it."""
    plain = all(o.position and not (o.is_named or _further(o) or o.embedding) for o in scene.objects)
    extras = scene.properties, scene.relation_probabilities, scene.embedded_by, scene.crowds
    return not plain or set(scene.relations) != set(RELATIONS) or any(extras)


def _further(thing: SceneObject) -> dict[str, tuple[str, ...]]:
    """The facts that have no field of their own in a file."""
    return {name: values for name, values in thing.facts.items() if name not in ATTRIBUTES or len(values) > 1}


def _object_record(thing: SceneObject) -> ObjectRecord:
    return ObjectRecord(
        color=thing.color or None,
        shape=thing.shape or None,
        size=thing.size or None,
        material=thing.material or None,
        name=thing.name if thing.is_named else None,
        attributes=_further(thing) or None,
        pixel_coords=thing.pixel if thing.depth is None else (*thing.pixel, thing.depth),
        position=thing.position,
        rotation=thing.rotation,
        bbox=thing.box,
        score=thing.score,
        probabilities=thing.probabilities and {k: dict(v) for k, v in thing.probabilities.items()},  # type: ignore[arg-type]
        embedding=thing.embedding,
        unknown=thing.unknown,
    )


def _to_record(scene: SceneGraph, index: int | None, split: str | None) -> SceneRecord:
    is_open, has_faint_objects = _is_open(scene), any((thing.score or 1) < EVEN for thing in scene.objects)
    return SceneRecord(
        image_filename=storable(scene.image),
        image_index=index if scene.image_index is None and not is_open else scene.image_index,
        split=split,
        image_size=scene.image_size,
        detector=scene.detector,
        objects=[*map(_object_record, scene.objects)],
        relationships={name: scene.related(name) for name in (scene.relations if is_open else RELATIONS)},
        directions=None if is_open else {**DIRECTIONS, "above": (0.0, 0.0, 1.0), "below": (0.0, 0.0, -1.0)},
        view=scene.view and (scene.view.x, scene.view.y, round(scene.view.width), round(scene.view.height)),
        familiarity=None if scene.familiarity == 1 else scene.familiarity,
        warning=scene.warning,
        relation_probabilities=dict(scene.relation_probabilities) if scene.relation_probabilities else None,
        attributes=dict(scene.properties) or None,
        embedded_by=scene.embedded_by,
        crowds=[*map(_object_record, scene.crowds)] or None,
        threshold=scene.threshold if scene.threshold != EVEN or has_faint_objects else None,
        thresholds=dict(scene.thresholds) if scene.thresholds else None,
        probabilities={name: dict(own) for name, own in scene.probabilities.items()} if scene.probabilities else None,
        embedding=scene.embedding,
    )


def write_scenes(path: Path | str, scenes: Iterable[SceneGraph], split: str | None = None) -> int:
    """Write scenes as they come, and count them. If all fit format 1, other CLEVR tools can read the file."""
    version = 1

    def records() -> Iterator[SceneRecord]:
        nonlocal version
        for index, scene in enumerate(scenes):
            version = OPEN_FORMAT if _is_open(scene) else version
            yield _to_record(scene, index, split)

    return write_document(Path(path), "scenes", records(), split, lambda: version)


def scene_to_json(scene: SceneGraph) -> bytes:
    return msgspec.json.encode(_to_record(scene, None, None))


def scene_from_json(text: bytes) -> SceneGraph:
    return _to_scene(msgspec.json.decode(text, type=SceneRecord))
