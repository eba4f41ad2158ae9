"""One scene graph as a table."""

from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from neuro_sym_vqa.logic.facts import DERIVED, label_of
from neuro_sym_vqa.logic.relations import POSTURES, gist, is_told, needed_verb, senses, verb_of
from neuro_sym_vqa.logic.table import Alternatives, Table, column
from neuro_sym_vqa.logic.values import Array, between
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import footprints, viewpoint_of
from neuro_sym_vqa.scene.graph import EVEN, SceneGraph
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import (
    AXES,
    FRONT,
    IN_PICTURE,
    OPPOSITE,
    RELATIONS,
    RIGHT,
    along,
    are_nested,
    snapped,
)
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_BY_OTHER_FACTS = ("gender", "pose", "activity")  # a name or a relation may say these


class SceneTable(Table):
    """Its rows are the scene's objects, then its crowds, and then one for whatever incomplete labels leave out."""

    def __init__(self, scene: SceneGraph, vocabulary: Vocabulary) -> None:
        self.scene, self._things = scene, scene.objects + scene.crowds
        self.steps: dict[object, Any] = {}
        """The results of programs' steps, which `programs.executor` keeps here."""
        self._unlabelled = int(NAME in vocabulary.incomplete)
        rows = len(self._things) + self._unlabelled
        super().__init__(vocabulary, 1, np.zeros(rows, np.intp))
        if rows > len(scene.objects):
            self.many = np.array([len(scene.objects) <= row < rows for row in range(rows + 1)])

    @cached_property
    def is_certain(self) -> bool:
        """Whether no fact has a probability between 0 and 1."""
        is_doubted = any(thing.probabilities or thing.score not in (None, 1) for thing in self._things)
        return not (is_doubted or self.scene.relation_probabilities or self.scene.probabilities)

    def _padded(self, numbers: list[float]) -> Array:
        """Return a column of these numbers, which is unknown in the rows after them."""
        return np.array([*numbers, *[np.nan] * (len(self.scene_of) - len(numbers)), 0], float)

    @column
    def scores(self) -> Array:
        return self._padded([1 if thing.score is None else thing.score for thing in self._things])

    def is_shown(self) -> Array:
        scores, threshold = self.scores(), np.array(self.scene.threshold)
        if self.scene.thresholds:
            threshold = np.full(len(scores), threshold)
            threshold[: len(self._things)] = [*map(self.scene.threshold_of, self._things)]
        return between(scores >= threshold, ~(scores < threshold)) if self._unlabelled else scores >= threshold

    @column
    def boxes(self) -> Array:
        crowds = [crowd.box or Box(*crowd.pixel, 0, 0) for crowd in self.scene.crowds]
        anywhere = [Box(0, 0, *self.scene.image_size)] * self._unlabelled
        boxes = [*viewpoint_of(self.scene).boxes(self.scene), *crowds, *anywhere, Box(0, 0, 1, 1)]
        return snapped(np.array(boxes, float).T.copy())

    def picture_sizes(self) -> Array:
        return np.array(self.scene.image_size, float)[:, None]

    @column
    def attribute(self, name: str) -> Array:
        scene, stated = self.scene, self.vocabulary.attributes
        borrows = self.vocabulary.mixed_attributes or name not in stated
        labels = [label_of(scene, thing, i, name, borrows) for i, thing in enumerate(self._things)]
        # One object's silence is a no, but not that of all the scenes.
        is_unstated = stated == (NAME,) if self.vocabulary.mixed_attributes else name not in stated
        is_unstated &= name not in (*DERIVED, *_BY_OTHER_FACTS)
        silence = None if is_unstated or self.vocabulary.leaves_out(name) else ()
        known = (
            None if name in thing.unknown else label or (None if name == ANY and thing.unknown else silence)
            for thing, label in zip(self._things, labels, strict=True)
        )
        return self.labels.column([*known, *[None] * self._unlabelled, ()])

    def picture_attribute(self, name: str) -> Array:
        stated = self.scene.properties
        label = tuple(chain(*stated.values())) if name == ANY else stated.get(name)
        return self.labels.column([label or (() if self.vocabulary.denies_the_unstated else None)])

    def picture_alternatives(self, attribute: str) -> Alternatives | None:
        has_one_value = len(self.scene.properties.get(attribute, ())) == 1
        possible = (self.scene.probabilities or {}).get(attribute, {}) if has_one_value else {}
        found = [(0, self.labels.code((value,)), probability) for value, probability in sorted(possible.items())]
        return Alternatives(*map(np.array, zip(*found, strict=True))) if found else None

    @column
    def alternatives(self, attribute: str) -> Alternatives | None:
        found = [
            (row, self.labels.code((value,)), probability)
            for row, thing in enumerate(self._things)
            if thing.probabilities and len(thing.values(attribute)) == 1  # of several values, none is another's rival
            for value, probability in sorted(thing.probabilities.get(attribute, {}).items())
        ]
        return Alternatives(*map(np.array, zip(*found, strict=True))) if found else None

    @column
    def other_measure(self, name: str) -> Array:
        things, viewpoint = self.scene.objects, viewpoint_of(self.scene)
        if name == "depth":
            return self._padded([np.nan if thing.depth is None else thing.depth for thing in things])
        if name == "has_position":
            return self._padded([thing.position is not None for thing in things])
        if name == "has_depth":
            return self._padded([thing.depth is not None for thing in things])
        if name == "apparent_size":
            return self._padded([*map(viewpoint.apparent_size, things)])
        if name == "volume":
            radii = (round(spot[2], 2) for spot in self._footprints)
            return self._padded([*map(viewpoint.volume, things, radii)])
        axis = {"ground_x": RIGHT, "ground_y": FRONT}.get(name)
        return self._padded([along(spot, axis) if axis else spot[2] for spot in self._footprints])

    @cached_property
    def _footprints(self) -> list[tuple[float, float, float]]:
        return footprints(self.scene)

    def hidden_shares(self, covers: Array, objects: Array) -> Array:
        singles = len(self.scene.objects)
        shares, are_single = self._unknown(len(objects)), (covers < singles) & (objects < singles)
        shares[are_single] = viewpoint_of(self.scene).hidden(self.scene, covers[are_single], objects[are_single])
        return shares

    @column
    def states(self, relation: str) -> Array:
        return np.array([is_told(relation, self.scene.relations, self.scene.is_labelled, self.vocabulary)])

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        found: Array = self._links(relation, loosely)[subjects, targets]
        return found

    @column
    def _links(self, relation: str, loosely: bool) -> Array:
        """Return (subjects, targets): the probability of the relation, by every stated one that gives it."""
        scene, vocabulary, way = self.scene, self.vocabulary, gist(relation)
        rows, singles = len(self.scene_of) + 1, len(scene.objects)
        # Complete labels hold the directions, which a verb does not change: "standing behind" is behind.
        is_direction = way in OPPOSITE and (relation == way or relation not in vocabulary.stated)
        if is_direction and not vocabulary.partial_relations:
            links = self._matrix(way) if way in (*RELATIONS, *scene.relations) else self._directions(way)
        else:
            links = self._stated_links(relation, loosely)
            if loosely and way in OPPOSITE and way in vocabulary.measured:  # What is stated overrules the boxes.
                links = np.maximum(links, self._directions(way) * (self._stated_links(OPPOSITE[way], True) < EVEN))
            elif loosely and way in ("left", "right"):
                links = np.maximum(links, self._matrix(way))
            if verb := needed_verb(relation, vocabulary):
                links[(links >= EVEN) & (self._stated_links(relation, loosely, verb) < EVEN)] = np.nan
        if relation in vocabulary.incomplete or way in vocabulary.incomplete:
            links[(links == 0) & ~np.eye(rows, dtype=bool)] = np.nan
        if self.many is not None:
            of_crowds = self._directions(way) if way in OPPOSITE else np.full((rows, rows), np.nan)
            links[singles:], links[:, singles:] = of_crowds[singles:], of_crowds[:, singles:]
        return links

    def _stated_links(self, relation: str, loosely: bool, verb: str = "") -> Array:
        links = np.zeros((len(self.scene_of) + 1,) * 2, np.float32)
        every = [(name, sense) for name in self.scene.relations for sense in senses(relation, name)]
        for name, sense in every:
            if (loosely or not sense.is_loose) and verb in ("", verb_of(name)):
                found = self._matrix(name) * self._may_be_in(sense.posture) if sense.posture else self._matrix(name)
                np.maximum(links, found.T if sense.is_converse else found, out=links)
        return links

    def _matrix(self, name: str) -> Array:
        rows, lists = len(self.scene_of) + 1, self.scene.related(name)
        matrix, probabilities = np.zeros((rows, rows), np.float32), (self.scene.relation_probabilities or {}).get(name)
        targets = np.arange(len(lists)).repeat([*map(len, lists)])
        matrix[np.fromiter(chain(*lists), np.intp), targets] = [*chain(*probabilities)] if probabilities else 1
        return matrix

    def _may_be_in(self, posture: str) -> Array:
        """Return (subjects, 1): whether each is not said to be in another posture."""
        said = (POSTURES & {*map(verb_of, self.labels.values[code])} for code in self.attribute("pose").tolist())
        return np.array([[posture in own or not own] for own in said])

    def _directions(self, way: str) -> Array:
        """Return (subjects, targets): 1 or 0 where the bounds of their places settle the direction, and else NaN."""
        measure, sign = AXES[way]
        least, most = np.sort(sign * self.measure(measure) * np.ones((2, 1)), axis=0)
        links = np.where(least[:, None] > most, 1, np.where(most[:, None] <= least, 0, np.nan))
        if way in IN_PICTURE:
            boxes = self.boxes().T[: len(self.scene.objects)]
            links[: len(boxes), : len(boxes)] *= ~are_nested(boxes[:, None], boxes)
        return links
