"""`Drafts`: choosing a detector for a picture, and running it on a background thread.

That way, detecting a new picture does not hold up anyone's corrections.
"""

import threading
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.defaults import DETECTOR, PHOTO_DETECTOR, TRUE_SCENES
from neuro_sym_vqa.labelling.corrections import Draft
from neuro_sym_vqa.models.pretrained import has_photo_extra
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import Picture
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.storage.files import digest
from neuro_sym_vqa.web.data_folder import DataFolder
from neuro_sym_vqa.web.gallery import GalleryPicture

_CACHED_DRAFTS = 64


class Drafts:
    """Makes drafts one at a time, and caches the latest. `detector` is the server's, and `options` go to `Pipeline`."""

    def __init__(self, folder: DataFolder, detector: str | None, **options: Any) -> None:
        self._folder = folder
        self._data = folder.data
        self._detector = detector
        self._options = options
        self._dataset_pipeline = Pipeline(None, data=self._data, **options)
        self._plain_pipeline = Pipeline(None, **options)  # for a picture that the data set's vocabulary does not suit
        self._executor = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._cache: OrderedDict[tuple[str, str, str | None], Future[tuple[str, Draft]]] = OrderedDict()

    def close(self) -> None:
        """Cancel the waiting detections, and wait for the running one."""
        self._executor.shutdown(cancel_futures=True)

    def offered_detectors(self, picture: GalleryPicture) -> list[str]:
        """Return the detectors that can draft a picture. Stored scenes are offered only for the data set's own."""
        self._follow_dataset()
        has_true_scene = picture.is_in_dataset and bool(self._data.scene_files) and picture.name in self._data.scenes
        specs = [self._detector] if self._detector else []
        specs.append(TRUE_SCENES)
        if has_photo_extra():
            specs.append(PHOTO_DETECTOR)
        specs.append(DETECTOR)

        def is_usable(spec: str) -> bool:
            if spec == TRUE_SCENES:
                return has_true_scene
            return picture.is_in_dataset or split_spec(spec)[0] != TRUE_SCENES

        return [*dict.fromkeys(filter(is_usable, specs))]

    def default_detector(self, picture: GalleryPicture) -> str | None:
        """Return the detector to use if the person chose none. None stands for the one that suits the picture."""
        offered = self.offered_detectors(picture)
        if self._detector in offered:
            return self._detector
        vocabulary = self._data.vocabulary
        has_built_in_detector = vocabulary.everyday_scenes or CLEVR.shares_a_class(vocabulary)
        return TRUE_SCENES if TRUE_SCENES in offered and not has_built_in_detector else None

    def submit(self, picture: GalleryPicture, chosen: str | None = None) -> "Future[tuple[str, Draft]]":
        """Return the future of the detector that is used and its draft, whose objects are numbered from 0.

        A `chosen` detector that is not offered for the picture is replaced by the default.
        """
        detector = chosen if chosen in self.offered_detectors(picture) else self.default_detector(picture)
        key = picture.id, picture.name, detector  # Stored scenes go by name, so two copies may have different ones.
        with self._lock:
            future = self._cache.pop(key, None)
            if future is None or (future.done() and future.exception()):
                future = self._executor.submit(self._detect, picture, detector, picture.file)
            self._cache[key] = future
            while len(self._cache) > _CACHED_DRAFTS:
                self._cache.popitem(last=False)
        return future

    def detect_uncached(self, picture: GalleryPicture, detector: str | None, image: Picture) -> tuple[str, Draft]:
        """Return the detector that is used and its draft of `image`, which may be a scaled copy of the picture."""
        return self._executor.submit(self._detect, picture, detector or self.default_detector(picture), image).result()

    def _follow_dataset(self) -> None:
        """Switch to the data set's new scenes if it was read again. If it has only pictures, the models stay loaded."""
        with self._lock:
            data = self._folder.data
            if data is not self._data and data.scene_files:
                self._dataset_pipeline = Pipeline(None, data=data, **self._options)
                self._data = data
                self._cache.clear()

    def _uses_dataset(self, picture: GalleryPicture, spec: str | None) -> bool:
        """Return whether this detector should be given the data set, and so its scenes and its vocabulary."""
        vocabulary = self._data.vocabulary
        name = split_spec(spec or "")[0]
        if name == TRUE_SCENES:
            return True
        is_photograph = name == PHOTO_DETECTOR or (not spec and vocabulary.everyday_scenes)
        if is_photograph and vocabulary.is_closed:  # That detector may give any name.
            return False
        return bool(spec and spec == self._detector) or (picture.is_in_dataset and is_photograph)

    def _detect(self, picture: GalleryPicture, spec: str | None, image: Picture) -> tuple[str, Draft]:
        dataset_noun = self._data.vocabulary.noun
        pipeline = self._dataset_pipeline if self._uses_dataset(picture, spec) else self._plain_pipeline
        pipeline = pipeline.using(spec).suited_to(image)
        scene = pipeline.detect(image)
        vocabulary = pipeline.vocabulary.covering([scene])
        if (
            vocabulary.noun == dataset_noun
        ):  # Whichever detector drafts it, the export keeps the data's COCO categories.
            vocabulary = replace(vocabulary, categories=self._folder.data.vocabulary.categories)
        return pipeline.detector or "", Draft(scene, vocabulary, range(len(scene.objects)), _draft_key(scene))


def _draft_key(scene: SceneGraph) -> str:
    """Return a digest of the objects' labels and their boxes in whole pixels."""
    objects = zip(scene.objects, boxes_of(scene), strict=True)
    return digest([(dict(thing.label), [*map(round, box)]) for thing, box in objects])
