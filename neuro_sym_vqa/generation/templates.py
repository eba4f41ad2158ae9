"""`Template`: a question's texts and program, with parameters to fill in.

Template files are in the JSON format of CLEVR's generator, but may use any world's attributes. A `TemplateRecord` is
one template as a file has it, and `compile_template` checks it and expands its nodes into `Slot`s.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from neuro_sym_vqa.datasets.clevr_programs import Node, clevr_functions
from neuro_sym_vqa.errors import NsvqaError, located, unknown_name_error
from neuro_sym_vqa.generation.world import columns_of
from neuro_sym_vqa.programs.operations import CLEVR_OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step, make_step
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE
from neuro_sym_vqa.scene.relations import OPPOSITE, RELATIONS
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.files import read_json

# A parameter's kind is an attribute, or one of these three.
RELATION = "relation"
"""Any relation, spatial or labelled."""
STATED = "stated"
"""A labelled relation, from its object to its subject: "what is on the table"."""
CONVERSE = "converse"
"""A labelled relation, from its subject to its object: "what the cup is on"."""

_PLACEHOLDER = re.compile(r"<[^<>]*>")
_SHORTHAND = re.compile(r"(relate_)?filter(?:_(unique|count|exist))?")
_VERIFY_OR_CHOOSE = re.compile(r"(verify|choose)_(.+)")
_VALUE_FILTERS = ("filter_color", "filter_material")
_OPERATIONS_WITHOUT_PARAMETERS = CLEVR_OPERATIONS - {"filter", "relate"}


class Parameter(msgspec.Struct):
    """A parameter's declaration: its kind, such as "Color", and its placeholder, such as "<C>"."""

    type: str
    name: str


class Constraint(msgspec.Struct):
    """A rule for filling: NULL leaves parameters out, NEQ makes their values differ, and OUT_NEQ nodes' results."""

    type: str
    params: list[int | str]


class TemplateRecord(msgspec.Struct):
    """One template as a file has it."""

    text: list[str]
    nodes: list[Node]
    params: list[Parameter] = []
    constraints: list[Constraint] = []


class Slot(NamedTuple):
    """One step of a compiled template. The operation "describe" stands for an optional filter on each attribute."""

    operation: str
    inputs: tuple[int, ...]
    """The indices of the slots whose results it takes."""
    arguments: tuple[str, ...] = ()
    """Its parameters or its attribute, depending on the operation.

    "describe" has a parameter for each column, or "" where it has none. "relate" and "verify_relation" have the
    relation's parameter. "verify" and "choose" have the attribute and then its parameters. "query", "same" and "equal"
    have the attribute.
    """
    goal: str = ""
    """What a description is for: "unique", "count", "exist", "always" (all its parameters get a value), or ""."""


@dataclass(frozen=True)
class Template:
    """A compiled question template. With a value for each parameter, it gives a question and its program."""

    texts: tuple[str, ...]
    slots: tuple[Slot, ...]
    kinds: dict[str, str]
    """Each parameter's kind: an attribute, `RELATION`, `STATED` or `CONVERSE`."""
    fixed: dict[str, str]
    """The parameters whose value is set in advance. It is "" for one that is always left out."""
    distinct_results: tuple[tuple[int, ...], ...]
    """Groups of slots whose results must differ."""
    distinct_values: tuple[tuple[str, ...], ...]
    """Groups of parameters whose values must differ."""
    vocabulary: Vocabulary
    columns: tuple[str, ...]
    """The attributes that a description may give, with the noun last."""
    is_builtin: bool = False
    """Only built-in templates are balanced by their descriptions' form. Others are filled as CLEVR's generator does."""

    def program(self, values: dict[str, str]) -> Program:
        """Return the program for these values of the parameters."""
        steps, _ = self.steps(values)
        return self.program_from_steps(steps)

    def program_from_steps(self, steps: Sequence[Step]) -> Program:
        """Return a program of these steps, in the template's vocabulary."""
        if self.vocabulary.mixed_attributes:  # Such labels need not say which attribute they are values of.
            steps = [
                step._replace(arguments=(ANY_ATTRIBUTE, step.arguments[1])) if step.function in _VALUE_FILTERS else step
                for step in steps
            ]
        return Program(tuple(steps), self.vocabulary)

    def steps(self, values: dict[str, str]) -> tuple[list[Step], list[int]]:
        """Return the program's steps for these values, and for each slot the index of the step with its result."""
        steps: list[Step] = []
        step_of_slot: list[int] = []
        for operation, inputs, arguments, _ in self.slots:
            if operation == "describe":
                result = step_of_slot[inputs[0]]
                for column, parameter in enumerate(arguments):
                    if value := values.get(parameter):
                        steps.append(make_step("filter", (self.columns[column], value), (result,)))
                        result = len(steps) - 1
            else:
                input_steps = tuple([step_of_slot[i] for i in inputs])
                if operation == "relate":
                    steps.append(make_step(operation, (values[arguments[0]],), input_steps))
                elif operation in CLEVR_OPERATIONS:
                    steps.append(make_step(operation, arguments, input_steps))
                else:
                    _append_verify_or_choose(steps, operation, input_steps, arguments, values)
                result = len(steps) - 1
            step_of_slot.append(result)
        return steps, step_of_slot


def _append_verify_or_choose(
    steps: list[Step], operation: str, inputs: tuple[int, ...], arguments: tuple[str, ...], values: dict[str, str]
) -> None:
    """Append the steps that verify a value or a relation, or that verify each of two and choose between them."""
    is_relation = operation.endswith(RELATION)
    parameters = arguments if is_relation else arguments[1:]
    options = ("left", "right") if operation == "choose_relation" else tuple(values[name] for name in parameters)
    tests = []
    for option in options:
        if is_relation:
            steps.append(make_step("relate", (option,), (inputs[1],)))
            steps.append(make_step("intersect", (), (inputs[0], len(steps) - 1)))
        else:
            steps.append(make_step("filter", (arguments[0], option), (inputs[0],)))
        steps.append(make_step("exist", (), (len(steps) - 1,)))
        tests.append(len(steps) - 1)
    if len(tests) > 1:
        steps.append(make_step("choose", options, tuple(tests)))


def read_templates(path: Path | str, vocabulary: Vocabulary = CLEVR) -> list[Template]:
    """Read question templates in the format of CLEVR's generator, for `generate_questions`.

    Args:
        path: A JSON file with a list of templates, or a folder of such files.
        vocabulary: The vocabulary of the scenes that they will be filled for.

    Returns:
        The compiled templates, in the order of the files' names and then of each file.

    Raises:
        NsvqaError: If there are no templates, or one is malformed or uses a word that the vocabulary lacks.
    """
    path = Path(path)
    files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
    templates = []
    for file in files:
        for number, record in enumerate(read_json(file, list[TemplateRecord])):
            with located(f"{file}, template {number}"):
                templates.append(compile_template(record, vocabulary))
    if not templates:
        raise NsvqaError(f"There are no templates in {path}. Name a folder of .json template files.")
    return templates


def compile_template(record: TemplateRecord, vocabulary: Vocabulary) -> Template:
    """Check a template's record against the vocabulary, and return the `Template`. Raise `NsvqaError` if it is bad."""
    columns = columns_of(vocabulary)
    kinds = {parameter.name: parameter.type.lower() for parameter in record.params}
    for kind in kinds.values():
        if kind not in (*columns, RELATION, STATED, CONVERSE):
            raise unknown_name_error("attribute", kind, columns)
    fixed: dict[str, str] = {}
    slots: list[Slot] = []
    slot_of_node: list[int] = []  # For each node, the slot that has its result.
    for number, node in enumerate(record.nodes):
        with located(f"node {number}"):
            if not all(0 <= i < number for i in node.inputs):
                raise NsvqaError("It refers forward. A node may read only earlier nodes.")
            for word in node.values:
                if word not in kinds:  # A literal, such as "cylinder", becomes a parameter with a fixed value.
                    if word not in OPPOSITE and word not in vocabulary.meanings:
                        raise unknown_name_error("parameter", word, kinds)
                    kinds[word], fixed[word] = vocabulary.meanings.get(word, (RELATION, word))
            inputs = tuple(slot_of_node[i] for i in node.inputs)
            slots += _expand_node(node, inputs, len(slots), kinds, columns)
        slot_of_node.append(len(slots) - 1)

    used = {parameter for node in record.nodes for parameter in node.values}
    omitted = {
        str(name) for constraint in record.constraints if constraint.type == "NULL" for name in constraint.params
    }
    _check_texts(record.text, used, optional=set(fixed) | omitted)

    distinct_results = []
    distinct_values = []
    for constraint in record.constraints:
        kind, params = constraint.type, constraint.params
        if kind == "NULL" and all(kinds.get(str(name)) in columns for name in params):
            fixed.update(dict.fromkeys(map(str, params), ""))
        elif kind == "NEQ" and all(name in used for name in params):
            distinct_values.append(tuple(map(str, params)))
        elif kind == "OUT_NEQ" and all(str(i).isdecimal() and int(i) < len(slot_of_node) for i in params):
            distinct_results.append(tuple(slot_of_node[int(i)] for i in params))
        else:
            raise NsvqaError(f"Bad constraint {kind} {params}. Use NULL, NEQ or OUT_NEQ.")
    template = Template(
        texts=tuple(record.text),
        slots=tuple(slots),
        kinds=kinds,
        fixed=fixed,
        distinct_results=tuple(distinct_results),
        distinct_values=tuple(distinct_values),
        vocabulary=vocabulary,
        columns=columns,
    )
    # Building a program with dummy values raises an error if the template is ill typed.
    template.program(dict.fromkeys(used, RELATIONS[0]) | fixed)
    return template


def _check_texts(texts: list[str], used: set[str], optional: set[str]) -> None:
    """Raise `NsvqaError` unless each text has just the parameters that the nodes use. It may lack `optional` ones."""
    if not texts:
        raise NsvqaError("It has no text. Give it at least one.")
    for text in texts:
        in_text = set(_PLACEHOLDER.findall(text))
        if mismatched := (in_text - used) | (used - in_text - optional):
            raise NsvqaError(f"{min(mismatched)} must be in both the nodes and the text {text!r}.")


def _expand_node(
    node: Node, inputs: tuple[int, ...], first_slot: int, kinds: dict[str, str], columns: tuple[str, ...]
) -> list[Slot]:
    """Return the slots of one node, which may be a shorthand such as `relate_filter_count`.

    `inputs` are the indices of the slots that it reads, and `first_slot` is the index that its first slot will have.
    """
    match = _VERIFY_OR_CHOOSE.fullmatch(node.name)
    if match and match[2] in (*columns, RELATION):
        return [_verify_or_choose_slot(node, inputs, operation=match[1], attribute=match[2])]
    shorthand = _SHORTHAND.fullmatch(node.name)
    operation, arguments, _ = clevr_functions(columns).get(node.name, Step(""))
    if not shorthand and operation not in CLEVR_OPERATIONS:
        raise NsvqaError(f"{node.name!r} is not one of CLEVR's functions or their shorthands.")
    if operation in _OPERATIONS_WITHOUT_PARAMETERS:
        return [Slot(operation, inputs, arguments)]

    has_relation = operation == "relate" or bool(shorthand and shorthand[1])
    by_kind = {RELATION if kinds[name] in (STATED, CONVERSE) else kinds[name]: name for name in node.values}
    required = {RELATION} if has_relation else set(arguments)
    allowed = set(columns if shorthand else arguments)
    if has_relation:
        allowed.add(RELATION)
    if len(inputs) != 1 or len(by_kind) != len(node.values) or not required <= set(by_kind) <= allowed:
        raise NsvqaError(f"{node.name} takes one input, and one side input each of: {', '.join(sorted(allowed))}.")

    slots = [Slot("relate", inputs, (by_kind[RELATION],))] if has_relation else []
    if operation != "relate":
        goal = (shorthand[2] or "") if shorthand else "always"
        parameters = tuple(by_kind.get(attribute, "") for attribute in columns)
        slots.append(Slot("describe", (first_slot,) if has_relation else inputs, parameters, goal))
        if shorthand and goal:
            slots.append(Slot(goal, (first_slot + len(slots) - 1,)))
    return slots


def _verify_or_choose_slot(node: Node, inputs: tuple[int, ...], operation: str, attribute: str) -> Slot:
    """Return the slot for a node such as `verify_color` or `choose_relation`."""
    if attribute == RELATION:
        expected = (2, 1 if operation == "verify" else 0)  # A choice of relation is always between left and right.
        slot = Slot(node.name, inputs, node.values)
    else:
        expected = (1, 1 if operation == "verify" else 2)
        slot = Slot(operation, inputs, (attribute, *node.values))
    if (len(inputs), len(node.values)) != expected:
        raise NsvqaError(f"{node.name} has the wrong number of inputs or side inputs.")
    return slot
