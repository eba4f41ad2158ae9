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
from neuro_sym_vqa.storage.atomic_files import is_occupied, new_folder
from neuro_sym_vqa.storage.files import is_file, storable


def check_export_folder(folder: Path | None) -> None:
    """Refuse before any work what `export_pictures` would refuse after it."""
    if folder and is_occupied(folder):
        raise NsvqaError(f"{folder} is already there, and is not an empty folder. Name another --export.")


def export_pictures(
    folder: Path, chosen: Iterable[tuple[Path, SceneGraph]], vocabulary: Vocabulary, data: Dataset | None
) -> None:
    """Write copies of the pictures, and their boxes in COCO's format: `data`'s true ones, or else those that count."""
    scenes = {picture: scene for picture, scene in chosen if is_file(picture)}
    names = distinct_names([os.fspath(picture.absolute()) for picture in scenes])
    truths = _true_scenes(data) if data else {}
    has_labels = bool(truths) and all(picture.resolve() in truths for picture in scenes)
    with new_folder(folder) as scratch:
        labelled = []
        for name, (picture, scene) in zip(map(storable, names), scenes.items(), strict=True):
            (scratch / "images" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(picture, scratch / "images" / name)
            truth = truths[picture.resolve()] if has_labels else None
            labelled.append(replace(truth or scene.without_faint_objects(), image=name))
        export_coco(
            scratch / "annotations/instances.json", labelled, data.vocabulary if data and has_labels else vocabulary
        )
        if data and (data.root / VOCABULARY_FILE).is_file():
            shutil.copyfile(data.root / VOCABULARY_FILE, scratch / VOCABULARY_FILE)
    log.info(
        "Wrote %s pictures to %s, with %s boxes.", f"{len(scenes):,}", folder, "true" if has_labels else "detected"
    )


def _true_scenes(data: Dataset) -> dict[Path, SceneGraph]:
    """Return those of every split by their pictures, since a search may have gone through all."""
    splits = (data if split == data.split else Dataset(data.root, split) for split in data.folder.splits)
    return {
        own.images[name].resolve(): scene for own in splits for name, scene in own.scenes.items() if name in own.images
    }
