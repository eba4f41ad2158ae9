"""Dictionary encoding of labels: each distinct label gets a small integer code, so that a column is an array."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from neuro_sym_vqa.logic.values import Array
from neuro_sym_vqa.scene.vocabulary import Vocabulary

Label = tuple[str, ...]
"""All the values that one object has of one attribute, such as ("black", "white")."""

NOTHING = 0
"""The code of an attribute that an object is known not to have."""
UNKNOWN = 1
"""The code of an attribute whose value nobody has stated. Every real label has a greater code."""

_FEW_ROWS = 48  # Up to this many, finding the distinct codes takes longer than it saves.


def distinct_codes(codes: Array) -> list[int]:
    """Return each code that occurs, in ascending order."""
    distinct: list[int] = np.bincount(codes).nonzero()[0].tolist()
    return distinct


class Labels:
    """One table's mapping between labels and codes. It grows as new labels are encoded."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._meaning = vocabulary.meaning_of
        self.values: list[Label] = [(), ()]
        """The label of each code."""
        self._codes: dict[Label, int] = {(): NOTHING}

    def code(self, label: Label) -> int:
        """Return a label's code, and assign one if the label is new."""
        if label not in self._codes:
            self._codes[label] = len(self.values)
            self.values.append(label)
        return self._codes[label]

    def column(self, labels: Iterable[Label | None]) -> Array:
        """Return the codes of these labels. None stands for an unknown label."""
        return np.array([UNKNOWN if label is None else self.code(label) for label in labels], np.intp)

    def text(self, code: int) -> str:
        """Return a code's label as text, such as "black and white". It is empty for `NOTHING` and `UNKNOWN`."""
        return " and ".join(self.values[code])

    def map(self, function: Callable[..., Any], dtype: type, *columns: Array) -> Array:
        """Return `function(*codes)` for each row. For long columns, it is called once for each distinct combination."""
        if len(columns[0]) <= _FEW_ROWS:
            return np.array([*map(function, *(column.tolist() for column in columns))], dtype)
        shape = (len(self.values),) * len(columns)
        combinations, inverse = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
        distinct_columns = (column.tolist() for column in np.unravel_index(combinations, shape))
        return np.array([*map(function, *distinct_columns)], dtype)[inverse]

    def have_common_value(self, first: Array, second: Array) -> Array:
        """Return for each row the truth value that the two labels have a value in common. Synonyms count."""

        def intersect(first_code: int, second_code: int) -> bool:
            if first_code == second_code:
                return first_code > UNKNOWN
            meanings = {*map(self._meaning, self.values[first_code])}
            return not meanings.isdisjoint(map(self._meaning, self.values[second_code]))

        certainly = self.map(intersect, bool, first, second)
        is_unknown = np.minimum(first, second) == UNKNOWN  # If either has no value, they have none in common.
        return np.stack([certainly, certainly | is_unknown]) if is_unknown.any() else certainly
