"""A run's folder: its two checkpoints and its log."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from neuro_sym_vqa.backends.devices import broadcast, rank
from neuro_sym_vqa.backends.plugins import TrainingJob
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.models.checkpoints import (
    BEST,
    LAST,
    LEARNT,
    load_weights,
    read_header,
    read_tensors,
    save_checkpoint,
)
from neuro_sym_vqa.storage.atomic_files import write_text

LOG = "log.jsonl"
_SAVE_SECONDS = 30
"""An interruption loses at most this much training."""


def held_out_order(image: str) -> int:
    """Scenes are set aside for validation in this order, which does not depend on the seed."""
    return zlib.crc32(image.encode())


@dataclass
class RunState:
    step: int = 0
    seconds: float = 0.0
    done: float = 0.0
    """How much of the schedule has passed, from 0 to 1."""
    best: float = -1.0
    log: list[dict[str, Any]] = field(default_factory=list)


class Run:
    """Saves and restores training. `header` is stored with the weights and describes the model."""

    def __init__(
        self,
        job: TrainingJob,
        model: str,
        header: Mapping[str, Any],
        network: nn.Module,
        optimizer: Optimizer,
    ) -> None:
        self.folder, self.model, self.network, self.optimizer = job.out, model, network, optimizer
        self.header = dict(header)
        if job.learnt_from is not None:
            self.header[LEARNT] = job.learnt_from
        self.state = RunState()
        if job.resume:
            self._restore()
        else:
            broadcast(0)  # every process has seen the folder empty
            self.save()

    held_out_order = staticmethod(held_out_order)

    @staticmethod
    def check_data(job: TrainingJob, earlier: Mapping[str, Any], key: str) -> None:
        """Refuse to resume on other data. `earlier` is the run's header, whose "data" a detector's may lack."""
        if job.resume and earlier.get("data", key) != key:
            raise NsvqaError(f"{job.out} was started on other data. Resume with the same data options and files.")

    def save_if_due(self) -> None:
        if self.state.seconds - self._saved > _SAVE_SECONDS:
            self.save()

    def _restore(self) -> None:
        last = self.folder / LAST
        self.state = RunState(**read_header(last, self.model)["state"])
        self._saved = self.state.seconds
        load_weights(self.network, last)
        weights = [weight for group in self.optimizer.param_groups for weight in group["params"]]
        moments: dict[int, dict[str, Tensor]] = {}
        for name, tensor in read_tensors(last).items():
            if name.startswith("optimizer/"):
                _, index, key = name.split("/")
                weight = weights[int(index)]
                # A fused optimiser walks memory, so a moment must be laid out as its weight is.
                laid_out = torch.empty_like(weight).copy_(tensor) if tensor.shape == weight.shape else tensor
                moments.setdefault(int(index), {})[key] = laid_out
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": moments})

    def save(self, entry: Mapping[str, Any] | None = None, score: float | None = None) -> None:
        """Write the last checkpoint, add `entry` to the log, and keep the weights if `score` is the best."""
        state, self._saved = self.state, self.state.seconds
        if entry:
            state.log.append({"step": state.step, "seconds": round(state.seconds, 1), **entry})
        if rank() > 0:
            return
        weights = self.network.state_dict()
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise self.diverged()
        if score is not None and score >= state.best:
            state.best = score
            save_checkpoint(self.folder / BEST, self.model, weights, self.header)
        for index, moments in self.optimizer.state_dict()["state"].items():
            weights.update({f"optimizer/{index}/{key}": tensor for key, tensor in moments.items()})
        save_checkpoint(self.folder / LAST, self.model, weights, {**self.header, "state": asdict(state)})
        # Written from the state, so that a resumed run's log has no step twice.
        write_text(self.folder / LOG, "".join(json.dumps(line) + "\n" for line in state.log))

    def diverged(self) -> NsvqaError:
        return NsvqaError(
            f"The loss became NaN by step {self.state.step}. {self.folder / LAST} is the last good "
            "checkpoint. Lower the learning rate, and start a new run from it."
        )
