"""`Pipeline`, which joins a detector to a reasoner, and the one-line `ask`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.backends.devices import process_group, rank
from neuro_sym_vqa.backends.loaded_detector import LoadedDetector, NullDetector
from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.registry import Registry, split_spec
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.defaults import DETECTOR, HYBRID, PARSER, PHOTO_DETECTOR, RULES, TRUE_SCENES
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.models.pretrained import INSTALL_PHOTO, has_photo_extra
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph, summarize_warnings
from neuro_sym_vqa.scene.pictures import Picture, UnreadablePicture, as_files, open_picture
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary


class Pipeline:
    """A detector and a reasoner, which together answer questions about pictures.

    Each model is loaded when it is first needed. A picture is a path, a PIL image, or an RGB array of shape
    (height, width, 3).

    Args:
        detector: The detector, as `NAME`, `NAME=PATH` or `NAME=PATH,key=value`. With None, each picture gets the
            detector that suits it; see `suited_to`.
        reasoner: The reasoner, in the same form.
        data: The data set that `predict` answers, and from which the detector `gt` takes its scenes.
        vocabulary: The names, attribute values and relations to use. The default is the data set's, or else CLEVR's.
        device: "auto", "cpu", "cuda" or "mps".
        registry: The plugins to choose from. The default is the installed ones.
        parser: The question parser for a reasoner that runs programs, in the same form as `detector`.

    Attributes:
        detector: The `detector` argument.
        reasoner: The `reasoner` argument.

    Raises:
        NsvqaError: The detector, the reasoner or one of their settings is unknown.

    Example:
        ```python
        pipeline = Pipeline("mmdet", "hybrid")
        scene = pipeline.detect("picture.png")
        print(pipeline.ask(scene, "Are there more than two objects?").value)
        ```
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
        self._options = options = build_load_options(data, vocabulary, device, registry, parser)
        # The copies that `using` makes all refer to these two caches.
        self._get_detector = cache(lambda spec: LoadedDetector(spec, options))
        self._variants: dict[tuple[str | None, str], Pipeline] = {(detector, reasoner): self}
        self._select(detector, reasoner)

    def _select(self, detector: str | None, reasoner: str) -> None:
        """Set the detector and the reasoner, and reset the state that belongs to that pair."""
        self.detector = detector
        self.reasoner = reasoner
        self._loaded_detector = self._get_detector(detector or DETECTOR)
        self._loaded_reasoner = LoadedReasoner(reasoner, self._options)
        self._has_detected = False
        self._is_pair_checked = False
        self._has_warned = False

    def using(self, detector: str | None = None, reasoner: str | None = None) -> "Pipeline":
        """Return a pipeline with another detector or reasoner, which reuses the detectors that are already loaded.

        Args:
            detector: The detector to use, or None to keep this one's.
            reasoner: The reasoner to use, or None to keep this one's.

        Returns:
            The pipeline for that pair. The same pair always gives the same object.
        """
        pair = detector or self.detector, reasoner or self.reasoner
        if pair not in self._variants:
            variant = copy(self)
            variant._select(*pair)
            self._variants[pair] = variant
        return self._variants[pair]

    def suited_to(self, image: Picture) -> "Pipeline":
        """Return the pipeline whose detector suits a picture.

        A pipeline that was given a detector returns itself. Otherwise the default detector is chosen, unless it finds
        the picture unfamiliar, in which case the detector for photographs is chosen if it is installed. If the
        vocabulary has none of the default detector's classes, or the reasoner is neither `rules` nor `hybrid`, the
        vocabulary alone decides.

        Args:
            image: A path, a PIL image or an array.

        Returns:
            A pipeline whose `detector` is not None.
        """
        if self.detector:
            return self
        vocabulary = self._options.vocabulary
        default = self.using(DETECTOR)
        if not CLEVR.shares_a_class(vocabulary) or split_spec(self.reasoner)[0] not in (RULES, HYBRID):
            return self.using(PHOTO_DETECTOR) if vocabulary.everyday_scenes else default
        knows = self._loaded_detector.plugin.knows
        if (knows and knows(open_picture(image))) or not default.detect(image).warning:
            return default
        if has_photo_extra():
            return self.using(PHOTO_DETECTOR)
        if not self._has_warned:
            log.warning("This looks like a photograph, which needs the detector %s. %s", PHOTO_DETECTOR, INSTALL_PHOTO)
            self._has_warned = True
        return default

    def suited_to_most(self, images: Sequence[Picture]) -> "Pipeline":
        """Return the pipeline that `suited_to` chooses for the most pictures.

        Args:
            images: At least one picture.
        """
        pipelines = self._suited_to_each(images)
        return max(pipelines, key=pipelines.count)

    def _suited_to_each(self, images: Sequence[Picture]) -> list["Pipeline"]:
        """Return `suited_to` of each picture. An unreadable one gets the first pipeline, whose detector reports it."""
        pipelines = {}
        for i, image in enumerate(progress(images, "Sorting pictures", unit=" pictures")):
            with suppress(UnreadablePicture):
                pipelines[i] = self.suited_to(image)
        fallback = next(iter(pipelines.values()), None) or self.using(DETECTOR)
        return [pipelines.get(i, fallback) for i in range(len(images))]

    @property
    def needs_scene(self) -> bool:
        """Whether the reasoner reads a scene graph. If it does not, `ask` and `predict` run no detector."""
        return self._loaded_reasoner.needs_scene

    @property
    def vocabulary(self) -> Vocabulary:
        """The vocabulary of the detector's scenes."""
        return self._loaded_detector.vocabulary

    def _detector_for_reasoner(self) -> LoadedDetector:
        """Return the detector that makes the reasoner's scenes. Raises `NsvqaError` if they cannot work together."""
        if not self.needs_scene:
            return NullDetector(self._loaded_detector.options, self._loaded_reasoner.plugin.needs == "picture")
        if not self._is_pair_checked:
            self._loaded_reasoner.expect(self._loaded_detector.vocabulary, self._loaded_detector.plugin.name)
            self._is_pair_checked = True
        return self._loaded_detector

    def detect(self, image: Picture) -> SceneGraph:
        """Detect the objects in one picture.

        Args:
            image: A path, a PIL image or an array.

        Returns:
            The picture's scene graph.

        Raises:
            NsvqaError: The picture is absent or unreadable, or the detector has no scene for it.
        """
        if not self.detector:
            return self.suited_to(image).detect(image)
        self._has_detected = True
        with as_files([image]) as (file,):
            return self._loaded_detector.detect_one(file).set_backdrop(image)

    def detect_all(
        self, images: Sequence[Picture], on_unreadable: Callable[[NsvqaError], None] | None = None
    ) -> Iterator[SceneGraph | None]:
        """Detect the objects in many pictures, in batches.

        Under `torchrun` the processes divide the work, and only rank 0 gets the scenes.

        Args:
            images: Paths, PIL images or arrays.
            on_unreadable: Called with the error for each unreadable picture, whose scene is then None.

        Returns:
            An iterator that gives each picture's scene as soon as it is ready, or None if the picture or its stored
            scene is absent.

        Raises:
            NsvqaError: A picture is unreadable, and there is no `on_unreadable`.
        """
        if not self.detector:
            return self._detect_with_suited_detectors(images, on_unreadable)
        self._has_detected = True
        temporary_files = ExitStack()
        paths = temporary_files.enter_context(as_files(images))
        with process_group(self._loaded_detector.options.device):
            self._loaded_detector.fill_cache_in_parallel(paths)

        def scenes() -> Iterator[SceneGraph | None]:
            with temporary_files:
                yield from self._loaded_detector.scenes(paths if rank() == 0 else [], on_unreadable)

        return scenes()

    def _detect_with_suited_detectors(
        self, images: Sequence[Picture], on_unreadable: Callable[[NsvqaError], None] | None
    ) -> Iterator[SceneGraph | None]:
        """Group the pictures by the detector that suits them, and return their scenes in the original order."""
        pipelines = self._suited_to_each(images)
        groups: dict[Pipeline, list[Picture]] = {}
        for image, pipeline in zip(images, pipelines, strict=True):
            groups.setdefault(pipeline, []).append(image)
        scenes = {
            pipeline: pipeline.detect_all(groups[pipeline], on_unreadable)
            for pipeline in sorted(groups, key=lambda pipeline: pipeline.detector or "")
        }
        return (next(scenes[pipeline]) for pipeline in (pipelines if rank() == 0 else ()))

    def ask(self, image: Picture | SceneGraph, question: str) -> Answer:
        """Answer one question about a picture or a scene.

        Args:
            image: A path, a PIL image, an array, or a scene graph that is already detected.
            question: English, or a program in the query language.

        Returns:
            The answer. If the question cannot be answered, its `value` is None and its `reason` says why.

        Raises:
            NsvqaError: The picture is absent or unreadable, the detector and the reasoner are of different domains,
                or the reasoner needs a picture and was given only a scene.
        """
        query = Question(question)
        if not (self.detector or isinstance(image, SceneGraph)):
            return self.suited_to(image).ask(image, question)
        scene = image if isinstance(image, SceneGraph) else None
        if scene and self._has_detected:
            # The scene probably came from this detector, so a question may use the detector's words that it lacks.
            self._detector_for_reasoner()
        picture: Any = scene.backdrop if scene else image
        uses_image = not self.needs_scene or self._loaded_reasoner.plugin.uses_image
        needs_file = scene is None or (uses_image and picture is not None)
        with as_files([picture] if needs_file else []) as files:
            scene = scene or self._detector_for_reasoner().detect_one(files[0]).set_backdrop(picture)
            (answer,) = self._loaded_reasoner.answers([scene], [query], files)
        return replace(answer).set_backdrop(scene)

    def influence(self, scene: SceneGraph, question: str, answer: str) -> list[float]:
        """Measure how much a network's answer depends on each object, by leaving the objects out one at a time.

        Args:
            scene: The scene that the question is about.
            question: The question's text.
            answer: The value of the answer to explain.

        Returns:
            For each object, the fraction of the answer's probability that is lost without it. The list is empty unless
            the reasoner is a network that reads scenes and can give this answer.
        """
        measure = getattr(self._loaded_reasoner.reasoner, "influence", None)
        return measure(scene.cropped(), Question(question), answer) if measure else []

    def predict(self, limit: int | None = None) -> Iterator[tuple[Question, Answer]]:
        """Answer the questions of the pipeline's `data`.

        Args:
            limit: If set, only the first this many questions are answered.

        Yields:
            Each question with its answer, in the file's order. A question whose picture has no scene is declined.

        Raises:
            NsvqaError: The pipeline has no `data`, or no question has a scene.
        """
        data = self._options.dataset
        if data is None:
            raise NsvqaError("There are no questions to answer. Make the Pipeline with data=Dataset(...).")
        questions = data.questions_to_answer[:limit]
        images = [data.image_of(question) for question in questions]
        detector = self._detector_for_reasoner()
        scenes = detector.scenes_by_image(list(dict.fromkeys(images)))
        if not scenes:
            raise nothing_to_answer_error(data, images[0], detector.why_no_scene(images[0]))
        for line in summarize_warnings(scenes.values()):
            log.info("%s", line)
        rows = [i for i, image in enumerate(images) if image in scenes]
        answers = self._loaded_reasoner.answers(
            [scenes[images[i]] for i in rows], [questions[i] for i in rows], [images[i] for i in rows]
        )
        for image, question in zip(images, questions, strict=True):
            answer = next(answers) if image in scenes else Answer(None, detector.why_no_scene(image))
            yield question, answer


_cached_pipeline = lru_cache(maxsize=2)(Pipeline)


def ask(picture: Picture | SceneGraph, question: str, *, detector: str | None = None, reasoner: str = HYBRID) -> Answer:
    """Answer one question about a picture, with the same defaults as `nsvqa ask`.

    The models stay loaded for the next call. Use a `Pipeline` for more options.

    Args:
        picture: A path, a PIL image, an RGB array of shape (height, width, 3), or a scene graph.
        question: English, or a program in the query language.
        detector: The detector, as `NAME` or `NAME=PATH`. With None, the one that suits the picture is chosen.
        reasoner: The reasoner, as `NAME` or `NAME=PATH`.

    Returns:
        The answer. If the question cannot be answered, its `value` is None and its `reason` says why.

    Raises:
        NsvqaError: The picture is absent or unreadable, or a plugin's name is unknown.
    """
    return _cached_pipeline(detector).using(reasoner=reasoner).ask(picture, question)


def build_load_options(
    data: Dataset | None, vocabulary: Vocabulary | None, device: str, registry: Registry | None, parser: str = PARSER
) -> LoadOptions:
    """Return `LoadOptions` with defaults filled in: the data set's vocabulary or CLEVR's, and the installed plugins."""
    vocabulary = vocabulary or (data.vocabulary if data else CLEVR)
    registry = registry or Registry()
    return LoadOptions(dataset=data, vocabulary=vocabulary, device=device, parser=parser, registry=registry)


def default_detector(data: Dataset) -> str:
    """Return the name of a data set's default detector: its true scenes, unless it is photographs without any."""
    return PHOTO_DETECTOR if data.vocabulary.everyday_scenes and not data.scene_files else TRUE_SCENES


def nothing_to_answer_error(data: Dataset, image: Path, why: str) -> NsvqaError:
    """Return the error for a data set in which no question has a scene. `why` is the reason for the first, `image`."""
    return NsvqaError(
        f"No question in {data.questions_file} can be answered; for the first, {why} ({image.name}).\n"
        f"Check that --data and --split ({data.root}, {data.split}) are the ones that the questions are about."
    )
