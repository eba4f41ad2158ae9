"""From regions to distinct objects, each with its names and the probability that it is there."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from neuro_sym_vqa.toolkit.english import PEOPLE, PERSON, is_object_name, may_be, nouns_for, role_of
from neuro_sym_vqa.toolkit.programs import EVEN
from neuro_sym_vqa.toolkit.scenes import overlaps
from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.names import class_name, is_stuff
from nsvqa_photo.regions import AREA, BOX, ZERO_SHOT, Sight, as_boxes, inside_fractions

WEAKEST_BOX = 0.1
"""The score below which a detector's box never becomes an object."""

_NAMES, _LEAST_NAME = 6, 0.02
_NARROWER = 0.6  # the probability from which a class gives way to one of its members
_UNRELATED = 0.25  # the weight of a name of another kind, given that the likeliest is of the right kind
_UNSEEN = -9.0  # the logit of a noun in a box that the zero-shot model did not propose
_FAINT, _MOST = 0.03, 48
_BELOW_EVEN, _OVERRULING = 0.45, 0.85
_SAME_KIND, _SAME_BOX, _INSIDE = 0.5, 0.85, 0.8  # two IoUs, and a fraction of the smaller box


class Candidate(NamedTuple):
    region: int
    source: str
    box: np.ndarray
    """x, y, width and height, as fractions of the picture's sides."""
    name: str
    names: Mapping[str, float]
    """The probability of each, if it is there."""
    features: np.ndarray
    score: float = 0


def name_features(sight: Sight, known: Knowledge) -> np.ndarray:
    """Return (regions, nouns, 3): the zero-shot model's logit, the embedding's log probability, and the noun's use."""
    boxes = as_boxes(sight.regions)
    proposed = [i for i, region in enumerate(sight.regions) if region.source == ZERO_SHOT]
    logits = np.full((len(boxes), len(known.nouns)), _UNSEEN, np.float32)
    for row, iou in zip(logits, overlaps(boxes, boxes[proposed]), strict=True) if proposed else ():
        if iou.max() > _SAME_KIND:
            row[:] = sight.regions[proposed[iou.argmax()]].logits
    unlabelled = [region._replace(label="") for region in sight.regions]
    by_embedding = np.log(known.names(unlabelled, sight.embeddings) + 1e-9)
    return np.stack(np.broadcast_arrays(logits, by_embedding, np.log(known.tables["noun_uses"] + 2)), axis=-1)


def candidates(sight: Sight, known: Knowledge) -> list[Candidate]:
    """Return what each region may be, with the features that its score is worked out from."""
    evidence, boxes, found = name_features(sight, known), as_boxes(sight.regions), []
    allowed = np.array([*map(is_object_name, known.nouns)])
    for i, region in enumerate(sight.regions):
        is_seen = evidence[i, :, 0].max() > _UNSEEN
        logits = evidence[i] @ known.tables["naming"] if is_seen else evidence[i, :, 1]
        probabilities = softmax(np.where(allowed, logits, -np.inf))
        if region.source == BOX and region.score >= WEAKEST_BOX:
            name, names = _within_class(class_name(region.label), probabilities, known)
        elif region.source == ZERO_SHOT or (region.source == AREA and is_stuff(known.nouns[probabilities.argmax()])):
            name, names = _freely(probabilities, known)
        else:
            continue
        kin = known.members(
            PERSON if PERSON in nouns_for(name) else class_name(region.label) if region.source == BOX else name
        )
        features = [
            1,
            logit(np.clip(region.score, 0.001, 0.999)),
            evidence[i, kin, 0].max(initial=_UNSEEN),
            np.log(np.exp(evidence[i, kin, 1]).sum() + 1e-4),
            np.log(probabilities[kin].sum() + 1e-4),
            np.log(boxes[i, 2:].prod() + 1e-5),
            evidence[i, kin, 2].max(initial=0),
            is_stuff(name),
            role_of(name) == "part",
        ]
        found.append(Candidate(i, region.source, boxes[i], name, names, np.array(features, float)))
    return _with_rivalry(found)


def _within_class(label: str, probabilities: np.ndarray, known: Knowledge) -> tuple[str, dict[str, float]]:
    """The detector is the better judge of its class. The embeddings only choose among that class's members."""
    members = [i for i in known.members(label) if label != PERSON or known.nouns[i] in PEOPLE]
    names = {label: 1e-9} | {
        known.nouns[i]: float(probabilities[i]) + 1e-9 for i in members if is_object_name(known.nouns[i])
    }
    names = _likeliest(names)
    kinds = (*names, *["child"] * (label == PERSON))
    totals = {kind: sum(names[name] for name in names if kind in nouns_for(name)) for kind in kinds if kind != label}
    return next((kind for kind in totals if totals[kind] >= _NARROWER), label), names


def _freely(probabilities: np.ndarray, known: Knowledge) -> tuple[str, dict[str, float]]:
    best = known.nouns[probabilities.argmax()]
    if PERSON in nouns_for(best):
        return _within_class(PERSON, probabilities, known)
    likely = (i for i in np.argsort(-probabilities)[: 2 * _NAMES] if probabilities[i] > 0)
    weights = {known.nouns[i]: probabilities[i] * (1 if are_akin(best, known.nouns[i]) else _UNRELATED) for i in likely}
    return best, _likeliest(weights)


def _likeliest(weights: Mapping[str, float]) -> dict[str, float]:
    total, order = sum(weights.values()), sorted(weights, key=lambda name: -weights[name])[:_NAMES]
    return {name: round(float(weights[name] / total), 3) for name in order if weights[name] / total >= _LEAST_NAME}


def are_akin(first: str, second: str) -> bool:
    kinds = nouns_for(first), nouns_for(second)
    return first in kinds[1] or second in kinds[0] or PERSON in kinds[0] & kinds[1]


def _kinship(found: Sequence[Candidate]) -> np.ndarray:
    """Return (candidates, candidates): whether their names may be of one thing, as "cup" and "mug" may."""
    return np.array([[_may_be_one(one.name, other.name) for other in found] for one in found], bool)


@lru_cache(maxsize=1 << 16)
def _may_be_one(first: str, second: str) -> bool:
    return are_akin(first, second) or may_be(first, second) or may_be(second, first)


def _with_rivalry(found: list[Candidate]) -> list[Candidate]:
    """Add two features: how far each lies in a surer box of its kind and source, and how far one lies in it."""
    if not found:
        return []
    inside = inside_fractions(np.array([own.box for own in found]))
    sources, own_scores = np.array([own.source for own in found]), np.array([own.features[1] for own in found])
    is_rival = _kinship(found) & (sources[:, None] == sources) & (own_scores[:, None] < own_scores)
    further = np.stack([(inside * is_rival).max(axis=1), (inside.T * is_rival).max(axis=1)], axis=1)
    return [own._replace(features=np.append(own.features, more)) for own, more in zip(found, further, strict=True)]


def calibrated(candidate: Candidate, known: Knowledge) -> float:
    """Return the probability that a box of the default models, or an area, shows a thing of its kind."""
    *weights, labelled = known.tables[f"{candidate.source} scores"]
    # The true graphs label only that fraction of what is there.
    return float(min(expit(candidate.features @ weights) / labelled, 0.995 if labelled == 1 else 0.95))


def distinct_objects(found: Sequence[Candidate], classes: Sequence[str]) -> list[Candidate]:
    """Return one object for each thing, the main subject first.

    One of the detector's `classes` that it did not box itself counts only if it is very likely.
    """

    def is_doubted(one: Candidate) -> bool:
        return one.source != BOX and EVEN <= one.score < _OVERRULING and not nouns_for(one.name).isdisjoint(classes)

    found = [one._replace(score=_BELOW_EVEN) if is_doubted(one) else one for one in found if one.score >= _FAINT]
    found.sort(key=lambda one: -one.score - (one.source == BOX and one.score >= EVEN))
    if not found:
        return []
    boxes, akin = np.array([one.box for one in found]), _kinship(found)
    iou, inside, kept = overlaps(boxes, boxes), inside_fractions(boxes), dict[int, Candidate]()
    for j, one in enumerate(found):
        if is_stuff(one.name) and (i := next((i for i in kept if kept[i].name == one.name), None)) is not None:
            kept[i] = kept[i]._replace(box=_around(kept[i].box, one.box)) if one.score >= EVEN else kept[i]
            continue
        if one.source == BOX:  # Things of one kind do hide each other, and its score says whether this is one more.
            repeats = [akin[i, j] and iou[i, j] > (_SAME_BOX if found[i].source == BOX else _SAME_KIND) for i in kept]
        else:
            nested = np.maximum(inside[j], inside[:, j]) > _INSIDE
            repeats = [iou[i, j] > _SAME_BOX or (akin[i, j] and (iou[i, j] > _SAME_KIND or nested[i])) for i in kept]
        if not any(repeats) and (len(kept) < _MOST or one.score >= EVEN):
            kept[j] = one
    return sorted(kept.values(), key=lambda one: (one.score < EVEN, is_stuff(one.name), -_prominence(one)))


def _around(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    start = np.minimum(first[:2], second[:2])
    return np.concatenate([start, np.maximum(first[:2] + first[2:], second[:2] + second[2:]) - start])


def _prominence(one: Candidate) -> float:
    """A subject is large and central, and is likelier to be alive than what it stands on or wears."""
    off_centre = np.linalg.norm(one.box[:2] + one.box[2:] / 2 - 0.5)
    is_alive = not nouns_for(one.name).isdisjoint((PERSON, "animal"))
    by_kind = 3 if is_alive else 0.5 if role_of(one.name) or "furniture" in nouns_for(one.name) else 1
    return float(one.score**2 * by_kind * np.sqrt(one.box[2:].prod()) * (1 - off_centre))
