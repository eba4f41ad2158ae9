"""Checking where a command is about to write, before it does any work."""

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
from neuro_sym_vqa.presentation.tables import as_cell
from neuro_sym_vqa.runtime.progress import plain
from neuro_sym_vqa.scene.pictures import PICTURE_SUFFIXES
from neuro_sym_vqa.storage.atomic_files import replacing
from neuro_sym_vqa.storage.files import digest, is_file

_OTHER_FORMATS = {*PICTURE_SUFFIXES, ".csv", ".tsv", ".xlsx", ".xls", ".pdf", ".safetensors", ".pth", ".py"}


def check_format(output: Path | None, *suffixes: str) -> None:
    """A name must not promise another format than the file will have."""
    if output and output.suffix.lower() in _OTHER_FORMATS - set(suffixes):
        raise NsvqaError(f"{output} would not be a {output.suffix} file. End its name with {' or '.join(suffixes)}.")


def inputs_of(data: Dataset | None, *specs: str) -> Iterator[Path]:
    """The files, other than pictures, that a command reads for `data` and for plugins named as NAME=PATH."""
    if data:
        yield from (data.questions_file, data.root / VOCABULARY_FILE, *data.scene_files)
    for _, source in map(split_spec, specs):
        parts = str(source).split(",") if source else []
        for path in map(Path, {*parts, *(",".join(parts[: end + 1]) for end in range(len(parts)))}):
            yield from path.iterdir() if path.is_dir() else [path]
        yield from (Path(part.partition("=")[2]) for part in parts if "=" in part)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None], overwrite: bool) -> None:
    """An output never replaces an input or another output. Without `overwrite`, it replaces only an earlier output."""
    named = [output for output in outputs if output]
    places = Counter(output.resolve() for output in named if output.is_file() or not output.exists())
    if twice := [place for place, count in places.items() if count > 1]:
        raise NsvqaError(f"Two outputs are both {twice[0]}. Give each its own name.")
    existing = {_inode(output): output for output in named if output.is_file()}
    for path in inputs if existing else ():
        if path and is_file(path) and (output := existing.get(_inode(path))):
            raise NsvqaError(f"{output} is one of this command's inputs. Write to another file.")
    for output in () if overwrite else existing.values():
        if output.stat().st_size and not _was_written(output):
            raise NsvqaError(
                f"{output} exists, and nsvqa did not write it there, or it was changed since. "
                "Name another file, or pass --overwrite."
            )


def record_output(output: Path) -> None:
    """Lets a later command replace it."""
    with suppress(OSError, sqlite3.Error), _records() as records:
        if output.is_file():
            records.execute("INSERT OR REPLACE INTO written VALUES (?, ?)", _entry(output))


def _was_written(output: Path) -> bool:
    with suppress(OSError, sqlite3.Error), _records() as records:
        return bool(records.execute("SELECT 1 FROM written WHERE path = ? AND digest = ?", _entry(output)).fetchone())
    return False


def _entry(output: Path) -> tuple[bytes, str]:
    """An output is known by its place and its content, so a copy of it elsewhere is the user's own file."""
    return os.fsencode(output.resolve()), digest(output)


@contextmanager
def _records() -> Iterator[sqlite3.Connection]:
    """Open the list of outputs. A mark inside each would not fit every format, and would outlast an edit."""
    with closing(sqlite3.connect(user_state_path("nsvqa", ensure_exists=True) / "outputs.sqlite")) as records, records:
        records.execute("CREATE TABLE IF NOT EXISTS written (path BLOB PRIMARY KEY, digest TEXT) WITHOUT ROWID")
        yield records


def _inode(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


@contextmanager
def csv_rows(path: Path | None, columns: Sequence[str]) -> Iterator[Callable[[Mapping[str, object]], object]]:
    """Yield a function that writes one row, whose text stays text. Without a path, it writes nothing."""
    if path is None:
        yield lambda row: None
        return
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        (writer := csv.writer(file)).writerow(columns)
        yield lambda row: writer.writerow(
            as_cell(plain(cell)) if isinstance(cell, str) else cell for cell in map(row.get, columns)
        )
    record_output(path)
