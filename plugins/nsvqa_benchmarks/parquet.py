"""The Parquet files that lmms-eval downloads (Zhang et al., 2024), with their pictures inside.

Reading the questions leaves the pictures' bytes on disk. GQA has its pictures in files of their own.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from neuro_sym_vqa import NsvqaError, Question
from neuro_sym_vqa.toolkit.datasets import Columns, ParquetTable
from nsvqa_benchmarks import pope, vqa
from nsvqa_benchmarks.catalogue import MMMU, POPE, VQA_V2, Task, recognise
from nsvqa_benchmarks.harness import Harness
from nsvqa_benchmarks.rows import Row, cell_id
from nsvqa_benchmarks.shards import expected_shards, find_shards, is_shard, names_of, snapshot, split_name

_PICTURE_COLUMN = re.compile(r"images?|decoded_image|image_?\d+")
_VAL_FALLBACKS = ("val", "validation", "val2014", "testdev", "dev", "test")
_GQA_COLUMNS = ("id", "imageId", "question", "answer", "types")
_UNPACK_GROWTH = 128  # Each time that a row group is read again, this many times more of its pictures are unpacked.

_RowGroup = tuple[Path, int]
"""A file, and a row group in it."""


def _picture_columns(table: ParquetTable) -> list[str]:
    """Return the columns that hold pictures, with image_2 before image_10."""
    columns = [name for name in table.binary_columns if _PICTURE_COLUMN.fullmatch(Columns.name(name))]
    return sorted(columns, key=lambda name: (len(name), name))


def _pictures(cells: Mapping[str, Any], columns: Sequence[str]) -> list[Any]:
    """Return a row's pictures in order. Each is bytes, or a dictionary that has `bytes` and `path`."""
    pictures = []
    for name in columns:
        cell = cells.get(name, b"")
        pictures += cell if isinstance(cell, list) else [cell]
    return [picture for picture in pictures if picture is not None]


def _normalize_columns(cells: Mapping[str, Any]) -> dict[str, Any]:
    """Return a row's cells under their normalised column names."""
    return {Columns.name(name): value for name, value in cells.items()}


class Shards(Harness):
    """A benchmark in lmms-eval's Parquet files. A split has one or more shards, and `files` has the first."""

    def __init__(self, root: Path, shards: Mapping[str, list[Path]]) -> None:
        self._shards = {files[0]: files for files in shards.values()}
        self._tasks: dict[Path, Task] = {}
        self._packed_in = defaultdict[_RowGroup, dict[tuple[int, int], Hashable]](dict)
        """For each row group, its pictures' keys by their row and their number in the row."""
        self._read_counts = Counter[_RowGroup]()
        super().__init__(root, {split: files[0] for split, files in shards.items()})
        self._parts = self._parts_of_pope()
        self.files = {**self.files, **self._parts}
        self.splits = sorted(self.files)

    def _parts_of_pope(self) -> dict[str, Path]:
        """Return splits for POPE's three parts, where one split has them all."""
        file = self.files.get("test") or (next(iter(self._shards)) if len(self._shards) == 1 else None)
        with suppress(NsvqaError):
            if file and self.task(file) is POPE:
                return {part: file for part in pope.PARTS if not self._splits_named(part)}
        return {}

    def _splits_named(self, name: str) -> list[str]:
        """Return the splits of this name, in any configuration."""
        return [split for split in self.splits if split.rpartition("/")[2] == name]

    def split_for(self, name: str) -> str | None:
        """Return the split that `name` means. "CONFIG/" may be left out where only one configuration has that split."""
        normalized = re.sub("_balanced|_instructions", "", name).replace("test-dev", "testdev")
        config, _, bare_split = normalized.rpartition("/")
        for candidate in _VAL_FALLBACKS if bare_split == "val" else [bare_split]:
            full_name = f"{config}/{candidate}".lstrip("/")
            if full_name in self.splits:
                return full_name
            matches = [] if config else self._splits_named(candidate)
            if matches:
                return matches[0] if len(matches) == 1 else None
        if name in self.splits:
            return name
        whole_splits = [split for split in self.splits if split not in self._parts]
        return whole_splits[0] if name == "val" and len(whole_splits) == 1 else None

    def of_split(self, split: str, questions: list[Question]) -> list[Question]:
        """Return the questions, or only those of one part if the split is a part of POPE."""
        if split not in self._parts:
            return questions
        if not (part_questions := [question for question in questions if (question.labels or {}).get("part") == split]):
            raise NsvqaError(f"{self.origin(self.files[split])} has no question of POPE's part {split}. Check --split.")
        return part_questions

    def origin(self, file: Path) -> str:
        """Return the name by which results cite a split's files."""
        count = len(self._shards.get(file, [file]))
        return file.name if count == 1 else f"{count} files, from {file.name} on"

    def caveats(self, split: str) -> list[str]:
        """Return a warning if some of the split's shards are missing."""
        files = self._shards[self.files[split]]
        expected = expected_shards(files)
        return [f"This covers only {len(files)} of the split's {expected} files."] if len(files) < expected else []

    def padding(self, split: str) -> Iterable[Question]:
        """Return the test questions, which a submission for VQA v2's test-dev must list too. Other splits have none."""
        if split.rpartition("/")[2] != "testdev" or self.task(self.files[split]) is not VQA_V2:
            return ()
        test = self.files.get(split.removesuffix("dev"))
        if not test or len(self._shards[test]) < expected_shards(self._shards[test]):
            raise NsvqaError(f"{vqa.NEEDS_TEST} Download the split test too, and pass the folder as --data.")
        return self.read(test)

    def task(self, file: Path) -> Task:
        """Return the benchmark that the file holds."""
        if file not in self._tasks:
            self._tasks[file] = _recognise(file)
        return self._tasks[file]

    def rows(self, file: Path) -> Iterator[Row]:
        """Return the rows of all the shards of the split that starts with `file`."""
        task, shards = self.task(file), self._shards[file]
        if len(shards) > expected_shards(shards):
            raise NsvqaError(
                f"{file.parent} has more files of this split than their names count. Remove the stale ones."
            )
        if _picture_columns(ParquetTable(file)):
            return self._rows_with_pictures(shards, task.picture_id)
        return self._rows_without_pictures(shards)

    def _rows_without_pictures(self, shards: Sequence[Path]) -> Iterator[Row]:
        """Yield GQA's rows, whose `imageId` is the `id` of a picture in another file."""
        pictures = {
            cell_id(row.cells["id"]): row.pictures for row in self._rows_with_pictures(_picture_files(shards[0]), "id")
        }
        for file in shards:
            for number, cells in enumerate(map(_normalize_columns, ParquetTable(file).rows(_GQA_COLUMNS)), 1):
                name = cell_id(cells["imageid"])
                yield Row(f"{file}, row {number}", cells, pictures.get(name) or [f"{name}.jpg"])

    def _rows_with_pictures(self, shards: Sequence[Path], picture_id: str | None) -> Iterator[Row]:
        """Yield the rows, and record where each picture lies. Rows with the same `picture_id` have one picture."""
        count = 0
        for file in shards:
            table = ParquetTable(file)
            rows_before = count
            columns = _picture_columns(table)
            for group in range(table.row_groups):
                for row, cells in enumerate(table.rows(group=group)):
                    normalized_cells = _normalize_columns(cells)
                    pictures = _pictures(cells, columns)
                    shared_id = cell_id(normalized_cells.get(picture_id or "")) if len(pictures) == 1 else ""
                    name = shared_id or f"{split_name(file)}_{count}"
                    names = []
                    for number, picture in enumerate(pictures):
                        path = picture.get("path") if isinstance(picture, dict) else None
                        key = (shards[0], shared_id, path) if shared_id else (file, count, number)
                        self._packed_in[file, group][row, number] = key
                        extractor = partial(self._extract, (file, group), row)
                        names.append(self.packed.add(key, f"{name}_{number + 1}" if number else name, extractor))
                    count += 1
                    if not names:  # The row has no picture, so it gets a name that stays absent.
                        names.append(self.packed.add((file, count), name, None))
                    yield Row(f"{file}, row {count - rows_before}", normalized_cells, names)

    def _extract(self, row_group: _RowGroup, wanted_row: int) -> None:
        """Unpack the pictures of the row `wanted`, and of its neighbours if the row group has been read before.

        A row group can only be read from its start. So a report's few pictures cost little disk, and a run over all
        of them reads each group only two or three times.
        """
        file, group = row_group
        radius = _UNPACK_GROWTH ** self._read_counts[row_group] - 1
        self._read_counts[row_group] += 1
        table = ParquetTable(file)
        columns = _picture_columns(table)
        rows = enumerate(table.rows_with_bytes(columns, group))
        for row, cells in islice(rows, max(0, wanted_row - radius), min(wanted_row + radius + 1, sys.maxsize)):
            for number, picture in enumerate(_pictures(cells, columns)):
                content = picture.get("bytes") if isinstance(picture, dict) else picture
                if content:
                    self.packed.save(self._packed_in[row_group][row, number], content)


def _recognise(file: Path) -> Task:
    """Return the benchmark that a file holds, from its columns, its first row and its path."""
    table = ParquetTable(file)
    return recognise(names_of(file), _normalize_columns(dict.fromkeys(table.columns) | next(table.rows(), {})))


def _picture_files(questions: Path) -> list[Path]:
    """Return the files that have GQA's pictures for this file of its questions."""
    folder = questions.absolute().parent
    picture_folder = folder.with_name(folder.name.replace("_instructions", "_images")) if folder.name else folder
    tables = map(ParquetTable, sorted(picture_folder.glob("*.parquet")))
    return [t.path for t in tables if _picture_columns(t) and "id" in t.columns and "question" not in t.columns]


def _holds_questions(file: Path) -> bool:
    """Return whether the file has questions with their pictures. A damaged shard may, and is named when it is read."""
    try:
        table = ParquetTable(file)
    except NsvqaError:
        return is_shard(file) and not file.parent.name.endswith("_images")
    columns = {*map(Columns.name, table.columns)}
    return "question" in columns and bool(_picture_columns(table) or "imageId" in table.columns)


def _qualified_split(config: str, split: str, files: Sequence[Path]) -> str:
    """Return nsvqa's name for a configuration's split."""
    if config.endswith("_instructions"):  # GQA's splits are named as in its own download.
        return re.sub("_balanced|_instructions", "", config)
    with suppress(NsvqaError):
        if config and _recognise(files[0]) is MMMU:  # Its 30 subjects are one benchmark.
            return split
    return f"{config}/{split}" if config else split


def open_shards(root: Path) -> Shards | None:
    """Open a folder of Parquet files, or a data set in the hub's cache. Return None if it has no questions."""
    root = snapshot(root)
    splits = defaultdict[str, list[Path]](list)
    for (config, split), files in find_shards(root).items():
        if _holds_questions(files[0]):
            splits[_qualified_split(config, split, files)] += files
    return Shards(root, splits) if splits else None


def open_shard(file: Path) -> Shards | None:
    """Open one Parquet file as a split, or return None if it is not of this format."""
    is_ours = file.suffix.lower() == ".parquet" and _holds_questions(file)
    return Shards(file.parent, {split_name(file): [file]}) if is_ours else None
