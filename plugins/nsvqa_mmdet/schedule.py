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

# The learning rate rises over the first of these fractions of a run, and falls to 0 over the last.
_WARM_UP = 0.03
_DECAY = 0.6
# Batch norm's statistics over two pictures differ from the running ones of inference, so training ends on the latter.
_FREEZE_NORM_FROM = 0.6


class Schedule(Hook):
    """The hook that drives a run by the fraction of it that is done, in steps or in minutes.

    `score` returns the figures of a validation. The checkpoint with the highest "quality" is kept.
    """

    def __init__(self, run: Run, score: Callable[[], dict[str, float]], config: Any) -> None:
        self.run = run
        self.score = score
        self.config = config
        self.rates = [group["lr"] for group in run.optimizer.param_groups]
        self.losses: list[float] = []

    def before_train(self, runner: Any) -> None:
        """Start the clock, from where a resumed run left it, and the progress bar."""
        self.started = time.monotonic() - self.run.state.seconds
        self.bar = progress(None, "Training", total=1000, unit="\u2030")

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        """Set the step's learning rate and seed, and freeze the batch norms late in the run."""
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
        """Record the step, validate and save when due, and stop at the end."""
        state = self.run.state
        minutes = self.config.max_minutes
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
        """Score the held-out pictures, and save and log the result. Only the first process does so."""
        if rank() > 0:
            return
        entry = {"loss": sum(self.losses) / len(self.losses), **self.score()}
        self.losses.clear()
        self.run.save(entry, entry["quality"])
        self.bar.clear()
        figures = ", ".join(f"{name} {value:.4f}" for name, value in entry.items())
        log.info("Step %d: %s", self.run.state.step, figures)
