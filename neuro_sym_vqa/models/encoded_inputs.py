"""Scenes and questions as arrays. How a network reads the positions is up to the network."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neuro_sym_vqa.english.lexicon import plain_words
from neuro_sym_vqa.programs.question import OTHER, QUESTION_TYPES, Question, question_type, words
from neuro_sym_vqa.scene.geometry import footprints
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE, SceneGraph
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.relations import FRONT, RIGHT, along
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict
from neuro_sym_vqa.scene.words import as_words, plurals

PADDING, UNKNOWN = 0, 1
TYPES = (*QUESTION_TYPES, OTHER)
FINAL_FUNCTIONS = (
    OTHER,
    *("count", "exist", "equal_integer", "less_than", "greater_than"),
    *(f"{operation}_{attribute}" for operation in ("query", "equal") for attribute in ATTRIBUTES),
)
_FUNCTION_IDS = {name: i for i, name in enumerate(FINAL_FUNCTIONS)}


class Encoded(NamedTuple):
    """Objects and words are stored end to end, without padding."""

    attributes: NDArray[np.int16]
    """(objects, K): the place of each of its values among all the vocabulary's, from 1. 0 fills a row."""
    positions: NDArray[np.float32]
    """(objects, 4): pixel x and y at 480 x 320, then how far right and how far in front on the ground."""
    relations: NDArray[np.int16]
    """(pairs, M), likewise: for each scene's i and j, the relations from j to i. CLEVR has no rows."""
    object_counts: NDArray[np.int32]
    """(scenes,)"""
    words: NDArray[np.int32]
    lengths: NDArray[np.int32]
    """(questions,), like the rest."""
    scenes: NDArray[np.int32]
    answers: NDArray[np.int32]
    types: NDArray[np.int32]
    functions: NDArray[np.int32]
    """The finer type: the program's last function."""
    pictures: NDArray[Any] = np.zeros(0, np.uint8)
    """(scenes, ...): what a network that reads pictures sees of each. For any other, there are no rows."""


def joined(parts: Sequence[Encoded]) -> Encoded:
    """Sets that share a codebook, end to end."""
    first_scenes = accumulate((len(part.object_counts) for part in parts), initial=0)
    shifted = [part._replace(scenes=part.scenes + first) for part, first in zip(parts, first_scenes, strict=False)]
    return Encoded(*map(_end_to_end, zip(*shifted, strict=True)))


def _end_to_end(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    if arrays[0].ndim != 2:
        return np.concatenate(arrays)
    width = max(part.shape[1] for part in arrays)
    return np.concatenate([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in arrays])


@dataclass
class Codebook:
    """The words that a network knows and the answers that it can give."""

    vocabulary: Vocabulary
    merge_synonyms: bool
    words: list[str] = field(default_factory=lambda: ["<padding>", "<unknown>"])
    answers: list[str] = field(default_factory=list)
    objects: tuple[int, int] | None = None
    """The fewest and the most that a scene had in training, unless they were CLEVR's."""
    functions: ClassVar[tuple[str, ...]] = FINAL_FUNCTIONS
    """What `Batch.functions` counts in."""

    def __post_init__(self) -> None:
        self.values = [(name, value) for name in self.vocabulary.attributes for value in self.vocabulary.values(name)]
        """Every attribute with each of its values, in the order of an object's features."""
        usual = ["yes", "no", *map(str, range(11)), *(value for _, value in self.values)]
        self.answers = self.answers or list(dict.fromkeys(usual))
        self._word_ids = {word: i for i, word in enumerate(self.words)}
        self._answer_ids = {answer: i for i, answer in enumerate(self.answers)}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        general = dict.fromkeys(("things", "object", "objects"), "thing")
        # "Gold" is read as "yellow", unless the network has learnt a word of its own for it.
        everyday = {word: value for word, value in plain_words(self.vocabulary).items() if word not in self._word_ids}
        return {"colour": "color", "grey": "gray"} | (everyday | general | self._values if self.merge_synonyms else {})

    @cached_property
    def _values(self) -> dict[str, str]:
        meanings = self.vocabulary.meanings.items()
        return {form: value for word, (_, value) in meanings for form in (value, *plurals(word), word)}

    @cached_property
    def _phrases(self) -> re.Pattern[str] | None:
        """Finds words, and takes a value of several for one."""
        longer = sorted((form for form in self._values if " " in form), key=len, reverse=True)
        return re.compile("|".join([*(rf"{re.escape(form)}\b" for form in longer), r"\S+"])) if longer else None

    def value_of(self, word: str) -> str | None:
        """The attribute value that `word` names, if any."""
        return self._values.get(word)

    def tokens(self, text: str) -> list[str]:
        spell, text = self._spellings.get, self.vocabulary.with_signs_spelt(text)
        said = self._phrases.findall(" ".join(words(text))) if self._phrases else words(text)
        return [spell(word, word) for word in said]

    def unknown_words(self, text: str) -> list[str]:
        return list(dict.fromkeys(word for word in self.tokens(text) if word not in self._word_ids))

    def encode(self, groups: Iterable[tuple[SceneGraph, Sequence[Question]]], *, learn: bool = False) -> Encoded:
        """Encode each scene with its questions. With `learn`, new words and answers join the codebook.

        A question's type comes from its program, and an unknown answer is -1.
        """
        ids = {(name, as_words(value)): i for i, (name, value) in enumerate(self.values, 1)}
        known: dict[object, tuple[int, ...]] = {}
        attributes, relations, positions = [], [], array("f")
        counts, tokens, lengths, scenes, answers, types, functions = (array("i") for _ in range(7))
        for detected, questions in groups:
            scene = detected.without_faint_objects()
            scale = CLEVR_IMAGE_SIZE[0] / max(scene.image_size)
            dx, dy = (own / 2 - side / 2 * scale for own, side in zip(CLEVR_IMAGE_SIZE, scene.image_size, strict=True))
            relations += self._links(scene)
            for thing, spot in zip(scene.objects, footprints(scene), strict=True):
                if (key := (thing.name, thing.facts)) not in known:
                    held = ((name, as_words(value)) for name, values in thing.described().items() for value in values)
                    known[key] = tuple(ids[pair] for pair in held if pair in ids)
                attributes.append(known[key])
                pixel = thing.pixel[0] * scale + dx, thing.pixel[1] * scale + dy
                positions.extend((*pixel, along(spot, RIGHT), along(spot, FRONT)))
            for question in questions:
                spoken = self.tokens(question.text) or [self.words[UNKNOWN]]
                if learn:
                    _admit(spoken, self.words, self._word_ids)
                    _admit([question.answer or "no"], self.answers, self._answer_ids)
                tokens.extend([self._word_ids.get(word, UNKNOWN) for word in spoken])
                lengths.append(len(spoken))
                scenes.append(len(counts))
                answers.append(self._answer_ids.get(question.answer or "", -1))
                types.append(TYPES.index(question_type(question.program)))
                functions.append(_FUNCTION_IDS.get(question.program.steps[-1].function, 0) if question.program else 0)
            counts.append(len(scene.objects))
        return Encoded(
            _padded(attributes, len(ATTRIBUTES)),
            np.array(positions, np.float32).reshape(-1, 4),
            _padded(relations, 1),
            *(np.array(column, np.int32) for column in (counts, tokens, lengths, scenes, answers, types, functions)),
        )

    def hide_words(self, data: Encoded, share: float, seed: int) -> None:
        """Makes that share of the words unknown, but for values, so that a network learns to read past such a word."""
        can_hide = np.array([self.value_of(word) is None for word in self.words])[data.words]
        data.words[can_hide & (np.random.default_rng(seed).random(len(data.words)) < share)] = UNKNOWN

    def _links(self, scene: SceneGraph) -> list[list[int]]:
        count = len(scene.objects)
        links: list[list[int]] = [[] for _ in range(count * count if self.vocabulary.relations else 0)]
        for number, name in enumerate(self.vocabulary.relations, 1):
            for i, row in enumerate(scene.related(name)):
                for j in row:
                    links[i * count + j].append(number)
        return links

    def adopt(self, other: "Codebook", data: Encoded, *, learn: bool = False) -> Encoded:
        """`data`, which `other` encoded, in this codebook's numbering. `learn` is as for `encode`."""
        if learn:
            _admit(other.words, self.words, self._word_ids)
            _admit(other.answers, self.answers, self._answer_ids)
        words = np.array([self._word_ids.get(word, UNKNOWN) for word in other.words], np.int32)
        answers = np.array([*(self._answer_ids.get(answer, -1) for answer in other.answers), -1], np.int32)
        return data._replace(words=words[data.words], answers=answers[data.answers])

    def to_dict(self) -> dict[str, Any]:
        own = {"merge_synonyms": self.merge_synonyms, "words": self.words, "answers": self.answers}
        return {"vocabulary": self.vocabulary.to_dict(), **own, **({"objects": self.objects} if self.objects else {})}

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Codebook":
        vocabulary = vocabulary_from_dict(content["vocabulary"])
        return cls(
            vocabulary,
            content["merge_synonyms"],
            list(content["words"]),
            list(content["answers"]),
            content.get("objects"),
        )


def _padded(rows: Sequence[Sequence[int]], least: int) -> NDArray[np.int16]:
    width = max(least, max(map(len, rows), default=0))
    return np.array(
        [row if len(row) == width else (*row, *[0] * (width - len(row))) for row in rows], np.int16
    ).reshape(len(rows), width)


def _admit(items: list[str], known: list[str], ids: dict[str, int]) -> None:
    for item in items:
        if item not in ids:
            ids[item] = len(known)
            known.append(item)
