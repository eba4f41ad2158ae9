"""The detector's training examples: pictures with their boxes and labels, augmented anew for each draw.

A loader's worker may start as a new process, so nothing here imports MMDetection.
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from PIL import ImageOps
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset

from neuro_sym_vqa import Box, SceneGraph, open_picture
from neuro_sym_vqa.toolkit.scenes import boxes_of
from nsvqa_mmdet.class_table import ClassTable
from nsvqa_mmdet.color_augmentation import random_paints, recolor
from nsvqa_mmdet.degradations import DEGRADED_FRACTION, degrade, jitter_lighting
from nsvqa_mmdet.pixels import bgr_pixels, resized
from nsvqa_mmdet.sampler import Draw

Example = tuple[Path, SceneGraph]

PADDING = -1
"""The label of a box that only fills a batch."""

_MIN_KEPT_FRACTION = 0.5  # a good crop keeps at least this much of a box, or none of it


class Examples(Dataset[dict[str, Tensor]]):
    """The data set of a detector's training. An item has pixels (H, W, BGR), boxes (G, 4) and labels (G,)."""

    def __init__(self, examples: Sequence[Example], classes: ClassTable, config: Any) -> None:
        self.examples = examples
        self.classes = classes
        self.scale = config.image_scale
        self.crop = config.crop_size
        # A mirrored "left arrow" is no example of one.
        words = {word for values in classes.heads.values() for value in values for word in value.split()}
        self.mirror = words.isdisjoint({"left", "right"})
        self.recolor_fraction = config.get("recolour", 0)
        self.degraded_fraction = config.get("degraded", DEGRADED_FRACTION)
        self.zoom = config.get("zoom", 0)
        self.relight = config.get("relight", 0)

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, draw: Draw) -> dict[str, Tensor]:
        rng = Random(draw.seed)
        path, scene = self.examples[draw.example]
        zoom = rng.uniform(0.94, 1.06) if rng.random() < 0.3 else 1
        if self.zoom:
            zoom *= 2 ** rng.uniform(-self.zoom, self.zoom)
        picture = open_picture(path)
        objects = scene.objects
        if self.recolor_fraction and rng.random() < self.recolor_fraction:
            paints = random_paints(rng)
            picture = recolor(picture, paints)
            objects = tuple(thing.having("color", paints.get(thing.color, thing.color)) for thing in objects)
        picture = resized(picture, [round(side * zoom) for side in self.scale])
        if self.relight:
            picture = jitter_lighting(picture, rng, self.relight)
        picture = degrade(picture, rng, self.degraded_fraction)
        boxes = boxes_of(scene, picture.size)
        window = _choose_window(boxes, picture.size, self.crop, rng)
        picture = picture.crop(window.corners)
        clipped = [box.intersection(window) for box in boxes]
        kept = [i for i, box in enumerate(clipped) if box.area > 0.15 * boxes[i].area]
        corners = torch.tensor([clipped[i].corners for i in kept]).view(-1, 4) - torch.tensor(window[:2] * 2)
        if rng.random() < 0.5 and self.mirror:
            picture = ImageOps.mirror(picture)
            corners[:, [0, 2]] = picture.width - corners[:, [2, 0]]
        labels = torch.tensor([self.classes.label_of(objects[i]) for i in kept], dtype=torch.long)
        return {"pixels": bgr_pixels(picture), "boxes": corners.float(), "labels": labels}


def stack_examples(examples: Sequence[dict[str, Tensor]]) -> dict[str, Tensor]:
    """Return a batch: pixels (B, H, W, BGR), boxes (B, G, 4) and labels (B, G), each padded to the largest."""
    pictures = [example["pixels"] for example in examples]
    height, width = (max(picture.shape[axis] for picture in pictures) for axis in (0, 1))
    pixels = torch.zeros(len(pictures), height, width, 3, dtype=torch.uint8)
    for padded, picture in zip(pixels, pictures, strict=True):
        padded[: picture.shape[0], : picture.shape[1]] = picture
    # One row of padding at least, so that a batch of empty pictures has a box to compare with.
    boxes = pad_sequence([torch.zeros(1, 4), *(example["boxes"] for example in examples)], batch_first=True)
    labels = pad_sequence([torch.tensor([PADDING]), *(example["labels"] for example in examples)], True, PADDING)
    return {"pixels": pixels, "boxes": boxes[1:], "labels": labels[1:]}


def _choose_window(boxes: list[Box], size: tuple[int, int], crop: Sequence[int] | None, rng: Random) -> Box:
    """Return the best of six random crops: one that holds many objects and leaves no mere sliver of one.

    Empty ground teaches little.
    """
    width, height = map(min, size, crop or size)

    def score(window: Box) -> int:
        fractions = [box.intersection(window).area / box.area for box in boxes if box.area]
        mostly_kept = sum(fraction >= _MIN_KEPT_FRACTION for fraction in fractions)
        slivers = sum(0 < fraction < _MIN_KEPT_FRACTION for fraction in fractions)
        return mostly_kept - 5 * slivers

    corners = [(rng.randint(0, size[0] - width), rng.randint(0, size[1] - height)) for _ in range(6)]
    return max((Box(x, y, width, height) for x, y in corners), key=score)
