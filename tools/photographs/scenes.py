"""Calibrate the probabilities of a scene's facts, and write the photo plugin's calibration.safetensors.

    python tools/photographs/scenes.py GQA LOGIC_FORMS COCO WORK

GQA has val's graphs, and COCO has a train split. LOGIC_FORMS and WORK are as for embeddings.py, which must run first.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import counts
import numpy as np
import torch
import truth
from feature_cache import FeatureCache, encoder, save_tables
from scipy.special import expit
from solvers import Weights, as_tensor, cross_entropy, logistic_regression, minimise

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.everyday_names import is_object_name
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.words import noun_of, nouns_for, role_of
from nsvqa_photo import whole_picture
from nsvqa_photo.knowledge import CALIBRATION_FILE, KNOWLEDGE_FILE, Knowledge, read_tables
from nsvqa_photo.objects import Candidate, build_candidates, calibrated_score, name_features
from nsvqa_photo.regions import AREA, BOX, ZERO_SHOT, ImageFeatures, as_boxes
from nsvqa_photo.relations import KINDS, RELATIONS, pair_features
from nsvqa_photo.scene_builder import ATTRIBUTES, value_features
from nsvqa_photo.settings import CLASS_DETECTOR
from nsvqa_transformers.models import read_classes

EMBEDDING_WEIGHT = 0.85  # of the embedding's log probability of a colour or a material
WORN = {"clothing", "glasses", "watch", "backpack", "necklace", "bracelet", "mask", "goggles"}
FIXED = {"tree", "bush", "building", "fence", "pole"}
MIN_LABELLED_FRACTION = 0.1  # of a relation's true pairs
# The fraction of a relation's labelled pairs that are not taken as sure. It is lower where boxes leave little doubt.
UNSURE_FRACTION = 0.6
UNSURE_FRACTIONS = {"of": 0.3, "wearing": 0.3}

Picture = tuple[vqa.SceneGraph, ImageFeatures]
"""A picture's true scene and its features."""


class Match(NamedTuple):
    """A candidate, its picture's features, and the true object that it shows, if any."""

    candidate: Candidate
    image_features: ImageFeatures
    true_object: vqa.SceneObject | None


def fit_naming(pictures: Sequence[Picture], knowledge: Knowledge) -> np.ndarray:
    """Return the weights of the three `name_features`, fitted on the zero-shot boxes that match a true object."""
    is_allowed = np.array([*map(is_object_name, knowledge.nouns)])
    rows, labels = [], []
    for scene, image_features in pictures:
        regions = image_features.regions
        ious = overlaps(as_boxes(regions), boxes_of(scene, (1, 1)))
        for region, features, iou in zip(regions, name_features(image_features, knowledge), ious, strict=True):
            true_names = {scene.objects[index].name: 1 for index in np.flatnonzero(iou >= truth.MATCH_IOU)}
            true_nouns = knowledge.name_matrix([true_names])[0] * is_allowed
            if region.source == ZERO_SHOT and true_nouns.any():
                rows.append(features[is_allowed])
                labels.append(true_nouns[is_allowed] > 0)
    inputs = as_tensor(rows)
    is_correct = torch.from_numpy(np.array(labels))
    return minimise(lambda weights: cross_entropy(inputs @ weights["linear"], is_correct), linear=3)["linear"].numpy()


def match_candidates(pictures: Sequence[Picture], source: str, knowledge: Knowledge) -> list[Match]:
    """Return the candidates of one source, each with its true object."""
    matches = []
    for scene, image_features in pictures:
        candidates = [
            candidate for candidate in build_candidates(image_features, knowledge) if candidate.source == source
        ]
        boxes = np.array([candidate.box for candidate in candidates]).reshape(-1, 4)
        names = [candidate.name for candidate in candidates]
        scores = [candidate.source_logit for candidate in candidates]
        for candidate, index in zip(candidates, truth.match_objects(scene, boxes, names, scores), strict=True):
            matches.append(Match(candidate, image_features, None if index is None else scene.objects[index]))
    return matches


def fit_score_weights(matches: Sequence[Match]) -> np.ndarray:
    """Return the weights that predict from a candidate's features whether it has a true object."""
    features = [match.candidate.features for match in matches]
    return logistic_regression(features, [match.true_object is not None for match in matches])


def fit_value_weights(attribute: str, matches: Sequence[Match], knowledge: Knowledge) -> np.ndarray:
    """Return the weights of an attribute's `value_features`.

    The embedding's weight is not fitted, since its classifier learnt from these graphs and is overconfident on them.
    """
    words = [knowledge.values[index] for index in knowledge.value_groups[attribute]]
    rows, labels = [], []
    for candidate, image_features, true_object in matches:
        if true_object and (values := truth.true_values(true_object, words)):
            rows.append(value_features(attribute, image_features, [candidate], knowledge)[0])
            labels.append([word in values for word in words])
    features = as_tensor(rows)
    is_correct = torch.tensor(labels)

    def loss(weights: Weights) -> torch.Tensor:
        logits = EMBEDDING_WEIGHT * features[..., 0] + features[..., 1:] @ weights["linear"]
        return cross_entropy(logits, is_correct) + 0.3 * weights["linear"].square().sum()

    return np.append(EMBEDDING_WEIGHT, minimise(loss, linear=features.shape[-1] - 1)["linear"])


def kind_row(noun: str) -> list[bool]:
    """Return whether the noun is of each of `KINDS`."""
    kinds = nouns_for(noun)
    role: str | None
    if kinds & WORN:
        role = "worn"
    elif kinds & FIXED:
        role = "fixed"
    else:
        role = role_of(noun)
    return [kind in kinds or kind == role for kind in KINDS]


def relation_count_tables(
    names: Counter[str], facts: Counter[counts.Fact], knowledge: Knowledge
) -> dict[str, np.ndarray]:
    """Return the tables of how often questions have each noun at either end of each relation, and at both ends."""
    indices = knowledge.noun_indices
    relation_facts = [(fact, count) for fact, count in facts.items() if len(fact) == 3 and fact[1] in RELATIONS]
    noun_counts = np.array(
        [sum(count for name, count in names.items() if noun_of(name) == noun) for noun in knowledge.nouns]
    )
    tables = {}
    for table, end in (("as subject", 0), ("as object", 2)):
        end_counts = np.zeros((len(knowledge.nouns), len(RELATIONS)))
        for fact, count in relation_facts:
            if fact[end] in indices:
                end_counts[indices[fact[end]], RELATIONS.index(fact[1])] += count
        tables[table] = np.log((end_counts + 0.5) / (noun_counts[:, None] + 20)) + 4
    triples: Counter[tuple[int, int, int]] = Counter()
    for fact, count in relation_facts:
        subject, target = ("person" if "person" in nouns_for(noun) else noun for noun in (fact[0], fact[2]))
        if subject in indices and target in indices:
            triples[RELATIONS.index(fact[1]), indices[subject], indices[target]] += count
    tables["triples"] = np.array([[*triple, count] for triple, count in sorted(triples.items())], np.float32)
    return tables


def fit_relation_weights(pictures: Sequence[Picture], knowledge: Knowledge) -> np.ndarray:
    """Return a row for each relation: its weights, and the fraction of its true pairs that annotators write down."""
    features: dict[str, list[np.ndarray]] = {relation: [] for relation in RELATIONS}
    labels: dict[str, list[bool]] = {relation: [] for relation in RELATIONS}
    for scene, _ in pictures:
        names = knowledge.name_matrix([{thing.name: 1} for thing in scene.objects])
        true_relations = truth.true_relations(scene)
        scene_features, possible = pair_features(np.array(boxes_of(scene, (1, 1))), names, knowledge)
        for subject, target, index in np.argwhere(possible).tolist():
            relation = RELATIONS[index]
            features[relation].append(scene_features[subject, target, index])
            labels[relation].append((subject, relation, target) in true_relations)
    rows = []
    for relation in RELATIONS:
        inputs = np.array(features[relation])
        is_labelled = np.array(labels[relation])
        weights = logistic_regression(inputs, is_labelled)
        # The likeliest of the labelled pairs are taken to be sure (Elkan and Noto, 2008).
        quantile = UNSURE_FRACTIONS.get(relation, UNSURE_FRACTION)
        labelled_fraction = np.quantile(expit(inputs[is_labelled] @ weights), quantile)
        rows.append([*weights, max(MIN_LABELLED_FRACTION, labelled_fraction)])
    return np.array(rows)


def main(gqa_root: str, logic_forms: str, coco_root: str, work: str) -> None:
    """Fit the tables and write them. Each step uses the tables that those before it have added."""
    gqa = vqa.Dataset(gqa_root, "val")
    coco = vqa.Dataset(coco_root, "train")
    earlier_tables, (nouns, values) = read_tables(KNOWLEDGE_FILE)
    classes = [label for label in read_classes(CLASS_DETECTOR) or () if label in coco.vocabulary.names]
    tables = dict(earlier_tables)
    knowledge = Knowledge(nouns, values, classes, tables)
    cache = FeatureCache(work, knowledge)
    tables["zero_shot_texts"] = cache.get_or_compute("zero-shot texts", lambda: cache.zero_shot.texts)
    tables["picture_texts"] = encoder.encode_texts(whole_picture.TEXTS)
    gqa_pictures = [(scene, cache.image_features(gqa.images[scene.image])) for scene in gqa.scenes.values()]
    coco_pictures = [(scene, cache.image_features(coco.images[scene.image])) for scene in coco.scenes.values()]

    tables["naming"] = fit_naming(gqa_pictures, knowledge)
    by_source = {source: match_candidates(gqa_pictures, source, knowledge) for source in (BOX, ZERO_SHOT, AREA)}
    tables[f"{BOX} scores"] = np.append(fit_score_weights(match_candidates(coco_pictures, BOX, knowledge)), 1)
    # COCO's labels are complete and GQA's are not. DETR's boxes, once calibrated on COCO, show how many GQA leaves out.
    expected = sum(calibrated_score(match.candidate, knowledge) for match in by_source[BOX])
    labelled_fraction = sum(match.true_object is not None for match in by_source[BOX]) / expected
    for source in (ZERO_SHOT, AREA):
        tables[f"{source} scores"] = np.append(fit_score_weights(by_source[source]), labelled_fraction)
    all_matches = [match for matches in by_source.values() for match in matches]
    for attribute in ATTRIBUTES:
        tables[attribute] = fit_value_weights(attribute, all_matches, knowledge)

    names, facts = cache.get_or_compute(
        "forms", lambda: counts.count_logic_forms(Path(logic_forms), vqa.Parser(gqa.vocabulary))
    )
    tables["kinds"] = np.array([kind_row(noun) for noun in nouns], np.float32)
    tables |= relation_count_tables(names, facts, knowledge)
    tables["relations"] = fit_relation_weights(gqa_pictures, knowledge)

    new_tables = {name: table for name, table in tables.items() if name not in earlier_tables}
    save_tables(new_tables, [classes], CALIBRATION_FILE)
    print(
        f"{len(gqa_pictures)} graphs, which label {labelled_fraction:.0%} of their objects, "
        f"and {len(coco_pictures)} COCO pictures"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
