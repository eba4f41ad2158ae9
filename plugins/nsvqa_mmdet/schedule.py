"""The Runner hook that sets the learning rate, validates, saves, and stops on time."""

import math
import time
from collections.abc import Sequence
from typing import Any

from mmengine.hooks import Hook

from neuro_sym_vqa.backends.devices import agreed, rank
from neuro_sym_vqa.learning.runs import SAVE_SECONDS, Run
from neuro_sym_vqa.progress import log, progress
from neuro_sym_vqa.scoring.matching import match_objects
from nsvqa_mmdet.detector import MMDetDetector
from nsvqa_mmdet.examples import Example

_WARM_UP = 0.03
_DECAY = 0.6
# Statistics of two pictures differ from those used in inference, so training ends on the latter.
_FREEZE_NORM_FROM = 0.6


class Schedule(Hook):
    def __init__(self, run: Run, detector: MMDetDetector, held_out: Sequence[Example], config: Any) -> None:
        self.run, self.detector, self.held_out, self.config = run, detector, held_out, config
        self.rates = [group["lr"] for group in run.optimizer.param_groups]
        self.losses: list[float] = []

    def before_train(self, runner: Any) -> None:
        self.started = time.monotonic() - self.run.state.seconds
        self.saved = self.run.state.seconds
        self.bar = progress(None, "Training", total=1000, unit="\u2030")

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        done = self.run.state.done
        factor = min(1.0, 0.02 + done / _WARM_UP, (1 - done) / _DECAY)
        for group, rate in zip(self.run.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * factor
        if done >= _FREEZE_NORM_FROM:
            self.detector.model.backbone.norm_eval = True

    def after_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None) -> None:
        state, minutes = self.run.state, self.config.max_minutes
        state.step += 1
        state.seconds = agreed(time.monotonic() - self.started)
        self.losses.append(outputs["loss"].item())
        if not math.isfinite(self.losses[-1]):
            raise self.run.diverged()
        before = state.done
        state.done = min(1.0, state.seconds / (60 * minutes) if minutes else state.step / self.config.steps)
        self.bar.update(int(1000 * state.done) - self.bar.n)
        if int(state.done * self.config.validations) > int(before * self.config.validations):
            self._validate()
        elif state.seconds - self.saved > SAVE_SECONDS:
            self.saved = state.seconds
            self.run.save()
        if state.done == 1:
            self.bar.close()
            runner.train_loop.stop_training = True

    def _validate(self) -> None:
        if rank() > 0:
            return
        found = self.detector.detect([path for path, _ in self.held_out])
        overlaps = [
            iou
            for (_, truth), scene in zip(self.held_out, found, strict=True)
            for i, j, iou in match_objects(truth, scene)
            if truth.objects[i].attributes == scene.objects[j].attributes
        ]
        true = max(1, sum(len(truth.objects) for _, truth in self.held_out))
        detected = max(1, sum(len(scene.objects) for scene in found))
        entry = {
            "loss": sum(self.losses) / len(self.losses),
            "precision": len(overlaps) / detected,
            "recall": len(overlaps) / true,
            # F1 with each hit weighted by its IoU; F1 alone ties on so few pictures.
            "quality": 2 * sum(overlaps) / (true + detected),
        }
        self.losses.clear()
        self.run.save(entry, entry["quality"])
        self.bar.clear()
        log.info("Step %d: %s", self.run.state.step, ", ".join(f"{k} {v:.4f}" for k, v in entry.items()))
