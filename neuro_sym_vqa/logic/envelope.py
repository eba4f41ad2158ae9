"""All the samples of uncertain scenes at once, to find the scenes in which no sample can change an answer."""

from collections.abc import Collection

import numpy as np

from neuro_sym_vqa.logic.frames import Selection
from neuro_sym_vqa.logic.labels import UNKNOWN, distinct_codes
from neuro_sym_vqa.logic.samples import drawn_attribute, is_uncertain
from neuro_sym_vqa.logic.table import Alternatives, Table, column, thresholded
from neuro_sym_vqa.logic.values import Array, Items, between, high, low


def _unless_certain(probabilities: Array) -> Array:
    return np.where(is_uncertain(probabilities), np.nan, probabilities)


def _unknown_where_drawn(codes: Array, rivals: Alternatives | None) -> Array:
    if rivals:
        codes = codes.copy()
        codes[rivals.rows] = UNKNOWN
    return codes


class Envelope(Table):
    """A table in which each fact that differs between `Samples` is unknown.

    Where a program has a value on it all the same, every sample gives that value, and none need be drawn.
    """

    def __init__(self, table: Table) -> None:
        super().__init__(table.vocabulary, table.size, table.scene_of)
        self._table, self.labels, self.many = table, table.labels, table.many

    def is_shown(self) -> Array:
        return thresholded(_unless_certain(self._table.scores()))

    @column
    def attribute(self, name: str) -> Array:
        return _unknown_where_drawn(self._table.attribute(name), self._table.alternatives(name))

    def picture_attribute(self, name: str) -> Array:
        return _unknown_where_drawn(self._table.picture_attribute(name), self._table.picture_alternatives(name))

    @column
    def fact(self, attribute: str, word: str) -> Array:
        """An object whose name is in doubt is still no bus, if none of its possible names is one."""
        holds = self._truths(attribute, word, self._table.attribute(attribute))
        surely, possibly = low(holds).copy(), high(holds).copy()
        for name in dict.fromkeys((attribute, drawn_attribute(attribute, word))):
            if rivals := self._table.alternatives(name):
                of_rivals = self._truths(name, word, rivals.codes)
                surely[rivals.rows[~low(of_rivals)]] = False
                possibly[rivals.rows[high(of_rivals)]] = True
        return between(surely, possibly)

    def rows_within(self, selections: Collection[Selection]) -> Items:
        """Return each scene's list of the rows that one of the selections may have in some sample."""
        # Where a name was given by hand, one object's having it tells that the others do not.
        if None in selections or {*self.vocabulary.incomplete} & {*self.vocabulary.names}:
            return self.rows
        is_selected = np.zeros(len(self.scene_of) + 1, bool)
        for selection in filter(None, selections):
            is_selected |= high(self.fact(*selection))
        rows = is_selected[:-1].nonzero()[0]
        return Items(self.size, self.scene_of[rows], rows)

    def _truths(self, attribute: str, word: str, codes: Array) -> Array:
        return self.label_truths(attribute, word, distinct_codes(codes)).take(codes, axis=-1)

    def objects_with(self, attribute: str, word: str) -> Items:
        """Nobody is told what is unknown here, so the quick way also serves for facts that are."""
        return self._objects_among(self.fact(attribute, word))

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        return _unless_certain(self._table.link_probabilities(relation, loosely, subjects, targets))

    # The rest is certain, and is the original's.

    def scores(self) -> Array:
        return self._table.scores()

    def boxes(self) -> Array:
        return self._table.boxes()

    def measure(self, name: str) -> Array:
        return self._table.measure(name)

    def picture_sizes(self) -> Array:
        return self._table.picture_sizes()

    def states(self, relation: str) -> Array:
        return self._table.states(relation)

    def hidden_shares(self, covers: Array, objects: Array) -> Array:
        return self._table.hidden_shares(covers, objects)
