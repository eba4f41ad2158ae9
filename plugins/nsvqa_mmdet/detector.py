"""The detector: it runs any MMDetection model on pictures, and turns the boxes into scene graphs."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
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
from neuro_sym_vqa.toolkit.scenes import MAX_OBJECTS, MIN_KEPT_SCORE, picture_name
from nsvqa_clevr.camera_yaw import fit_camera_yaw
from nsvqa_clevr.solids import locate
from nsvqa_mmdet.class_table import ClassTable
from nsvqa_mmdet.familiarity import Descriptor, Familiarity, compute_descriptors
from nsvqa_mmdet.inputs import Preparation
from nsvqa_mmdet.margins import find_view
from nsvqa_mmdet.patch_classifier import get_patch_classifier

_DUPLICATE_IOU = 0.6
_NAMED_DUPLICATE_IOU = 0.85  # a rider and a horse, or a man and his coat, overlap far more than solids can
_MIN_PROBABILITY = 0.001  # a named object's less probable values are not stored
# On a CPU, larger batches only push the feature maps out of the cache.
_BATCH_SIZE = {"cpu": 2, "cuda": 16, "mps": 8}


class ScoreSettings(NamedTuple):
    """How to read a model's scores."""

    exclusive: bool = True
    """Whether they come from one softmax, so that an object's scores add up. Scores from sigmoids do not."""
    threshold: float = 0.6
    """The least score at which a box counts as an object."""


@contextmanager
def _capture_feature_maps(backbone: Any) -> Iterator[dict[str, Tensor]]:
    """Yield a dict that a forward pass fills with the feature maps that familiarity is measured on.

    "content" is the first stage that the backbone returns, and "texture" is the output of its stem, if it has one.
    """
    layers: dict[str, Tensor] = {}
    hooks = [backbone.register_forward_hook(lambda _, __, stages: layers.update(content=stages[0]))]
    if hasattr(backbone, "maxpool"):
        hooks.append(backbone.maxpool.register_forward_hook(lambda _, __, maps: layers.update(texture=maps)))
    try:
        yield layers
    finally:
        for hook in hooks:
            hook.remove()


def _named_vocabulary(vocabulary: Vocabulary, heads: Mapping[str, Sequence[str]]) -> Vocabulary:
    """Return the part of a data set's vocabulary that `heads` cover, without its other attributes and relations."""
    covered = replace(Vocabulary.of_classes(vocabulary.names), kinds=vocabulary.kinds)
    covered = covered.extended([{name: vocabulary.values(name) for name in heads}])
    known = {value for values in heads.values() for value in values}
    return replace(covered, synonyms=tuple(pair for pair in vocabulary.synonyms if pair[1] in known))


class MMDetDetector:
    """A detector around an MMDetection model that `build_model` made.

    `classes` has, for each of the model's labels, its value of each head. By default it is the model's own table.
    """

    def __init__(
        self,
        model: Any,
        vocabulary: Vocabulary,
        prepare: Preparation,
        scores: ScoreSettings | None = None,
        classes: Sequence[tuple[str, ...]] = (),
    ) -> None:
        self.model = model
        self.prepare = prepare
        self.scores = scores or ScoreSettings()
        heads = (ClassTable(vocabulary) if classes else model.class_table).heads
        self.classes = classes or model.class_table.combinations
        self.vocabulary = _named_vocabulary(vocabulary, heads) if vocabulary.names else vocabulary
        self.familiarity: Familiarity | None = None
        columns = [np.array(column) for column in zip(*self.classes, strict=True)]
        # For each head and each of its values, a mask of the classes that have that value.
        self._class_masks = {
            name: {str(value): column == value for value in dict.fromkeys(column)}
            for name, column in zip(heads, columns, strict=True)
        }

    def detect(self, images: Sequence[Path]) -> list[SceneGraph]:
        """Return a scene for each picture file, with boxes in that picture's own pixels."""
        batch_size = _BATCH_SIZE[next(self.model.parameters()).device.type]
        scenes = []
        for start in range(0, len(images), batch_size):
            paths = images[start : start + batch_size]
            pictures = list(map(open_picture, paths))
            # Only CLEVR's camera needs its frame. Elsewhere, a thing on a plain ground could pass for a picture.
            views = [None if self.vocabulary.names else find_view(picture) for picture in pictures]
            cropped = [picture.crop(view and view.corners) for picture, view in zip(pictures, views, strict=True)]
            detections = self.detect_pictures(cropped)
            for path, picture, view, (scene, descriptors) in zip(paths, pictures, views, detections, strict=True):
                if self.familiarity:
                    scene = self.familiarity.annotate(scene, descriptors)
                objects = tuple(thing.shifted(view.x, view.y) for thing in scene.objects) if view else scene.objects
                scenes.append(
                    replace(scene, image=picture_name(path), objects=objects, image_size=picture.size, view=view)
                )
        return scenes

    @torch.no_grad()
    def detect_pictures(self, pictures: Sequence[Image.Image]) -> Iterator[tuple[SceneGraph, Iterator[Descriptor]]]:
        """Yield each open picture's scene, and the descriptors by which its familiarity is measured."""
        self.model.eval()
        # Only pictures of one size share a batch, since padding to a neighbour's size would change a result.
        for size, group in groupby(pictures, key=lambda picture: picture.size):
            prepared, pixels, samples = zip(*map(self.prepare, group), strict=True)
            try:
                with _capture_feature_maps(self.model.backbone) as layers, warnings.catch_warnings(action="ignore"):
                    results = self.model.test_step({"inputs": list(pixels), "data_samples": list(samples)})
            except (RuntimeError, KeyError, AttributeError, AssertionError) as error:
                first_line = str(error).partition("\n")[0]
                raise NsvqaError(
                    f"MMDetection failed on a picture: {type(error).__name__}: {first_line}\n"
                    "If the model is your own, check that its config has its test_dataloader or test_pipeline."
                ) from error
            for index, (picture, result) in enumerate(zip(prepared, results, strict=True)):
                objects = self._build_objects(result.pred_instances.cpu(), size, picture)
                scene = SceneGraph.from_objects("", objects, size)
                threshold = self.scores.threshold
                if not self.vocabulary.names:
                    threshold = min(scene.threshold, threshold)
                scene = replace(scene, threshold=threshold)
                feature_maps = {name: maps[index] for name, maps in layers.items()}
                yield scene, compute_descriptors(picture, scene.without_faint_objects(), feature_maps)

    def _build_objects(self, instances: Any, size: tuple[int, int], prepared: Image.Image) -> list[SceneObject]:
        """Turn boxes in the pixels of `prepared` into the objects of a picture of `size`."""
        if "probabilities" in instances:
            boxes, scores, probabilities = instances.bboxes, instances.scores, instances.probabilities
        else:
            boxes, scores, probabilities = self._merge_duplicates(instances)
        if patch_classifier := get_patch_classifier(self.model):
            probabilities = patch_classifier.refine(prepared, boxes, probabilities)
        all_corners = boxes.numpy() * np.tile(np.divide(size, prepared.size), 2)
        # A user may lower the threshold for named objects, so fainter ones are kept.
        min_score = min(MIN_KEPT_SCORE if self.vocabulary.names else 1, self.scores.threshold)
        objects = []
        for corners, score, class_probabilities in zip(
            all_corners, scores.tolist(), probabilities.numpy(), strict=True
        ):
            box = Box(*(round(side, 2) for side in Box.from_corners(*corners)))
            if score >= min_score and box.area > 0:
                objects.append(self._build_object(box, round(min(score, 1.0), 5), class_probabilities, size))
        objects = objects[:MAX_OBJECTS]
        return sorted(objects if self.vocabulary.names else fit_camera_yaw(objects), key=lambda thing: thing.pixel)

    def _build_object(
        self, box: Box, score: float, class_probabilities: np.ndarray, size: tuple[int, int]
    ) -> SceneObject:
        """Return an object of the most probable class, with the marginal probability of each head's values."""
        marginals = {
            name: {value: round(float(class_probabilities[mask].sum()), 5) for value, mask in masks.items()}
            for name, masks in self._class_masks.items()
        }
        best_class = self.classes[int(class_probabilities.argmax())]
        values: dict[str, Any] = dict(zip(self._class_masks, best_class, strict=True))
        if not self.vocabulary.names:
            return locate(box, **values, image_size=size, score=score, probabilities=marginals)
        # An empty value is `UNLABELLED`, which a scene does not store.
        probabilities = {
            name: {
                value: probability
                for value, probability in marginal.items()
                if value and probability >= _MIN_PROBABILITY
            }
            for name, marginal in marginals.items()
            if values[name]
        }
        properties = {name: value for name, value in values.items() if value and name != "name"}
        return SceneObject(
            name=values["name"], properties=properties, box=box, score=score, probabilities=probabilities
        )

    def _merge_duplicates(self, instances: Any) -> tuple[Tensor, Tensor, Tensor]:
        """Join the boxes that a per-class NMS left on one object.

        Returns:
            The boxes (objects, 4), their scores (objects,) and their probabilities (objects, classes).
        """
        boxes = getattr(instances.bboxes, "tensor", instances.bboxes).float()
        duplicate_iou = _NAMED_DUPLICATE_IOU if self.vocabulary.names else _DUPLICATE_IOU
        kept = nms(boxes, instances.scores, duplicate_iou)
        votes = (box_iou(boxes[kept], boxes) > duplicate_iou) * instances.scores
        class_scores = torch.zeros(len(kept), len(self.classes))
        reduction = "sum" if self.scores.exclusive else "amax"
        class_scores.scatter_reduce_(1, instances.labels.expand_as(votes), votes, reduction)
        total = class_scores.sum(dim=1)
        scores = total if self.scores.exclusive else instances.scores[kept]
        return boxes[kept], scores, class_scores / total[:, None]
