"""The linear classifiers that get names and attribute values from embeddings, fitted to true scene graphs.

`nsvqa_photo/knowledge.py` describes the tables that they fill.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import cast

import numpy as np
import torch
from solvers import Weights, as_tensor, cross_entropy, logistic_regression, minimise
from torch import Tensor

from neuro_sym_vqa import SceneGraph, SceneObject
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.words import canonical_value, noun_of
from nsvqa_photo.knowledge import Knowledge, box_features, score_features
from nsvqa_photo.regions import ImageFeatures, Region, as_boxes

MATCH_IOU = 0.4
RIDGES = {"noun_changes": 1.5, "value_changes": 0.15, "places": 0.5, "bias": 1.0}

Matches = Sequence[Sequence[SceneObject]]
"""For each region, the true objects that it overlaps enough."""


def fit_classifiers(
    knowledge: Knowledge, features: Mapping[str, ImageFeatures], scenes: Sequence[SceneGraph], lifts: np.ndarray
) -> None:
    """Add the fitted tables to `knowledge.tables`, which must hold the words' embeddings and counts already.

    `features` has each photograph's by its name. Those without a graph in `scenes` count towards the means.
    """
    tables = cast(dict[str, np.ndarray], knowledge.tables)
    all_embeddings = np.concatenate([image_features.embeddings for image_features in features.values()])
    tables["value_means"] = knowledge.value_similarities(all_embeddings, tables["value_texts"]).mean(axis=0)
    tables["lifts"] = lifts
    regions = [region for scene in scenes for region in features[scene.image].regions]
    embeddings = np.concatenate([features[scene.image].embeddings for scene in scenes])
    matches = []
    for scene in scenes:
        for iou in overlaps(as_boxes(features[scene.image].regions), boxes_of(scene, (1, 1))):
            matches.append([scene.objects[index] for index in np.flatnonzero(iou >= MATCH_IOU)])
    tables |= _fit_names(knowledge, regions, embeddings, matches, all_embeddings.mean(axis=0))
    names = knowledge.name_probabilities(regions, embeddings)
    tables["scores"] = logistic_regression(score_features(regions, names), [*map(bool, matches)])
    tables |= _fit_values(knowledge, embeddings, names, matches)


def _multi_hot(words: Sequence[str], true_words: Sequence[Collection[str]]) -> Tensor:
    """Return (regions, words): whether each of `words` is among a region's true words."""
    indices = {word: index for index, word in enumerate(words)}
    labels = np.zeros((len(true_words), len(words)), bool)
    for row, region_words in zip(labels, true_words, strict=True):
        row[[indices[word] for word in region_words if word in indices]] = True
    return torch.from_numpy(labels)


def _fit_names(
    knowledge: Knowledge, regions: list[Region], embeddings: np.ndarray, matches: Matches, mean_embedding: np.ndarray
) -> dict[str, np.ndarray]:
    """Return the tables of `Knowledge.name_probabilities`.

    Corrections are linear in a noun's text embedding, so that they carry over to nouns that no graph had.
    """
    is_correct = _multi_hot(knowledge.nouns, [{noun_of(thing.name) for thing in things} for things in matches])
    is_labelled = is_correct.any(1).numpy()
    is_correct = is_correct[is_labelled]
    regions = [region for region, is_kept in zip(regions, is_labelled, strict=True) if is_kept]
    inputs = as_tensor(embeddings[is_labelled])
    mean = as_tensor(mean_embedding)
    texts = as_tensor(knowledge.tables["noun_texts"])
    centred_texts = texts - texts.mean(0)
    boxes = as_tensor(box_features(as_boxes(regions)))
    labels = as_tensor(knowledge.label_features(regions))
    # (nouns, 2): how common each noun is, and how similar it is to the mean region.
    noun_features = torch.stack([as_tensor(np.log(knowledge.tables["noun_uses"] + 2)), 100 * texts @ mean], dim=1)
    similarities = 100 * inputs @ texts.T

    def box_weights(weights: Weights) -> Tensor:
        """Return (nouns, 4). The first box feature is the constant, so its column takes each noun's bias."""
        by_text = centred_texts @ weights["places"]
        bias = noun_features @ weights["general"] + weights["bias"]
        return by_text + torch.nn.functional.pad(bias[:, None], (0, 3))

    def loss(weights: Weights) -> Tensor:
        logits = (1 + weights["scale"]) * similarities + boxes @ box_weights(weights).T + labels @ weights["labels"]
        logits = logits + (inputs - mean) @ weights["noun_changes"] @ centred_texts.T * 10
        return cross_entropy(logits, is_correct) + sum(
            RIDGES[name] * weights[name].square().sum() for name in weights if name in RIDGES
        )

    width = texts.shape[1]
    fitted = minimise(
        loss, scale=1, general=2, labels=3, bias=len(texts), places=(width, 4), noun_changes=(width, width)
    )
    corrections = 10 * centred_texts @ fitted["noun_changes"].T
    noun_box_weights = box_weights(fitted)
    # The plugin does not centre its embeddings, so the centring moves into the bias.
    noun_box_weights[:, 0] -= corrections @ mean
    noun_box_weights[:, 0] -= noun_box_weights[:, 0].mean()
    tables = {
        "noun_scale": 100 * (1 + fitted["scale"]),
        "noun_changes": corrections,
        "noun_places": noun_box_weights,
        "labels": fitted["labels"],
    }
    return {name: table.numpy() for name, table in tables.items()}


def _fit_values(
    knowledge: Knowledge, embeddings: np.ndarray, names: np.ndarray, matches: Matches
) -> dict[str, np.ndarray]:
    """Return the tables of `Knowledge.value_probabilities`. `names` has the probabilities (regions, nouns)."""
    tables = knowledge.tables
    true_values = [
        {canonical_value(value) for thing in things for value in thing.values("attribute")} for things in matches
    ]
    is_correct = _multi_hot(knowledge.values, true_values)
    is_labelled = is_correct.any(1).numpy()
    is_correct = is_correct[is_labelled]
    mean = as_tensor(embeddings.mean(axis=0))
    inputs = as_tensor(embeddings[is_labelled])
    similarities = as_tensor(
        knowledge.value_similarities(embeddings[is_labelled], tables["value_texts"]) - tables["value_means"]
    )
    lifts = as_tensor(names[is_labelled] @ tables["lifts"])
    log_frequencies = as_tensor(np.log(tables["value_uses"] + 1)).expand_as(similarities)
    features = torch.stack([100 * similarities, lifts, log_frequencies], dim=-1)

    def loss(weights: Weights) -> Tensor:
        logits = features @ weights["linear"] + (inputs - mean) @ weights["changes"].T
        ridge = RIDGES["value_changes"] * weights["changes"].square().sum()
        groups = knowledge.value_groups.values()
        return sum(cross_entropy(logits[:, group], is_correct[:, group]) for group in groups) + ridge

    fitted = minimise(loss, linear=3, changes=tables["value_texts"].shape)
    value_weights = fitted["linear"].numpy() * (100, 1, 1)
    # The plugin does not centre its embeddings, so the centring moves into the means.
    value_means = tables["value_means"].copy()
    value_means += (fitted["changes"] @ mean).numpy() / value_weights[0]
    return {"value_weights": value_weights, "value_changes": fitted["changes"].numpy(), "value_means": value_means}
