"""Conditions on where objects stand and how they rank."""

from neuro_sym_vqa.english.place_words import Half
from neuro_sym_vqa.english.semantics.descriptions import (
    Condition,
    Phrase,
    Rank,
    being,
    both,
    either,
    negated,
)
from neuro_sym_vqa.english.semantics.filters import metal
from neuro_sym_vqa.english.semantics.measures import MEASURES, WAYS, Comparison, comparing
from neuro_sym_vqa.english.semantics.relations import linked, related
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, meet, term
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.relations import is_direction
from neuro_sym_vqa.programs.operations import CORNERS
from neuro_sym_vqa.scene.relations import RELATIONS, opposite

_FROM_THE_VIEWER = {"nearest": "front", "farthest": "behind"}
_ON_THE_GROUND = {"top": "behind", "bottom": "front"}


def diagonal(first: str, second: str, anchor: Phrase) -> Condition:
    """ "To the left and behind the cube". Opposite sides can only be meant as either."""
    if not is_direction(second):
        raise NotUnderstood("two relations stand side by side")
    if first in (*CORNERS, "middle"):
        return both(at_side(first), related(second, anchor))
    return (either if opposite(first) == second else both)(related(first, anchor), related(second, anchor))


def directly(relation: str, anchor: Phrase) -> Condition:
    anchors = anchor.referents()
    return Condition(
        lambda among, n: term("directly", relation, n or 0, among, anchors), Rank.PREFERS, True, (), anchor
    )


def extreme(direction: str, place: int = 1) -> Condition:
    """The leftmost, the second largest, the two nearest; "the largest cubes" are all of that size."""
    from_the_viewer, direction = (
        direction in _FROM_THE_VIEWER,
        (_FROM_THE_VIEWER | _ON_THE_GROUND).get(direction, direction),
    )
    if direction in WAYS and direction not in ("large", "small"):
        measure, sign = WAYS[direction]
        key = f"{'-' * (sign == '>')}{MEASURES[measure].format('x')}".removeprefix("--")
        wording = "shortest" if direction == "less long" else f"{direction.removesuffix('e')}est"
        return Condition(lambda among, wanted: term("ranked", wording, key, place, wanted or 1, among), Rank.SIZES)

    def narrow(among: Term, wanted: int | None) -> Term:
        if wanted is None and place == 1 and direction in ("large", "small"):
            return term("extreme_size", direction, among)
        return term("extreme", direction, place, wanted or 1, among)

    rank = Rank.SIZES if direction in ("large", "small") else Rank.PICKS
    return Condition(narrow, rank, from_the_viewer=from_the_viewer)


def comparative(way: str) -> Condition:
    """ "The larger cube on the left" is the leftmost of the larger cubes."""
    return extreme(way)._replace(rank=Rank.PREFERS)


def at_side(side: str) -> Condition:
    """ "The cube on the left" is the leftmost; "cubes on the left" are those in that half."""

    def narrow(among: Term, wanted: int | None) -> Term:
        return extreme(side).narrow(among, wanted) if wanted else term("region", _ON_THE_GROUND.get(side, side), among)

    if isinstance(side, Half):
        return Condition(lambda among, _: term("filter", POSITION, side, among))
    return Condition(narrow, Rank.PREFERS)


def placed(operation: str, anchor: Phrase) -> Condition:
    """nearest, between, hidden_by or hiding: the best fit if one object is meant, else all that fit."""
    if anchor.determiner == "no":
        return negated(placed(operation, anchor.whole))
    anchors = anchor.referents()
    return Condition(lambda among, wanted: term(operation, wanted or 0, among, anchors), Rank.PREFERS, True, (), anchor)


def between(anchors: Phrase) -> Condition:
    if anchors.joint == "or":
        raise NotUnderstood('"between" needs "and"')
    return placed("between", anchors)


def stacked(anchor: Phrase) -> Condition:
    """Every object stands on the ground, so none is on or under another."""
    anchors = anchor.referents()
    return Condition(lambda among, _: meet(among, term("difference", anchors, anchors)), relates=True)


def reflected_in(mirror: Phrase) -> Condition:
    """A metal object shows its neighbours."""
    mirrors = metal(mirror.referents())
    return Condition(lambda among, wanted: term("nearest", wanted or 0, among, mirrors), Rank.PREFERS, True)


def by_distance(operation: str, anchor: Phrase) -> Condition:
    anchors = anchor.referents()
    return Condition(lambda among, wanted: term(operation, wanted or 1, among, anchors), Rank.PICKS, True, (), anchor)


def closest_to(direction: str, head: Phrase, anchor: Phrase) -> Phrase:
    """In "the closest cube to the ball", the word for "most in front" is about distance."""
    return head.where(measured_from(direction, anchor))


def extreme_at(direction: str, head: Phrase, side: str) -> Phrase:
    """ "The farthest cube to the left" is the leftmost, but "the largest cube to the left" is in that half."""
    return head.where(extreme(side)) if direction == "farthest" else head.where(extreme(direction), at_side(side))


def extreme_one_of(direction: str, phrase: Phrase) -> Phrase:
    """ "The largest of the cups" is a cup, but "the top of a cup" is none."""
    if phrase.everyday and not phrase.plural:
        raise NotUnderstood("boxes do not show an object's parts")
    return phrase.where(extreme(direction))._replace(plural=False, determiner="the", number=None)


def extreme_of(direction: str, phrase: Phrase) -> Condition:
    """ "Farthest left of the cubes" is one of them, but "farthest left of the ball" is measured from it."""
    if phrase.everyday and not phrase.plural and direction not in ("left", "right"):
        raise NotUnderstood("boxes do not show an object's parts")
    if phrase.is_one and direction in RELATIONS:
        return measured_from(direction, phrase)
    return both(being(phrase), extreme(direction))


def measured_from(direction: str, anchor: Phrase) -> Condition:
    """ "Nearest the ball", or "farthest left of the ball"."""
    if direction in _FROM_THE_VIEWER:
        return by_distance(direction, anchor)
    if direction not in RELATIONS:
        raise NotUnderstood("only a distance or a direction can be measured from an object")
    return both(related(direction, anchor), extreme(direction))


def isolated() -> Condition:
    return Condition(lambda among, wanted: term("farthest", wanted or 1, among, SCENE), Rank.PICKS)


def mutually(way: str) -> Condition:
    """ "The two that are closest to each other"."""
    if way != "nearest":
        raise NotUnderstood('"each other" can follow only a word for nearness')
    return Condition(lambda among, wanted: term("nearest", wanted or 2, among, among), Rank.PICKS)


def compared_with(comparison: Comparison, anchor: Phrase) -> Condition:
    """ "Bigger than the cube", "at least twice as wide as a car"."""
    if comparison not in ((">", 1, "size"), ("<", 1, "size")) or not (
        anchor.is_one or (anchor.determiner == "the" and not anchor.members)
    ):
        return linked(comparing(comparison), anchor)
    found = term("size_beyond", "large" if comparison[0] == ">" else "small", anchor.referents())
    return Condition(lambda among, _: meet(among, found), relates=True)
