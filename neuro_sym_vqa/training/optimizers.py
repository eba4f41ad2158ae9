"""Adam, or Muon for the hidden matrices with Adam for the rest."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import AdamW

from neuro_sym_vqa.backends.devices import has_bfloat16
from neuro_sym_vqa.models.config import TrainingConfig

_MOMENTUM = 0.95
_SMALLEST_MATRIX = 30  # rows and columns; thinner ones are input or output layers


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Each matrix with its singular values pushed toward 1, by a Newton-Schulz iteration."""
    x = matrices.bfloat16() if has_bfloat16(matrices.device) else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315), x, beta=3.4445)
    return x.to(matrices.dtype)


class Muon(AdamW):
    """AdamW, except for the second parameter group, whose momentum is orthogonalised.

    torch's own Muon always iterates in bfloat16, which most CPUs only emulate, and takes no convolutions.
    A test holds ours to it.
    """

    @classmethod
    def of(cls, network: nn.Module, learning_rate: float, weight_decay: float) -> "Muon":
        return cls(parameter_groups(network, weight_decay), lr=learning_rate)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        plain, matrices = self.param_groups
        self.param_groups = [plain]
        try:
            super().step()
        finally:
            self.param_groups = [plain, matrices]
        by_shape: dict[torch.Size, list[tuple[Tensor, Tensor]]] = {}
        for weight in matrices["params"]:
            if "momentum" not in self.state[weight]:
                self.state[weight].update(momentum=torch.zeros_like(weight), step=torch.zeros(()))
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
            update = weight.grad.lerp(momentum, _MOMENTUM)
            update = update.flatten(1)  # a convolution is a matrix with a row for each filter
            wide = (weight, update) if len(update) <= update.shape[1] else (weight.movedim(0, -1), update.T)
            by_shape.setdefault(wide[1].shape, []).append(wide)
        rate = matrices["lr"]  # a tensor, when steps are replayed
        kept = 1 - rate * matrices["weight_decay"]
        for shape, pairs in by_shape.items():
            # Scaled to the size of an Adam update, so that one learning rate serves both.
            updates = _orthogonalised(torch.stack([update for _, update in pairs])) * (rate * 0.2 * shape[1] ** 0.5)
            for (weight, _), update in zip(pairs, updates, strict=True):
                weight.mul_(kept).sub_(update.reshape_as(weight))


def build_optimizer(network: nn.Module, config: TrainingConfig) -> AdamW:
    kind = Muon if config.optimizer == "muon" else AdamW
    return kind(parameter_groups(network, config.weight_decay), lr=config.learning_rate, fused=True)


def parameter_groups(network: nn.Module, weight_decay: float) -> list[dict[str, Any]]:
    """Everything but the hidden matrices, and then those."""
    tables = {id(module.weight) for module in network.modules() if isinstance(module, nn.Embedding)}

    def is_matrix(weight: Tensor) -> bool:
        return weight.ndim >= 2 and min(weight.flatten(1).shape) >= _SMALLEST_MATRIX and id(weight) not in tables

    return [
        {"params": [w for w in network.parameters() if not is_matrix(w)], "weight_decay": 0.0},
        {"params": [w for w in network.parameters() if is_matrix(w)], "weight_decay": weight_decay},
    ]
