"""`Answer`, a reasoner's reply, with its `Trace`, and the functions that normalise an answer's spelling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import normalise_text
from neuro_sym_vqa.runtime.notebook_display import NotebookDisplay
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.scene.words import as_words

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TEENS = "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
NUMBERS = {word: number for number, word in enumerate([*NUMBER_WORDS, *_TEENS.split()])}
"""The value of each number word from "zero" to "twenty"."""

_TRUTH_SPELLINGS = {"true": "yes", "false": "no"}
_SPELLINGS = _TRUTH_SPELLINGS | {word: str(number) for word, number in NUMBERS.items()}
# The operations whose answer is about the objects of their first input.
_ABOUT_FIRST_INPUT = ("count", "exist", "query", "listed", "every_value", "where", "count_each", "measure")
_MISSING_MARKERS = {"", "n/a", "#n/a", "na", "n.a", "<na>", "nan", "null", "-", "--", "\u2013", "\u2014"}
_TAGGED = re.compile(r"<answer>(.*)</answer>|\\boxed\{(.*)\}")
_NUMBER = re.compile(r"[-+]?\d{1,15}([.,]0{1,2}|\.\d{1,20})?(e[-+]?\d{1,2})?")


class Trace(NamedTuple):
    """A program and the result of each step that ran. A set of objects is a tuple of indices into the scene.

    Attributes:
        program: The program that ran.
        results: Each step's result. If a step failed, the results end before it.
        parts: For a written program, which is one step, the text and result of each part that uses no variable.
        subjects: For a written program, the objects that it counts, describes or gives a value for.
        counterexamples: If the answer to "all ...?" is no, the objects that make it so.
        measured: The relations that were measured from the boxes, because the labels do not state them.
    """

    program: Program
    results: tuple[object, ...]
    parts: tuple[tuple[str, object], ...] = ()
    subjects: tuple[int, ...] = ()
    counterexamples: tuple[int, ...] = ()
    measured: tuple[str, ...] = ()

    @property
    def objects(self) -> tuple[int, ...]:
        """The objects that the answer is, or that it counts or describes. It is empty if a step failed."""
        if len(self.results) < len(self.program.steps):
            return ()
        last = self.program.steps[-1]
        result = self.results[last.inputs[0] if last.operation in _ABOUT_FIRST_INPUT else -1]
        return tuple(result) if isinstance(result, tuple) else self.subjects


@dataclass(frozen=True, slots=True)
class Answer(NotebookDisplay):
    """A reasoner's reply to one question: a value, or the reason for having none.

    Attributes:
        value: The answer in CLEVR's spelling, such as "yes", "3" or "cube". None if there is no answer.
        reason: Why there is no value. It is required if `value` is None.
        confidence: The probability that the value, or else the guess, is right. None if the reasoner states none.
        note: Anything that the user should know before trusting the value.
        trace: The program that ran and the result of each of its steps, if the reasoner ran one.
        via: The route by which the answer came, such as "rules", if the reasoner has several.
        missing: Whether the model's reply could not be had, through no fault of the model. A score that counts such
            an answer is incomplete.
        guess: With no value, the likeliest answer, such as the one that would hold if the question's premises did.
        objects: The objects that the answer is, or that it counts or describes.
        counterexamples: If the answer to "all ...?" is no, the objects that make it so.

    Raises:
        NsvqaError: If `value` is neither a string nor None with a reason.
    """

    value: str | None
    reason: str | None = None
    confidence: float | None = None
    note: str | None = None
    trace: Trace | None = None
    via: str | None = None
    missing: bool = False
    guess: str | None = None
    objects: tuple[SceneObject, ...] = field(default=(), repr=False)
    counterexamples: tuple[SceneObject, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.value, str) or (self.value is None and self.reason)):
            raise NsvqaError(f"An Answer needs a string, or None and a reason, not {self.value!r}.")


def with_objects(answer: Answer, scene: SceneGraph) -> Answer:
    """Return the answer with `objects` and `counterexamples` filled in from its trace."""
    trace = answer.trace
    if not (answer.value and trace):
        return answer
    objects = tuple([scene.objects[i] for i in trace.objects])
    counterexamples = tuple([scene.objects[i] for i in trace.counterexamples])
    return replace(answer, objects=objects, counterexamples=counterexamples) if objects or counterexamples else answer


def as_a_guess(answer: Answer, reason: str | None) -> Answer:
    """Return the answer with its value demoted to a guess, and with the reason for that."""
    return replace(answer, value=None, guess=answer.value or answer.guess, reason=reason)


def with_note(answer: Answer, remark: str | None) -> Answer:
    """Return the answer with `remark`, if there is one, in front of its note."""
    if not remark:
        return answer
    return replace(answer, note=f"{remark}; {answer.note}" if answer.note else remark)


def normalise_answer(answer: Answer, vocabulary: Vocabulary, choices: Sequence[str] = ()) -> Answer:
    """Return the answer in lower case and without a final full stop. An empty value becomes no answer.

    A value that the vocabulary or one of the choices writes otherwise takes that spelling.
    """
    if answer.value is None:
        return answer
    text = normalise_text(answer.value).removesuffix(".").rstrip()
    if not vocabulary.free_text:
        _, label = vocabulary.meanings.get(as_words(text), ("", ""))
        text = label if normalise_text(label) == text else _TRUTH_SPELLINGS.get(text, text)
    text = next(
        (choice for choice in choices if canonical_answer(choice, vocabulary) == canonical_answer(text, vocabulary)),
        text,
    )
    if not text:
        return replace(answer, value=None, reason="the answer is empty", confidence=None)
    return answer if text == answer.value else replace(answer, value=text)


def canonical_answer(value: object, vocabulary: Vocabulary = CLEVR) -> str:
    """Return an answer's canonical spelling: True gives "yes", "3.00" gives "3", and "The ball." gives "sphere"."""
    text = normalise_text(str(value))
    if tagged := _TAGGED.search(text):
        text = tagged[1] or tagged[2] or ""
    text = text.strip(" \"'`*\u201c\u201d\u2018").rstrip(" .!?\"'`*\u201d")
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        if number.is_integer():
            return str(int(number))
    word = re.sub(r"^(an?|the) ", "", text)
    key = as_words(word)
    meaning = vocabulary.meanings.get(key) or vocabulary.meanings.get(key.removesuffix("s"))
    return meaning[1] if meaning else _SPELLINGS.get(word, text)


def stored_answer(value: object, vocabulary: Vocabulary) -> str | None:
    """Normalise the true answer that a question file gives.

    Args:
        value: The answer as it was read, such as True, 3.0 or "The ball.".
        vocabulary: The vocabulary whose spellings and synonyms apply.

    Returns:
        The answer in canonical spelling, such as "yes", "3" or "sphere". None for a marker of a missing value, such as
        "" or "N/A", unless the vocabulary has that as a word.
    """
    answer = "" if value is None else canonical_answer(value, vocabulary)
    return None if answer in _MISSING_MARKERS and answer not in vocabulary.meanings else answer
