"""Data sets without a split or without questions: which pictures are for training, and questions about the rest."""

import zlib
from collections.abc import Sequence
from itertools import islice

from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.folder import WHOLE
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.questions import generate_questions
from neuro_sym_vqa.generation.world import columns_of
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary

FEWEST_PICTURES = 4
DIVISIBLE = 10
"""The fewest pictures of which some are set aside, where a folder has questions or is copied."""

_ASIDE = 5  # one picture in so many
_QUESTIONS, _MOST_PICTURES, _A_PICTURE = 1000, 2000, (10, 40)


def is_undivided(data: Dataset) -> bool:
    return data.folder.splits in ([WHOLE], ["train"])


def is_aside(image: str) -> bool:
    """By its name alone, so that more pictures move none. Roboflow's copies of one picture go together."""
    return zlib.crc32(image.partition(".rf.")[0].encode(errors="replace")) % _ASIDE == 0


def training_part(data: Dataset) -> Dataset:
    """Return what a model may learn from: all of a train split, and four fifths of a folder that has no other."""
    if not (is_undivided(data) and (data.scene_files or data.has_questions)):
        return data
    if not data.has_questions:
        return _part(data, [*data.scenes], aside=False)
    # CLEVR and the benchmarks have a val split of their own, even if it is not in this folder.
    is_own_world = data.split == WHOLE or not (data.folder.published(data.vocabulary) or data.vocabulary.free_text)
    asked = (data.shown_name(data.path_of(question)) for question in data.questions_to_answer if is_own_world)
    names = [*dict.fromkeys((*(data.scenes if is_own_world else ()), *asked))]
    is_divisible = len(names) >= DIVISIBLE and len(set(map(is_aside, names))) > 1
    return _part(data, names, aside=False) if is_divisible else data


def _part(data: Dataset, names: Sequence[str], aside: bool) -> Dataset:
    kept = [name for name in names if is_aside(name) == aside]
    use, other = ("scored on", "training") if aside else ("trained on", "scoring")
    share = f"{len(kept):,} of its {len(names):,} pictures"
    log.info("%s is not split, so %s are %s, and the others are for %s.", data.root, share, use, other)
    return data.keeping(kept)


def check_askable(data: Dataset, scenes: Sequence[SceneGraph], vocabulary: Vocabulary, fewest: int) -> None:
    boxed = [scene for scene in scenes if scene.objects]
    if len(boxed) < fewest:
        split = " A folder that is not split needs about 10, since a fifth is set aside." * is_undivided(data)
        raise NsvqaError(
            f"{data.root} has no questions, and {len(boxed)} pictures with boxes here, where {fewest} or more are "
            f"needed to generate some.{split} Label more pictures, or pass --questions."
        )
    if why := too_plain(data, vocabulary):
        raise NsvqaError(why)


def too_plain(data: Dataset, vocabulary: Vocabulary) -> str | None:
    if len(vocabulary.names) != 1 or len(columns_of(vocabulary)) > 1:
        return None
    return (
        f"{data.root} has one class, {vocabulary.names[0]!r}, and no attributes, so a question could not tell one "
        "object from another. Label a second class or an attribute, or pass --questions."
    )


def with_questions(data: Dataset, seed: int) -> Dataset:
    """To score on. The questions are its own, or else generated about pictures that training leaves alone."""
    if data.has_questions or not data.scene_files:
        return data
    part = _part(data, [*data.scenes], aside=True) if is_undivided(data) else data
    scenes = [*islice(part.scenes.values(), _MOST_PICTURES)]
    check_askable(data, scenes, data.vocabulary, 1)
    each = min(max(_QUESTIONS // len(scenes), _A_PICTURE[0]), _A_PICTURE[1])
    questions = [*generate_questions(scenes, per_scene=each, seed=seed, vocabulary=data.vocabulary)]
    if not questions:
        raise NsvqaError(f"The scenes of {data.root} settle no question. Label more objects, or pass --questions.")
    log.info(
        "There is no %s, so %s questions were generated, with seed %d.",
        data.questions_file,
        f"{len(questions):,}",
        seed,
    )
    return part.asking(questions, f"generated with seed {seed}")
