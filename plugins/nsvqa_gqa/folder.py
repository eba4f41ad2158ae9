"""Finding GQA's files, which may lie side by side or with each unpacked archive in a folder of its own."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from neuro_sym_vqa import Folder, NsvqaError, Program, Question, SceneGraph, Vocabulary
from nsvqa_gqa import scores
from nsvqa_gqa.graphs import read_graphs
from nsvqa_gqa.questions import is_question_file, read_questions

_FILE_NAME = re.compile(r"([a-z0-9]+)_(?:(balanced|all)_questions(?:\.json)?|sceneGraphs\.json|choices(?:\.json)?)")
_ARCHIVE_FOLDERS = ("questions*", "sceneGraphs", "scene_graphs", "eval")


class GqaFolder(Folder):
    """The GQA data set. `files` has its files, and its folders of sharded files, by name.

    The split "val" has the balanced questions, and "val_all" has all of them.
    """

    def __init__(self, root: Path, files: Mapping[str, Path]) -> None:
        self._files = files
        self._graphs = cache(lambda file: list(read_graphs(file)))
        splits = {split for name in files if "_choices" not in name and (split := self.split_of(name))}
        super().__init__(root, sorted(splits))

    def split_for(self, name: str) -> str | None:
        """Return the split that a name refers to, also accepting forms such as "test-dev" and "val_balanced".

        A name means its "_all" split if only that has questions, as with "submission".
        """
        name = name.lower().replace("-", "").removesuffix("_balanced")
        candidates = [split for split in (name, f"{name}_all") if split in self.splits]
        return max(candidates, key=lambda split: self.questions_file(split).exists(), default=None)

    def split_of(self, image: str) -> str | None:
        """Return the split in the name of one of GQA's JSON files. Its pictures' names have none."""
        match = _FILE_NAME.fullmatch(image)
        if not match:
            return None
        split, subset = match.groups()
        return f"{split}_all" if subset == "all" else split

    def _file_for(self, split: str, ending: str) -> Path | None:
        """Return a file that "val" and "val_all" have in common, such as val_sceneGraphs.json, if it exists."""
        return self._files.get(f"{split.removesuffix('_all')}_{ending}")

    def scene_files(self, split: str) -> list[Path]:
        """Return the split's file of scene graphs, if it has one."""
        file = self._file_for(split, "sceneGraphs.json")
        return [file] if file else []

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return a vocabulary of partial labels that covers the split's scene graphs."""
        start = base if closed and base.names else Vocabulary(names=("person",))
        return start.with_partial_labels().covering(self._scenes(split))

    def _scenes(self, split: str) -> list[SceneGraph]:
        return [scene for file in self.scene_files(split) for scene in self._graphs(file)]

    def scenes(
        self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], tuple[int, int] | None]
    ) -> Iterable[SceneGraph]:
        """Return the split's scene graphs."""
        return self._scenes(split)

    def questions_file(self, split: str) -> Path:
        """Return the split's question file, or its folder of question files."""
        name = f"{split}_questions" if split.endswith("_all") else f"{split}_balanced_questions"
        return self._files.get(f"{name}.json") or self._files.get(name) or self.root / f"{name}.json"

    def questions(self, file: Path, vocabulary: Vocabulary) -> tuple[list[Question], NsvqaError | None] | None:
        """Read a question file in GQA's format, or return None for any other."""
        return read_questions(file) if is_question_file(file) else None

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        """Return the question's answer type, structural type and semantic type."""
        return scores.question_types(question, program)

    def measures(self, split: str, answered: Sequence[tuple[Question, str | None]]) -> Mapping[str, float]:
        """Return GQA's metrics besides accuracy."""
        choices_file = self._file_for(split, "choices.json") or self._file_for(split, "choices")
        return scores.extra_metrics(answered, choices_file)

    def image_folder(self, split: str) -> Path:
        """Return the folder of the pictures, which is the same for all splits."""
        nested = (self.root / part / "images" for part in ("images", "allImages"))
        return next(filter(Path.is_dir, nested), self.root / "images")


def open_gqa(root: Path) -> Folder | None:
    """Open a folder as GQA, or return None if it has none of GQA's question files or scene graphs."""
    folders = [
        root,
        *(folder for pattern in _ARCHIVE_FOLDERS for folder in sorted(root.glob(pattern)) if folder.is_dir()),
    ]
    # The folders are taken in reverse, so that of two files with one name, the earlier folder's wins.
    files = {
        path.name: path
        for folder in reversed(folders)
        for path in folder.glob("*_*")
        if _FILE_NAME.fullmatch(path.name)
    }
    folder = GqaFolder(root, files)
    return folder if folder.splits else None
