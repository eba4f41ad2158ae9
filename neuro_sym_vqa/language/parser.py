"""From an English question to a typed program."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from neuro_sym_vqa.language.chart import Outcome
from neuro_sym_vqa.language.grammar import GRAMMAR
from neuro_sym_vqa.language.program import Program
from neuro_sym_vqa.language.question import Question
from neuro_sym_vqa.language.slips import edits
from neuro_sym_vqa.language.terms import to_program
from neuro_sym_vqa.language.tokens import Lexer, NotUnderstood
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_MAX_SYMBOLS = 80  # CLEVR's longest questions have 25; parsing time grows with the cube
_MAX_MENDED = 30  # words
_MAX_MENDED_COST = 4  # a question that needs both mending and a rare construction is more likely misread
_MARGIN = 1  # of cost, within which two readings are rivals


class Reading(NamedTuple):
    program: Program
    corrections: dict[str, str]
    """Misspelt words, and what they were read as."""


_lexer = lru_cache(maxsize=8)(Lexer)


@lru_cache(maxsize=1 << 15)
def _derive(symbols: tuple[str, ...]) -> Outcome:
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
        words, corrections = self._lexer.split(text)
        tokens, unknown = self._lexer.read(words)
        if unknown:
            written = {meant: word for word, meant in corrections.items()}
            why = f"unknown words: {', '.join(written.get(word, word) for word in dict.fromkeys(unknown))}"
            suspects = [at for at, word in enumerate(words) if unknown == [word]]
        elif not 0 < len(tokens) <= _MAX_SYMBOLS:
            raise NotUnderstood("the question is too long" if tokens else "the question is empty")
        else:
            symbols, values = zip(*tokens, strict=True)
            derivation, _, reach = _derive(symbols)
            if derivation:
                return Reading(to_program(*derivation.evaluate(values)), corrections)
            why = "the words are known, but not in this order"
            suspects = [at for at in range(len(words)) if -3 <= len(self._lexer.read(words[:at])[0]) - reach <= 1]
        mended = self._mended(words, suspects, bool(unknown)) if len(words) <= _MAX_MENDED else None
        if mended is None:
            raise NotUnderstood(why)
        return Reading(mended.program, corrections | mended.corrections)

    def _mended(self, words: list[str], suspects: list[int], unknown: bool) -> Reading | None:
        """The reading with one small word changed, if the changes that read well all mean the same."""
        found: list[tuple[float, Reading]] = []
        for edit in (edit for at in suspects for edit in edits(words, at, unknown)):
            tokens, strange = self._lexer.read(edit.words)
            derivation, cost, _ = _derive(tuple(token.symbol for token in tokens))
            if derivation and not strange and cost <= _MAX_MENDED_COST:
                with suppress(NotUnderstood):
                    program = to_program(*derivation.evaluate([token.value for token in tokens]))
                    found.append((cost, Reading(program, {edit.written: edit.meant})))
        found.sort(key=lambda entry: entry[0])
        rivals = {reading.program for cost, reading in found if cost <= found[0][0] + _MARGIN}
        return found[0][1] if len(rivals) == 1 else None
