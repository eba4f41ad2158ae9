"""The compiler's building blocks: a compiled expression (`Code`), its `Scope`, and conversions between types."""

import ast
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from neuro_sym_vqa.logic import lists
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.numbers import equal
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, from_bounds, negation

_CONVERSIONS: Mapping[tuple[Type, Type], Callable[[Array], Array]] = {
    (Type.TRUTH, Type.NUMBER): lambda truth: truth * 1.0,
    (Type.NUMBER, Type.TRUTH): lambda number: negation(equal(number, np.zeros(1))),
    (Type.TEXT, Type.TRUTH): lambda codes: from_bounds(codes > UNKNOWN, codes != NOTHING),
}


class Code(NamedTuple):
    """A compiled expression: its type, a closure that evaluates it, and what the compiler knows about it."""

    type: Type
    run: Callable[[Frame], Any]
    """Returns the expression's value for each row of a frame."""
    depth: int = 0
    """For a variable, the number of loops that are open where it is bound."""
    constant: str | float | None = None
    """For a literal word or number, its value."""
    key: object = None
    """For a variable, its key in `Frame.variables`."""
    attribute: tuple[str, "Code"] | None = None
    """For `x.color`, the attribute and the object, so that a comparison with a word can go by the word's meaning."""
    fact: tuple[str, str, "Code"] | None = None
    """For `x.color == "red"`, the attribute, the word and the object, so that a filter can read the fact's column."""


class Lambda(NamedTuple):
    """A lambda that is passed as an argument. Its body is compiled afresh wherever it is called."""

    node: ast.Lambda
    scope: "Scope"
    """The scope in which it was written."""
    depth: int
    """The greatest depth of the variables that it captures."""


class Loop:
    """One `for`. Expressions that do not depend on its variable are hoisted: evaluated once, before the loop."""

    def __init__(self) -> None:
        self.hoisted: list[Code] = []

    def hoist(self, code: Code, depth: int) -> Code:
        """Have the code evaluated before the loop, and return a variable that holds its value."""
        self.hoisted.append(code)
        return variable(code.run, code.type, depth)

    def enter(self, frame: Frame, items: RaggedArray) -> Frame:
        """Return a frame with a row for each item, in which the loop's variable is that item."""
        for code in self.hoisted:
            frame.variables[code.run] = code.run(frame)
        inner = frame.select(items.owner, items.is_certain is None)
        frame.run.largest_frame = max(frame.run.largest_frame, inner.size)
        inner.variables[self] = items.values
        return inner


class Scope(NamedTuple):
    """The context in which an expression is compiled."""

    names: Mapping[str, Code | Lambda]
    """The variables that are bound."""
    loops: tuple[Loop, ...] = ()
    """The open loops, the outermost first."""
    is_written: bool = False
    """Whether the user wrote this text. If so, its words are checked, and its parts are recorded for explanations."""
    source: str = ""
    """The part of the user's text that is being compiled, for messages."""
    polarity: int = 0
    """1 if the program asserts this expression, -1 if it asserts its negation, and else 0."""
    guards: tuple[Code, ...] = ()
    """Hoisted conditions that must hold for this expression to be evaluated. Code hoisted from here keeps them."""

    def with_guard(self, condition: Code, negated: bool = False) -> "Scope":
        """Return the scope of what is evaluated only if the condition holds, or with `negated` only if it does not."""
        is_hoisted = condition.key is not None and condition.depth != len(self.loops)
        if not is_hoisted:
            return self
        if negated:
            condition = apply_function(Type.TRUTH, negation, condition)._replace(depth=condition.depth)
        return self._replace(guards=(*self.guards, condition))

    def with_loop(self, name: str, item_type: Type) -> tuple["Scope", Loop]:
        """Open a loop whose variable is called `name`. Return the scope of its body, and the loop."""
        loop = Loop()
        names = {**self.names, name: variable(loop, item_type, len(self.loops) + 1)}
        return self._replace(names=names, loops=(*self.loops, loop), polarity=0), loop


def variable(key: object, kind: Type, depth: int) -> Code:
    """Return code that looks up the value that a frame holds under `key`."""
    return Code(kind, lambda frame: frame.lookup(key), depth, key=key)


def constant(value: str | float | bool) -> Code:
    """Return the code of a literal. The empty string stands for having no value."""
    if isinstance(value, bool):
        return Code(Type.TRUTH, lambda frame: np.full(frame.size, value))
    if isinstance(value, str):
        label = (value,) if value else ()
        return Code(Type.TEXT, lambda frame: np.full(frame.size, frame.table.labels.code(label)), constant=value)
    return Code(Type.NUMBER, lambda frame: np.full(frame.size, float(value)), constant=float(value))


def apply_function(kind: Type, function: Callable[..., Any], *operands: Code) -> Code:
    """Return code of type `kind` that calls a function on its operands' values."""
    # One and two operands are the commonest cases, and are quicker without unpacking a list.
    if len(operands) == 1:
        run_operand = operands[0].run
        return Code(kind, lambda frame: function(run_operand(frame)))
    if len(operands) == 2:
        run_first, run_second = operands[0].run, operands[1].run
        return Code(kind, lambda frame: function(run_first(frame), run_second(frame)))
    return Code(kind, lambda frame: function(*[operand.run(frame) for operand in operands]))


def broadcast_constants(*operands: Code) -> tuple[Code, ...]:
    """Return the operands of an elementwise operation, with each constant number as an array of shape (1,).

    If all are constants they stay as they are, since the result must still have an entry for each row.
    """
    if all(isinstance(operand.constant, float) for operand in operands):
        return operands

    def broadcast(operand: Code) -> Code:
        if not isinstance(operand.constant, float):
            return operand
        entry = np.array([operand.constant])
        return operand._replace(run=lambda frame: entry)

    return tuple(map(broadcast, operands))


def type_error(code: Code, wanted: str, node: ast.AST) -> ProgramError:
    """Return the error for code that is not what `wanted` describes, such as "a list"."""
    hint = "For the one object in it, write the(...)" if code.type is Type.OBJECTS and wanted == "an object" else ""
    return ProgramError(f"{wanted} is needed, not {code.type.value}", node, hint)


def convert(code: Code, wanted: Type, node: ast.AST) -> Code:
    """Return the code as a value of the wanted type, or raise `ProgramError`.

    As in Python, true is 1, and what is empty or 0 is false. Lists are converted item by item.
    """
    if code.type is wanted:
        return code
    conversion = _CONVERSIONS.get((code.type.item, wanted.item))
    if conversion and code.type.is_list == wanted.is_list:
        if wanted.is_list:
            return apply_function(wanted, lambda items: items._replace(values=conversion(items.values)), code)
        return apply_function(wanted, conversion, code)
    if wanted is Type.TRUTH and code.type.is_list and code.type is not Type.TRUTHS:
        return apply_function(wanted, lists.exists, code)
    raise type_error(code, wanted.value, node)


def placeholder(kind: Type) -> Code:
    """Return code that gives a dummy value of this type, for rows in which the value is never read."""

    def run(frame: Frame) -> Array | RaggedArray:
        dtype = {Type.TRUTH: bool, Type.NUMBER: float}.get(kind.item, np.intp)
        if kind.is_list:
            return RaggedArray(frame.size, np.zeros(0, np.intp), np.zeros(0, dtype))
        padding_row = len(frame.table.scene_of)
        return np.full(frame.size, padding_row if kind is Type.OBJECT else 0, dtype)

    return Code(kind, run)


def singleton_list(code: Code) -> Code:
    """Return the code of a list that holds just this value."""

    def run(frame: Frame) -> RaggedArray:
        values = code.run(frame)
        crowd_mask = frame.table.crowd_mask if code.type is Type.OBJECT else None
        is_crowd = None if crowd_mask is None else crowd_mask[values]
        return RaggedArray(frame.size, np.arange(frame.size), values, None, is_crowd)

    return Code(code.type.list_type, run)


def as_list(code: Code, node: ast.AST) -> Code:
    """Return the code as a list that a `for` can go over, or raise `ProgramError`.

    An object is a list of one, and an attribute is the list of its values.
    """
    if code.type.is_list:
        return code
    if code.type is Type.OBJECT:
        return singleton_list(code)
    if code.type is Type.TEXT:
        return Code(Type.TEXTS, lambda frame: _split_labels(frame, code.run(frame)))
    raise type_error(code, "a list", node)


def _split_labels(frame: Frame, codes: Array) -> RaggedArray:
    """Return each label as the list of its values. An unknown label gives one item, which is unknown and uncertain."""
    labels = frame.table.labels
    distinct, inverse = np.unique(codes, return_inverse=True)
    value_lists = [
        [UNKNOWN] if code == UNKNOWN else [labels.code((value,)) for value in labels.values[code]]
        for code in distinct.tolist()
    ]
    values = np.array([value for value_list in value_lists for value in value_list], np.intp)
    owner = np.arange(len(value_lists)).repeat([*map(len, value_lists)]) if value_lists else values
    is_certain = values != UNKNOWN if UNKNOWN in values else None
    return RaggedArray(len(value_lists), owner, values, is_certain).take(inverse)
