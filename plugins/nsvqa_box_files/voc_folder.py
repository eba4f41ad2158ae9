"""The format `voc`: finding the splits, pictures and XML files of a Pascal VOC data set."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from neuro_sym_vqa import Folder
from neuro_sym_vqa.toolkit.datasets import UNSPLIT, ByImage, base_name
from neuro_sym_vqa.toolkit.files import log, progress, read_text
from neuro_sym_vqa.toolkit.scenes import Frame, pictures_in
from nsvqa_box_files.labelled_folder import LabelledFolder, Labels, standard_split_name
from nsvqa_box_files.voc_files import Annotation, is_annotation, read_annotation

_ANNOTATION_FOLDERS = ("Annotations", "annotations", "labels", "")
_PICTURE_FOLDERS = ("JPEGImages", "images", "Images", "")
_SPLITS = ("train", "val", "test", "trainval")


def _xml_files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[xX][mM][lL]"))


class VocFolder(LabelledFolder):
    """A Pascal VOC data set. `files` has each split's XML files.

    If the splits `are_listed` in ImageSets, some of those files may be missing.
    """

    def __init__(self, root: Path, files: Mapping[str, Sequence[Path]], are_listed: bool = False) -> None:
        super().__init__(root, [*files])
        self._files = {split: [*filter(Path.is_file, paths)] for split, paths in files.items()}
        self._listed_files = files if are_listed else {}

    @cached_property
    def _annotations(self) -> dict[Path, Annotation]:
        """The content of each XML file. Every split is read, so that all have the same classes."""
        files = dict.fromkeys(file for paths in self._files.values() for file in paths)
        return {file: read_annotation(file) for file in progress(files, "Reading labels", unit=" files")}

    @cached_property
    def _picture_by_file(self) -> dict[Path, Path]:
        """Each XML file's picture. The file's own name is tried first, since its <filename> is often out of date."""
        folders = {file.parent for file in self._annotations}
        pictures_by_folder = {folder: _pictures_for(folder) for folder in folders}
        matches = {}
        for file, annotation in self._annotations.items():
            pictures = pictures_by_folder[file.parent]
            if picture := pictures.get(file.stem) or pictures.get(base_name(annotation.file_name)):
                matches[file] = picture
        if unmatched := [file for file in self._annotations if file not in matches]:
            log.warning("Left out %s XML files that have no picture, such as %s.", f"{len(unmatched):,}", unmatched[0])
        return matches

    @cached_property
    def _file_by_picture(self) -> dict[Path, Path]:
        return {picture: file for file, picture in self._picture_by_file.items()}

    def classes(self) -> Sequence[str]:
        """Return the class names that any split uses, sorted."""
        return sorted({label.name for annotation in self._annotations.values() for label in annotation.boxes})

    def pictures(self, split: str) -> Iterable[Path]:
        """Yield the split's pictures.

        One that ImageSets lists stays even if it or its XML file is missing, so that a check cannot pass without it.
        """
        listed = self._listed_files.get(split, ())
        unlabelled = len(listed) - len(self._files[split]) if listed else 0
        if unlabelled:
            log.warning("%s of the pictures that ImageSets lists for %s have no XML file.", f"{unlabelled:,}", split)
        available = _pictures_for(listed[0].parent) if unlabelled else ByImage(())
        for file in listed or self._files[split]:
            if file in self._picture_by_file or listed:
                default = self.root / f"JPEGImages/{file.stem}.jpg"
                yield self._picture_by_file.get(file) or available.get(file.stem) or default

    def label_files(self, split: str) -> list[Path]:
        """Return the split's XML files that exist."""
        return [*self._files[split]]

    def labels(self, picture: Path, frame: Frame) -> Labels | None:
        """Return a picture's boxes, or None if it has no XML file."""
        file = self._file_by_picture.get(picture)
        return self._annotations[file].upright_labels(frame) if file else None


def _pictures_for(folder: Path) -> ByImage[Path]:
    """Return the pictures for a folder of XML files: those in it, or else those in a neighbour such as JPEGImages."""
    candidates = [folder]
    if folder.name in _ANNOTATION_FOLDERS:
        candidates += [folder.parent / name for name in _PICTURE_FOLDERS]
    for candidate in candidates:
        if candidate.is_dir() and (pictures := pictures_in(candidate)):
            return ByImage((picture.name, picture) for picture in pictures)
    return ByImage(())


def _find_annotation_files(folder: Path) -> list[Path]:
    """Return the VOC files in a subfolder such as Annotations, or else in the folder itself."""
    for name in _ANNOTATION_FOLDERS:
        files = _xml_files_in(folder / name)
        if any(map(is_annotation, files[:3])):
            return files
    return []


def _listed_splits(root: Path, files: Sequence[Path]) -> dict[str, list[Path]]:
    """Return the XML files of each split in ImageSets/Main, or nothing if no list there names any of `files`.

    That folder's other lists, such as dog_val.txt, are for classifiers.
    """
    by_stem = {file.stem: file for file in files}
    splits = {}
    for file in sorted(root.glob("ImageSets/Main/*.txt")):
        if (name := standard_split_name(file.stem)) in _SPLITS:
            stems = (line.strip() for line in read_text(file).splitlines())
            splits[name] = [by_stem.get(stem) or files[0].parent / f"{stem}.xml" for stem in stems if stem]
    if all({*listed}.isdisjoint(files) for listed in splits.values()):
        return {}
    # A split is kept even if none of its XML files exists, or another would be checked in its place.
    return {name: listed for name, listed in splits.items() if listed}


def open_voc(root: Path) -> Folder | None:
    """Open a folder as a Pascal VOC data set, or return None if it is not one."""
    if files := _find_annotation_files(root):
        listed = _listed_splits(root, files)
        return VocFolder(root, listed or {UNSPLIT: files}, are_listed=bool(listed))
    splits = {}
    for folder in sorted(root.iterdir()):
        name = standard_split_name(folder.name)
        if name in _SPLITS and folder.is_dir() and (files := _find_annotation_files(folder)):
            splits[name] = files
    return VocFolder(root, splits) if splits else None
