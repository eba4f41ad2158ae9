"""Translating between CLEVR's 26 function names and our operations."""

from functools import lru_cache

import msgspec

from neuro_sym_vqa.datasets.program_migration import OF_PARTIAL_LABELS, RETIRED, migrated
from neuro_sym_vqa.errors import NsvqaError, unknown_name
from neuro_sym_vqa.programs.operations import OPERATIONS
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import Vocabulary


@lru_cache
def functions_of(attributes: tuple[str, ...]) -> dict[str, Step]:
    """Each name, with its operation and the attribute that the name holds."""
    return {
        Step(name, arguments).function: Step(name, arguments)
        for name, operation in OPERATIONS.items()
        for arguments in ([(a,) for a in attributes] if operation.parameters[:1] == ("attribute",) else [()])
    }


_BY_LENGTH = sorted([*OPERATIONS, *RETIRED], key=len, reverse=True)


class Node(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """A step as the release (`function`), the generator (`type`) or a template (`side_inputs`) has it."""

    inputs: tuple[int, ...]
    function: str | None = None
    type: str | None = None
    value_inputs: tuple[str, ...] | None = None
    side_inputs: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        return self.function or self.type or ""

    @property
    def values(self) -> tuple[str, ...]:
        return self.value_inputs or self.side_inputs or ()


class ProgramReader:
    """Turns nodes into programs. Equal steps are shared, which keeps 700,000 programs small."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._partial = vocabulary, vocabulary.with_partial_labels()
        self._decode = msgspec.json.Decoder(list[Node] | None, strict=False).decode
        self._step = lru_cache(maxsize=None)(self._to_step)

    def read(self, text: msgspec.Raw, partial_labels: bool) -> Program | None:
        try:
            nodes = self._decode(text) if len(text) else None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise NsvqaError(f"The program is malformed: {error}. Mend or remove it.") from None
        if not nodes:
            return None
        steps = tuple(map(self._step, nodes))
        if not RETIRED.keys().isdisjoint([step.operation for step in steps]):
            steps, partial_labels = migrated(steps), any(step.operation in OF_PARTIAL_LABELS for step in steps)
        return Program(steps, self._partial if partial_labels else self._vocabulary)

    def _to_step(self, node: Node) -> Step:
        known = (name for name in _BY_LENGTH if f"{node.name}_".startswith(f"{name}_"))
        if not (name := next(known, None)):
            raise unknown_name("function", node.name, functions_of(ATTRIBUTES))
        named, values = (node.name[len(name) + 1 :],) if name != node.name else (), node.values
        if name == "filter" and named and named[0] in self._vocabulary.attributes and not self._vocabulary.names:
            values = tuple(self._vocabulary.value(named[0], value) for value in values)
        return Step(name, named + values, node.inputs)


@lru_cache(maxsize=1 << 16)
def to_node(step: Step) -> Node:
    """A step in the release's spelling."""
    return Node(step.inputs, function=step.function, value_inputs=step.arguments[step.function != step.operation :])
