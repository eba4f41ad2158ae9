"""What the patch classifier learns from: each labelled object, in a box as inexact as a detected one."""

from collections.abc import Sequence
from random import Random
from typing import Any

import torch
from mmengine.model import BaseModel
from PIL import Image, ImageOps
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from neuro_sym_vqa import Box, NsvqaError, Vocabulary, open_picture
from neuro_sym_vqa.toolkit.scenes import boxes_of
from nsvqa_mmdet.degradations import degrade
from nsvqa_mmdet.examples import Example
from nsvqa_mmdet.patch_classifier import PatchClassifier, cut_out, patch, square_around
from nsvqa_mmdet.sampler import Draw

_SURROUNDINGS = 1.6
_MOST_PIXELS = 64  # on a side
_REMEMBERED = 100_000  # objects, of at most 16 kB each


class Patches(Dataset[dict[str, Any]]):
    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        self.examples = examples
        self.objects = [(k, i) for k, (_, scene) in enumerate(examples) for i in range(len(scene.objects))]
        if not self.objects:
            raise NsvqaError("The patch classifier needs scenes that have objects, to learn from and to set aside.")
        self.labels = {values: label for label, values in enumerate(vocabulary.classes)}
        self._remembered: dict[int, tuple[Image.Image, Box, int]] = {}

    def __len__(self) -> int:
        return len(self.objects)

    def __getitem__(self, draw: Draw) -> dict[str, Any]:
        picture, box, label = cut = self._remembered.get(draw.example) or self._cut(*self.objects[draw.example])
        if len(self._remembered) < _REMEMBERED:
            self._remembered[draw.example] = cut
        if draw.seed is not None:
            rng = Random(draw.seed)
            picture, box = degrade(picture, rng), _shaken(box, rng)
            if rng.random() < 0.5:
                picture, box = ImageOps.mirror(picture), box._replace(x=picture.width - box.x - box.width)
        return {"patches": patch(picture, box), "labels": label}

    def _cut(self, example: int, place: int) -> tuple[Image.Image, Box, int]:
        path, scene = self.examples[example]
        picture = open_picture(path)
        box = boxes_of(scene, picture.size)[place]
        square = square_around(box, _SURROUNDINGS)
        side = min(_MOST_PIXELS, round(square.width))
        moved = Box(*(side / square.width * part for part in (box.x - square.x, box.y - square.y, *box[2:])))
        return cut_out(picture, square, side), moved, self.labels[tuple(scene.objects[place].label.values())]


def _shaken(box: Box, rng: Random) -> Box:
    """A hidden object's true box would give its shape away, and a detector does not know it."""
    x, y = (middle + rng.gauss(0, 0.04) * side for middle, side in zip(box.centre, box[2:], strict=True))
    zoom = rng.triangular(0.8, 1.25, 1)
    return Box(x - zoom * box.width / 2, y - zoom * box.height / 2, zoom * box.width, zoom * box.height)


class PatchLoss(BaseModel):
    def __init__(self, network: PatchClassifier, bfloat16: bool) -> None:
        super().__init__()
        self.network, self.bfloat16 = network, bfloat16

    def forward(self, patches: Tensor, labels: Tensor, mode: str = "loss") -> dict[str, Tensor]:
        with torch.autocast(patches.device.type, torch.bfloat16, enabled=self.bfloat16):
            return {"loss": nn.functional.nll_loss(self.network(patches), labels)}


@torch.no_grad()
def patch_scores(network: PatchClassifier, held_out: Patches) -> dict[str, float]:
    """The share of objects with every value right, and the mean probability that the right values get."""
    network.eval()
    right, own = [], []
    for batch in DataLoader(held_out, 64, sampler=[Draw(i) for i in range(len(held_out))]):
        scores = network(batch["patches"].to(next(network.parameters()).device)).cpu()
        own.append(scores.gather(1, batch["labels"][:, None])[:, 0])
        right.append(own[-1] == scores.amax(dim=1))
    return {"accuracy": torch.cat(right).float().mean().item(), "quality": torch.cat(own).exp().mean().item()}
