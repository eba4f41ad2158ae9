"""Checking a reply against a question: whether the prompt and the picture that it records are that question's."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from neuro_sym_vqa import Question
from neuro_sym_vqa.toolkit.datasets import picture_key
from neuro_sym_vqa.toolkit.english import as_words, canonical_value, noun_of, word_lists

_PHRASE_BREAK = re.compile(r"[?.!:;\n<>\[\]|]|(?=\b(?:short answer|answer|please|reply|respond)\b)", re.I)
_IMAGE_PLACEHOLDER = re.compile(r"<image(?: \d+)?>")
_MAX_PASSAGE_PHRASES = 8
_MIN_TYPO_LETTERS = 4  # Shorter words are a letter away from too many others.


@lru_cache(maxsize=1 << 16)
def candidate_passages(prompt: str) -> tuple[str, ...]:
    """Return the passages of a prompt that could be the question, as plain words, the likeliest first.

    The whole prompt comes first. Runs of its phrases follow from the end backwards, since any examples and preamble
    stand before the question.
    """
    phrases = [*filter(None, map(as_words, _PHRASE_BREAK.split(prompt)))]
    passages = [as_words(prompt)]
    for end in range(len(phrases), 0, -1):
        for start in range(max(0, end - _MAX_PASSAGE_PHRASES), end):
            passages.append(" ".join(phrases[start:end]))
    return tuple(passages)


def original_wording(question: Question) -> str | None:
    """Return the question as its file has it, if its format rewords it. A model may have been given either wording."""
    return question.labels.get("written") if question.labels else None


def prompt_matches(prompt: str, question: Question) -> bool:
    """Return whether the prompt holds the question, allowing for one typo."""
    texts = [text for text in (question.text, original_wording(question)) if text]
    wordings = {*map(as_words, texts)}
    passages = candidate_passages(prompt)
    if not wordings.isdisjoint(passages) or as_words(prompt) in candidate_passages(question.text):
        return True
    # Options may follow a question without a break, and a long question is more than one passage.
    is_long = len(_PHRASE_BREAK.findall(question.text)) >= _MAX_PASSAGE_PHRASES
    if question.choices or is_long or _IMAGE_PLACEHOLDER.search(question.text):
        padded_prompt = _padded_words(prompt)
        if any(_padded_words(text) in padded_prompt for text in texts):
            return True
    return any(_differ_by_a_typo(passage, wording) for passage in passages for wording in wordings)


def _padded_words(text: str) -> str:
    """Return the text's words with a space at each end, so that a substring test matches only whole words."""
    return f" {as_words(_IMAGE_PLACEHOLDER.sub(' ', text))} "


def _differ_by_a_typo(first: str, second: str) -> bool:
    """Return True for "imange" and "image", or "a oven" and "an oven", but not for "horse" and "house"."""
    if OSA.distance(first, second, score_cutoff=2) > 2:
        return False
    first_words = ["a" if word == "an" else word for word in first.split()]
    second_words = ["a" if word == "an" else word for word in second.split()]
    if "".join(first_words) == "".join(second_words):
        return True
    if len(first_words) != len(second_words):
        return False
    differing = [pair for pair in zip(first_words, second_words, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    (pair,) = differing
    are_long_words = all(len(word) >= _MIN_TYPO_LETTERS and word.isalpha() for word in pair)
    return are_long_words and OSA.distance(*pair) == 1 and not all(map(_is_known_word, pair))


def _is_known_word(word: str) -> bool:
    lexicon = word_lists()
    return noun_of(word) in lexicon.nouns or canonical_value(word) in lexicon.values or word in lexicon.relations


def picture_of(question: Question) -> str | None:
    """Return the name by which other tools know the question's picture. One stored inside a table may have none."""
    name: str | None = (question.labels or {}).get("picture", question.image)
    return name


def is_same_picture(first: str, second: str) -> bool:
    """Return whether two paths may name one picture, by their file names. "42" matches "COCO_val2014_000000000042"."""
    names = (_reversed_path(first)[0], _reversed_path(second)[0])
    short, long = sorted(names, key=lambda name: (not name.isdigit(), len(name)))  # A bare number comes first.
    return short == long or (short.isdigit() and bool(re.search(rf"(?<!\d)0*{short.lstrip('0')}$", long)))


def common_folder_count(first: str, second: str) -> int:
    """Return how many folders two paths have in common, going up from the file."""
    count = 0
    for first_folder, second_folder in zip(_reversed_path(first)[1:], _reversed_path(second)[1:], strict=False):
        if first_folder != second_folder:
            break
        count += 1
    return count


def _reversed_path(image: str) -> list[str]:
    """Return the file's name and then its folders', from the inside out."""
    return picture_key(image).replace("\\", "/").split("/")[::-1]
