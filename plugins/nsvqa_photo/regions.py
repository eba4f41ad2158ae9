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

_BOXES, _PEOPLE, _AREAS = 24, 3, 24
_SURE = 0.8
_SAME = 0.65  # IoU. Less would take a tie from a man.
_PARTS = {"head": (0, 0.2), "shirt": (0.17, 0.55), "pants": (0.5, 0.88), "shoe": (0.86, 1)}
_UPRIGHT = 1.8  # height over width, in pixels. A squatter person is seated, or cut off at the waist.
_BUST = {"head": (0, 0.35), "shirt": (0.28, 0.85)}
_NOUNS = 40
_EDGE = 0.15  # of an area's peak


class Region(NamedTuple):
    corners: tuple[float, ...]
    source: str
    score: float
    label: str = ""
    """What its source takes it for."""
    heat: np.ndarray | None = None
    """For an area, how far each patch belongs to it."""
    logits: np.ndarray | None = None
    """For a zero-shot model's box, its logit for each noun."""


class Sight(NamedTuple):
    """What the models made of one picture."""

    regions: list[Region]
    embeddings: np.ndarray
    colors: np.ndarray
    """What each region's pixels say of its colour."""
    whole: np.ndarray
    """The embedding of the whole picture."""
    size: tuple[int, int]


def as_boxes(regions: list[Region]) -> np.ndarray:
    corners = np.array([region.corners for region in regions]).reshape(-1, 4)
    return np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])


def inside_fractions(boxes: np.ndarray) -> np.ndarray:
    """Return (boxes, boxes): the fraction of the first that lies in the second."""
    iou, areas = overlaps(boxes, boxes), boxes[:, 2:].prod(axis=1)
    return np.asarray(iou * (areas[:, None] + areas[None]) / (1 + iou) / areas[:, None].clip(min=1e-9))


def propose(boxes: list[Region], nouns: np.ndarray, aspect: float) -> list[Region]:
    """`nouns` has each patch's chance of each noun, (rows, columns, nouns). `aspect` is the height over the width."""
    kept = distinct([], boxes, _BOXES)
    people = [box for box in kept if box.label == "person" and box.score > _SURE]
    people = sorted(people, key=lambda person: -as_boxes([person])[0, 2:].prod())[:_PEOPLE]
    kept += [part for person in people for part in _parts(person, aspect)]
    return distinct([*kept, Region((0, 0, 1, 1), WHOLE, 1)], list(_areas(nouns)), _AREAS)


def distinct(kept: list[Region], more: list[Region], most: int) -> list[Region]:
    """`kept`, and the best of `more` that are none of those."""
    regions = [*kept, *sorted(more, key=lambda region: -region.score)]
    boxes, chosen = as_boxes(regions), list(range(len(kept)))
    shared = overlaps(boxes, boxes)
    for i in range(len(kept), len(regions)):
        if len(chosen) < len(kept) + most and shared[i, i] > 0.5 and shared[i, chosen].max(initial=0) < _SAME:
            chosen.append(i)
    return [regions[i] for i in chosen]


def _parts(person: Region, aspect: float) -> Iterator[Region]:
    left, top, right, bottom = person.corners
    width, height = right - left, bottom - top
    for label, (start, end) in (_PARTS if height * aspect > _UPRIGHT * width else _BUST).items():
        inset = width * (0.22 if label == "head" else 0.06)
        yield Region((left + inset, top + start * height, right - inset, top + end * height), PART, 1, label)


def _areas(nouns: np.ndarray) -> Iterator[Region]:
    rows, columns, _ = nouns.shape
    smooth = ndimage.gaussian_filter(nouns, (0.7, 0.7, 0))
    for noun in np.argsort(-(smooth**2).sum(axis=(0, 1)))[:_NOUNS]:
        heat = smooth[..., noun]
        pieces, _ = ndimage.label(heat > _EDGE * heat.max())
        for number, (down, across) in enumerate(ndimage.find_objects(pieces), 1):
            corners = across.start / columns, down.start / rows, across.stop / columns, down.stop / rows
            own = heat * (pieces == number)
            yield Region(corners, AREA, float(np.linalg.norm(own)), heat=own)


def coverage(regions: list[Region], rows: int, columns: int) -> np.ndarray:
    """(regions, patches): how far each patch belongs to each region."""
    corners = np.array([region.corners for region in regions]) * (columns, rows, columns, rows)

    def along(axis: int, count: int) -> np.ndarray:
        starts = np.arange(count)
        inside = np.minimum(corners[:, axis + 2, None], starts + 1) - np.maximum(corners[:, axis, None], starts)
        return inside.clip(min=0)

    inside = along(1, rows)[:, :, None] * along(0, columns)[:, None]
    shares = [box if r.heat is None else (r.heat / r.heat.max()) ** 0.5 for r, box in zip(regions, inside, strict=True)]
    return np.array(shares, np.float32).reshape(len(regions), -1)
