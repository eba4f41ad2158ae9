"""Batches whose scenes all have the same number of objects, so that no pair is padding."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from neuro_sym_vqa.models.encoded_inputs import PADDING, Encoded

Rows = NDArray[np.intp]

_SPAN = 64  # questions that go through the LSTM together on a CPU
_PAIRS = 20_000  # in one batch at inference
_SHORTEST = 9  # words, where the curriculum starts
_FAVOUR = 5.0  # at its start, the odds of a scene fall with this power of its number of objects


class Batch(NamedTuple):
    """B questions, from the shortest to the longest, each on a scene of N objects."""

    attributes: Tensor  # (B, N, K); `ObjectFeatures` reads these three
    positions: Tensor  # (B, N, 4)
    relations: Tensor  # (B, N, N, M)
    words: Tensor  # (B, L), as places in `Codebook.words`; 0 is padding
    lengths: Tensor  # (B,)
    functions: Tensor  # (B,)
    answers: Tensor  # (B,)
    pictures: Tensor  # (B, ...), as the network's `see` made them; (B, 0) if it reads none
    spans: tuple[tuple[int, int, int], ...]
    """(first row, end row, longest question) of runs of rows with much the same length."""

    @property
    def tensors(self) -> tuple[Tensor, ...]:
        return self[:-1]


class Batcher:
    """Keeps an encoded set on the device, and cuts batches from it there."""

    def __init__(self, data: Encoded, device: torch.device) -> None:
        self.device, self._lengths = device, data.lengths
        self._counts = data.object_counts[data.scenes]
        self._longest = int(data.lengths.max(initial=1))

        def starts(sizes: NDArray[np.int32]) -> NDArray[np.int64]:
            return np.cumsum(sizes, dtype=np.int64) - sizes

        table: list[NDArray[Any]] = [
            starts(data.object_counts)[data.scenes],
            starts(data.object_counts**2)[data.scenes],
            starts(data.lengths),
            data.lengths,
            data.functions,
            data.answers,
            data.scenes,
        ]
        self._table = torch.from_numpy(np.stack(table, axis=1)).to(device)
        columns = data.attributes, data.positions, data.relations, data.words
        self._attributes, self._positions, self._relations, self._words = (
            torch.from_numpy(c).to(device) for c in columns
        )
        self._pictures = torch.from_numpy(data.pictures).to(device)
        order = np.lexsort((data.lengths, self._counts))
        groups = np.split(order, np.flatnonzero(np.diff(self._counts[order])) + 1)
        self._groups = [group for group in groups if len(group)]
        self._sizes = np.array([max(1, self._counts[group[0]]) for group in self._groups])
        # _within[g, n]: how many questions of group g have at most n words.
        self._within = np.array(
            [np.bincount(data.lengths[group], minlength=self._longest + 1).cumsum() for group in self._groups]
        )

    def batch(self, rows: Rows) -> Batch:
        lengths, index = self._lengths[rows], torch.from_numpy(np.ascontiguousarray(rows))
        if self.device.type == "cuda":  # a few fixed shapes matter more there than padding does
            index = index.pin_memory().to(self.device, non_blocking=True)
            spans = [(0, len(rows), self._longest)]
        else:
            ends = [(start, min(start + _SPAN, len(rows))) for start in range(0, len(rows), _SPAN)]
            spans = [(start, end, int(lengths[end - 1])) for start, end in ends]
        first_object, first_pair, first_word, length, functions, answers, scenes = self._table[index].unbind(dim=1)
        count = int(self._counts[rows[0]])
        objects = first_object[:, None] + torch.arange(count, device=self.device)
        relations = objects.new_zeros(len(rows), count, count, 0)
        if len(self._relations):
            pairs = first_pair[:, None, None] + torch.arange(count * count, device=self.device).view(count, count)
            relations = self._relations[pairs].long()
        places = torch.arange(spans[-1][2], device=self.device)
        words = self._words[(first_word[:, None] + places).clamp(max=len(self._words) - 1)]
        words = words.long().masked_fill(places >= length[:, None], PADDING)
        return Batch(
            self._attributes[objects].long(),
            self._positions[objects],
            relations,
            words,
            length,
            functions,
            answers,
            self._pictures[scenes] if len(self._pictures) else objects.new_zeros(len(rows), 0),
            tuple(spans),
        )

    def draw(self, size: int, seed: int, step: int, reach: float, growth: float = 1) -> Rows:
        """Random rows that depend only on the arguments.

        From 0 to 1, `reach` admits ever longer questions, and `growth` ever less favours scenes of few objects.
        """
        rng = np.random.default_rng([seed % 2**32, step])
        first = min(max(_SHORTEST, int(np.flatnonzero(self._within.any(axis=0))[0])), self._longest)
        available = self._within[:, round(first + min(reach, 1) * (self._longest - first))]
        odds = available * self._sizes ** (_FAVOUR * min(growth - 1, 0))
        group = rng.choice(len(available), p=odds / odds.sum())
        rows: Rows = self._groups[group][np.sort(rng.integers(available[group], size=size))]
        return rows

    def sweep(self) -> Iterator[Rows]:
        """Every row once."""
        for group in self._groups:
            size = min(128 if len(self._pictures) else 512, max(1, _PAIRS // max(1, int(self._counts[group[0]])) ** 2))
            yield from (group[start : start + size] for start in range(0, len(group), size))
