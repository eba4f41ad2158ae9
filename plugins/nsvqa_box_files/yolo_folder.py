"""Where the pictures and label files of a YOLO data set lie."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from neuro_sym_vqa import Folder, Vocabulary
from neuro_sym_vqa.toolkit.datasets import WHOLE, ByImage
from neuro_sym_vqa.toolkit.files import log, read_text
from neuro_sym_vqa.toolkit.scenes import Frame, pictures_in, pictures_under
from nsvqa_box_files.labelled_folder import LabelledFolder, Labels, picture_name_of, split_name, with_class_numbers
from nsvqa_box_files.yolo_files import NAME_LISTS, Classes, find_classes_file, read_classes, read_config, read_labels

_SPLIT_KEYS = ("train", "val", "valid", "validation", "test")


class YoloFolder(LabelledFolder):
    def __init__(self, root: Path, classes_file: Path, sources: Mapping[str, Sequence[Path]]) -> None:
        """`sources` has each split's folders of pictures, or text files that list them."""
        super().__init__(root, [*sources])
        self._classes_file, self._sources, self._label_files = classes_file, sources, cache(self._found_files)
        self._text_files = cache(_text_files_in)

    @cached_property
    def numbered(self) -> Classes:
        return read_classes(self._classes_file)

    def classes(self) -> Sequence[str]:
        return [*self.numbered.names.values()]

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        return with_class_numbers(super().vocabulary(split, base, closed), self.numbered.names)

    def pictures(self, split: str) -> Iterable[Path]:
        for source in self._sources[split]:
            yield from pictures_under(source).values() if source.is_dir() else self._listed_in(source)

    def _listed_in(self, file: Path) -> Iterator[Path]:
        lines = [line.strip() for line in read_text(file).splitlines() if line.strip()]
        found = [_resolved(line, self.root, [file.parent]) for line in lines]
        if missing := found.count(None):
            log.warning("%s of the pictures in %s are not there.", f"{missing:,}", file)
        # A missing picture stays in the split, so that a check of the split cannot pass without it.
        return (place or file.parent / line.replace("\\", "/") for line, place in zip(lines, found, strict=True))

    def label_files(self, split: str) -> list[Path]:
        return self._label_files(split)

    def _found_files(self, split: str) -> list[Path]:
        """A split without any label file is not labelled. In another, a picture without one has no objects."""
        files = [file for picture in self.images(split) if picture.exists() and (file := self._label_file(picture))]
        every = {file for folder in {file.parent for file in files} for file in self._text_files(folder).values()}
        if strays := sorted(file for file in every - {*files} if file.name not in NAME_LISTS and self._is_whole(split)):
            log.warning("Left out %s label files that have no picture, such as %s.", f"{len(strays):,}", strays[0])
        return [self._classes_file, *files] if files else []

    def labels(self, picture: Path, frame: Frame) -> Labels:
        file = self._label_file(picture)
        return read_labels(file, self.numbered, frame.size) if file else Labels(frame.size, [])

    def _is_whole(self, split: str) -> bool:
        """Return whether it has all the pictures of its folders, and is not a list of some."""
        return all(map(Path.is_dir, self._sources[split]))

    def _label_file(self, picture: Path) -> Path | None:
        """Return the text file at the picture's path with "labels" for its last "images", or else the one beside it."""
        parts = [*picture.absolute().parent.parts]
        if places := [place for place, part in enumerate(parts) if part.lower() == "images"]:
            parts[places[-1]] = "labels"
        found = (self._text_files(folder).get(picture.name) for folder in (Path(*parts), picture.absolute().parent))
        return next(filter(None, found), None)


def _text_files_in(folder: Path) -> ByImage[Path]:
    """Return them by their pictures' names. Case does not count, as on the systems that most labels come from."""
    files = sorted(folder.glob("[!.]*.[tT][xX][tT]"))
    return ByImage((picture_name_of(own.relative_to(folder)), own) for own in files)


def _resolved(written: str, root: Path, other_starts: Sequence[Path]) -> Path | None:
    """Return the place that a path means. It was often written on another machine, so its end may do."""
    parts = [part for part in re.split(r"[\\/]", written) if part.strip(".")]
    # "test/images" must not end up as the "images" of the other splits.
    ends = (parts[start:] for start in range(len(parts)) if not start or parts[start:] != ["images"])
    inside, elsewhere = (root.joinpath(*end) for end in ends), (start / written for start in other_starts)
    return next((place for place in (*inside, *elsewhere) if place.exists()), None)


def _described_splits(root: Path, config: Mapping[str, Any]) -> dict[str, list[Path]]:
    splits, start = {}, str(config.get("path") or "")
    for key in _SPLIT_KEYS:
        entries = config[key] if isinstance(config.get(key), list) else filter(None, [config.get(key)])
        # `path` may name a folder inside the root. A path that leads out of it with ".." is Roboflow's, and means none.
        written = [(f"{start}/{entry}" if start else str(entry), str(entry)) for entry in entries]
        places = [_resolved(whole, root, [root] * bool(start)) or _resolved(own, root, []) for whole, own in written]
        if found := [place for place in places if place]:
            splits[split_name(key)] = found
        if found and len(found) < len(places):
            log.warning("%s: some of the folders of `%s` are not there.", root, key)
    return splits


def _usual_splits(root: Path) -> dict[str, list[Path]]:
    """Return those of the layouts that need no description: Roboflow's, Ultralytics', CVAT's and LabelImg's."""
    for pattern, name_at in (("*/images", -2), ("images/*", -1), ("obj_*_data", -1), ("images", None)):
        if folders := [folder for folder in sorted(root.glob(pattern)) if folder.is_dir() and pictures_in(folder)]:
            names = [folder.parts[name_at] if name_at else WHOLE for folder in folders]
            names = [split_name(name.removeprefix("obj_").removesuffix("_data")) for name in names]
            is_divided = not {*names}.isdisjoint(("train", "val", "test"))
            return {name: [own] for name, own in zip(names, folders, strict=True)} if is_divided else {WHOLE: folders}
    return {WHOLE: [root]} if pictures_in(root) else {}


def open_yolo(root: Path) -> Folder | None:
    if not (file := find_classes_file(root)):
        return None
    sources = _usual_splits(root)
    if described := _described_splits(root, read_config(file)):
        claimed = {place.resolve() for places in described.values() for place in places}
        sources = {n: own for n, own in sources.items() if n != WHOLE and own[0].resolve() not in claimed} | described
    return YoloFolder(root, file, sources) if sources else None
