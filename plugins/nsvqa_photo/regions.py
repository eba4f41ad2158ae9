"""Where things may be: the detectors' boxes, and areas whose patches suggest one noun.

The parts of people and the whole picture never become objects. They are kept because `photo=regions` lists them, and
stored work goes by that list. Corners are fractions of the picture's sides.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from neuro_sym_vqa.toolkit.scenes import overlaps

BOX, PART, AREA, WHOLE = SOURCES = "box", "part", "area", "whole"
ZERO_SHOT = "zero-shot"

_MAX_BOXES = 24
_MAX_PEOPLE = 3  # whose parts become regions
_MAX_AREAS = 24
_MIN_PERSON_SCORE = 0.8
_DUPLICATE_IOU = 0.65  # less would take a tie from a man
# Where each part starts and ends, as fractions of a person's height. `_BUST` is for one who is not upright.
_PARTS = {"head": (0, 0.2), "shirt": (0.17, 0.55), "pants": (0.5, 0.88), "shoe": (0.86, 1)}
_UPRIGHT = 1.8  # height over width, in pixels. A squatter person is seated, or cut off at the waist.
_BUST = {"head": (0, 0.35), "shirt": (0.28, 0.85)}
_AREA_NOUNS = 40  # how many of the nouns that the patches suggest most get areas
_AREA_THRESHOLD = 0.15  # of an area's peak


class Region(NamedTuple):
    """A part of a picture that may be a thing."""

    corners: tuple[float, ...]
    """Left, top, right and bottom."""
    source: str
    """What proposed it: one of `SOURCES`, or `ZERO_SHOT`."""
    score: float
    label: str = ""
    """The class that its source gave it, if any."""
    heat: np.ndarray | None = None
    """For an area, how far each patch belongs to it."""
    logits: np.ndarray | None = None
    """For a zero-shot model's box, its logit for each noun."""


class ImageFeatures(NamedTuple):
    """All that the pretrained models found in one picture."""

    regions: list[Region]
    embeddings: np.ndarray
    """Each region's unit vector, as (regions, width)."""
    colors: np.ndarray
    """Each region's log colour histogram, as (regions, basic colours)."""
    picture_embedding: np.ndarray
    """The whole picture's unit vector."""
    size: tuple[int, int]
    """The picture's width and height in pixels."""


def as_boxes(regions: list[Region]) -> np.ndarray:
    """Return (regions, 4): each one's x, y, width and height."""
    corners = np.array([region.corners for region in regions]).reshape(-1, 4)
    return np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])


def inside_fractions(boxes: np.ndarray) -> np.ndarray:
    """Return (boxes, boxes): the fraction of the first that lies in the second."""
    iou = overlaps(boxes, boxes)
    areas = boxes[:, 2:].prod(axis=1)
    return np.asarray(iou * (areas[:, None] + areas[None]) / (1 + iou) / areas[:, None].clip(min=1e-9))


def propose_regions(boxes: list[Region], noun_probabilities: np.ndarray, aspect: float) -> list[Region]:
    """Return the best distinct `boxes`, the parts of the largest people, the whole picture, and areas.

    `noun_probabilities` is (rows, columns, nouns), for each patch. `aspect` is the picture's height over its width.
    """
    kept = add_distinct([], boxes, _MAX_BOXES)
    people = [box for box in kept if box.label == "person" and box.score > _MIN_PERSON_SCORE]
    people = sorted(people, key=lambda person: -as_boxes([person])[0, 2:].prod())[:_MAX_PEOPLE]
    kept += [part for person in people for part in _person_parts(person, aspect)]
    return add_distinct([*kept, Region((0, 0, 1, 1), WHOLE, 1)], list(_noun_areas(noun_probabilities)), _MAX_AREAS)


def add_distinct(kept: list[Region], candidates: list[Region], limit: int) -> list[Region]:
    """Return `kept`, and up to `limit` of the best `candidates` that have an area and repeat no region before them."""
    regions = [*kept, *sorted(candidates, key=lambda region: -region.score)]
    boxes = as_boxes(regions)
    iou = overlaps(boxes, boxes)
    chosen = list(range(len(kept)))
    for index in range(len(kept), len(regions)):
        has_area = iou[index, index] > 0.5
        if len(chosen) < len(kept) + limit and has_area and iou[index, chosen].max(initial=0) < _DUPLICATE_IOU:
            chosen.append(index)
    return [regions[index] for index in chosen]


def _person_parts(person: Region, aspect: float) -> Iterator[Region]:
    """Yield a person's head and clothes, at fixed places in their box."""
    left, top, right, bottom = person.corners
    width, height = right - left, bottom - top
    for label, (start, end) in (_PARTS if height * aspect > _UPRIGHT * width else _BUST).items():
        inset = width * (0.22 if label == "head" else 0.06)
        yield Region((left + inset, top + start * height, right - inset, top + end * height), PART, 1, label)


def _noun_areas(noun_probabilities: np.ndarray) -> Iterator[Region]:
    """Yield a region for each connected group of patches in which one noun is probable."""
    rows, columns, _ = noun_probabilities.shape
    smooth = ndimage.gaussian_filter(noun_probabilities, (0.7, 0.7, 0))
    for noun in np.argsort(-(smooth**2).sum(axis=(0, 1)))[:_AREA_NOUNS]:
        heat = smooth[..., noun]
        pieces, _ = ndimage.label(heat > _AREA_THRESHOLD * heat.max())
        for number, (row_span, column_span) in enumerate(ndimage.find_objects(pieces), 1):
            corners = (
                column_span.start / columns,
                row_span.start / rows,
                column_span.stop / columns,
                row_span.stop / rows,
            )
            piece_heat = heat * (pieces == number)
            yield Region(corners, AREA, float(np.linalg.norm(piece_heat)), heat=piece_heat)


def patch_weights(regions: list[Region], rows: int, columns: int) -> np.ndarray:
    """Return (regions, patches): how far each patch belongs to each region, from 0 to 1."""
    corners = np.array([region.corners for region in regions]) * (columns, rows, columns, rows)

    def overlap_along(axis: int, count: int) -> np.ndarray:
        starts = np.arange(count)
        inside = np.minimum(corners[:, axis + 2, None], starts + 1) - np.maximum(corners[:, axis, None], starts)
        return inside.clip(min=0)

    inside = overlap_along(1, rows)[:, :, None] * overlap_along(0, columns)[:, None]
    weights = [
        covered if region.heat is None else (region.heat / region.heat.max()) ** 0.5
        for region, covered in zip(regions, inside, strict=True)
    ]
    return np.array(weights, np.float32).reshape(len(regions), -1)
