"""From regions and embeddings to a scene graph, and from a scene's embeddings to any word. Neither needs torch."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from neuro_sym_vqa import Box, SceneGraph, SceneObject
from neuro_sym_vqa.toolkit.scenes import CLASS
from nsvqa_photo.knowledge import Knowledge, noun_text, value_text
from nsvqa_photo.merging import believed, merged
from nsvqa_photo.regions import Region, as_boxes

_NAMES, _LEAST_NAME = 30, 0.002
_LISTED = {"color": 0.0, "material": 0.7}  # the attributes that a scene states, each where it is this likely
_LEAST_VALUE, _LEAST_LINK = 0.02, 0.1


def described(
    image: str,
    size: tuple[int, int],
    regions: list[Region],
    embeddings: np.ndarray,
    known: Knowledge,
    model: str,
    merge: bool = True,
) -> SceneGraph:
    """The surest objects come first."""
    names = known.names(regions, embeddings)
    scores = known.scores(regions, names)
    owners = np.arange(len(regions))
    if merge:
        owners, names, scores = merged(regions, believed(regions, names, known.nouns), scores, known.nouns)
    kept = np.unique(owners)
    order = kept[np.argsort(-scores[kept], kind="stable")]
    boxes, names, scores, embeddings = as_boxes(regions)[order], names[order], scores[order], embeddings[order]
    values, objects = known.attributes(embeddings, names), []
    for i, box in enumerate((boxes * (size * 2)).round(1).tolist()):
        chances = {"name": _likeliest(known.nouns, names[i], _LEAST_NAME)}
        for attribute in _LISTED:
            rows = known.groups[attribute]
            chances[attribute] = _likeliest([known.values[row] for row in rows], values[i, rows], _LEAST_VALUE)
        best = {attribute: next(iter(shares)) for attribute, shares in chances.items()}
        boxed = sorted(
            (r.score, r.label) for r, j in zip(regions, owners, strict=True) if j == order[i] and r.source == "box"
        )
        chances |= {CLASS: {label: round(score, 3) for score, label in boxed}} if boxed else {}
        objects.append(
            SceneObject(
                name=best["name"],
                properties={a: (best[a],) for a, least in _LISTED.items() if chances[a][best[a]] >= least},
                box=Box(*box),
                score=round(float(scores[i]), 3),
                probabilities=chances,
                embedding=tuple(embeddings[i].astype(float).round(3).tolist()),
            )
        )
    links = known.links(boxes, names).astype(float).round(2).clip(max=0.99)  # 1 is for what a person states
    relations, shares = {}, {}
    for name, table in zip(known.relations, links.transpose(2, 1, 0), strict=True):
        relations[name] = tuple(tuple(np.flatnonzero(row >= _LEAST_LINK).tolist()) for row in table)
        shares[name] = tuple(tuple(row[row >= _LEAST_LINK].tolist()) for row in table)
    return SceneGraph(
        image=image,
        objects=tuple(objects),
        relations=relations,
        relation_probabilities=shares,
        image_size=size,
        embedded_by=model,
    )


def _likeliest(words: Sequence[str], chances: np.ndarray, least: float) -> dict[str, float]:
    order = np.argsort(-chances, kind="stable")[:_NAMES]
    least = min(least, chances.max())
    return {words[i]: round(float(chances[i]), 4) for i in order if chances[i] >= least}


class Recognition:
    """One scene's objects, matched to words. `read` embeds texts, and is called only for words that are not known."""

    def __init__(self, scene: SceneGraph, known: Knowledge, read: Callable[[Sequence[str]], np.ndarray]) -> None:
        self.scene, self._known, self._read = scene, known, read
        width, nouns = known.noun_vectors.shape[1], {noun: i for i, noun in enumerate(known.nouns)}
        self._seen = np.array([len(thing.embedding or ()) == width for thing in scene.objects])
        rows = [
            thing.embedding if seen else (0,) * width for thing, seen in zip(scene.objects, self._seen, strict=True)
        ]
        self._embeddings, self._nouns = np.array(rows, np.float32), nouns
        self._names = np.zeros((len(rows), len(nouns)), np.float32)
        for row, thing in zip(self._names, scene.objects, strict=True):
            for name, chance in ((thing.probabilities or {}).get("name") or {thing.name: 1}).items():
                if name in nouns:
                    row[nouns[name]] = chance
        self._values = dict(zip(known.values, known.attributes(self._embeddings, self._names).T, strict=True))

    def names(self, nouns: Sequence[str]) -> np.ndarray:
        """For nouns that no object lists, by their odds against each object's own name."""
        known, columns = self._known, []
        own, bias = self._names.argmax(axis=1), known.tables["noun_places"][:, 0]
        rival = (self._embeddings * known.noun_vectors[own]).sum(axis=1) + bias[own]
        for noun in nouns:
            if (row := self._nouns.get(noun)) is None:
                vector = known.tables["noun_scale"] * self._read([noun_text(noun)])[0]
                logits, most = self._embeddings @ vector + np.median(bias), 1.0
            else:
                logits, most = self._embeddings @ known.noun_vectors[row] + bias[row], _LEAST_NAME
            odds = self._names.max(axis=1) * np.exp((logits - rival).clip(max=30))
            columns.append(most * odds / (most + odds))
        return np.asarray(np.array(columns).T * self._seen[:, None])

    def values(self, words: Sequence[str]) -> np.ndarray:
        for word in words:
            if word not in self._values:  # with no record of how like it things usually look, this scene is the measure
                looks = self._known.looks(self._embeddings, self._read([value_text(word)]))[:, 0]
                self._values[word] = expit(self._known.tables["value_weights"][0] * (looks - looks.mean()) - 1)
        return np.asarray(np.array([self._values[word] for word in words]).T * self._seen[:, None])
