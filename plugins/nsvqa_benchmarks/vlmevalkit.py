"""VLMEvalKit's TSV files (Duan et al., 2024).

A row has a question, any options under A, B, ..., and its picture in base64. The cell `image` may instead hold a list
of pictures, or the `index` of another row that has the picture.
"""

import base64
import binascii
import csv
import hashlib
import io
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.toolkit.datasets import Columns, parse_string_list
from nsvqa_benchmarks.catalogue import UNKNOWN, Task, recognise
from nsvqa_benchmarks.harness import Harness
from nsvqa_benchmarks.rows import Row, cell_id, cell_text

_FIRST_ROWS = 20  # in which to look for the header, and then for a picture
_BASE64 = re.compile(r"(?:data:image/\w+;base64,)?([A-Za-z0-9+/\r\n]{65,}={0,2})")


def _records(file: Path, offset: int = 0) -> Iterator[tuple[int, int, list[str]]]:
    """Yield the line number, the offset in bytes and the cells of each record from `offset` on, one at a time."""
    csv.field_size_limit(2**31 - 1)
    position = offset

    def lines() -> Iterator[str]:
        nonlocal position
        with file.open("rb") as content, io.TextIOWrapper(content, encoding="utf-8", newline="") as text:
            content.seek(offset)
            for line in text:
                position += len(line.encode())
                yield line.removeprefix("\ufeff")

    reader = csv.reader(lines(), delimiter="\t")
    start = offset
    try:
        for cells in reader:
            yield reader.line_num, start, cells
            start = position
    except (csv.Error, UnicodeDecodeError, OSError) as error:
        raise NsvqaError(f"Cannot read {file} as UTF-8 TSV: {error}. Fetch it again, or save it as UTF-8.") from None


def _read_table(file: Path) -> tuple[list[str], Iterator[tuple[int, int, dict[str, str]]]]:
    """Return the column names, and the filled rows as `_records` gives them. A title may stand above the header."""
    records = _records(file)
    names = ([*map(Columns.name, cells)] for _, _, cells in islice(records, _FIRST_ROWS))
    header = next(
        (row_names for row_names in names if "question" in row_names and {"image", "image_path"} & {*row_names}), []
    )
    rows = (
        (line, offset, dict(zip_longest(header, cells[: len(header)], fillvalue="")))
        for line, offset, cells in records
        if any(map(str.strip, cells)) and [Columns.name(cell[:100]) for cell in cells] != header
    )
    return header, rows


def _cell_entries(cell: str) -> list[str]:
    """Return what a cell lists, or else the cell itself if it is filled."""
    return parse_string_list(cell) or [*filter(None, [cell_text(cell)])]


class Tables(Harness):
    """VLMEvalKit's TSV files, each of which is a split."""

    def task(self, file: Path) -> Task:
        """Return the benchmark that the file's name stands for."""
        return recognise([file.stem], {})

    def rows(self, file: Path) -> Iterator[Row]:
        """Return the rows, each with its pictures: packed in the row, packed in another row, or in files."""
        header, records = _read_table(file)
        rows: list[Row] = []
        references: dict[int, str] = {}  # for each row that refers to another's picture, that row's `index`
        pictures_by_index = defaultdict[str, set[tuple[str, ...]]](set)
        for line, offset, cells in records:
            where = f"{file}, line {line}"
            index = cell_id(cells.get("index"))
            entries = _cell_entries(cells.pop("image", ""))
            name = f"{file.stem}_{index or f'line_{line}'}"
            if encoded := [match[1] for entry in entries if (match := _BASE64.fullmatch(entry))]:
                if len(encoded) < len(entries) or any(len("".join(text.split())) % 4 for text in encoded):
                    raise NsvqaError(f"{where}: The picture is cut off. Fetch the file again.")
                location = (file, offset, header.index("image"))
                pictures = [self._pack(name, text, *location, number) for number, text in enumerate(encoded)]
                pictures_by_index[index].add(tuple(pictures))
            elif len(entries) == 1 and not re.search(r"\.[A-Za-z]\w*$", entries[0]):
                references[len(rows)] = cell_id(entries[0])
                pictures = []
            else:
                paths = entries or _cell_entries(cells.get("image_path", ""))
                pictures = [self._local_path(file, path) for path in paths] or [self.packed.add(where, name, None)]
            rows.append(Row(where, cells, pictures))
        for position, index in references.items():
            candidates = pictures_by_index[index]
            if len(candidates) != 1:
                advice = (
                    "several rows have that index. Give each its own."
                    if candidates
                    else "there is none. Mend the cell."
                )
                raise NsvqaError(
                    f"{rows[position].where}: 'image' refers to the picture of the row with the index "
                    f"{index[:80]!r}, and {advice}"
                )
            rows[position] = rows[position]._replace(pictures=next(iter(candidates)))
        return iter(rows)

    def _pack(self, name: str, encoded: str, file: Path, offset: int, column: int, number: int) -> str:
        """Note where a picture lies, and return its file name. Rows with the same picture get the same name."""
        key = hashlib.sha256(encoded.encode()).digest()
        name = f"{name}_{number + 1}" if number else name
        return self.packed.add(key, name, partial(self._extract, key, file, offset, column, number))

    def _extract(self, key: bytes, file: Path, offset: int, column: int, number: int) -> None:
        """Decode and save one picture from the record that starts at the byte `offset`."""
        _, _, cells = next(_records(file, offset))
        with suppress(binascii.Error):  # The picture then counts as absent.
            self.packed.save(key, base64.b64decode(_cell_entries(cells[column])[number].rpartition(",")[2]))

    def _local_path(self, file: Path, path: str) -> str:
        """Return a picture's path. VLMEvalKit keeps a table's pictures in images/NAME, beside the table."""
        beside_table = Path("images", file.stem.removesuffix("_local"), path)
        return str(beside_table) if os.path.isfile(file.parent / beside_table) else path  # noqa: PTH113


def _is_table(file: Path) -> bool:
    """Return whether the file is VLMEvalKit's. Any other TSV file may be a plain file of questions or of answers."""
    with suppress(NsvqaError):
        header, rows = _read_table(file)
        if not header or "prediction" in header:
            return False
        if "index" in header and ({"a", "b"} <= {*header} or recognise([file.stem], {}) is not UNKNOWN):
            return True
        entries = (
            entry for _, _, cells in islice(rows, _FIRST_ROWS) for entry in _cell_entries(cells.get("image", ""))
        )
        return any(map(_BASE64.fullmatch, entries))
    return False


def open_tables(root: Path) -> Tables | None:
    """Open the VLMEvalKit files in a folder, or return None if it has none."""
    files = {file.stem: file for file in sorted(root.glob("*.[tT][sS][vV]")) if _is_table(file)}
    return Tables(root, files) if files else None


def open_table(file: Path) -> Tables | None:
    """Open one TSV file, or return None if it is not VLMEvalKit's."""
    return Tables(file.parent, {file.stem: file}) if file.suffix.lower() == ".tsv" and _is_table(file) else None
