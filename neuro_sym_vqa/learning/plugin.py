"""Registering a network as a reasoner that trains and loads, without importing torch."""

from pathlib import Path
from pkgutil import resolve_name

from neuro_sym_vqa.backends.plugins import LoadOptions, ReasonerPlugin, TrainingJob
from neuro_sym_vqa.backends.protocols import Reasoner
from neuro_sym_vqa.errors import NsvqaError


def neural_plugin(name: str, summary: str, network: str, config: Path, weights: Path) -> ReasonerPlugin:
    """`network` is "module:Class" of a `Network`. `config` is its default, and `weights` its bundled ones."""

    def load(options: LoadOptions) -> Reasoner:
        from neuro_sym_vqa.learning.reasoner import NeuralReasoner

        if options.source is None and not weights.is_file():
            raise NsvqaError(f"{name} comes without weights. Run `nsvqa train --reasoner {name}`, then use {name}=RUN.")
        return NeuralReasoner(name, resolve_name(network), options.source or weights, options.device)

    def train(job: TrainingJob) -> None:
        from neuro_sym_vqa.learning.training import train_network

        train_network(name, resolve_name(network), config, job)

    return ReasonerPlugin(name, summary, load, train)
