"""Reasoner `rrn`: a recurrent relational network."""

from collections.abc import Callable
from pathlib import Path

from neuro_sym_vqa import ReasonerPlugin, hookimpl
from neuro_sym_vqa.files import shipped_config
from neuro_sym_vqa.learning.plugin import neural_plugin


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    summary = "Recurrent relational network: rounds of messages between objects"
    weights = Path(__file__).with_name("weights.safetensors")
    register(neural_plugin("rrn", summary, "nsvqa_rrn.network:RecurrentNetwork", shipped_config("rrn.yaml"), weights))
