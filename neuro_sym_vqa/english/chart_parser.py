"""A weighted context-free parser that returns the cheapest derivation, and on request those that cost little more.

It works top-down, and memoises each nonterminal at each position in a chart. Rules may not be left-recursive.
It knows nothing of English. General parsing libraries take milliseconds a question, which is too slow for 150,000.
"""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from neuro_sym_vqa.english.patterns import expand


def _identity(meaning: Any) -> Any:
    return meaning


class Rule(NamedTuple):
    """What a production does when it is used. Its pattern is stored in the grammar's tries."""

    action: Callable[..., Any]
    """Builds the phrase's meaning from those of its parts."""
    cost: float
    """How unusual the construction is."""
    location: tuple[str, int]
    """Its file and line. The lines above that begin with "#:" are its examples, which the tests answer."""


class Derivation(NamedTuple):
    """A parse tree: a rule, and the parts that it was applied to."""

    rule: Rule
    parts: tuple["Derivation | int", ...]
    """A derivation for each nonterminal, and the position of each terminal that carries a value."""
    rivals: tuple[tuple[float, "Derivation"], ...] = ()
    """Other derivations of the same symbols as the same nonterminal, as (extra cost, derivation) pairs."""

    def variants(self) -> Iterator[tuple[float, "Derivation"]]:
        """Yield the trees that have rivals in the place of some phrases, as (extra cost, tree), cheapest first."""
        order = count()
        heap: list[tuple[float, int, Derivation, tuple[int, ...]]] = [(0.0, next(order), self, ())]
        while heap:
            cost, _, derivation, last_changed = heappop(heap)
            if derivation is not self:
                yield cost, derivation
            for extra_cost, address, variant in derivation._single_substitutions():
                # Changes are made from the top down and from the left, so that each variant is met only once.
                if address > last_changed:
                    heappush(heap, (cost + extra_cost, next(order), variant, address))

    def _single_substitutions(self) -> Iterator[tuple[float, tuple[int, ...], "Derivation"]]:
        """Yield for each rival its extra cost, the indices that lead to its phrase, and this tree with it put in."""
        for extra_cost, rival in self.rivals:
            yield extra_cost, (-1,), rival
        for index, part in enumerate(self.parts):
            if isinstance(part, int):
                continue
            for extra_cost, address, variant in part._single_substitutions():
                parts = (*self.parts[:index], variant, *self.parts[index + 1 :])
                yield extra_cost, (index, *address), Derivation(self.rule, parts)

    def evaluate(self, values: Sequence[Any]) -> Any:
        """Return the tree's meaning, given the value of each token, by running the rules' actions bottom-up."""
        (action, _, _), parts, _ = self
        meanings = []
        for part in parts:  # In Python 3.11 a comprehension costs a call, and this is the parser's busiest loop.
            meanings.append(values[part] if isinstance(part, int) else part.evaluate(values))
        return meanings[0] if action is _identity else action(*meanings)

    def simplified(self) -> "Derivation":
        """Return a tree with the same meaning, without rivals and without the rules that only pass a meaning on."""
        parts = tuple(part if isinstance(part, int) else part.simplified() for part in self.parts)
        passed_on = parts[0] if self.rule.action is _identity else None
        return passed_on if isinstance(passed_on, Derivation) else Derivation(self.rule, parts)


class ParseResult(NamedTuple):
    """What `Grammar.parse` found."""

    derivation: Derivation | None
    """The cheapest derivation, or None if there is none."""
    cost: float
    """The sum of its rules' costs, or infinity."""
    reach: int
    """How many of the first symbols some rule could account for. A mistake is likely to be near there."""


@dataclass(slots=True)
class _Branch:
    """A node in the trie of one nonterminal's productions. Those that begin alike have their start matched once."""

    words: dict[str, "_Branch"] = field(default_factory=dict)
    """The node that each terminal leads to."""
    rules: dict[str, "_Branch"] = field(default_factory=dict)
    """The node that each nonterminal leads to."""
    moves: dict[str, tuple["_Branch | None", list[tuple[str, "_Branch"]]] | None] = field(default_factory=dict)
    """A cache, by the next symbol, of its entry in `words` and the entries of `rules` that can begin with it."""
    ending: Rule | None = None
    """The rule of the production that ends here, if one does."""


_new = tuple.__new__  # It makes a named tuple in half the time that calling its class does.
_Cheapest = dict[int, tuple[float, Derivation]]  # A cost and a derivation, by end position.
_Candidates = list[tuple[int, float, Derivation]]  # An end position, a cost and a derivation.


class Grammar:
    """A set of weighted productions, and the parser for them.

    Attributes:
        rules: Every rule, in the order in which they were added.
    """

    def __init__(self) -> None:
        self._roots: dict[str, _Branch] = {}
        self._first_sets: dict[str, set[str]] = {}
        self.rules: list[Rule] = []

    def add(self, name: str, pattern: str, action: Callable[..., Any] = _identity, cost: float = 0) -> None:
        """Add the productions that `pattern` stands for to the nonterminal `name`.

        `action` gets the value of each <nonterminal> and each CAPITAL symbol in the pattern, in order. By default, the
        first is passed on. If two rules of a nonterminal have the same production, the earlier keeps it.
        """
        caller = sys._getframe(1)
        rule = Rule(action, cost, (caller.f_code.co_filename, caller.f_lineno))
        self.rules.append(rule)
        for symbols in expand(pattern):
            branch = self._roots.setdefault(f"<{name}>", _Branch())
            for symbol in symbols:
                children = branch.rules if symbol[0] == "<" else branch.words
                branch = children.setdefault(symbol, _Branch())
            branch.ending = branch.ending or rule

    def _first_set(self, nonterminal: str) -> set[str]:
        """Return the terminals that the nonterminal can begin with."""
        if nonterminal not in self._first_sets:
            root = self._roots[nonterminal]
            self._first_sets[nonterminal] = set(root.words).union(*map(self._first_set, root.rules))
        return self._first_sets[nonterminal]

    def _cache_moves(self, branch: _Branch, symbol: str) -> Any:
        """Fill in and return `branch.moves[symbol]`, which is None if the symbol cannot come next."""
        nonterminals = [(name, child) for name, child in branch.rules.items() if symbol in self._first_set(name)]
        can_follow = nonterminals or symbol in branch.words
        branch.moves[symbol] = (branch.words.get(symbol), nonterminals) if can_follow else None
        return branch.moves[symbol]

    def parse(self, name: str, symbols: Sequence[str], margin: float = 0) -> ParseResult:
        """Parse all the symbols as the nonterminal `name`.

        Each phrase of the cheapest derivation keeps as its `rivals` those that cost less than `margin` more.
        """
        reach = 0
        lookahead = (*symbols, "")
        chart: list[dict[str, _Cheapest]] = [{} for _ in lookahead]

        def derive(nonterminal: str, start: int) -> _Cheapest:
            """Find the nonterminal's cheapest derivation from `start` to each possible end, and chart them."""
            cheapest: _Cheapest = {}
            candidates: _Candidates | None = [] if margin else None
            walk(self._roots[nonterminal], start, 0, (), cheapest, candidates)
            for end, cost, candidate in candidates or ():
                best_cost, best = cheapest[end]
                if candidate.parts is not best.parts and cost < best_cost + margin:
                    cheapest[end] = best_cost, best._replace(rivals=(*best.rivals, (cost - best_cost, candidate)))
            chart[start][nonterminal] = cheapest
            return cheapest

        def walk(
            branch: _Branch,
            position: int,
            cost: float,
            parts: tuple[Any, ...],
            cheapest: _Cheapest,
            candidates: _Candidates | None,
        ) -> None:
            """Match the rest of the productions below `branch`, and record each that is completed."""
            nonlocal reach
            if position > reach:
                reach = position
            if rule := branch.ending:
                if position not in cheapest or cost + rule.cost < cheapest[position][0]:
                    cheapest[position] = cost + rule.cost, _new(Derivation, (rule, parts, ()))
                if candidates is not None:
                    candidates.append((position, cost + rule.cost, _new(Derivation, (rule, parts, ()))))
            symbol = lookahead[position]
            moves = branch.moves[symbol] if symbol in branch.moves else self._cache_moves(branch, symbol)
            if not moves:
                return
            after_terminal, nonterminals = moves
            if after_terminal:
                with_value = (*parts, position) if symbol.isupper() else parts
                walk(after_terminal, position + 1, cost, with_value, cheapest, candidates)
            charted = chart[position]
            for nonterminal, child in nonterminals:
                phrases = charted[nonterminal] if nonterminal in charted else derive(nonterminal, position)
                for end, (phrase_cost, phrase) in phrases.items():
                    if child.ending or child.moves.get(lookahead[end], True):  # Most phrases lead nowhere.
                        walk(child, end, cost + phrase_cost, (*parts, phrase), cheapest, candidates)

        from_start = derive(f"<{name}>", 0)
        chart.clear()  # `walk` refers to itself, so the chart would otherwise wait for the garbage collector.
        cost, derivation = from_start.get(len(symbols), (math.inf, None))
        return ParseResult(derivation, cost, reach)
