"""Embedding words with whichever model embedded a scene, and caching the result."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from neuro_sym_vqa import SceneGraph
from neuro_sym_vqa.toolkit.files import digest, recall, remember
from neuro_sym_vqa.toolkit.models import model_fingerprint
from nsvqa_photo import whole_picture
from nsvqa_photo.knowledge import Knowledge, load_knowledge, noun_prompt, value_prompt
from nsvqa_photo.settings import EMBEDDING_MODEL
from nsvqa_photo.word_matcher import WordMatcher

if TYPE_CHECKING:
    from nsvqa_photo.siglip_encoder import SiglipEncoder

_last_matcher: list[WordMatcher] = []  # a cache of at most one


@cache
def _load_encoder(model: str, device: str) -> "SiglipEncoder":
    from nsvqa_photo.siglip_encoder import SiglipEncoder

    return SiglipEncoder(model, device)


@lru_cache(maxsize=256)
def embed_texts(model: str, device: str, *texts: str) -> np.ndarray:
    """Return (texts, width) embeddings. They are cached on disk, as the text tower is the model's largest part."""
    key = digest(*model_fingerprint(model, device), [*texts])
    stored = recall("encoded", key)
    if stored is None:
        stored = _load_encoder(model, device).encode_texts(texts).astype(np.float32).tobytes()
        remember("encoded", key, stored)
    return np.frombuffer(stored, np.float32).reshape(len(texts), -1)


@cache
def knowledge_for(model: str, device: str = "auto") -> Knowledge:
    """Return the tables for an embedding model.

    Any but the default model gets its own text embeddings, and none of the corrections fitted for the default.
    """
    knowledge = load_knowledge()
    if model == EMBEDDING_MODEL:
        return knowledge
    nouns = embed_texts(model, device, *map(noun_prompt, knowledge.nouns))
    values = embed_texts(model, device, *map(value_prompt, knowledge.values))
    box_weights = np.zeros_like(knowledge.tables["noun_places"])
    box_weights[:, 0] = 0.6 * np.log(knowledge.tables["noun_uses"] + 2)  # only a bias, by how common the noun is
    tables = {
        "noun_texts": nouns,
        "noun_changes": 0 * nouns,
        "noun_places": box_weights,
        "value_texts": values,
        "value_changes": 0 * values,
        "value_means": np.zeros(len(values)),
        "picture_texts": embed_texts(model, device, *whole_picture.TEXTS),
    }
    return replace(knowledge, tables={**knowledge.tables, **tables})


def matcher_for(scene: SceneGraph, device: str) -> WordMatcher:
    """Return a word matcher for the scene. The last one is reused if it is for this very scene."""
    for matcher in _last_matcher:
        if matcher.scene is scene:
            return matcher
    model = scene.embedded_by or EMBEDDING_MODEL
    matcher = WordMatcher(scene, knowledge_for(model, device), lambda texts: embed_texts(model, device, *texts))
    _last_matcher[:] = [matcher]
    return matcher
