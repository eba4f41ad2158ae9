"""Many of an index's scenes as one table, from their stored facts alone.

What those facts leave out is unknown, so the evaluator settles the scenes that it can, and the rest are opened.
"""

import json
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from neuro_sym_vqa.collection import tables
from neuro_sym_vqa.collection.batch import Batch, Columns
from neuro_sym_vqa.collection.tables import BOX, LINKS, OBJECTS, RIVALS, SUMMARIES, column_of, label_in
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN, Labels
from neuro_sym_vqa.logic.relations import gist, is_told, needed_verb, senses, verb_of
from neuro_sym_vqa.logic.table import Alternatives, Table, column
from neuro_sym_vqa.logic.values import Array
from neuro_sym_vqa.scene.graph import EVEN
from neuro_sym_vqa.scene.relations import AXES, IN_PICTURE, OPPOSITE, RELATIONS, are_nested
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class StoredTable(Table):
    """Each column is read from disk when a query first needs it."""

    def __init__(self, batch: Batch, vocabulary: Vocabulary) -> None:
        self._batch = batch
        summaries = batch.read(SUMMARIES, ["objects", "is_unusual", "is_uncertain"])
        counts = summaries.numbers("objects").astype(np.intp)
        self._first_rows = counts.cumsum() - counts
        self.unusual = summaries.numbers("is_unusual")
        """Marks the scenes that must be opened, whatever is asked."""
        self.uncertain = summaries.numbers("is_uncertain")
        """Marks the scenes whose samples may differ."""
        self.lacking = np.zeros(batch.size, bool)
        """Marks the scenes of which a fact was asked that only the scene itself has."""
        super().__init__(vocabulary, batch.size, np.arange(batch.size).repeat(counts))
        self._code = cache(partial(_code_of, self.labels))  # Every part of a batch has much the same labels.

    def _of_objects(self, name: str, last: float) -> Array:
        return self._batch.read(OBJECTS, [name]).numbers(name, last)

    @column
    def scores(self) -> Array:
        return self._of_objects("score", 0)

    def is_shown(self) -> Array:
        return self._of_objects("is_shown", False)

    @column
    def boxes(self) -> Array:
        stored, boxes = self._batch.read(OBJECTS, BOX), np.empty((4, len(self.scene_of) + 1))
        for side, name in zip(boxes, BOX, strict=True):
            stored.numbers(name, 1, out=side)
        return boxes

    @column
    def picture_sizes(self) -> Array:
        stored = self._batch.read(SUMMARIES, ["width", "height"])
        return np.stack([stored.numbers("width"), stored.numbers("height")])

    def _unknown(self, rows: int | None = None) -> Array:
        self.lacking[:] = True
        return super()._unknown(rows)

    @column
    def attribute(self, name: str) -> Array:
        if name not in tables.stored_attributes(self.vocabulary):
            return np.full(len(self._unknown()), UNKNOWN)
        return self._labels(name).coded(column_of(name), self._code, NOTHING)

    @column
    def _labels(self, attribute: str) -> Columns:
        return self._batch.read(OBJECTS, [column_of(attribute)])

    @column
    def fact(self, attribute: str, word: str) -> Array:
        """Where no label leaves it unknown, this is read off the stored text without coding every row first."""
        if attribute in tables.stored_attributes(self.vocabulary):
            probability = cache(lambda text: self._has_value(attribute, word, label_in(text)))
            if (holds := self._labels(attribute).matching(column_of(attribute), probability, False)) is not None:
                return holds
        return super().fact(attribute, word)

    @column
    def picture_attribute(self, name: str) -> Array:
        stored = self._batch.read(SUMMARIES, ["scene", column_of(name)])
        unstated = NOTHING if self.vocabulary.denies_the_unstated else UNKNOWN
        return stored.coded(column_of(name), partial(self._code, null=unstated))

    def _rivals(self, attribute: str, of_picture: bool) -> Alternatives | None:
        stored = self._batch.read(RIVALS, ["scene", "object", "value", "probability"], attribute)
        scenes, places = stored.scenes(), stored.numbers("object")
        rows = scenes if of_picture else self._first_rows[scenes] + places
        rivals = Alternatives(rows, stored.coded("value", self._code), stored.numbers("probability"))
        if not (is_wanted := (places == tables.WHOLE_PICTURE) == of_picture).any():
            return None
        return rivals if is_wanted.all() else Alternatives(*(own[is_wanted] for own in rivals))

    @column
    def alternatives(self, attribute: str) -> Alternatives | None:
        return self._rivals(attribute, False)

    @column
    def picture_alternatives(self, attribute: str) -> Alternatives | None:
        return self._rivals(attribute, True)

    @cached_property
    def _kinds(self) -> tuple[list[tuple[list[str], bool]], Array]:
        """Each kind of scene, by its relations' names and whether it is someone's labels; and each scene's kind."""
        kinds: dict[Any, int] = {}
        stored = self._batch.read(SUMMARIES, ["relations"])
        places = stored.coded("relations", lambda text: kinds.setdefault(text, len(kinds)))
        return [*map(json.loads, kinds)], places

    @cached_property
    def _placed(self) -> Array:
        return self._batch.marked("is_placed")

    @column
    def states(self, relation: str) -> Array:
        kinds, of_scenes = self._kinds
        return np.array([is_told(relation, *kind, self.vocabulary) for kind in kinds])[of_scenes]

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        way, vocabulary = gist(relation), self.vocabulary
        if {relation, way} & {*vocabulary.incomplete}:
            return self._unknown(len(subjects))
        if way not in AXES:
            links = self._stated(relation, loosely, subjects, targets)
            return self._with_its_verb(links, relation, loosely, subjects, targets)
        if vocabulary.partial_relations and way in vocabulary.measured:
            links = self._stated(relation, loosely, subjects, targets)
            if loosely:
                is_denied = self._stated(OPPOSITE[way], True, subjects, targets) >= EVEN
                links = np.maximum(links, self._lies(way, subjects, targets) & ~is_denied)
            links = self._with_its_verb(links, relation, loosely, subjects, targets)
        elif vocabulary.partial_relations or {relation, way} & {*vocabulary.stated} or way not in RELATIONS:
            return self._unknown(len(subjects))
        else:
            links = self._lies(way, subjects, targets)
        if not self._placed.any():
            return links.astype(float)
        self.lacking |= self._placed
        return np.where(np.append(self._placed[self.scene_of], False)[subjects], np.nan, links)

    @column
    def _links(self, name: str) -> tuple[Array, Array]:
        """Return the sorted keys of the pairs that have a relation, and their probabilities. A last one has none."""
        stored = self._batch.read(LINKS, ["scene", "subject", "object", "probability"], name)
        first = self._first_rows[stored.scenes()]
        keys = _pair_keys(first + stored.numbers("subject"), first + stored.numbers("object"))
        order = keys.argsort()
        return np.append(keys[order], -1), np.append(stored.numbers("probability")[order], 0).astype(np.float32)

    def _stated(self, relation: str, loosely: bool, subjects: Array, targets: Array, verb: str = "") -> Array:
        links = np.zeros(len(subjects))
        for name in sorted({name for names, _ in self._kinds[0] for name in names if verb in ("", verb_of(name))}):
            for sense in (sense for sense in senses(relation, name) if loosely or not sense.is_loose):
                stored, probabilities = self._links(name)
                wanted = _pair_keys(targets, subjects) if sense.is_converse else _pair_keys(subjects, targets)
                places = stored[:-1].searchsorted(wanted)
                found = np.where(stored[places] == wanted, probabilities[places], 0)
                if sense.posture:  # Whether the subject is said to be in another one is not stored.
                    found = np.where(found > 0, self._unknown(len(found)), 0)
                links = np.maximum(links, found)
        return links

    def _with_its_verb(self, links: Array, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        if not (verb := needed_verb(relation, self.vocabulary)):
            return links
        is_said = self._stated(relation, loosely, subjects, targets, verb) >= EVEN
        return np.where((links >= EVEN) & ~is_said, np.nan, links)

    def _lies(self, way: str, subjects: Array, targets: Array) -> Array:
        measure, sign = AXES[way]
        offsets = sign * self.measure(measure)
        lies: Array = offsets[subjects] > offsets[targets]
        return lies & ~are_nested(self.boxes().T[subjects], self.boxes().T[targets]) if way in IN_PICTURE else lies


def _code_of(labels: Labels, text: str | None, null: int = UNKNOWN) -> int:
    return null if text is None else labels.code(label_in(text))


def _pair_keys(subjects: Array, targets: Array) -> Array:
    """Return a number for each pair of rows, which no other pair has."""
    keys: Array = subjects.astype(np.int64) << 32 | targets
    return keys
