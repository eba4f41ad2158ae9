"""From regions to distinct objects, each with its names and the probability that it is there.

`build_candidates` names each region and lists its features, `calibrated_score` turns those into a probability, and
`merge_candidates` keeps one candidate for each object.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from neuro_sym_vqa.toolkit.english import PEOPLE, PERSON, is_object_name, may_be, nouns_for, role_of
from neuro_sym_vqa.toolkit.programs import DEFAULT_THRESHOLD
from neuro_sym_vqa.toolkit.scenes import overlaps
from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.names import class_name, is_stuff
from nsvqa_photo.regions import AREA, BOX, ZERO_SHOT, ImageFeatures, as_boxes, inside_fractions

MIN_BOX_SCORE = 0.1
"""The score below which a detector's box never becomes an object."""

_MAX_NAMES = 6  # of one object
_MIN_NAME_PROBABILITY = 0.02
_SUBCLASS_PROBABILITY = 0.6  # from which a class gives way to one of its members, as "person" does to "man"
_UNRELATED_WEIGHT = 0.25  # of a name of another kind, given that the most probable is of the right kind
_NO_LOGIT = -9.0  # the logit of a noun in a box that the zero-shot model did not propose
_MIN_SCORE = 0.03  # of a candidate that is kept
_MAX_OBJECTS = 48  # beyond which only candidates with a score of a half or more are kept
_DOUBTED_SCORE = 0.45  # just below a half
_OVERRULING_SCORE = 0.85  # from which a class counts although its own detector did not box it
_SAME_KIND_IOU = 0.5
_SAME_BOX_IOU = 0.85
_NESTED_FRACTION = 0.8  # of the smaller box


class Candidate(NamedTuple):
    """A region that may be an object."""

    region: int
    """Its index in `ImageFeatures.regions`."""
    source: str
    box: np.ndarray
    """x, y, width and height, as fractions of the picture's sides."""
    name: str
    names: Mapping[str, float]
    """The probability of each name, given that the object is there."""
    features: np.ndarray
    """The inputs of `calibrated_score`."""
    score: float = 0
    """The probability that the object is there."""

    @property
    def source_logit(self) -> float:
        """The logit of the score that the region's source gave it."""
        return float(self.features[1])


def name_features(image_features: ImageFeatures, knowledge: Knowledge) -> np.ndarray:
    """Return (regions, nouns, 3): the zero-shot model's logit, the embedding's log probability, and the log frequency.

    A region takes the logits of the zero-shot box that it overlaps most, if they overlap enough.
    """
    regions = image_features.regions
    boxes = as_boxes(regions)
    proposed = [index for index, region in enumerate(regions) if region.source == ZERO_SHOT]
    logits = np.full((len(boxes), len(knowledge.nouns)), _NO_LOGIT, np.float32)
    if proposed:
        for row, iou in zip(logits, overlaps(boxes, boxes[proposed]), strict=True):
            if iou.max() > _SAME_KIND_IOU:
                row[:] = regions[proposed[iou.argmax()]].logits
    unlabelled = [region._replace(label="") for region in regions]
    by_embedding = np.log(knowledge.name_probabilities(unlabelled, image_features.embeddings) + 1e-9)
    return np.stack(np.broadcast_arrays(logits, by_embedding, np.log(knowledge.tables["noun_uses"] + 2)), axis=-1)


def build_candidates(image_features: ImageFeatures, knowledge: Knowledge) -> list[Candidate]:
    """Return the regions that may be objects, each with its names and the features of its score."""
    evidence = name_features(image_features, knowledge)
    boxes = as_boxes(image_features.regions)
    is_allowed = np.array([*map(is_object_name, knowledge.nouns)])
    candidates = []
    for index, region in enumerate(image_features.regions):
        zero_shot_logits, embedding_log_probabilities, log_frequencies = evidence[index].T
        has_zero_shot_box = zero_shot_logits.max() > _NO_LOGIT
        logits = evidence[index] @ knowledge.tables["naming"] if has_zero_shot_box else embedding_log_probabilities
        probabilities = softmax(np.where(is_allowed, logits, -np.inf))
        is_stuff_area = region.source == AREA and is_stuff(knowledge.nouns[probabilities.argmax()])
        if region.source == BOX and region.score >= MIN_BOX_SCORE:
            name, names = _name_within_class(class_name(region.label), probabilities, knowledge)
        elif region.source == ZERO_SHOT or is_stuff_area:
            name, names = _name_freely(probabilities, knowledge)
        else:
            continue
        if PERSON in nouns_for(name):
            kind = PERSON
        elif region.source == BOX:
            kind = class_name(region.label)
        else:
            kind = name
        members = knowledge.indices_of_kind(kind)
        features = [
            1,
            logit(np.clip(region.score, 0.001, 0.999)),
            zero_shot_logits[members].max(initial=_NO_LOGIT),
            np.log(np.exp(embedding_log_probabilities[members]).sum() + 1e-4),
            np.log(probabilities[members].sum() + 1e-4),
            np.log(boxes[index, 2:].prod() + 1e-5),
            log_frequencies[members].max(initial=0),
            is_stuff(name),
            role_of(name) == "part",
        ]
        candidates.append(Candidate(index, region.source, boxes[index], name, names, np.array(features, float)))
    return _add_overlap_features(candidates)


def _name_within_class(label: str, probabilities: np.ndarray, knowledge: Knowledge) -> tuple[str, dict[str, float]]:
    """Return the name of a box of the class `label`, and its probable names.

    The detector is the better judge of its class. The embeddings only choose among that class's members.
    """
    weights = {label: 1e-9}
    for index in knowledge.indices_of_kind(label):
        noun = knowledge.nouns[index]
        if (label != PERSON or noun in PEOPLE) and is_object_name(noun):
            weights[noun] = float(probabilities[index]) + 1e-9
    names = _top_names(weights)
    for kind in [*names, "child"] if label == PERSON else names:
        if kind != label and sum(names[name] for name in names if kind in nouns_for(name)) >= _SUBCLASS_PROBABILITY:
            return kind, names
    return label, names


def _name_freely(probabilities: np.ndarray, knowledge: Knowledge) -> tuple[str, dict[str, float]]:
    """Return the name of a region that has no class, and its probable names."""
    best = knowledge.nouns[probabilities.argmax()]
    if PERSON in nouns_for(best):
        return _name_within_class(PERSON, probabilities, knowledge)
    weights = {}
    for index in np.argsort(-probabilities)[: 2 * _MAX_NAMES]:
        noun = knowledge.nouns[index]
        if probabilities[index] > 0:
            weights[noun] = probabilities[index] * (1 if are_same_kind(best, noun) else _UNRELATED_WEIGHT)
    return best, _top_names(weights)


def _top_names(weights: Mapping[str, float]) -> dict[str, float]:
    """Normalise the weights, and return the most probable names, best first."""
    total = sum(weights.values())
    best = sorted(weights, key=lambda name: -weights[name])[:_MAX_NAMES]
    return {
        name: round(float(weights[name] / total), 3) for name in best if weights[name] / total >= _MIN_NAME_PROBABILITY
    }


def are_same_kind(first: str, second: str) -> bool:
    """Return whether one noun is a kind of the other, or both are people."""
    first_kinds, second_kinds = nouns_for(first), nouns_for(second)
    return first in second_kinds or second in first_kinds or PERSON in first_kinds & second_kinds


def _compatibility_matrix(candidates: Sequence[Candidate]) -> np.ndarray:
    """Return (candidates, candidates): whether their names may be of one thing, as "cup" and "mug" may."""
    names = [candidate.name for candidate in candidates]
    return np.array([[_are_compatible(first, second) for second in names] for first in names], bool)


@lru_cache(maxsize=1 << 16)
def _are_compatible(first: str, second: str) -> bool:
    return are_same_kind(first, second) or may_be(first, second) or may_be(second, first)


def _add_overlap_features(candidates: list[Candidate]) -> list[Candidate]:
    """Add two features: how much of each box lies in a rival, and how much of a rival lies in it.

    A rival is a box of the same source with a compatible name and a higher score.
    """
    if not candidates:
        return []
    inside = inside_fractions(np.array([candidate.box for candidate in candidates]))
    sources = np.array([candidate.source for candidate in candidates])
    logits = np.array([candidate.source_logit for candidate in candidates])
    is_rival = _compatibility_matrix(candidates) & (sources[:, None] == sources) & (logits[:, None] < logits)
    overlap_features = np.stack([(inside * is_rival).max(axis=1), (inside.T * is_rival).max(axis=1)], axis=1)
    return [
        candidate._replace(features=np.append(candidate.features, row))
        for candidate, row in zip(candidates, overlap_features, strict=True)
    ]


def calibrated_score(candidate: Candidate, knowledge: Knowledge) -> float:
    """Return the probability that a box of the default models, or an area, shows a thing of its kind."""
    *weights, labelled_fraction = knowledge.tables[f"{candidate.source} scores"]
    # The true graphs label only that fraction of what is there.
    ceiling = 0.995 if labelled_fraction == 1 else 0.95
    return float(min(expit(candidate.features @ weights) / labelled_fraction, ceiling))


def merge_candidates(candidates: Sequence[Candidate], classes: Sequence[str]) -> list[Candidate]:
    """Return one candidate for each object, with the main subject first.

    One of the detector's `classes` that it did not box itself counts only if it is very likely. All stuff of one name
    becomes one object.
    """
    ranked = _rank_candidates(candidates, classes)
    if not ranked:
        return []
    boxes = np.array([candidate.box for candidate in ranked])
    is_compatible = _compatibility_matrix(ranked)
    iou = overlaps(boxes, boxes)
    inside = inside_fractions(boxes)

    def is_duplicate(better: int, index: int) -> bool:
        overlap = iou[better, index]
        if ranked[index].source == BOX:
            # Things of one kind do hide each other, and a box's score says whether it is one more.
            limit = _SAME_BOX_IOU if ranked[better].source == BOX else _SAME_KIND_IOU
            return bool(is_compatible[better, index] and overlap > limit)
        is_nested = inside[index, better] > _NESTED_FRACTION or inside[better, index] > _NESTED_FRACTION
        is_close = overlap > _SAME_KIND_IOU or is_nested
        return bool(overlap > _SAME_BOX_IOU or (is_compatible[better, index] and is_close))

    kept: dict[int, Candidate] = {}
    for index, candidate in enumerate(ranked):
        same_stuff = [other for other in kept if kept[other].name == candidate.name] if is_stuff(candidate.name) else []
        if same_stuff:
            if candidate.score >= DEFAULT_THRESHOLD:
                piece = kept[same_stuff[0]]
                kept[same_stuff[0]] = piece._replace(box=_enclosing_box(piece.box, candidate.box))
            continue
        has_room = len(kept) < _MAX_OBJECTS or candidate.score >= DEFAULT_THRESHOLD
        if has_room and not any(is_duplicate(better, index) for better in kept):
            kept[index] = candidate
    return sorted(
        kept.values(), key=lambda thing: (thing.score < DEFAULT_THRESHOLD, is_stuff(thing.name), -_prominence(thing))
    )


def _rank_candidates(candidates: Sequence[Candidate], classes: Sequence[str]) -> list[Candidate]:
    """Return the candidates by falling score, but with a detector's probable boxes before all others.

    Very faint ones are dropped, and one of `classes` that the detector missed is demoted unless it is very likely.
    """
    ranked = []
    for candidate in candidates:
        is_only_probable = candidate.source != BOX and DEFAULT_THRESHOLD <= candidate.score < _OVERRULING_SCORE
        if is_only_probable and not nouns_for(candidate.name).isdisjoint(classes):
            ranked.append(candidate._replace(score=_DOUBTED_SCORE))
        elif candidate.score >= _MIN_SCORE:
            ranked.append(candidate)

    def priority(candidate: Candidate) -> float:
        is_probable_box = candidate.source == BOX and candidate.score >= DEFAULT_THRESHOLD
        return candidate.score + 1 if is_probable_box else candidate.score

    return sorted(ranked, key=lambda candidate: -priority(candidate))


def _enclosing_box(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    start = np.minimum(first[:2], second[:2])
    return np.concatenate([start, np.maximum(first[:2] + first[2:], second[:2] + second[2:]) - start])


def _prominence(candidate: Candidate) -> float:
    """Return how much an object seems to be the picture's subject.

    A subject is large and central, and is likelier to be alive than what it stands on or wears.
    """
    box = candidate.box
    off_centre = np.linalg.norm(box[:2] + box[2:] / 2 - 0.5)
    kinds = nouns_for(candidate.name)
    if not kinds.isdisjoint((PERSON, "animal")):
        kind_weight = 3.0
    elif role_of(candidate.name) or "furniture" in kinds:
        kind_weight = 0.5
    else:
        kind_weight = 1.0
    return float(candidate.score**2 * kind_weight * np.sqrt(box[2:].prod()) * (1 - off_centre))
