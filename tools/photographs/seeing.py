"""Fitting what embeddings say of names and values to true graphs."""

import numpy as np
import torch
from fitting import logistic, minimised, surprise, tensor

from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.words import noun_of, value_of
from nsvqa_photo.knowledge import Knowledge, place_features, score_clues
from nsvqa_photo.regions import as_boxes

MATCH = 0.4  # IoU
RIDGES = {"noun_changes": 1.5, "value_changes": 0.15, "places": 0.5, "bias": 1.0}


def fit(known: Knowledge, sights, scenes, lifts):
    """Fills `known.tables`, which holds the texts and the uses. `sights` has photographs without graphs too."""
    every = np.concatenate([sight.embeddings for sight in sights.values()])
    known.tables["value_means"] = known.looks(every, known.tables["value_texts"]).mean(axis=0)
    known.tables["lifts"] = lifts
    regions, embeddings, matched = [], [], []
    for scene in scenes:
        sight = sights[scene.image]
        regions += sight.regions
        embeddings += [*sight.embeddings]
        for row in overlaps(as_boxes(sight.regions), boxes_of(scene, (1, 1))):
            matched.append([scene.objects[i] for i in np.flatnonzero(row >= MATCH)])
    embeddings = np.array(embeddings)
    _names(known, regions, embeddings, matched, every.mean(axis=0))
    names = known.names(regions, embeddings)
    known.tables["scores"] = logistic(score_clues(regions, names), [*map(bool, matched)])
    _values(known, embeddings, names, matched)


def _marks(words, held):
    places, marks = {word: i for i, word in enumerate(words)}, np.zeros((len(held), len(words)), bool)
    for row, own in zip(marks, held, strict=True):
        row[[places[word] for word in own if word in places]] = True
    return torch.from_numpy(marks)


def _names(known, regions, embeddings, matched, centre):
    """Corrections are linear in a noun's text, so that they carry over to nouns that no graph had."""
    right = _marks(known.nouns, [{noun_of(thing.name) for thing in things} for things in matched])
    rows = right.any(1).numpy()
    regions, seen, right = (
        [r for r, kept in zip(regions, rows, strict=True) if kept],
        tensor(embeddings[rows]),
        right[rows],
    )
    texts, places, labels = (
        tensor(known.tables["noun_texts"]),
        tensor(place_features(as_boxes(regions))),
        known.label_clues(regions),
    )
    spread, labels = texts - texts.mean(0), tensor(labels)
    general = torch.stack([tensor(np.log(known.tables["noun_uses"] + 2)), 100 * texts @ tensor(centre)], dim=1)
    likeness = 100 * seen @ texts.T

    def by_place(w):
        return spread @ w["places"] + torch.nn.functional.pad((general @ w["general"] + w["bias"])[:, None], (0, 3))

    def loss(w):
        logits = (1 + w["scale"]) * likeness + places @ by_place(w).T + labels @ w["labels"]
        logits = logits + (seen - tensor(centre)) @ w["noun_changes"] @ spread.T * 10
        return surprise(logits, right) + sum(RIDGES[name] * w[name].square().sum() for name in w if name in RIDGES)

    width = texts.shape[1]
    w = minimised(loss, scale=1, general=2, labels=3, bias=len(texts), places=(width, 4), noun_changes=(width, width))
    changes, by_place = 10 * spread @ w["noun_changes"].T, by_place(w)
    by_place[:, 0] -= changes @ tensor(centre)
    by_place[:, 0] -= by_place[:, 0].mean()
    found = {
        "noun_scale": 100 * (1 + w["scale"]),
        "noun_changes": changes,
        "noun_places": by_place,
        "labels": w["labels"],
    }
    known.tables.update({name: table.numpy() for name, table in found.items()})


def _values(known, embeddings, names, matched):
    right = _marks(known.values, [{value_of(v) for t in things for v in t.values("attribute")} for things in matched])
    rows, tables = right.any(1).numpy(), known.tables
    centre, seen, right = tensor(embeddings.mean(axis=0)), tensor(embeddings[rows]), right[rows]
    looks = tensor(known.looks(embeddings[rows], tables["value_texts"]) - tables["value_means"])
    uses = tensor(np.log(tables["value_uses"] + 1)).expand_as(looks)
    clues = torch.stack([100 * looks, tensor(names[rows] @ tables["lifts"]), uses], dim=-1)

    def loss(w):
        logits = clues @ w["weights"] + (seen - centre) @ w["changes"].T
        ridge = RIDGES["value_changes"] * w["changes"].square().sum()
        return sum(surprise(logits[:, group], right[:, group]) for group in known.groups.values()) + ridge

    w = minimised(loss, weights=3, changes=tables["value_texts"].shape)
    tables["value_weights"], tables["value_changes"] = w["weights"].numpy() * (100, 1, 1), w["changes"].numpy()
    tables["value_means"] += (w["changes"] @ centre).numpy() / tables["value_weights"][0]
