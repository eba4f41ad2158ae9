"""The base class of a reasoning network, its classifier head, and inference over a data set."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from neuro_sym_vqa.models.batches import Batch, Batcher
from neuro_sym_vqa.models.encoded_inputs import Codebook


class Network(nn.Module):
    """The interface of a network for `neural_plugin`: a module that maps a `Batch` to logits over the answers.

    Subclassing it is optional; any `torch.nn.Module` with the same constructor and `forward` will do.

    A network whose plugin needs "picture" also has a method `see(pictures)`, which takes a list of PIL images and
    returns a tensor with a row for each. It runs once for each picture, without gradients. The rows are held in memory,
    and come back as `Batch.pictures`.

    Args:
        settings: The section `model` of the config.
        codebook: The words, answers and vocabulary by which to size the tables.

    Attributes:
        replayable: Whether a training step never waits for the device, so that it can be recorded as a CUDA graph.
        max_objects: The most objects that a scene may have, or None for no limit. Larger scenes are declined.
    """

    replayable: ClassVar[bool] = False
    max_objects: int | None = None

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__()

    def forward(self, batch: Batch) -> Tensor | tuple[Tensor, Tensor]:
        """Compute the logits for a batch.

        Args:
            batch: B questions with their scenes.

        Returns:
            Logits of shape (B, answers). In training they may also be (R, B, answers), for R outputs that are each
            trained, or a pair of the logits and a penalty to add to the loss.
        """
        raise NotImplementedError


def decoder(features: int, widths: Sequence[int], answers: int, dropout: float) -> nn.Sequential:
    """Build a classifier head: linear layers with ReLUs, then dropout, then a linear layer that gives the logits.

    Args:
        features: The width of the input.
        widths: The width of each hidden layer.
        answers: The number of logits.
        dropout: The dropout probability before the last layer.

    Returns:
        A module that maps (B, features) to (B, answers).
    """
    sizes = [features, *widths]
    hidden: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        hidden += [nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*hidden, nn.Dropout(dropout), nn.Linear(sizes[-1], answers))


@torch.no_grad()
def answer_probabilities(network: nn.Module, batcher: Batcher, shape: tuple[int, int]) -> Tensor:
    """Return the network's softmax output for every question, in the order in which they were encoded.

    `shape` is that of the result, (questions, answers). The network is left in evaluation mode.
    """
    network.eval()
    probabilities = torch.zeros(shape)
    for rows in batcher.inference_rows():
        probabilities[rows] = network(batcher.batch(rows)).float().softmax(dim=1).cpu()
    return probabilities
