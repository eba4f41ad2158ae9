"""Where the files of a data set are in CLEVR's layout."""

import re
from dataclasses import dataclass
from pathlib import Path

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.toolkit.datasets import split_from_clevr_name


@dataclass(frozen=True)
class Layout:
    """The official places of one split's files, whether or not they exist."""

    root: Path
    split: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]*", self.split):
            raise NsvqaError(f"{self.split!r} cannot name a split. Use letters and digits, as in valA.")

    @property
    def scenes(self) -> Path:
        """The file that holds all of the split's scenes."""
        return self.root / "scenes" / f"CLEVR_{self.split}_scenes.json"

    @property
    def questions(self) -> Path:
        """The file of the split's questions."""
        return self.root / "questions" / f"CLEVR_{self.split}_questions.json"

    @property
    def images(self) -> Path:
        """The folder of the split's pictures."""
        return self.root / "images" / self.split

    def scene_files(self) -> list[Path]:
        """Return the split's one scene file, or else the official generator's file for each scene."""
        if self.scenes.is_file():
            return [self.scenes]
        per_scene = [
            path for path in self.scenes.parent.glob("*.json") if split_from_clevr_name(path.name) == self.split
        ]
        return sorted(per_scene or (self.scenes.parent / self.split).glob("[!.]*.json"))


def find_splits(root: Path) -> list[str]:
    """Return the names of the splits that have a file or a folder under `root`, sorted."""
    from_files = {
        split_from_clevr_name(path.name) for part in ("scenes", "questions") for path in (root / part).glob("*")
    }
    folders = {path.name for part in ("scenes", "images") for path in (root / part).glob("[!.]*/")}
    return sorted(split for split in from_files | folders if split)
