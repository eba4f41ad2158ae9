"""Predicates of a colour or a shape itself, rather than of an object: "Which colour occurs twice?".

Programs have no sets of values, so a set of values is represented by the objects that have them.
"""

from collections.abc import Callable

from neuro_sym_vqa.english.semantics.descriptions import THINGS, Condition, NounPhrase, Precedence
from neuro_sym_vqa.english.semantics.quantities import Quantity, bounded
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, first_input, intersect, operation_of, term

ValuePredicate = Callable[[str, Term], Term]
"""Takes an attribute and some objects, and returns those of them whose value of the attribute satisfies it."""


def _with_value_of(attribute: str, objects: Term, examples: Term) -> Term:
    """Return the objects that have the same value of the attribute as one of the examples."""
    is_complete = operation_of(examples) in ("grouped", "commonest", "rarest") and first_input(examples) is objects
    return examples if is_complete else term("kin", attribute, objects, examples)


def occurs(quantity: Quantity, bearers: NounPhrase = THINGS) -> ValuePredicate:
    """Return the predicate "occurs three times", or with `bearers`, "is shared by three cubes"."""

    def predicate(attribute: str, objects: Term) -> Term:
        groups = term("grouped", attribute, quantity.min_count, quantity.max_count, bearers.select(objects, None))
        return _with_value_of(attribute, objects, groups)

    return predicate


def occurs_on(bearers: NounPhrase) -> ValuePredicate:
    """Return the predicate in "Which colour has a metal cube?"."""
    return occurs(bearers.cardinality or bounded(">=", 1), bearers.restrictor)


def occurs_on_both(first: NounPhrase, second: NounPhrase) -> ValuePredicate:
    """Return the predicate in "Which size has both a ball and a cube?"."""
    return conjoin(occurs_on(first), occurs_on(second))


def occurs_only_on(condition: Condition) -> ValuePredicate:
    """Return the predicate in "Which shape is only metal?"."""

    def predicate(attribute: str, objects: Term) -> Term:
        counterexamples = term("difference", objects, condition.select(objects, None))
        return term("difference", objects, _with_value_of(attribute, objects, counterexamples))

    return predicate


def comes_in(quantity: Quantity, other_attribute: str) -> ValuePredicate:
    """Return the predicate in "Which colour comes in two different shapes?"."""
    return lambda attribute, objects: term(
        "varied", attribute, other_attribute, quantity.min_count, quantity.max_count, objects
    )


def by_frequency(operation: str, bearers: NounPhrase = THINGS) -> ValuePredicate:
    """Return the predicate "has the most [cubes]", or "the fewest". `operation` is "commonest" or "rarest"."""

    def predicate(attribute: str, objects: Term) -> Term:
        return _with_value_of(attribute, objects, term(operation, attribute, bearers.select(objects, None)))

    return predicate


def conjoin(first: ValuePredicate, second: ValuePredicate) -> ValuePredicate:
    """Return the predicate that both hold: "is metal and appears twice"."""
    return lambda attribute, objects: intersect(first(attribute, objects), second(attribute, objects))


def negate(predicate: ValuePredicate) -> ValuePredicate:
    """Return the predicate that another does not hold: "does not have a ball"."""
    return lambda attribute, objects: term("difference", objects, predicate(attribute, objects))


def as_condition(attribute: str, predicate: ValuePredicate) -> Condition:
    """Return a condition on objects, such as "of the most common colour". Values are judged in the whole scene."""
    return Condition(lambda candidates, _: intersect(candidates, predicate(attribute, SCENE)))


def of_extreme_frequency(operation: str, head: NounPhrase) -> NounPhrase:
    """Return "the most common thing", which has the commonest shape. "The most common cube" goes by colour."""
    attribute = "color" if any(part.attribute == "shape" for part in head.filters) else "shape"
    condition = Condition(lambda candidates, _: term(operation, attribute, candidates), Precedence.COMPARISON)
    return head.where(condition)._replace(plural=True)


def which_value(attribute: str, domain: NounPhrase, predicate: ValuePredicate) -> Term:
    """Return the question "Which colour is repeated among the cubes?"."""
    return term("query", attribute, predicate(attribute, domain.objects()))


def count_values(attribute: str, domain: NounPhrase, predicate: ValuePredicate) -> Term:
    """Return the question "How many colours have a cube?"."""
    return term("distinct", attribute, predicate(attribute, domain.objects()))


def any_value(attribute: str, predicate: ValuePredicate, domain: NounPhrase = THINGS) -> Term:
    """Return the question "Is there a colour that appears three times?"."""
    return term("exist", predicate(attribute, domain.objects()))


def every_value(attribute: str, predicate: ValuePredicate) -> Term:
    """Return the question "Does every size have a cube?"."""
    return term("all", term("some", SCENE), predicate(attribute, SCENE))


def outnumbers_others(group: NounPhrase, attribute: str) -> Term:
    """Return the question "Are there more red things than any other colour?"."""
    return term("all", term("some", term("commonest", attribute, SCENE)), group.objects())
