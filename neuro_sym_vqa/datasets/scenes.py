"""Reading and writing JSON scene files. `scene_records` has the schema of one scene, and the two format versions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa.datasets.picture_names import clevr_image_name, distinct_names
from neuro_sym_vqa.datasets.scene_records import (
    ObjectLabels,
    SceneRecord,
    fits_clevr_format,
    parse_attributes,
    scene_from_record,
    scene_to_record,
)
from neuro_sym_vqa.datasets.versioned_files import check_version, write_document
from neuro_sym_vqa.errors import NsvqaError, located
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph, check_object_count, is_too_crowded
from neuro_sym_vqa.scene.objects import ATTRIBUTES, freeze_properties
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.files import read_json

_CLEVR_FORMAT = 1
_GENERAL_FORMAT = 2

SceneCompleter = Callable[[SceneRecord], None]
"""Fills in a CLEVR-style record, in place, with what only its world can work out, such as the picture's size."""


class _File(SceneRecord):
    """A scene file: a list under `scenes`, or one bare scene as CLEVR's official generator writes them."""

    info: Any = None
    scenes: list[SceneRecord] | None = None


class _LabelsOnly(msgspec.Struct):
    """The fields of a file, or of one of its scenes, that the vocabulary is built from."""

    info: Any = None
    scenes: "list[_LabelsOnly] | None" = None
    objects: list[ObjectLabels] | None = None
    crowds: list[ObjectLabels] | None = None
    relationships: dict[str, msgspec.Raw] | None = None
    embedded_by: str | None = None
    free_names: bool | None = None


class _NamesOnly(msgspec.Struct):
    """The fields of a file, or of one of its scenes, that name the pictures."""

    scenes: "list[_NamesOnly] | None" = None
    image_filename: str | None = None


def read_scene_vocabulary(files: Iterable[Path], base: Vocabulary, closed: bool) -> Vocabulary:
    """Return `base`, extended with the names, attribute values and relations in the scene files.

    If `base` is `closed`, objects without names add no values to CLEVR's four attributes.
    """
    distinct_labels: dict[object, dict[str, tuple[str, ...]]] = {}
    relations: set[str] = set()
    has_free_names = False
    for file in files:
        content = read_json(file, _LabelsOnly | list[_LabelsOnly])
        if isinstance(content, list):
            version, scenes = _CLEVR_FORMAT, content
        else:
            version = check_version(content.info, file, _GENERAL_FORMAT)
            scenes = content.scenes or [content]
        for scene in scenes:
            _clear_foreign_fields(scene.objects or (), version)
            relations.update(scene.relationships or ())
            has_free_names |= bool(scene.embedded_by if scene.free_names is None else scene.free_names)
            for thing in (scene.objects or []) + (scene.crowds or []):
                key = (thing.size, thing.color, thing.material, thing.shape, str(thing.name), str(thing.attributes))
                if key not in distinct_labels:
                    with located(file):
                        distinct_labels[key] = _values_by_attribute(thing, closed)
    vocabulary = base.extended(distinct_labels.values(), relations)
    if has_free_names:
        vocabulary = vocabulary.for_photographs()
    if not vocabulary.names:
        _warn_of_new_values(vocabulary, base)
    return vocabulary


def _values_by_attribute(thing: ObjectLabels, closed: bool) -> dict[str, tuple[str, ...]]:
    """Return the words that one object adds to the vocabulary."""
    fields = {attribute: getattr(thing, attribute) for attribute in ATTRIBUTES} if thing.name or not closed else {}
    fields["name"] = thing.name and str(thing.name)
    by_attribute = dict(
        freeze_properties({attribute: value for attribute, value in fields.items() if value and as_words(value)})
    )
    for attribute, values in freeze_properties(parse_attributes(thing.attributes)).items():
        by_attribute[attribute] = by_attribute.get(attribute, ()) + values
    return by_attribute


def _warn_of_new_values(vocabulary: Vocabulary, base: Vocabulary) -> None:
    """Warn of values of CLEVR's attributes that `base` lacks, since they may be typing mistakes."""
    for attribute in ATTRIBUTES:
        if new_values := vocabulary.values(attribute)[len(base.values(attribute)) :]:
            examples = ", ".join(new_values[:9])
            log.warning("The scenes have a %s that CLEVR lacks, and it is taken as it is: %s.", attribute, examples)


def _clear_foreign_fields(objects: Iterable[ObjectLabels], version: int) -> None:
    """Clear `name` and `attributes` on format 1 objects with all four attributes, since other tools use them freely."""
    for thing in objects:
        if version == _CLEVR_FORMAT and thing.color and thing.shape and thing.size and thing.material:
            thing.name = thing.attributes = None


def read_scene_names(files: Iterable[Path]) -> dict[str, str]:
    """Return a mapping from each `image_filename` in the files to its scene's name, as `distinct_names` gives it."""
    filenames = []
    for file in files:
        content = read_json(file, _NamesOnly | list[_NamesOnly])
        scenes = content if isinstance(content, list) else content.scenes or [content]
        filenames += [scene.image_filename for scene in scenes if scene.image_filename]
    return dict(zip(filenames, distinct_names(filenames), strict=True))


def read_scene_files(files: Sequence[Path], vocabulary: Vocabulary, complete: SceneCompleter) -> list[SceneGraph]:
    """Return the scenes in the files, without repeats.

    A format 1 scene of objects without names has its values put in the vocabulary's spelling, and is then passed to
    `complete`. In a file of several scenes, one with too many objects is left out.

    Raises:
        NsvqaError: If a file or scene is malformed, or two different scenes are of one picture.
    """
    scenes: dict[str, SceneGraph] = {}
    names = read_scene_names(files)
    canonical_values = cache(partial(_canonical_values, vocabulary))
    for file in files:
        records, version = _read_scene_records(file)
        for number, record in enumerate(records):
            title = record.image_filename or f"scene {number}"
            if len(records) > 1 and is_too_crowded(title, len(record.objects or ())):
                continue
            with located(f"{file}, scene {record.image_filename or number}"):
                if record.objects is None:
                    raise NsvqaError("There is no 'objects' list. Check that this is a scene file.")
                check_object_count(len(record.objects))
                record.image_filename = _scene_name(record, names)
                _clear_foreign_fields(record.objects, version)
                if version == _CLEVR_FORMAT and not any(thing.name for thing in record.objects):
                    record.attributes = None
                    for thing in record.objects:
                        values = canonical_values(thing.size, thing.color, thing.material, thing.shape)
                        thing.size, thing.color, thing.material, thing.shape = values
                        thing.embedding = None
                    complete(record)
                scene = scene_from_record(record)
                if scenes.setdefault(scene.image, scene) != scene:
                    raise NsvqaError("Two different scenes have this image name. Remove or rename one.")
    return list(scenes.values())


def _read_scene_records(file: Path) -> tuple[list[SceneRecord], int]:
    """Return a file's records and its format version."""
    content = read_json(file, _File | list[SceneRecord])
    if isinstance(content, list):
        return content, _CLEVR_FORMAT
    version = check_version(content.info, file, _GENERAL_FORMAT)
    records = [content] if content.scenes is None else content.scenes
    return records, version


def _scene_name(record: SceneRecord, names: Mapping[str, str]) -> str:
    """Return the name of a record's picture, from its file name or else from its split and index."""
    if record.image_filename:
        return names[record.image_filename]
    if record.split and record.image_index is not None:
        return clevr_image_name(record.split, record.image_index)
    raise NsvqaError("The scene does not say which picture it is of. Add 'image_filename'.")


def _canonical_values(vocabulary: Vocabulary, *values: str | None) -> list[str]:
    """Return an object's values of CLEVR's four attributes in the vocabulary's spelling, such as "gray" for "Grey"."""
    if None in values:
        missing = ATTRIBUTES[values.index(None)]
        raise NsvqaError(f"An object has no {missing!r}. Give it all four attributes, or a 'name'.")
    return [vocabulary.value(attribute, value or "") for attribute, value in zip(ATTRIBUTES, values, strict=True)]


def write_scenes(path: Path | str, scenes: Iterable[SceneGraph], split: str | None = None) -> int:
    """Write scenes to a JSON file, one at a time as they arrive.

    If CLEVR's format can hold every scene, the file is in that format, and other CLEVR tools can read it.

    Args:
        path: The file to write.
        scenes: The scenes.
        split: The name of the split, to record in the file.

    Returns:
        The number of scenes written.

    Raises:
        NsvqaError: If the file cannot be written.
    """
    version = _CLEVR_FORMAT

    def records() -> Iterator[SceneRecord]:
        nonlocal version
        for index, scene in enumerate(scenes):
            if not fits_clevr_format(scene):
                version = _GENERAL_FORMAT
            yield scene_to_record(scene, index, split)

    return write_document(Path(path), "scenes", records(), split, lambda: version)


def scene_to_json(scene: SceneGraph) -> bytes:
    """Return one scene as JSON, without a file's envelope."""
    return msgspec.json.encode(scene_to_record(scene, None, None))


def scene_from_json(text: bytes) -> SceneGraph:
    """Return the scene that `scene_to_json` encoded."""
    return scene_from_record(msgspec.json.decode(text, type=SceneRecord))
