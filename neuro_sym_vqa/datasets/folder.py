"""What a data format says of a folder: where its files are, and what they hold."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.datasets.picture_names import official_name
from neuro_sym_vqa.datasets.vqa_accuracy import levelled, soft_accuracy
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.choices import chosen
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import pictures_in
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import is_file

WHOLE = "all"
"""The one split of a folder that is not divided. It serves as train and as val."""

_QUESTION_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".xlsx", ".parquet")
_VOTES = 4  # the fewest of which three are left when one is left out
_PEOPLE = 10  # so many are votes, even if all differ


class Published(NamedTuple):
    by_type: Mapping[str, Sequence[float]]
    """For each model, its percentage overall and then in each of the five types of question."""
    sources: str


class Metric(NamedTuple):
    """What the mean of `Folder.score` is called."""

    name: str = "accuracy"
    caveat: str | None = None
    """A sentence on how it differs from the benchmark's official figure, if it does. It is shown with every score."""
    verbatim: bool = False
    """It takes a reply as it was written. Otherwise a reply comes in small letters, without a final full stop."""


class Folder:
    """As it stands, a folder of pictures without scenes. A format overrides what it has."""

    def __init__(self, root: Path, splits: Sequence[str] = ()) -> None:
        self.root, self.splits = root, list(splits)

    def split_for(self, name: str) -> str | None:
        """The split that a user's name for one means."""
        return name if name in self.splits else WHOLE if self.splits == [WHOLE] and name in ("train", "val") else None

    def split_of(self, image: str) -> str | None:
        """The split that a picture's or a question file's name gives away."""
        return None

    def scene_files(self, split: str) -> list[Path]:
        return []

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """`base`, with the scenes' words. It is `closed` if the user wrote it, and else it is CLEVR's."""
        return base

    def scenes(
        self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], tuple[int, int] | None]
    ) -> Iterable[SceneGraph]:
        """`size_of` gives a picture's width and height by its name."""
        return ()

    def questions_file(self, split: str) -> Path:
        """It need not exist."""
        stems = ["questions"] if split == WHOLE else [f"questions_{split}", f"questions/{split}"]
        files = [self.root / f"{stem}{suffix}" for stem in stems for suffix in _QUESTION_SUFFIXES]
        return next(filter(Path.is_file, files), files[0])

    def origin(self, file: Path) -> str:
        """Return the name by which results cite this file of questions."""
        return file.name

    def questions(self, file: Path, vocabulary: Vocabulary) -> tuple[list[Question], NsvqaError | None] | None:
        """Those of a file in the format's own kind, with the first program that could not be read; else None."""
        return None

    def premises_hold(self, file: Path, vocabulary: Vocabulary) -> bool:
        """Return whether a file in nsvqa's own formats is a benchmark's, which asks only about what is there."""
        return False

    def of_split(self, split: str, questions: list[Question]) -> list[Question]:
        """Where splits share a file, those of its questions that are this one's."""
        return questions

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """The format's own types of the question, by the name of each way to sort them. It may have none."""
        return {}

    def score(self, question: Question, answer: str) -> float:
        """The benchmark's metric for one answer, from 0 to 1. Its mean is the accuracy.

        References that repeat are people's votes, of which three give full marks, as in VQA (Antol et al., 2015).
        """
        given = question.references
        if question.choices and (place := chosen(question.answer or "", question.choices)) is not None:
            return chosen(answer, question.choices) == place
        if len(given) < _VOTES or (len(set(given)) == len(given) < _PEOPLE):
            return answer == question.answer or (bool(given) and levelled(answer) in map(levelled, given))
        return soft_accuracy(answer, given)

    def metric(self, split: str) -> Metric:
        """Return the name of the metric that `score` gives on this split."""
        return Metric()

    def published(self, vocabulary: Vocabulary) -> Published | None:
        """Others' figures for the benchmark, which the report sets beside ours."""
        return None

    def measures(self, split: str, answered: Sequence[tuple[Question, str | None]]) -> Mapping[str, float]:
        """The benchmark's own figures besides accuracy."""
        return {}

    def padding(self, split: str) -> Iterable[Question]:
        """Return the questions that a submission for this split must list, even if they were not asked."""
        return ()

    def image_folder(self, split: str) -> Path:
        return self.root / "images" if (self.root / "images").is_dir() else self.root

    def images(self, split: str) -> Iterable[Path]:
        folder = self.image_folder(split)
        return pictures_in(folder) if folder.is_dir() else ()

    def nested_names(self, split: str) -> Iterable[str]:
        """The names of the scenes that keep their folders ("north/1.jpg"), because their pictures share a file name."""
        return ()

    def packed_path(self, name: str) -> Path | None:
        """Return where `unpack` will write the picture of this name, if the format keeps it inside another file."""
        return None

    def unpack(self, picture: Path) -> None:
        """Write the picture at a path that `packed_path` gave, unless that is done. Any other path is left alone."""

    def image_name(self, split: str, index: int) -> str:
        """For a question that has only a number, if no scene has it."""
        return official_name(split, index)

    def is_labelled(self) -> bool:
        return any(self.scene_files(split) or self.questions_file(split).is_file() for split in self.splits)


Opener = Callable[[Path], Folder | None]
"""A format's function that opens a path, or returns None if that is in another format."""


def open_source(
    path: Path, questions: Path | None, formats: Sequence[Opener], file_formats: Sequence[Opener]
) -> Folder:
    """Open the data set at `path`, for its own questions or for those in the file `questions`.

    A file of one of the `file_formats` has its pictures inside, and so is a data set by itself. As `questions` it takes
    the place of `path`, unless that has true scenes to offer.
    """

    def as_data_set(file: Path | None) -> Folder | None:
        found = (open_as(file) for open_as in file_formats if file and is_file(file))
        return next(filter(None, found), None)

    beside = questions is not None and questions.resolve().parent == path.resolve()
    folder = as_data_set(path) or open_folder(path, formats, beside)
    return folder if has_scenes(folder) else as_data_set(questions) or folder


def has_scenes(folder: Folder) -> bool:
    return any(map(folder.scene_files, folder.splits))


def open_folder(path: Path, formats: Sequence[Opener], holds_questions: bool) -> Folder:
    """`path`, or the one data set directly inside it, as after unpacking an archive.

    A folder that holds the user's question file is all that it needs, whatever else is in there.
    """
    if not path.is_dir():
        raise NsvqaError(f"There is no folder {path}. Name the one that has the scenes, annotations or images.")

    def opened(root: Path) -> Folder | None:
        try:
            found = [folder for open_as in formats if (folder := open_as(root))] if root.is_dir() else []
            return max(found, key=lambda folder: (has_scenes(folder), folder.is_labelled()), default=None)
        except PermissionError:
            return None

    here = opened(path)
    if here and here.splits != [WHOLE]:
        return here
    inside = [folder for folder in map(opened, sorted(path.iterdir())) if folder]
    if holds_questions or here:
        inside = [folder for folder in inside if folder.is_labelled() and folder.splits != [WHOLE]]
    elif len(inside) > 1:
        raise NsvqaError(f"{path} holds several data sets: {', '.join(f.root.name for f in inside)}. Name one.")
    return (
        inside[0]
        if len(inside) == 1
        else here or Folder(path, [WHOLE] * (not holds_questions and bool(pictures_in(path))))
    )
