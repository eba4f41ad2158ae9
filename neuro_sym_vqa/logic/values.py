"""The types of the query language, and how their values are laid out in arrays.

An expression is evaluated for all the rows of a frame at once, and gives one value, or one list, for each row.

- A truth value or a number is an array of shape (rows,) if it is known in every row. Otherwise it has the shape
  (2, rows), and holds each row's lower and upper bound. So "unknown" is (False, True), and `&`, `|` and `+` work on
  both shapes.
- An object is its row index in the table.
- A text is its code among the table's `Labels`.
- Lists are held in a `RaggedArray`.
"""

from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_JOIN

Array = np.ndarray


class Type(Enum):
    """The type of an expression. Each member's value is how an error message names it."""

    TRUTH = "yes or no"
    NUMBER = "a number"
    TEXT = "a word"
    OBJECT = "an object"
    TRUTHS = "a list of yes or no"
    NUMBERS = "a list of numbers"
    TEXTS = "a list of words"
    OBJECTS = "a list of objects"

    # Enum's own hash is slow, and each step of each program is looked up by its types.
    __hash__ = object.__hash__

    def __init__(self, description: str) -> None:
        self.is_list = description.startswith("a list")

    @cached_property
    def item(self) -> "Type":
        """The type of a list's items. For a type that is not a list, the type itself."""
        return Type[self.name.removesuffix("S")]

    @cached_property
    def list_type(self) -> "Type":
        """The type of a list of such values. For a list type, the type itself."""
        return Type[f"{self.item.name}S"]


class JoinTooLarge(NsvqaError):
    """A program goes through more combinations of objects than `MAX_JOIN` allows."""


def low(value: Array) -> Array:
    """Return each row's lower bound. For a truth value, that is whether it certainly holds."""
    return value if value.ndim == 1 else value[0]


def high(value: Array) -> Array:
    """Return each row's upper bound. For a truth value, that is whether it may hold."""
    return value if value.ndim == 1 else value[1]


def from_bounds(lower: Array, upper: Array) -> Array:
    """Return a value with these bounds: of shape (rows,) if they are equal in every row, and else (2, rows)."""
    return lower if (lower == upper).all() else np.stack([lower, upper])


def negation(truth: Array) -> Array:
    """Return `not truth`. Unknown stays unknown."""
    return ~truth if truth.ndim == 1 else ~truth[::-1]


def concatenate_rows(parts: list[Array]) -> Array:
    """Return the rows of several values, one after another. The parts may mix both shapes."""
    if all(part.ndim == 1 for part in parts):
        return np.concatenate(parts)
    lower = np.concatenate([low(part) for part in parts])
    upper = np.concatenate([high(part) for part in parts])
    return np.stack([lower, upper])


class RaggedArray(NamedTuple):
    """One list for each of a frame's rows, stored flat. Every array has an entry for each item of all the lists.

    The lists `[[7, 8], [], [9]]` have `size=3`, `owner=[0, 0, 2]` and `values=[7, 8, 9]`.
    """

    size: int
    """The number of lists."""
    owner: Array
    """The row whose list the item is in, in ascending order."""
    values: Array
    is_certain: Array | None = None
    """Whether the item is in the list however the unknown facts turn out. None if every item is."""
    is_crowd: Array | None = None
    """Whether the item stands for two or more, as a crowd does. None if no item does."""
    subjects: Array | None = None
    """The object that each item was computed for, if the list comes from a comprehension over objects."""

    def select(self, indices: Array, owner: Array | None = None, size: int | None = None) -> "RaggedArray":
        """Return the items at these flat indices. They stay in their lists, unless `owner` and `size` give new ones."""
        _, old_owner, values, is_certain, is_crowd, subjects = self
        return RaggedArray(
            self.size if size is None else size,
            old_owner[indices] if owner is None else owner,
            values.take(indices, axis=-1),
            None if is_certain is None else is_certain[indices],
            None if is_crowd is None else is_crowd[indices],
            None if subjects is None else subjects[indices],
        )

    def take(self, rows: Array, axis: int = -1) -> "RaggedArray":
        """Return the lists of these rows, as an array's `take` does. A join is made by repeating rows.

        `axis` is ignored: it lets a caller treat arrays and lists alike. Raises `JoinTooLarge`.
        """
        lengths = self.lengths()
        new_lengths = lengths[rows]
        new_ends = new_lengths.cumsum()
        total = int(new_ends[-1]) if len(new_ends) else 0
        if total > MAX_JOIN:
            raise JoinTooLarge(
                f"the program goes through {total:,} combinations of objects, and the limit is {MAX_JOIN:,}"
            )
        owner = np.arange(len(rows)).repeat(new_lengths)
        shifts = lengths.cumsum()[rows] - new_ends  # from each list's new position to its old one
        return self.select(np.arange(total) + shifts[owner], owner, len(rows))

    def lengths(self, mask: Array | None = None) -> Array:
        """Return the number of items in each list. With a `mask`, only the marked items count."""
        return np.bincount(self.owner if mask is None else self.owner[mask], minlength=self.size)

    def ranks(self, mask: Array | None = None) -> Array:
        """Return for each item how many come before it in its list. With a `mask`, only the marked items count."""
        flat_ranks = np.arange(len(self.owner)) if mask is None else mask.cumsum() - mask
        lengths = self.lengths(mask)
        ranks: Array = flat_ranks - (lengths.cumsum() - lengths)[self.owner]
        return ranks

    @property
    def membership(self) -> Array:
        """Whether each item is in its list, as a truth value that may be unknown."""
        possibly = np.ones(len(self.owner), bool)
        return possibly if self.is_certain is None else np.stack([self.is_certain, possibly])

    def made_uncertain(self, row_mask: Array) -> "RaggedArray":
        """Return a copy in which no item of the marked rows' lists is certain."""
        if not row_mask.any():
            return self
        return self._replace(is_certain=low(self.membership) & ~row_mask[self.owner])


Value = Array | RaggedArray
