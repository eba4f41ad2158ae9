"""A table that gives each picture its own rule, such as its prompt or its caption."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from neuro_sym_vqa.checking.rules import Rule, Rules
from neuro_sym_vqa.checking.rules_file import WrittenRule
from neuro_sym_vqa.datasets.picture_names import ByImage, distinct_names
from neuro_sym_vqa.datasets.records import read_records
from neuro_sym_vqa.datasets.tables import Columns
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.storage.files import as_json

NAME = "each picture's own text"
"""What every picture's own rule goes by in the totals."""

_PICTURE, _TEXT = ("image", "file_name", "filename", "picture"), ("text", "rule", "prompt", "caption")
_COLUMNS = Columns((_PICTURE, _TEXT), ())


def _rows(path: Path) -> Iterator[tuple[str, str, str]]:
    """Yield where each row is, its picture and its text."""

    def listed(content: bytes) -> Iterator[tuple[str, Any]]:
        rows = as_json(path, content, list[dict[str, Any]])
        return ((f"record {number}", row) for number, row in enumerate(rows, 1))

    for place, row in read_records(path, dict[str, Any], _COLUMNS, (), listed):
        picture, text = (next((str(row[key]).strip() for key in keys if row.get(key)), "") for keys in _COLUMNS.needed)
        if not (picture and text):
            raise NsvqaError(f"{path}, {place}: It needs an `image` and a `text`. Mend or remove it.")
        yield place, picture, text


class OwnTexts:
    def __init__(self, path: Path, pictures: Sequence[Path], rules: Rules) -> None:
        names = distinct_names([os.fspath(picture.absolute()) for picture in pictures])
        by_name, self._rules = ByImage(zip(names, pictures, strict=True)), rules
        self.texts = defaultdict[Path, list[str]](list)
        for place, image, text in _rows(path):
            if (picture := by_name.get(by_name.name_for(image))) is None:
                raise NsvqaError(f"{path}, {place}: {image} is not one of the pictures, or could be several. Mend it.")
            self.texts[picture].append(text)
        if not self.texts:
            raise NsvqaError(f"{path} has no rows. Give each picture's name and its text.")
        self.rule = lru_cache(maxsize=1 << 10)(self._rule)

    def _rule(self, text: str) -> Rule | str:
        """Return the rule, or why there is none. One caption that cannot be read does not stop the others."""
        try:
            return self._rules.parsed(WrittenRule(text, text))
        except NsvqaError as error:
            return str(error).partition(f"{text!r}: ")[2]
