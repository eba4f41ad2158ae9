"""How many pixels of each object a camera sees, worked out without rendering."""

import math
from collections.abc import Sequence

import numpy as np

from neuro_sym_vqa import SceneObject
from nsvqa_clevr.camera import Camera, Floats
from nsvqa_clevr.solids import project_box, rotation_matrix

MIN_VISIBLE_PIXELS = 200
"""CLEVR rejects a scene in which an object shows fewer pixels than this, at 480 x 320."""

_REACH = {"sphere": 1.08, "cube": 1.8}  # the radius of a disc that covers the solid, in half-extents
_OTHER_REACH = 1.5


def all_visible(camera: Camera, objects: Sequence[SceneObject], pixels: float) -> bool:
    """Return whether every object shows at least `pixels` pixels."""
    width, height = camera.image_size
    radii = [camera.focal_length * thing.point[2] / (thing.depth or math.inf) for thing in objects]
    for thing, radius in zip(objects, radii, strict=True):
        # For most objects a bound is enough: the disc inside this one, less the discs around nearer ones.
        x, y = thing.pixel
        lower_bound = math.pi * radius**2 if radius < x < width - radius and radius < y < height - radius else 0.0
        near = []
        for other, other_radius in zip(objects, radii, strict=True):
            reach = other_radius * _REACH.get(other.shape, _OTHER_REACH)
            gap = math.dist(thing.pixel, other.pixel)
            if other is not thing and gap < reach + 1.8 * radius:
                near.append(other)
                if (other.depth or 0) < (thing.depth or 0) + 0.7:
                    lower_bound -= 2 * radius * min(2 * radius, max(0.0, reach + radius - gap))
        if lower_bound < pixels and visible_pixels(camera, thing, near) < pixels:
            return False
    return True


def visible_pixels(camera: Camera, thing: SceneObject, others: Sequence[SceneObject]) -> float:
    """Estimate how many of the object's pixels none of `others` hides, from a grid of rays over its box."""
    left, top, right, bottom = project_box(camera, thing).corners
    stride = max(1.5, (right - left) / 22)
    grid = np.meshgrid(np.arange(left + stride / 2, right, stride), np.arange(top + stride / 2, bottom, stride))
    rays = camera.rays(np.stack(grid, axis=-1).reshape(-1, 2))
    distances = _ray_distances(camera, thing, rays)
    is_visible = np.isfinite(distances)
    for other in others:
        is_visible &= distances < _ray_distances(camera, other, rays)
    return float(is_visible.sum()) * stride**2


def _ray_distances(camera: Camera, thing: SceneObject, rays: Floats) -> Floats:
    """Return how far each of the rays (n, 3) goes before it meets the solid, or infinity for a miss."""
    to_unit_solid = rotation_matrix(-(thing.rotation or 0.0)) / thing.point[2]
    origin = np.subtract(camera.position, thing.point) @ to_unit_solid
    directions = (rays @ to_unit_solid).T
    # A solid is round in its first axes and flat in the rest: three for a sphere, two for a cylinder.
    round_axes = {"sphere": 3, "cube": 0}.get(thing.shape, 2)
    enter, leave = np.zeros(len(rays)), np.full(len(rays), np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        if round_axes:
            # These are the coefficients of the quadratic for where a ray meets the unit sphere or circle.
            a = (directions[:round_axes] ** 2).sum(axis=0)
            b = origin[:round_axes] @ directions[:round_axes]
            root = np.sqrt(b * b - a * (origin[:round_axes] @ origin[:round_axes] - 1))
            enter, leave = (-b - root) / a, (-b + root) / a
        for axis in range(round_axes, 3):
            middle = -origin[axis] / directions[axis]
            half = 1 / np.abs(directions[axis])
            enter, leave = np.maximum(enter, middle - half), np.minimum(leave, middle + half)
    return np.where(enter <= leave, enter, np.inf)
