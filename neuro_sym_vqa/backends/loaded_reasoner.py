"""The wrapper through which the core runs any reasoner plugin: lazy loading, batching and post-processing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from neuro_sym_vqa.backends.plugins import LoadOptions
from neuro_sym_vqa.backends.protocols import QuestionParser, Reasoner, check_results
from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_PROMPT
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.programs.answer import Answer, normalise_answer, with_note, with_objects
from neuro_sym_vqa.programs.question import TOO_LONG, Question
from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import is_file

_BATCH_SIZE = 4096
_CACHED_VOCABULARIES = 4  # The reasoner stays loaded for this many vocabularies at once.


class LoadedReasoner:
    """A reasoner plugin with the user's options. The reasoner itself is loaded only when it is first needed.

    `spec` is `NAME`, `NAME=PATH` or `NAME=PATH,key=value`.
    """

    def __init__(self, spec: str, options: LoadOptions) -> None:
        name, _ = split_spec(spec)
        self.plugin = options.plugins.reasoner(name)
        self.options = options.given(spec.partition("=")[2], self.plugin.settings)
        self.needs_scene = self.plugin.needs == "scene"
        self.is_external = not (self.needs_scene or self.plugin.train)
        """Whether it is an external model, such as a served one, of which only the answers can be seen."""
        self._vocabulary = self.options.vocabulary
        """The expected vocabulary, extended by any other words in the latest scenes."""
        self._load_cached = lru_cache(_CACHED_VOCABULARIES)(self._load)

    def _load(self, vocabulary: Vocabulary) -> tuple[Reasoner, list[QuestionParser]]:
        """Return the reasoner for this vocabulary, and the parsers that it uses."""
        parsers: list[QuestionParser] = []
        options = replace(self.options, vocabulary=vocabulary, on_parser_loaded=parsers.append)
        return self.plugin.load(options), parsers

    @property
    def reasoner(self) -> Reasoner:
        """The plugin's own reasoner object. It is loaded again whenever the scenes bring new words."""
        reasoner, _ = self._load_cached(self._vocabulary)
        return reasoner

    def expect(self, vocabulary: Vocabulary, detector: str) -> None:
        """Load the reasoner for the vocabulary of a detector's scenes.

        Raises `NsvqaError` if it was trained on another domain, so that the pair is refused before any detection.
        """
        self.options = replace(self.options, vocabulary=vocabulary)
        self._vocabulary = vocabulary
        trained_on = getattr(self.reasoner, "vocabulary", vocabulary)
        if self.needs_scene and isinstance(trained_on, Vocabulary) and trained_on.noun != vocabulary.noun:
            raise NsvqaError(
                f"{self.plugin.name} was trained on {trained_on.world}, and {detector} gives {vocabulary.world}. "
                f"Use --reasoner rules, or train {self.plugin.name} on such scenes."
            )

    def answers(
        self,
        scenes: Sequence[SceneGraph],
        questions: Sequence[Question],
        images: Sequence[Path] = (),
        *,
        vocabulary: Vocabulary | None = None,
    ) -> Iterator[Answer]:
        """Yield an answer for each pair of a scene and a question. The reasoner never sees a stored answer or program.

        Args:
            scenes: The scene of each question.
            questions: The questions.
            images: The picture of each question, for a reasoner that reads pictures.
            vocabulary: Takes the place of the expected vocabulary for this call.
        """
        questions = self._attach_images(questions, images)
        distinct = {id(scene): scene for scene in scenes}
        # Words of earlier scenes are not kept, so that asking about one scene changes no answer about another.
        self._vocabulary = vocabulary = (vocabulary or self.options.vocabulary).covering(distinct.values())
        reasoner, parsers = self._load_cached(vocabulary)
        prepared = {key: vocabulary.respelt(scene.cropped()) for key, scene in distinct.items()}
        data = self.options.dataset
        verbatim = data is not None and data.folder.metric(data.split).verbatim
        with progress(None, f"Answering with {self.plugin.name}", len(questions), " questions") as bar:
            for start in range(0, len(questions), _BATCH_SIZE):
                rows = slice(start, start + _BATCH_SIZE)
                inputs = [prepared[id(scene)] for scene in scenes[rows]]
                answers = self._answer_batch(reasoner, parsers, inputs, questions[rows])
                bar.update(len(answers))
                for scene, question, answer in zip(scenes[rows], questions[rows], answers, strict=True):
                    yield self._postprocess(answer, scene, question, vocabulary, verbatim)

    def _attach_images(self, questions: Sequence[Question], images: Sequence[Path]) -> Sequence[Question]:
        """Return the questions with each picture's path as `image`, if the reasoner reads pictures."""
        if self.plugin.needs == "picture":
            if len(images) != len(questions):
                raise NsvqaError(f"{self.plugin.name} reads the picture. Give it the picture's path, not a scene.")
            return [replace(question, image=str(image)) for question, image in zip(questions, images, strict=True)]
        if self.plugin.uses_image:
            paths = {image: str(image) if is_file(image) else None for image in set(images)}
            return [
                replace(question, image=paths[images[i]] if images else None) for i, question in enumerate(questions)
            ]
        return questions

    def _answer_batch(
        self,
        reasoner: Reasoner,
        parsers: Sequence[QuestionParser],
        scenes: Sequence[SceneGraph],
        questions: Sequence[Question],
    ) -> list[Answer]:
        """Return the reasoner's raw answers, with a refusal for each question that cannot be put to it."""
        refusals = [self._refusal(question) for question in questions]
        accepted_scenes, accepted_questions = [], []
        for scene, question, refusal in zip(scenes, questions, refusals, strict=True):
            if refusal is None:
                accepted_scenes.append(scene)
                accepted_questions.append(self._without_labels(question))
        # A reasoner may go picture by picture, which would make a served parser send one request at a time.
        for parser in parsers:
            if prepare := getattr(parser, "prepare", None):
                prepare([question.text for question in accepted_questions if not is_program(question.text)])
        count = len(accepted_questions)
        answers = reasoner.answer(accepted_scenes, accepted_questions) if count else []
        check_results(self.plugin.name, answers, count, (Answer,))
        remaining = iter(answers)
        return [next(remaining) if refusal is None else refusal for refusal in refusals]

    def _postprocess(
        self, answer: Answer, scene: SceneGraph, question: Question, vocabulary: Vocabulary, verbatim: bool
    ) -> Answer:
        """Return the answer as the user gets it. With `verbatim`, the benchmark scores the reasoner's own wording."""
        if answer.guess and question.premises_hold:  # the benchmark asks only about what is there, so guess
            answer = with_note(replace(answer, value=answer.guess, guess=None, reason=None), answer.reason)
        if not (verbatim and (answer.value or "").strip()):
            answer = normalise_answer(answer, vocabulary, question.choices)
        if not self.needs_scene:
            return answer
        return with_objects(_with_scene_caveats(answer, scene), scene)

    def _refusal(self, question: Question) -> Answer | None:
        """Return the answer to a question that cannot be put to this reasoner, or None if it can be."""
        # The limit on words protects our parser and networks. An external model can take a long passage.
        is_long_prompt = question.fault == TOO_LONG and self.is_external and len(question.text) <= MAX_PROMPT
        if question.fault and not is_long_prompt:
            return Answer(None, question.fault)
        if self.plugin.train and is_program(question.text):
            return Answer(None, f"{self.plugin.name} reads only English. For a program, use the reasoner rules")
        if not question.more_images or self.plugin.needs == "nothing":
            return None
        if not self.plugin.several_pictures:
            return Answer(None, f"the question is about several pictures, and {self.plugin.name} looks at only one")
        if not all(map(is_file, self._extra_image_paths(question))):
            return Answer(None, "one of the question's pictures is absent", missing=True)
        return None

    def _extra_image_paths(self, question: Question) -> list[Path]:
        """Return the paths of the question's pictures after the first."""
        data = self.options.dataset
        return [data.image_of(Question("", name)) if data else Path(name) for name in question.more_images]

    def _without_labels(self, question: Question) -> Question:
        """Return the question without anything that gives its answer away."""
        extra_images = [] if self.plugin.needs == "nothing" else self._extra_image_paths(question)
        return Question(
            question.text,
            question.image,
            question.index,
            fault=question.fault,
            id=question.id,
            choices=question.choices,
            more_images=tuple(map(str, extra_images)),
        )


def _with_scene_caveats(answer: Answer, scene: SceneGraph) -> Answer:
    """Return the answer with the scene's warning as a note, and its confidence scaled by the scene's familiarity."""
    answer = with_note(answer, scene.warning)
    if answer.value and not answer.trace:  # no program was run, and only a program allows for these
        if scene.crowds:
            answer = with_note(answer, "the scene's crowds were not taken into account")
        if any(obj.unknown for obj in scene.objects):
            answer = with_note(answer, "the scene's undefined attributes were not taken into account")
    if answer.value is None or scene.familiarity == 1:
        return answer
    if answer.confidence is None and not scene.warning:
        return answer
    confidence = 1 if answer.confidence is None else answer.confidence
    return replace(answer, confidence=scene.familiarity * confidence)
