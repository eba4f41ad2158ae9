"""The colours of a region's own pixels. An embedding also takes in those around it."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from nsvqa_photo.regions import Region

BASIC = ("black", "white", "gray", "tan", "brown", "pink", "red", "orange", "yellow", "green", "blue", "purple")

_SHADES = {"beige": "tan", "cream colored": "tan", "khaki": "tan", "light brown": "tan", "blond": "tan"}
_SHADES |= {"dark": "black", "silver": "gray", "brunette": "brown", "gold": "yellow", "maroon": "red", "teal": "blue"}
_SIDE = 16  # pixels, to which a box is scaled
_SPREAD = (
    0.22  # of the weights around a box's middle, as a fraction of its side. The background is mostly at the edges.
)
_FLOOR = 0.01


def basic_color(word: str) -> int:
    """Return the place in `BASIC` of the colour that the word is a shade of."""
    return BASIC.index(_SHADES.get(word) or word.split()[-1])


def color_evidence(picture: Image.Image, regions: Sequence[Region]) -> np.ndarray:
    """Return (regions, BASIC): the logarithm of the fraction of each one's pixels that have each colour."""
    boxes = np.array([region.corners for region in regions]) * (picture.size * 2)
    crops = [picture.resize((_SIDE, _SIDE), Image.Resampling.NEAREST, tuple(box)) for box in boxes.tolist()]
    hue, saturation, value = np.array([crop.convert("HSV") for crop in crops]).transpose(3, 0, 1, 2) / 255
    hue, is_pale = 360 * hue, saturation < 0.17
    is_red, is_warm = (hue < 12) | (hue > 335), hue < 45
    first_that_fits = [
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
    named = np.select(first_that_fits, range(len(first_that_fits)), len(BASIC) - 1)
    along = np.exp(-(((np.arange(_SIDE) + 0.5) / _SIDE - 0.5) ** 2) / (2 * _SPREAD**2))
    weights = np.outer(along, along).ravel() / along.sum() ** 2
    return np.log([np.bincount(own.ravel(), weights, len(BASIC)) + _FLOOR for own in named]).astype(np.float32)
