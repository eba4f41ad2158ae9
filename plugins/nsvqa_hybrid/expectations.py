"""What kind of answer a question wants, judged from its question words alone."""

import re

from neuro_sym_vqa import Vocabulary
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.scene.vocabulary import ATTRIBUTES

_NUMBER = re.compile(
    r"\bhow (many|may|much)\b|\bwhat (is the (total |combined )?)?number\b|\b(plus|minus|add|subtract|divide)\b"
)
_ATTRIBUTE = re.compile(
    r"\b(?:what|which|name)(?: s| is| are)?(?: the| its| their| that| this)?(?: \w+ of)??(?: \w+){0,2}? "
    r"(size|color|material|shape|finish|texture)s?\b"
)
_OBJECT = re.compile(r"\b(?:what|which)(?: of the)?(?: \w+){0,2}? (?:thing|one)\b")
_OPEN = re.compile(r"\b(what|where|how|name|tell)\b|^which\b|\bwhich (\w+ )?(thing|one|size|color|material|shape)\b")
_VERB = re.compile(r"\b(is|are|was|were|do|does|can|could|will|would|has|have)\b")


def possible_answers(text: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """For a question in small letters and the vocabulary's own words. Empty if its words do not say."""
    said = text.replace("colour", "color").split()
    text = " ".join(said)
    if _NUMBER.search(text):
        return tuple(map(str, range(MAX_OBJECTS + 1)))
    if not _OPEN.search(text):
        return (_choices(said, vocabulary) or ("yes", "no")) if _VERB.search(text) else ()
    if wanted := _ATTRIBUTE.findall(text):
        return vocabulary.values(wanted[-1] if wanted[-1] in ATTRIBUTES else "material")
    if "made of" in text or "made out of" in text:
        return vocabulary.material
    if _OBJECT.search(text):
        return vocabulary.shape
    return tuple(value for name in ATTRIBUTES for value in vocabulary.values(name))


def _choices(said: list[str], vocabulary: Vocabulary) -> tuple[str, ...]:
    """The values on each side of the last "or", unless the question asks whether there is any such thing."""
    if "or" not in said or "any" in said or ("there" in said and "more" not in said):
        return ()
    at = len(said) - 1 - said[::-1].index("or")
    sides = [[vocabulary.meanings[w] for w in near if w in vocabulary.meanings] for near in (said[:at][-3:], said[at:])]
    rivals = [(a[1], b[1]) for a in reversed(sides[0]) for b in sides[1] if a[0] == b[0] and a != b]
    return rivals[0] if rivals else ()
