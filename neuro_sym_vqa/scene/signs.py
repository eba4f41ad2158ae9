"""Signs that tell labels apart, as in "A+", "A-" and "c#". Labels are compared with their signs spelt out as words."""

import re
import unicodedata

_SIGN = re.compile(
    r"""
      \+
    | (?<=[^\W_]|\#)\#                      # A sharp follows its letter, and a number sign does not.
    | [<>](?==?\s*\d) | (?<=[<>])=(?=\s*\d)  # A bound stands before a number, unlike a tag.
    | (?<=[^\W_]|[()])-+(?![^\W_]|[-(])      # A hyphen between two words only joins them.
    | (?<![^\s(])-(?=[^\W_])
    | (?<!-)-+$
    | [^\w\x00-\x7f]
    """,
    re.VERBOSE,
)
_SIGN_NAMES = {"+": "plus", "-": "minus", "\u2212": "minus", "#": "sharp", "<": "under", ">": "over", "=": "equal"}
_SYMBOL_CATEGORIES = ("Sm", "Sc", "So")  # Unicode's categories of mathematical, currency and other symbols.


def _name_of(sign: str) -> str:
    """Return the sign in words, or "" for punctuation."""
    if sign in _SIGN_NAMES:
        return _SIGN_NAMES[sign]
    is_symbol = unicodedata.category(sign) in _SYMBOL_CATEGORIES
    return unicodedata.name(sign, "").lower().replace("-", " ") if is_symbol else ""


def _spell(signs: re.Match[str]) -> str:
    """Return a run of signs with each that has a name replaced by it, between spaces."""
    return "".join(f" {_name_of(sign)} " if _name_of(sign) else sign for sign in signs[0])


def spell_signs(text: str) -> str:
    """Return the text with each sign as a word: "A+" is "A plus", and "T-shirt" stays as it is."""
    return _SIGN.sub(_spell, text)


def has_signs(text: str) -> bool:
    """Return whether the text has a sign that would be spelt out."""
    return spell_signs(text) != text


def without_signs(text: str, keep: str = "") -> str:
    """Return the text with a space for each sign, apart from those in `keep`."""
    return _SIGN.sub(lambda signs: signs[0] if signs[0] in keep else " ", text)
