"""`Folder`, the interface of a data format: where the files are, what they hold, and how answers are scored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.datasets.picture_names import clevr_image_name
from neuro_sym_vqa.datasets.vqa_accuracy import normalize_vqa_answer, soft_accuracy
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.choices import chosen_option
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import pictures_in
from neuro_sym_vqa.scene.vocabulary import Vocabulary

UNSPLIT = "all"
"""The name of the only split of a folder that is not divided. It serves as both train and val."""

_QUESTION_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".xlsx", ".parquet")
_MIN_VOTES = 4  # VQA accuracy leaves one reference out, and needs three of the others for full marks.
_VQA_ANNOTATORS = 10  # This many references count as votes even if they all differ.


class PublishedResults(NamedTuple):
    """Other people's published results on a benchmark."""

    by_type: Mapping[str, Sequence[float]]
    """For each model, its accuracy in per cent: overall, and then for each of the five types of question."""
    sources: str
    """The citation for these figures."""


class Metric(NamedTuple):
    """A description of the metric that `Folder.score` computes."""

    name: str = "accuracy"
    caveat: str | None = None
    """A sentence on how it differs from the benchmark's official figure, if it does. It is shown with every score."""
    verbatim: bool = False
    """Whether `score` gets a reply exactly as written, and not in lower case without a final full stop."""


class Folder:
    """A data set on disk in one format. A format plugin subclasses it, and overrides the methods that apply.

    The base class is a folder of pictures without scenes, which may have a question file. `Dataset` calls these
    methods, and keeps the scenes, questions and pictures that they return.

    Args:
        root: The data set's folder.
        splits: The names of its splits. A data set that is not divided has the one split "all".

    Attributes:
        root: The data set's folder.
        splits: The names of its splits.
    """

    def __init__(self, root: Path, splits: Sequence[str] = ()) -> None:
        self.root = root
        self.splits = list(splits)

    def split_for(self, name: str) -> str | None:
        """Return the split that a user's name for one refers to.

        Args:
            name: What the user wrote, such as "val".

        Returns:
            One of `splits`, or None. In a folder that is not divided, "train" and "val" both give "all".
        """
        if name in self.splits:
            return name
        if self.splits == [UNSPLIT] and name in ("train", "val"):
            return UNSPLIT
        return None

    def split_of(self, image: str) -> str | None:
        """Return the split that a file's name reveals.

        Args:
            image: The file name of a picture or of a question file, such as "CLEVR_val_000000.png".

        Returns:
            The split's name, or None if the file name does not say.
        """
        return None

    def scene_files(self, split: str) -> list[Path]:
        """Return the files that hold a split's ground-truth scenes.

        Args:
            split: The name of a split.

        Returns:
            The files, or an empty list if the split has no scenes.
        """
        return []

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return the vocabulary of a split: `base`, extended with the words that its scenes use.

        Args:
            split: The name of a split.
            base: The vocabulary to start from.
            closed: True if the user supplied `base`, and False if it is the default, CLEVR's.
        """
        return base

    def scenes(
        self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], tuple[int, int] | None]
    ) -> Iterable[SceneGraph]:
        """Return a split's ground-truth scenes.

        Args:
            split: The name of a split.
            vocabulary: The split's vocabulary, in whose spelling the scenes' labels should be.
            size_of: Returns a picture's width and height from its name, or None if the picture is missing.
        """
        return ()

    def questions_file(self, split: str) -> Path:
        """Return the path of a split's question file, which need not exist.

        Args:
            split: The name of a split.

        Returns:
            By default `questions_SPLIT` or `questions/SPLIT` (for "all", `questions`), with any supported suffix.
        """
        stems = ["questions"] if split == UNSPLIT else [f"questions_{split}", f"questions/{split}"]
        files = [self.root / f"{stem}{suffix}" for stem in stems for suffix in _QUESTION_SUFFIXES]
        return next(filter(Path.is_file, files), files[0])

    def origin(self, file: Path) -> str:
        """Return the name by which results cite a question file.

        Args:
            file: The question file.
        """
        return file.name

    def questions(self, file: Path, vocabulary: Vocabulary) -> tuple[list[Question], NsvqaError | None] | None:
        """Read a question file that is in this format's own schema.

        Args:
            file: The question file.
            vocabulary: The data set's vocabulary.

        Returns:
            The questions, and the error for the first program that could not be read, if any. For a file in another
            schema, None: it is then read as `read_questions` reads it.
        """
        return None

    def premises_hold(self, file: Path, vocabulary: Vocabulary) -> bool:
        """Return whether a question file is a benchmark's, whose questions refer only to objects that are there.

        This is asked only about files for which `questions` returns None. It sets `Question.premises_hold`.

        Args:
            file: The question file.
            vocabulary: The data set's vocabulary.
        """
        return False

    def of_split(self, split: str, questions: list[Question]) -> list[Question]:
        """Return the questions that belong to a split, for a format whose splits share one question file.

        Args:
            split: The name of a split.
            questions: All the questions in the file.
        """
        return questions

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """Return the benchmark's own types of a question, by which results are broken down.

        Args:
            question: The question.
            program: Its program, if it has one.

        Returns:
            Its type in each classification, such as `{"structural": "query"}`. The default is empty.
        """
        return {}

    def score(self, question: Question, answer: str) -> float:
        """Score one answer by the benchmark's metric. The mean of these scores is reported as the accuracy.

        By default, a multiple-choice answer must name the right option. Four or more references with repeats, or any
        ten, are annotators' votes, of which three give full marks, as in VQA (Antol et al., 2015). Otherwise the answer
        must match the true one or any reference.

        Args:
            question: The question, with its true answer.
            answer: The predicted answer.

        Returns:
            A score from 0 to 1.
        """
        if question.choices:
            true_option = chosen_option(question.answer or "", question.choices)
            if true_option is not None:
                return chosen_option(answer, question.choices) == true_option
        references = question.references
        has_repeats = len(set(references)) < len(references)
        if len(references) >= _MIN_VOTES and (has_repeats or len(references) >= _VQA_ANNOTATORS):
            return soft_accuracy(answer, references)
        return answer == question.answer or (
            bool(references) and normalize_vqa_answer(answer) in map(normalize_vqa_answer, references)
        )

    def metric(self, split: str) -> Metric:
        """Return the name of the metric that `score` computes, with any caveat.

        Args:
            split: The name of a split.
        """
        return Metric()

    def published(self, vocabulary: Vocabulary) -> PublishedResults | None:
        """Return others' results on the benchmark, which the report shows for comparison, or None.

        Args:
            vocabulary: The data set's vocabulary, which may show that the data is not the benchmark's.
        """
        return None

    def measures(self, split: str, answered: Sequence[tuple[Question, str | None]]) -> Mapping[str, float]:
        """Return the benchmark's own metrics besides accuracy, by name.

        Args:
            split: The name of a split.
            answered: Each question with its predicted answer, which is None if it got none.
        """
        return {}

    def padding(self, split: str) -> Iterable[Question]:
        """Return the questions that a submission must list even if they were not asked.

        Args:
            split: The name of a split.
        """
        return ()

    def image_folder(self, split: str) -> Path:
        """Return the folder of a split's pictures: by default `images` if it exists, and otherwise the root.

        Args:
            split: The name of a split.
        """
        return self.root / "images" if (self.root / "images").is_dir() else self.root

    def images(self, split: str) -> Iterable[Path]:
        """Return the paths of a split's pictures.

        Args:
            split: The name of a split.
        """
        folder = self.image_folder(split)
        return pictures_in(folder) if folder.is_dir() else ()

    def nested_names(self, split: str) -> Iterable[str]:
        """Return the scene names that include folders ("north/1.jpg"), because their pictures share a file name.

        Args:
            split: The name of a split.
        """
        return ()

    def packed_path(self, name: str) -> Path | None:
        """Return where `unpack` will write a picture that the format keeps inside another file.

        Args:
            name: The picture's name, as a question gives it.

        Returns:
            The path, or None if the picture is not inside another file.
        """
        return None

    def unpack(self, picture: Path) -> None:
        """Extract a picture from the file that holds it, unless that is already done.

        Args:
            picture: A path that `packed_path` returned. Any other path is left alone.
        """

    def image_name(self, split: str, index: int) -> str:
        """Return the file name of a picture that a question identifies only by a number that no scene has.

        Args:
            split: The name of a split.
            index: The question's `image_index`.

        Returns:
            By default, the name that CLEVR would give it.
        """
        return clevr_image_name(split, index)

    def is_labelled(self) -> bool:
        """Return whether any split has scenes or questions, and not only pictures."""
        return any(self.scene_files(split) or self.questions_file(split).is_file() for split in self.splits)
