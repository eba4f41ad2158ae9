"""The `Parser`, which turns an English question into a typed program.

A reading has three costs: that of its words' senses (from the lexer), that of its rules (from the chart parser), and a
penalty if its meaning makes little sense. The parser searches for the reading with the lowest total. If there is none,
it tries changing one small word.
"""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from neuro_sym_vqa.english.chart_parser import Derivation, ParseResult
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR
from neuro_sym_vqa.english.lexer import Lexer, Tokenization
from neuro_sym_vqa.english.prompts import extract_question
from neuro_sym_vqa.english.semantics.compiler import compile_term
from neuro_sym_vqa.english.spell_checker import single_word_edits
from neuro_sym_vqa.english.tokens import UNCLEAR, NotUnderstood
from neuro_sym_vqa.english.word_coverage import unused_words
from neuro_sym_vqa.logic.reader import ProgramError, is_program
from neuro_sym_vqa.programs.executor import NOT_A_LABEL
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import TOO_LONG, Question, is_too_long
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

MAX_CORRECTED_COST = 4
"""The most that a corrected question's rules may cost. If it also needs a rare construction, it is likely misread."""
_MAX_CORRECTED_LENGTH = 30  # The most words that a question may have for a correction to be tried.
_MAX_PATHS = 150  # The most paths through the lexer's lattice that are tried after the first.
_MAX_VARIANTS = 24  # The most derivations of one path that are tried after the cheapest.
_MAX_RIVALS = 4
_BEAM_WIDTH = 1.6  # How much more a path may cost than one that has a reading, and still be tried.
_RIVAL_MARGIN = 1  # Two readings are rivals if their costs differ by less than this.
_UNLIKELY_PENALTY = 4  # The cost of a meaning that makes little sense, or leaves a word unused.

_MAY_BE_A_PROMPT = re.compile(r"[<:]|[.?!\n]\s*\w")
_VERB_SYMBOLS = ("be", "do", "must", "can", "have", "contain", "match", "share")
_EMPTY = "the question is empty"


class Reading(NamedTuple):
    """A question's program, with notes on how its words were read.

    Attributes:
        program: What the question means.
        corrections: The words that were corrected or read only approximately, with what they were read as.
        cost: How unusual its constructions are.
        unknown: The words that no label has. Where labels are free text, no word list has them either.
        lost: The words that could change the answer and that the program does not use. It can then give only a guess.
        rivals: What the question may as well mean. There is an answer only where these agree with `program`.
    """

    program: Program
    corrections: dict[str, str]
    cost: float
    unknown: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    rivals: tuple[Program, ...] = ()

    @property
    def note(self) -> str | None:
        """The corrections and unknown words as a note for the user, or None if there are none."""
        notes = [f'read "{old}" as "{new}"' for old, new in self.corrections.items()]
        notes += [f'"{word}" {NOT_A_LABEL}' for word in self.unknown]
        return ", ".join(notes) or None

    @property
    def fault(self) -> str | None:
        """Why the program's value does not answer the question, or None if it does."""
        words = " or ".join(f'"{word}"' for word in self.lost)
        return f"the reading makes no use of {words}" if words else None


class _Candidate(NamedTuple):
    """A reading, with its total cost and with any reason that its words' senses give to decline it."""

    total_cost: float
    reading: Reading
    refusal: str


_cached_lexer = lru_cache(maxsize=8)(Lexer)


def _symbols(tokenization: Tokenization) -> tuple[str, ...]:
    return tuple([token.symbol for token in tokenization.tokens])


def _has_main_verb(tokenization: Tokenization) -> bool:
    """Return whether there is a verb outside the relative clauses."""
    symbols = _symbols(tokenization)
    verbs = sum(symbol in _VERB_SYMBOLS and before not in _VERB_SYMBOLS for before, symbol in pairwise(("", *symbols)))
    return verbs > symbols.count("that")


def _is_worth_parsing(tokenization: Tokenization, words: list[str]) -> bool:
    """Return whether every word has a sense, and enough of those senses are more than guesses."""
    if not tokenization.tokens or tokenization.unknown or len(tokenization.guessed) == len(words):
        return False
    # "Describe the scene" must not pass for a caption whose first noun is "describe".
    return tokenization.guessed[:1] != (words[0],) or _has_main_verb(tokenization)


@lru_cache(maxsize=1 << 15)
def _derive(symbols: tuple[str, ...]) -> ParseResult:
    """Return the cheapest derivation. Questions that differ only in their values and relations have the same one."""
    try:
        derivation, cost, reach = GRAMMAR.parse("text", symbols)
        return ParseResult(derivation and derivation.simplified(), cost, reach)
    except RecursionError:
        raise NotUnderstood("its phrases are nested too deeply") from None


@lru_cache(maxsize=1 << 12)
def _derive_variants(symbols: tuple[str, ...]) -> list[tuple[float, Derivation]]:
    """Return the next cheapest derivations, as (extra cost, derivation) pairs."""
    derivation = GRAMMAR.parse("text", symbols, _UNLIKELY_PENALTY + _RIVAL_MARGIN).derivation
    return [*islice(derivation.variants(), _MAX_VARIANTS)] if derivation else []


def _interpret(derivation: Derivation, cost: float, tokenization: Tokenization, vocabulary: Vocabulary) -> _Candidate:
    """Compile a derivation whose rules cost `cost`. Raise `NotUnderstood` if it has no meaning."""
    question, topic = derivation.evaluate([token.value for token in tokenization.tokens])
    (program, *rivals), is_unlikely = compile_term(question, topic, vocabulary)
    unused = unused_words(tokenization.tokens, program)
    lost = (*tokenization.skipped, *unused)
    reading = Reading(program, tokenization.approximations, cost, tokenization.guessed, lost, tuple(rivals))
    penalty = _UNLIKELY_PENALTY if is_unlikely or unused else 0
    return _Candidate(tokenization.cost + cost + penalty, reading, tokenization.refusal)


class _ReadingSearch:
    """A beam search over the paths through one question's words, and over the derivations of each path.

    It keeps the readings whose total cost is within `margin` of the lowest.

    Attributes:
        first: The tokens of the likeliest path.
        reading: The cheapest reading with its rivals, or None if the question is declined.
        error: Why it is declined, if a path has a derivation but no meaning, or has a sense that is refused.
    """

    def __init__(self, words: list[str], lexer: Lexer, vocabulary: Vocabulary, margin: float) -> None:
        self._vocabulary = vocabulary
        self._margin = margin
        self._candidates: list[_Candidate] = []
        self._errors: list[NotUnderstood] = []
        self._lowest_cost = math.inf
        self._max_path_cost = math.inf  # It falls as readings are found.

        paths = lexer.paths(words)
        self.first = lexer.tokenize_path(words, *next(paths))
        if _is_worth_parsing(self.first, words):
            self._try_derivations(self.first)
        for path, path_cost in islice(paths, _MAX_PATHS):
            if path_cost > self._max_path_cost:
                break
            tokenization = lexer.tokenize_path(words, path, path_cost)
            if tokenization.cost > self._max_path_cost:
                break
            if _is_worth_parsing(tokenization, words):
                self._try_derivations(tokenization)
        self.reading, self.error = self._result()

    def _is_competitive(self, cost: float) -> bool:
        """Return whether a reading of this total cost would be the best so far, or a rival to it."""
        return cost < self._lowest_cost + self._margin

    def _try_derivations(self, tokenization: Tokenization) -> None:
        """Interpret the cheapest derivation of these tokens, and any others that could compete."""
        symbols = _symbols(tokenization)
        derivation, cost, _ = _derive(symbols)
        if not derivation or not self._is_competitive(tokenization.cost + cost):
            return
        if not self._try_derivation(derivation, cost, tokenization):
            cost += 2 * _RIVAL_MARGIN  # The rule that fits best knows of a reason against it.
        if self._is_competitive(tokenization.cost + cost):
            for extra_cost, variant in _derive_variants(symbols):
                if self._is_competitive(tokenization.cost + cost + extra_cost):
                    self._try_derivation(variant, cost + extra_cost, tokenization)

    def _try_derivation(self, derivation: Derivation, cost: float, tokenization: Tokenization) -> bool:
        """Record the derivation's reading, or why it has none. Return whether it has one."""
        try:
            candidate = _interpret(derivation, cost, tokenization, self._vocabulary)
        except NotUnderstood as error:
            self._errors.append(error)
            return False
        self._candidates.append(candidate)
        self._lowest_cost = min(self._lowest_cost, candidate.total_cost)
        beam_end = candidate.total_cost - cost + _BEAM_WIDTH + self._margin
        # A rule may have a negative cost, so a path that costs a little more than the best reading can still win.
        self._max_path_cost = min(self._max_path_cost, beam_end, self._lowest_cost + 1)
        return True

    def _result(self) -> tuple[Reading | None, NotUnderstood | None]:
        """Return the values of `reading` and `error`."""
        if not self._candidates:
            if self.first.refusal and not self.first.unknown:
                return None, NotUnderstood(self.first.refusal)
            return None, next(iter(self._errors), None)
        best = min(self._candidates, key=lambda candidate: candidate.total_cost)
        if best.refusal:
            return None, NotUnderstood(best.refusal)
        return self._with_rivals(best.reading), None

    def _with_rivals(self, best: Reading) -> Reading:
        """Return the best reading, with the other likely programs that give the same type of answer as its rivals."""
        close = [reading for total_cost, reading, _ in self._candidates if self._is_competitive(total_cost)]
        if len(close) < 2 and not best.rivals:
            return best
        if self._vocabulary.free_text:  # Its words have so many senses that only the likeliest reading counts.
            return best._replace(rivals=())
        others = {
            program.steps: program for reading in (best, *close) for program in (reading.program, *reading.rivals)
        }
        output = others.pop(best.program.steps).steps[-1].output
        rivals = [program for program in others.values() if program.steps[-1].output is output]
        return best._replace(rivals=tuple(rivals[:_MAX_RIVALS]))


class Parser:
    """Turns English questions into programs.

    Text that is already a program in the query language is accepted too.

    Args:
        vocabulary: The names, attributes and relations that questions may speak of.
    """

    def __init__(self, vocabulary: Vocabulary = CLEVR) -> None:
        is_blank = vocabulary.free_text and not vocabulary.names  # This is so of a photograph with nothing found in it.
        self._vocabulary = vocabulary.extended([{NAME: ["person"]}]) if is_blank else vocabulary
        # CLEVR's and GQA's templates fix by convention what a modifier belongs to. People's own rules do not.
        self._margin = _RIVAL_MARGIN if vocabulary.names and not vocabulary.free_text else 0

    @property
    def vocabulary(self) -> Vocabulary:
        """The vocabulary of the programs that this parser makes."""
        return self._vocabulary

    @cached_property
    def _lexer(self) -> Lexer:
        return _cached_lexer(self._vocabulary)

    def parse(self, text: str) -> Program:
        """Return the question's program.

        Args:
            text: A question, a statement or a rule in English, or a program in the query language.

        Returns:
            The program of the likeliest reading.

        Raises:
            NotUnderstood: If there is no reading, or the program would leave out a word that could change the answer.
        """
        reading = self.read(text)
        if reading.fault:
            raise NotUnderstood(reading.fault)
        return reading.program

    def try_parse(self, text: str) -> Program | None:
        """Return the question's program, if it has one.

        Args:
            text: As for `parse`.

        Returns:
            What `parse` returns, or None where that raises `NotUnderstood`.
        """
        try:
            return self.parse(text)
        except NotUnderstood:
            return None

    def read(self, text: str) -> Reading:
        """Return the likeliest reading, even if its program leaves a word unused.

        Args:
            text: As for `parse`.

        Returns:
            The program, with the words that were corrected, unknown or unused, and with any rival programs.

        Raises:
            NotUnderstood: If there is no reading.
        """
        if is_too_long(text):
            raise NotUnderstood(TOO_LONG)
        if is_program(text):
            try:
                return Reading(Program.read(text, self._vocabulary), {}, 0)
            except ProgramError as error:
                raise NotUnderstood(str(error)) from None
        words, corrections = self._lexer.split(extract_question(text) if _MAY_BE_A_PROMPT.search(text) else text)
        if not words:
            raise NotUnderstood(_EMPTY)

        # As it stands, "What the colour of the cube?" would ask for a thing that has the cube's colour.
        if words[:2] in (["what", "the"], ["which", "the"]) and not _has_main_verb(self._lexer.read(words)):
            corrections = corrections | {f"{words[0]} the": f"{words[0]} is the"}
            words = [words[0], "is", *words[1:]]

        # "The man left of the bus" asks for him. With a question mark, it is a question that has lost its "is".
        is_description = words[0] == "the" and "?" not in text and not _has_main_verb(self._lexer.read(words))
        search = self._search(["list", *words] if is_description else words)
        if is_description and not search.reading:
            search = self._search(words)
        if search.error:
            raise search.error
        reading = search.reading or self._recover(words, search.first, corrections)
        return reading._replace(corrections=corrections | reading.corrections) if corrections else reading

    def _search(self, words: list[str]) -> _ReadingSearch:
        return _ReadingSearch(words, self._lexer, self._vocabulary, self._margin)

    def _recover(self, words: list[str], first: Tokenization, corrections: dict[str, str]) -> Reading:
        """Return a corrected reading of words that have none, or raise `NotUnderstood` with what is wrong with them.

        `first` has the tokens of their likeliest path, and `corrections` the spellings that are already corrected.
        """
        if UNCLEAR in first.tokens:
            raise NotUnderstood('it is unclear what "one" stands for. Repeat the noun')
        if first.unknown:
            as_typed = {corrected: word for word, corrected in corrections.items()}
            why = f"unknown words: {', '.join(as_typed.get(word, word) for word in dict.fromkeys(first.unknown))}"
            suspects = [position for position, word in enumerate(words) if first.unknown == [word]]
        elif not first.tokens:
            raise NotUnderstood(_EMPTY)
        else:
            why = "the words are known, but not in this order"
            reach = _derive(_symbols(first)).reach
            token_counts = (len(self._lexer.read(words[:position]).tokens) for position in range(len(words)))
            suspects = [position for position, count in enumerate(token_counts) if -3 <= count - reach <= 1]
        if len(words) <= _MAX_CORRECTED_LENGTH and (reading := self._corrected(words, suspects, bool(first.unknown))):
            return reading
        raise NotUnderstood(why, first.unknown)

    def _corrected(self, words: list[str], suspects: list[int], is_unknown: bool) -> Reading | None:
        """Return the reading with one small word changed at a suspect position, if all good changes mean the same."""
        readings: list[Reading] = []
        for edit in (edit for position in suspects for edit in single_word_edits(words, position, is_unknown)):
            changed_words = {*edit.original.split()} ^ {*edit.corrected.split()}
            if not self._lexer.label_words.isdisjoint(changed_words):
                continue  # "O-" is no typo for "A-".
            tokenization = self._lexer.read(edit.words)
            derivation, cost, _ = _derive(_symbols(tokenization))
            is_doubtful = tokenization.unknown or tokenization.refusal or tokenization.guessed
            if derivation and not is_doubtful and cost <= MAX_CORRECTED_COST:
                noted = {edit.original: edit.corrected} | tokenization.approximations
                tokenization = tokenization._replace(approximations=noted)
                with suppress(NotUnderstood):
                    readings.append(_interpret(derivation, cost, tokenization, self._vocabulary).reading)
        readings.sort(key=lambda reading: reading.cost)
        programs = {reading.program.steps for reading in readings if reading.cost <= readings[0].cost + _RIVAL_MARGIN}
        return readings[0] if len(programs) == 1 else None


def with_programs(questions: Iterable[Question], vocabulary: Vocabulary) -> Iterator[Question]:
    """Yield the questions. Each that has no program gets the parser's, if the parser can read it."""
    parser = Parser(vocabulary)
    return (
        question if question.program else replace(question, program=parser.try_parse(question.text))
        for question in questions
    )
