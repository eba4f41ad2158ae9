"""The classes that a detector tells apart: each combination of one value from each of its heads."""

import itertools
from collections.abc import Sequence
from functools import cached_property

from neuro_sym_vqa import SceneObject, Vocabulary
from neuro_sym_vqa.toolkit.english import as_words

UNLABELLED = ""


class ClassTable:
    """A detector's heads, and the numbering of their combinations.

    CLEVR's objects have a head for each of size, colour, material and shape. Named objects have a head for the name,
    and one for each of `attributes`, which an object may lack: those heads end with the value `UNLABELLED`.
    """

    def __init__(self, vocabulary: Vocabulary, attributes: Sequence[str] = ()) -> None:
        self.vocabulary = vocabulary
        self.heads = {name: vocabulary.values(name) for name in vocabulary.class_attributes}
        self.heads |= {name: (*vocabulary.values(name), UNLABELLED) for name in attributes}

    @cached_property
    def combinations(self) -> list[tuple[str, ...]]:
        """Every class as its value of each head, in the order of the labels."""
        return list(itertools.product(*self.heads.values()))

    def label_of(self, thing: SceneObject) -> int:
        """Return the index of an object's class. If it has several values of an attribute, the first counts."""
        label = 0
        for name, values in self.heads.items():
            first_value = next(iter(thing.values(name)), "")
            value = self.vocabulary.senses[name].get(as_words(first_value), UNLABELLED)
            label = label * len(values) + values.index(value)
        return label
