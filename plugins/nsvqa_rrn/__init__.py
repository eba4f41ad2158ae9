"""The reasoner `rrn`, a recurrent relational network that comes with trained weights. Read `network` first.

- `network`: rounds of message passing between objects, with two ways to stop early.
- `memory`: an optional external memory.
"""

from collections.abc import Callable
from pathlib import Path

from neuro_sym_vqa import ReasonerPlugin, hookimpl, neural_plugin
from neuro_sym_vqa.toolkit.files import shipped_config


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register `rrn`."""
    summary = "Recurrent relational network: rounds of messages between objects"
    weights = Path(__file__).with_name("weights.safetensors")
    register(neural_plugin("rrn", summary, "nsvqa_rrn.network:RecurrentNetwork", shipped_config("rrn.yaml"), weights))
