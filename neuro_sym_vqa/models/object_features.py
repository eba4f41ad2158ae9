"""Feature vectors for a batch's objects and for its pairs of objects."""

import math
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from neuro_sym_vqa.models.batches import Batch
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE
from neuro_sym_vqa.scene.vocabulary import Vocabulary

Positions = Literal["ground", "buckets", "one_hot", "enumeration"]
"""How `ObjectFeatures` encodes a position. The last three are those of "Object-based reasoning in VQA".

- "ground": two numbers, the coordinates on the ground plane.
- "buckets": for each axis of the picture, a one-hot vector of the bucket of pixels that the object is in.
- "one_hot": the same, with buckets of one pixel.
- "enumeration": for each axis of the picture, a one-hot vector of the object's rank among the objects.
"""

_RANKS = 10  # any further objects all get the last rank
_GROUND_SCALE = 2.0


def _multi_hot(ids: Tensor, width: int) -> Tensor:
    """Return (..., width) with a 1 for each of `ids` (..., K), which count from 1. An id of 0 is padding.

    A floating-point tensor is taken to be encoded already. It is returned as it is, so it may carry a gradient.
    """
    if ids.is_floating_point():
        return ids
    return torch.zeros(*ids.shape[:-1], 1 + width, device=ids.device).scatter_(-1, ids, 1.0)[..., 1:]


class ObjectFeatures:
    """Turns a `Batch` into a feature vector for each object, or for each pair. It has no parameters to train.

    Call it with a batch to get (B, N, width): a multi-hot vector of the object's name and attribute values, in the
    order of `Codebook.values`, followed by its position.

    Args:
        vocabulary: The codebook's vocabulary.
        positions: How a position is encoded.
        bucket: The width of a bucket in pixels, for "buckets".

    Attributes:
        width: The length of an object's vector.
        attribute_width: The length of its multi-hot part, which comes first.
        pair_width: The length of a pair's vector.
        sizes: The number of values of each attribute.
        slots: The length of the position's encoding for each of the two axes.
    """

    def __init__(self, vocabulary: Vocabulary, positions: Positions = "ground", bucket: int = 20) -> None:
        self.positions = positions
        self.bucket = 1 if positions == "one_hot" else bucket
        if positions == "ground":
            self.slots = [1, 1]
        elif positions == "enumeration":
            self.slots = [_RANKS, _RANKS]
        else:
            self.slots = [math.ceil(side / self.bucket) for side in CLEVR_IMAGE_SIZE]
        self.sizes = [len(vocabulary.values(name)) for name in vocabulary.attributes]
        self._relation_count = len(vocabulary.relations)
        self.attribute_width = sum(self.sizes)
        self.width = self.attribute_width + sum(self.slots)
        self.pair_width = 5 + len(self.sizes) + 2 * self._relation_count  # 5 is four directions and the identity

    def coordinates(self, batch: Batch) -> Tensor:
        """Return each object's position at the resolution that the encoding keeps.

        Args:
            batch: The batch.

        Returns:
            (B, N, 2), across the picture and down it: ground coordinates, bucket indices or ranks.
        """
        if self.positions == "ground":
            return batch.positions[..., 2:]
        pixels = batch.positions[..., :2]
        if self.positions == "enumeration":
            indices = (pixels[:, :, None] > pixels[:, None, :]).sum(dim=2)
        else:
            indices = (pixels / self.bucket).floor().long()
        return torch.stack([indices[..., axis].clamp(0, size - 1) for axis, size in enumerate(self.slots)], dim=-1)

    def __call__(self, batch: Batch) -> Tensor:
        """Return the objects' features, with shape (B, N, width)."""
        attributes = _multi_hot(batch.attributes, self.attribute_width)
        coordinates = self.coordinates(batch)
        if self.positions == "ground":
            return torch.cat([attributes, coordinates / _GROUND_SCALE], dim=-1)
        axes = [one_hot(coordinates[..., axis], size).float() for axis, size in enumerate(self.slots)]
        return torch.cat([attributes, *axes], dim=-1)

    def pairs(self, batch: Batch) -> Tensor:
        """Return the features of each ordered pair of objects, i and j.

        In order, they say whether i is right of, in front of, left of and behind j; for each attribute, whether two
        distinct objects have a value in common; whether i is j; and whether each named relation holds from j to i, and
        then from i to j.

        Args:
            batch: The batch.

        Returns:
            (B, N, N, pair_width), indexed by question, i and j.
        """
        coordinates = self.coordinates(batch)
        batch_size, count = batch.attributes.shape[:2]
        is_greater = coordinates[:, :, None] > coordinates[:, None, :]
        is_self = torch.eye(count, dtype=torch.bool, device=coordinates.device)[None, :, :, None]
        by_attribute = _multi_hot(batch.attributes, self.attribute_width).split(self.sizes, dim=-1)
        same_value = torch.stack([values @ values.mT for values in by_attribute], dim=-1).clamp(max=1) * ~is_self
        parts = [is_greater, is_greater.transpose(1, 2), same_value, is_self.expand(batch_size, -1, -1, -1)]
        features = torch.cat(parts, dim=-1)
        if not self._relation_count:
            return features
        relations = _multi_hot(batch.relations, self._relation_count)
        return torch.cat([features, relations, relations.transpose(1, 2)], dim=-1)
