"""Turning a batch's objects, and pairs of them, into feature vectors."""

import math
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from neuro_sym_vqa.learning.batching import Batch
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE
from neuro_sym_vqa.scene.vocabulary import ATTRIBUTES, Vocabulary

Positions = Literal["ground", "buckets", "one_hot", "enumeration"]

PAIR_FEATURES = 9
_RANKS = 10  # further objects share the last rank
_GROUND_SCALE = 2.0


class ObjectFeatures:
    """One-hot attributes, then the position in one of the paper's encodings or on the ground."""

    def __init__(self, vocabulary: Vocabulary, positions: Positions, bucket: int = 20) -> None:
        self.sizes = [len(vocabulary.values(name)) for name in ATTRIBUTES]
        self.positions, self.bucket = positions, 1 if positions == "one_hot" else bucket
        pixel_slots = [math.ceil(side / self.bucket) for side in CLEVR_IMAGE_SIZE]
        self.slots = {"ground": [1, 1], "enumeration": [_RANKS, _RANKS]}.get(positions, pixel_slots)
        self.attribute_width = sum(self.sizes)
        self.width = self.attribute_width + sum(self.slots)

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
        parts = [one_hot(batch.attributes[..., k], size).float() for k, size in enumerate(self.sizes)]
        where = self.coordinates(batch)
        if self.positions == "ground":
            return torch.cat([*parts, where / _GROUND_SCALE], dim=-1)
        return torch.cat(parts + [one_hot(where[..., k], n).float() for k, n in enumerate(self.slots)], dim=-1)

    def pairs(self, batch: Batch) -> Tensor:
        """(B, N, N, PAIR_FEATURES): whether i is right of, in front of, left of or behind j; which
        attributes it shares with j; and whether it is j."""
        where, count = self.coordinates(batch), batch.attributes.shape[1]
        beyond = where[:, :, None] > where[:, None, :]
        itself = torch.eye(count, dtype=torch.bool, device=where.device)[None, :, :, None]
        alike = (batch.attributes[:, :, None] == batch.attributes[:, None, :]) & ~itself
        return torch.cat([beyond, beyond.transpose(1, 2), alike, itself.expand(len(where), -1, -1, -1)], -1).float()
