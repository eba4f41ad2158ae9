"""The geometry of a scene: its objects' boxes, their places on the ground, occlusion and IoU.

A plugin that knows the camera can supply these through a `Viewpoint`. Otherwise they are estimated from the boxes.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points

import numpy as np

from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.graph import SceneGraph, object_depths
from neuro_sym_vqa.scene.objects import Point, SceneObject
from neuro_sym_vqa.scene.relations import on_ground

_PICTURE_SPAN = 10  # World units across a picture. It is about that in CLEVR, so that "next to" means much the same.


class Viewpoint:
    """How a scene's objects appear in its picture. This base class goes by their boxes alone.

    A plugin that knows its camera names a subclass in the entry point group `nsvqa.viewpoints`.
    """

    def fits(self, scene: SceneGraph) -> bool:
        """Return whether this viewpoint applies to the scene."""
        return True

    def boxes(self, scene: SceneGraph) -> list[Box]:
        """Return each object's box. One that has only a pixel gets an empty box there."""
        return [thing.box or Box(*thing.pixel, 0, 0) for thing in scene.objects]

    def apparent_size(self, thing: SceneObject) -> float:
        """Return how large the object appears. It serves only to rank objects whose footprints are equal."""
        return thing.box.area if thing.box else 0

    def volume(self, thing: SceneObject, radius: float) -> float:
        """Return the object's volume, up to a constant factor, given the radius of its footprint."""
        return radius**3

    def hidden(self, scene: SceneGraph, covers: np.ndarray, objects: np.ndarray) -> np.ndarray:
        """Return the fraction of each object that its cover hides.

        `covers` and `objects` hold object indices. They and the result have the shape (pairs,).
        """
        boxes = np.array(self.boxes(scene)).reshape(-1, 4)
        starts, ends = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
        depths = object_depths(scene.objects)
        nearness = -np.array(depths) if depths else ends[:, 1]  # What reaches lower in the picture is nearer.
        sides = np.minimum(ends[covers], ends[objects]) - np.maximum(starts[covers], starts[objects])
        fractions = sides.clip(min=0).prod(axis=1) / boxes[objects, 2:].prod(axis=1).clip(min=1e-9)
        return np.where(nearness[covers] > nearness[objects], fractions, 0)

    def moved(self, thing: SceneObject, box: Box, scene: SceneGraph) -> SceneObject:
        """Return the object as it would be if it appeared at `box`."""
        return replace(thing, box=box, pixel=box.centre, position=None)


@cache
def _viewpoints() -> list[Viewpoint]:
    """Return the plugins' viewpoints, and last the one that fits every scene."""
    return [*(entry.load()() for entry in entry_points(group="nsvqa.viewpoints")), Viewpoint()]


def viewpoint_of(scene: SceneGraph) -> Viewpoint:
    """Return the first viewpoint that fits the scene."""
    return next(viewpoint for viewpoint in _viewpoints() if viewpoint.fits(scene))


def boxes_of(scene: SceneGraph, frame: tuple[int, int] | None = None) -> list[Box]:
    """Return each object's box, whether it is stored or is worked out from the object's position.

    Args:
        scene: The scene.
        frame: The width and height of a resized copy of the picture, to scale the boxes to.

    Returns:
        The boxes, in the order of the scene's objects.
    """
    boxes = viewpoint_of(scene).boxes(scene)
    if frame is None:
        return boxes
    x_scale, y_scale = frame[0] / scene.image_size[0], frame[1] / scene.image_size[1]
    return [Box(x * x_scale, y * y_scale, width * x_scale, height * y_scale) for x, y, width, height in boxes]


def footprints(scene: SceneGraph) -> list[Point]:
    """Return each object's x and y on the ground, and its radius. Without positions, the picture is the ground."""
    positions = [thing.position for thing in scene.objects if thing.position]
    if len(positions) == len(scene.objects):
        return positions
    width, height = scene.image_size
    unit = max(width, height) / _PICTURE_SPAN  # in pixels
    boxes = boxes_of(scene)
    depths = object_depths(scene.objects)
    fronts = [(box.centre[1] - height / 2) / unit for box in boxes]
    if depths and max(depths) > 0:  # Their unit is unknown, so the farthest object is put at the back of the floor.
        fronts = [_PICTURE_SPAN * (0.5 - depth / max(depths)) for depth in depths]
    return [
        on_ground((box.centre[0] - width / 2) / unit, front, math.sqrt(box.area) / 2 / unit)
        for box, front in zip(boxes, fronts, strict=True)
    ]


def overlaps(first: Sequence[Box] | np.ndarray, second: Sequence[Box] | np.ndarray) -> np.ndarray:
    """Return the intersection over union (IoU) of every pair of boxes.

    Args:
        first: n boxes, each as x, y, width and height.
        second: m boxes in the same form.

    Returns:
        An array of shape (n, m).
    """
    a = np.array(first).reshape(-1, 1, 4)
    b = np.array(second).reshape(1, -1, 4)
    sides = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    intersection = sides.clip(min=0).prod(axis=-1)
    iou: np.ndarray = intersection / (a[..., 2:].prod(axis=-1) + b[..., 2:].prod(axis=-1) - intersection + 1e-9)
    return iou
