"""From regions to distinct objects: one thing in the world is one object."""

from collections.abc import Sequence

import numpy as np

from neuro_sym_vqa.toolkit.english import noun_of, nouns_for
from neuro_sym_vqa.toolkit.scenes import overlaps
from nsvqa_photo.regions import Region, as_boxes

_SURE = 0.9
_INSIDE = 0.7  # of the smaller box
_SAME, _NEAR = 0.75, 0.25  # IoU
_OTHERWISE = 0.05
_ALIKE = 0.55  # the Bhattacharyya coefficient of two regions' names


def believed(regions: list[Region], names: np.ndarray, nouns: Sequence[str]) -> np.ndarray:
    """The names, given that the box model is seldom wrong of a person or an animal. A rider's box shows a horse too."""
    for kind in ("person", "animal"):
        sure = [r.source == "box" and r.score > _SURE and kind in nouns_for(r.label) for r in regions]
        names = names * np.where(np.outer(sure, [kind not in nouns_for(noun) for noun in nouns]), _OTHERWISE, 1)
    return np.asarray(names / names.sum(axis=1, keepdims=True))


def merged(
    regions: list[Region], names: np.ndarray, scores: np.ndarray, nouns: Sequence[str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each region, the one that stays for it; and the names and scores once those have taken in their repeats."""
    boxes = as_boxes(regions)
    iou, areas = overlaps(boxes, boxes), boxes[:, 2:].prod(axis=1)
    inside = iou * (areas[:, None] + areas[None]) / (1 + iou) > _INSIDE * np.minimum(areas[:, None], areas[None])
    alike, best = np.sqrt(names) @ np.sqrt(names).T > _ALIKE, [nouns[i] for i in names.argmax(axis=1)]
    is_box = [region.source == "box" for region in regions]

    def is_repeat(j: int, i: int) -> bool:
        kinds = nouns_for(best[i]), nouns_for(best[j])
        is_kin = best[i] in kinds[1] or best[j] in kinds[0] or "person" in kinds[0] & kinds[1]
        if not (alike[i, j] or is_kin):
            return False
        if (
            is_kin
            and is_box[i]
            and not is_box[j]
            and regions[i].score > _SURE
            and noun_of(regions[i].label) in kinds[1]
        ):
            return True  # the box model finds all of its own kinds, so an area is never one more
        if is_box[i] and is_box[j]:  # things of one kind do hide each other
            return bool(iou[i, j] > _SAME or (regions[j].score < _SURE and inside[i, j] and iou[i, j] > _NEAR))
        return bool(inside[i, j] or iou[i, j] > 2 * _NEAR)

    kept: list[int] = []
    owners, votes, scores = np.arange(len(regions)), names * scores[:, None], scores.copy()
    for j in sorted(range(len(regions)), key=lambda j: (not is_box[j] or regions[j].score < 0.3, -scores[j])):
        if (i := max((i for i in kept if is_repeat(j, i)), key=lambda i: iou[i, j], default=None)) is None:
            kept.append(j)
        else:
            owners[j] = i
            votes[i] += iou[i, j] * votes[j]
            scores[i] = max(scores[i], scores[j] * (iou[i, j] > _NEAR))
    return owners, votes / votes.sum(axis=1, keepdims=True).clip(min=1e-9), scores
