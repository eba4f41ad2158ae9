"""Terms: programs as trees, which is the form in which the grammar builds them.

"How many cubes are there?" is `("count", (), (("filter", ("shape", "cube"), (SCENE,)),))`. The operations are those of
`programs/operations.py`, with two placeholders (`TOPIC` and `FOCUS`) and a few marks, which annotate a reading.
`term_to_steps` removes both as it flattens a tree. A term that is used twice, as the same Python object, becomes one
step.
"""

from collections.abc import Callable, Iterable
from typing import Any

from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.programs.program import Step, make_step

Term = tuple[str, tuple[str, ...], tuple[Any, ...]]
"""An operation, its arguments, and the terms that are its inputs."""

SCENE: Term = ("scene", (), ())
"""Every object in the scene."""
TOPIC: Term = ("topic", (), ())
"""A placeholder for the antecedent of "it" or "they"."""
FOCUS: Term = ("focus", (), ())
"""A placeholder for where "this cube" is sought: in the topic if there is one, and otherwise in the scene."""

_MARKS = ("alternatives", "unlikely", "about", "which", "generic")
# The second input of these operations is what the objects are measured against.
_OPERATIONS_WITH_AN_ANCHOR = (
    "nearest",
    "farthest",
    "between",
    "hidden_by",
    "hiding",
    "directly",
    "paired",
    "paired_with_all",
    "paired_most",
)
# These have no input for candidates, and select from the whole scene.
_OPERATIONS_ON_THE_SCENE = ("relate", "relate_all", "size_beyond", "nearer", "farther")
_NO_ANTECEDENT = '"it", "they" or "other" refers to nothing'


def term(operation: str, *parts: Any) -> Term:
    """Return a term. The leading strings and numbers among `parts` are its arguments, and the rest are its inputs."""
    inputs = tuple([part for part in parts if type(part) is tuple])
    return operation, tuple(map(str, parts[: len(parts) - len(inputs)])), inputs


def operation_of(node: Term) -> str:
    """Return the name of a term's outermost operation."""
    return node[0]


def first_input(node: Term) -> Term:
    """Return the first of a term's inputs, which for most operations is the only one."""
    return node[2][0]


def connect(connective: str, claims: list[Term]) -> Term:
    """Return the claims joined by the connective, which is "and" or "or"."""
    first, *rest = claims
    return term(connective, first, connect(connective, rest)) if rest else first


def intersect(first: Term, second: Term) -> Term:
    """Return the objects that are in both sets.

    Filters are moved on to the other set, which gives the chain of steps that CLEVR's own programs have.
    """
    if first is SCENE or second is SCENE:
        return second if first is SCENE else first
    for (operation, arguments, inputs), other in ((first, second), (second, first)):
        if operation == "filter":
            return "filter", arguments, (intersect(inputs[0], other),)
    return "intersect", (), (first, second)


def most_common(attribute: str, objects: Term) -> Term:
    """Return the attribute's most common value among the objects."""
    return term("query", attribute, term("commonest", attribute, objects))


def least_common(attribute: str, objects: Term) -> Term:
    """Return the attribute's least common value among the objects."""
    return term("query", attribute, term("rarest", attribute, objects))


def value_with_count(attribute: str, count: int | str, objects: Term) -> Term:
    """Return the value that exactly `count` of the objects have: "Which colour has two cubes?"."""
    return term("query", attribute, term("grouped", attribute, count, count, objects))


def value_with_greater_count(first: str, second: str, first_count: Term, second_count: Term) -> Term:
    """Return whichever of two values has the greater count."""
    first_wins = term("greater_than", first_count, second_count)
    second_wins = term("less_than", first_count, second_count)
    return term("choose", first, second, first_wins, second_wins)


# Marks


def alternatives(*readings: Term) -> Term:
    """Mark words that have several readings, the likeliest first."""
    return "alternatives", (), readings


def generic(universal: Term, existential: Term) -> Term:
    """Mark a clause such as "anyone is near", which is about everyone in a rule and about someone after "if"."""
    return "generic", (), (universal, existential)


def existential_reading(clause: Term) -> Term:
    """Return a clause as it is meant after "if", "unless", "where" or "no", where `generic` parts are existential."""

    def resolve(node: Term) -> Term:
        operation, _, inputs = node
        if operation != "generic":
            return node
        _, existential = inputs
        return existential

    return rewrite(clause, resolve)


def unlikely(node: Term, *clashing_names: str) -> Term:
    """Mark a reading that the words allow but common sense speaks against, so that the parser prefers another.

    `clashing_names` are two nouns that the reading applies to one object. Only labels that overlap allow that.
    """
    return "unlikely", clashing_names, (node,)


def with_default_topic(subject: Term, question: Term) -> Term:
    """Mark a question in which "it" is `subject`, unless an earlier sentence supplies an antecedent."""
    return "about", (), (question, subject)


# Walking a tree


def operations_in(root: Term) -> set[str]:
    """Return the names of all the operations, placeholders and marks in a term."""
    operations: set[str] = set()

    def record(node: Term) -> Term:
        operations.add(operation_of(node))
        return node

    rewrite(root, record)
    return operations


def rewrite(root: Term, change: Callable[[Term], Term]) -> Term:
    """Return `root` with `change` applied to each of its terms, inputs first. Shared terms stay shared."""
    results: dict[int, Term] = {}

    def visit(node: Term) -> Term:
        if id(node) not in results:
            operation, arguments, inputs = node
            # A leaf is passed on as it is, because SCENE, TOPIC and FOCUS are recognised by identity.
            results[id(node)] = change((operation, arguments, tuple(map(visit, inputs))) if inputs else node)
        return results[id(node)]

    return visit(root)


def restrict_domain(question: Term, domain: Term) -> Term:
    """Return the question asked of `domain` instead of the whole scene: "Of the cubes, how many are red?"."""
    results: dict[int, Term] = {}

    def visit(node: Term) -> Term:
        if id(node) not in results:
            results[id(node)] = _restrict_node(node, domain, visit)
        return results[id(node)]

    return visit(question)


def _restrict_node(node: Term, domain: Term, visit: Callable[[Term], Term]) -> Term:
    """Restrict the objects that one term selects, but not their anchors, which may be anywhere in the scene."""
    operation, arguments, inputs = node
    if node is SCENE or node is TOPIC or node is FOCUS:
        return domain
    if operation in _OPERATIONS_ON_THE_SCENE or (operation == "same" and len(inputs) == 1):
        return intersect(node, domain)
    first_anchor = 1 if operation in _OPERATIONS_WITH_AN_ANCHOR else len(inputs)
    return operation, arguments, (*map(visit, inputs[:first_anchor]), *inputs[first_anchor:])


# Between trees and steps


def steps_to_term(steps: Iterable[Step], make: Callable[..., Term] = term) -> Term:
    """Return the tree of a list of steps. `make` builds each node from its operation, arguments and inputs."""
    terms: list[Term] = []
    for operation, arguments, inputs in steps:
        terms.append(SCENE if operation == "scene" else make(operation, *arguments, *[terms[i] for i in inputs]))
    return terms[-1]


def term_to_steps(
    root: Term, topic: Term | None = None, marks: list[Term] | None = None, choice: int = 0
) -> list[Step]:
    """Flatten a tree into steps, resolving its placeholders and dropping its marks.

    Args:
        root: The tree.
        topic: The antecedent of "it", if an earlier sentence introduced one.
        marks: A list to which each mark that is met is appended.
        choice: Which reading to take of any `alternatives`. Those with fewer readings give their last.

    Raises:
        NotUnderstood: If a pronoun has no antecedent, or is part of its own antecedent.
    """
    has_earlier_topic = topic is not None
    if operation_of(root) == "about":
        root, default_topic = root[2]
        topic = topic or default_topic
    # The topic is being flattened while its id is in `started` and not yet in `step_indices`.
    started: set[int] = set()
    step_indices: dict[int, int] = {}
    steps: list[Any] = []

    def strip_marks(node: Term) -> Term:
        while node[0] in _MARKS:
            if marks is not None:
                marks.append(node)
            mark, _, inputs = node
            node = inputs[min(choice, len(inputs) - 1) if mark == "alternatives" else 0]
        return node

    topic = topic and strip_marks(topic)

    def add_step(node: Term) -> int:
        if node[0] in _MARKS:
            node = strip_marks(node)
        if node is FOCUS:
            is_inside_topic = id(topic) in started and id(topic) not in step_indices
            node = TOPIC if has_earlier_topic and not is_inside_topic else SCENE
        if node is TOPIC:
            if topic is None or topic is TOPIC or topic is FOCUS:
                raise NotUnderstood(_NO_ANTECEDENT)
            node = topic
            if id(node) in started and id(node) not in step_indices:
                raise NotUnderstood(_NO_ANTECEDENT)
            started.add(id(node))
        if node is SCENE or id(node) not in step_indices:
            operation, arguments, inputs = node
            # Most operations have one input, and a call through `map` is slow.
            indices = (add_step(inputs[0]),) if len(inputs) == 1 else tuple(map(add_step, inputs))  # noqa: F821
            steps.append(make_step(operation, arguments, indices))
            step_indices[id(node)] = len(steps) - 1
        return step_indices[id(node)]

    try:
        add_step(root)
        return steps
    finally:
        del add_step  # It refers to itself, so its closure would otherwise wait for the garbage collector.
