"""Preparing the output of `nsvqa generate questions`: a copy of a data set's scenes and pictures in CLEVR's layout."""

import filecmp
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, Dataset, find_vocabulary
from neuro_sym_vqa.datasets.folder import UNSPLIT
from neuro_sym_vqa.datasets.picture_names import ByImage
from neuro_sym_vqa.datasets.scenes import scene_to_json, write_scenes
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.automatic_splits import MIN_PICTURES_TO_SPLIT, is_held_out, is_unsplit
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.atomic_files import atomic_file, check_can_write, link_or_copy, write_text


class OutputSplit(NamedTuple):
    """One split of the output: its scenes, and the file that its questions are to be written to."""

    name: str
    scenes: Sequence[SceneGraph]
    questions_file: Path


def copy_dataset(data: Dataset, scenes: Sequence[SceneGraph], out: Path | None, overwrite: bool) -> list[OutputSplit]:
    """Copy the scenes, their pictures and the vocabulary to `out`, and return the splits to write questions for.

    `out` may have other splits already. A data set that is not split is divided into train and val, if it is large
    enough. If `out` is None or the data set's own folder, nothing is copied.

    Raises:
        NsvqaError: Before anything is written, if a file would be replaced without `overwrite`, or `out` holds data
            that the copy would conflict with.
    """
    if out is None or out.resolve() == data.root.resolve():
        if data.has_questions and (data.questions_file.suffix != ".json" or data.vocabulary.free_text):
            raise NsvqaError(f"{data.root} has questions of its own in {data.questions_file.name}. Pass --out.")
        check_can_write(data.questions_file, overwrite)
        return [OutputSplit(data.split, scenes, data.questions_file)]
    splits = [
        OutputSplit(name, split_scenes, out / f"questions/CLEVR_{name}_questions.json")
        for name, split_scenes in _scenes_by_split(data, scenes).items()
        if split_scenes
    ]
    scene_files = {split.name: out / f"scenes/CLEVR_{split.name}_scenes.json" for split in splits}
    outdated = [split for split in splits if not (scene_files[split.name].exists() and _has_scenes_of(out, split))]
    for split in splits:
        check_can_write(split.questions_file, overwrite)
    for split in outdated:
        check_can_write(scene_files[split.name], overwrite)
    pictures = _pictures_to_write(data, splits, outdated, out)
    for target in pictures:
        check_can_write(target, overwrite)

    _write_vocabulary(data.vocabulary, out, overwrite)
    for target, source in pictures.items():
        # The file that is there may be a hard link to another data set's, so it is replaced and not written into.
        with atomic_file(target) as scratch:
            link_or_copy(source, scratch)
    for split in outdated:
        write_scenes(scene_files[split.name], split.scenes, split.name)
    return splits


def _scenes_by_split(data: Dataset, scenes: Sequence[SceneGraph]) -> dict[str, Sequence[SceneGraph]]:
    """Return the scenes of each output split. A split such as "valid" or "val2017" gets its standard name."""
    if is_unsplit(data) and not data.folder.published(data.vocabulary) and len(scenes) >= MIN_PICTURES_TO_SPLIT:
        return {
            "train": [scene for scene in scenes if not is_held_out(scene.image)],
            "val": [scene for scene in scenes if is_held_out(scene.image)],
        }
    if data.split != UNSPLIT:
        for name in ("train", "val", "test"):
            if data.folder.split_for(name) == data.split:
                return {name: scenes}
    return {data.split: scenes}


def _write_vocabulary(vocabulary: Vocabulary, out: Path, overwrite: bool) -> None:
    """Write the vocabulary to `out`, merged with the one that is there. Nothing is written if that changes nothing."""
    file = out / VOCABULARY_FILE
    existing = find_vocabulary(out)
    if existing != vocabulary and file.exists():
        if (existing.noun, existing.free_text) != (vocabulary.noun, vocabulary.free_text):
            raise NsvqaError(f"{out} holds data in another vocabulary. Choose another --out.")
        vocabulary = existing.joined(vocabulary)
    if vocabulary != existing:
        is_hand_written = file.is_file() and file.read_text("utf-8", "replace") != _as_yaml(existing)
        if is_hand_written:
            check_can_write(file, overwrite)
        write_text(file, _as_yaml(vocabulary))


def _as_yaml(vocabulary: Vocabulary) -> str:
    return yaml.safe_dump(vocabulary.to_dict(), sort_keys=False, allow_unicode=True)


def _pictures_to_write(
    data: Dataset, splits: list[OutputSplit], outdated: list[OutputSplit], out: Path
) -> dict[Path, Path]:
    """Return the source picture for each path in `out` that lacks it or has a different one.

    Raises `NsvqaError` if a new scene would be matched to an existing picture that the copy would not replace.
    """
    outdated_names = {split.name for split in outdated}
    sources = {}
    for split in splits:
        folder = out / "images" / split.name
        present = ByImage((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file())
        for scene in split.scenes:
            source = data.images.get(scene.image)
            target = source and (folder / scene.image).with_name(source.name)
            existing = present.get(scene.image)
            if existing and existing != target and split.name in outdated_names:
                raise NsvqaError(
                    f"{existing} would be taken for a new scene's picture. Remove it, or name another --out."
                )
            if source and target and not (target.exists() and _has_same_content(target, source)):
                sources[target] = source
    return sources


def _has_same_content(first: Path, second: Path) -> bool:
    return first.samefile(second) or filecmp.cmp(first, second, shallow=False)


def _has_scenes_of(out: Path, split: OutputSplit) -> bool:
    """Return whether `out` already has every scene of the split, unchanged."""
    stored = Dataset(out, split.name).scenes
    return all(
        scene.image in stored and scene_to_json(stored[scene.image]) == scene_to_json(scene) for scene in split.scenes
    )
