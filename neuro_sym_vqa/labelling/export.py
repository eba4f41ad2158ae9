"""True scenes and their questions as a data set, which `evaluate` and `train` read, and as COCO for other tools."""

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

_AS_THEY_ARE = (".jpg", ".jpeg", ".png")


class Labelled(NamedTuple):
    file: Path
    name: str
    scene: SceneGraph
    words: PictureWords
    questions: Sequence[TrueAnswer]


def finished(project: Project) -> Iterator[Labelled]:
    """The pictures that are done, with the answers that someone confirmed or typed."""
    for picture in project.pictures():
        if picture.state == FINISHED:
            said = project.statements(picture.id)
            work, answers = true_scene(project, said), [answer for _, answer in true_answers(said)]
            yield Labelled(project.file_of(picture), picture.name, work.scene, work.words, answers)


def by_world(members: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    """CLEVR's objects and named ones cannot share a data set, and nor can complete labels and partial ones."""
    if not members:
        raise NsvqaError("There is nothing to export yet. Only pictures that are marked done are exported.")
    worlds: dict[str, list[Labelled]] = {}
    for member in members:
        worlds.setdefault(world_of(member.words.source), []).append(member)
    if "complete" in worlds and "named" not in worlds:
        worlds["named"] = worlds.pop("complete")
    return {f"corrected-{world}": own for world, own in worlds.items()}


def write_dataset(folder: Path, members: Sequence[Labelled]) -> list[str]:
    """Write pictures of one world as a data set, without the answers that their scenes contradict.

    Return a sentence for each of those, which names its picture.
    """
    (folder / "images").mkdir(parents=True)
    vocabulary = _exported_vocabulary(members)
    check, taken = AnswerCheck(vocabulary), set[str]()
    # A relation that no exported picture happens to have is listed as empty, or it would be measured from the boxes.
    unused = [name for name in vocabulary.stated if not any(name in member.scene.relations for member in members)]
    scenes, questions, left_out = [], [], []
    for member in members:
        name = _write_picture(folder / "images", member, taken)
        scene = vocabulary.respelt(member.scene.cropped())
        relations = {**scene.relations, **dict.fromkeys(unused, ((),) * len(scene.objects))}
        scenes.append(scene := replace(scene, image=name, relations=relations))
        for given in member.questions:
            if found := check.contradiction(given, scene):
                left_out.append(f"{member.name}: {describe_contradiction(given, found)}")
            else:
                questions.append(Question(given.question, name, answer=given.answer))
    write_scenes(folder / "scenes.json", scenes)
    if questions:
        write_questions(folder / "questions.json", questions)
    export_coco(folder / COCO_FILE, scenes, vocabulary)
    if vocabulary != CLEVR:
        write_text(folder / VOCABULARY_FILE, yaml.safe_dump(vocabulary.to_dict(), allow_unicode=True, sort_keys=False))
    return left_out


def _exported_vocabulary(members: Sequence[Labelled]) -> Vocabulary:
    # Vocabularies that differ only in their COCO categories are equal, so the shared one may have any or none.
    sources = {member.words.source.categories: member.words.source for member in members}
    categories = reduce(Vocabulary.joined, sources.values()).categories
    vocabulary = replace(shared_vocabulary(member.words for member in members), categories=categories)
    if not vocabulary.free_text:
        return vocabulary
    # Any word can be asked about, and a detector is trained on the names that are listed.
    used = sorted({thing.name for member in members for thing in member.scene.objects + member.scene.crowds})
    gone = set(vocabulary.names) - set(used)
    synonyms = tuple(pair for pair in vocabulary.synonyms if pair[1] not in gone)
    return replace(vocabulary, names=tuple(used or ["person"]), synonyms=synonyms)


def _write_picture(folder: Path, member: Labelled, taken: set[str]) -> str:
    """Upright, and of the size that its boxes refer to, since other tools go by the pixels as they are stored."""
    if not member.file.is_file():
        raise NsvqaError(f"The project's copy of {member.name} is missing. Restore {member.file}.")
    scene, frame, suffix = member.scene, read_frame(member.file), member.file.suffix.lower()
    is_plain = suffix in _AS_THEY_ARE and frame == (scene.image_size, 1) and not scene.view
    path = member.name.removesuffix(Path(member.name).suffix)  # "north/f1.jpg" is written as "north-f1.jpg"
    stem = re.sub(r"[^\w.-]+", "-", path)[-60:].strip(".-") or "picture"
    names = (f"{stem}{f'-{n}' * (n > 1)}{suffix if is_plain else '.png'}" for n in range(1, len(taken) + 2))
    taken.add((name := next(name for name in names if name.casefold() not in taken)).casefold())
    if is_plain:
        shutil.copyfile(member.file, folder / name)
    else:
        picture = open_picture(member.file).resize(scene.image_size)
        picture.crop(scene.view and scene.view.corners).save(folder / name, compress_level=1)
    return name
