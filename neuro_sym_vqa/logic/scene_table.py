"""`SceneTable`, which presents one scene graph to the evaluator as columns."""

from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from neuro_sym_vqa.logic.facts import DERIVED_ATTRIBUTES, label_of
from neuro_sym_vqa.logic.labels import Label
from neuro_sym_vqa.logic.relations import (
    POSTURES,
    canonical_relation,
    labels_cover_relation,
    relation_matches,
    required_verb,
    verb_of,
)
from neuro_sym_vqa.logic.table import Alternatives, Table, cached_column
from neuro_sym_vqa.logic.values import Array, from_bounds
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.geometry import footprints, viewpoint_of
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD, SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.relations import (
    AXES,
    FRONT,
    OPPOSITE,
    RELATIONS,
    RIGHT,
    VERTICAL_DIRECTIONS,
    are_nested,
    offset_along,
    round_pixels,
)
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_IMPLIED_ATTRIBUTES = ("gender", "pose", "activity")  # An object's name or relations may imply these.


def _to_alternatives(entries: list[tuple[int, int, float]]) -> Alternatives | None:
    """Turn entries of (row, code, probability) into arrays, or into None if there are none."""
    return Alternatives(*map(np.array, zip(*entries, strict=True))) if entries else None


class SceneTable(Table):
    """A table of one scene.

    Its rows are the scene's objects, and then its crowds. If the vocabulary's names are incomplete, one further row
    stands for whatever objects the labels leave out.
    """

    def __init__(self, scene: SceneGraph, vocabulary: Vocabulary) -> None:
        self.scene = scene
        self.step_cache: dict[object, Any] = {}
        """The results of programs' steps on this scene, which `programs.executor` keeps here."""
        self._things = scene.objects + scene.crowds
        self._unlabelled_rows = int(NAME in vocabulary.incomplete)
        row_count = len(self._things) + self._unlabelled_rows
        super().__init__(vocabulary, 1, np.zeros(row_count, np.intp))
        if row_count > len(scene.objects):
            self.crowd_mask = np.array([len(scene.objects) <= row < row_count for row in range(row_count + 1)])

    @cached_property
    def is_certain(self) -> bool:
        """Whether the scene holds no probabilities, so that sampling it would change nothing."""
        has_uncertain_object = any(thing.probabilities or thing.score not in (None, 1) for thing in self._things)
        return not (has_uncertain_object or self.scene.relation_probabilities or self.scene.probabilities)

    def _padded(self, numbers: list[float]) -> Array:
        """Return a column that starts with these numbers, is NaN in the remaining rows, and is 0 in the padding row."""
        remaining = [np.nan] * (len(self.scene_of) - len(numbers))
        return np.array([*numbers, *remaining, 0], float)

    @cached_column
    def scores(self) -> Array:
        """Return each object's score, which is 1 for a label."""
        return self._padded([1 if thing.score is None else thing.score for thing in self._things])

    def is_shown(self) -> Array:
        """Return whether each object's score reaches its threshold."""
        scores = self.scores()
        threshold = np.array(self.scene.threshold)
        if self.scene.thresholds:
            threshold = np.full(len(scores), threshold)
            threshold[: len(self._things)] = [*map(self.scene.threshold_of, self._things)]
        if self._unlabelled_rows:  # That row's score is NaN, which makes it unknown.
            return from_bounds(scores >= threshold, ~(scores < threshold))
        return scores >= threshold

    @cached_column
    def boxes(self) -> Array:
        """Return the boxes as (4, rows). Unlabelled objects may be anywhere, so their box is the whole picture."""
        crowds = [crowd.box or Box(*crowd.pixel, 0, 0) for crowd in self.scene.crowds]
        anywhere = [Box(0, 0, *self.scene.image_size)] if self._unlabelled_rows else []
        boxes = [*viewpoint_of(self.scene).boxes(self.scene), *crowds, *anywhere, Box(0, 0, 1, 1)]
        return round_pixels(np.array(boxes, float).T.copy())

    def picture_sizes(self) -> Array:
        """Return the picture's width and height as (2, 1)."""
        return np.array(self.scene.image_size, float)[:, None]

    @cached_column
    def attribute(self, name: str) -> Array:
        """Return the code of each object's label for an attribute."""
        from_any_attribute = self.vocabulary.mixed_attributes or name not in self.vocabulary.attributes
        missing = None if self._is_unknown_if_missing(name) else ()
        labels: list[Label | None] = []
        for index, thing in enumerate(self._things):
            if name in thing.unknown:
                labels.append(None)
            elif label := label_of(self.scene, thing, index, name, from_any_attribute):
                labels.append(label)
            else:
                labels.append(None if name == ANY_ATTRIBUTE and thing.unknown else missing)
        if self._unlabelled_rows:
            labels.append(None)
        return self.labels.column([*labels, ()])

    def _is_unknown_if_missing(self, attribute: str) -> bool:
        """Return whether an object without a value of this attribute may still have one.

        If other objects state the attribute, an object that does not has none. If no scene states it, it is unknown.
        """
        vocabulary = self.vocabulary
        if vocabulary.mixed_attributes:
            is_never_stated = vocabulary.attributes == (NAME,)
        else:
            is_never_stated = attribute not in vocabulary.attributes
        is_derived = attribute in (*DERIVED_ATTRIBUTES, *_IMPLIED_ATTRIBUTES)
        return (is_never_stated and not is_derived) or vocabulary.leaves_out(attribute)

    def picture_attribute(self, name: str) -> Array:
        """Return the code of the scene's label for an attribute of the whole picture, as (1,)."""
        properties = self.scene.properties
        label = tuple(chain(*properties.values())) if name == ANY_ATTRIBUTE else properties.get(name)
        missing = () if self.vocabulary.denies_the_unstated else None
        return self.labels.column([label or missing])

    def picture_alternatives(self, attribute: str) -> Alternatives | None:
        """Return the scene's distribution over an attribute of the whole picture, if it states just one value."""
        if len(self.scene.properties.get(attribute, ())) != 1:
            return None
        distribution = (self.scene.probabilities or {}).get(attribute, {})
        return _to_alternatives(
            [(0, self.labels.code((value,)), probability) for value, probability in sorted(distribution.items())]
        )

    @cached_column
    def alternatives(self, attribute: str) -> Alternatives | None:
        """Return the distributions of the objects that have one value. Several values do not exclude each other."""
        entries = [
            (row, self.labels.code((value,)), probability)
            for row, thing in enumerate(self._things)
            if thing.probabilities and len(thing.values(attribute)) == 1
            for value, probability in sorted(thing.probabilities.get(attribute, {}).items())
        ]
        return _to_alternatives(entries)

    @cached_column
    def other_measure(self, name: str) -> Array:
        """Return a measure of depth, size or position on the ground. It is NaN for a crowd."""
        things = self.scene.objects
        viewpoint = viewpoint_of(self.scene)
        if name == "depth":
            return self._padded([np.nan if thing.depth is None else thing.depth for thing in things])
        if name == "has_position":
            return self._padded([thing.position is not None for thing in things])
        if name == "has_depth":
            return self._padded([thing.depth is not None for thing in things])
        if name == "apparent_size":
            return self._padded([*map(viewpoint.apparent_size, things)])
        if name == "volume":
            radii = (round(radius, 2) for _, _, radius in self._footprints)
            return self._padded([*map(viewpoint.volume, things, radii)])
        if name == "radius":
            return self._padded([radius for _, _, radius in self._footprints])
        axis = {"ground_x": RIGHT, "ground_y": FRONT}[name]
        return self._padded([offset_along(footprint, axis) for footprint in self._footprints])

    @cached_property
    def _footprints(self) -> list[tuple[float, float, float]]:
        """Each object's position on the ground, and its radius."""
        return footprints(self.scene)

    def hidden_fractions(self, covers: Array, objects: Array) -> Array:
        """Return for each pair the fraction of the object that the cover hides. It is NaN if either is a crowd."""
        object_count = len(self.scene.objects)
        are_single = (covers < object_count) & (objects < object_count)
        fractions = self._unknown(len(objects))
        fractions[are_single] = viewpoint_of(self.scene).hidden(self.scene, covers[are_single], objects[are_single])
        return fractions

    # Relations. Each matrix has the shape (subjects, targets), with a row and a column for each row of the table.

    @cached_column
    def states(self, relation: str) -> Array:
        """Return whether the scene's labels cover the relation, as (1,)."""
        return np.array(
            [labels_cover_relation(relation, self.scene.relations, self.scene.is_labelled, self.vocabulary)]
        )

    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Return the probability of the relation for each pair of rows. NaN is unknown."""
        probabilities: Array = self._relation_matrix(relation, loosely)[subjects, targets]
        return probabilities

    @cached_column
    def _relation_matrix(self, relation: str, loosely: bool) -> Array:
        """Return the probability of the relation for every pair. NaN is unknown."""
        vocabulary = self.vocabulary
        canonical = canonical_relation(relation)
        row_count, object_count = len(self.scene_of) + 1, len(self.scene.objects)
        # Complete labels hold the directions, which a verb does not change: "standing behind" is behind.
        is_direction = canonical in OPPOSITE and (relation == canonical or relation not in vocabulary.stated)
        if not is_direction or vocabulary.partial_relations:
            links = self._labelled_matrix(relation, loosely)
        elif canonical in (*RELATIONS, *self.scene.relations):
            links = self._stored_matrix(canonical)
        else:
            links = self._direction_matrix(canonical)
        if relation in vocabulary.incomplete or canonical in vocabulary.incomplete:
            links[(links == 0) & ~np.eye(row_count, dtype=bool)] = np.nan
        if (
            self.crowd_mask is not None
        ):  # No relation is stated of a crowd's members, but its box may decide a direction.
            if canonical in OPPOSITE:
                crowd_links = self._direction_matrix(canonical)
            else:
                crowd_links = np.full((row_count, row_count), np.nan)
            links[object_count:] = crowd_links[object_count:]
            links[:, object_count:] = crowd_links[:, object_count:]
        return links

    def _labelled_matrix(self, relation: str, loosely: bool) -> Array:
        """Return a relation as the labels state it, and if `loosely` also as positions give a direction."""
        canonical = canonical_relation(relation)
        links = self._matching_matrix(relation, loosely)
        if loosely and canonical in OPPOSITE and canonical in self.vocabulary.measured:
            is_not_denied = (
                self._matching_matrix(OPPOSITE[canonical], True) < DEFAULT_THRESHOLD
            )  # Labels overrule the boxes.
            links = np.maximum(links, self._direction_matrix(canonical) * is_not_denied)
        elif loosely and canonical in ("left", "right"):
            links = np.maximum(links, self._stored_matrix(canonical))
        if verb := required_verb(relation, self.vocabulary):
            links[
                (links >= DEFAULT_THRESHOLD) & (self._matching_matrix(relation, loosely, verb) < DEFAULT_THRESHOLD)
            ] = np.nan
        return links

    def _matching_matrix(self, relation: str, loosely: bool, verb: str = "") -> Array:
        """Return the maximum over the scene's relations that imply this one. With a `verb`, only those that have it."""
        row_count = len(self.scene_of) + 1
        links = np.zeros((row_count, row_count), np.float32)
        for name in self.scene.relations:
            for match in relation_matches(relation, name):
                if (loosely or not match.is_loose) and verb in ("", verb_of(name)):
                    stored = self._stored_matrix(name)
                    if match.posture:
                        stored = stored * self._may_have_posture(match.posture)
                    np.maximum(links, stored.T if match.is_converse else stored, out=links)
        return links

    def _stored_matrix(self, name: str) -> Array:
        """Return the probabilities of the scene's relation of exactly this name."""
        row_count = len(self.scene_of) + 1
        subject_lists = self.scene.related(name)
        probabilities = (self.scene.relation_probabilities or {}).get(name)
        subjects = np.fromiter(chain(*subject_lists), np.intp)
        targets = np.arange(len(subject_lists)).repeat([*map(len, subject_lists)])
        matrix = np.zeros((row_count, row_count), np.float32)
        matrix[subjects, targets] = [*chain(*probabilities)] if probabilities else 1
        return matrix

    def _may_have_posture(self, posture: str) -> Array:
        """Return (subjects, 1): whether each is labelled with this posture, or with none."""
        poses = (self.labels.values[code] for code in self.attribute("pose").tolist())
        labelled_postures = (POSTURES & {*map(verb_of, pose)} for pose in poses)
        return np.array([[posture in postures or not postures] for postures in labelled_postures])

    def _direction_matrix(self, direction: str) -> Array:
        """Return 1 or 0 for each pair whose positions' bounds decide the direction, and NaN for the others."""
        measure, sign = AXES[direction]
        lower, upper = np.sort(sign * self.measure(measure) * np.ones((2, 1)), axis=0)
        links = np.where(lower[:, None] > upper, 1, np.where(upper[:, None] <= lower, 0, np.nan))
        if direction in VERTICAL_DIRECTIONS:  # A box that lies inside another is to no side of it.
            boxes = self.boxes().T[: len(self.scene.objects)]
            links[: len(boxes), : len(boxes)] *= ~are_nested(boxes[:, None], boxes)
        return links
