"""Conditions on position, and superlatives and comparatives: "on the left", "between the balls", "second largest".

A *direction* is the value of a superlative: a side ("left", "front"), "nearest" or "farthest", or an adjective of size.
"""

from functools import partial

from neuro_sym_vqa.english.place_words import Half
from neuro_sym_vqa.english.semantics.conditions import conjoin, disjoin, negate, predicate_nominal
from neuro_sym_vqa.english.semantics.descriptions import THINGS, Condition, NounPhrase, Precedence, in_set
from neuro_sym_vqa.english.semantics.filters import keep_metal
from neuro_sym_vqa.english.semantics.measures import GRADABLE_ADJECTIVES, MEASURES, Comparison, comparison_link
from neuro_sym_vqa.english.semantics.relations import TwoWayRelation, linked, related
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, intersect, term
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.relations import is_direction
from neuro_sym_vqa.programs.operations import CORNERS
from neuro_sym_vqa.scene.relations import RELATIONS, opposite

# Each of these words stands for a direction on the ground.
_VIEWER_DIRECTIONS = {"nearest": "front", "farthest": "behind"}
_PICTURE_DIRECTIONS = {"top": "behind", "bottom": "front"}
_GROUND_DIRECTIONS = _VIEWER_DIRECTIONS | _PICTURE_DIRECTIONS

_LARGER_OR_SMALLER = (Comparison(">", 1, "size"), Comparison("<", 1, "size"))
_NO_PARTS = "boxes do not show an object's parts"


def two_directions(first: str, second: str, anchor: NounPhrase) -> Condition:
    """Return the condition "to the left and behind the cube". Opposite sides can only be meant as either."""
    if not is_direction(second):
        raise NotUnderstood("two relations stand side by side")
    if first in (*CORNERS, "middle"):
        return conjoin(at_side(first), related(second, anchor))
    combine = disjoin if opposite(first) == second else conjoin
    return combine(related(first, anchor), related(second, anchor))


def adjacent_directions(first: str, second: str, anchor: NounPhrase) -> Condition:
    """Return `two_directions` where no "and" joins them. In "left of over 3 cups", the second bounds the number."""
    if anchor.cardinality:
        raise NotUnderstood("two relations stand side by side")
    return two_directions(first, second, anchor)


def directly(relation: str, anchor: NounPhrase) -> Condition:
    """Return the condition "directly behind the cube"."""
    anchors = anchor.referents()
    return Condition(
        lambda candidates, expected: term("directly", relation, expected or 0, candidates, anchors),
        Precedence.PREFERENCE,
        is_relational=True,
        anchor=anchor,
    )


def directly_two_way(relation: str) -> TwoWayRelation:
    """Return the relation in "has a cube directly behind it"."""
    return TwoWayRelation(partial(directly, relation), partial(directly, opposite(relation)))


def superlative(direction: str, ordinal: int = 1) -> Condition:
    """Return a condition such as "leftmost" or "second largest".

    It picks as many objects as the speaker has in mind ("the two nearest"). "The largest cubes" are all of that size.
    """
    is_from_viewer = direction in _VIEWER_DIRECTIONS
    direction = _GROUND_DIRECTIONS.get(direction, direction)
    is_size = direction in ("large", "small")
    if direction in GRADABLE_ADJECTIVES and not is_size:
        return _measured_superlative(direction, ordinal)

    def select(candidates: Term, expected: int | None) -> Term:
        if is_size and expected is None and ordinal == 1:
            return term("extreme_size", direction, candidates)
        return term("extreme", direction, ordinal, expected or 1, candidates)

    return Condition(select, Precedence.SIZE if is_size else Precedence.POSITION, is_from_viewer=is_from_viewer)


def _measured_superlative(adjective: str, ordinal: int) -> Condition:
    """Return a superlative that ranks boxes by a measure: "tallest", "narrowest"."""
    measure, sign = GRADABLE_ADJECTIVES[adjective]
    sort_key = MEASURES[measure].format("x")
    if sign == ">":  # The smallest key comes first. Altitude is already a negation.
        sort_key = f"-{sort_key}".removeprefix("--")
    wording = "shortest" if adjective == "less long" else f"{adjective.removesuffix('e')}est"
    return Condition(
        lambda candidates, expected: term("ranked", wording, sort_key, ordinal, expected or 1, candidates),
        Precedence.SIZE,
    )


def comparative(direction: str) -> Condition:
    """Return a comparative without "than". "The larger cube on the left" is the leftmost of the larger cubes."""
    return superlative(direction)._replace(precedence=Precedence.PREFERENCE)


def at_side(side: str) -> Condition:
    """Return the condition "on the left". "The cube on the left" is the leftmost; "cubes" are all in that half."""
    if isinstance(side, Half):
        return Condition(lambda candidates, _: term("filter", POSITION, side, candidates))

    def select(candidates: Term, expected: int | None) -> Term:
        if expected:
            return superlative(side).select(candidates, expected)
        return term("region", _PICTURE_DIRECTIONS.get(side, side), candidates)

    return Condition(select, Precedence.PREFERENCE)


def graded_relation(operation: str, anchor: NounPhrase) -> Condition:
    """Return a relation that holds by degrees, such as "hidden by the cube".

    `operation` is "nearest", "between", "hidden_by" or "hiding". It picks the best fits if the speaker has a number of
    objects in mind, and otherwise all that fit.
    """
    if anchor.determiner == "no":
        return negate(graded_relation(operation, anchor.restrictor))
    anchors = anchor.referents()
    return Condition(
        lambda candidates, expected: term(operation, expected or 0, candidates, anchors),
        Precedence.PREFERENCE,
        is_relational=True,
        anchor=anchor,
    )


def hidden() -> Condition:
    """Return the condition "partially hidden", by any object."""
    return graded_relation("hidden_by", THINGS)


def between(anchors: NounPhrase) -> Condition:
    """Return the condition "between the cube and the ball"."""
    if anchors.conjunction == "or":
        raise NotUnderstood('"between" needs "and"')
    return graded_relation("between", anchors)


def stacked(anchor: NounPhrase) -> Condition:
    """Return the condition "on top of the cube", which nothing meets where every object stands on the ground."""
    anchors = anchor.referents()
    return Condition(
        lambda candidates, _: intersect(candidates, term("difference", anchors, anchors)), is_relational=True
    )


def reflected_in(mirror: NounPhrase) -> Condition:
    """Return the condition "reflected in the cylinder". A metal object is taken to reflect its neighbours."""
    mirrors = keep_metal(mirror.referents())
    return Condition(
        lambda candidates, expected: term("nearest", expected or 0, candidates, mirrors),
        Precedence.PREFERENCE,
        is_relational=True,
    )


def by_distance(direction: str, anchor: NounPhrase) -> Condition:
    """Return the superlative "closest to the cube". `direction` is "nearest" or "farthest"."""
    anchors = anchor.referents()
    return Condition(
        lambda candidates, expected: term(direction, expected or 1, candidates, anchors),
        Precedence.POSITION,
        is_relational=True,
        anchor=anchor,
    )


def superlative_from(direction: str, anchor: NounPhrase) -> Condition:
    """Return a superlative that is measured from an anchor: "nearest the ball", "farthest left of the ball"."""
    if direction in _VIEWER_DIRECTIONS:
        return by_distance(direction, anchor)
    if direction not in RELATIONS:
        raise NotUnderstood("only a distance or a direction can be measured from an object")
    return conjoin(related(direction, anchor), superlative(direction))


def superlative_around_noun(direction: str, head: NounPhrase, anchor: NounPhrase) -> NounPhrase:
    """Return "the closest cube to the ball", in which "closest" is measured from the ball and not from the viewer."""
    return head.where(superlative_from(direction, anchor))


def superlative_at_side(direction: str, head: NounPhrase, side: str) -> NounPhrase:
    """Return "the largest cube to the left", which is in that half. "The farthest cube to the left" is the leftmost."""
    if direction == "farthest":
        return head.where(superlative(side))
    return head.where(superlative(direction), at_side(side))


def partitive_superlative(direction: str, phrase: NounPhrase) -> NounPhrase:
    """Return "the largest of the cups", which is a cup. "The top of a cup" is not, and is refused."""
    if phrase.is_named and not phrase.plural:
        raise NotUnderstood(_NO_PARTS)
    return phrase.where(superlative(direction))._replace(plural=False, determiner="the", number=None)


def superlative_of(direction: str, phrase: NounPhrase) -> Condition:
    """Return "farthest left of the cubes", which is one of them. "Farthest left of the ball" is measured from it."""
    if phrase.is_named and not phrase.plural and direction not in ("left", "right"):
        raise NotUnderstood(_NO_PARTS)
    if phrase.is_definite_singular and direction in RELATIONS:
        return superlative_from(direction, phrase)
    return conjoin(predicate_nominal(phrase), superlative(direction))


def isolated() -> Condition:
    """Return the condition "by itself": the farthest from the other objects."""
    return Condition(
        lambda candidates, expected: term("farthest", expected or 1, candidates, SCENE), Precedence.POSITION
    )


def closest_to_each_other(direction: str) -> Condition:
    """Return the condition in "the two that are closest to each other". `direction` must be "nearest"."""
    if direction != "nearest":
        raise NotUnderstood('"each other" can follow only a word for nearness')
    return Condition(
        lambda candidates, expected: term("nearest", expected or 2, candidates, candidates), Precedence.POSITION
    )


def closer_than(direction: str, anchor: NounPhrase, rival: NounPhrase) -> Condition:
    """Return the condition "closer to the ball than the cube is". The cube is the rival."""
    operation = "nearer" if direction == "nearest" else "farther"
    return in_set(term(operation, anchor.referents(), rival.referents()))._replace(is_relational=True)


def closer_to_first(direction: str, first: NounPhrase, second: NounPhrase) -> Condition:
    """Return the condition "closer to the ball than to the cube", or with "farthest", the reverse."""
    near, far = (first, second) if direction == "nearest" else (second, first)
    return Condition(
        lambda candidates, _: intersect(candidates, term("rather_near", near.referents(), far.referents())),
        is_relational=True,
    )


def compared_with(comparison: Comparison, anchor: NounPhrase) -> Condition:
    """Return a comparison with an anchor: "bigger than the cube", "at least twice as wide as a car"."""
    is_definite = anchor.is_definite_singular or (anchor.determiner == "the" and not anchor.members)
    if not (is_definite and comparison in _LARGER_OR_SMALLER):
        return linked(comparison_link(comparison), anchor)
    adjective = "large" if comparison.sign == ">" else "small"
    return in_set(term("size_beyond", adjective, anchor.referents()))._replace(is_relational=True)
