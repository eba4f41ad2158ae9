"""From an English question to a typed program."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from neuro_sym_vqa.language.chart import Derivation
from neuro_sym_vqa.language.grammar import GRAMMAR
from neuro_sym_vqa.language.program import Program
from neuro_sym_vqa.language.question import Question
from neuro_sym_vqa.language.terms import to_program
from neuro_sym_vqa.language.tokens import Lexer, NotUnderstood
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_MAX_SYMBOLS = 80  # CLEVR's longest questions have 25; parsing time grows with the cube


class Reading(NamedTuple):
    program: Program
    corrections: dict[str, str]
    """Misspelt words, and what they were read as."""


_lexer = lru_cache(maxsize=8)(Lexer)


@lru_cache(maxsize=1 << 15)
def _derive(symbols: tuple[str, ...]) -> Derivation | None:
    """Questions that differ only in their attributes and relations share a derivation."""
    return GRAMMAR.parse("text", symbols)


def with_programs(questions: Iterable[Question], vocabulary: Vocabulary) -> Iterator[Question]:
    """The questions, where each that has no program gets the parser's if there is one."""
    parser = Parser(vocabulary)
    return (q if q.program else replace(q, program=parser.try_parse(q.text)) for q in questions)


class Parser:
    def __init__(self, vocabulary: Vocabulary = CLEVR) -> None:
        self._lexer = _lexer(vocabulary)

    def parse(self, text: str) -> Program:
        """The question's program. Raises `NotUnderstood` rather than ignore any part of it."""
        return self.read(text).program

    def try_parse(self, text: str) -> Program | None:
        try:
            return self.parse(text)
        except NotUnderstood:
            return None

    def read(self, text: str) -> Reading:
        tokens, corrections = self._lexer.read(text)
        if not 0 < len(tokens) <= _MAX_SYMBOLS:
            raise NotUnderstood("the question is too long" if tokens else "the question is empty")
        symbols, values = zip(*tokens, strict=True)
        derivation = _derive(symbols)
        if derivation is None:
            raise NotUnderstood("the words are known, but not in this order")
        return Reading(to_program(*derivation.evaluate(values)), corrections)
