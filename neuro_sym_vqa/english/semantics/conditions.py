"""Simple predicates, such as "red", "a cube" and "the same colour", and their conjunction, disjunction and negation."""

from collections.abc import Sequence
from functools import reduce

from neuro_sym_vqa.english.semantics.descriptions import (
    Condition,
    NounPhrase,
    Precedence,
    apply_conditions,
    same_as_anchor,
)
from neuro_sym_vqa.english.semantics.filters import apply_filters, are_exclusive
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, alternatives, intersect, term, unlikely
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood


def with_values(filters: Sequence[Filter]) -> Condition:
    """Return the condition of having the given attribute values: "is small and red"."""
    return Condition(lambda candidates, _: apply_filters(candidates, filters), filters=tuple(filters))


def with_any_shape(shapes: Sequence[str]) -> Condition:
    """Return the condition of having one of the shapes. "Is curved" allows a sphere or a cylinder."""
    return reduce(disjoin, [with_values([Filter("shape", shape)]) for shape in shapes])


def predicate_nominal(phrase: NounPhrase) -> Condition:
    """Return a noun phrase as a predicate: "is a red cube", "is the largest thing"."""
    if phrase.determiner == "the" and not phrase.plural:
        filters = phrase.filters if phrase.name else ()
        return Condition(
            lambda candidates, _: intersect(candidates, phrase.select(SCENE, 1)),
            filters=filters,
            is_nominal=bool(filters),
            article="the",
        )
    return Condition(
        lambda candidates, _: intersect(candidates, phrase.objects()),
        filters=phrase.filters,
        is_nominal=True,
        article=phrase.article,
    )


def member_of(phrase: NounPhrase) -> Condition:
    """Return the condition "among the red things". "In the zones" cannot mean that, so named objects are refused."""
    if phrase.name:
        raise NotUnderstood(f'it is unclear what "in" or "among" says of "{phrase.name}"')
    return predicate_nominal(phrase)


def the_only(phrase: NounPhrase) -> Condition:
    """Return the condition "is the only red one".

    In "Which cube is the only red one?", it is enough to be the only one among the candidates.
    """

    def select(candidates: Term, expected: int | None) -> Term:
        alone_in_scene = intersect(candidates, term("sole", phrase.objects()))
        if not expected:
            return alone_in_scene
        alone_among_candidates = term("sole", intersect(candidates, phrase.objects()))
        return term("otherwise", alone_in_scene, alone_among_candidates)

    return Condition(select)


def same_values(attributes: tuple[str, ...], anchor: NounPhrase | None = None) -> Condition:
    """Return the condition "the same colour as the cube". Without an anchor, it means as another of the candidates."""
    if anchor and anchor.determiner == "no":
        return negate(same_values(attributes, anchor.restrictor))
    if anchor:
        return same_as_anchor(attributes, anchor)
    names = " ".join(attributes)

    def select(candidates: Term, expected: int | None) -> Term:
        if expected and expected > 1:
            return term("grouped", names, expected, expected, candidates)
        return term("same", names, candidates, candidates)

    return Condition(select, Precedence.COMPARISON, is_relational=True, same_attributes=attributes)


def conjoin(*parts: Condition) -> Condition:
    """Return the condition that all the parts hold: "red and left of the ball"."""

    def select(candidates: Term, expected: int | None) -> Term:
        return _mark_if_mismatched(parts, apply_conditions(parts, candidates, expected))

    all_are_sameness = all(part.is_unanchored_sameness for part in parts)
    return Condition(
        select,
        max(part.precedence for part in parts),
        is_relational=any(part.is_relational for part in parts),
        same_attributes=sum((part.same_attributes for part in parts), ()) if all_are_sameness else (),
        is_reciprocal=any(part.is_reciprocal for part in parts),
        is_limit=all(part.is_limit for part in parts),
    )


def disjoin(first: Condition, second: Condition) -> Condition:
    """Return the condition that either part holds: "red or small"."""

    def select(candidates: Term, expected: int | None) -> Term:
        union = term("union", first.select(candidates, expected), second.select(candidates, expected))
        return _mark_if_mismatched((first, second), union)

    disjunction = Condition(select, is_reciprocal=first.is_reciprocal or second.is_reciprocal)
    if first.is_nominal and first.filters and first.filters[-1].everyday:
        return disjunction._replace(is_nominal=True, filters=first.filters)
    return disjunction


def join_with_and(first: Condition, second: Condition) -> Condition:
    """Return what "and" means between two predicates. "Red and small" is both, but "cubes and balls" is either."""
    has_noun = first.is_nominal or second.is_nominal
    if has_noun and any(are_exclusive(left, right) for left in first.filters for right in second.filters):
        return disjoin(first, second)._replace(filters=first.filters + second.filters, is_nominal=True)
    return conjoin(first, second)


def _mark_if_mismatched(parts: Sequence[Condition], objects: Term) -> Term:
    """Mark a noun coordinated with another kind of predicate. What is "near a forklift or a pallet" is no pallet."""
    first, *rest = parts
    if first.is_nominal:
        return objects
    for part in rest:
        affirmed = part.negation_of or part
        if affirmed.is_nominal and any(value.everyday for value in affirmed.filters):
            return unlikely(objects)
    return objects


def negate(condition: Condition) -> Condition:
    """Return the condition that another does not hold: "not red"."""
    anchor = condition.anchor
    with_partner = condition.with_partner

    def select(candidates: Term, _: int | None) -> Term:
        rest = term("difference", candidates, condition.select(candidates, None))
        if condition.as_disjunction:
            with_neither = term("difference", candidates, condition.as_disjunction.select(candidates, None))
            return alternatives(rest, with_neither)
        if condition.same_attributes and anchor and anchor.is_definite_singular and not anchor.other:
            return term("difference", rest, anchor.referents())  # A ball is the same colour as itself.
        return rest

    return Condition(
        select,
        min(condition.precedence, Precedence.COMPARISON),
        is_reciprocal=condition.is_reciprocal,
        negation_of=condition,
        link=condition.link,
        with_partner=with_partner and (lambda partner: negate(with_partner(partner))),
        needs_animate_subject=condition.needs_animate_subject,
    )


def mark_unlikely(condition: Condition) -> Condition:
    """Return the condition, marked so that the parser prefers a reading without it."""
    return condition._replace(select=lambda candidates, expected: unlikely(condition.select(candidates, expected)))


def relative_clause(condition: Condition) -> Condition:
    """Return a condition as a relative clause, out of which no quantifier takes scope.

    "A pallet that every barrel is on" is one pallet for them all.
    """
    return condition._replace(universal=None) if condition.universal else condition


def who_clause(condition: Condition) -> Condition:
    """Return a condition as a relative clause with "who", which is said of a person or an animal."""
    return relative_clause(condition)._replace(needs_animate_subject=True)
