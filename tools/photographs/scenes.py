"""Fit the probabilities of a scene's facts: python tools/photographs/scenes.py GQA LOGIC_FORMS COCO WORK

GQA has val's graphs, and COCO has a train split. It writes the photo plugin's calibration.safetensors.
"""

import sys
from collections import Counter
from pathlib import Path

import counting
import numpy as np
import torch
import truth
from fitting import logistic, minimised, surprise, tensor
from scipy.special import expit
from work import Work, save, space

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.everyday_names import is_object_name
from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.words import noun_of, nouns_for, role_of
from nsvqa_photo import knowledge, objects, relations, whole_picture
from nsvqa_photo.regions import AREA, BOX, ZERO_SHOT, as_boxes
from nsvqa_photo.scene_builder import ATTRIBUTES, value_features
from nsvqa_photo.settings import CLASS_BOXES
from nsvqa_transformers.models import classes_of

EMBEDDINGS = 0.85  # the weight of their log probability of a colour or a material
WORN = {"clothing", "glasses", "watch", "backpack", "necklace", "bracelet", "mask", "goggles"}
FIXED = {"tree", "bush", "building", "fence", "pole"}
LEAST_LABELLED = 0.1  # of a relation's true pairs
DOUBTED = {"of": 0.3, "wearing": 0.3}  # the share of labelled pairs that are not sure, where boxes leave little doubt

gqa, coco = vqa.Dataset(sys.argv[1], "val"), vqa.Dataset(sys.argv[3], "train")
fixed, (nouns, values) = knowledge.load(knowledge.FILE)
classes = [label for label in classes_of(CLASS_BOXES) if label in coco.vocabulary.names]
known = knowledge.Knowledge(nouns, values, classes, dict(fixed))
work, tables = Work(sys.argv[4], known), known.tables
tables["zero_shot_texts"] = work.kept("zero-shot texts", lambda: work.zero_shot.texts)
tables["picture_texts"] = space.words(whole_picture.TEXTS)
graphs, boxed = ([(s, work.sight(data.images[s.image])) for s in data.scenes.values()] for data in (gqa, coco))


def naming():
    """Weigh the zero-shot model, the embeddings and a noun's use, in naming a box that fits a true object."""
    rows, right, allowed = [], [], np.array([*map(is_object_name, nouns)])
    for scene, sight in graphs:
        iou = overlaps(as_boxes(sight.regions), boxes_of(scene, (1, 1)))
        for region, features, row in zip(sight.regions, objects.name_features(sight, known), iou, strict=True):
            own = known.as_rows([{scene.objects[i].name: 1 for i in np.flatnonzero(row >= truth.MATCH)}])[0] * allowed
            if region.source == ZERO_SHOT and own.any():
                rows.append(features[allowed])
                right.append(own[allowed] > 0)
    rows, right = tensor(rows), torch.from_numpy(np.array(right))
    return minimised(lambda w: surprise(rows @ w["w"], right), w=3)["w"].numpy()


def with_twins(pictures, source):
    """Return the candidates of one source, each with its picture and its true object or None."""
    found = []
    for scene, sight in pictures:
        own = [one for one in objects.candidates(sight, known) if one.source == source]
        boxes = np.array([one.box for one in own]).reshape(-1, 4)
        twins = truth.matched(scene, boxes, [one.name for one in own], [one.features[1] for one in own])
        found += [(one, sight, None if i is None else scene.objects[i]) for one, i in zip(own, twins, strict=True)]
    return found


def score_weights(found):
    return logistic([one.features for one, _, _ in found], [twin is not None for _, _, twin in found])


def value_weights(attribute, found):
    """The embeddings' own weight is not fitted, since they learnt from these graphs and look too sure on them."""
    words = [values[row] for row in known.groups[attribute]]
    found = [(one, sight, own) for one, sight, twin in found if twin and (own := truth.values_of(twin, words))]
    features = tensor([value_features(attribute, sight, [one], known)[0] for one, sight, _ in found])
    right = torch.tensor([[word in own for word in words] for _, _, own in found])

    def loss(w):
        return surprise(EMBEDDINGS * features[..., 0] + features[..., 1:] @ w["w"], right) + 0.3 * w["w"].square().sum()

    return np.append(EMBEDDINGS, minimised(loss, w=features.shape[-1] - 1)["w"])


def kinds_of(noun):
    own = nouns_for(noun)
    return {*own, "worn" if own & WORN else "fixed" if own & FIXED else role_of(noun)}


def relation_weights():
    """Return a row for each relation: its weights, and the fraction of its true pairs that annotators write down."""
    features, marks = ([[] for _ in relations.RELATIONS] for _ in range(2))
    for scene, _ in graphs:
        names, links = known.as_rows([{thing.name: 1} for thing in scene.objects]), truth.links_of(scene)
        own, possible = relations.pair_features(np.array(boxes_of(scene, (1, 1))), names, known)
        for i, j, place in np.argwhere(possible).tolist():
            features[place].append(own[i, j, place])
            marks[place].append((i, relations.RELATIONS[place], j) in links)
    rows = []
    for name, own, held in zip(relations.RELATIONS, map(np.array, features), map(np.array, marks), strict=True):
        weights = logistic(own, held)
        # The likeliest of the labelled pairs are taken to be sure (Elkan and Noto, 2008).
        rows.append([*weights, max(LEAST_LABELLED, np.quantile(expit(own[held] @ weights), DOUBTED.get(name, 0.6)))])
    return np.array(rows)


tables["naming"] = naming()
by_source = {source: with_twins(graphs, source) for source in (BOX, ZERO_SHOT, AREA)}
tables[f"{BOX} scores"] = np.append(score_weights(with_twins(boxed, BOX)), 1)
# COCO's labels are complete and GQA's are not. DETR's boxes, once calibrated on COCO, show how many GQA leaves out.
expected = sum(objects.calibrated(one, known) for one, _, _ in by_source[BOX])
labelled = sum(twin is not None for _, _, twin in by_source[BOX]) / expected
for source in (ZERO_SHOT, AREA):
    tables[f"{source} scores"] = np.append(score_weights(by_source[source]), labelled)
for attribute in ATTRIBUTES:
    tables[attribute] = value_weights(attribute, [entry for own in by_source.values() for entry in own])

names, facts = work.kept("forms", lambda: counting.from_forms(Path(sys.argv[2]), vqa.Parser(gqa.vocabulary)))
tables["kinds"] = np.array([[kind in kinds_of(noun) for kind in relations.KINDS] for noun in nouns], np.float32)
uses = np.array([sum(n for name, n in names.items() if noun_of(name) == noun) for noun in nouns])
for name, end in (("as subject", 0), ("as object", 2)):
    counts = np.zeros((len(nouns), len(relations.RELATIONS)))
    for fact, count in facts.items():
        if len(fact) == 3 and fact[1] in relations.RELATIONS and fact[end] in known.noun_places:
            counts[known.noun_places[fact[end]], relations.RELATIONS.index(fact[1])] += count
    tables[name] = np.log((counts + 0.5) / (uses[:, None] + 20)) + 4
triples = Counter()
for fact, count in facts.items():
    ends = ["person" if "person" in nouns_for(noun) else noun for noun in fact[::2]]
    if len(fact) == 3 and fact[1] in relations.RELATIONS and {*ends} <= known.noun_places.keys():
        triples[relations.RELATIONS.index(fact[1]), *map(known.noun_places.get, ends)] += count
tables["triples"] = np.array([[*triple, count] for triple, count in sorted(triples.items())], np.float32)
tables["relations"] = relation_weights()

save({name: table for name, table in tables.items() if name not in fixed}, [classes], knowledge.CALIBRATION)
print(f"{len(graphs)} graphs, which label {labelled:.0%} of their objects, and {len(boxed)} COCO pictures")
