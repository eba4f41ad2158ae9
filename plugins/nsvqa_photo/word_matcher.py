"""Matching any word to a scene's embeddings. That serves guesses and searches, and never changes the scene."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit, logsumexp

from neuro_sym_vqa import SceneGraph
from neuro_sym_vqa.toolkit.english import noun_of
from neuro_sym_vqa.toolkit.scenes import NAME, boxes_of
from nsvqa_photo import whole_picture
from nsvqa_photo.knowledge import Knowledge, box_features, noun_prompt, value_prompt

_UNLISTED_WEIGHT = 0.3  # of a name that the detector did not list for the object
_PICTURE_LOGIT_SCALE = 100
_RIVAL_RANK = 3  # a text fits a picture if it is more similar than the noun of this rank


class WordMatcher:
    """Scores words against one scene's objects, or against its whole picture.

    `embed` returns the embeddings of texts, and is called only for words that `knowledge` lacks. An object without
    an embedding scores 0 for every word.
    """

    def __init__(self, scene: SceneGraph, knowledge: Knowledge, embed: Callable[[Sequence[str]], np.ndarray]) -> None:
        self.scene = scene
        self._knowledge = knowledge
        self._embed = embed
        width = knowledge.noun_vectors.shape[1]
        self._has_embedding = np.array([len(thing.embedding or ()) == width for thing in scene.objects], bool)
        rows = [
            thing.embedding if has_embedding else (0,) * width
            for thing, has_embedding in zip(scene.objects, self._has_embedding, strict=True)
        ]
        self._embeddings = np.array(rows, np.float32).reshape(-1, width)

    @cached_property
    def _noun_logits(self) -> np.ndarray:
        """The logits (objects, nouns) of the known nouns."""
        boxes = box_features(np.array(boxes_of(self.scene, (1, 1))))
        knowledge = self._knowledge
        return np.asarray(self._embeddings @ knowledge.noun_vectors.T + boxes @ knowledge.tables["noun_places"].T)

    @cached_property
    def _log_normalisers(self) -> np.ndarray:
        return np.asarray(logsumexp(self._noun_logits, axis=1))

    @cached_property
    def _value_probabilities(self) -> dict[str, np.ndarray]:
        """For each known value, its probability for each object. `match_values` adds other words."""
        names = [(thing.probabilities or {}).get(NAME) or {thing.name: 1} for thing in self.scene.objects]
        probabilities = self._knowledge.value_probabilities(self._embeddings, self._knowledge.name_matrix(names))
        return dict(zip(self._knowledge.values, probabilities.T, strict=True))

    def match_names(self, nouns: Sequence[str]) -> np.ndarray:
        """Return (objects, nouns): how probable each noun is as a name, by its odds against all the known ones."""
        tables = self._knowledge.tables
        columns = []
        for noun in nouns:
            index = self._knowledge.noun_indices.get(noun_of(noun))
            if index is None:
                vector = tables["noun_scale"] * self._embed([noun_prompt(noun)])[0]
                median_bias = np.median(tables["noun_places"][:, 0])
                columns.append(self._embeddings @ vector + median_bias)
            else:
                columns.append(self._noun_logits[:, index])
        odds = np.exp((np.array(columns).T - self._log_normalisers[:, None]).clip(max=0))
        return np.asarray(_UNLISTED_WEIGHT * odds * self._has_embedding[:, None])

    def match_values(self, words: Sequence[str]) -> np.ndarray:
        """Return (objects, words): the probability that each word, such as "striped", describes each object."""
        probabilities = self._value_probabilities
        for word in words:
            if word not in probabilities:
                # An unknown word has no stored mean similarity, so the mean over this scene's objects stands in.
                text = self._embed([value_prompt(word)])
                similarities = self._knowledge.value_similarities(self._embeddings, text)[:, 0]
                weight = self._knowledge.tables["value_weights"][0]
                probabilities[word] = expit(weight * (similarities - similarities.mean()) - 1)
        return np.asarray(np.array([probabilities[word] for word in words]).T * self._has_embedding[:, None])

    def match_picture(self, texts: Sequence[str]) -> np.ndarray:
        """Return (1, texts): the probability that each describes the whole picture."""
        embedding = np.array(self.scene.embedding, np.float32)
        tables = self._knowledge.tables
        listed = dict.fromkeys(whole_picture.VALUES, 0.0)
        for probabilities in whole_picture.classify_picture(embedding, tables["picture_texts"]).values():
            listed.update(probabilities)
        rival = np.partition(tables["noun_texts"] @ embedding, -_RIVAL_RANK)[-_RIVAL_RANK]

        def match_unlisted(text: str) -> float:
            similarity = self._embed([f"a photo of {text.lower().strip(' .?!')}."])[0] @ embedding
            return float(expit(_PICTURE_LOGIT_SCALE * (similarity - rival)))

        return np.array([[listed[text] if text in listed else match_unlisted(text) for text in texts]])
