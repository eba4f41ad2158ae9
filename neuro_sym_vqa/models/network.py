"""What the trainer needs of a network."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from neuro_sym_vqa.models.batches import Batch, Batcher
from neuro_sym_vqa.models.encoded_inputs import Codebook


class Network(nn.Module):
    """Built from its config's `model` section, it maps a `Batch` to answer logits. Any `nn.Module` will do."""

    replayable: ClassVar[bool] = False
    """Whether a training step never waits for the device, so that a CUDA graph can record it."""
    max_objects: int | None = None

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__()

    def forward(self, batch: Batch) -> Tensor | tuple[Tensor, Tensor]:
        """(B, answers). In training it may give several readings, (R, B, answers), and each is trained.

        In training it may also give a pair, whose second is a penalty to add to the loss.
        """
        raise NotImplementedError


def decoder(features: int, widths: Sequence[int], answers: int, dropout: float) -> nn.Sequential:
    """Layers with ReLUs, then dropout, then the logits."""
    sizes = [features, *widths]
    hidden = [layer for a, b in pairwise(sizes) for layer in (nn.Linear(a, b), nn.ReLU())]
    return nn.Sequential(*hidden, nn.Dropout(dropout), nn.Linear(sizes[-1], answers))


@torch.no_grad()
def answer_probabilities(network: nn.Module, batcher: Batcher, shape: tuple[int, int]) -> Tensor:
    """`shape` is (questions, answers), and the rows are in the order in which the questions were encoded."""
    network.eval()
    probabilities = torch.zeros(shape)
    for rows in batcher.sweep():
        probabilities[rows] = network(batcher.batch(rows)).float().softmax(dim=1).cpu()
    return probabilities
