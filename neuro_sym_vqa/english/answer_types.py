"""What kind of answer a question wants: by its program, or if it has none, by its question words.

The patterns here are no second parser. They see only what the grammar has refused, and give a type, never a program.
"""

import re

from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_NUMBERS = tuple(map(str, range(MAX_OBJECTS + 1)))
_UNANSWERABLE = re.compile(r"^(where|why|when|who|whose|how (far|long|tall|high|wide|heavy|old|close))\b")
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


def answers_of(program: Program, vocabulary: Vocabulary) -> tuple[str, ...]:
    last = program.steps[-1]
    operation = OPERATIONS[last.operation]
    if last.output in (Type.NUMBER, Type.TRUTH):
        return _NUMBERS if last.output is Type.NUMBER else ("yes", "no")
    if program.is_written or last.operation in ("where", "differences", "listed"):
        return ()
    if last.operation == "choose":
        return last.arguments
    names = last.arguments[:1] if operation.parameters[:1] == ("attribute",) else vocabulary.attributes
    if vocabulary.mixed_attributes and vocabulary.noun not in names:  # a label need not say which attribute it is of
        names = tuple(name for name in vocabulary.attributes if name != vocabulary.noun)
    return tuple(value for name in names for value in vocabulary.values(name))


def possible_answers(text: str, vocabulary: Vocabulary) -> tuple[str, ...] | None:
    """For a question in small letters and the vocabulary's own words.

    None if its words do not say, and empty if it wants a place, a reason or a measure.
    """
    said = text.replace("colour", "color").split()
    text = " ".join(said)
    if _NUMBER.search(text):
        return _NUMBERS
    if _UNANSWERABLE.search(text) and not _ATTRIBUTE.search(text):
        return ()
    if not _OPEN.search(text):
        return (_choices(said, vocabulary) or ("yes", "no")) if _VERB.search(text) else None
    if wanted := _ATTRIBUTE.findall(text):
        return vocabulary.values(wanted[-1] if wanted[-1] in ATTRIBUTES else "material")
    if "made of" in text or "made out of" in text:
        return vocabulary.material
    if _OBJECT.search(text):
        return vocabulary.values(vocabulary.noun)
    return tuple(value for name in vocabulary.attributes for value in vocabulary.values(name))


def _choices(said: list[str], vocabulary: Vocabulary) -> tuple[str, ...]:
    """The values on each side of the last "or", unless the question asks whether there is any such thing."""
    if "or" not in said or "any" in said or ("there" in said and "more" not in said):
        return ()
    at = len(said) - 1 - said[::-1].index("or")
    sides = [[vocabulary.meanings[w] for w in near if w in vocabulary.meanings] for near in (said[:at][-3:], said[at:])]
    rivals = [(a[1], b[1]) for a in reversed(sides[0]) for b in sides[1] if a[0] == b[0] and a != b]
    return rivals[0] if rivals else ()
