"""The state of one evaluation: frames of variable bindings, and a record of failed premises and unknown facts.

A premise is something that a program takes for granted, as `the(objects("dog"))` does that there is just one dog.
"""

from typing import Any, NamedTuple

import numpy as np

from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, Value

Selection = tuple[str, str] | None
"""The attribute and the word of an `objects("word")`, or None for every object."""


class Failure(NamedTuple):
    """A premise that does not hold, as when "the dog" matches nothing."""

    scenes: Array
    """The scenes in which it fails."""
    match_count: int
    """The number of items that match, in the first of those scenes."""
    cause: str
    """Either "things" or "values", if the wrong number of those match, or else the whole reason."""
    source: str
    """The part of the program that failed, if the user wrote it."""


class RunState:
    """Everything besides the value that is recorded while a program is evaluated on a table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.largest_frame = 1
        """The size of the largest frame."""
        self.failures: list[Failure] = []
        self.undecided: list[Array] = []
        """The scenes in which it is unknown whether a premise holds."""
        self.unknown_facts: dict[str, int] = {}
        """Each unknown fact that was read, such as "color=red", with the row of an object that it concerns, or -1."""
        self.selections: set[Selection] = set()
        """The selections that the program took objects from. No other object affects the result."""
        self.measured: dict[str, None] = {}
        """An ordered set of the relations that were measured from boxes, because the labels do not state them."""
        self.unlabelled: tuple[str, ...] = ()
        """The program's nouns that no label fits."""
        self.counterexamples: list[Array] = []
        """The objects that refute an `all`, or a `not any`, that the program asserts."""
        self.witnesses: list[Array] = []
        """The objects that satisfy an `any` that the program asserts."""
        self.parts: dict[str, tuple[Type, Value]] = {}
        """The type and value of each part of a written program that uses no variable, by its text."""


class Frame:
    """The rows on which an expression is evaluated. Each belongs to one scene, and binds each variable to one value.

    The first frame has a row for each scene. A `for` makes a frame with a row for each item of each row's list, and an
    `if` makes one with fewer rows. A frame starts with only its own variable, and fetches the others from its
    ancestors when they are used.
    """

    __slots__ = ("_parent", "_rows", "is_certain", "run", "size", "table", "variables")

    def __init__(
        self, run: RunState, parent: "Frame | None" = None, rows: Array | None = None, is_certain: bool = True
    ) -> None:
        self.run = run
        self.table = run.table
        self._parent = parent
        self._rows = rows
        """Each row's index in the parent."""
        self.size = run.table.size if rows is None else len(rows)
        self.is_certain = is_certain
        """False if some row may be here only because a fact is unknown."""
        self.variables: dict[object, Value] = {}

    def select(self, rows: Array, is_certain: bool = True) -> "Frame":
        """Return a child frame with these of its rows, which may repeat."""
        return Frame(self.run, self, rows, is_certain and self.is_certain)

    def lookup(self, variable: object) -> Value:
        """Return a variable's value in each row."""
        if variable not in self.variables:
            ancestor: Any = self._parent
            rows: Any = self._rows
            while variable not in ancestor.variables:
                ancestor, rows = ancestor._parent, ancestor._rows[rows]
            self.variables[variable] = ancestor.variables[variable].take(rows, axis=-1)
        return self.variables[variable]

    @property
    def scenes(self) -> Array:
        """Each row's scene."""
        if self._parent is None:
            return np.arange(self.size)
        return self._parent.scenes[self._rows]

    def objects(self, selection: Selection = None) -> Value:
        """Return, for each row, all of its scene's objects. A `selection` promises that the caller keeps only those."""
        self.run.selections.add(selection)
        return self.broadcast_from_scenes(self.table.objects)

    def broadcast_from_scenes(self, value: Value) -> Value:
        """Turn a value with an entry for each scene into one with an entry for each row."""
        return value if self._parent is None else value.take(self.scenes, axis=-1)

    def note_unknown(self, value: Array, fact: str, objects: Array | None = None) -> Array:
        """Record `fact` if a value that was read from the table is unknown in any row, and return the value.

        `objects` has the object that each row's fact is about. A value that is wholly known comes back as (rows,).
        """
        if value.ndim == 1:
            return value
        is_unknown = value[0] != value[1]
        if is_unknown.any():
            self.run.unknown_facts.setdefault(fact, -1 if objects is None else int(objects[is_unknown.argmax()]))
            return value
        return value[0]

    def fail(self, row_mask: Array, cause: str, source: str, matches: RaggedArray | None = None) -> None:
        """Record that a premise is false in the marked rows, whose scenes then get no answer. See `Failure`."""
        if not self.is_certain:  # The marked rows may not really be reached.
            self.mark_undecided(row_mask)
        elif row_mask.any():
            match_count = int(matches.lengths(matches.is_certain)[row_mask.argmax()]) if matches else 0
            self.run.failures.append(Failure(self.scenes[row_mask], match_count, cause, source))

    def mark_undecided(self, row_mask: Array) -> None:
        """Record that a premise may be false in the marked rows."""
        if row_mask.any():
            self.run.undecided.append(self.scenes[row_mask])
