"""Cutting an encoded data set into batches of tensors.

All scenes in a batch have the same number of objects, so no work is spent on pairs of padding.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from neuro_sym_vqa.models.encoded_inputs import PADDING, EncodedData

Rows = NDArray[np.intp]
"""Indices of questions in an encoded data set."""

_SPAN_SIZE = 64  # questions that go through the LSTM together on a CPU
_MAX_INFERENCE_PAIRS = 20_000  # pairs of objects in one batch
_CURRICULUM_START = 9  # words in the longest question that the curriculum starts with
_SMALL_SCENE_EXPONENT = 5.0  # at its start, a scene's sampling weight falls with this power of its number of objects


class Batch(NamedTuple):
    """A network's input: B questions, sorted from the shortest to the longest, each about a scene of N objects.

    All scenes in a batch have the same N, so no object is padding. `ObjectFeatures` turns the first three fields into
    feature vectors.

    Attributes:
        attributes: (B, N, K) ids of each object's name and attribute values. They index `Codebook.values` from 1, and
            0 is padding.
        positions: (B, N, 4) x and y in pixels at 480 x 320, then the distance to the right and to the front on the
            ground plane.
        relations: (B, N, N, M) ids of the named relations from object j to object i. They index the vocabulary's
            relations from 1, and 0 is padding. M is 0 if the vocabulary has none.
        words: (B, L) indices into `Codebook.words`, padded with 0.
        lengths: (B,) the number of words in each question.
        functions: (B,) the last function of each question's program, as an index into `Codebook.functions`.
        answers: (B,) the true answers, as indices into `Codebook.answers`, or -1 where unknown.
        pictures: (B, ...) the rows that the network's `see` returned, or (B, 0) if it reads no pictures.
        spans: (first row, end row, longest question) for each run of rows with similar lengths. An encoder can go span
            by span to skip most of the padding.
    """

    attributes: Tensor
    positions: Tensor
    relations: Tensor
    words: Tensor
    lengths: Tensor
    functions: Tensor
    answers: Tensor
    pictures: Tensor
    spans: tuple[tuple[int, int, int], ...]

    @property
    def tensors(self) -> tuple[Tensor, ...]:
        """Every field but `spans`."""
        return self[:-1]


def _offsets(sizes: NDArray[np.int32]) -> NDArray[np.int64]:
    """Return where each item starts when items of these sizes are stored end to end."""
    return np.cumsum(sizes, dtype=np.int64) - sizes


class Batcher:
    """Keeps an encoded data set on a device, and gathers batches from it there."""

    def __init__(self, data: EncodedData, device: torch.device) -> None:
        self.device = device
        self._lengths = data.lengths
        self._object_counts = data.object_counts[data.scenes]  # for each question
        self._max_length = int(data.lengths.max(initial=1))

        # The table has a row for each question, so that one look-up gives all that `batch` needs to know of it.
        columns: list[NDArray[Any]] = [
            _offsets(data.object_counts)[data.scenes],
            _offsets(data.object_counts**2)[data.scenes],
            _offsets(data.lengths),
            data.lengths,
            data.functions,
            data.answers,
            data.scenes,
        ]
        self._table = torch.from_numpy(np.stack(columns, axis=1)).to(device)
        self._attributes = torch.from_numpy(data.attributes).to(device)
        self._positions = torch.from_numpy(data.positions).to(device)
        self._relations = torch.from_numpy(data.relations).to(device)
        self._words = torch.from_numpy(data.words).to(device)
        self._pictures = torch.from_numpy(data.pictures).to(device)

        # A group holds the questions whose scenes have the same number of objects, from the shortest to the longest.
        order = np.lexsort((data.lengths, self._object_counts))
        boundaries = np.flatnonzero(np.diff(self._object_counts[order])) + 1
        self._groups = [group for group in np.split(order, boundaries) if len(group)]
        self._scene_sizes = np.array([max(1, self._object_counts[group[0]]) for group in self._groups])
        # Entry [g, n] is the number of questions in group g that have at most n words.
        self._counts_up_to_length = np.array(
            [np.bincount(data.lengths[group], minlength=self._max_length + 1).cumsum() for group in self._groups]
        )

    def batch(self, rows: Rows) -> Batch:
        """Return the batch of these questions. They must be sorted by length, and have equally many objects."""
        index = torch.from_numpy(np.ascontiguousarray(rows))
        if self.device.type == "cuda":
            index = index.pin_memory().to(self.device, non_blocking=True)
        spans = self._spans(rows)
        first_object, first_pair, first_word, lengths, functions, answers, scenes = self._table[index].unbind(dim=1)

        count = int(self._object_counts[rows[0]])
        objects = first_object[:, None] + torch.arange(count, device=self.device)
        relations = objects.new_zeros(len(rows), count, count, 0)
        if len(self._relations):
            pairs = first_pair[:, None, None] + torch.arange(count * count, device=self.device).view(count, count)
            relations = self._relations[pairs].long()

        _, _, longest = spans[-1]
        word_positions = torch.arange(longest, device=self.device)
        words = self._words[(first_word[:, None] + word_positions).clamp(max=len(self._words) - 1)]
        words = words.long().masked_fill(word_positions >= lengths[:, None], PADDING)
        return Batch(
            attributes=self._attributes[objects].long(),
            positions=self._positions[objects],
            relations=relations,
            words=words,
            lengths=lengths,
            functions=functions,
            answers=answers,
            pictures=self._pictures[scenes] if len(self._pictures) else objects.new_zeros(len(rows), 0),
            spans=tuple(spans),
        )

    def _spans(self, rows: Rows) -> list[tuple[int, int, int]]:
        """Return `Batch.spans` for these rows."""
        if self.device.type == "cuda":  # there, having few distinct shapes matters more than padding does
            return [(0, len(rows), self._max_length)]
        spans = []
        for start in range(0, len(rows), _SPAN_SIZE):
            end = min(start + _SPAN_SIZE, len(rows))
            spans.append((start, end, int(self._lengths[rows[end - 1]])))
        return spans

    def sample_rows(self, size: int, seed: int, step: int, length_progress: float, size_progress: float = 1) -> Rows:
        """Return the rows of a random training batch. They depend only on the arguments.

        Args:
            size: The number of rows, which are drawn with replacement.
            seed: The run's seed.
            step: The number of the training step.
            length_progress: From 0, which admits only short questions, to 1, which admits all.
            size_progress: From 0, which strongly favours scenes of few objects, to 1, which favours none.
        """
        rng = np.random.default_rng([seed % 2**32, step])
        shortest = int(np.flatnonzero(self._counts_up_to_length.any(axis=0))[0])
        initial_limit = min(max(_CURRICULUM_START, shortest), self._max_length)
        limit = round(initial_limit + min(length_progress, 1) * (self._max_length - initial_limit))
        available = self._counts_up_to_length[:, limit]
        weights = available * self._scene_sizes ** (_SMALL_SCENE_EXPONENT * min(size_progress - 1, 0))
        group = rng.choice(len(available), p=weights / weights.sum())
        rows: Rows = self._groups[group][np.sort(rng.integers(available[group], size=size))]
        return rows

    def inference_rows(self) -> Iterator[Rows]:
        """Yield the rows of batches that together hold every question once."""
        max_size = 128 if len(self._pictures) else 512
        for group in self._groups:
            pair_count = max(1, int(self._object_counts[group[0]])) ** 2
            size = min(max_size, max(1, _MAX_INFERENCE_PAIRS // pair_count))
            yield from (group[start : start + size] for start in range(0, len(group), size))
