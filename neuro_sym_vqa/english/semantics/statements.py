"""Statements, and rules with modal verbs or "if". Each becomes a claim that a picture satisfies or breaks.

A modal makes an indefinite subject generic: "A forklift must be in the zone" is about every forklift.
"""

from typing import NamedTuple

from neuro_sym_vqa.english.semantics.claims import exists, holds, polar_question
from neuro_sym_vqa.english.semantics.conditions import conjoin, disjoin, negate
from neuro_sym_vqa.english.semantics.descriptions import THING, Condition, NounPhrase
from neuro_sym_vqa.english.semantics.exclusives import no_others, only
from neuro_sym_vqa.english.semantics.measures import Pixels, with_measure
from neuro_sym_vqa.english.semantics.quantities import bounded
from neuro_sym_vqa.english.semantics.terms import Term, alternatives, connect, existential_reading, generic, term
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.scene.words import nouns_for

_NO_LIMIT = "it allows something and forbids nothing, so no picture can break it"


class VerbPhrase(NamedTuple):
    """A condition with its modal verb: "must be red"."""

    condition: Condition
    modal: str = ""
    """One of "must" and "can" (which includes "may"), or "" if it has none."""

    @property
    def is_permission(self) -> bool:
        """Whether it only allows something, as "may be red" does. "May hold at most two cartons" also forbids."""
        return self.modal == "can" and not self.condition.is_limit


class MeasuredSubject(NamedTuple):
    """A subject such as "the height of a person"."""

    measure: str
    phrase: NounPhrase


class Consequent(NamedTuple):
    """The second half of "If a shelf has a bottle, it must be wide"."""

    anaphor: str
    """The word that refers back: "it", "they", or the noun of "that shelf"."""
    condition: Condition


def coordinate_verb_phrases(conjunction: str, first: VerbPhrase, second: VerbPhrase) -> VerbPhrase:
    """Return "must be blue and must not be large", or the same with "or"."""
    if first.is_permission or second.is_permission:
        raise NotUnderstood(_NO_LIMIT)
    combine = conjoin if conjunction == "and" else disjoin
    return VerbPhrase(combine(first.condition, second.condition), "must" if first.modal or second.modal else "")


def _is_indefinite(subject: NounPhrase) -> bool:
    """Return whether a subject is like "a cow" or "cows", which may be generic. "Some cows" cannot be."""
    return subject.determiner in ("", "any") and not subject.cardinality and subject.article != "some"


def _as_universal(subject: NounPhrase) -> NounPhrase:
    """Return "a cow", "cows" or "cows and sheep" as all of them."""
    if subject.members:
        return subject._replace(members=tuple(map(_as_universal, subject.members)), conjunction="and")
    if not (_is_indefinite(subject) or subject.determiner in ("all", "any")) or subject.cardinality:
        raise NotUnderstood("it is unclear which things the rule is about")
    return subject._replace(determiner="all")


def _as_upper_limit(subject: NounPhrase) -> NounPhrase:
    """Return the subject of "may" as a limit. "Only two may" means at most two, and "two may" is refused."""
    if subject.members:
        return subject._replace(members=tuple(map(_as_upper_limit, subject.members)))
    if subject.exact and subject.number:
        return subject._replace(number=None, quantity=bounded("<=", subject.number))
    if subject.determiner != "no" and not (subject.cardinality and subject.cardinality.min_count == 0):
        raise NotUnderstood(_NO_LIMIT)
    return subject


def declarative(subject: NounPhrase, verb_phrase: VerbPhrase) -> Term:
    """Return the claim of a subject and its verb phrase: "Every ball is small", "Workers must wear helmets"."""
    condition, modal = verb_phrase
    if subject == THING:
        raise NotUnderstood('it is unclear what "one" stands for. Repeat the noun')
    if modal:  # A rule holds where there is nothing to break it, so it presupposes no objects.
        subject = subject._replace(is_definite=False)
    if verb_phrase.is_permission:
        return holds(_as_upper_limit(subject), condition)
    if modal and subject.number == 2 and subject.determiner != "the" and condition.is_reciprocal:
        subject = subject._replace(number=None, determiner="all")  # "Two cars must not touch" is about any two.
    # In "A helmet must be on every person", "every" takes scope over the subject.
    has_inverse_scope = condition.is_distributive and not (condition.universal and condition.universal[0].is_ordering)
    if all(map(_is_indefinite, subject.conjuncts)) and not has_inverse_scope:
        return _with_indefinite_subject(subject, verb_phrase)
    if subject.members and modal and not condition.is_collective:
        return connect(subject.conjunction, [declarative(member, verb_phrase) for member in subject.members])
    if has_inverse_scope and not subject.determiner:
        return exists(subject, condition)
    return polar_question(subject, condition)


def _with_indefinite_subject(subject: NounPhrase, verb_phrase: VerbPhrase) -> Term:
    """Return the universal reading of "a guard" or "guards", the existential one, or both as alternatives."""
    condition, modal = verb_phrase
    first = subject.conjuncts[0]
    if not modal and first.article == "a":
        return exists(subject, condition)
    if subject.members and condition.with_partner:
        if len(subject.members) > 2:
            raise NotUnderstood("it is unclear which of the things are compared")
        return holds(_as_universal(first), condition.with_partner(subject.members[1]))
    universal = holds(_as_universal(subject), condition)
    existential = exists(subject, condition)
    # "People wear helmets" may describe a picture, and "a guard must be near the gate" may need only one guard.
    may_describe = not modal and not (first.article == "any" and first.conditions)
    may_need_one = first.article == "a" and condition.anchor and condition.anchor.is_definite_singular
    claim = alternatives(universal, existential) if may_describe or may_need_one else universal
    return claim if modal else generic(claim, existential)


def measure_statement(modal: str, subject: MeasuredSubject, pixels: Pixels) -> Term:
    """Return the claim "The height of a person must be over 100 pixels". `modal` is "", "must" or "must not"."""
    condition = with_measure(subject.measure, pixels)
    verb_phrase = VerbPhrase(negate(condition), "must") if modal == "must not" else VerbPhrase(condition, modal)
    return declarative(subject.phrase, verb_phrase)


def allowed(subject: NounPhrase) -> Term:
    """Return the claim "At most two dogs are allowed"."""
    return exists(_as_upper_limit(subject))


def required(subject: NounPhrase) -> Term:
    """Return the claim "Exactly three people are required"."""
    if not subject.cardinality:  # "Helmets are required" is about the people.
        raise NotUnderstood("it does not say how many are required, or of whom")
    return exists(subject)


def absent(subject: NounPhrase) -> Term:
    """Return the claim "Dogs and cats are not allowed", which rules out each. With "both", it rules out the pair."""
    members = (subject,) if subject.exact else subject.conjuncts
    if any(member.determiner == "no" for member in members):
        raise NotUnderstood("it has two negations")
    return connect("and", [term("not", exists(member)) for member in members])


def verbless_clause(subject: NounPhrase, condition: Condition) -> Term:
    """Return the claim "The cylinder matches the cube", whose verb the grammar takes as part of the condition.

    With an indefinite subject such as "a cube", the words are a caption instead, and are refused here.
    """
    if subject.conjuncts[0].determiner not in ("the", "all"):
        raise NotUnderstood("it has no verb")
    return polar_question(subject, condition)


def not_all(subject: NounPhrase, verb_phrase: VerbPhrase) -> Term:
    """Return the claim "Not every cube is red"."""
    if subject.determiner != "all" or verb_phrase.modal:
        raise NotUnderstood('"not" can begin a statement only before "all" or "every", and without "must" or "may"')
    return term("not", declarative(subject, verb_phrase))


def only_statement(subject: NounPhrase, verb_phrase: VerbPhrase) -> Term:
    """Return the claim "Only forklifts may be in the zone", which also holds of an empty zone."""
    if subject.cardinality:
        raise NotUnderstood('"only" may go with the number or with the things')
    if verb_phrase.modal == "must":
        raise NotUnderstood('it is unclear what "only" rules out. Say "may"')
    if verb_phrase.modal == "can" or subject.determiner != "the" or subject.members:
        return no_others(subject, verb_phrase.condition)
    return only(subject, verb_phrase.condition)


def consequent(anaphor: str, verb_phrase: VerbPhrase) -> Consequent:
    """Return the consequent "it must be wide". One that only gives permission is refused."""
    if verb_phrase.is_permission:
        raise NotUnderstood(_NO_LIMIT)
    return Consequent(anaphor, verb_phrase.condition)


def donkey_sentence(subject: NounPhrase, premises: tuple[Condition, ...], then: Consequent) -> Term:
    """Return the claim "If a cell is wide, it has two nuclei", which is about every cell that fits the premises."""
    anaphor, consequence = then
    names = [member.name for member in subject.conjuncts]
    is_person = any("person" in nouns_for(name) for name in names)
    repeats_the_noun = f" {names[0]}".endswith(f" {anaphor}")
    if not (anaphor == "they" or (anaphor == "it" and not is_person) or repeats_the_noun):
        raise NotUnderstood(f'"{anaphor}" does not refer to the first thing that is named. Begin with the one meant')
    if subject.is_definite_singular:
        return holds(subject, disjoin(negate(conjoin(*premises)), consequence) if premises else consequence)
    return holds(_as_universal(subject.where(*premises)), consequence)


def unless(exception: Term, claim: Term) -> Term:
    """Return the claim "Unless there is a cube, there must be a ball"."""
    return term("or", existential_reading(exception), claim)


def implies(premise: Term, consequence: Term) -> Term:
    """Return the claim "If there is a cube, there must be a ball"."""
    return term("or", term("not", existential_reading(premise)), consequence)
