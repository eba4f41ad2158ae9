"""`AnnotationFile`: the scenes and the vocabulary of one COCO annotation file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from neuro_sym_vqa import Box, NsvqaError, SceneGraph, SceneObject, Vocabulary
from neuro_sym_vqa.toolkit.datasets import distinct_names
from neuro_sym_vqa.toolkit.english import as_words, class_names
from neuro_sym_vqa.toolkit.files import located, log
from neuro_sym_vqa.toolkit.scenes import Category, Frame, is_too_crowded, read_frame
from nsvqa_coco.attributes import AttributeValues
from nsvqa_coco.records import Annotation, Image, read_coco

_EDGE_TOLERANCE = 2  # pixels by which a box may pass its picture's edge


class AnnotationFile:
    """One COCO annotation file, which is read on construction.

    Attributes:
        file_names: Each picture's path as the file has it, with forward slashes.
        scene_names: The name of each picture's scene, in the same order.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._images, self._categories, self._annotations = read_coco(path)
        with located(path):
            names = class_names(str(category.name) for category in self._categories)
            self._attribute_values = AttributeValues([annotation.attributes for annotation in self._annotations])
        self._class_by_id = {str(category.id): names[str(category.name)] for category in self._categories}
        self.file_names = [image.file_name.strip().replace("\\", "/") for image in self._images]
        self.scene_names = distinct_names(self.file_names)

    def vocabulary(self, base: Vocabulary) -> Vocabulary:
        """Return `base` with the file's classes, attributes and categories. Each supercategory becomes a kind."""
        project = self._roboflow_project()
        members_by_kind = defaultdict(list)
        for category in self._categories:
            name = self._class_by_id[str(category.id)]
            kind = as_words(category.supercategory or "")
            if kind not in ("", "none", as_words(name), project):
                members_by_kind[kind].append(name)
        # A supercategory, or Roboflow's project, may be listed as a category too. Without any box, it is no class.
        used_ids = {annotation.category for annotation in self._annotations}
        classes = {
            category_id: name
            for category_id, name in self._class_by_id.items()
            if category_id in used_ids or not (name in members_by_kind or (project and category_id == "0"))
        }
        with located(self._path):
            values = [{"name": [*classes.values()]}, self._attribute_values.by_attribute]
            extended = base.extended(values, ("above", "below"))
        labels = {category_id: extended.value("name", name) for category_id, name in classes.items()}
        categories = tuple(
            Category(category.id, str(category.name), category.supercategory or "", labels.get(str(category.id), ""))
            for category in self._categories
        )
        kinds = {kind: tuple(members) for kind, members in members_by_kind.items()} | dict(extended.kinds)
        return replace(extended, kinds=tuple(kinds.items()), categories=categories)

    def _roboflow_project(self) -> str | None:
        """Return the name of the Roboflow project, if any. It is category 0, and the supercategory of all others."""
        roots = (
            category for category in self._categories if str(category.id) == "0" and category.supercategory == "none"
        )
        root = next(roots, None)
        supercategories = {category.supercategory for category in self._categories if category is not root}
        return as_words(str(root.name)) if root and supercategories == {str(root.name)} else None

    def scenes(self, vocabulary: Vocabulary, pictures: Mapping[str, Path]) -> Iterator[SceneGraph]:
        """Yield each picture's scene, with its boxes on the upright picture. `pictures` has the paths by scene name.

        Raises `NsvqaError` if a picture is listed twice, or its size is unknown.
        """
        names = self.scene_names
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise NsvqaError(
                f"{self._path} lists the picture {repeated[0]} twice. Remove one, or give each its folder."
            )
        by_image = self._annotations_by_image()
        frames = [read_frame(pictures[name]) if name in pictures else None for name in names]
        ignores_exif = _ignores_exif(
            [
                (frame, image, by_image[str(image.id)])
                for frame, image in zip(frames, self._images, strict=True)
                if frame
            ]
        )
        for image, name, frame in zip(self._images, names, frames, strict=True):
            annotations = by_image[str(image.id)]
            if is_too_crowded(name, len(annotations)):
                continue
            size = _stated_size(image) or (frame and frame.size)
            if not size:
                raise NsvqaError(f"{self._path}, {name}: It has no width and height, and no picture. Add them.")
            if frame and size == frame.stored:
                size = frame.size
                if ignores_exif:
                    annotations = [annotation._replace(box=frame.upright(annotation.box)) for annotation in annotations]
            objects = [self._to_object(annotation, vocabulary) for annotation in annotations if not annotation.is_crowd]
            crowds = [self._to_object(annotation, vocabulary) for annotation in annotations if annotation.is_crowd]
            scene = SceneGraph.from_objects(name, objects, size)
            yield replace(scene, crowds=tuple(crowds), image_index=image.id if isinstance(image.id, int) else None)

    def _annotations_by_image(self) -> defaultdict[str, list[Annotation]]:
        """Group the annotations by image id. Those with empty boxes are left out, with a warning."""
        by_image = defaultdict(list)
        for annotation in self._annotations:
            if annotation.box.area:
                by_image[annotation.image].append(annotation)
        if empty := len(self._annotations) - sum(map(len, by_image.values())):
            log.warning("Left out %s boxes in %s that are empty.", f"{empty:,}", self._path.name)
        return by_image

    def _to_object(self, annotation: Annotation, vocabulary: Vocabulary) -> SceneObject:
        name = vocabulary.value("name", self._class_by_id[annotation.category])
        facts, unknown = self._attribute_values.to_facts(annotation.attributes)
        return SceneObject(name=name, box=annotation.box, properties=facts, unknown=unknown)


def _stated_size(image: Image) -> tuple[int, int] | None:
    """Return the width and height that the file gives a picture, or None if it gives none."""
    width, height = round(image.width or 0), round(image.height or 0)
    return (width, height) if min(width, height) > 0 else None


def _ignores_exif(pictures: list[tuple[Frame, Image, list[Annotation]]]) -> bool:
    """Return whether the labelling tool drew its boxes on the pictures as stored, ignoring their EXIF rotation.

    Most tools show a picture upright even if they write down its stored size, so that size proves nothing.
    Instead, each box on a rotated picture votes for the orientation that it fits in.
    """

    def fits(box: Box, size: tuple[int, int]) -> bool:
        return box.corners[2] <= size[0] + _EDGE_TOLERANCE and box.corners[3] <= size[1] + _EDGE_TOLERANCE

    votes = 0
    for frame, image, annotations in pictures:
        if _stated_size(image) == frame.stored != frame.size:
            for annotation in annotations:
                votes += fits(annotation.box, frame.stored) - fits(annotation.box, frame.size)
    return votes > 0
