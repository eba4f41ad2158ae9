"""Typed programs: a list of steps, each of which reads the results of earlier ones."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError, unknown_name
from neuro_sym_vqa.limits import MAX_STEPS
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.printer import write
from neuro_sym_vqa.logic.reader import read
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.operations import CORNERS, OPERATIONS, WRITTEN
from neuro_sym_vqa.programs.translation import step_compiler, text_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY
from neuro_sym_vqa.scene.relations import RELATIONS, REVERSED
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_CHOICES = {
    "side": (*RELATIONS, *CORNERS, "middle"),
    "direction": (*RELATIONS, *CORNERS, "middle", "large", "small"),
    "extreme": ("max", "min"),
    "way": ("large", "small"),
}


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

    @property
    def output(self) -> Type:
        return Type[self.arguments[1]] if self.operation == WRITTEN else OPERATIONS[self.operation].output

    @property
    def source(self) -> int | None:
        """The place of the step whose result it goes on from, unless it starts from the whole scene."""
        return self.inputs[0] if self.inputs and len(self.inputs) == len(OPERATIONS[self.operation].inputs) else None


make_step = lru_cache(maxsize=1 << 16)(Step)
"""Quicker than `Step`, and lets programs share their steps."""


_OF_THE_SCENE = replace(CLEVR)
"""The vocabulary of a program that is given none. It gains the words of the scene that the program is run on."""


@dataclass(frozen=True, slots=True, eq=False)
class Program:
    """A well-typed program whose last step gives an answer. Making any other raises `NsvqaError`.

    `str(program)` is its text in the query language, which `Program.read` reads back.
    """

    steps: tuple[Step, ...]
    vocabulary: Vocabulary = field(default=_OF_THE_SCENE, repr=False)
    """Whose attributes and relations its steps may name, and what their words mean."""
    referents: tuple[int, ...] = field(default=(), repr=False)
    """The steps that stand for one object in the English, and yet take several, as "the cup" does in partial labels."""

    def __post_init__(self) -> None:
        if not 0 < len(self.steps) <= MAX_STEPS:
            raise NsvqaError(f"A program must have from 1 to {MAX_STEPS} steps, not {len(self.steps):,}.")
        if self.steps[0][0] == WRITTEN:
            return self._check_written()
        kinds: list[Type] = []
        signature = _signature if self.vocabulary is _OF_THE_SCENE else _signatures_in(self.vocabulary)
        for here, step in enumerate(self.steps):
            needs, gives = signature(step)
            for i, needed in needs:
                if not (0 <= i < here and kinds[i] is needed):
                    raise self._misfit(here, i, needed, kinds)
                if step[0] == "equal" and self.steps[i].arguments[:1] != step.arguments:
                    raise NsvqaError(f"Step {here}, {step}, is given another attribute. Mend the program.")
            kinds.append(gives)
        if kinds[-1] is Type.OBJECTS:
            raise NsvqaError(f"The program ends with {kinds[-1].value}. End it with a count, test or query.")

    def _check_written(self) -> None:
        text, *rest = self.steps[0].arguments or ("",)
        if self.steps != (Step(WRITTEN, (text, _type_of(text, self.vocabulary).name)),):
            raise NsvqaError(f"A program's text must be its only step, with its type after it, not {rest}.")

    @classmethod
    def read(cls, text: str, vocabulary: Vocabulary = CLEVR) -> "Program":
        """Return the program that is written in the query language. A mistake in it raises `NsvqaError`."""
        kind = _type_of(text, vocabulary)  # first, so that a mistake is pointed at in the user's own spelling
        return cls((Step(WRITTEN, (write(read(text)), kind.name)),), vocabulary)

    @property
    def is_written(self) -> bool:
        """Whether it was written in the query language, and not read from English or from stored steps."""
        return self.steps[0][0] == WRITTEN

    def vocabulary_for(self, scene: SceneGraph) -> Vocabulary:
        if self.vocabulary is not _OF_THE_SCENE:
            return self.vocabulary
        return CLEVR.covering([scene])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Program):
            return NotImplemented
        return self.steps == other.steps or (self.is_written != other.is_written and str(self) == str(other))

    def __hash__(self) -> int:
        return hash(str(self))

    def _misfit(self, here: int, i: int, needed: Type, kinds: list[Type]) -> NsvqaError:
        step = f"Step {here}, {self.steps[here]},"
        if not 0 <= i < here:
            return NsvqaError(f"{step} refers forward. A step may read only earlier steps.")
        return NsvqaError(f"{step} needs {needed.value}, but step {i} gives {kinds[i].value}. Mend the program.")

    def __str__(self) -> str:
        return self.steps[0].arguments[0] if self.is_written else text_of(self.steps, self.vocabulary)


_Signature = tuple[tuple[tuple[int, Type], ...], Type]


def _type_of(text: str, vocabulary: Vocabulary) -> Type:
    return step_compiler(vocabulary)[WRITTEN, (text, ""), ()].code.type


@lru_cache(maxsize=1 << 16)
def _signature(step: Step) -> _Signature:
    """Return what the step needs of each input, and what it gives."""
    name, arguments, inputs = step
    if name not in OPERATIONS:
        raise unknown_name("operation", name, OPERATIONS)
    if name == WRITTEN:
        raise NsvqaError("A program's text must be its only step.")
    operation = OPERATIONS[name]
    needed = operation.inputs[operation.from_scene and len(inputs) == 1 :]
    if len(inputs) != len(needed) or len(arguments) != len(operation.parameters):
        raise NsvqaError(
            f"The step {step} must have {len(operation.inputs)} input(s) and "
            f"{len(operation.parameters)} argument(s). Mend the program."
        )
    for parameter, argument in zip(operation.parameters, arguments, strict=True):
        if argument not in _CHOICES.get(parameter, arguments):
            raise unknown_name(parameter, argument, _CHOICES[parameter])
        if parameter == "number" and not re.fullmatch(r"-?[0-9]{1,6}", argument):
            raise NsvqaError(f"The step {step} needs a whole number, not {argument!r}. Mend the program.")
        if parameter == "code" and write(read(argument)) != argument:  # It is put into a larger text as it stands.
            raise NsvqaError(f"The step {step} needs one expression, spelt as programs print. Mend the program.")
    return tuple(zip(inputs, needed, strict=True)), operation.output


@lru_cache(maxsize=16)
def _signatures_in(vocabulary: Vocabulary) -> Callable[[Step], _Signature]:
    """Return `_signature`, which also refuses an attribute or a relation that the vocabulary lacks."""
    return _signature if vocabulary.free_text else lru_cache(maxsize=1 << 16)(partial(_checked_signature, vocabulary))


def _checked_signature(vocabulary: Vocabulary, step: Step) -> _Signature:
    signature, relations = _signature(step), RELATIONS + vocabulary.relations
    for parameter, argument in zip(OPERATIONS[step.operation].parameters, step.arguments, strict=True):
        for name in vocabulary.listed(argument) if parameter.startswith("attribute") else ():
            if name not in (*vocabulary.attributes, ANY, POSITION):
                raise unknown_name("attribute", name, vocabulary.attributes)
        if parameter == "relation" and not vocabulary.names and argument.removeprefix(REVERSED) not in relations:
            raise unknown_name("relation", argument, relations)
    return signature
