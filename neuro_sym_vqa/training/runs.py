"""`Run`, which saves, resumes and logs a training run in its folder."""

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
    FINGERPRINTS_KEY,
    LAST,
    load_weights,
    read_header,
    read_tensors,
    save_checkpoint,
)
from neuro_sym_vqa.storage.atomic_files import write_text

LOG = "log.jsonl"
"""The name of the log in a run's folder. Each line is a JSON object for one entry given to `Run.save`."""
_SAVE_SECONDS = 30
"""The time between checkpoints, which is the most training that an interruption loses."""


def held_out_order(image: str) -> int:
    """Return a sort key for a picture. The first pictures in this order are held out for validation.

    The order looks random, but does not depend on the seed.

    Args:
        image: The picture's name.
    """
    return zlib.crc32(image.encode())


@dataclass
class RunState:
    """How far a run has got. It is stored in the last checkpoint's header."""

    step: int = 0
    seconds: float = 0.0
    done: float = 0.0
    """The fraction of the schedule that has passed, from 0 to 1."""
    best: float = -1.0
    """The best validation score so far."""
    log: list[dict[str, Any]] = field(default_factory=list)


class Run:
    """Saves, resumes and logs a training run.

    The run's folder gets `last.safetensors`, from which it resumes, `best.safetensors` and `log.jsonl`. If the job
    resumes, the constructor restores the network, the optimiser and `state`; otherwise it writes a first checkpoint.
    Under `torchrun`, every process must construct it, and only rank 0 writes.

    Args:
        job: The training job.
        model: The plugin's name, which is stored in each checkpoint.
        header: Whatever is needed to rebuild the network. It is stored with the weights, as JSON.
        network: The module to save and restore.
        optimizer: The optimiser to save and restore.

    Attributes:
        folder: The run's folder.
        state: The run's progress. The training loop keeps `state.step`, `state.seconds` and `state.done` up to date;
            `done` is the fraction of the schedule that has passed. `save` keeps `state.best` and `state.log`.
        held_out_order: A static method that maps a picture's name to a sort key, which does not depend on the seed.
            Hold out the first pictures in that order for validation.
    """

    def __init__(
        self,
        job: TrainingJob,
        model: str,
        header: Mapping[str, Any],
        network: nn.Module,
        optimizer: Optimizer,
    ) -> None:
        self.folder = job.out
        self.model = model
        self.network = network
        self.optimizer = optimizer
        self.header = dict(header)
        if job.learnt_from is not None:
            self.header[FINGERPRINTS_KEY] = job.learnt_from
        self.state = RunState()
        if job.resume:
            self._restore()
        else:
            broadcast(0)  # a barrier, so that every process has seen the folder empty before it is written
            self.save()

    held_out_order = staticmethod(held_out_order)

    @staticmethod
    def check_data(job: TrainingJob, earlier: Mapping[str, Any], key: str) -> None:
        """Refuse to resume a run on other data than it was started on.

        Args:
            job: The training job. Nothing is checked unless it resumes.
            earlier: The header of the run's last checkpoint. Nothing is checked if it lacks the key "data".
            key: A hash of the job's data, to compare with that key's value.

        Raises:
            NsvqaError: The hashes differ.
        """
        if job.resume and earlier.get("data", key) != key:
            raise NsvqaError(f"{job.out} was started on other data. Resume with the same data options and files.")

    def save_if_due(self) -> None:
        """Write the last checkpoint if more than 30 seconds of training have passed since it was written."""
        if self.state.seconds - self._last_save_seconds > _SAVE_SECONDS:
            self.save()

    def _restore(self) -> None:
        """Load the state, the weights and the optimiser's moments from the last checkpoint."""
        last = self.folder / LAST
        self.state = RunState(**read_header(last, self.model)["state"])
        self._last_save_seconds = self.state.seconds
        load_weights(self.network, last)
        weights = [weight for group in self.optimizer.param_groups for weight in group["params"]]
        moments: dict[int, dict[str, Tensor]] = {}
        for name, tensor in read_tensors(last).items():
            if name.startswith("optimizer/"):
                _, index, key = name.split("/")
                weight = weights[int(index)]
                # A fused optimiser ignores strides, so a moment must have the same memory layout as its weight.
                if tensor.shape == weight.shape:
                    tensor = torch.empty_like(weight).copy_(tensor)
                moments.setdefault(int(index), {})[key] = tensor
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": moments})

    def save(self, entry: Mapping[str, Any] | None = None, score: float | None = None) -> None:
        """Write the last checkpoint and the log.

        Args:
            entry: Values to add to the log as a new line, along with the step and the time.
            score: The validation score. If none so far was higher, the weights are also saved as the best checkpoint.

        Raises:
            NsvqaError: A weight is NaN or infinite. Nothing is written then.
        """
        state = self.state
        self._last_save_seconds = state.seconds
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
        # The whole log is rewritten from the state, so that a resumed run's log has no step twice.
        write_text(self.folder / LOG, "".join(json.dumps(line) + "\n" for line in state.log))

    def diverged(self) -> NsvqaError:
        """Return the error to raise when the loss has become NaN. It points to the last good checkpoint."""
        return NsvqaError(
            f"The loss became NaN by step {self.state.step}. {self.folder / LAST} is the last good "
            "checkpoint. Lower the learning rate, and start a new run from it."
        )
