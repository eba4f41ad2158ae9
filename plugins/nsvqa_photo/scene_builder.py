"""From a picture's features to its scene graph. Nothing here needs torch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from neuro_sym_vqa import Box, SceneGraph, SceneObject
from neuro_sym_vqa.toolkit.english import PERSON, nouns_for
from neuro_sym_vqa.toolkit.programs import DEFAULT_THRESHOLD
from nsvqa_photo import whole_picture
from nsvqa_photo.colors import basic_color_index
from nsvqa_photo.knowledge import Knowledge
from nsvqa_photo.objects import Candidate, build_candidates, merge_candidates
from nsvqa_photo.regions import ImageFeatures, as_boxes
from nsvqa_photo.relations import RELATIONS, relation_probabilities

ATTRIBUTES = {"color": 0.0, "material": 0.6}
"""The attributes that a scene states, each with the probability that its best value needs for that."""

# Anything less probable is not stored.
_MIN_VALUE_PROBABILITY = 0.03
_MIN_RELATION_PROBABILITY = 0.05


def find_objects(
    image_features: ImageFeatures, knowledge: Knowledge, score: Callable[[Candidate], float], classes: Sequence[str]
) -> list[Candidate]:
    """Return the picture's distinct objects, scored by `score`. `classes` are those that the detector finds all of."""
    candidates = build_candidates(image_features, knowledge)
    return merge_candidates([candidate._replace(score=score(candidate)) for candidate in candidates], classes)


def regions_as_objects(image_features: ImageFeatures, knowledge: Knowledge) -> list[Candidate]:
    """Return every region as an object, best first. Work that a browser kept names objects by their order here."""
    regions = image_features.regions
    names = knowledge.name_probabilities(regions, image_features.embeddings)
    scores = knowledge.region_scores(regions, names)
    boxes = as_boxes(regions)
    objects = []
    for index in np.argsort(-scores, kind="stable").tolist():
        name = knowledge.nouns[names[index].argmax()]
        score = float(scores[index])
        objects.append(Candidate(index, regions[index].source, boxes[index], name, {name: 1.0}, np.zeros(0), score))
    return objects


def value_features(
    attribute: str, image_features: ImageFeatures, objects: Sequence[Candidate], knowledge: Knowledge
) -> np.ndarray:
    """Return (objects, values, features) for one attribute's values.

    The features are the value's log probability by the embedding and its log frequency. A colour also has the log
    fraction of the pixels that have it.
    """
    regions = [thing.region for thing in objects]
    group = knowledge.value_groups[attribute]
    names = knowledge.name_matrix([thing.names for thing in objects])
    probabilities = knowledge.value_probabilities(image_features.embeddings[regions], names)[:, group]
    log_frequencies = np.log(knowledge.tables["value_uses"][group] + 1)
    features = [np.log(probabilities + 1e-9), np.broadcast_to(log_frequencies, probabilities.shape)]
    if attribute == "color":
        basic_colors = [basic_color_index(knowledge.values[index]) for index in group]
        features.append(image_features.colors[regions][:, basic_colors])
    return np.stack(features, axis=-1)


def assemble_scene(
    image: str, image_features: ImageFeatures, objects: Sequence[Candidate], knowledge: Knowledge, model: str
) -> SceneGraph:
    """Return the scene of these objects, with their attributes and relations. `model` is the one that embedded them."""
    embedding = image_features.picture_embedding
    picture_probabilities = whole_picture.classify_picture(embedding, knowledge.tables["picture_texts"])
    scene = SceneGraph(
        image=image,
        objects=(),
        relations=dict.fromkeys(RELATIONS, ()),
        image_size=image_features.size,
        properties=whole_picture.probable_values(picture_probabilities),
        probabilities=picture_probabilities,
        embedding=_round_embedding(embedding),
        embedded_by=model,
    )
    if not objects:
        return scene
    boxes = np.array([thing.box for thing in objects])
    names = knowledge.name_matrix([thing.names for thing in objects])
    are_shown = np.array([thing.score >= DEFAULT_THRESHOLD for thing in objects])
    pair_probabilities = relation_probabilities(boxes, names, are_shown, knowledge).round(2)
    # A scene lists, for each relation and each object, the subjects that are so related to it.
    subjects, probabilities = {}, {}
    for relation, rows in zip(RELATIONS, pair_probabilities.transpose(2, 1, 0), strict=True):
        subjects[relation] = tuple(tuple(np.flatnonzero(row >= _MIN_RELATION_PROBABILITY).tolist()) for row in rows)
        probabilities[relation] = tuple(tuple(row[row >= _MIN_RELATION_PROBABILITY].tolist()) for row in rows)
    attributes = _attribute_probabilities(image_features, objects, knowledge)
    scene_objects = tuple(
        _build_object(thing, values, image_features) for thing, values in zip(objects, attributes, strict=True)
    )
    return replace(scene, objects=scene_objects, relations=subjects, relation_probabilities=probabilities)


def _attribute_probabilities(
    image_features: ImageFeatures, objects: Sequence[Candidate], knowledge: Knowledge
) -> list[dict[str, dict[str, float]]]:
    """Return, for each object, each attribute's likely values with their probabilities, the likeliest first."""
    by_object: list[dict[str, dict[str, float]]] = [{} for _ in objects]
    for attribute in ATTRIBUTES:
        logits = value_features(attribute, image_features, objects, knowledge) @ knowledge.tables[attribute]
        words = [knowledge.values[index] for index in knowledge.value_groups[attribute]]
        for attributes, row in zip(by_object, softmax(logits, axis=1).tolist(), strict=True):
            ranked = sorted(zip(row, words, strict=True), reverse=True)
            attributes[attribute] = {
                word: round(probability, 3) for probability, word in ranked if probability >= _MIN_VALUE_PROBABILITY
            }
    return by_object


def _build_object(
    candidate: Candidate, attributes: Mapping[str, Mapping[str, float]], image_features: ImageFeatures
) -> SceneObject:
    """Return the scene's object, with the attributes whose best value is probable enough."""
    if PERSON in nouns_for(candidate.name):  # A person's box has the colour of their clothes.
        attributes = {}
    stated = {
        name: values for name, values in attributes.items() if values and max(values.values()) >= ATTRIBUTES[name]
    }
    width, height = image_features.size
    return SceneObject(
        name=candidate.name,
        properties={attribute: next(iter(values)) for attribute, values in stated.items()},
        box=Box(*(candidate.box * (width, height, width, height)).round(1).tolist()),
        score=np.floor(1000 * candidate.score).item() / 1000,
        probabilities={"name": candidate.names, **stated},
        embedding=_round_embedding(image_features.embeddings[candidate.region]),
    )


def _round_embedding(embedding: np.ndarray) -> tuple[float, ...]:
    return tuple(embedding.astype(float).round(3).tolist())
