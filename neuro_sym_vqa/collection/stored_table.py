"""`StoredTable`: the evaluator's table for a batch of an index's scenes, read from their fact tables alone.

Whatever those tables leave out is unknown. The evaluator decides the scenes that it can, and the rest are loaded.
"""

import json
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from neuro_sym_vqa.collection import tables
from neuro_sym_vqa.collection.batch import Batch, Columns
from neuro_sym_vqa.collection.tables import (
    ALTERNATIVES,
    BOX_COLUMNS,
    LINKS,
    OBJECTS,
    SUMMARIES,
    attribute_column,
    decode_label,
)
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN, Labels
from neuro_sym_vqa.logic.relations import (
    canonical_relation,
    labels_cover_relation,
    relation_matches,
    required_verb,
    verb_of,
)
from neuro_sym_vqa.logic.table import Alternatives, Table, cached_column
from neuro_sym_vqa.logic.values import Array
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD
from neuro_sym_vqa.scene.relations import AXES, OPPOSITE, RELATIONS, VERTICAL_DIRECTIONS, are_nested
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class StoredTable(Table):
    """A `Table` over a batch. Each column is read from disk when a query first needs it.

    As in every `Table`, a column has a row for each object, and then a padding row that is no object.
    """

    def __init__(self, batch: Batch, vocabulary: Vocabulary) -> None:
        self._batch = batch
        summaries = batch.read(SUMMARIES, ["objects", "is_unusual", "is_uncertain"])
        counts = summaries.numbers("objects").astype(np.intp)
        self._first_rows = counts.cumsum() - counts
        self.must_be_loaded = summaries.numbers("is_unusual")
        """Marks the scenes that the tables describe too poorly for any query."""
        self.is_uncertain = summaries.numbers("is_uncertain")
        """Marks the scenes whose samples may differ."""
        self.lacks_facts = np.zeros(batch.size, bool)
        """Marks the scenes for which a query has needed a fact that is not in the tables."""
        super().__init__(vocabulary, batch.size, np.arange(batch.size).repeat(counts))
        self._code = cache(partial(_code_of, self.labels))  # Every part of a batch has much the same labels.

    def _object_column(self, name: str, padding: float) -> Array:
        return self._batch.read(OBJECTS, [name]).numbers(name, padding)

    @cached_column
    def scores(self) -> Array:
        """Return the probability that each object is there."""
        return self._object_column("score", 0)

    def is_shown(self) -> Array:
        """Return whether each object's score reaches the threshold."""
        return self._object_column("is_shown", False)

    @cached_column
    def boxes(self) -> Array:
        """Return an array of shape (4, rows): x, y, width and height."""
        stored = self._batch.read(OBJECTS, BOX_COLUMNS)
        boxes = np.empty((4, len(self.scene_of) + 1))
        for side, name in zip(boxes, BOX_COLUMNS, strict=True):
            stored.numbers(name, 1, out=side)
        return boxes

    @cached_column
    def picture_sizes(self) -> Array:
        """Return an array of shape (2, scenes): width and height."""
        stored = self._batch.read(SUMMARIES, ["width", "height"])
        return np.stack([stored.numbers("width"), stored.numbers("height")])

    def _unknown(self, rows: int | None = None) -> Array:
        """Return a column of unknowns, and note that the scenes themselves may have the facts."""
        self.lacks_facts[:] = True
        return super()._unknown(rows)

    @cached_column
    def attribute(self, name: str) -> Array:
        """Return the code of each object's label for an attribute."""
        if name not in tables.stored_attributes(self.vocabulary):
            return np.full(len(self._unknown()), UNKNOWN)
        return self._label_column(name).text_codes(attribute_column(name), self._code, NOTHING)

    @cached_column
    def _label_column(self, attribute: str) -> Columns:
        return self._batch.read(OBJECTS, [attribute_column(attribute)])

    @cached_column
    def fact(self, attribute: str, word: str) -> Array:
        """Return the truth value, for each object, of its having this name or value.

        If no label leaves that unknown, it is read from the dictionary-encoded text, without coding every row first.
        """
        if attribute in tables.stored_attributes(self.vocabulary):
            probability = cache(lambda text: self._has_value(attribute, word, decode_label(text)))
            holds = self._label_column(attribute).text_mask(attribute_column(attribute), probability, False)
            if holds is not None:
                return holds
        return super().fact(attribute, word)

    @cached_column
    def picture_attribute(self, name: str) -> Array:
        """Return the code of each scene's label for an attribute of the whole picture."""
        stored = self._batch.read(SUMMARIES, ["scene", attribute_column(name)])
        unstated = NOTHING if self.vocabulary.denies_the_unstated else UNKNOWN
        return stored.text_codes(attribute_column(name), partial(self._code, null=unstated))

    def _read_alternatives(self, attribute: str, of_picture: bool) -> Alternatives | None:
        """Return the possible values of an uncertain attribute, for the whole pictures or else for the objects."""
        stored = self._batch.read(ALTERNATIVES, ["scene", "object", "value", "probability"], attribute)
        scenes = stored.scenes()
        object_indices = stored.numbers("object")
        rows = scenes if of_picture else self._first_rows[scenes] + object_indices
        alternatives = Alternatives(rows, stored.text_codes("value", self._code), stored.numbers("probability"))
        is_wanted = (object_indices == tables.WHOLE_PICTURE) == of_picture
        if not is_wanted.any():
            return None
        return alternatives if is_wanted.all() else Alternatives(*(array[is_wanted] for array in alternatives))

    @cached_column
    def alternatives(self, attribute: str) -> Alternatives | None:
        """Return the possible values of an attribute for the objects on which it is uncertain, if there are any."""
        return self._read_alternatives(attribute, of_picture=False)

    @cached_column
    def picture_alternatives(self, attribute: str) -> Alternatives | None:
        """Return the same as `alternatives`, for an attribute of the whole picture. Its rows are scenes."""
        return self._read_alternatives(attribute, of_picture=True)

    @cached_property
    def _relation_sets(self) -> tuple[list[tuple[list[str], bool]], Array]:
        """The distinct pairs of (relation names, whether the scene is labelled), and each scene's index among them."""
        set_indices: dict[Any, int] = {}
        stored = self._batch.read(SUMMARIES, ["relations"])
        set_of_scene = stored.text_codes("relations", lambda text: set_indices.setdefault(text, len(set_indices)))
        return [*map(json.loads, set_indices)], set_of_scene

    @cached_property
    def _has_own_directions(self) -> Array:
        """Marks the scenes whose directions come from positions, depths or labels, and so not from the stored boxes."""
        return self._batch.scene_flags("is_placed")

    @cached_column
    def states(self, relation: str) -> Array:
        """Return whether each scene's labels cover the relation, so that it need not be measured from boxes."""
        relation_sets, set_of_scene = self._relation_sets
        is_covered = [
            labels_cover_relation(relation, names, is_labelled, self.vocabulary) for names, is_labelled in relation_sets
        ]
        return np.array(is_covered)[set_of_scene]

    def link_probabilities(self, relation: str, allow_loose: bool, subjects: Array, targets: Array) -> Array:
        """Return the probability of the relation for each pair of rows, or NaN where the tables cannot tell.

        With `allow_loose`, a relation that the scene states in other words also counts.
        """
        plain_relation = canonical_relation(relation)
        vocabulary = self.vocabulary
        if {relation, plain_relation} & {*vocabulary.incomplete}:
            return self._unknown(len(subjects))
        if plain_relation not in AXES:  # It is no direction, so only the stored links can tell.
            links = self._stated_probabilities(relation, allow_loose, subjects, targets)
            return self._require_verb(links, relation, allow_loose, subjects, targets)
        if vocabulary.partial_relations and plain_relation in vocabulary.measured:  # Links add to the boxes.
            links = self._stated_probabilities(relation, allow_loose, subjects, targets)
            if allow_loose:
                is_denied = (
                    self._stated_probabilities(OPPOSITE[plain_relation], True, subjects, targets) >= DEFAULT_THRESHOLD
                )
                links = np.maximum(links, self._lies_in_direction(plain_relation, subjects, targets) & ~is_denied)
            links = self._require_verb(links, relation, allow_loose, subjects, targets)
        elif (
            vocabulary.partial_relations
            or {relation, plain_relation} & {*vocabulary.stated}
            or plain_relation not in RELATIONS
        ):
            return self._unknown(len(subjects))
        else:  # The boxes alone decide it.
            links = self._lies_in_direction(plain_relation, subjects, targets)
        if not self._has_own_directions.any():
            return links.astype(float)
        self.lacks_facts |= self._has_own_directions
        is_unknown = np.append(self._has_own_directions[self.scene_of], False)  # for each object, and the padding row
        return np.where(is_unknown[subjects], np.nan, links)

    @cached_column
    def _links(self, name: str) -> tuple[Array, Array]:
        """Return the sorted keys of the pairs that have a relation, and their probabilities.

        Both end with an entry that matches no pair, so that every result of `searchsorted` is a valid index.
        """
        stored = self._batch.read(LINKS, ["scene", "subject", "object", "probability"], name)
        first_rows = self._first_rows[stored.scenes()]
        keys = _pair_keys(first_rows + stored.numbers("subject"), first_rows + stored.numbers("object"))
        order = keys.argsort()
        return np.append(keys[order], -1), np.append(stored.numbers("probability")[order], 0).astype(np.float32)

    def _stated_probabilities(
        self, relation: str, allow_loose: bool, subjects: Array, targets: Array, verb: str = ""
    ) -> Array:
        """Return each pair's highest probability among the stored relations that mean this one, and have any `verb`."""
        links = np.zeros(len(subjects))
        relation_sets, _ = self._relation_sets
        stored_names = {name for names, _ in relation_sets for name in names if verb in ("", verb_of(name))}
        for name in sorted(stored_names):
            for sense in relation_matches(relation, name):
                if sense.is_loose and not allow_loose:
                    continue
                stored_keys, probabilities = self._links(name)
                wanted_keys = _pair_keys(targets, subjects) if sense.is_converse else _pair_keys(subjects, targets)
                indices = stored_keys[:-1].searchsorted(wanted_keys)
                matched = np.where(stored_keys[indices] == wanted_keys, probabilities[indices], 0)
                if sense.posture:  # The tables do not say whether the subject has another posture.
                    matched = np.where(matched > 0, self._unknown(len(matched)), 0)
                links = np.maximum(links, matched)
        return links

    def _require_verb(self, links: Array, relation: str, allow_loose: bool, subjects: Array, targets: Array) -> Array:
        """Return `links` with NaN where a relation holds but lacks a verb that it needs, as "on" for "sitting on"."""
        verb = required_verb(relation, self.vocabulary)
        if not verb:
            return links
        has_verb = self._stated_probabilities(relation, allow_loose, subjects, targets, verb) >= DEFAULT_THRESHOLD
        return np.where((links >= DEFAULT_THRESHOLD) & ~has_verb, np.nan, links)

    def _lies_in_direction(self, direction: str, subjects: Array, targets: Array) -> Array:
        """Return whether each subject lies in this direction from its target, going by their boxes."""
        measure, sign = AXES[direction]
        offsets = sign * self.measure(measure)
        lies: Array = offsets[subjects] > offsets[targets]
        if direction in VERTICAL_DIRECTIONS:
            return lies & ~are_nested(self.boxes().T[subjects], self.boxes().T[targets])
        return lies


def _code_of(labels: Labels, text: str | None, null: int = UNKNOWN) -> int:
    """Return the code of a stored label, or `null` if it is None."""
    return null if text is None else labels.code(decode_label(text))


def _pair_keys(subjects: Array, targets: Array) -> Array:
    """Return a number for each pair of rows, which no other pair has."""
    keys: Array = subjects.astype(np.int64) << 32 | targets
    return keys
