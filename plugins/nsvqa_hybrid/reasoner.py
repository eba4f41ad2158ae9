"""Choosing the way to an answer, and saying which it was and how sure it is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

from PIL import ImageColor

from neuro_sym_vqa import (
    Answer,
    LoadOptions,
    Question,
    Registry,
    SceneGraph,
    execute,
)
from neuro_sym_vqa.language.answer import Trace
from neuro_sym_vqa.language.operations import OPERATIONS, Kind
from neuro_sym_vqa.language.question import words
from neuro_sym_vqa.learning.encoding import plain_words
from nsvqa_hybrid.expectations import possible_answers
from nsvqa_hybrid.readings import MIN_ODDS, Reading, other_readings
from nsvqa_hybrid.references import loosely

if TYPE_CHECKING:
    from neuro_sym_vqa.learning.reasoner import NeuralReasoner

_NEURAL = "rrn"
_OF_OBJECTS = {(word, noun) for word in ("which", "many") for noun in ("shape", "shapes")}


class Hybrid:
    """`hybrid=PATH` names the run of `rrn` to fall back on."""

    def __init__(self, options: LoadOptions) -> None:
        self._options, self._registry = options, Registry()
        self._plain = plain_words(options.vocabulary)
        self._rules = self._registry.reasoner("rules").load(replace(options, source=None))
        if options.source:
            _ = self._neural  # a bad path should not wait for the first odd question

    @cached_property
    def _neural(self) -> "NeuralReasoner":
        return cast("NeuralReasoner", self._registry.reasoner(_NEURAL).load(self._options))

    def answer(self, scenes: Sequence[SceneGraph], questions: Sequence[Question]) -> list[Answer]:
        answers = [replace(answer, via="rules") for answer in self._rules.answer(scenes, questions)]
        readings: dict[int, list[Reading]] = {}
        for i, (answer, scene) in enumerate(zip(answers, scenes, strict=True)):
            if answer.trace:
                if id(scene) not in readings:
                    readings[id(scene)] = other_readings(scene)
                answers[i] = _weighed(answer, answer.trace, scene, readings[id(scene)])
        rest = {i: self._for_network(questions[i].text) for i, answer in enumerate(answers) if not answer.trace}
        asked = {i: Question(text) for i, text in rest.items() if text}
        choices = [possible_answers(question.text, self._options.vocabulary) for question in asked.values()]
        guesses = self._neural.answer([scenes[i] for i in asked], list(asked.values()), choices) if asked else []
        for i, guess in zip(asked, guesses, strict=True):
            if guess.value:
                answers[i] = replace(guess, via=_NEURAL, note=f"a guess, as the question was {answers[i].reason}")
        return answers

    def _for_network(self, text: str) -> str | None:
        """The question with everyday words put into the vocabulary's, or None if it is not about the scene.

        A network answers anything, so it gets only questions on objects, and in colours that it knows.
        """
        said = words(text)
        if any(word in ImageColor.colormap and word not in self._plain for word in said):
            return None
        asks_of_objects = any(word in self._plain for word in said) or any(p in _OF_OBJECTS for p in pairwise(said))
        return " ".join(self._plain.get(word, word) for word in said) if asks_of_objects else None


def _weighed(answer: Answer, trace: Trace, scene: SceneGraph, readings: list[Reading]) -> Answer:
    """Run the program on each plausible reading. Those that give an answer vote with their odds."""
    others = [(reading, execute(trace.program, reading.scene)) for reading in readings]
    votes: defaultdict[str | None, float] = defaultdict(float)
    for odds, value in [(1.0, answer.value), *((reading.odds, other.value) for reading, other in others)]:
        votes[value] += odds if value else 0
    if answer.value:
        return replace(answer, confidence=votes[answer.value] / sum(votes.values()))
    for reading, other in others:
        if other.value and other.trace and votes[other.value] == max(votes.values()):
            # The doubt that the question itself is mistaken counts as much as a reading at the threshold.
            return Answer(
                other.value,
                confidence=votes[other.value] / (sum(votes.values()) + MIN_ODDS),
                note=f"as detected, {answer.reason}; took {reading.description}",
                trace=_renumbered(other.trace, reading.kept),
                via="rules on another reading",
            )
    loose = loosely(answer, scene)
    return replace(loose, via="rules on a loose reference") if loose else answer


def _renumbered(trace: Trace, kept: list[int]) -> Trace:
    def original(kind: Kind, result: Any) -> object:
        return tuple(kept[i] for i in result) if kind is Kind.SET else kept[result] if kind is Kind.OBJECT else result

    kinds = [OPERATIONS[step.operation].output for step in trace.program.steps]
    return trace._replace(results=tuple(map(original, kinds, trace.results)))
