"""The answers that a question can have, worked out from its program or, if it has none, from its question words.

The patterns here are not a second parser. They see only what the grammar has refused, and never give a program.
"""

import re

from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_COUNTS = tuple(map(str, range(MAX_OBJECTS + 1)))
_YES_OR_NO = ("yes", "no")

_ASKS_FREE_TEXT = re.compile(r"^(where|why|when|who|whose|how (far|long|tall|high|wide|heavy|old|close))\b")
_ASKS_NUMBER = re.compile(
    r"\bhow (many|may|much)\b|\bwhat (is the (total |combined )?)?number\b|\b(plus|minus|add|subtract|divide)\b"
)
_ASKS_ATTRIBUTE = re.compile(
    r"\b(?:what|which|name)(?: s| is| are)?(?: the| its| their| that| this)?(?: \w+ of)??(?: \w+){0,2}? "
    r"(size|color|material|shape|finish|texture)s?\b"
)
_ASKS_OBJECT = re.compile(r"\b(?:what|which)(?: of the)?(?: \w+){0,2}? (?:thing|one)\b")
_QUESTION_WORD = re.compile(
    r"\b(what|where|how|name|tell)\b|^which\b|\bwhich (\w+ )?(thing|one|size|color|material|shape)\b"
)
_AUXILIARY_VERB = re.compile(r"\b(is|are|was|were|do|does|can|could|will|would|has|have)\b")


def possible_program_answers(program: Program, vocabulary: Vocabulary) -> tuple[str, ...]:
    """Return every answer that the program can give, or nothing if they cannot be listed."""
    last = program.steps[-1]
    operation = OPERATIONS[last.operation]
    if last.output is Type.NUMBER:
        return _COUNTS
    if last.output is Type.TRUTH:
        return _YES_OR_NO
    if program.is_written or last.operation in ("where", "differences", "listed"):
        return ()
    if last.operation == "choose":
        return last.arguments
    attributes = last.arguments[:1] if operation.parameters[:1] == ("attribute",) else vocabulary.attributes
    if vocabulary.mixed_attributes and vocabulary.noun not in attributes:  # A value may be under any attribute.
        attributes = tuple(name for name in vocabulary.attributes if name != vocabulary.noun)
    return tuple(value for name in attributes for value in vocabulary.values(name))


def possible_answers(text: str, vocabulary: Vocabulary) -> tuple[str, ...] | None:
    """Return the answers that a question's wording allows. It must be in lower case and the vocabulary's own words.

    The result is None if the wording does not say, and empty if the question wants a place, a reason or a measure.
    """
    words = text.replace("colour", "color").split()
    text = " ".join(words)
    if _ASKS_NUMBER.search(text):
        return _COUNTS
    if _ASKS_FREE_TEXT.search(text) and not _ASKS_ATTRIBUTE.search(text):
        return ()
    if not _QUESTION_WORD.search(text):
        if not _AUXILIARY_VERB.search(text):
            return None
        return _offered_values(words, vocabulary) or _YES_OR_NO
    if attributes := _ASKS_ATTRIBUTE.findall(text):
        return vocabulary.values(attributes[-1] if attributes[-1] in ATTRIBUTES else "material")
    if "made of" in text or "made out of" in text:
        return vocabulary.material
    if _ASKS_OBJECT.search(text):
        return vocabulary.values(vocabulary.noun)
    return tuple(value for name in vocabulary.attributes for value in vocabulary.values(name))


def _offered_values(words: list[str], vocabulary: Vocabulary) -> tuple[str, ...]:
    """Return two values of one attribute from either side of the last "or", as in "Is it red or blue?".

    There are none if the question asks whether any such thing exists.
    """
    if "or" not in words or "any" in words or ("there" in words and "more" not in words):
        return ()
    last_or = len(words) - 1 - words[::-1].index("or")
    before = [vocabulary.meanings[word] for word in words[:last_or][-3:] if word in vocabulary.meanings]
    after = [vocabulary.meanings[word] for word in words[last_or:] if word in vocabulary.meanings]
    for attribute, value in reversed(before):
        for other_attribute, other_value in after:
            if attribute == other_attribute and value != other_value:
                return value, other_value
    return ()
