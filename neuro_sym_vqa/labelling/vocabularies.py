"""The vocabulary that all of a project's pictures have in common, on the page and in the export.

A question's meaning depends on the vocabulary, so an answer holds in the export only if the page used the same one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple

from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words


class PictureWords(NamedTuple):
    """The words that one picture contributes to the project's vocabulary."""

    source: Vocabulary
    """The vocabulary of the data set or the detector that drafted the picture."""
    labels: frozenset[tuple[str, str]]
    """The (attribute, value) pairs that its scene has and the source lacks. A name counts as an attribute."""
    relations: frozenset[str]
    """The relations that its scene has and the source's scenes lack."""

    @classmethod
    def of(cls, source: Vocabulary, scene: SceneGraph) -> "PictureWords":
        """Return the words of a scene that was drafted with the vocabulary `source`."""
        extended = source.covering([scene])
        if extended is source or world_of(extended) != world_of(source):
            return cls(extended, frozenset(), frozenset())
        relations = ({*extended.relations} - {*source.relations}) | ({*extended.stated} - {*source.stated})
        return cls(source, _labels(extended) - _labels(source), frozenset(relations))


def world_of(vocabulary: Vocabulary) -> str:
    """Return "clevr", "named" (partial labels) or "complete". A data set can hold pictures of only one world."""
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
    # Labels deny what they do not state, so one "wearing" that was stated by hand would deny it in every other
    # picture. Such relations are therefore still measured from the boxes.
    hand_stated_relations = {*vocabulary.stated}.difference(*(source.stated for source in sources))
    # Nor does one "forklift" show that the other photographs have none, since their detector cannot name it.
    names = (name for attribute, name in labels if attribute == NAME and vocabulary.leaves_out(ANY_ATTRIBUTE))
    undetectable_names = (name for name in names if not any(source.can_name(name) for source in sources))
    return replace(
        vocabulary,
        measured=tuple(sorted({*vocabulary.measured, *hand_stated_relations})),
        incomplete=tuple(dict.fromkeys((*vocabulary.incomplete, *undetectable_names))),
    )


def _labels(vocabulary: Vocabulary) -> frozenset[tuple[str, str]]:
    """Return all the (attribute, value) pairs of a vocabulary."""
    return frozenset((name, value) for name in vocabulary.attributes for value in vocabulary.values(name))
