"""Baseline reasoners that use no scene graph. Read `networks` first.

- `networks`: `prior` and `lstm`, which see only the question. They come with trained weights.
- `pixels`: `cnn_lstm`, `cnn_lstm_sa` and `rn_pixels`, which see the question and the picture, and must be trained.
"""

from collections.abc import Callable
from pathlib import Path

from neuro_sym_vqa import ReasonerPlugin, hookimpl, neural_plugin
from neuro_sym_vqa.toolkit.files import shipped_config


@hookimpl
def nsvqa_register_reasoners(register: Callable[[ReasonerPlugin], None]) -> None:
    """Register the five baselines."""
    for name, summary, network in (
        ("prior", "Baseline: the most frequent answer of the question's type", "Prior"),
        ("lstm", "Baseline: an LSTM that reads only the question", "QuestionOnly"),
    ):
        config = shipped_config(f"{name}.yaml")
        weights = Path(__file__).with_name(f"{name}.safetensors")
        register(neural_plugin(name, summary, f"nsvqa_baselines.networks:{network}", config, weights, needs="nothing"))
    for name, summary, network in (
        ("cnn_lstm", "Baseline: a picture's pooled features beside the question", "CnnLstm"),
        ("cnn_lstm_sa", "Baseline: stacked attention over a picture's features", "StackedAttention"),
        ("rn_pixels", "Baseline: a Relation Network over a grid of the picture", "PixelRelations"),
    ):
        config = shipped_config(f"{name}.yaml")
        register(neural_plugin(name, summary, f"nsvqa_baselines.pixels:{network}", config, needs="picture"))
