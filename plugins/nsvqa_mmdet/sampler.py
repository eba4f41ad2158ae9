"""Which example comes when, and how it is varied. Both follow from the seed and the step, so a run resumes exactly."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.toolkit.models import rank, world_size


class Draw(NamedTuple):
    example: int
    seed: str | None = None
    """Without one, the example is not varied."""


def batches(examples: int, batch_size: int, seed: int, first_step: int) -> Iterator[list[Draw]]:
    """This process's batches without end. Each pass takes every example once."""
    shuffled, order = -1, np.arange(examples)
    for step in count(first_step):
        start, batch = (step * world_size() + rank()) * batch_size, []
        for position in range(start, start + batch_size):
            epoch, place = divmod(position, examples)
            if epoch != shuffled:
                shuffled, order = epoch, np.random.default_rng([seed % 2**32, epoch]).permutation(examples)
            batch.append(Draw(int(order[place]), f"{seed} {position}"))
        yield batch
