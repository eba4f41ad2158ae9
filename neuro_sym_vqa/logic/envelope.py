"""`Envelope`, a table that bounds all the samples of its scenes at once. It finds the scenes that need no sampling."""

from collections.abc import Collection

import numpy as np

from neuro_sym_vqa.logic.frames import Selection
from neuro_sym_vqa.logic.labels import UNKNOWN, distinct_codes
from neuro_sym_vqa.logic.samples import is_uncertain, sampled_attribute
from neuro_sym_vqa.logic.table import Alternatives, Table, cached_column, to_truth_values
from neuro_sym_vqa.logic.values import Array, RaggedArray, from_bounds, high, low


def _nan_where_uncertain(probabilities: Array) -> Array:
    return np.where(is_uncertain(probabilities), np.nan, probabilities)


def _unknown_where_sampled(codes: Array, alternatives: Alternatives | None) -> Array:
    """Return the label codes, with `UNKNOWN` in each row that has alternatives."""
    if alternatives:
        codes = codes.copy()
        codes[alternatives.rows] = UNKNOWN
    return codes


class Envelope(Table):
    """A view of a table in which each fact that can differ between its `Samples` is unknown.

    If a program still has a value for a scene here, every sample gives that value, and none need be drawn.
    """

    def __init__(self, table: Table) -> None:
        super().__init__(table.vocabulary, table.size, table.scene_of)
        self._table = table
        self.labels = table.labels
        self.crowd_mask = table.crowd_mask

    def is_shown(self) -> Array:
        """Return whether each object is there, which is unknown unless its score is close to 0 or 1."""
        return to_truth_values(_nan_where_uncertain(self._table.scores()))

    @cached_column
    def attribute(self, name: str) -> Array:
        """Return each object's label, which is unknown if it has alternatives."""
        return _unknown_where_sampled(self._table.attribute(name), self._table.alternatives(name))

    def picture_attribute(self, name: str) -> Array:
        """Return each scene's label, which is unknown if it has alternatives."""
        return _unknown_where_sampled(self._table.picture_attribute(name), self._table.picture_alternatives(name))

    @cached_column
    def fact(self, attribute: str, word: str) -> Array:
        """Return whether each object has a name or value, which is known if all of its alternatives agree.

        So an object whose name is in doubt is still not a bus, if none of its possible names is one.
        """
        holds = self._truths(attribute, word, self._table.attribute(attribute))
        certainly, possibly = low(holds).copy(), high(holds).copy()
        for name in dict.fromkeys((attribute, sampled_attribute(attribute, word))):
            if alternatives := self._table.alternatives(name):
                alternative_holds = self._truths(name, word, alternatives.codes)
                certainly[alternatives.rows[~low(alternative_holds)]] = False
                possibly[alternatives.rows[high(alternative_holds)]] = True
        return from_bounds(certainly, possibly)

    def rows_within(self, selections: Collection[Selection]) -> RaggedArray:
        """Return each scene's list of the rows that one of the selections may include in some sample."""
        # Where a name was given by hand, one object's having it tells that the others do not, so all rows matter.
        if None in selections or {*self.vocabulary.incomplete} & {*self.vocabulary.names}:
            return self.rows
        is_selected = np.zeros(len(self.scene_of) + 1, bool)
        for selection in filter(None, selections):
            is_selected |= high(self.fact(*selection))
        rows = is_selected[:-1].nonzero()[0]
        return RaggedArray(self.size, self.scene_of[rows], rows)

    def _truths(self, attribute: str, word: str, codes: Array) -> Array:
        """Return for each label code the truth value that it has this name or value."""
        return self.label_truths(attribute, word, distinct_codes(codes)).take(codes, axis=-1)

    def objects_with(self, attribute: str, word: str) -> RaggedArray:
        """Return each scene's list of the objects that may have a name or value.

        Unlike `Table`, it gives a list even if the fact is unknown, since no unknown fact is reported from here.
        """
        return self._objects_where(self.fact(attribute, word))

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Return each pair's probability, or NaN unless it is close to 0 or 1."""
        return _nan_where_uncertain(self._table.link_probabilities(relation, loosely, subjects, targets))

    # The rest is the same in every sample.

    def scores(self) -> Array:
        """Return the source table's scores."""
        return self._table.scores()

    def boxes(self) -> Array:
        """Return the source table's boxes."""
        return self._table.boxes()

    def measure(self, name: str) -> Array:
        """Return the source table's measure."""
        return self._table.measure(name)

    def picture_sizes(self) -> Array:
        """Return the source table's picture sizes."""
        return self._table.picture_sizes()

    def states(self, relation: str) -> Array:
        """Return whether each scene's labels cover the relation."""
        return self._table.states(relation)

    def hidden_fractions(self, covers: Array, objects: Array) -> Array:
        """Return the source table's hidden fraction for each pair."""
        return self._table.hidden_fractions(covers, objects)
