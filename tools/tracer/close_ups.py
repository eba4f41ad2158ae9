"""Small pictures of one object each, mostly a nearly hidden one."""

import math
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from shots import View

from neuro_sym_vqa import SceneGraph, SceneObject
from neuro_sym_vqa.scene.box import Box
from nsvqa_clevr.camera import Camera
from nsvqa_clevr.generator.scenes import sample_arrangements
from nsvqa_clevr.solids import project_box
from nsvqa_clevr.visibility import visible_pixels

_LEAST_VISIBLE = 130
_SURROUNDINGS = 1.55  # the picture's side, in the box's longer side
_MOST_PIXELS = 56  # on a side; larger objects are traced at a lower resolution


def close_up(rng: Random, palettes: Mapping[str, tuple[str, ...]]) -> View:
    for camera, objects in sample_arrangements(rng, 9, crowded=True, palettes=palettes):
        boxed = [replace(thing, box=project_box(camera, thing)) for thing in objects]
        for thing in rng.sample(boxed, len(boxed)):
            near = [other for other in boxed if other is not thing and other.box.intersection(thing.box).area]
            seen = visible_pixels(camera, thing, near) if thing.box.area else 0
            # The less an object shows, the likelier it is taken.
            if seen >= _LEAST_VISIBLE and rng.random() < max(0.015, (300 / seen) ** 3):
                return _view_of(thing, objects, camera)


def _view_of(thing: SceneObject, objects: list[SceneObject], camera: Camera) -> View:
    box = thing.box
    (x, y), side = box.centre, math.ceil(_SURROUNDINGS * max(box.width, box.height))
    window = Box(round(x - side / 2), round(y - side / 2), side, side).intersection(Box(0, 0, *camera.image_size))
    zoom = min(1, _MOST_PIXELS / side)
    size = round(zoom * window.width), round(zoom * window.height)

    def moved(x: float, y: float) -> tuple[float, float]:
        return zoom * (x - window.centre[0]) + size[0] / 2, zoom * (y - window.centre[1]) + size[1] / 2

    shown = replace(
        thing, box=Box(*moved(box.x, box.y), zoom * box.width, zoom * box.height), pixel=moved(*thing.pixel)
    )
    return View(SceneGraph.from_objects("", [shown], size), SceneGraph.from_objects("", objects), window.centre, zoom)
