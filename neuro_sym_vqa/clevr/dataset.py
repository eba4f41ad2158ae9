"""One split of a data set: its scenes, questions and pictures, each read when first needed."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from neuro_sym_vqa.clevr.layout import (
    SAMPLE_ROOT,
    Layout,
    find_root,
    find_splits,
    find_vocabulary,
    split_in_name,
)
from neuro_sym_vqa.clevr.names import ByImage, base_name, official_name
from neuro_sym_vqa.clevr.questions import read_questions
from neuro_sym_vqa.clevr.scenes import read_scene_files
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.files import is_file
from neuro_sym_vqa.language.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import pictures_in
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Dataset:
    """A folder in the official layout. Any of its parts may be partial or missing.

    `questions` names a file to use in place of the split's own. Without `split`, it is the one that
    those questions' image names spell, or the folder's only split, or else "val".
    """

    def __init__(
        self,
        root: Path | str,
        split: str | None = None,
        *,
        questions: Path | str | None = None,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self.root = find_root(Path(root))
        self.vocabulary = vocabulary or find_vocabulary(self.root)
        self._questions_file = Path(questions) if questions else None
        self._places: dict[str | int | None, Path] = {}
        splits = find_splits(self.root)
        if split is None and questions:
            spelt = split_in_name(base_name(self.questions[0].image or ""))
            split = spelt if spelt in splits else None
        self.split = split or (splits[0] if len(splits) == 1 else "val")
        self._layout = Layout(self.root, self.split)
        if self.split not in splits and (splits or not questions):
            raise NsvqaError(
                f"{self.root} has no split {self.split!r}. Pass --split with one of: {', '.join(splits)}."
                if splits
                else f"{self.root} holds no data set. It needs scenes/, questions/ or images/ as CLEVR has them."
            )

    @classmethod
    def sample(cls) -> "Dataset":
        """The few rendered pictures, with scenes and questions, that come with the package."""
        return cls(SAMPLE_ROOT)

    @property
    def questions_file(self) -> Path:
        if self._questions_file:
            return self._questions_file
        generator_output = self.root / "CLEVR_questions.json"
        official = self._layout.questions
        return generator_output if generator_output.is_file() and not official.is_file() else official

    @cached_property
    def scene_files(self) -> list[Path]:
        return self._layout.scene_files()

    @cached_property
    def scenes(self) -> Mapping[str, SceneGraph]:
        """The true scenes by image name; empty if the split has none."""
        return ByImage((scene.image, scene) for scene in read_scene_files(self.scene_files, self.vocabulary))

    @cached_property
    def questions(self) -> list[Question]:
        if not (self._questions_file or self.questions_file.is_file()):
            raise NsvqaError(f"There is no {self.questions_file}. Pass --questions, or run `nsvqa generate questions`.")
        return read_questions(self.questions_file, self.vocabulary)

    @cached_property
    def images(self) -> Mapping[str, Path]:
        """The pictures that are there, by file name."""
        if self._layout.images.is_dir():
            return ByImage((path.name, path) for path in pictures_in(self._layout.images))
        folder = self._layout.images.parent
        loose = pictures_in(folder) if folder.is_dir() else []
        return ByImage((p.name, p) for p in loose if split_in_name(p.name) in (None, self.split))

    def image_of(self, question: Question) -> Path:
        """The picture that a question is about. The file may be absent; its name still finds the scene."""
        key = question.image or question.image_index
        if key not in self._places:
            self._places[key] = self._find_image(question)
        return self._places[key]

    def _find_image(self, question: Question) -> Path:
        written = question.image
        if written is None:
            index = question.image_index or 0
            written = self._names_by_index.get(index) or official_name(self.split, index)
        name, beside = base_name(written), self.questions_file.parent / written.replace("\\", "/")
        if (name != written or name not in self.images) and is_file(beside):
            return beside
        return self.images.get(name) or self._layout.images / name

    @cached_property
    def _names_by_index(self) -> dict[int | None, str]:
        return {scene.image_index: scene.image for scene in self.scenes.values()}
