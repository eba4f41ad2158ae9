"""`neural_plugin`, which makes a trainable reasoner out of a torch module. This module does not import torch."""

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
    """Make a reasoner plugin that trains and loads a torch module.

    The reasoner gets all that `rn` has: generated or stored data in any domain, batching, validation, curves,
    checkpoints, `--resume`, `--set`, several processes and calibrated answers.

    Args:
        name: The name that `--reasoner` takes.
        summary: One line for `nsvqa plugins`.
        network: Called as `network(settings, codebook)` to build a `torch.nn.Module` that maps a `Batch` to logits of
            shape (B, answers); see `Network`. Every command imports the plugin, so put the class in a file of its own
            and give it as "package.module:Class" to keep torch out of that.
        config: The default config, as a YAML file or a mapping. Its section `model` becomes `settings`. It may also
            change the sections `data` and `training`, whose keys and defaults are those of `configs/rn.yaml`.
        weights: Trained weights that ship with the plugin. They are used when the user names none.
        needs: What the network reads besides the question: "scene", "picture" or "nothing". For "picture", the module
            must have a method `see(pictures)`, whose rows come back as `Batch.pictures`.

    Returns:
        The record to register in the hook `nsvqa_register_reasoners`.
    """

    def network_class() -> Callable[..., Any]:
        return resolve_name(network) if isinstance(network, str) else network

    def load(options: LoadOptions) -> "Reasoner":
        from neuro_sym_vqa.models.neural_reasoner import NeuralReasoner

        bundled = weights if weights and weights.is_file() else None
        source = options.source or bundled
        if not source:
            raise NsvqaError(f"{name} comes without weights. Run `nsvqa train --reasoner {name}`, then use {name}=RUN.")
        return NeuralReasoner(name, network_class(), source, options.device, needs)

    def train(job: TrainingJob) -> None:
        from neuro_sym_vqa.storage.files import read_yaml
        from neuro_sym_vqa.training.network_setup import train_network

        default_config = read_yaml(config) if isinstance(config, Path) else config or {}
        train_network(name, network_class(), {**default_config, "reasoner": name}, job, needs)

    return ReasonerPlugin(name, summary, load, train, needs)
