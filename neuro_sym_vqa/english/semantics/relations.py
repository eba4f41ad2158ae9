"""Conditions that tie an object to others: "on a shelf", "with at least two helmets", "taller than every car"."""

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

from neuro_sym_vqa.english.semantics.descriptions import (
    THING,
    THINGS,
    Condition,
    Phrase,
    Rank,
    being,
    both,
    doubted,
    either,
    negated,
)
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, alternatives, generic, meet, term
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.printer import quoted
from neuro_sym_vqa.logic.relations import HAVE, HAVING, gist, is_direction
from neuro_sym_vqa.programs.terms import MANY
from neuro_sym_vqa.scene.relations import REVERSED, opposite
from neuro_sym_vqa.scene.words import nouns_for


class Link(NamedTuple):
    """How an object stands to another."""

    said: str
    """A relation's name, or else the test in English."""
    test: str = ""
    """In the query language, of the objects {0} and {1}. A relation needs none."""
    is_order: bool = False
    """It ranks objects, as "taller than" does."""
    is_denied: bool = False
    """The words say that the link holds with none of the others, as "outside" does of "in"."""

    @property
    def converse(self) -> "Link":
        if self.is_denied:
            raise NotUnderstood(f'it is unclear which object is not "{self.said}" the other')
        if self == NEAR:
            return self
        return self._replace(said=opposite(self.said), test=self.test.format("{1}", "{0}"))

    @property
    def gist(self) -> str:
        return gist(self.said.removeprefix(REVERSED))

    @property
    def is_place(self) -> bool:
        """Whether it says where an object is. One object is seldom in several places."""
        return self.gist in ("on", "in") and not self.said.startswith(REVERSED)

    @property
    def arguments(self) -> tuple[str, str]:
        """Its wording and its code, for a step."""
        said, is_reversed = self.said.removeprefix(REVERSED), self.said.startswith(REVERSED)
        first, second = ("y", "x") if is_reversed else ("x", "y")
        test = self.test.format("x", "y") or f"related({first}, {quoted(said)}, {second})"
        wording = f"that has {said} it" if is_reversed else "with" if said == HAVE else said
        return wording, test


NEAR = Link("next to", "{0} != {1} and near({0}, {1})")


class Toward(NamedTuple):
    """The link in "with a cube behind it". Each part gives a condition, from the phrase at the link's other end."""

    forward: Callable[[Phrase], Condition]
    converse: Callable[[Phrase], Condition]


@lru_cache(maxsize=1 << 10)
def relation(name: str) -> Link:
    return Link(name, is_order=is_direction(name))


def related(name: str, anchor: Phrase) -> Condition:
    return linked(relation(name), anchor)


def linked(link: Link, anchor: Phrase) -> Condition:
    """Return that the link holds with as many of the anchors as their determiner says."""
    if anchor.members:
        return _with_each_member(link, anchor)
    if "distance" in link.test and any(condition.from_the_viewer for condition in anchor.conditions):
        raise NotUnderstood('it is unclear to what that is the nearest or the farthest. Say "any" or "every"')
    is_counted = anchor.determiner == "the" and anchor.number and (anchor.exact or not link.is_place)
    if is_counted and anchor.everyday and not link.is_order:  # "in both pens" is in each of them
        anchors = anchor.objects()
        anchor = THINGS.where(Condition(lambda among, _: meet(among, anchors)))._replace(determiner="all")
    if link.is_denied:  # "Outside every pen" is in none, as "outside a pen" is.
        if anchor.size or anchor.determiner == "no":
            raise NotUnderstood(f'"not {link.said}" cannot be combined with a number or a negation')
        some = anchor._replace(determiner="any") if anchor.determiner == "all" else anchor
        return negated(linked(link._replace(is_denied=False), some))._replace(relates=True)
    if anchor.determiner == "no":
        return negated(linked(link, anchor.whole))._replace(relates=True)
    if link == NEAR and not anchor.size and anchor.determiner != "all":  # "The cube next to it" is the nearest.
        near = anchor.referents()
        return Condition(
            lambda among, n: term("nearest", n or 0, among, near), Rank.PREFERS, True, (), anchor, link=link
        )
    found = _linked_objects(link, anchor)
    each = (link, anchor) if anchor.determiner == "all" else None
    is_limit = bool(anchor.size and anchor.size.least == 0)
    is_had = not (link.is_order or link.said.startswith(REVERSED)) and link.gist in HAVING
    is_worn = is_had and (link.gist == "wearing" or "clothing" in nouns_for(anchor.name))
    return Condition(
        lambda among, _: meet(among, found),
        relates=True,
        anchor=anchor,
        link=link,
        each=each,
        is_limit=is_limit,
        needs_a_wearer=is_worn,
    )


def _linked_objects(link: Link, anchor: Phrase) -> Term:
    if not link.test and anchor.is_one and not anchor.other and anchor.number is None:  # by far the commonest
        return "relate", (link.said,), (anchor.the_one(),)
    wording, test = link.arguments
    if size := anchor.size:
        return term("paired", f"{wording} {size}", test, size.least, size.most, SCENE, anchor.whole.referents())
    anchors, is_group = anchor.referents(), anchor.determiner == "the" and (anchor.other or not anchor.is_one)
    if not link.test and is_group:
        with_any = term("relate_all", link.said, anchors)
        if link.said.startswith(REVERSED) or link.gist in HAVING:  # "Does the pen contain the goats?"
            return alternatives(with_any, term("paired_with_all", wording, test, SCENE, term("some", anchors)))
        return with_any
    # No cup is left of every cup, but one is left of every other. A truck may be "bigger than every vehicle".
    of_all = f"x == y or {test.removeprefix('x != y and ')}" if anchor.other or link.test else test
    with_all = term("paired_with_all", wording, of_all, SCENE, term("some", anchors) if is_group else anchors)
    if anchor.determiner == "all" or (is_group and link.is_order):
        return with_all
    if not link.test:
        return term("relate", link.said, anchors)
    with_one = term("paired", wording, test, 1, MANY, SCENE, term("some", anchors) if is_group else anchors)
    # "Taller than any car" is taller than them all, but "no van is taller than any car" is about just one.
    is_unclear = link.is_order and anchor.article == "any"
    return generic(alternatives(with_all, with_one), with_one) if is_unclear else with_one


def _with_each_member(link: Link, anchors: Phrase) -> Condition:
    is_either = anchors.joint == "or" and not link.is_denied  # What is "outside a pen or a barn" is in neither.
    parts = [linked(link, member) for member in anchors.members]
    found = reduce(either, parts) if is_either else both(*parts)
    # In "a dog on a sofa and a cat", the dog is not on the cat.
    is_odd = anchors.members[0].everyday and link.is_place and not (is_either or link.is_denied)
    found = (doubted(found) if is_odd else found)._replace(
        relates=True, link=link, needs_a_wearer=parts[0].needs_a_wearer
    )
    return found if is_either or anchors.exact or link.is_denied else found._replace(any_part=reduce(either, parts))


def converse_of(link: Link) -> Callable[[Phrase], Condition]:
    return lambda phrase: linked(link.converse, phrase)


def surrounded_by(others: Phrase, toward: Toward) -> Condition:
    """ "With a cube behind it"."""
    if others.likeness:
        raise NotUnderstood("the same as what?")
    return toward.converse(others._replace(determiner="any") if others.is_one and not others.determiner else others)


def stranded(others: Phrase, name: str) -> Condition:
    """Who has "a helmet on" wears it, and a pen "with nothing inside" has nothing in it."""
    if name == "on" and "clothing" not in nouns_for((others.members or [others])[0].name):
        return related(f"{REVERSED}on", others)
    if name not in ("on", "in", "inside"):
        raise NotUnderstood(f'it does not say "{name}" what')
    return related("wearing" if name == "on" else f"{REVERSED}in", others)


def excepting(others: Phrase) -> Condition:
    """ "Besides the red one" takes away all that are red, and needs none to be."""
    if any(m.size or m.determiner == "any" or m == THING for m in others.members or [others]):
        raise NotUnderstood("it does not say which things are excepted. Describe them, or count")
    if others.is_one and any(condition.rank >= Rank.SIZES for condition in others.conditions):  # "but the tallest"
        return Condition(lambda among, _: term("difference", among, others.narrow(among, 1)), Rank.COMPARES)
    sets = [
        member._replace(determiner="any") if member.determiner == "the" and not member.conditions else member
        for member in others.members or [others]
    ]
    return negated(reduce(either, map(being, sets)))


def mutual(link: Link) -> Condition:
    """Return that the link holds with another of the candidates: "touching each other"."""
    wording, test = link._replace(is_denied=False).arguments
    with_one = Condition(lambda among, _: term("paired", f"{wording} another of the", test, 1, MANY, among, among))
    if link == NEAR:  # "The two that are next to each other" are the nearest two.
        with_one = Condition(lambda among, wanted: term("nearest", wanted or 0, among, among), Rank.PREFERS)
    found = negated(with_one) if link.is_denied else with_one
    return found._replace(mutual=True, with_other=lambda other: linked(link, other))


def exclusively(link: Link, anchor: Phrase) -> Condition:
    """ "Contains only bottles" says that nothing else is in it, and "only inside cells" that it is in one."""
    if anchor.size or link.is_denied or link.is_order:
        raise NotUnderstood('it is unclear what "only" rules out')
    if link.is_place:
        return linked(link, anchor)._replace(is_limit=True)
    rest = term("difference", SCENE, anchor.objects())
    return negated(linked(link, THINGS.where(Condition(lambda among, _: meet(among, rest)))))._replace(is_limit=True)


def lacking(parts: Phrase) -> Condition:
    """What "lacks a chip or a screw" may lack one of them, or both."""
    none = negated(related(HAVE, parts))
    if not parts.members or parts.joint != "or":
        return none
    not_all = negated(related(HAVE, parts._replace(joint="and", exact=True)))
    return none._replace(narrow=lambda among, n: alternatives(none.narrow(among, n), not_all.narrow(among, n)))


def with_the_most(link: Link, way: str, others: Phrase) -> Condition:
    """ "With the most bottles on it". `way` is "max" or "min", and all that tie are kept."""
    wording, test = link.arguments
    if not others.plural or link.is_order:
        raise NotUnderstood('"most" cannot be used there')
    said, anchors = f"{wording} the {'most' if way == 'max' else 'fewest'}", others.objects()
    return Condition(lambda among, _: term("paired_most", said, test, way, among, anchors), Rank.SIZES)


def empty() -> Condition:
    """Return that nothing is in the object or on it."""
    return negated(either(related(f"{REVERSED}in", THINGS), related(f"{REVERSED}on", THINGS)))
