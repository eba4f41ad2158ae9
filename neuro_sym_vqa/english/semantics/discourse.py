"""Anaphora across sentences: how a statement before a question supplies its "it", "they" or "the other"."""

from neuro_sym_vqa.english.semantics.descriptions import Condition, NounPhrase
from neuro_sym_vqa.english.semantics.terms import (
    FOCUS,
    SCENE,
    TOPIC,
    Term,
    first_input,
    operation_of,
    operations_in,
    restrict_domain,
    rewrite,
    term,
)
from neuro_sym_vqa.english.tokens import NotUnderstood

Utterance = tuple[Term, Term | None]
"""A question and its topic, which is the antecedent of "it". This is the meaning of a whole text."""


def topic_of_statement(subject: NounPhrase, condition: Condition) -> NounPhrase:
    """Return the objects that a statement introduces. "A cube is green" introduces a green cube."""
    if subject.determiner in ("most", "half") or subject.members:
        raise NotUnderstood("it is not clear which things are meant")
    return subject.where(condition)


def with_topic(topic: NounPhrase, question: Term) -> Utterance:
    """Return a question with its topic: "There is a green cube. How many things are left of it?"."""
    if not topic.plural:
        return question, topic.select(SCENE, 1)

    def ask_of_all(node: Term) -> Term:  # In "Two things match; what is that colour?", the topic is not one object.
        operation, arguments, _ = node
        if operation == "query" and first_input(node) == term("unique", TOPIC):
            return term("query", *arguments, TOPIC)
        return node

    return rewrite(question, ask_of_all), topic.select(SCENE, topic.number)


def with_required_topic(topic: NounPhrase, question: Term) -> Utterance:
    """Return `with_topic`, but refuse a question that ignores the topic, since the first sentence would be lost."""
    if not operations_in(question) & {"topic", "focus"}:
        raise NotUnderstood("the question does not refer to the sentence before it")
    return with_topic(topic, question)


def within_group(group: NounPhrase, question: Term) -> Utterance:
    """Return "Of the cubes, which is largest?". That asks for a colour, since the shape is given."""
    operation, arguments, inputs = question
    is_shape_given = any(part.attribute == "shape" for part in group.filters)
    asks_for_shape = operation == "query" and arguments == ("shape",)
    if is_shape_given and asks_for_shape and operation_of(first_input(question)) == "unique":
        question = term("query", "color", *inputs)
    return restrict_domain(question, group.objects()), group.objects()


def true_of_exactly(number: int, condition: Condition) -> Condition:
    """Return the condition in "two are red", which presupposes that just so many of the candidates fit."""
    return Condition(lambda candidates, _: term("exactly", number, condition.select(candidates, None)))


def ask_of_the_rest(group: NounPhrase, condition: Condition, question: Term) -> Utterance:
    """Return "There are two cubes. One is red. What colour is the other?". `condition` is the "red"."""
    members = group.select(SCENE, group.number)
    return replace_scene(question, members), condition.select(members, None)


def after_one_of(group: NounPhrase, condition: Condition, question: Term) -> Utterance:
    """Return a question that follows "One of the cubes is red". It is about that cube, or about "the other"."""
    if "difference" in operations_in(question):
        return ask_of_the_rest(group, condition, question)
    return with_topic(group.where(condition)._replace(plural=False), question)


def replace_scene(question: Term, objects: Term) -> Term:
    """Return the question with the given objects wherever it has the whole scene."""
    return rewrite(question, lambda node: objects if node is SCENE or node is FOCUS else node)
