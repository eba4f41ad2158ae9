"""From a picture to regions and their features. Nothing here was learnt from GQA but which nouns to look for."""

import numpy as np
from PIL import Image
from scipy.special import softmax

from nsvqa_photo.colors import color_evidence
from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.regions import BOX, ZERO_SHOT, Region, Sight, as_boxes, coverage, propose
from nsvqa_photo.siglip_encoder import SiglipEncoder

_SHARPNESS = 130
_BY_USE = 0.6  # the weight of the logarithm of a noun's use
_CLOSE_UPS = 12
_SMALL = 0.15  # of the picture


def extract_regions(
    picture: Image.Image, found: list[Region], space: SiglipEncoder, known: Knowledge, weakest: float = 0
) -> Sight:
    """Return the picture's regions with their features.

    One pass over the picture serves every region. The surest small boxes get a close-up besides, which is costly, and
    so is left out for a box whose score is below `weakest`.
    """
    patches, nouns, uses = space.patches(picture), known.tables["noun_texts"], known.tables["noun_uses"]
    rows, columns, _ = patches.shape
    each = space.pooled(patches, np.eye(rows * columns, dtype=np.float32))
    chances = softmax(_SHARPNESS * each @ nouns.T + _BY_USE * np.log(uses + 2), axis=-1).reshape(rows, columns, -1)
    regions = propose([box for box in found if box.source == BOX], chances, picture.height / picture.width)
    regions += [box for box in found if box.source == ZERO_SHOT]
    inside = coverage(regions, rows, columns)
    embeddings = _units(inside @ each) + space.pooled(patches, inside**2)
    areas = as_boxes(regions)[:, 2:].prod(axis=1)
    small = [i for i, region in enumerate(regions) if region.source == BOX and areas[i] < _SMALL][:_CLOSE_UPS]
    if small := [i for i in small if regions[i].score >= weakest]:
        embeddings[small] += 2 * space.close_ups(picture, np.array([regions[i].corners for i in small]))
    (whole,) = space.pooled(patches, np.ones((1, rows * columns), np.float32))
    regions = [region._replace(heat=None) for region in regions]
    return Sight(regions, _units(embeddings), color_evidence(picture, regions), whole, picture.size)


def _units(vectors: np.ndarray) -> np.ndarray:
    units: np.ndarray = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return units
