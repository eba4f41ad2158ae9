"""One update of a network, computed afresh or replayed from a CUDA graph."""

import copy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from neuro_sym_vqa.backends.devices import has_bfloat16
from neuro_sym_vqa.models.batches import Batch


class Steps:
    def __init__(self, network: nn.Module, optimizer: Optimizer, clip_norm: float) -> None:
        self.network, self.optimizer, self.clip_norm = network, optimizer, clip_norm

    def set_rate(self, rate: float) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = rate

    def take(self, batch: Batch) -> Tensor:
        """One update. The loss stays on the device."""
        device = batch.words.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device), cache_enabled=False):
            output = self.network(batch)
            logits, penalty = output if isinstance(output, tuple) else (output, 0)
            answers = batch.answers.expand(logits.shape[:-1])
            loss = nn.functional.cross_entropy(logits.flatten(0, -2), answers.flatten()) + penalty
        self.optimizer.zero_grad()
        loss.backward()
        if self.clip_norm:
            nn.utils.clip_grad_norm_(self.network.parameters(), self.clip_norm)
        self.optimizer.step()
        return loss.detach()


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    batch: Batch
    loss: Tensor


class ReplayedSteps(Steps):
    """Records the whole update once for each shape of batch.

    These networks are so small that a GPU would otherwise spend most of a step waiting for Python.
    """

    def __init__(self, network: nn.Module, optimizer: Optimizer, clip_norm: float) -> None:
        super().__init__(network, optimizer, clip_norm)
        device = next(network.parameters()).device
        self._rate = torch.tensor(float(optimizer.param_groups[0]["lr"]), device=device)
        for group in optimizer.param_groups:
            group["lr"] = self._rate
        self._recordings: dict[tuple[torch.Size, ...], _Recording] = {}
        self._stream, self._memory = torch.cuda.Stream(device), torch.cuda.graph_pool_handle()

    def set_rate(self, rate: float) -> None:
        self._rate.fill_(rate)

    def take(self, batch: Batch) -> Tensor:
        shape = batch.attributes.shape, batch.words.shape
        if shape not in self._recordings:
            # The first step makes the optimiser's state and the libraries' workspaces, which a recording cannot.
            loss = super().take(batch)
            self._recordings[shape] = self._record(copy.deepcopy(batch))
            return loss
        recording = self._recordings[shape]
        for place, new in zip(recording.batch.tensors, batch.tensors, strict=True):
            place.copy_(new)
        recording.graph.replay()
        return recording.loss.clone()

    def _record(self, batch: Batch) -> _Recording:
        graph = torch.cuda.CUDAGraph()
        self._allow_recording(True)
        with torch.cuda.graph(graph, self._memory, self._stream):
            loss = super().take(batch)
        self._allow_recording(False)
        return _Recording(graph, batch, loss)

    def _allow_recording(self, allowed: bool) -> None:
        """torch warns if an optimiser that may be recorded takes a step that is not."""
        for group in self.optimizer.param_groups:
            group["capturable"] = allowed
