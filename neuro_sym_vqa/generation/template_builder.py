"""Combinators that build a template's program and its English together.

A `Selector` adds the description of some objects to a `TemplateBuilder`, and an `ask_` function adds the question.
For example, `ask_about(builder, related_to(unrelated), "count")` is "How many red cubes are left of the ball?",
with a parameter in place of each attribute and of the relation.
"""

import itertools
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from neuro_sym_vqa.datasets.clevr_programs import Node
from neuro_sym_vqa.generation.builtin_wordings import (
    CLEVR_ONLY_OPENINGS,
    COUNT_COMPARISONS,
    EVERYDAY_WORDINGS,
    NAME_WORDINGS,
    WORDINGS,
)
from neuro_sym_vqa.generation.templates import CONVERSE, RELATION, STATED, Constraint, Parameter, TemplateRecord
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import as_words


class Phrase(NamedTuple):
    """A noun phrase of a template, and the program node that finds its objects."""

    node: int
    noun: str
    """The adjectives and the noun, as parameters: "<size0> <color1> <material2> <shape3>"."""
    clauses: tuple[str, ...] = ("",)
    """Alternative wordings of its relative clause. BE and HAVE stand for verbs that agree with the noun."""

    def fields(self, key: str) -> Iterator[dict[str, str]]:
        """Yield, for each clause, the fields that `builtin_wordings` describes. `key` is "a" or "b"."""
        for clause in self.clauses:
            singular = clause.replace("BE", "is").replace("HAVE", "has")
            plural = clause.replace("BE", "are").replace("HAVE", "have")
            fields = {key: f"{self.noun} {singular}".strip(), f"{key}s": f"{self.noun}s {plural}".strip()}
            if not clause:
                fields["bare"] = f"{self.noun}s"
            if match := re.fullmatch(r"\[?that (\w+)]? (.*)", plural):
                verb, complement = match.groups()
                fields |= {"nouns": f"{self.noun}s", "are": f"{verb} {complement}"}
            yield fields

    @property
    def singular_texts(self) -> list[str]:
        """The phrase in the singular, with each wording of its clause."""
        return [fields["a"] for fields in self.fields("a")]


class TemplateBuilder:
    """A template under construction. `columns` are the attributes that a description may give, with the noun last."""

    def __init__(self, columns: tuple[str, ...]) -> None:
        self.record = TemplateRecord([], [], [], [])
        self.columns = columns

    def wordings(self, kind: str, attribute: str = "") -> tuple[str, ...]:
        """Return the wordings of a kind of question. Named objects get more, since their data sets bring none."""
        if attribute == NAME:
            return NAME_WORDINGS
        wordings = WORDINGS[kind] + WORDINGS.get(f"{kind} {attribute}", ())
        if NAME not in self.columns:
            return wordings
        natural = tuple(text for text in wordings if not text.startswith(CLEVR_ONLY_OPENINGS))
        return natural + EVERYDAY_WORDINGS.get(kind, ())

    def add_node(self, function: str, *inputs: int, values: tuple[str, ...] = ()) -> int:
        """Add a step to the program, and return its index."""
        self.record.nodes.append(Node(inputs, function=function, side_inputs=values))
        return len(self.record.nodes) - 1

    def add_parameter(self, kind: str) -> str:
        """Add a parameter for an attribute or a relation, and return its placeholder, such as "<color1>"."""
        placeholder = f"<{kind}{len(self.record.params)}>"
        self.record.params.append(Parameter(kind, placeholder))
        return placeholder

    def add_constraint(self, kind: str, *parameters: int | str) -> None:
        """Add a `Constraint` on some parameters or nodes."""
        self.record.constraints.append(Constraint(kind, list(parameters)))

    def add_description(self, source: int, goal: str, hidden: tuple[str, ...], *clauses: str) -> Phrase:
        """Add filters on the node `source`, and return their phrase.

        The `hidden` attributes are never mentioned, since that would give the answer away.
        """
        parameters = tuple(self.add_parameter(attribute) for attribute in self.columns)
        for attribute in hidden:
            self.add_constraint("NULL", parameters[self.columns.index(attribute)])
        node = self.add_node(f"filter_{goal}" if goal else "filter", source, values=parameters)
        return Phrase(node, " ".join(parameters), clauses or ("",))

    def finish(self, wordings: Iterable[str], *phrases: Phrase, attribute: str = "", **values: str) -> TemplateRecord:
        """Put the phrases, as {a} and {b}, into every wording that suits them, and return the template."""
        alternatives = itertools.product(*(phrase.fields(key) for phrase, key in zip(phrases, "ab", strict=False)))
        for fields, wording in itertools.product(alternatives, wordings):
            with suppress(KeyError):  # Some wordings need a phrase with a clause, and some need one without.
                self.record.text.append(wording.format(x=as_words(attribute), **values, **ChainMap(*fields)))
        return self.record


Selector = Callable[[TemplateBuilder, str, tuple[str, ...]], Phrase]
"""Adds a description to a builder, given its goal (see `Slot.goal`) and the attributes that it must not mention."""


class Link(NamedTuple):
    """The objects in some relation to an anchor object, or with `same_attribute`, those that match it in that."""

    anchor: Selector
    same_attribute: str = ""

    def add_to(self, builder: TemplateBuilder) -> tuple[int, list[str]]:
        """Add the link's steps. Return its last node, and its wordings as they would follow "is"."""
        attribute = self.same_attribute
        anchor = self.anchor(builder, "unique", (attribute,) if attribute else ())
        if attribute:
            words = f"the same {as_words(attribute)} as"
            node = builder.add_node(f"same_{attribute}", anchor.node)
        else:
            words = builder.add_parameter(RELATION)
            node = builder.add_node("relate", anchor.node, values=(words,))
        return node, [f"{words} the {text}" for text in anchor.singular_texts]


def unrelated(builder: TemplateBuilder, goal: str, hidden: tuple[str, ...]) -> Phrase:
    """Select objects by their own attributes alone: "red cube"."""
    return builder.add_description(builder.add_node("scene"), goal, hidden)


def related_to(anchor: Selector) -> Selector:
    """Return a selector by a relation to another object: "cube that is left of the ball"."""

    def select(builder: TemplateBuilder, goal: str, hidden: tuple[str, ...]) -> Phrase:
        node, texts = Link(anchor).add_to(builder)
        return builder.add_description(node, goal, hidden, *(f"[that BE] {text}" for text in texts))

    return select


def with_same(attribute: str, anchor: Selector = unrelated) -> Selector:
    """Return a selector by an attribute in common with another object: "cube of the same colour as the ball"."""

    def select(builder: TemplateBuilder, goal: str, hidden: tuple[str, ...]) -> Phrase:
        node, texts = Link(anchor, attribute).add_to(builder)
        connectors = ["that HAVE", "that BE", "of", "with"]
        if attribute == "material":
            connectors.append("[that BE] made of")
        clauses = [f"{connector} {text}" for connector in connectors for text in texts]
        phrase = builder.add_description(node, goal, (*hidden, attribute), *clauses)
        return phrase._replace(noun=f"[other] {phrase.noun}")

    return select


def both(first: Link, second: Link) -> Selector:
    """Return a selector by two links at once: "cube that is left of the ball and behind the cylinder"."""

    def select(builder: TemplateBuilder, goal: str, hidden: tuple[str, ...]) -> Phrase:
        first_node, (first_text, *_) = first.add_to(builder)
        second_node, (second_text, *_) = second.add_to(builder)
        clauses = [f"that BE {first_text} and [also] {second_text}", f"that BE both {first_text} and {second_text}"]
        same_attributes = tuple(link.same_attribute for link in (first, second) if link.same_attribute)
        if same_attributes:
            verbs = [("BE", "HAVE") if link.same_attribute else ("BE",) for link in (first, second)]
            for first_verb, second_verb in itertools.product(*verbs):
                clauses.append(f"that {first_verb} {first_text} and {second_verb} {second_text}")
        node = builder.add_node("intersect", first_node, second_node)
        return builder.add_description(node, goal, (*hidden, *same_attributes), *clauses)

    return select


def ask_about(builder: TemplateBuilder, select: Selector, goal: str) -> TemplateRecord:
    """Return a question about one description. `goal` is "count", "exist", or the attribute to ask for."""
    if goal not in builder.columns:
        return builder.finish(builder.wordings(goal), select(builder, goal, ()))
    phrase = select(builder, "unique", (goal,))
    builder.add_node(f"query_{goal}", phrase.node)
    return builder.finish(builder.wordings("query", goal), phrase, attribute=goal)


def ask_about_two(builder: TemplateBuilder, selectors: tuple[Selector, Selector], goal: str) -> TemplateRecord:
    """Return a question about two descriptions.

    `goal` is the attribute to compare, one of `COUNT_COMPARISONS`, "either" to count the objects that fit either
    description, or "any" to ask whether there are some.
    """

    def select_both(phrase_goal: str, hidden: tuple[str, ...] = ()) -> tuple[Phrase, Phrase]:
        first, second = (select(builder, phrase_goal, hidden) for select in selectors)
        builder.add_constraint("OUT_NEQ", first.node, second.node)
        return first, second

    if goal in builder.columns:
        first, second = select_both("unique", hidden=(goal,))
        queries = [builder.add_node(f"query_{goal}", phrase.node) for phrase in (first, second)]
        builder.add_node(f"equal_{goal}", *queries)
        return builder.finish(builder.wordings("equal", goal), first, second, attribute=goal)
    if goal in COUNT_COMPARISONS:
        first, second = select_both("count")
        builder.add_node(goal, first.node, second.node)
    else:
        first, second = select_both("")
        union = builder.add_node("union", first.node, second.node)
        builder.add_node("count" if goal == "either" else "exist", union)
    return builder.finish(builder.wordings(goal), first, second)


def ask_whether(builder: TemplateBuilder, operation: str, attribute: str) -> TemplateRecord:
    """Return a question whose `operation` is to "verify" a value, or to "choose" between two.

    `attribute` may be "relation", for a question about two objects. A choice of relation is between left and right.
    """
    if attribute == RELATION:
        phrases = [unrelated(builder, "unique", ()) for _ in range(2)]
        value_count = 1 if operation == "verify" else 0
        wordings = builder.wordings(f"{operation} {RELATION}")
    else:
        phrases = [unrelated(builder, "unique", (attribute,))]
        value_count = 1 if operation == "verify" else 2
        wordings = builder.wordings(operation)
    values = tuple(builder.add_parameter(attribute) for _ in range(value_count))
    builder.add_node(f"{operation}_{attribute}", *(phrase.node for phrase in phrases), values=values)
    return builder.finish(wordings, *phrases, attribute=attribute, **dict(zip("vu", values, strict=False)))


def ask_what(builder: TemplateBuilder, kind: str) -> TemplateRecord:
    """Return a question for the name of the object at the other end of a relation.

    With `STATED` that is the subject ("What is on the table?"), and with `CONVERSE` the object ("What is the cup on?").
    """
    anchor = unrelated(builder, "unique", ())
    relation = builder.add_parameter(kind)
    related = builder.add_node("relate", anchor.node, values=(relation,))
    builder.add_node(f"query_{NAME}", builder.add_node("unique", related))
    return builder.finish(builder.wordings({STATED: "subject", CONVERSE: "object"}[kind]), anchor, v=relation)
