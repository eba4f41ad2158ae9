"""From pictures to scene graphs, through any MMDetection model."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torchvision.ops import box_iou, nms

from neuro_sym_vqa import Box, NsvqaError, SceneGraph, SceneObject, Vocabulary, open_picture
from neuro_sym_vqa.toolkit.scenes import FAINTEST, MAX_OBJECTS, picture_name
from nsvqa_clevr.camera_yaw import fit_camera_yaw
from nsvqa_clevr.solids import locate
from nsvqa_mmdet.classes import Classes
from nsvqa_mmdet.familiarity import Clue, Familiarity, clues
from nsvqa_mmdet.inputs import Preparation
from nsvqa_mmdet.margins import find_view

_DUPLICATE_IOU = 0.6
_NAMED_DUPLICATE_IOU = 0.85  # a rider and a horse, or a man and his coat, overlap far more than solids can
_LEAST_PROBABILITY = 0.001  # of a name that is kept
# On a CPU, larger batches only push the feature maps out of the cache.
_BATCH = {"cpu": 2, "cuda": 16, "mps": 8}


class Scores(NamedTuple):
    """How to read a model's scores."""

    exclusive: bool = True
    """They come from one softmax, so an object's add up. Sigmoids each stand alone."""
    threshold: float = 0.6


@contextmanager
def _watching(backbone: Any) -> Iterator[dict[str, Tensor]]:
    """The outputs of the backbone's stem, if it has one, and of the first stage that it passes on."""
    layers: dict[str, Tensor] = {}
    hooks = [backbone.register_forward_hook(lambda _, __, stages: layers.update(content=stages[0]))]
    if hasattr(backbone, "maxpool"):
        hooks.append(backbone.maxpool.register_forward_hook(lambda _, __, maps: layers.update(texture=maps)))
    try:
        yield layers
    finally:
        for hook in hooks:
            hook.remove()


class MMDetDetector:
    """`classes` has, for each of the model's labels, its value of each head."""

    def __init__(
        self,
        model: Any,
        vocabulary: Vocabulary,
        prepare: Preparation,
        scores: Scores | None = None,
        classes: Sequence[tuple[str, ...]] = (),
    ) -> None:
        self.model, self.prepare, self.scores = model, prepare, scores or Scores()
        heads = (Classes(vocabulary) if classes else model.told_apart).heads
        self.classes, self.vocabulary = classes or model.told_apart.all, vocabulary
        if vocabulary.names:  # a data set may have further attributes and relations, of which a detector says nothing
            own = replace(Vocabulary.of_classes(vocabulary.names), kinds=vocabulary.kinds)
            own = own.extended([{name: vocabulary.values(name) for name in heads}])
            known = {value for values in heads.values() for value in values}
            self.vocabulary = replace(own, synonyms=tuple(pair for pair in vocabulary.synonyms if pair[1] in known))
        self.familiarity: Familiarity | None = None
        columns = [np.array(column) for column in zip(*self.classes, strict=True)]
        self._members = {
            name: {str(value): column == value for value in dict.fromkeys(column)}
            for name, column in zip(heads, columns, strict=True)
        }

    def detect(self, images: Sequence[Path]) -> list[SceneGraph]:
        batch, scenes = _BATCH[next(self.model.parameters()).device.type], []
        for start in range(0, len(images), batch):
            paths = images[start : start + batch]
            pictures = list(map(open_picture, paths))
            # Only CLEVR's camera needs its frame. Elsewhere, a thing on a plain ground could pass for a picture.
            views = [None if self.vocabulary.names else find_view(picture) for picture in pictures]
            seen = self.see(
                [picture.crop(view and view.corners) for picture, view in zip(pictures, views, strict=True)]
            )
            for path, picture, view, (scene, signs) in zip(paths, pictures, views, seen, strict=True):
                scene = self.familiarity.judged(scene, signs) if self.familiarity else scene
                objects = tuple(thing.shifted(view.x, view.y) for thing in scene.objects) if view else scene.objects
                scenes.append(
                    replace(scene, image=picture_name(path), objects=objects, image_size=picture.size, view=view)
                )
        return scenes

    @torch.no_grad()
    def see(self, pictures: Sequence[Image.Image]) -> Iterator[tuple[SceneGraph, Iterator[Clue]]]:
        """Each picture's scene, and the clues to its familiarity."""
        self.model.eval()
        # Padding to a neighbour's size would change a picture's result.
        for size, group in groupby(pictures, key=lambda picture: picture.size):
            seen, pixels, samples = zip(*map(self.prepare, group), strict=True)
            try:
                with _watching(self.model.backbone) as layers, warnings.catch_warnings(action="ignore"):
                    results = self.model.test_step({"inputs": list(pixels), "data_samples": list(samples)})
            except (RuntimeError, KeyError, AttributeError, AssertionError) as error:
                raise NsvqaError(
                    f"MMDetection failed on a picture: {type(error).__name__}: {str(error).partition(chr(10))[0]}\n"
                    "If the model is your own, check that its config has its test_dataloader or test_pipeline."
                ) from error
            for i, (picture, result) in enumerate(zip(seen, results, strict=True)):
                scene = SceneGraph.from_objects("", self._objects(result.pred_instances.cpu(), size, picture), size)
                least = self.scores.threshold
                scene = replace(scene, threshold=least if self.vocabulary.names else min(scene.threshold, least))
                yield (
                    scene,
                    clues(picture, scene.without_faint_objects(), {name: maps[i] for name, maps in layers.items()}),
                )

    def _objects(self, found: Any, size: tuple[int, int], seen: Image.Image) -> list[SceneObject]:
        boxes, scores, joint = (
            (found.bboxes, found.scores, found.probabilities) if "probabilities" in found else self._merge(found)
        )
        if self.model.closer_look:
            joint = self.model.closer_look.reconsider(seen, boxes, joint)
        corners = boxes.numpy() * np.tile(np.divide(size, seen.size), 2)
        # A user may lower the threshold for named objects, so fainter ones are kept.
        objects, least = [], min(FAINTEST if self.vocabulary.names else 1, self.scores.threshold)
        for sides, score, classes in zip(corners, scores.tolist(), joint.numpy(), strict=True):
            box = Box(*(round(side, 2) for side in Box.from_corners(*sides)))
            if score >= least and box.area > 0:
                probabilities = {
                    name: {value: round(float(classes[member].sum()), 5) for value, member in members.items()}
                    for name, members in self._members.items()
                }
                values = dict(zip(self._members, self.classes[classes.argmax()], strict=True))
                found = {"score": round(min(score, 1.0), 5), "probabilities": probabilities}
                if self.vocabulary.names:
                    found["probabilities"] = {
                        name: {value: p for value, p in shares.items() if value and p >= _LEAST_PROBABILITY}
                        for name, shares in probabilities.items()
                        if values[name]
                    }
                    facts = {name: value for name, value in values.items() if value and name != "name"}
                    objects.append(SceneObject(name=values["name"], properties=facts, box=box, **found))
                else:
                    objects.append(locate(box, **values, image_size=size, **found))
        objects = objects[:MAX_OBJECTS]
        return sorted(objects if self.vocabulary.names else fit_camera_yaw(objects), key=lambda thing: thing.pixel)

    def _merge(self, found: Any) -> tuple[Tensor, Tensor, Tensor]:
        """Join the boxes that a per-class NMS left on one object."""
        boxes = getattr(found.bboxes, "tensor", found.bboxes).float()
        same = _NAMED_DUPLICATE_IOU if self.vocabulary.names else _DUPLICATE_IOU
        kept = nms(boxes, found.scores, same)
        votes = (box_iou(boxes[kept], boxes) > same) * found.scores
        joint = torch.zeros(len(kept), len(self.classes))
        joint.scatter_reduce_(1, found.labels.expand_as(votes), votes, "sum" if self.scores.exclusive else "amax")
        total = joint.sum(dim=1)
        return boxes[kept], total if self.scores.exclusive else found.scores[kept], joint / total[:, None]
