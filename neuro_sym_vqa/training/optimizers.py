"""The optimisers: AdamW, or Muon for the hidden weight matrices with AdamW for the other parameters."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import AdamW

from neuro_sym_vqa.backends.devices import has_bfloat16
from neuro_sym_vqa.models.config import TrainingConfig

_MOMENTUM = 0.95
_MIN_MATRIX_SIDE = 30  # a thinner matrix is taken for an input or output layer


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Push the singular values of each matrix in (count, rows, columns) towards 1, by a Newton-Schulz iteration."""
    x = matrices.bfloat16() if has_bfloat16(matrices.device) else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315)
        x = torch.baddbmm(x, polynomial, x, beta=3.4445)
    return x.to(matrices.dtype)


class Muon(AdamW):
    """The Muon optimiser for the hidden weight matrices, with AdamW for all other parameters. Build it with `of`.

    It has two parameter groups. The first is updated by AdamW, and the second by its orthogonalised momentum.

    `torch.optim.Muon` is not used because it takes no convolutions and always iterates in bfloat16, which most CPUs
    only emulate. A test checks that the two agree.
    """

    @classmethod
    def of(cls, network: nn.Module, learning_rate: float, weight_decay: float) -> "Muon":
        """Build the optimiser for a network.

        Args:
            network: The module whose parameters to optimise.
            learning_rate: The learning rate of both groups.
            weight_decay: The weight decay of the hidden matrices. The other parameters have none.
        """
        return cls(_parameter_groups(network, weight_decay), lr=learning_rate)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update every parameter from its gradient.

        Args:
            closure: Ignored.
        """
        adam_group, muon_group = self.param_groups
        self.param_groups = [adam_group]  # hides the matrices from AdamW
        try:
            super().step()
        finally:
            self.param_groups = [adam_group, muon_group]
        self._step_matrices(muon_group)

    def _step_matrices(self, group: dict[str, Any]) -> None:
        """Apply Muon's update. Matrices of the same shape are orthogonalised together."""
        by_shape: dict[torch.Size, list[tuple[Tensor, Tensor]]] = {}
        for weight in group["params"]:
            if "momentum" not in self.state[weight]:
                self.state[weight].update(momentum=torch.zeros_like(weight), step=torch.zeros(()))
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
            update = weight.grad.lerp(momentum, _MOMENTUM)
            update = update.flatten(1)  # a convolution is a matrix with a row for each filter
            if len(update) > update.shape[1]:  # a wide matrix has the smaller Gram matrix
                weight, update = weight.movedim(0, -1), update.T
            by_shape.setdefault(update.shape, []).append((weight, update))
        learning_rate = group["lr"]  # a tensor, when steps are replayed from a CUDA graph
        decay_factor = 1 - learning_rate * group["weight_decay"]
        for shape, pairs in by_shape.items():
            # The update is scaled to the size of Adam's, so that one learning rate serves both groups.
            step_size = learning_rate * 0.2 * shape[1] ** 0.5
            updates = _orthogonalise(torch.stack([update for _, update in pairs])) * step_size
            for (weight, _), update in zip(pairs, updates, strict=True):
                weight.mul_(decay_factor).sub_(update.reshape_as(weight))


def build_optimizer(network: nn.Module, config: TrainingConfig) -> AdamW:
    """Return the optimiser that the config names, for all of the network's parameters."""
    optimizer_class = Muon if config.optimizer == "muon" else AdamW
    return optimizer_class(_parameter_groups(network, config.weight_decay), lr=config.learning_rate, fused=True)


def _parameter_groups(network: nn.Module, weight_decay: float) -> list[dict[str, Any]]:
    """Return two groups: everything but the hidden matrices, without weight decay, and then those matrices."""
    embeddings = {id(module.weight) for module in network.modules() if isinstance(module, nn.Embedding)}

    def is_hidden_matrix(weight: Tensor) -> bool:
        return weight.ndim >= 2 and min(weight.flatten(1).shape) >= _MIN_MATRIX_SIDE and id(weight) not in embeddings

    matrices = [weight for weight in network.parameters() if is_hidden_matrix(weight)]
    others = [weight for weight in network.parameters() if not is_hidden_matrix(weight)]
    return [{"params": others, "weight_decay": 0.0}, {"params": matrices, "weight_decay": weight_decay}]
