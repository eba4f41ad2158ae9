"""A compiled expression, the scope that it is compiled in, and the conversions between its types."""

import ast
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from neuro_sym_vqa.logic import lists
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.numbers import equal
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, Items, Type, between, negation

_CONVERSIONS: Mapping[tuple[Type, Type], Callable[[Array], Array]] = {
    (Type.TRUTH, Type.NUMBER): lambda truth: truth * 1.0,
    (Type.NUMBER, Type.TRUTH): lambda number: negation(equal(number, np.zeros(1))),
    (Type.TEXT, Type.TRUTH): lambda codes: between(codes > UNKNOWN, codes != NOTHING),
}


class Code(NamedTuple):
    type: Type
    run: Callable[[Frame], Any]
    """Gives the expression's value for each row of a frame."""
    depth: int = 0
    """For a variable, how many loops are open where it is bound."""
    constant: str | float | None = None
    key: object = None
    """For a variable, what a frame has its value under."""
    attribute: tuple[str, "Code"] | None = None
    """For `x.color`, the attribute and the object. Comparing it with a word goes by what the word means."""
    fact: tuple[str, str, "Code"] | None = None
    """For `x.color == "red"`, the attribute, the word and the object. Objects can be selected by its column."""


class Lambda(NamedTuple):
    """A function that is an argument. It is compiled wherever it is called."""

    node: ast.Lambda
    scope: "Scope"
    depth: int


class Loop:
    """One `for`. What does not depend on its variable is hoisted: evaluated once, before the loop."""

    def __init__(self) -> None:
        self.hoisted: list[Code] = []

    def hoist(self, code: Code, depth: int) -> Code:
        self.hoisted.append(code)
        return variable(code.run, code.type, depth)

    def enter(self, frame: Frame, items: Items) -> Frame:
        """Return a frame with a row for each item, in which the loop's variable is that item."""
        for code in self.hoisted:
            frame.variables[code.run] = code.run(frame)
        inner = frame.select(items.owner, items.sure is None)
        frame.run.most_rows = max(frame.run.most_rows, inner.size)
        inner.variables[self] = items.values
        return inner


class Scope(NamedTuple):
    names: Mapping[str, Code | Lambda]
    loops: tuple[Loop, ...] = ()
    is_written: bool = False
    """The text is the user's own, so its words are checked and its parts can be shown."""
    source: str = ""
    """The part of the user's text that is being compiled, for messages."""
    asserted: int = 0
    """1 if the program's being true asks this to be true, -1 if it asks it to be false, and else 0."""

    guards: tuple[Code, ...] = ()
    """Hoisted conditions under which alone this is evaluated. What is hoisted from here keeps them."""

    def guarded(self, condition: Code, negated: bool = False) -> "Scope":
        if condition.key is None or condition.depth == len(self.loops):
            return self
        guard = applied(Type.TRUTH, negation, condition)._replace(depth=condition.depth) if negated else condition
        return self._replace(guards=(*self.guards, guard))

    def looping(self, name: str, item: Type) -> tuple["Scope", Loop]:
        loop = Loop()
        names = {**self.names, name: variable(loop, item, len(self.loops) + 1)}
        return self._replace(names=names, loops=(*self.loops, loop), asserted=0), loop


def variable(key: object, kind: Type, depth: int) -> Code:
    return Code(kind, lambda frame: frame.lookup(key), depth, key=key)


def constant(value: str | float | bool) -> Code:
    if isinstance(value, bool):
        return Code(Type.TRUTH, lambda frame: np.full(frame.size, value))
    if isinstance(value, str):
        label = (value,) if value else ()
        return Code(Type.TEXT, lambda frame: np.full(frame.size, frame.table.labels.code(label)), constant=value)
    return Code(Type.NUMBER, lambda frame: np.full(frame.size, float(value)), constant=float(value))


def applied(kind: Type, function: Callable[..., Any], *operands: Code) -> Code:
    """Return the code that calls a function on its operands' values."""
    if len(operands) == 1:
        only = operands[0].run
        return Code(kind, lambda frame: function(only(frame)))
    if len(operands) == 2:
        first, second = operands[0].run, operands[1].run
        return Code(kind, lambda frame: function(first(frame), second(frame)))
    return Code(kind, lambda frame: function(*[operand.run(frame) for operand in operands]))


def broadcasting(*operands: Code) -> tuple[Code, ...]:
    """Return the operands of an elementwise operation, with a constant number as one entry for all the rows."""
    if all(isinstance(own.constant, float) for own in operands):
        return operands

    def single_entry(number: Code) -> Code:
        entry = np.array([number.constant])
        return number._replace(run=lambda frame: entry)

    return tuple(single_entry(own) if isinstance(own.constant, float) else own for own in operands)


def misfit(code: Code, wanted: str, node: ast.AST) -> ProgramError:
    hint = "For the one object in it, write the(...)" if code.type is Type.OBJECTS and wanted == "an object" else ""
    return ProgramError(f"{wanted} is needed, not {code.type.value}", node, hint)


def converted(code: Code, wanted: Type, node: ast.AST) -> Code:
    """Return the code as a value of the wanted type. As in Python, yes is 1, and what is empty or 0 is no."""
    if code.type is wanted:
        return code
    if code.type.is_list == wanted.is_list and (convert := _CONVERSIONS.get((code.type.item, wanted.item))):
        return applied(
            wanted, (lambda own: own._replace(values=convert(own.values))) if wanted.is_list else convert, code
        )
    if wanted is Type.TRUTH and code.type.is_list and code.type is not Type.TRUTHS:
        return applied(wanted, lists.exists, code)
    raise misfit(code, wanted.value, node)


def stand_in(kind: Type) -> Code:
    """Return a value of this type for rows in which it is never read."""

    def run(frame: Frame) -> Array | Items:
        dtype = {Type.TRUTH: bool, Type.NUMBER: float}.get(kind.item, np.intp)
        if kind.is_list:
            return Items(frame.size, np.zeros(0, np.intp), np.zeros(0, dtype))
        return np.full(frame.size, len(frame.table.scene_of) if kind is Type.OBJECT else 0, dtype)

    return Code(kind, run)


def single(code: Code) -> Code:
    """Return a list of just this value."""

    def run(frame: Frame) -> Items:
        values, many = code.run(frame), frame.table.many if code.type is Type.OBJECT else None
        return Items(frame.size, np.arange(frame.size), values, None, None if many is None else many[values])

    return Code(code.type.listed, run)


def as_list(code: Code, node: ast.AST) -> Code:
    """Return what a `for` goes over. An object is a list of one, and an attribute is the list of its values."""
    if code.type.is_list:
        return code
    if code.type is Type.OBJECT:
        return single(code)
    if code.type is Type.TEXT:
        return Code(Type.TEXTS, lambda frame: _each_value(frame, code.run(frame)))
    raise misfit(code, "a list", node)


def _each_value(frame: Frame, codes: Array) -> Items:
    labels = frame.table.labels
    distinct, places = np.unique(codes, return_inverse=True)
    each = [
        [UNKNOWN] if own == UNKNOWN else [labels.code((value,)) for value in labels.values[own]]
        for own in distinct.tolist()
    ]
    values = np.array([value for own in each for value in own], np.intp)
    owner = np.arange(len(each)).repeat([*map(len, each)]) if each else values
    return Items(len(each), owner, values, values != UNKNOWN if UNKNOWN in values else None).take(places)
