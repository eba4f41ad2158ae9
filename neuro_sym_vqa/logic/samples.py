"""Random versions of uncertain scenes, so that the evaluator also gives a program's probability."""

import zlib
from functools import cache

import numpy as np

from neuro_sym_vqa.logic.relations import gist
from neuro_sym_vqa.logic.table import Alternatives, Table, column
from neuro_sym_vqa.logic.values import Array, Items, between
from neuro_sym_vqa.scene.objects import ANY
from neuro_sym_vqa.scene.words import attributes_of

SAMPLES = 256

_STREAMS = 1021


@cache
def _draws(samples: int) -> Array:
    """Return (streams, samples): evenly spaced numbers from 0 to 1, in another seeded order for each stream.

    Even spacing makes the share of samples in which a single fact holds equal its probability.
    """
    evenly = np.tile((np.arange(samples) + 0.5) / samples, (_STREAMS, 1))
    return np.random.default_rng(0).permuted(evenly, axis=1).astype(np.float32)


def is_uncertain(probabilities: Array) -> Array:
    """Return whether each probability is far enough from 0 and 1 for the samples to differ."""
    return np.abs(probabilities - 0.5) < 0.5 - 0.5 / SAMPLES


def drawn_attribute(attribute: str, word: str) -> str:
    """Return the attribute whose draw decides a fact. "Red" may be asked of any attribute, but a colour is drawn."""
    return next(iter(attributes_of(word)), ANY) if attribute == ANY else attribute


def _choose(codes: Array, rivals: Alternatives, originals: Array, draws: Array) -> None:
    """Replace each of the `codes` whose original has rivals by the one that its draw picks."""
    is_used = np.bincount(originals) > 0
    rivals, originals = rivals.of(is_used.nonzero()[0]), (is_used.cumsum() - 1)[originals]
    totals = np.bincount(rivals.rows, rivals.probabilities, originals.max(initial=0) + 1)
    doubted = np.flatnonzero(totals[originals] > 0)
    # Each original's rivals share a stretch of the line, and a draw picks a point in it.
    points = (totals.cumsum() - totals)[originals[doubted]] + draws[doubted] * totals[originals[doubted]]
    codes[doubted] = rivals.codes[rivals.probabilities.cumsum().searchsorted(points)]


class Samples(Table):
    """`samples` versions of each of a table's chosen scenes, in which every uncertain fact is drawn at random.

    A fact's draws depend only on the fact and on its object's place in its scene. So they are the same for every
    question, and for a scene alone as in a collection. `rows` may leave out objects that a program never selects.
    """

    def __init__(self, table: Table, scenes: Array, samples: int = SAMPLES, rows: Items | None = None) -> None:
        self._table, self._samples, self._scenes = table, samples, scenes.repeat(samples)
        copies = (table.rows if rows is None else rows).take(self._scenes)
        super().__init__(table.vocabulary, len(self._scenes), copies.owner)
        self._rows = np.append(copies.values, len(table.scene_of))
        """Each row's original."""
        self._places, self._sample = (
            table.places()[self._rows],
            np.append(np.tile(np.arange(samples), len(scenes))[copies.owner], 0),
        )
        self.labels, self.many = table.labels, None if table.many is None else table.many[self._rows]

    def _draw(self, fact: str, rows: Array | slice = slice(None), others: Array | int = 0) -> Array:
        offsets = self._places[rows] + 37 * others
        streams = (zlib.crc32(fact.encode(errors="replace")) + np.arange(offsets.max(initial=0) + 1)) % _STREAMS
        return _draws(self._samples).take((streams * self._samples)[offsets] + self._sample[rows])

    def _draw_for_scenes(self, fact: str) -> Array:
        stream = zlib.crc32(f"picture {fact}".encode(errors="replace")) % _STREAMS
        return np.tile(_draws(self._samples)[stream], self.size // self._samples)

    @staticmethod
    def _truth(probabilities: Array, draws: Array) -> Array:
        return between(probabilities > draws, ~(probabilities <= draws))

    def is_shown(self) -> Array:
        return self._truth(self._table.scores()[self._rows], self._draw("presence"))

    @column
    def attribute(self, name: str) -> Array:
        codes: Array = self._table.attribute(name)[self._rows]
        if rivals := self._table.alternatives(name):
            _choose(codes, rivals, self._rows, self._draw(name))
        return codes

    @column
    def fact(self, attribute: str, word: str) -> Array:
        holds = super().fact(attribute, word)
        if (name := drawn_attribute(attribute, word)) != attribute and (rivals := self._table.alternatives(name)):
            is_drawn = rivals.rows.take(rivals.rows.searchsorted(self._rows), mode="clip") == self._rows
            holds = np.where(is_drawn, super().fact(name, word), holds)
        return holds

    def picture_attribute(self, name: str) -> Array:
        codes: Array = self._table.picture_attribute(name)[self._scenes]
        if rivals := self._table.picture_alternatives(name):
            _choose(codes, rivals, self._scenes, self._draw_for_scenes(name))
        return codes

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        return self._table.link_probabilities(relation, loosely, self._rows[subjects], self._rows[targets])

    def linked(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        draws = self._draw(gist(relation), subjects, self._places[targets] + 1)
        return self._truth(self.link_probabilities(relation, loosely, subjects, targets), draws)

    # The rest is certain, and is the original's.

    def scores(self) -> Array:
        return self._table.scores()[self._rows]

    def boxes(self) -> Array:
        return self._table.boxes()[:, self._rows]

    @column
    def measure(self, name: str) -> Array:
        return self._table.measure(name).take(self._rows, axis=-1)

    def picture_sizes(self) -> Array:
        return self._table.picture_sizes()[:, self._scenes]

    def states(self, relation: str) -> Array:
        return self._table.states(relation).take(self._scenes, axis=-1)

    def hidden_shares(self, covers: Array, objects: Array) -> Array:
        return self._table.hidden_shares(self._rows[covers], self._rows[objects])
