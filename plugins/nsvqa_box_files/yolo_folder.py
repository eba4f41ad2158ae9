"""The format `yolo`: finding the splits, pictures and label files of a YOLO data set."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from neuro_sym_vqa import Folder, Vocabulary
from neuro_sym_vqa.toolkit.datasets import UNSPLIT, ByImage
from neuro_sym_vqa.toolkit.files import log, read_text
from neuro_sym_vqa.toolkit.scenes import Frame, pictures_in, pictures_under
from nsvqa_box_files.labelled_folder import (
    LabelledFolder,
    Labels,
    picture_name_of,
    standard_split_name,
    with_class_numbers,
)
from nsvqa_box_files.yolo_files import NAME_LISTS, Classes, find_classes_file, read_classes, read_config, read_labels

_SPLIT_KEYS = ("train", "val", "valid", "validation", "test")


class YoloFolder(LabelledFolder):
    """A YOLO data set. `sources` has each split's folders of pictures, or the text files that list its pictures."""

    def __init__(self, root: Path, classes_file: Path, sources: Mapping[str, Sequence[Path]]) -> None:
        super().__init__(root, [*sources])
        self._classes_file = classes_file
        self._sources = sources
        self._label_files = cache(self._find_label_files)
        self._text_files = cache(_text_files_in)

    @cached_property
    def numbered_classes(self) -> Classes:
        """The class names by the numbers that the label files use."""
        return read_classes(self._classes_file)

    def classes(self) -> Sequence[str]:
        """Return the class names, in the order of their list."""
        return [*self.numbered_classes.names.values()]

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return `base` with the classes and their numbers."""
        return with_class_numbers(super().vocabulary(split, base, closed), self.numbered_classes.names)

    def pictures(self, split: str) -> Iterable[Path]:
        """Yield the pictures in the split's folders and lists."""
        for source in self._sources[split]:
            yield from pictures_under(source).values() if source.is_dir() else self._pictures_listed_in(source)

    def _pictures_listed_in(self, file: Path) -> Iterator[Path]:
        lines = [line.strip() for line in read_text(file).splitlines() if line.strip()]
        paths = [_resolve_path(line, self.root, [file.parent]) for line in lines]
        if missing := paths.count(None):
            log.warning("%s of the pictures in %s are not there.", f"{missing:,}", file)
        # A missing picture stays in the split, so that a check of the split cannot pass without it.
        return (path or file.parent / line.replace("\\", "/") for line, path in zip(lines, paths, strict=True))

    def label_files(self, split: str) -> list[Path]:
        """Return the file of classes and the split's label files.

        A split without any label file is not labelled, and gives an empty list.
        """
        return self._label_files(split)

    def _find_label_files(self, split: str) -> list[Path]:
        """Find the files for `label_files`, and warn of label files without a picture."""
        files = [file for picture in self.images(split) if picture.exists() and (file := self._label_file(picture))]
        folders = {file.parent for file in files}
        all_files = {file for folder in folders for file in self._text_files(folder).values()}
        orphans = sorted(file for file in all_files - {*files} if file.name not in NAME_LISTS)
        if orphans and self._uses_whole_folders(split):
            log.warning("Left out %s label files that have no picture, such as %s.", f"{len(orphans):,}", orphans[0])
        return [self._classes_file, *files] if files else []

    def labels(self, picture: Path, frame: Frame) -> Labels:
        """Return a picture's boxes. One without a label file has no objects."""
        file = self._label_file(picture)
        return read_labels(file, self.numbered_classes, frame.size) if file else Labels(frame.size, [])

    def _uses_whole_folders(self, split: str) -> bool:
        """Return whether the split is made of whole folders, and has no list that picks some of their pictures."""
        return all(map(Path.is_dir, self._sources[split]))

    def _label_file(self, picture: Path) -> Path | None:
        """Return the text file at the picture's path with its last "images" as "labels", or else the one beside it."""
        picture_folder = picture.absolute().parent
        parts = [*picture_folder.parts]
        if indices := [index for index, part in enumerate(parts) if part.lower() == "images"]:
            parts[indices[-1]] = "labels"
        label_folder = Path(*parts)
        return self._text_files(label_folder).get(picture.name) or self._text_files(picture_folder).get(picture.name)


def _text_files_in(folder: Path) -> ByImage[Path]:
    """Return a folder's text files by their pictures' names, ignoring case as most labellers' systems do."""
    files = sorted(folder.glob("[!.]*.[tT][xX][tT]"))
    return ByImage((picture_name_of(file.relative_to(folder)), file) for file in files)


def _resolve_path(path: str, root: Path, other_starts: Sequence[Path]) -> Path | None:
    """Return the existing file or folder that a path in a config or a list refers to, or None.

    The path was often written on another machine, so ever shorter ends of it are tried under `root`. After that it is
    tried whole, from each of `other_starts`.
    """
    parts = [part for part in re.split(r"[\\/]", path) if part.strip(".")]
    # "test/images" must not be shortened to "images", which would be the other splits' pictures.
    ends = [parts[start:] for start in range(len(parts)) if not start or parts[start:] != ["images"]]
    candidates = chain((root.joinpath(*end) for end in ends), (start / path for start in other_starts))
    return next(filter(Path.exists, candidates), None)


def _splits_from_config(root: Path, config: Mapping[str, Any]) -> dict[str, list[Path]]:
    """Return the folders or lists of pictures that data.yaml gives for each split, as far as they exist."""
    prefix = str(config.get("path") or "")

    def resolve(entry: str) -> Path | None:
        # `path` may name a folder inside the root. Roboflow's entries start with "..", but mean the root itself.
        with_prefix = _resolve_path(f"{prefix}/{entry}", root, [root]) if prefix else None
        return with_prefix or _resolve_path(entry, root, [])

    splits = {}
    for key in _SPLIT_KEYS:
        value = config.get(key) or []
        entries = value if isinstance(value, list) else [value]
        sources = [source for entry in entries if (source := resolve(str(entry)))]
        if sources:
            splits[standard_split_name(key)] = sources
            if len(sources) < len(entries):
                log.warning("%s: some of the folders of `%s` are not there.", root, key)
    return splits


def _splits_from_layout(root: Path) -> dict[str, list[Path]]:
    """Return each split's folders in a layout that needs no config: Roboflow's, Ultralytics', CVAT's or LabelImg's."""
    # With each pattern comes the index of the part of the path that names the split.
    for pattern, name_index in (("*/images", -2), ("images/*", -1), ("obj_*_data", -1), ("images", None)):
        folders = [folder for folder in sorted(root.glob(pattern)) if folder.is_dir() and pictures_in(folder)]
        if not folders:
            continue
        names = [folder.parts[name_index] if name_index else UNSPLIT for folder in folders]
        names = [standard_split_name(name.removeprefix("obj_").removesuffix("_data")) for name in names]
        if {*names}.isdisjoint(("train", "val", "test")):
            return {UNSPLIT: folders}
        return {name: [folder] for name, folder in zip(names, folders, strict=True)}
    return {UNSPLIT: [root]} if pictures_in(root) else {}


def open_yolo(root: Path) -> Folder | None:
    """Open a folder as a YOLO data set, or return None if it lacks a list of classes or pictures."""
    classes_file = find_classes_file(root)
    if not classes_file:
        return None
    sources = _splits_from_layout(root)
    if configured := _splits_from_config(root, read_config(classes_file)):
        # A split that only the layout shows is kept, unless the config uses its folder.
        claimed = {source.resolve() for split_sources in configured.values() for source in split_sources}
        unclaimed = {
            name: folders
            for name, folders in sources.items()
            if name != UNSPLIT and folders[0].resolve() not in claimed
        }
        sources = unclaimed | configured
    return YoloFolder(root, classes_file, sources) if sources else None
