"""The table of `check --texts`, which gives each picture its own rules, such as its prompt or its caption."""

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

TALLY_NAME = "each picture's own text"
"""The one name under which the totals list all the pictures' own rules."""

_PICTURE_COLUMNS = ("image", "file_name", "filename", "picture")
_TEXT_COLUMNS = ("text", "rule", "prompt", "caption")
_COLUMNS = Columns((_PICTURE_COLUMNS, _TEXT_COLUMNS), ())


def _read_rows(path: Path) -> Iterator[tuple[str, str, str]]:
    """Yield each row's location in the file, its picture's name and its text."""

    def read_json_list(content: bytes) -> Iterator[tuple[str, Any]]:
        rows = as_json(path, content, list[dict[str, Any]])
        return ((f"record {number}", row) for number, row in enumerate(rows, 1))

    for location, row in read_records(path, dict[str, Any], _COLUMNS, (), read_json_list):
        picture = _first_value(row, _PICTURE_COLUMNS)
        text = _first_value(row, _TEXT_COLUMNS)
        if not (picture and text):
            raise NsvqaError(f"{path}, {location}: It needs an `image` and a `text`. Mend or remove it.")
        yield location, picture, text


def _first_value(row: dict[str, Any], columns: Sequence[str]) -> str:
    """Return the text of the first of these columns that the row fills, or ""."""
    return next((str(row[column]).strip() for column in columns if row.get(column)), "")


class PictureRules:
    """Each picture's own texts, which are parsed as rules when they are needed.

    Args:
        path: The table, with a picture's name and a text in each row.
        pictures: The pictures that are being checked.
        rules: The rules whose classes, definitions and zones the texts may use.

    Attributes:
        texts: The texts, by picture.
        parse: Returns a text's `Rule`, or else a message that says why it has none. Results are cached.

    Raises:
        NsvqaError: If the table is empty, or a row is incomplete or does not name exactly one of the pictures.
    """

    def __init__(self, path: Path, pictures: Sequence[Path], rules: Rules) -> None:
        self._rules = rules
        names = distinct_names([os.fspath(picture.absolute()) for picture in pictures])
        pictures_by_name = ByImage(zip(names, pictures, strict=True))
        self.texts = defaultdict[Path, list[str]](list)
        for location, name, text in _read_rows(path):
            picture = pictures_by_name.get(pictures_by_name.name_for(name))
            if picture is None:
                raise NsvqaError(
                    f"{path}, {location}: {name} is not one of the pictures, or could be several. Mend it."
                )
            self.texts[picture].append(text)
        if not self.texts:
            raise NsvqaError(f"{path} has no rows. Give each picture's name and its text.")
        self.parse = lru_cache(maxsize=1 << 10)(self._parse)

    def _parse(self, text: str) -> Rule | str:
        """Return the rule or the error's message, so that one caption that cannot be read does not stop the others."""
        try:
            return self._rules.parse_rule(WrittenRule(text, text))
        except NsvqaError as error:
            return str(error).partition(f"{text!r}: ")[2]  # The message begins by naming the rule.
