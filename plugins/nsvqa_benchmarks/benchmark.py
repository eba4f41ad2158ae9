"""What these formats share: a file of questions for each split, about everyday photographs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from neuro_sym_vqa import Folder, NsvqaError, Question, Vocabulary
from neuro_sym_vqa.toolkit.datasets import Columns, read_records
from neuro_sym_vqa.toolkit.files import as_json
from neuro_sym_vqa.toolkit.scenes import pictures_in

Answered = Sequence[tuple[Question, str | None]]


class Benchmark(Folder):
    picture_folders: Sequence[str] = ("images", "")
    """Under the root. Those that are there are all used."""

    def __init__(self, root: Path, files: Mapping[str, Path]) -> None:
        super().__init__(root, sorted(files))
        self.files = files

    def read(self, file: Path) -> Iterable[Question]:
        raise NotImplementedError

    def split_for(self, name: str) -> str | None:
        """A benchmark without a val split is scored on its test split."""
        instead = [split for split in ("test", "random") if name == "val" and split in self.splits]
        return super().split_for(name) or next(iter(instead), None)

    def split_of(self, image: str) -> str | None:
        return next((split for split, file in self.files.items() if file.name == image), None)

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        return (base if closed and base.names else Vocabulary(names=("person",))).with_partial_labels()

    def questions_file(self, split: str) -> Path:
        return self.files.get(split) or super().questions_file(split)

    def questions(self, file: Path, vocabulary: Vocabulary) -> tuple[list[Question], NsvqaError | None] | None:
        if not (own := next((own for own in self.files.values() if own.resolve() == file.resolve()), None)):
            return None
        if not (questions := [*self.read(own)]):
            raise NsvqaError(f"{file} holds no questions. Check that this is the right file.")
        return questions, None

    def folders(self, split: str) -> list[Path]:
        return [folder for name in self.picture_folders if (folder := self.root / name).is_dir()]

    def image_folder(self, split: str) -> Path:
        return next(iter(self.folders(split)), self.root)

    def images(self, split: str) -> Iterable[Path]:
        return (path for folder in self.folders(split) for path in pictures_in(folder))


def records(file: Path, shape: Any) -> Iterator[Any]:
    """Of a JSON list, or of JSON Lines."""

    def whole(content: bytes) -> Iterator[tuple[str, Any]]:
        return (("", record) for record in as_json(file, content, list[shape]))

    return (record for _, record in read_records(file, shape, Columns((), ()), (), whole))


def begins_with(file: Path, *keys: bytes) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as content:
        head = content.read(1 << 12)
    return all(key in head for key in keys)
