"""From a picture to its regions and their features.

Of what was learnt from GQA, this uses only the list of nouns and how common each is.
"""

import numpy as np
from PIL import Image
from scipy.special import softmax

from nsvqa_photo.colors import color_features
from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.regions import BOX, ZERO_SHOT, ImageFeatures, Region, as_boxes, patch_weights, propose_regions
from nsvqa_photo.siglip_encoder import SiglipEncoder

_LOGIT_SCALE = 130
_FREQUENCY_WEIGHT = 0.6  # of the logarithm of how common a noun is
_MAX_CLOSE_UPS = 12
_SMALL_AREA = 0.15  # the fraction of the picture below which a box may get a close-up


def extract_regions(
    picture: Image.Image, boxes: list[Region], encoder: SiglipEncoder, knowledge: Knowledge, min_score: float = 0
) -> ImageFeatures:
    """Return the picture's regions with their features. `boxes` are those of the box models.

    One pass over the picture serves every region. The best small boxes get a close-up besides, which is costly, and
    so is left out for a box whose score is below `min_score`.
    """
    patches = encoder.encode_patches(picture)
    rows, columns, _ = patches.shape
    patch_embeddings = encoder.pool_patches(patches, np.eye(rows * columns, dtype=np.float32))
    log_prior = _FREQUENCY_WEIGHT * np.log(knowledge.tables["noun_uses"] + 2)
    logits = _LOGIT_SCALE * patch_embeddings @ knowledge.tables["noun_texts"].T + log_prior
    noun_probabilities = softmax(logits, axis=-1).reshape(rows, columns, -1)

    class_boxes = [box for box in boxes if box.source == BOX]
    regions = propose_regions(class_boxes, noun_probabilities, picture.height / picture.width)
    regions += [box for box in boxes if box.source == ZERO_SHOT]

    weights = patch_weights(regions, rows, columns)
    embeddings = _normalise(weights @ patch_embeddings) + encoder.pool_patches(patches, weights**2)
    areas = as_boxes(regions)[:, 2:].prod(axis=1)
    small = [index for index, region in enumerate(regions) if region.source == BOX and areas[index] < _SMALL_AREA]
    if close_ups := [index for index in small[:_MAX_CLOSE_UPS] if regions[index].score >= min_score]:
        corners = np.array([regions[index].corners for index in close_ups])
        embeddings[close_ups] += 2 * encoder.encode_close_ups(picture, corners)

    (picture_embedding,) = encoder.pool_patches(patches, np.ones((1, rows * columns), np.float32))
    regions = [region._replace(heat=None) for region in regions]
    colors = color_features(picture, regions)
    return ImageFeatures(regions, _normalise(embeddings), colors, picture_embedding, picture.size)


def _normalise(vectors: np.ndarray) -> np.ndarray:
    """Return the vectors at unit length."""
    units: np.ndarray = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return units
