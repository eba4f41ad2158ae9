"""A small network that reads one object's own pixels, for objects that the box head is unsure of.

The box head sees features that are 8 pixels apart, and a nearly hidden object may cover only three of them.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torchvision.models.resnet import BasicBlock

from neuro_sym_vqa import Box, Vocabulary
from nsvqa_mmdet.pixels import palette_size

PATCH_CLASSIFIER_KEY = "closer_look"
"""The patch classifier's stored name: its key in a config, and the model's attribute that prefixes its tensors."""

PATCH_SIDE = 40
_CONTEXT = 1.2  # a patch's side, as a multiple of the box's longer side
_CONFIDENT_PROBABILITY = 0.99  # an object whose class is at least this probable is not classified again


def get_patch_classifier(model: nn.Module) -> Any:
    """Return the `PatchClassifier` of a model that `build_model` made, or None if it has none."""
    return getattr(model, PATCH_CLASSIFIER_KEY)


def square_around(box: Box, context: float) -> Box:
    """Return the square on the box's centre whose side is `context` times the box's longer side."""
    x, y = box.centre
    side = max(1.0, context * max(box.width, box.height))
    return Box(x - side / 2, y - side / 2, side, side)


def cut_out(picture: Image.Image, square: Box, side: int) -> Image.Image:
    """Return the part `square` of the picture, resized to `side` pixels. What lies outside the picture is black."""
    left, top = int(square.x // 1), int(square.y // 1)
    part = picture.crop((left, top, left + int(square.width) + 2, top + int(square.height) + 2))
    inside = square._replace(x=square.x - left, y=square.y - top)
    return part.resize((side, side), Image.Resampling.BICUBIC, inside.corners)


def extract_patch(picture: Image.Image, box: Box) -> Tensor:
    """Return the network's input for the object in `box`, of shape (PATCH_SIDE, PATCH_SIDE, RGB)."""
    return torch.from_numpy(np.array(cut_out(picture, square_around(box, _CONTEXT), PATCH_SIDE)))


def _residual_stage(in_channels: int, out_channels: int) -> nn.Module:
    """Return two residual blocks, of which the first halves the resolution."""
    shortcut = nn.Sequential(nn.Conv2d(in_channels, out_channels, 2, 2, bias=False), nn.BatchNorm2d(out_channels))
    return nn.Sequential(BasicBlock(in_channels, out_channels, 2, shortcut), BasicBlock(out_channels, out_channels))


class PatchClassifier(nn.Module):
    """A small ResNet with a head for each attribute but size. `widths` has its stem's and stages' channels."""

    def __init__(self, widths: Sequence[int], vocabulary: Vocabulary) -> None:
        super().__init__()
        stem, first, second, third = widths
        self.layers = nn.Sequential(
            nn.Conv2d(3, stem, 3, padding=1),
            nn.ReLU(inplace=True),
            *(_residual_stage(*pair) for pair in pairwise((stem, first, second, third))),
            nn.Flatten(),  # no pooling: where a part lies tells whose it is
            nn.Linear(third * (PATCH_SIDE // 8) ** 2, third, bias=False),
            nn.BatchNorm1d(third),
            nn.ReLU(),
        )
        columns = dict(zip(vocabulary.class_attributes, zip(*vocabulary.classes, strict=True), strict=True))
        columns.pop("size", None)  # a patch is scaled to its box
        self.heads = nn.ModuleList(nn.Linear(third, len(vocabulary.values(name))) for name in columns)
        # For each head, the index of every class's value among that head's outputs.
        self._value_indices = [
            torch.tensor(list(map(vocabulary.values(name).index, column))) for name, column in columns.items()
        ]

    def forward(self, patches: Tensor) -> Tensor:
        """Return (patches, classes): for each class, the summed log-probabilities of its values."""
        features = self.layers((patches.permute(0, 3, 1, 2) - 112.0) / 48)
        scores = [head(features).float().log_softmax(dim=1) for head in self.heads]
        return torch.stack(
            [values[:, indices] for values, indices in zip(scores, self._value_indices, strict=True)]
        ).sum(dim=0)

    def refine(self, picture: Image.Image, boxes: Tensor, probabilities: Tensor) -> Tensor:
        """Return `probabilities` (objects, classes) with each doubtful row multiplied by this network's.

        Those rows are normalised again. The network's log-probabilities are the mean over a patch and its mirror image.
        """
        doubtful = probabilities.amax(dim=1) < _CONFIDENT_PROBABILITY
        # A palette is chosen for a whole picture, so training on patches cannot show what it does to their colours.
        if not doubtful.any() or palette_size(picture):
            return probabilities
        patches = torch.stack(
            [extract_patch(picture, Box.from_corners(*corners)) for corners in boxes[doubtful].tolist()]
        )
        with_mirrored = torch.cat([patches, patches.flip(2)]).to(next(self.parameters()).device)
        log_probabilities = self(with_mirrored).unflatten(0, (2, -1)).mean(dim=0).cpu()
        refined = (probabilities[doubtful].log() + log_probabilities).softmax(dim=1)
        return probabilities.index_put((doubtful,), refined)
