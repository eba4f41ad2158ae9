"""Format detection: trying each format plugin on a path, and choosing the `Folder` that fits best."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from neuro_sym_vqa.datasets.folder import UNSPLIT, Folder
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.plugin_discovery import discover_plugins
from neuro_sym_vqa.scene.pictures import pictures_in
from neuro_sym_vqa.storage.files import is_file

Opener = Callable[[Path], Folder | None]
"""A format's function that opens a path, or returns None if the path is in another format."""


class Format(Protocol):
    """The part of a `FormatPlugin` that opens data sets."""

    @property
    def open(self) -> Opener:
        """The function that opens a folder."""

    @property
    def open_file(self) -> Opener | None:
        """The function that opens a single file with its pictures inside, if the format has such files."""


class FormatRegistry(Protocol):
    """The part of a `Registry` that a `Dataset` needs."""

    @property
    def formats(self) -> Mapping[str, Format]:
        """The data formats by name."""


def available_formats(registry: FormatRegistry | None) -> list[Format]:
    """Return the registry's formats, or the installed ones if there is no registry."""
    by_name = registry.formats if registry else discover_plugins().by_kind["formats"]
    return list(by_name.values())


def open_source(path: Path, questions: Path | None, formats: Sequence[Format]) -> Folder:
    """Open the data set at `path`, for its own questions or for those in the file `questions`.

    A file with its pictures inside, such as a Parquet file, is a data set by itself. Given as `questions`, it takes
    the place of `path` unless `path` has ground-truth scenes.
    """
    holds_questions = questions is not None and questions.resolve().parent == path.resolve()
    folder = _open_file(path, formats) or open_folder(path, formats, holds_questions)
    if has_scenes(folder):
        return folder
    return _open_file(questions, formats) or folder


def has_scenes(folder: Folder) -> bool:
    """Return whether any split of the folder has ground-truth scenes."""
    return any(map(folder.scene_files, folder.splits))


def open_folder(path: Path, formats: Sequence[Format], holds_questions: bool) -> Folder:
    """Open the folder `path`, or the one data set directly inside it, as after unpacking an archive.

    A folder that no format recognises is opened as a plain folder of pictures. `holds_questions` says that the user's
    question file is in `path`. Such a folder needs nothing else, so unrelated subfolders cause no error.

    Raises:
        NsvqaError: If `path` is not a folder, or holds several data sets and nothing says which is meant.
    """
    if not path.is_dir():
        raise NsvqaError(f"There is no folder {path}. Name the one that has the scenes, annotations or images.")
    outer = _open_in_best_format(path, formats)
    if outer and outer.splits != [UNSPLIT]:
        return outer
    inner = [folder for child in sorted(path.iterdir()) if (folder := _open_in_best_format(child, formats))]
    if holds_questions or outer:
        inner = [folder for folder in inner if folder.is_labelled() and folder.splits != [UNSPLIT]]
    elif len(inner) > 1:
        names = ", ".join(folder.root.name for folder in inner)
        raise NsvqaError(f"{path} holds several data sets: {names}. Name one.")
    if len(inner) == 1:
        return inner[0]
    if outer:
        return outer
    is_picture_folder = not holds_questions and bool(pictures_in(path))
    return Folder(path, [UNSPLIT] if is_picture_folder else [])


def _open_file(file: Path | None, formats: Sequence[Format]) -> Folder | None:
    """Open a single file as a data set, in the first format that recognises it."""
    if file and is_file(file):
        for plugin in formats:
            if plugin.open_file and (folder := plugin.open_file(file)):
                return folder
    return None


def _open_in_best_format(root: Path, formats: Sequence[Format]) -> Folder | None:
    """Open a folder. Of several formats that recognise it, prefer one that finds scenes, then one that finds labels."""
    try:
        if not root.is_dir():
            return None
        candidates = [folder for plugin in formats if (folder := plugin.open(root))]
        return max(candidates, key=lambda folder: (has_scenes(folder), folder.is_labelled()), default=None)
    except PermissionError:
        return None
