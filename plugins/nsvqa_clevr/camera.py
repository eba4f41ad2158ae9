"""CLEVR's pinhole camera, which always looks at the origin."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuro_sym_vqa import SceneGraph
from neuro_sym_vqa.toolkit.scenes import CLEVR_IMAGE_SIZE, Point

Floats = NDArray[np.float64]

HOME: Point = (7.4811, -6.5076, 5.3437)
"""Where the camera stands before each scene moves it by up to `JITTER` on each axis."""
JITTER = 0.5
LENS_MM = 35
SENSOR_MM = 32


@dataclass(frozen=True)
class Camera:
    """A pinhole camera at `position` in the world, for a picture of `image_size` (width, height)."""

    position: Point = HOME
    image_size: tuple[int, int] = CLEVR_IMAGE_SIZE

    @property
    def focal_length(self) -> float:
        """The focal length in pixels. The sensor spans the picture's longer side."""
        return max(self.image_size) * LENS_MM / SENSOR_MM

    @cached_property
    def axes(self) -> Floats:
        """The (3, 3) rotation whose rows are the picture's right, its down and the optical axis, in the world."""
        x, y, z = self.position
        ground_distance, distance = math.hypot(x, y), math.hypot(x, y, z)
        return np.array(
            [
                [-y / ground_distance, x / ground_distance, 0.0],
                [
                    x * z / (ground_distance * distance),
                    y * z / (ground_distance * distance),
                    -ground_distance / distance,
                ],
                [-x / distance, -y / distance, -z / distance],
            ]
        )

    def project(self, points: ArrayLike) -> Floats:
        """Return the pixel x, pixel y and depth (..., 3) of world points (..., 3)."""
        projected: Floats = (np.asarray(points, dtype=float) - self.position) @ self.axes.T
        projected[..., :2] = projected[..., :2] * (self.focal_length / projected[..., 2:]) + np.divide(
            self.image_size, 2
        )
        return projected

    def rays(self, pixels: ArrayLike) -> Floats:
        """Return the direction (..., 3) through each pixel (..., 2), scaled to a depth of 1."""
        offsets = (np.asarray(pixels, dtype=float) - np.divide(self.image_size, 2)) / self.focal_length
        rays: Floats = offsets @ self.axes[:2] + self.axes[2]
        return rays

    def cast(self, pixel: ArrayLike, height: float) -> Point:
        """Return the point where the ray through `pixel` meets the level plane at `height`."""
        ray = self.rays(pixel)
        # A pixel above the horizon would land behind the camera; put it far away instead.
        x, y, _ = self.position + ray * (height - self.position[2]) / min(ray[2], -0.02)
        return float(x), float(y), height

    @classmethod
    def fit(cls, scene: SceneGraph) -> "Camera":
        """Return the camera that took `scene`. CLEVR does not store it, but it follows from the objects' pixels."""
        position = np.array(HOME)
        if scene.objects:
            points = np.array([thing.point for thing in scene.objects])
            observed = np.array([(*thing.pixel, thing.depth or 0.0) for thing in scene.objects])
            # Pixels are rounded and depths are exact, so depths weigh more.
            weights = np.array([(1.0, 1.0, 50.0 if thing.depth else 0.0) for thing in scene.objects])

            def residuals(candidate: Floats) -> Floats:
                camera = cls((candidate[0], candidate[1], candidate[2]), scene.image_size)
                # The weak pull to HOME decides in scenes with too few objects to fix three coordinates.
                return np.append((camera.project(points) - observed) * weights, 0.3 * (candidate - HOME))

            for _ in range(3):  # Gauss-Newton; the problem is nearly linear
                current = residuals(position)
                # By finite differences, with a row for each coordinate.
                jacobian = np.array([(residuals(position + step) - current) / 1e-4 for step in np.eye(3) * 1e-4])
                position -= np.linalg.solve(jacobian @ jacobian.T, jacobian @ current)
        x, y, z = position.tolist()
        return cls((x, y, z), scene.image_size)
