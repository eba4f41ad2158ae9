"""Making a reasoner that trains and loads out of a network, without importing torch."""

from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from neuro_sym_vqa.backends.plugins import LoadOptions, ReasonerPlugin, TrainingJob
from neuro_sym_vqa.errors import NsvqaError

if TYPE_CHECKING:
    from neuro_sym_vqa.backends.protocols import Reasoner


def neural_plugin(
    name: str,
    summary: str,
    network: str | Callable[..., Any],
    config: Path | Mapping[str, Any] | None = None,
    weights: Path | None = None,
    *,
    needs: Literal["scene", "picture", "nothing"] = "scene",
) -> ReasonerPlugin:
    """`network(settings, codebook)` builds a `torch.nn.Module` that maps a `Batch` to logits over `codebook.answers`.

    Name it as "module:Class", and torch is imported only when it is used. `settings` is the `model` section of
    `config`, which may also change `data` and `training`. `weights` are used when the user names none.
    A module that needs the picture has `see(pictures) -> Tensor`, whose rows come back as `Batch.pictures`.
    """

    def build() -> Callable[..., Any]:
        return resolve_name(network) if isinstance(network, str) else network

    def load(options: LoadOptions) -> "Reasoner":
        from neuro_sym_vqa.models.neural_reasoner import NeuralReasoner

        if not (source := options.source or (weights if weights and weights.is_file() else None)):
            raise NsvqaError(f"{name} comes without weights. Run `nsvqa train --reasoner {name}`, then use {name}=RUN.")
        return NeuralReasoner(name, build(), source, options.device, needs)

    def train(job: TrainingJob) -> None:
        from neuro_sym_vqa.storage.files import read_yaml
        from neuro_sym_vqa.training.network_setup import train_network

        own = read_yaml(config) if isinstance(config, Path) else config or {}
        train_network(name, build(), {**own, "reasoner": name}, job, needs)

    return ReasonerPlugin(name, summary, load, train, needs)
