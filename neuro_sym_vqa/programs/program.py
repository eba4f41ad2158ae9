"""`Program` and `Step`. A program is a type-checked list of steps, each of which reads the results of earlier ones."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.limits import MAX_STEPS
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.lexicon import lexicon_of
from neuro_sym_vqa.logic.printer import format_expression
from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.operations import CORNERS, OPERATIONS, WRITTEN
from neuro_sym_vqa.programs.translation import program_text, step_compiler
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE
from neuro_sym_vqa.scene.relations import RELATIONS, REVERSED
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_ALLOWED_ARGUMENTS = {
    "side": (*RELATIONS, *CORNERS, "middle"),
    "direction": (*RELATIONS, *CORNERS, "middle", "large", "small"),
    "extreme": ("max", "min"),
    "way": ("large", "small"),
}


class Step(NamedTuple):
    """One step of a program. It prints as `filter(color, red, #0)`.

    Attributes:
        operation: The operation's name, such as "filter" or "count".
        arguments: Its fixed arguments, such as `("color", "red")`. A number is given as a string.
        inputs: The indices of the earlier steps whose results it reads.
    """

    operation: str
    arguments: tuple[str, ...] = ()
    inputs: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.operation}({', '.join([*self.arguments, *(f'#{i}' for i in self.inputs)])})"

    @property
    def function(self) -> str:
        """CLEVR's name for the step, which includes its attribute, as in "query_color"."""
        has_attribute = OPERATIONS[self.operation].parameters[:1] == ("attribute",)
        return f"{self.operation}_{self.arguments[0]}" if has_attribute else self.operation

    @property
    def output(self) -> Type:
        """The type of the step's result."""
        return Type[self.arguments[1]] if self.operation == WRITTEN else OPERATIONS[self.operation].output

    @property
    def source(self) -> int | None:
        """The index of its first input, or None if it has none or takes its objects from the whole scene."""
        return self.inputs[0] if self.inputs and len(self.inputs) == len(OPERATIONS[self.operation].inputs) else None


make_step = lru_cache(maxsize=1 << 16)(Step)
"""Return an interned `Step`, which is quicker than making one, and saves memory across programs."""


_NO_VOCABULARY = replace(CLEVR)
"""The vocabulary of a program that is given none. It gains the words of the scene that the program is run on."""


@dataclass(frozen=True, slots=True, eq=False)
class Program:
    """A well-typed program whose last step gives an answer.

    `str(program)` is its text in the query language, which `Program.read` reads back. Two programs are equal if they
    have the same steps, or if one was read from the other's text.

    Attributes:
        steps: The steps, in the order in which they run. A program that was written as text has just one.
        vocabulary: The attributes and relations that the steps may name, and what their words mean. By default, it is
            CLEVR's vocabulary with the words of whichever scene the program runs on.
        referents: The indices of the steps that stand for one object in the English, but accept several, as "the cup"
            does with partial labels.

    Raises:
        NsvqaError: If there are no steps or too many, if a step is malformed or has inputs of the wrong type, or if the
            last step only selects objects.
    """

    steps: tuple[Step, ...]
    vocabulary: Vocabulary = field(default=_NO_VOCABULARY, repr=False)
    referents: tuple[int, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if not 0 < len(self.steps) <= MAX_STEPS:
            raise NsvqaError(f"A program must have from 1 to {MAX_STEPS} steps, not {len(self.steps):,}.")
        if self.is_written:
            self._check_written()
        else:
            self._check_steps()

    def _check_steps(self) -> None:
        """Raise `NsvqaError` unless each step gets inputs of the right types, and the last gives an answer."""
        signature_of = _signature if self.vocabulary is _NO_VOCABULARY else _signature_checker(self.vocabulary)
        types: list[Type] = []
        for index, step in enumerate(self.steps):
            input_types, output_type = signature_of(step)
            for source, needed in input_types:
                if not (0 <= source < index and types[source] is needed):
                    raise self._input_error(index, source, needed, types)
                if step.operation == "equal" and self.steps[source].arguments[:1] != step.arguments:
                    raise NsvqaError(f"Step {index}, {step}, is given another attribute. Mend the program.")
            types.append(output_type)
        if types[-1] is Type.OBJECTS:
            raise NsvqaError(f"The program ends with {types[-1].value}. End it with a count, test or query.")

    def _check_written(self) -> None:
        """Raise `NsvqaError` unless the only step holds a valid text and the name of its type."""
        text, *rest = self.steps[0].arguments or ("",)
        if self.steps != (Step(WRITTEN, (text, _type_of(text, self.vocabulary).name)),):
            raise NsvqaError(f"A program's text must be its only step, with its type after it, not {rest}.")

    @classmethod
    def read(cls, text: str, vocabulary: Vocabulary = CLEVR) -> "Program":
        """Read a program that is written in the query language.

        Args:
            text: One expression, such as `count(objects("cube"))`. It is never run as Python.
            vocabulary: The vocabulary that its words are checked against.

        Returns:
            The program.

        Raises:
            NsvqaError: If the text has a mistake. The message says where.
        """
        kind = _type_of(text, vocabulary)  # This comes first, so that an error quotes the user's own spelling.
        return cls((Step(WRITTEN, (format_expression(parse_expression(text)), kind.name)),), vocabulary)

    @property
    def is_written(self) -> bool:
        """Whether it was written in the query language, and not read from English or from stored steps."""
        return self.steps[0].operation == WRITTEN

    def vocabulary_for(self, scene: SceneGraph) -> Vocabulary:
        """Return the vocabulary to run the program with.

        Args:
            scene: The scene that it will run on.

        Returns:
            The program's own vocabulary or, if it was given none, CLEVR's with the scene's words added.
        """
        if self.vocabulary is not _NO_VOCABULARY:
            return self.vocabulary
        return CLEVR.covering([scene])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Program):
            return NotImplemented
        if self.steps == other.steps:
            return True
        return self.is_written != other.is_written and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def _input_error(self, index: int, source: int, needed: Type, types: list[Type]) -> NsvqaError:
        """Return the error for the step at `index`, whose input `source` comes too late or has the wrong type."""
        step = f"Step {index}, {self.steps[index]},"
        if not 0 <= source < index:
            return NsvqaError(f"{step} refers forward. A step may read only earlier steps.")
        return NsvqaError(
            f"{step} needs {needed.value}, but step {source} gives {types[source].value}. Mend the program."
        )

    def __str__(self) -> str:
        return self.steps[0].arguments[0] if self.is_written else program_text(self.steps, self.vocabulary)


_Signature = tuple[tuple[tuple[int, Type], ...], Type]
"""The index and the required type of each of a step's inputs, and the type of its result."""


def _type_of(text: str, vocabulary: Vocabulary) -> Type:
    """Compile a written program, and return the type of its result."""
    return step_compiler(vocabulary)[WRITTEN, (text, ""), ()].code.type


@lru_cache(maxsize=1 << 16)
def _signature(step: Step) -> _Signature:
    """Check a step's operation and arguments, and return its signature. Raises `NsvqaError`."""
    name, arguments, inputs = step
    if name not in OPERATIONS:
        raise unknown_name_error("operation", name, OPERATIONS)
    if name == WRITTEN:
        raise NsvqaError("A program's text must be its only step.")
    operation = OPERATIONS[name]
    starts_from_scene = operation.from_scene and len(inputs) == 1
    needed = operation.inputs[1:] if starts_from_scene else operation.inputs
    if len(inputs) != len(needed) or len(arguments) != len(operation.parameters):
        raise NsvqaError(
            f"The step {step} must have {len(operation.inputs)} input(s) and "
            f"{len(operation.parameters)} argument(s). Mend the program."
        )
    for parameter, argument in zip(operation.parameters, arguments, strict=True):
        if parameter in _ALLOWED_ARGUMENTS and argument not in _ALLOWED_ARGUMENTS[parameter]:
            raise unknown_name_error(parameter, argument, _ALLOWED_ARGUMENTS[parameter])
        if parameter == "number" and not re.fullmatch(r"-?[0-9]{1,6}", argument):
            raise NsvqaError(f"The step {step} needs a whole number, not {argument!r}. Mend the program.")
        if (
            parameter == "code" and format_expression(parse_expression(argument)) != argument
        ):  # It is put into a larger text as it stands.
            raise NsvqaError(f"The step {step} needs one expression, spelt as programs print. Mend the program.")
    return tuple(zip(inputs, needed, strict=True)), operation.output


@lru_cache(maxsize=16)
def _signature_checker(vocabulary: Vocabulary) -> Callable[[Step], _Signature]:
    """Return a cached `_checked_signature` for a vocabulary, or just `_signature` if it allows any word."""
    return _signature if vocabulary.free_text else lru_cache(maxsize=1 << 16)(partial(_checked_signature, vocabulary))


def _checked_signature(vocabulary: Vocabulary, step: Step) -> _Signature:
    """Return a step's signature, and also refuse an unknown attribute or, if the vocabulary is closed, relation."""
    signature = _signature(step)
    for parameter, argument in zip(OPERATIONS[step.operation].parameters, step.arguments, strict=True):
        attributes = vocabulary.listed(argument) if parameter in ("attribute", "attributes") else ()
        for name in attributes:
            if name not in (*vocabulary.attributes, ANY_ATTRIBUTE, POSITION):
                raise unknown_name_error("attribute", name, vocabulary.attributes)
        is_checked = parameter == "relation" and vocabulary.is_closed
        if is_checked and not lexicon_of(vocabulary).knows_relation(argument.removeprefix(REVERSED)):
            raise unknown_name_error("relation", argument, RELATIONS + vocabulary.relations)
    return signature
