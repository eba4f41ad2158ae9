"""Records in a table: delimited text, or an Excel workbook."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.storage.files import read_bytes

_TITLE_ROWS = 20
_CLAUSE = re.compile(r"(how|what|which|is|are|do|does|not|and|or|but|if|then|except|excluding|other than) \S", re.I)

Row = tuple[str, dict[str, str]]
"""Where a row is, and its cells by column."""


class Columns(NamedTuple):
    """What a table is read for."""

    needed: tuple[tuple[str, ...], ...]
    """Its header has a name from each of these."""
    others: tuple[str, ...]
    filled: str | None = None
    """The column that no row may leave empty."""
    keeps_all: bool = False
    """A row also has its other columns, and its empty cells."""
    advice: str = "Add one"
    """For a table that has no such header."""

    @staticmethod
    def name(written: str) -> str:
        """A column's name in any spelling: "Question ID" is "question_id"."""
        return re.sub(r"[\s_-]+", "_", written.strip().lower())

    @property
    def names(self) -> tuple[str, ...]:
        return sum(self.needed, self.others)


def text_rows(path: Path, text: str, columns: Columns) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    start, delimiter, header = _find_header(path, lines, columns)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # an over-long question costs only its own row
    rows = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            number = start + 1 + rows.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ValueError(f"There are more cells than columns. Quote text that has a {delimiter!r} in it")
            if (
                delimiter != "\t"
                and "question" in header
                and _is_cut(cells, header, lines[number - 1], delimiter, columns)
            ):
                raise ValueError(
                    f"The question seems to go on in the next cell. Quote text that has a {delimiter!r} in it"
                )
            if fields := _fields(cells, header, columns):
                yield f"line {number}", fields
    except (csv.Error, ValueError) as error:
        raise NsvqaError(f"{path}, line {start + 1 + rows.line_num}: {error}.") from None


def _is_cut(cells: Sequence[str], header: list[str], line: str, delimiter: str, columns: Columns) -> bool:
    """Whether a comma in the question took the place of a cell that the row leaves out."""
    question, rest = (*cells, *[""] * (len(header) + 1))[header.index("question") :][:2]
    if not (question.strip() and rest.strip()) or f"{question}{delimiter}" not in line:  # it was quoted
        return False
    if rest.strip().endswith("?") and len(rest.strip()) > 1:
        return not question.strip().endswith("?") or header[header.index("question") + 1] in columns.names
    # In prose a space follows a comma. Between cells it follows all of them or none.
    as_prose = f"{question}{delimiter} " in line and line.count(f"{delimiter} ") < line.count(delimiter)
    return not question.strip().endswith(("?", ".", "!")) and (as_prose or bool(_CLAUSE.match(rest.strip())))


def _find_header(path: Path, lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The header's line, the delimiter that it uses and its column names. A title may stand above it."""
    for number, line in enumerate(lines[:_TITLE_ROWS]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            if header := _header(path, cells, columns):
                return number, delimiter, header
    raise _no_header(path, columns)


def workbook_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """The rows of every sheet that has a header. A formula gives its stored value."""
    found = False
    for title, rows in _sheets(path):
        header = None
        for number, cells in enumerate(rows, 1):
            try:
                if header is None:
                    header = _header(path, cells, columns)
                elif fields := _fields(cells, header, columns):
                    yield f"sheet {title}, row {number}", fields
            except ValueError as error:
                raise NsvqaError(f"{path}, sheet {title}, row {number}: {error}.") from None
        found |= bool(header)
    if not found:
        raise _no_header(path, columns)


def _sheets(path: Path) -> list[tuple[str, list[list[str]]]]:
    from openpyxl import load_workbook

    content = io.BytesIO(read_bytes(path))
    try:
        with warnings.catch_warnings(action="ignore"):
            return [
                (sheet.title, [[*map(_as_typed, row)] for row in sheet.values])
                for sheet in load_workbook(content, data_only=True).worksheets
                if sheet.sheet_state == "visible"
            ]
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise NsvqaError(f"{path} is cut off, locked, or not a workbook. Save it again as .xlsx or CSV.") from None


def _as_typed(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else str(cell)


def _no_header(path: Path, columns: Columns) -> NsvqaError:
    names = " and ".join(repr(names[0]) for names in columns.needed)
    return NsvqaError(f"{path} has no header row with the columns {names}. {columns.advice}.")


def _names(cells: Iterable[str]) -> list[str]:
    return [*map(Columns.name, cells)]


def _header(path: Path, cells: Iterable[str], columns: Columns) -> list[str] | None:
    header = _names(cells)
    if any(set(names).isdisjoint(header) for names in columns.needed):
        return None
    if twice := [name for name in columns.names if header.count(name) > 1]:
        raise NsvqaError(f"{path} has two columns named {twice[0]!r}. Remove one.")
    return header


def _fields(cells: Sequence[str], header: list[str], columns: Columns) -> dict[str, str]:
    """Nothing for an empty row, or for the header again."""
    if not any(cell.strip() for cell in cells) or _names(cells) == header:
        return {}
    if columns.keeps_all:
        row = enumerate(zip_longest(header, map(str.strip, cells), fillvalue=""), 1)
        return {name or f"column_{number}": cell for number, (name, cell) in row if name or cell}
    named = zip(header, cells, strict=False)
    fields = {name: cell.strip() for name, cell in named if cell.strip() and name in columns.names}
    if columns.filled and columns.filled not in fields:
        raise ValueError(f"The {columns.filled} is empty. Fill it in or remove the row")
    return fields
