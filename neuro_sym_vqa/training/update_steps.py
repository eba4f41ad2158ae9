"""One optimisation step, run eagerly or replayed from a CUDA graph."""

import copy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from neuro_sym_vqa.backends.devices import has_bfloat16
from neuro_sym_vqa.models.batches import Batch


class Stepper:
    """Takes optimisation steps on the cross-entropy of the answers. A `clip_norm` of 0 turns clipping off."""

    def __init__(self, network: nn.Module, optimizer: Optimizer, clip_norm: float) -> None:
        self.network = network
        self.optimizer = optimizer
        self.clip_norm = clip_norm

    def set_learning_rate(self, rate: float) -> None:
        """Set the learning rate of every parameter group."""
        for group in self.optimizer.param_groups:
            group["lr"] = rate

    def take(self, batch: Batch) -> Tensor:
        """Take one step on a batch, and return the loss as a tensor that is still on the device."""
        device = batch.words.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device), cache_enabled=False):
            output = self.network(batch)
            logits, penalty = output if isinstance(output, tuple) else (output, 0)
            answers = batch.answers.expand(logits.shape[:-1])  # the logits may be (R, B, answers)
            loss = nn.functional.cross_entropy(logits.flatten(0, -2), answers.flatten()) + penalty
        self.optimizer.zero_grad()
        loss.backward()
        if self.clip_norm:
            nn.utils.clip_grad_norm_(self.network.parameters(), self.clip_norm)
        self.optimizer.step()
        return loss.detach()


class _Recording(NamedTuple):
    """A captured step, with the tensors that it reads its input from and writes its loss to."""

    graph: torch.cuda.CUDAGraph
    batch: Batch
    loss: Tensor


class CudaGraphStepper(Stepper):
    """Captures the whole step as a CUDA graph once for each shape of batch, and then replays it.

    These networks are so small that a GPU would otherwise spend most of a step waiting for Python.
    """

    def __init__(self, network: nn.Module, optimizer: Optimizer, clip_norm: float) -> None:
        super().__init__(network, optimizer, clip_norm)
        device = next(network.parameters()).device
        # A graph would freeze a float, but it reads a tensor anew on each replay.
        self._learning_rate = torch.tensor(float(optimizer.param_groups[0]["lr"]), device=device)
        for group in optimizer.param_groups:
            group["lr"] = self._learning_rate
        self._recordings: dict[tuple[torch.Size, ...], _Recording] = {}
        self._stream = torch.cuda.Stream(device)
        self._memory_pool = torch.cuda.graph_pool_handle()

    def set_learning_rate(self, rate: float) -> None:
        """Set the learning rate in the tensor that the graphs read."""
        self._learning_rate.fill_(rate)

    def take(self, batch: Batch) -> Tensor:
        """Take one step, by replaying the graph for the batch's shape if there is one, and return the loss."""
        shape = batch.attributes.shape, batch.words.shape
        if shape not in self._recordings:
            # An eager step comes first, to allocate the optimiser's state and the libraries' workspaces.
            loss = super().take(batch)
            self._recordings[shape] = self._record(copy.deepcopy(batch))
            return loss
        recording = self._recordings[shape]
        for static_input, new in zip(recording.batch.tensors, batch.tensors, strict=True):
            static_input.copy_(new)
        recording.graph.replay()
        return recording.loss.clone()

    def _record(self, batch: Batch) -> _Recording:
        """Capture a step on `batch`, whose tensors become the inputs of the graph."""
        graph = torch.cuda.CUDAGraph()
        self._set_capturable(True)
        with torch.cuda.graph(graph, self._memory_pool, self._stream):
            loss = super().take(batch)
        self._set_capturable(False)
        return _Recording(graph, batch, loss)

    def _set_capturable(self, capturable: bool) -> None:
        """Set the flag that capturing needs. torch warns about an eager step while it is on."""
        for group in self.optimizer.param_groups:
            group["capturable"] = capturable
