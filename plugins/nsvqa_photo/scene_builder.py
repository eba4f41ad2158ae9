"""From what the models saw to a scene graph. It needs no torch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from neuro_sym_vqa import Box, SceneGraph, SceneObject
from neuro_sym_vqa.toolkit.english import PERSON, nouns_for
from neuro_sym_vqa.toolkit.programs import EVEN
from nsvqa_photo import whole_picture
from nsvqa_photo.colors import basic_color
from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.objects import Candidate, candidates, distinct_objects
from nsvqa_photo.regions import Sight, as_boxes
from nsvqa_photo.relations import RELATIONS, link_probabilities

ATTRIBUTES = {"color": 0.0, "material": 0.6}
"""Those that a scene states, each where its likeliest value has this probability."""

_LEAST_VALUE, _LEAST_LINK = 0.03, 0.05


def objects_in(
    sight: Sight, known: Knowledge, score: Callable[[Candidate], float], classes: Sequence[str]
) -> list[Candidate]:
    return distinct_objects([own._replace(score=score(own)) for own in candidates(sight, known)], classes)


def regions_in(sight: Sight, known: Knowledge) -> list[Candidate]:
    """Return every region as an object. Work that a browser kept names objects by their places in this list."""
    names = known.names(sight.regions, sight.embeddings)
    scores, boxes = known.scores(sight.regions, names), as_boxes(sight.regions)
    best = [known.nouns[row.argmax()] for row in names]
    return [
        Candidate(i, sight.regions[i].source, boxes[i], best[i], {best[i]: 1.0}, np.zeros(0), float(scores[i]))
        for i in np.argsort(-scores, kind="stable").tolist()
    ]


def value_features(attribute: str, sight: Sight, found: Sequence[Candidate], known: Knowledge) -> np.ndarray:
    """Return (objects, values, features): each value's log probability by the embedding, its use, and its pixels."""
    regions, rows = [own.region for own in found], known.groups[attribute]
    values = known.attributes(sight.embeddings[regions], known.as_rows([own.names for own in found]))[:, rows]
    features = [np.log(values + 1e-9), np.broadcast_to(np.log(known.tables["value_uses"][rows] + 1), values.shape)]
    if attribute == "color":
        features.append(sight.colors[regions][:, [basic_color(known.values[row]) for row in rows]])
    return np.stack(features, axis=-1)


def described(image: str, sight: Sight, found: Sequence[Candidate], known: Knowledge, model: str) -> SceneGraph:
    """Return the scene of these objects. `model` is the one that embedded them."""
    of_picture = whole_picture.probabilities_of(sight.whole, known.tables["picture_texts"])
    scene = SceneGraph(
        image=image,
        objects=(),
        relations=dict.fromkeys(RELATIONS, ()),
        image_size=sight.size,
        properties=whole_picture.stated(of_picture),
        probabilities=of_picture,
        embedding=_rounded(sight.whole),
        embedded_by=model,
    )
    if not found:
        return scene
    boxes, names = np.array([own.box for own in found]), known.as_rows([own.names for own in found])
    links = link_probabilities(boxes, names, np.array([own.score >= EVEN for own in found]), known).round(2)
    by_target = dict(zip(RELATIONS, links.transpose(2, 1, 0), strict=True))
    return replace(
        scene,
        objects=tuple(_object(*own, sight) for own in zip(found, _values(sight, found, known), strict=True)),
        relations={
            name: tuple(tuple(np.flatnonzero(row >= _LEAST_LINK).tolist()) for row in rows)
            for name, rows in by_target.items()
        },
        relation_probabilities={
            name: tuple(tuple(row[row >= _LEAST_LINK].tolist()) for row in rows) for name, rows in by_target.items()
        },
    )


def _values(sight: Sight, found: Sequence[Candidate], known: Knowledge) -> list[dict[str, dict[str, float]]]:
    """Return, for each object, each attribute's likely values with their probabilities, the likeliest first."""
    values: list[dict[str, dict[str, float]]] = [{} for _ in found]
    for attribute in ATTRIBUTES:
        logits = value_features(attribute, sight, found, known) @ known.tables[attribute]
        words = [known.values[row] for row in known.groups[attribute]]
        for own, row in zip(values, softmax(logits, axis=1).tolist(), strict=True):
            likely = sorted(zip(row, words, strict=True), reverse=True)
            own[attribute] = {
                word: round(probability, 3) for probability, word in likely if probability >= _LEAST_VALUE
            }
    return values


def _object(found: Candidate, values: Mapping[str, Mapping[str, float]], sight: Sight) -> SceneObject:
    if PERSON in nouns_for(found.name):  # A person's box has the colour of their clothes.
        values = {}
    values = {name: own for name, own in values.items() if own and max(own.values()) >= ATTRIBUTES[name]}
    return SceneObject(
        name=found.name,
        properties={attribute: next(iter(own)) for attribute, own in values.items()},
        box=Box(*(found.box * (sight.size * 2)).round(1).tolist()),
        score=np.floor(1000 * found.score).item() / 1000,
        probabilities={"name": found.names, **values},
        embedding=_rounded(sight.embeddings[found.region]),
    )


def _rounded(embedding: np.ndarray) -> tuple[float, ...]:
    return tuple(embedding.astype(float).round(3).tolist())
