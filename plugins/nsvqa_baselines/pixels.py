"""The baselines that read pixels: two from the CLEVR paper, and the Relation Network of Santoro et al. (2017)."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Literal

import torch
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision import models
from torchvision.transforms.functional import normalize, pil_to_tensor

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.nn import Batch, Codebook, LastStateReader, Network, Positive, Rate, Section, Share, decoder
from neuro_sym_vqa.toolkit.models import pretrained_file

_BACKBONE_CHANNELS = {"resnet18": 256, "resnet50": 1024, "resnet101": 1024}  # after the third stage
_IMAGENET_MEAN = [0.485, 0.456, 0.406]
_IMAGENET_STD = [0.229, 0.224, 0.225]


class _PixelSettings(Section):
    """The keys that all three have in the section `model`. The files in `configs/` explain them."""

    side: Positive
    word_width: Positive
    question_width: Positive
    decoder_widths: tuple[Positive, ...]
    dropout: Share


class _BackboneSettings(_PixelSettings):
    backbone: Literal["resnet18", "resnet50", "resnet101"]
    backbone_from: str | None


class _AttentionSettings(_BackboneSettings):
    glimpses: Positive


class _RelationSettings(_PixelSettings):
    channels: tuple[Positive, ...]
    pair_widths: tuple[Positive, ...]
    sum_scale: Rate


def _resize_and_stack(pictures: Sequence[Image.Image], side: int) -> Tensor:
    """Return the pictures as bytes, with shape (B, 3, side, side)."""
    return torch.stack([pil_to_tensor(picture.resize((side, side))) for picture in pictures])


def _cells_with_coordinates(maps: Tensor) -> Tensor:
    """Flatten feature maps (B, C, H, W) to (B, H * W, C + 2), appending each cell's coordinates from -1 to 1."""
    coordinates = torch.cartesian_prod(*(torch.linspace(-1, 1, side, device=maps.device) for side in maps.shape[2:]))
    return torch.cat([maps.flatten(2).mT, coordinates.expand(len(maps), -1, -1)], dim=-1)


@cache
def _frozen_backbone(name: str, source: str | None) -> nn.Module:
    """Return a ResNet up to its third stage. It is never trained, so it is kept out of networks and checkpoints."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        resnet = models.get_model(name)
    try:
        if source:
            resnet.load_state_dict(load_file(pretrained_file(source, "model.backbone_from")))
    except (RuntimeError, SafetensorError, OSError):
        raise NsvqaError(f"{source} holds no {name} as safetensors. Check model.backbone_from.") from None
    return nn.Sequential(*list(resnet.children())[:7]).eval()  # the stem and the first three stages


class _BackboneNetwork(Network):
    """The base of the networks that read the features of a frozen ResNet."""

    replayable = True
    settings: _BackboneSettings

    def feature_maps(self, pictures: Sequence[Image.Image]) -> Tensor:
        """Return the backbone's output, with shape (B, C, H, W)."""
        device = next(self.parameters()).device
        pixels = _resize_and_stack(pictures, self.settings.side).to(device) / 255
        backbone = _frozen_backbone(self.settings.backbone, self.settings.backbone_from).to(device)
        maps: Tensor = backbone(normalize(pixels, _IMAGENET_MEAN, _IMAGENET_STD))
        return maps


class CnnLstm(_BackboneNetwork):
    """A classifier on the picture's pooled features and the question's LSTM state, concatenated."""

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        self.settings = config = _BackboneSettings.read(settings)
        self.reader = LastStateReader(len(codebook.words), config.word_width, config.question_width)
        self.norm = nn.BatchNorm1d(_BACKBONE_CHANNELS[config.backbone], affine=False)
        width = _BACKBONE_CHANNELS[config.backbone] + config.question_width
        self.decoder = decoder(width, config.decoder_widths, len(codebook.answers), config.dropout)

    def see(self, pictures: Sequence[Image.Image]) -> Tensor:
        """Return the average of the feature maps, with shape (B, C)."""
        return self.feature_maps(pictures).mean(dim=(2, 3))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits, with shape (B, answers)."""
        logits: Tensor = self.decoder(torch.cat([self.norm(batch.pictures), self.reader(batch)], dim=1))
        return logits


class StackedAttention(_BackboneNetwork):
    """A stacked attention network (Yang et al., 2016).

    Each glimpse attends over the cells of the feature maps, guided by the question and by what earlier glimpses found.
    """

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        self.settings = config = _AttentionSettings.read(settings)
        width = config.question_width
        self.reader = LastStateReader(len(codebook.words), config.word_width, width)
        self.cells = nn.Sequential(nn.Linear(_BACKBONE_CHANNELS[config.backbone] + 2, width), nn.Tanh())
        self.keys = nn.ModuleList(nn.Linear(width, width) for _ in range(config.glimpses))
        self.queries = nn.ModuleList(nn.Linear(width, width) for _ in range(config.glimpses))
        self.scores = nn.ModuleList(nn.Linear(width, 1) for _ in range(config.glimpses))
        self.decoder = decoder(width, config.decoder_widths, len(codebook.answers), config.dropout)

    def see(self, pictures: Sequence[Image.Image]) -> Tensor:
        """Return the feature maps, with shape (B, C, H, W), in half precision to save memory."""
        return self.feature_maps(pictures).half()

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits, with shape (B, answers)."""
        cells = self.cells(_cells_with_coordinates(batch.pictures.float()))  # (B, cells, width)
        state = self.reader(batch)  # (B, width)
        for key, query, score in zip(self.keys, self.queries, self.scores, strict=True):
            attention = score((key(cells) + query(state)[:, None]).tanh()).softmax(dim=1)
            state = state + (attention.mT @ cells)[:, 0]
        logits: Tensor = self.decoder(state)
        return logits


class PixelRelations(Network):
    """A Relation Network whose objects are the cells of a small convolutional network, trained end to end."""

    replayable = True

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        self.settings = config = _RelationSettings.read(settings)
        self.reader = LastStateReader(len(codebook.words), config.word_width, config.question_width)
        convolutions: list[nn.Module] = []
        for inputs, outputs in pairwise((3, *config.channels)):
            convolutions += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1), nn.BatchNorm2d(outputs), nn.ReLU()]
        self.cells = nn.Sequential(*convolutions)
        # The first layer of g is linear, so it is applied before pairs are formed: `sides` to each cell, as the first
        # and as the second of a pair, and `asked` to the question.
        self.sides = nn.Linear(config.channels[-1] + 2, 2 * config.pair_widths[0], bias=False)
        self.asked = nn.Linear(config.question_width, config.pair_widths[0])
        self.layers = nn.ModuleList(nn.Linear(inputs, outputs) for inputs, outputs in pairwise(config.pair_widths))
        self.decoder = decoder(config.pair_widths[-1], config.decoder_widths, len(codebook.answers), config.dropout)

    def see(self, pictures: Sequence[Image.Image]) -> Tensor:
        """Return the resized pictures as bytes, with shape (B, 3, side, side)."""
        return _resize_and_stack(pictures, self.settings.side)

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits, with shape (B, answers)."""
        cells = _cells_with_coordinates(self.cells(batch.pictures / 255))
        first, second = self.sides(cells).chunk(2, dim=-1)
        first = first + self.asked(self.reader(batch))[:, None]
        hidden = (first[:, :, None] + second[:, None, :]).flatten(1, 2).relu()  # (B, pairs, width)
        for layer in self.layers:
            hidden = layer(hidden).relu()
        logits: Tensor = self.decoder(self.settings.sum_scale * hidden.sum(dim=1))
        return logits
