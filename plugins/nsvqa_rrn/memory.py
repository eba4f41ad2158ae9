"""An external memory, addressed by content as in a Neural Turing Machine (Graves et al., 2014)."""

import torch
from torch import Tensor, nn


class Memory(nn.Module):
    """Memory slots that every object writes to and then reads from in each round, whatever edges it has."""

    def __init__(self, slots: int, width: int) -> None:
        super().__init__()
        self.blank = nn.Parameter(torch.randn(1, slots, width))
        self.write = nn.Linear(width, 2 * width + 2)
        self.read = nn.Linear(width, width)
        self.out = nn.Linear(width, width)
        nn.init.zeros_(self.out.weight)

    def forward(self, states: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
        """Write to the slots, and then read from them.

        Args:
            states: The objects' states, (B, N, width).
            slots: The memory's content, (B, slots, width).

        Returns:
            What each object read, (B, N, width), and the memory's new content.
        """
        width = states.shape[-1]
        key, content, gates = self.write(states).split([width, width, 2], dim=-1)
        # `blank` gives each slot a learnt address, so that it can still be found after it is overwritten.
        write_weights = (key @ (slots + self.blank).mT / width**0.5).softmax(dim=-1)  # (B, N, slots)
        erase, add = (write_weights * gate for gate in gates.sigmoid().split(1, dim=-1))
        slots = slots * (-erase.sum(dim=1)).exp()[..., None] + add.mT @ content.tanh()
        read_weights = (self.read(states) @ (slots + self.blank).mT / width**0.5).softmax(dim=-1)
        return self.out(read_weights @ slots), slots
