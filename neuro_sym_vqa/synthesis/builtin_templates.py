"""Our own templates: each kind of question, crossed with each way of picking out objects."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from neuro_sym_vqa.clevr.programs import Node
from neuro_sym_vqa.scene.vocabulary import ATTRIBUTES, CLEVR, Vocabulary
from neuro_sym_vqa.synthesis.templates import (
    Constraint,
    Parameter,
    Template,
    TemplateRecord,
    compile_template,
    read_templates,
)

BUILTIN = "builtin"

# In the wordings, {a} and {b} are noun phrases without an article, and {x} is an attribute.
_COUNT = (
    "How many {a} can you see?",
    "How many {a} does the picture have?",
    "What is the number of {a}?",
    "Count the {a}.",
)
_EXIST = (
    "Can you see any {a}?",
    "Does the picture contain [any] {a}?",
    "In this scene, are there [any] {a}?",
)
_QUERY = (
    "Which {x} does the {a} have?",
    "Tell me the {x} of the {a}.",
    "Name the {x} of the {a}.",
    "Which {x} is the {a}?",
)
_EQUAL = (
    "Is the {a} of the same {x} as the {b}?",
    "Do the {a} and the {b} share a {x}?",
    "Does the {a} match the {b} in {x}?",
)
_COMPARE = {
    "equal_integer": (
        "Are there [exactly] as many {a} as {b}?",
        "Is the number of {a} equal to the number of {b}?",
    ),
    "greater_than": ("Can you see more {a} than {b}?", "Do the {a} outnumber the {b}?"),
    "less_than": ("Can you see fewer {a} than {b}?", "Is the number of {a} smaller than the number of {b}?"),
}


class _Phrase(NamedTuple):
    node: int
    text: str


class _Draft:
    """A template under construction."""

    def __init__(self) -> None:
        self.record = TemplateRecord([], [], [], [])

    def node(self, function: str, *inputs: int, values: tuple[str, ...] = ()) -> int:
        self.record.nodes.append(Node(inputs, function=function, side_inputs=values))
        return len(self.record.nodes) - 1

    def parameter(self, kind: str) -> str:
        self.record.params.append(Parameter(kind, f"<{kind}{len(self.record.params)}>"))
        return self.record.params[-1].name

    def rule(self, kind: str, *parameters: int | str) -> None:
        self.record.constraints.append(Constraint(kind, list(parameters)))

    def describe(self, source: int, goal: str, hidden: tuple[str, ...], clause: str = "") -> _Phrase:
        """Filters on `source`. The `hidden` attributes are never named, as that would give the answer away."""
        names = tuple(self.parameter(attribute) for attribute in ATTRIBUTES)
        for attribute in hidden:
            self.rule("NULL", names[ATTRIBUTES.index(attribute)])
        ending, verb = ("", "is") if goal == "unique" else ("s", "are")
        node = self.node(f"filter_{goal}".rstrip("_"), source, values=names)
        return _Phrase(node, f"{' '.join(names)}{ending} {clause.replace('BE', verb)}".strip())

    def relation(self, depth: int) -> _Phrase:
        anchor, name = _hops(depth)(self, "unique", ()), self.parameter("relation")
        return _Phrase(self.node("relate", anchor.node, values=(name,)), f"{name} the {anchor.text}")

    def finish(self, wordings: tuple[str, ...], **phrases: str) -> TemplateRecord:
        self.record.text = [wording.format(**phrases) for wording in wordings]
        return self.record


_Picker = Callable[[_Draft, str, tuple[str, ...]], _Phrase]


def _hops(depth: int) -> _Picker:
    def pick(draft: _Draft, goal: str, hidden: tuple[str, ...]) -> _Phrase:
        if depth == 0:
            return draft.describe(draft.node("scene"), goal, hidden)
        relation = draft.relation(depth - 1)
        return draft.describe(relation.node, goal, hidden, f"[that BE] {relation.text}")

    return pick


def _two_relations(draft: _Draft, goal: str, hidden: tuple[str, ...]) -> _Phrase:
    a, b = draft.relation(0), draft.relation(0)
    both = draft.node("intersect", a.node, b.node)
    return draft.describe(both, goal, hidden, f"that BE {a.text} and [also] {b.text}")


def _sharing(attribute: str) -> _Picker:
    def pick(draft: _Draft, goal: str, hidden: tuple[str, ...]) -> _Phrase:
        anchor = _hops(0)(draft, "unique", (attribute,))
        same = draft.node(f"same_{attribute}", anchor.node)
        phrase = draft.describe(same, goal, (*hidden, attribute), f"with the same {attribute} as the {anchor.text}")
        return phrase._replace(text=f"[other] {phrase.text}")

    return pick


def _about_one_description() -> Iterator[TemplateRecord]:
    pickers = [("", _hops(depth)) for depth in range(4)] + [("", _two_relations)]
    for shared, pick in pickers + [(attribute, _sharing(attribute)) for attribute in ATTRIBUTES]:
        for goal, wordings in (("count", _COUNT), ("exist", _EXIST)):
            draft = _Draft()
            yield draft.finish(wordings, a=pick(draft, goal, ()).text)
        for attribute in ATTRIBUTES:
            if attribute != shared:
                draft = _Draft()
                thing = pick(draft, "unique", (attribute,))
                draft.node(f"query_{attribute}", thing.node)
                yield draft.finish(_QUERY, a=thing.text, x=attribute)


def _about_two_descriptions() -> Iterator[TemplateRecord]:
    def pair(depths: tuple[int, ...], goal: str, hidden: tuple[str, ...] = ()) -> tuple[_Draft, _Phrase, _Phrase]:
        draft = _Draft()
        a, b = (_hops(depth)(draft, goal, hidden) for depth in depths)
        draft.rule("OUT_NEQ", a.node, b.node)
        return draft, a, b

    for depths in itertools.product((0, 1), repeat=2):
        draft, a, b = pair(depths, "")
        draft.node("count", draft.node("union", a.node, b.node))
        yield draft.finish(_COUNT, a=f"things that are [either] {a.text} or {b.text}")
        if depths != (0, 1):
            for comparison, wordings in _COMPARE.items():
                draft, a, b = pair(depths, "count")
                draft.node(comparison, a.node, b.node)
                yield draft.finish(wordings, a=a.text, b=b.text)
        if depths != (1, 0):
            for name in ATTRIBUTES:
                draft, a, b = pair(depths, "unique", (name,))
                draft.node(f"equal_{name}", *(draft.node(f"query_{name}", side.node) for side in (a, b)))
                yield draft.finish(_EQUAL, a=a.text, b=b.text, x=name)


def builtin_templates(vocabulary: Vocabulary = CLEVR) -> list[Template]:
    records = [*_about_one_description(), *_about_two_descriptions()]
    return [compile_template(record, vocabulary) for record in records]


def named_templates(names: Iterable[str], vocabulary: Vocabulary) -> list[Template]:
    """The templates of each name, which is "builtin", a folder or a file."""
    return [
        template
        for name in names
        for template in (builtin_templates(vocabulary) if name == BUILTIN else read_templates(name, vocabulary))
    ]
