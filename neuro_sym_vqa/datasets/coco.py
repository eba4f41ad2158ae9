"""Boxes, classes and attributes in COCO's format, for other detection tools."""

from collections.abc import Iterable, Sequence
from itertools import count, repeat
from pathlib import Path
from typing import Any

from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.labels import checkbox_value
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.vocabulary import CLEVR, Category, Vocabulary
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.atomic_files import write_json
from neuro_sym_vqa.storage.files import storable


def to_coco(scenes: Iterable[SceneGraph], vocabulary: Vocabulary) -> dict[str, Any]:
    """Return the content of a COCO file. Images and annotations are numbered from 1."""
    scenes = list(scenes)
    vocabulary = vocabulary.covering(scenes)
    categories = _categories(vocabulary)
    ids = {category.label: category.id for category in _plainest_last(categories)}
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for number, scene in enumerate(scenes, 1):
        width, height = scene.image_size
        images.append({"id": number, "file_name": storable(scene.image), "width": width, "height": height})
        crowds = ((crowd, crowd.box, 1) for crowd in scene.crowds if crowd.box)
        for thing, box, is_crowd in (*zip(scene.objects, boxes_of(scene), repeat(0)), *crowds):
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": number,
                    "category_id": ids["_".join(vocabulary.value(*entry) for entry in thing.label.items())],
                    "bbox": [round(side, 2) for side in box],
                    "area": round(box.area, 2),
                    "segmentation": [],  # CVAT's importer needs the field
                    "iscrowd": is_crowd,
                    **({} if thing.score is None else {"score": thing.score}),
                    **({"attributes": found} if (found := _attributes(thing)) else {}),
                }
            )
    return {
        "info": {"description": "Boxes cover each object's hidden parts too", "nsvqa_format": 1},
        "licenses": [],
        "images": images,
        "annotations": annotations,
        "categories": [{"id": own.id, "name": own.name, "supercategory": own.supercategory} for own in categories],
    }


def _attributes(thing: SceneObject) -> dict[str, Any]:
    """Return the facts that its class does not spell, as CVAT writes them."""
    found: dict[str, Any] = dict.fromkeys(thing.unknown, "__undefined__")
    for name, values in thing.facts.items():
        if name not in thing.label:
            states = {checkbox_value(name, state): state for state in (True, False)}
            found[name] = states.get(values[0], values[0]) if len(values) == 1 else [*values]
    return found


def _categories(vocabulary: Vocabulary) -> list[Category]:
    """Return those of the COCO file that the vocabulary came from, as they were, and then its other classes."""
    kept = vocabulary.categories
    labels = {category.label for category in kept}
    numbers = count(1 + max((int(own.id) for own in kept if str(own.id).isdecimal()), default=0))
    others = ((label, values[-1]) for values in vocabulary.classes if (label := "_".join(values)) not in labels)
    return [*kept, *(Category(next(numbers), label, noun, label) for label, noun in others)]


def _plainest_last(categories: Sequence[Category]) -> list[Category]:
    """Sort them so that, of the categories that share a label, the first that is spelt like it comes last."""
    return sorted(categories, key=lambda own: as_words(own.name) != as_words(own.label))[::-1]


def export_coco(path: Path | str, scenes: Iterable[SceneGraph], vocabulary: Vocabulary = CLEVR) -> None:
    write_json(Path(path), to_coco(scenes, vocabulary))
