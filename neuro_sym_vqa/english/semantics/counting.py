"""Counts and their comparison: "How many cubes are red?", "Are there twice as many cubes as balls?"."""

from fractions import Fraction
from itertools import pairwise

from neuro_sym_vqa.english.semantics.coordination import pair
from neuro_sym_vqa.english.semantics.descriptions import Condition, NounPhrase
from neuro_sym_vqa.english.semantics.noun_phrases import with_noun_of
from neuro_sym_vqa.english.semantics.quantities import compare, constant
from neuro_sym_vqa.english.semantics.relations import Link, linked, named_link
from neuro_sym_vqa.english.semantics.terms import Term, alternatives, connect, term
from neuro_sym_vqa.english.semantics.wh_questions import differences
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.relations import HAVE
from neuro_sym_vqa.scene.relations import REVERSED

_IN_OR_ON = Link("in or on", 'related({0}, "in", {1}) or related({0}, "on", {1}) or related({1}, "have", {0})')

Ratio = tuple[str, float]
"""A sign and a factor that relate two counts. (">", 1) is "more than", and ("==", 2) is "twice as many as"."""


def count(phrase: NounPhrase, *conditions: Condition) -> Term:
    """Return the question "How many cubes are red?". "How many bottles are on each shelf?" has a count per shelf."""
    phrase = phrase.where(*conditions)
    for condition in phrase.conditions:
        if condition.universal:
            link, groups = condition.universal
            if groups.article == "each" or (not groups.plural and link.is_locative):
                return count_for_each(phrase.without(condition), link, groups)
            if link.is_locative:  # "On all the shelves" asks for the total.
                phrase = phrase.without(condition).where(linked(link, groups._replace(determiner="any")))
    return term("count", phrase.objects())


def count_for_each(things: NounPhrase, link: Link, groups: NounPhrase) -> Term:
    """Return a count for each of `groups`: "For each shelf, how many bottles are on it?"."""
    if link.is_negated:
        raise NotUnderstood("what is away from each of several things cannot be counted for each")
    return term("count_each", *link.step_arguments, groups.objects(), things.objects())


def count_per(things: NounPhrase, groups: NounPhrase) -> Term:
    """Return the readings of "How many bottles per shelf?": in it, on it, belonging to it, or the ratio of the two."""
    by_place = [count_for_each(things, named_link(name), groups) for name in ("in", "on", REVERSED + HAVE)]
    ratio = term("ratio_each", groups.objects(), things.objects())
    return alternatives(*by_place, term("if_numbers", may_be_a_ratio(things, groups), ratio, by_place[0]))


def may_be_a_ratio(things: NounPhrase, groups: NounPhrase) -> Term:
    """Return the test of whether "per" may mean a ratio, as in "people per forklift".

    It may unless most of the things are in or on one of the groups. A driver or two must not hide that reading.
    """
    placed = things.where(linked(_IN_OR_ON, groups._replace(determiner="any")))
    is_at_most_half = compare("<=", _multiply(term("count", placed.objects()), 2), term("count", things.objects()))
    return term("and", term("exist", things.objects()), is_at_most_half)


def resolve_ellipsis(first: NounPhrase, second: NounPhrase) -> tuple[NounPhrase, NounPhrase]:
    """Return two phrases, where bare adjectives borrow the other's noun and modifiers: "more red cubes than blue"."""
    bare, full = (first, second) if first.determiner == "bare" else (second, first)
    if bare.determiner != "bare":
        return first, second
    restored = full._replace(filters=with_noun_of(bare.filters, full.filters))
    return (restored, full) if bare is first else (full, restored)


def _count_both(first: NounPhrase, second: NounPhrase) -> tuple[Term, Term]:
    first, second = resolve_ellipsis(first, second)
    if second.other and not second.conditions:  # "more cubes than other shapes"
        return count(first), term("count", term("difference", second._replace(other=False).objects(), first.objects()))
    return count(first), count(second)


def how_many_more(first: NounPhrase, second: NounPhrase) -> Term:
    """Return the question "How many more cubes are there than balls?"."""
    first_count, second_count = _count_both(first, second)
    return term("subtract", first_count, second_count)


def how_many_fewer(first: NounPhrase, second: NounPhrase) -> Term:
    """Return the question "How many fewer balls are there than cubes?"."""
    first_count, second_count = _count_both(first, second)
    return term("subtract", second_count, first_count)


def difference_between(first: NounPhrase, second: NounPhrase) -> Term:
    """Return "the difference between cubes and balls", a number. Between two single objects it is their attributes."""
    if first.is_definite_singular and second.is_definite_singular:
        return differences(pair(first, second))
    return term("absolute", how_many_more(first, second))


def compare_counts(ratio: Ratio, first: NounPhrase, second: NounPhrase) -> Term:
    """Return the claim that two counts are in a ratio: "there are at least twice as many cubes as balls"."""
    sign, factor = ratio
    first_count, second_count = _count_both(first, second)
    fraction = Fraction(factor).limit_denominator(100)  # Both sides are multiplied, so that the numbers stay whole.
    return compare(sign, _multiply(first_count, fraction.denominator), _multiply(second_count, fraction.numerator))


def _multiply(number: Term, factor: int) -> Term:
    return number if factor == 1 else term("multiply", number, constant(factor))


def equal_counts(*phrases: NounPhrase) -> Term:
    """Return the claim "there is an equal number of balls, cubes and cylinders"."""
    return connect("and", [compare_counts(("==", 1), first, second) for first, second in pairwise(phrases)])
