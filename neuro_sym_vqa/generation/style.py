"""The hand-set constants that make generated questions resemble either CLEVR's or those that people ask.

A style changes which questions are asked and how they are worded. The answers are right in either, in any world.
"""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import Vocabulary

AttributeSampler = Callable[[Random, int], int]
"""Draws the attributes that a description mentions, as a mask of the given number of bits. The noun's is highest."""


class Style(NamedTuple):
    """The settings of the question generator for one kind of world."""

    templates: Mapping[str, str]
    """For each name that `--templates` takes, the set of built-in templates that it stands for."""
    sample_attributes: AttributeSampler
    """Draws the attributes for a description of an object in the scene."""
    sample_invented_attributes: AttributeSampler
    """Draws the attributes for an invented description, which may fit nothing."""
    direction_wordings: int
    """How many of each direction's wordings are used. The last, "on the left side of", can be misread as "on"."""
    natural_phrasing: bool
    """Whether the descriptions in one question must differ, and are put in the order that is hardest to misread."""
    balances_words: bool
    """Whether answers are balanced for each word, for which all scenes are read first. Random labels do not need it."""
    draws_per_object: int
    """How many descriptions are drawn for each object that a description could be of."""
    attempts_per_family: int
    """How many times a template is tried on a scene in one turn."""
    max_failed_passes: int
    """How many passes in a row over all the templates may give no question before a scene is given up."""
    turn_cost: float
    """What a turn costs a template, where a question costs 1, so that one that never fits does not always go first."""
    min_success_rate: float
    """A template whose turns give a question less often than this gets only one attempt a turn."""


def _most_attributes(rng: Random, width: int) -> int:
    """Draw each attribute with a probability of three quarters."""
    return rng.getrandbits(width) | rng.getrandbits(width)


def _few_adjectives(rng: Random, width: int) -> int:
    """Draw attributes as people use them: mostly the noun, and seldom several adjectives."""
    adjective_count = width - 1
    adjectives = rng.getrandbits(adjective_count)
    if adjective_count > 2:
        adjectives &= rng.getrandbits(adjective_count)
    has_noun = rng.random() < 0.7
    return adjectives | has_noun << adjective_count


LIKE_CLEVR = Style(
    templates={"builtin": "clevr", "composed": "composed"},
    sample_attributes=Random.getrandbits,
    sample_invented_attributes=_most_attributes,
    direction_wordings=3,
    natural_phrasing=False,
    balances_words=False,
    draws_per_object=12,
    attempts_per_family=12,
    max_failed_passes=4,
    turn_cost=0.03,
    min_success_rate=0,
)
# Real scenes often have few labels, and many templates fit few of them, so the search gives up sooner.
EVERYDAY = Style(
    templates={"builtin": "everyday", "composed": "everyday"},
    sample_attributes=_few_adjectives,
    sample_invented_attributes=_few_adjectives,
    direction_wordings=2,
    natural_phrasing=True,
    balances_words=True,
    draws_per_object=2,
    attempts_per_family=4,
    max_failed_passes=1,
    turn_cost=0.15,
    min_success_rate=0.06,
)


def style_of(vocabulary: Vocabulary) -> Style:
    """Return CLEVR's style if every object has CLEVR's four attributes, and otherwise the everyday style."""
    return LIKE_CLEVR if vocabulary.class_attributes == ATTRIBUTES else EVERYDAY
