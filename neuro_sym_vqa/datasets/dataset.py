"""`Dataset`: one split of a data set, with its scenes, questions and pictures."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache, cached_property
from pathlib import Path

from neuro_sym_vqa.datasets.formats import FormatRegistry, available_formats, has_scenes, open_folder, open_source
from neuro_sym_vqa.datasets.picture_names import ByImage, base_name
from neuro_sym_vqa.datasets.questions import QuestionFile, read_question_file
from neuro_sym_vqa.errors import NsvqaError, located
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import is_copy, read_frame
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import read_vocabulary
from neuro_sym_vqa.storage.files import is_file

SAMPLE_ROOT = Path(__file__).parent.parent / "sample"
VOCABULARY_FILE = "vocabulary.yaml"


def find_vocabulary(root: Path) -> Vocabulary:
    """Return the vocabulary in the folder's vocabulary.yaml, or CLEVR's if there is no such file."""
    file = root / VOCABULARY_FILE
    return read_vocabulary(file) if file.is_file() else CLEVR


class Dataset:
    """One split of a data set, in any format that a plugin can read.

    Scenes, questions and pictures are each read when first needed, and any of them may be partial or missing.

    Args:
        root: The data set's folder, or a file that has its pictures inside, such as a Parquet file.
        split: The split to read. The default is the one that `questions` implies by its first picture's name or its
            own name, or else the only split, or else "val".
        questions: A question file to use instead of the split's own.
        vocabulary: The vocabulary to start from. The default is the folder's vocabulary.yaml, or else CLEVR's.
        registry: The `Registry` whose formats are tried. The default is the installed formats.

    Attributes:
        root: The data set's folder, which may be one level below the given one.
        split: The name of the split that was chosen.
        folder: The format's `Folder`, which finds and reads the files.

    Raises:
        NsvqaError: If `root` holds no data set, holds several, or lacks the split.
    """

    def __init__(
        self,
        root: Path | str,
        split: str | None = None,
        *,
        questions: Path | str | None = None,
        vocabulary: Vocabulary | None = None,
        registry: FormatRegistry | None = None,
    ) -> None:
        self._explicit_questions_file = Path(questions) if questions else None
        self.folder = open_source(Path(root), self._explicit_questions_file, available_formats(registry))
        self.root = self.folder.root
        self._base_vocabulary = vocabulary or find_vocabulary(self.root)
        self._has_user_vocabulary = bool(vocabulary) or (self.root / VOCABULARY_FILE).is_file()
        self._picture_paths: dict[str | int | None, Path] = {}  # by a question's `image` or `image_index`
        self._image_references: set[str] = set()  # each question's `image`, as its file has it
        self._generated_origin = ""
        self._read_questions = cache(self._read_questions_uncached)
        self._is_different_picture = cache(self._is_different_picture_uncached)
        self.split = self._choose_split(split)

    def _choose_split(self, requested: str | None) -> str:
        """Return the split to read, or raise `NsvqaError` if the folder lacks it."""
        folder, splits = self.folder, self.folder.splits
        questions_file = self._explicit_questions_file
        split = requested
        if split is None and questions_file:
            first = self._read_questions(questions_file, self._base_vocabulary).questions[0]
            implied = folder.split_of(base_name(first.image or "")) or folder.split_of(questions_file.name)
            split = folder.split_for(implied or "val")
        split = split or (splits[0] if len(splits) == 1 else "val")
        split = folder.split_for(split) or split
        # Questions that bring their own pictures need no split, unless there are scenes to choose among.
        needs_split = not questions_file or (splits and (requested or has_scenes(folder)))
        if split in splits or not needs_split:
            return split
        if splits:
            raise NsvqaError(f"{self.root} has no split {split!r}. Pass --split with one of: {', '.join(splits)}.")
        raise NsvqaError(
            f"{self.root} holds no data set. It needs CLEVR's scenes/, questions/ or images/, "
            "a benchmark's questions, COCO's annotations, or a scenes.json."
        )

    def _read_questions_uncached(self, file: Path, vocabulary: Vocabulary) -> QuestionFile:
        """Read a question file with the format's reader, or with the general one if the format declines it."""
        if content := self.folder.questions(file, vocabulary):
            return QuestionFile(*content)
        return read_question_file(file, vocabulary, self.folder.premises_hold(file, vocabulary))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The starting vocabulary, extended with any further words that the scenes use."""
        vocabulary = self.folder.vocabulary(self.split, self._base_vocabulary, self._has_user_vocabulary)
        with located(self.root):
            self._base_vocabulary.check_admits(vocabulary)
        return vocabulary

    @classmethod
    def sample(cls) -> "Dataset":
        """Return the small CLEVR-style data set that comes with the package, with pictures, scenes and questions."""
        return cls(SAMPLE_ROOT)

    @cached_property
    def questions_file(self) -> Path:
        """The path of the question file, which need not exist."""
        return self._explicit_questions_file or self.folder.questions_file(self.split)

    @cached_property
    def scene_files(self) -> list[Path]:
        """The files that hold the split's ground-truth scenes."""
        return self.folder.scene_files(self.split)

    @cached_property
    def scenes(self) -> Mapping[str, SceneGraph]:
        """The ground-truth scenes by picture name. It is empty if the split has none."""
        scenes = self.folder.scenes(self.split, self.vocabulary, self.size_of)
        return ByImage((scene.image, scene) for scene in scenes)

    def size_of(self, name: str) -> tuple[int, int] | None:
        """Return a picture's width and height, or None if it is missing or unreadable.

        Args:
            name: The picture's name, as in `images`.
        """
        frame = read_frame(self.images[name]) if name in self.images else None
        return frame.size if frame else None

    @cached_property
    def questions(self) -> list[Question]:
        """The split's questions, in the file's order.

        Raises:
            NsvqaError: If there is no question file, or it or any of its programs cannot be read.
        """
        if self._loaded_questions.bad_program:
            raise self._loaded_questions.bad_program
        return self._loaded_questions.questions

    @property
    def has_questions(self) -> bool:
        """Whether a question file was given or exists, or questions were generated."""
        return bool(self._explicit_questions_file or self._generated_origin or self.questions_file.exists())

    def keeping(self, names: Iterable[str]) -> "Dataset":
        """Return a copy that has only some of the pictures, with their scenes and questions.

        Args:
            names: The names of the pictures to keep.
        """
        kept = ByImage((name, name) for name in names)
        subset = copy(self)
        subset.scenes = ByImage((name, scene) for name, scene in self.scenes.items() if name in kept)
        subset.images = ByImage((name, path) for name, path in self.images.items() if name in kept)
        if self.has_questions:
            questions = [
                question for question in self.questions_to_answer if self.shown_name(self.path_of(question)) in kept
            ]
            subset._loaded_questions = self._loaded_questions._replace(questions=questions)
            vars(subset).pop("questions", None)  # The copy may hold the cached property.
        return subset

    def asking(self, questions: list[Question], origin: str) -> "Dataset":
        """Return a copy that has the given questions instead of a file's.

        Args:
            questions: The questions.
            origin: How results should cite them, such as "generated with seed 0".
        """
        other = copy(self)
        other._generated_origin = origin
        other._loaded_questions = QuestionFile(questions, None)
        vars(other).pop("questions", None)
        return other

    @property
    def origin_is_a_file(self) -> bool:
        """Whether the questions were read from a file, and not generated."""
        return not self._generated_origin

    @property
    def origin(self) -> str:
        """Where the questions came from, as results cite it: a file's name, or how they were generated."""
        return self._generated_origin or self.folder.origin(self.questions_file)

    @property
    def questions_to_answer(self) -> list[Question]:
        """The same as `questions`, except that an unreadable program is dropped, since answering does not need it."""
        return self._loaded_questions.questions

    @cached_property
    def _loaded_questions(self) -> QuestionFile:
        if not self.has_questions:
            raise NsvqaError(f"There is no {self.questions_file}. Pass --questions, or run `nsvqa generate questions`.")
        file = self._read_questions(self.questions_file, self.vocabulary)
        file = file._replace(questions=self.folder.of_split(self.split, file.questions))
        self._image_references = {question.image for question in file.questions if question.image}
        return file

    @cached_property
    def images(self) -> Mapping[str, Path]:
        """The pictures' paths by file name. Pictures that share a file name keep their folders: "north/1.jpg"."""
        paths = {self.shown_name(path): path for path in self.folder.images(self.split)}
        for name in self._nested_names:
            if name not in paths:
                candidates = (self._image_folder / name, self.root / name)
                if path := next(filter(is_file, candidates), None):
                    paths[name] = path
        return ByImage(paths.items())

    @cached_property
    def _nested_names(self) -> ByImage[str]:
        return ByImage((name, name) for name in self.folder.nested_names(self.split))

    def shown_name(self, image: Path) -> str:
        """Return a picture's file name, with any folders that tell it from the data set's others of that name.

        Args:
            image: The picture's path.
        """
        return self._nested_names.name_for(image)

    def is_ambiguous(self, name: str) -> bool:
        """Return whether a file name could mean several of the data set's pictures.

        Args:
            name: A file name without a folder.
        """
        return name in self._repeated_file_names and name not in self.images

    @cached_property
    def _repeated_file_names(self) -> set[str]:
        return set(map(base_name, self._nested_names))

    def image_of(self, question: Question) -> Path:
        """Return the path of the picture that a question is about, extracting it if it is inside another file.

        Args:
            question: One of the data set's questions.

        Returns:
            The path. The file may be missing, in which case its name still finds the scene.
        """
        path = self.path_of(question)
        self.folder.unpack(path)
        return path

    def path_of(self, question: Question) -> Path:
        """Return the path that `image_of` returns, without extracting the picture.

        Args:
            question: One of the data set's questions.
        """
        key = question.image or question.image_index
        if key not in self._picture_paths:
            self._picture_paths[key] = self._find_picture(question)
        return self._picture_paths[key]

    def name_of(self, image: Path) -> str:
        """Return the name under which a picture's scene is looked up.

        Args:
            image: The picture's path.

        Returns:
            Its `shown_name`, or its absolute path if it only shares that name with one of the data set's pictures.
        """
        name = self.shown_name(image)
        collides = name == image.name and bool(self._image_references) and image in self._name_collisions
        is_foreign = collides or self.is_ambiguous(name) or self._is_different_picture(image)
        return str(image.absolute()) if is_foreign else name

    def _is_different_picture_uncached(self, image: Path) -> bool:
        """Return whether the data set has a picture of this name, and `image` is neither that file nor a copy of it."""
        listed = self.images.get(self.shown_name(image)) if is_file(image) else None
        return listed is not None and is_file(listed) and not listed.samefile(image) and not is_copy(listed, image)

    def _find_picture(self, question: Question) -> Path:
        reference = question.image
        if reference is None:
            index = question.image_index or 0
            reference = self._names_by_index.get(index) or self.folder.image_name(self.split, index)
        return self.folder.packed_path(reference) or self._resolve_reference(reference)

    def _resolve_reference(self, reference: str) -> Path:
        """Return the path that a question's `image` refers to. A file beside the question file has priority."""
        name = base_name(reference)
        path = _normalize_path(reference)
        has_folders = path != name
        search_folders = [self.questions_file.parent]
        if has_folders:
            search_folders += [self.root, self.root / "images", self._image_folder]
        for folder in search_folders:
            if is_file(folder / path):
                return folder / path
        if nested := self._nested_names.get(self._nested_names.name_for(path)):
            return self.images.get(nested) or self._image_folder / nested
        if has_folders and self._path_counts[name] > 1:
            # The questions have several paths with this file name, so a picture elsewhere could be any of them.
            return search_folders[0] / path
        return self.images.get(name) or self._image_folder / name

    @cached_property
    def _image_folder(self) -> Path:
        return self.folder.image_folder(self.split)

    @cached_property
    def _path_counts(self) -> Counter[str]:
        """For each file name, how many different paths with folders the questions have for it."""
        paths = set(map(_normalize_path, self._image_references))
        return Counter(base_name(path) for path in paths if path != base_name(path))

    @cached_property
    def _name_collisions(self) -> set[Path]:
        """The questions' pictures that must not be matched to a scene by file name.

        Such a picture is not the split's own. Either another question's picture has its name, or it lies in another
        split's folder and this split has a picture of that name.
        """
        name_counts = Counter(map(base_name, self._image_references))
        doubtful = {
            reference
            for reference in self._image_references
            if name_counts[base_name(reference)] > 1 or reference != base_name(reference)
        }
        real_paths = {path: os.path.realpath(path) for path in map(self._resolve_reference, doubtful)}
        distinct_files = {(path.name, real_path) for path, real_path in real_paths.items()}
        file_counts = Counter(name for name, _ in distinct_files)
        images_root = (self.root / "images").resolve()

        def collides(path: Path, real_path: str) -> bool:
            listed = self.images.get(path.name)
            if listed and os.path.realpath(listed) == real_path:
                return False
            is_in_another_split = listed is not None and Path(real_path).parent.parent == images_root
            return file_counts[path.name] > 1 or is_in_another_split

        return {path for path, real_path in real_paths.items() if collides(path, real_path)}

    @cached_property
    def _names_by_index(self) -> dict[int | None, str]:
        return {scene.image_index: scene.image for scene in self.scenes.values()}


def open_if_labelled(
    folder: Path, vocabulary: Vocabulary | None = None, registry: FormatRegistry | None = None
) -> Dataset | None:
    """Return the folder's default split if it has ground-truth scenes, or None if it has none."""
    if has_scenes(open_folder(folder, available_formats(registry), holds_questions=False)):
        return Dataset(folder, vocabulary=vocabulary, registry=registry)
    return None


def _normalize_path(path: str) -> str:
    """Return a path that was written on any system with forward slashes, and without NULs or redundant parts."""
    return posixpath.normpath(path.replace("\\", "/").replace("\0", ""))
