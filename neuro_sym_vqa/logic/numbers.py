"""Arithmetic and comparisons on numbers that may be known only within bounds."""

from collections.abc import Callable

import numpy as np

from neuro_sym_vqa.logic.values import Array, between, high, low

Operation = Callable[[Array, Array], Array]


def _unbounded(least: Array, most: Array, is_unknown: Array) -> Array:
    return between(np.where(is_unknown, -np.inf, least), np.where(is_unknown, np.inf, most))


def minus(number: Array) -> Array:
    return -number if number.ndim == 1 else -number[::-1]


def subtract(first: Array, second: Array) -> Array:
    difference: Array = first - (second if second.ndim == 1 else second[::-1])
    return difference


def absolute(number: Array) -> Array:
    if number.ndim == 1:
        return np.abs(number)
    return between(np.maximum(number[0], -number[1]).clip(min=0), np.abs(number).max(axis=0))


def monotonic(operation: Operation) -> Operation:
    """Return an operation on bounds, for one whose result is least and greatest at its operands' bounds."""

    def on_bounds(first: Array, second: Array) -> Array:
        if first.ndim == second.ndim == 1:
            return operation(first, second)
        corners = np.stack([operation(a(first), b(second)) for a in (low, high) for b in (low, high)])
        if operation is np.multiply:  # a bound of infinity stands for a finite number
            corners[np.isnan(corners)] = 0
        return _unbounded(corners.min(axis=0), corners.max(axis=0), np.isnan(corners).any(axis=0))

    return on_bounds


def exact(operation: Operation) -> Operation:
    """Return an operation that tells nothing unless both of its operands are known."""

    def on_bounds(first: Array, second: Array) -> Array:
        result = operation(low(first), low(second))
        if first.ndim == second.ndim == 1:
            return result
        return _unbounded(result, result, (low(first) != high(first)) | (low(second) != high(second)))

    return on_bounds


def power(base: Array, exponent: Array) -> Array:
    return (monotonic if (low(base) >= 0).all() else exact)(np.power)(base, exponent)


def less(first: Array, second: Array) -> Array:
    if first.ndim == second.ndim == 1:
        return first < second
    return between(high(first) < low(second), low(first) < high(second))


def equal(first: Array, second: Array) -> Array:
    if first.ndim == second.ndim == 1:
        return np.equal(first, second)
    may_be = (low(first) <= high(second)) & (low(second) <= high(first))
    return between(may_be & (low(first) == high(first)) & (low(second) == high(second)), may_be)
