"""Reductions, sorting and slicing of ragged lists, for all of a frame's rows at once.

An item may be uncertain, or may stand for a crowd. Each result is then bounded so that it holds in every case.
"""

from collections.abc import Sequence

import numpy as np

from neuro_sym_vqa.logic.values import Array, RaggedArray, concatenate_rows, from_bounds, high, low

_MIN_CROWD_SIZE = 2


def count(items: RaggedArray) -> Array:
    """Return the length of each list."""
    if items.is_certain is None and items.is_crowd is None:
        return items.lengths().astype(float)
    return total(items._replace(values=np.ones(len(items.owner))))


def total(items: RaggedArray) -> Array:
    """Return the sum of each list. An uncertain item may add nothing, and a crowd may add without limit."""
    lower, upper = low(items.values).astype(float), high(items.values).astype(float)
    if items.is_crowd is not None:
        lower = np.where(items.is_crowd, np.where(lower < 0, -np.inf, _MIN_CROWD_SIZE * lower), lower)
        upper = np.where(items.is_crowd, np.where(upper > 0, np.inf, _MIN_CROWD_SIZE * upper), upper)
    if items.is_certain is not None:
        lower = np.where(items.is_certain, lower, lower.clip(max=0))
        upper = np.where(items.is_certain, upper, upper.clip(min=0))
    return from_bounds(*(np.bincount(items.owner, bound, items.size).astype(float) for bound in (lower, upper)))


def exists(items: RaggedArray, holds: Array | None = None) -> Array:
    """Return whether each list has an item. With `holds`, a truth value for each item, only the true ones count."""
    if items.is_certain is None and (holds is None or holds.ndim == 1):
        return items.lengths(holds) > 0
    counts = items.membership if holds is None else items.membership & holds
    return from_bounds(items.lengths(low(counts)) > 0, items.lengths(high(counts)) > 0)


def maximum(items: RaggedArray, default: Array) -> Array:
    """Return each list's greatest number, or its row of `default` if the list is empty."""

    def max_by_row(owner: Array, numbers: Array) -> Array:
        maxima = np.full(items.size, -np.inf)
        np.maximum.at(maxima, owner, numbers)
        return maxima

    has_items = exists(items)
    upper = max_by_row(items.owner, high(items.values))
    if items.is_certain is None and items.values.ndim == 1 and default.ndim == 1:
        return np.where(has_items, upper, default)
    # If no item is certain, the result may be as small as the smallest item, or may be the default.
    is_certain = low(items.membership)
    smallest = np.minimum(-max_by_row(items.owner, -low(items.values)), low(default))
    lower = np.where(low(has_items), max_by_row(items.owner[is_certain], low(items.values)[is_certain]), smallest)
    return from_bounds(lower, np.where(low(has_items), upper, np.maximum(upper, high(default))))


def concatenate(parts: Sequence[RaggedArray]) -> RaggedArray:
    """Return, for each row, its lists from all the parts, one after another."""
    is_certain = concatenate_rows([low(part.membership) for part in parts])
    is_crowd = concatenate_rows(
        [np.zeros(len(part.owner), bool) if part.is_crowd is None else part.is_crowd for part in parts]
    )
    owner = concatenate_rows([part.owner for part in parts])
    values = concatenate_rows([part.values for part in parts])
    unsorted = RaggedArray(
        parts[0].size, owner, values, None if is_certain.all() else is_certain, is_crowd if is_crowd.any() else None
    )
    return unsorted.select(owner.argsort(kind="stable"))


def distinct(items: RaggedArray) -> RaggedArray:
    """Return each list in the order of its values, with each value once. The values must be known."""
    if (items.owner[1:] > items.owner[:-1]).all():  # No list has two items.
        return items
    # Among equal items, a certain one comes first, and so is the one that is kept.
    tie_breaker = () if items.is_certain is None else (~items.is_certain,)
    items = items.select(np.lexsort((*tie_breaker, items.values, items.owner)))
    is_new = (items.owner[1:] != items.owner[:-1]) | (items.values[1:] != items.values[:-1])
    return items.select(np.flatnonzero(np.concatenate([[True], is_new])))


def sort(items: RaggedArray, keys: Sequence[Array]) -> RaggedArray:
    """Return each list sorted by the first key, then by the second, and so on. Ties keep their order.

    Where a key is unknown, so is the order. That list's items then become uncertain, so none is taken for its first.
    """
    unknown_keys = [low(key) != high(key) for key in keys if key.ndim > 1]
    if unknown_keys:
        has_unknown_key = items.lengths(np.any(unknown_keys, axis=0)) > 0
        items = items.made_uncertain(has_unknown_key & (items.lengths() > 1))
    return items.select(np.lexsort((*map(low, reversed(keys)), items.owner)))


def take_slice(items: RaggedArray, start: Array, stop: Array) -> RaggedArray:
    """Return `list[start:stop]` for each row. Indices count from 0."""
    if items.is_certain is None and items.is_crowd is None and start.ndim == stop.ndim == 1:
        ranks = items.ranks()
        return items.select(((ranks >= start[items.owner]) & (ranks < stop[items.owner])).nonzero()[0])

    # An item's index is known only within bounds: an uncertain item may take no position, and a crowd any number.
    if items.is_crowd is not None:
        items = items.made_uncertain(items.lengths(items.is_crowd) > 0)
    latest = items.ranks()
    earliest = latest if items.is_certain is None else items.ranks(items.is_certain)
    if items.is_crowd is not None:
        latest = np.where((items.lengths(items.is_crowd) > 0)[items.owner], np.inf, latest)
    start, stop = start[..., items.owner], stop[..., items.owner]
    is_certain = low(items.membership) & (earliest >= high(start)) & (latest < low(stop))
    is_possible = (latest >= low(start)) & (earliest < high(stop))
    kept = items._replace(is_certain=is_certain).select(np.flatnonzero(is_possible))
    return kept._replace(is_certain=None) if kept.is_certain is not None and kept.is_certain.all() else kept
