"""The hand-set choices that make generated questions resemble CLEVR's, or those that people ask.

A style changes which questions are asked and how they are worded. The answers are right in either, in any world.
"""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import Vocabulary

Draw = Callable[[Random, int], int]
"""Gives a bit for each of so many attributes, set for those that a description names. The noun's is the highest."""


class Style(NamedTuple):
    templates: Mapping[str, str]
    """For each name that `--templates` takes, the set of built-in templates that it stands for."""
    describe: Draw
    """For a description of an object in the scene."""
    make_up: Draw
    """For a description that may fit nothing."""
    direction_wordings: int
    """How many of each direction's wordings are used. The last, "on the left side of", may also mean "on"."""
    is_plain: bool
    """Descriptions in one question must differ, and are put in the order that is hardest to misread."""
    balances_words: bool
    """Answers are balanced for each word. All the scenes are counted first. Random labels do not need it."""
    draws: int
    """Of a description, for each object that it could be of."""
    attempts: int
    """For one family of questions on one scene."""
    passes: int
    """Over the families without a new question, before a scene is given up."""
    wait: float
    """What a try costs a family, where a question costs 1, so that one that never fits does not always go first."""
    worthwhile: float
    """A family that fits less often than this gets one attempt."""


def _most_attributes(rng: Random, width: int) -> int:
    return rng.getrandbits(width) | rng.getrandbits(width)


def _few_adjectives(rng: Random, width: int) -> int:
    """People seldom give several adjectives, and mostly give the noun."""
    adjectives = rng.getrandbits(width - 1) & (rng.getrandbits(width - 1) if width > 3 else -1)
    return adjectives | (rng.random() < 0.7) << width - 1


LIKE_CLEVR = Style(
    {"builtin": "clevr", "composed": "composed"},
    Random.getrandbits,
    _most_attributes,
    direction_wordings=3,
    is_plain=False,
    balances_words=False,
    draws=12,
    attempts=12,
    passes=4,
    wait=0.03,
    worthwhile=0,
)
# Real scenes are often bare, and many families fit few of them, so the search gives up sooner.
EVERYDAY = Style(
    {"builtin": "everyday", "composed": "everyday"},
    _few_adjectives,
    _few_adjectives,
    direction_wordings=2,
    is_plain=True,
    balances_words=True,
    draws=2,
    attempts=4,
    passes=1,
    wait=0.15,
    worthwhile=0.06,
)


def style_of(vocabulary: Vocabulary) -> Style:
    """Return CLEVR's style where every object has the four attributes that its templates ask about."""
    return LIKE_CLEVR if vocabulary.class_attributes == ATTRIBUTES else EVERYDAY
