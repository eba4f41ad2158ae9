"""A reasoner's reply."""

from dataclasses import dataclass
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.language.program import Program
from neuro_sym_vqa.language.question import tidy
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLINGS = {"true": "yes", "false": "no"} | {word: str(n) for n, word in enumerate(NUMBER_WORDS)}


class Trace(NamedTuple):
    """A program and the result of each step that ran. Objects are indices into the scene."""

    program: Program
    results: tuple[object, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    """A value in CLEVR's spelling ("yes", "3", "cube"), or None with the reason for having none."""

    value: str | None
    reason: str | None = None
    confidence: float | None = None
    note: str | None = None
    """Anything that the user should know before trusting the value."""
    trace: Trace | None = None
    via: str | None = None
    """Which way the answer came, if the reasoner has several."""

    def __post_init__(self) -> None:
        if not (isinstance(self.value, str) or (self.value is None and self.reason)):
            raise NsvqaError(f"An Answer needs a string, or None and a reason, not {self.value!r}.")


def spell(value: object, vocabulary: Vocabulary = CLEVR) -> str:
    """An answer as CLEVR spells it: True is "yes", 3.0 is "3", "Ball" is "sphere"."""
    word = tidy(str(value)).removesuffix(".")
    if word.removesuffix(".0").isdecimal():
        return word.removesuffix(".0").lstrip("0") or "0"
    return vocabulary.meanings[word][1] if word in vocabulary.meanings else _SPELLINGS.get(word, word)
