"""What boxes settle: sizes, shares of the picture and distances, all in pixels."""

from fractions import Fraction
from typing import Any

from neuro_sym_vqa.english.semantics.descriptions import Condition, Phrase
from neuro_sym_vqa.english.semantics.quantities import Quantity, between, bounded
from neuro_sym_vqa.english.semantics.relations import Link
from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.english.tokens import NotUnderstood

MEASURES = {"width": "{0}.width", "height": "{0}.height", "area": "{0}.area", "size": "extent({0})"}
MEASURES |= {"length": "max({0}.width, {0}.height)", "altitude": "-{0}.y"}
"""Each in the query language, of an object."""
WAYS = {"large": ("size", ">"), "tall": ("height", ">"), "wide": ("width", ">"), "long": ("length", ">")}
WAYS |= {"small": ("size", "<"), "short": ("height", "<"), "narrow": ("width", "<")}
WAYS |= {"less long": ("length", "<"), "high": ("altitude", ">"), "low": ("altitude", "<")}
"""For each adjective, its measure, and whether its comparative has more of that or less."""

Comparison = tuple[str, float, str]
"""A sign, a factor and a measure: "at least twice as wide as" is (">=", 2, "width")."""

_OPPOSED = {">": "<=", "<": ">="}
_LONGEST_SIDE = 100  # "Smaller than 32 pixels" is about a side, but "smaller than 500 pixels" may be about the area.


def sign_of(way: str, is_denied: bool = False) -> str:
    """Return the comparison of "wider than", or of "no wider than"."""
    return _OPPOSED[WAYS[way][1]] if is_denied else WAYS[way][1]


def either_number(first: int, second: int) -> Quantity:
    if abs(first - second) != 1:
        raise NotUnderstood(f'"{first} or {second}" leaves out the numbers between. Say "{first} to {second}"')
    return between(first, second)


def fraction(top: int, bottom: int) -> Fraction:
    if not bottom:
        raise NotUnderstood("nothing is a share of zero")
    return Fraction(top, bottom)


def _such_that(wording: str, test: str, size: Quantity | None = None) -> Condition:
    is_limit = bool(size and any(sign == "<=" for sign, _ in size.bounds))
    return Condition(lambda among, _: term("such_that", wording, test, among), is_limit=is_limit)


def measuring(measure: str, size: Quantity, is_square: bool = False) -> Condition:
    """ "At least 20 pixels wide"."""
    if measure == "size" and (is_square or all(number <= _LONGEST_SIDE for _, number in size.bounds)):
        measure = "area" if is_square else "length"
    if measure in ("size", "altitude") or (is_square and measure != "area"):
        raise NotUnderstood('it is unclear what is measured. Say "pixels wide", "pixels tall" or "square pixels"')
    return _such_that(f"whose {measure} is {size}", size.test(MEASURES[measure].format("x")), size)


def beyond(comparison: Comparison, number: float, is_square: bool) -> Condition:
    """ "Taller than 120 pixels"."""
    sign, factor, measure = comparison
    return measuring(measure, bounded(sign, factor * number), is_square)


def beyond_a_share(comparison: Comparison, share: Fraction) -> Condition:
    """ "Wider than half of the picture"."""
    sign, factor, measure = comparison
    measure, size = "area" if measure == "size" else measure, bounded(sign, share)
    if factor != 1 or measure not in ("area", "width", "height"):
        raise NotUnderstood("only an area, a width or a height can be a share of the picture's")
    return _such_that(
        f"whose {measure} is {size} of the picture's", size.test(f"x.{measure} / picture.{measure}"), size
    )


def covering(share: Quantity) -> Condition:
    if any(sign == "==" for sign, _ in share.bounds):
        raise NotUnderstood('a share of the picture needs "more than", "at least", "less than" or "at most"')
    return _such_that(f"covering {share} of the picture", share.test("x.area / picture.area"), share)


def ratio(sign: str, *parts: Any) -> Comparison:
    """ "At least as tall as", or with a factor before the adjective, "more than twice as tall as"."""
    *factor, way = parts
    return sign, factor[0] if factor else 1, WAYS[way][0]


def _times(factor: float) -> str:
    return "" if factor == 1 else f"{factor} * "


def proportioned(comparison: Comparison, other: str) -> Condition:
    """ "Wider than it is tall"."""
    sign, factor, measure = comparison
    if {measure, other} != {"width", "height"}:
        raise NotUnderstood("only an object's width and its height can be compared")
    wording = f"whose {measure} is {bounded(sign, factor)} times its {other}"
    return _such_that(wording, f"x.{measure} {sign} {_times(factor)}x.{other}")


def comparing(comparison: Comparison) -> Link:
    """ "Taller than", or "at least twice as tall as"."""
    sign, factor, measure = comparison
    if factor != 1 and measure == "altitude":
        raise NotUnderstood("one place is no multiple of another")
    own, other = (
        MEASURES["area" if factor != 1 and measure == "size" else measure].format(one) for one in ("{0}", "{1}")
    )
    wording = f"whose {measure} is {bounded(sign, factor)} times that of".replace(" 1 times", "")
    return Link(wording, f"{{0}} != {{1}} and {own} {sign} {_times(factor)}{other}", is_order=True)


def at_a_distance(gap: Quantity, is_square: bool) -> Link:
    """ "Within 50 pixels of". What is "more than 50 pixels from" others is within that of none of them."""
    (sign, number), *rest = gap.bounds
    if is_square or sign == "==":
        raise NotUnderstood('a distance needs a bound in pixels, such as "within 50 pixels" or "at least 50 pixels"')
    is_far = sign in (">", ">=") and not rest
    gap = bounded("<=" if sign == ">" else "<", number) if is_far else gap
    return Link(f"{gap} pixels from", f"{{0}} != {{1}} and {gap.test('distance({0}, {1})')}", is_denied=is_far)


def amount(measure: str, phrase: Phrase) -> Term:
    """ "How wide is the pallet?" """
    if not phrase.is_one or measure == "altitude":
        raise NotUnderstood("only the size of one object can be asked for")
    measure = "area" if measure == "size" else measure
    return term("measure", measure, MEASURES[measure].format("x"), phrase.the_one())


def distance(first: Phrase, second: Phrase) -> Term:
    if not (first.is_one and second.is_one):
        raise NotUnderstood("a distance is between two objects. Say which")
    return term("distance", first.the_one(), second.the_one())
