"""Running calls side by side, in worker processes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from neuro_sym_vqa.errors import NsvqaError

T = TypeVar("T")


def side_by_side(calls: Sequence[Callable[[], T]], jobs: int) -> list[T]:
    """The results in order. With one job, the calls run in this process."""
    return list(_in_workers(((call, (), {}) for call in calls), min(jobs, len(calls)), "list"))


def as_they_finish(call: Callable[..., T], arguments: Iterable[Sequence[Any]], jobs: int) -> Iterator[T]:
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    try:
        yield from _in_workers(((call, own, {}) for own in arguments), jobs, "generator_unordered")
    except TerminatedWorkerError:
        raise NsvqaError(
            "A worker was killed, perhaps for lack of memory. Run it again with fewer --workers."
        ) from None


def _in_workers(calls: Iterable[tuple[Any, ...]], jobs: int, results: str) -> Any:
    """Each call is a function, its arguments and its keywords."""
    from joblib import Parallel  # It takes a twentieth of a second, and few commands need it.

    settings = {name: value for name, value in os.environ.items() if name.startswith("NSVQA_")}
    # joblib keeps its workers, with their folder and environment, until these arguments change.
    # Unless it is named, a worker's own calls get threads in place of processes.
    return Parallel(jobs, "loky", results, initializer=_adopt, initargs=(Path.cwd(), settings))(calls)


def _adopt(folder: Path, settings: dict[str, str]) -> None:
    os.chdir(folder)
    os.environ.update(settings)
