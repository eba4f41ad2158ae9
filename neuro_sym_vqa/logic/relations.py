"""Which of a scene's relations say what a question asks, however each is worded."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

WHERE, HAVE = "where", "have"
POSTURES = frozenset({"sitting", "standing", "lying", "walking", "running", "kneeling", "hanging", "jumping", "flying"})

_GISTS = {
    "left": ("left of", "left"),
    "right": ("right of", "right"),
    "front": ("in front of", "before", "front"),
    "behind": ("behind",),
    "above": ("above", "over"),
    "below": ("below", "under", "underneath", "beneath"),
    "on": ("on top of", "on", "atop", "upon", "onto"),
    "in": ("inside of", "inside", "in", "within", "into"),
    "bottom": ("on the bottom of", "at the bottom of"),
    "near": ("next to", "close to", "near", "beside", "by", "alongside"),
}
_FORMS = {"has": HAVE, "having": HAVE, "wears": "wearing", "wear": "wearing", "holds": "holding", "hold": "holding"}
_FORMS |= {"touches": "touching", "touch": "touching", "overlaps": "overlapping", "overlap": "overlapping"}
HAVING = (HAVE, "with", "holding", "wearing", "carrying")
_MUTUAL = ("near", "touching", "overlapping")
_PLACES = ("on", "in", "at")
_IMPLIED = {"carrying": "holding", "using": "holding", "eating": "holding", "riding": "on", "covering": "on"}
_IMPLIED |= {"wearing": "wearing", "holding": "holding", "dressed": "wearing", "at": "near"}
_IMPLIED |= {"with": REVERSED + "of", HAVE: REVERSED + "of", "worn": REVERSED + "wearing", "full": REVERSED + "in"}


@lru_cache(maxsize=1 << 12)
def gist(relation: str) -> str:
    """Return a relation's plainest word: "sitting on top of" and "atop" are both "on", and "wears" is "wearing"."""
    said = f" {as_words(relation)}"
    found = (name for name, ends in _GISTS.items() if any(said.endswith(f" {end}") for end in ends))
    return next(found, _FORMS.get(said[1:], said[1:]))


def implied_by(relation: str) -> str:
    """Return the plain relation that this one usually comes with: who is "riding" is "on". It may be reversed."""
    first = relation.partition(" ")[0]
    return _IMPLIED.get(first) or gist(relation)


def is_plain(relation: str) -> bool:
    """Return whether a relation says no more than its gist, as "on top of" does and "parked on" does not."""
    return " " not in relation or as_words(relation) in _GISTS.get(gist(relation), ())


def is_direction(relation: str) -> bool:
    return gist(relation.removeprefix(REVERSED)) in OPPOSITE


def verb_of(relation: str) -> str:
    first = relation.partition(" ")[0]
    return "lying" if first == "laying" else first if first.endswith("ing") else ""


class Sense(NamedTuple):
    """One way in which a relation that a scene states gives the one that is asked."""

    is_loose: bool
    """It is stated in other words, and not only with another verb before it."""
    is_converse: bool = False
    """Its two objects are the other way round."""
    posture: str = ""
    """It holds only of subjects that are not said to be in another posture than this."""
    is_partial: bool = False
    """It gives only a few of the pairs: what is worn is "on" its wearer, but so much else is on something."""


@lru_cache(maxsize=1 << 16)
def senses(asked: str, stated: str) -> tuple[Sense, ...]:
    return tuple(_senses(asked, stated))


def _senses(asked: str, stated: str) -> Iterator[Sense]:
    wanted, own, verb = gist(asked), gist(stated), verb_of(asked)
    if f" {as_words(stated)}".endswith(f" {as_words(asked)}"):
        yield Sense(False)
    if own == "wearing" and asked in ("in", "on"):  # a man in a suit has the suit on him
        yield Sense(True, is_converse=asked == "on", is_partial=True)
    if own == wanted and own in _MUTUAL and verb not in POSTURES:
        yield Sense(True, is_converse=True)
    if (own, wanted) == ("on", "below"):  # what a thing is on is under it
        yield Sense(asked == "below", is_converse=True)
    elif verb != verb_of(stated) and {verb, verb_of(stated)} <= POSTURES:
        return  # who is sitting on it is not standing on it
    elif own == wanted or (asked == WHERE and (own in _PLACES or stated.endswith(" at"))):
        yield Sense(True, posture=verb if verb in POSTURES else "")
    elif own == OPPOSITE.get(wanted) or _are_converses(own, wanted):
        yield Sense(True, is_converse=True)
    elif stated.split()[0] == asked or (wanted in (HAVE, "with") and own in HAVING):
        yield Sense(True)


def is_told(relation: str, names: Collection[str], is_labelled: bool, vocabulary: Vocabulary) -> bool:
    """Return whether a scene with relations of these names speaks of this one, so that it need not be measured.

    A labelled scene that lacks a relation denies it, if the data set's other scenes have it.
    """
    if gist(relation) in OPPOSITE:
        return True
    everywhere = [name for name in vocabulary.stated if is_labelled and name not in vocabulary.measured]
    is_graph = vocabulary.denies_the_unstated and everywhere
    is_nearness = gist(relation) == "near" and not verb_of(relation)  # which even a full scene graph seldom states
    if is_graph and not is_nearness:
        return True
    complete = (name for name in (*names, *(() if is_graph else everywhere)) if not vocabulary.adds_to_boxes(name))
    return any(not sense.is_partial for name in complete for sense in senses(relation, name))


def needed_verb(relation: str, vocabulary: Vocabulary) -> str:
    """Return the verb that a stated relation must have to settle this one. "On" does not say who is "sitting on"."""
    return verb_of(relation) if vocabulary.leaves_out("pose") and not is_plain(relation) else ""


def _are_converses(stated: str, asked: str) -> bool:
    """The cap that a man has is the cap of the man."""
    return (stated == "of" and asked in (HAVE, "with")) or (asked == "of" and stated in HAVING)
