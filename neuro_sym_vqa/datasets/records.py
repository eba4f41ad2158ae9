"""One reader for a file of records in any common container: JSON, JSON Lines, delimited text, Excel or Parquet."""

import ast
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from neuro_sym_vqa.datasets.parquet import ParquetTable
from neuro_sym_vqa.datasets.tables import Columns, text_rows, workbook_rows
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.storage.files import decode_text, read_bytes

_FIRST_LINE = re.compile(rb"\s*([^\r\n]{0,100000})")
_STRING_OR_NAN = re.compile(rb'("(?:[^"\\\n]++|\\.)*+")|\bNaN\b|-?\bInfinity\b')
_QUOTED = re.compile(r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\"""")
_LIST_OF_STRINGS = re.compile(rf"\[\s*+(?:(?:{_QUOTED.pattern})[\s,]*+)++\]")

Records = Iterator[tuple[str, Any]]
"""Pairs of a record's location for error messages, such as "line 3", and the record."""


def read_records(
    path: Path, shape: Any, columns: Columns, lists: tuple[str, ...], whole: Callable[[bytes], Records]
) -> Records:
    """Read a file of records, telling its container from its suffix and its first line.

    Args:
        path: The file.
        shape: The msgspec type that each record is converted to.
        columns: The columns to read, if the file is delimited text or a workbook.
        lists: The keys under which a JSON document may hold its list of records. They tell a document that is written
            on one line from a line of JSON Lines.
        whole: The function that gets the records from the file's bytes, if it is a single JSON document.

    Returns:
        An iterator of pairs: a record's location, such as "line 3", and the record.

    Raises:
        NsvqaError: If the file cannot be read, or a record does not fit `shape`.
    """
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        return _convert_rows(path, workbook_rows(path, columns), shape)
    if suffix == ".parquet":
        return _convert_rows(path, _parquet_rows(path), shape)
    content = read_bytes(path)
    match = _FIRST_LINE.match(content)
    first_line = match[1].strip() if match else b""
    if suffix in (".csv", ".tsv") or (suffix in (".txt", ".tab") and not first_line.startswith((b"{", b"["))):
        return _convert_rows(path, text_rows(path, decode_text(path, content), columns), shape)
    if b"NaN" in content or b"Infinity" in content:  # JSON has neither, but Python writes them for an empty cell.
        content = _STRING_OR_NAN.sub(lambda token: token[1] or b"null", content)
    if _is_json_lines(first_line, suffix, lists):
        return _json_lines(path, decode_text(path, content), shape)
    return whole(content)


def _is_json_lines(first_line: bytes, suffix: str, list_keys: tuple[str, ...]) -> bool:
    """Return whether JSON content has a record on each line. The first line counts, as the suffix may be wrong."""
    is_object = first_line.startswith(b"{") and first_line.endswith(b"}")
    if is_object and not any(f'"{key}"'.encode() in first_line for key in list_keys):
        return True
    opens_document = first_line == b"{" or first_line.startswith(b"[")
    return suffix in (".jsonl", ".ndjson") and not opens_document


def parse_string_list(cell: object) -> list[str]:
    """Return a list's entries as strings, or an empty list for a value that is no list.

    The list may be text in a table's cell, as Python, JSON or NumPy write it: "['red' 'blue']". An entry that is
    a dict gives its "answer", as in VQA's annotations.
    """
    if isinstance(cell, str) and _LIST_OF_STRINGS.fullmatch(cell.strip()):
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            cell = [ast.literal_eval(quoted) for quoted in _QUOTED.findall(cell)]
    if not isinstance(cell, list):
        return []
    entries = (item.get("answer") if isinstance(item, dict) else item for item in cell)
    return ["" if entry is None else str(entry).strip() for entry in entries if not isinstance(entry, list | dict)]


def _parquet_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each row's location and its cells by column. An embedded picture is replaced by its file name."""
    table = ParquetTable(path)
    for number, cells in enumerate(table.rows(), 1):
        names = {name: cells[name].get("path") for name in table.binary_columns if isinstance(cells.get(name), dict)}
        yield f"row {number}", {Columns.name(name): value for name, value in (cells | names).items()}


def _json_lines(path: Path, text: str, shape: Any) -> Records:
    """Yield the location and the decoded record of each line that is not blank."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                yield f"line {number}", msgspec.json.decode(line, type=shape, strict=False)
            except (msgspec.DecodeError, RecursionError) as error:
                raise NsvqaError(f"{path}, line {number}: {error}. Write one JSON object a line.") from None


def _convert_rows(path: Path, rows: Iterable[tuple[str, Mapping[str, Any]]], shape: Any) -> Records:
    """Yield each row's location, and its cells converted to the type `shape`."""
    for location, fields in rows:
        try:
            yield location, msgspec.convert(fields, shape, strict=False)
        except msgspec.ValidationError as error:
            raise NsvqaError(f"{path}, {location}: {error}.") from None
