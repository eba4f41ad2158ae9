"""Many of an index's scenes as one table, from their stored facts alone.

What those facts leave out is unknown, so the evaluator settles the scenes that it can, and the rest are opened.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from neuro_sym_vqa.collection import rows
from neuro_sym_vqa.collection.store import Part
from neuro_sym_vqa.limits import MAX_OBJECTS
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.relations import gist, is_told, needed_verb, senses, verb_of
from neuro_sym_vqa.logic.sampling import is_uncertain
from neuro_sym_vqa.logic.table import Alternatives, Table, column
from neuro_sym_vqa.logic.values import Array
from neuro_sym_vqa.scene.graph import EVEN
from neuro_sym_vqa.scene.relations import AXES, IN_PICTURE, OPPOSITE, RELATIONS, are_nested
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Facts(NamedTuple):
    """Stored facts, with an entry for each in every array."""

    names: list[str]
    """The distinct ones."""
    codes: Array
    """Each fact's place in `names`."""
    keys: Array
    """Its scene's number times `MAX_OBJECTS`, plus its object's place."""
    probabilities: Array
    further: Array
    """The columns after those, if they were read: a relation's target, and then a box."""

    def called(self, name: str) -> Array:
        return self.codes == (self.names.index(name) if name in self.names else -1)


class Batch:
    """Some parts of an index. Their scenes are numbered through."""

    def __init__(self, parts: Sequence[Part], evaluator: str) -> None:
        self._parts, self._evaluator = parts, evaluator
        self._starts = np.cumsum([0, *(len(part.keys) for part in parts)])
        self.size = int(self._starts[-1])

    def facts(self, start: str, with_boxes: bool = False) -> Facts:
        tables = [part.facts(self._evaluator, start, with_boxes) for part in self._parts]
        table, firsts = pa.concat_tables(tables), np.repeat(self._starts[:-1], [*map(len, tables)])
        names = table["fact"].unify_dictionaries().combine_chunks()
        row, thing, probabilities, *further = (own.to_numpy() for own in table.columns[1:])
        keys = (firsts + row) * MAX_OBJECTS + thing
        return Facts(names.dictionary.to_pylist(), names.indices.to_numpy(), keys, probabilities, np.array(further))

    @cached_property
    def _of_scenes(self) -> Facts:
        return self.facts(rows.SCENE)

    @cached_property
    def relations(self) -> tuple[list[tuple[list[str], bool]], Array]:
        """Each kind of scene, by its relations' names and whether it is someone's labels; and each scene's kind."""
        found = self.facts(rows.TOLD)
        kinds: list[tuple[list[str], bool]] = [
            json.loads(name.removeprefix(rows.TOLD)) if name.startswith(rows.TOLD) else ([], False)
            for name in found.names
        ]
        return kinds, found.codes[found.keys.argsort()]

    def marked(self, mark: str) -> Array:
        """Return whether each scene has a mark, such as `rows.WARNED`."""
        found = np.zeros(self.size, bool)
        found[self._of_scenes.keys[self._of_scenes.called(mark)] // MAX_OBJECTS] = True
        return found


class StoredTable(Table):
    def __init__(self, batch: Batch, vocabulary: Vocabulary) -> None:
        self._batch = batch
        self._keys = np.sort(self._objects.keys)
        self.lacking = np.zeros(batch.size, bool)
        """Marks the scenes of which a fact was asked that only the scene itself has."""
        super().__init__(vocabulary, batch.size, self._keys // MAX_OBJECTS)

    @cached_property
    def _objects(self) -> Facts:
        return self._batch.facts(rows.OBJECT)

    def _column(self, keys: Array, values: Array, default: float) -> Array:
        """Return a column with these objects' values."""
        found = np.full((*values.shape[:-1], len(self._keys) + 1), default, values.dtype)
        found[..., self._keys.searchsorted(keys)] = values
        return found

    def places(self) -> Array:
        return np.append(self._keys % MAX_OBJECTS, 0)

    @column
    def scores(self) -> Array:
        return self._column(self._objects.keys, self._objects.probabilities, 0)

    def is_shown(self) -> Array:
        return self._column(self._objects.keys, self._objects.called(rows.SHOWN), False)

    @column
    def boxes(self) -> Array:
        found = self._batch.facts(rows.OBJECT, with_boxes=True)
        return self._column(found.keys, found.further[1:], 1)

    @column
    def picture_sizes(self) -> Array:
        found = self._batch.facts(rows.SIZE, with_boxes=True)
        return found.further[3:, found.keys.argsort()]

    def _unknown(self, rows: int | None = None) -> Array:
        self.lacking[:] = True
        return super()._unknown(rows)

    def _labels(self, start: str) -> tuple[Facts, Array]:
        """Return the facts that begin so, and the code of the label that each one ends with."""
        found = self._batch.facts(start)
        written = (json.loads(name[len(start) :]) if name.startswith(start) else () for name in found.names)
        return found, self.labels.column(None if label is None else tuple(label) for label in written)[found.codes]

    def _rivals(self, start: str, keys: Array) -> Alternatives | None:
        found, codes = self._labels(start)
        # The draws of a scene alone go through its rivals in the order of their words.
        order = np.lexsort((np.argsort(np.argsort(found.names))[found.codes], found.keys))
        places = keys.searchsorted(found.keys[order])
        return Alternatives(places, codes[order], found.probabilities[order]) if len(order) else None

    @column
    def attribute(self, name: str) -> Array:
        if name not in rows.stored_attributes(self.vocabulary):
            return np.full(len(self._unknown()), UNKNOWN)
        found, codes = self._labels(f"{rows.LABEL}{name}=")
        return self._column(found.keys, codes, NOTHING)

    @column
    def alternatives(self, attribute: str) -> Alternatives | None:
        return self._rivals(f"{rows.RIVAL}{attribute}=", self._keys)

    @column
    def picture_attribute(self, name: str) -> Array:
        found, codes = self._labels(f"{rows.PICTURE}{rows.LABEL}{name}=")
        labels = np.full(self.size, NOTHING if self.vocabulary.denies_the_unstated else UNKNOWN)
        labels[found.keys // MAX_OBJECTS] = codes
        return labels

    @column
    def picture_alternatives(self, attribute: str) -> Alternatives | None:
        return self._rivals(f"{rows.PICTURE}{rows.RIVAL}{attribute}=", np.arange(self.size) * MAX_OBJECTS)

    @cached_property
    def uncertain(self) -> Array:
        """Marks the scenes whose samples may differ."""
        marks = np.zeros(self.size, bool)
        marks[self.scene_of[is_uncertain(self.scores()[:-1])]] = True
        for start in () if marks.all() else (rows.RIVAL, rows.PICTURE + rows.RIVAL, rows.LINK):
            found = self._batch.facts(start)
            marks[found.keys[found.probabilities < 1] // MAX_OBJECTS] = True
        return marks

    @column
    def states(self, relation: str) -> Array:
        kinds, of_scenes = self._batch.relations
        return np.array([is_told(relation, *kind, self.vocabulary) for kind in kinds])[of_scenes]

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        way, vocabulary = gist(relation), self.vocabulary
        if {relation, way} & {*vocabulary.incomplete}:
            return self._unknown(len(subjects))
        if way not in AXES:
            links = self._stated(relation, loosely, subjects, targets)
            return self._with_its_verb(links, relation, loosely, subjects, targets)
        if vocabulary.open and way in vocabulary.measured:
            links = self._stated(relation, loosely, subjects, targets)
            if loosely:
                is_denied = self._stated(OPPOSITE[way], True, subjects, targets) >= EVEN
                links = np.maximum(links, self._lies(way, subjects, targets) & ~is_denied)
            links = self._with_its_verb(links, relation, loosely, subjects, targets)
        elif vocabulary.open or {relation, way} & {*vocabulary.stated} or way not in RELATIONS:
            return self._unknown(len(subjects))
        else:
            links = self._lies(way, subjects, targets)
        is_placed = self._batch.marked(rows.PLACED)
        self.lacking |= is_placed
        return np.where(np.append(is_placed[self.scene_of], False)[subjects], np.nan, links)

    @column
    def _links(self, name: str) -> tuple[Array, Array]:
        """Return the sorted keys of the pairs that have a relation, and their probabilities. A last one has none."""
        found = self._batch.facts(rows.LINK + json.dumps(name))
        keys = found.keys * MAX_OBJECTS + found.further[0] if len(found.keys) else found.keys
        order = keys.argsort()
        return np.append(keys[order], -1), np.append(found.probabilities[order], 0).astype(np.float32)

    def _stated(self, relation: str, loosely: bool, subjects: Array, targets: Array, verb: str = "") -> Array:
        links, keys = np.zeros(len(subjects)), np.append(self._keys, -MAX_OBJECTS)
        for name in sorted(
            {name for names, _ in self._batch.relations[0] for name in names if verb in ("", verb_of(name))}
        ):
            for sense in (sense for sense in senses(relation, name) if loosely or not sense.is_loose):
                first, second = (targets, subjects) if sense.is_converse else (subjects, targets)
                (stored, probabilities), wanted = (
                    self._links(name),
                    keys[first] * MAX_OBJECTS + keys[second] % MAX_OBJECTS,
                )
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
