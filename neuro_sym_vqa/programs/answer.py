"""A reasoner's reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import tidy
from neuro_sym_vqa.runtime.notebook_display import Displayed
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.scene.words import as_words

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TEENS = "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
_TRUTH = {"true": "yes", "false": "no"}
NUMBERS = {word: n for n, word in enumerate([*NUMBER_WORDS, *_TEENS.split()])}
_SPELLINGS = _TRUTH | {word: str(n) for word, n in NUMBERS.items()}
_OF_ITS_INPUT = ("count", "exist", "query", "listed", "every_value", "where", "count_each", "measure")
_MISSING = {"", "n/a", "#n/a", "na", "n.a", "<na>", "nan", "null", "-", "--", "\u2013", "\u2014"}
_TAGGED = re.compile(r"<answer>(.*)</answer>|\\boxed\{(.*)\}")
_NUMBER = re.compile(r"[-+]?\d{1,15}([.,]0{1,2}|\.\d{1,20})?(e[-+]?\d{1,2})?")


class Trace(NamedTuple):
    """A program and the result of each step that ran. Objects are indices into the scene."""

    program: Program
    results: tuple[object, ...]
    parts: tuple[tuple[str, object], ...] = ()
    """For a written program, which is one step: each part of it that uses no variable, with its result."""
    subjects: tuple[int, ...] = ()
    """For a written program, the objects that it counts or describes, or gives a value for."""
    counterexamples: tuple[int, ...] = ()
    measured: tuple[str, ...] = ()
    """The relations that were measured from the boxes, for want of labels."""

    @property
    def objects(self) -> tuple[int, ...]:
        """The objects that the answer is, or that it counts or describes."""
        if len(self.results) < len(self.program.steps):
            return ()
        last = self.program.steps[-1]
        found = self.results[last.inputs[0] if last.operation in _OF_ITS_INPUT else -1]
        return tuple(found) if isinstance(found, tuple) else self.subjects


@dataclass(frozen=True, slots=True)
class Answer(Displayed):
    """A value in CLEVR's spelling ("yes", "3", "cube"), or None with the reason for having none."""

    value: str | None
    reason: str | None = None
    confidence: float | None = None
    """The chance that the value is right."""
    note: str | None = None
    """Anything that the user should know before trusting the value."""
    trace: Trace | None = None
    via: str | None = None
    """Which way the answer came, if the reasoner has several."""
    missing: bool = False
    """The model's reply is not to hand, which is no fault of the model. A score that counts it is incomplete."""
    guess: str | None = None
    """With no value, the answer if what the question takes for granted were so. The confidence is then the guess's."""
    objects: tuple[SceneObject, ...] = field(default=(), repr=False)
    """The objects that the answer is, or that it counts or describes."""
    counterexamples: tuple[SceneObject, ...] = field(default=(), repr=False)
    """Where the answer to "all ...?" is no, the objects that make it so."""

    def __post_init__(self) -> None:
        if not (isinstance(self.value, str) or (self.value is None and self.reason)):
            raise NsvqaError(f"An Answer needs a string, or None and a reason, not {self.value!r}.")


def with_objects(answer: Answer, scene: SceneGraph) -> Answer:
    """Return the answer with the objects of this scene that its trace names."""
    if not (answer.value and (trace := answer.trace)):
        return answer
    found = trace.objects, trace.counterexamples
    if not any(found):
        return answer
    objects, counterexamples = (tuple([scene.objects[i] for i in own]) for own in found)
    return replace(answer, objects=objects, counterexamples=counterexamples)


def as_a_guess(answer: Answer, reason: str | None) -> Answer:
    """Return the answer's value as a guess, with the reason why it is no answer."""
    return replace(answer, value=None, guess=answer.value or answer.guess, reason=reason)


def noted(answer: Answer, remark: str | None) -> Answer:
    """`answer`, with `remark` in front of its note."""
    return replace(answer, note=f"{remark}; {answer.note}" if answer.note else remark) if remark else answer


def normalised(answer: Answer, vocabulary: Vocabulary, choices: Sequence[str] = ()) -> Answer:
    """In small letters without a final full stop, unless the vocabulary or one of the choices writes it otherwise."""
    if answer.value is None:
        return answer
    text = tidy(answer.value).removesuffix(".").rstrip()
    if not vocabulary.free_text:
        own = vocabulary.meanings.get(as_words(text), ("", ""))[1]
        text = own if tidy(own) == text else _TRUTH.get(text, text)
    text = next((choice for choice in choices if spell(choice, vocabulary) == spell(text, vocabulary)), text)
    if not text:
        return replace(answer, value=None, reason="the answer is empty", confidence=None)
    return answer if text == answer.value else replace(answer, value=text)


def spell(value: object, vocabulary: Vocabulary = CLEVR) -> str:
    """An answer as CLEVR spells it: True is "yes", "3.00" is "3", "The ball." is "sphere"."""
    text = tidy(str(value))
    if tagged := _TAGGED.search(text):
        text = tagged[1] or tagged[2] or ""
    text = text.strip(" \"'`*\u201c\u201d\u2018").rstrip(" .!?\"'`*\u201d")
    if _NUMBER.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number))
    word = re.sub(r"^(an?|the) ", "", text)
    meaning = vocabulary.meanings.get(key := as_words(word)) or vocabulary.meanings.get(key.removesuffix("s"))
    return meaning[1] if meaning else _SPELLINGS.get(word, text)


def stored_answer(value: object, vocabulary: Vocabulary) -> str | None:
    """A file's answer in CLEVR's spelling, or None for the ways of writing that there is none."""
    answer = "" if value is None else spell(value, vocabulary)
    return None if answer in _MISSING and answer not in vocabulary.meanings else answer
