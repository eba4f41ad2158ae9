"""Working out the size of the picture that a scene's pixel coordinates refer to, for a scene that does not say.

The release is 480 x 320 and the official generator's default is 320 x 240. Neither stores it.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.toolkit.scenes import CLEVR_IMAGE_SIZE, Point
from nsvqa_clevr.camera import HOME, Camera, Floats

Size = tuple[int, int]

_GENERATOR_SIZE = (320, 240)
_MAX_RESIDUAL = 1.0  # pixels at 480 x 320; official scenes are within 0.64
_MAX_SHIFT = 0.09  # of the longer side: how far from its place under the unmoved camera an object may be seen
_REFIT_EVERY = 50  # scenes
_AXES = Camera().axes.tolist()


class ObjectCoordinates(NamedTuple):
    """Where one object is in the picture and, if that is known, in the world."""

    pixel: Sequence[float]
    """x and y, and perhaps depth."""
    position: Point | None


class PictureSizeEstimator:
    """Estimates the picture size of one scene after another, and remembers the last.

    `size_of` returns the size of the picture of a name, if it is at hand. That picture may be a resized copy.
    """

    def __init__(self, size_of: Callable[[str], Size | None] | None = None) -> None:
        self._size_of = size_of or (lambda name: None)
        self._last = CLEVR_IMAGE_SIZE
        self._scenes_until_refit = 0

    def estimate(self, image: str, objects: Sequence[ObjectCoordinates]) -> Size:
        """Return the size of picture in which the objects of the scene `image` have these coordinates."""
        placed = [(thing.pixel, thing.position) for thing in objects if thing.position]
        if not placed:
            return _size_from_pixels(objects, self._size_of(image))
        # A fit takes a hundred times as long as reading a scene, and neighbours nearly always have the same size.
        self._scenes_until_refit -= 1
        if self._scenes_until_refit < 0 or not _is_plausible(placed, self._last):
            pixels = np.array([pixel[:2] for pixel, _ in placed])
            positions = np.array([position for _, position in placed])
            file_size = self._size_of(image)
            fitted = _fit_size(pixels, positions, [self._last, file_size, CLEVR_IMAGE_SIZE])
            self._last = fitted or _size_from_pixels(objects, file_size)
            self._scenes_until_refit = _REFIT_EVERY if len(placed) > 2 else 0
        return self._last


def _size_from_pixels(objects: Sequence[ObjectCoordinates], file_size: Size | None) -> Size:
    """Without a camera to go by, return the file's size, unless the pixels plainly come from CLEVR's own size."""

    def holds_all(size: Size) -> bool:
        return all(thing.pixel[0] <= size[0] and thing.pixel[1] <= size[1] for thing in objects)

    if file_size is None or not objects:
        return file_size or CLEVR_IMAGE_SIZE
    width, height = file_size
    is_enlarged = width >= 1.5 * CLEVR_IMAGE_SIZE[0] and math.isclose(width / height, 1.5, rel_tol=0.01)
    if holds_all(CLEVR_IMAGE_SIZE) and (is_enlarged or not holds_all(file_size)):
        return CLEVR_IMAGE_SIZE
    return file_size


def _is_plausible(placed: Sequence[tuple[Sequence[float], Point]], size: Size) -> bool:
    """Return whether each pixel is near where the unmoved camera sees its position, in a picture of `size`.

    This is `Camera.project` in plain floats, since it runs for every scene of a file.
    """
    (right_x, right_y, right_z), (down_x, down_y, down_z), (ahead_x, ahead_y, ahead_z) = _AXES
    focal = Camera(image_size=size).focal_length
    tolerance = _MAX_SHIFT * max(size)
    for pixel, position in placed:
        x, y, z = position[0] - HOME[0], position[1] - HOME[1], position[2] - HOME[2]
        scale = focal / max(1e-6, x * ahead_x + y * ahead_y + z * ahead_z)
        column = size[0] / 2 + scale * (x * right_x + y * right_y + z * right_z)
        row = size[1] / 2 + scale * (x * down_x + y * down_y + z * down_z)
        if abs(column - pixel[0]) > tolerance or abs(row - pixel[1]) > tolerance:
            return False
    return True


def _fit_size(pixels: Floats, positions: Floats, known: Sequence[Size | None]) -> Size | None:
    """Return a size in which CLEVR's camera sees `positions` (objects, 3) at `pixels` (objects, 2), or None.

    The `known` sizes are tried first, then the official generator's. With three objects or more, any size may be.
    """
    candidates: list[Size | None] = [*dict.fromkeys(size for size in (*known, _GENERATOR_SIZE) if size)]
    if len(pixels) > 2:
        candidates.append(None)
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError, ValueError, ArithmeticError):
        for candidate in candidates:
            if size := _fit_camera(pixels, positions, candidate):
                return size
    return None


def _fit_camera(pixels: Floats, positions: Floats, size: Size | None) -> Size | None:
    """Fit the camera's position, and the size too if it is None. Return the size, or None if the fit is poor."""

    def residuals(parameters: Floats) -> Floats:
        camera = Camera((parameters[0], parameters[1], parameters[2]), size or (parameters[3], parameters[4]))
        return (camera.project(positions)[:, :2] - pixels).ravel()

    guess = np.array(HOME) if size else np.array([*HOME, *(2 * pixels.mean(axis=0))])
    identity = np.eye(len(guess))
    for _ in range(4 if size else 8):  # Gauss-Newton, damped for scenes with too few objects
        current = residuals(guess)
        jacobian = np.array([(residuals(guess + 1e-4 * step) - current) / 1e-4 for step in identity])
        guess -= np.linalg.solve(jacobian @ jacobian.T + 1e-3 * identity, jacobian @ current)
    fitted = size or (2 * round(guess[3] / 2), 2 * round(guess[4] / 2))
    is_close = np.abs(residuals(guess)).max() <= _MAX_RESIDUAL * max(1, max(fitted) / CLEVR_IMAGE_SIZE[0])
    is_near_home = np.abs(guess[:3] - HOME).max() < 1
    return fitted if is_close and min(fitted) > 0 and is_near_home else None
