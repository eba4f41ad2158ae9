"""What the stored facts tell of a program's answer in each scene of an index, before any scene is opened."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.collection.batch import Batch
from neuro_sym_vqa.collection.stored_table import StoredTable
from neuro_sym_vqa.logic.envelope import Envelope
from neuro_sym_vqa.logic.query import Query, evaluate
from neuro_sym_vqa.logic.results import Results, as_answer
from neuro_sym_vqa.logic.samples import SAMPLES, Samples
from neuro_sym_vqa.logic.values import Array, JoinTooLarge, Type, high, low
from neuro_sym_vqa.programs.program import Program

_SAMPLED_ROWS = 1 << 18  # objects in the samples that are evaluated together
_ROUGHLY, _SHORTLIST = 16, 200  # samples for a first ranking, and the fewest scenes that get a second


class Ranking(NamedTuple):
    """For each scene, of a program that says yes or no."""

    settled: Array
    holds: Array
    probability: Array
    """Of yes. Where the scene is not settled, the most that it can be."""


class Screening:
    """One batch. A scene is `failed` if it surely lacks what is taken for granted, and `known` if it has its answer."""

    def __init__(self, batch: Batch, program: Program, query: Query | None) -> None:
        self._size, self._query = batch.size, query
        self.failed, self.known, self._bounded = np.zeros((3, batch.size), bool)
        if query is None:
            return
        self._table = StoredTable(batch, program.vocabulary)
        self._envelope = Envelope(self._table)
        try:
            self._results = evaluate(query.code, self._table)
        except JoinTooLarge:  # of all the scenes together
            return
        self._bounded = ~self._table.unusual
        self.failed, self.known = self._bounded & self._results.failed, self._bounded & self._results.known

    def _changeable(self, among: Array) -> Array:
        """Return those of the marked scenes in which a sample may give another answer than the scene as shown."""
        assert self._query
        doubted, shown = among & self._table.uncertain, self._results
        if doubted.any() and not (shown.type.is_list or shown.type is Type.OBJECT):
            with suppress(JoinTooLarge):
                always = evaluate(self._query.code, self._envelope)
                doubted &= ~(always.known & shown.known & (low(always.value) == low(shown.value)))  # type: ignore[arg-type]
        return np.flatnonzero(doubted)

    def _sampled(self, scenes: Array, samples: int) -> Iterator[tuple[Array, Results]]:
        """Yield some of the scenes at a time, with the results of their samples."""
        assert self._query
        if not len(scenes):
            return
        selections = self._results.run.selections
        rows = self._envelope.rows_within(selections)
        rows_a_scene = max(self._results.run.most_rows / self._size, rows.lengths()[scenes].mean()) + 1
        step, start = max(1, int(_SAMPLED_ROWS / rows_a_scene / samples)), 0
        while start < len(scenes):
            some = scenes[start : start + step]
            try:
                results = evaluate(self._query.code, Samples(self._table, some, samples, rows))
            except JoinTooLarge:
                if step > 1:
                    step //= 2
                    continue
                self.known[some] = False  # opened alone, it gets fewer samples
            else:
                if not results.run.selections <= selections:  # A sample took a branch that needs further objects.
                    selections = selections | results.run.selections
                    rows = self._envelope.rows_within(selections)
                    continue
                yield some, results
            start += step

    def _check_known(self, scenes: Array, results: Results, samples: int) -> None:
        """A sample may need a fact that is not stored, though the scene as shown does not. It must be opened."""
        is_settled = (results.known | results.failed).reshape(-1, samples).all(axis=1)
        self.known[scenes] &= is_settled | ~self._table.lacking[scenes]

    def answers(self) -> tuple[list[str | None], Array]:
        """Return each known scene's answer, and its probability. Read `known` after this."""
        probabilities = np.ones(self._size)
        if not self.known.any():
            return [None] * self._size, probabilities
        answers = self._results.answers()
        for some, results in self._sampled(self._changeable(self.known), SAMPLES):
            if results.type.is_list or results.type is Type.OBJECT:
                agrees = np.array(results.answers(), object) == np.array(answers, object)[some].repeat(SAMPLES)
            else:
                agrees = _read_alike(low(results.value), low(self._results.value)[some].repeat(SAMPLES))  # type: ignore[arg-type]
            probabilities[some] = _share(agrees & results.known, results.known, SAMPLES)
            self._check_known(some, results, SAMPLES)
        return answers, probabilities

    def ranking(self, top: int | None, all_scenes: int) -> Ranking:
        """Without `top`, a probability is worked out only where the program may hold.

        `all_scenes` counts those of every batch, which share the shortlist.
        """
        if not self._bounded.any():
            return Ranking(self.failed, np.zeros(self._size, bool), 1.0 - self.failed)
        may_hold = ~self.failed & (_may_hold(self._results) | ~self._bounded)
        probability = may_hold * 1.0

        def estimate(scenes: Array, samples: int) -> None:
            for some, results in self._sampled(scenes, samples):
                self._check_known(some, results, samples)
                # An unknown sample is passed over, as for a scene alone. For one that will be opened, it may hold.
                counted = np.where(self.known[some].repeat(samples), results.known, ~results.failed)
                probability[some] = _share(_may_hold(results) & counted, counted, samples)

        scenes = self._changeable(self._bounded & ~self.failed & (may_hold | bool(top)))
        if top and len(scenes) > (shortlist := max(4 * top, _SHORTLIST * self._size // all_scenes)):
            estimate(scenes, _ROUGHLY)
            probability[scenes] *= 1 - 1 / _ROUGHLY  # so that none passes one that is estimated closely
            scenes = scenes[np.argsort(-probability[scenes], kind="stable")[:shortlist]]
        estimate(scenes, SAMPLES)
        return Ranking(self.known | ~may_hold, self.known & may_hold, probability)


def _read_alike(first: Array, second: Array) -> Array:
    """Return where two values give the same answer. Numbers that differ slightly may be rounded to one."""
    are_alike: Array = first == second
    if first.dtype == float:
        close = np.flatnonzero(~are_alike & np.isclose(first, second, rtol=0, atol=1e-4))
        are_alike[close] = [as_answer(first.item(at)) == as_answer(second.item(at)) for at in close.tolist()]
    return are_alike


def _may_hold(results: Results) -> Array:
    return high(results.value) | results.undecided  # type: ignore[arg-type]


def _share(hits: Array, among: Array, samples: int) -> Array:
    return hits.reshape(-1, samples).sum(axis=1) / among.reshape(-1, samples).sum(axis=1).clip(min=1)
