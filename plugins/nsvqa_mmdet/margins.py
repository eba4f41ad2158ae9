"""Finding the camera's picture inside a margin, or inside a screenshot's window and page."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from neuro_sym_vqa import Box

_WORKING_SIDE = 1000  # pixels; a larger picture is searched in a smaller copy
_LEAST_SIDE = 0.12  # of the whole
_LAYERS = 5  # such as a desktop, a window, its title bar and a page
_SAME = 4  # levels within which two colours are one
_PLAIN = 0.8  # of a side's pixels
_STROKE = 7  # pixels; anything thinner is text or a line
_RINGING = 10  # pixels over which JPEG may smear an edge
_STEP = 16  # levels across an edge that neither JPEG's blocks nor a palette's bands would make

Pixels = NDArray[np.int16]


def find_view(picture: Image.Image) -> Box | None:
    """The part within any plain surroundings that end in straight edges, or None if that is all of it."""
    factor = -(-max(picture.size) // _WORKING_SIDE)
    pixels = np.asarray(picture.reduce(factor), np.int16)
    whole = view = Box(0, 0, pixels.shape[1], pixels.shape[0])
    for _ in range(_LAYERS):
        left, top, right, bottom = map(int, view.corners)
        inner = _inside(pixels[top:bottom, left:right])
        if inner is None or min(inner.width / whole.width, inner.height / whole.height) < _LEAST_SIDE:
            break
        view = inner._replace(x=left + inner.x, y=top + inner.y)
    left, top, right, bottom = map(int, view.corners)
    if view == whole or pixels[top:bottom, left:right].std(axis=(0, 1)).max() < _SAME:  # a flat square is an object
        return None
    return Box(*(factor * side for side in view)).intersection(Box(0, 0, *picture.size))


def _apart(first: Pixels, second: Pixels) -> Pixels:
    """By the channel that differs most."""
    red, green, blue = (np.abs(first[..., channel] - second[..., channel]) for channel in range(3))
    apart: Pixels = np.maximum(np.maximum(red, green), blue)
    return apart


def _inside(pixels: Pixels) -> Box | None:
    """Around the largest thing that is not the colour of one plain side."""
    for side in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]):
        colour = np.median(side, axis=0).astype(np.int16)
        if min(pixels.shape[:2]) > 4 * _RINGING and (_apart(side, colour) <= _SAME).mean() >= _PLAIN:
            difference = _apart(pixels, colour)
            # A margin as gray as the ground has no step, but then it must be perfectly even.
            for tolerance in (0, _SAME):
                if box := _framed(pixels, difference, tolerance):
                    return box
    return None


def _framed(pixels: Pixels, difference: Pixels, tolerance: int) -> Box | None:
    thick = cv2.erode((difference > tolerance).astype(np.uint8), np.ones((_STROKE, _STROKE), np.uint8))
    parts = cv2.connectedComponentsWithStats(thick, connectivity=4)[2][1:]  # the first is the background
    if not len(parts):
        return None
    x, y, across, down, _ = parts[parts[:, cv2.CC_STAT_AREA].argmax()].tolist()
    rows, columns = slice(y, y + down), slice(x, x + across)
    (height, width), turned = difference.shape, pixels.swapaxes(0, 1)
    margins = []
    for lines, differences, near in (
        (pixels[:, columns], difference[:, columns], rows.start),
        (pixels[::-1, columns], difference[::-1, columns], height - rows.stop),
        (turned[:, rows], difference.T[:, rows], columns.start),
        (turned[::-1, rows], difference.T[::-1, rows], width - columns.stop),
    ):
        if (margin := _edge(lines, differences, near)) is None:
            return None
        margins.append(margin)
    top, bottom, left, right = margins
    return Box.from_corners(left, top, width - right, height - bottom) if any(margins) else None


def _edge(lines: Pixels, difference: Pixels, near: int) -> int | None:
    """The first line within a straight edge near line `near`; 0 if the thing reaches the border; else None."""
    first = max(0, near - _RINGING)
    band = lines[first : near + _RINGING]
    steps = np.quantile(_apart(band[1:], band[:-1]), 0.25, axis=1)
    if steps.max() >= max(_STEP, 2 * np.median(steps)):  # dithering has steps everywhere
        return first + 1 + int(np.flatnonzero(steps >= steps.max() / 2)[-1])
    differing = (difference[first : near + _RINGING] > 0).mean(axis=1)
    abrupt = np.flatnonzero((differing[:-1] == 0) & (differing[1:] > 0.9))
    return first + 1 + int(abrupt[0]) if len(abrupt) else 0 if near <= _STROKE else None
