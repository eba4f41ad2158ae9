"""Evaluating a program on all the scenes of a batch at once, from the fact tables alone.

This decides most scenes without loading them. `query_runner` loads the rest, and evaluates them one by one.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.collection.batch import Batch
from neuro_sym_vqa.collection.stored_table import StoredTable
from neuro_sym_vqa.logic.envelope import Envelope
from neuro_sym_vqa.logic.query import Query, evaluate
from neuro_sym_vqa.logic.results import Results, format_answer
from neuro_sym_vqa.logic.samples import SAMPLES, Samples
from neuro_sym_vqa.logic.values import Array, JoinTooLarge, Type, high, low
from neuro_sym_vqa.programs.program import Program

_MAX_SAMPLED_ROWS = 1 << 18  # objects in the samples that are evaluated together
_COARSE_SAMPLES = 16  # samples of each scene for a first ranking
_MIN_SHORTLIST = 200  # scenes, over all batches, that then get the full number of samples


class Ranking(NamedTuple):
    """The results of a yes/no program. Each array has an entry for each scene."""

    is_decided: Array
    """Whether the fact tables suffice, so that the scene need not be loaded."""
    holds: Array
    probabilities: Array
    """The probability of yes. For a scene that is not decided, this is an upper bound."""
    failed: Array
    """Whether the scene lacks something that the program takes for granted."""


class BatchQuery:
    """One program, evaluated on one batch. Without a `query`, which is its compiled form, no scene is decided.

    Attributes:
        failed: Marks the scenes that surely lack something that the program takes for granted, such as "the cup".
        known: Marks the scenes whose answer follows from the fact tables. Sampling may unmark some.
    """

    def __init__(self, batch: Batch, program: Program, query: Query | None) -> None:
        self._size = batch.size
        self._query = query
        self.failed = np.zeros(batch.size, bool)
        self.known = np.zeros(batch.size, bool)
        self._has_result = np.zeros(batch.size, bool)  # the scenes for which `_results` is valid, if only as bounds
        if query is None:
            return
        self._table = StoredTable(batch, program.vocabulary)
        self._envelope = Envelope(self._table)
        try:
            self._results = evaluate(query.code, self._table)
        except JoinTooLarge:  # The join is over all the scenes together, so each may still succeed by itself.
            return
        self._has_result = ~self._table.must_be_loaded
        self.failed = self._has_result & self._results.failed
        self.known = self._has_result & self._results.known

    def answers(self) -> tuple[list[str | None], Array]:
        """Return each scene's answer and its probability. They are valid where `known` is set after this call."""
        probabilities = np.ones(self._size)
        if not self.known.any():
            return [None] * self._size, probabilities
        answers = self._results.answers()
        for scenes, sampled in self._evaluate_samples(self._scenes_to_sample(self.known), SAMPLES):
            if _gives_objects_or_list(sampled):
                is_same = np.array(sampled.answers(), object) == np.array(answers, object)[scenes].repeat(SAMPLES)
            else:
                is_same = _give_same_answer(low(sampled.value), low(self._results.value)[scenes].repeat(SAMPLES))  # type: ignore[arg-type]
            probabilities[scenes] = _fraction_per_scene(is_same & sampled.known, sampled.known, SAMPLES)
            self._unmark_incomplete(scenes, sampled, SAMPLES)
        return answers, probabilities

    def ranking(self, top: int | None, total_scenes: int) -> Ranking:
        """Return whether a yes/no program holds in each scene, and how probably.

        Without `top`, a probability is estimated only where the program may hold. With it, a few samples choose a
        shortlist, and only that gets all the samples. `total_scenes` counts the scenes of all batches, among which
        the shortlist is divided.
        """
        if not self._has_result.any():
            return Ranking(self.failed, np.zeros(self._size, bool), 1.0 - self.failed, self.failed)
        may_hold = ~self.failed & (_may_hold(self._results) | ~self._has_result)
        probabilities = may_hold.astype(float)

        def estimate(scenes: Array, sample_count: int) -> None:
            for chunk, sampled in self._evaluate_samples(scenes, sample_count):
                self._unmark_incomplete(chunk, sampled, sample_count)
                # A sample without an answer is skipped, as it is for a single scene. In a scene that will be loaded
                # it counts as a yes, which makes the estimate an upper bound.
                is_counted = np.where(self.known[chunk].repeat(sample_count), sampled.known, ~sampled.failed)
                probabilities[chunk] = _fraction_per_scene(_may_hold(sampled) & is_counted, is_counted, sample_count)

        scenes = self._scenes_to_sample(self._has_result & ~self.failed & (may_hold | bool(top)))
        if top:
            shortlist_size = max(4 * top, _MIN_SHORTLIST * self._size // total_scenes)
            if len(scenes) > shortlist_size:
                estimate(scenes, _COARSE_SAMPLES)
                probabilities[scenes] *= 1 - 1 / _COARSE_SAMPLES  # This keeps coarse estimates behind precise ones.
                scenes = scenes[np.argsort(-probabilities[scenes], kind="stable")[:shortlist_size]]
        estimate(scenes, SAMPLES)
        return Ranking(self.known | ~may_hold, self.known & may_hold, probabilities, self.failed)

    def _scenes_to_sample(self, candidates: Array) -> Array:
        """Return the numbers of the marked scenes in which a sample may answer otherwise than the scene as shown."""
        assert self._query
        may_differ = candidates & self._table.is_uncertain
        shown = self._results
        if may_differ.any() and not _gives_objects_or_list(shown):
            with suppress(JoinTooLarge):
                in_all_samples = evaluate(self._query.code, self._envelope)
                is_same = low(in_all_samples.value) == low(shown.value)  # type: ignore[arg-type]
                may_differ &= ~(in_all_samples.known & shown.known & is_same)
        return np.flatnonzero(may_differ)

    def _evaluate_samples(self, scenes: Array, sample_count: int) -> Iterator[tuple[Array, Results]]:
        """Yield the scenes in chunks, each with its samples' results, of which a scene has `sample_count` in a row."""
        assert self._query
        if not len(scenes):
            return
        selections = self._results.run.selections
        rows = self._envelope.rows_within(selections)
        rows_per_scene = max(self._results.run.largest_frame / self._size, rows.lengths()[scenes].mean()) + 1
        chunk_size = max(1, int(_MAX_SAMPLED_ROWS / rows_per_scene / sample_count))
        start = 0
        while start < len(scenes):
            chunk = scenes[start : start + chunk_size]
            try:
                results = evaluate(self._query.code, Samples(self._table, chunk, sample_count, rows))
            except JoinTooLarge:
                if chunk_size > 1:
                    chunk_size //= 2
                    continue
                self.known[chunk] = False  # When the scene is evaluated by itself, it gets fewer samples.
            else:
                if not results.run.selections <= selections:  # A sample took a branch that needs further objects.
                    selections = selections | results.run.selections
                    rows = self._envelope.rows_within(selections)
                    continue
                yield chunk, results
            start += chunk_size

    def _unmark_incomplete(self, scenes: Array, sampled: Results, sample_count: int) -> None:
        """Clear `known` where a sample needs a fact that is not in the tables, so that the scene gets loaded."""
        all_samples_decided = (sampled.known | sampled.failed).reshape(-1, sample_count).all(axis=1)
        self.known[scenes] &= all_samples_decided | ~self._table.lacks_facts[scenes]


def _gives_objects_or_list(results: Results) -> bool:
    return results.type.is_list or results.type is Type.OBJECT


def _give_same_answer(first: Array, second: Array) -> Array:
    """Return where two arrays of values give the same answer. Numbers that differ slightly may be rounded alike."""
    is_same: Array = first == second
    if first.dtype == float:
        close = np.flatnonzero(~is_same & np.isclose(first, second, rtol=0, atol=1e-4))
        is_same[close] = [format_answer(first.item(i)) == format_answer(second.item(i)) for i in close.tolist()]
    return is_same


def _may_hold(results: Results) -> Array:
    return high(results.value) | results.undecided  # type: ignore[arg-type]


def _fraction_per_scene(hits: Array, counted: Array, sample_count: int) -> Array:
    """Return the fraction of each scene's counted samples that are hits. Both masks are (scenes * sample_count,)."""
    hit_counts = hits.reshape(-1, sample_count).sum(axis=1)
    return hit_counts / counted.reshape(-1, sample_count).sum(axis=1).clip(min=1)
