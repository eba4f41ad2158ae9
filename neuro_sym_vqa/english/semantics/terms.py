"""Programs as trees, which is how the grammar builds them."""

from collections.abc import Callable, Iterable
from typing import Any

from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.programs.program import Step, make_step

Term = tuple[str, tuple[str, ...], tuple[Any, ...]]
"""An operation, its arguments, and the terms that are its inputs."""

SCENE: Term = ("scene", (), ())
TOPIC: Term = ("topic", (), ())
"""What "it" or "they" stands for, until the sentence that introduces it is reached."""
FOCUS: Term = ("focus", (), ())
"""Where to look for "this cube": in the topic if there is one, and else in the scene."""

_MARKS = ("alternatives", "unlikely", "about", "which", "generic")
_MEASURED_AGAINST = (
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
_DANGLING = '"it", "they" or "other" refers to nothing'


def term(operation: str, *parts: Any) -> Term:
    """Strings and numbers among `parts` are arguments; the rest are inputs."""
    inputs = tuple([part for part in parts if type(part) is tuple])
    return operation, tuple(map(str, parts[: len(parts) - len(inputs)])), inputs


def term_of(steps: Iterable[Step], make: Callable[..., Term] = term) -> Term:
    """The last of the steps, each made from its operation, arguments and inputs."""
    terms: list[Term] = []
    for operation, arguments, inputs in steps:
        terms.append(SCENE if operation == "scene" else make(operation, *arguments, *[terms[i] for i in inputs]))
    return terms[-1]


def joined_by(joint: str, tests: list[Term]) -> Term:
    """Return the tests with "and" or "or" between them."""
    return tests[0] if len(tests) == 1 else term(joint, tests[0], joined_by(joint, tests[1:]))


def alternatives(*meanings: Term) -> Term:
    """Mark words that can mean several things, the likeliest first."""
    return "alternatives", (), meanings


def generic(of_all: Term, of_some: Term) -> Term:
    """Mark "anyone is near": it is about everyone in a rule, and about someone after "if"."""
    return "generic", (), (of_all, of_some)


def supposed(clause: Term) -> Term:
    """Return a clause as it is meant after "if", "unless", "where" or "no"."""
    return rewritten(clause, lambda node: node[2][1] if node[0] == "generic" else node)


def unlikely(node: Term, *clashing_names: str) -> Term:
    """Mark a meaning that the words allow and common sense speaks against, so that another reading is preferred.

    With two names, it takes one object to have both. Only labels that overlap allow that.
    """
    return "unlikely", clashing_names, (node,)


def most_common(attribute: str, among: Term) -> Term:
    return term("query", attribute, term("commonest", attribute, among))


def least_common(attribute: str, among: Term) -> Term:
    return term("query", attribute, term("rarest", attribute, among))


def held_by(attribute: str, number: int | str, among: Term) -> Term:
    """The value that just so many of the objects have."""
    return term("query", attribute, term("grouped", attribute, number, number, among))


def greater_of(first: str, second: str, firsts: Term, seconds: Term) -> Term:
    """The value with the greater count."""
    return term("choose", first, second, term("greater_than", firsts, seconds), term("less_than", firsts, seconds))


def meet(first: Term, second: Term) -> Term:
    """The objects in both. Filters move on to the other set, which gives CLEVR's own form."""
    if first is SCENE or second is SCENE:
        return second if first is SCENE else first
    for chain, other in ((first, second), (second, first)):
        if chain[0] == "filter":
            return "filter", chain[1], (meet(chain[2][0], other),)
    return "intersect", (), (first, second)


def operations(root: Term) -> set[str]:
    found: set[str] = set()

    def note(node: Term) -> Term:
        found.add(node[0])
        return node

    rewritten(root, note)
    return found


def rewritten(root: Term, change: Callable[[Term], Term]) -> Term:
    """`root` with `change` applied to each of its terms, inputs first. Shared terms stay shared."""
    done: dict[int, Term] = {}

    def visit(node: Term) -> Term:
        if id(node) not in done:
            done[id(node)] = change((node[0], node[1], tuple(map(visit, node[2]))) if node[2] else node)
        return done[id(node)]

    return visit(root)


def restricted(question: Term, among: Term) -> Term:
    """The question in "Of the cubes, how many are red?", about `among` and not the whole scene."""
    done: dict[int, Term] = {}

    def visit(node: Term) -> Term:
        if id(node) not in done:
            done[id(node)] = _restricted(node, among, visit)
        return done[id(node)]

    return visit(question)


def _restricted(question: Term, among: Term, visit: Callable[[Term], Term]) -> Term:
    operation, arguments, inputs = question
    if question is SCENE or question is TOPIC or question is FOCUS:
        return among
    if operation in ("relate", "relate_all", "size_beyond", "nearer", "farther") or (
        operation == "same" and len(inputs) == 1
    ):
        return meet(question, among)
    # The second input of these is what the objects are measured against, and that may be anywhere.
    own = 1 if operation in _MEASURED_AGAINST else len(inputs)
    return operation, arguments, (*map(visit, inputs[:own]), *inputs[own:])


def about(subject: Term, question: Term) -> Term:
    """`question`, in which "it" is `subject` unless an earlier sentence names something."""
    return "about", (), (question, subject)


def steps_of(root: Term, topic: Term | None = None, marks: list[Term] | None = None, choice: int = 0) -> list[Step]:
    """Return the steps, with `topic` in the place of "it", and that `choice` of any alternatives.

    Each mark that is met is added to `marks`.
    """
    introduced = topic is not None
    if root[0] == "about":
        root, topic = root[2][0], topic or root[2][1]
    entered: set[int] = set()
    steps: list[Any] = []
    places: dict[int, int] = {}

    def unmarked(node: Term) -> Term:
        while node[0] in _MARKS:
            if marks is not None:
                marks.append(node)
            node = node[2][min(choice, len(node[2]) - 1) if node[0] == "alternatives" else 0]
        return node

    topic = topic and unmarked(topic)

    def place(node: Term) -> int:
        if node[0] in _MARKS:
            node = unmarked(node)
        if node is FOCUS:
            node = SCENE if not introduced or (id(topic) in entered and id(topic) not in places) else TOPIC
        if node is TOPIC:
            if topic is None or topic is TOPIC or topic is FOCUS:
                raise NotUnderstood(_DANGLING)
            node = topic
            if id(node) in entered and id(node) not in places:
                raise NotUnderstood(_DANGLING)
            entered.add(id(node))
        if node is SCENE or id(node) not in places:
            operation, arguments, inputs = node  # most have one input, and a call through `map` is slow
            placed = (place(inputs[0]),) if len(inputs) == 1 else tuple(map(place, inputs))  # noqa: F821
            steps.append(make_step(operation, arguments, placed))
            places[id(node)] = len(steps) - 1
        return places[id(node)]

    try:
        place(root)
        return steps
    finally:
        del place  # it refers to itself, so all this would wait for the garbage collector
