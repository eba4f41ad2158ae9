"""A picture's boxes, its regions and then its scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image
from scipy.special import expit, logit

from neuro_sym_vqa import Detector, LoadOptions, SceneGraph, Vocabulary, open_picture
from neuro_sym_vqa.toolkit.scenes import OTHER_NAMES, boxes_of, picture_name
from nsvqa_photo.box_detectors import HuggingFaceDetector, ZeroShotModel
from nsvqa_photo.knowledge import knowledge
from nsvqa_photo.lexicon import knowledge_for
from nsvqa_photo.names import class_name, names_for
from nsvqa_photo.objects import WEAKEST_BOX, Candidate, calibrated
from nsvqa_photo.region_extractor import extract_regions
from nsvqa_photo.regions import AREA, BOX, Region, Sight
from nsvqa_photo.relations import RELATIONS
from nsvqa_photo.scene_builder import ATTRIBUTES, described, objects_in, regions_in
from nsvqa_photo.settings import BOXES, CLASS_BOXES, WORDS, ZERO_SHOT_BOXES, Settings, other_detector
from nsvqa_photo.siglip_encoder import SiglipEncoder
from nsvqa_transformers.models import classes_of

_UNCALIBRATED = "confidence was calibrated with the default models, and this scene is by others"
_THRESHOLD, _ZERO_SHOT_THRESHOLD = 0.5, 0.2

Finder = Callable[[Path, Image.Image], list[Region]]


class PhotoDetector:
    def __init__(self, settings: Settings, options: LoadOptions) -> None:
        self._settings, self._device = settings, options.device
        self._space, known = SiglipEncoder(settings.words, options.device), knowledge()
        self._classes: list[str] = []
        self._is_zero_shot = False
        self._finders = [self._finder(name, options) for name in settings.boxes]
        names = names_for(known.nouns, self._classes, self._is_zero_shot)
        # Another model may list classes that it never learnt, so only DETR is taken to find all of its own.
        complete = tuple(class_name(label) for label in known.classes if CLASS_BOXES in settings.boxes)
        values = {name: [known.values[row] for row in known.groups[name]] for name in ATTRIBUTES}
        own = Vocabulary(names=tuple(names), complete=complete, incomplete=(OTHER_NAMES,) * (not self._is_zero_shot))
        self.vocabulary = own.for_photographs().extended([values], RELATIONS)

    def _finder(self, name: str, options: LoadOptions) -> Finder:
        """Return what finds one model's boxes, and note what it can name."""
        known = knowledge()
        if other := other_detector(name, options):
            detector = other[0].load(other[1])
            own = getattr(detector, "vocabulary", None) or options.vocabulary
            self._classes += own.values(own.noun)
            return lambda image, _: _regions_of(detector, image)
        classes = known.classes if name == CLASS_BOXES else None if name == ZERO_SHOT_BOXES else classes_of(name)
        self._classes += classes or ()
        self._is_zero_shot |= classes is None
        texts = known.tables["zero_shot_texts"] if name == ZERO_SHOT_BOXES else None
        uses = known.tables["noun_uses"]
        model = (
            HuggingFaceDetector(name, self._device)
            if classes
            else ZeroShotModel(name, self._device, known.nouns, uses, texts)
        )
        return lambda _, picture: model.find(picture)

    def detect(self, images: Sequence[Path]) -> list[SceneGraph]:
        return [self.scene_of(image, self.sight(image)) for image in images]

    def sight(self, image: Path) -> Sight:
        """Return what the models make of a picture."""
        picture = open_picture(image)
        found = [region for find in self._finders for region in find(image, picture)]
        weakest = WEAKEST_BOX if self._settings.merged else 0  # `photo=regions` lists every box
        return extract_regions(picture, found, self._space, knowledge_for(self._space.name, self._device), weakest)

    def scene_of(self, image: Path, sight: Sight) -> SceneGraph:
        model, known = self._space.name, knowledge_for(self._space.name, self._device)

        def score(candidate: Candidate) -> float:
            if self._settings.boxes == BOXES or candidate.source == AREA:
                return calibrated(candidate, known)
            # Nothing is known of another model's scores, so they are only shifted, to put its threshold at a half.
            is_zero_shot = candidate.source != BOX or not self._classes
            threshold = self._settings.threshold or (_ZERO_SHOT_THRESHOLD if is_zero_shot else _THRESHOLD)
            return float(expit(candidate.features[1] - logit(threshold)))

        found = (
            objects_in(sight, known, score, self.vocabulary.complete)
            if self._settings.merged
            else regions_in(sight, known)
        )
        scene = described(picture_name(image), sight, found, known, model)
        return scene if model == WORDS else replace(scene, warning=_UNCALIBRATED)


def _regions_of(detector: Detector, image: Path) -> list[Region]:
    (scene,) = detector.detect([image])
    found = zip(scene.objects, boxes_of(scene, (1, 1)), strict=True) if scene else ()
    clipped = ((thing, tuple(min(1, max(0, side)) for side in box.corners)) for thing, box in found)
    return [Region(corners, BOX, thing.score or 1, thing.shape or thing.name) for thing, corners in clipped]
