"""What `tools/photographs` learnt from GQA, and the probabilities that it gives to embeddings and boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np
from safetensors import safe_open
from scipy.special import expit, logit, softmax

from neuro_sym_vqa.toolkit.english import attributes_of, noun_of, nouns_for
from nsvqa_photo.regions import SOURCES, Region, as_boxes

FILE = Path(__file__).with_name("knowledge.safetensors")
"""What embeddings say of names and values. `photo=regions`, and so stored work, depends on it."""
CALIBRATION = Path(__file__).with_name("calibration.safetensors")
"""What turns that into a scene's probabilities."""


def noun_text(noun: str) -> str:
    return f"a photo of a {noun}."


def value_text(value: str) -> str:
    return f"a photo of someone {value}." if value.endswith("ing") else f"a photo of a {value} object."


@dataclass(frozen=True)
class Knowledge:
    nouns: list[str]
    values: list[str]
    classes: list[str]
    """Those that DETR has learnt. Its configuration lists more."""
    tables: Mapping[str, np.ndarray]

    @cached_property
    def noun_vectors(self) -> np.ndarray:
        return np.asarray(self.tables["noun_scale"] * self.tables["noun_texts"] + self.tables["noun_changes"])

    @cached_property
    def noun_places(self) -> Mapping[str, int]:
        return {noun: place for place, noun in enumerate(self.nouns)}

    def members(self, kind: str) -> list[int]:
        """Return the places of the nouns that are of a kind."""
        return self._members.get(kind, [])

    @cached_property
    def _members(self) -> Mapping[str, list[int]]:
        members: dict[str, list[int]] = {}
        for place, noun in enumerate(self.nouns):
            for kind in nouns_for(noun):
                members.setdefault(kind, []).append(place)
        return members

    def as_rows(self, objects: Sequence[Mapping[str, float]]) -> np.ndarray:
        """Return (objects, nouns), from each object's names with their probabilities."""
        rows = np.zeros((len(objects), len(self.nouns)), np.float32)
        for row, names in zip(rows, objects, strict=True):
            for name, probability in names.items():
                known = (self.noun_places.get(noun_of(word)) for word in (name, name.rpartition(" ")[2]))
                if (place := next((own for own in known if own is not None), None)) is not None:
                    row[place] += probability
        return rows

    @cached_property
    def groups(self) -> Mapping[str, list[int]]:
        """The values of each attribute that has rivals."""
        groups: dict[str, list[int]] = {}
        for i, value in enumerate(self.values):
            for attribute in attributes_of(value)[:1]:
                groups.setdefault(attribute, []).append(i)
        return {attribute: rows for attribute, rows in groups.items() if len(rows) > 1}

    def label_clues(self, regions: Sequence[Region]) -> np.ndarray:
        """(regions, nouns, 3): the source's score where it said that noun or its kind, or ended so; or it is a part."""
        clues = np.zeros((len(regions), len(self.nouns), 3), np.float32)
        for row, region in zip(clues, regions, strict=True):
            fits, head = (self._fitting(noun_of(word)) for word in (region.label, region.label.rpartition(" ")[2]))
            if region.source == "part":
                row[fits, 2] = 1
            elif region.label:
                row[fits, 0], row[head & ~fits, 1] = region.score, region.score
        return clues

    def _fitting(self, kind: str) -> np.ndarray:
        return np.isin(np.arange(len(self.nouns)), self.members(kind))

    def names(self, regions: list[Region], embeddings: np.ndarray) -> np.ndarray:
        """(regions, nouns)"""
        logits = embeddings @ self.noun_vectors.T + place_features(as_boxes(regions)) @ self.tables["noun_places"].T
        return np.asarray(softmax(logits + self.label_clues(regions) @ self.tables["labels"], axis=-1))

    def scores(self, regions: list[Region], names: np.ndarray) -> np.ndarray:
        """GQA leaves many things unmarked, so a detector that is sure is believed."""
        sure = np.array([region.score**2 if region.source == "box" else 0 for region in regions])
        return np.asarray(np.maximum(expit(score_clues(regions, names) @ self.tables["scores"]).clip(max=0.85), sure))

    def looks(self, embeddings: np.ndarray, texts: np.ndarray) -> np.ndarray:
        """How much more like each text the objects are than like values at large."""
        return np.asarray(embeddings @ (texts - self.tables["value_texts"].mean(axis=0)).T)

    def attributes(self, embeddings: np.ndarray, names: np.ndarray) -> np.ndarray:
        """(objects, values). Rivals share a chance of 1, and any other value has its own."""
        tables, (by_look, by_noun, by_use) = self.tables, self.tables["value_weights"]
        logits = by_look * (self.looks(embeddings, tables["value_texts"]) - tables["value_means"])
        logits += embeddings @ tables["value_changes"].T + by_noun * names @ tables["lifts"]
        chances = expit(logits)
        for rows in self.groups.values():
            chances[:, rows] = softmax(logits[:, rows] + by_use * np.log(tables["value_uses"][rows] + 1), axis=-1)
        return np.asarray(chances)


def place_features(boxes: np.ndarray) -> np.ndarray:
    """(regions, 4): a constant, the size, the height in the picture, and how upright it is."""
    _, top, width, height = boxes.clip(min=0.01).T
    clues = [np.ones_like(top), np.log(width * height) / 2 + 1.5, 4 * (top + height / 2) - 2, np.log(height / width)]
    return np.stack(clues, axis=-1).astype(np.float32)


def score_clues(regions: list[Region], names: np.ndarray) -> np.ndarray:
    sources = np.array([[region.source == source for source in SOURCES] for region in regions], np.float32)
    own = logit(np.clip([region.score for region in regions], 0.01, 0.99))
    sizes = place_features(as_boxes(regions))[:, 1]
    return np.column_stack([sources, np.log(names.max(axis=1)), sizes, own * sources[:, 0], own * sources[:, 2]])


def load(file: Path) -> tuple[dict[str, np.ndarray], list[list[str]]]:
    with safe_open(file, "numpy") as stored:
        tables = {name: stored.get_tensor(name).astype(np.float32) for name in stored.keys()}  # noqa: SIM118
        return tables, msgspec.json.decode(stored.metadata()["words"])


@cache
def knowledge() -> Knowledge:
    (tables, (nouns, values)), (further, (classes,)) = load(FILE), load(CALIBRATION)
    return Knowledge(nouns, values, classes, tables | further)
