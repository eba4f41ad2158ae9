"""Reading batches of pictures into rows: in this process, on a local pool, or on a Ray cluster."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pyarrow as pa

from neuro_sym_vqa.collection.rows import SCENES, facts_of, scene_row
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.workers import as_they_finish

_RETRIES = 5  # of a batch whose worker died
_QUEUED = 2  # batches for each core or GPU of a cluster


class Job(NamedTuple):
    detector: str
    revision: str
    vocabulary: Vocabulary
    device: str


class Read(NamedTuple):
    scenes: pa.Table
    facts: pa.Table
    faults: dict[str, str]
    """By id, why a picture has no scene."""


Batch = Sequence[tuple[str, Path]]
"""Each picture's id and file."""


def read(job: Job, pipeline: Pipeline, batch: Batch) -> Read:
    errors: list[NsvqaError] = []
    scenes = dict(
        zip((own for own, _ in batch), pipeline.detect_all([file for _, file in batch], errors.append), strict=True)
    )
    found = {picture: scene for picture, scene in scenes.items() if scene}

    def fault(file: Path) -> str:
        said = (str(error).replace(str(file), "it") for error in errors if str(file) in str(error))
        return next(said, "It has no scene.")

    rows = [scene_row(picture, job.revision, scene) for picture, scene in found.items()]
    facts = facts_of([*found.values()], job.vocabulary)
    return Read(
        pa.Table.from_pylist(rows, SCENES), facts, {own: fault(file) for own, file in batch if own not in found}
    )


@lru_cache(maxsize=1)
def _loaded(job: Job) -> Pipeline:
    """Once for each worker."""
    return Pipeline(job.detector, device=job.device)


def _in_a_worker(job: Job, batch: Batch) -> Read:
    return read(job, _loaded(job), batch)


def _from_bytes(job: Job, sent: Sequence[tuple[str, str, bytes]]) -> Read:
    """A cluster's machines need not share a disk."""
    with TemporaryDirectory(prefix="nsvqa-") as scratch:
        batch = [(picture, Path(scratch, picture + suffix)) for picture, suffix, _ in sent]
        for (_, file), (*_, content) in zip(batch, sent, strict=True):
            file.write_bytes(content)
        return _in_a_worker(job, batch)


def on_a_pool(job: Job, batches: Iterable[Batch], workers: int) -> Iterator[Read]:
    return as_they_finish(_in_a_worker, ((job, batch) for batch in batches), workers)


def on_ray(job: Job, batches: Iterable[Batch], address: str) -> Iterator[Read]:
    if not find_spec("ray"):
        raise NsvqaError('A cluster needs Ray. In nsvqa\'s folder, run: pip install ".[ray]"')
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    def content(file: Path) -> bytes:
        return file.read_bytes() if os.access(file, os.R_OK) else b""

    is_ours = not ray.is_initialized()
    try:
        if is_ours:
            ray.init(address, log_to_driver=False, logging_level="ERROR")
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise NsvqaError(f"No Ray cluster answers at {address}: {error}") from None
    try:
        resources, waiting = ray.cluster_resources(), iter(batches)
        gpus = resources.get("GPU", 0) if job.device in ("auto", "cuda") else 0
        # Ray would end a worker after each task that has a GPU, and the model with it.
        task: Any = ray.remote(num_gpus=min(gpus, 1), max_retries=_RETRIES, max_calls=0)(_from_bytes)
        most, running = _QUEUED * max(1, int(gpus or resources.get("CPU", 1))), list[Any]()
        while True:
            for batch in islice(waiting, most - len(running)):
                running.append(task.remote(job, [(own, file.suffix, content(file)) for own, file in batch]))
            if not running:
                return
            (finished,), running = ray.wait(running)
            yield ray.get(finished)
    except ray.exceptions.RayError as error:
        raise NsvqaError(
            f"A worker failed, and what was read is kept: {getattr(error, 'cause', None) or error}"
        ) from None
    finally:
        if is_ours:
            ray.shutdown()
