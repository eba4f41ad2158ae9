"""The wrapper through which the core runs any detector plugin: lazy loading, batching, caching and validation."""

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
"""A handler for a picture that cannot be read. With None, the error is raised."""

_BATCH_SIZE = 16


def _ignore_error(error: UnreadablePicture) -> None:
    pass


class LoadedDetector:
    """A detector plugin with the user's options. The model itself is loaded only when it is first needed.

    `spec` is `NAME`, `NAME=PATH` or `NAME=PATH,key=value`. Scenes are cached on disk if the plugin has a fingerprint.
    """

    def __init__(self, spec: str, options: LoadOptions) -> None:
        name, source = split_spec(spec)
        self.plugin = options.plugins.detector(name)
        # A plugin that declares no settings may parse a path such as "URL,model=x" itself, so that is left whole.
        is_rescored = any(re.search(rf",\s*{key}=", str(source)) for key in score_calibration.SETTINGS)
        keys = (*self.plugin.settings, *score_calibration.SETTINGS) if self.plugin.settings or is_rescored else ()
        self.options = options.given(source, keys)
        self._has_explicit_vocabulary = options.vocabulary != CLEVR or self._has_true_scenes()
        self._read_errors: dict[Path, str] = {}

    def _has_true_scenes(self) -> bool:
        return bool(self.options.dataset and self.options.dataset.scene_files)

    @cached_property
    def detector(self) -> Detector:
        """The plugin's own detector object, which is loaded on first use."""
        return self.plugin.load(self.options)

    @cached_property
    def key(self) -> str | None:
        """A cache key for this detector's raw output, or None if the plugin has no fingerprint."""
        fingerprint = self.plugin.fingerprint
        return digest(self.plugin.name, fingerprint(self.options), self.options.vocabulary) if fingerprint else None

    @cached_property
    def is_unversioned(self) -> bool:
        """Whether the fingerprint is absent or differs on each call, so that earlier results may be out of date."""
        fingerprint = self.plugin.fingerprint
        return not fingerprint or fingerprint(self.options) != fingerprint(self.options)

    @property
    def revision(self) -> str:
        """Text that changes whenever the scenes would, rescoring included, or "unknown" if that cannot be told."""
        if self.is_unversioned:
            return "unknown"
        return digest(self.key, self.rescoring) if self.rescoring else self.key or ""

    @cached_property
    def rescoring(self) -> score_calibration.Rescoring | None:
        """The user's thresholds and calibration. They apply after the cache, so changing them runs no detection."""
        if self.options.settings.keys().isdisjoint(score_calibration.SETTINGS):
            return None
        return score_calibration.Rescoring.from_settings(
            self.options.settings, self.native_vocabulary or self.vocabulary
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The vocabulary of its scenes.

        If the user or the data set chose a vocabulary, it is that one with the detector's words added unless it is
        closed. Otherwise it is the detector's. Raises `NsvqaError` if the two are of different domains.
        """
        requested, native = self.options.vocabulary, self.native_vocabulary
        if native is None or not self._has_explicit_vocabulary:
            return native or requested
        if requested.is_closed and requested.noun == native.noun:
            return requested
        joined = requested.joined(native)
        # It must describe the detector's objects, and the true ones if there are any.
        if joined.noun != native.noun or (joined.noun != requested.noun and self._has_true_scenes()):
            raise NsvqaError(
                f"{self.plugin.name} finds {native.world}, and the data has {requested.world}. "
                f"Name a detector for this data; `nsvqa train --detector {self.plugin.name}` may make one."
            )
        return joined

    @cached_property
    def native_vocabulary(self) -> Vocabulary | None:
        """Everything that the detector says it can find. It is cached, so that cached scenes need no model loaded."""
        # The fields are in the key, so an entry that a release with other fields wrote is never read.
        cache_key = self.key and digest(self.key, "vocabulary", *Vocabulary.__dataclass_fields__)
        cached = recall("detections", cache_key) if cache_key else None
        with suppress(msgspec.DecodeError):  # absent or damaged
            return msgspec.json.decode(cached or b"", type=Vocabulary | None)
        declared = getattr(self.detector, "vocabulary", None)
        vocabulary = declared if isinstance(declared, Vocabulary) else None
        if cache_key:
            remember("detections", cache_key, msgspec.json.encode(vocabulary))
        return vocabulary

    def _has_input(self, image: Path) -> bool:
        """Return whether the picture's file exists or, for a detector that goes by name, the name is unambiguous."""
        if self.plugin.reads_pictures:
            return is_file(image)
        data = self.options.dataset
        return data is None or data.name_of(image) == data.shown_name(image)

    def why_no_scene(self, image: Path) -> str:
        """Return the reason why a picture got no scene, as a phrase for a message."""
        if self._has_input(image):
            return self._read_errors.get(image, "the scene is absent")
        if self.plugin.reads_pictures:
            return "the picture is absent"
        if self.options.dataset and self.options.dataset.is_ambiguous(image.name):
            return "several pictures have this name, so it needs its folder"
        return "another picture has this name, which scenes go by"

    def detect_one(self, image: Path) -> SceneGraph:
        """Return one picture's scene. Raises `NsvqaError` if it has none."""
        (scene,) = self.scenes([image])
        if scene is None:
            raise NsvqaError(f"{self.why_no_scene(image).capitalize()}: {image}. Check the name.")
        return scene

    def scenes_by_image(self, images: Sequence[Path]) -> dict[Path, SceneGraph]:
        """Return the scenes of those pictures that have one. `why_no_scene` explains the rest, unreadable ones too."""
        self.expect(images)
        scenes = self.scenes(images, _ignore_error)
        return {image: scene for image, scene in zip(images, scenes, strict=True) if scene}

    def scenes(self, images: Sequence[Path], on_unreadable: OnUnreadable = None) -> Iterator[SceneGraph | None]:
        """Yield a scene or None for each picture. An unreadable picture raises, unless there is a handler."""
        with progress(None, f"Detecting with {self.plugin.name}", len(images), " pictures") as bar:
            for start in range(0, len(images), _BATCH_SIZE):
                batch = images[start : start + _BATCH_SIZE]
                scenes = self._detect_cached([image for image in batch if self._has_input(image)], on_unreadable)
                bar.update(len(batch))
                yield from (self._rescore(scenes.get(image)) for image in batch)

    def detect_uncached(self, image: Path) -> SceneGraph | None:
        """Return a picture's scene without using the cache, which the frames of a video would only fill up."""
        return self._rescore(self._detect([image], None).get(image))

    def _rescore(self, scene: SceneGraph | None) -> SceneGraph | None:
        return self.rescoring(scene) if scene and self.rescoring else scene

    def expect(self, images: Iterable[Path]) -> None:
        """Raise `NsvqaError` if the detector has stored results, and they are for other pictures than these."""
        if not self.plugin.reads_pictures and (expect := getattr(self.detector, "expect", None)):
            expect(images)

    def pair_with_ground_truth(self, limit: int | None = None) -> Iterator[tuple[Path, SceneGraph, SceneGraph]]:
        """Return (picture, true scene, detected scene) for each of the data set's pictures that has both scenes."""
        data = self.options.dataset
        if not (data and data.scenes):
            raise NsvqaError("The data set has no true boxes for this split. Name another --data or --split.")
        names = list(data.scenes)[:limit]
        truths = {data.image_of(Question("", name)): data.scenes[name] for name in names}
        detected = self.scenes_by_image(list(truths))
        if missing := [image for image in truths if image not in detected]:
            problem = f"{len(missing):,} of {len(truths):,} pictures have no detections; for {missing[0].name}"
            reason = self.why_no_scene(missing[0])
            if not detected:
                raise NsvqaError(f"{problem}, {reason}. Check --detector and --split.")
            log.warning("%s, %s. They are left out.", problem, reason)
        return ((image, truths[image], self.vocabulary.respelt(scene)) for image, scene in detected.items())

    def fill_cache_in_parallel(self, images: Sequence[Path]) -> None:
        """Under `torchrun`, have each process detect its part of the pictures into the cache, and wait for the rest."""
        if world_size() > 1 and self.key:
            for _ in self.scenes(images[rank() :: world_size()], _ignore_error):
                pass
            broadcast(0)  # a barrier

    def _detect_cached(self, images: list[Path], on_unreadable: OnUnreadable) -> dict[Path, SceneGraph]:
        """Return the pictures' scenes from the cache, detecting and storing those that it lacks."""
        if not (self.key and self.plugin.reads_pictures):
            return self._detect(images, on_unreadable)
        # A picture without read permission cannot be hashed. It gets no key, and fails in the detector.
        keys = {image: digest(self.key, image) for image in images if os.access(image, os.R_OK)}
        cached = {image: scene for image, key in keys.items() if (scene := self._read_cache(key, image))}
        detected = self._detect([image for image in images if image not in cached], on_unreadable)
        for image, scene in detected.items():
            if image in keys:
                remember("detections", keys[image], scene_to_json(scene))
        return detected | cached

    def _read_cache(self, key: str, image: Path) -> SceneGraph | None:
        with suppress(msgspec.DecodeError, NsvqaError):  # absent or damaged
            return replace(scene_from_json(recall("detections", key) or b""), image=image.name)
        return None

    def _detect(self, images: list[Path], on_unreadable: OnUnreadable) -> dict[Path, SceneGraph]:
        """Run the plugin on a batch and validate its output. A batch with an unreadable picture is retried singly."""
        try:
            scenes = self.detector.detect(images) if images else []
        except UnreadablePicture as error:
            if on_unreadable is None:
                raise
            if len(images) == 1:
                self._read_errors[images[0]] = str(error)
                on_unreadable(error)
                return {}
            readable: dict[Path, SceneGraph] = {}
            for image in images:
                readable |= self._detect([image], on_unreadable)
            return readable
        check_results(self.plugin.name, scenes, len(images), (SceneGraph, type(None)))
        if self._has_explicit_vocabulary:
            self._check_classes(filter(None, scenes))
        return {
            image: scene if scene.detector else replace(scene, detector=self.plugin.name)
            for image, scene in zip(images, scenes, strict=True)
            if scene is not None
        }

    def _check_classes(self, scenes: Iterable[SceneGraph]) -> None:
        """Raise `NsvqaError` if an object is of a class that the vocabulary lacks and may not gain."""
        for scene in scenes:
            for obj in scene.objects:
                if not self.options.vocabulary.admits(obj):
                    raise NsvqaError(
                        f"{self.plugin.name} found a {obj.name}, which the vocabulary lacks. "
                        "Use a detector that was trained on this data, or name its --vocabulary."
                    )


class NullDetector(LoadedDetector):
    """Gives every picture an empty scene. It stands in for the detector where no reasoner needs a scene.

    With `needs_picture`, a picture whose file is absent gets no scene.
    """

    def __init__(self, options: LoadOptions, needs_picture: bool) -> None:
        blank = SimpleNamespace(detect=lambda images: [SceneGraph.from_objects(image.name, ()) for image in images])
        self.plugin = DetectorPlugin("no detector", "", lambda _: blank, reads_pictures=needs_picture)
        self.options = replace(options, dataset=None, settings={})
        self._has_explicit_vocabulary = False
        self._read_errors = {}
