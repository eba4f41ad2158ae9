"""Export of scenes' boxes, classes and attributes to COCO's format. The plugin `nsvqa_coco` reads that format."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.labels import checkbox_value
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.vocabulary import CLEVR, Category, Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.atomic_files import write_json
from neuro_sym_vqa.storage.files import escape_file_name


def to_coco(scenes: Iterable[SceneGraph], vocabulary: Vocabulary) -> dict[str, Any]:
    """Return the JSON content of a COCO file for the scenes. Images and annotations are numbered from 1."""
    scenes = list(scenes)
    vocabulary = vocabulary.covering(scenes)
    categories = _categories(vocabulary)
    category_ids = {category.label: category.id for category in _preferred_last(categories)}
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for image_id, scene in enumerate(scenes, 1):
        width, height = scene.image_size
        images.append({"id": image_id, "file_name": escape_file_name(scene.image), "width": width, "height": height})
        objects = [(thing, box, False) for thing, box in zip(scene.objects, boxes_of(scene), strict=False)]
        crowds = [(crowd, crowd.box, True) for crowd in scene.crowds if crowd.box]
        for thing, box, is_crowd in objects + crowds:
            label = "_".join(vocabulary.value(attribute, value) for attribute, value in thing.label.items())
            annotation: dict[str, Any] = {
                "id": len(annotations) + 1,
                "image_id": image_id,
                "category_id": category_ids[label],
                "bbox": [round(side, 2) for side in box],
                "area": round(box.area, 2),
                "segmentation": [],  # CVAT's importer needs the field.
                "iscrowd": int(is_crowd),
            }
            if thing.score is not None:
                annotation["score"] = thing.score
            if attributes := _attributes(thing):
                annotation["attributes"] = attributes
            annotations.append(annotation)
    return {
        "info": {"description": "Boxes cover each object's hidden parts too", "nsvqa_format": 1},
        "licenses": [],
        "images": images,
        "annotations": annotations,
        "categories": [
            {"id": category.id, "name": category.name, "supercategory": category.supercategory}
            for category in categories
        ],
    }


def _attributes(thing: SceneObject) -> dict[str, Any]:
    """Return the object's attributes that are not part of its class, as CVAT writes them."""
    attributes: dict[str, Any] = dict.fromkeys(thing.unknown, "__undefined__")
    for name, values in thing.facts.items():
        if name not in thing.label:
            states = {checkbox_value(name, state): state for state in (True, False)}
            attributes[name] = states.get(values[0], values[0]) if len(values) == 1 else [*values]
    return attributes


def _categories(vocabulary: Vocabulary) -> list[Category]:
    """Return the categories of the file that the vocabulary came from, unchanged, then one for each other class."""
    categories = list(vocabulary.categories)
    known_labels = {category.label for category in categories}
    numeric_ids = [int(category.id) for category in categories if str(category.id).isdecimal()]
    new_ids = count(1 + max(numeric_ids, default=0))
    for values in vocabulary.classes:
        label = "_".join(values)
        if label not in known_labels:
            categories.append(Category(next(new_ids), label, values[-1], label))
    return categories


def _preferred_last(categories: Sequence[Category]) -> list[Category]:
    """Sort the categories so that, of those that share a label, the one to export comes last and so wins in a dict.

    That is the first whose name is spelt like the label.
    """
    return sorted(categories, key=lambda category: as_words(category.name) != as_words(category.label))[::-1]


def export_coco(path: Path | str, scenes: Iterable[SceneGraph], vocabulary: Vocabulary = CLEVR) -> None:
    """Write scenes' boxes, classes and attributes to a COCO annotation file.

    Args:
        path: The JSON file to write.
        scenes: The scenes to export.
        vocabulary: The source of the categories. One that came from a COCO or YOLO data set keeps that data set's ids
            and names. Any further classes in the scenes are added.

    Raises:
        NsvqaError: If the file cannot be written.
    """
    write_json(Path(path), to_coco(scenes, vocabulary))
