"""A named detector, loaded when first needed, cached, and held to its protocol."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace

import msgspec

from neuro_sym_vqa.backends import score_calibration
from neuro_sym_vqa.backends.devices import broadcast, rank, world_size
from neuro_sym_vqa.backends.plugins import DetectorPlugin, LoadOptions
from neuro_sym_vqa.backends.protocols import Detector, check_results
from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.datasets.scenes import scene_from_json, scene_to_json
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import UnreadablePicture
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.cache import recall, remember
from neuro_sym_vqa.storage.files import digest, is_file

OnUnreadable = Callable[[UnreadablePicture], None] | None

_PICTURES = 16


class Detection:
    def __init__(self, spec: str, options: LoadOptions) -> None:
        name, source = split_spec(spec)
        self.plugin = options.plugins.detector(name)
        # A plugin that names no keys may read a path such as "URL,model=x" for itself.
        has_keys = self.plugin.settings or any(
            re.search(rf",\s*{key}=", str(source)) for key in score_calibration.SETTINGS
        )
        self.options = options.given(source, (*self.plugin.settings, *score_calibration.SETTINGS) if has_keys else ())
        self._chosen = options.vocabulary != CLEVR or bool(options.dataset and options.dataset.scene_files)
        self._unreadable: dict[Path, str] = {}

    @cached_property
    def detector(self) -> Detector:
        return self.plugin.load(self.options)

    @cached_property
    def key(self) -> str | None:
        """Names what this detector would return, if that can be known without running it."""
        fingerprint = self.plugin.fingerprint
        return digest(self.plugin.name, fingerprint(self.options), self.options.vocabulary) if fingerprint else None

    @cached_property
    def is_fickle(self) -> bool:
        """Whether nothing shows that it is the same as in an earlier run."""
        return not self.plugin.fingerprint or self.plugin.fingerprint(self.options) != self.plugin.fingerprint(
            self.options
        )

    @property
    def revision(self) -> str:
        if self.is_fickle:
            return "unknown"
        return digest(self.key, self.rescoring) if self.rescoring else self.key or ""

    @cached_property
    def rescoring(self) -> score_calibration.Rescoring | None:
        """The user's thresholds and calibration. They are applied after the cache, so a change reads no picture."""
        if self.options.settings.keys().isdisjoint(score_calibration.SETTINGS):
            return None
        return score_calibration.Rescoring.of(self.options.settings, self.own_vocabulary or self.vocabulary)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """That of its scenes: the user's or the data set's with the detector's names, or else the detector's own."""
        given, own = self.options.vocabulary, self.own_vocabulary
        if own is None or not self._chosen:
            return own or given
        if own.noun != given.noun and (given.names or (self.options.dataset and self.options.dataset.scene_files)):
            raise NsvqaError(
                f"{self.plugin.name} finds {own.world}, and the data has {given.world}. "
                f"Name a detector for this data; `nsvqa train --detector {self.plugin.name}` may make one."
            )
        return given.joined(own) if own.names else given

    @cached_property
    def own_vocabulary(self) -> Vocabulary | None:
        """All that it can find. It is cached too, so that cached scenes need no detector loaded."""
        # The fields are in the key, so an entry that a release with other fields wrote is never read.
        entry = self.key and digest(self.key, "vocabulary", *Vocabulary.__dataclass_fields__)
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode((entry and recall("detections", entry)) or b"", type=Vocabulary | None)
        own = getattr(self.detector, "vocabulary", None)
        own = own if isinstance(own, Vocabulary) else None
        if entry:
            remember("detections", entry, msgspec.json.encode(own))
        return own

    def can_see(self, image: Path) -> bool:
        if self.plugin.reads_pictures:
            return is_file(image)
        data = self.options.dataset
        return data is None or data.name_of(image) == data.shown_name(image)

    def why_no_scene(self, image: Path) -> str:
        if self.can_see(image):
            return self._unreadable.get(image, "the scene is absent")
        if self.plugin.reads_pictures:
            return "the picture is absent"
        if self.options.dataset and self.options.dataset.is_ambiguous(image.name):
            return "several pictures have this name, so it needs its folder"
        return "another picture has this name, which scenes go by"

    def one(self, image: Path) -> SceneGraph:
        (scene,) = self.scenes([image])
        if scene is None:
            raise NsvqaError(f"{self.why_no_scene(image).capitalize()}: {image}. Check the name.")
        return scene

    def found(self, images: Sequence[Path]) -> dict[Path, SceneGraph]:
        """The scenes that there are. `why_no_scene` accounts for the other pictures, unreadable ones too."""
        self.expect(images)
        scenes = self.scenes(images, lambda error: None)
        return {image: scene for image, scene in zip(images, scenes, strict=True) if scene}

    def scenes(self, images: Sequence[Path], on_unreadable: OnUnreadable = None) -> Iterator[SceneGraph | None]:
        """A scene or None for each picture. An unreadable one raises, unless there is a handler."""
        with progress(None, f"Detecting with {self.plugin.name}", len(images), " pictures") as bar:
            for start in range(0, len(images), _PICTURES):
                chunk = images[start : start + _PICTURES]
                found = self._cached([image for image in chunk if self.can_see(image)], on_unreadable)
                bar.update(len(chunk))
                yield from (self._rescored(found.get(image)) for image in chunk)

    def uncached(self, image: Path) -> SceneGraph | None:
        """For a video's frame, which would only fill the cache."""
        return self._rescored(self._detect([image], None).get(image))

    def _rescored(self, scene: SceneGraph | None) -> SceneGraph | None:
        return self.rescoring(scene) if scene and self.rescoring else scene

    def expect(self, images: Iterable[Path]) -> None:
        """Raise `NsvqaError` if the detector has stored results, and they are of other pictures."""
        if not self.plugin.reads_pictures and (expect := getattr(self.detector, "expect", None)):
            expect(images)

    def beside_the_truth(self, limit: int | None = None) -> Iterator[tuple[Path, SceneGraph, SceneGraph]]:
        """Yield each of the data set's pictures that has both, with its true scene and its detected one."""
        data = self.options.dataset
        if not (data and data.scenes):
            raise NsvqaError("The data set has no true boxes for this split. Name another --data or --split.")
        truths = {data.image_of(Question("", name)): data.scenes[name] for name in [*data.scenes][:limit]}
        found = self.found([*truths])
        if unseen := [image for image in truths if image not in found]:
            why = f"{len(unseen):,} of {len(truths):,} pictures have no detections; for {unseen[0].name}"
            if not found:
                raise NsvqaError(f"{why}, {self.why_no_scene(unseen[0])}. Check --detector and --split.")
            log.warning("%s, %s. They are left out.", why, self.why_no_scene(unseen[0]))
        return ((image, truths[image], self.vocabulary.respelt(scene)) for image, scene in found.items())

    def share_out(self, images: Sequence[Path]) -> None:
        """Under `torchrun`, have each process put its share of the pictures in the cache, then wait."""
        if world_size() > 1 and self.key:
            for _ in self.scenes(images[rank() :: world_size()], lambda error: None):
                pass
            broadcast(0)

    def _cached(self, images: list[Path], on_unreadable: OnUnreadable) -> dict[Path, SceneGraph]:
        if not (self.key and self.plugin.reads_pictures):
            return self._detect(images, on_unreadable)
        # A picture that may not be read gets a key that is never stored, and fails in the detector.
        keys = {image: digest(self.key, image) if os.access(image, os.R_OK) else "" for image in images}
        known = {image: scene for image, key in keys.items() if key and (scene := self._recalled(key, image))}
        found = self._detect([image for image in images if image not in known], on_unreadable)
        for image, scene in found.items():
            if keys[image]:
                remember("detections", keys[image], scene_to_json(scene))
        return found | known

    def _recalled(self, key: str, image: Path) -> SceneGraph | None:
        with suppress(msgspec.DecodeError, NsvqaError):  # absent or damaged
            return replace(scene_from_json(recall("detections", key) or b""), image=image.name)
        return None

    def _detect(self, images: list[Path], on_unreadable: OnUnreadable) -> dict[Path, SceneGraph]:
        try:
            scenes = self.detector.detect(images) if images else []
        except UnreadablePicture as error:
            if on_unreadable is None:
                raise
            if len(images) == 1:
                self._unreadable[images[0]] = str(error)
                on_unreadable(error)
                return {}
            return {k: v for image in images for k, v in self._detect([image], on_unreadable).items()}
        check_results(self.plugin.name, scenes, len(images), (SceneGraph, type(None)))
        for thing in (thing for scene in scenes if scene and self._chosen for thing in scene.objects):
            if not (thing.is_named or self.options.vocabulary.has_class(thing)):
                raise NsvqaError(
                    f"{self.plugin.name} found a {thing.name}, which the vocabulary lacks. "
                    "Use a detector that was trained on this data, or name its --vocabulary."
                )
        return {
            image: scene if scene.detector else replace(scene, detector=self.plugin.name)
            for image, scene in zip(images, scenes, strict=True)
            if scene is not None
        }


class NoDetection(Detection):
    """Stands in for the detector where no reasoner needs a scene."""

    def __init__(self, options: LoadOptions, needs_picture: bool) -> None:
        blank = SimpleNamespace(detect=lambda images: [SceneGraph.from_objects(image.name, ()) for image in images])
        self.plugin = DetectorPlugin("no detector", "", lambda _: blank, reads_pictures=needs_picture)
        self.options, self._chosen, self._unreadable = replace(options, dataset=None, settings={}), False, {}
