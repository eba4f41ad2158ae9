"""Question templates, in the format of CLEVR's generator, over any world's attributes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from neuro_sym_vqa.datasets.clevr_programs import Node, functions_of
from neuro_sym_vqa.errors import NsvqaError, located, unknown_name
from neuro_sym_vqa.generation.world import columns_of
from neuro_sym_vqa.programs.operations import CLEVR_OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step, make_step
from neuro_sym_vqa.scene.objects import ANY
from neuro_sym_vqa.scene.relations import OPPOSITE, RELATIONS
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.files import read_json

RELATION, STATED, CONVERSE = "relation", "stated", "converse"
"""Kinds of parameter: any relation; one that scenes state; and such a one, from its subject to its object."""
PLACEHOLDER = re.compile(r"<[^<>]*>")

_SHORTHAND = re.compile(r"(relate_)?filter(?:_(unique|count|exist))?")
_OF_VALUES = ("filter_color", "filter_material")
_TEST = re.compile(r"(verify|choose)_(.+)")
_PLAIN = CLEVR_OPERATIONS - {"filter", "relate"}


class Parameter(msgspec.Struct):
    type: str
    name: str


class Constraint(msgspec.Struct):
    type: str
    params: list[int | str]


class TemplateRecord(msgspec.Struct):
    text: list[str]
    nodes: list[Node]
    params: list[Parameter] = []
    constraints: list[Constraint] = []


class Slot(NamedTuple):
    """One step of a template. `describe` stands for a filter on each attribute, or on none."""

    operation: str
    inputs: tuple[int, ...]
    names: tuple[str, ...] = ()
    """The parameters to fill: a relation, or one for each attribute ("" for none). Or a fixed attribute.

    To verify or choose a value, the attribute and then the parameters.
    """
    goal: str = ""
    """What a description is for: unique, count, exist, "always" (it must say something), or ""."""


@dataclass(frozen=True)
class Template:
    texts: tuple[str, ...]
    slots: tuple[Slot, ...]
    kinds: dict[str, str]
    """Each parameter's attribute, or "relation"."""
    fixed: dict[str, str]
    """Parameters with a set value; "" for one that is always left out."""
    distinct_results: tuple[tuple[int, ...], ...]
    distinct_values: tuple[tuple[str, ...], ...]
    vocabulary: Vocabulary
    columns: tuple[str, ...]
    is_ours: bool = False
    """Others are filled as CLEVR's generator fills them, so that they match its questions."""

    def program(self, values: dict[str, str]) -> Program:
        return self.of_steps(self.steps(values)[0])

    def of_steps(self, steps: Sequence[Step]) -> Program:
        if self.vocabulary.mixed_attributes:  # such labels need not say which attribute they are values of
            steps = [s._replace(arguments=(ANY, s.arguments[1])) if s.function in _OF_VALUES else s for s in steps]
        return Program(tuple(steps), self.vocabulary)

    def steps(self, values: dict[str, str]) -> tuple[list[Step], list[int]]:
        """With the place of each slot's result."""
        steps: list[Step] = []
        places: list[int] = []
        for operation, inputs, names, _ in self.slots:
            if operation == "describe":
                place = places[inputs[0]]
                for k, name in enumerate(names):
                    if value := values.get(name):
                        steps.append(make_step("filter", (self.columns[k], value), (place,)))
                        place = len(steps) - 1
            elif operation in CLEVR_OPERATIONS:
                arguments = (values[names[0]],) if operation == "relate" else names
                steps.append(make_step(operation, arguments, tuple([places[i] for i in inputs])))
                place = len(steps) - 1
            else:
                place = _tested(steps, operation, [places[i] for i in inputs], names, values)
            places.append(place)
        return steps, places


def _tested(steps: list[Step], operation: str, at: list[int], names: tuple[str, ...], values: dict[str, str]) -> int:
    """Adds the steps that verify a value or a relation, or choose between two."""
    of_relation, tests = operation.endswith(RELATION), []
    words = tuple(values[name] for name in names[not of_relation :])
    words = ("left", "right") if operation == "choose_relation" else words
    for word in words:
        if of_relation:
            steps += [make_step("relate", (word,), (at[1],)), make_step("intersect", (), (at[0], len(steps)))]
        else:
            steps.append(make_step("filter", (names[0], word), (at[0],)))
        steps.append(make_step("exist", (), (len(steps) - 1,)))
        tests.append(len(steps) - 1)
    if tests[1:]:
        steps.append(make_step("choose", words, tuple(tests)))
    return len(steps) - 1


def read_templates(path: Path | str, vocabulary: Vocabulary = CLEVR) -> list[Template]:
    """The templates in a JSON file, or in a folder of them."""
    path, templates = Path(path), []
    for file in template_files(path):
        for number, record in enumerate(read_json(file, list[TemplateRecord])):
            with located(f"{file}, template {number}"):
                templates.append(compile_template(record, vocabulary))
    if not templates:
        raise NsvqaError(f"There are no templates in {path}. Name a folder of .json template files.")
    return templates


def template_files(path: Path) -> list[Path]:
    return sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]


def compile_template(record: TemplateRecord, vocabulary: Vocabulary) -> Template:
    kinds = {parameter.name: parameter.type.lower() for parameter in record.params}
    columns, fixed = columns_of(vocabulary), dict[str, str]()
    for kind in set(kinds.values()) - {*columns, RELATION, STATED, CONVERSE}:
        raise unknown_name("attribute", kind, columns)
    slots: list[Slot] = []
    places: list[int] = []  # the slot that gives each node's result
    for number, node in enumerate(record.nodes):
        with located(f"node {number}"):
            if not all(0 <= i < number for i in node.inputs):
                raise NsvqaError("It refers forward. A node may read only earlier nodes.")
            for word in node.values:
                if word not in kinds:
                    if word not in OPPOSITE and word not in vocabulary.meanings:
                        raise unknown_name("parameter", word, kinds)
                    kinds[word], fixed[word] = vocabulary.meanings.get(word, ("relation", word))
            slots += _expand(node, tuple(places[i] for i in node.inputs), len(slots), kinds, columns)
        places.append(len(slots) - 1)
    used = {name for node in record.nodes for name in node.values}
    _check_texts(record.text, used, set(fixed) | _named_by(record, "NULL"))
    results, values = [], []
    for rule in record.constraints:
        if rule.type == "NULL" and all(kinds.get(str(name)) in columns for name in rule.params):
            fixed.update(dict.fromkeys(map(str, rule.params), ""))
        elif rule.type == "NEQ" and all(name in used for name in rule.params):
            values.append(tuple(map(str, rule.params)))
        elif rule.type == "OUT_NEQ" and all(str(i).isdecimal() and int(i) < len(places) for i in rule.params):
            results.append(tuple(places[int(i)] for i in rule.params))
        else:
            raise NsvqaError(f"Bad constraint {rule.type} {rule.params}. Use NULL, NEQ or OUT_NEQ.")
    template = Template(
        tuple(record.text), tuple(slots), kinds, fixed, tuple(results), tuple(values), vocabulary, columns
    )
    template.program(dict.fromkeys(used, RELATIONS[0]) | fixed)  # raises if it is ill-typed
    return template


def _named_by(record: TemplateRecord, constraint: str) -> set[str]:
    return {str(name) for rule in record.constraints if rule.type == constraint for name in rule.params}


def _check_texts(texts: list[str], used: set[str], unspoken: set[str]) -> None:
    if not texts:
        raise NsvqaError("It has no text. Give it at least one.")
    for text in texts:
        if odd := (set(PLACEHOLDER.findall(text)) ^ used) - (unspoken & used):
            raise NsvqaError(f"{min(odd)} must be in both the nodes and the text {text!r}.")


def _expand(
    node: Node, inputs: tuple[int, ...], start: int, kinds: dict[str, str], columns: tuple[str, ...]
) -> list[Slot]:
    """The slots of one node, which may be a shorthand such as relate_filter_count."""
    shorthand = _SHORTHAND.fullmatch(node.name)
    if (test := _TEST.fullmatch(node.name)) and test[2] in (*columns, RELATION):
        of_relation, wanted = test[2] == RELATION, {"verify": 1, "choose": 2}[test[1]]
        if (len(inputs), len(node.values)) != (1 + of_relation, wanted % 2 if of_relation else wanted):
            raise NsvqaError(f"{node.name} has the wrong number of inputs or side inputs.")
        return [Slot(node.name, inputs, node.values) if of_relation else Slot(test[1], inputs, (test[2], *node.values))]
    operation, arguments, _ = functions_of(columns).get(node.name, Step(""))
    if not shorthand and operation not in CLEVR_OPERATIONS:
        raise NsvqaError(f"{node.name!r} is not one of CLEVR's functions or their shorthands.")
    if operation in _PLAIN:
        return [Slot(operation, inputs, arguments)]
    relates = operation == "relate" or bool(shorthand and shorthand[1])
    given = {RELATION if kinds[name] in (STATED, CONVERSE) else kinds[name]: name for name in node.values}
    allowed = {*(columns if shorthand else arguments), *(["relation"] if relates else [])}
    needed = {"relation"} if relates else set(arguments)
    if len(inputs) != 1 or len(given) != len(node.values) or not needed <= set(given) <= allowed:
        raise NsvqaError(f"{node.name} takes one input, and one side input each of: {', '.join(sorted(allowed))}.")
    slots = [Slot("relate", inputs, (given["relation"],))] if relates else []
    if operation != "relate":
        goal = (shorthand[2] or "") if shorthand else "always"
        names = tuple(given.get(attribute, "") for attribute in columns)
        slots.append(Slot("describe", (start,) if relates else inputs, names, goal))
        if shorthand and goal:
            slots.append(Slot(goal, (start + len(slots) - 1,)))
    return slots
