"""A detector and a reasoner over pictures and questions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.backends.devices import process_group, rank
from neuro_sym_vqa.backends.loaded_detector import Detection, NoDetection
from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import DETECTOR, HYBRID, PARSER, PHOTO_DETECTOR, RULES, TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.models.pretrained import INSTALL_PHOTO, has_photo_extra
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph, warnings_on
from neuro_sym_vqa.scene.pictures import Picture, UnreadablePicture, as_files, open_picture
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary


class Pipeline:
    """`detector` and `reasoner` are each NAME or NAME=PATH. Each is loaded when it is first needed.

    With None for the detector, each picture gets the one that suits it.
    """

    def __init__(
        self,
        detector: str | None = DETECTOR,
        reasoner: str = RULES,
        *,
        data: Dataset | None = None,
        vocabulary: Vocabulary | None = None,
        device: str = "auto",
        registry: Registry | None = None,
        parser: str = PARSER,
    ) -> None:
        self._options = options = load_options(data, vocabulary, device, registry, parser)
        self._detections = cache(lambda spec: Detection(spec, options))
        self._others: dict[tuple[str | None, str], Pipeline] = {(detector, reasoner): self}
        self._use(detector, reasoner)

    def _use(self, detector: str | None, reasoner: str) -> None:
        self.detector, self.reasoner = detector, reasoner
        self._detection, self._reasoning = self._detections(detector or DETECTOR), Reasoning(reasoner, self._options)
        self._has_detected = self._is_paired = self._has_warned = False

    def using(self, detector: str | None = None, reasoner: str | None = None) -> "Pipeline":
        """With another detector or reasoner. What is loaded is shared."""
        key = detector or self.detector, reasoner or self.reasoner
        if key not in self._others:
            (other := copy(self))._use(*key)
            self._others[key] = other
        return self._others[key]

    def suited_to(self, image: Picture) -> "Pipeline":
        """With its own detector. Without one, a picture that is strange to the default goes to that of photographs."""
        if self.detector:
            return self
        vocabulary, usual = self._options.vocabulary, self.using(DETECTOR)
        if vocabulary.names or split_spec(self.reasoner)[0] not in (RULES, HYBRID):
            return self.using(PHOTO_DETECTOR) if vocabulary.everyday_scenes else usual
        knows = self._detection.plugin.knows
        if (knows and knows(open_picture(image))) or not usual.detect(image).warning:
            return usual
        if not (has_photo_extra() or self._has_warned):
            log.warning("This looks like a photograph, which needs the detector %s. %s", PHOTO_DETECTOR, INSTALL_PHOTO)
            self._has_warned = True
        return self.using(PHOTO_DETECTOR) if has_photo_extra() else usual

    def suited_to_most(self, images: Sequence[Picture]) -> "Pipeline":
        return max(chosen := self._suited_to_each(images), key=chosen.count)

    @property
    def needs_scene(self) -> bool:
        """If the reasoner does not, `ask` and `predict` run no detector."""
        return self._reasoning.needs_scene

    def _paired(self) -> Detection:
        """What makes the reasoner's scenes. A pair that cannot work is refused here."""
        if not self.needs_scene:
            return NoDetection(self._detection.options, self._reasoning.plugin.needs == "picture")
        if not self._is_paired:
            self._reasoning.expect(self._detection.vocabulary, self._detection.plugin.name)
            self._is_paired = True
        return self._detection

    @property
    def vocabulary(self) -> Vocabulary:
        """That of the detector's scenes."""
        return self._detection.vocabulary

    def detect(self, image: Picture) -> SceneGraph:
        """The scene graph of one picture: a path, a PIL image or an array."""
        if not self.detector:
            return self.suited_to(image).detect(image)
        self._has_detected = True
        with as_files([image]) as (file,):
            return self._detection.one(file).displayed_on(image)

    def detect_all(
        self, images: Sequence[Picture], on_unreadable: Callable[[NsvqaError], None] | None = None
    ) -> Iterator[SceneGraph | None]:
        """A scene for each picture as it is ready, or None if the picture or its stored scene is absent.

        An unreadable picture raises, unless `on_unreadable` is given. Under `torchrun` the processes
        share the work, and only the first gets the scenes.
        """
        if not self.detector:
            chosen = self._suited_to_each(images)
            own = {one: [image for image, by in zip(images, chosen, strict=True) if by is one] for one in chosen}
            found = {
                one: one.detect_all(own[one], on_unreadable) for one in sorted(own, key=lambda p: p.detector or "")
            }
            return (next(found[one]) for one in (chosen if rank() == 0 else ()))
        self._has_detected, scratch = True, ExitStack()
        paths = scratch.enter_context(as_files(images))
        with process_group(self._detection.options.device):
            self._detection.share_out(paths)

        def scenes() -> Iterator[SceneGraph | None]:
            with scratch:
                yield from self._detection.scenes(paths if rank() == 0 else [], on_unreadable)

        return scenes()

    def _suited_to_each(self, images: Sequence[Picture]) -> list["Pipeline"]:
        """A picture that cannot be read goes with the others, whose detector names it."""
        chosen = {}
        for i, image in enumerate(progress(images, "Sorting pictures", unit=" pictures")):
            with suppress(UnreadablePicture):
                chosen[i] = self.suited_to(image)
        other = next(iter(chosen.values()), None) or self.using(DETECTOR)
        return [chosen.get(i, other) for i in range(len(images))]

    def ask(self, image: Picture | SceneGraph, question: str) -> Answer:
        """Answer one question about a picture, or about a scene that is already detected."""
        asked, scene = Question(question), image if isinstance(image, SceneGraph) else None
        if not (self.detector or isinstance(image, SceneGraph)):
            return self.suited_to(image).ask(image, question)
        if scene and self._has_detected:  # the scene is likely the detector's, which knows words that this one may lack
            self._paired()
        looks = not self.needs_scene or self._reasoning.plugin.uses_image
        picture: Any = scene.backdrop if scene else image
        with as_files([picture] if scene is None or (looks and picture is not None) else []) as files:
            scene = scene or self._paired().one(files[0]).displayed_on(picture)
            (answer,) = self._reasoning.answers([scene], [asked], files)
        return replace(answer).displayed_on(scene)

    def influence(self, scene: SceneGraph, question: str, answer: str) -> list[float]:
        """For a network, the share of the answer's probability that goes without each object. Otherwise empty."""
        measure = getattr(self._reasoning.reasoner, "influence", None)
        return measure(scene.cropped(), Question(question), answer) if measure else []

    def predict(self, limit: int | None = None) -> Iterator[tuple[Question, Answer]]:
        """Each question of the pipeline's `data` with its answer, in the file's order."""
        if (data := self._options.dataset) is None:
            raise NsvqaError("There are no questions to answer. Make the Pipeline with data=Dataset(...).")
        questions = data.questions_to_answer[:limit]
        places = [data.image_of(question) for question in questions]
        images = list(dict.fromkeys(places))
        detection = self._paired()
        scenes, why = detection.found(images), detection.why_no_scene
        if not scenes:
            raise nothing_to_answer(data, images[0], why(images[0]))
        for line in warnings_on(scenes.values()):
            log.info("%s", line)
        present = [(scenes[place], q, place) for place, q in zip(places, questions, strict=True) if place in scenes]
        answers = self._reasoning.answers(*zip(*present, strict=True))
        for place, question in zip(places, questions, strict=True):
            yield question, next(answers) if place in scenes else Answer(None, why(place))


_pipeline = lru_cache(maxsize=2)(Pipeline)


def ask(picture: Picture | SceneGraph, question: str, *, detector: str | None = None, reasoner: str = HYBRID) -> Answer:
    """Answer a question about a path, a PIL image, an array or a scene. The models stay loaded for the next."""
    return _pipeline(detector).using(reasoner=reasoner).ask(picture, question)


def load_options(
    data: Dataset | None, vocabulary: Vocabulary | None, device: str, registry: Registry | None, parser: str = PARSER
) -> LoadOptions:
    words = vocabulary or (data.vocabulary if data else CLEVR)
    return LoadOptions(dataset=data, vocabulary=words, device=device, parser=parser, registry=registry or Registry())


def default_detector(data: Dataset) -> str:
    return PHOTO_DETECTOR if data.vocabulary.everyday_scenes and not data.scene_files else TRUE_SCENES


def nothing_to_answer(data: Dataset, image: Path, why: str) -> NsvqaError:
    return NsvqaError(
        f"No question in {data.questions_file} can be answered; for the first, {why} ({image.name}).\n"
        f"Check that --data and --split ({data.root}, {data.split}) are the ones that the questions are about."
    )
