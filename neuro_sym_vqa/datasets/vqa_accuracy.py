"""The VQA benchmark's accuracy (Antol et al., 2015): an answer gets full marks if three annotators gave it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from neuro_sym_vqa.programs.answer import NUMBER_WORDS

_DIGITS = {word: str(number) for number, word in enumerate(NUMBER_WORDS)} | {"none": "0"}
_PUNCTUATION = ';/[]"{}()=+\\_-><@`,?!'
_THOUSANDS_SEPARATOR = re.compile(r"\d,\d")
_FULL_STOP = re.compile(r"\.(?!\d)")
_CONTRACTION_STEMS = {
    "n't": "ai are ca could did does do had has have is might must need ought sha should was were wo would",
    "'ve": "could might must not should they we what where who would you",
    "'d": "he how it someone something there they where who you",
    "'ll": "how it somebody someone something they what who why you",
    "'s": "he how somebody someone that there what when where who why",
    "'re": "there they what why you",
    "'clock": "o",
    "'am": "ma",
    "'all": "y",
}
# Restores a missing apostrophe: "dont" becomes "don't".
_CONTRACTIONS = {
    (stem + end).replace("'", ""): stem + end for end, stems in _CONTRACTION_STEMS.items() for stem in stems.split()
}


@lru_cache(maxsize=1 << 17)
def normalize_vqa_answer(answer: str) -> str:
    """Return an answer normalised for comparison: "The two dogs." becomes "2 dogs".

    It is put in lower case, punctuation and articles are dropped, numbers up to ten become digits, and contractions get
    their apostrophes.
    """
    text = original = answer.replace("\n", " ").replace("\t", " ").strip()
    for mark in _PUNCTUATION:
        if mark in original:
            stands_apart = f"{mark} " in original or f" {mark}" in original or _THOUSANDS_SEPARATOR.search(original)
            text = text.replace(mark, "" if stands_apart else " ")
    words = (_DIGITS.get(word, word) for word in _FULL_STOP.sub("", text).lower().split())
    return " ".join(_CONTRACTIONS.get(word, word) for word in words if word not in ("a", "an", "the"))


def soft_accuracy(answer: str, references: Sequence[str]) -> float:
    """Return `min(1, matching references / 3)`, averaged over each way of leaving one reference out."""
    annotators = len(references)
    matches = [*map(normalize_vqa_answer, references)].count(normalize_vqa_answer(answer))
    votes_if_match_left_out = min(3, max(matches - 1, 0))
    votes_if_other_left_out = min(3, matches)
    return (matches * votes_if_match_left_out + (annotators - matches) * votes_if_other_left_out) / (3 * annotators)
