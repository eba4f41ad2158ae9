"""Where the pictures and XML files of a Pascal VOC data set lie."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from neuro_sym_vqa import Folder
from neuro_sym_vqa.toolkit.datasets import WHOLE, ByImage, base_name
from neuro_sym_vqa.toolkit.files import log, progress, read_text
from neuro_sym_vqa.toolkit.scenes import Frame, pictures_in
from nsvqa_box_files.labelled_folder import LabelledFolder, Labels, split_name
from nsvqa_box_files.voc_files import Annotation, is_annotation, read_annotation

_ANNOTATION_FOLDERS = ("Annotations", "annotations", "labels", "")
_PICTURE_FOLDERS = ("JPEGImages", "images", "Images", "")
_SPLITS = ("train", "val", "test", "trainval")


def _xml_files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[xX][mM][lL]"))


class VocFolder(LabelledFolder):
    def __init__(self, root: Path, files: Mapping[str, Sequence[Path]], are_listed: bool = False) -> None:
        """If the splits `are_listed` in ImageSets, some of their XML `files` may be missing."""
        super().__init__(root, [*files])
        self._files = {split: [*filter(Path.is_file, own)] for split, own in files.items()}
        self._listed = files if are_listed else {}

    @cached_property
    def _annotations(self) -> dict[Path, Annotation]:
        """Every split is read, so that all have the same classes."""
        files = dict.fromkeys(file for own in self._files.values() for file in own)
        return {file: read_annotation(file) for file in progress(files, "Reading labels", unit=" files")}

    @cached_property
    def _picture_of(self) -> dict[Path, Path]:
        """The XML file's own name finds its picture first, since <filename> is often stale."""
        found = {}
        beside = {folder: _pictures_beside(folder) for folder in {file.parent for file in self._annotations}}
        for file, annotation in self._annotations.items():
            pictures = beside[file.parent]
            if picture := pictures.get(file.stem) or pictures.get(base_name(annotation.file_name)):
                found[file] = picture
        if lacking := [file for file in self._annotations if file not in found]:
            log.warning("Left out %s XML files that have no picture, such as %s.", f"{len(lacking):,}", lacking[0])
        return found

    @cached_property
    def _file_of(self) -> dict[Path, Path]:
        return {picture: file for file, picture in self._picture_of.items()}

    def classes(self) -> Sequence[str]:
        return sorted({label.name for annotation in self._annotations.values() for label in annotation.boxes})

    def pictures(self, split: str) -> Iterable[Path]:
        """A listed picture stays in its split whatever it lacks, so that a check cannot pass without it."""
        listed = self._listed.get(split, ())
        if unlabelled := len(listed) - len(self._files[split]) if listed else 0:
            log.warning("%s of the pictures that ImageSets lists for %s have no XML file.", f"{unlabelled:,}", split)
        beside = _pictures_beside(listed[0].parent) if unlabelled else ByImage(())
        for file in listed or self._files[split]:
            if file in self._picture_of or listed:
                yield self._picture_of.get(file) or beside.get(file.stem) or self.root / f"JPEGImages/{file.stem}.jpg"

    def label_files(self, split: str) -> list[Path]:
        return [*self._files[split]]

    def labels(self, picture: Path, frame: Frame) -> Labels | None:
        return self._annotations[self._file_of[picture]].on(frame) if picture in self._file_of else None


def _pictures_beside(folder: Path) -> ByImage[Path]:
    places = [folder, *(folder.parent / name for name in _PICTURE_FOLDERS if folder.name in _ANNOTATION_FOLDERS)]
    pictures = next(filter(None, (pictures_in(place) for place in places if place.is_dir())), [])
    return ByImage((picture.name, picture) for picture in pictures)


def _annotations_of(folder: Path) -> list[Path]:
    found = (_xml_files_in(folder / name) for name in _ANNOTATION_FOLDERS)
    return next((files for files in found if any(map(is_annotation, files[:3]))), [])


def _listed_splits(root: Path, files: Sequence[Path]) -> dict[str, list[Path]]:
    """Return those of ImageSets/Main. Its other files, such as dog_val.txt, are for classifiers."""
    by_stem, splits = {file.stem: file for file in files}, {}
    for file in sorted(root.glob("ImageSets/Main/*.txt")):
        if (name := split_name(file.stem)) in _SPLITS:
            stems = (line.strip() for line in read_text(file).splitlines())
            splits[name] = [by_stem.get(stem) or files[0].parent / f"{stem}.xml" for stem in stems if stem]
    # A split stays even if it has no labels, or another would be checked in its place.
    is_used = any(not {*own}.isdisjoint(files) for own in splits.values())
    return {name: own for name, own in splits.items() if own and is_used}


def open_voc(root: Path) -> Folder | None:
    if files := _annotations_of(root):
        listed = _listed_splits(root, files)
        return VocFolder(root, listed or {WHOLE: files}, are_listed=bool(listed))
    folders = (folder for folder in sorted(root.iterdir()) if split_name(folder.name) in _SPLITS and folder.is_dir())
    splits = {split_name(folder.name): files for folder in folders if (files := _annotations_of(folder))}
    return VocFolder(root, splits) if splits else None
