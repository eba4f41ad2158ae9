"""One split of a data set: its scenes, questions and pictures, each read when first needed."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache, cached_property
from pathlib import Path

from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.folder import has_scenes, open_folder, open_source
from neuro_sym_vqa.datasets.picture_names import ByImage, base_name
from neuro_sym_vqa.datasets.questions import QuestionFile, read_question_file
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import is_copy, read_frame
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import read_vocabulary
from neuro_sym_vqa.storage.files import is_file

SAMPLE_ROOT = Path(__file__).parent.parent / "sample"
VOCABULARY_FILE = "vocabulary.yaml"


def find_vocabulary(root: Path) -> Vocabulary:
    file = root / VOCABULARY_FILE
    return read_vocabulary(file) if file.is_file() else CLEVR


class Dataset:
    """A folder in any format that a plugin knows. Any of its parts may be partial or missing.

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
        registry: Registry | None = None,
    ) -> None:
        self._questions_file = Path(questions) if questions else None
        plugins = (registry or Registry()).formats.values()
        formats, file_formats = [p.open for p in plugins], [p.open_file for p in plugins if p.open_file]
        self.folder = folder = open_source(Path(root), self._questions_file, formats, file_formats)
        self.root, self._given = folder.root, vocabulary or find_vocabulary(folder.root)
        self._closed = bool(vocabulary) or (folder.root / VOCABULARY_FILE).is_file()
        self._places: dict[str | int | None, Path] = {}
        self._written: set[str] = set()
        self._made = ""
        self._read, self._shows_another = cache(self._read_questions), cache(self._differs_from_its_own)
        named, splits = split, folder.splits
        if split is None and questions:
            first = self._read(Path(questions), self._given).questions[0]
            spelt = folder.split_of(base_name(first.image or "")) or folder.split_of(Path(questions).name)
            split = folder.split_for(spelt or "val")
        split = split or (splits[0] if len(splits) == 1 else "val")
        self.split = folder.split_for(split) or split
        # Questions that bring their own pictures need no split, unless there are scenes to choose among.
        loose = questions and not (splits and (named or any(map(folder.scene_files, splits))))
        if self.split not in splits and not loose:
            raise NsvqaError(
                f"{self.root} has no split {self.split!r}. Pass --split with one of: {', '.join(splits)}."
                if splits
                else f"{self.root} holds no data set. It needs CLEVR's scenes/, questions/ or images/, "
                "a benchmark's questions, COCO's annotations, or a scenes.json."
            )

    def _read_questions(self, file: Path, vocabulary: Vocabulary) -> QuestionFile:
        own = self.folder.questions(file, vocabulary)
        if own:
            return QuestionFile(*own)
        return read_question_file(file, vocabulary, self.folder.premises_hold(file, vocabulary))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The one that was given, or the folder's own, or CLEVR's; with whatever else the scenes have."""
        return self.folder.vocabulary(self.split, self._given, self._closed)

    @classmethod
    def sample(cls) -> "Dataset":
        """The few rendered pictures, with scenes and questions, that come with the package."""
        return cls(SAMPLE_ROOT)

    @cached_property
    def questions_file(self) -> Path:
        return self._questions_file or self.folder.questions_file(self.split)

    @cached_property
    def scene_files(self) -> list[Path]:
        return self.folder.scene_files(self.split)

    @cached_property
    def scenes(self) -> Mapping[str, SceneGraph]:
        """The true scenes by image name; empty if the split has none."""
        return ByImage((s.image, s) for s in self.folder.scenes(self.split, self.vocabulary, self.size_of))

    def size_of(self, name: str) -> tuple[int, int] | None:
        """The width and height of the picture of that name, if it is there."""
        frame = read_frame(self.images[name]) if name in self.images else None
        return frame.size if frame else None

    @cached_property
    def questions(self) -> list[Question]:
        if self._file.bad_program:
            raise self._file.bad_program
        return self._file.questions

    @property
    def has_questions(self) -> bool:
        return bool(self._questions_file or self._made or self.questions_file.exists())

    def keeping(self, names: Iterable[str]) -> "Dataset":
        """Return the part that has only the pictures of these names, with their scenes and questions."""
        part, kept = copy(self), ByImage((name, name) for name in names)
        part.scenes = ByImage((name, scene) for name, scene in self.scenes.items() if name in kept)
        part.images = ByImage((name, path) for name, path in self.images.items() if name in kept)
        if self.has_questions:
            questions = [q for q in self._file.questions if self.shown_name(self.path_of(q)) in kept]
            part._file = self._file._replace(questions=questions)
            vars(part).pop("questions", None)
        return part

    def asking(self, questions: list[Question], origin: str) -> "Dataset":
        """With questions that no file has."""
        other = copy(self)
        other._made, other._file = origin, QuestionFile(questions, None)
        vars(other).pop("questions", None)
        return other

    @property
    def origin_is_a_file(self) -> bool:
        """Whether its questions were read, and not generated for this command."""
        return not self._made

    @property
    def origin(self) -> str:
        """Of its questions."""
        return self._made or self.folder.origin(self.questions_file)

    @property
    def questions_to_answer(self) -> list[Question]:
        """As `questions`, but a program that cannot be read is left out, since answering needs none."""
        return self._file.questions

    @cached_property
    def _file(self) -> QuestionFile:
        if not self.has_questions:
            raise NsvqaError(f"There is no {self.questions_file}. Pass --questions, or run `nsvqa generate questions`.")
        file = self._read(self.questions_file, self.vocabulary)
        file = file._replace(questions=self.folder.of_split(self.split, file.questions))
        self._written = {question.image for question in file.questions if question.image}
        return file

    @cached_property
    def images(self) -> Mapping[str, Path]:
        """The pictures that are there, by file name. Those that share one keep their folders: "north/1.jpg"."""
        found = {self.shown_name(path): path for path in self.folder.images(self.split)}
        for name in (name for name in self._nested if name not in found):
            if place := next(filter(is_file, (self._image_folder / name, self.root / name)), None):
                found[name] = place
        return ByImage(found.items())

    @cached_property
    def _nested(self) -> ByImage[str]:
        return ByImage((name, name) for name in self.folder.nested_names(self.split))

    def shown_name(self, image: Path) -> str:
        """Return a picture's file name, with the folders that tell it from the data set's others of that name."""
        return self._nested.name_for(image)

    def is_ambiguous(self, name: str) -> bool:
        """Whether this file name, without a folder, could mean several of the data set's pictures."""
        return name in self._shared_names and name not in self.images

    @cached_property
    def _shared_names(self) -> set[str]:
        return set(map(base_name, self._nested))

    def image_of(self, question: Question) -> Path:
        """The picture that a question is about. The file may be absent; its name still finds the scene."""
        path = self.path_of(question)
        self.folder.unpack(path)
        return path

    def path_of(self, question: Question) -> Path:
        """Return the path that `image_of` gives, without unpacking a picture that lies inside another file."""
        key = question.image or question.image_index
        if key not in self._places:
            self._places[key] = self._find_image(question)
        return self._places[key]

    def name_of(self, image: Path) -> str:
        """Return the name of a picture's scene. One that only shares a name with the data set's gets its whole path."""
        name = self.shown_name(image)
        is_namesake = name == image.name and bool(self._written) and image in self._namesakes
        is_other = is_namesake or self.is_ambiguous(name) or self._shows_another(image)
        return str(image.absolute()) if is_other else name

    def _differs_from_its_own(self, image: Path) -> bool:
        own = self.images.get(self.shown_name(image)) if is_file(image) else None
        return own is not None and is_file(own) and not own.samefile(image) and not is_copy(own, image)

    def _find_image(self, question: Question) -> Path:
        written = question.image
        if written is None:
            index = question.image_index or 0
            written = self._names_by_index.get(index) or self.folder.image_name(self.split, index)
        return self.folder.packed_path(written) or self._place(written)

    def _place(self, written: str) -> Path:
        name, path = base_name(written), _normal(written)
        starts = [self.questions_file.parent]
        if path != name:
            starts += [self.root, self.root / "images", self._image_folder]
        found = next((start / path for start in starts if is_file(start / path)), None)
        if found is None and (nested := self._nested.get(self._nested.name_for(path))):
            return self.images.get(nested) or self._image_folder / nested
        if found is None and path != name and self._paths_by_name[name] > 1:
            return starts[0] / path  # a picture of that name elsewhere could be any of them
        return found or self.images.get(name) or self._image_folder / name

    @cached_property
    def _image_folder(self) -> Path:
        return self.folder.image_folder(self.split)

    @cached_property
    def _paths_by_name(self) -> Counter[str]:
        return Counter(base_name(path) for path in set(map(_normal, self._written)) if path != base_name(path))

    @cached_property
    def _namesakes(self) -> set[Path]:
        """Pictures that are not the data set's own, and share a name with another that the questions are about."""
        names = Counter(map(base_name, self._written))
        doubtful = {w for w in self._written if names[base_name(w)] > 1 or w != base_name(w)}
        places = {place: os.path.realpath(place) for place in map(self._place, doubtful)}
        claims = Counter(name for name, _ in {(place.name, real) for place, real in places.items()})
        folder = (self.root / "images").resolve()

        def is_namesake(place: Path, real: str) -> bool:
            own = self.images.get(place.name)
            of_another_split = own is not None and Path(real).parent.parent == folder
            return (claims[place.name] > 1 or of_another_split) and not (own and os.path.realpath(own) == real)

        return {place for place, real in places.items() if is_namesake(place, real)}

    @cached_property
    def _names_by_index(self) -> dict[int | None, str]:
        return {scene.image_index: scene.image for scene in self.scenes.values()}


def labelled_data_in(
    folder: Path, vocabulary: Vocabulary | None = None, registry: Registry | None = None
) -> Dataset | None:
    """Return the folder's usual split, if it is a data set with true scenes and not only pictures."""
    registry = registry or Registry()
    opened = open_folder(folder, [plugin.open for plugin in registry.formats.values()], holds_questions=False)
    return Dataset(folder, vocabulary=vocabulary, registry=registry) if has_scenes(opened) else None


def _normal(written: str) -> str:
    return posixpath.normpath(written.replace("\\", "/").replace("\0", ""))
