"""A context-free parser that returns the cheapest derivation, and on request those that cost little more.

It knows nothing of English. Rules may not be left-recursive.
General parsing libraries take milliseconds a question, which is too slow for 150,000 of them.
"""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from neuro_sym_vqa.english.patterns import expand


def _same(meaning: Any) -> Any:
    return meaning


class Rule(NamedTuple):
    action: Callable[..., Any]
    cost: float
    written: tuple[str, int]
    """Its file and line. The lines above that begin with "#:" are its examples, which the tests answer."""


class Derivation(NamedTuple):
    rule: Rule
    parts: tuple["Derivation | int", ...]
    """Sub-derivations, and the places of the symbols that carry a value."""
    rivals: tuple[tuple[float, "Derivation"], ...] = ()
    """Other derivations of the same symbols as the same kind of phrase, each after how much more it costs."""

    def variants(self) -> Iterator[tuple[float, "Derivation"]]:
        """Yield the derivations that have rivals in the place of some phrases, by how much more they cost."""
        order = count()
        heap: list[tuple[float, int, Derivation, tuple[int, ...]]] = [(0.0, next(order), self, ())]
        while heap:
            cost, _, derivation, last = heappop(heap)
            if derivation is not self:
                yield cost, derivation
            for more, place, other in derivation._changed_once():
                if place > last:  # Changes are made from the top down and from the left, so each is met only once.
                    heappush(heap, (cost + more, next(order), other, place))

    def _changed_once(self) -> Iterator[tuple[float, tuple[int, ...], "Derivation"]]:
        """Yield the extra cost of a rival, the path to its phrase, and this derivation with that rival."""
        yield from ((more, (-1,), other) for more, other in self.rivals)
        for i, part in enumerate(self.parts):
            for more, place, other in () if isinstance(part, int) else part._changed_once():
                yield more, (i, *place), Derivation(self.rule, (*self.parts[:i], other, *self.parts[i + 1 :]))

    def evaluate(self, values: Sequence[Any]) -> Any:
        (action, _, _), parts, _ = self
        meanings = []
        for part in parts:  # in Python 3.11 a comprehension costs a call, and this is the parser's busiest loop
            meanings.append(values[part] if isinstance(part, int) else part.evaluate(values))
        return meanings[0] if action is _same else action(*meanings)

    def shortened(self) -> "Derivation":
        """With the same meaning, and without the inner rules that only pass one on."""
        parts = tuple(part if isinstance(part, int) else part.shortened() for part in self.parts)
        passed_on = parts[0] if self.rule.action is _same else None
        return passed_on if isinstance(passed_on, Derivation) else Derivation(self.rule, parts)


class Outcome(NamedTuple):
    derivation: Derivation | None
    cost: float
    reach: int
    """How many of the symbols some rule could account for."""


@dataclass(slots=True)
class _Branch:
    """Rules that begin alike share a branch, so their common start is matched once."""

    words: dict[str, "_Branch"] = field(default_factory=dict)
    rules: dict[str, "_Branch"] = field(default_factory=dict)
    moves: dict[str, tuple["_Branch | None", list[tuple[str, "_Branch"]]] | None] = field(default_factory=dict)
    """By the next symbol, its entry in `words` and those of `rules` that can begin with it. Filled in as needed."""
    ending: Rule | None = None


_new = tuple.__new__  # It makes a named tuple in half the time that calling its class does.
_Found = dict[int, tuple[float, Derivation]]  # by end position


class Grammar:
    def __init__(self) -> None:
        self._roots: dict[str, _Branch] = {}
        self._first: dict[str, set[str]] = {}
        self.symbols: set[str] = set()
        self.rules: list[Rule] = []

    def add(self, name: str, pattern: str, action: Callable[..., Any] = _same, cost: float = 0) -> None:
        """`action` gets the value of each <rule> and each CAPITAL symbol in `pattern`, in order."""
        caller = sys._getframe(1)
        self.rules.append(rule := Rule(action, cost, (caller.f_code.co_filename, caller.f_lineno)))
        for symbols in expand(pattern):
            self.symbols.update(symbols)
            branch = self._roots.setdefault(f"<{name}>", _Branch())
            for symbol in symbols:
                branch = (branch.rules if symbol[0] == "<" else branch.words).setdefault(symbol, _Branch())
            branch.ending = branch.ending or rule

    def _starts(self, name: str) -> set[str]:
        if name not in self._first:
            root = self._roots[name]
            self._first[name] = set(root.words).union(*map(self._starts, root.rules))
        return self._first[name]

    def _moves(self, branch: _Branch, symbol: str) -> Any:
        rules = [entry for entry in branch.rules.items() if symbol in self._starts(entry[0])]
        branch.moves[symbol] = (branch.words.get(symbol), rules) if rules or symbol in branch.words else None
        return branch.moves[symbol]

    def parse(self, name: str, symbols: Sequence[str], margin: float = 0) -> Outcome:
        """Return the cheapest derivation. Each of its phrases keeps the rivals that cost less than `margin` more."""
        reach, ahead = 0, (*symbols, "")
        chart: list[dict[str, _Found]] = [{} for _ in ahead]

        def phrases(rule: str, at: int) -> _Found:
            found: _Found = {}
            every: list[tuple[int, float, Derivation]] | None = [] if margin else None
            walk(self._roots[rule], at, 0, (), found, every)
            for end, cost, other in every or ():
                least, best = found[end]
                if other.parts is not best.parts and cost < least + margin:
                    found[end] = least, best._replace(rivals=(*best.rivals, (cost - least, other)))
            chart[at][rule] = found
            return found

        def walk(branch: _Branch, at: int, cost: float, parts: tuple[Any, ...], found: _Found, every: Any) -> None:
            nonlocal reach
            if at > reach:
                reach = at
            if ending := branch.ending:
                if at not in found or cost + ending.cost < found[at][0]:
                    found[at] = cost + ending.cost, _new(Derivation, (ending, parts, ()))
                if every is not None:
                    every.append((at, cost + ending.cost, _new(Derivation, (ending, parts, ()))))
            symbol = ahead[at]
            if not (moves := branch.moves[symbol] if symbol in branch.moves else self._moves(branch, symbol)):
                return
            if moves[0]:
                walk(moves[0], at + 1, cost, (*parts, at) if symbol.isupper() else parts, found, every)
            known = chart[at]
            for rule, rest in moves[1]:
                for end, (more, derivation) in (known[rule] if rule in known else phrases(rule, at)).items():
                    if rest.ending or rest.moves.get(ahead[end], True):  # Most phrases lead nowhere.
                        walk(rest, end, cost + more, (*parts, derivation), found, every)

        whole = phrases(f"<{name}>", 0)
        chart.clear()  # `walk` refers to itself, so all this would wait for the garbage collector
        cost, derivation = whole.get(len(symbols), (math.inf, None))
        return Outcome(derivation, cost, reach)
