"""The data set that is served, which is read again when its pictures or annotations change on the disk."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import storable


class Stamp(NamedTuple):
    size: int
    text: str
    """It changes when the file is written, or when the folder gains or loses an entry."""


def stamp_of(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return Stamp(status.st_size, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return Stamp(-1, "")


class DataFolder:
    """`vocabulary` and `registry` are those with which `data` was opened."""

    def __init__(self, data: Dataset, vocabulary: Vocabulary | None, registry: Registry | None) -> None:
        self.data, self.files, self._vocabulary, self._registry = data, _files_of(data), vocabulary, registry
        self.revision = 0
        """It rises whenever the pictures or the annotations have changed."""
        self._stamps = _stamps_of(self._watched())

    def refresh(self) -> bool:
        """Read the data set again if it may have changed, and return whether it has.

        This is asked every second, so it looks only at the folders and annotation files, and not at each picture.
        """
        before, now = self._stamps, _stamps_of(self._stamps)
        if now == before:
            return False
        try:
            data = Dataset(self.data.root, self.data.split, vocabulary=self._vocabulary, registry=self._registry)
            files = _files_of(data)
        except (NsvqaError, OSError):  # The folder is empty or gone, or its annotations are half written.
            data, files = self.data, {name: file for name, file in self.files.items() if stamp_of(file).text}
        if has_changed := files != self.files or any(now.get(file) != before.get(file) for file in data.scene_files):
            self.data, self.files, self.revision = data, files, self.revision + 1
        self._stamps = _stamps_of(self._watched()) | now  # A change during the reading is then seen next time.
        return has_changed

    def _watched(self) -> set[Path]:
        """Return the annotation files, and every folder from the root down to a picture."""
        root = self.data.root.absolute()
        folders = {file.parent for file in self.files.values()}
        between = {parent for folder in folders for parent in folder.parents if parent.is_relative_to(root)}
        return {root, self.data.folder.image_folder(self.data.split), *folders, *between, *self.data.scene_files}


def _files_of(data: Dataset) -> dict[str, Path]:
    return {storable(name): file.absolute() for name, file in data.images.items()}


def _stamps_of(paths: Iterable[Path]) -> dict[Path, Stamp]:
    return {path: stamp_of(path) for path in paths}
