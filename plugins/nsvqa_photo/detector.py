"""The detector: it finds a picture's boxes, extracts its regions' features, and builds its scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image
from scipy.special import expit, logit

from neuro_sym_vqa import Detector, LoadOptions, SceneGraph, Vocabulary, open_picture
from neuro_sym_vqa.toolkit.scenes import OTHER_NAMES, boxes_of, picture_name
from nsvqa_photo.box_detectors import HuggingFaceDetector, ZeroShotModel
from nsvqa_photo.knowledge import Knowledge, load_knowledge
from nsvqa_photo.names import class_name, findable_names
from nsvqa_photo.objects import MIN_BOX_SCORE, Candidate, calibrated_score
from nsvqa_photo.region_extractor import extract_regions
from nsvqa_photo.regions import AREA, BOX, ImageFeatures, Region
from nsvqa_photo.relations import RELATIONS
from nsvqa_photo.scene_builder import ATTRIBUTES, assemble_scene, find_objects, regions_as_objects
from nsvqa_photo.settings import (
    CLASS_DETECTOR,
    DEFAULT_DETECTORS,
    EMBEDDING_MODEL,
    ZERO_SHOT_DETECTOR,
    Settings,
    plugin_detector,
)
from nsvqa_photo.siglip_encoder import SiglipEncoder
from nsvqa_photo.text_embeddings import knowledge_for
from nsvqa_transformers.models import read_classes

_UNCALIBRATED = "confidence was calibrated with the default models, and this scene is by others"
# The scores from which the boxes of other models than the default ones count.
_THRESHOLD = 0.5
_ZERO_SHOT_THRESHOLD = 0.2

BoxFinder = Callable[[Path, Image.Image], list[Region]]
"""A function that returns one model's boxes for a picture, given both as a file and open."""


class PhotoDetector:
    """A detector for photographs. Its `vocabulary` has every name that its box models can give."""

    def __init__(self, settings: Settings, options: LoadOptions) -> None:
        self._settings = settings
        self._device = options.device
        self._encoder = SiglipEncoder(settings.words, options.device)
        self._classes: list[str] = []
        self._is_zero_shot = False
        self._finders = [self._load_finder(name, options) for name in settings.boxes]
        self.vocabulary = self._build_vocabulary(load_knowledge())

    def _load_finder(self, name: str, options: LoadOptions) -> BoxFinder:
        """Return the finder of one model's boxes, and record its classes, or that it is a zero-shot model."""
        if named := plugin_detector(name, options):
            plugin, plugin_options = named
            detector = plugin.load(plugin_options)
            vocabulary = getattr(detector, "vocabulary", None) or options.vocabulary
            self._classes += vocabulary.values(vocabulary.noun)
            return lambda image, _: _detect_regions(detector, image)
        knowledge = load_knowledge()
        classes: list[str] | None = None
        if name == CLASS_DETECTOR:
            classes = knowledge.classes
        elif name != ZERO_SHOT_DETECTOR:
            classes = read_classes(name)
        self._classes += classes or ()
        self._is_zero_shot |= classes is None
        model: HuggingFaceDetector | ZeroShotModel
        if classes:
            model = HuggingFaceDetector(name, self._device)
        else:
            texts = knowledge.tables["zero_shot_texts"] if name == ZERO_SHOT_DETECTOR else None
            model = ZeroShotModel(name, self._device, knowledge.nouns, knowledge.tables["noun_uses"], texts)
        return lambda _, picture: model.find(picture)

    def _build_vocabulary(self, knowledge: Knowledge) -> Vocabulary:
        """Return the names, attribute values and relations that this detector's scenes can have."""
        names = findable_names(knowledge.nouns, self._classes, self._is_zero_shot)
        # Another model may list classes that it never learnt, so only DETR is taken to find all of its own.
        complete = tuple(map(class_name, knowledge.classes)) if CLASS_DETECTOR in self._settings.boxes else ()
        incomplete = () if self._is_zero_shot else (OTHER_NAMES,)
        values = {name: [knowledge.values[index] for index in knowledge.value_groups[name]] for name in ATTRIBUTES}
        vocabulary = Vocabulary(names=tuple(names), complete=complete, incomplete=incomplete)
        return vocabulary.for_photographs().extended([values], RELATIONS)

    def detect(self, images: Sequence[Path]) -> list[SceneGraph]:
        """Return a scene for each picture file."""
        return [self.build_scene(image, self.extract_features(image)) for image in images]

    def extract_features(self, image: Path) -> ImageFeatures:
        """Run the pretrained models on a picture, and return its regions with their features."""
        picture = open_picture(image)
        boxes = [region for find in self._finders for region in find(image, picture)]
        min_score = MIN_BOX_SCORE if self._settings.merged else 0  # `photo=regions` lists every box
        knowledge = knowledge_for(self._encoder.name, self._device)
        return extract_regions(picture, boxes, self._encoder, knowledge, min_score)

    def build_scene(self, image: Path, image_features: ImageFeatures) -> SceneGraph:
        """Return the scene of a picture from its features, without reading the picture."""
        model = self._encoder.name
        knowledge = knowledge_for(model, self._device)

        def score(candidate: Candidate) -> float:
            if self._settings.boxes == DEFAULT_DETECTORS or candidate.source == AREA:
                return calibrated_score(candidate, knowledge)
            # Nothing is known of another model's scores, so they are only shifted, to put its threshold at a half.
            is_zero_shot = candidate.source != BOX or not self._classes
            threshold = self._settings.threshold or (_ZERO_SHOT_THRESHOLD if is_zero_shot else _THRESHOLD)
            return float(expit(candidate.source_logit - logit(threshold)))

        if self._settings.merged:
            objects = find_objects(image_features, knowledge, score, self.vocabulary.complete)
        else:
            objects = regions_as_objects(image_features, knowledge)
        scene = assemble_scene(picture_name(image), image_features, objects, knowledge, model)
        return scene if model == EMBEDDING_MODEL else replace(scene, warning=_UNCALIBRATED)


def _detect_regions(detector: Detector, image: Path) -> list[Region]:
    """Return the objects that another detector plugin finds, as regions."""
    (scene,) = detector.detect([image])
    if not scene:
        return []
    regions = []
    for thing, box in zip(scene.objects, boxes_of(scene, (1, 1)), strict=True):
        corners = tuple(min(1, max(0, side)) for side in box.corners)
        regions.append(Region(corners, BOX, thing.score or 1, thing.shape or thing.name))
    return regions
