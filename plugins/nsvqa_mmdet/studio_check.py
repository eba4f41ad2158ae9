"""Telling a picture of CLEVR's studio, however it was altered, from a photograph.

The studio is a smooth gray floor under spotlights, with compact solids on it. Snow, sea and sky are smooth and gray
too, but are evenly lit or have a grain, and what stands before them has limbs and detail.
"""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageFilter

_COARSE, _FINE = (48, 32), (192, 128)  # the sizes of the copies that are tested
_FLOOR_TOLERANCE = 9  # levels of 255 by which a pixel of the floor may differ from the fitted surface
_MAX_TINT = 22  # levels by which a gray pixel's channels may differ
_MIN_FLOOR = 0.45  # the least fraction of the picture that is floor
_MIN_FALLOFF = 0.05  # the least standard deviation of the floor's light, relative to its level
_MIN_COMPACT = 0.8  # the least fraction of what stands on the floor that is 5 pixels thick or more
_RENDERED_LEVELS = range(110, 139)  # the floor's level in an unaltered render
_MAX_GRAIN = 0.003  # the most that the floor differs from its local mean, relative to its level
_MAX_DETAIL = 0.2  # the most that the objects' Laplacian may be, relative to their contrast
_LAPLACIAN = ((0, 1, 0), (1, -4, 1), (0, 1, 0))


def _fit_floor(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit a quadratic surface to the gray pixels' brightness, ignoring outliers.

    Returns:
        The fitted brightness and a mask of the pixels that it fits, both (height, width).
    """
    y, x = (axis / side for axis, side in zip(np.indices(pixels.shape[:2]), pixels.shape, strict=False))
    light = pixels.mean(axis=2)
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=2)
    ground = gray = (np.ptp(pixels, axis=2) < _MAX_TINT) & (abs(light - 128) < 100)
    for tolerance in (4 * _FLOOR_TOLERANCE, 2 * _FLOOR_TOLERANCE, _FLOOR_TOLERANCE, _FLOOR_TOLERANCE):
        fitted = terms @ np.linalg.lstsq(terms[ground], light[ground])[0]
        ground = gray & (abs(fitted - light) < tolerance)
    return fitted, ground


def _content_mask(pixels: np.ndarray) -> np.ndarray:
    """Return a mask of the pixels that are not white or black, as a margin is."""
    return abs(pixels.mean(axis=2) - 128) < 124


def _neighbourhoods(values: ArrayLike, side: int) -> np.ndarray:
    """Return the window around each pixel, as (height, width, side, side).

    scipy has such filters, but takes longer to import than an answer does.
    """
    return np.lib.stride_tricks.sliding_window_view(np.pad(values, side // 2, "edge"), (side, side))


def is_studio(picture: Image.Image) -> bool:
    """Return whether the picture seems to be of CLEVR's studio."""
    coarse = np.asarray(picture.resize(_COARSE, Image.Resampling.BOX), float)
    if _fit_floor(coarse)[1].sum() < _MIN_FLOOR * max(coarse[..., 0].size / 2, _content_mask(coarse).sum()):
        return False
    size = _FINE if picture.width >= picture.height else _FINE[::-1]
    pixels = np.asarray(picture.resize(size, Image.Resampling.BOX).filter(ImageFilter.MedianFilter(3)), float)
    fitted, ground = _fit_floor(pixels)
    light = pixels.mean(axis=2)
    if not ground.any():
        return False
    level = np.median(light[ground])
    contrast = abs(pixels - fitted[..., None]).max(axis=2)
    foreground = (contrast > level / 5) & _neighbourhoods(_content_mask(pixels), 3).all(axis=(2, 3))
    eroded = np.all(_neighbourhoods(foreground, 5), axis=(2, 3))
    opened = _neighbourhoods(eroded, 5).any(axis=(2, 3))
    is_compact = opened.sum() >= _MIN_COMPACT * foreground.sum()
    grain = np.median(abs(light - _neighbourhoods(light, 7).mean(axis=(2, 3)))[ground]) / level
    detail = abs((_neighbourhoods(light, 3) * _LAPLACIAN).sum(axis=(2, 3)))
    is_smooth = grain < _MAX_GRAIN and detail[foreground].sum() <= _MAX_DETAIL * contrast[foreground].sum()
    is_spotlit = fitted[ground].std() >= _MIN_FALLOFF * level
    return bool(is_compact and is_spotlit and (int(level) in _RENDERED_LEVELS or is_smooth))
