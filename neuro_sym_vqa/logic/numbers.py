"""Interval arithmetic and comparisons, for numbers that may be known only within bounds.

Each operand has the shape (rows,) if it is known, or (2, rows) for its lower and upper bounds.
"""

from collections.abc import Callable

import numpy as np

from neuro_sym_vqa.logic.values import Array, from_bounds, high, low

Operation = Callable[[Array, Array], Array]


def _unbounded_where(is_unknown: Array, lower: Array, upper: Array) -> Array:
    """Return a number with these bounds, which are infinite in the marked rows."""
    return from_bounds(np.where(is_unknown, -np.inf, lower), np.where(is_unknown, np.inf, upper))


def minus(number: Array) -> Array:
    """Return `-number`."""
    return -number if number.ndim == 1 else -number[::-1]


def subtract(first: Array, second: Array) -> Array:
    """Return `first - second`."""
    difference: Array = first - (second if second.ndim == 1 else second[::-1])
    return difference


def absolute(number: Array) -> Array:
    """Return `abs(number)`."""
    if number.ndim == 1:
        return np.abs(number)
    return from_bounds(np.maximum(number[0], -number[1]).clip(min=0), np.abs(number).max(axis=0))


def monotonic(operation: Operation) -> Operation:
    """Extend an operation to intervals, given that its extreme results come from its operands' bounds."""

    def on_bounds(first: Array, second: Array) -> Array:
        if first.ndim == second.ndim == 1:
            return operation(first, second)
        corners = np.stack(
            [operation(left, right) for left in (low(first), high(first)) for right in (low(second), high(second))]
        )
        if operation is np.multiply:  # An infinite bound stands for a finite number, so 0 times it is 0.
            corners[np.isnan(corners)] = 0
        return _unbounded_where(np.isnan(corners).any(axis=0), corners.min(axis=0), corners.max(axis=0))

    return on_bounds


def only_if_known(operation: Operation) -> Operation:
    """Extend an operation to intervals, with a result that is unbounded unless both operands are known."""

    def on_bounds(first: Array, second: Array) -> Array:
        result = operation(low(first), low(second))
        if first.ndim == second.ndim == 1:
            return result
        is_unknown = (low(first) != high(first)) | (low(second) != high(second))
        return _unbounded_where(is_unknown, result, result)

    return on_bounds


def power(base: Array, exponent: Array) -> Array:
    """Return `base ** exponent`, which is monotonic only if no base is negative."""
    extend = monotonic if (low(base) >= 0).all() else only_if_known
    return extend(np.power)(base, exponent)


def less(first: Array, second: Array) -> Array:
    """Return the truth value of `first < second`."""
    if first.ndim == second.ndim == 1:
        return first < second
    return from_bounds(high(first) < low(second), low(first) < high(second))


def equal(first: Array, second: Array) -> Array:
    """Return the truth value of `first == second`."""
    if first.ndim == second.ndim == 1:
        return np.equal(first, second)
    possibly = (low(first) <= high(second)) & (low(second) <= high(first))
    certainly = possibly & (low(first) == high(first)) & (low(second) == high(second))
    return from_bounds(certainly, possibly)
