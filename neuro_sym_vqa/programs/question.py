"""`Question`, the five question types that scores are broken down by, and the normalisation of question text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_WORDS
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.program import Program

QUESTION_TYPES = ("count", "exist", "compare_numbers", "query_attribute", "compare_attribute")
OTHER = "other"
"""The type of a question that has no program and that the parser does not understand."""

TOO_LONG = f"the question is longer than the limit of {MAX_WORDS} words"

_TYPE_BY_OPERATION = {
    "equal_integer": "compare_numbers",
    "less_than": "compare_numbers",
    "greater_than": "compare_numbers",
    "equal": "compare_attribute",
}
_TYPE_BY_RESULT = {Type.NUMBER: "count", Type.TRUTH: "exist"}
_WORD = re.compile(r"[^\W_]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")


class ProbeLink(NamedTuple):
    """The link from a probe to the question that it was derived from."""

    kind: str
    """One of the kinds in `probe_kinds`."""
    of: str
    """The id of the question that it probes."""


@dataclass(frozen=True, slots=True)
class Question:
    """A question about a picture, with whatever its data set says of it. Only `text` is required.

    Attributes:
        text: The question in English, or a program in the query language.
        image: The picture's file name, or a path to it.
        index: The question's number in its data set.
        answer: The true answer, if it is known.
        program: The program that its data set stores for it, if any.
        image_index: The picture's number, which finds the picture only if `image` is None.
        family: The number of the template family that it was generated from.
        fault: Why this question from a file cannot be asked. It then gets no answer, and the file's others go on.
        id: The data set's own name for it.
        labels: Whatever else its format keeps, to score it by.
        premises_hold: Whether its benchmark asks only about what is there. Where the scene lacks that, the guess is
            taken as the answer.
        references: Every true answer that was given, if there are several. `answer` is then the commonest.
        choices: The options, if it is multiple choice.
        probe: If it is a consistency probe, its kind and the question that it probes.
        copy_of: The id of the question whose options this one has in another order. CircularEval counts them as one.
        more_images: The pictures that follow `image`, in order, if the question is about several.

    Raises:
        NsvqaError: If the text is over the limit on words, and no `fault` is given.
    """

    text: str
    image: str | None = None
    index: int | None = None
    answer: str | None = None
    program: Program | None = None
    image_index: int | None = None
    family: int | None = None
    fault: str | None = None
    id: str | None = None
    labels: Mapping[str, Any] | None = field(default=None, compare=False)
    premises_hold: bool = False
    references: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    probe: ProbeLink | None = None
    copy_of: str | None = None
    more_images: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.fault and is_too_long(self.text):
            raise NsvqaError(f"{TOO_LONG.capitalize()}. Shorten it.")

    @property
    def images(self) -> tuple[str, ...]:
        """All of its pictures, in order."""
        return (self.image, *self.more_images) if self.image else ()


def is_too_long(text: str) -> bool:
    """Return whether a text is over the limit on words. A program has its own limit, on characters."""
    # The number of characters decides most texts, without counting their words.
    if len(text) <= MAX_WORDS:
        return False
    if len(text) > 30 * MAX_WORDS:
        return True
    return len(_WORD.findall(text)) > MAX_WORDS and not is_program(text)


def length_fault(text: str) -> str | None:
    """Return the `fault` for a file's question if its text is too long, so that the other questions still load."""
    return TOO_LONG if is_too_long(text) else None


def question_type(program: Program | None) -> str:
    """Return one of `QUESTION_TYPES`, by the program's last step, or `OTHER` if there is no program."""
    if program is None:
        return OTHER
    last = program.steps[-1]
    return _TYPE_BY_OPERATION.get(last.operation) or _TYPE_BY_RESULT.get(last.output, "query_attribute")


def normalise_text(text: str) -> str:
    """Return a text in lower case and Unicode NFKC, with single spaces and without invisible characters."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("\u2019", "'")
    return " ".join(text.lower().split())


def split_words(text: str) -> list[str]:
    """Return a question's words, without punctuation. Unlike the parser's tokeniser, this needs no spaCy."""
    return _WORD.findall(normalise_text(text))
