"""The Relation Network: answer = f(sum over i and j of g(object i, object j, question)).

g and f are multilayer perceptrons, and f is the attribute `decoder`. In shapes, B is the batch's size and N the number
of objects. The attribute names of the layers are the names of tensors in checkpoints, so they must not change.
"""

from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec
import torch
from torch import Tensor, nn

from neuro_sym_vqa.nn import (
    Batch,
    Codebook,
    LastStateReader,
    Network,
    ObjectFeatures,
    PhraseReader,
    Positions,
    Positive,
    Rate,
    Section,
    Share,
    decoder,
)

_POINTER_GAIN = 4
_CPU_BLOCK_ACTIVATIONS = 1 << 21  # the most activations of one layer of g that a CPU computes at a time


class Settings(Section):
    """The section `model` of the config. `configs/rn.yaml` explains each key."""

    positions: Positions
    bucket: Positive
    aggregation: Literal["sum", "mean", "concatenation"]
    max_objects: Positive
    word_width: Positive
    question_width: Annotated[int, msgspec.Meta(ge=2)]
    slots: Annotated[int, msgspec.Meta(ge=0)]
    pointers: Annotated[int, msgspec.Meta(ge=0)]
    pair_widths: Annotated[tuple[Positive, ...], msgspec.Meta(min_length=1)]
    sum_scale: Rate
    decoder_widths: tuple[Positive, ...]
    dropout: Share


class ConcatenatedInput(nn.Module):
    """The paper's first layer of g, which takes the concatenation [object i, object j, question].

    The layer is linear, so it is applied once to each object and to the question, and only the sums are made by pair.
    """

    def __init__(self, settings: Settings, codebook: Codebook, features: ObjectFeatures) -> None:
        super().__init__()
        self.reader = LastStateReader(len(codebook.words), settings.word_width, settings.question_width)
        self.layer = nn.Linear(2 * features.width + settings.question_width, settings.pair_widths[0])

    def forward(self, batch: Batch, objects: Tensor) -> tuple[Tensor, ...]:
        """Return terms that broadcast to (B, N, N, width) and add up to the layer's output."""
        question = self.reader(batch)
        widths = [objects.shape[-1], objects.shape[-1], question.shape[-1]]
        first_weight, second_weight, question_weight = self.layer.weight.split(widths, dim=1)
        context = nn.functional.linear(question, question_weight, self.layer.bias)
        first = objects @ first_weight.T + context[:, None]
        second = objects @ second_weight.T
        return first[:, :, None], second[:, None, :]


class MatchedInput(nn.Module):
    """A first layer of g that also sees how well each object, and the pair, match parts of the question.

    A plain first layer must learn to multiply words by attributes, which causes a long plateau near 50% accuracy. As in
    the paper, a pair sees nothing but its two objects and the question.
    """

    def __init__(self, settings: Settings, codebook: Codebook, features: ObjectFeatures) -> None:
        super().__init__()
        slots, width = settings.slots, settings.pair_widths[0]
        self.features = features
        self.reader = PhraseReader(codebook, settings.word_width, settings.question_width, slots)
        # From the question: a FiLM scale and shift, a bias for every pair, and a key over pair features for each slot.
        self._control_widths = [width, width, width, slots * features.pair_width]
        self.steer = nn.Linear(self.reader.width, sum(self._control_widths))
        self.own = nn.Linear(features.width + slots, width)  # embeds one object
        self.sides = nn.Linear(width, 2 * width, bias=False)  # its terms as the first and as the second of a pair
        self.joint = nn.Linear(slots + features.pair_width, width, bias=False)  # the term of the pair itself

    def forward(self, batch: Batch, objects: Tensor) -> tuple[Tensor, ...]:
        """Return terms that broadcast to (B, N, N, width) and add up to the layer's output."""
        pairs = self.features.pairs(batch).flatten(1, 2)  # (B, N * N, pair_width)
        question, phrases = self.reader(batch)
        count, slots = objects.shape[1], phrases.shape[1]
        scale, shift, context, keys = self.steer(question)[:, None].split(self._control_widths, -1)
        object_matches = PhraseReader.fits(objects, phrases)  # (B, N, slots)
        embedded = self.own(torch.cat([objects, 4 * object_matches - 1], dim=-1))
        first, second = self.sides((embedded * (1 + scale) + shift).relu()).chunk(2, dim=-1)
        pair_matches = pairs @ keys.reshape(-1, self.features.pair_width, slots)  # (B, N * N, slots)
        joint = self.joint(torch.cat([pairs, pair_matches], dim=-1))
        return joint.unflatten(1, (count, count)), (first + context)[:, :, None], second[:, None, :]


class RelationNetwork(Network):
    """A Relation Network over a scene's objects. With `slots` and `pointers` at 0, it is the paper's.

    With `pointers`, g also returns that many weighted copies of the attributes of the pair's first object. They carry
    the attributes of the object that a question asks about straight to the decoder.
    """

    replayable = True

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        self.settings = config = Settings.read(settings)
        self.features = ObjectFeatures(codebook.vocabulary, config.positions, config.bucket)
        first_layer_class = MatchedInput if config.slots else ConcatenatedInput
        self.first = first_layer_class(config, codebook, self.features)
        self.layers = nn.ModuleList(nn.Linear(inputs, outputs) for inputs, outputs in pairwise(config.pair_widths))
        self.pointers = nn.Linear(config.pair_widths[-1], config.pointers) if config.pointers else None
        self.max_objects = config.max_objects if config.aggregation == "concatenation" else None
        relation_width = config.pair_widths[-1] + config.pointers * self.features.attribute_width
        decoder_inputs = relation_width * (self.max_objects or 1) ** 2
        self.decoder = decoder(decoder_inputs, config.decoder_widths, len(codebook.answers), config.dropout)

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits, with shape (B, answers)."""
        objects = self.features(batch)
        terms = self.first(batch, objects)
        block_size, count, _ = objects.shape
        if not objects.is_cuda:  # a few scenes at a time go through g, so that their pairs stay in the CPU's cache
            block_size = max(1, _CPU_BLOCK_ACTIVATIONS // (self.settings.pair_widths[0] * max(1, count) ** 2))
        blocks = zip(*(tensor.split(block_size) for tensor in (objects, *terms)), strict=True)
        logits: Tensor = self.decoder(torch.cat([self._relate(*block) for block in blocks]))
        return logits

    def _relate(self, objects: Tensor, *terms: Tensor) -> Tensor:
        """Run the rest of g on the sum of the first layer's terms, and aggregate the pairs into the decoder's input."""
        pairs = sum(terms[1:], terms[0])  # (B, N, N, width)
        hidden = pairs.relu_().flatten(0, 2)
        for layer in self.layers:
            hidden = layer(hidden).relu_()
        relations = hidden.unflatten(0, pairs.shape[:3])  # (B, N, N, width)
        attributes = objects[..., : self.features.attribute_width]  # (B, N, values)
        if self.max_objects:
            return self._concatenate_pairs(relations, attributes)
        return self._sum_pairs(relations, attributes)

    def _sum_pairs(self, relations: Tensor, attributes: Tensor) -> Tensor:
        """Return the scaled sum, or the mean, of g's output over all pairs."""
        count = relations.shape[1]
        by_object = relations.sum(dim=2)
        total = by_object.sum(dim=1)
        if self.pointers:  # the pointers' layer is linear, so the sum over j can come before it
            weights = nn.functional.linear(by_object, self.pointers.weight, count * self.pointers.bias)
            total = torch.cat([total, _POINTER_GAIN * (weights.mT @ attributes).flatten(1)], dim=1)
        scale = self.settings.sum_scale if self.settings.aggregation == "sum" else 1 / max(1, count) ** 2
        return total * scale

    def _concatenate_pairs(self, relations: Tensor, attributes: Tensor) -> Tensor:
        """Return g's output for all pairs side by side, padded with zeros to `max_objects` objects."""
        if self.pointers:
            copies = self.pointers(relations)[..., None] * attributes[:, :, None, None]
            relations = torch.cat([relations, _POINTER_GAIN * copies.flatten(3)], dim=-1)
        padding = self.settings.max_objects - relations.shape[1]
        return nn.functional.pad(relations, (0, 0, 0, padding, 0, padding)).flatten(1)
