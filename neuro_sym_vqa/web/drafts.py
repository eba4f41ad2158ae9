"""Detecting, on a thread of its own, so that a new picture holds up no one's corrections."""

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
from neuro_sym_vqa.scene.pictures import Picture
from neuro_sym_vqa.scene.vocabulary import CLEVR
from neuro_sym_vqa.storage.files import digest
from neuro_sym_vqa.web.data_folder import DataFolder
from neuro_sym_vqa.web.gallery import Found

_KEPT = 64


class Drafts:
    def __init__(self, folder: DataFolder, detector: str | None, **options: Any) -> None:
        self._folder, self._data, self._detector, self._options = folder, folder.data, detector, options
        self._own = Pipeline(None, data=self._data, **options)
        self._other = Pipeline(None, **options)  # for a picture that is not of the data's world
        self._thread, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._made: OrderedDict[tuple[str, str, str | None], Future[tuple[str, Draft]]] = OrderedDict()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _follow_the_folder(self) -> None:
        """Take up the data set's scenes if it was read again. For pictures alone, the models stay loaded."""
        with self._lock:
            if self._data is not (data := self._folder.data) and data.scene_files:
                self._data, self._own = data, Pipeline(None, data=data, **self._options)
                self._made.clear()

    def offered(self, found: Found) -> list[str]:
        """Stored scenes say nothing of an upload."""
        self._follow_the_folder()
        has_truth = found.is_the_datas and bool(self._data.scene_files) and found.name in self._data.scenes
        specs = [self._detector, *[TRUE_SCENES] * has_truth, *[PHOTO_DETECTOR] * has_photo_extra(), DETECTOR]
        usable = (s for s in specs if s and (s != TRUE_SCENES or has_truth))
        return [*dict.fromkeys(s for s in usable if found.is_the_datas or split_spec(s)[0] != TRUE_SCENES)]

    def usual(self, found: Found) -> str | None:
        """None leaves the choice to the picture."""
        offered = self.offered(found)
        if self._detector in offered:
            return self._detector
        has_a_detector = self._data.vocabulary.everyday_scenes or CLEVR.shares_a_class(self._data.vocabulary)
        return TRUE_SCENES if TRUE_SCENES in offered and not has_a_detector else None

    def of(self, found: Found, chosen: str | None = None) -> "Future[tuple[str, Draft]]":
        """The detector that is used, and its draft, whose objects are numbered from 0."""
        detector = chosen if chosen in self.offered(found) else self.usual(found)
        key = found.id, found.name, detector  # Stored scenes go by the name, and two copies may have different ones.
        with self._lock:
            made = self._made.pop(key, None)
            if made is None or (made.done() and made.exception()):
                made = self._thread.submit(self._detect, found, detector, found.file)
            self._made[key] = made
            while len(self._made) > _KEPT:
                self._made.popitem(last=False)
        return made

    def anew(self, found: Found, detector: str | None, picture: Picture) -> tuple[str, Draft]:
        return self._thread.submit(self._detect, found, detector or self.usual(found), picture).result()

    def _detect(self, found: Found, spec: str | None, picture: Picture) -> tuple[str, Draft]:
        words, name = self._data.vocabulary, split_spec(spec or "")[0]
        is_own = name == TRUE_SCENES or (spec and spec == self._detector and (words.names or name != PHOTO_DETECTOR))
        suits = found.is_the_datas and words.names and (name == PHOTO_DETECTOR or (not spec and words.everyday_scenes))
        pipeline = (self._own if is_own or suits else self._other).using(spec).suited_to(picture)
        scene = pipeline.detect(picture)
        key = digest(
            [(dict(o.label), [*map(round, box)]) for o, box in zip(scene.objects, boxes_of(scene), strict=True)]
        )
        vocabulary = pipeline.vocabulary.covering([scene])
        if vocabulary.noun == words.noun:  # Whichever detector drafts it, the export keeps the data's COCO categories.
            vocabulary = replace(vocabulary, categories=self._folder.data.vocabulary.categories)
        return pipeline.detector or "", Draft(scene, vocabulary, range(len(scene.objects)), key)
