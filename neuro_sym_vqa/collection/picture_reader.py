"""Reading batches of pictures into rows: in this process or on a local pool."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from neuro_sym_vqa.collection.rows import SCENES, scene_row
from neuro_sym_vqa.collection.tables import Tables, tables_of
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.runtime.workers import as_they_finish
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Job(NamedTuple):
    detector: str
    revision: str
    vocabulary: Vocabulary
    device: str


class Read(NamedTuple):
    scenes: pa.Table
    tables: Tables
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

    rows = pa.Table.from_pylist([scene_row(picture, job.revision, scene) for picture, scene in found.items()], SCENES)
    tables = tables_of([*found.values()], rows, job.vocabulary)
    return Read(rows, tables, {own: fault(file) for own, file in batch if own not in found})


@lru_cache(maxsize=1)
def _loaded(job: Job) -> Pipeline:
    """Once for each worker."""
    return Pipeline(job.detector, device=job.device)


def in_a_worker(job: Job, batch: Batch) -> Read:
    return read(job, _loaded(job), batch)


def on_a_pool(job: Job, batches: Iterable[Batch], workers: int) -> Iterator[Read]:
    return as_they_finish(in_a_worker, ((job, batch) for batch in batches), workers)
