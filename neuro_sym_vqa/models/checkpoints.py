"""Weights files: safetensors, with a JSON header that says how to rebuild the model."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError, safe_open

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.storage.atomic_files import write_bytes

if TYPE_CHECKING:
    from torch import Tensor, nn

FORMAT_VERSION = 1
BEST = "best.safetensors"
LAST = "last.safetensors"
LEARNT = "learnt_from"
"""The key in a header that has the fingerprints of the pictures that the weights were trained or chosen on."""
_LOCK = ".lock"


def save_checkpoint(path: Path, model: str, tensors: Mapping[str, "Tensor"], header: Mapping[str, Any]) -> None:
    from safetensors.torch import save

    metadata = {"nsvqa": json.dumps({"format": FORMAT_VERSION, "model": model, **header})}
    content = save({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, metadata)
    write_bytes(path, content)


def weights_file(source: Path) -> Path:
    """`source` itself, or the best checkpoint of the run in that folder."""
    path = source / BEST if source.is_dir() else source
    if not path.is_file():
        raise NsvqaError(f"There is no checkpoint {path}. Name a run's folder or a .safetensors file.")
    return path


def read_header(source: Path, model: str) -> dict[str, Any]:
    path = weights_file(source)
    try:
        with safe_open(path, "numpy") as file:
            header: dict[str, Any] = json.loads((file.metadata() or {})["nsvqa"])
        version, owner = header["format"], header["model"]
    except (SafetensorError, OSError, KeyError, ValueError, TypeError):
        raise NsvqaError(f"{path} is cut off, or is not a checkpoint that `nsvqa train` wrote.") from None
    if version != FORMAT_VERSION:
        raise NsvqaError(f"{path} is in format {version!r}, which is newer than this release. Upgrade nsvqa.")
    if owner != model:
        raise NsvqaError(f"{path} is a checkpoint of {owner!r}, not of {model!r}. Use it as {owner}={source}.")
    return header


def learnt_from(source: Path) -> str | None:
    """Return the fingerprints in the header of a checkpoint or a run, or None if it is none or has no such record."""
    unreadable = (NsvqaError, SafetensorError, OSError, KeyError, ValueError, TypeError)
    with suppress(*unreadable), safe_open(weights_file(source), "numpy") as file:
        return str(json.loads((file.metadata() or {})["nsvqa"])[LEARNT])
    return None


def read_tensors(source: Path) -> dict[str, "Tensor"]:
    from safetensors.torch import load

    return load(weights_file(source).read_bytes())


def load_weights(
    network: "nn.Module", source: Path, without: tuple[str, ...] = (), grown: Collection[tuple[int, int]] = ()
) -> None:
    """Fill `network` from a checkpoint, leaving out any optimiser state, and names that begin as one of `without`.

    An axis may have gone from the first to the second length of a pair in `grown`. Its new places start at 0.
    """
    from torch.nn.functional import pad

    weights = {name: t for name, t in read_tensors(source).items() if "/" not in name and not name.startswith(without)}
    weights.update({name: t for name, t in network.state_dict().items() if name.startswith(without)})
    for name, wanted in network.state_dict().items() if grown else ():
        axes = list(zip(weights.get(name, wanted).shape, wanted.shape, strict=False))
        if any(old != new for old, new in axes) and all(old == new or (old, new) in grown for old, new in axes):
            weights[name] = pad(weights[name], [side for old, new in reversed(axes) for side in (0, new - old)])
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        cause = str(error).splitlines()[1].strip()[:200]
        raise NsvqaError(f"{source} does not fit this network: {cause} Use the config it was trained with.") from None


class Checkpoint:
    """A checkpoint of the plugin `model`, or the best one of the run in a folder."""

    def __init__(self, source: Path, model: str) -> None:
        self.path, self.header = weights_file(source), read_header(source, model)

    @classmethod
    def last(cls, run: Path, model: str) -> "Checkpoint":
        return cls(run / LAST, model)

    def load_into(self, network: "nn.Module", without: tuple[str, ...] = ()) -> None:
        load_weights(network, self.path, without)

    def extras(self, group: str) -> dict[str, "Tensor"]:
        """Tensors that are stored beside the weights."""
        stored = read_tensors(self.path).items()
        return {name.removeprefix(f"{group}/"): tensor for name, tensor in stored if name.startswith(f"{group}/")}

    def add_extras(self, group: str, tensors: Mapping[str, "Tensor"]) -> None:
        added = {f"{group}/{name}": tensor for name, tensor in tensors.items()}
        save_checkpoint(self.path, self.header["model"], read_tensors(self.path) | added, self.header)


@contextmanager
def claimed(folder: Path, resume: bool, leads: bool) -> Iterator[None]:
    """Hold a run's folder against other trainings. Of one training's processes, only the one that `leads` locks it."""
    from filelock import FileLock, Timeout

    _check_run_folder(folder, resume)
    if not leads:
        yield
        return
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    lock = FileLock(folder / _LOCK, blocking=False)  # the system frees it when its process ends, however that happens
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise NsvqaError(f"Another training is writing to {folder}. Wait for it, or name another --out.") from None
    except OSError as error:
        raise NsvqaError(f"Cannot write to {folder}: {error.strerror}. Name another --out.") from None
    try:
        _check_run_folder(folder, resume)  # another may have finished in between
        yield
    finally:
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()
        with suppress(OSError):
            for path in made:  # a run that never began leaves nothing
                path.rmdir()


def _check_run_folder(folder: Path, resume: bool) -> None:
    """Refuse to train over an existing run, or to resume in a folder that holds something else."""
    used = folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*")))
    if resume and not (folder / LAST).exists():
        raise NsvqaError(f"There is no run to resume in {folder}. Check --out, or drop --resume.")
    if used and not resume:
        raise NsvqaError(f"{folder} is already in use. Pass --resume to go on with it, or another --out.")
