"""Reading pretrained word vectors, with which a network's word embeddings can be initialised."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from neuro_sym_vqa.errors import NsvqaError

Vectors = dict[str, NDArray[np.float32]]


def read_word_vectors(source: str, words: Collection[str]) -> Vectors:
    """Return the pretrained vectors of those `words` that have one.

    `source` is a GloVe or word2vec text file, or "spacy:NAME" for a spaCy pipeline. Raises `NsvqaError` if it cannot be
    read or has none of the words.
    """
    if source.startswith("spacy:"):
        vectors = _read_spacy(source.removeprefix("spacy:"), words)
    else:
        vectors = _read_text_file(Path(source).expanduser(), set(words))
    if not vectors:
        raise NsvqaError(f"{source} has a vector for none of the questions' words. Name English word vectors.")
    return vectors


def _read_text_file(path: Path, words: set[str]) -> Vectors:
    """Read a file with a word and its numbers on each line. The first vector sets the width that all must have."""
    vectors: Vectors = {}
    width = 0  # until the first vector
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                word, *rest = line.split(maxsplit=1) or [""]
                is_header = number == 1 and word.isdecimal() and "".join(rest).strip().isdecimal()  # word2vec's
                if not rest or is_header or (width and word not in words):
                    continue
                cells = rest[0].split()
                width = width or len(cells)
                if len(cells) > width and not cells[0].lstrip("-")[:1].isdecimal():
                    continue  # a key with a space in it, as the largest GloVe file has
                vector = np.array(cells, dtype=np.float32)
                if len(vector) != width or not np.isfinite(vector).all():
                    raise ValueError
                if word in words:
                    vectors.setdefault(word, vector)
    except OSError as error:
        raise NsvqaError(f"Cannot read {path}: {error.strerror}. Check training.word_vectors.") from None
    except UnicodeDecodeError:
        raise NsvqaError(f"{path} is not UTF-8 text. Use the text form of the vectors.") from None
    except ValueError:
        raise NsvqaError(f"{path}, line {number}: expected a word and {width} numbers. Mend the line.") from None
    return vectors


def _read_spacy(name: str, words: Collection[str]) -> Vectors:
    import spacy

    try:
        table = spacy.load(name).vocab
    except OSError:
        raise NsvqaError(f"The spaCy pipeline {name!r} is not installed. Run: spacy download {name}") from None
    return {word: np.asarray(table.get_vector(word), np.float32) for word in words if table.has_vector(word)}
