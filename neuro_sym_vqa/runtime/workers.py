"""Parallel calls in joblib's worker processes, which get the caller's working folder and `NSVQA_*` variables."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from neuro_sym_vqa.errors import NsvqaError

T = TypeVar("T")

_Task = tuple[Callable[..., Any], Sequence[Any], dict[str, Any]]
"""A function, its arguments and its keywords, as joblib takes them."""


def run_in_parallel(calls: Sequence[Callable[[], T]], jobs: int) -> list[T]:
    """Run the calls in up to `jobs` worker processes, and return their results in order.

    With one job, the calls run in this process.
    """
    tasks: Iterable[_Task] = ((call, (), {}) for call in calls)
    return list(_run_tasks(tasks, min(jobs, len(calls)), "list"))


def map_unordered(call: Callable[..., T], arguments: Iterable[Sequence[Any]], jobs: int) -> Iterator[T]:
    """Yield `call(*args)` for each `args` in `arguments`, in the order in which the workers finish.

    Raises:
        NsvqaError: If a worker is killed, as happens when memory runs out.
    """
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    tasks: Iterable[_Task] = ((call, args, {}) for args in arguments)
    try:
        yield from _run_tasks(tasks, jobs, "generator_unordered")
    except TerminatedWorkerError:
        raise NsvqaError(
            "A worker was killed, perhaps for lack of memory. Run it again with fewer --workers."
        ) from None


def _run_tasks(tasks: Iterable[_Task], jobs: int, return_as: str) -> Any:
    """Run the tasks with joblib. `return_as` is joblib's choice between a list and a generator of results."""
    from joblib import Parallel  # The import takes a twentieth of a second, and few commands need it.

    settings = {name: value for name, value in os.environ.items() if name.startswith("NSVQA_")}
    # joblib reuses its workers, with their working folder and environment, until `initargs` change.
    # Without the explicit "loky", parallel calls made inside a worker would get threads instead of processes.
    return Parallel(jobs, "loky", return_as, initializer=_init_worker, initargs=(Path.cwd(), settings))(tasks)


def _init_worker(folder: Path, settings: dict[str, str]) -> None:
    """Give a new worker the caller's working folder and environment variables."""
    os.chdir(folder)
    os.environ.update(settings)
