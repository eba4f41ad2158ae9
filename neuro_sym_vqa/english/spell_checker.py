"""Slips of the finger: what a misspelt word, or a sentence with one small word wrong, may have been."""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

from PIL import ImageColor
from rapidfuzz.distance import OSA, Prefix

# These words hold a sentence together and say nothing about the scene, unlike "not", "or" and "all".
_LEFT_OUT = ("the", "is", "of", "as", "to")
_STRAY = {"the", "a", "an", "is", "are", "do", "does", "be", "that", "there"}
_SMALL = {
    *_LEFT_OUT,
    *_STRAY,
    "than",
    "and",
    "what",
    "many",
    "how",
    "in",
    "on",
    "they",
    "color",
    "left",
    "front",
    "more",
} - {
    "do",
    "be",
}
_CONFUSED = {
    "is",
    "in",
    "it",
    "if",
    "as",
    "at",
    "an",
    "the",
    "they",
    "that",
    "than",
    "then",
    "there",
    "their",
    "off",
    "be",
}
_NO_SLIPS = {"eighty", "eighth", "seventy", "seventh", "ninety", "multiply"}
_SOUND_ALIKE = {"their": "there", "there": "their", "be": "by", "are": "as"}


class Edit(NamedTuple):
    words: list[str]
    written: str
    meant: str


def respelt(word: str, known: Set[str], meaning: Callable[[str], str]) -> str:
    """The one known word that `word` is a slip from, or the two that it runs together, or else `word`."""
    if len(word) < 4 or word in _NO_SLIPS or word in ImageColor.colormap:  # "black" is a colour, not "block" or "back"
        return word
    near = {other for other in known if len(other) > 3 and _is_slip(word, other)}
    if len(near) == 2 and min(near, key=len) + "s" in near:  # "sphers" is as near to one sphere as to several
        near = {max(near, key=len) if word.endswith("s") else min(near, key=len)}
    near = {min(near)} if len({*map(meaning, near)}) == 1 else near  # "shiney" is "shiny" or "shine"
    near = near or {f"{word[:i]} {word[i:]}" for i in range(4, len(word) - 3) if {word[:i], word[i:]} <= known}
    return near.pop() if len(near) == 1 else word


def edits(words: Sequence[str], at: int, unknown: bool) -> Iterator[Edit]:
    """The sentences that differ from `words` by one small word at `at`. An unknown word is only ever respelt."""
    before, word, after = list(words[:at]), words[at], list(words[at + 1 :])
    last = "".join(before[-1:])
    if unknown or word in _CONFUSED:
        for other in sorted(_SMALL):
            if other != word and OSA.distance(word, other) == 1 and word not in ImageColor.colormap:
                yield Edit([*before, other, *after], word, other)
    if word in _SOUND_ALIKE:
        yield Edit([*before, _SOUND_ALIKE[word], *after], word, _SOUND_ALIKE[word])
    if unknown or not before:
        return
    if word in _STRAY or word == last:
        yield Edit(before + after, f"{last} {word}", last)
    for other in _LEFT_OUT:
        yield Edit([*before, other, word, *after], f"{last} {word}", f"{last} {other} {word}")


def _is_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, or one added or dropped after the start. In a long word, also one wrong."""
    if OSA.distance(typed, meant, score_cutoff=1) != 1:
        return False
    agreed = Prefix.similarity(typed, meant)
    if len(typed) != len(meant):
        return agreed > 1 and len(typed) > 4
    return sorted(typed) == sorted(meant) or (agreed > 0 and len(meant) > 6)
