"""Reading batches of pictures on a Ray cluster, with a pool of actors that grows while batches wait.

An actor holds its core and its GPU for as long as it holds the model, so no two models share a GPU. An actor that does
not fit yet is what tells Ray's autoscaler to add a node. Ray Data has such a pool too, but it must be told the number
of GPUs beforehand, and it would want to read the files on the cluster.
"""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from neuro_sym_vqa.collection.picture_reader import BatchResult, DetectionJob, PictureBatch, read_in_worker
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log

_MAX_ATTEMPTS = 6  # at a batch whose worker dies, or at starting a worker
_BATCHES_IN_FLIGHT = 2  # batches for each worker, so that the next one travels while this one is read
_POLL_SECONDS = 1
_SECONDS_BEFORE_WARNING = 30  # without any running worker


def read_on_ray(job: DetectionJob, batches: Iterable[PictureBatch], address: str) -> Iterator[BatchResult]:
    """Yield each batch's result as it is ready, from the Ray cluster at `address`.

    Raises `NsvqaError` if Ray is not installed, if no cluster answers, or if a worker fails for good.
    """
    if not find_spec("ray"):
        raise NsvqaError('A cluster needs Ray. In nsvqa\'s folder, run: pip install ".[ray]"')
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    owns_connection = not ray.is_initialized()
    try:
        if owns_connection:
            ray.init(address, log_to_driver=False, logging_level="ERROR")
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise NsvqaError(f"No Ray cluster answers at {address}: {error}") from None
    try:
        yield from _Pool(job, batches).results()
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None) or error
        raise NsvqaError(f"A worker failed, and what was read is kept: {cause}") from None
    finally:
        if owns_connection:
            ray.shutdown()


class PictureReader:
    """The Ray actor. It is sent the pictures' bytes, since a cluster's machines need not have a disk in common."""

    def __init__(self, job: DetectionJob) -> None:
        self._job = job

    def start(self) -> None:
        """Do nothing. The call returns once the actor is running on a node, which tells the pool that it is ready."""

    def read(self, pictures: Sequence[tuple[str, str, bytes]]) -> BatchResult:
        """Run the detector on these pictures, each given as an id, a file suffix and the file's content."""
        with TemporaryDirectory(prefix="nsvqa-") as scratch:
            batch = []
            for picture_id, suffix, content in pictures:
                file = Path(scratch, picture_id + suffix)
                file.write_bytes(content)
                batch.append((picture_id, file))
            return read_in_worker(self._job, batch)


@dataclass(eq=False)
class _Worker:
    """The pool's record of one actor."""

    actor: Any
    has_gpu: bool
    is_ready: bool = False
    pending_batches: int = 0
    """The number of batches that it has been sent and has not returned."""


class _Call(NamedTuple):
    """A remote call that has not been collected yet."""

    worker: _Worker
    batch: PictureBatch | None
    """None for the call that starts the worker."""
    attempt: int


class _Pool:
    """A pool of actors that grows while batches wait.

    Batches go only to running workers, so none is left queued behind a worker that may never be scheduled.
    """

    def __init__(self, job: DetectionJob, batches: Iterable[PictureBatch]) -> None:
        import ray

        self._ray: Any = ray
        self._actor_class: Any = ray.remote(PictureReader)
        self._job = job
        self._waiting = deque((batch, 1) for batch in batches)  # each batch with the number of its attempt
        self._workers: list[_Worker] = []
        self._calls: dict[Any, _Call] = {}  # by Ray's reference to the result

    def results(self) -> Iterator[BatchResult]:
        """Yield each batch's rows as they are ready, and stop every worker at the end."""
        waiting_since: float | None = time.monotonic()
        try:
            while self._waiting or any(worker.pending_batches for worker in self._workers):
                self._schedule()
                self._ray.wait([*self._calls], timeout=_POLL_SECONDS)
                finished, _ = self._ray.wait([*self._calls], num_returns=len(self._calls), timeout=0)
                for reference in finished:
                    yield from self._collect(reference)
                if any(worker.is_ready for worker in self._workers):
                    waiting_since = time.monotonic()
                elif waiting_since and time.monotonic() - waiting_since > _SECONDS_BEFORE_WARNING:
                    log.warning("Waiting for the cluster to have room for a worker. `ray status` shows what it lacks.")
                    waiting_since = None  # Warn only once.
        finally:
            for worker in [*self._workers]:
                self._stop(worker)

    def _schedule(self) -> None:
        """Send out waiting batches, stop the workers that have nothing to do, and ask for more if a batch is left.

        With the device "auto", cores are used only while the cluster has no GPU, and one GPU is asked for meanwhile.
        """
        device = self._job.device
        wants_gpus = device != "cpu" and (device != "auto" or self._ray.cluster_resources().get("GPU", 0) > 0)
        usable = [worker for worker in self._workers if worker.is_ready and (worker.has_gpu or not wants_gpus)]
        for depth in range(_BATCHES_IN_FLIGHT):
            for worker in usable:
                if self._waiting and worker.pending_batches == depth:
                    self._send(worker, *self._waiting.popleft())
        for worker in [*self._workers]:
            if not worker.pending_batches and (not self._waiting or (wants_gpus and not worker.has_gpu)):
                self._stop(worker)
        # Asking for as many again as are running doubles the pool, without flooding a small cluster with requests.
        self._request(min(len(self._waiting), max(len(usable), 1)), has_gpu=wants_gpus)
        if device == "auto" and self._waiting:
            self._request(1, has_gpu=True)

    def _request(self, count: int, *, has_gpu: bool) -> None:
        """Start workers with or without a GPU, until `count` of that kind are starting."""
        starting = sum(worker.has_gpu == has_gpu and not worker.is_ready for worker in self._workers)
        for _ in range(count - starting):
            self._start(has_gpu, attempt=1)

    def _start(self, has_gpu: bool, attempt: int) -> None:
        # Ray does not hide a node's GPUs from an actor that has reserved none.
        job = self._job if has_gpu else self._job._replace(device="cpu")
        worker = _Worker(self._actor_class.options(num_cpus=1, num_gpus=int(has_gpu)).remote(job), has_gpu)
        self._workers.append(worker)
        self._calls[worker.actor.start.remote()] = _Call(worker, None, attempt)

    def _send(self, worker: _Worker, batch: PictureBatch, attempt: int) -> None:
        """Send a batch to a worker. A file that cannot be read is sent empty, so that the worker reports its fault."""
        pictures = [
            (picture_id, file.suffix, file.read_bytes() if os.access(file, os.R_OK) else b"")
            for picture_id, file in batch
        ]
        self._calls[worker.actor.read.remote(pictures)] = _Call(worker, batch, attempt)
        worker.pending_batches += 1

    def _collect(self, reference: Any) -> Iterator[BatchResult]:
        """Yield the rows of a finished call. If its worker was lost, its work is done again."""
        call = self._calls.get(reference)
        if not call:  # An earlier call has shown that its worker is lost.
            return
        try:
            result = self._ray.get(reference)
        except self._ray.exceptions.RayError as error:
            # A RayTaskError is the detector's own exception, which another worker would raise too.
            if isinstance(error, self._ray.exceptions.RayTaskError) or call.attempt >= _MAX_ATTEMPTS:
                raise
            self._stop(call.worker)
            if call.batch is None:
                self._start(call.worker.has_gpu, call.attempt + 1)
            return
        del self._calls[reference]
        if call.batch is None:
            call.worker.is_ready = True
        else:
            call.worker.pending_batches -= 1
            yield result

    def _stop(self, worker: _Worker) -> None:
        """End a worker, and put the batches that it has not returned at the head of the queue."""
        self._ray.kill(worker.actor)
        self._workers.remove(worker)
        for reference in [reference for reference, call in self._calls.items() if call.worker is worker]:
            call = self._calls.pop(reference)
            if call.batch is not None:
                self._waiting.appendleft((call.batch, call.attempt + 1))
