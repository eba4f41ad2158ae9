"""Reading and writing checkpoints: safetensors files with a JSON header that says how to rebuild the model.

A tensor whose name has a "/", such as "optimizer/0/step", is an extra and not one of the model's weights. A `source`
is either a checkpoint or a run's folder. torch is imported only where tensors are read or written.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError, safe_open

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.storage.atomic_files import write_bytes

if TYPE_CHECKING:
    from torch import Tensor, nn

FORMAT_VERSION = 1
BEST = "best.safetensors"
"""The file in a run's folder that has the weights with the best validation score."""
LAST = "last.safetensors"
"""The file in a run's folder that has the latest weights, with all that is needed to resume."""
FINGERPRINTS_KEY = "learnt_from"
"""The header's key for the fingerprints of the pictures that the weights were trained or validated on."""


def save_checkpoint(path: Path, model: str, tensors: Mapping[str, "Tensor"], header: Mapping[str, Any]) -> None:
    """Write the tensors and the header to `path` atomically, as a checkpoint of the plugin `model`."""
    from safetensors.torch import save

    metadata = {"nsvqa": json.dumps({"format": FORMAT_VERSION, "model": model, **header})}
    content = save({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, metadata)
    write_bytes(path, content)


def weights_file(source: Path) -> Path:
    """Return `source` itself, or the best checkpoint if it is a run's folder. Raises `NsvqaError` if that is absent."""
    path = source / BEST if source.is_dir() else source
    if not path.is_file():
        raise NsvqaError(f"There is no checkpoint {path}. Name a run's folder or a .safetensors file.")
    return path


def read_header(source: Path, model: str) -> dict[str, Any]:
    """Return a checkpoint's header. Raises `NsvqaError` if it is damaged, too new, or not of the plugin `model`."""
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


def read_training_fingerprints(source: Path) -> str | None:
    """Return the packed fingerprints of a checkpoint's training pictures, or None if `source` has no such record."""
    unreadable = (NsvqaError, SafetensorError, OSError, KeyError, ValueError, TypeError)
    with suppress(*unreadable), safe_open(weights_file(source), "numpy") as file:
        return str(json.loads((file.metadata() or {})["nsvqa"])[FINGERPRINTS_KEY])
    return None


def read_tensors(source: Path) -> dict[str, "Tensor"]:
    """Return all of a checkpoint's tensors by name, extras included."""
    from safetensors.torch import load

    return load(weights_file(source).read_bytes())


def load_weights(
    network: "nn.Module", source: Path, without: tuple[str, ...] = (), grown: Collection[tuple[int, int]] = ()
) -> None:
    """Load a checkpoint's weights into a network. Optimiser state and other extras are skipped.

    Args:
        network: The network to fill.
        source: A checkpoint, or a run's folder.
        without: Prefixes of the names of tensors that keep the network's present values.
        grown: Pairs of an old and a new length. An axis that has grown from one to the other is padded with zeros.

    Raises:
        NsvqaError: The weights do not fit the network.
    """
    current = network.state_dict()
    stored = read_tensors(source)
    weights = {name: tensor for name, tensor in stored.items() if "/" not in name and not name.startswith(without)}
    weights |= {name: tensor for name, tensor in current.items() if name.startswith(without)}
    if grown:
        for name in weights.keys() & current.keys():
            weights[name] = _pad_grown_axes(weights[name], current[name].shape, grown)
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        cause = str(error).splitlines()[1].strip()[:200]
        raise NsvqaError(f"{source} does not fit this network: {cause} Use the config it was trained with.") from None


def _pad_grown_axes(tensor: "Tensor", shape: Sequence[int], grown: Collection[tuple[int, int]]) -> "Tensor":
    """Return the tensor padded with zeros to `shape` if `grown` explains every difference, or else unchanged."""
    from torch.nn.functional import pad

    axes = list(zip(tensor.shape, shape, strict=False))
    changed = [(old, new) for old, new in axes if old != new]
    if not changed or any(change not in grown for change in changed):
        return tensor
    return pad(tensor, [side for old, new in reversed(axes) for side in (0, new - old)])


class Checkpoint:
    """A checkpoint that `nsvqa train` wrote.

    Args:
        source: A `.safetensors` file, or a run's folder, which stands for its best checkpoint.
        model: The name of the plugin that the checkpoint must belong to.

    Attributes:
        path: The checkpoint's file.
        header: What is stored with the weights, such as the config and the vocabulary.

    Raises:
        NsvqaError: The file is absent or damaged, of a newer format, or another plugin's.
    """

    def __init__(self, source: Path, model: str) -> None:
        self.path = weights_file(source)
        self.header = read_header(source, model)

    @classmethod
    def last(cls, run: Path, model: str) -> "Checkpoint":
        """Return a run's latest checkpoint, which is the one to resume from.

        Args:
            run: The run's folder.
            model: The name of the plugin that the checkpoint must belong to.
        """
        return cls(run / LAST, model)

    def load_into(self, network: "nn.Module", without: tuple[str, ...] = ()) -> None:
        """Load the weights into a network.

        Args:
            network: The network to fill.
            without: Prefixes of the names of tensors that keep the network's present values.

        Raises:
            NsvqaError: The weights do not fit the network.
        """
        load_weights(network, self.path, without)

    def extras(self, group: str) -> dict[str, "Tensor"]:
        """Return the tensors that `add_extras` stored beside the weights, by name.

        Args:
            group: The name that they were stored under. An unknown one gives an empty dictionary.
        """
        prefix = f"{group}/"
        stored = read_tensors(self.path)
        return {name.removeprefix(prefix): tensor for name, tensor in stored.items() if name.startswith(prefix)}

    def add_extras(self, group: str, tensors: Mapping[str, "Tensor"]) -> None:
        """Rewrite the file with further tensors, which `load_into` skips and `extras` returns.

        Args:
            group: The name to store them under.
            tensors: The tensors, by name.
        """
        added = {f"{group}/{name}": tensor for name, tensor in tensors.items()}
        save_checkpoint(self.path, self.header["model"], read_tensors(self.path) | added, self.header)
