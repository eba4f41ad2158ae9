"""Finding the head noun of a compound label: "bottle of water" is a bottle, and "no helmet" is no helmet.

Labels are in the spelling of `as_words`.
"""

_NEGATIONS = frozenset(("no", "not", "non", "without", "missing", "absent", "lacking"))
_FINAL_NEGATIONS = _NEGATIONS | {"off", "removed"}
_PRESENCE_WORDS = frozenset(("worn", "present", "found", "detected", "fitted"))
_PREPOSITIONS = frozenset(("of", "with", "without", "in", "on", "at", "for", "under", "wearing", "holding", "riding"))
_TRAILING_ADJECTIVES = """black white gray grey red green blue yellow brown pink purple small medium large
open closed full empty ripe unripe rotten damaged broken sitting standing lying walking running fallen"""
"""What class names put after the noun, as in "helmet_white" and "door open"."""


def main_phrase(label: str) -> str:
    """Return the part of a label that ends in its head noun, or "" if the label says that the thing is absent.

    >>> [main_phrase(label) for label in ("dead cell", "person without helmet", "zone 2", "screw missing")]
    ['dead cell', 'person', 'zone', '']
    """
    words = label.split()
    if len(words) > 1:
        if words[0] in _NEGATIONS:
            return "sign" if words[-1] == "sign" else ""  # A "no entry sign" is there.
        if words[-1] in _FINAL_NEGATIONS or (words[-2] == "not" and words[-1] in _PRESENCE_WORDS):
            return ""
    end = next((i for i in range(1, len(words)) if words[i] in _PREPOSITIONS | _NEGATIONS), len(words))
    while end > 1 and _is_qualifier(words[end - 1]):
        end -= 1
    return " ".join(words[:end])


def _is_qualifier(word: str) -> bool:
    """Return whether a word after a noun only qualifies it, as in "zone 2", "gate b" and "door open"."""
    return word.isdecimal() or len(word) == 1 or word in _TRAILING_ADJECTIVES.split()
