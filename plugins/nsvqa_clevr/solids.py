"""Projecting a solid on the ground to its box in the picture, and locating the solid from its box."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from neuro_sym_vqa import Box, SceneObject
from neuro_sym_vqa.toolkit.scenes import CLEVR_IMAGE_SIZE, Point
from nsvqa_clevr.camera import Camera, Floats

_HALF_EXTENTS = {"small": 0.35, "large": 0.7}

_ANGLES = np.linspace(0, 2 * math.pi, 32, endpoint=False)
_RING = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_CYLINDER_POINTS = np.array([(x, y, z) for x, y in _RING for z in (-1.0, 1.0)])
# Rounded edges pull a cube's corners in a little.
_CUBE_CORNERS = 0.97 * np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_MEAN_CUBE_REACH = 0.97 * 4 / math.pi  # a cube's half-width as the camera sees it, averaged over its rotations


def half_extent(size: str) -> float:
    """Return half a solid's width, which is also its centre's height. Other sizes are taken as middling."""
    return _HALF_EXTENTS.get(size, 0.5)


def rotation_matrix(rotation: float) -> Floats:
    """Return the matrix that turns row vectors by `rotation` radians about the vertical."""
    cos, sin = math.cos(rotation), math.sin(rotation)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _project_corners(camera: Camera, shape: str, centre: Point, rotation: float | None) -> Floats:
    """Return the left, top, right and bottom of a solid's box, whether or not it is all in the picture."""
    if shape == "sphere":
        view_direction = np.subtract(centre, camera.position)
        view_direction /= np.linalg.norm(view_direction)
        across = camera.axes[:2] - np.outer(camera.axes[:2] @ view_direction, view_direction)
        outline = _RING @ (across / np.linalg.norm(across, axis=1, keepdims=True))
    elif shape != "cube":
        outline = _CYLINDER_POINTS
    elif rotation is None:
        outline = _CYLINDER_POINTS * (_MEAN_CUBE_REACH, _MEAN_CUBE_REACH, 0.97)
    else:
        outline = _CUBE_CORNERS @ rotation_matrix(rotation)
    pixels = camera.project(outline * centre[2] + centre)[:, :2]
    return np.concatenate([pixels.min(axis=0), pixels.max(axis=0)])


def project_box(camera: Camera, thing: SceneObject) -> Box:
    """Return the box around all of the object that is in the frame, hidden parts included."""
    whole = Box.from_corners(*_project_corners(camera, thing.shape, thing.point, thing.rotation))
    return whole.intersection(Box(0, 0, *camera.image_size))


def expected_box(thing: SceneObject, image_size: tuple[int, int]) -> Box:
    """Return the box that a solid like this one would have at the object's pixel, under the unmoved camera."""
    camera = Camera(image_size=image_size)
    return project_box(camera, replace(thing, position=camera.cast(thing.pixel, thing.point[2])))


def locate(
    box: Box,
    *,
    size: str,
    color: str,
    material: str,
    shape: str,
    image_size: tuple[int, int] = CLEVR_IMAGE_SIZE,
    score: float | None = None,
    probabilities: Mapping[str, Mapping[str, float]] | None = None,
) -> SceneObject:
    """Return the object that stands on CLEVR's ground and would be seen as `box`.

    CLEVR's relations are directions on the ground, so a detector needs this to turn its boxes into positions. A solid
    is slid over the ground until its own box lines up with the sides of `box` that the picture's edge does not cut, so
    the centre is right for an object that is half out of the picture too.

    Args:
        box: The object's box, in pixels.
        size: Its size, "small" or "large". Any other is taken to lie between them.
        color: Its colour.
        material: Its material.
        shape: Its shape. Any but "cube" and "sphere" is taken to have a cylinder's outline.
        image_size: The picture's width and height in pixels.
        score: The detector's confidence that the object is there.
        probabilities: For each attribute, the probability of each of its values.

    Returns:
        An object with these values, and with its `position`, `pixel` and `depth`.
    """
    camera = Camera(image_size=image_size)
    height = half_extent(size)
    sides = np.array(box.corners)
    edge_tolerance = max(image_size) / 240
    is_uncut = np.concatenate([sides[:2] > edge_tolerance, sides[2:] < np.subtract(image_size, edge_tolerance)])
    pixel = np.array(box.centre)
    for _ in range(4):
        residuals = (sides - _project_corners(camera, shape, camera.cast(pixel, height), None)) * is_uncut
        # On each axis, move by the mean residual of its uncut sides.
        pixel += residuals.reshape(2, 2).sum(axis=0) / np.maximum(is_uncut.reshape(2, 2).sum(axis=0), 1)
    position = camera.cast(pixel, height)
    return SceneObject(
        size=size,
        color=color,
        material=material,
        shape=shape,
        position=position,
        pixel=(float(pixel[0]), float(pixel[1])),
        depth=float(camera.project(position)[2]),
        box=box,
        score=score,
        probabilities=probabilities,
    )
