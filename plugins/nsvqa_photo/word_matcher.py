"""Matching any word to a scene's embeddings. That serves guesses and searches, and never changes the scene."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit, logsumexp

from neuro_sym_vqa import SceneGraph
from neuro_sym_vqa.toolkit.english import noun_of
from neuro_sym_vqa.toolkit.scenes import NAME, boxes_of
from nsvqa_photo import whole_picture
from nsvqa_photo.knowledge import Knowledge, noun_text, place_features, value_text

_UNLISTED = 0.3  # the weight of a name that the detector did not list for the object
_PICTURE_SHARPNESS, _PICTURE_RIVAL = 100, 3  # a text fits a picture if it is likelier than all but this many nouns


class Recognition:
    """`read` embeds texts, and is called only for words that are not known."""

    def __init__(self, scene: SceneGraph, known: Knowledge, read: Callable[[Sequence[str]], np.ndarray]) -> None:
        self.scene, self._known, self._read = scene, known, read
        width = known.noun_vectors.shape[1]
        self._seen = np.array([len(thing.embedding or ()) == width for thing in scene.objects], bool)
        rows = [o.embedding if seen else (0,) * width for o, seen in zip(scene.objects, self._seen, strict=True)]
        self._embeddings = np.array(rows, np.float32).reshape(-1, width)

    @cached_property
    def _noun_logits(self) -> np.ndarray:
        places = place_features(np.array(boxes_of(self.scene, (1, 1))))
        return np.asarray(self._embeddings @ self._known.noun_vectors.T + places @ self._known.tables["noun_places"].T)

    @cached_property
    def _all_nouns(self) -> np.ndarray:
        return np.asarray(logsumexp(self._noun_logits, axis=1))

    @cached_property
    def _values(self) -> dict[str, np.ndarray]:
        names = self._known.as_rows([(o.probabilities or {}).get(NAME) or {o.name: 1} for o in self.scene.objects])
        return dict(zip(self._known.values, self._known.attributes(self._embeddings, names).T, strict=True))

    def names(self, nouns: Sequence[str]) -> np.ndarray:
        """Return (objects, nouns), by each noun's odds against all the known ones."""
        tables, columns = self._known.tables, []
        for noun in nouns:
            if (place := self._known.noun_places.get(noun_of(noun))) is None:
                vector = tables["noun_scale"] * self._read([noun_text(noun)])[0]
                columns.append(self._embeddings @ vector + np.median(tables["noun_places"][:, 0]))
            else:
                columns.append(self._noun_logits[:, place])
        odds = np.exp((np.array(columns).T - self._all_nouns[:, None]).clip(max=0))
        return np.asarray(_UNLISTED * odds * self._seen[:, None])

    def values(self, words: Sequence[str]) -> np.ndarray:
        """Return (objects, words)."""
        for word in words:
            if word not in self._values:  # with no record of how like it things usually look, this scene is the measure
                looks = self._known.looks(self._embeddings, self._read([value_text(word)]))[:, 0]
                self._values[word] = expit(self._known.tables["value_weights"][0] * (looks - looks.mean()) - 1)
        return np.asarray(np.array([self._values[word] for word in words]).T * self._seen[:, None])

    def picture(self, texts: Sequence[str]) -> np.ndarray:
        """Return (1, texts): the probability that each describes the whole picture."""
        embedding, tables = np.array(self.scene.embedding, np.float32), self._known.tables
        listed = whole_picture.probabilities_of(embedding, tables["picture_texts"])
        known = dict.fromkeys(whole_picture.VALUES, 0.0) | {v: p for own in listed.values() for v, p in own.items()}
        rival = np.partition(tables["noun_texts"] @ embedding, -_PICTURE_RIVAL)[-_PICTURE_RIVAL]

        def fit(text: str) -> float:
            similarity = self._read([f"a photo of {text.lower().strip(' .?!')}."])[0] @ embedding
            return float(expit(_PICTURE_SHARPNESS * (similarity - rival)))

        return np.array([[known[text] if text in known else fit(text) for text in texts]])
