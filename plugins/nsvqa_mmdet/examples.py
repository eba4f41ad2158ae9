"""Training examples: pictures with projected boxes, varied anew each time."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import torch
from mmengine.structures import InstanceData
from PIL import Image, ImageEnhance, ImageOps
from torch.utils.data import Dataset

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.pictures import open_picture
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scoring.matching import boxes_in_frame
from nsvqa_mmdet.detector import model_input, resized
from nsvqa_mmdet.recolouring import random_paints, recoloured

Example = tuple[Path, SceneGraph]

_MIN_SHARE = 0.5  # of a box that a crop must keep, unless it keeps none


class Examples(Dataset[dict[str, Any]]):
    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary, config: Any, seed: str) -> None:
        self.examples, self.scale, self.crop = examples, config.image_scale, config.crop_size
        self.labels = {values: label for label, values in enumerate(vocabulary.classes)}
        self.seed, self.recolour = seed, config.get("recolour", 0)

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> dict[str, Any]:
        # torch's generator differs between loader workers; Python's own would be copied to each.
        rng = Random(f"{self.seed} {torch.randint(2**62, ()).item()}")
        path, scene = self.examples[index]
        zoom = rng.uniform(0.94, 1.06) if rng.random() < 0.3 else 1
        picture, objects = open_picture(path), scene.objects
        if self.recolour and rng.random() < self.recolour:
            paints = random_paints(rng)
            picture = recoloured(picture, paints)
            objects = tuple(replace(thing, color=paints.get(thing.color, thing.color)) for thing in objects)
        picture = degrade(resized(picture, [round(side * zoom) for side in self.scale]), rng)
        boxes = boxes_in_frame(scene, picture.size)
        window = _choose_window(boxes, picture.size, self.crop, rng)
        picture = picture.crop(window.corners)
        inside = [box.intersection(window) for box in boxes]
        kept = [i for i, box in enumerate(inside) if box.area > 0.15 * boxes[i].area]
        corners = torch.tensor([inside[i].corners for i in kept]).view(-1, 4) - torch.tensor(window[:2] * 2)
        if rng.random() < 0.5:
            picture = ImageOps.mirror(picture)
            corners[:, [0, 2]] = picture.width - corners[:, [2, 0]]
        pixels, sample = model_input(picture)
        labels = torch.tensor([self.labels[objects[i].attributes] for i in kept], dtype=torch.long)
        sample.gt_instances = InstanceData(bboxes=corners, labels=labels)
        return {"inputs": pixels, "data_samples": sample}


def degrade(picture: Image.Image, rng: Random) -> Image.Image:
    """Now and then, what users' copies go through: a lower resolution, or JPEG."""
    picture = ImageEnhance.Brightness(picture).enhance(rng.uniform(0.9, 1.1))
    if rng.random() < 0.2:
        small = [max(1, round(side * rng.uniform(0.5, 0.9))) for side in picture.size]
        picture = picture.resize((small[0], small[1])).resize(picture.size, Image.Resampling.LANCZOS)
    if rng.random() < 0.3:
        buffer = io.BytesIO()
        picture.save(buffer, "JPEG", quality=rng.randint(40, 95))
        picture = Image.open(buffer).convert("RGB")
    return picture


def _choose_window(boxes: list[Box], size: tuple[int, int], crop: Sequence[int] | None, rng: Random) -> Box:
    """A crop that holds many objects and leaves no mere sliver of one. Empty ground teaches little."""
    width, height = map(min, size, crop or size)

    def worth(window: Box) -> int:
        shares = [box.intersection(window).area / box.area for box in boxes if box.area]
        return sum(1 if share >= _MIN_SHARE else -5 if share > 0 else 0 for share in shares)

    corners = [(rng.randint(0, size[0] - width), rng.randint(0, size[1] - height)) for _ in range(6)]
    return max((Box(x, y, width, height) for x, y in corners), key=worth)
