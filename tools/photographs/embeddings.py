"""Fit the classifiers of names and values, and write the photo plugin's knowledge.safetensors.

    python tools/photographs/embeddings.py GQA LOGIC_FORMS WORK

GQA has val's graphs and test-dev's questions. LOGIC_FORMS is a TSV file of questions with their logical forms, and WORK
is a folder in which the models' outputs are cached. Run this first, then scenes.py, and then guesses.py.
"""

import sys
from pathlib import Path

import counts
import numpy as np
from classifiers import fit_classifiers
from feature_cache import FeatureCache, encoder, save_tables

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.words import canonical_value, noun_of, word_lists
from nsvqa_photo.knowledge import KNOWLEDGE_FILE, Knowledge, noun_prompt, value_prompt
from nsvqa_photo.regions import ZERO_SHOT, ImageFeatures


def without_zero_shot(image_features: ImageFeatures) -> ImageFeatures:
    """Return the features without the zero-shot model's regions, which come last."""
    count = sum(region.source != ZERO_SHOT for region in image_features.regions)
    return image_features._replace(regions=image_features.regions[:count], embeddings=image_features.embeddings[:count])


def main(gqa: str, logic_forms: str, work: str) -> None:
    """Fit the tables and write them."""
    val = vqa.Dataset(gqa, "val")
    testdev = vqa.Dataset(gqa, "testdev")
    nouns = sorted({noun_of(noun) for noun, uses in word_lists().nouns.items() if uses})
    values = sorted(set(map(canonical_value, word_lists().values)))
    tables: dict[str, np.ndarray] = {}
    knowledge = Knowledge(nouns, values, [], tables)
    cache = FeatureCache(work, knowledge)
    tables["noun_texts"] = cache.get_or_compute("nouns", lambda: encoder.encode_texts([*map(noun_prompt, nouns)]))
    tables["value_texts"] = cache.get_or_compute("values", lambda: encoder.encode_texts([*map(value_prompt, values)]))
    tables["noun_uses"] = np.array([word_lists().nouns.get(noun, 1) for noun in nouns], np.float32)
    tables["value_uses"] = np.array([word_lists().values.get(value, 1) for value in values], np.float32)

    names, facts = cache.get_or_compute(
        "forms", lambda: counts.count_logic_forms(Path(logic_forms), vqa.Parser(testdev.vocabulary))
    )
    graphs = list(val.scenes.values())
    images = dict.fromkeys([*(str(question.image) for question in testdev.questions), *val.scenes])
    features = {image: without_zero_shot(cache.image_features(val.images[image])) for image in images}
    lifts = counts.log_lifts(knowledge, *counts.add_graph_counts(names, facts, graphs))
    fit_classifiers(knowledge, features, graphs, lifts)
    save_tables(tables, [nouns, values], KNOWLEDGE_FILE)


if __name__ == "__main__":
    main(*sys.argv[1:])
