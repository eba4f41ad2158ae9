"""What CLEVR's camera sees of solids on its ground."""

from dataclasses import replace
from functools import cache

import numpy as np

from neuro_sym_vqa import Box, SceneGraph, SceneObject
from neuro_sym_vqa.toolkit.scenes import Viewpoint
from nsvqa_clevr.camera import Camera
from nsvqa_clevr.solids import locate, project_box
from nsvqa_clevr.visibility import visible_pixels

_RELATIVE_WIDTH = {"cube": 1.25, "cylinder": 1.12}  # how wide a solid looks, beside a sphere of its size


class Studio(Viewpoint):
    """The viewpoint of scenes whose objects are CLEVR's solids with known positions."""

    def fits(self, scene: SceneGraph) -> bool:
        """Return whether every object has a position and no name."""
        return all(thing.position and not thing.is_named for thing in scene.objects)

    def boxes(self, scene: SceneGraph) -> list[Box]:
        """Return each object's stored box, or else its projection through the scene's fitted camera."""
        if all(thing.box for thing in scene.objects):
            return super().boxes(scene)
        camera = Camera.fit(scene)
        return [thing.box or project_box(camera, thing) for thing in scene.objects]

    def apparent_size(self, thing: SceneObject) -> float:
        """Return a measure of how wide the object appears, by which objects of one size can be ranked."""
        return _RELATIVE_WIDTH.get(thing.shape, 1) / (thing.depth or float(Camera().project(thing.point)[2]))

    def volume(self, thing: SceneObject, radius: float) -> float:
        """Return a measure of the volume of a solid of this shape and radius."""
        return (_RELATIVE_WIDTH.get(thing.shape, 1) * radius) ** 3

    def hidden(self, scene: SceneGraph, covers: np.ndarray, objects: np.ndarray) -> np.ndarray:
        """Return, for each pair of indices, the fraction of the object's pixels that the cover hides."""
        camera = Camera.fit(scene)

        @cache
        def count_pixels(index: int, *occluders: int) -> float:
            return visible_pixels(camera, scene.objects[index], [scene.objects[other] for other in occluders])

        fractions = [
            1 - count_pixels(index, cover) / count_pixels(index) if count_pixels(index) else 0
            for index, cover in zip(objects.tolist(), covers.tolist(), strict=True)
        ]
        return np.array(fractions, float)

    def moved(self, thing: SceneObject, box: Box, scene: SceneGraph) -> SceneObject:
        """Return the object as it would stand if it were seen as `box`."""
        if thing.is_named:
            return super().moved(thing, box, scene)
        x, y, width, height = scene.view or (0, 0, *scene.image_size)
        size, color, material, shape = thing.attributes
        in_view = box._replace(x=box.x - x, y=box.y - y)
        frame = (round(width), round(height))
        located = locate(in_view, size=size, color=color, material=material, shape=shape, image_size=frame).shifted(
            x, y
        )
        return replace(thing, box=box, pixel=located.pixel, position=located.position, depth=located.depth)
