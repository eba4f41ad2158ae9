"""Turning a scene into the `Shot` that studio.cu renders, with randomly varied settings.

The middle of each range was fitted by least squares to six official train pictures. The ranges also take in
the look of our Blender renders, so that a detector cannot lean on the details of either.
"""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa import SceneGraph
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE
from nsvqa_clevr.camera import Camera
from nsvqa_clevr.renderer.images import COLORS, LIGHTS

# Side, watts and colour of the key, fill and back lights.
_LAMPS = ((0.5, 75.3, (1, 0.93, 0.82)), (0.5, 23.4, (0.76, 0.82, 1)), (1.0, 37.4, (1, 1, 1)))
_SUN = (0.4146, -0.1946, 0.889)


class View(NamedTuple):
    labels: SceneGraph
    """What is stored with the picture."""
    scene: SceneGraph
    """What stands in the studio."""
    middle: tuple[float, float] = (CLEVR_IMAGE_SIZE[0] / 2, CLEVR_IMAGE_SIZE[1] / 2)
    """The pixel of the whole picture that is the middle of this one."""
    zoom: float = 1


def pack(view: View, rng: Random) -> np.ndarray:
    def jitter(middle: float, spread: float) -> float:
        return middle * rng.triangular(1 - spread, 1 + spread)

    scene, camera = view.scene, Camera.fit(view.scene)
    shot = [*camera.position, *camera.axes[:2].ravel(), *camera.rays(view.middle)]
    shot += [camera.focal_length * view.zoom, jitter(0.45, 0.3)]
    for place, (side, watts, colour) in zip(LIGHTS, _LAMPS, strict=True):
        radiance = jitter(watts, 0.12) / (math.pi * side**2)
        shot += [*(axis + rng.uniform(-1, 1) for axis in place), *(radiance * part for part in colour), side]
    shot += [*np.divide(_SUN, np.linalg.norm(_SUN)), jitter(0.47, 0.15), 0.1]
    shot += [0.8, rng.triangular(11, 19, 13), jitter(9.6, 0.2)]  # the floor

    gloss = jitter(0.3, 0.3)
    shot += [jitter(0.92, 0.05), rng.triangular(0, 0.15, 0.03), False, jitter(0.022, 0.6), gloss, gloss, 0, 1, 1]
    # Official metal is brushed, which draws a star on flat tops.
    wide, narrow, brushing = jitter(0.2, 0.2), jitter(0.012, 0.4), rng.triangular(0.95, 1.5, 1.33)
    fraction = jitter(0.39, 0.2)
    shot += [0, 0, True, fraction, wide / brushing, wide * brushing, 1 - fraction, narrow, narrow]

    rounding = {"cube": rng.triangular(0.1, 0.21, 0.177), "cylinder": jitter(0.065, 0.35), "sphere": 1}
    shot.append(len(scene.objects))
    for thing in scene.objects:
        turn = thing.rotation or 0.0
        shot += [*thing.position, *(part / 255 for part in COLORS[thing.color]), math.cos(turn), math.sin(turn)]
        shot += [rounding[thing.shape], thing.shape == "cylinder", thing.material == "metal"]
    return np.array(shot, np.float32)
