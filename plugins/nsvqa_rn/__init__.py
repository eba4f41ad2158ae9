"""The Relation Network reasoners. `network` has the model, and both come with trained weights.

`rn_paper` has the inputs and the design of "Object-based reasoning in VQA". `rn` adds ground-plane positions, merged
synonyms, phrase slots and pointers.
"""

from collections.abc import Callable
from pathlib import Path

from neuro_sym_vqa import ReasonerPlugin, hookimpl, neural_plugin
from neuro_sym_vqa.toolkit.files import shipped_config


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register `rn` and `rn_paper`."""
    for name, summary, config_name, weights_name in (
        ("rn", "Relation Network: a sum over every pair of objects", "rn", "weights"),
        ("rn_paper", "The paper's Relation Network, with the paper's inputs alone", "rn_paper_cpu", "rn_paper"),
    ):
        config = shipped_config(f"{config_name}.yaml")
        weights = Path(__file__).with_name(f"{weights_name}.safetensors")
        register(neural_plugin(name, summary, "nsvqa_rn.network:RelationNetwork", config, weights))
