"""Turning a batch's objects, and pairs of them, into feature vectors."""

import math
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from neuro_sym_vqa.models.batches import Batch
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE
from neuro_sym_vqa.scene.vocabulary import Vocabulary

Positions = Literal["ground", "buckets", "one_hot", "enumeration"]

_RANKS = 10  # further objects share the last rank
_GROUND_SCALE = 2.0


def _marks(ids: Tensor, width: int) -> Tensor:
    """(..., width), with a 1 for each of `ids` (..., K). Those count from 1, and 0 is none.

    Fractions are marks already, and may carry a gradient.
    """
    if ids.is_floating_point():
        return ids
    return torch.zeros(*ids.shape[:-1], 1 + width, device=ids.device).scatter_(-1, ids, 1.0)[..., 1:]


class ObjectFeatures:
    """A mark for each of the vocabulary's values, then the position on the ground or as the paper encodes it."""

    def __init__(self, vocabulary: Vocabulary, positions: Positions = "ground", bucket: int = 20) -> None:
        self.sizes = [len(vocabulary.values(name)) for name in vocabulary.attributes]
        self.positions, self.bucket = positions, 1 if positions == "one_hot" else bucket
        pixel_slots = [math.ceil(side / self.bucket) for side in CLEVR_IMAGE_SIZE]
        self.slots = {"ground": [1, 1], "enumeration": [_RANKS, _RANKS]}.get(positions, pixel_slots)
        self.attribute_width, self._relations = sum(self.sizes), len(vocabulary.relations)
        self.width = self.attribute_width + sum(self.slots)
        self.pair_width = 5 + len(self.sizes) + 2 * self._relations

    def coordinates(self, batch: Batch) -> Tensor:
        """(B, N, 2): all that the encoding keeps of a position, across the picture and down it."""
        if self.positions == "ground":
            return batch.positions[..., 2:]
        pixels = batch.positions[..., :2]
        if self.positions == "enumeration":
            places = (pixels[:, :, None] > pixels[:, None, :]).sum(dim=2)
        else:
            places = (pixels / self.bucket).floor().long()
        return torch.stack([places[..., k].clamp(0, n - 1) for k, n in enumerate(self.slots)], dim=-1)

    def __call__(self, batch: Batch) -> Tensor:
        """(B, N, width)"""
        values, where = _marks(batch.attributes, self.attribute_width), self.coordinates(batch)
        if self.positions == "ground":
            return torch.cat([values, where / _GROUND_SCALE], dim=-1)
        return torch.cat([values, *(one_hot(where[..., k], n).float() for k, n in enumerate(self.slots))], dim=-1)

    def pairs(self, batch: Batch) -> Tensor:
        """(B, N, N, pair_width): whether i is right of, in front of, left of or behind j; which attributes it shares
        with j; whether it is j; and each of the vocabulary's other relations, from j to i and then from i to j."""
        where, count = self.coordinates(batch), batch.attributes.shape[1]
        beyond = where[:, :, None] > where[:, None, :]
        itself = torch.eye(count, dtype=torch.bool, device=where.device)[None, :, :, None]
        values = _marks(batch.attributes, self.attribute_width).split(self.sizes, dim=-1)
        alike = torch.stack([part @ part.mT for part in values], dim=-1).clamp(max=1) * ~itself
        spatial = torch.cat([beyond, beyond.transpose(1, 2), alike, itself.expand(len(where), -1, -1, -1)], dim=-1)
        if not self._relations:
            return spatial
        stated = _marks(batch.relations, self._relations)
        return torch.cat([spatial, stated, stated.transpose(1, 2)], dim=-1)
