"""Coordinated noun phrases: "a dog, a cat or a horse", "no people or cars", "the cube and the ball"."""

from functools import partial, reduce
from typing import NamedTuple

from neuro_sym_vqa.english.semantics.conditions import disjoin, predicate_nominal
from neuro_sym_vqa.english.semantics.descriptions import IT, THINGS, Condition, NounPhrase, in_set
from neuro_sym_vqa.english.semantics.filters import apply_filters
from neuro_sym_vqa.english.semantics.terms import TOPIC, Term, alternatives, intersect, rewrite, term, unlikely
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.relations import HAVING

_UNCLEAR_GROUPING = 'it is unclear how "and" and "or" are grouped'


class PhraseList(NamedTuple):
    """A list of noun phrases as it is worded, before any determiner or modifier is distributed over it."""

    conjunction: str
    """Either "and" or "or"."""
    members: tuple[NounPhrase, ...]


def list_of_two(conjunction: str, first: NounPhrase, second: NounPhrase) -> PhraseList:
    """Return the list "a cube and a ball", or "a cube or a ball"."""
    return PhraseList(conjunction, (first, second))


def prepend(conjunction: str | None, first: NounPhrase, rest: PhraseList) -> PhraseList:
    """Return a list with one more member in front. `conjunction` is None if only a comma, or nothing, follows it."""
    if conjunction == "and" and rest.conjunction == "or" and rest.members[0].determiner == "no":
        return list_of_two("and", first, coordinate(rest))  # "cups and no plates or bowls"
    if conjunction not in (None, rest.conjunction):
        raise NotUnderstood(_UNCLEAR_GROUPING)
    return PhraseList(rest.conjunction, (first, *rest.members))


def any_of(phrases: tuple[NounPhrase, ...]) -> NounPhrase:
    """Return one plural phrase for the objects that fit any of the descriptions: "cats or dogs"."""
    if any(phrase.cardinality or phrase.determiner not in ("", "the", "bare") for phrase in phrases):
        raise NotUnderstood("things that have numbers or articles of their own cannot be counted together")
    fits_any = reduce(disjoin, map(predicate_nominal, phrases))
    return THINGS.where(fits_any)._replace(lists_named_objects=phrases[0].is_named)


def coordinate(phrases: PhraseList) -> NounPhrase:
    """Return a list as one phrase. A determiner on its first member alone applies to all: "no people or cars"."""
    conjunction = phrases.conjunction
    first, *rest = phrases.members
    if first.quantity:  # "at least two cups and three plates"
        _refuse_unbounded_number(rest)
    if any(member.determiner or member.cardinality for member in rest):
        return _group(conjunction, (first, *rest))
    rest = [_with_adjectives_of(first, member) for member in rest]
    if first.determiner == "no" or first.cardinality:
        all_are_plural = first.plural and all(member.plural for member in rest)
        if first.cardinality and conjunction == "and" and not all_are_plural:
            return _group(conjunction, (first, *rest))  # "two cups and food"
        unquantified = first._replace(determiner="", number=None, quantity=None)
        union = any_of((unquantified, *rest))
        return first._replace(conditions=union.conditions, filters=(), other=False, lists_named_objects=first.is_named)
    rest = [member if member.plural and not first.plural else _with_determiner_of(first, member) for member in rest]
    return _group("and" if first.determiner == "all" else conjunction, (first, *rest))


def _refuse_unbounded_number(members: list[NounPhrase]) -> None:
    """Raise if a later member has a plain number, which may or may not have the first member's bound."""
    plain = (member.number for member in members if member.cardinality and not (member.quantity or member.exact))
    if number := next(plain, None):
        raise NotUnderstood(
            f'it is unclear whether {number} has the same bound. Repeat that, or say "exactly {number}"'
        )


def _with_determiner_of(first: NounPhrase, member: NounPhrase) -> NounPhrase:
    return member._replace(determiner=first.determiner, is_definite=first.is_definite, article=first.article)


def _with_adjectives_of(first: NounPhrase, member: NounPhrase) -> NounPhrase:
    """Give a bare noun two readings. In "white chairs or tables", the tables are probably white too."""
    adjectives = first.filters[:-1]
    if not (member.name and len(member.filters) == 1 and adjectives):
        return member
    return member.where(
        Condition(lambda candidates, _: alternatives(apply_filters(candidates, adjectives), candidates))
    )


def with_common_modifier(phrases: PhraseList, modifier: Condition) -> NounPhrase:
    """Return a list whose closing modifier applies to every member: "chairs or tables that are white"."""
    conjunction, members = phrases
    if not members[0].is_named or any(member.conditions for member in members):
        raise NotUnderstood("it is unclear which things are described")
    return coordinate(PhraseList(conjunction, tuple(member.where(modifier) for member in members)))


def with_separate_modifiers(phrases: PhraseList) -> NounPhrase:
    """Return a list in which each modifier applies only to its own member: "the cube on the left and the ball".

    The result is marked as unlikely where named objects suggest another attachment.
    """
    conjunction = phrases.conjunction
    *earlier, last = phrases.members
    # In "chairs or tables that are white", the modifier is probably common to both.
    only_last_is_modified = last.conditions and not any(member.conditions for member in earlier)
    are_parallel = conjunction == "or" or not (last.determiner or last.cardinality)
    # "A person with a helmet and a vest" has both, and "a box on a ship or a truck" is on either.
    link_before = earlier[-1].conditions[-1].link if earlier[-1].conditions else None
    continues_anchor = not last.conditions and link_before and (conjunction == "or" or link_before.base_name in HAVING)
    if last.is_named and ((only_last_is_modified and are_parallel) or continues_anchor):
        last = last.where(Condition(lambda candidates, _: unlikely(candidates)))
    return coordinate(PhraseList(conjunction, (*earlier, last)))


def as_union(phrases: PhraseList) -> NounPhrase:
    """Return the objects that fit any member. "How many cats and dogs?" counts whatever is either."""
    coordinated = with_separate_modifiers(PhraseList("and", phrases.members))
    return any_of(coordinated.members or phrases.members)


def neither_nor(*members: NounPhrase) -> NounPhrase:
    """Return "neither a cat nor a dog" as "no cat and no dog"."""
    return _group("and", tuple(map(negate_phrase, members)))


def disjunction_but_no(phrases: PhraseList, absent: NounPhrase) -> NounPhrase:
    """Return "a cup or a mug but no plate". Other mixtures of "or" and "and" are refused."""
    if phrases.conjunction != "or" or absent.determiner != "no":
        raise NotUnderstood(_UNCLEAR_GROUPING)
    return pair(with_separate_modifiers(phrases), absent)


def negate_phrase(phrase: NounPhrase) -> NounPhrase:
    """Return "not a cat" as "no cat", and "not the cat" as "nothing that is the cat"."""
    if phrase.cardinality or phrase.determiner not in ("", "any", "the"):
        raise NotUnderstood('"not" cannot be combined with a number or a quantifier there')
    if phrase.determiner == "the":
        phrase = THINGS.where(in_set(phrase.referents()))
    return phrase._replace(determiner="no")


def pair(first: NounPhrase, second: NounPhrase) -> NounPhrase:
    """Return two phrases joined by "and": "the cube and the ball"."""
    return _group("and", (first, second))


def _group(conjunction: str, members: tuple[NounPhrase, ...]) -> NounPhrase:
    """Return a definite plural that refers to all its members, and keeps them for predicates that distribute."""
    is_a_member = Condition(lambda candidates, _: intersect(candidates, _union_of_referents(members)))
    return NounPhrase((is_a_member,), plural=True, determiner="the", members=members, conjunction=conjunction)


def _union_of_referents(members: tuple[NounPhrase, ...]) -> Term:
    first, *rest = members
    if any(member.cardinality and member.cardinality.max_count > 1 for member in members):
        raise NotUnderstood("a number cannot be used there")
    sameness = rest[0].unanchored_sameness if len(rest) == 1 else None
    if sameness:  # "the cube and the ball that match"
        attributes = " ".join(sameness.same_attributes)
        firsts = first.objects()
        seconds = rest[0].without(sameness).objects()
        return term("union", term("same", attributes, firsts, seconds), term("same", attributes, seconds, firsts))
    antecedent = first.referents()

    def resolve_pronoun(node: Term) -> Term:  # In "the cube and the ball behind it", "it" is the cube.
        return antecedent if node is TOPIC and first is not IT else node

    others = (rewrite(member.referents(), resolve_pronoun) for member in rest)
    return reduce(partial(term, "union"), others, antecedent)
