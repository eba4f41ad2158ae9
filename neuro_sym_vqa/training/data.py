"""The encoded training and validation sets of a job, made once and then read from the cache."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from importlib.metadata import version
from inspect import getfile
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from neuro_sym_vqa.backends.devices import world_size
from neuro_sym_vqa.backends.plugins import TrainingJob, resolved
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.picture_names import ByImage
from neuro_sym_vqa.english.parser import with_programs
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.generation.augmentation import varied
from neuro_sym_vqa.generation.builtin_templates import named_templates
from neuro_sym_vqa.generation.questions import questions_by_scene
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.models.config import DataConfig
from neuro_sym_vqa.models.encoded_inputs import Codebook, Encoded, joined
from neuro_sym_vqa.programs.probe_kinds import FALSE_PREMISE
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.cache import one_at_a_time, recall, remember
from neuro_sym_vqa.storage.files import digest
from neuro_sym_vqa.training.runs import held_out_order

Group = tuple[SceneGraph, Sequence[Question]]

_HIDDEN_WORDS = 0.08


class Sight(NamedTuple):
    """For a network that reads pictures in place of scenes."""

    key: object
    """Changes when `see` does."""
    see: Callable[[Sequence[Path]], NDArray[Any]]


class TrainingData(NamedTuple):
    codebook: Codebook
    train: Encoded
    held_out: Encoded


def data_key(job: TrainingJob, config: DataConfig, sight: Sight | None = None) -> str:
    """Changes whenever the job's data would."""
    if (job.detected or sight) and not job.datasets:
        raise NsvqaError(f"Training on {'detected scenes' if job.detected else 'pixels'} needs pictures. Pass --data.")
    return digest(job.vocabulary, config, job.limit, *_sources(job, config, sight))


def training_data(
    job: TrainingJob, config: DataConfig, key: str, codebook: Codebook | None, sight: Sight | None = None
) -> TrainingData:
    """The job's data sets, or generated questions if it has none. A given `codebook` keeps its numbering."""
    if codebook:
        _check_inputs(Codebook(job.vocabulary, config.merge_synonyms), codebook)
    # In a checkout, the encoder and the generator can change while the version stays the same.
    core = Path(__file__).parents[1]
    code = [core / "models/encoded_inputs.py"]
    if job.generate:
        code += sorted(Path(getfile(resolved(job.generate))).parent.rglob("*.py"))
    code += sorted((core / "generation").glob("*.py"))
    if config.reask:
        code += sorted(path for part in ("english", "programs") for path in (core / part).rglob("*.py"))
    entry = digest(key, version("neuro-sym-vqa"), sight and sight.key, *code)
    # Under torchrun the processes share out the detection, so none may wait.
    with one_at_a_time("encoded", entry) if world_size() == 1 else nullcontext():
        try:
            data = _from_bytes(recall("encoded", entry) or b"")
        except SafetensorError:  # absent or damaged
            own = Codebook(job.vocabulary, config.merge_synonyms)
            train, held_out = _stored(job, config, own, sight) if job.datasets else _generated(job, config, own)
            data = TrainingData(own, train, held_out)
            remember("encoded", entry, _to_bytes(data))
    if not (len(data.train.answers) and len(data.held_out.answers)):
        only = max(data.train, data.held_out, key=lambda part: len(part.answers))
        if not len(only.answers):
            raise NsvqaError("Training needs questions with answers and scenes. Check --data.")
        log.warning("No scene can be set aside, so the accuracy below is on the training questions, and says little.")
        data = TrainingData(data.codebook, only, only)
    return _recoded(data, codebook, grow=not job.resume) if codebook else data


def _sources(job: TrainingJob, config: DataConfig, sight: Sight | None) -> Iterator[object]:
    if not (job.datasets and all(data.has_questions for data in job.datasets)):
        for path in map(Path, config.templates):
            yield from filter(Path.is_file, sorted(path.glob("[!.]*.json")) if path.is_dir() else [path])
        if config.reask:
            yield from filter(Path.is_file, [Path(config.reask)])
    for data in job.datasets:
        yield data.questions_file if data.questions_file.is_file() else data.has_questions and data.questions
        yield from data.scene_files
        if sight:  # a copy of the pictures has other dates
            yield [(name, path.stat().st_size) for name, path in data.images.items()]
        elif job.detected:
            yield job.detected.key
            stats = [(name, path.stat()) for name, path in data.images.items()]
            yield [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]


def _generated(job: TrainingJob, config: DataConfig, codebook: Codebook) -> tuple[Encoded, Encoded]:
    if job.generate is None:
        raise NsvqaError("No plugin can generate questions. Pass --data.")
    made: tuple[Encoded, Encoded] = job.generate(config, codebook, job.limit)
    return made


def _stored(job: TrainingJob, config: DataConfig, codebook: Codebook, sight: Sight | None) -> tuple[Encoded, Encoded]:
    groups = [group for data in job.datasets for group in _answered(data, job, config, sight)]
    groups.sort(key=lambda group: held_out_order(Path(group[0].image).name if sight else group[0].image))
    aside = max(1, min(config.held_out_scenes, len(groups) // 10))

    def encoded(part: list[Group], learn: bool) -> Encoded:
        data = codebook.encode(part, learn=learn)
        return data._replace(pictures=sight.see([Path(scene.image) for scene, _ in part])) if sight and part else data

    train = encoded(groups[aside:], learn=True)
    if not (sight or job.limit or any(data.has_questions for data in job.datasets)):
        true = ByImage(entry for data in job.datasets for entry in data.scenes.items())
        own = [job.vocabulary.respelt(true[scene.image]) for scene, _ in groups[aside:]]
        train = joined([train, codebook.encode(_varied(own, job, config), learn=True)])
        codebook.hide_words(train, _HIDDEN_WORDS, config.seed)
    if len(train.object_counts):
        codebook.objects = int(train.object_counts.min()), int(train.object_counts.max())
    return train, encoded(groups[:aside], learn=False)


def _asked(scenes: Iterable[SceneGraph], job: TrainingJob, config: DataConfig) -> Iterator[Group]:
    templates = named_templates(config.templates, job.vocabulary)
    return questions_by_scene(scenes, config.per_scene, templates, config.seed, job.vocabulary, config.idle_relations)


def _varied(scenes: Sequence[SceneGraph], job: TrainingJob, config: DataConfig) -> Iterable[Group]:
    if (count := config.scenes - len(scenes)) <= 0:
        return ()
    log.info("Making %s more scenes by moving and relabelling the boxes of %s.", f"{count:,}", f"{len(scenes):,}")
    groups: Iterable[Group] = progress(
        _asked(varied(scenes, count, Random(config.seed)), job, config), "Generating questions", count, " scenes"
    )
    return groups


def _answered(data: Dataset, job: TrainingJob, config: DataConfig, sight: Sight | None) -> list[Group]:
    """For a network that reads pictures, each scene is empty and has its picture's path."""
    if not data.has_questions:
        log.info("There is no %s, so questions are generated, with data.seed=%d.", data.questions_file, config.seed)
        true = map(job.vocabulary.respelt, data.scenes.values())
        data = data.asking([q for _, own in _asked(true, job, config) for q in own], "generated")
    questions = [
        q for q in data.questions[: job.limit] if q.answer is not None and not q.fault and not _has_no_answer(q)
    ]
    if not questions:
        raise NsvqaError(f"{data.questions_file} has no answers to learn from. Use the train split.")
    if programs := sum(is_program(question.text) for question in questions):
        if programs == len(questions):
            raise NsvqaError(f"{data.questions_file} has only programs, and a network reads English. Add questions.")
        log.info("Left out %s of %s questions, which are programs and not English.", programs, len(questions))
        questions = [question for question in questions if not is_program(question.text)]
    scenes: Mapping[str, SceneGraph]
    if sight:
        scenes = ByImage((name, SceneGraph.from_objects(str(path), [])) for name, path in data.images.items())
    else:
        scenes = job.detected.detect(data) if job.detected else data.scenes
    groups: dict[str, list[Question]] = {}
    for question in with_programs(questions, data.vocabulary):  # a question's type comes from its program
        groups.setdefault(data.name_of(data.image_of(question)), []).append(question)
    found: list[Group] = [
        (job.vocabulary.respelt(scenes[name]), group) for name, group in groups.items() if name in scenes
    ]
    if missing := len(questions) - sum(len(group) for _, group in found):
        log.info("Left out %s of %s questions, whose scene or picture is absent.", missing, len(questions))
    return found


def _has_no_answer(question: Question) -> bool:
    return bool(question.probe and question.probe.kind == FALSE_PREMISE)


def _recoded(data: TrainingData, codebook: Codebook, grow: bool) -> TrainingData:
    """The same data in the numbering of a network that already exists. With `grow`, new words and answers follow."""
    own = data.codebook
    if own.objects and codebook.objects and grow:
        ends = *own.objects, *codebook.objects
        codebook.objects = min(ends), max(ends)
    return TrainingData(codebook, codebook.adopt(own, data.train, learn=grow), codebook.adopt(own, data.held_out))


def _check_inputs(wanted: Codebook, trained: Codebook) -> None:
    """Refuse weights whose inputs stand for other names, values or relations than the data's."""
    if wanted.merge_synonyms != trained.merge_synonyms:
        raise NsvqaError(f"Those weights were trained with data.merge_synonyms={trained.merge_synonyms}. Set it so.")
    if (new := _inputs(wanted)) != (old := _inputs(trained)):
        added, lacking = [word for word in new if word not in old], [word for word in old if word not in new]
        how = f"without the {added[0]}" if added else f"with the {lacking[0]}" if lacking else "in another order"
        raise NsvqaError(
            f"Those weights were trained with another vocabulary, {how}. A network's classes, values and relations "
            "cannot change. Train a new one: name the reasoner without =PATH."
        )


def _inputs(codebook: Codebook) -> list[str]:
    relations = [("relation", name) for name in codebook.vocabulary.relations]
    return [f"{name} {as_words(value)!r}" for name, value in (*codebook.values, *relations)]


def _to_bytes(data: TrainingData) -> bytes:
    arrays = {f"{p}/{name}": a for p in ("train", "held_out") for name, a in getattr(data, p)._asdict().items()}
    return save({**arrays, "codebook": np.frombuffer(json.dumps(data.codebook.to_dict()).encode(), np.uint8)})


def _from_bytes(content: bytes) -> TrainingData:
    arrays = load(content)
    train, held_out = (
        Encoded(*(arrays[f"{part}/{name}"] for name in Encoded._fields)) for part in ("train", "held_out")
    )
    return TrainingData(Codebook.from_dict(json.loads(arrays["codebook"].tobytes())), train, held_out)
