"""The lexer, which turns English text into the tokens that the grammar reads.

It works in three steps:

1. `Lexer.split` splits the text into words and corrects their spelling.
2. `Lexer.paths` lists the ways to group the words into phrases and to give each phrase a sense, likeliest first.
3. `Lexer.tokenize_path` turns one such path into tokens.

What the words can mean comes from the vocabulary's `Dialect`. If no word is ambiguous, as in CLEVR, there is one path.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from neuro_sym_vqa.english.dialect import dialect_of, words_of_labels
from neuro_sym_vqa.english.disambiguation import Disambiguator
from neuro_sym_vqa.english.lattice import UNKNOWN_WORD, Edge, Matches, Path, Segment, Sense, cheapest_paths
from neuro_sym_vqa.english.lexicon import SKIP, Token
from neuro_sym_vqa.english.patterns import PhraseTree
from neuro_sym_vqa.english.spell_checker import correct_spelling
from neuro_sym_vqa.english.stop_words import SkipRule
from neuro_sym_vqa.english.tokens import group_tokens, mark_alternatives
from neuro_sym_vqa.english.word_splitter import WordSplitter
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_NUMBER = re.compile(r"[0-9]{1,7}(_[0-9]{1,6})?")  # The word splitter writes a decimal point as "_".
_SIGN_WORDS = ("plus", "minus", "sharp")
_MIN_CORRECTED_LENGTH = 6  # With free-text labels, a shorter word is more likely a label than a typo.
_PENALTY = 2  # for each skipped phrase that matters, and for each unlikely noun phrase


class Tokenization(NamedTuple):
    """The tokens of one path through a question's words, with notes on how the words were read."""

    tokens: list[Token]
    unknown: list[str]
    """The words that have no sense, and are in none of the tokens."""
    approximations: dict[str, str]
    """The words that were read as something near them, with what that is."""
    cost: float = 0
    """How unlikely this way to read the words is."""
    guessed: tuple[str, ...] = ()
    """The words that were given a sense, though they are neither labels nor in a word list."""
    refusal: str = ""
    """Why the question is declined, if this is the likeliest way to read its words."""
    skipped: tuple[str, ...] = ()
    """The phrases that became no token, though they could change the answer where they stand."""


class Lexer:
    """Turns questions about scenes of one vocabulary into tokens.

    Attributes:
        words: Every word of the lexicon's phrases.
        label_words: The words of a labeller's own names and values, which no correction may lead into or out of.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._dialect = dialect = dialect_of(vocabulary)
        self._free_text = vocabulary.free_text
        self._tree = PhraseTree.of(((entry.pattern, entry) for entry in dialect.entries), dialect.senses_of)
        main_words, alternative_words = dialect.main_words(), dialect.alternative_words()
        self.words = main_words | alternative_words
        self.label_words = dialect.label_words
        self._ambiguous_words = alternative_words.union(dialect.last_resort_words)
        self._correct_spellings = main_words if vocabulary.free_text else self.words | words_of_labels(vocabulary)
        self._splitter = WordSplitter(vocabulary, dialect, self.words)
        self._correct = lru_cache(maxsize=1 << 12)(self._correct_uncached)
        self._is_ambiguous = lru_cache(maxsize=1 << 14)(self._is_ambiguous_uncached)

    def split(self, text: str) -> tuple[list[str], dict[str, str]]:
        """Return the words with their spelling corrected, and each misspelt word with what it was read as."""
        words = self._splitter.split(text)
        if self.words.issuperset(words):
            return words, {}
        suspects = [word for word in words if word not in self.words and not self._is_code(word, words)]
        corrections = {word: self._correct(word) for word in suspects if self._correct(word) != word}
        return [part for word in words for part in corrections.get(word, word).split()], corrections

    def _is_code(self, word: str, words: Sequence[str]) -> bool:
        """Return whether the word has a digit or a sign. "cd19" is no typo for "cd91", but another label."""
        if not self.label_words:
            return False
        has_sign = any(first == word and second in _SIGN_WORDS for first, second in pairwise(words))
        return has_sign or any(map(str.isdigit, word))

    def _correct_uncached(self, word: str) -> str:
        """Return the word that this one is a typo for, or else the word itself."""
        is_known = word in self.label_words or self._dialect.content_words.senses(word)
        if is_known or (self._free_text and len(word) < _MIN_CORRECTED_LENGTH):
            return word
        return correct_spelling(word, self._correct_spellings, lambda known: repr(self._matches([known], 0) or known))

    def read(self, words: Sequence[str]) -> Tokenization:
        """Return the tokens of the likeliest path."""
        return self.tokenize_path(words, *next(self.paths(words)))

    def paths(self, words: Sequence[str]) -> Iterator[tuple[Path, float]]:
        """Yield the ways to read the words, each with its cost, likeliest first. There is at least one.

        The longest phrase is the only choice at a position unless one of its words is ambiguous.
        """
        keys = words if self._dialect.picture_words.isdisjoint(words) else [*map(self._key, words)]
        is_ambiguous = [*map(self._is_ambiguous, words)]
        disambiguator = None

        def segments_from(start: int) -> list[Segment]:
            nonlocal disambiguator
            edges, end, cost = self._unambiguous_segment(keys, is_ambiguous, start)
            if edges:
                return [(edges, end, cost)]
            if disambiguator is None:
                matches = [self._matches(keys, position) for position in range(len(keys))]
                disambiguator = Disambiguator(self._dialect, words, matches)
            return [(((start, end, sense),), end, 1 + sense.cost) for end, sense in disambiguator.matches_at(start)]

        return cheapest_paths(len(words), segments_from)

    def _key(self, word: str) -> str:
        """Return the word as the lexicon's patterns have it."""
        return "picture" if word in self._dialect.picture_words else word

    def _is_ambiguous_uncached(self, word: str) -> bool:
        """Return whether the word can be read otherwise than as part of a phrase's main sense."""
        return self._key(word) in self._ambiguous_words or self._dialect.content_words.may_begin_with(word)

    def _unambiguous_segment(self, keys: Sequence[str], is_ambiguous: list[bool], start: int) -> Segment:
        """Return the longest phrases from `start` on, up to the first that has an ambiguous word.

        Most of the lexer's time goes here, so this walks the tree itself and does not collect `_matches`.
        """
        edges: list[Edge] = []
        cost = 0.0
        length, root_branches = len(keys), self._tree.content[1]
        while start < length and not is_ambiguous[start]:
            end, sense = start + 1, None
            branches, position = root_branches, start
            while position < length and (branch := branches.get(keys[position])):
                senses, branches = branch.content
                position += 1
                if senses:
                    end, sense = position, senses[-1]
            if end > start + 1 and True in is_ambiguous[start:end]:
                break
            sense = sense or _number_sense(keys[start]) or UNKNOWN_WORD
            edges.append((start, end, sense))
            cost += 1 + sense.cost
            start = end
        return tuple(edges), start, cost

    def _matches(self, keys: Sequence[str], start: int) -> Matches:
        """Return each sense of each of the lexicon's phrases that begins at `start`, the longest last."""
        matches = []
        branches, end = self._tree.content[1], start
        while end < len(keys) and (branch := branches.get(keys[end])):
            senses, branches = branch.content
            end += 1
            for sense in senses:
                matches.append((end, sense))
        if not matches and (number := _number_sense(keys[start])):
            return [(start + 1, number)]
        return matches

    def tokenize_path(self, words: Sequence[str], path: Path, cost: float) -> Tokenization:
        """Return the tokens of one of the `paths`. Their cost is the path's, plus any penalties."""
        tokens: list[Token] = []
        unknown: list[str] = []
        guessed: tuple[str, ...] = ()
        refusal = ""
        skipped: list[tuple[int, str, SkipRule]] = []  # Each has the index of the token that follows it.
        for start, end, (sense_tokens, _, guessed_word, sense_refusal) in path:
            if not sense_tokens:
                unknown.append(words[start])
            elif sense_tokens[0].symbol == SKIP:
                skipped.append((len(tokens), " ".join(words[start:end]), sense_tokens[0].value))
            else:
                tokens += sense_tokens
            if guessed_word:
                guessed += (guessed_word,)
            refusal = refusal or sense_refusal

        approximations = self._approximations(words, path)
        unused: tuple[str, ...] = ()
        for index, phrase, rule in skipped:
            if phrase == ",":
                tokens[index - 1 : index + 1] = mark_alternatives(tokens, index)
            previous, following = (tokens[i].symbol if 0 <= i < len(tokens) else "" for i in (index - 1, index))
            approximations = {word: meaning for word, meaning in approximations.items() if word not in phrase.split()}
            if not rule.is_harmless(previous, following):
                unused += (phrase,)
                cost += _PENALTY
        if self.label_words:  # Among a labeller's own labels, a word that is only near one gives a guess at most.
            unused += tuple(word for word in approximations if word != "several")

        tokens = group_tokens(tokens)
        cost = _with_noun_penalties(cost, tokens)
        return Tokenization(tokens, unknown, approximations, cost, guessed, refusal, unused)

    def _approximations(self, words: Sequence[str], path: Path) -> dict[str, str]:
        """Return the words that this path reads as something near them, with what that is."""
        meanings = self._dialect.approximations
        if meanings.keys().isdisjoint(words):
            return {}
        approximations: dict[str, str] = {}
        for start, end, sense in path:
            if not (sense.tokens and sense.tokens[0].symbol in self._dialect.literal_symbols):
                approximations |= {word: meanings[word] for word in words[start:end] if word in meanings}
        return approximations


def _number_sense(word: str) -> Sense | None:
    """Return the sense of a number that is written in digits, or None for any other word."""
    number = _NUMBER.fullmatch(word)
    if not number:
        return None
    token = Token("DECIMAL", float(word.replace("_", "."))) if number[1] else Token("NUM", int(word))
    return Sense((token,))


def _with_noun_penalties(cost: float, tokens: list[Token]) -> float:
    """Add to a cost for two nouns in a row, which are more often a compound, and for a word said twice of one thing."""
    previous = ""
    for symbol, value in tokens:
        if symbol == "N":
            has_repeats = len(value.filters) > len({*value.filters})
            cost += _PENALTY * ((previous == "N") + has_repeats)
        previous = symbol
    return cost
