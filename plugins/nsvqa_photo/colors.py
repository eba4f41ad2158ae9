"""Colour histograms of a region's own pixels, since an embedding also takes in the colours around it."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from nsvqa_photo.regions import Region

BASIC_COLORS = ("black", "white", "gray", "tan", "brown", "pink", "red", "orange", "yellow", "green", "blue", "purple")

_SHADES = {"beige": "tan", "cream colored": "tan", "khaki": "tan", "light brown": "tan", "blond": "tan"}
_SHADES |= {"dark": "black", "silver": "gray", "brunette": "brown", "gold": "yellow", "maroon": "red", "teal": "blue"}
_SIDE = 16  # pixels, to which a box is scaled
# Pixels are weighted by a Gaussian on the box's middle, since the background is mostly at the edges.
_SPREAD = 0.22  # its standard deviation, as a fraction of the box's side
_SMOOTHING = 0.01


def basic_color_index(word: str) -> int:
    """Return the index in `BASIC_COLORS` of the colour that the word is a shade of."""
    return BASIC_COLORS.index(_SHADES.get(word) or word.split()[-1])


def color_features(picture: Image.Image, regions: Sequence[Region]) -> np.ndarray:
    """Return (regions, basic colours): the logarithm of the weighted fraction of pixels that have each colour."""
    boxes = np.array([region.corners for region in regions]) * (picture.size * 2)
    crops = [picture.resize((_SIDE, _SIDE), Image.Resampling.NEAREST, tuple(box)) for box in boxes.tolist()]
    hue, saturation, value = np.array([crop.convert("HSV") for crop in crops]).transpose(3, 0, 1, 2) / 255
    hue = 360 * hue
    is_pale = saturation < 0.17
    is_red = (hue < 12) | (hue > 335)
    is_warm = hue < 45
    # These are in the order of `BASIC_COLORS`. A pixel has the first colour that fits, or else the last.
    conditions = [
        (value < 0.16) | ((value < 0.3) & (saturation < 0.4)),
        is_pale & (value > 0.65),
        is_pale,
        (hue > 15) & (hue < 55) & (saturation < 0.35) & (value > 0.55),
        ~is_red & is_warm & ((value < 0.7) | (saturation < 0.5)),
        (is_red & (saturation < 0.45) & (value > 0.6)) | ((hue > 305) & ~is_red & (value > 0.5)),
        is_red,
        hue < 38,
        hue < 68,
        hue < 170,
        hue < 255,
    ]
    color_indices = np.select(conditions, range(len(conditions)), len(BASIC_COLORS) - 1)
    profile = np.exp(-(((np.arange(_SIDE) + 0.5) / _SIDE - 0.5) ** 2) / (2 * _SPREAD**2))
    weights = np.outer(profile, profile).ravel() / profile.sum() ** 2
    fractions = [np.bincount(indices.ravel(), weights, len(BASIC_COLORS)) + _SMOOTHING for indices in color_indices]
    return np.log(fractions).astype(np.float32)
