"""How likely each object of a photograph's scene is to have a name, a value or a relation.

What an object states with no probabilities, as after a person's correction, is certain.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from neuro_sym_vqa.scene.geometry import boxes_of, overlaps
from neuro_sym_vqa.scene.graph import SURE, SceneGraph
from neuro_sym_vqa.scene.objects import NAME, SceneObject
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, noun_of, role_of, value_of

Recognise = Callable[[SceneGraph, str, Sequence[str]], ArrayLike]
"""From a scene's embeddings, the chance that each object has each word as its "name" or as a "value"."""

VALUE = "value"
CLASS = "box class"
"""Among an object's probabilities, the scores of the model that boxed it. They are evidence, and no attribute."""
DOUBT = 1e-4
"""How near to 0 or 1 a probability comes, unless it is certain."""

_REPEAT = 0.2
_BLUR = 0.03  # of the picture's side, over which left turns into right


def is_probabilistic(scene: SceneGraph) -> bool:
    return scene.embedded_by is not None


def _is_certain(thing: SceneObject) -> bool:
    stated = (p for values in (thing.probabilities or {}).values() for p in values.values())
    return thing.score in (None, 1) and not thing.embedding and all(p in (0, 1) for p in stated)


class Probabilities:
    def __init__(self, scene: SceneGraph, vocabulary: Vocabulary, recognise: Recognise | None = None) -> None:
        self.vocabulary = vocabulary
        self.scene, things = scene, scene.objects
        self._recognise = recognise if any(thing.embedding for thing in things) else None
        self.scores = np.array([1.0 if thing.score is None else thing.score for thing in things])
        self.boxes = np.array(boxes_of(scene, (1, 1))).reshape(-1, 4)
        self.centres = self.boxes[:, :2] + self.boxes[:, 2:] / 2
        listed = [(thing.probabilities or {}).get(NAME) or {thing.name: 1.0} for thing in things]
        self.nouns = list(dict.fromkeys(noun_of(name) for names in listed for name in names))
        self.names = np.zeros((len(things), len(self.nouns)))
        """(objects, nouns)"""
        places = {noun: place for place, noun in enumerate(self.nouns)}
        for row, names in zip(self.names, listed, strict=True):
            for name, chance in names.items():
                row[places[noun_of(name)]] += chance
        self._guessed = np.array([NAME in (thing.probabilities or ()) for thing in things], bool)
        self.presence = self.scores * np.sqrt(self.names.max(axis=1, initial=0))
        """That each is there, and is anything that can be named."""
        self.certain = np.array([_is_certain(thing) for thing in things], bool)
        """The objects of which nothing is in doubt."""
        self._known: dict[tuple[str, str], np.ndarray] = {}

    @cached_property
    def are_things(self) -> np.ndarray:
        return np.array([not role_of(thing.name) for thing in self.scene.objects], bool) | self.certain

    def _once(self, kind: str, word: str, work_out: Callable[[], np.ndarray]) -> np.ndarray:
        if (kind, word) not in self._known:
            self._known[kind, word] = work_out()
        return self._known[kind, word]

    def _recognised(self, kind: str, words: Sequence[str]) -> np.ndarray:
        blind = np.zeros((len(self.scores), len(words)))
        return np.array(self._recognise(self.scene, kind, words), float) if self._recognise and blind.size else blind

    def fitting(self, noun: str) -> np.ndarray:
        """Which of `nouns` are that, or a kind of it."""
        return self._once("kind", noun, lambda: np.array([self.vocabulary.covers(noun, n) for n in self.nouns], bool))

    def called(self, noun: str) -> np.ndarray:
        def work_out() -> np.ndarray:
            chances: np.ndarray = self.names[:, self.fitting(noun)].sum(axis=1)
            if not chances[self._guessed].any() and self._guessed.any():
                chances = np.where(self._guessed, self._recognised(NAME, [noun_of(noun)])[:, 0], chances)
            return np.where(self._guessed, chances.clip(DOUBT, 1 - DOUBT), chances)

        return self._once(NAME, noun, work_out)

    def values(self, words: Sequence[str]) -> np.ndarray:
        """(objects, words)"""
        if new := [word for word in dict.fromkeys(map(value_of, words)) if (VALUE, word) not in self._known]:
            for word, chances in zip(new, self._recognised(VALUE, new).T, strict=True):
                attribute, chances = next(iter(attributes_of(word)), None), chances.clip(DOUBT, 1 - DOUBT)
                for i, (held, attributes) in self._stated.items():
                    if word in held or attribute in attributes:
                        chances[i] = held.get(word, 0 if attribute and self.is_stated(i, attribute) else DOUBT)
                chances[[i for i, denied in self.denied.items() if word in denied]] = 0
                self._known[VALUE, word] = chances
        return np.array([self._known[VALUE, value_of(word)] for word in words]).reshape(len(words), -1).T

    @cached_property
    def _stated(self) -> dict[int, tuple[dict[str, float], set[str]]]:
        """By object, the values that need no recognising, and the attributes that they are all of."""
        stated = {}
        for i, thing in enumerate(self.scene.objects):
            listed = {name: dict.fromkeys(values, 1.0) for name, values in thing.described().items()}
            listed |= {name: dict(shares) for name, shares in (thing.probabilities or {}).items() if name != CLASS}
            sure = [name for name in listed if name != NAME and name not in (thing.probabilities or ())]
            used = sure if self._recognise and thing.embedding else [name for name in listed if name != NAME]
            if held := {value_of(word): chance for name in used for word, chance in listed[name].items()}:
                stated[i] = held, {attribute for word in held for attribute in attributes_of(word)[:1]}
        return stated

    @cached_property
    def stated_links(self) -> list[tuple[int, str, int, bool]]:
        """Among relations that have probabilities, those of 0 or 1: the subject, the relation, the object and which."""
        return [
            (subject, name, target, chance == 1)
            for name, shares in (self.scene.relation_probabilities or {}).items()
            for target, (subjects, chances) in enumerate(zip(self.scene.relations[name], shares, strict=True))
            for subject, chance in zip(subjects, chances, strict=True)
            if chance in (0, 1)
        ]

    @cached_property
    def denied(self) -> dict[int, set[str]]:
        """By object, the values that a person has taken from it."""
        denied: dict[int, set[str]] = defaultdict(set)
        for i, thing in enumerate(self.scene.objects):
            for name, shares in (thing.probabilities or {}).items():
                if name != CLASS and not any(shares.values()):
                    denied[i] |= {*map(value_of, shares)}
        return dict(denied)

    def is_stated(self, i: int, attribute: str) -> bool:
        thing = self.scene.objects[i]
        return bool(thing.values(attribute)) and attribute not in (thing.probabilities or ())

    def without_repeats(self, chances: np.ndarray) -> np.ndarray:
        """With a thing that several boxes show left in the likeliest. A box that the detector is sure of is its own."""
        is_above = chances[:, None] < chances[None]
        repeats = (self._inside * is_above).any(axis=1) & (self.scores < SURE)
        return np.where(repeats, chances * _REPEAT, chances)

    @cached_property
    def _inside(self) -> np.ndarray:
        """(objects, objects): whether most of one of the two is in the other, and they are not far apart in size."""
        areas = self.boxes[:, 2:].prod(axis=1)
        shared = self.overlap * (areas[:, None] + areas[None]) / (1 + self.overlap)
        return np.asarray((shared > 0.7 * np.minimum(areas[:, None], areas[None])) & (self.overlap > 0.15))

    @cached_property
    def overlap(self) -> np.ndarray:
        return overlaps(self.boxes, self.boxes)

    @cached_property
    def closeness(self) -> np.ndarray:
        """(objects, objects), from 1 where two boxes touch."""
        reach = (self.boxes[:, None, 2:] + self.boxes[None, :, 2:]) / 2
        gaps = (abs(self.centres[:, None] - self.centres[None]) - reach).clip(min=0)
        close: np.ndarray = np.exp(-8 * np.linalg.norm(gaps, axis=-1))
        return close

    def beyond(self, offsets: np.ndarray) -> np.ndarray:
        """The chance that an offset in the picture is above zero, for boxes that are only roughly right."""
        chances: np.ndarray = (1 + np.tanh(offsets / (2 * _BLUR))) / 2
        return chances

    def stored(self, relation: str) -> np.ndarray:
        """(subjects, objects)"""

        def work_out() -> np.ndarray:
            chances, shares = np.zeros_like(self.overlap), (self.scene.relation_probabilities or {}).get(relation)
            for target, subjects in enumerate(self.scene.relations.get(relation, ())):
                chances[list(subjects), target] = shares[target] if shares else 1
            return chances

        return self._once("relation", relation, work_out)
