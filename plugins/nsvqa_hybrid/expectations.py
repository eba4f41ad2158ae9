"""What kind of answer a question wants, judged from its question words alone."""

import re

from neuro_sym_vqa import Vocabulary
from neuro_sym_vqa.limits import MAX_OBJECTS

_NUMBER = re.compile(r"\bhow many\b|\bwhat (is the (total )?)?number\b")
_ATTRIBUTE = re.compile(r"\b(?:what|which) (?:is the |is its |are the )?(size|color|material|shape)s?\b")
_YES_OR_NO = re.compile(r"(is|are|do|does|can|could|will|would)\b")


def possible_answers(text: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """For a question in small letters and the vocabulary's own words. Empty if its words do not say."""
    said = text.replace("colour", "color").split()
    text = " ".join(said)
    if _NUMBER.search(text):
        return tuple(map(str, range(MAX_OBJECTS + 1)))
    if wanted := _ATTRIBUTE.search(text):
        return vocabulary.values(wanted[1])
    if re.search(r"\b(what|which) thing\b", text):
        return vocabulary.shape
    if _YES_OR_NO.match(text) and "what" not in said:
        values = tuple(word for word in said if word in vocabulary.meanings)
        return values if "or" in said and "more" in said else () if "or" in said else ("yes", "no")
    return ()
