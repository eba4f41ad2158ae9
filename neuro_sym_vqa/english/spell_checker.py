"""Spelling correction: what a misspelt word, or a sentence with one small word wrong, may have been."""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

from PIL import ImageColor
from rapidfuzz.distance import OSA, Prefix


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Only words that say nothing about the scene may be inserted or deleted, so "not", "or" and "all" never are.
_INSERTABLE = ("the", "is", "of", "as", "to")
_DELETABLE = _word_set("the a an is are do does be that there")
_REPLACEMENTS = _word_set(
    "the is of as to a an are does that there than and what many how in on they color left front more"
)
"""The words that a small or unknown word may be a typo for."""
_EASILY_CONFUSED = _word_set("is in it if as at an the they that than then there their off be")
"""Known words that are often typed for one of `_REPLACEMENTS`."""
_NEVER_TYPOS = _word_set("eighty eighth seventy seventh ninety multiply")
_HOMOPHONES = {"their": "there", "there": "their", "be": "by", "are": "as"}
_MIN_LENGTH = 4  # of a word that is corrected by itself, and of what it is corrected to


class Edit(NamedTuple):
    """A sentence with one word replaced, deleted or inserted."""

    words: list[str]
    """The whole sentence after the change."""
    original: str
    """The word or two that changed, as they were typed."""
    corrected: str
    """What stands in their place."""


def correct_spelling(word: str, known: Set[str], meaning: Callable[[str], str]) -> str:
    """Return the one known word that `word` is a typo for, or the two that it runs together, or else `word`.

    `meaning` gives a known word's meaning. Candidates that all mean the same count as one.
    """
    is_a_color = word in ImageColor.colormap  # "Black" is no typo for "block" or "back".
    if len(word) < _MIN_LENGTH or word in _NEVER_TYPOS or is_a_color:
        return word
    candidates = {other for other in known if len(other) >= _MIN_LENGTH and _is_typo(word, other)}
    if len(candidates) == 2:
        shorter, longer = sorted(candidates, key=len)
        if longer == shorter + "s":  # "Sphers" is as near to "sphere" as to "spheres".
            candidates = {longer if word.endswith("s") else shorter}
    if len({*map(meaning, candidates)}) == 1:  # "Shiney" is "shiny" or "shine", which mean the same.
        return min(candidates)
    if not candidates:
        cuts = range(_MIN_LENGTH, len(word) - _MIN_LENGTH + 1)
        candidates = {f"{word[:cut]} {word[cut:]}" for cut in cuts if {word[:cut], word[cut:]} <= known}
    return candidates.pop() if len(candidates) == 1 else word


def single_word_edits(words: Sequence[str], position: int, is_unknown: bool) -> Iterator[Edit]:
    """Yield the sentences that differ from `words` by one small word at `position`.

    If the word there `is_unknown`, it is only ever replaced, and nothing is deleted or inserted.
    """
    before, word, after = list(words[:position]), words[position], list(words[position + 1 :])
    if (is_unknown or word in _EASILY_CONFUSED) and word not in ImageColor.colormap:
        for other in sorted(_REPLACEMENTS):
            if OSA.distance(word, other) == 1:
                yield Edit([*before, other, *after], word, other)
    if word in _HOMOPHONES:
        yield Edit([*before, _HOMOPHONES[word], *after], word, _HOMOPHONES[word])
    if is_unknown or not before:
        return
    previous = before[-1]
    if word in _DELETABLE or word == previous:
        yield Edit(before + after, f"{previous} {word}", previous)
    for other in _INSERTABLE:
        yield Edit([*before, other, word, *after], f"{previous} {word}", f"{previous} {other} {word}")


def _is_typo(typed: str, intended: str) -> bool:
    """Return whether two letters are swapped, or one is added or dropped after the first two.

    In a long word, any letter but the first may also be wrong.
    """
    if OSA.distance(typed, intended, score_cutoff=1) != 1:
        return False
    common_prefix = Prefix.similarity(typed, intended)
    if len(typed) != len(intended):
        return common_prefix > 1 and len(typed) > 4
    return sorted(typed) == sorted(intended) or (common_prefix > 0 and len(intended) > 6)
