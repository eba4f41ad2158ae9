"""Reading rows from delimited text (CSV, TSV) and Excel workbooks, as people write them by hand."""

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

_MAX_HEADER_LINE = 20  # In delimited text, the header must be among this many first lines.
_CLAUSE_OPENING = re.compile(
    r"(how|what|which|is|are|do|does|not|and|or|but|if|then|except|excluding|other than) \S", re.I
)

Row = tuple[str, dict[str, str]]
"""A row's location for error messages, such as "line 3", and its cells by column."""


class Columns(NamedTuple):
    """The columns to read from a table. Names are in the form that `Columns.name` returns.

    Attributes:
        needed: Groups of alternative names. The header row must have a name from each group.
        others: The optional columns.
        filled: A column that no row may leave empty.
        keeps_all: Whether a row also keeps its unlisted columns and its empty cells.
        advice: What the error tells the user to do if no header row is found.
    """

    needed: tuple[tuple[str, ...], ...]
    others: tuple[str, ...]
    filled: str | None = None
    keeps_all: bool = False
    advice: str = "Add one"

    @staticmethod
    def name(written: str) -> str:
        """Return the standard form of a column's name: "question_id" for "Question ID".

        Args:
            written: The name as the header has it.
        """
        return re.sub(r"[\s_-]+", "_", written.strip().lower())

    @property
    def names(self) -> tuple[str, ...]:
        """The names of all the listed columns, needed or optional."""
        return sum(self.needed, start=self.others)


def text_rows(path: Path, text: str, columns: Columns) -> Iterator[Row]:
    """Yield the rows of delimited text, whose delimiter and header row are detected. `path` is for error messages.

    Raises:
        NsvqaError: If there is no header, or a row is malformed or seems to have an unquoted delimiter in a cell.
    """
    lines = io.StringIO(text, newline=None).readlines()
    start, delimiter, header = _find_header(path, lines, columns)
    # With csv's default limit, one over-long question would stop the whole file from being read.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            number = start + 1 + rows.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ValueError(f"There are more cells than columns. Quote text that has a {delimiter!r} in it")
            if _is_question_split(cells, header, lines[number - 1], delimiter, columns):
                raise ValueError(
                    f"The question seems to go on in the next cell. Quote text that has a {delimiter!r} in it"
                )
            if fields := _row_fields(cells, header, columns):
                yield f"line {number}", fields
    except (csv.Error, ValueError) as error:
        raise NsvqaError(f"{path}, line {start + 1 + rows.line_num}: {error}.") from None


def _is_question_split(cells: Sequence[str], header: list[str], line: str, delimiter: str, columns: Columns) -> bool:
    """Return whether an unquoted delimiter seems to have split the question over two cells.

    Counting the cells does not reveal that if the row also leaves out its last column.
    """
    if delimiter == "\t" or "question" not in header:
        return False
    index = header.index("question")
    if len(cells) < index + 2:
        return False
    question, next_cell = cells[index].strip(), cells[index + 1].strip()
    unquoted = f"{cells[index]}{delimiter}"
    if not (question and next_cell) or unquoted not in line:
        return False
    if next_cell.endswith("?") and len(next_cell) > 1:
        return not question.endswith("?") or header[index + 1] in columns.names
    # In prose a space follows a comma. Between cells, a space follows all of the commas or none.
    is_spaced_like_prose = f"{unquoted} " in line and line.count(f"{delimiter} ") < line.count(delimiter)
    return not question.endswith(("?", ".", "!")) and (is_spaced_like_prose or bool(_CLAUSE_OPENING.match(next_cell)))


def _find_header(path: Path, lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """Return the header's line index, its delimiter and its column names. A title may stand above it."""
    for number, line in enumerate(lines[:_MAX_HEADER_LINE]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            if header := _parse_header(path, cells, columns):
                return number, delimiter, header
    raise _no_header_error(path, columns)


def workbook_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """Yield the rows of every visible sheet that has a header. A formula gives its stored value.

    Raises:
        NsvqaError: If the workbook cannot be read, no sheet has a header, or a row is malformed.
    """
    has_header = False
    for title, rows in _read_sheets(path):
        header = None
        for number, cells in enumerate(rows, 1):
            try:
                if header is None:
                    header = _parse_header(path, cells, columns)
                elif fields := _row_fields(cells, header, columns):
                    yield f"sheet {title}, row {number}", fields
            except ValueError as error:
                raise NsvqaError(f"{path}, sheet {title}, row {number}: {error}.") from None
        has_header |= bool(header)
    if not has_header:
        raise _no_header_error(path, columns)


def _read_sheets(path: Path) -> list[tuple[str, list[list[str]]]]:
    """Return each visible sheet's title, and its rows as text."""
    from openpyxl import load_workbook

    content = io.BytesIO(read_bytes(path))
    try:
        with warnings.catch_warnings(action="ignore"):
            return [
                (sheet.title, [[*map(_cell_text, row)] for row in sheet.values])
                for sheet in load_workbook(content, data_only=True).worksheets
                if sheet.sheet_state == "visible"
            ]
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise NsvqaError(f"{path} is cut off, locked, or not a workbook. Save it again as .xlsx or CSV.") from None


def _cell_text(cell: object) -> str:
    """Return a workbook cell as text. A boolean becomes "yes" or "no", as answers are spelt."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else str(cell)


def _no_header_error(path: Path, columns: Columns) -> NsvqaError:
    names = " and ".join(repr(alternatives[0]) for alternatives in columns.needed)
    return NsvqaError(f"{path} has no header row with the columns {names}. {columns.advice}.")


def _column_names(cells: Iterable[str]) -> list[str]:
    return [*map(Columns.name, cells)]


def _parse_header(path: Path, cells: Iterable[str], columns: Columns) -> list[str] | None:
    """Return the row's column names if it is the header, and otherwise None."""
    header = _column_names(cells)
    if any(set(alternatives).isdisjoint(header) for alternatives in columns.needed):
        return None
    if repeated := [name for name in columns.names if header.count(name) > 1]:
        raise NsvqaError(f"{path} has two columns named {repeated[0]!r}. Remove one.")
    return header


def _row_fields(cells: Sequence[str], header: list[str], columns: Columns) -> dict[str, str]:
    """Return a row's cells by column. An empty row, or a repeat of the header, gives an empty dict."""
    if not any(cell.strip() for cell in cells) or _column_names(cells) == header:
        return {}
    if columns.keeps_all:
        row = enumerate(zip_longest(header, map(str.strip, cells), fillvalue=""), 1)
        return {name or f"column_{number}": cell for number, (name, cell) in row if name or cell}
    named = zip(header, cells, strict=False)
    fields = {name: cell.strip() for name, cell in named if cell.strip() and name in columns.names}
    if columns.filled and columns.filled not in fields:
        raise ValueError(f"The {columns.filled} is empty. Fill it in or remove the row")
    return fields
