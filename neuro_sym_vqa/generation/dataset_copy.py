"""Laying a data set's scenes and pictures out in a new folder, for generated questions to join."""

import filecmp
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, Dataset, find_vocabulary
from neuro_sym_vqa.datasets.folder import WHOLE
from neuro_sym_vqa.datasets.picture_names import ByImage
from neuro_sym_vqa.datasets.scenes import scene_to_json, write_scenes
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.automatic_splits import DIVISIBLE, is_aside, is_undivided
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.storage.atomic_files import check_vacant, link_or_copy, replacing, write_text


class Part(NamedTuple):
    split: str
    scenes: Sequence[SceneGraph]
    questions: Path


def copied(data: Dataset, scenes: Sequence[SceneGraph], out: Path | None, overwrite: bool) -> list[Part]:
    """In CLEVR's layout, which may have other splits already. A folder of boxes that is not split is split here."""
    if out is None or out.resolve() == data.root.resolve():
        if data.has_questions and (data.questions_file.suffix != ".json" or data.vocabulary.free_text):
            raise NsvqaError(f"{data.root} has questions of its own in {data.questions_file.name}. Pass --out.")
        check_vacant(data.questions_file, overwrite)
        return [Part(data.split, scenes, data.questions_file)]
    name = next(
        (n for n in ("train", "val", "test") if data.split != WHOLE and data.folder.split_for(n) == data.split),
        data.split,
    )
    splits = {name: scenes}
    if is_undivided(data) and not data.folder.published(data.vocabulary) and len(scenes) >= DIVISIBLE:
        splits = {own: [s for s in scenes if is_aside(s.image) == (own == "val")] for own in ("train", "val")}
    parts = [Part(n, own, out / f"questions/CLEVR_{n}_questions.json") for n, own in splits.items() if own]
    files = {part.split: out / f"scenes/CLEVR_{part.split}_scenes.json" for part in parts}
    stale = [part for part in parts if not (files[part.split].exists() and _holds(out, part))]
    for file in (*(part.questions for part in parts), *(files[part.split] for part in stale)):
        check_vacant(file, overwrite)
    pictures = _pictures_to_write(data, parts, stale, out)
    for place in pictures:
        check_vacant(place, overwrite)
    vocabulary = data.vocabulary
    if (earlier := find_vocabulary(out)) != vocabulary and (out / VOCABULARY_FILE).exists():
        if (earlier.noun, earlier.free_text) != (vocabulary.noun, vocabulary.free_text):
            raise NsvqaError(f"{out} holds data in another vocabulary. Choose another --out.")
        vocabulary = earlier.joined(vocabulary)
    if vocabulary != earlier:
        file = out / VOCABULARY_FILE
        if file.is_file() and file.read_text("utf-8", "replace") != _as_yaml(earlier):  # a person wrote or edited it
            check_vacant(file, overwrite)
        write_text(file, _as_yaml(vocabulary))
    for place, picture in pictures.items():
        with replacing(place) as scratch:  # the file that is there may be a link to another data set's
            link_or_copy(picture, scratch)
    for part in stale:
        write_scenes(files[part.split], part.scenes, part.split)
    return parts


def _as_yaml(vocabulary: Vocabulary) -> str:
    return yaml.safe_dump(vocabulary.to_dict(), sort_keys=False, allow_unicode=True)


def _pictures_to_write(data: Dataset, parts: list[Part], stale: list[Part], out: Path) -> dict[Path, Path]:
    """Return each place in `out` that lacks its scene's picture, with that picture.

    Raises `NsvqaError` if a new scene would be taken for that of an earlier picture, which nothing would replace.
    """
    wanted = {}
    for part in parts:
        folder, is_new = out / "images" / part.split, any(part is other for other in stale)
        there = ByImage((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file())
        for scene in part.scenes:
            picture, earlier = data.images.get(scene.image), there.get(scene.image)
            place = picture and (folder / scene.image).with_name(picture.name)
            if earlier and earlier != place and is_new:
                raise NsvqaError(
                    f"{earlier} would be taken for a new scene's picture. Remove it, or name another --out."
                )
            if picture and place and not (place.exists() and _is_same(place, picture)):
                wanted[place] = picture
    return wanted


def _is_same(one: Path, other: Path) -> bool:
    return one.samefile(other) or filecmp.cmp(one, other, shallow=False)


def _holds(out: Path, part: Part) -> bool:
    there = Dataset(out, part.split).scenes
    return all(s.image in there and scene_to_json(there[s.image]) == scene_to_json(s) for s in part.scenes)
