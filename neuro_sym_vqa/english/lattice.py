"""The word lattice: a graph whose paths are the ways to read a question's words, and a search for the cheapest.

The nodes are the positions between words. An edge is a phrase in one of its senses. Each edge costs 1 plus the cost of
its sense, so that a few long phrases beat many short ones.
"""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from neuro_sym_vqa.english.lexicon import Token

_COST_DIGITS = 6  # Costs are rounded, so that two paths tie whatever the order in which their costs were added.


class Sense(NamedTuple):
    """One meaning of a word or phrase."""

    tokens: tuple[Token, ...]
    """What the grammar gets in its place."""
    cost: float = 0
    """How unlikely the sense is. This is added to the 1 that every phrase costs."""
    unknown: str = ""
    """The word itself, if it is neither a label nor in a word list."""
    refusal: str = ""
    """Why a question is declined if this sense is in its likeliest reading."""


UNKNOWN_WORD = Sense((), 10)
"""The sense of a word that has no other. It keeps the lattice connected, so that every question has a path."""

Matches = list[tuple[int, Sense]]
"""The phrases that begin at one word, as (end position, sense) pairs."""
Edge = tuple[int, int, Sense]
"""A phrase's start position, its end position and one of its senses."""
Path = tuple[Edge, ...]
Segment = tuple[Path, int, float]
"""Consecutive edges with no choice between them, the position at which they end, and their total cost."""


def cheapest_paths(length: int, segments_from: Callable[[int], list[Segment]]) -> Iterator[tuple[Path, float]]:
    """Yield every path through a lattice with its cost, cheapest first.

    This is an A* search with an exact heuristic, so a caller pays only for the paths that it takes.

    Args:
        length: The number of words.
        segments_from: Returns the ways to go on from a position, of which there must be at least one.
            It is called only for the positions that some path reaches.
    """
    segments: dict[int, list[Segment]] = {}
    reached = {0}
    for position in range(length):
        if position in reached:
            segments[position] = segments_from(position)
            for _, end, _ in segments[position]:
                reached.add(end)

    cost_to_finish = {length: 0.0}
    for position in reversed(segments):
        cost_to_finish[position] = min([cost + cost_to_finish[end] for _, end, cost in segments[position]])

    # An entry holds the cost of its cheapest completion, a tie-breaker that favours the newest, a position and a path.
    order = count()
    heap: list[tuple[float, int, int, Path]] = [(round(cost_to_finish[0], _COST_DIGITS), 0, 0, ())]
    while heap:
        total, _, position, path = heappop(heap)
        while position < length and len(segments[position]) == 1:
            edges, position, _ = segments[position][0]
            path += edges
        if position == length:
            yield path, total
            continue
        cost_so_far = total - cost_to_finish[position]
        for edges, end, cost in segments[position]:
            estimate = round(cost_so_far + cost + cost_to_finish[end], _COST_DIGITS)
            heappush(heap, (estimate, -next(order), end, path + edges))
