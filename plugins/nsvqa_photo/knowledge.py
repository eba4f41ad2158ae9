"""The tables that `tools/photographs` fitted, and the linear models that turn embeddings and boxes into probabilities.

A value is a word for an attribute, such as "red" or "wooden". knowledge.safetensors has:
    noun_texts (nouns, width), value_texts (values, width): SigLIP's embedding of each word's prompt.
    noun_scale, noun_changes, value_changes: a fitted scale of the nouns' embeddings, and corrections to both kinds.
    noun_uses, value_uses: how common each word is.
    noun_places (nouns, 4): each noun's weights for `box_features`.
    labels, scores: the weights of `Knowledge.label_features` and of `score_features`.
    lifts (nouns, values): the logarithm of how much likelier a value is for the noun than for nouns at large.
    value_means, value_weights: each value's mean similarity, and the weights of similarity, lift and frequency.

calibration.safetensors has:
    zero_shot_texts, picture_texts: OWL-ViT's embeddings of the nouns, and SigLIP's of `whole_picture.TEXTS`.
    naming, and "SOURCE scores" for each source of regions: the weights that `objects.py` uses.
    color, material: the weights of `scene_builder.value_features`.
    kinds, "as subject", "as object", triples, relations: the counts and weights that `relations.py` uses.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np
from safetensors import safe_open
from scipy.special import expit, logit, softmax

from neuro_sym_vqa.toolkit.english import attributes_of, noun_of, nouns_for
from nsvqa_photo.regions import BOX, PART, SOURCES, Region, as_boxes

KNOWLEDGE_FILE = Path(__file__).with_name("knowledge.safetensors")
"""The tables that get names and values from embeddings. `photo=regions`, and so stored work, depends on them."""
CALIBRATION_FILE = Path(__file__).with_name("calibration.safetensors")
"""The tables that turn those into a scene's probabilities."""


def noun_prompt(noun: str) -> str:
    """Return the text whose embedding stands for a noun."""
    return f"a photo of a {noun}."


def value_prompt(value: str) -> str:
    """Return the text whose embedding stands for a value, such as "red" or "sitting"."""
    return f"a photo of someone {value}." if value.endswith("ing") else f"a photo of a {value} object."


@dataclass(frozen=True)
class Knowledge:
    """The known nouns and values, and the fitted tables whose rows stand for them."""

    nouns: list[str]
    values: list[str]
    classes: list[str]
    """The classes that DETR has learnt. Its configuration lists more."""
    tables: Mapping[str, np.ndarray]

    @cached_property
    def noun_vectors(self) -> np.ndarray:
        """The (nouns, width) weights that give an embedding its logit for each noun."""
        return np.asarray(self.tables["noun_scale"] * self.tables["noun_texts"] + self.tables["noun_changes"])

    @cached_property
    def noun_indices(self) -> Mapping[str, int]:
        """Each noun's index in `nouns`."""
        return {noun: index for index, noun in enumerate(self.nouns)}

    def indices_of_kind(self, kind: str) -> list[int]:
        """Return the indices of the nouns that are of a kind, as "dog" and "animal" are of the kind "animal"."""
        return self._indices_by_kind.get(kind, [])

    @cached_property
    def _indices_by_kind(self) -> Mapping[str, list[int]]:
        indices: dict[str, list[int]] = {}
        for index, noun in enumerate(self.nouns):
            for kind in nouns_for(noun):
                indices.setdefault(kind, []).append(index)
        return indices

    def name_matrix(self, objects: Sequence[Mapping[str, float]]) -> np.ndarray:
        """Return (objects, nouns), from each object's names with their probabilities.

        An unknown name counts as its last word, and is left out if that is unknown too.
        """
        matrix = np.zeros((len(objects), len(self.nouns)), np.float32)
        for row, names in zip(matrix, objects, strict=True):
            for name, probability in names.items():
                index = self.noun_indices.get(noun_of(name))
                if index is None:
                    index = self.noun_indices.get(noun_of(_last_word(name)))
                if index is not None:
                    row[index] += probability
        return matrix

    @cached_property
    def value_groups(self) -> Mapping[str, list[int]]:
        """The indices of each attribute's mutually exclusive values, for the attributes that have several."""
        groups: dict[str, list[int]] = {}
        for index, value in enumerate(self.values):
            for attribute in attributes_of(value)[:1]:
                groups.setdefault(attribute, []).append(index)
        return {attribute: indices for attribute, indices in groups.items() if len(indices) > 1}

    def label_features(self, regions: Sequence[Region]) -> np.ndarray:
        """Return (regions, nouns, 3): how each noun agrees with the label that the region's source gave it.

        The first feature is the region's score if the noun is of the label's kind. The second is that score if the
        noun is only of the kind of the label's last word. A person's part has only the third, which is then 1.
        """
        features = np.zeros((len(regions), len(self.nouns), 3), np.float32)
        for row, region in zip(features, regions, strict=True):
            fits_label = self._mask_of_kind(noun_of(region.label))
            fits_last_word = self._mask_of_kind(noun_of(_last_word(region.label)))
            if region.source == PART:
                row[fits_label, 2] = 1
            elif region.label:
                row[fits_label, 0] = region.score
                row[fits_last_word & ~fits_label, 1] = region.score
        return features

    def _mask_of_kind(self, kind: str) -> np.ndarray:
        return np.isin(np.arange(len(self.nouns)), self.indices_of_kind(kind))

    def name_probabilities(self, regions: list[Region], embeddings: np.ndarray) -> np.ndarray:
        """Return (regions, nouns): a softmax over the nouns, from each region's embedding, box and label."""
        logits = embeddings @ self.noun_vectors.T + box_features(as_boxes(regions)) @ self.tables["noun_places"].T
        return np.asarray(softmax(logits + self.label_features(regions) @ self.tables["labels"], axis=-1))

    def region_scores(self, regions: list[Region], names: np.ndarray) -> np.ndarray:
        """Return the probability that each region is an object. `names` is from `name_probabilities`.

        GQA leaves many things unlabelled, so a detector's box gets at least the square of its own score.
        """
        floor = np.array([region.score**2 if region.source == BOX else 0 for region in regions])
        fitted = expit(score_features(regions, names) @ self.tables["scores"]).clip(max=0.85)
        return np.asarray(np.maximum(fitted, floor))

    def value_similarities(self, embeddings: np.ndarray, texts: np.ndarray) -> np.ndarray:
        """Return (objects, texts): each object's similarity to each text, less that to the mean of all values."""
        return np.asarray(embeddings @ (texts - self.tables["value_texts"].mean(axis=0)).T)

    def value_probabilities(self, embeddings: np.ndarray, names: np.ndarray) -> np.ndarray:
        """Return (objects, values), from embeddings (objects, width) and name probabilities (objects, nouns).

        Mutually exclusive values get a softmax, and any other value gets a sigmoid.
        """
        tables = self.tables
        similarity_weight, lift_weight, frequency_weight = tables["value_weights"]
        similarities = self.value_similarities(embeddings, tables["value_texts"])
        logits = similarity_weight * (similarities - tables["value_means"])
        logits += embeddings @ tables["value_changes"].T + lift_weight * names @ tables["lifts"]
        probabilities = expit(logits)
        for group in self.value_groups.values():
            log_prior = frequency_weight * np.log(tables["value_uses"][group] + 1)
            probabilities[:, group] = softmax(logits[:, group] + log_prior, axis=-1)
        return np.asarray(probabilities)


def _last_word(name: str) -> str:
    return name.rpartition(" ")[2]


def box_features(boxes: np.ndarray) -> np.ndarray:
    """Return (boxes, 4): a constant, the log size, the height in the picture, and the log of height over width."""
    _, top, width, height = boxes.clip(min=0.01).T
    columns = [np.ones_like(top), np.log(width * height) / 2 + 1.5, 4 * (top + height / 2) - 2, np.log(height / width)]
    return np.stack(columns, axis=-1).astype(np.float32)


def score_features(regions: list[Region], names: np.ndarray) -> np.ndarray:
    """Return (regions, 8) features of whether a region is an object.

    They are its source as one-hot, its best name's log probability, its size, and the logit of its source's score in
    one column for a box and in another for an area.
    """
    sources = np.array([[region.source == source for source in SOURCES] for region in regions], np.float32)
    logits = logit(np.clip([region.score for region in regions], 0.01, 0.99))
    sizes = box_features(as_boxes(regions))[:, 1]
    return np.column_stack([sources, np.log(names.max(axis=1)), sizes, logits * sources[:, 0], logits * sources[:, 2]])


def read_tables(file: Path) -> tuple[dict[str, np.ndarray], list[list[str]]]:
    """Return a file's tables by name, and the lists of words that their rows stand for."""
    with safe_open(file, "numpy") as stored:
        tables = {name: stored.get_tensor(name).astype(np.float32) for name in stored.keys()}  # noqa: SIM118
        return tables, msgspec.json.decode(stored.metadata()["words"])


@cache
def load_knowledge() -> Knowledge:
    """Return the bundled tables, which are read once."""
    tables, (nouns, values) = read_tables(KNOWLEDGE_FILE)
    calibration, (classes,) = read_tables(CALIBRATION_FILE)
    return Knowledge(nouns, values, classes, tables | calibration)
