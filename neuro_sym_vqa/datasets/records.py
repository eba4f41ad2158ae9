"""A file of records in any of the usual containers: JSON, JSON Lines, delimited text, a workbook or Parquet."""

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
from neuro_sym_vqa.storage.files import as_text, read_bytes

_FIRST_LINE = re.compile(rb"\s*([^\r\n]{0,100000})")
_TEXT_OR_NAN = re.compile(rb'("(?:[^"\\\n]++|\\.)*+")|\bNaN\b|-?\bInfinity\b')
_QUOTED = re.compile(r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\"""")
_LIST_OF_TEXTS = re.compile(rf"\[\s*+(?:(?:{_QUOTED.pattern})[\s,]*+)++\]")

Records = Iterator[tuple[str, Any]]
"""Each record, after where it is."""


def read_records(
    path: Path, shape: Any, columns: Columns, lists: tuple[str, ...], whole: Callable[[bytes], Records]
) -> Records:
    """Of the msgspec type `shape`. `whole` reads one JSON document, which may hold them under a key of `lists`."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        return _table(path, workbook_rows(path, columns), shape)
    if suffix == ".parquet":
        return _table(path, _parquet_rows(path), shape)
    content = read_bytes(path)
    first = match[1].strip() if (match := _FIRST_LINE.match(content)) else b""
    if suffix in (".csv", ".tsv") or (suffix in (".txt", ".tab") and not first.startswith((b"{", b"["))):
        return _table(path, text_rows(path, as_text(path, content), columns), shape)
    if b"NaN" in content or b"Infinity" in content:  # JSON has neither, but Python writes them for an empty cell
        content = _TEXT_OR_NAN.sub(lambda found: found[1] or b"null", content)
    a_record = (
        first.startswith(b"{") and first.endswith(b"}") and not any(f'"{key}"'.encode() in first for key in lists)
    )
    if a_record or (suffix in (".jsonl", ".ndjson") and first != b"{" and not first.startswith(b"[")):
        return _json_lines(path, as_text(path, content), shape)
    return whole(content)


def as_list(cell: object) -> list[str]:
    """Return the entries of a list, or of a list of texts as Python, JSON or NumPy write it into a table's cell.

    Anything else has none. VQA's annotations have each answer in an object of its own.
    """
    if isinstance(cell, str) and _LIST_OF_TEXTS.fullmatch(cell.strip()):
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            cell = [ast.literal_eval(quoted) for quoted in _QUOTED.findall(cell)]
    entries = (own.get("answer") if isinstance(own, dict) else own for own in cell) if isinstance(cell, list) else ()
    return ["" if entry is None else str(entry).strip() for entry in entries if not isinstance(entry, list | dict)]


def _parquet_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each row after its place. A picture that lies inside the file is given by its name."""
    table = ParquetTable(path)
    for number, cells in enumerate(table.rows(), 1):
        names = {name: cells[name].get("path") for name in table.binary_columns if isinstance(cells.get(name), dict)}
        yield f"row {number}", {Columns.name(name): value for name, value in (cells | names).items()}


def _json_lines(path: Path, text: str, shape: Any) -> Records:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                yield f"line {number}", msgspec.json.decode(line, type=shape, strict=False)
            except (msgspec.DecodeError, RecursionError) as error:
                raise NsvqaError(f"{path}, line {number}: {error}. Write one JSON object a line.") from None


def _table(path: Path, rows: Iterable[tuple[str, Mapping[str, Any]]], shape: Any) -> Records:
    for place, fields in rows:
        try:
            yield place, msgspec.convert(fields, shape, strict=False)
        except msgspec.ValidationError as error:
            raise NsvqaError(f"{path}, {place}: {error}.") from None
