"""Finding the camera's picture inside a margin, or inside a screenshot's window and page."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from neuro_sym_vqa import Box

_WORKING_SIDE = 1000  # pixels; a larger picture is searched in a smaller copy
_MIN_SIDE_FRACTION = 0.12  # of the whole picture's width and height; anything smaller is no view
_MAX_NESTING = 5  # surroundings within each other, such as a desktop, a window, its title bar and a page
_COLOR_TOLERANCE = 4  # levels within which two colours are one
_PLAIN_FRACTION = 0.8  # a side is plain if this much of it has one colour
_STROKE = 7  # pixels; anything thinner is text or a line
_RINGING = 10  # pixels over which JPEG may smear an edge
_EDGE_CONTRAST = 16  # levels across an edge that neither JPEG's blocks nor a palette's bands would make

Pixels = NDArray[np.int16]


def find_view(picture: Image.Image) -> Box | None:
    """Return the part of a picture within any plain surroundings that end in straight edges.

    Return None if there are no such surroundings.
    """
    factor = math.ceil(max(picture.size) / _WORKING_SIDE)
    pixels = np.asarray(picture.reduce(factor), np.int16)
    whole = view = Box(0, 0, pixels.shape[1], pixels.shape[0])
    for _ in range(_MAX_NESTING):
        left, top, right, bottom = map(int, view.corners)
        inner = _find_inner_box(pixels[top:bottom, left:right])
        if inner is None or min(inner.width / whole.width, inner.height / whole.height) < _MIN_SIDE_FRACTION:
            break
        view = inner._replace(x=left + inner.x, y=top + inner.y)
    left, top, right, bottom = map(int, view.corners)
    # A square of one flat colour is an object, not a picture.
    if view == whole or pixels[top:bottom, left:right].std(axis=(0, 1)).max() < _COLOR_TOLERANCE:
        return None
    return Box(*(factor * side for side in view)).intersection(Box(0, 0, *picture.size))


def _color_distance(first: Pixels, second: Pixels) -> Pixels:
    """Return how far apart two arrays of RGB colours are, by the channel that differs most."""
    red, green, blue = (np.abs(first[..., channel] - second[..., channel]) for channel in range(3))
    distance: Pixels = np.maximum(np.maximum(red, green), blue)
    return distance


def _find_inner_box(pixels: Pixels) -> Box | None:
    """Return the box around the largest thing that differs from the colour of one plain side, if there is one."""
    for side in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]):
        color = np.median(side, axis=0).astype(np.int16)
        if (
            min(pixels.shape[:2]) > 4 * _RINGING
            and (_color_distance(side, color) <= _COLOR_TOLERANCE).mean() >= _PLAIN_FRACTION
        ):
            difference = _color_distance(pixels, color)
            # A margin as gray as the ground has no step, but then it must be perfectly even.
            for tolerance in (0, _COLOR_TOLERANCE):
                if box := _find_framed_box(pixels, difference, tolerance):
                    return box
    return None


def _find_framed_box(pixels: Pixels, difference: Pixels, tolerance: int) -> Box | None:
    """Return the box of the largest region whose `difference` from the margin's colour exceeds `tolerance`.

    Return None unless each of its sides is a straight edge or the picture's border, and at least one is an edge.
    """
    thick = cv2.erode((difference > tolerance).astype(np.uint8), np.ones((_STROKE, _STROKE), np.uint8))
    parts = cv2.connectedComponentsWithStats(thick, connectivity=4)[2][1:]  # the first is the background
    if not len(parts):
        return None
    x, y, part_width, part_height, _ = parts[parts[:, cv2.CC_STAT_AREA].argmax()].tolist()
    rows, columns = slice(y, y + part_height), slice(x, x + part_width)
    height, width = difference.shape
    transposed = pixels.swapaxes(0, 1)
    margins = []
    # Each side is flipped or transposed so that it is on top.
    for lines, differences, near in (
        (pixels[:, columns], difference[:, columns], rows.start),
        (pixels[::-1, columns], difference[::-1, columns], height - rows.stop),
        (transposed[:, rows], difference.T[:, rows], columns.start),
        (transposed[::-1, rows], difference.T[::-1, rows], width - columns.stop),
    ):
        if (margin := _find_edge(lines, differences, near)) is None:
            return None
        margins.append(margin)
    top, bottom, left, right = margins
    return Box.from_corners(left, top, width - right, height - bottom) if any(margins) else None


def _find_edge(lines: Pixels, difference: Pixels, near: int) -> int | None:
    """Return the index of the first line inside a straight edge that is close to line `near`.

    Return 0 if there is no edge but the region reaches the border, and otherwise None.
    """
    first = max(0, near - _RINGING)
    band = lines[first : near + _RINGING]
    steps = np.quantile(_color_distance(band[1:], band[:-1]), 0.25, axis=1)
    if steps.max() >= max(_EDGE_CONTRAST, 2 * np.median(steps)):  # dithering has steps everywhere
        return first + 1 + int(np.flatnonzero(steps >= steps.max() / 2)[-1])
    differing = (difference[first : near + _RINGING] > 0).mean(axis=1)
    abrupt = np.flatnonzero((differing[:-1] == 0) & (differing[1:] > 0.9))
    if len(abrupt):
        return first + 1 + int(abrupt[0])
    return 0 if near <= _STROKE else None
