"""What an expression evaluates to: one value, or one list, for each row of a frame.

A truth value or a number is an array of shape (rows,) where it is known. Where some are not, it has the shape
(2, rows), and holds the least and the most that each can be. So "unknown" is (False, True), and `&`, `|` and `+` work
on both shapes. An object is its row in the table, and a text is its code among the table's labels.
"""

from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_JOIN

Array = np.ndarray


class Type(Enum):
    """Each value is how a message names the type."""

    TRUTH = "yes or no"
    NUMBER = "a number"
    TEXT = "a word"
    OBJECT = "an object"
    TRUTHS = "a list of yes or no"
    NUMBERS = "a list of numbers"
    TEXTS = "a list of words"
    OBJECTS = "a list of objects"

    __hash__ = object.__hash__  # an enum's own is slow, and each step of each program is looked up by its types

    def __init__(self, said: str) -> None:
        self.is_list = said.startswith("a list")

    @cached_property
    def item(self) -> "Type":
        return Type[self.name.removesuffix("S")]

    @cached_property
    def listed(self) -> "Type":
        return Type[f"{self.item.name}S"]


class JoinTooLarge(NsvqaError):
    """A program pairs more objects than fit the limit."""


def low(value: Array) -> Array:
    """Return the least that each number can be, or where a truth value surely holds."""
    return value if value.ndim == 1 else value[0]


def high(value: Array) -> Array:
    """Return the most that each number can be, or where a truth value may hold."""
    return value if value.ndim == 1 else value[1]


def between(least: Array, most: Array) -> Array:
    """Return a value with these bounds, in the shape of a known value if they meet."""
    return least if (least == most).all() else np.stack([least, most])


def negation(truth: Array) -> Array:
    return ~truth if truth.ndim == 1 else ~truth[::-1]


def spliced(parts: list[Array]) -> Array:
    """Return the rows of several values, one after another."""
    if all(part.ndim == 1 for part in parts):
        return np.concatenate(parts)
    return np.stack([np.concatenate([end(part) for part in parts]) for end in (low, high)])


class Items(NamedTuple):
    """A list for each of a frame's `size` rows. Every array has an entry for each item of all the lists."""

    size: int
    owner: Array
    """The row whose list the item is in, in ascending order."""
    values: Array
    sure: Array | None = None
    """Whether the item is surely in the list, and does not only depend on an unknown fact. None if all are."""
    many: Array | None = None
    """Whether the item stands for two or more, as a crowd does. None if none does."""
    subjects: Array | None = None
    """The object that each item was computed for, where a comprehension went over objects."""

    def picked(self, places: Array, owner: Array | None = None, size: int | None = None) -> "Items":
        """Return the items at these places, by default in the lists that they were in."""
        _, own, values, sure, many, subjects = self
        return Items(
            self.size if size is None else size,
            own[places] if owner is None else owner,
            values.take(places, axis=-1),
            None if sure is None else sure[places],
            None if many is None else many[places],
            None if subjects is None else subjects[places],
        )

    def take(self, rows: Array, axis: int = -1) -> "Items":
        """Return the lists of these rows, as an array's `take` does. Repeating a row's list is what joins it."""
        lengths = self.lengths()
        wanted = lengths[rows]
        ends = wanted.cumsum()
        total = int(ends[-1]) if len(ends) else 0
        if total > MAX_JOIN:
            raise JoinTooLarge(
                f"the program goes through {total:,} combinations of objects, and the limit is {MAX_JOIN:,}"
            )
        owner = np.arange(len(rows)).repeat(wanted)
        return self.picked(np.arange(total) + (lengths.cumsum()[rows] - ends)[owner], owner, len(rows))

    def lengths(self, among: Array | None = None) -> Array:
        """Return the number of items in each list, or of those that are marked in `among`."""
        return np.bincount(self.owner if among is None else self.owner[among], minlength=self.size)

    def ranks(self, among: Array | None = None) -> Array:
        """Return for each item how many come before it in its list, or how many of those marked in `among` do."""
        before = np.arange(len(self.owner)) if among is None else among.cumsum() - among
        lengths = self.lengths(among)
        ranks: Array = before - (lengths.cumsum() - lengths)[self.owner]
        return ranks

    @property
    def membership(self) -> Array:
        """Whether each item is in its list, as a truth value."""
        every = np.ones(len(self.owner), bool)
        return every if self.sure is None else np.stack([self.sure, every])

    def doubted(self, rows: Array) -> "Items":
        """Return the same, but no item of the marked rows' lists is sure."""
        return self._replace(sure=low(self.membership) & ~rows[self.owner]) if rows.any() else self


Value = Array | Items
