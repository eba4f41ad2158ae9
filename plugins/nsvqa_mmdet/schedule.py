"""The Runner hook that sets the learning rate, validates, saves, and stops on time."""

import math
import time
from collections.abc import Callable
from typing import Any

import torch
from mmengine.hooks import Hook

from neuro_sym_vqa.nn import Run
from neuro_sym_vqa.toolkit.files import log, progress
from neuro_sym_vqa.toolkit.models import broadcast, rank

_WARM_UP = 0.03
_DECAY = 0.6
# Statistics of two pictures differ from those used in inference, so training ends on the latter.
_FREEZE_NORM_FROM = 0.6


class Schedule(Hook):
    """`score` gives the figures of a validation. The checkpoint with the highest "quality" is kept."""

    def __init__(self, run: Run, score: Callable[[], dict[str, float]], config: Any) -> None:
        self.run, self.score, self.config = run, score, config
        self.rates = [group["lr"] for group in run.optimizer.param_groups]
        self.losses: list[float] = []

    def before_train(self, runner: Any) -> None:
        self.started = time.monotonic() - self.run.state.seconds
        self.bar = progress(None, "Training", total=1000, unit="\u2030")

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        done = self.run.state.done
        factor = min(1.0, 0.02 + done / _WARM_UP, (1 - done) / _DECAY)
        for group, rate in zip(self.run.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * factor
        if done >= _FREEZE_NORM_FROM:
            backbone: Any = self.run.network.backbone
            backbone.norm_eval = True
            backbone.train()
        # MMDetection samples boxes at random. Seeded by the step, a resumed run samples as an unbroken one does.
        torch.manual_seed(hash((self.run.header["seed"], self.run.state.step, rank())))

    def after_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None) -> None:
        state, minutes = self.run.state, self.config.max_minutes
        state.step += 1
        state.seconds = broadcast(time.monotonic() - self.started)
        self.losses.append(outputs["loss"].item())
        if not math.isfinite(self.losses[-1]):
            raise self.run.diverged()
        before = state.done
        state.done = min(1.0, state.seconds / (60 * minutes) if minutes else state.step / self.config.steps)
        self.bar.update(int(1000 * state.done) - self.bar.n)
        if int(state.done * self.config.validations) > int(before * self.config.validations):
            self._validate()
        self.run.save_if_due()
        if state.done == 1:
            self.bar.close()
            runner.train_loop.stop_training = True

    def _validate(self) -> None:
        if rank() > 0:
            return
        entry = {"loss": sum(self.losses) / len(self.losses), **self.score()}
        self.losses.clear()
        self.run.save(entry, entry["quality"])
        self.bar.clear()
        log.info("Step %d: %s", self.run.state.step, ", ".join(f"{k} {v:.4f}" for k, v in entry.items()))
