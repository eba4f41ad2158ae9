"""`Results`, a program's value for each of a table's scenes, and the formatting of values as answers."""

from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.logic.frames import RunState
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.primitives import join_words
from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, Value, high, low
from neuro_sym_vqa.scene.objects import NAME


class Results(NamedTuple):
    """A value for each of a table's scenes, with what was recorded while it was computed."""

    run: RunState
    type: Type
    value: Value

    def _scene_mask(self, index_arrays: list[Array]) -> Array:
        """Return a mask of the scenes that are in any of the arrays."""
        mask = np.zeros(self.run.table.size, bool)
        for scenes in index_arrays:
            mask[scenes] = True
        return mask

    @property
    def failed(self) -> Array:
        """A mask of the scenes in which a premise is false."""
        return self._scene_mask([failure.scenes for failure in self.run.failures])

    @property
    def undecided(self) -> Array:
        """A mask of the scenes in which it is unknown whether a premise holds."""
        return self._scene_mask(self.run.undecided)

    @property
    def known(self) -> Array:
        """A mask of the scenes that have an answer: every premise holds, and no unknown fact matters."""
        value = self.value
        values = value.values if isinstance(value, RaggedArray) else value
        is_unknown = values == UNKNOWN if self.type.item is Type.TEXT else low(values) != high(values)
        if isinstance(value, RaggedArray):
            is_unknown |= ~low(value.membership) | (False if value.is_crowd is None else value.is_crowd)
            is_unknown = value.lengths(is_unknown) > 0
        elif self.type is Type.NUMBER:
            is_unknown |= np.isnan(low(values))
        elif self.type is Type.TEXT:
            is_unknown |= values == NOTHING
        return ~(is_unknown | self.failed | self.undecided)

    def unchecked_answer(self) -> str | None:
        """Return the answer for a table of one scene whose premises are known to hold, or None if it is unknown."""
        value = self.value
        if isinstance(value, RaggedArray) or value.ndim > 1 or self.type is Type.OBJECT:
            return self.answers()[0]
        if self.type is Type.TEXT:
            return self.run.table.labels.text(value[0]) or None
        is_nan = value[0] != value[0]
        return None if is_nan else format_answer(value.item())

    def answer(self) -> str | None:
        """Return the answer for a table of one scene, or None if it has none."""
        return None if self.run.failures or self.run.undecided else self.unchecked_answer()

    def answers(self) -> list[str | None]:
        """Return each scene's answer as text, or None for a scene that has none."""
        value = self.value
        if isinstance(value, RaggedArray):
            item_texts = _format_values(self.run.table, self.type.item, value.values)
            separator = None if self.type.item in (Type.TEXT, Type.OBJECT) else ", "
            ends = value.lengths().cumsum().tolist()
            spans = zip([0, *ends], ends, strict=False)
            texts = [join_words(item_texts[start:end], separator) or "none" for start, end in spans]
        else:
            texts = _format_values(self.run.table, self.type.item, value)
        return [text if is_known else None for text, is_known in zip(texts, self.known.tolist(), strict=True)]


def _format_values(table: Table, kind: Type, values: Array) -> list[str]:
    """Return each value as text. An object is given by its name."""
    if kind is Type.OBJECT:
        return _format_values(table, Type.TEXT, table.attribute(NAME)[values])
    if kind is Type.TEXT:
        return [table.labels.text(code) or "none" for code in values.tolist()]
    return [*map(format_answer, low(values).tolist())]


def format_answer(result: object) -> str:
    """Format a value: "yes" or "no", or a number with at most four decimals (four significant digits if it is tiny)."""
    if isinstance(result, bool):
        return "yes" if result else "no"
    if isinstance(result, float):
        if 1e-9 < abs(result) < 1e-3:
            return f"{result:.4g}"
        rounded = round(result, 4) + 0  # Adding 0 turns -0.0 into 0.0.
        return f"{rounded:.4f}".rstrip("0").rstrip(".")
    return str(result)
