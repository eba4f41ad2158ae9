"""What noun phrases and their modifiers mean."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from neuro_sym_vqa.english.semantics.filters import are_exclusive, filtered
from neuro_sym_vqa.english.semantics.quantities import Quantity, bounded
from neuro_sym_vqa.english.semantics.terms import FOCUS, SCENE, TOPIC, Term, alternatives, meet, term, unlikely
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood, Noun
from neuro_sym_vqa.logic.relations import HAVING
from neuro_sym_vqa.programs.terms import MANY
from neuro_sym_vqa.scene.words import nouns_for

if TYPE_CHECKING:
    from neuro_sym_vqa.english.semantics.relations import Link

_PARTIAL = ("no", "most", "half", "share")
"""Determiners that a question must make something of. They name no set of objects."""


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
    noun: bool = False
    article: str = ""
    """The one before its noun: "is a cube"."""
    denies: "Condition | None" = None
    """Of one object, it holds exactly if this does not."""
    link: "Link | None" = None
    each: "tuple[Link, Phrase] | None" = None
    """In "on every shelf", the link and the shelves. The sentence may be about each of them in turn."""
    with_other: "Callable[[Phrase], Condition] | None" = None
    """For "touching each other": gives the condition "touching" those things."""
    is_limit: bool = False
    """It forbids something, so it makes a rule even after "may": "at most two cartons"."""
    needs_a_wearer: bool = False
    from_the_viewer: bool = False
    """It is "nearest" or "farthest", and does not say from what."""
    any_part: "Condition | None" = None
    """For "with a hat and a vest", that either part holds. "Without a hat and a vest" may deny that."""

    @property
    def is_among_themselves(self) -> bool:
        return self.mutual or bool(self.shares and not self.anchor)

    @property
    def is_spread(self) -> bool:
        """Whether "a tag on every shelf" or "below each bottle" may give each its own tag."""
        return bool(self.each and (self.each[1].article == "each" or not self.each[0].is_order))

    def judged(self, phrase: "Phrase", found: Term) -> Term:
        """Return `found`, marked if this makes no sense of such things. A forklift wears no helmet and is no pallet."""
        noun = self.denies or self
        own, said = phrase.name, Phrase(filters=noun.filters).name if noun.noun else ""
        is_narrower = (
            own in nouns_for(said) - {said} or said in nouns_for(own) - {own} or (own == said and noun.filters[1:])
        )
        if own and said and not is_narrower:
            return unlikely(found) if self.denies else unlikely(found, own, said)
        is_inanimate = self.needs_a_wearer and own and nouns_for(own).isdisjoint(("person", "animal"))
        is_worn = (
            own and self.link and self.link.said in HAVING and "clothing" in nouns_for(own)
        )  # A hat holds nothing.
        return unlikely(found) if is_inanimate or is_worn else found


class Phrase(NamedTuple):
    """A noun phrase."""

    conditions: tuple[Condition, ...] = ()
    plural: bool = False
    determiner: str = ""
    """the, any, all, most, half, share, no, or none at all."""
    number: int | None = None
    other: bool = False
    filters: tuple[Filter, ...] = ()
    members: tuple["Phrase", ...] = ()
    """The parts of a list, such as "the cube and the ball"."""
    article: str = ""
    """The very word before the noun, where that matters: this, each, a, any or some."""
    exact: bool = False
    """Its number follows "only", or it begins with "both"."""
    quantity: Quantity | None = None
    """As in "at least three". With the determiner "share", it is a share of the things."""
    joint: str = "and"
    is_definite: bool = False
    """As in "all the cubes", which takes it for granted that there are some."""
    is_named: bool = False
    """It is a list of named objects."""

    @property
    def size(self) -> Quantity | None:
        """How many things an indefinite phrase speaks of, if it says."""
        if self.determiner in ("the", "share", "no"):
            return None
        return self.quantity or (None if self.number is None else bounded("==", self.number))

    @property
    def name(self) -> str:
        """What a named object is called."""
        return next((part.value for part in self.filters if part.everyday and part.attribute == "shape"), "")

    @property
    def likeness(self) -> Condition | None:
        """Its "of the same colour", if that does not say as what."""
        return next((c for c in self.conditions if c.shares and not c.anchor), None)

    @property
    def is_one(self) -> bool:
        """ "Cube" is "the cube" with a slip, but "wearing glasses" and "eating food" are complete."""
        is_bare = self.determiner == "" and not (self.everyday or self.quantity)
        return not self.plural and (self.determiner == "the" or is_bare)

    @property
    def everyday(self) -> bool:
        return self.is_named or any(part.everyday for part in self.filters)

    @property
    def whole(self) -> "Phrase":
        """The things of which the phrase means none, most, half or so many."""
        is_part = self.determiner in _PARTIAL or self.size
        return self._replace(determiner="any", number=None, quantity=None) if is_part else self

    def where(self, *conditions: Condition) -> "Phrase":
        if not conditions:
            return self
        members = tuple(member.where(*conditions) for member in self.members) if self.members else ()
        return self._replace(conditions=self.conditions + conditions, members=members)

    def without(self, condition: Condition) -> "Phrase":
        return self._replace(conditions=tuple(c for c in self.conditions if c is not condition))

    def narrow(self, among: Term, wanted: int | None) -> Term:
        if self.determiner in _PARTIAL or self.quantity:
            raise NotUnderstood(f'"{self.quantity or self.determiner}" cannot be used there')
        conditions = self.conditions
        if self.other:  # than the object in a relation, or else than the one just spoken of
            conditions = tuple(sharing(c.shares, IT) if c.shares and not c.anchor else c for c in conditions)
            if not any(condition.relates for condition in conditions):
                among = term("difference", among, TOPIC)
        elif among is SCENE and not conditions and (self.article == "this" or (self.is_one and not self.filters)):
            among = FOCUS
        found = narrow_by(conditions, filtered(among, self.filters), wanted)
        for condition in conditions if self.filters and self.filters[-1].everyday else ():
            found = condition.judged(self, found)
        return found

    def objects(self) -> Term:
        """Everything that fits the description. "The five cups" must be five."""
        if self.determiner == "the" and self.number:
            return term("exactly", self.number, self.narrow(SCENE, None if self.exact else self.number))
        return self.narrow(SCENE, None)

    def the_one(self) -> Term:
        return "unique", (), (self.narrow(SCENE, 1),)

    def referents(self) -> Term:
        """The set that the phrase speaks of. A singular one must fit exactly one object."""
        if self.other:
            return self._replace(other=False).objects()
        return self.the_one() if self.is_one else self.objects()


THING, THINGS = Phrase(), Phrase(plural=True)
THESE = Phrase((Condition(lambda among, _: meet(among, FOCUS)),), plural=True)
"""The things just spoken of, or else all."""
IT = Phrase((Condition(lambda among, _: meet(among, TOPIC)),), determiner="the")


def from_noun(noun: Noun) -> Phrase:
    return Phrase(plural=noun.plural, filters=noun.filters, article=noun.article)


def pointed_at(head: Phrase) -> Phrase:
    if head.article == "which":
        raise NotUnderstood('"which" cannot be used there')
    return head._replace(determiner="the", article="this")


def numbering(size: Quantity, phrase: Phrase) -> Phrase:
    if (size.least, size.most) == (1, MANY):  # "At least one" is "some".
        return phrase._replace(determiner="any", article="some")
    return phrase._replace(quantity=size, plural=True)


def the_most(noun: Noun) -> Phrase:
    """ "The most things are red"."""
    if noun.filters or not noun.plural:
        raise NotUnderstood("attributes do not come in degrees")
    return THINGS._replace(determiner="most")


def narrow_by(conditions: Sequence[Condition], among: Term, wanted: int | None) -> Term:
    ordered = sorted(conditions, key=lambda condition: condition.rank) if conditions[1:] else conditions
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
        named = phrase.filters if phrase.name else ()
        return Condition(
            lambda among, _: meet(among, phrase.narrow(SCENE, 1)), filters=named, noun=bool(named), article="the"
        )
    return Condition(
        lambda among, _: meet(among, phrase.objects()), filters=phrase.filters, noun=True, article=phrase.article
    )


def one_of(phrase: Phrase) -> Condition:
    """ "In the red things" can mean among them, but "in the zones" cannot."""
    if phrase.name:
        raise NotUnderstood(f'it is unclear what "in" or "among" says of "{phrase.name}"')
    return being(phrase)


def conjoined(first: Condition, second: Condition) -> Condition:
    """ "Red and blue" is both, but "cubes and balls" can only be either."""
    if (first.noun or second.noun) and any(are_exclusive(a, b) for a in first.filters for b in second.filters):
        return either(first, second)._replace(filters=first.filters + second.filters, noun=True)
    return both(first, second)


def both(*parts: Condition) -> Condition:
    shares = sum((part.shares for part in parts), ()) if all(p.shares and not p.anchor for p in parts) else ()
    rank, relates = max(part.rank for part in parts), any(part.relates for part in parts)
    found = Condition(lambda among, wanted: _mixed(parts, narrow_by(parts, among, wanted)), rank, relates, shares)
    return found._replace(is_limit=all(part.is_limit for part in parts), mutual=any(part.mutual for part in parts))


def either(first: Condition, second: Condition) -> Condition:
    def narrow(among: Term, wanted: int | None) -> Term:
        return _mixed((first, second), term("union", first.narrow(among, wanted), second.narrow(among, wanted)))

    found = Condition(narrow, mutual=first.mutual or second.mutual)
    return (
        found._replace(noun=True, filters=first.filters)
        if first.noun and first.filters[-1:] and first.filters[-1].everyday
        else found
    )


def _mixed(parts: Sequence[Condition], found: Term) -> Term:
    """What is "near a forklift or a pallet" is hardly meant to be a pallet."""
    later = (part.denies or part for part in parts[1:])
    is_named = (part.noun and any(own.everyday for own in part.filters) for part in later)
    return unlikely(found) if not parts[0].noun and any(is_named) else found


def doubted(condition: Condition) -> Condition:
    return condition._replace(narrow=lambda among, wanted: unlikely(condition.narrow(among, wanted)))


def of_just_these(condition: Condition) -> Condition:
    """ "A pallet that every barrel is on" is one pallet for them all."""
    return condition._replace(each=None) if condition.each else condition


def of_a_person(condition: Condition) -> Condition:
    """What follows "who" is said of a person or an animal."""
    return of_just_these(condition)._replace(needs_a_wearer=True)


def negated(condition: Condition) -> Condition:
    def narrow(among: Term, _: int | None) -> Term:
        rest = term("difference", among, condition.narrow(among, None))
        if condition.any_part:
            return alternatives(rest, term("difference", among, condition.any_part.narrow(among, None)))
        if condition.shares and condition.anchor and condition.anchor.is_one and not condition.anchor.other:
            return term("difference", rest, condition.anchor.referents())  # a ball is the same colour as itself
        return rest

    other = condition.with_other
    return Condition(
        narrow,
        min(condition.rank, Rank.COMPARES),
        mutual=condition.mutual,
        denies=condition,
        link=condition.link,
        with_other=other and (lambda phrase: negated(other(phrase))),
        needs_a_wearer=condition.needs_a_wearer,
    )


def being_only(phrase: Phrase) -> Condition:
    """In "which cube is the only red one?", it need be alone only among the candidates."""

    def narrow(among: Term, wanted: int | None) -> Term:
        found = meet(among, term("sole", phrase.objects()))
        return term("otherwise", found, term("sole", meet(among, phrase.objects()))) if wanted else found

    return Condition(narrow)


def sharing(attributes: tuple[str, ...], anchor: Phrase | None = None) -> Condition:
    """The same colour as `anchor`, or without one, as another of the candidates."""
    if anchor and anchor.determiner == "no":
        return negated(sharing(attributes, anchor.whole))
    if anchor is None:
        names = " ".join(attributes)

        def narrow(among: Term, wanted: int | None) -> Term:
            if wanted and wanted > 1:
                return term("grouped", names, wanted, wanted, among)
            return term("same", names, among, among)

        return Condition(narrow, Rank.COMPARES, True, attributes)
    found = SCENE
    if anchor.is_one and not anchor.other:
        one = anchor.the_one()
        for attribute in attributes:
            found = meet(found, term("same", attribute, one))
    else:
        found = term("same", " ".join(attributes), SCENE, anchor.referents())
    return Condition(lambda among, _: meet(among, found), relates=True, shares=attributes, anchor=anchor)


def shaped(shapes: Sequence[str]) -> Condition:
    return reduce(either, [having([Filter("shape", shape)]) for shape in shapes])


def contrasted(adjectives: tuple[Filter, ...], noun: Noun) -> tuple[Phrase, Phrase]:
    """The two things in "a red and a blue cube"."""
    named = {part.attribute for part in adjectives}
    shape = tuple(part for part in noun.filters if part.attribute == "shape" and "shape" not in named)
    return Phrase(filters=adjectives + shape, determiner="any"), from_noun(noun)._replace(determiner="any")


def either_kind(adjectives: tuple[Filter, ...], noun: Noun, joint: str = "and") -> Phrase:
    """ "Red and blue cubes" are cubes of either colour, but "red and shiny cubes" are both."""
    named = {part.attribute for part in adjectives}
    rivals = tuple(part for part in noun.filters if part.attribute in named)
    if joint == "and" and (not rivals or (adjectives[0].everyday and not noun.plural)):
        return Phrase(plural=noun.plural, filters=adjectives + noun.filters)
    rivals = rivals or noun.filters[:1]
    common = tuple(part for part in noun.filters if part not in rivals)
    listed = [part._replace(everyday=False) for part in adjectives]  # so that they exclude each other
    return Phrase((either(having(listed), having(rivals)),), True, filters=common)
