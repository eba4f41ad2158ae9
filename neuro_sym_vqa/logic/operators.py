"""The language's operators: `not`, `and`, `or`, `if` with `else`, comparisons and arithmetic.

Each public function takes the code of the operands, and returns the code of the result. Truth values follow Kleene's
three-valued logic.
"""

import ast
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from neuro_sym_vqa.logic import lists, numbers
from neuro_sym_vqa.logic.compiled_code import (
    Code,
    apply_function,
    as_list,
    broadcast_constants,
    constant,
    convert,
    type_error,
)
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, from_bounds, high, low, negation

_ARITHMETIC: dict[type, numbers.Operation] = {
    ast.Add: np.add,
    ast.Sub: numbers.subtract,
    ast.Mult: numbers.monotonic(np.multiply),
    ast.Div: numbers.monotonic(np.divide),
    ast.FloorDiv: numbers.monotonic(lambda first, second: np.floor(first / second)),
    ast.Mod: numbers.only_if_known(np.mod),
    ast.Pow: numbers.power,
}
_ORDERINGS: dict[type, numbers.Operation] = {
    ast.Lt: numbers.less,
    ast.Gt: lambda first, second: numbers.less(second, first),
    ast.LtE: lambda first, second: negation(numbers.less(second, first)),
    ast.GtE: lambda first, second: negation(numbers.less(first, second)),
}


def negated(truth: Code) -> Code:
    """Return the code of `not truth`."""
    return apply_function(Type.TRUTH, negation, truth)


def conjunction(*truths: Code) -> Code:
    """Return the code of `and`. As in Python, an operand is evaluated only in rows where no earlier one is false."""
    return reduce(_both, truths)


def _both(first: Code, second: Code) -> Code:
    """Return the code of `first and second`."""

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
        result = np.zeros((2, frame.size), bool)
        result[..., rows] = right
        return result if left.ndim == 1 else result & left

    return Code(Type.TRUTH, run)


def disjunction(*truths: Code) -> Code:
    """Return the code of `or`. As in Python, an operand is evaluated only in rows where no earlier one is true."""
    return negated(conjunction(*map(negated, truths)))


def conditional(test: Code, if_true: Code, if_false: Code) -> Code:
    """Return the code of `if_true if test else if_false`. Where the test is unknown, the value covers both branches."""

    def run(frame: Frame) -> Array | RaggedArray:
        holds = test.run(frame)
        if holds.ndim == 1:
            true_count = np.count_nonzero(holds)
            if true_count == frame.size:
                return if_true.run(frame)
            if true_count == 0:
                return if_false.run(frame)
        # A row whose test is unknown goes to both branches.
        true_rows, false_rows = high(holds).nonzero()[0], (~low(holds)).nonzero()[0]
        true_value = if_true.run(frame.select(true_rows, holds.ndim == 1))
        false_value = if_false.run(frame.select(false_rows, holds.ndim == 1))
        branches = (true_value, true_rows), (false_value, false_rows)
        if if_true.type.is_list:
            parts = [items._replace(size=frame.size, owner=rows[items.owner]) for items, rows in branches]
            return lists.concatenate(parts).made_uncertain(low(holds) != high(holds))
        if holds.ndim == true_value.ndim == false_value.ndim == 1:
            merged = np.empty(frame.size, np.result_type(true_value, false_value))
            merged[true_rows] = true_value
            merged[false_rows] = false_value
            return merged
        return _merge_bounds(frame, if_true.type, branches)

    return Code(if_true.type, run)


def _merge_bounds(frame: Frame, kind: Type, branches: Sequence[tuple[Array, Array]]) -> Array:
    """Return the narrowest value that covers every branch. Each branch is a value, with the rows that it is for."""
    lower, upper = np.full(frame.size, np.inf), np.full(frame.size, -np.inf)
    for value, rows in branches:
        lower[rows] = np.minimum(lower[rows], low(value))
        upper[rows] = np.maximum(upper[rows], high(value))
    if kind in (Type.NUMBER, Type.TRUTH):
        return from_bounds(lower, upper).astype(branches[0][0].dtype)
    if kind is Type.OBJECT:  # There is no unknown object, so a scene whose branches differ is left undecided.
        frame.mark_undecided(lower != upper)
    return np.where((lower == upper) | (kind is Type.OBJECT), lower, UNKNOWN).astype(np.intp)


def concatenation(*parts: Code) -> Code:
    """Return the code that joins lists of one type, one after another."""
    return apply_function(parts[0].type, lambda *values: lists.concatenate(values), *parts)


def arithmetic(node: ast.BinOp, first: Code, second: Code, source: str) -> Code:
    """Return the code of a binary operator. A division by zero is a failed premise, whose message quotes `source`."""
    operator = type(node.op)
    if operator is ast.Add and first.type.is_list:
        return concatenation(first, convert(as_list(second, node.right), first.type, node.right))
    if operator not in _ARITHMETIC:
        raise ProgramError("this operator is not part of the language", node, "Write `and`, `or` or `not`")
    first, second = convert(first, Type.NUMBER, node.left), convert(second, Type.NUMBER, node.right)
    operation = _ARITHMETIC[operator]
    divides = operator in (ast.Div, ast.FloorDiv, ast.Mod)
    if not (divides and second.constant == 0):  # A divisor of 0 needs an entry for each row, to mark each as failed.
        first, second = broadcast_constants(first, second)

    def run(frame: Frame) -> Array:
        left, right = first.run(frame), second.run(frame)
        if divides and (right.ndim > 1 or np.count_nonzero(right) < len(right)):
            frame.fail((low(right) == 0) & (high(right) == 0), "it divides by zero", source)
            frame.mark_undecided((low(right) <= 0) & (high(right) >= 0) & (low(right) != high(right)))
        result = operation(left, right)
        if operator is ast.Pow:
            frame.fail((low(left) == 0) & (high(left) == 0) & (high(right) < 0), "it divides by zero", source)
            frame.fail(np.isnan(low(result)), "it takes a root of a negative number", source)
        return result

    return Code(Type.NUMBER, run)


def minus(number: Code) -> Code:
    """Return the code of `-number`."""
    if isinstance(number.constant, float):
        return constant(-number.constant)
    return apply_function(Type.NUMBER, numbers.minus, number)


def ordering(operator: ast.cmpop, first: Code, second: Code, node: ast.AST) -> Code:
    """Return the code of `<`, `<=`, `>` or `>=`."""
    operands = (convert(operand, Type.NUMBER, node) for operand in (first, second))
    return apply_function(Type.TRUTH, _ORDERINGS[type(operator)], *broadcast_constants(*operands))


def _equality_test(kind: Type) -> Callable[[Frame, Array, Array], Array]:
    """Return the function that compares two values of this type."""
    if kind is Type.TEXT:
        return lambda frame, first, second: frame.table.labels.have_common_value(first, second)
    return lambda frame, first, second: numbers.equal(first, second)


def equality(first: Code, second: Code, node: ast.AST) -> Code:
    """Return the code of `first == second`. Two labels are equal if they have a value in common."""
    if {first.type, second.type} == {Type.TRUTH, Type.NUMBER}:
        first, second = convert(first, Type.NUMBER, node), convert(second, Type.NUMBER, node)
    if first.type is not second.type or first.type.is_list:
        hint = 'For its name, write x.name == "..."' if {first.type, second.type} == {Type.OBJECT, Type.TEXT} else ""
        raise ProgramError(f"{first.type.value} cannot be compared with {second.type.value}", node, hint)
    are_equal = _equality_test(first.type)
    first, second = broadcast_constants(first, second)

    def run(frame: Frame) -> Array:
        left = first.run(frame)
        is_equal = are_equal(frame, left, second.run(frame))
        if first.type is Type.OBJECT and frame.table.crowd_mask is not None:
            # Two members of one crowd may or may not be the same object.
            return frame.note_unknown(np.stack([is_equal & ~frame.table.crowd_mask[left], is_equal]), "identity", left)
        return is_equal

    return Code(Type.TRUTH, run)


def membership(item: Code, container: Code, node: ast.AST) -> Code:
    """Return the code of `item in container`."""
    if container.type.item is not item.type:
        raise type_error(item, container.type.item.value, node)
    are_equal = _equality_test(item.type)

    def run(frame: Frame) -> Array:
        items = container.run(frame)
        sought = item.run(frame).take(items.owner, axis=-1)
        return lists.exists(items, are_equal(frame, sought, items.values))

    return Code(Type.TRUTH, run)
