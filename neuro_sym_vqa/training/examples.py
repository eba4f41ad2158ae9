"""Turning a job's data sets into encoded training and validation examples.

A data set without questions gets generated ones. If no data set has questions, the scenes are also augmented.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from numpy.typing import NDArray

from neuro_sym_vqa.backends.plugins import TrainingJob
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.picture_names import ByImage
from neuro_sym_vqa.english.parser import with_programs
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.augmentation import augment_scenes
from neuro_sym_vqa.generation.builtin_templates import load_templates
from neuro_sym_vqa.generation.questions import questions_by_scene
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.models.config import DataConfig
from neuro_sym_vqa.models.encoded_inputs import Codebook, EncodedData, concatenate_encoded
from neuro_sym_vqa.programs.probe_kinds import FALSE_PREMISE
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.training.runs import held_out_order

Group = tuple[SceneGraph, Sequence[Question]]
"""A scene with the questions about it."""

_WORD_DROPOUT = 0.08


class ImageEncoder(NamedTuple):
    """Computes image features, for a network that reads pictures in place of scenes."""

    key: object
    """A cache key that changes whenever the features would."""
    encode: Callable[[Sequence[Path]], NDArray[Any]]
    """Returns a row of features for each picture."""


def encode_datasets(
    job: TrainingJob, config: DataConfig, codebook: Codebook, image_encoder: ImageEncoder | None
) -> tuple[EncodedData, EncodedData]:
    """Return the encoded training and validation sets. Whole scenes are held out, at most a tenth but at least one.

    The training set's words and answers are added to `codebook`.
    """
    groups = [group for data in job.datasets for group in _collect_groups(data, job, config, bool(image_encoder))]
    groups.sort(key=lambda group: held_out_order(Path(group[0].image).name if image_encoder else group[0].image))
    held_out_count = max(1, min(config.held_out_scenes, len(groups) // 10))
    held_out_groups, train_groups = groups[:held_out_count], groups[held_out_count:]

    def encode(part: list[Group], learn: bool) -> EncodedData:
        encoded = codebook.encode(part, learn=learn)
        if not (image_encoder and part):
            return encoded
        return encoded._replace(pictures=image_encoder.encode([Path(scene.image) for scene, _ in part]))

    train = encode(train_groups, learn=True)
    should_augment = not (image_encoder or job.limit or any(data.has_questions for data in job.datasets))
    if should_augment:
        true_scenes = ByImage(entry for data in job.datasets for entry in data.scenes.items())
        originals = [job.vocabulary.respelt(true_scenes[scene.image]) for scene, _ in train_groups]
        train = concatenate_encoded([train, codebook.encode(_augmented_groups(originals, job, config), learn=True)])
        codebook.hide_words(train, _WORD_DROPOUT, config.seed)
    if len(train.object_counts):
        codebook.objects = int(train.object_counts.min()), int(train.object_counts.max())
    return train, encode(held_out_groups, learn=False)


def _generate_groups(scenes: Iterable[SceneGraph], job: TrainingJob, config: DataConfig) -> Iterator[Group]:
    """Return each scene with questions that are generated from the config's templates."""
    templates = load_templates(config.templates, job.vocabulary)
    return questions_by_scene(scenes, config.per_scene, templates, config.seed, job.vocabulary, config.idle_relations)


def _augmented_groups(scenes: Sequence[SceneGraph], job: TrainingJob, config: DataConfig) -> Iterable[Group]:
    """Return enough variations of the scenes to make up `config.scenes` in all, each with generated questions."""
    count = config.scenes - len(scenes)
    if count <= 0:
        return ()
    log.info("Making %s more scenes by moving and relabelling the boxes of %s.", f"{count:,}", f"{len(scenes):,}")
    new_scenes = augment_scenes(scenes, count, Random(config.seed))
    groups: Iterable[Group] = progress(
        _generate_groups(new_scenes, job, config), "Generating questions", count, " scenes"
    )
    return groups


def _collect_groups(data: Dataset, job: TrainingJob, config: DataConfig, reads_pictures: bool) -> list[Group]:
    """Return one data set's usable questions, grouped by scene.

    With `reads_pictures`, each scene is empty, and its `image` is the picture's path.
    """
    if not data.has_questions:
        log.info("There is no %s, so questions are generated, with data.seed=%d.", data.questions_file, config.seed)
        generated = _generate_groups(map(job.vocabulary.respelt, data.scenes.values()), job, config)
        data = data.asking([question for _, group in generated for question in group], "generated")
    questions = _usable_questions(data, job.limit)
    scenes: Mapping[str, SceneGraph]
    if reads_pictures:
        scenes = ByImage((name, SceneGraph.from_objects(str(path), [])) for name, path in data.images.items())
    else:
        scenes = job.detected.detect(data) if job.detected else data.scenes
    by_picture: dict[str, list[Question]] = {}
    for question in with_programs(questions, data.vocabulary):  # a question's type comes from its program
        by_picture.setdefault(data.name_of(data.image_of(question)), []).append(question)
    groups: list[Group] = [
        (job.vocabulary.respelt(scenes[name]), group) for name, group in by_picture.items() if name in scenes
    ]
    if missing := len(questions) - sum(len(group) for _, group in groups):
        log.info("Left out %s of %s questions, whose scene or picture is absent.", missing, len(questions))
    return groups


def _usable_questions(data: Dataset, limit: int | None) -> list[Question]:
    """Return those of the first `limit` questions that have an answer and are in English. Raises if none is."""
    questions = [question for question in data.questions[:limit] if _has_usable_answer(question)]
    if not questions:
        raise NsvqaError(f"{data.questions_file} has no answers to learn from. Use the train split.")
    english = [question for question in questions if not is_program(question.text)]
    if not english:
        raise NsvqaError(f"{data.questions_file} has only programs, and a network reads English. Add questions.")
    if programs := len(questions) - len(english):
        log.info("Left out %s of %s questions, which are programs and not English.", programs, len(questions))
    return english


def _has_usable_answer(question: Question) -> bool:
    has_false_premise = question.probe and question.probe.kind == FALSE_PREMISE
    return question.answer is not None and not question.fault and not has_false_premise
