"""The state of one evaluation: its rows of variable bindings, and what it has found wanting."""

from typing import Any, NamedTuple

import numpy as np

from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.values import Array, Items, Type, Value

Selection = tuple[str, str] | None
"""The attribute and the word of an `objects("word")`, or None for every object."""


class Failure(NamedTuple):
    """A premise that does not hold, as when "the dog" fits nothing."""

    scenes: Array
    found: int
    """How many things fit, in the first of those scenes."""
    what: str
    """ "things" or "values"; or, where it is no matter of what fits, the whole reason."""
    source: str
    """The part of the program that failed, if the user wrote it."""


class Run:
    """What is noted while a program is evaluated on a table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.most_rows = 1
        """The size of the largest frame."""
        self.failures: list[Failure] = []
        self.undecided: list[Array] = []
        """Scenes in which it is unknown whether a premise holds."""
        self.gaps: dict[str, int] = {}
        """Each unknown fact that was read, with the row of one object of which it is unknown."""
        self.selections: set[Selection] = set()
        """Where its objects came from. No other object had any part in the result."""
        self.measured: dict[str, None] = {}
        """The relations that were measured from boxes, for want of labels."""
        self.unlabelled: tuple[str, ...] = ()
        """The program's nouns that no label fits."""
        self.counterexamples: list[Array] = []
        """The objects of which an `all` that the program asserts is false."""
        self.witnesses: list[Array] = []
        """The objects of which an `any` that the program asserts is true."""
        self.parts: dict[str, tuple[Type, Value]] = {}
        """By its text, the type and value of each part of a written program that uses no variable."""


class Frame:
    """The rows on which an expression is evaluated. Each belongs to one scene, and binds each variable to one value.

    The first frame has a row for each scene. A `for` makes a frame with a row for each item of each row's list, and an
    `if` makes one with fewer rows. A frame holds only its own variable, and looks the others up when they are used.
    """

    __slots__ = ("_parent", "_rows", "is_sure", "run", "size", "table", "variables")

    def __init__(self, run: Run, parent: "Frame | None" = None, rows: Array | None = None, is_sure: bool = True):
        self.run, self.table, self._parent, self._rows = run, run.table, parent, rows
        self.size = run.table.size if rows is None else len(rows)
        self.is_sure = is_sure
        """No row is here only because a fact is unknown."""
        self.variables: dict[object, Value] = {}

    def select(self, rows: Array, is_sure: bool = True) -> "Frame":
        """Return a frame with these of its rows, which may repeat."""
        return Frame(self.run, self, rows, is_sure and self.is_sure)

    def lookup(self, variable: object) -> Value:
        if variable not in self.variables:
            frame: Any = self._parent
            rows: Any = self._rows
            while variable not in frame.variables:
                frame, rows = frame._parent, frame._rows[rows]
            self.variables[variable] = frame.variables[variable].take(rows, axis=-1)
        return self.variables[variable]

    @property
    def scenes(self) -> Array:
        """Each row's scene."""
        if self._parent is None:
            return np.arange(self.size)
        return self._parent.scenes[self._rows]

    def objects(self, selection: Selection = None) -> Value:
        """Return, for each row, all of its scene's objects. With a `selection`, the caller will keep only those."""
        self.run.selections.add(selection)
        return self.of_scenes(self.table.objects)

    def of_scenes(self, value: Value) -> Value:
        """Return, for each row, its scene's entry in a value that has one for each scene."""
        return value if self._parent is None else value.take(self.scenes, axis=-1)

    def known(self, value: Array, fact: str, objects: Array | None = None) -> Array:
        """Return a value that was read from the table, and note `fact` if any of it is unknown."""
        if value.ndim == 1:
            return value
        if (is_unknown := value[0] != value[1]).any():
            self.run.gaps.setdefault(fact, -1 if objects is None else int(objects[is_unknown.argmax()]))
            return value
        return value[0]

    def fail(self, rows: Array, what: str, source: str, found: Items | None = None) -> None:
        """Note that a premise is false in the marked rows. Their scenes get no answer."""
        if not self.is_sure:
            self.doubt(rows)
        elif rows.any():
            number = int(found.lengths(found.sure)[rows.argmax()]) if found else 0
            self.run.failures.append(Failure(self.scenes[rows], number, what, source))

    def doubt(self, rows: Array) -> None:
        """Note that a premise may be false in the marked rows."""
        if rows.any():
            self.run.undecided.append(self.scenes[rows])
