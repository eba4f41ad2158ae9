"""From a model's boxes to scenes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from neuro_sym_vqa import NsvqaError, SceneGraph, Vocabulary, open_picture, scene_from_boxes
from neuro_sym_vqa.toolkit.english import class_names
from neuro_sym_vqa.toolkit.files import located
from neuro_sym_vqa.toolkit.scenes import FAINTEST, picture_name
from nsvqa_transformers.models import ObjectDetector, classes_of

_NO_CLASS = "N/A"  # fills the gaps in COCO's numbers


class TransformersDetector:
    def __init__(self, name: str, device: str) -> None:
        if (classes := classes_of(name)) is None:
            raise NsvqaError(f"{name} is a zero-shot model, which has no classes. Give it to `photo` as its `boxes`.")
        with located(name):
            self._names = class_names(label for label in classes if label != _NO_CLASS)
        self._model = ObjectDetector(name, device)
        self.vocabulary = Vocabulary.of_classes(self._names.values())

    def detect(self, images: Sequence[Path]) -> list[SceneGraph]:
        return [*map(self._scene, images)]

    def _scene(self, image: Path) -> SceneGraph:
        picture = open_picture(image)
        found = [own for own in self._model.boxes_in(picture) if own.score >= FAINTEST and own.label in self._names]
        corners = np.reshape([own.corners for own in found], (-1, 4)) * (picture.size * 2)
        names, scores = [self._names[own.label] for own in found], [own.score for own in found]
        return scene_from_boxes(corners, names, scores, size=picture.size, image=picture_name(image))
