"""What noun phrases and their modifiers mean."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from neuro_sym_vqa.language.terms import SCENE, TOPIC, Term, meet, term
from neuro_sym_vqa.language.tokens import Filter, NotUnderstood, Noun


class Condition(NamedTuple):
    """Something that is said of objects: "red", "left of the cube", "largest"."""

    narrow: Callable[[Term, int | None], Term]
    """Gets the candidates, and how many objects the speaker has in mind if that is known."""
    ranks: bool = False
    """It compares the candidates with each other, so it applies after the rest."""
    relates: bool = False
    """It is about another object, so "other" adds nothing to it."""
    shares: tuple[str, ...] = ()
    """The attributes in "the same colour [as ...]"."""
    anchor: "Phrase | None" = None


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
        return narrow_by(conditions, filtered(among, self.filters), wanted)

    def objects(self) -> Term:
        """Everything that fits the description."""
        return self.narrow(SCENE, self.number if self.determiner == "the" else None)

    def the_one(self) -> Term:
        return "unique", (), (self.narrow(SCENE, 1),)

    def referents(self) -> Term:
        """The set that the phrase speaks of. A singular one must fit exactly one object."""
        phrase = self._replace(other=False)
        return term("only", phrase.the_one()) if self.is_one and not self.other else phrase.objects()


IT = Phrase((Condition(lambda among, _: meet(among, TOPIC)),), determiner="the")


def from_noun(noun: Noun) -> Phrase:
    return Phrase(plural=noun.plural, filters=noun.filters)


def filtered(among: Term, filters: Sequence[Filter]) -> Term:
    for attribute, value, negated in filters:
        fitting: Term = ("filter", (attribute, value), (among,))
        among = term("difference", among, fitting) if negated else fitting
    return among


def narrow_by(conditions: Sequence[Condition], among: Term, wanted: int | None) -> Term:
    for condition in sorted(conditions, key=lambda condition: condition.ranks):
        among = condition.narrow(among, wanted)
    return among


def having(filters: Sequence[Filter]) -> Condition:
    return Condition(lambda among, _: filtered(among, filters))


def being(phrase: Phrase) -> Condition:
    """As in "is a red cube" or "is the largest thing"."""
    if phrase.determiner == "the" and not phrase.plural:
        return Condition(lambda among, _: meet(among, phrase.narrow(SCENE, 1)))
    return Condition(lambda among, _: meet(among, phrase.objects()))


def both(*parts: Condition) -> Condition:
    shares = sum((part.shares for part in parts), ()) if all(p.shares and not p.anchor for p in parts) else ()
    ranks, relates = any(part.ranks for part in parts), any(part.relates for part in parts)
    return Condition(lambda among, wanted: narrow_by(parts, among, wanted), ranks, relates, shares)


def either(first: Condition, second: Condition) -> Condition:
    return Condition(lambda among, n: term("union", first.narrow(among, n), second.narrow(among, n)))


def negated(condition: Condition) -> Condition:
    def narrow(among: Term, _: int | None) -> Term:
        return term("difference", among, condition.narrow(among, None))

    return Condition(narrow, condition.ranks)


def related(relation: str, anchor: Phrase) -> Condition:
    if anchor.is_one and not anchor.other:
        found = term("relate", relation, anchor.the_one())
    else:
        found = term(
            "relate_all" if anchor.determiner in ("the", "all") else "relate_any",
            relation,
            anchor.referents(),
        )
    return Condition(lambda among, _: meet(among, found), relates=True)


def sharing(attributes: tuple[str, ...], anchor: Phrase | None = None) -> Condition:
    """The same colour as `anchor`, or without one, as another of the candidates."""
    if anchor is None:
        return Condition(lambda among, _: term("twins", " ".join(attributes), among, among), True, True, attributes)
    found = SCENE
    if anchor.is_one and not anchor.other:
        one = anchor.the_one()
        for attribute in attributes:
            found = meet(found, term("same", attribute, one))
    else:
        found = term("twins", " ".join(attributes), SCENE, anchor.referents())
    return Condition(lambda among, _: meet(among, found), relates=True, shares=attributes, anchor=anchor)


def has_twin(noun: Noun, attributes: tuple[str, ...]) -> Condition:
    """As in "has another cube of the same colour"."""
    return sharing(attributes, from_noun(noun)._replace(determiner="any"))


def differing(attributes: tuple[str, ...], anchor: Phrase) -> Condition:
    if anchor.other and anchor.plural:  # "a different colour than the others"
        return negated(sharing(attributes))
    alike = term("union", sharing(attributes, anchor).narrow(SCENE, None), anchor.referents())
    return Condition(lambda among, _: term("difference", among, alike), relates=True)


def extreme(direction: str, place: int = 1) -> Condition:
    """The leftmost, the second largest, the two nearest; "the largest cubes" are all of that size."""

    def narrow(among: Term, wanted: int | None) -> Term:
        if wanted is None and place == 1 and direction in ("large", "small"):
            return term("extreme_size", direction, among)
        return term("extreme", direction, place, wanted or 1, among)

    return Condition(narrow, ranks=True)


def at_side(side: str) -> Condition:
    """ "The cube on the left" is the leftmost; "cubes on the left" are those in that half."""

    def narrow(among: Term, wanted: int | None) -> Term:
        return extreme(side).narrow(among, wanted) if wanted else term("region", side, among)

    return Condition(narrow, ranks=True)


def placed(operation: str, anchor: Phrase) -> Condition:
    """nearest, between, hidden_by or hiding: the best fit if one object is meant, else all that fit."""
    anchors = anchor.referents()
    return Condition(lambda among, wanted: term(operation, wanted or 0, among, anchors), True, True)


def by_distance(operation: str, anchor: Phrase) -> Condition:
    anchors = anchor.referents()
    return Condition(lambda among, wanted: term(operation, wanted or 1, among, anchors), True, True)


def closest_to(direction: str, head: Phrase, anchor: Phrase) -> Phrase:
    """In "the closest cube to the ball", the word for "most in front" is about distance."""
    if direction != "front":
        raise NotUnderstood('only "closest" can be followed by "to"')
    return head.where(by_distance("nearest", anchor))


def isolated() -> Condition:
    return Condition(lambda among, wanted: term("farthest", wanted or 1, among, SCENE), ranks=True)


def neighbouring() -> Condition:
    return Condition(lambda among, wanted: term("nearest", wanted or 0, among, among), ranks=True)


def sized_beyond(direction: str, anchor: Phrase) -> Condition:
    found = term("size_beyond", direction, anchor.referents())
    return Condition(lambda among, _: meet(among, found), relates=True)


def pair(first: Phrase, second: Phrase) -> Phrase:
    found = term("union", first.referents(), second.referents())
    return Phrase((Condition(lambda among, _: meet(among, found)),), True, "the", members=(first, second))


def either_kind(adjectives: tuple[Filter, ...], noun: Noun, joint: str = "and") -> Phrase:
    """ "Red and blue cubes" are cubes of either colour, but "red and shiny cubes" are both."""
    named = {part.attribute for part in adjectives}
    rivals = tuple(part for part in noun.filters if part.attribute in named)
    if not rivals and joint == "and":
        return Phrase(plural=noun.plural, filters=adjectives + noun.filters)
    rivals = rivals or noun.filters[:1]
    common = tuple(part for part in noun.filters if part not in rivals)
    return Phrase((either(having(adjectives), having(rivals)),), True, filters=common)
