"""Building the rule-based `Interpreter` from plugins: the chosen question parser, and the detectors' recognisers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any

from neuro_sym_vqa.answering.guess_model import Replies
from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.answering.photo_guesses import Recogniser
from neuro_sym_vqa.backends.plugins import LoadOptions, resolve_lazy
from neuro_sym_vqa.backends.protocols import NoReply, QuestionParser
from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.programs.answer import Answer, Trace, with_note
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.graph import SceneGraph


def load_parser(options: LoadOptions) -> QuestionParser:
    """Return the parser that `options.parser` names, loaded for `options.vocabulary`."""
    name, _ = split_spec(options.parser)
    plugin = options.plugins.parser(name)
    parser = plugin.load(options.given(options.parser.partition("=")[2], plugin.settings))
    if options.on_parser_loaded:
        options.on_parser_loaded(parser)
    return parser


def interpreter(options: LoadOptions) -> Interpreter:
    """Return the interpreter behind the reasoner `rules`, which parses questions and runs their programs.

    Args:
        options: The options that the plugin's `load` received. They give the parser, the vocabulary and the device.

    Returns:
        An interpreter, whose `answers(scenes, texts)` gives an `Answer` for each pair of a scene and a question.
    """
    parser = load_parser(options)
    recognisers: dict[str | None, Recogniser] = {
        name: partial(_recognise_on_device, plugin.recognise, options.device)
        for name, plugin in options.plugins.detectors.items()
        if plugin.recognise
    }
    if type(parser) is Parser:
        return Interpreter(options.vocabulary, None, recognisers)
    return _PluginInterpreter(options.vocabulary, parser.parse, recognisers)


def _recognise_on_device(recognise: Callable[..., Any], device: str, *arguments: Any) -> Any:
    """Call a detector's `recognise`, passing `device` if it has such a parameter."""
    recognise = resolve_lazy(recognise)
    if "device" in signature(recognise).parameters:
        return recognise(*arguments, device=device)
    return recognise(*arguments)


class _PluginInterpreter(Interpreter):
    """An interpreter for a plugin's parser, whose request may fail and whose program may misread the question."""

    def answers(
        self, scenes: Sequence[SceneGraph], texts: Iterable[str], replies: Mapping[str, Replies] | None = None
    ) -> Iterator[Answer]:
        """Return an answer for each question. It is marked as missing where the parser's request failed."""
        texts = list(texts)
        programs: dict[str, Program] = {}
        failures: dict[str, Answer] = {}
        for text in dict.fromkeys(text for text in texts if not is_program(text)):
            try:
                programs[text] = self.read(text).program
            except NoReply as error:
                failures[text] = Answer(None, f"failed: {error}", missing=True)
            except NotUnderstood:
                continue  # The base class declines it below.
        pairs = [(scene, text) for scene, text in zip(scenes, texts, strict=True) if text not in failures]
        answers = super().answers([scene for scene, _ in pairs], [text for _, text in pairs], replies)
        return iter([failures.get(text) or _without_confidence(next(answers), programs.get(text)) for text in texts])


def _without_confidence(answer: Answer, program: Program | None) -> Answer:
    """If the parser wrote the program as text, return the answer with that program and without a confidence.

    The interpreter takes such a program for one that the user typed, so its confidence ignores the risk that the parser
    misread the question.
    """
    if not (program and program.is_written):
        return answer
    if answer.confidence is not None and answer.confidence < 1:
        answer = with_note(answer, f"{int(100 * answer.confidence)}% sure if the program is right")
    return replace(answer, confidence=None, trace=answer.trace or Trace(program, ()))
