"""What noun phrases and their modifiers mean."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import partial, reduce
from typing import NamedTuple

from neuro_sym_vqa.language.terms import FOCUS, SCENE, TOPIC, Term, meet, rewritten, term
from neuro_sym_vqa.language.tokens import Filter, NotUnderstood, Noun
from neuro_sym_vqa.scene.relations import OPPOSITE, RELATIONS
from neuro_sym_vqa.scene.vocabulary import ATTRIBUTES

_FROM_THE_VIEWER = {"nearest": "front", "farthest": "behind"}


class Rank(IntEnum):
    """The order in which conditions apply. Only the last of those above COMPARES picks out the objects meant."""

    FILTERS = 0
    COMPARES = 1
    """It depends on which the candidates are: "of the same colour"."""
    PREFERS = 2
    """Several objects may fit it, some better than others: "on the left", "next to the cube"."""
    SIZES = 3
    PICKS = 4


class Condition(NamedTuple):
    """Something that is said of objects: "red", "left of the cube", "largest"."""

    narrow: Callable[[Term, int | None], Term]
    """Gets the candidates, and how many objects the speaker has in mind if that is known."""
    rank: Rank = Rank.FILTERS
    relates: bool = False
    """It is about another object, so "other" adds nothing to it."""
    shares: tuple[str, ...] = ()
    """The attributes in "the same colour [as ...]"."""
    anchor: "Phrase | None" = None
    mutual: bool = False
    """It holds between the objects that it is said of: "next to each other"."""
    filters: tuple[Filter, ...] = ()
    """The values that it names: "red cubes"."""


class Phrase(NamedTuple):
    """A noun phrase."""

    conditions: tuple[Condition, ...] = ()
    plural: bool = False
    determiner: str = ""
    """the, any, all, most, half, no, or none at all."""
    number: int | None = None
    other: bool = False
    filters: tuple[Filter, ...] = ()
    members: tuple["Phrase", ...] = ()
    """The two parts of "the cube and the ball"."""
    pointed: bool = False
    """As in "this cube", which may be one just spoken of."""

    @property
    def is_one(self) -> bool:
        return not self.plural and self.determiner in ("the", "")

    def where(self, *conditions: Condition) -> "Phrase":
        return self._replace(conditions=self.conditions + conditions)

    def narrow(self, among: Term, wanted: int | None) -> Term:
        conditions = self.conditions
        if self.other:  # than the object in a relation, or else than the one just spoken of
            conditions = tuple(sharing(c.shares, IT) if c.shares and not c.anchor else c for c in conditions)
            if not any(condition.relates for condition in conditions):
                among = term("difference", among, TOPIC)
        elif among is SCENE and not conditions and (self.pointed or (self.is_one and not self.filters)):
            among = FOCUS
        found = narrow_by(conditions, filtered(among, self.filters), wanted)
        if wanted == 1 and any(part.gleams for part in self.filters):  # of two yellow balls, the metal one is gold
            return term("otherwise", _metal(found), found)
        return found

    def objects(self) -> Term:
        """Everything that fits the description."""
        return self.narrow(SCENE, self.number if self.determiner == "the" else None)

    def the_one(self) -> Term:
        return "unique", (), (self.narrow(SCENE, 1),)

    def referents(self) -> Term:
        """The set that the phrase speaks of. A singular one must fit exactly one object."""
        phrase = self._replace(other=False)
        return term("only", phrase.the_one()) if self.is_one and not self.other else phrase.objects()


THING, THINGS = Phrase(), Phrase(plural=True)
THESE = Phrase((Condition(lambda among, _: meet(among, FOCUS)),), plural=True)
"""The things just spoken of, or else all."""
IT = Phrase((Condition(lambda among, _: meet(among, TOPIC)),), determiner="the")


def from_noun(noun: Noun) -> Phrase:
    return Phrase(plural=noun.plural, filters=noun.filters, pointed=noun.pointed)


def the_most(noun: Noun) -> Phrase:
    """ "The most things are red"."""
    if noun.filters or not noun.plural:
        raise NotUnderstood("attributes do not come in degrees")
    return THINGS._replace(determiner="most")


def _metal(among: Term) -> Term:
    return term("filter", "material", "metal", among)


def filtered(among: Term, filters: Sequence[Filter]) -> Term:
    if len(filters) > len({part.attribute for part in filters}):
        listed = [a for a in filters if any(_exclusive(a, b) for b in filters)]  # "red, green or blue"
        for name in dict.fromkeys(part.attribute for part in listed):
            among = reduce(partial(term, "union"), [filtered(among, [a]) for a in listed if a.attribute == name])
        filters = [part for part in filters if part not in listed]
    for attribute, value, negated, gleams in filters:
        fitting: Term = ("filter", (attribute, value), (among,))
        if gleams and value == "yellow":  # brown metal passes for gold, unless there is yellow metal to compare
            gold = term("otherwise", *(_metal(term("filter", "color", name, SCENE)) for name in (value, "brown")))
            fitting = term("union", fitting, meet(among, gold))
        among = term("difference", among, fitting) if negated else fitting
    return among


def narrow_by(conditions: Sequence[Condition], among: Term, wanted: int | None) -> Term:
    ordered = sorted(conditions, key=lambda condition: condition.rank)
    for condition in ordered:
        if not wanted or condition.rank <= Rank.COMPARES or condition is ordered[-1]:
            among = condition.narrow(among, wanted)
        elif condition.rank is Rank.PREFERS:  # all that fit it well, or failing that the best
            among = term("otherwise", condition.narrow(among, None), condition.narrow(among, wanted))
        else:
            among = condition.narrow(among, None)
    return among


def having(filters: Sequence[Filter]) -> Condition:
    return Condition(lambda among, _: filtered(among, filters), filters=tuple(filters))


def being(phrase: Phrase) -> Condition:
    """As in "is a red cube" or "is the largest thing"."""
    if phrase.determiner == "the" and not phrase.plural:
        return Condition(lambda among, _: meet(among, phrase.narrow(SCENE, 1)))
    return Condition(lambda among, _: meet(among, phrase.objects()), filters=phrase.filters)


def any_of(phrases: Sequence[Phrase]) -> Phrase:
    return THINGS.where(reduce(either, map(being, phrases)))


def _exclusive(first: Filter, second: Filter) -> bool:
    return first.attribute == second.attribute and first.value != second.value and not (first.negated or second.negated)


def conjoined(first: Condition, second: Condition) -> Condition:
    """ "Red and large" is both, but "cubes and balls" can only be either."""
    if any(_exclusive(a, b) for a in first.filters for b in second.filters):
        return either(first, second)._replace(filters=first.filters + second.filters)
    return both(first, second)


def both(*parts: Condition) -> Condition:
    shares = sum((part.shares for part in parts), ()) if all(p.shares and not p.anchor for p in parts) else ()
    rank, relates = max(part.rank for part in parts), any(part.relates for part in parts)
    return Condition(lambda among, wanted: narrow_by(parts, among, wanted), rank, relates, shares)


def either(first: Condition, second: Condition) -> Condition:
    return Condition(lambda among, n: term("union", first.narrow(among, n), second.narrow(among, n)))


def negated(condition: Condition) -> Condition:
    def narrow(among: Term, _: int | None) -> Term:
        rest = term("difference", among, condition.narrow(among, None))
        if condition.shares and condition.anchor and condition.anchor.is_one and not condition.anchor.other:
            return term("difference", rest, condition.anchor.referents())  # a ball is the same colour as itself
        return rest

    return Condition(narrow, min(condition.rank, Rank.COMPARES), mutual=condition.mutual)


def related(relation: str, anchor: Phrase) -> Condition:
    if anchor.is_one and not anchor.other:
        found = term("relate", relation, anchor.the_one())
    else:
        found = term(
            "relate_all" if anchor.determiner in ("the", "all") else "relate_any",
            relation,
            anchor.referents(),
        )
    return Condition(lambda among, _: meet(among, found), relates=True, anchor=anchor)


def diagonal(first: str, second: str, anchor: Phrase) -> Condition:
    """ "To the left and behind the cube". Opposite sides can only be meant as either."""
    if first not in RELATIONS:
        return both(at_side(first), related(second, anchor))
    return (either if OPPOSITE[first] == second else both)(related(first, anchor), related(second, anchor))


def being_only(phrase: Phrase) -> Condition:
    return Condition(lambda among, _: meet(among, term("sole", phrase.objects())))


def directly(relation: str, anchor: Phrase) -> Condition:
    anchors = anchor.referents()
    return Condition(
        lambda among, n: term("directly", relation, n or 0, among, anchors), Rank.PREFERS, True, (), anchor
    )


def matching(anchor: Phrase | None = None) -> Condition:
    """Alike in everything. If that leaves nothing of what the speaker has in mind, in shape and colour, or colour."""
    degrees = [sharing(names, anchor) for names in (ATTRIBUTES, ("color", "shape"), ("color",))]

    def narrow(among: Term, wanted: int | None) -> Term:
        tried = degrees if wanted else degrees[:1]
        return reduce(partial(term, "otherwise"), [degree.narrow(among, wanted) for degree in tried])

    return degrees[0]._replace(narrow=narrow)


def unique_in(attributes: tuple[str, ...]) -> Condition:
    """Like no other object. Something that the speaker has in mind may be unique only among the candidates."""
    anywhere, among_these = one_of_a_kind(attributes), negated(sharing(attributes))

    def narrow(among: Term, wanted: int | None) -> Term:
        found = anywhere.narrow(among, None)
        return term("otherwise", found, among_these.narrow(among, None)) if wanted else found

    return Condition(narrow, Rank.COMPARES)


def sharing(attributes: tuple[str, ...], anchor: Phrase | None = None) -> Condition:
    """The same colour as `anchor`, or without one, as another of the candidates."""
    if anchor is None:
        names = " ".join(attributes)

        def narrow(among: Term, wanted: int | None) -> Term:
            if wanted and wanted > 1:
                return term("grouped", names, wanted, wanted, among)
            return term("twins", names, among, among)

        return Condition(narrow, Rank.COMPARES, True, attributes)
    found = SCENE
    if anchor.is_one and not anchor.other:
        one = anchor.the_one()
        for attribute in attributes:
            found = meet(found, term("same", attribute, one))
    else:
        found = term("twins", " ".join(attributes), SCENE, anchor.referents())
    return Condition(lambda among, _: meet(among, found), relates=True, shares=attributes, anchor=anchor)


def sharing_any(first: tuple[str, ...], last: str, anchor: Phrase) -> Condition:
    """The same colour, shape or size as `anchor`."""
    return reduce(either, [sharing((name,), anchor) for name in (*first, last)])._replace(relates=True)


def has_twin(twin: Phrase, attributes: tuple[str, ...] = ()) -> Condition:
    """As in "has another cube of the same colour". "A small twin" is the same in all but size."""
    return sharing(attributes or unnamed(twin), twin._replace(determiner="any"))


def unnamed(phrase: Phrase) -> tuple[str, ...]:
    named = {part.attribute for part in phrase.filters} - {"shape"}
    if any(condition.rank in (Rank.PREFERS, Rank.SIZES) for condition in phrase.conditions):  # "a smaller twin"
        named.add("size")
    return tuple(name for name in ATTRIBUTES if name not in named)


def twin_of(twin: Phrase, original: Phrase) -> Phrase:
    """ "A small version of the red cube"."""
    return twin.where(sharing(unnamed(twin), original))


def odd(first: str) -> Condition:
    """Unlike the others, in the attribute `first` if that singles one out. Several are each without a twin."""
    names = " ".join(dict.fromkeys((first, "shape", "color", "material", "size")))

    def narrow(among: Term, wanted: int | None) -> Term:
        return term("odd_one", names, among) if wanted == 1 else term("grouped", names, 1, 1, among)

    return Condition(narrow, Rank.COMPARES, True)


ODD = odd("shape")


def in_group_of(size: int, attributes: tuple[str, ...]) -> Condition:
    return Condition(lambda among, _: meet(among, term("grouped", " ".join(attributes), size, size, SCENE)))


def one_of_a_kind(attributes: tuple[str, ...]) -> Condition:
    return negated(sharing(attributes, THINGS._replace(determiner="any")))


def shaped(shapes: Sequence[str]) -> Condition:
    return reduce(either, [having([Filter("shape", shape)]) for shape in shapes])


def differing(attributes: tuple[str, ...], anchor: Phrase) -> Condition:
    if anchor.other and anchor.plural:  # "a different colour than the others"
        return negated(sharing(attributes))
    alike = term("union", sharing(attributes, anchor).narrow(SCENE, None), anchor.referents())
    return Condition(lambda among, _: term("difference", among, alike), relates=True)


def extreme(direction: str, place: int = 1) -> Condition:
    """The leftmost, the second largest, the two nearest; "the largest cubes" are all of that size."""
    direction = _FROM_THE_VIEWER.get(direction, direction)

    def narrow(among: Term, wanted: int | None) -> Term:
        if wanted is None and place == 1 and direction in ("large", "small"):
            return term("extreme_size", direction, among)
        return term("extreme", direction, place, wanted or 1, among)

    return Condition(narrow, Rank.SIZES if direction in ("large", "small") else Rank.PICKS)


def comparative(way: str) -> Condition:
    """ "The larger cube on the left" is the leftmost of the larger cubes."""
    return extreme(way)._replace(rank=Rank.PREFERS)


def at_side(side: str) -> Condition:
    """ "The cube on the left" is the leftmost; "cubes on the left" are those in that half."""

    def narrow(among: Term, wanted: int | None) -> Term:
        return extreme(side).narrow(among, wanted) if wanted else term("region", side, among)

    return Condition(narrow, Rank.PREFERS)


def placed(operation: str, anchor: Phrase) -> Condition:
    """nearest, between, hidden_by or hiding: the best fit if one object is meant, else all that fit."""
    anchors = anchor.referents()
    return Condition(lambda among, wanted: term(operation, wanted or 0, among, anchors), Rank.PREFERS, True, (), anchor)


def stacked(anchor: Phrase) -> Condition:
    """Every object stands on the ground, so none is on or under another."""
    anchors = anchor.referents()
    return Condition(lambda among, _: meet(among, term("difference", anchors, anchors)), relates=True)


def reflected_in(mirror: Phrase) -> Condition:
    """A metal object shows its neighbours."""
    mirrors = _metal(mirror.referents())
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


def extreme_of(direction: str, phrase: Phrase) -> Condition:
    """ "Farthest left of the cubes" is one of them, but "farthest left of the ball" is measured from it."""
    return (
        measured_from(direction, phrase)
        if phrase.is_one and direction in RELATIONS
        else both(being(phrase), extreme(direction))
    )


def with_nearby(other: Phrase, inverse: Callable[[Phrase], Condition]) -> Condition:
    """ "With a cube behind it"."""
    if any(condition.shares and not condition.anchor for condition in other.conditions):
        raise NotUnderstood("the same as what?")
    return inverse(other._replace(determiner=other.determiner or "any"))


def measured_from(direction: str, anchor: Phrase) -> Condition:
    """ "Nearest the ball", or "farthest left of the ball"."""
    if direction in _FROM_THE_VIEWER:
        return by_distance(direction, anchor)
    if direction not in RELATIONS:
        raise NotUnderstood("only a distance or a direction can be measured from an object")
    return both(related(direction, anchor), extreme(direction))


def isolated() -> Condition:
    return Condition(lambda among, wanted: term("farthest", wanted or 1, among, SCENE), Rank.PICKS)


def neighbouring() -> Condition:
    return Condition(lambda among, wanted: term("nearest", wanted or 0, among, among), Rank.PREFERS, mutual=True)


def mutually(way: str) -> Condition:
    """ "The two that are closest to each other"."""
    if way != "nearest":
        raise NotUnderstood('"each other" can follow only a word for nearness')
    return Condition(lambda among, wanted: term("nearest", wanted or 2, among, among), Rank.PICKS)


def sized_beyond(direction: str, anchor: Phrase) -> Condition:
    found = term("size_beyond", direction, anchor.referents())
    return Condition(lambda among, _: meet(among, found), relates=True)


def pair(first: Phrase, second: Phrase) -> Phrase:
    if alike := [c for c in second.conditions if c.shares and not c.anchor]:  # "the cube and the ball that match"
        sides = (
            first.objects(),
            second._replace(conditions=tuple(c for c in second.conditions if c is not alike[0])).objects(),
        )
        matched = term("union", *(term("twins", " ".join(alike[0].shares), *way) for way in (sides, sides[::-1])))
        return Phrase((Condition(lambda among, _: meet(among, matched)),), True, "the", members=(first, second))
    one = first.referents()  # in "the cube and the ball behind it", "it" is the cube
    found = term(
        "union", one, rewritten(second.referents(), lambda node: one if node is TOPIC and first is not IT else node)
    )
    return Phrase((Condition(lambda among, _: meet(among, found)),), True, "the", members=(first, second))


def contrasted(adjectives: tuple[Filter, ...], noun: Noun) -> tuple[Phrase, Phrase]:
    """The two things in "a red and a blue cube"."""
    named = {part.attribute for part in adjectives}
    shape = tuple(part for part in noun.filters if part.attribute == "shape" and "shape" not in named)
    return Phrase(filters=adjectives + shape, determiner="any"), from_noun(noun)._replace(determiner="any")


def either_kind(adjectives: tuple[Filter, ...], noun: Noun, joint: str = "and") -> Phrase:
    """ "Red and blue cubes" are cubes of either colour, but "red and shiny cubes" are both."""
    named = {part.attribute for part in adjectives}
    rivals = tuple(part for part in noun.filters if part.attribute in named)
    if not rivals and joint == "and":
        return Phrase(plural=noun.plural, filters=adjectives + noun.filters)
    rivals = rivals or noun.filters[:1]
    common = tuple(part for part in noun.filters if part not in rivals)
    return Phrase((either(having(adjectives), having(rivals)),), True, filters=common)
