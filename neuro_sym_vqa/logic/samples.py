"""Seeded Monte Carlo samples of uncertain scenes, as a table. Running a program on them estimates its probability."""

import zlib
from functools import cache

import numpy as np

from neuro_sym_vqa.logic.relations import canonical_relation
from neuro_sym_vqa.logic.table import Alternatives, Table, cached_column
from neuro_sym_vqa.logic.values import Array, RaggedArray, from_bounds
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE
from neuro_sym_vqa.scene.words import attributes_of

SAMPLES = 256
"""The default number of samples of each scene."""

_STREAMS = 1021  # The number of random streams. Each fact is hashed to one of them.
_TARGET_STRIDE = 37  # How far a relation's stream moves for each index of its target.


@cache
def _stratified_draws(samples: int) -> Array:
    """Return (streams, samples): evenly spaced numbers from 0 to 1, in another seeded order for each stream.

    Even spacing makes the fraction of samples in which a single fact holds equal its probability.
    """
    evenly_spaced = np.tile((np.arange(samples) + 0.5) / samples, (_STREAMS, 1))
    return np.random.default_rng(0).permuted(evenly_spaced, axis=1).astype(np.float32)


def is_uncertain(probabilities: Array) -> Array:
    """Return whether each probability is far enough from 0 and 1 for the samples to differ."""
    return np.abs(probabilities - 0.5) < 0.5 - 0.5 / SAMPLES


def sampled_attribute(attribute: str, word: str) -> str:
    """Return the attribute whose sampled value decides a fact. For "red" asked of any attribute, that is "color"."""
    return next(iter(attributes_of(word)), ANY_ATTRIBUTE) if attribute == ANY_ATTRIBUTE else attribute


def _sample_labels(codes: Array, alternatives: Alternatives, source_rows: Array, draws: Array) -> None:
    """Replace, in place, each code whose source row has alternatives by the alternative that its draw picks.

    `codes`, `source_rows` and `draws` have an entry for each row of the samples.
    """
    is_used = np.bincount(source_rows) > 0
    alternatives = alternatives.for_rows(is_used.nonzero()[0])
    sources = (is_used.cumsum() - 1)[source_rows]  # numbered as in the reduced `alternatives`
    totals = np.bincount(alternatives.rows, alternatives.probabilities, sources.max(initial=0) + 1)
    uncertain = np.flatnonzero(totals[sources] > 0)
    # Each source has a stretch of the cumulative probabilities, and a draw picks a point in that stretch.
    points = (totals.cumsum() - totals)[sources[uncertain]] + draws[uncertain] * totals[sources[uncertain]]
    codes[uncertain] = alternatives.codes[alternatives.probabilities.cumsum().searchsorted(points)]


def _sample_truths(probabilities: Array, draws: Array) -> Array:
    """Return whether each fact holds in its sample. A probability of NaN gives unknown."""
    return from_bounds(probabilities > draws, ~(probabilities <= draws))


class Samples(Table):
    """A table with `samples` copies of each chosen scene of another, in which every uncertain fact is drawn at random.

    A fact's draws depend only on the fact and on its object's index in its scene. So they are the same for every
    question, and for a scene alone as in a collection.

    `scenes` are indices into `table`. `rows` has, for each of the table's scenes, the rows to copy. By default that is
    all of them, but it may leave out objects that a program never selects.
    """

    def __init__(self, table: Table, scenes: Array, samples: int = SAMPLES, rows: RaggedArray | None = None) -> None:
        self._table = table
        self._sample_count = samples
        self._source_scenes = scenes.repeat(samples)
        """For each scene, the scene of `table` that it copies."""
        copies = (table.rows if rows is None else rows).take(self._source_scenes)
        super().__init__(table.vocabulary, len(self._source_scenes), copies.owner)
        self._source_rows = np.append(copies.values, len(table.scene_of))
        """For each row, the row of `table` that it copies."""
        self._object_indices = table.object_indices()[self._source_rows]
        self._sample_indices = np.append(np.tile(np.arange(samples), len(scenes))[copies.owner], 0)
        self.labels = table.labels
        self.crowd_mask = None if table.crowd_mask is None else table.crowd_mask[self._source_rows]

    def _draw(self, fact: str, rows: Array | slice = slice(None), targets: Array | int = 0) -> Array:
        """Return a fact's uniform draw for each of these rows. For a relation, `targets` tells the pairs apart."""
        offsets = self._object_indices[rows] + _TARGET_STRIDE * targets
        streams = (zlib.crc32(fact.encode(errors="replace")) + np.arange(offsets.max(initial=0) + 1)) % _STREAMS
        flat_indices = (streams * self._sample_count)[offsets] + self._sample_indices[rows]
        return _stratified_draws(self._sample_count).take(flat_indices)

    def _draw_for_scenes(self, fact: str) -> Array:
        """Return a uniform draw for each scene, for a fact about the whole picture."""
        stream = zlib.crc32(f"picture {fact}".encode(errors="replace")) % _STREAMS
        return np.tile(_stratified_draws(self._sample_count)[stream], self.size // self._sample_count)

    def is_shown(self) -> Array:
        """Draw whether each object is there, with its score as the probability."""
        return _sample_truths(self._table.scores()[self._source_rows], self._draw("presence"))

    @cached_column
    def attribute(self, name: str) -> Array:
        """Draw each object's label from its alternatives, if it has any."""
        codes: Array = self._table.attribute(name)[self._source_rows]
        if alternatives := self._table.alternatives(name):
            _sample_labels(codes, alternatives, self._source_rows, self._draw(name))
        return codes

    @cached_column
    def fact(self, attribute: str, word: str) -> Array:
        """Return whether each object has a value. One that is asked of any attribute goes by its own one's draw."""
        holds = super().fact(attribute, word)
        name = sampled_attribute(attribute, word)
        if name != attribute and (alternatives := self._table.alternatives(name)):
            nearest_rows = alternatives.rows.take(alternatives.rows.searchsorted(self._source_rows), mode="clip")
            holds = np.where(nearest_rows == self._source_rows, super().fact(name, word), holds)
        return holds

    def picture_attribute(self, name: str) -> Array:
        """Draw each scene's label from its alternatives, if it has any."""
        codes: Array = self._table.picture_attribute(name)[self._source_scenes]
        if alternatives := self._table.picture_alternatives(name):
            _sample_labels(codes, alternatives, self._source_scenes, self._draw_for_scenes(name))
        return codes

    def link_truths(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Draw whether each pair has the relation. Wordings with the same canonical form get the same draws."""
        draws = self._draw(canonical_relation(relation), subjects, self._object_indices[targets] + 1)
        return _sample_truths(self.link_probabilities(relation, loosely, subjects, targets), draws)

    # The rest is the same in every sample.

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Return the source table's probability for each pair."""
        rows = self._source_rows
        return self._table.link_probabilities(relation, loosely, rows[subjects], rows[targets])

    def scores(self) -> Array:
        """Return the source objects' scores."""
        return self._table.scores()[self._source_rows]

    def boxes(self) -> Array:
        """Return the source objects' boxes."""
        return self._table.boxes()[:, self._source_rows]

    @cached_column
    def measure(self, name: str) -> Array:
        """Return the source objects' measure."""
        return self._table.measure(name).take(self._source_rows, axis=-1)

    def picture_sizes(self) -> Array:
        """Return the source scenes' sizes."""
        return self._table.picture_sizes()[:, self._source_scenes]

    def states(self, relation: str) -> Array:
        """Return whether each source scene's labels cover the relation."""
        return self._table.states(relation).take(self._source_scenes, axis=-1)

    def hidden_fractions(self, covers: Array, objects: Array) -> Array:
        """Return the source table's hidden fraction for each pair."""
        return self._table.hidden_fractions(self._source_rows[covers], self._source_rows[objects])
