"""Training and scoring on a data set that lacks splits or questions: holding out pictures, and generating questions."""

import zlib
from collections.abc import Sequence
from itertools import islice

from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.folder import UNSPLIT
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.questions import generate_questions
from neuro_sym_vqa.generation.world import columns_of
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary

MIN_TRAINING_PICTURES = 4
"""The fewest labelled pictures from which training questions are generated."""
MIN_PICTURES_TO_SPLIT = 10
"""The fewest pictures of which some are held out, in a folder that has questions or is being copied."""

_HOLD_OUT_ONE_IN = 5
# For scoring, about this many questions are generated, within the limits below.
_TARGET_QUESTIONS = 1000
_MIN_QUESTIONS_PER_PICTURE = 10
_MAX_QUESTIONS_PER_PICTURE = 40
_MAX_SCORED_PICTURES = 2000


def is_unsplit(data: Dataset) -> bool:
    """Return whether the folder has no split to score on: it is not divided at all, or has only "train"."""
    return data.folder.splits in ([UNSPLIT], ["train"])


def is_held_out(image: str) -> bool:
    """Return whether the picture of this name is among the fifth that is held out of training.

    Only a hash of the name decides, so adding pictures moves no other. Roboflow's copies of a picture stay together.
    """
    original_name = image.partition(".rf.")[0]
    return zlib.crc32(original_name.encode(errors="replace")) % _HOLD_OUT_ONE_IN == 0


def training_subset(data: Dataset) -> Dataset:
    """Return what a model may train on: all of a train split, but four fifths of a folder that has no other split."""
    if not (is_unsplit(data) and (data.scene_files or data.has_questions)):
        return data
    if not data.has_questions:
        return _subset(data, [*data.scenes], held_out=False)
    questions = data.questions_to_answer
    if data.split != UNSPLIT and (data.folder.published(data.vocabulary) or data.vocabulary.free_text):
        return data  # CLEVR and the benchmarks have a val split of their own, even if it is not in this folder.
    asked_about = [data.shown_name(data.path_of(question)) for question in questions]
    names = [*dict.fromkeys((*data.scenes, *asked_about))]
    can_split = len(names) >= MIN_PICTURES_TO_SPLIT and len(set(map(is_held_out, names))) > 1
    return _subset(data, names, held_out=False) if can_split else data


def _subset(data: Dataset, names: Sequence[str], held_out: bool) -> Dataset:
    """Return the data set with only the held-out pictures among `names`, or only the others, and log that."""
    kept = [name for name in names if is_held_out(name) == held_out]
    use, other_use = ("scored on", "training") if held_out else ("trained on", "scoring")
    amount = f"{len(kept):,} of its {len(names):,} pictures"
    log.info("%s is not split, so %s are %s, and the others are for %s.", data.root, amount, use, other_use)
    return data.keeping(kept)


def check_can_generate(data: Dataset, scenes: Sequence[SceneGraph], vocabulary: Vocabulary, fewest: int) -> None:
    """Raise `NsvqaError` if fewer than `fewest` scenes have objects, or no question could tell the objects apart."""
    labelled = [scene for scene in scenes if scene.objects]
    if len(labelled) < fewest:
        hint = " A folder that is not split needs about 10, since a fifth is set aside." if is_unsplit(data) else ""
        raise NsvqaError(
            f"{data.root} has no questions, and {len(labelled)} pictures with boxes here, where {fewest} or more are "
            f"needed to generate some.{hint} Label more pictures, or pass --questions."
        )
    if message := single_class_message(data, vocabulary):
        raise NsvqaError(message)


def single_class_message(data: Dataset, vocabulary: Vocabulary) -> str | None:
    """Return a message for the user if the data set has one class and no usable attributes, and otherwise None."""
    if len(vocabulary.names) != 1 or len(columns_of(vocabulary)) > 1:
        return None
    return (
        f"{data.root} has one class, {vocabulary.names[0]!r}, and no attributes, so a question could not tell one "
        "object from another. Label a second class or an attribute, or pass --questions."
    )


def dataset_for_scoring(data: Dataset, seed: int) -> Dataset:
    """Return the data set to score on: itself if it has questions or no scenes, or else one with generated questions.

    In a folder that is not split, these are only about the pictures that are held out of training.
    Raises `NsvqaError` if no questions can be generated.
    """
    if data.has_questions or not data.scene_files:
        return data
    subset = _subset(data, [*data.scenes], held_out=True) if is_unsplit(data) else data
    scenes = [*islice(subset.scenes.values(), _MAX_SCORED_PICTURES)]
    check_can_generate(data, scenes, data.vocabulary, 1)
    per_scene = min(max(_TARGET_QUESTIONS // len(scenes), _MIN_QUESTIONS_PER_PICTURE), _MAX_QUESTIONS_PER_PICTURE)
    questions = [*generate_questions(scenes, per_scene=per_scene, seed=seed, vocabulary=data.vocabulary)]
    if not questions:
        raise NsvqaError(
            f"No question with a certain answer could be generated from the scenes of {data.root}. "
            "Label more objects, or pass --questions."
        )
    count = f"{len(questions):,}"
    log.info("There is no %s, so %s questions were generated, with seed %d.", data.questions_file, count, seed)
    return subset.asking(questions, f"generated with seed {seed}")
