"""Typed programs: a list of steps, each of which reads the results of earlier ones."""

from dataclasses import dataclass
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError, unknown_name
from neuro_sym_vqa.language.operations import OPERATIONS, Kind
from neuro_sym_vqa.limits import MAX_STEPS
from neuro_sym_vqa.scene.relations import RELATIONS
from neuro_sym_vqa.scene.vocabulary import ATTRIBUTES

_CHOICES = {"attribute": ATTRIBUTES, "relation": RELATIONS}


class Step(NamedTuple):
    operation: str
    arguments: tuple[str, ...] = ()
    inputs: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.operation}({', '.join([*self.arguments, *(f'#{i}' for i in self.inputs)])})"

    @property
    def function(self) -> str:
        """CLEVR's name for this step, which has the attribute in it: "query_color"."""
        named = OPERATIONS[self.operation].parameters[:1] == ("attribute",)
        return f"{self.operation}_{self.arguments[0]}" if named else self.operation


@dataclass(frozen=True, slots=True)
class Program:
    """A well-typed program whose last step gives an answer. Making any other raises `NsvqaError`."""

    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.steps) <= MAX_STEPS:
            raise NsvqaError(f"A program must have from 1 to {MAX_STEPS} steps, not {len(self.steps):,}.")
        kinds: list[Kind] = []
        for step in self.steps:
            kinds.append(self._check(step, kinds))
        if kinds[-1] in (Kind.SET, Kind.OBJECT):
            raise NsvqaError(f"The program ends with {kinds[-1].value}. End it with a count, test or query.")

    def _check(self, step: Step, kinds: list[Kind]) -> Kind:
        name, arguments, inputs = step
        here = len(kinds)
        operation = OPERATIONS.get(name)
        if operation is None:
            raise unknown_name("operation", name, OPERATIONS)
        if len(inputs) != len(operation.inputs) or len(arguments) != len(operation.parameters):
            raise NsvqaError(
                f"Step {here}, {step}, must have {len(operation.inputs)} input(s) and "
                f"{len(operation.parameters)} argument(s). Mend the program."
            )
        for i, needed in zip(inputs, operation.inputs, strict=False):
            if not 0 <= i < here:
                raise NsvqaError(f"Step {here}, {step}, refers forward. A step may read only earlier steps.")
            if kinds[i] is not needed:
                raise NsvqaError(
                    f"Step {here}, {step}, needs {needed.value}, but step {i} gives {kinds[i].value}. "
                    "Mend the program."
                )
            if name == "equal" and self.steps[i].arguments[:1] != arguments:
                raise NsvqaError(f"Step {here}, {step}, is given another attribute. Mend the program.")
        if arguments and arguments[0] not in _CHOICES.get(operation.parameters[0], arguments):
            raise unknown_name(operation.parameters[0], arguments[0], _CHOICES[operation.parameters[0]])
        return operation.output

    def __str__(self) -> str:
        return "\n".join(f"#{i} {step}" for i, step in enumerate(self.steps))
