"""The order of training examples, and the seed of each one's augmentation.

Both follow from the run's seed and the step, so a run resumes exactly.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.toolkit.models import rank, world_size


class Draw(NamedTuple):
    """The index of one example, and the seed of its augmentation."""

    example: int
    seed: str | None = None
    """Without a seed, the example is not augmented."""


def batches(example_count: int, batch_size: int, seed: int, first_step: int) -> Iterator[list[Draw]]:
    """Yield this process's batches without end. Each epoch takes every example once."""
    shuffled_epoch = -1
    order = np.arange(example_count)
    for step in count(first_step):
        start = (step * world_size() + rank()) * batch_size
        batch = []
        for position in range(start, start + batch_size):
            epoch, index = divmod(position, example_count)
            if epoch != shuffled_epoch:
                shuffled_epoch = epoch
                order = np.random.default_rng([seed % 2**32, epoch]).permutation(example_count)
            batch.append(Draw(int(order[index]), f"{seed} {position}"))
        yield batch
