"""Numbers with their bounds, such as "three", "at least 20" and "between two and six", and comparisons of numbers."""

import math
from fractions import Fraction
from typing import NamedTuple

from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.programs.terms import NO_UPPER_LIMIT

_SIGN_WORDS = {"==": "exactly", ">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}
_STRICT_OPERATIONS = {"==": "equal_integer", ">": "greater_than", "<": "less_than"}
_NEGATED_SIGNS = {">=": "<", "<=": ">"}


class Quantity(NamedTuple):
    """A range of numbers. "Between two and six" is `Quantity(((">=", 2), ("<=", 6)))`."""

    bounds: tuple[tuple[str, float | Fraction], ...]
    """Pairs of a comparison's sign and a number, all of which must hold."""

    @property
    def min_count(self) -> int:
        """The smallest count in the range."""
        lower_bounds = (
            math.floor(bound) + 1 if sign == ">" else math.ceil(bound)
            for sign, bound in self.bounds
            if sign not in ("<", "<=")
        )
        return max(lower_bounds, default=0)

    @property
    def max_count(self) -> int:
        """The largest count in the range, or `NO_UPPER_LIMIT` if it has no upper bound."""
        upper_bounds = (
            math.ceil(bound) - 1 if sign == "<" else math.floor(bound)
            for sign, bound in self.bounds
            if sign not in (">", ">=")
        )
        return min(upper_bounds, default=NO_UPPER_LIMIT)

    def to_code(self, expression: str) -> str:
        """Return the query-language test that an expression is in the range, such as `x.width >= 20`."""
        return " and ".join(f"{expression} {sign} {str(bound).replace('/', ' / ')}" for sign, bound in self.bounds)

    def __str__(self) -> str:
        return " and ".join(f"{_SIGN_WORDS[sign]} {bound}" for sign, bound in self.bounds)


def bounded(sign: str, number: float | Fraction) -> Quantity:
    """Return a quantity with one bound. "At least three" is `bounded(">=", 3)`."""
    return Quantity(((sign, number),))


def doubly_bounded(first_sign: str, first: int, second_sign: str, second: int) -> Quantity:
    """Return a quantity with two bounds: "at least 1 and at most 2"."""
    return Quantity(((first_sign, first), (second_sign, second)))


def between(first: float | Fraction, second: float | Fraction) -> Quantity:
    """Return the inclusive range between two numbers, which may come in either order: "between two and six"."""
    return Quantity(((">=", min(first, second)), ("<=", max(first, second))))


def either_number(first: int, second: int) -> Quantity:
    """Return the range of two consecutive numbers: "two or three"."""
    if abs(first - second) != 1:
        raise NotUnderstood(f'"{first} or {second}" leaves out the numbers between. Say "{first} to {second}"')
    return between(first, second)


def fraction(numerator: int, denominator: int) -> Fraction:
    """Return the fraction in "two thirds" or "two out of three"."""
    if not denominator:
        raise NotUnderstood("a fraction cannot have zero as its denominator")
    return Fraction(numerator, denominator)


def constant(number: int) -> Term:
    """Return the term for a number."""
    return term("number", number)


def compare(sign: str, first: Term, second: Term) -> Term:
    """Return the claim that two numbers compare as the sign says."""
    if sign in _NEGATED_SIGNS:
        return term("not", compare(_NEGATED_SIGNS[sign], first, second))
    return term(_STRICT_OPERATIONS[sign], first, second)


def in_range(quantity: Quantity, count: Term) -> Term:
    """Return the claim that a count is in the quantity's range."""
    if quantity.min_count == quantity.max_count:
        return compare("==", count, constant(quantity.min_count))
    is_enough = compare(">", count, constant(quantity.min_count - 1))
    is_few_enough = compare("<", count, constant(quantity.max_count + 1))
    if quantity.max_count == NO_UPPER_LIMIT:
        return is_enough
    return term("and", is_enough, is_few_enough) if quantity.min_count else is_few_enough
