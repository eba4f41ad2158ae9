"""The last step of the lexer, which joins each noun and its adjectives into the one token that the grammar reads.

"Small red cubes" becomes one token "N" that holds a `Noun`. Adjectives without a noun become one token "A" that holds
their `Filter`s. This module also has `NotUnderstood`, the error of the whole parser.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from neuro_sym_vqa.english.lexicon import BREAK, NounValue, Token, named_noun, noun_token
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.words import nouns_for

NOT_UNDERSTOOD = "not understood"
"""How the reason begins when a reasoner cannot read a question."""

UNCLEAR = Token("unclear")
"""It stands for a "one" that could refer to several nouns. No rule of the grammar accepts it."""

_BUT, _EXCEPT, _IF, _ADD = Token("and", "but"), Token("except"), Token("if"), Token("add")
_SCENE_CHANGES = {"add", "remove"}
_BEFORE_A_NUMBER = ("be", "than", "least", "most", "equal", "to")
_BEFORE_A_NOUN = ("EST", "ER", "other", "the", "that", "a", "all", "any")
_NOUN_PHRASE_SYMBOLS = {"non", "adjective", "noun", "the", "a"}
_STAND_IN_NOUNS = ("shape", "shapes", "one")  # These end a description: "the red shape", "the red one".


class NotUnderstood(NsvqaError):
    """The parser has no reading of the question.

    Args:
        why: The cause, as a clause. The message is "not understood: " followed by it.
        unknown: The question's words that the parser does not know.

    Attributes:
        unknown: Those words, as a tuple. It is empty if the cause lies elsewhere.
    """

    def __init__(self, why: str, unknown: Sequence[str] = ()) -> None:
        self.unknown = tuple(unknown)
        super().__init__(f"{NOT_UNDERSTOOD}: {why}")


class Filter(NamedTuple):
    """One adjective or noun of a description, as a value that an object must have."""

    attribute: str
    """For a noun this is "shape", whatever the vocabulary calls it. See `vocabulary_attribute` in lexicon.py."""
    value: str
    negated: bool = False
    """Whether the object must lack the value, as in "non-metallic"."""
    metallic: bool = False
    """Whether the colour was named after a metal, as in "gold"."""
    everyday: bool = False
    """Whether it is said of a named object, which may have several values of one attribute."""
    kind: bool = False
    """Whether the noun leaves the object's own name open, as "animal" does."""


class Noun(NamedTuple):
    """A run of adjectives and its noun."""

    filters: tuple[Filter, ...]
    plural: bool
    article: str = ""
    """The determiner before it, where the exact word matters: "each" and not just any word for all."""


def mentioned_values(tokens: Sequence[Token]) -> list[Filter]:
    """Return each noun and adjective of these grouped tokens that a program must mention."""
    filters: list[Filter] = []
    for symbol, value in tokens:
        if symbol == "N":
            filters += value.filters
        # "If the cubes were metal" works by taking them from the rubber things, and never mentions metal.
        elif symbol == "A" and _IF not in tokens:
            filters += value
    return filters


def without_added_objects(tokens: list[Token]) -> list[Token]:
    """Return the tokens without each "add two red cubes".

    Such a description decides which counts grow, and leaves no other mark on a program.
    """
    if _ADD not in tokens:
        return tokens
    start = tokens.index(_ADD)
    end = next((position for position in range(start, len(tokens)) if tokens[position].symbol == "N"), start)
    return tokens[:start] + without_added_objects(tokens[end + 1 :])


def group_tokens(tokens: list[Token]) -> list[Token]:
    """Return the tokens as the grammar reads them, with nouns grouped and "are left" and "but" disambiguated."""
    if not _SCENE_CHANGES.isdisjoint([token.symbol for token in tokens]):
        tokens = _read_left_as_remaining(tokens)
    tokens = _group_nouns(tokens)
    return _read_but_as_except(tokens) if _BUT in tokens else tokens


def mark_alternatives(tokens: list[Token], comma: int) -> list[Token]:
    """Return the two tokens around a comma, which stood before the index `comma`.

    In "red, green or blue" they exclude each other, so they lose the `everyday` mark that lets values combine.
    """
    pair = tokens[comma - 1 : comma + 1]
    if [token.symbol for token in pair] != ["adjective", "adjective"]:
        return pair
    conjunction = next((token.symbol for token in tokens[comma:] if token.symbol != "adjective"), "")
    if conjunction != "or" or pair[0].value.attribute != pair[1].value.attribute:
        return pair
    return [Token("adjective", token.value._replace(everyday=False)) for token in pair]


def _read_left_as_remaining(tokens: list[Token]) -> list[Token]:
    """Read "are left" as "are there". Where objects are added or removed, it is not a direction."""
    are_left = (Token("be"), Token("EST", "left"))
    return [Token("there") if pair == are_left else pair[1] for pair in pairwise([Token(""), *tokens])]


def _read_but_as_except(tokens: list[Token]) -> list[Token]:
    """Read the first "but" as "except" in "all goats but the brown ones" and in "no animals but goats"."""
    but = tokens.index(_BUT)
    before = tokens[max(0, but - 2) : but]
    after = [token for token in tokens[but + 1 : but + 3] if token.symbol != "the"]
    if [token.symbol for token in before] not in (["all", "N"], ["no", "N"], ["any", "N"]) or not after:
        return tokens
    (quantifier, group), exception = before, after[0]
    nouns = [token.value for token in (group, exception) if isinstance(token.value, Noun)]
    heads = [noun.filters[-1].value for noun in nouns if noun.filters]
    is_of_that_kind = exception.symbol == "N" and (len(heads) < 2 or heads[0] in nouns_for(heads[1]))
    is_excepted_from_all = quantifier.symbol == "all" and exception.symbol in ("N", "A", "EST", "one", "NUM", "a")
    return [*tokens[:but], _EXCEPT, *tokens[but + 1 :]] if is_of_that_kind or is_excepted_from_all else tokens


def _determiner(earlier: list[Token]) -> str:
    """Return the word of the determiner that these tokens end with: "each" for "each of the"."""
    for symbol, value in reversed(earlier[-3:]):
        if symbol in ("a", "any", "all") or (symbol in ("the", "that") and value):
            return str(value or symbol)
        if symbol == "one":  # as in "one of the"
            return "some"
        if symbol not in ("the", "of", "other"):
            break
    return ""


def _object_names(tokens: list[Token]) -> list[str]:
    """Return the distinct nouns for named objects among these grouped tokens."""
    filters = (part for symbol, value in tokens if symbol == "N" for part in value.filters)
    return [*dict.fromkeys(part.value for part in filters if part.everyday and part.attribute == "shape")]


def _is_pronoun_after(earlier: list[Token]) -> bool:
    """Return whether a final "one" stands for a named object: "next to one", "the tallest one", "or exactly one"."""
    return bool(_object_names(earlier)) and earlier[-1].symbol not in _BEFORE_A_NUMBER


def _antecedent(is_plural: bool, earlier: list[Token]) -> Token:
    """Return the noun that "one" stands for in "a red one", or `UNCLEAR` if several nouns came before it."""
    names = _object_names(earlier)
    if len(names) > 1 and _EXCEPT not in earlier and _BUT not in earlier:
        return UNCLEAR
    return named_noun(names[0], is_plural, kind=False) if names else noun_token(None, is_plural)


def _modifies_a_later_noun(tokens: list[Token], position: int) -> bool:
    """Return whether the noun at this position serves as an adjective, as "round" does in "round shiny object"."""
    noun: NounValue = tokens[position].value
    if noun.plural:
        return False
    for symbol, value in tokens[position + 1 :]:
        if symbol != "adjective":
            return symbol in _STAND_IN_NOUNS or (symbol == "noun" and value.name in (None, noun.name))
    return False


def _is_description(token: Token) -> bool:
    """Return whether the token is an adjective, or a noun that says more than "thing"."""
    return token.symbol == "adjective" or (token.symbol == "noun" and bool(token.value.name))


def _group_nouns(tokens: list[Token]) -> list[Token]:
    """Join each run of adjectives and its noun into one N, or into one A if it has no noun."""
    output: list[Token] = []
    filters: list[Filter] = []  # of the description that is being read
    negated = False
    for position, token in enumerate(tokens):
        symbol, value = token
        if symbol == "ones" or (symbol == "one" and filters and filters[-1].everyday):
            symbol, value = token = _antecedent(symbol == "ones", output)
        elif symbol == "one" and position == len(tokens) - 1 and not filters and _is_pronoun_after(output):
            symbol, value = token = _antecedent(False, output)
            if output[-1].symbol not in _BEFORE_A_NOUN:
                output.append(Token("a" if output[-1].symbol in ("REL", "near") else "one"))

        if not filters and symbol not in _NOUN_PHRASE_SYMBOLS:
            output.append(token)
            negated = False
            continue
        if symbol == "non" and position + 1 < len(tokens) and _is_description(tokens[position + 1]):
            negated = True
            continue
        if filters and symbol == "ATTR" and position + 1 < len(tokens) and tokens[position + 1].symbol == "noun":
            continue  # The attribute adds nothing in "red colour objects".

        if filters and symbol in _STAND_IN_NOUNS:
            output.append(Token("N", Noun(tuple(filters), symbol == "shapes", _determiner(output))))
            filters = []
        elif symbol == "adjective":
            filters.append(Filter(value.attribute, value.value, negated, value.metallic, value.everyday))
        elif symbol == "noun":
            if value.name:
                filters.append(Filter("shape", value.name, negated, False, value.everyday, value.kind))
            is_antecedent = token is not tokens[position]
            if is_antecedent or not (value.name and _modifies_a_later_noun(tokens, position)):
                output.append(Token("N", Noun(tuple(filters), value.plural, _determiner(output))))
                filters = []
        elif filters:
            output.append(Token("A", tuple(filters)))
            if symbol != BREAK:
                output.append(token)
            filters = []
        elif symbol not in ("the", "a") or output[-1:] != [token]:  # "The the" is a typo.
            output.append(token)
        negated = False
    return [*output, Token("A", tuple(filters))] if filters else output
