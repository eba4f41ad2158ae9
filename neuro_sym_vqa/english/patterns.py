"""The notation of the lexicon and the grammar: words, with (a|b) for a choice and [a] for an option."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

Entry = TypeVar("Entry")
Meaning = TypeVar("Meaning")
_Parts = tuple[Any, ...]  # each is a word, or a list of the `_Parts` that may stand in its place

_WORD = re.compile(r"[^][()|\s]+")
_PIECE = re.compile(rf"[][()|]|{_WORD.pattern}")


def _choices(pieces: Iterator[str]) -> list[_Parts]:
    """Return the alternatives up to the next closing bracket."""
    choices: list[_Parts] = [()]
    for piece in pieces:
        if piece in ")]":
            break
        if piece == "|":
            choices.append(())
        else:
            choices[-1] += (_choices(pieces) if piece == "(" else [*_choices(pieces), ()] if piece == "[" else piece,)
    return choices


def _parts(pattern: str) -> _Parts:
    return (_choices(iter(_PIECE.findall(pattern))),)


def _phrases(parts: _Parts) -> list[tuple[str, ...]]:
    found: list[tuple[str, ...]] = [()]
    for part in parts:
        tails = [(part,)] if isinstance(part, str) else [tail for choice in part for tail in _phrases(choice)]
        found = [head + tail for head in found for tail in tails]
    return found


def expand(pattern: str) -> list[tuple[str, ...]]:
    """Return every sequence of words that `pattern` stands for."""
    return list(dict.fromkeys(_phrases(_parts(pattern))))


def words_in(pattern: str) -> list[str]:
    return _WORD.findall(pattern)


def _beginnings(parts: _Parts) -> Iterator[tuple[str, _Parts]]:
    """Yield each word that can come first, with what must follow it. The word is "" if nothing need come."""
    if parts and not isinstance(parts[0], str):
        for choice in parts[0]:
            yield from _beginnings(choice + parts[1:])
    else:
        yield parts[0] if parts else "", parts[1:]


class PhraseTree(Generic[Entry, Meaning]):
    """A trie of the phrases that some patterns stand for, each of which comes with an entry.

    The lexicon has some 50,000 phrases and a run meets few, so a branch is worked out when it is first followed.
    `meaning_of` gets a phrase and the entries whose patterns have it, in their order.
    """

    def __init__(
        self,
        rests: Sequence[tuple[_Parts, Entry]],
        meaning_of: Callable[[tuple[str, ...], list[Entry]], Meaning],
        phrase: tuple[str, ...] = (),
    ) -> None:
        self._rests, self._meaning_of, self._phrase = rests, meaning_of, phrase

    @classmethod
    def of(
        cls, patterns: Iterable[tuple[str, Entry]], meaning_of: Callable[[tuple[str, ...], list[Entry]], Meaning]
    ) -> "PhraseTree[Entry, Meaning]":
        return cls([(_parts(pattern), entry) for pattern, entry in patterns], meaning_of)

    @cached_property
    def content(self) -> tuple[Meaning, dict[str, "PhraseTree[Entry, Meaning]"]]:
        """The meaning of the phrase that ends here, and the branch for each word that can follow."""
        rests = defaultdict(list)
        for parts, entry in self._rests:
            for word, rest in _beginnings(parts):
                rests[word].append((rest, entry))
        ending = {id(entry): entry for _, entry in rests.pop("", ())}  # A pattern may have one phrase in two ways.
        branches = {word: PhraseTree(own, self._meaning_of, (*self._phrase, word)) for word, own in rests.items()}
        return self._meaning_of(self._phrase, [*ending.values()]), branches
