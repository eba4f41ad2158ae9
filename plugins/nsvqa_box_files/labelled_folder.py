"""What YOLO and Pascal VOC folders share: each picture has a label file of its own."""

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

_SPLITS = {"valid": "val", "validation": "val", "training": "train", "testing": "test"}


class Label(NamedTuple):
    name: str
    """Its class, as the file spells it."""
    box: Box
    score: float | None = None


class Labels(NamedTuple):
    """Those of one picture."""

    size: tuple[int, int]
    """The width and height that the boxes refer to."""
    boxes: list[Label]

    def scaled_to(self, size: tuple[int, int]) -> "Labels":
        """Return them in the pixels of a copy of the picture that has another size."""
        factors = [new / old for new, old in zip(size, self.size, strict=True)] * 2
        sides = ([round(side * by, 2) for side, by in zip(own.box, factors, strict=True)] for own in self.boxes)
        return Labels(size, [own._replace(box=Box(*new)) for own, new in zip(self.boxes, sides, strict=True)])


def picture_name_of(label_file: PurePath) -> str:
    """Return its path with a picture's suffix, so that a dot in the name is not taken for the start of one."""
    stem = label_file.with_suffix("").as_posix()
    return stem if stem.lower().endswith(PICTURE_SUFFIXES) else f"{stem}.png"


def split_name(name: str) -> str:
    """Return "val" for "valid" or "Validation"."""
    return _SPLITS.get(name.lower(), name.lower())


class LabelledFolder(Folder, ABC):
    def __init__(self, root: Path, splits: Sequence[str]) -> None:
        super().__init__(root, sorted(splits))
        self._named = cache(self._by_name)

    @abstractmethod
    def classes(self) -> Sequence[str]:
        """Return those of every split, as the files spell them."""

    @abstractmethod
    def pictures(self, split: str) -> Iterable[Path]: ...

    @abstractmethod
    def label_files(self, split: str) -> list[Path]:
        """Return those that are there."""

    @abstractmethod
    def labels(self, picture: Path, frame: Frame) -> Labels | None:
        """Return None for a picture that is not labelled."""

    def _by_name(self, split: str) -> dict[str, Path]:
        pictures = [*dict.fromkeys(self.pictures(split))] if split in self.splits else []
        return dict(zip(distinct_names([os.path.relpath(own, self.root) for own in pictures]), pictures, strict=True))

    def split_for(self, name: str) -> str | None:
        return super().split_for(name) or super().split_for(split_name(name))

    def scene_files(self, split: str) -> list[Path]:
        return self.label_files(split) if split in self.splits else []

    def images(self, split: str) -> Iterable[Path]:
        return self._named(split).values()

    def nested_names(self, split: str) -> Iterable[str]:
        return [name for name in self._named(split) if "/" in name]

    def image_folder(self, split: str) -> Path:
        folders = {picture.parent.absolute() for picture in self.images(split) if picture.exists()}
        return Path(os.path.commonpath(folders)) if folders else self.root

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        with located(self.root):
            names = class_names(self.classes())
            return base.extended([{"name": [*names.values()]}], ("above", "below"))

    def scenes(
        self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], tuple[int, int] | None]
    ) -> Iterator[SceneGraph]:
        spelt = {own: vocabulary.value("name", name) for own, name in class_names(self.classes()).items()}
        pictures = self._named(split) if self.scene_files(split) else {}
        for name, picture in progress(pictures.items(), "Reading labels", unit=" pictures"):
            if (frame := read_frame(picture)) is None:
                if picture.exists():  # The missing ones were counted when they were listed.
                    log.warning("Left out %s, which cannot be read.", picture)
            elif (labels := self.labels(picture, frame)) and not is_too_crowded(name, len(labels.boxes)):
                objects = (SceneObject(name=spelt[label.name], box=label.box) for label in labels.boxes)
                yield SceneGraph.from_objects(name, objects, labels.size)


def with_class_numbers(vocabulary: Vocabulary, classes: Mapping[int, str]) -> Vocabulary:
    """Return it with each class's number and own spelling, which an export keeps."""
    names = class_names(classes.values())
    numbered = (Category(number, own, "", vocabulary.value("name", names[own])) for number, own in classes.items())
    return replace(vocabulary, categories=tuple(numbered))
