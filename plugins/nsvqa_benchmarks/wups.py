"""WUPS (Malinowski and Fritz, 2014): how near two sets of words are in WordNet, by Wu and Palmer's measure."""

import io
import math
import os
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.toolkit.files import log

_BELOW_THRESHOLD_FACTOR = 0.1
_LEXICOGRAPHERS_FILES = 45

Similarity = Callable[[str, str], float]


def wups(truth: Sequence[str], given: Sequence[str], threshold: float, word_similarity: Similarity) -> float:
    """Return the WUPS score of an answer's words against the true ones, from 0 to 1.

    Each word is scored by its best match on the other side, and a side by the product over its words. The result is
    the lower of the two sides. A similarity under `threshold` counts a tenth.
    """

    def thresholded(word: str, other: str) -> float:
        value = word_similarity(word, other)
        return value * (1 if value >= threshold else _BELOW_THRESHOLD_FACTOR)

    def coverage(words: Sequence[str], others: Sequence[str]) -> float:
        return math.prod(max(thresholded(word, other) for other in others) for word in words)

    return min(coverage(truth, given), coverage(given, truth))


def _wordnet() -> Any:
    """Return NLTK's copy of WordNet, or else the system's WordNet 3.0."""
    import nltk
    from nltk.corpus import wordnet
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class SystemWordNetReader(WordNetCorpusReader):
        """Reads a system's WordNet, which lacks NLTK's file `lexnames` and needs no mapping between versions."""

        def open(self, file: str) -> Any:
            names = "".join(f"{number} {number} 1\n" for number in range(_LEXICOGRAPHERS_FILES))
            return io.StringIO(names) if file == "lexnames" else super().open(file)

        def map_wn(self, version: str = "") -> None:
            pass

    with suppress(LookupError):
        wordnet.ensure_loaded()
        return wordnet
    folder = Path(os.environ.get("WNSEARCHDIR") or "/usr/share/wordnet")
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        return SystemWordNetReader(str(folder), None)


@cache
def similarity() -> Similarity | None:
    """Return a function for the Wu-Palmer similarity of two nouns' nearest senses, or None without WordNet."""
    try:
        wordnet = _wordnet()
    except (ImportError, OSError):
        log.warning("WUPS is left out. It needs: pip install nltk && python -m nltk.downloader wordnet")
        return None

    @cache
    def word_similarity(word: str, other: str) -> float:
        pairs = ((a, b) for a in wordnet.synsets(word, "n") for b in wordnet.synsets(other, "n"))
        return 1.0 if word == other else max((a.wup_similarity(b) or 0.0 for a, b in pairs), default=0.0)

    return word_similarity
