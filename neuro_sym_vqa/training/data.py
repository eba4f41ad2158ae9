"""A job's encoded training and validation sets, which are made once and then read from the cache."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from importlib.metadata import version
from inspect import getfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from neuro_sym_vqa.backends.devices import world_size
from neuro_sym_vqa.backends.plugins import TrainingJob, resolve_lazy
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.models.config import DataConfig
from neuro_sym_vqa.models.encoded_inputs import Codebook, EncodedData
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.scene.words import as_words
from neuro_sym_vqa.storage.cache import entry_lock, recall, remember
from neuro_sym_vqa.storage.files import digest
from neuro_sym_vqa.training.examples import ImageEncoder, encode_datasets


class TrainingData(NamedTuple):
    """The training and validation sets, with the codebook that encoded them."""

    codebook: Codebook
    train: EncodedData
    held_out: EncodedData


def data_key(job: TrainingJob, config: DataConfig, image_encoder: ImageEncoder | None = None) -> str:
    """Return a hash that changes whenever the job's data would. A run stores it, so as to resume on the same data."""
    if (job.detected or image_encoder) and not job.datasets:
        raise NsvqaError(f"Training on {'detected scenes' if job.detected else 'pixels'} needs pictures. Pass --data.")
    return digest(job.vocabulary, config, job.limit, *_data_sources(job, config, bool(image_encoder)))


def training_data(
    job: TrainingJob, config: DataConfig, key: str, codebook: Codebook | None, image_encoder: ImageEncoder | None = None
) -> TrainingData:
    """Return the job's data sets in encoded form, or generated data if it has none.

    Args:
        job: The job.
        config: The config's section `data`.
        key: The result of `data_key`.
        codebook: That of the weights to start from, if there are any. The data is then given its numbering.
        image_encoder: For a network that reads pictures.
    """
    if codebook:
        _check_same_inputs(Codebook(job.vocabulary, config.merge_synonyms), codebook)
    encoder_key = image_encoder.key if image_encoder else None
    cache_key = digest(key, version("neuro-sym-vqa"), encoder_key, *_source_code_files(job, config))
    # Under torchrun the processes divide the detection among themselves, so none may wait for the lock.
    with entry_lock("encoded", cache_key) if world_size() == 1 else nullcontext():
        try:
            data = _from_bytes(recall("encoded", cache_key) or b"")
        except SafetensorError:  # absent or damaged
            data = _build(job, config, image_encoder)
            remember("encoded", cache_key, _to_bytes(data))
    if not (len(data.train.answers) and len(data.held_out.answers)):
        only = max(data.train, data.held_out, key=lambda part: len(part.answers))
        if not len(only.answers):
            raise NsvqaError("Training needs questions with answers and scenes. Check --data.")
        log.warning("No scene can be set aside, so the accuracy below is on the training questions, and says little.")
        data = TrainingData(data.codebook, only, only)
    return _renumber(data, codebook, grow=not job.resume) if codebook else data


def _data_sources(job: TrainingJob, config: DataConfig, reads_pictures: bool) -> Iterator[object]:
    """Yield the files and values that the data is made from, for `digest`."""
    generates_questions = not (job.datasets and all(data.has_questions for data in job.datasets))
    if generates_questions:
        for path in map(Path, config.templates):
            files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
            yield from filter(Path.is_file, files)
        if config.reask and Path(config.reask).is_file():
            yield Path(config.reask)
    for data in job.datasets:
        if data.questions_file.is_file():
            yield data.questions_file
        else:
            yield data.has_questions and data.questions
        yield from data.scene_files
        if reads_pictures:  # Dates are left out, so that a run can resume on a copy of the pictures.
            yield [(name, path.stat().st_size) for name, path in data.images.items()]
        elif job.detected:
            yield job.detected.key
            stats = [(name, path.stat()) for name, path in data.images.items()]
            yield [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]


def _source_code_files(job: TrainingJob, config: DataConfig) -> list[Path]:
    """Return the code that generates and encodes the data. In a checkout, it can change while the version does not."""
    package = Path(__file__).parents[1]
    files = [package / "models/encoded_inputs.py", package / "training/examples.py"]
    if job.generate:
        files += sorted(Path(getfile(resolve_lazy(job.generate))).parent.rglob("*.py"))
    files += sorted((package / "generation").glob("*.py"))
    if config.reask:
        files += sorted(path for part in ("english", "programs") for path in (package / part).rglob("*.py"))
    return files


def _build(job: TrainingJob, config: DataConfig, image_encoder: ImageEncoder | None) -> TrainingData:
    """Make the data with a new codebook, without using the cache."""
    codebook = Codebook(job.vocabulary, config.merge_synonyms)
    if job.datasets:
        train, held_out = encode_datasets(job, config, codebook, image_encoder)
    elif job.generate:
        train, held_out = job.generate(config, codebook, job.limit)
    else:
        raise NsvqaError("No plugin can generate questions. Pass --data.")
    return TrainingData(codebook, train, held_out)


def _renumber(data: TrainingData, codebook: Codebook, grow: bool) -> TrainingData:
    """Return the data in the numbering of an existing network. With `grow`, new words and answers are appended."""
    original = data.codebook
    if original.objects and codebook.objects and grow:
        bounds = *original.objects, *codebook.objects
        codebook.objects = min(bounds), max(bounds)
    train = codebook.adopt(original, data.train, learn=grow)
    return TrainingData(codebook, train, codebook.adopt(original, data.held_out))


def _check_same_inputs(wanted: Codebook, trained: Codebook) -> None:
    """Refuse weights whose inputs stand for other names, values or relations than the data's."""
    if wanted.merge_synonyms != trained.merge_synonyms:
        raise NsvqaError(f"Those weights were trained with data.merge_synonyms={trained.merge_synonyms}. Set it so.")
    new, old = _input_names(wanted), _input_names(trained)
    if new == old:
        return
    if added := [name for name in new if name not in old]:
        difference = f"without the {added[0]}"
    elif removed := [name for name in old if name not in new]:
        difference = f"with the {removed[0]}"
    else:
        difference = "in another order"
    raise NsvqaError(
        f"Those weights were trained with another vocabulary, {difference}. A network's classes, values and relations "
        "cannot change. Train a new one: name the reasoner without =PATH."
    )


def _input_names(codebook: Codebook) -> list[str]:
    """Return what each input feature stands for, such as "color 'red'" or "relation 'holding'"."""
    relations = [("relation", name) for name in codebook.vocabulary.relations]
    return [f"{name} {as_words(value)!r}" for name, value in (*codebook.values, *relations)]


def _to_bytes(data: TrainingData) -> bytes:
    """Serialise the data as safetensors, with the codebook as the bytes of its JSON."""
    arrays = {"codebook": np.frombuffer(json.dumps(data.codebook.to_dict()).encode(), np.uint8)}
    for part, encoded in (("train", data.train), ("held_out", data.held_out)):
        arrays |= {f"{part}/{name}": array for name, array in encoded._asdict().items()}
    return save(arrays)


def _from_bytes(content: bytes) -> TrainingData:
    """Read what `_to_bytes` wrote."""
    arrays = load(content)

    def read(part: str) -> EncodedData:
        return EncodedData(*(arrays[f"{part}/{name}"] for name in EncodedData._fields))

    codebook = Codebook.from_dict(json.loads(arrays["codebook"].tobytes()))
    return TrainingData(codebook, read("train"), read("held_out"))
