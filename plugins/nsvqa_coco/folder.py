"""Finding the annotation files and pictures of a data set in COCO's layout or a labelling tool's."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from neuro_sym_vqa import Folder, SceneGraph, Vocabulary
from neuro_sym_vqa.toolkit.datasets import UNSPLIT
from nsvqa_coco.annotations import AnnotationFile

_SPLIT_FILE = re.compile(r"(?:instances_)?(?!captions_|person_keypoints_|panoptic_|stuff_|image_info_)(.+)\.json")
_UNSPLIT_STEMS = ("_annotations.coco", "annotations", "instances", "instances_default", "result", "labels", "coco")
_PEEK_BYTES = 1 << 16


class CocoFolder(Folder):
    """A data set of COCO annotations. `files` has the annotation file of each split."""

    def __init__(self, root: Path, files: Mapping[str, Path]) -> None:
        super().__init__(root, sorted(files))
        self._files = files
        self._read_file = cache(AnnotationFile)

    def split_for(self, name: str) -> str | None:
        """Return the split that a name refers to, also by a unique prefix: "val" finds "valid" or "val2017"."""
        longer = [split for split in self.splits if split.lower().startswith(name.lower())]
        return super().split_for(name) or (longer[0] if len(longer) == 1 else None)

    def scene_files(self, split: str) -> list[Path]:
        """Return the split's annotation file."""
        return [self._files[split]] if split in self._files else []

    def vocabulary(self, split: str, base: Vocabulary, closed: bool) -> Vocabulary:
        """Return `base` with the split's classes and attributes."""
        return self._read_file(self._files[split]).vocabulary(base) if split in self._files else base

    def scenes(
        self, split: str, vocabulary: Vocabulary, size_of: Callable[[str], tuple[int, int] | None]
    ) -> Iterable[SceneGraph]:
        """Return a scene for each picture that the split's file lists."""
        pictures = dict(self._pictures(split))
        return self._read_file(self._files[split]).scenes(vocabulary, pictures) if split in self._files else ()

    def questions_file(self, split: str) -> Path:
        """Return the split's question file. questions_val.csv also serves "valid" and "val2017"."""
        aliases = [name for name in ("train", "val", "test") if self.split_for(name) == split]
        files = [Folder.questions_file(self, name) for name in (split, *aliases)]
        return next(filter(Path.is_file, files), files[0])

    def images(self, split: str) -> Iterable[Path]:
        """Return the listed pictures that exist."""
        return (path for _, path in self._pictures(split))

    def nested_names(self, split: str) -> Iterable[str]:
        """Return the scene names that include folders."""
        if split not in self._files:
            return ()
        return [name for name in self._read_file(self._files[split]).scene_names if "/" in name]

    def image_folder(self, split: str) -> Path:
        """Return the likeliest folder of the split's pictures."""
        folders = self._picture_folders(split) if split in self._files else []
        return folders[0] if folders else super().image_folder(split)

    def _picture_folders(self, split: str) -> list[Path]:
        """Return the subfolders in which tools put a split's pictures, as far as they exist, the likeliest first."""
        subset = self._files[split].stem.removeprefix("instances_")  # CVAT calls an unnamed subset "default".
        candidates = f"images/{subset}", f"images/{split}", f"{split}/images", split, "images", "data"
        return [self.root / candidate for candidate in candidates if (self.root / candidate).is_dir()]

    def _pictures(self, split: str) -> Iterator[tuple[str, Path]]:
        """Yield the scene name and path of each listed picture that exists."""
        if split not in self._files:
            return
        folders = [*self._picture_folders(split), self._files[split].parent, self.root]
        annotations = self._read_file(self._files[split])
        for file_name, scene_name in zip(annotations.file_names, annotations.scene_names, strict=True):
            # A file name may have folders, or be a whole path on the labeller's machine.
            candidates = (folder / path for path in (file_name.lstrip("/"), scene_name) for folder in folders)
            if picture := next(filter(Path.is_file, candidates), None):
                yield scene_name, picture


def open_coco(root: Path) -> Folder | None:
    """Open a folder as a COCO data set, or return None if it is not one.

    The annotations may be in annotations/ (COCO, CVAT), in a folder for each split (Roboflow), or in a single file.
    """
    files = {}
    for file in sorted(root.glob("annotations/*.json")):
        if (match := _SPLIT_FILE.fullmatch(file.name)) and _is_coco(file):
            files[UNSPLIT if file.stem in _UNSPLIT_STEMS else match[1]] = file
    files = files or {file.parent.name: file for file in sorted(root.glob("*/_annotations.coco.json"))}
    if files:
        return CocoFolder(root, files)
    for stem in _UNSPLIT_STEMS:
        file = root / f"{stem}.json"
        if file.is_file() and _is_coco(file):
            return CocoFolder(root, {UNSPLIT: file})
    return None


def _is_coco(file: Path) -> bool:
    """Return whether the start of a JSON file has one of COCO's top-level lists."""
    with file.open("rb") as content:
        return bool(re.search(rb'"(images|categories|annotations)"\s*:\s*\[', content.read(_PEEK_BYTES)))
