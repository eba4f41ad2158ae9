"""Words as small integers, so that a column of them is an array."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from neuro_sym_vqa.logic.values import Array
from neuro_sym_vqa.scene.vocabulary import Vocabulary

Label = tuple[str, ...]
"""All the values that one object has of one attribute, such as ("black", "white")."""

NOTHING, UNKNOWN = 0, 1
"""The codes of an attribute that an object does not have, and of one that nobody has stated."""

_FEW_ROWS = 48  # for which finding the distinct codes would take longer than it saves


def distinct_codes(codes: Array) -> list[int]:
    found: list[int] = np.bincount(codes).nonzero()[0].tolist()
    return found


class Labels:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._meaning = vocabulary.meaning_of
        self.values: list[Label] = [(), ()]
        """By code."""
        self._codes: dict[Label, int] = {(): NOTHING}

    def code(self, label: Label) -> int:
        if label not in self._codes:
            self._codes[label] = len(self.values)
            self.values.append(label)
        return self._codes[label]

    def column(self, labels: Iterable[Label | None]) -> Array:
        """Return the codes of these labels. None is an unknown one."""
        return np.array([UNKNOWN if label is None else self.code(label) for label in labels], np.intp)

    def text(self, code: int) -> str:
        return " and ".join(self.values[code])

    def map(self, function: Callable[..., Any], dtype: type, *columns: Array) -> Array:
        """Return the function's result for each row's codes. It is called once for each combination of them."""
        if len(columns[0]) <= _FEW_ROWS:
            return np.array([*map(function, *(column.tolist() for column in columns))], dtype)
        shape = (len(self.values),) * len(columns)
        combinations, places = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
        codes = (own.tolist() for own in np.unravel_index(combinations, shape))
        return np.array([*map(function, *codes)], dtype)[places]

    def share_a_value(self, first: Array, second: Array) -> Array:
        """Return the truth value of `first == second`: that they have a value in common, in any spelling."""

        def share(one: int, other: int) -> bool:
            if one == other:
                return one > UNKNOWN
            return not {*map(self._meaning, self.values[one])}.isdisjoint(map(self._meaning, self.values[other]))

        surely, least = self.map(share, bool, first, second), np.minimum(first, second)
        return np.stack([surely, surely | (least == UNKNOWN)]) if (least == UNKNOWN).any() else surely
