"""The one vocabulary that a project's pictures share, on the page and in the export.

A question's meaning depends on the vocabulary. An answer holds in the export only if the page used the same one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple

from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words


class PictureWords(NamedTuple):
    """What one picture brings to the project's vocabulary."""

    source: Vocabulary
    """That of the data set or the detector that drafted the picture."""
    labels: frozenset[tuple[str, str]]
    """The (attribute, value) pairs that its scene has and the source lacks. A name counts as an attribute."""
    relations: frozenset[str]
    """The relations that its scene has and the source's scenes lack."""

    @classmethod
    def of(cls, source: Vocabulary, scene: SceneGraph) -> "PictureWords":
        grown = source.covering([scene])
        if grown is source or world_of(grown) != world_of(source):
            return cls(grown, frozenset(), frozenset())
        relations = {*grown.relations} - {*source.relations} | {*grown.stated} - {*source.stated}
        return cls(source, _labels(grown) - _labels(source), frozenset(relations))


def world_of(vocabulary: Vocabulary) -> str:
    """Return "clevr", "named" (partial labels) or "complete". Only pictures of one world can share a data set."""
    return "clevr" if not vocabulary.names else "named" if vocabulary.free_text else "complete"


def shared_vocabulary(pictures: Iterable[PictureWords]) -> Vocabulary:
    """Return the sources' vocabulary with every word that the pictures add. They must be of one world."""
    return _shared_vocabulary(tuple(dict.fromkeys(pictures)))


@lru_cache(maxsize=16)
def _shared_vocabulary(pictures: Sequence[PictureWords]) -> Vocabulary:
    sources = list(dict.fromkeys(picture.source for picture in pictures))
    # "t-shirt" and "t shirt" are one label, whose spelling must not depend on the order of the pictures.
    labels = sorted(label for picture in pictures for label in picture.labels)
    spellings = {(attribute, as_words(value)): value for attribute, value in labels}
    vocabulary = reduce(Vocabulary.joined, sources).extended(
        ({attribute: [value]} for (attribute, _), value in spellings.items()),
        (relation for picture in pictures for relation in picture.relations),
    )
    # Labels deny what they do not state, so one "wearing" link would take every other picture's helmets off.
    by_hand = {*vocabulary.stated}.difference(*(source.stated for source in sources))
    # Nor does one "forklift" show that the other photographs have none, since their detector cannot name it.
    names = (name for attribute, name in labels if attribute == NAME and vocabulary.leaves_out(ANY))
    unsought = (name for name in names if not any(source.can_name(name) for source in sources))
    return replace(
        vocabulary,
        measured=tuple(sorted({*vocabulary.measured, *by_hand})),
        incomplete=tuple(dict.fromkeys((*vocabulary.incomplete, *unsought))),
    )


def _labels(vocabulary: Vocabulary) -> frozenset[tuple[str, str]]:
    return frozenset((name, value) for name in vocabulary.attributes for value in vocabulary.values(name))
