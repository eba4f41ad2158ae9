"""The detector that turns the boxes of a `transformers` model into scenes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from neuro_sym_vqa import NsvqaError, SceneGraph, Vocabulary, open_picture, scene_from_boxes
from neuro_sym_vqa.toolkit.english import class_names
from neuro_sym_vqa.toolkit.files import located
from neuro_sym_vqa.toolkit.scenes import MIN_KEPT_SCORE, picture_name
from nsvqa_transformers.models import ObjectDetector, read_classes

_NO_CLASS = "N/A"  # fills the gaps in COCO's numbers


class TransformersDetector:
    """A detector around the model of a Hugging Face name or a folder. A zero-shot model is refused."""

    def __init__(self, name: str, device: str) -> None:
        if (classes := read_classes(name)) is None:
            raise NsvqaError(f"{name} is a zero-shot model, which has no classes. Give it to `photo` as its `boxes`.")
        with located(name):
            self._names = class_names(label for label in classes if label != _NO_CLASS)
        self._model = ObjectDetector(name, device)
        self.vocabulary = Vocabulary.of_classes(self._names.values())

    def detect(self, images: Sequence[Path]) -> list[SceneGraph]:
        """Return a scene for each picture file."""
        return [*map(self._detect_one, images)]

    def _detect_one(self, image: Path) -> SceneGraph:
        picture = open_picture(image)
        detections = [
            box for box in self._model.predict(picture) if box.score >= MIN_KEPT_SCORE and box.label in self._names
        ]
        corners = np.reshape([box.corners for box in detections], (-1, 4)) * (picture.size * 2)
        names = [self._names[box.label] for box in detections]
        scores = [box.score for box in detections]
        return scene_from_boxes(corners, names, scores, size=picture.size, image=picture_name(image))
