"""The lock that keeps two training jobs from writing to the same run's folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.models.checkpoints import LAST

_LOCK_FILE = ".lock"


@contextmanager
def lock_run_folder(folder: Path, resume: bool, leads: bool) -> Iterator[None]:
    """Create and lock a run's folder for the length of the block.

    Args:
        folder: The run's folder.
        resume: Whether it must hold a run to continue. Otherwise it must be empty or absent.
        leads: Whether this is the job's first process. The others only check the folder.

    Raises:
        NsvqaError: The folder is locked, cannot be written, or is not as `resume` requires.
    """
    from filelock import FileLock, Timeout

    _check_run_folder(folder, resume)
    if not leads:
        yield
        return
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    lock = FileLock(folder / _LOCK_FILE, blocking=False)  # the system frees it however its process ends
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise NsvqaError(f"Another training is writing to {folder}. Wait for it, or name another --out.") from None
    except OSError as error:
        raise NsvqaError(f"Cannot write to {folder}: {error.strerror}. Name another --out.") from None
    try:
        _check_run_folder(folder, resume)  # another job may have finished since the first check
        yield
    finally:
        with suppress(OSError):
            (folder / _LOCK_FILE).unlink()
        lock.release()
        with suppress(OSError):
            for path in created:  # only empty folders go, so a run that never began leaves nothing behind
                path.rmdir()


def _check_run_folder(folder: Path, resume: bool) -> None:
    """Refuse to train over an existing run, or to resume in a folder that holds no run."""
    is_used = folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*")))
    if resume and not (folder / LAST).exists():
        raise NsvqaError(f"There is no run to resume in {folder}. Check --out, or drop --resume.")
    if is_used and not resume:
        raise NsvqaError(f"{folder} is already in use. Pass --resume to go on with it, or another --out.")
