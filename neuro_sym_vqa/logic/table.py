"""`Table`, the interface through which the evaluator reads scenes: columns with a row for each object.

`SceneTable` implements it for one scene graph, `Samples` and `Envelope` for views of another table, and
`collection.stored_table` for a batch of an index.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from neuro_sym_vqa.logic.facts import has_value
from neuro_sym_vqa.logic.labels import UNKNOWN, Labels, distinct_codes
from neuro_sym_vqa.logic.values import Array, RaggedArray, from_bounds, high, low
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import round_pixels
from neuro_sym_vqa.scene.vocabulary import Vocabulary

BOX_MEASURES = ("x", "y", "width", "height", "area", "left", "top", "right", "bottom")
"""The numeric properties of an object's box, in pixels, with y pointing down. x and y are the centre."""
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
"""The other numeric properties of an object. A table need not give them."""

RELATION = "relation"
"""Takes the attribute's place when an unknown fact is a relation, as in "relation=riding"."""

Method = TypeVar("Method", bound=Callable[..., Any])


def cached_column(method: Method) -> Method:
    """Decorate a table's method so that its result is cached on the table, by its positional arguments."""

    def cached(table: "Table", *arguments: object) -> Any:
        try:
            return table.column_cache[method, arguments]
        except KeyError:
            pass
        result = table.column_cache[method, arguments] = method(table, *arguments)
        return result

    return cached  # type: ignore[return-value]


@lru_cache(maxsize=16)
def _cached_has_value(vocabulary: Vocabulary) -> Callable[..., float]:
    """Return `has_value` with one cache for all of a vocabulary's tables, since its scenes repeat the same labels."""
    return lru_cache(maxsize=1 << 16)(partial(has_value, vocabulary))


def to_truth_values(probabilities: Array) -> Array:
    """Threshold probabilities at 0.5. NaN gives unknown."""
    holds = probabilities >= DEFAULT_THRESHOLD
    is_unknown = np.isnan(probabilities)
    return np.stack([holds, holds | is_unknown]) if np.count_nonzero(is_unknown) else holds


class Alternatives(NamedTuple):
    """A detector's distributions over one attribute's labels. Each array has an entry for each candidate label."""

    rows: Array
    """The row of the object that the label is a candidate for, in ascending order."""
    codes: Array
    probabilities: Array

    def for_rows(self, rows: Array) -> "Alternatives":
        """Return the alternatives of these rows only. Each row is renumbered by its index in `rows`."""
        starts = self.rows.searchsorted(rows)
        lengths = self.rows.searchsorted(rows, "right") - starts
        new_rows = np.arange(len(rows)).repeat(lengths)
        entries = np.arange(len(new_rows)) + (starts - lengths.cumsum() + lengths)[new_rows]
        return Alternatives(new_rows, self.codes[entries], self.probabilities[entries])


class Table(ABC):
    """The objects of `size` scenes, one scene after another. `scene_of` has each row's scene.

    Every column ends with one padding row, which is not an object. It is the placeholder where a premise has failed.
    A subclass gives probabilities, with NaN for unknown, and this class turns them into truth values. A measure that
    a subclass does not give is unknown.
    """

    crowd_mask: Array | None = None
    """A mask of the rows that stand for several objects, such as a crowd. None if no row does."""

    def __init__(self, vocabulary: Vocabulary, size: int, scene_of: Array) -> None:
        self.vocabulary = vocabulary
        self.size = size
        self.scene_of = scene_of
        self.labels = Labels(vocabulary)
        self.column_cache: dict[object, Any] = {}
        self._has_value = _cached_has_value(vocabulary)

    def _unknown(self, rows: int | None = None) -> Array:
        """Return an array of NaN, by default as long as a column."""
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
        """Return the boxes as (4, rows): left, top, width and height."""

    @abstractmethod
    def picture_sizes(self) -> Array:
        """Return the pictures' sizes as (2, scenes): width and height."""

    @abstractmethod
    def attribute(self, name: str) -> Array:
        """Return the code of each object's label for an attribute."""

    @abstractmethod
    def link_probabilities(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Return the probability of the relation for each pair of rows. If `loosely`, other wordings count too."""

    @abstractmethod
    def states(self, relation: str) -> Array:
        """Return the truth value that each scene's labels cover the relation, so that it need not be measured."""

    @abstractmethod
    def picture_attribute(self, name: str) -> Array:
        """Return the code of each scene's label for an attribute of the whole picture."""

    def alternatives(self, attribute: str) -> Alternatives | None:
        """Return the distributions of the objects whose label is uncertain, or None if there are none."""
        return None

    def other_measure(self, name: str) -> Array:
        """Return one of `OTHER_MEASURES` but the score, for each object. NaN is unknown."""
        return self._unknown()

    def picture_alternatives(self, attribute: str) -> Alternatives | None:
        """Return the same as `alternatives`, for an attribute of the whole picture. Its `rows` are scenes."""
        return None

    def hidden_fractions(self, covers: Array, objects: Array) -> Array:
        """Return for each pair of rows the fraction of the object that the cover hides. NaN is unknown."""
        return self._unknown(len(objects))

    @cached_column
    def object_indices(self) -> Array:
        """Return each object's index in its scene."""
        return np.append(self.rows.ranks(), 0)

    # What the evaluator reads

    @cached_property
    def rows(self) -> RaggedArray:
        """Each scene's list of all its rows."""
        return RaggedArray(self.size, self.scene_of, np.arange(len(self.scene_of)))

    @cached_property
    def objects(self) -> RaggedArray:
        """Each scene's list of the objects that are there."""
        return self._objects_where(True)._replace(subjects=None)

    @cached_column
    def objects_with(self, attribute: str, word: str) -> RaggedArray | None:
        """Return each scene's list of the objects that have a name or value, or None if that is unknown of any."""
        holds = self.fact(attribute, word)
        return None if holds.ndim > 1 else self._objects_where(holds)

    def _objects_where(self, holds: Array | bool) -> RaggedArray:
        """Return each scene's list of the objects that are there, and of which a truth value holds."""
        is_member = self._shown & holds
        rows = high(is_member)[:-1].nonzero()[0]
        is_certain = None if is_member.ndim == 1 else low(is_member)[rows]
        is_crowd = None if self.crowd_mask is None else self.crowd_mask[rows]
        return RaggedArray(self.size, self.scene_of[rows], rows, is_certain, is_crowd, rows)

    @cached_property
    def _shown(self) -> Array:
        """The cached result of `is_shown`."""
        return self.is_shown()

    @cached_column
    def _codes_of(self, attribute: str) -> list[int]:
        """Return the distinct label codes in an attribute's column."""
        return distinct_codes(self.attribute(attribute))

    def label_truths(self, attribute: str, word: str, codes: list[int]) -> Array:
        """Return, indexed by code, the truth value that a label has a name or value. Only `codes` are filled in."""
        labels, has_word = self.labels.values, self._has_value
        probabilities = np.zeros(len(labels))
        probabilities[codes] = [
            np.nan if code == UNKNOWN else has_word(attribute, word, labels[code]) for code in codes
        ]
        return to_truth_values(probabilities)

    @cached_column
    def fact(self, attribute: str, word: str) -> Array:
        """Return for each object the truth value that it has this name or value."""
        holds = self.label_truths(attribute, word, self._codes_of(attribute)).take(self.attribute(attribute), axis=-1)
        if attribute == NAME and holds.ndim > 1 and word in self.vocabulary.incomplete:
            # Whoever gave this name by hand in a picture is taken to have given it to every such thing there.
            certainly, possibly = low(holds), high(holds)
            scene_has_name = np.bincount(self.scene_of[certainly[:-1]], minlength=self.size) > 0
            is_decided = np.append(scene_has_name[self.scene_of], False)
            return from_bounds(certainly, np.where(is_decided, certainly, possibly))
        return holds

    def link_truths(self, relation: str, loosely: bool, subjects: Array, targets: Array) -> Array:
        """Return the truth value of the relation for each pair of rows. See `link_probabilities`."""
        return to_truth_values(self.link_probabilities(relation, loosely, subjects, targets))

    @cached_column
    def measure(self, name: str) -> Array:
        """Return a numeric property of each object. A crowd's members are only known to lie within the crowd's box."""
        if name in OTHER_MEASURES:
            number = self.scores() if name == "score" else self.other_measure(name)
            is_unknown = np.isnan(number) if self.crowd_mask is None else np.isnan(number) | self.crowd_mask
            return from_bounds(np.where(is_unknown, -np.inf, number), np.where(is_unknown, np.inf, number))
        left, top, width, height = self.boxes()
        if name in ("width", "height", "area"):
            number = width * height if name == "area" else {"width": width, "height": height}[name]
            return number if self.crowd_mask is None else np.stack([np.where(self.crowd_mask, 0, number), number])
        start, length = (left, width) if name in ("x", "left", "right") else (top, height)
        if name in ("left", "top"):
            number = start
        elif name in ("x", "y"):
            number = round_pixels(start + length / 2)
        else:
            number = round_pixels(start + length)
        return (
            number
            if self.crowd_mask is None
            else np.where(self.crowd_mask, [start, round_pixels(start + length)], number)
        )
