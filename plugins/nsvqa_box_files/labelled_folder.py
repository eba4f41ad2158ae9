"""`LabelledFolder`, the base class for formats in which each picture has its own label file: YOLO and Pascal VOC."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from neuro_sym_vqa import Box, Folder, SceneGraph, SceneObject, Vocabulary
from neuro_sym_vqa.toolkit.datasets import distinct_names
from neuro_sym_vqa.toolkit.english import class_names
from neuro_sym_vqa.toolkit.files import located, log, progress
from neuro_sym_vqa.toolkit.scenes import PICTURE_SUFFIXES, Category, Frame, is_too_crowded, read_frame

_SPLIT_ALIASES = {"valid": "val", "validation": "val", "training": "train", "testing": "test"}


class Label(NamedTuple):
    """One box in pixels, with its class and, if it is a prediction, its score."""

    name: str
    """Its class, as the file spells it."""
    box: Box
    score: float | None = None


class Labels(NamedTuple):
    """The boxes of one picture."""

    size: tuple[int, int]
    """The width and height that the boxes refer to."""
    boxes: list[Label]

    def scaled_to(self, size: tuple[int, int]) -> "Labels":
        """Return the boxes in the pixels of a copy of the picture that has another size."""
        x_scale = size[0] / self.size[0]
        y_scale = size[1] / self.size[1]
        return Labels(size, [label._replace(box=scale_box(label.box, x_scale, y_scale)) for label in self.boxes])


def scale_box(box: Box, x_scale: float, y_scale: float) -> Box:
    """Return a box scaled along each axis, and rounded to a hundredth of a pixel."""
    x, y, width, height = box
    return Box(round(x * x_scale, 2), round(y * y_scale, 2), round(width * x_scale, 2), round(height * y_scale, 2))


def picture_name_of(label_file: PurePath) -> str:
    """Return a label file's path with a picture's suffix: "a.b.png" for "a.b.txt".

    Without a suffix, the ".b" of such a name could be taken for one.
    """
    stem = label_file.with_suffix("").as_posix()
    return stem if stem.lower().endswith(PICTURE_SUFFIXES) else f"{stem}.png"


def standard_split_name(name: str) -> str:
    """Return the standard name of a split, such as "val" for "valid" or "Validation"."""
    return _SPLIT_ALIASES.get(name.lower(), name.lower())


class LabelledFolder(Folder, ABC):
    """A data set with one label file for each picture. A subclass finds the files and parses them."""

    def __init__(self, root: Path, splits: Sequence[str]) -> None:
        super().__init__(root, sorted(splits))
        self._pictures_by_name = cache(self._name_pictures)

    @abstractmethod
    def classes(self) -> Sequence[str]:
        """Return the class names of every split, as the files spell them."""

    @abstractmethod
    def pictures(self, split: str) -> Iterable[Path]:
        """Return the paths of a split's pictures, including any that are listed but missing."""

    @abstractmethod
    def label_files(self, split: str) -> list[Path]:
        """Return the files that a split's labels are read from, or an empty list if it is not labelled."""

    @abstractmethod
    def labels(self, picture: Path, frame: Frame) -> Labels | None:
        """Return a picture's boxes, or None if it is not labelled. `frame` has its size and orientation."""

    def _name_pictures(self, split: str) -> dict[str, Path]:
        """Return a split's pictures by the names of their scenes."""
        pictures = [*dict.fromkeys(self.pictures(split))] if split in self.splits else []
        names = distinct_names([os.path.relpath(picture, self.root) for picture in pictures])
        return dict(zip(names, pictures, strict=True))

    def split_for(self, name: str) -> str | None:
        """Return the split that a name refers to, also accepting aliases such as "valid"."""
        return super().split_for(name) or super().split_for(standard_split_name(name))

    def scene_files(self, split: str) -> list[Path]:
        """Return the split's label files."""
        return self.label_files(split) if split in self.splits else []

    def images(self, split: str) -> Iterable[Path]:
        """Return the paths of the split's pictures."""
        return self._pictures_by_name(split).values()

    def nested_names(self, split: str) -> Iterable[str]:
        """Return the scene names that include folders."""
        return [name for name in self._pictures_by_name(split) if "/" in name]

    def image_folder(self, split: str) -> Path:
        """Return the deepest folder that holds all of the split's pictures."""
        folders = {picture.parent.absolute() for picture in self.images(split) if picture.exists()}
        return Path(os.path.commonpath(folders)) if folders else self.root

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return `base` with the class names, and the relations "above" and "below"."""
        with located(self.root):
            names = class_names(self.classes())
            return base.extended([{"name": [*names.values()]}], ("above", "below"))

    def scenes(
        self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], tuple[int, int] | None]
    ) -> Iterator[SceneGraph]:
        """Yield a scene for each labelled picture that can be read and has not too many boxes."""
        canonical = {label: vocabulary.value("name", name) for label, name in class_names(self.classes()).items()}
        pictures = self._pictures_by_name(split) if self.scene_files(split) else {}
        for name, picture in progress(pictures.items(), "Reading labels", unit=" pictures"):
            frame = read_frame(picture)
            if frame is None:
                if picture.exists():  # The missing ones were counted when they were listed.
                    log.warning("Left out %s, which cannot be read.", picture)
                continue
            labels = self.labels(picture, frame)
            if labels and not is_too_crowded(name, len(labels.boxes)):
                objects = (SceneObject(name=canonical[label.name], box=label.box) for label in labels.boxes)
                yield SceneGraph.from_objects(name, objects, labels.size)


def with_class_numbers(vocabulary: Vocabulary, classes: Mapping[int, str]) -> Vocabulary:
    """Return the vocabulary with each class's number and original spelling, so that an export can keep them."""
    names = class_names(classes.values())
    categories = (
        Category(number, label, "", vocabulary.value("name", names[label])) for number, label in classes.items()
    )
    return replace(vocabulary, categories=tuple(categories))
