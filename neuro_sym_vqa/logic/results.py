"""A program's value for each of a table's scenes, and that value in words."""

from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.logic.frames import Run
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.primitives import in_words
from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.values import Array, Items, Type, Value, high, low
from neuro_sym_vqa.scene.objects import NAME


class Results(NamedTuple):
    """A value for each of a table's scenes."""

    run: Run
    type: Type
    value: Value

    def _marked(self, scenes: list[Array]) -> Array:
        marks = np.zeros(self.run.table.size, bool)
        for own in scenes:
            marks[own] = True
        return marks

    @property
    def failed(self) -> Array:
        """Marks the scenes in which a premise is false."""
        return self._marked([failure.scenes for failure in self.run.failures])

    @property
    def undecided(self) -> Array:
        """Marks the scenes in which it is unknown whether a premise holds."""
        return self._marked(self.run.undecided)

    @property
    def known(self) -> Array:
        """Marks the scenes that have an answer: every premise holds, and no unknown fact matters."""
        value = self.value
        values = value.values if isinstance(value, Items) else value
        is_unknown = values == UNKNOWN if self.type.item is Type.TEXT else low(values) != high(values)
        if isinstance(value, Items):
            is_unknown |= ~low(value.membership) | (False if value.many is None else value.many)
            is_unknown = value.lengths(is_unknown) > 0
        elif self.type is Type.NUMBER:
            is_unknown |= np.isnan(low(values))
        elif self.type is Type.TEXT:
            is_unknown |= values == NOTHING
        return ~(is_unknown | self.failed | self.undecided)

    def only_answer(self) -> str | None:
        """Return the answer for a table of one scene, whose premises hold."""
        value = self.value
        if isinstance(value, Items) or value.ndim > 1 or self.type is Type.OBJECT:
            return self.answers()[0]
        if self.type is Type.TEXT:
            return self.run.table.labels.text(value[0]) or None
        return None if value[0] != value[0] else as_answer(value.item())

    def answer(self) -> str | None:
        """Return the answer for a table of one scene, or None if it has none."""
        return None if self.run.failures or self.run.undecided else self.only_answer()

    def answers(self) -> list[str | None]:
        """Return each scene's answer in words, or None if it has none."""
        value = self.value
        words = _in_words(self.run.table, self.type.item, value.values if isinstance(value, Items) else value)
        if isinstance(value, Items):
            separator = None if self.type.item in (Type.TEXT, Type.OBJECT) else ", "
            ends = value.lengths().cumsum().tolist()
            words = [
                in_words(words[start:end], separator) or "none" for start, end in zip([0, *ends], ends, strict=False)
            ]
        return [word if is_known else None for word, is_known in zip(words, self.known.tolist(), strict=True)]


def _in_words(table: Table, kind: Type, values: Array) -> list[str]:
    if kind is Type.OBJECT:
        kind, values = Type.TEXT, table.attribute(NAME)[values]
    if kind is Type.TEXT:
        return [table.labels.text(code) or "none" for code in values.tolist()]
    return [*map(as_answer, low(values).tolist())]


def as_answer(result: object) -> str:
    """Return a truth value as "yes" or "no", and a number with four decimals at most, or four digits if it is tiny."""
    if isinstance(result, bool):
        return "yes" if result else "no"
    if isinstance(result, float):
        is_tiny = 1e-9 < abs(result) < 1e-3
        return f"{result:.4g}" if is_tiny else f"{round(result, 4) + 0:.4f}".rstrip("0").rstrip(".")
    return str(result)
