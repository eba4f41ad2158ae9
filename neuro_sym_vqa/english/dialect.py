"""What the words of a question can mean under one vocabulary: all the data that the lexer runs on.

Every dialect has the phrases of `lexicon.py`. A vocabulary with names adds `named_words.py` and `content_words.py`,
which give many words several senses. One without names adds `tabletop_words.py`, which leaves each word just one.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from neuro_sym_vqa.english.content_words import ContentWords, NoContentWords, singular_classes
from neuro_sym_vqa.english.lattice import Sense
from neuro_sym_vqa.english.lexicon import SKIP, Token, entries
from neuro_sym_vqa.english.named_words import MEASURED_BY_BOXES, TABLETOP_WORDS, named_entries
from neuro_sym_vqa.english.patterns import expand, words_in
from neuro_sym_vqa.english.place_words import PHOTO_WORDS, TABLETOP_PICTURE_WORDS
from neuro_sym_vqa.english.stop_words import APPROXIMATIONS, SkipRule
from neuro_sym_vqa.english.tabletop_words import tabletop_entries
from neuro_sym_vqa.scene.inflection import plurals
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_NEGATIONS = ("no", "not", "non", "without")
_LAST_RESORT_COST = 5
_OVERRIDING_SYMBOLS = ("SIDE", "far-from")
"""An alternative with one of these replaces the main sense: "at the top" is not also the back of CLEVR's ground."""


class Entry(NamedTuple):
    """A pattern of phrases, in the notation of `patterns.py`, and their sense."""

    pattern: str
    sense: Sense
    is_alternative: bool = False
    """Whether the sense is added to those of earlier entries for the same phrase. Otherwise it replaces them."""


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """The phrases and words that the lexer knows for one vocabulary. `dialect_of` makes one."""

    entries: Sequence[Entry]
    """The set phrases, with the alternatives last."""
    picture_words: Set[str]
    """The words that are read as "picture" in any phrase."""
    approximations: Mapping[str, str]
    """The words that are read as something near them, with what that is: {"huge": "large"}."""
    class_words: Set[str]
    """The words for the classes, if the vocabulary lists them all."""
    negated_classes: Set[tuple[str, ...]]
    """The words of each class such as "no helmet" that denies another class."""
    content_words: ContentWords | NoContentWords = field(default_factory=NoContentWords)
    """The nouns, adjectives and relations that are too many, or too ambiguous, to be entries."""
    label_words: Set[str] = frozenset()
    """The words of a labeller's own names and values. No spelling correction may lead into or out of one."""
    literal_symbols: tuple[str, ...] = ()
    """A word of `approximations` that becomes one of these symbols is meant literally: "barrel" as a noun."""
    excluded_words: Set[str] = frozenset()
    """A phrase with one of these words loses its main sense, and keeps only its alternatives."""
    last_resort_words: Set[str] = frozenset()
    """A phrase with one of these words has its main sense only as a last resort."""

    def senses_of(self, phrase: tuple[str, ...], phrase_entries: list[Entry]) -> tuple[Sense, ...]:
        """Return a phrase's senses, given the entries that have it: its main sense, and then its alternatives."""
        senses: tuple[Sense, ...] = ()
        for _, sense, is_alternative in phrase_entries:
            symbol = sense.tokens[0].symbol
            if is_alternative:
                senses = (sense,) if symbol in _OVERRIDING_SYMBOLS else (*senses, sense)
            elif not self.excluded_words.isdisjoint(phrase):
                continue
            elif self.last_resort_words.isdisjoint(phrase):
                senses = (sense,)
            else:  # If such a phrase is skipped, that is harmless nowhere.
                tokens = (Token(SKIP, SkipRule()),) if symbol == SKIP else sense.tokens
                senses = (Sense(tokens, _LAST_RESORT_COST),)
        return senses

    def main_words(self) -> set[str]:
        """Return the words of all the phrases that have a main sense."""
        words = set(self.picture_words)
        for pattern in (entry.pattern for entry in self.entries if not entry.is_alternative):
            pattern_words = words_in(pattern)
            if self.excluded_words.isdisjoint(pattern_words):
                words.update(pattern_words)
            else:
                words.update(*(phrase for phrase in expand(pattern) if self.excluded_words.isdisjoint(phrase)))
        return words

    def alternative_words(self) -> set[str]:
        """Return the words of all the phrases that have an alternative sense."""
        return {word for entry in self.entries if entry.is_alternative for word in words_in(entry.pattern)}


def words_of_labels(vocabulary: Vocabulary) -> set[str]:
    """Return each word that is part of a name, a value, a synonym or a relation."""
    phrases = (*vocabulary.meanings, *singular_classes(vocabulary), *vocabulary.relations)
    return {word for phrase in phrases for word in phrase.split()}


def _negated_classes(classes: Set[str]) -> set[tuple[str, ...]]:
    """Return the words of each class that denies another, in the singular and the plural: ("no", "helmets")."""
    negated = set()
    for name in classes:
        first, _, rest = name.partition(" ")
        if first in _NEGATIONS and rest in classes:
            negated |= {(first, *form.split()) for form in (rest, *plurals(rest))}
    return negated


def dialect_of(vocabulary: Vocabulary) -> Dialect:
    """Return the phrases and words for questions about scenes of this vocabulary."""
    label_words = words_of_labels(vocabulary)
    classes = {word for word, (attribute, _) in vocabulary.meanings.items() if attribute == vocabulary.noun}
    classes |= singular_classes(vocabulary)
    class_words = set() if vocabulary.free_text else classes
    approximations = {word: meaning for word, meaning in APPROXIMATIONS.items() if word not in label_words}
    common_entries = [Entry(pattern, Sense(tokens)) for pattern, tokens in entries(vocabulary)]

    # The two sets of phrases contradict each other, so no vocabulary can have both. Of solids on a table, "above"
    # means behind, "taller" means larger and "the table" is the picture. Of named objects they mean what they say.
    if not vocabulary.names:
        further = [Entry(pattern, Sense(tokens)) for pattern, tokens in tabletop_entries(vocabulary)]
        return Dialect(
            entries=common_entries + further,
            picture_words=TABLETOP_PICTURE_WORDS - label_words,
            approximations=approximations,
            class_words=class_words,
            negated_classes=_negated_classes(classes),
        )
    further = [Entry(pattern, Sense(tokens, cost), True) for pattern, tokens, cost in named_entries(vocabulary)]
    measurable = {*MEASURED_BY_BOXES, "tall"}
    return Dialect(
        entries=common_entries + further,
        picture_words=PHOTO_WORDS,
        approximations={word: meaning for word, meaning in approximations.items() if word not in measurable},
        class_words=class_words,
        negated_classes=_negated_classes(classes),
        content_words=ContentWords(vocabulary),
        label_words=set() if vocabulary.free_text else label_words,
        literal_symbols=("noun", "REL", "ATTR", "MORE", *(["adjective"] if vocabulary.free_text else [])),
        excluded_words=MEASURED_BY_BOXES,
        last_resort_words=TABLETOP_WORDS,
    )
