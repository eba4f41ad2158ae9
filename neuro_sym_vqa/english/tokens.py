"""What the grammar reads: tokens, in which a noun and its adjectives are one."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from neuro_sym_vqa.english.lexicon import BREAK, Token
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.words import nouns_for

NOT_UNDERSTOOD = "not understood"
"""How the reason begins when a reasoner cannot read a question."""

UNCLEAR, BUT = Token("unclear"), Token("and", "but")

_IF, _ADD, _CHANGES = Token("if"), Token("add"), {"add", "remove"}
_BEFORE_A_NUMBER = ("be", "than", "least", "most", "equal", "to")
_BEFORE_A_NOUN = ("EST", "ER", "other", "the", "that", "a", "all", "any")
_IN_NOUNS = {"non", "adjective", "noun", "the", "a"}


class NotUnderstood(NsvqaError):
    """The grammar has no reading of the question."""

    def __init__(self, why: str, unknown: Sequence[str] = ()) -> None:
        self.unknown = tuple(unknown)
        super().__init__(f"{NOT_UNDERSTOOD}: {why}")


class Filter(NamedTuple):
    attribute: str
    value: str
    negated: bool = False
    metallic: bool = False
    """The colour was named after a metal, as in "gold"."""
    everyday: bool = False
    """It is said of a named object, which may have several values of one attribute."""
    kind: bool = False
    """The noun leaves the thing's own name open, as "animal" does."""


class Noun(NamedTuple):
    """A run of adjectives and its noun."""

    filters: tuple[Filter, ...]
    plural: bool
    article: str = ""
    """The determiner before it, where its very word matters."""


def values_named(tokens: Sequence[Token]) -> list[Filter]:
    """Each value in the question's descriptions."""
    named: list[Filter] = []
    for symbol, value in tokens:
        # "If the cubes were metal" works by taking them from the rubber things, and never names metal.
        if symbol == "N" or (symbol == "A" and _IF not in tokens):
            named += value.filters if symbol == "N" else value
    return named


def but_for_added(tokens: list[Token]) -> list[Token]:
    """The description of added things decides which counts grow, and leaves no other mark on a program."""
    if _ADD not in tokens:
        return tokens
    start = tokens.index(_ADD)
    end = next((at for at in range(start, len(tokens)) if tokens[at].symbol == "N"), start)
    return tokens[:start] + but_for_added(tokens[end + 1 :])


def _left_over(tokens: list[Token]) -> list[Token]:
    """Where things come or go, "are left" is not a direction."""
    left = (Token("be"), Token("EST", "left"))
    return [Token("there") if pair == left else pair[1] for pair in pairwise([Token(""), *tokens])]


def _noun_is_to_come(tokens: list[Token], at: int) -> bool:
    """Whether the shape at `at` describes a later noun, as in "round shiny object"."""
    shape, many = tokens[at].value[:2]
    for symbol, value in tokens[at + 1 :] if shape and not many else ():
        if symbol != "adjective":
            return symbol in ("shape", "shapes", "one") or (symbol == "noun" and value[0] in (None, shape))
    return False


def grouped(tokens: list[Token]) -> list[Token]:
    changes = not _CHANGES.isdisjoint([token.symbol for token in tokens])
    tokens = _group_nouns(_left_over(tokens) if changes else tokens)
    return _with_exceptions(tokens) if BUT in tokens else tokens


def as_alternatives(tokens: list[Token], comma: int) -> list[Token]:
    """Return the tokens on each side of a comma. In "red, green or blue" they exclude each other."""
    two = tokens[comma - 1 : comma + 1]
    joint = next((token.symbol for token in tokens[comma:] if token.symbol != "adjective"), "")
    if [token.symbol for token in two] != ["adjective"] * 2 or two[0].value[0] != two[1].value[0] or joint != "or":
        return two
    return [Token("adjective", (*token.value[:3], False)) for token in two]


def _with_exceptions(tokens: list[Token]) -> list[Token]:
    """ "But" is "except" in "all goats but the brown ones" and in "no animals but goats"."""
    at = tokens.index(BUT)
    before, after = tokens[max(0, at - 2) : at], [token for token in tokens[at + 1 : at + 3] if token.symbol != "the"]
    if [token.symbol for token in before] not in (["all", "N"], ["no", "N"], ["any", "N"]) or not after:
        return tokens
    names = [part.value for _, noun in (before[1], after[0]) if isinstance(noun, Noun) for part in noun.filters[-1:]]
    is_a_kind = after[0].symbol == "N" and (len(names) < 2 or names[0] in nouns_for(names[1]))
    is_exception = is_a_kind or (before[0].symbol == "all" and after[0].symbol in ("N", "A", "EST", "one", "NUM", "a"))
    return [*tokens[:at], Token("except"), *tokens[at + 1 :]] if is_exception else tokens


def _article(earlier: list[Token]) -> str:
    """Return the word of the determiner that these tokens end with: "each" for "each of the"."""
    for symbol, value in reversed(earlier[-3:]):
        if symbol in ("a", "any", "all") or (symbol in ("the", "that") and value):
            return str(value or symbol)
        if symbol == "one":  # "one of the"
            return "some"
        if symbol not in ("the", "of", "other"):
            break
    return ""


def _names_in(tokens: list[Token]) -> list[str]:
    filters = (part for symbol, value in tokens if symbol == "N" for part in value.filters)
    return [*dict.fromkeys(part.value for part in filters if part.everyday and part.attribute == "shape")]


def _lacks_a_noun(earlier: list[Token]) -> bool:
    """Return whether a last "one" stands for a named object: "next to one", "the tallest one", "or exactly one"."""
    return bool(_names_in(earlier)) and earlier[-1].symbol not in _BEFORE_A_NUMBER


def _noun_meant(is_plural: bool, earlier: list[Token]) -> Token:
    """Return the noun that "one" stands for in "a red one". After several nouns, no rule takes the word."""
    names = _names_in(earlier)
    if names[1:] and Token("except") not in earlier and BUT not in earlier:
        return UNCLEAR
    return Token("noun", (names[0], is_plural, True, False) if names else (None, is_plural))


def _group_nouns(tokens: list[Token]) -> list[Token]:
    """Join each run of adjectives and its noun into one N, or into one A if it has no noun."""
    grouped: list[Token] = []
    filters: list[Filter] = []
    negated = False
    for at, token in enumerate(tokens):
        symbol, value = token
        if symbol == "ones" or (symbol == "one" and filters and filters[-1].everyday):
            symbol, value = token = _noun_meant(symbol == "ones", grouped)
        elif symbol == "one" and at == len(tokens) - 1 and not filters and _lacks_a_noun(grouped):
            symbol, value = token = _noun_meant(False, grouped)
            if (before := grouped[-1].symbol) not in _BEFORE_A_NOUN:
                grouped.append(Token("a" if before in ("REL", "near") else "one"))
        if not filters and symbol not in _IN_NOUNS:
            grouped.append(token)
            negated = False
            continue
        if symbol == "non" and any(t.symbol in ("adjective", "noun") and t.value[0] for t in tokens[at + 1 : at + 2]):
            negated = True
            continue
        if filters and symbol == "ATTR" and [later.symbol for later in tokens[at + 1 : at + 2]] == ["noun"]:
            continue  # "red colour objects"
        if filters and symbol in ("shape", "shapes", "one"):  # "the red shape", "the red one"
            grouped.append(Token("N", Noun(tuple(filters), symbol == "shapes", _article(grouped))))
            filters = []
        elif symbol == "adjective":
            filters.append(Filter(value[0], value[1], negated, *value[2:]))
        elif symbol == "noun":
            filters += [Filter("shape", value[0], negated, False, *value[2:])] if value[0] else []
            if not (value[0] and token is tokens[at] and _noun_is_to_come(tokens, at)):
                grouped.append(Token("N", Noun(tuple(filters), value[1], _article(grouped))))
                filters = []
        elif filters:
            grouped += [Token("A", tuple(filters)), token][: 1 + (symbol != BREAK)]
            filters = []
        elif symbol not in ("the", "a") or grouped[-1:] != [token]:  # "the the" is a slip
            grouped.append(token)
        negated = False
    return [*grouped, Token("A", tuple(filters))] if filters else grouped
