"""The language's operators: `and`, `or`, `if` with `else`, comparisons and arithmetic."""

import ast
from collections.abc import Callable
from functools import reduce

import numpy as np

from neuro_sym_vqa.logic import lists, numbers
from neuro_sym_vqa.logic.compiled_code import Code, applied, as_list, broadcasting, constant, converted, misfit
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, Items, Type, between, high, low, negation

_ARITHMETIC: dict[type, numbers.Operation] = {
    ast.Add: np.add,
    ast.Sub: numbers.subtract,
    ast.Mult: numbers.monotonic(np.multiply),
    ast.Div: numbers.monotonic(np.divide),
    ast.FloorDiv: numbers.monotonic(lambda first, second: np.floor(first / second)),
    ast.Mod: numbers.exact(np.mod),
    ast.Pow: numbers.power,
}
_ORDERS: dict[type, numbers.Operation] = {
    ast.Lt: numbers.less,
    ast.Gt: lambda first, second: numbers.less(second, first),
    ast.LtE: lambda first, second: negation(numbers.less(second, first)),
    ast.GtE: lambda first, second: negation(numbers.less(first, second)),
}


def negated(truth: Code) -> Code:
    return applied(Type.TRUTH, negation, truth)


def conjunction(*truths: Code) -> Code:
    """Return `and`. As in Python, each operand is evaluated only where those before it are not false."""

    def both(first: Code, second: Code) -> Code:
        def run(frame: Frame) -> Array:
            left = first.run(frame)
            rows = high(left).nonzero()[0]
            if left.ndim == 1 and len(rows) in (0, frame.size):
                return second.run(frame) if len(rows) else left
            right = second.run(frame.select(rows, left.ndim == 1))
            if left.ndim == right.ndim == 1:
                result = left.copy()
                result[rows] = right
                return result
            result = np.zeros((2,) * (max(left.ndim, right.ndim) - 1) + (frame.size,), bool)
            result[..., rows] = right
            return result if left.ndim == 1 else result & left

        return Code(Type.TRUTH, run)

    return reduce(both, truths)


def disjunction(*truths: Code) -> Code:
    return negated(conjunction(*map(negated, truths)))


def conditional(test: Code, first: Code, second: Code) -> Code:
    """Return `first if test else second`. Where the test is unknown, the value is whatever fits both."""

    def run(frame: Frame) -> Array | Items:
        holds = test.run(frame)
        if holds.ndim == 1 and (true_rows := np.count_nonzero(holds)) in (0, frame.size):
            return (first if true_rows == frame.size else second).run(frame)
        chosen = high(holds).nonzero()[0], (~low(holds)).nonzero()[0]
        values = [
            code.run(frame.select(rows, holds.ndim == 1)) for code, rows in zip((first, second), chosen, strict=True)
        ]
        if first.type.is_list:
            parts = [
                own._replace(size=frame.size, owner=rows[own.owner]) for own, rows in zip(values, chosen, strict=True)
            ]
            return lists.joined(parts).doubted(low(holds) != high(holds))
        if holds.ndim == values[0].ndim == values[1].ndim == 1:
            either = np.empty(frame.size, np.result_type(*values))
            either[chosen[0]], either[chosen[1]] = values
            return either
        least, most = np.full(frame.size, np.inf), np.full(frame.size, -np.inf)
        for value, rows in zip(values, chosen, strict=True):
            least[rows], most[rows] = np.minimum(least[rows], low(value)), np.maximum(most[rows], high(value))
        if first.type in (Type.NUMBER, Type.TRUTH):
            return between(least, most).astype(values[0].dtype)
        if first.type is Type.OBJECT:
            frame.doubt(least != most)
        return np.where((least == most) | (first.type is Type.OBJECT), least, UNKNOWN).astype(np.intp)

    return Code(first.type, run)


def concatenation(*parts: Code) -> Code:
    return applied(parts[0].type, lambda *each: lists.joined(each), *parts)


def arithmetic(node: ast.BinOp, first: Code, second: Code, source: str) -> Code:
    kind = type(node.op)
    if kind is ast.Add and first.type.is_list:
        return concatenation(first, converted(as_list(second, node.right), first.type, node.right))
    if kind not in _ARITHMETIC:
        raise ProgramError("this operator is not part of the language", node, "Write `and`, `or` or `not`")
    first, second = converted(first, Type.NUMBER, node.left), converted(second, Type.NUMBER, node.right)
    operation, divides = _ARITHMETIC[kind], kind in (ast.Div, ast.FloorDiv, ast.Mod)
    if not (divides and second.constant == 0):  # A failure must mark each row.
        first, second = broadcasting(first, second)

    def run(frame: Frame) -> Array:
        left, right = first.run(frame), second.run(frame)
        if divides and (right.ndim > 1 or np.count_nonzero(right) < len(right)):
            frame.fail((low(right) == 0) & (high(right) == 0), "it divides by zero", source)
            frame.doubt((low(right) <= 0) & (high(right) >= 0) & (low(right) != high(right)))
        result = operation(left, right)
        if kind is ast.Pow:
            frame.fail((low(left) == 0) & (high(left) == 0) & (high(right) < 0), "it divides by zero", source)
            frame.fail(np.isnan(low(result)), "it takes a root of a negative number", source)
        return result

    return Code(Type.NUMBER, run)


def minus(number: Code) -> Code:
    if isinstance(number.constant, float):
        return constant(-number.constant)
    return applied(Type.NUMBER, numbers.minus, number)


def ordering(operator: ast.cmpop, first: Code, second: Code, node: ast.AST) -> Code:
    operands = (converted(own, Type.NUMBER, node) for own in (first, second))
    return applied(Type.TRUTH, _ORDERS[type(operator)], *broadcasting(*operands))


def _equality(kind: Type) -> Callable[[Frame, Array, Array], Array]:
    if kind is Type.TEXT:
        return lambda frame, first, second: frame.table.labels.share_a_value(first, second)
    return lambda frame, first, second: numbers.equal(first, second)


def equality(first: Code, second: Code, node: ast.AST) -> Code:
    if {first.type, second.type} == {Type.TRUTH, Type.NUMBER}:
        first, second = converted(first, Type.NUMBER, node), converted(second, Type.NUMBER, node)
    if first.type is not second.type or first.type.is_list:
        hint = 'For its name, write x.name == "..."' if {first.type, second.type} == {Type.OBJECT, Type.TEXT} else ""
        raise ProgramError(f"{first.type.value} cannot be compared with {second.type.value}", node, hint)
    are_equal = _equality(first.type)
    first, second = broadcasting(first, second)

    def run(frame: Frame) -> Array:
        one = first.run(frame)
        same = are_equal(frame, one, second.run(frame))
        if first.type is Type.OBJECT and frame.table.many is not None:  # two members of a crowd may be one or not
            return frame.known(np.stack([same & ~frame.table.many[one], same]), "identity", one)
        return same

    return Code(Type.TRUTH, run)


def membership(item: Code, among: Code, node: ast.AST) -> Code:
    if among.type.item is not item.type:
        raise misfit(item, among.type.item.value, node)
    are_equal = _equality(item.type)

    def run(frame: Frame) -> Array:
        items = among.run(frame)
        return lists.exists(items, are_equal(frame, item.run(frame).take(items.owner, axis=-1), items.values))

    return Code(Type.TRUTH, run)
