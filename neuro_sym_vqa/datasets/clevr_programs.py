"""Conversion between the programs in CLEVR's question files and `Program`.

CLEVR's 26 functions have the attribute in their name, and nsvqa's operations take it as an argument:
`filter_color` with the value "red" is `Step("filter", ("color", "red"))`.
"""

from functools import lru_cache

import msgspec

from neuro_sym_vqa.datasets.program_migration import PARTIAL_LABEL_OPERATIONS, RETIRED_OPERATIONS, migrate_steps
from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import Vocabulary


@lru_cache
def clevr_functions(attributes: tuple[str, ...]) -> dict[str, Step]:
    """Return a step for each CLEVR-style function name, such as `Step("query", ("color",))` for "query_color"."""
    steps: list[Step] = []
    for name, operation in OPERATIONS.items():
        if operation.parameters[:1] == ("attribute",):
            steps += [Step(name, (attribute,)) for attribute in attributes]
        else:
            steps.append(Step(name, ()))
    return {step.function: step for step in steps}


_OPERATIONS_LONGEST_FIRST = sorted([*OPERATIONS, *RETIRED_OPERATIONS], key=len, reverse=True)


class Node(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """One step of a program in CLEVR's JSON.

    The released data set names it under `function`, and the official generator under `type`. Its arguments are under
    `value_inputs`, or in a template under `side_inputs`.
    """

    inputs: tuple[int, ...]
    function: str | None = None
    type: str | None = None
    value_inputs: tuple[str, ...] | None = None
    side_inputs: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        """The function's name, from whichever field has it."""
        return self.function or self.type or ""

    @property
    def values(self) -> tuple[str, ...]:
        """The function's arguments, from whichever field has them."""
        return self.value_inputs or self.side_inputs or ()


class ProgramReader:
    """Decodes programs from JSON. Equal steps share one object, which keeps CLEVR's 700,000 programs small."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._partial_vocabulary = vocabulary.with_partial_labels()
        self._decode = msgspec.json.Decoder(list[Node] | None, strict=False).decode
        self._cached_step = lru_cache(maxsize=None)(self._to_step)

    def read(self, text: msgspec.Raw, partial_labels: bool) -> Program | None:
        """Return the program in a JSON list of nodes, or None if it is missing or empty.

        `partial_labels` says that it was written for scenes whose labels are incomplete. Retired operations are
        migrated. Raises `NsvqaError` if the program is malformed.
        """
        try:
            nodes = self._decode(text) if len(text) else None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise NsvqaError(f"The program is malformed: {error}. Mend or remove it.") from None
        if not nodes:
            return None
        steps = tuple(map(self._cached_step, nodes))
        if not RETIRED_OPERATIONS.keys().isdisjoint([step.operation for step in steps]):
            partial_labels = any(step.operation in PARTIAL_LABEL_OPERATIONS for step in steps)
            steps = migrate_steps(steps)
        return Program(steps, self._partial_vocabulary if partial_labels else self._vocabulary)

    def _to_step(self, node: Node) -> Step:
        prefixes = (name for name in _OPERATIONS_LONGEST_FIRST if f"{node.name}_".startswith(f"{name}_"))
        if not (name := next(prefixes, None)):
            raise unknown_name_error("function", node.name, clevr_functions(ATTRIBUTES))
        if name == node.name:
            return Step(name, node.values, node.inputs)
        attribute = node.name.removeprefix(f"{name}_")
        values = node.values
        if name == "filter" and attribute in self._vocabulary.attributes and not self._vocabulary.names:
            values = tuple(self._vocabulary.value(attribute, value) for value in values)
        return Step(name, (attribute, *values), node.inputs)


@lru_cache(maxsize=1 << 16)
def to_node(step: Step) -> Node:
    """Return a step as the released CLEVR data set would write it."""
    has_attribute_in_name = step.function != step.operation
    values = step.arguments[1:] if has_attribute_in_name else step.arguments
    return Node(step.inputs, function=step.function, value_inputs=values)
