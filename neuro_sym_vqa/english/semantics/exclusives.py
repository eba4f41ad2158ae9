"""Claims that rule out all other objects: "only the cubes are red", "cubes and nothing else"."""

from neuro_sym_vqa.english.semantics.claims import exists
from neuro_sym_vqa.english.semantics.coordination import any_of
from neuro_sym_vqa.english.semantics.descriptions import THINGS, Condition, NounPhrase
from neuro_sym_vqa.english.semantics.terms import Term, term
from neuro_sym_vqa.english.tokens import NotUnderstood


def no_others(subject: NounPhrase, *conditions: Condition) -> Term:
    """Return the claim that nothing but the subject fits the conditions: "only cubes may be red"."""
    if any(condition.negation_of for condition in conditions):  # Every pen is "outside a pen" too.
        raise NotUnderstood('it is unclear which things "only" rules out. Say which must not')
    others = term("difference", THINGS.where(*conditions).objects(), subject.restrictor.referents())
    return term("not", term("exist", others))


def only(subject: NounPhrase, *conditions: Condition) -> Term:
    """Return the claim that the subject fits the conditions and nothing else does.

    "Only the cubes are red" says that all of them are, and "only cubes are red" that some are.
    """
    if subject.cardinality:
        raise NotUnderstood('"only" may go with the number or with the things')
    fitting = THINGS.where(*conditions).objects()
    nothing_else_fits = no_others(subject, *conditions)
    if conditions and subject.determiner == "the" and not subject.members:
        return term("and", nothing_else_fits, term("all", term("some", subject.referents()), fitting))
    return term("and", nothing_else_fits, term("exist", fitting))


def and_nothing_else(subject: NounPhrase) -> Term:
    """Return the claim "there are two cubes and a ball, and nothing else"."""
    allowed = any_of(tuple(member.restrictor._replace(determiner="") for member in subject.conjuncts))
    if any(member.determiner == "no" for member in subject.conjuncts):
        raise NotUnderstood('"nothing else" cannot follow "no"')
    return term("and", exists(subject), no_others(allowed))
