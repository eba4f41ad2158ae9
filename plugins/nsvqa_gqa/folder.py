"""Where GQA's archives put their files: side by side, or each archive in a folder of its own."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from neuro_sym_vqa import Folder, NsvqaError, Program, Question, SceneGraph, Vocabulary
from nsvqa_gqa import scores
from nsvqa_gqa.graphs import read_graphs
from nsvqa_gqa.questions import is_questions, read_questions

_FILE = re.compile(r"([a-z0-9]+)_(?:(balanced|all)_questions(?:\.json)?|sceneGraphs\.json|choices(?:\.json)?)")
_ARCHIVES = ("questions*", "sceneGraphs", "scene_graphs", "eval")


class GqaFolder(Folder):
    """The split "val" has the balanced questions, and "val_all" has all of them."""

    def __init__(self, root: Path, files: Mapping[str, Path]) -> None:
        self._files = files
        self._graphs = cache(lambda file: list(read_graphs(file)))
        super().__init__(
            root, sorted({split for name in files if "_choices" not in name and (split := self.split_of(name))})
        )

    def split_for(self, name: str) -> str | None:
        """ "test-dev" and "val_balanced" are understood, and "submission" may have only its "all" file."""
        name = name.lower().replace("-", "").removesuffix("_balanced")
        found = [split for split in (name, f"{name}_all") if split in self.splits]
        return max(found, key=lambda split: self.questions_file(split).exists(), default=None)

    def split_of(self, image: str) -> str | None:
        named = _FILE.fullmatch(image)
        return named and named[1] + "_all" * (named[2] == "all")

    def _beside(self, split: str, ending: str) -> Path | None:
        return self._files.get(f"{split.removesuffix('_all')}_{ending}")

    def scene_files(self, split: str) -> list[Path]:
        return [file] if (file := self._beside(split, "sceneGraphs.json")) else []

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        start = base if closed and base.names else Vocabulary(names=("person",))
        return start.with_partial_labels().covering(self._scenes(split))

    def _scenes(self, split: str) -> list[SceneGraph]:
        return [scene for file in self.scene_files(split) for scene in self._graphs(file)]

    def scenes(
        self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], tuple[int, int] | None]
    ) -> Iterable[SceneGraph]:
        return self._scenes(split)

    def questions_file(self, split: str) -> Path:
        name = f"{split if split.endswith('_all') else f'{split}_balanced'}_questions"
        return self._files.get(f"{name}.json") or self._files.get(name) or self.root / f"{name}.json"

    def questions(self, file: Path, vocabulary: Vocabulary) -> tuple[list[Question], NsvqaError | None] | None:
        return read_questions(file) if is_questions(file) else None

    def kinds_of(self, question: Question, program: Program | None) -> Mapping[str, str]:
        return scores.kinds_of(question, program)

    def measures(self, split: str, answered: Sequence[tuple[Question, str | None]]) -> Mapping[str, float]:
        return scores.measures(answered, self._beside(split, "choices.json") or self._beside(split, "choices"))

    def image_folder(self, split: str) -> Path:
        nested = (self.root / part / "images" for part in ("images", "allImages"))
        return next(filter(Path.is_dir, nested), self.root / "images")


def open_gqa(root: Path) -> Folder | None:
    folders = [root, *(folder for pattern in _ARCHIVES for folder in sorted(root.glob(pattern)) if folder.is_dir())]
    files = {
        path.name: path for folder in reversed(folders) for path in folder.glob("*_*") if _FILE.fullmatch(path.name)
    }
    folder = GqaFolder(root, files)
    return folder if folder.splits else None
