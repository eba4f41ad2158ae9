"""The vectors of words, in the space of whichever model embedded a scene."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from neuro_sym_vqa import SceneGraph
from neuro_sym_vqa.toolkit.files import digest, recall, remember
from neuro_sym_vqa.toolkit.models import weights_of
from nsvqa_photo import whole_picture
from nsvqa_photo.knowledge import Knowledge, knowledge, noun_text, value_text
from nsvqa_photo.settings import WORDS
from nsvqa_photo.word_matcher import Recognition

if TYPE_CHECKING:
    from nsvqa_photo.siglip_encoder import SiglipEncoder

_last: list[Recognition] = []


@cache
def _space(model: str, device: str) -> "SiglipEncoder":
    from nsvqa_photo.siglip_encoder import SiglipEncoder

    return SiglipEncoder(model, device)


@lru_cache(maxsize=256)
def read(model: str, device: str, *texts: str) -> np.ndarray:
    """Kept in the cache, since the text tower is the largest part of the model."""
    key = digest(*weights_of(model, device), [*texts])
    if (stored := recall("encoded", key)) is None:
        remember("encoded", key, stored := _space(model, device).words(texts).astype(np.float32).tobytes())
    return np.frombuffer(stored, np.float32).reshape(len(texts), -1)


@cache
def knowledge_for(model: str, device: str = "auto") -> Knowledge:
    """Another model gets its own texts, and none of the corrections that were learnt for the default one."""
    known = knowledge()
    if model == WORDS:
        return known
    nouns = read(model, device, *map(noun_text, known.nouns))
    values = read(model, device, *map(value_text, known.values))
    places = np.zeros_like(known.tables["noun_places"])
    places[:, 0] = 0.6 * np.log(known.tables["noun_uses"] + 2)
    own = {"noun_texts": nouns, "noun_changes": 0 * nouns, "noun_places": places}
    own |= {"value_texts": values, "value_changes": 0 * values, "value_means": np.zeros(len(values))}
    own["picture_texts"] = read(model, device, *whole_picture.TEXTS)
    return replace(known, tables={**known.tables, **own})


def recognition(scene: SceneGraph, device: str) -> Recognition:
    found = next((one for one in _last if one.scene is scene), None)
    if found is None:
        model = scene.embedded_by or WORDS
        found = Recognition(scene, knowledge_for(model, device), lambda texts: read(model, device, *texts))
        _last[:] = [found]
    return found
