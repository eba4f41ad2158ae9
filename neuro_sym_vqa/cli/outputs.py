"""A command's output files: checks that they destroy nothing, a record of those written, and a CSV writer.

The checks run before a command does any work. The record lets a command replace its earlier outputs without
`--overwrite`, while every other file is protected.
"""

import csv
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, Dataset
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.presentation.tables import escape_formula
from neuro_sym_vqa.runtime.progress import escape_unprintable
from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES
from neuro_sym_vqa.storage.atomic_files import atomic_file
from neuro_sym_vqa.storage.files import digest, is_file

_OTHER_FORMATS = {*PICTURE_SUFFIXES, ".csv", ".tsv", ".xlsx", ".xls", ".pdf", ".safetensors", ".pth", ".py"}


def check_format(output: Path | None, *suffixes: str) -> None:
    """Raise `NsvqaError` if the output's suffix promises a well-known format other than one of `suffixes`."""
    if output and output.suffix.lower() in _OTHER_FORMATS - set(suffixes):
        raise NsvqaError(f"{output} would not be a {output.suffix} file. End its name with {' or '.join(suffixes)}.")


def inputs_of(data: Dataset | None, *specs: str) -> Iterator[Path]:
    """Yield the files, other than pictures, that a command reads for `data` and for plugins named as NAME=PATH."""
    if data:
        yield from (data.questions_file, data.root / VOCABULARY_FILE, *data.scene_files)
    for _, source in map(split_spec, specs):
        parts = str(source).split(",") if source else []
        prefixes = (",".join(parts[: end + 1]) for end in range(len(parts)))  # A path may itself contain commas.
        for path in map(Path, {*parts, *prefixes}):
            yield from path.iterdir() if path.is_dir() else [path]
        yield from (Path(part.partition("=")[2]) for part in parts if "=" in part)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None], overwrite: bool) -> None:
    """Raise `NsvqaError` if an output would replace an input or another output.

    Without `overwrite`, also raise if it would replace a file that is neither empty nor an unchanged earlier output.
    """
    named = [output for output in outputs if output]
    places = Counter(output.resolve() for output in named if output.is_file() or not output.exists())
    if duplicates := [place for place, count in places.items() if count > 1]:
        raise NsvqaError(f"Two outputs are both {duplicates[0]}. Give each its own name.")
    existing = {_inode(output): output for output in named if output.is_file()}
    for path in inputs if existing else ():
        if path and is_file(path) and (output := existing.get(_inode(path))):
            raise NsvqaError(f"{output} is one of this command's inputs. Write to another file.")
    if overwrite:
        return
    for output in existing.values():
        if output.stat().st_size and not _is_earlier_output(output):
            raise NsvqaError(
                f"{output} exists, and nsvqa did not write it there, or it was changed since. "
                "Name another file, or pass --overwrite."
            )


def record_output(output: Path) -> None:
    """Record that nsvqa wrote this file, so that a later command may replace it."""
    with suppress(OSError, sqlite3.Error), _open_records() as records:
        if output.is_file():
            records.execute("INSERT OR REPLACE INTO written VALUES (?, ?)", _record_key(output))


def _is_earlier_output(output: Path) -> bool:
    """Return whether nsvqa wrote this file, and it is unchanged."""
    with suppress(OSError, sqlite3.Error), _open_records() as records:
        return bool(
            records.execute("SELECT 1 FROM written WHERE path = ? AND digest = ?", _record_key(output)).fetchone()
        )
    return False


def _record_key(output: Path) -> tuple[bytes, str]:
    """Return an output's path and digest. It is known by both, so a copy elsewhere counts as the user's own file."""
    return os.fsencode(output.resolve()), digest(output)


@contextmanager
def _open_records() -> Iterator[sqlite3.Connection]:
    """Open the database of outputs. A mark inside each file would not fit every format, and would outlast an edit."""
    with closing(sqlite3.connect(user_state_path("nsvqa", ensure_exists=True) / "outputs.sqlite")) as records, records:
        records.execute("CREATE TABLE IF NOT EXISTS written (path BLOB PRIMARY KEY, digest TEXT) WITHOUT ROWID")
        yield records


def _inode(path: Path) -> tuple[int, int]:
    """Return what identifies a file under any of its names: its device and inode."""
    status = path.stat()
    return status.st_dev, status.st_ino


@contextmanager
def csv_rows(path: Path | None, columns: Sequence[str]) -> Iterator[Callable[[Mapping[str, object]], object]]:
    """Open a CSV file, and yield a function that writes one row. Without a path, that function does nothing.

    Text is escaped so that a spreadsheet cannot take it for a formula.
    """
    if path is None:
        yield lambda row: None
        return
    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        yield lambda row: writer.writerow(
            escape_formula(escape_unprintable(cell)) if isinstance(cell, str) else cell
            for cell in map(row.get, columns)
        )
    record_output(path)
