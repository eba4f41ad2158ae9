"""Solvers for the small convex models of these tools: L-BFGS, a cross-entropy loss and logistic regression."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

Weights = dict[str, Tensor]


def as_tensor(array: Any) -> Tensor:
    """Return an array or a nested list as a float32 tensor."""
    return torch.from_numpy(np.asarray(array, np.float32))


def minimise(loss: Callable[[Weights], Tensor], **shapes: int | Sequence[int]) -> Weights:
    """Return the weights that minimise `loss`, by L-BFGS from zero. Each keyword gives one weight's name and shape."""
    weights = {name: torch.zeros(shape, requires_grad=True) for name, shape in shapes.items()}
    optimiser = torch.optim.LBFGS(weights.values(), max_iter=150, history_size=20, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimiser.zero_grad()
        value = loss(weights)
        value.backward()
        return value

    optimiser.step(closure)
    return {name: weight.detach() for name, weight in weights.items()}


def cross_entropy(logits: Tensor, is_correct: Tensor) -> Tensor:
    """Return the summed cross-entropy of (examples, choices), where any of the correct choices will do.

    An example without a correct choice is left out.
    """
    losses = logits.logsumexp(1) - logits.masked_fill(~is_correct, -1e4).logsumexp(1)
    return losses[is_correct.any(1)].sum()


def logistic_regression(features: Any, labels: Any) -> np.ndarray:
    """Return the weights for `features` (examples, features). The first is the constant, and is not penalised."""
    inputs = as_tensor(features)
    targets = as_tensor(labels)

    def loss(weights: Weights) -> Tensor:
        ridge = 0.3 * weights["linear"][1:].square().sum()
        return binary_cross_entropy_with_logits(inputs @ weights["linear"], targets, reduction="sum") + ridge

    return minimise(loss, linear=inputs.shape[1])["linear"].numpy()
