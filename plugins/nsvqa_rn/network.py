"""answer = f(sum over i, j of g(object i, object j, question))."""

from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec
import torch
from torch import Tensor, nn

from neuro_sym_vqa.learning.batching import Batch
from neuro_sym_vqa.learning.config import Positive, Rate, Section, Share, convert
from neuro_sym_vqa.learning.encoding import Codebook
from neuro_sym_vqa.learning.network import Network, decoder
from neuro_sym_vqa.learning.objects import PAIR_FEATURES, ObjectFeatures, Positions
from neuro_sym_vqa.learning.readers import AttentionReader, LastStateReader


class Settings(Section):
    positions: Positions
    bucket: Positive
    aggregation: Literal["sum", "mean", "concatenation"]
    max_objects: Positive
    word_width: Positive
    question_width: Annotated[int, msgspec.Meta(ge=2)]
    slots: Annotated[int, msgspec.Meta(ge=0)]
    pair_widths: Annotated[tuple[Positive, ...], msgspec.Meta(min_length=1)]
    sum_scale: Rate
    decoder_widths: tuple[Positive, ...]
    dropout: Share


class ConcatenatedInput(nn.Module):
    """The paper's first layer of g, on [object i, object j, question].

    It is linear, so it is applied to each object and to the question once, and only added up by pair.
    """

    def __init__(self, settings: Settings, codebook: Codebook, features: ObjectFeatures) -> None:
        super().__init__()
        self.features = features
        self.reader = LastStateReader(len(codebook.words), settings.word_width, settings.question_width)
        self.layer = nn.Linear(2 * features.width + settings.question_width, settings.pair_widths[0])

    def forward(self, batch: Batch) -> Tensor:
        objects, question = self.features(batch), self.reader(batch)
        first, second, asked = self.layer.weight.split([objects.shape[-1]] * 2 + [question.shape[-1]], dim=1)
        context = nn.functional.linear(question, asked, self.layer.bias)
        return (objects @ first.T + context[:, None])[:, :, None] + (objects @ second.T)[:, None, :]


class MatchedInput(nn.Module):
    """A first layer of g that also sees how well each object, and the pair, fit parts of the question.

    A plain first layer must learn to multiply words by attributes, which is the long plateau near 50%.
    A pair still sees nothing but its two objects and the question.
    """

    def __init__(self, settings: Settings, codebook: Codebook, features: ObjectFeatures) -> None:
        super().__init__()
        slots, words, width = settings.slots, settings.word_width, settings.pair_widths[0]
        self.features = features
        self.reader = AttentionReader(len(codebook.words), words, settings.question_width, slots)
        self.summary = nn.Linear(settings.question_width // 2 * 2 + slots * words, width)
        self.object_keys = nn.Linear(words, features.width + 1)
        self.pair_keys = nn.Linear(words, PAIR_FEATURES)
        self.own = nn.Linear(features.width + slots, width)
        self.gate = nn.Linear(width, 3 * width)
        self.sides = nn.Linear(width, 2 * width, bias=False)
        self.joint = nn.Linear(slots + PAIR_FEATURES, width, bias=False)

    def forward(self, batch: Batch) -> Tensor:
        objects, pairs = self.features(batch), self.features.pairs(batch).flatten(1, 2)
        summary, chosen = self.reader(batch)
        question = self.summary(torch.cat([summary, chosen.flatten(1)], dim=1)).relu()
        scale, shift, context = self.gate(question)[:, None].chunk(3, dim=-1)
        keys = self.object_keys(chosen).mT  # (B, features + 1, slots)
        fits = torch.baddbmm(keys[:, -1:], objects, keys[:, :-1]).mul(2).sigmoid()
        hidden = (self.own(torch.cat([objects, 4 * fits - 2], dim=-1)) * (1 + scale) + shift).relu()
        first, second = self.sides(hidden).chunk(2, dim=-1)
        joint = self.joint(torch.cat([pairs, pairs @ self.pair_keys(chosen).mT], dim=-1))
        count = objects.shape[1]
        return joint.unflatten(1, (count, count)) + (first + context)[:, :, None] + second[:, None, :]


class RelationNetwork(Network):
    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        self.settings = own = convert(settings, Settings)
        features = ObjectFeatures(codebook.vocabulary, own.positions, own.bucket)
        self.first = (MatchedInput if own.slots else ConcatenatedInput)(own, codebook, features)
        self.layers = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(own.pair_widths))
        self.max_objects = own.max_objects if own.aggregation == "concatenation" else None
        width = own.pair_widths[-1] * (self.max_objects or 1) ** 2
        self.decoder = decoder(width, own.decoder_widths, len(codebook.answers), own.dropout)

    def forward(self, batch: Batch) -> Tensor:
        pairs = self.first(batch)  # (B, N, N, width)
        hidden = pairs.flatten(0, 2).relu()
        for layer in self.layers:
            hidden = layer(hidden).relu_()
        logits: Tensor = self.decoder(self._aggregate(hidden.unflatten(0, pairs.shape[:3])))
        return logits

    def _aggregate(self, relations: Tensor) -> Tensor:
        count = relations.shape[1]
        if self.max_objects:
            spare = self.max_objects - count
            return nn.functional.pad(relations, (0, 0, 0, spare, 0, spare)).flatten(1)
        scale = self.settings.sum_scale if self.settings.aggregation == "sum" else 1 / max(1, count) ** 2
        return relations.sum(dim=(1, 2)) * scale
