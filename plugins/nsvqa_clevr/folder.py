"""CLEVR's layout as a data format, and a plain folder that has one scenes.json."""

from collections.abc import Iterable
from pathlib import Path

from neuro_sym_vqa import Folder, SceneGraph, Vocabulary
from neuro_sym_vqa.toolkit.datasets import (
    UNSPLIT,
    PublishedResults,
    read_scene_files,
    read_scene_names,
    read_scene_vocabulary,
    split_from_clevr_name,
)
from neuro_sym_vqa.toolkit.scenes import pictures_in
from nsvqa_clevr.layout import Layout, find_splits
from nsvqa_clevr.published import PUBLISHED
from nsvqa_clevr.scenes import SceneCompleter, SizeOf

_PLAIN_SCENES_FILE = "scenes.json"


class _SceneFolder(Folder):
    """What both layouts have in common: scenes in CLEVR's JSON."""

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return `base` with the words that the split's scenes have."""
        return read_scene_vocabulary(self.scene_files(split), base, closed)

    def nested_names(self, split: str) -> Iterable[str]:
        """Return the scenes' picture names that include a folder."""
        return [name for name in read_scene_names(self.scene_files(split)).values() if "/" in name]

    def published(self, vocabulary: Vocabulary) -> PublishedResults | None:
        """Return others' results on CLEVR, unless the objects have names."""
        return None if vocabulary.names else PUBLISHED

    def scenes(self, split: str, vocabulary: Vocabulary, size_of: SizeOf) -> Iterable[SceneGraph]:
        """Read the split's scenes, and fill in what they leave out."""
        return read_scene_files(self.scene_files(split), vocabulary, SceneCompleter(size_of))


class _PlainFolder(_SceneFolder):
    """A folder of pictures with one scenes.json, and no splits."""

    def scene_files(self, split: str) -> list[Path]:
        """Return the folder's one scenes.json."""
        return [self.root / _PLAIN_SCENES_FILE]


class _OfficialFolder(_SceneFolder):
    """CLEVR's own layout, with the folders scenes, questions and images."""

    def split_of(self, image: str) -> str | None:
        """Return the split in a name such as CLEVR_val_000001.png, or None."""
        return split_from_clevr_name(image)

    def scene_files(self, split: str) -> list[Path]:
        """Return the split's scene file, or its file for each scene."""
        return Layout(self.root, split).scene_files()

    def questions_file(self, split: str) -> Path:
        """Return the split's question file, or else the official generator's if only that exists."""
        files = [Layout(self.root, split).questions, self.root / "CLEVR_questions.json"]  # the generator's default
        return next(filter(Path.is_file, files), files[0])

    def premises_hold(self, file: Path, vocabulary: Vocabulary) -> bool:
        """Return whether `file` is a benchmark's.

        CLEVR, CLEVR-Humans and CLOSURE come as JSON. A table is taken to be a user's own.
        """
        return file.suffix == ".json" and not vocabulary.names

    def image_folder(self, split: str) -> Path:
        """Return the folder of the split's pictures."""
        return Layout(self.root, split).images

    def images(self, split: str) -> Iterable[Path]:
        """Return the pictures in the split's folder, or else those directly in images/ that are of no other split."""
        folder = self.image_folder(split)
        if folder.is_dir() or not folder.parent.is_dir():
            return super().images(split)
        return [path for path in pictures_in(folder.parent) if split_from_clevr_name(path.name) in (None, split)]


def open_clevr(root: Path) -> Folder | None:
    """Return `root` as a folder in CLEVR's layout or with a scenes.json, or None if it is neither."""
    splits = find_splits(root)
    if not splits and _has_true_scenes(root / _PLAIN_SCENES_FILE):
        return _PlainFolder(root, [UNSPLIT])
    if any((root / part).is_dir() for part in ("scenes", "questions", "images")):
        return _OfficialFolder(root, splits)
    return None


def _has_true_scenes(file: Path) -> bool:
    """Return whether `file` holds scenes that no detector made.

    `nsvqa detect --out scenes.json` must not turn a folder's detections into its ground truth.
    """
    if not file.is_file():
        return False
    with file.open("rb") as content:
        head = content.read(1 << 16)
    return b'"objects"' in head and b'"detector"' not in head
