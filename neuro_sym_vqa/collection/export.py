"""Writing some pictures of a collection, with their labels, as a new data set."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from neuro_sym_vqa.datasets.coco import export_coco
from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, Dataset
from neuro_sym_vqa.datasets.picture_names import distinct_names
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.atomic_files import atomic_folder, is_occupied
from neuro_sym_vqa.storage.files import escape_file_name, is_file


def check_export_folder(folder: Path | None) -> None:
    """Raise `NsvqaError` if the folder is in use, so that a command fails before its work and not after it."""
    if folder and is_occupied(folder):
        raise NsvqaError(f"{folder} is already there, and is not an empty folder. Name another --export.")


def export_pictures(
    folder: Path, pictures: Iterable[tuple[Path, SceneGraph]], vocabulary: Vocabulary, data: Dataset | None
) -> None:
    """Write copies of the pictures to a new folder, with their boxes in COCO's format.

    The boxes are the true ones if `data` has labels for every picture. Otherwise they are those of the given scenes
    that reach the score threshold. Pictures that are not on disk are left out.
    """
    scenes = {picture: scene for picture, scene in pictures if is_file(picture)}
    names = distinct_names([os.fspath(picture.absolute()) for picture in scenes])
    true_scenes = _true_scenes_by_file(data) if data else {}
    has_labels = bool(true_scenes) and all(picture.resolve() in true_scenes for picture in scenes)
    with atomic_folder(folder) as scratch:
        labelled = []
        for name, (picture, scene) in zip(map(escape_file_name, names), scenes.items(), strict=True):
            (scratch / "images" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(picture, scratch / "images" / name)
            truth = true_scenes[picture.resolve()] if has_labels else None
            labelled.append(replace(truth or scene.without_faint_objects(), image=name))
        exported_vocabulary = data.vocabulary if data and has_labels else vocabulary
        export_coco(scratch / "annotations/instances.json", labelled, exported_vocabulary)
        if data and (data.root / VOCABULARY_FILE).is_file():
            shutil.copyfile(data.root / VOCABULARY_FILE, scratch / VOCABULARY_FILE)
    box_kind = "true" if has_labels else "detected"
    log.info("Wrote %s pictures to %s, with %s boxes.", f"{len(scenes):,}", folder, box_kind)


def _true_scenes_by_file(data: Dataset) -> dict[Path, SceneGraph]:
    """Return the true scenes of every split, since a search may have covered them all, by their pictures' files."""
    scenes = {}
    for split in data.folder.splits:
        split_data = data if split == data.split else Dataset(data.root, split)
        for name, scene in split_data.scenes.items():
            if name in split_data.images:
                scenes[split_data.images[name].resolve()] = scene
    return scenes
