"""Measurements of bounding boxes: sizes and distances in pixels, and fractions of the picture.

The conditions here carry their test as text in the query language, beside a wording in English for explanations.
"""

from fractions import Fraction
from typing import NamedTuple

from neuro_sym_vqa.english.semantics.descriptions import Condition, NounPhrase
from neuro_sym_vqa.english.semantics.quantities import Quantity, bounded
from neuro_sym_vqa.english.semantics.relations import Link
from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.english.tokens import NotUnderstood

MEASURES = {
    "width": "{0}.width",
    "height": "{0}.height",
    "area": "{0}.area",
    "size": "extent({0})",
    "length": "max({0}.width, {0}.height)",
    "altitude": "-{0}.y",
}
"""Each measure's expression in the query language, with {0} for the object."""

GRADABLE_ADJECTIVES = {
    "large": ("size", ">"),
    "tall": ("height", ">"),
    "wide": ("width", ">"),
    "long": ("length", ">"),
    "small": ("size", "<"),
    "short": ("height", "<"),
    "narrow": ("width", "<"),
    "less long": ("length", "<"),
    "high": ("altitude", ">"),
    "low": ("altitude", "<"),
}
"""For each adjective, its measure, and whether its comparative means more of that (">") or less ("<")."""

_NEGATED_SIGNS = {">": "<=", "<": ">="}
# "Smaller than 32 pixels" is about a side, but "smaller than 500 pixels" may be about the area.
_MAX_UNAMBIGUOUS_SIDE = 100


class Comparison(NamedTuple):
    """A comparison by some measure. "At least twice as wide as" is `Comparison(">=", 2, "width")`."""

    sign: str
    factor: float
    measure: str


class Pixels(NamedTuple):
    """A measure phrase: "at least 20 pixels", "500 square pixels"."""

    quantity: Quantity
    is_square: bool


def measure_of(adjective: str) -> str:
    """Return what an adjective measures: "width" for "wide" and for "narrow"."""
    measure, _ = GRADABLE_ADJECTIVES[adjective]
    return measure


def sign_of(adjective: str) -> str:
    """Return the sign of an adjective's comparative: ">" for "wider", and "<" for "narrower"."""
    _, sign = GRADABLE_ADJECTIVES[adjective]
    return sign


def comparative(adjective: str) -> Comparison:
    """Return the comparison "wider than"."""
    return Comparison(sign_of(adjective), 1, measure_of(adjective))


def negated_comparative(adjective: str) -> Comparison:
    """Return the comparison "no wider than"."""
    return Comparison(_NEGATED_SIGNS[sign_of(adjective)], 1, measure_of(adjective))


def equative(sign: str, factor: float, adjective: str) -> Comparison:
    """Return the comparison "at least twice as tall as"."""
    return Comparison(sign, factor, measure_of(adjective))


def _such_that(wording: str, code: str, quantity: Quantity | None = None) -> Condition:
    """Return a condition from its test of an object `x`. It is a limit if the quantity has an "at most"."""
    is_limit = bool(quantity and any(sign == "<=" for sign, _ in quantity.bounds))
    return Condition(lambda candidates, _: term("such_that", wording, code, candidates), is_limit=is_limit)


def with_measure(measure: str, pixels: Pixels) -> Condition:
    """Return the condition "at least 20 pixels wide"."""
    quantity, is_square = pixels
    if measure == "size" and is_square:
        measure = "area"
    elif measure == "size" and all(bound <= _MAX_UNAMBIGUOUS_SIDE for _, bound in quantity.bounds):
        measure = "length"
    if measure in ("size", "altitude") or (is_square and measure != "area"):
        raise NotUnderstood('it is unclear what is measured. Say "pixels wide", "pixels tall" or "square pixels"')
    return _such_that(f"whose {measure} is {quantity}", quantity.to_code(MEASURES[measure].format("x")), quantity)


def compared_with_pixels(comparison: Comparison, number: float, is_square: bool) -> Condition:
    """Return the condition "taller than 120 pixels"."""
    sign, factor, measure = comparison
    return with_measure(measure, Pixels(bounded(sign, factor * number), is_square))


def compared_with_picture(comparison: Comparison, fraction: Fraction) -> Condition:
    """Return the condition "wider than half of the picture"."""
    sign, factor, measure = comparison
    if measure == "size":
        measure = "area"
    if factor != 1 or measure not in ("area", "width", "height"):
        raise NotUnderstood("only an area, a width or a height can be a fraction of the picture's")
    proportion = bounded(sign, fraction)
    code = proportion.to_code(f"x.{measure} / picture.{measure}")
    return _such_that(f"whose {measure} is {proportion} of the picture's", code, proportion)


def covering(proportion: Quantity) -> Condition:
    """Return the condition "covers more than 15% of the picture"."""
    if any(sign == "==" for sign, _ in proportion.bounds):
        raise NotUnderstood('a fraction of the picture needs "more than", "at least", "less than" or "at most"')
    return _such_that(f"covering {proportion} of the picture", proportion.to_code("x.area / picture.area"), proportion)


def _multiplier(factor: float) -> str:
    """Return the code that multiplies what follows it by the factor."""
    return "" if factor == 1 else f"{factor} * "


def with_aspect_ratio(comparison: Comparison, other_measure: str) -> Condition:
    """Return the condition "wider than it is tall"."""
    sign, factor, measure = comparison
    if {measure, other_measure} != {"width", "height"}:
        raise NotUnderstood("only an object's width and its height can be compared")
    wording = f"whose {measure} is {bounded(sign, factor)} times its {other_measure}"
    return _such_that(wording, f"x.{measure} {sign} {_multiplier(factor)}x.{other_measure}")


def comparison_link(comparison: Comparison) -> Link:
    """Return the link "taller than", or "at least twice as tall as". "Twice as large" compares areas."""
    sign, factor, measure = comparison
    if factor != 1 and measure == "altitude":
        raise NotUnderstood("one position cannot be a multiple of another")
    expression = MEASURES["area" if factor != 1 and measure == "size" else measure]
    test = f"{expression.format('{0}')} {sign} {_multiplier(factor)}{expression.format('{1}')}"
    wording = f"whose {measure} is {bounded(sign, factor)} times that of".replace(" 1 times", "")
    return Link(wording, f"{{0}} != {{1}} and {test}", is_ordering=True)


def distance_link(pixels: Pixels) -> Link:
    """Return the link "within 50 pixels of". "More than 50 pixels from" is its negation: within 50 of no anchor."""
    gap, is_square = pixels
    (sign, number), *other_bounds = gap.bounds
    if is_square or sign == "==":
        raise NotUnderstood('a distance needs a bound in pixels, such as "within 50 pixels" or "at least 50 pixels"')
    is_minimum = sign in (">", ">=") and not other_bounds
    if is_minimum:
        gap = bounded("<=" if sign == ">" else "<", number)
    return Link(f"{gap} pixels from", f"{{0}} != {{1}} and {gap.to_code('distance({0}, {1})')}", is_negated=is_minimum)


def query_measure(measure: str, phrase: NounPhrase) -> Term:
    """Return the question "How wide is the pallet?"."""
    if not phrase.is_definite_singular or measure == "altitude":
        raise NotUnderstood("only the size of one object can be asked for")
    if measure == "size":
        measure = "area"
    return term("measure", measure, MEASURES[measure].format("x"), phrase.unique_object())


def query_distance(first: NounPhrase, second: NounPhrase) -> Term:
    """Return the question "How far is the forklift from the pallet?"."""
    if not (first.is_definite_singular and second.is_definite_singular):
        raise NotUnderstood("a distance is between two objects. Say which")
    return term("distance", first.unique_object(), second.unique_object())
