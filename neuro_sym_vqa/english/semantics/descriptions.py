"""The two types that describe objects: `Condition` (a predicate) and `NounPhrase`.

Neither is a term yet, because what it selects depends on where it is used. "On the left" picks the leftmost object in
"the cube on the left", and half of the scene in "cubes on the left". So each has a `select`, which takes a term for the
candidates and the number of objects that the speaker has in mind, and returns a term for the objects that fit.

Two words recur in this package. An *anchor* is the object at the other end of a relation: the ball in "left of the
ball". A *named* object has a class name such as "forklift", unlike CLEVR's, which have only attributes. The grammar
calls the attribute that a noun gives "shape" for both.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from neuro_sym_vqa.english.semantics.filters import apply_filters
from neuro_sym_vqa.english.semantics.quantities import Quantity, bounded
from neuro_sym_vqa.english.semantics.terms import FOCUS, SCENE, TOPIC, Term, intersect, term, unlikely
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood
from neuro_sym_vqa.logic.relations import HAVING
from neuro_sym_vqa.scene.words import nouns_for

if TYPE_CHECKING:
    from neuro_sym_vqa.english.semantics.relations import Link

_NON_REFERRING_DETERMINERS = ("no", "most", "half", "proportion")
"""Determiners that pick out no set of objects, so that the sentence around the phrase must interpret them."""


class Precedence(IntEnum):
    """The order in which a noun's conditions apply. Of those above COMPARISON, only the last picks the referent."""

    FILTER = 0
    """It holds of an object whatever the other candidates are: "red", "left of the cube"."""
    COMPARISON = 1
    """It depends on what the other candidates are: "of the same colour"."""
    PREFERENCE = 2
    """Several objects may fit it, some better than others: "on the left", "next to the cube"."""
    SIZE = 3
    """It is a superlative of size or number: "largest", "with the most bottles"."""
    POSITION = 4
    """It is a superlative of position: "leftmost", "closest to the cube"."""


class Condition(NamedTuple):
    """A predicate of objects: "red", "left of the cube", "largest".

    `select` is its meaning. The other fields record how it was worded, for constructions that depend on that.
    """

    select: Callable[[Term, int | None], Term]
    """Takes the candidates and the expected number of referents (None if unknown), and returns those that fit."""
    precedence: Precedence = Precedence.FILTER
    is_relational: bool = False
    """It compares an object with another, so "other" before the noun adds nothing."""
    same_attributes: tuple[str, ...] = ()
    """The attributes in "the same colour and size [as ...]"."""
    anchor: "NounPhrase | None" = None
    """The phrase at the other end of its relation: "the cube" in "left of the cube"."""
    is_reciprocal: bool = False
    """It holds between the objects of which it is said: "next to each other"."""
    filters: tuple[Filter, ...] = ()
    """The values that it names: "red cubes"."""
    is_nominal: bool = False
    """It is a noun phrase used as a predicate: "is a cube"."""
    article: str = ""
    """The article of a nominal predicate."""
    negation_of: "Condition | None" = None
    """The condition that it negates. Of any one object, exactly one of the two holds."""
    link: "Link | None" = None
    """Its relation, if it has one."""
    universal: "tuple[Link, NounPhrase] | None" = None
    """In "on every shelf", the link and the shelves. The quantifier may take scope over the whole sentence."""
    with_partner: "Callable[[NounPhrase], Condition] | None" = None
    """For a reciprocal such as "touching each other", makes the condition "touching" some given objects."""
    is_limit: bool = False
    """It forbids something, so it makes a rule even after "may": "at most two cartons"."""
    needs_animate_subject: bool = False
    """It makes sense only of a person or an animal: "wearing a helmet", "who is in the zone"."""
    is_from_viewer: bool = False
    """It is "nearest" or "farthest", and does not say from what."""
    as_disjunction: "Condition | None" = None
    """For "with a hat and a vest", that either part holds. "Without a hat and a vest" may negate this instead."""

    @property
    def is_unanchored_sameness(self) -> bool:
        """Whether it is "the same colour" with no "as ...", so that the objects are compared with each other."""
        return bool(self.same_attributes and not self.anchor)

    @property
    def is_collective(self) -> bool:
        """Whether it is said of a group rather than of each member: "touch each other", "are the same colour"."""
        return self.is_reciprocal or self.is_unanchored_sameness

    @property
    def is_distributive(self) -> bool:
        """Whether its anchor may take wide scope, so that "a tag on every shelf" gives each shelf its own tag."""
        if self.universal is None:
            return False
        link, anchors = self.universal
        return anchors.article == "each" or not link.is_ordering

    def mark_if_implausible(self, subject: "NounPhrase", objects: Term) -> Term:
        """Return `objects`, marked as unlikely if this condition makes no sense of the subject.

        A forklift is no pallet and wears no helmet, and a hat holds nothing.
        """
        subject_name = subject.name
        if not subject_name:
            return objects
        affirmed = self.negation_of or self
        predicate_name = NounPhrase(filters=affirmed.filters).name if affirmed.is_nominal else ""
        if predicate_name:
            is_hypernym = subject_name in nouns_for(predicate_name) - {predicate_name}
            is_hyponym = predicate_name in nouns_for(subject_name) - {subject_name}
            adds_adjectives = subject_name == predicate_name and len(affirmed.filters) > 1
            if not (is_hypernym or is_hyponym or adds_adjectives):
                return unlikely(objects) if self.negation_of else unlikely(objects, subject_name, predicate_name)
        is_inanimate = self.needs_animate_subject and nouns_for(subject_name).isdisjoint(("person", "animal"))
        is_clothing_as_owner = self.link and self.link.name in HAVING and "clothing" in nouns_for(subject_name)
        return unlikely(objects) if is_inanimate or is_clothing_as_owner else objects


class NounPhrase(NamedTuple):
    """A noun with its adjectives, modifiers and determiner: "every red cube left of the ball"."""

    conditions: tuple[Condition, ...] = ()
    """Its modifiers, other than plain adjectives."""
    plural: bool = False
    determiner: str = ""
    """One of "the", "any", "all", "most", "half", "proportion" and "no", or "" if it has none.

    "bare" stands for adjectives whose noun is elided, as "blue" in "more red cubes than blue".
    """
    number: int | None = None
    """Its numeral: "three cubes"."""
    other: bool = False
    """It has the word "other"."""
    filters: tuple[Filter, ...] = ()
    """Its adjectives, and then its noun."""
    members: tuple["NounPhrase", ...] = ()
    """The conjuncts of a list, such as "the cube and the ball"."""
    article: str = ""
    """The very word before the noun, where that matters: "this", "each", "a", "any" or "some"."""
    exact: bool = False
    """Its number follows "only" or "all", or it begins with "both"."""
    quantity: Quantity | None = None
    """Its bounds: "at least three". With the determiner "proportion", they are fractions: "at least half"."""
    conjunction: str = "and"
    """The "and" or "or" between its members."""
    is_definite: bool = False
    """It is like "all the cubes" or "half of the cubes", which presupposes that there are some."""
    lists_named_objects: bool = False
    """It is a list of named objects that has been merged into one description."""

    @property
    def cardinality(self) -> Quantity | None:
        """How many objects an indefinite phrase speaks of, if it says: "three cubes", "at least two balls"."""
        if self.determiner in ("the", "proportion", "no"):
            return None
        return self.quantity or (None if self.number is None else bounded("==", self.number))

    @property
    def name(self) -> str:
        """The noun of a named object, or "" if it has none."""
        return next((part.value for part in self.filters if part.everyday and part.attribute == "shape"), "")

    @property
    def unanchored_sameness(self) -> Condition | None:
        """Its modifier "of the same colour", if it has one that does not say as what."""
        return next((condition for condition in self.conditions if condition.is_unanchored_sameness), None)

    @property
    def is_definite_singular(self) -> bool:
        """Whether it refers to exactly one object.

        A bare "cube" is taken for "the cube" with a slip, but "wearing glasses" and "eating food" need no article.
        """
        lacks_its_article = self.determiner == "" and not (self.is_named or self.quantity)
        return not self.plural and (self.determiner == "the" or lacks_its_article)

    @property
    def is_named(self) -> bool:
        """Whether it describes named objects."""
        return self.lists_named_objects or any(part.everyday for part in self.filters)

    @property
    def restrictor(self) -> "NounPhrase":
        """The phrase without its quantifier: the cubes of which "no cubes" or "three cubes" means so many."""
        is_quantified = self.determiner in _NON_REFERRING_DETERMINERS or self.cardinality
        return self._replace(determiner="any", number=None, quantity=None) if is_quantified else self

    @property
    def conjuncts(self) -> tuple["NounPhrase", ...]:
        """The members of a list, or else the phrase alone."""
        return self.members or (self,)

    def where(self, *conditions: Condition) -> "NounPhrase":
        """Return the phrase with more modifiers. In a list, each member gets them too."""
        if not conditions:
            return self
        members = tuple(member.where(*conditions) for member in self.members) if self.members else ()
        return self._replace(conditions=self.conditions + conditions, members=members)

    def without(self, condition: Condition) -> "NounPhrase":
        """Return the phrase without one of its modifiers."""
        return self._replace(conditions=tuple(kept for kept in self.conditions if kept is not condition))

    def select(self, candidates: Term, expected: int | None) -> Term:
        """Return the candidates that fit. `expected` is how many the speaker has in mind, or None if unknown."""
        if self.determiner in _NON_REFERRING_DETERMINERS or self.quantity:
            raise NotUnderstood(f'"{self.quantity or self.determiner}" cannot be used there')
        conditions = self.conditions
        if self.other:  # It means other than a relation's anchor, or else other than the object just spoken of.
            conditions = tuple(
                same_as_anchor(condition.same_attributes, IT) if condition.is_unanchored_sameness else condition
                for condition in conditions
            )
            if not any(condition.is_relational for condition in conditions):
                candidates = term("difference", candidates, TOPIC)
        elif candidates is SCENE and not conditions and self._may_be_anaphoric:
            candidates = FOCUS
        objects = apply_conditions(conditions, apply_filters(candidates, self.filters), expected)
        if self.filters and self.filters[-1].everyday:
            for condition in conditions:
                objects = condition.mark_if_implausible(self, objects)
        return objects

    @property
    def _may_be_anaphoric(self) -> bool:
        """Whether it is like "this cube" or "the thing", which refer to the topic if there is one."""
        return self.article == "this" or (self.is_definite_singular and not self.filters)

    def objects(self) -> Term:
        """Return everything in the scene that fits. "The five cups" presupposes that there are five."""
        if self.determiner == "the" and self.number:
            return term("exactly", self.number, self.select(SCENE, None if self.exact else self.number))
        return self.select(SCENE, None)

    def unique_object(self) -> Term:
        """Return the one object that fits, presupposing that there is exactly one."""
        return "unique", (), (self.select(SCENE, 1),)

    def referents(self) -> Term:
        """Return the objects that the phrase refers to: the unique one if it is a definite singular, or else all."""
        if self.other:
            return self._replace(other=False).objects()
        return self.unique_object() if self.is_definite_singular else self.objects()


def in_set(objects: Term) -> Condition:
    """Return the condition of being one of the given objects."""
    return Condition(lambda candidates, _: intersect(candidates, objects))


THING = NounPhrase()
THINGS = NounPhrase(plural=True)
THESE = NounPhrase((in_set(FOCUS),), plural=True)
"""The things just spoken of, or else all things."""
IT = NounPhrase((in_set(TOPIC),), determiner="the")
THEY = IT._replace(plural=True)


def apply_conditions(conditions: Sequence[Condition], candidates: Term, expected: int | None) -> Term:
    """Return the candidates that fit all the conditions, applied in order of precedence.

    Only the last of several preferences and superlatives narrows the candidates to the expected number.
    """
    ordered = sorted(conditions, key=lambda condition: condition.precedence) if len(conditions) > 1 else conditions
    for condition in ordered:
        if not expected or condition.precedence <= Precedence.COMPARISON or condition is ordered[-1]:
            candidates = condition.select(candidates, expected)
        elif condition.precedence is Precedence.PREFERENCE:  # Keep all that fit it well, or failing that the best.
            candidates = term("otherwise", condition.select(candidates, None), condition.select(candidates, expected))
        else:
            candidates = condition.select(candidates, None)
    return candidates


def same_as_anchor(attributes: tuple[str, ...], anchor: NounPhrase) -> Condition:
    """Return the condition "the same colour and size as the cube", for an anchor that is not negated."""
    if anchor.is_definite_singular and not anchor.other:
        anchor_object = anchor.unique_object()
        matches = SCENE
        for attribute in attributes:
            matches = intersect(matches, term("same", attribute, anchor_object))
    else:
        matches = term("same", " ".join(attributes), SCENE, anchor.referents())
    return Condition(
        lambda candidates, _: intersect(candidates, matches),
        is_relational=True,
        same_attributes=attributes,
        anchor=anchor,
    )
