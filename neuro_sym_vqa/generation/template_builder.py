"""Building a template, its program and its English together, out of ways to pick out objects."""

import itertools
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from neuro_sym_vqa.datasets.clevr_programs import Node
from neuro_sym_vqa.generation import builtin_wordings as w
from neuro_sym_vqa.generation.templates import CONVERSE, RELATION, STATED, Constraint, Parameter, TemplateRecord
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import as_words


class Phrase(NamedTuple):
    node: int
    noun: str
    clauses: tuple[str, ...] = ("",)
    """Ways to say what else is true of it. BE and HAVE agree with the noun."""

    def forms(self, name: str) -> Iterator[dict[str, str]]:
        """For each clause, the fields that a wording may use."""
        for clause in self.clauses:
            one, many = (
                clause.replace("BE", be).replace("HAVE", have) for be, have in (("is", "has"), ("are", "have"))
            )
            fields = {name: f"{self.noun} {one}".strip(), f"{name}s": f"{self.noun}s {many}".strip()}
            fields |= {} if clause else {"bare": f"{self.noun}s"}
            said = re.fullmatch(r"\[?that (\w+)]? (.*)", many)
            yield fields | ({"nouns": f"{self.noun}s", "are": f"{said[1]} {said[2]}"} if said else {})

    @property
    def texts(self) -> list[str]:
        return [fields["a"] for fields in self.forms("a")]


class Draft:
    """A template under construction."""

    def __init__(self, columns: tuple[str, ...]) -> None:
        self.record, self.columns = TemplateRecord([], [], [], []), columns

    def wordings(self, kind: str, attribute: str = "") -> tuple[str, ...]:
        """Named objects have further ones, since no one's templates come with them."""
        if attribute == NAME:
            return w.NAMING
        usual = w.WORDINGS[kind] + w.WORDINGS.get(f"{kind} {attribute}", ())
        if NAME not in self.columns:
            return usual
        return *(text for text in usual if not text.startswith(w.STILTED)), *w.FURTHER.get(kind, ())

    def node(self, function: str, *inputs: int, values: tuple[str, ...] = ()) -> int:
        self.record.nodes.append(Node(inputs, function=function, side_inputs=values))
        return len(self.record.nodes) - 1

    def parameter(self, kind: str) -> str:
        self.record.params.append(Parameter(kind, f"<{kind}{len(self.record.params)}>"))
        return self.record.params[-1].name

    def rule(self, kind: str, *parameters: int | str) -> None:
        self.record.constraints.append(Constraint(kind, list(parameters)))

    def describe(self, source: int, goal: str, hidden: tuple[str, ...], *clauses: str) -> Phrase:
        """Filters on `source`. The `hidden` attributes are never named, as that would give the answer away."""
        names = tuple(self.parameter(attribute) for attribute in self.columns)
        for attribute in hidden:
            self.rule("NULL", names[self.columns.index(attribute)])
        node = self.node(f"filter_{goal}".rstrip("_"), source, values=names)
        return Phrase(node, " ".join(names), clauses or ("",))

    def finish(self, wordings: Iterable[str], *phrases: Phrase, x: str = "", **more: str) -> TemplateRecord:
        forms = itertools.product(*(phrase.forms(name) for phrase, name in zip(phrases, "ab", strict=False)))
        for fields, wording in itertools.product(forms, wordings):
            with suppress(KeyError):  # the wording is for phrases with a clause, or for those without
                self.record.text.append(wording.format(x=as_words(x), **more, **ChainMap(*fields)))
        return self.record


Picker = Callable[[Draft, str, tuple[str, ...]], Phrase]
"""Adds a description for a goal, such as "count", that names none of the hidden attributes."""


class Link(NamedTuple):
    """The objects in some direction from `anchor`, or else those that share an attribute with it."""

    anchor: Picker
    shared: str = ""

    def add(self, draft: Draft) -> tuple[int, list[str]]:
        """Its node, and the ways to say it after "is"."""
        anchor = self.anchor(draft, "unique", (self.shared,) if self.shared else ())
        if self.shared:
            node, words = draft.node(f"same_{self.shared}", anchor.node), f"the same {as_words(self.shared)} as"
        else:
            words = draft.parameter(RELATION)
            node = draft.node("relate", anchor.node, values=(words,))
        return node, [f"{words} the {text}" for text in anchor.texts]


def plain(draft: Draft, goal: str, hidden: tuple[str, ...]) -> Phrase:
    return draft.describe(draft.node("scene"), goal, hidden)


def related(anchor: Picker) -> Picker:
    def pick(draft: Draft, goal: str, hidden: tuple[str, ...]) -> Phrase:
        node, texts = Link(anchor).add(draft)
        return draft.describe(node, goal, hidden, *(f"[that BE] {text}" for text in texts))

    return pick


def sharing(attribute: str, anchor: Picker = plain) -> Picker:
    def pick(draft: Draft, goal: str, hidden: tuple[str, ...]) -> Phrase:
        node, texts = Link(anchor, attribute).add(draft)
        verbs = ["that HAVE", "that BE", "of", "with", *(["[that BE] made of"] if attribute == "material" else [])]
        phrase = draft.describe(node, goal, (*hidden, attribute), *(f"{v} {text}" for v in verbs for text in texts))
        return phrase._replace(noun=f"[other] {phrase.noun}")

    return pick


def both(first: Link, second: Link) -> Picker:
    def pick(draft: Draft, goal: str, hidden: tuple[str, ...]) -> Phrase:
        (one, (a, *_)), (other, (b, *_)) = first.add(draft), second.add(draft)
        clauses = [f"that BE {a} and [also] {b}", f"that BE both {a} and {b}"]
        if shared := tuple(link.shared for link in (first, second) if link.shared):
            verbs = [("BE", "HAVE") if link.shared else ("BE",) for link in (first, second)]
            clauses += [f"that {u} {a} and {v} {b}" for u, v in itertools.product(*verbs)]
        return draft.describe(draft.node("intersect", one, other), goal, (*hidden, *shared), *clauses)

    return pick


def ask_about(draft: Draft, pick: Picker, goal: str) -> TemplateRecord:
    """`goal` is "count", "exist" or the attribute to ask for."""
    if goal not in draft.columns:
        return draft.finish(draft.wordings(goal), pick(draft, goal, ()))
    thing = pick(draft, "unique", (goal,))
    draft.node(f"query_{goal}", thing.node)
    return draft.finish(draft.wordings("query", goal), thing, x=goal)


def ask_about_two(draft: Draft, picks: tuple[Picker, Picker], goal: str) -> TemplateRecord:
    """`goal` is "either" to count them together, "any", a comparison of counts, or the attribute to compare."""
    compared = goal in draft.columns
    each = "unique" if compared else "count" if goal in w.COMPARISONS else ""
    a, b = (pick(draft, each, (goal,) if compared else ()) for pick in picks)
    draft.rule("OUT_NEQ", a.node, b.node)
    if compared:
        draft.node(f"equal_{goal}", *(draft.node(f"query_{goal}", side.node) for side in (a, b)))
        return draft.finish(draft.wordings("equal", goal), a, b, x=goal)
    if goal in w.COMPARISONS:
        draft.node(goal, a.node, b.node)
    else:
        draft.node("count" if goal == "either" else "exist", draft.node("union", a.node, b.node))
    return draft.finish(draft.wordings(goal), a, b)


def ask_whether(draft: Draft, way: str, attribute: str) -> TemplateRecord:
    """`way` is "verify" or "choose", and `attribute` may be "relation"."""
    things = (
        [plain(draft, "unique", ()) for _ in range(2)]
        if attribute == RELATION
        else [plain(draft, "unique", (attribute,))]
    )
    count = 1 if way == "verify" else 0 if attribute == RELATION else 2
    values = tuple(draft.parameter(attribute) for _ in range(count))
    draft.node(f"{way}_{attribute}", *(thing.node for thing in things), values=values)
    wordings = draft.wordings(f"{way} {RELATION}" if attribute == RELATION else way)
    return draft.finish(wordings, *things, x=attribute, **dict(zip("vu", values, strict=False)))


def ask_what(draft: Draft, kind: str) -> TemplateRecord:
    """For the name of what is in a relation that is `STATED`, or in its `CONVERSE`."""
    anchor, relation = plain(draft, "unique", ()), draft.parameter(kind)
    draft.node(f"query_{NAME}", draft.node("unique", draft.node("relate", anchor.node, values=(relation,))))
    return draft.finish(draft.wordings({STATED: "subject", CONVERSE: "object"}[kind]), anchor, v=relation)
