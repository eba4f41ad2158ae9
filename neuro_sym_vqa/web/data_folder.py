"""`DataFolder`: the data set that is served, which is read again when its pictures or annotations change on disk."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.files import escape_file_name


class Stamp(NamedTuple):
    """The size and the timestamps of a file or a folder."""

    size: int
    text: str
    """It changes when the file is written, or when the folder gains or loses an entry."""


def stamp_of(path: Path) -> Stamp:
    """Return a path's stamp, whose size is -1 and whose text is empty if the path is absent."""
    with suppress(OSError):
        status = path.stat()
        return Stamp(status.st_size, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return Stamp(-1, "")


class DataFolder:
    """A data set that follows its folder. `vocabulary` and `registry` are those with which `data` was opened.

    Attributes:
        data: The data set as it was last read.
        files: Its pictures' absolute paths, by name.
        revision: A number that rises whenever the pictures or the annotations have changed.
    """

    def __init__(self, data: Dataset, vocabulary: Vocabulary | None, registry: Registry | None) -> None:
        self.data = data
        self.files = _files_of(data)
        self.revision = 0
        self._vocabulary = vocabulary
        self._registry = registry
        self._stamps = _stamps_of(self._watched_paths())

    def refresh(self) -> bool:
        """Read the data set again if it may have changed, and return whether it has.

        This is called every second, so it checks only the folders and the annotation files, and not each picture.
        """
        before = self._stamps
        now = _stamps_of(self._stamps)
        if now == before:
            return False
        try:
            data = Dataset(self.data.root, self.data.split, vocabulary=self._vocabulary, registry=self._registry)
            files = _files_of(data)
        except (NsvqaError, OSError):  # The folder is empty or gone, or its annotations are half written.
            data = self.data
            files = {name: file for name, file in self.files.items() if stamp_of(file).text}
        has_changed = files != self.files or any(now.get(file) != before.get(file) for file in data.scene_files)
        if has_changed:
            self.data = data
            self.files = files
            self.revision += 1
        self._stamps = _stamps_of(self._watched_paths()) | now  # A change during the reading is then seen next time.
        return has_changed

    def _watched_paths(self) -> set[Path]:
        """Return the annotation files, and every folder from the root down to a picture."""
        root = self.data.root.absolute()
        folders = {file.parent for file in self.files.values()}
        between = {parent for folder in folders for parent in folder.parents if parent.is_relative_to(root)}
        return {root, self.data.folder.image_folder(self.data.split), *folders, *between, *self.data.scene_files}


def _files_of(data: Dataset) -> dict[str, Path]:
    return {escape_file_name(name): file.absolute() for name, file in data.images.items()}


def _stamps_of(paths: Iterable[Path]) -> dict[Path, Stamp]:
    return {path: stamp_of(path) for path in paths}
