"""Alternative questions, which offer their answers: "Is it red or blue?", "Are there more cubes or balls?"."""

from collections.abc import Callable
from typing import NamedTuple

from neuro_sym_vqa.english.semantics.claims import exists, holds
from neuro_sym_vqa.english.semantics.conditions import disjoin, with_values
from neuro_sym_vqa.english.semantics.coordination import any_of
from neuro_sym_vqa.english.semantics.counting import count, resolve_ellipsis
from neuro_sym_vqa.english.semantics.descriptions import Condition, NounPhrase, in_set
from neuro_sym_vqa.english.semantics.filters import repeats_an_attribute
from neuro_sym_vqa.english.semantics.places import by_distance
from neuro_sym_vqa.english.semantics.relations import related
from neuro_sym_vqa.english.semantics.terms import (
    Term,
    first_input,
    most_common,
    operation_of,
    operations_in,
    restrict_domain,
    term,
    value_with_greater_count,
)
from neuro_sym_vqa.english.semantics.wh_questions import query
from neuro_sym_vqa.english.tokens import Filter, NotUnderstood
from neuro_sym_vqa.logic.relations import canonical_relation

_CHOICES_DO_NOT_FIT = "the choices do not fit the question"


class Choice(NamedTuple):
    """One of the answers that a question offers, with the condition under which it is right."""

    answer: str
    condition: Condition


def choice_of(filters: tuple[Filter, ...]) -> Choice:
    """Return the choice that some adjectives, or a noun with its adjectives, offer. Its answer is the last word."""
    if not filters:
        raise NotUnderstood(_CHOICES_DO_NOT_FIT)
    last = filters[-1]
    if last.everyday and len(filters) > 1 and last.attribute != "shape":
        raise NotUnderstood(_CHOICES_DO_NOT_FIT)
    return Choice(last.value, with_values(filters))


def _contrasting_attribute(first: tuple[Filter, ...], second: tuple[Filter, ...]) -> str | None:
    """Return the attribute for which two descriptions give different values, or None unless there is exactly one."""
    attributes = {
        left.attribute
        for left in first
        for right in second
        if left.attribute == right.attribute and (left.value, left.negated) != (right.value, right.negated)
    }
    return attributes.pop() if len(attributes) == 1 else None


def _query_parts(question: Term) -> tuple[Term, str, Term]:
    """Return a question that asks for an attribute without its "which" mark, then that attribute and the objects."""
    if operation_of(question) == "which":
        question = first_input(question)
    operation, arguments, inputs = question
    if operation != "query":
        raise NotUnderstood(_CHOICES_DO_NOT_FIT)
    (attribute,) = arguments
    (objects,) = inputs
    return question, attribute, objects


def restrict_to_options(question: Term, *options: tuple[Filter, ...]) -> Term:
    """Return "Which is larger: red or blue?". The options say which attribute is asked for, and of which objects."""
    attribute = _contrasting_attribute(options[0], options[-1])
    if attribute is None:
        raise NotUnderstood(_CHOICES_DO_NOT_FIT)
    question, asked_attribute, objects = _query_parts(question)
    operation, arguments, inputs = objects
    if operation in ("commonest", "rarest") and arguments == (asked_attribute,):
        objects = term(operation, attribute, *inputs)
    elif operation == "unique" and asked_attribute == attribute:
        has_superlative = operations_in(objects) & {"extreme", "nearest", "farthest"}
        if not has_superlative:  # "What colour is the ball: red or blue?"
            return question
    domain = any_of(tuple(NounPhrase(filters=option) for option in options)).objects()
    return restrict_domain(term("query", attribute, objects), domain)


def attach_choices(question: Term, choices: tuple[Choice, ...]) -> Term:
    """Return "What is the cup made of, glass or metal?". The choices are tested on the objects of the question."""
    _, _, objects = _query_parts(question)
    if operation_of(objects) == "unique":
        objects = first_input(objects)
    return choose_condition(NounPhrase((in_set(objects),), determiner="the"), choices)


def choose_value(subject: NounPhrase, first: tuple[Filter, ...], second: tuple[Filter, ...]) -> Term:
    """Return "Is it red or blue?", which asks for the colour. "Are any red or blue?" asks for yes or no."""
    if first and second and first[0].everyday:
        return choose_condition(subject, (choice_of(first), choice_of(second)))
    attribute = _contrasting_attribute(first, second)
    # Everything is large or small, so "Are all cubes large or small?" can only ask which.
    is_exhaustive = attribute in ("size", "material")
    if attribute and (subject.determiner in ("the", "most", "") or (subject.determiner == "all" and is_exhaustive)):
        return query(attribute, subject)
    return holds(subject, disjoin(with_values(first), with_values(second)))


def choose_condition(subject: NounPhrase, choices: tuple[Choice, ...]) -> Term:
    """Return "Is the cup on the left or the right?", which asks which. With "any cup", it asks for yes or no."""
    answers = [choice.answer for choice in choices]
    conditions = [choice.condition for choice in choices]
    if subject.determiner not in ("the", ""):
        return holds(subject, disjoin(*conditions))
    return term("choose", *answers, *(holds(subject, condition) for condition in conditions))


def choose_existing(first: NounPhrase, second: NounPhrase) -> Term:
    """Return "Is this a dog or a cat?", which asks which of them the picture has."""
    answers = choice_of(first.filters).answer, choice_of(second.filters).answer
    return term("choose", *answers, exists(first), exists(second))


def query_or_choose(attribute: str, subject: NounPhrase, first: tuple[Filter, ...], second: tuple[Filter, ...]) -> Term:
    """Return "What colour is the cup, red or yellow?". Only a named object's answer is held to the two choices."""
    return choose_value(subject, first, second) if first[0].everyday else query(attribute, subject)


def choose_by_adjective(adjective: str, first: NounPhrase, second: NounPhrase) -> Term:
    """Return "Which is older, the cat or the dog?". The answer is the one that is labelled "old"."""
    condition = with_values([Filter("attribute", adjective, everyday=True)])
    answers = choice_of(first.filters).answer, choice_of(second.filters).answer
    return term("choose", *answers, holds(first, condition), holds(second, condition))


def choose_commoner_value(things: NounPhrase, first: tuple[Filter, ...], second: tuple[Filter, ...]) -> Term:
    """Return "Are more of the cubes red or metal?"."""
    with_first = things._replace(filters=things.filters + first)
    with_second = things._replace(filters=things.filters + second)
    return choose_by_count(most_common, with_first, with_second)


def _attribute_and_candidates(first: NounPhrase, second: NounPhrase) -> tuple[str, Term]:
    """Return the attribute that tells two phrases apart, and the objects that fit either."""
    first, second = resolve_ellipsis(first, second)
    first_shape = tuple(part for part in first.filters if part.attribute == "shape")
    second_shape = tuple(part for part in second.filters if part.attribute == "shape")
    attribute = _contrasting_attribute(first.filters, second.filters) or _contrasting_attribute(
        first_shape, second_shape
    )
    if attribute is None:
        raise NotUnderstood("the two choices must differ in shape, or in exactly one attribute")
    return attribute, term("union", first.objects(), second.objects())


def choose_by_count(pick: Callable[[str, Term], Term], first: NounPhrase, second: NounPhrase) -> Term:
    """Return "Are there more cubes or balls?". `pick` is `most_common` for "more", and `least_common` for "fewer"."""
    first, second = resolve_ellipsis(first, second)
    # Gold things may be brown, so their colour does not tell the two sides apart. A list of colours has no other way.
    has_list = repeats_an_attribute(first.filters) or repeats_an_attribute(second.filters)
    has_gold = not has_list and any(part.metallic and part.value == "yellow" for part in first.filters + second.filters)
    differ_in_one_attribute = _contrasting_attribute(first.filters, second.filters) and not has_gold
    if differ_in_one_attribute or not (first.filters and second.filters):
        return pick(*_attribute_and_candidates(first, second))
    answers = _distinguishing_value(first, second), _distinguishing_value(second, first)  # "more cubes or red things"
    first_count, second_count = count(first), count(second)
    if pick is most_common:
        return value_with_greater_count(*answers, first_count, second_count)
    return value_with_greater_count(*answers, second_count, first_count)


def _distinguishing_value(phrase: NounPhrase, other: NounPhrase) -> str:
    """Return the last of a phrase's values that the other phrase lacks."""
    values = [part.value for part in phrase.filters if part not in other.filters and not part.negated]
    if not values:
        raise NotUnderstood("the two choices must differ")
    return values[-1]


def choose_subject(first: NounPhrase, second: NounPhrase, condition: Condition) -> Term:
    """Return "Is the cube or the ball nearer?"."""
    attribute, candidates = _attribute_and_candidates(first, second)
    return term("query", attribute, term("unique", condition.select(candidates, 1)))


def choose_relation(subject: NounPhrase, first: str, second: str, anchor: NounPhrase) -> Term:
    """Return "Is the cube left or right of the ball?", which asks which. With "any cube", it asks for yes or no."""
    conditions = related(first, anchor), related(second, anchor)
    if not (subject.is_definite_singular or (subject.is_named and subject.determiner == "the")):
        return holds(subject, disjoin(*conditions))
    claims = [holds(subject, condition) for condition in conditions]
    return term("choose", _relation_as_answer(first), _relation_as_answer(second), *claims)


def _relation_as_answer(relation: str) -> str:
    """Return "left" for "to the left of", and likewise "right" and "front". Other relations keep their names."""
    short_name = canonical_relation(relation)
    return short_name if short_name in ("left", "right", "front") else relation


def choose_by_distance(subject: NounPhrase, direction: str, first: NounPhrase, second: NounPhrase) -> Term:
    """Return "Is the cube closer to the ball or to the cylinder?". `direction` is "nearest" or "farthest"."""
    return choose_subject(first, second, by_distance(direction, subject))
