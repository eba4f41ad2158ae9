"""The base class of these formats, and helpers that read their JSON files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from neuro_sym_vqa import Folder, NsvqaError, Question, Vocabulary
from neuro_sym_vqa.toolkit.datasets import Columns, read_records
from neuro_sym_vqa.toolkit.files import as_json
from neuro_sym_vqa.toolkit.scenes import pictures_in

Answered = Sequence[tuple[Question, str | None]]
"""Each question with the answer that was given to it, or None."""


class Benchmark(Folder):
    """A benchmark with one question file for each split, about everyday photographs. A subclass implements `read`.

    Attributes:
        files: The question file of each split.
    """

    picture_folders: Sequence[str] = ("images", "")
    """Where the pictures may be, under the root. Every folder that exists is used."""

    def __init__(self, root: Path, files: Mapping[str, Path]) -> None:
        super().__init__(root, sorted(files))
        self.files = files

    def read(self, file: Path) -> Iterable[Question]:
        """Return the questions in one of `files`."""
        raise NotImplementedError

    def split_for(self, name: str) -> str | None:
        """Return the split that `name` means. Without a val split, "val" means "test", or POPE's "random"."""
        fallbacks = [split for split in ("test", "random") if name == "val" and split in self.splits]
        return super().split_for(name) or next(iter(fallbacks), None)

    def split_of(self, image: str) -> str | None:
        """Return the split whose question file has this name, or None."""
        return next((split for split, file in self.files.items() if file.name == image), None)

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return the user's vocabulary, or else a minimal one with named objects. Its labels count as partial."""
        return (base if closed and base.names else Vocabulary(names=("person",))).with_partial_labels()

    def questions_file(self, split: str) -> Path:
        """Return the split's question file."""
        return self.files.get(split) or super().questions_file(split)

    def questions(self, file: Path, vocabulary: Vocabulary) -> tuple[list[Question], NsvqaError | None] | None:
        """Return the questions in `file` and no program error, or None if it is not one of the benchmark's files."""
        split_file = next((path for path in self.files.values() if path.resolve() == file.resolve()), None)
        if split_file is None:
            return None
        if not (questions := [*self.read(split_file)]):
            raise NsvqaError(f"{file} holds no questions. Check that this is the right file.")
        return questions, None

    def folders(self, split: str) -> list[Path]:
        """Return those of `picture_folders` that exist."""
        return [folder for name in self.picture_folders if (folder := self.root / name).is_dir()]

    def image_folder(self, split: str) -> Path:
        """Return the first picture folder, or else the root."""
        return next(iter(self.folders(split)), self.root)

    def images(self, split: str) -> Iterable[Path]:
        """Yield the pictures in all the picture folders."""
        return (path for folder in self.folders(split) for path in pictures_in(folder))


def records(file: Path, shape: Any) -> Iterator[Any]:
    """Yield the records of a JSON list or of JSON Lines, each decoded as the type `shape`."""

    def decode_list(content: bytes) -> Iterator[tuple[str, Any]]:
        return (("", record) for record in as_json(file, content, list[shape]))

    return (record for _, record in read_records(file, shape, Columns((), ()), (), decode_list))


def begins_with(file: Path, *keys: bytes) -> bool:
    """Return whether the file exists and has all of `keys` in its first 4 KiB."""
    if not file.is_file():
        return False
    with file.open("rb") as content:
        head = content.read(1 << 12)
    return all(key in head for key in keys)
