"""Exporting labelled pictures as a data set, for `evaluate` and `train`, and in COCO's format for other tools."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import yaml

from neuro_sym_vqa.datasets.coco import export_coco
from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE
from neuro_sym_vqa.datasets.questions import write_questions
from neuro_sym_vqa.datasets.scenes import write_scenes
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.labelling.finished_pictures import true_scene
from neuro_sym_vqa.labelling.project import FINISHED, Project
from neuro_sym_vqa.labelling.true_answers import AnswerCheck, TrueAnswer, describe_contradiction, true_answers
from neuro_sym_vqa.labelling.vocabularies import PictureWords, shared_vocabulary, world_of
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import open_picture, read_frame
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.storage.atomic_files import write_text

COCO_FILE = "coco/instances.json"

_COPIED_SUFFIXES = (".jpg", ".jpeg", ".png")


class LabelledPicture(NamedTuple):
    """A picture with its true scene and its true answers, ready for export."""

    file: Path
    name: str
    scene: SceneGraph
    words: PictureWords
    questions: Sequence[TrueAnswer]


def labelled_pictures(project: Project) -> Iterator[LabelledPicture]:
    """Yield the pictures that are marked done, with the answers that someone confirmed or typed."""
    for picture in project.pictures():
        if picture.state == FINISHED:
            statements = project.statements(picture.id)
            truth = true_scene(project, statements)
            answers = [answer for _, answer in true_answers(statements)]
            yield LabelledPicture(project.file_of(picture), picture.name, truth.scene, truth.words, answers)


def group_by_world(pictures: Sequence[LabelledPicture]) -> dict[str, list[LabelledPicture]]:
    """Group pictures into those that can form one data set, keyed by a name for its folder.

    CLEVR's objects cannot be mixed with named ones, nor complete labels with partial ones. Raises `NsvqaError` if there
    are no pictures.
    """
    if not pictures:
        raise NsvqaError("There is nothing to export yet. Only pictures that are marked done are exported.")
    worlds: dict[str, list[LabelledPicture]] = {}
    for picture in pictures:
        worlds.setdefault(world_of(picture.words.source), []).append(picture)
    if "complete" in worlds and "named" not in worlds:
        worlds["named"] = worlds.pop("complete")
    return {f"corrected-{world}": group for world, group in worlds.items()}


def write_dataset(folder: Path, pictures: Sequence[LabelledPicture]) -> list[str]:
    """Write pictures of one world as a data set, leaving out the answers that their scenes contradict.

    Return a sentence about each answer that was left out, which names its picture.
    """
    (folder / "images").mkdir(parents=True)
    vocabulary = _exported_vocabulary(pictures)
    check = AnswerCheck(vocabulary)
    taken_names: set[str] = set()
    # A relation that no exported picture happens to have is listed as empty, or it would be measured from the boxes.
    unused_relations = [
        name for name in vocabulary.stated if not any(name in picture.scene.relations for picture in pictures)
    ]
    scenes, questions, left_out = [], [], []
    for picture in pictures:
        name = _write_picture(folder / "images", picture, taken_names)
        scene = vocabulary.respelt(picture.scene.cropped())
        relations = {**scene.relations, **dict.fromkeys(unused_relations, ((),) * len(scene.objects))}
        scene = replace(scene, image=name, relations=relations)
        scenes.append(scene)
        for given in picture.questions:
            if scene_answer := check.contradiction(given, scene):
                left_out.append(f"{picture.name}: {describe_contradiction(given, scene_answer)}")
            else:
                questions.append(Question(given.question, name, answer=given.answer))
    write_scenes(folder / "scenes.json", scenes)
    if questions:
        write_questions(folder / "questions.json", questions)
    export_coco(folder / COCO_FILE, scenes, vocabulary)
    if vocabulary != CLEVR:
        write_text(folder / VOCABULARY_FILE, yaml.safe_dump(vocabulary.to_dict(), allow_unicode=True, sort_keys=False))
    return left_out


def _exported_vocabulary(pictures: Sequence[LabelledPicture]) -> Vocabulary:
    """Return the pictures' common vocabulary, with their sources' COCO categories."""
    # Vocabularies that differ only in their COCO categories are equal, so the shared one may have any or none.
    sources = {picture.words.source.categories: picture.words.source for picture in pictures}
    categories = reduce(Vocabulary.joined, sources.values()).categories
    vocabulary = replace(shared_vocabulary(picture.words for picture in pictures), categories=categories)
    if not vocabulary.free_text:
        return vocabulary
    # Any word can be asked about, and a detector is trained on the names that are listed.
    used_names = sorted({thing.name for picture in pictures for thing in picture.scene.objects + picture.scene.crowds})
    unused_names = set(vocabulary.names) - set(used_names)
    synonyms = tuple(pair for pair in vocabulary.synonyms if pair[1] not in unused_names)
    return replace(vocabulary, names=tuple(used_names or ["person"]), synonyms=synonyms)


def _write_picture(folder: Path, picture: LabelledPicture, taken_names: set[str]) -> str:
    """Write a picture to the folder, and return its file's name, which is added to `taken_names`.

    It is written upright and in the size that its boxes refer to, since other tools take the pixels as they are stored.
    """
    if not picture.file.is_file():
        raise NsvqaError(f"The project's copy of {picture.name} is missing. Restore {picture.file}.")
    scene = picture.scene
    suffix = picture.file.suffix.lower()
    is_upright_and_full_size = read_frame(picture.file) == (scene.image_size, 1)  # 1 is EXIF's upright orientation.
    can_be_copied = suffix in _COPIED_SUFFIXES and is_upright_and_full_size and not scene.view
    name = _unique_file_name(picture.name, suffix if can_be_copied else ".png", taken_names)
    taken_names.add(name.casefold())
    if can_be_copied:
        shutil.copyfile(picture.file, folder / name)
    else:
        image = open_picture(picture.file).resize(scene.image_size)
        image.crop(scene.view and scene.view.corners).save(folder / name, compress_level=1)
    return name


def _unique_file_name(name: str, suffix: str, taken_names: set[str]) -> str:
    """Return a safe file name whose case-folded form is not taken. "north/f1.jpg" gives "north-f1.jpg"."""
    path = name.removesuffix(Path(name).suffix)
    stem = re.sub(r"[^\w.-]+", "-", path)[-60:].strip(".-") or "picture"
    candidate = f"{stem}{suffix}"
    number = 1
    while candidate.casefold() in taken_names:
        number += 1
        candidate = f"{stem}-{number}{suffix}"
    return candidate
