"""The patch classifier's training data, loss and validation.

It learns from each labelled object, in a box as inexact as a detected one.
"""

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
from nsvqa_mmdet.patch_classifier import PatchClassifier, cut_out, extract_patch, square_around
from nsvqa_mmdet.sampler import Draw

_CACHED_CONTEXT = 1.6  # a cached cut-out's side, as a multiple of the box's longer side; it leaves room for jitter
_MAX_SIDE = 64  # pixels of a cached cut-out
_MAX_CACHED = 100_000  # objects, of at most 16 kB each


class Patches(Dataset[dict[str, Any]]):
    """A data set with one item for each object: its patch and its label. A draw with a seed is augmented."""

    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        self.examples = examples
        self.objects = [
            (example, index) for example, (_, scene) in enumerate(examples) for index in range(len(scene.objects))
        ]
        if not self.objects:
            raise NsvqaError("The patch classifier needs scenes that have objects, to learn from and to set aside.")
        self.labels = {values: label for label, values in enumerate(vocabulary.classes)}
        self._cache: dict[int, tuple[Image.Image, Box, int]] = {}

    def __len__(self) -> int:
        return len(self.objects)

    def __getitem__(self, draw: Draw) -> dict[str, Any]:
        cut = self._cache.get(draw.example) or self._cut(*self.objects[draw.example])
        picture, box, label = cut
        if len(self._cache) < _MAX_CACHED:
            self._cache[draw.example] = cut
        if draw.seed is not None:
            rng = Random(draw.seed)
            picture = degrade(picture, rng)
            box = _jitter(box, rng)
            if rng.random() < 0.5:
                picture = ImageOps.mirror(picture)
                box = box._replace(x=picture.width - box.x - box.width)
        return {"patches": extract_patch(picture, box), "labels": label}

    def _cut(self, example: int, index: int) -> tuple[Image.Image, Box, int]:
        """Return a cut-out around one object, the object's box within it, and its label."""
        path, scene = self.examples[example]
        picture = open_picture(path)
        box = boxes_of(scene, picture.size)[index]
        square = square_around(box, _CACHED_CONTEXT)
        side = min(_MAX_SIDE, round(square.width))
        moved = Box(*(side / square.width * part for part in (box.x - square.x, box.y - square.y, *box[2:])))
        return cut_out(picture, square, side), moved, self.labels[tuple(scene.objects[index].label.values())]


def _jitter(box: Box, rng: Random) -> Box:
    """Move and scale a box at random.

    A hidden object's true box would give its shape away, and a detector does not know that box.
    """
    x, y = (middle + rng.gauss(0, 0.04) * side for middle, side in zip(box.centre, box[2:], strict=True))
    zoom = rng.triangular(0.8, 1.25, 1)
    return Box(x - zoom * box.width / 2, y - zoom * box.height / 2, zoom * box.width, zoom * box.height)


class PatchLoss(BaseModel):
    """The patch classifier's negative log-likelihood."""

    def __init__(self, network: PatchClassifier, bfloat16: bool) -> None:
        super().__init__()
        self.network = network
        self.bfloat16 = bfloat16

    def forward(self, patches: Tensor, labels: Tensor, mode: str = "loss") -> dict[str, Tensor]:
        """Return the loss for patches (B, side, side, RGB) and labels (B,)."""
        with torch.autocast(patches.device.type, torch.bfloat16, enabled=self.bfloat16):
            return {"loss": nn.functional.nll_loss(self.network(patches), labels)}


@torch.no_grad()
def patch_scores(network: PatchClassifier, held_out: Patches) -> dict[str, float]:
    """Return the fraction of objects with every value right, and the mean probability of the right values."""
    network.eval()
    is_correct, true_scores = [], []
    for batch in DataLoader(held_out, 64, sampler=[Draw(i) for i in range(len(held_out))]):
        scores = network(batch["patches"].to(next(network.parameters()).device)).cpu()
        true_scores.append(scores.gather(1, batch["labels"][:, None])[:, 0])
        is_correct.append(true_scores[-1] == scores.amax(dim=1))
    accuracy = torch.cat(is_correct).float().mean().item()
    return {"accuracy": accuracy, "quality": torch.cat(true_scores).exp().mean().item()}
