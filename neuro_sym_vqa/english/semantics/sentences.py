"""What questions mean that ask for a number, a value or a list."""

from fractions import Fraction
from itertools import pairwise

from neuro_sym_vqa.english.semantics.coordination import pair
from neuro_sym_vqa.english.semantics.descriptions import Condition, Phrase
from neuro_sym_vqa.english.semantics.quantities import bounded, compared
from neuro_sym_vqa.english.semantics.relations import Link, linked, relation
from neuro_sym_vqa.english.semantics.similarity import ODD, odd
from neuro_sym_vqa.english.semantics.terms import (
    Term,
    alternatives,
    held_by,
    joined_by,
    meet,
    most_common,
    term,
)
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood
from neuro_sym_vqa.logic.relations import HAVE
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.relations import REVERSED


def count(phrase: Phrase, *conditions: Condition) -> Term:
    """ "How many bottles are on each shelf?" has a number for each shelf."""
    phrase = phrase.where(*conditions)
    for condition in phrase.conditions:
        if condition.each:
            link, groups = condition.each
            if groups.article == "each" or (not groups.plural and link.is_place):
                return count_each(phrase.without(condition), link, groups)
            if link.is_place:  # "on all the shelves" together
                phrase = phrase.without(condition).where(linked(link, groups._replace(determiner="any")))
    return term("count", phrase.objects())


def count_each(things: Phrase, link: Link, groups: Phrase) -> Term:
    if link.is_denied:
        raise NotUnderstood("what is away from each of several things cannot be counted for each")
    return term("count_each", *link.arguments, groups.objects(), things.objects())


def count_per(things: Phrase, groups: Phrase) -> Term:
    """ "Per shelf" does not say whether the things are in it, on it or its own."""
    return alternatives(*(count_each(things, relation(name), groups) for name in ("in", "on", REVERSED + HAVE)))


def number(value: int) -> Term:
    return term("number", value)


def query(attribute: str, phrase: Phrase, *conditions: Condition) -> Term:
    said = phrase.conditions + conditions
    phrase = phrase._replace(conditions=tuple([odd(attribute) if c is ODD else c for c in said]))
    if phrase.number and phrase.determiner == "":  # "what colour are three of the cubes?"
        return held_by(attribute, phrase.number, phrase.objects())
    is_majority = phrase.quantity and phrase.quantity == bounded(">", Fraction(1, 2))
    if phrase.determiner in ("most", "half") or is_majority:
        return most_common(attribute, phrase.whole.objects())
    return term("query", attribute, phrase.objects() if phrase.plural else phrase.the_one())


def identify(phrase: Phrase, *conditions: Condition) -> Term:
    """The mark lets complete labels answer "Which person?" with the objects, where a word would not tell them."""
    found = query(attribute := unnamed(phrase), phrase, *conditions)
    is_vague = phrase.everyday and found[0] == "query" and (attribute == "color" or phrase.plural)
    return ("which", (), (found,)) if is_vague else found


def unnamed(phrase: Phrase) -> str:
    """ "Which thing" is answered with its shape, and "which cube" with its colour."""
    named = {part.attribute for part in phrase.filters if not (part.negated or part.kind)}
    if {"shape", "color"} <= named:
        raise NotUnderstood("it does not say which attribute is wanted")
    return "color" if "shape" in named else "shape"


def same_value(attribute: str, first: Phrase, second: Phrase) -> Term:
    return term("equal", attribute, query(attribute, first), query(attribute, second))


def is_most_common(filters: tuple[Filter, ...], attribute: str, among: Phrase) -> Term:
    if [(part.attribute, part.negated) for part in filters] != [(attribute, False)]:
        raise NotUnderstood(f"that is not one {attribute}")
    commonest = most_common(attribute, among.objects())
    return term("equal", attribute, commonest, term("value", attribute, filters[0].value))


def _unsaid(phrase: Phrase, excepted: tuple[str, ...] = ()) -> str:
    """The attributes that the description leaves open: that the cubes are all cubes goes without saying."""
    named = set.intersection(
        *({f.attribute for f in part.filters if not f.negated} for part in phrase.members or [phrase])
    )
    if not (names := [name for name in ATTRIBUTES if name not in named and name not in excepted]):
        raise NotUnderstood("no attribute is left to ask about")
    return " ".join(names)


def in_common(subject: Phrase) -> Term:
    if subject.determiner not in ("the", "all"):
        raise NotUnderstood("it is not clear which things are meant")
    return term("in_common", _unsaid(subject), subject.referents())


def likenesses(subject: Phrase, excepted: tuple[str, ...] = ()) -> Term:
    if subject.determiner not in ("the", "all") or not subject.plural:
        raise NotUnderstood("it is not clear which things are meant")
    return term("likenesses", _unsaid(subject, excepted), subject.referents())


def listed(phrase: Phrase, *conditions: Condition) -> Term:
    return term("listed", phrase.where(*conditions).objects())


def name_or_list(phrase: Phrase, *conditions: Condition) -> Term:
    """ "Which thing is red?" is answered by a word, and "Which things are red?" by a list."""
    return (listed if phrase.plural and not (phrase.number or any(f.kind for f in phrase.filters)) else identify)(
        phrase, *conditions
    )


def differences(subject: Phrase) -> Term:
    return term("differences", " ".join(ATTRIBUTES), subject.referents())


def compare_bulk(first: Phrase, way: str, second: Phrase) -> Term:
    return term(
        "greater_than" if way == "large" else "less_than", *(term("bulk", p.referents()) for p in (first, second))
    )


def gap(first: Phrase, second: Phrase) -> Term:
    """The difference between cubes and balls is a number, and that between the cube and the ball is not."""
    if first.is_one and second.is_one:
        return differences(pair(first, second))
    return term("absolute", term("subtract", *counts(first, second)))


def all_differ(subject: Phrase, attributes: tuple[str, ...]) -> Term:
    objects = subject.referents()
    return joined_by(
        "and", [term("equal_integer", term("distinct", a, objects), term("count", objects)) for a in attributes]
    )


def completed(first: Phrase, second: Phrase) -> tuple[Phrase, Phrase]:
    """In "red or blue cubes" and "more red cubes than blue", the bare side borrows from the other."""
    bare, full = (first, second) if first.determiner == "bare" else (second, first)
    if bare.determiner != "bare":
        return first, second
    named = {part.attribute for part in bare.filters}
    borrowed = tuple(part for part in full.filters if part.attribute == "shape" and "shape" not in named)
    whole = full._replace(filters=bare.filters + borrowed)
    return (whole, full) if bare is first else (full, whole)


def counts(first: Phrase, second: Phrase) -> tuple[Term, Term]:
    first, second = completed(first, second)
    if second.other and not second.conditions:  # "more cubes than other shapes"
        return count(first), term("count", term("difference", second._replace(other=False).objects(), first.objects()))
    return count(first), count(second)


def compare_counts(ratio: tuple[str, float], first: Phrase, second: Phrase) -> Term:
    """Return that there are so many times as many of the first things: (">", 1) is more, and ("==", 2) twice."""
    (sign, factor), sides = ratio, counts(first, second)
    fraction = Fraction(factor).limit_denominator(100)
    factors = fraction.denominator, fraction.numerator
    return compared(
        sign, *(n if k == 1 else term("multiply", n, number(k)) for n, k in zip(sides, factors, strict=True))
    )


def equal_counts(*sides: Phrase) -> Term:
    return joined_by("and", [compare_counts(("==", 1), *two) for two in pairwise(sides)])


def closer_than(way: str, anchor: Phrase, rival: Phrase) -> Condition:
    """ "Closer to the ball than the cube is"."""
    found = term("nearer" if way == "nearest" else "farther", anchor.referents(), rival.referents())
    return Condition(lambda among, _: meet(among, found), relates=True)


def closer_to_one(way: str, first: Phrase, second: Phrase) -> Condition:
    """ "Closer to the ball than to the cube"."""
    near, far = (first, second) if way == "nearest" else (second, first)
    return Condition(lambda among, _: meet(among, term("rather_near", near.referents(), far.referents())), relates=True)
