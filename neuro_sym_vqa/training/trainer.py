"""The one training loop of every neural reasoner.

A detector's loop is mmengine's Runner, since MMDetection's models and optimiser configs are written for that. The two
share `Run`, which is all of saving, resuming and logging.
"""

import math
import time

import numpy as np
import torch
from torch import Tensor
from torch.nn.parallel import DistributedDataParallel

from neuro_sym_vqa.backends.devices import broadcast, rank, world_size
from neuro_sym_vqa.models.batches import Batcher
from neuro_sym_vqa.models.config import TrainingConfig
from neuro_sym_vqa.models.encoded_inputs import TYPES
from neuro_sym_vqa.models.network import answer_probabilities
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.training.curves import Curves
from neuro_sym_vqa.training.data import TrainingData
from neuro_sym_vqa.training.runs import Run
from neuro_sym_vqa.training.update_steps import ReplayedSteps, Steps

# Steps between looks at the loss and the clock, each of which makes a GPU wait.
_LOOK_EVERY = {"cpu": 1, "cuda": 50, "mps": 10}


class Trainer:
    def __init__(self, run: Run, data: TrainingData, config: TrainingConfig, seed: int, device: torch.device) -> None:
        self.run, self.config, self.seed, self.device = run, config, seed, device
        self.train, self.held_out = Batcher(data.train, device), Batcher(data.held_out, device)
        self.truth, self.answers = data.held_out, data.codebook.answers
        self.network = DistributedDataParallel(run.network) if world_size() > 1 else run.network
        replayed = config.compile and device.type == "cuda" and world_size() == 1
        replayed = replayed and getattr(run.network, "replayable", False)
        self.steps = (ReplayedSteps if replayed else Steps)(self.network, run.optimizer, config.clip_norm)

    def fit(self) -> None:
        state, config = self.run.state, self.config
        started = time.monotonic() - state.seconds
        losses: list[float] = []
        self.network.train()
        with Curves(self.run) as curves, progress(None, "Training", total=1000, unit="\u2030") as bar:
            while state.done < 1:
                before = state.done
                losses.append(self._some_steps())
                if not math.isfinite(broadcast(losses[-1])):
                    raise self.run.diverged()
                state.seconds = broadcast(time.monotonic() - started)
                state.done = self._done()
                bar.set_postfix_str(f"loss {np.mean(losses[-50:]):.3f}", refresh=False)
                bar.update(int(1000 * state.done) - bar.n)
                if int(state.done * config.validations) > int(before * config.validations):
                    bar.clear()
                    self._validate(float(np.mean(losses)))
                    curves.update()
                    losses.clear()
                self.run.save_if_due()

    def _done(self) -> float:
        state, minutes = self.run.state, self.config.max_minutes
        return min(1.0, state.seconds / (60 * minutes) if minutes else state.step / self.config.steps)

    def _some_steps(self) -> float:
        """A step's batch and dropout follow from its number, so a resumed run repeats an unbroken one."""
        state, config = self.run.state, self.config
        losses: list[Tensor] = []
        while len(losses) < _LOOK_EVERY[self.device.type] and (done := self._done()) < 1:
            rising = 0.02 + done / config.warm_up if config.warm_up else 1
            falling = (1 - done) / config.decay if config.decay else 1
            self.steps.set_rate(config.learning_rate * min(1, rising, falling))
            reach, growth = (done / share if share else 1 for share in (config.curriculum, config.small_scenes))
            rows = self.train.draw(config.batch_size, self.seed, state.step, reach, growth)[rank() :: world_size()]
            torch.default_generator.manual_seed(hash((self.seed, state.step, rank())))
            losses.append(self.steps.take(self.train.batch(rows)))
            state.step += 1
        return torch.stack(losses).mean().item() if losses else 0.0

    def _validate(self, loss: float) -> None:
        if rank() > 0:
            return
        shape = len(self.truth.answers), len(self.answers)
        answers = answer_probabilities(self.run.network, self.held_out, shape).argmax(dim=1).numpy()
        self.network.train()
        right, types = answers == self.truth.answers, self.truth.types
        accuracy, state = float(right.mean()), self.run.state
        by_type = {TYPES[k]: float(right[types == k].mean()) for k in np.unique(types)}
        seen = state.step * self.config.batch_size
        self.run.save({"questions": seen, "loss": loss, "accuracy": accuracy, "by_type": by_type}, accuracy)
        parts = ", ".join(f"{name.replace('_', ' ')} {share:.1%}" for name, share in by_type.items())
        log.info(
            "%3.0f%%, step %d: loss %.3f, accuracy %s (%s)",
            100 * state.done,
            state.step,
            loss,
            f"{accuracy:.1%}",
            parts,
        )
