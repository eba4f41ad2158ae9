"""From an English question to a typed program."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from neuro_sym_vqa.english.chart_parser import Derivation, Outcome
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR
from neuro_sym_vqa.english.lexer import Lexed, Lexer
from neuro_sym_vqa.english.prompts import bare_question
from neuro_sym_vqa.english.semantics.compiler import meaning_of
from neuro_sym_vqa.english.spell_checker import edits
from neuro_sym_vqa.english.tokens import UNCLEAR, NotUnderstood
from neuro_sym_vqa.english.word_coverage import lost_words
from neuro_sym_vqa.logic.reader import ProgramError, is_program
from neuro_sym_vqa.programs.executor import NOT_A_LABEL
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import TOO_LONG, Question, is_too_long
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_MAX_MENDED = 30  # words
MAX_MENDED_COST = 4  # a question that needs both mending and a rare construction is more likely misread
_MOST_READINGS = 150  # of one question's words
_WINDOW = 1.6  # of cost, past the first of them that parses
_MAY_BE_A_PROMPT = re.compile(r"[<:]|[.?!\n]\s*\w")
_VERBS = ("be", "do", "must", "can", "have", "contain", "match", "share")
_MARGIN = 1  # of cost, within which two readings are rivals
_UNLIKELY = 4  # the cost of a meaning that makes little sense, or loses a word
_MOST_VARIANTS, _MOST_RIVALS = 24, 4


class Reading(NamedTuple):
    program: Program
    corrections: dict[str, str]
    """Words that were mended or read only roughly, with what they were read as."""
    cost: float
    """How unusual its constructions are."""
    unknown: tuple[str, ...] = ()
    """Words that no label has. Where labels are partial, no list has them either."""
    lost: tuple[str, ...] = ()
    """Words that could change the answer, and that the program makes no use of. It can then give only a guess."""
    rivals: tuple[Program, ...] = ()
    """What the words may as well mean. There is an answer only where these agree with the program."""

    @property
    def note(self) -> str | None:
        said = [f'read "{old}" as "{new}"' for old, new in self.corrections.items()]
        said += [f'"{word}" {NOT_A_LABEL}' for word in self.unknown]
        return ", ".join(said) or None

    @property
    def fault(self) -> str | None:
        """Why the program's value is no answer to the question, if it is none."""
        words = " or ".join(f'"{word}"' for word in self.lost)
        return f"the reading makes no use of {words}" if words else None


_lexer = lru_cache(maxsize=8)(Lexer)


def _symbols(lexed: Lexed) -> tuple[str, ...]:
    return tuple([token.symbol for token in lexed.tokens])


def _has_a_verb(lexed: Lexed) -> bool:
    """Return whether it has one outside a relative clause."""
    symbols = _symbols(lexed)
    verbs = sum(symbol in _VERBS and before not in _VERBS for before, symbol in pairwise(("", *symbols)))
    return verbs > symbols.count("that")


@lru_cache(maxsize=1 << 15)
def _derive(symbols: tuple[str, ...]) -> Outcome:
    """Questions that differ only in their attributes and relations share a derivation."""
    try:
        derivation, cost, reach = GRAMMAR.parse("text", symbols)
        return Outcome(derivation and derivation.shortened(), cost, reach)
    except RecursionError:
        raise NotUnderstood("its phrases are nested too deeply") from None


@lru_cache(maxsize=1 << 12)
def _variants(symbols: tuple[str, ...]) -> list[tuple[float, Derivation]]:
    """Return the next cheapest derivations, each after how much more it costs."""
    derivation = GRAMMAR.parse("text", symbols, _UNLIKELY + _MARGIN).derivation
    return [*islice(derivation.variants(), _MOST_VARIANTS)] if derivation else []


def _reading(derivation: Derivation, cost: float, lexed: Lexed, vocabulary: Vocabulary) -> tuple[float, Reading]:
    """Return the reading, after what all of it costs: its words' senses, its rules and its meaning."""
    question, topic = derivation.evaluate([token.value for token in lexed.tokens])
    (program, *rivals), is_unlikely = meaning_of(question, topic, vocabulary)
    lost = lost_words(lexed.tokens, program)
    reading = Reading(program, lexed.liberties, cost, lexed.guessed, (*lexed.skipped, *lost), tuple(rivals))
    return lexed.cost + cost + _UNLIKELY * (is_unlikely or bool(lost)), reading


def with_programs(questions: Iterable[Question], vocabulary: Vocabulary) -> Iterator[Question]:
    """The questions, where each that has no program gets the parser's if there is one."""
    parser = Parser(vocabulary)
    return (q if q.program else replace(q, program=parser.try_parse(q.text)) for q in questions)


class Parser:
    def __init__(self, vocabulary: Vocabulary = CLEVR) -> None:
        is_blank = vocabulary.free_text and not vocabulary.names  # as for a photograph in which nothing was found
        self._vocabulary = vocabulary.extended([{NAME: ["person"]}]) if is_blank else vocabulary
        # CLEVR's and GQA's templates settle by convention what a modifier belongs to. People's own rules do not.
        self._margin = _MARGIN if vocabulary.names and not vocabulary.free_text else 0

    @property
    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    @cached_property
    def _lexer(self) -> Lexer:
        return _lexer(self._vocabulary)

    def parse(self, text: str) -> Program:
        """The question's program. Raises `NotUnderstood` for any word that it does not know or would lose."""
        if fault := (reading := self.read(text)).fault:
            raise NotUnderstood(fault)
        return reading.program

    def try_parse(self, text: str) -> Program | None:
        try:
            return self.parse(text)
        except NotUnderstood:
            return None

    def read(self, text: str) -> Reading:
        if is_too_long(text):
            raise NotUnderstood(TOO_LONG)
        if is_program(text):
            try:
                return Reading(Program.read(text, self._vocabulary), {}, 0)
            except ProgramError as error:
                raise NotUnderstood(str(error)) from None
        words, corrections = self._lexer.split(bare_question(text) if _MAY_BE_A_PROMPT.search(text) else text)
        if not words:
            raise NotUnderstood("the question is empty")
        # "The man left of the bus" asks for him. With a question mark, it has only lost its "is".
        is_description = words[0] == "the" and "?" not in text and not _has_a_verb(self._lexer.read(words))
        first, found, refusal = self._likeliest(["list", *words] if is_description else words)
        if is_description and not found:
            first, found, refusal = self._likeliest(words)
        if found:
            return found._replace(corrections=corrections | found.corrections) if corrections else found
        if refusal:
            raise refusal
        if UNCLEAR in first.tokens:
            raise NotUnderstood('it is unclear what "one" stands for. Repeat the noun')
        if first.unknown:
            written = {meant: word for word, meant in corrections.items()}
            why = f"unknown words: {', '.join(written.get(word, word) for word in dict.fromkeys(first.unknown))}"
            suspects = [at for at, word in enumerate(words) if first.unknown == [word]]
        elif not first.tokens:
            raise NotUnderstood("the question is empty")
        else:
            why, reach = "the words are known, but not in this order", _derive(_symbols(first)).reach
            suspects = [at for at in range(len(words)) if -3 <= len(self._lexer.read(words[:at])[0]) - reach <= 1]
        mended = self._mended(words, suspects, bool(first.unknown)) if len(words) <= _MAX_MENDED else None
        if mended is None:
            raise NotUnderstood(why, first.unknown)
        return mended._replace(corrections=corrections | mended.corrections)

    def _likeliest(self, words: list[str]) -> tuple[Lexed, Reading | None, NotUnderstood | None]:
        """Return the likeliest way to take the words; the best that has a meaning; and why one that parses has none."""
        paths = self._lexer.paths(words)
        first = self._lexer.lexed(words, *next(paths))
        found: list[tuple[float, Reading, str]] = []
        refusals: list[NotUnderstood] = []
        least = until = math.inf

        def consider(derivation: Derivation, cost: float, lexed: Lexed) -> None:
            nonlocal least, until
            try:
                total, reading = _reading(derivation, cost, lexed, self._vocabulary)
            except NotUnderstood as error:
                return refusals.append(error)
            found.append((total, reading, lexed.refusal))
            least = min(least, total)
            until = min(until, total - cost + _WINDOW + self._margin, least + 1)  # A rule may cost less than nothing.

        # `until` falls while these are drawn.
        others = takewhile(lambda path: path[1] <= until, islice(paths, _MOST_READINGS))
        for lexed in chain([first], (self._lexer.lexed(words, *path) for path in others)):
            if lexed.cost > until:
                break
            if not lexed.tokens or lexed.unknown or len(lexed.guessed) == len(words):
                continue
            if lexed.guessed[:1] == (words[0],) and not _has_a_verb(lexed):  # "Describe the scene" is no caption.
                continue
            (derivation, cost, _), refused = _derive(symbols := _symbols(lexed)), len(refusals)
            if derivation and lexed.cost + cost < least + self._margin:
                consider(derivation, cost, lexed)
                cost += 2 * _MARGIN * (len(refusals) > refused)  # The rule that fits best knows of a reason against it.
            for more, other in _variants(symbols) if derivation and lexed.cost + cost < least + self._margin else ():
                if lexed.cost + cost + more < least + self._margin:
                    consider(other, cost + more, lexed)
        _, best, why = min(found, key=lambda own: own[0], default=(0, None, "" if first.unknown else first.refusal))
        if why or best is None:
            return first, None, NotUnderstood(why) if why else next(iter(refusals), None)
        return first, self._with_rivals(best, [own for total, own, _ in found if total < least + self._margin]), None

    def _with_rivals(self, best: Reading, close: list[Reading]) -> Reading:
        if len(close) < 2 and not best.rivals:
            return best
        if self._vocabulary.free_text:  # Its words have so many senses that only the likeliest reading counts.
            return best._replace(rivals=())
        others = {own.steps: own for reading in (best, *close) for own in (reading.program, *reading.rivals)}
        output = others.pop(best.program.steps).steps[-1].output
        rivals = [own for own in others.values() if own.steps[-1].output is output]
        return best._replace(rivals=tuple(rivals[:_MOST_RIVALS]))

    def _mended(self, words: list[str], suspects: list[int], unknown: bool) -> Reading | None:
        """The reading with one small word changed, if the changes that read well all mean the same."""
        found: list[Reading] = []
        for edit in (edit for at in suspects for edit in edits(words, at, unknown)):
            if not self._lexer.label_words.isdisjoint({*edit.written.split()} ^ {*edit.meant.split()}):
                continue  # "O-" is no slip for "A-"
            lexed = self._lexer.read(edit.words)
            derivation, cost, _ = _derive(_symbols(lexed))
            if derivation and not (lexed.unknown or lexed.refusal or lexed.guessed) and cost <= MAX_MENDED_COST:
                with suppress(NotUnderstood):
                    noted = lexed._replace(liberties={edit.written: edit.meant} | lexed.liberties)
                    found.append(_reading(derivation, cost, noted, self._vocabulary)[1])
        found.sort(key=lambda reading: reading.cost)
        rivals = {reading.program.steps for reading in found if reading.cost <= found[0].cost + _MARGIN}
        return found[0] if len(rivals) == 1 else None
