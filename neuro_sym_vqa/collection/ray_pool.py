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

from neuro_sym_vqa.collection.picture_reader import Batch, Job, Read, in_a_worker
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.runtime.progress import log

_ATTEMPTS = 6  # at a batch whose worker dies, or at starting a worker
_IN_FLIGHT = 2  # batches for each worker, so that the next one travels while this one is read
_POLL, _PATIENCE = 1, 30  # seconds between looks at the cluster, and without a worker before the user is told


def on_ray(job: Job, batches: Iterable[Batch], address: str) -> Iterator[Read]:
    """Yield each batch's rows as they are ready, read on the Ray cluster at `address`."""
    if not find_spec("ray"):
        raise NsvqaError('A cluster needs Ray. In nsvqa\'s folder, run: pip install ".[ray]"')
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    is_ours = not ray.is_initialized()
    try:
        if is_ours:
            ray.init(address, log_to_driver=False, logging_level="ERROR")
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise NsvqaError(f"No Ray cluster answers at {address}: {error}") from None
    try:
        yield from _Pool(job, batches).results()
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None) or error
        raise NsvqaError(f"A worker failed, and what was read is kept: {cause}") from None
    finally:
        if is_ours:
            ray.shutdown()


class PictureReader:
    """The actor. It is sent the pictures' bytes, since a cluster's machines need not share a disk."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def start(self) -> None:
        """Return as soon as the actor has a place on a node."""

    def read(self, sent: Sequence[tuple[str, str, bytes]]) -> Read:
        """Return the rows of these pictures, each an id, a file suffix and the file's content."""
        with TemporaryDirectory(prefix="nsvqa-") as scratch:
            batch = [(picture, Path(scratch, picture + suffix)) for picture, suffix, _ in sent]
            for (_, file), (*_, content) in zip(batch, sent, strict=True):
                file.write_bytes(content)
            return in_a_worker(self._job, batch)


@dataclass(eq=False)
class _Worker:
    actor: Any
    has_gpu: bool
    is_ready: bool = False
    batches: int = 0
    """How many it has been sent and has not returned."""


class _Call(NamedTuple):
    worker: _Worker
    batch: Batch | None
    """None for the call that starts the worker."""
    attempt: int


class _Pool:
    """Batches go only to running workers, so none is left queued behind a worker that may never get a place."""

    def __init__(self, job: Job, batches: Iterable[Batch]) -> None:
        import ray

        self._ray: Any = ray
        self._actor_class: Any = ray.remote(PictureReader)
        self._job = job
        self._waiting = deque((batch, 1) for batch in batches)
        self._workers: list[_Worker] = []
        self._calls: dict[Any, _Call] = {}  # by Ray's reference to the result

    def results(self) -> Iterator[Read]:
        """Yield each batch's rows as they are ready, and stop every worker at the end."""
        began: float | None = time.monotonic()
        try:
            while self._waiting or any(worker.batches for worker in self._workers):
                self._schedule()
                self._ray.wait([*self._calls], timeout=_POLL)
                finished, _ = self._ray.wait([*self._calls], num_returns=len(self._calls), timeout=0)
                for reference in finished:
                    yield from self._collect(reference)
                if any(worker.is_ready for worker in self._workers):
                    began = time.monotonic()
                elif began and time.monotonic() - began > _PATIENCE:
                    log.warning("Waiting for the cluster to have room for a worker. `ray status` shows what it lacks.")
                    began = None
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
        for depth in range(_IN_FLIGHT):
            for worker in usable:
                if self._waiting and worker.batches == depth:
                    self._send(worker, *self._waiting.popleft())
        for worker in [*self._workers]:
            if not worker.batches and (not self._waiting or (wants_gpus and not worker.has_gpu)):
                self._stop(worker)
        # Asking for as many again as are running doubles the pool, without flooding a small cluster with requests.
        self._request(min(len(self._waiting), max(len(usable), 1)), has_gpu=wants_gpus)
        if device == "auto" and self._waiting:
            self._request(1, has_gpu=True)

    def _request(self, count: int, *, has_gpu: bool) -> None:
        """See that this many workers of that kind are starting."""
        for _ in range(count - sum(worker.has_gpu == has_gpu and not worker.is_ready for worker in self._workers)):
            self._start(has_gpu, attempt=1)

    def _start(self, has_gpu: bool, attempt: int) -> None:
        # Ray does not hide a node's GPUs from an actor that has reserved none.
        job = self._job if has_gpu else self._job._replace(device="cpu")
        worker = _Worker(self._actor_class.options(num_cpus=1, num_gpus=int(has_gpu)).remote(job), has_gpu)
        self._workers.append(worker)
        self._calls[worker.actor.start.remote()] = _Call(worker, None, attempt)

    def _send(self, worker: _Worker, batch: Batch, attempt: int) -> None:
        sent = [(own, file.suffix, file.read_bytes() if os.access(file, os.R_OK) else b"") for own, file in batch]
        self._calls[worker.actor.read.remote(sent)] = _Call(worker, batch, attempt)
        worker.batches += 1

    def _collect(self, reference: Any) -> Iterator[Read]:
        """Yield the rows of a finished call. If its worker was lost, its work is done again."""
        if not (call := self._calls.get(reference)):  # An earlier call has shown that its worker is lost.
            return
        try:
            rows = self._ray.get(reference)
        except self._ray.exceptions.RayError as error:
            # A RayTaskError is the detector's own exception, which another worker would raise too.
            if isinstance(error, self._ray.exceptions.RayTaskError) or call.attempt >= _ATTEMPTS:
                raise
            self._stop(call.worker)
            if call.batch is None:
                self._start(call.worker.has_gpu, call.attempt + 1)
            return
        del self._calls[reference]
        if call.batch is None:
            call.worker.is_ready = True
        else:
            call.worker.batches -= 1
            yield rows

    def _stop(self, worker: _Worker) -> None:
        """End a worker, and put the batches that it has not returned at the head of the queue."""
        self._ray.kill(worker.actor)
        self._workers.remove(worker)
        for reference in [reference for reference, call in self._calls.items() if call.worker is worker]:
            call = self._calls.pop(reference)
            if call.batch is not None:
                self._waiting.appendleft((call.batch, call.attempt + 1))
