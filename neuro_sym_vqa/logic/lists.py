"""Operations on the lists of all of a frame's rows at once. Each keeps track of the items that are not sure."""

from collections.abc import Sequence

import numpy as np

from neuro_sym_vqa.logic.values import Array, Items, between, high, low, spliced

_FEWEST_IN_A_CROWD = 2


def count(items: Items) -> Array:
    if items.sure is None and items.many is None:
        return items.lengths().astype(float)
    return total(items._replace(values=np.ones(len(items.owner))))


def total(items: Items) -> Array:
    """Return the sum of each list. An item that is not sure may add nothing, and a crowd may add without limit."""
    least, most = low(items.values).astype(float), high(items.values).astype(float)
    if items.many is not None:
        least = np.where(items.many, np.where(least < 0, -np.inf, _FEWEST_IN_A_CROWD * least), least)
        most = np.where(items.many, np.where(most > 0, np.inf, _FEWEST_IN_A_CROWD * most), most)
    if items.sure is not None:
        least, most = np.where(items.sure, least, least.clip(max=0)), np.where(items.sure, most, most.clip(min=0))
    return between(*(np.bincount(items.owner, end, items.size).astype(float) for end in (least, most)))


def exists(items: Items, holds: Array | None = None) -> Array:
    """Return whether each list has an item, or one of which `holds` is true."""
    if items.sure is None and (holds is None or holds.ndim == 1):
        return items.lengths(holds) > 0
    found = items.membership if holds is None else items.membership & holds
    return between(items.lengths(low(found)) > 0, items.lengths(high(found)) > 0)


def greatest(items: Items, default: Array) -> Array:
    """Return each list's greatest number, or its row of `default` if the list is empty."""

    def reduced(owner: Array, numbers: Array) -> Array:
        found = np.full(items.size, -np.inf)
        np.maximum.at(found, owner, numbers)
        return found

    has_items, most = exists(items), reduced(items.owner, high(items.values))
    if items.sure is None and items.values.ndim == 1 and default.ndim == 1:
        return np.where(has_items, most, default)
    sure = low(items.membership)
    smallest = np.minimum(-reduced(items.owner, -low(items.values)), low(default))
    least = np.where(low(has_items), reduced(items.owner[sure], low(items.values)[sure]), smallest)
    return between(least, np.where(low(has_items), most, np.maximum(most, high(default))))


def joined(parts: Sequence[Items]) -> Items:
    """Return each row's lists, one after another."""
    sure = spliced([low(part.membership) for part in parts])
    many = spliced([np.zeros(len(part.owner), bool) if part.many is None else part.many for part in parts])
    owner, values = spliced([part.owner for part in parts]), spliced([part.values for part in parts])
    every = Items(parts[0].size, owner, values, None if sure.all() else sure, many if many.any() else None)
    return every.picked(owner.argsort(kind="stable"))


def distinct(items: Items) -> Items:
    """Return each list in the order of its values, with each value once. The values must be known."""
    if (items.owner[1:] > items.owner[:-1]).all():
        return items
    sure = () if items.sure is None else (~items.sure,)  # of equal items, a sure one comes first and is kept
    items = items.picked(np.lexsort((*sure, items.values, items.owner)))
    is_new = (items.owner[1:] != items.owner[:-1]) | (items.values[1:] != items.values[:-1])
    return items.picked(np.flatnonzero(np.concatenate([[True], is_new])))


def ordered(items: Items, keys: Sequence[Array]) -> Items:
    """Return each list sorted by the first key, then by the second, and so on. Ties keep their order.

    Where a key is unknown, so is the order. No item of that list is then sure, so none is taken for its first.
    """
    if doubts := [low(key) != high(key) for key in keys if key.ndim > 1]:
        items = items.doubted((items.lengths(np.any(doubts, axis=0)) > 0) & (items.lengths() > 1))
    return items.picked(np.lexsort((*map(low, reversed(keys)), items.owner)))


def sliced(items: Items, start: Array, stop: Array) -> Items:
    """Return the items of each list from the place `start` up to `stop`. Places count from 0."""
    if items.sure is None and items.many is None and start.ndim == stop.ndim == 1:
        ranks = items.ranks()
        return items.picked(((ranks >= start[items.owner]) & (ranks < stop[items.owner])).nonzero()[0])
    if items.many is not None:  # nothing tells how many places a crowd takes
        items = items.doubted(items.lengths(items.many) > 0)
    latest = items.ranks()
    earliest = latest if items.sure is None else items.ranks(items.sure)
    if items.many is not None:
        latest = np.where((items.lengths(items.many) > 0)[items.owner], np.inf, latest)
    start, stop = start[..., items.owner], stop[..., items.owner]
    sure = low(items.membership) & (earliest >= high(start)) & (latest < low(stop))
    kept = items._replace(sure=sure).picked(np.flatnonzero((latest >= low(start)) & (earliest < high(stop))))
    return kept._replace(sure=None) if kept.sure is not None and kept.sure.all() else kept
