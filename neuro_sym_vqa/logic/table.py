"""What the evaluator needs of the scenes that it runs on: columns with a row for each object."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from neuro_sym_vqa.logic.facts import has_value
from neuro_sym_vqa.logic.labels import UNKNOWN, Labels, distinct_codes
from neuro_sym_vqa.logic.values import Array, Items, between, high, low
from neuro_sym_vqa.scene.graph import EVEN
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import snapped
from neuro_sym_vqa.scene.vocabulary import Vocabulary

BOX_MEASURES = ("x", "y", "width", "height", "area", "left", "top", "right", "bottom")
"""In pixels, with y pointing down. x and y are the centre."""
OTHER_MEASURES = (
    "score",
    "depth",
    "ground_x",
    "ground_y",
    "radius",
    "volume",
    "apparent_size",
    "has_position",
    "has_depth",
)

RELATION = "relation"
"""In the note of an unknown fact, this stands where an attribute would."""

Method = TypeVar("Method", bound=Callable[..., Any])


def column(method: Method) -> Method:
    """Keep a table's column once it has been worked out."""

    def kept(table: "Table", *arguments: object) -> Any:
        try:
            return table.columns[method, arguments]
        except KeyError:
            pass
        found = table.columns[method, arguments] = method(table, *arguments)
        return found

    return kept  # type: ignore[return-value]


@lru_cache(maxsize=16)
def _has_value_in(vocabulary: Vocabulary) -> Callable[..., float]:
    """The scenes of a data set ask the same of the same labels."""
    return lru_cache(maxsize=1 << 16)(partial(has_value, vocabulary))


def thresholded(probabilities: Array) -> Array:
    """Return the truth values of facts with these probabilities. NaN is unknown."""
    holds, is_unknown = probabilities >= EVEN, np.isnan(probabilities)
    return np.stack([holds, holds | is_unknown]) if np.count_nonzero(is_unknown) else holds


class Alternatives(NamedTuple):
    """The labels that a detector thinks possible for some objects, with an entry for each. `rows` ascend."""

    rows: Array
    codes: Array
    probabilities: Array

    def of(self, rows: Array) -> "Alternatives":
        """Return those of these rows, each of which is then numbered by its place among them."""
        starts = self.rows.searchsorted(rows)
        lengths = self.rows.searchsorted(rows, "right") - starts
        owners = np.arange(len(rows)).repeat(lengths)
        places = np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]
        return Alternatives(owners, self.codes[places], self.probabilities[places])


class Table(ABC):
    """The objects of `size` scenes, one scene after another.

    Every column has one more row at its end, which is no object. It stands in where a premise has failed. A subclass
    gives probabilities, with NaN for unknown, and this class turns them into truth values. What a subclass does not
    give is unknown.
    """

    many: Array | None = None
    """Marks the rows that stand for several objects, such as a crowd. None if no row does."""

    def __init__(self, vocabulary: Vocabulary, size: int, scene_of: Array) -> None:
        self.vocabulary, self.size, self.scene_of = vocabulary, size, scene_of
        self.labels, self._has_value = Labels(vocabulary), _has_value_in(vocabulary)
        self.columns: dict[object, Any] = {}

    def _unknown(self, rows: int | None = None) -> Array:
        return np.full(len(self.scene_of) + 1 if rows is None else rows, np.nan)

    # What a subclass gives

    @abstractmethod
    def scores(self) -> Array:
        """Return the probability that each object is there."""

    @abstractmethod
    def is_shown(self) -> Array:
        """Return the truth value of each object's being there."""

    @abstractmethod
    def boxes(self) -> Array:
        """Return (4, rows): x, y, width and height."""

    @abstractmethod
    def picture_sizes(self) -> Array:
        """Return (2, scenes): width and height."""

    @abstractmethod
    def attribute(self, name: str) -> Array:
        """Return the code of each object's label for an attribute."""

    @abstractmethod
    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Return for each pair the probability that the scene states the relation, if `loosely` also in other words."""

    @abstractmethod
    def states(self, relation: str) -> Array:
        """Return the truth value that each scene's labels speak of the relation, so that it need not be measured."""

    @abstractmethod
    def picture_attribute(self, name: str) -> Array:
        """Return the code of each scene's label for an attribute of the whole picture."""

    def alternatives(self, attribute: str) -> Alternatives | None:
        return None

    def other_measure(self, name: str) -> Array:
        return self._unknown()

    def picture_alternatives(self, attribute: str) -> Alternatives | None:
        """As `alternatives`, for an attribute of the whole picture. Its `rows` are scenes."""
        return None

    def hidden_shares(self, covers: Array, objects: Array) -> Array:
        """Return for each pair the share of the object that the cover hides."""
        return self._unknown(len(objects))

    @column
    def places(self) -> Array:
        """Return each object's place in its scene."""
        return np.append(self.rows.ranks(), 0)

    # What the evaluator reads

    @cached_property
    def rows(self) -> Items:
        """Each scene's list of all its rows."""
        return Items(self.size, self.scene_of, np.arange(len(self.scene_of)))

    @cached_property
    def objects(self) -> Items:
        """Each scene's list of the objects that are there."""
        return self._objects_among(True)._replace(subjects=None)

    @column
    def objects_with(self, attribute: str, word: str) -> Items | None:
        """Return each scene's list of the objects that have a name or value, or None if that is unknown of any."""
        return None if (holds := self.fact(attribute, word)).ndim > 1 else self._objects_among(holds)

    def _objects_among(self, holds: Array | bool) -> Items:
        """Return each scene's list of the objects that are there, and of which a truth value holds."""
        is_in = self._shown & holds
        rows = high(is_in)[:-1].nonzero()[0]
        sure, many = None if is_in.ndim == 1 else low(is_in)[rows], None if self.many is None else self.many[rows]
        return Items(self.size, self.scene_of[rows], rows, sure, many, rows)

    @cached_property
    def _shown(self) -> Array:
        return self.is_shown()

    @column
    def _codes_of(self, attribute: str) -> list[int]:
        return distinct_codes(self.attribute(attribute))

    def label_truths(self, attribute: str, word: str, codes: list[int]) -> Array:
        """Return by code the truth value that a label has this name or value. Only these codes are looked at."""
        values, has = self.labels.values, self._has_value
        probabilities = np.zeros(len(values))
        probabilities[codes] = [np.nan if code == UNKNOWN else has(attribute, word, values[code]) for code in codes]
        return thresholded(probabilities)

    @column
    def fact(self, attribute: str, word: str) -> Array:
        """Return the truth value, for each object, of its having this name or value."""
        holds = self.label_truths(attribute, word, self._codes_of(attribute)).take(self.attribute(attribute), axis=-1)
        if attribute == NAME and holds.ndim > 1 and word in self.vocabulary.incomplete:
            # Whoever gave this name by hand in a picture is taken to have given it to every such thing there.
            has_one = np.bincount(self.scene_of[holds[0, :-1]], minlength=self.size) > 0
            return between(holds[0], np.where(np.append(has_one[self.scene_of], False), holds[0], holds[1]))
        return holds

    def linked(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        return thresholded(self.link_probabilities(relation, loosely, subjects, targets))

    @column
    def measure(self, name: str) -> Array:
        """Return a number for each object. That of a crowd's members is only known to lie within the crowd's box."""
        if name in OTHER_MEASURES:
            number = self.scores() if name == "score" else self.other_measure(name)
            is_unknown = np.isnan(number) if self.many is None else np.isnan(number) | self.many
            return between(np.where(is_unknown, -np.inf, number), np.where(is_unknown, np.inf, number))
        left, top, width, height = self.boxes()
        if name in ("width", "height", "area"):
            number = width * height if name == "area" else width if name == "width" else height
            return number if self.many is None else np.stack([np.where(self.many, 0, number), number])
        start, length = (left, width) if name in ("x", "left", "right") else (top, height)
        number = start if name in ("left", "top") else snapped(start + (length / 2 if name in ("x", "y") else length))
        return number if self.many is None else np.where(self.many, [start, snapped(start + length)], number)
