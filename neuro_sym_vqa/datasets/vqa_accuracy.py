"""VQA's accuracy (Antol et al., 2015): several people answered, and three who agree with a reply give it full marks."""

import re
from collections.abc import Sequence
from functools import lru_cache

from neuro_sym_vqa.programs.answer import NUMBER_WORDS

_NUMBERS = {word: str(number) for number, word in enumerate(NUMBER_WORDS)} | {"none": "0"}
_MARKS = ';/[]"{}()=+\\_-><@`,?!'
_THOUSANDS, _STOP = re.compile(r"\d,\d"), re.compile(r"\.(?!\d)")
_CONTRACTED = {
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
_APOSTROPHES = {
    (stem + end).replace("'", ""): stem + end for end, stems in _CONTRACTED.items() for stem in stems.split()
}


@lru_cache(maxsize=1 << 17)
def levelled(answer: str) -> str:
    """Without punctuation and articles, with digits for numbers to ten, and with its contractions' apostrophes."""
    text = written = answer.replace("\n", " ").replace("\t", " ").strip()
    for mark in _MARKS:
        if mark in written:
            stands_apart = f"{mark} " in written or f" {mark}" in written or _THOUSANDS.search(written)
            text = text.replace(mark, "" if stands_apart else " ")
    words = (_NUMBERS.get(word, word) for word in _STOP.sub("", text).lower().split())
    return " ".join(_APOSTROPHES.get(word, word) for word in words if word not in ("a", "an", "the"))


def soft_accuracy(answer: str, references: Sequence[str]) -> float:
    """The mean over each way of leaving one person out."""
    agreed, people = [*map(levelled, references)].count(levelled(answer)), len(references)
    return (agreed * min(3, max(agreed - 1, 0)) + (people - agreed) * min(3, agreed)) / (3 * people)
