"""Matching of relations across wordings: which of a scene's stated relations imply the one that a question asks.

A scene that states "sitting on top of" answers a question about "on", and, with its objects swapped, one about "under".
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

WHERE = "where"
"""The relation of "Where is the cup?", which any of "on", "in" and "at" satisfies."""
HAVE = "have"
HAVING = (HAVE, "with", "holding", "wearing", "carrying")
"""The relations that each imply `HAVE`."""
POSTURES = frozenset({"sitting", "standing", "lying", "walking", "running", "kneeling", "hanging", "jumping", "flying"})
"""Verbs that exclude each other."""

# Each canonical relation, with the prepositions that mean it. The first match wins.
_PREPOSITIONS = {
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
_CANONICAL_VERBS = {
    **dict.fromkeys(("has", "having"), HAVE),
    **dict.fromkeys(("wears", "wear"), "wearing"),
    **dict.fromkeys(("holds", "hold"), "holding"),
    **dict.fromkeys(("touches", "touch"), "touching"),
    **dict.fromkeys(("overlaps", "overlap"), "overlapping"),
}
_SYMMETRIC = ("near", "touching", "overlapping")
_LOCATIVE = ("on", "in", "at")
# By a relation's first word, the plain relation that tends to hold along with it.
_IMPLIED = {
    **dict.fromkeys(("carrying", "using", "eating", "holding"), "holding"),
    **dict.fromkeys(("riding", "covering"), "on"),
    **dict.fromkeys(("wearing", "dressed"), "wearing"),
    **dict.fromkeys(("with", HAVE), REVERSED + "of"),
    "at": "near",
    "worn": REVERSED + "wearing",
    "full": REVERSED + "in",
}


@lru_cache(maxsize=1 << 12)
def canonical_relation(relation: str) -> str:
    """Return a relation's canonical form: "sitting on top of" and "atop" give "on", and "wears" gives "wearing"."""
    wording = as_words(relation)
    for canonical, prepositions in _PREPOSITIONS.items():
        if any(f" {wording}".endswith(f" {preposition}") for preposition in prepositions):
            return canonical
    return _CANONICAL_VERBS.get(wording, wording)


def implied_relation(relation: str) -> str:
    """Return the plain relation that tends to come with this one: "riding" gives "on". It may be reversed."""
    first_word = relation.partition(" ")[0]
    return _IMPLIED.get(first_word) or canonical_relation(relation)


def is_plain_relation(relation: str) -> bool:
    """Return whether a relation says no more than its canonical form. "On top of" is plain, and "parked on" is not."""
    return " " not in relation or as_words(relation) in _PREPOSITIONS.get(canonical_relation(relation), ())


def is_direction(relation: str) -> bool:
    """Return whether a relation is left, right, in front, behind, above or below, in any wording."""
    return canonical_relation(relation.removeprefix(REVERSED)) in OPPOSITE


def verb_of(relation: str) -> str:
    """Return the participle that a relation starts with, such as "sitting", or else "". "Laying" counts as "lying"."""
    first_word = relation.partition(" ")[0]
    if first_word == "laying":
        return "lying"
    return first_word if first_word.endswith("ing") else ""


class RelationMatch(NamedTuple):
    """One way in which a stated relation implies the one that is asked."""

    is_loose: bool
    """Whether it is stated in other words. The same words after another verb are not loose."""
    is_converse: bool = False
    """Whether its two objects are the other way round."""
    posture: str = ""
    """If given, the match excludes subjects that are labelled with a different posture."""
    is_partial: bool = False
    """Whether it gives only a few of the pairs. What is worn is "on" its wearer, but much else is on something."""


@lru_cache(maxsize=1 << 16)
def relation_matches(asked: str, stated: str) -> tuple[RelationMatch, ...]:
    """Return each way in which the `stated` relation implies the `asked` one. It is empty if there is none."""
    return tuple(_find_matches(asked, stated))


def _find_matches(asked: str, stated: str) -> Iterator[RelationMatch]:
    asked_form, stated_form = canonical_relation(asked), canonical_relation(stated)
    verb = verb_of(asked)
    if f" {as_words(stated)}".endswith(f" {as_words(asked)}"):
        yield RelationMatch(is_loose=False)
    if stated_form == "wearing" and asked in ("in", "on"):  # A man who wears a suit is in it, and it is on him.
        yield RelationMatch(is_loose=True, is_converse=asked == "on", is_partial=True)
    if stated_form == asked_form and stated_form in _SYMMETRIC and verb not in POSTURES:
        yield RelationMatch(is_loose=True, is_converse=True)
    if (stated_form, asked_form) == ("on", "below"):  # What a thing is on is under it.
        yield RelationMatch(is_loose=asked == "below", is_converse=True)
    elif verb != verb_of(stated) and {verb, verb_of(stated)} <= POSTURES:
        return  # Someone who is sitting on it is not standing on it.
    elif stated_form == asked_form or (asked == WHERE and (stated_form in _LOCATIVE or stated.endswith(" at"))):
        yield RelationMatch(is_loose=True, posture=verb if verb in POSTURES else "")
    elif stated_form == OPPOSITE.get(asked_form) or _are_possessive_converses(stated_form, asked_form):
        yield RelationMatch(is_loose=True, is_converse=True)
    elif stated.split()[0] == asked or (asked_form in (HAVE, "with") and stated_form in HAVING):
        yield RelationMatch(is_loose=True)


def labels_cover_relation(relation: str, names: Collection[str], is_labelled: bool, vocabulary: Vocabulary) -> bool:
    """Return whether a scene's labels cover a relation, so that it need not be measured from the boxes.

    `names` are the relations that the scene states. A scene that a person labelled (`is_labelled`) also covers the
    relations that the data set's other scenes state: by lacking one, it denies it.
    """
    if canonical_relation(relation) in OPPOSITE:
        return True
    data_set_relations = [name for name in vocabulary.stated if is_labelled and name not in vocabulary.measured]
    is_full_graph = vocabulary.denies_the_unstated and data_set_relations
    is_nearness = canonical_relation(relation) == "near" and not verb_of(
        relation
    )  # Even a full scene graph seldom states this.
    if is_full_graph and not is_nearness:
        return True
    covered = names if is_full_graph else (*names, *data_set_relations)
    complete = (name for name in covered if not vocabulary.adds_to_boxes(name))
    return any(not match.is_partial for name in complete for match in relation_matches(relation, name))


def required_verb(relation: str, vocabulary: Vocabulary) -> str:
    """Return the verb that a stated relation must have to confirm this one, or "" if any will do.

    Where the labels leave poses out, "on" does not say who is "sitting on".
    """
    return verb_of(relation) if vocabulary.leaves_out("pose") and not is_plain_relation(relation) else ""


def _are_possessive_converses(stated: str, asked: str) -> bool:
    """Return whether one is "of" and the other a kind of having: the cap that a man has is the cap of the man."""
    return (stated == "of" and asked in (HAVE, "with")) or (asked == "of" and stated in HAVING)
