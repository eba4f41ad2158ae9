"""The pattern notation of the lexicon and the grammar, and a trie of the phrases that patterns stand for.

A pattern is a sequence of words, with (a|b) for a choice and [a] for an optional part. "(on|at) [the] left" stands for
four phrases.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

Entry = TypeVar("Entry")
Meaning = TypeVar("Meaning")
_Parts = tuple[Any, ...]  # A parsed pattern. Each part is a word, or a list of the `_Parts` that may stand there.

_WORD = re.compile(r"[^][()|\s]+")
_WORD_OR_OPERATOR = re.compile(rf"[][()|]|{_WORD.pattern}")


def _parse_alternatives(pieces: Iterator[str]) -> list[_Parts]:
    """Consume words and operators up to the next closing bracket, and return the alternatives that they spell."""
    alternatives: list[_Parts] = [()]
    for piece in pieces:
        if piece in ")]":
            break
        if piece == "|":
            alternatives.append(())
        elif piece == "(":
            alternatives[-1] += (_parse_alternatives(pieces),)
        elif piece == "[":
            alternatives[-1] += ([*_parse_alternatives(pieces), ()],)
        else:
            alternatives[-1] += (piece,)
    return alternatives


def _parse(pattern: str) -> _Parts:
    return (_parse_alternatives(iter(_WORD_OR_OPERATOR.findall(pattern))),)


def _phrases(parts: _Parts) -> list[tuple[str, ...]]:
    """Return every sequence of words that a parsed pattern stands for, perhaps with repeats."""
    phrases: list[tuple[str, ...]] = [()]
    for part in parts:
        tails = [(part,)] if isinstance(part, str) else [tail for choice in part for tail in _phrases(choice)]
        phrases = [head + tail for head in phrases for tail in tails]
    return phrases


def expand(pattern: str) -> list[tuple[str, ...]]:
    """Return every sequence of words that `pattern` stands for, each once."""
    return list(dict.fromkeys(_phrases(_parse(pattern))))


def words_in(pattern: str) -> list[str]:
    """Return the pattern's words, without its brackets and bars."""
    return _WORD.findall(pattern)


def _first_words(parts: _Parts) -> Iterator[tuple[str, _Parts]]:
    """Yield each word that can come first, with what must follow it. The word is "" if the pattern can end here."""
    if not parts:
        yield "", ()
    elif isinstance(parts[0], str):
        yield parts[0], parts[1:]
    else:
        for choice in parts[0]:
            yield from _first_words(choice + parts[1:])


class PhraseTree(Generic[Entry, Meaning]):
    """A trie of the phrases that some patterns stand for. Each pattern comes with an entry. Build one with `of`.

    The lexicon has some 50,000 phrases and a run meets few, so a branch is expanded when it is first followed.

    Args:
        remainders: What is left of each pattern that matches `phrase` so far, with its entry.
        meaning_of: Returns a phrase's meaning, given the entries whose patterns have that phrase, in their order.
        phrase: The words that lead to this node.
    """

    def __init__(
        self,
        remainders: Sequence[tuple[_Parts, Entry]],
        meaning_of: Callable[[tuple[str, ...], list[Entry]], Meaning],
        phrase: tuple[str, ...] = (),
    ) -> None:
        self._remainders = remainders
        self._meaning_of = meaning_of
        self._phrase = phrase

    @classmethod
    def of(
        cls, patterns: Iterable[tuple[str, Entry]], meaning_of: Callable[[tuple[str, ...], list[Entry]], Meaning]
    ) -> "PhraseTree[Entry, Meaning]":
        """Return the root of the trie of these (pattern, entry) pairs."""
        return cls([(_parse(pattern), entry) for pattern, entry in patterns], meaning_of)

    @cached_property
    def content(self) -> tuple[Meaning, dict[str, "PhraseTree[Entry, Meaning]"]]:
        """The meaning of the phrase that ends here, and the branch for each word that can follow."""
        by_next_word = defaultdict(list)
        for parts, entry in self._remainders:
            for word, remainder in _first_words(parts):
                by_next_word[word].append((remainder, entry))
        # A pattern may spell one phrase in two ways, and its entry must count once.
        ending_here = {id(entry): entry for _, entry in by_next_word.pop("", ())}
        branches = {
            word: PhraseTree(remainders, self._meaning_of, (*self._phrase, word))
            for word, remainders in by_next_word.items()
        }
        return self._meaning_of(self._phrase, [*ending_here.values()]), branches
