"""Running the detector on batches of pictures to get rows for an index, in this process or in a local pool."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from neuro_sym_vqa.collection.rows import SCENES_SCHEMA, scene_to_row
from neuro_sym_vqa.collection.tables import Tables, build_tables
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.pipeline import Pipeline
from neuro_sym_vqa.runtime.workers import map_unordered
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class DetectionJob(NamedTuple):
    """What a worker needs to load the detector, and to turn its scenes into rows of one index."""

    detector: str
    revision: str
    vocabulary: Vocabulary
    device: str


class BatchResult(NamedTuple):
    """The rows of a batch's scenes, their fact tables, and the pictures that failed."""

    scenes: pa.Table
    tables: Tables
    faults: dict[str, str]
    """By picture id, why a picture has no scene."""


PictureBatch = Sequence[tuple[str, Path]]
"""Each picture's id and file."""


def read_batch(job: DetectionJob, pipeline: Pipeline, batch: PictureBatch) -> BatchResult:
    """Run the detector on a batch. A picture that cannot be read gets a fault, and the others go on."""
    errors: list[NsvqaError] = []
    ids = [picture_id for picture_id, _ in batch]
    detected = pipeline.detect_all([file for _, file in batch], errors.append)
    scenes = {picture_id: scene for picture_id, scene in zip(ids, detected, strict=True) if scene}

    def fault_of(file: Path) -> str:
        messages = (str(error).replace(str(file), "it") for error in errors if str(file) in str(error))
        return next(messages, "It has no scene.")

    rows = [scene_to_row(picture_id, job.revision, scene) for picture_id, scene in scenes.items()]
    scene_table = pa.Table.from_pylist(rows, SCENES_SCHEMA)
    fact_tables = build_tables([*scenes.values()], scene_table, job.vocabulary)
    faults = {picture_id: fault_of(file) for picture_id, file in batch if picture_id not in scenes}
    return BatchResult(scene_table, fact_tables, faults)


@lru_cache(maxsize=1)
def _worker_pipeline(job: DetectionJob) -> Pipeline:
    """Return the pipeline for a job. It is cached, so each worker process loads the detector once."""
    return Pipeline(job.detector, device=job.device)


def read_in_worker(job: DetectionJob, batch: PictureBatch) -> BatchResult:
    """Run `read_batch` with this worker process's own pipeline."""
    return read_batch(job, _worker_pipeline(job), batch)


def read_on_local_pool(job: DetectionJob, batches: Iterable[PictureBatch], workers: int) -> Iterator[BatchResult]:
    """Yield each batch's result as it is ready, from a pool of `workers` processes."""
    return map_unordered(read_in_worker, ((job, batch) for batch in batches), workers)
