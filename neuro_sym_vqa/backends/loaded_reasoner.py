"""A named reasoner, loaded when first needed and held to its protocol."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from inspect import signature
from pathlib import Path
from typing import Any

from neuro_sym_vqa.answering.guess_model import Replies
from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.photo_guesses import Recognise
from neuro_sym_vqa.backends.plugins import LoadOptions, resolved
from neuro_sym_vqa.backends.protocols import NoReply, QuestionParser, Reasoner, check_results
from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_PROMPT
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.programs.answer import Answer, Trace, normalised, noted, with_objects
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import TOO_LONG, Question
from neuro_sym_vqa.runtime.progress import progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import is_file

_QUESTIONS = 4096
_VOCABULARIES = 4  # for which the reasoner stays loaded


def load_parser(options: LoadOptions) -> QuestionParser:
    """Return the parser that `options.parser` names, for `options.vocabulary`."""
    plugin = options.plugins.parser(split_spec(options.parser)[0])
    parser = plugin.load(options.given(options.parser.partition("=")[2], plugin.settings))
    if options.on_parser_loaded:
        options.on_parser_loaded(parser)
    return parser


def interpreter(options: LoadOptions) -> Interpreter:
    """Answers by rules, with the parser that `options` name."""
    parser = load_parser(options)
    recognisers: dict[str | None, Recognise] = {
        name: partial(_on_device, plugin.recognise, options.device)
        for name, plugin in options.plugins.detectors.items()
        if plugin.recognise
    }
    if type(parser) is Parser:
        return Interpreter(options.vocabulary, None, recognisers)
    return _PluginInterpreter(options.vocabulary, parser.parse, recognisers)


def _on_device(recognise: Callable[..., Any], device: str, *arguments: Any) -> Any:
    """Return what a detector's `recognise` gives. It is told the device if it takes one."""
    takes_device = "device" in signature(recognise := resolved(recognise)).parameters
    return recognise(*arguments, device=device) if takes_device else recognise(*arguments)


class _PluginInterpreter(Interpreter):
    """Answers with a plugin's parser, whose request may fail, and whose program may not be what the user meant."""

    def answers(
        self, scenes: Sequence[SceneGraph], texts: Iterable[str], replies: Mapping[str, Replies] | None = None
    ) -> Iterator[Answer]:
        texts = list(texts)
        programs: dict[str, Program] = {}
        missing: dict[str, Answer] = {}
        for text in dict.fromkeys(text for text in texts if not is_program(text)):
            try:
                programs[text] = self.read(text).program
            except NoReply as error:
                missing[text] = Answer(None, f"failed: {error}", missing=True)
            except NotUnderstood:
                continue  # It is declined below, like any other.
        asked = [(scene, text) for scene, text in zip(scenes, texts, strict=True) if text not in missing]
        found = super().answers([scene for scene, _ in asked], [text for _, text in asked], replies)
        return iter([missing.get(text) or _with_doubt(next(found), programs.get(text)) for text in texts])


def _with_doubt(answer: Answer, program: Program | None) -> Answer:
    """Return the answer to a program that a parser wrote as text, with that program and without a confidence.

    The interpreter takes such a program for the user's own, so its confidence leaves out the chance of a misreading.
    """
    if not (program and program.is_written):
        return answer
    if answer.confidence is not None and answer.confidence < 1:
        answer = noted(answer, f"{int(100 * answer.confidence)}% sure if the program is right")
    return replace(answer, confidence=None, trace=answer.trace or Trace(program, ()))


class Reasoning:
    def __init__(self, spec: str, options: LoadOptions) -> None:
        self.plugin = options.plugins.reasoner(split_spec(spec)[0])
        self.options = options.given(spec.partition("=")[2], self.plugin.settings)
        self.needs_scene = self.plugin.needs == "scene"
        self.is_outside = not (self.needs_scene or self.plugin.train)
        """Someone else's model, of which only the answers are seen."""
        self._words = self.options.vocabulary
        """The expected vocabulary, with whatever else the latest scenes have."""
        self._loaded = lru_cache(_VOCABULARIES)(self._load)

    def _load(self, vocabulary: Vocabulary) -> tuple[Reasoner, list[QuestionParser]]:
        """Return the reasoner for this vocabulary, and the parsers that it uses."""
        parsers: list[QuestionParser] = []
        return self.plugin.load(replace(self.options, vocabulary=vocabulary, on_parser_loaded=parsers.append)), parsers

    @property
    def reasoner(self) -> Reasoner:
        """Loaded again whenever the scenes bring new words."""
        return self._loaded(self._words)[0]

    def expect(self, vocabulary: Vocabulary, detector: str) -> None:
        """Get ready for a detector's scenes, or refuse them before any is made."""
        self.options, self._words = replace(self.options, vocabulary=vocabulary), vocabulary
        own = getattr(self.reasoner, "vocabulary", vocabulary)
        if self.needs_scene and isinstance(own, Vocabulary) and own.noun != vocabulary.noun:
            raise NsvqaError(
                f"{self.plugin.name} was trained on {own.world}, and {detector} gives {vocabulary.world}. "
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
        """The reasoner never sees a stored answer or program. `images` are for one that needs the picture.

        `vocabulary` takes the place of the expected one.
        """
        if self.plugin.needs == "picture":
            if len(images) != len(questions):
                raise NsvqaError(f"{self.plugin.name} reads the picture. Give it the picture's path, not a scene.")
            questions = [replace(question, image=str(image)) for question, image in zip(questions, images, strict=True)]
        elif self.plugin.uses_image:
            files = {image: str(image) if is_file(image) else None for image in set(images)}
            questions = [replace(q, image=files[images[i]] if images else None) for i, q in enumerate(questions)]
        distinct = {id(scene): scene for scene in scenes}
        # Earlier scenes leave no words behind, so that asking about one changes no answer about another.
        self._words = vocabulary = (vocabulary or self.options.vocabulary).covering(distinct.values())
        reasoner, parsers = self._loaded(vocabulary)
        shown = {key: vocabulary.respelt(scene.cropped()) for key, scene in distinct.items()}
        data = self.options.dataset
        verbatim = data is not None and data.folder.metric(data.split).verbatim
        with progress(None, f"Answering with {self.plugin.name}", len(questions), " questions") as bar:
            for start in range(0, len(questions), _QUESTIONS):
                part = slice(start, start + _QUESTIONS)
                chunk = list(zip(scenes[part], questions[part], strict=True))
                refusals = [self._refusal(question) for _, question in chunk]
                asked = [
                    (shown[id(scene)], self._as_asked(question))
                    for (scene, question), refusal in zip(chunk, refusals, strict=True)
                    if refusal is None
                ]
                # A reasoner may go picture by picture, which would leave a served parser one request at a time.
                for parser in parsers:
                    if prepare := getattr(parser, "prepare", None):
                        prepare([question.text for _, question in asked if not is_program(question.text)])
                answers = reasoner.answer([scene for scene, _ in asked], [q for _, q in asked]) if asked else []
                check_results(self.plugin.name, answers, len(asked), (Answer,))
                bar.update(len(chunk))
                replies = iter(answers)
                for (scene, question), refusal in zip(chunk, refusals, strict=True):
                    answer = next(replies) if refusal is None else refusal
                    if answer.guess and question.premises_hold:
                        answer = noted(replace(answer, value=answer.guess, guess=None, reason=None), answer.reason)
                    if not (verbatim and (answer.value or "").strip()):
                        answer = normalised(answer, vocabulary, question.choices)
                    yield with_objects(_warned(answer, scene), scene) if self.needs_scene else answer

    def _refusal(self, question: Question) -> Answer | None:
        """Return the answer to a question that cannot be put to this reasoner, or None if it can be."""
        # The limit of words protects our parser and networks. Someone else's model takes a long passage in its stride.
        is_long_prompt = question.fault == TOO_LONG and self.is_outside and len(question.text) <= MAX_PROMPT
        if question.fault and not is_long_prompt:
            return Answer(None, question.fault)
        if self.plugin.train and is_program(question.text):
            return Answer(None, f"{self.plugin.name} reads only English. For a program, use the reasoner rules")
        if not question.more_images or self.plugin.needs == "nothing":
            return None
        if not self.plugin.several_pictures:
            return Answer(None, f"the question is about several pictures, and {self.plugin.name} looks at only one")
        if not all(map(is_file, self._more_files(question))):
            return Answer(None, "one of the question's pictures is absent", missing=True)
        return None

    def _more_files(self, question: Question) -> list[Path]:
        """Return the files of the question's pictures after the first."""
        data = self.options.dataset
        return [data.image_of(Question("", name)) if data else Path(name) for name in question.more_images]

    def _as_asked(self, question: Question) -> Question:
        """Return the question without anything that gives its answer away."""
        more_files = [] if self.plugin.needs == "nothing" else self._more_files(question)
        return Question(
            question.text,
            question.image,
            question.index,
            fault=question.fault,
            id=question.id,
            choices=question.choices,
            more_images=tuple(map(str, more_files)),
        )


def _warned(answer: Answer, scene: SceneGraph) -> Answer:
    """Whatever the reasoner, an answer is no surer than its scene, and carries the scene's warning."""
    answer = noted(answer, scene.warning)
    if answer.value and not answer.trace:
        if scene.crowds:
            answer = noted(answer, "the scene's crowds were not taken into account")
        if any(thing.unknown for thing in scene.objects):
            answer = noted(answer, "the scene's undefined attributes were not taken into account")
    if answer.value is None or scene.familiarity == 1 or (answer.confidence is None and not scene.warning):
        return answer
    return replace(answer, confidence=scene.familiarity * (1 if answer.confidence is None else answer.confidence))
