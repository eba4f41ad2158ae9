"""The training loop that every neural reasoner uses.

A detector uses mmengine's Runner instead, since MMDetection's models and optimiser configs are written for that. Both
loops leave saving, resuming and logging to `Run`.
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
from neuro_sym_vqa.models.encoded_inputs import TYPE_NAMES
from neuro_sym_vqa.models.network import answer_probabilities
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.training.curves import Curves
from neuro_sym_vqa.training.data import TrainingData
from neuro_sym_vqa.training.runs import Run
from neuro_sym_vqa.training.update_steps import CudaGraphStepper, Stepper

# The steps between readings of the loss, by device type. Each reading makes the CPU wait for a GPU.
_STEPS_PER_SYNC = {"cpu": 1, "cuda": 50, "mps": 10}


class Trainer:
    """Trains a run's network from its present step to the end of the schedule, validating at intervals."""

    def __init__(self, run: Run, data: TrainingData, config: TrainingConfig, seed: int, device: torch.device) -> None:
        self.run = run
        self.data = data
        self.config = config
        self.seed = seed
        self.device = device
        self.train_batcher = Batcher(data.train, device)
        self.held_out_batcher = Batcher(data.held_out, device)
        self.network = DistributedDataParallel(run.network) if world_size() > 1 else run.network
        is_one_gpu = device.type == "cuda" and world_size() == 1
        uses_cuda_graphs = config.compile and is_one_gpu and getattr(run.network, "replayable", False)
        stepper_class = CudaGraphStepper if uses_cuda_graphs else Stepper
        self.stepper = stepper_class(self.network, run.optimizer, config.clip_norm)

    def fit(self) -> None:
        """Run the training loop. Raises `NsvqaError` if the loss becomes NaN."""
        state, validations = self.run.state, self.config.validations
        started = time.monotonic() - state.seconds
        losses: list[float] = []  # since the last validation
        self.network.train()
        with Curves(self.run) as curves, progress(None, "Training", total=1000, unit="\u2030") as bar:
            while state.done < 1:
                done_before = state.done
                losses.append(self._train_until_sync())
                # Every process goes by rank 0's loss and clock, so that all of them stop at the same step.
                if not math.isfinite(broadcast(losses[-1])):
                    raise self.run.diverged()
                state.seconds = broadcast(time.monotonic() - started)
                state.done = self._fraction_done()
                bar.set_postfix_str(f"loss {np.mean(losses[-50:]):.3f}", refresh=False)
                bar.update(int(1000 * state.done) - bar.n)
                is_validation_due = int(state.done * validations) > int(done_before * validations)
                if is_validation_due:
                    bar.clear()
                    self._validate(float(np.mean(losses)))
                    curves.update()
                    losses.clear()
                self.run.save_if_due()

    def _fraction_done(self) -> float:
        """Return how much of the schedule has passed: by time if there is a time limit, or else by steps."""
        state, minutes = self.run.state, self.config.max_minutes
        return min(1.0, state.seconds / (60 * minutes) if minutes else state.step / self.config.steps)

    def _learning_rate(self, done: float) -> float:
        """Return the rate at this fraction of the schedule: a linear warm-up, a plateau, and a linear decay to 0."""
        config = self.config
        warm_up = 0.02 + done / config.warm_up if config.warm_up else 1
        decay = (1 - done) / config.decay if config.decay else 1
        return config.learning_rate * min(1, warm_up, decay)

    def _train_until_sync(self) -> float:
        """Take the steps up to the next reading of the loss, and return their mean loss.

        A step's batch and dropout follow from its number, so a resumed run repeats an unbroken one.
        """
        state, config = self.run.state, self.config
        losses: list[Tensor] = []
        while len(losses) < _STEPS_PER_SYNC[self.device.type] and (done := self._fraction_done()) < 1:
            self.stepper.set_learning_rate(self._learning_rate(done))
            length_progress = done / config.curriculum if config.curriculum else 1
            size_progress = done / config.small_scenes if config.small_scenes else 1
            rows = self.train_batcher.sample_rows(
                config.batch_size, self.seed, state.step, length_progress, size_progress
            )
            rows = rows[rank() :: world_size()]
            torch.default_generator.manual_seed(hash((self.seed, state.step, rank())))
            losses.append(self.stepper.take(self.train_batcher.batch(rows)))
            state.step += 1
        return torch.stack(losses).mean().item() if losses else 0.0

    def _validate(self, loss: float) -> None:
        """On rank 0, measure the accuracy on the held-out set, log it with the training `loss`, and save the run."""
        if rank() > 0:
            return
        held_out, state = self.data.held_out, self.run.state
        shape = len(held_out.answers), len(self.data.codebook.answers)
        predictions = answer_probabilities(self.run.network, self.held_out_batcher, shape).argmax(dim=1).numpy()
        self.network.train()
        is_correct = predictions == held_out.answers
        accuracy = float(is_correct.mean())
        by_type = {
            TYPE_NAMES[type_id]: float(is_correct[held_out.types == type_id].mean())
            for type_id in np.unique(held_out.types)
        }
        questions_seen = state.step * self.config.batch_size
        self.run.save({"questions": questions_seen, "loss": loss, "accuracy": accuracy, "by_type": by_type}, accuracy)
        breakdown = ", ".join(f"{name.replace('_', ' ')} {value:.1%}" for name, value in by_type.items())
        log.info(
            "%3.0f%%, step %d: loss %.3f, accuracy %s (%s)",
            100 * state.done,
            state.step,
            loss,
            f"{accuracy:.1%}",
            breakdown,
        )
