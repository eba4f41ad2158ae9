"""Encoding scenes and questions as arrays of ids for a network.

`Codebook` holds the numbering and does the encoding. Positions are stored raw, so that each network can encode them in
its own way. This module does not import torch.
"""

import re
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neuro_sym_vqa.english.lexicon import plain_words
from neuro_sym_vqa.programs.question import OTHER, QUESTION_TYPES, Question, question_type, split_words
from neuro_sym_vqa.scene.geometry import footprints
from neuro_sym_vqa.scene.graph import CLEVR_IMAGE_SIZE, SceneGraph
from neuro_sym_vqa.scene.inflection import plurals
from neuro_sym_vqa.scene.objects import ATTRIBUTES, SceneObject
from neuro_sym_vqa.scene.relations import FRONT, RIGHT, offset_along
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict
from neuro_sym_vqa.scene.words import as_words

PADDING, UNKNOWN = 0, 1  # the ids of the two special words
TYPE_NAMES = (*QUESTION_TYPES, OTHER)
"""The question types, by id."""
FINAL_FUNCTIONS = (
    OTHER,
    *("count", "exist", "equal_integer", "less_than", "greater_than"),
    *(f"{operation}_{attribute}" for operation in ("query", "equal") for attribute in ATTRIBUTES),
)
"""The functions that a CLEVR program can end with, by id."""
_FUNCTION_IDS = {name: i for i, name in enumerate(FINAL_FUNCTIONS)}


class EncodedData(NamedTuple):
    """Scenes and their questions as arrays. Objects, pairs and words are stored end to end, without padding."""

    attributes: NDArray[np.int16]
    """(objects, K): ids of each object's values. They index `Codebook.values` from 1, and 0 is padding."""
    positions: NDArray[np.float32]
    """(objects, 4): x and y in pixels at 480 x 320, then the distance to the right and to the front on the ground."""
    relations: NDArray[np.int16]
    """(pairs, M): for each scene's i and j, ids of the relations from j to i, counted from 1. CLEVR has no rows."""
    object_counts: NDArray[np.int32]
    """(scenes,): the number of objects in each scene."""
    words: NDArray[np.int32]
    """(words,): indices into `Codebook.words`."""
    lengths: NDArray[np.int32]
    """(questions,): the number of words in each question."""
    scenes: NDArray[np.int32]
    """(questions,): the index of each question's scene."""
    answers: NDArray[np.int32]
    """(questions,): indices into `Codebook.answers`, or -1 for an unknown answer."""
    types: NDArray[np.int32]
    """(questions,): indices into `TYPE_NAMES`."""
    functions: NDArray[np.int32]
    """(questions,): the last function of each question's program, as an index into `FINAL_FUNCTIONS`."""
    pictures: NDArray[Any] = np.zeros(0, np.uint8)
    """(scenes, ...): image features, for a network that reads pictures. For any other, there are no rows."""


def concatenate_encoded(parts: Sequence[EncodedData]) -> EncodedData:
    """Concatenate data sets that were encoded with the same codebook."""
    first_scenes = accumulate((len(part.object_counts) for part in parts), initial=0)
    shifted = [part._replace(scenes=part.scenes + first) for part, first in zip(parts, first_scenes, strict=False)]
    return EncodedData(*map(_concatenate_padded, zip(*shifted, strict=True)))


def _concatenate_padded(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Concatenate arrays. Matrices are first padded with zeros to the same width."""
    if arrays[0].ndim != 2:
        return np.concatenate(arrays)
    width = max(part.shape[1] for part in arrays)
    return np.concatenate([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in arrays])


@dataclass
class Codebook:
    """The numbering of a network's words, answers and attribute values. It is stored with the weights.

    A network sizes its tables by `len(codebook.words)` and `len(codebook.answers)`. Training from existing weights may
    lengthen both lists; every axis of such a length then grows, and its new entries start at 0.

    Attributes:
        vocabulary: The names, attribute values and relations of the scenes.
        merge_synonyms: Whether synonyms and plurals are read as one word, so that "balls" is "sphere".
        words: The words, by id. Id 0 is padding, and id 1 is any unknown word.
        answers: The answers, in the order of the logits. They start as yes, no, 0 to 10 and every attribute value.
        objects: The fewest and the most objects in a training scene, or None for generated CLEVR scenes.
        functions: The functions that a program can end with, which `Batch.functions` indexes.
        values: Every (attribute, value) pair, in the order of an object's features.
    """

    vocabulary: Vocabulary
    merge_synonyms: bool
    words: list[str] = field(default_factory=lambda: ["<padding>", "<unknown>"])
    answers: list[str] = field(default_factory=list)
    objects: tuple[int, int] | None = None
    functions: ClassVar[tuple[str, ...]] = FINAL_FUNCTIONS

    def __post_init__(self) -> None:
        self.values = [(name, value) for name in self.vocabulary.attributes for value in self.vocabulary.values(name)]
        default_answers = ["yes", "no", *map(str, range(11)), *(value for _, value in self.values)]
        self.answers = self.answers or list(dict.fromkeys(default_answers))
        self._word_ids = {word: i for i, word in enumerate(self.words)}
        self._answer_ids = {answer: i for i, answer in enumerate(self.answers)}

    @cached_property
    def _replacements(self) -> dict[str, str]:
        """The words that are replaced before they are looked up, each with its replacement."""
        spellings = {"colour": "color", "grey": "gray"}
        if not self.merge_synonyms:
            return spellings
        # "Gold" is read as "yellow", unless the network has learnt a word of its own for it.
        everyday = {word: value for word, value in plain_words(self.vocabulary).items() if word not in self._word_ids}
        generic = dict.fromkeys(("things", "object", "objects"), "thing")
        return spellings | everyday | generic | self._value_by_word

    @cached_property
    def _value_by_word(self) -> dict[str, str]:
        """The attribute value that each word or phrase names, for plurals and synonyms too."""
        meanings = self.vocabulary.meanings.items()
        return {form: value for word, (_, value) in meanings for form in (value, *plurals(word), word)}

    @cached_property
    def _token_pattern(self) -> re.Pattern[str] | None:
        """A pattern that keeps a value such as "coffee mug" as one token, or None if every value is a single word."""
        phrases = sorted((form for form in self._value_by_word if " " in form), key=len, reverse=True)
        if not phrases:
            return None
        alternatives = [rf"{re.escape(phrase)}\b" for phrase in phrases]
        return re.compile("|".join([*alternatives, r"\S+"]))

    def value_of(self, word: str) -> str | None:
        """Return the attribute value that a word names, or None if it names none.

        Args:
            word: A word or a phrase in lower case. With CLEVR's vocabulary, "balls" gives "sphere".
        """
        return self._value_by_word.get(word)

    def tokens(self, text: str) -> list[str]:
        """Split a question into the tokens that the network reads, with synonyms merged if `merge_synonyms` is set.

        Args:
            text: The question.
        """
        tokens = split_words(self.vocabulary.with_signs_spelt(text))
        if self._token_pattern:
            tokens = self._token_pattern.findall(" ".join(tokens))
        replacements = self._replacements
        return [replacements.get(token, token) for token in tokens]

    def unknown_words(self, text: str) -> list[str]:
        """Return a question's tokens that are not in `split_words`, in order and without repeats.

        Args:
            text: The question.
        """
        return list(dict.fromkeys(word for word in self.tokens(text) if word not in self._word_ids))

    def encode(self, groups: Iterable[tuple[SceneGraph, Sequence[Question]]], *, learn: bool = False) -> EncodedData:
        """Encode scenes and their questions. Objects below a scene's threshold are left out.

        Args:
            groups: Each scene with the questions about it. A question's type is taken from its program.
            learn: Whether new words and answers are added to the codebook. Otherwise they are encoded as unknown.

        Returns:
            The arrays from which batches are cut.
        """
        value_ids = {(name, as_words(value)): i for i, (name, value) in enumerate(self.values, 1)}
        ids_by_labels: dict[object, tuple[int, ...]] = {}  # many objects have the same labels
        attributes, relations = [], []
        positions = array("f")
        counts, word_ids, lengths, scenes, answers, types, functions = (array("i") for _ in range(7))
        for detected, questions in groups:
            scene = detected.without_faint_objects()
            relations += self._relation_ids(scene)
            positions.extend(_object_positions(scene))
            for obj in scene.objects:
                labels = obj.name, obj.facts
                if labels not in ids_by_labels:
                    ids_by_labels[labels] = _attribute_ids(obj, value_ids)
                attributes.append(ids_by_labels[labels])
            for question in questions:
                tokens = self.tokens(question.text) or [self.words[UNKNOWN]]
                if learn:
                    _add_new(tokens, self.words, self._word_ids)
                    _add_new([question.answer or "no"], self.answers, self._answer_ids)
                word_ids.extend([self._word_ids.get(token, UNKNOWN) for token in tokens])
                lengths.append(len(tokens))
                scenes.append(len(counts))
                answers.append(self._answer_ids.get(question.answer or "", -1))
                types.append(TYPE_NAMES.index(question_type(question.program)))
                functions.append(_FUNCTION_IDS.get(question.program.steps[-1].function, 0) if question.program else 0)
            counts.append(len(scene.objects))
        return EncodedData(
            _pad_rows(attributes, len(ATTRIBUTES)),
            np.array(positions, np.float32).reshape(-1, 4),
            _pad_rows(relations, 1),
            *(np.array(column, np.int32) for column in (counts, word_ids, lengths, scenes, answers, types, functions)),
        )

    def _relation_ids(self, scene: SceneGraph) -> list[list[int]]:
        """Return the scene's rows of `EncodedData.relations`, unpadded."""
        if not self.vocabulary.relations:
            return []
        count = len(scene.objects)
        rows: list[list[int]] = [[] for _ in range(count * count)]
        for relation_id, name in enumerate(self.vocabulary.relations, 1):
            for i, related in enumerate(scene.related(name)):
                for j in related:
                    rows[i * count + j].append(relation_id)
        return rows

    def hide_words(self, data: EncodedData, fraction: float, seed: int) -> None:
        """Apply word dropout in place, so that a network learns to read past a word that it does not know.

        Args:
            data: Data that this codebook encoded.
            fraction: The probability that a word is replaced by the unknown word. Attribute values are never replaced.
            seed: The seed for choosing the words.
        """
        can_hide = np.array([self.value_of(word) is None for word in self.words])[data.words]
        is_drawn = np.random.default_rng(seed).random(len(data.words)) < fraction
        data.words[can_hide & is_drawn] = UNKNOWN

    def adopt(self, other: "Codebook", data: EncodedData, *, learn: bool = False) -> EncodedData:
        """Renumber the words and answers of data that another codebook encoded.

        Args:
            other: The codebook that encoded the data.
            data: The encoded data.
            learn: Whether the other codebook's words and answers are added to this one.

        Returns:
            The data in this codebook's numbering.
        """
        if learn:
            _add_new(other.words, self.words, self._word_ids)
            _add_new(other.answers, self.answers, self._answer_ids)
        word_map = np.array([self._word_ids.get(word, UNKNOWN) for word in other.words], np.int32)
        # The last entry makes the unknown answer, -1, map to itself.
        answer_map = np.array([*(self._answer_ids.get(answer, -1) for answer in other.answers), -1], np.int32)
        return data._replace(words=word_map[data.words], answers=answer_map[data.answers])

    def to_dict(self) -> dict[str, Any]:
        """Return the codebook as plain values for a checkpoint's header."""
        content: dict[str, Any] = {
            "vocabulary": self.vocabulary.to_dict(),
            "merge_synonyms": self.merge_synonyms,
            "words": self.words,
            "answers": self.answers,
        }
        if self.objects:
            content["objects"] = self.objects
        return content

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Codebook":
        """Rebuild a codebook.

        Args:
            content: What `to_dict` returned, or a checkpoint's header that includes it.
        """
        return cls(
            vocabulary_from_dict(content["vocabulary"]),
            content["merge_synonyms"],
            list(content["words"]),
            list(content["answers"]),
            content.get("objects"),
        )


def _attribute_ids(obj: SceneObject, value_ids: Mapping[tuple[str, str], int]) -> tuple[int, ...]:
    """Return the ids of an object's name and attribute values, leaving out any that have no id."""
    pairs = ((name, as_words(value)) for name, values in obj.described().items() for value in values)
    return tuple(value_ids[pair] for pair in pairs if pair in value_ids)


def _object_positions(scene: SceneGraph) -> list[float]:
    """Return the scene's rows of `EncodedData.positions`, flattened.

    The picture is scaled so that its longer side is CLEVR's width, and is centred on CLEVR's frame.
    """
    clevr_width, clevr_height = CLEVR_IMAGE_SIZE
    width, height = scene.image_size
    scale = clevr_width / max(width, height)
    dx = clevr_width / 2 - width / 2 * scale
    dy = clevr_height / 2 - height / 2 * scale
    positions: list[float] = []
    for obj, ground in zip(scene.objects, footprints(scene), strict=True):
        positions += (
            obj.pixel[0] * scale + dx,
            obj.pixel[1] * scale + dy,
            offset_along(ground, RIGHT),
            offset_along(ground, FRONT),
        )
    return positions


def _pad_rows(rows: Sequence[Sequence[int]], min_width: int) -> NDArray[np.int16]:
    """Return the rows as a matrix, padded with zeros on the right."""
    width = max(min_width, max(map(len, rows), default=0))
    padded = [row if len(row) == width else (*row, *[0] * (width - len(row))) for row in rows]
    return np.array(padded, np.int16).reshape(len(rows), width)


def _add_new(items: list[str], known: list[str], ids: dict[str, int]) -> None:
    """Append each item that is new to `known`, and record its index in `ids`."""
    for item in items:
        if item not in ids:
            ids[item] = len(known)
            known.append(item)
