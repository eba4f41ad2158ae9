"""Fitting the weights of features."""

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits


def tensor(array):
    return torch.from_numpy(np.asarray(array, np.float32))


def minimised(loss, **shapes):
    weights = {name: torch.zeros(shape, requires_grad=True) for name, shape in shapes.items()}
    optimiser = torch.optim.LBFGS(weights.values(), max_iter=150, history_size=20, line_search_fn="strong_wolfe")

    def step():
        optimiser.zero_grad()
        (value := loss(weights)).backward()
        return value

    optimiser.step(step)
    return {name: weight.detach() for name, weight in weights.items()}


def surprise(logits, right):
    """Return the cross-entropy of (examples, choices), where any of the right choices will do."""
    return (logits.logsumexp(1) - logits.masked_fill(~right, -1e4).logsumexp(1))[right.any(1)].sum()


def logistic(features, marks):
    """Return the weights of a logistic regression. The first feature is the constant."""
    features, marks = tensor(features), tensor(marks)

    def loss(w):
        ridge = 0.3 * w["w"][1:].square().sum()
        return binary_cross_entropy_with_logits(features @ w["w"], marks, reduction="sum") + ridge

    return minimised(loss, w=features.shape[1])["w"].numpy()
