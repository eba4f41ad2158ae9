"""Conditions that relate an object to others: "on a shelf", "with at least two helmets", "taller than every car".

A `Link` is the relation itself. `linked` combines it with its anchor, and interprets the anchor's quantifier.
"""

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from neuro_sym_vqa.english.semantics.conditions import conjoin, disjoin, mark_unlikely, negate, predicate_nominal
from neuro_sym_vqa.english.semantics.descriptions import THING, THINGS, Condition, NounPhrase, Precedence, in_set
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, alternatives, generic, intersect, term
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.logic.printer import string_literal
from neuro_sym_vqa.logic.relations import HAVE, HAVING, canonical_relation, is_direction
from neuro_sym_vqa.programs.terms import NO_UPPER_LIMIT
from neuro_sym_vqa.scene.relations import REVERSED, opposite
from neuro_sym_vqa.scene.words import nouns_for


class Link(NamedTuple):
    """A binary relation between objects: one of the scene graph's ("on"), or one that is computed ("taller than")."""

    name: str
    """The relation's name in the scene graph, or else its wording in English."""
    code: str = ""
    """For a computed relation, its test in the query language, with {0} and {1} for the two objects."""
    is_ordering: bool = False
    """It ranks objects, as "taller than" and "left of" do."""
    is_negated: bool = False
    """The words say that the relation holds with none of the anchors. "Outside" is a negated "in"."""

    @property
    def converse(self) -> "Link":
        """The link with its two objects swapped. "Left of" becomes "right of"."""
        if self.is_negated:
            raise NotUnderstood(f'it is unclear which object is not "{self.name}" the other')
        if self == NEAR:
            return self
        return self._replace(name=opposite(self.name), code=self.code.format("{1}", "{0}"))

    @property
    def is_reversed(self) -> bool:
        """Whether it is a scene-graph relation read from its object to its subject, as "contains" is of "in"."""
        return self.name.startswith(REVERSED)

    @property
    def base_name(self) -> str:
        """The relation's canonical name, whichever way round it is read."""
        return canonical_relation(self.name.removeprefix(REVERSED))

    @property
    def is_locative(self) -> bool:
        """Whether it says what an object is in or on. One object is seldom in several places."""
        return self.base_name in ("on", "in") and not self.is_reversed

    @property
    def step_arguments(self) -> tuple[str, str]:
        """Its wording in English, and its test of the objects `x` and `y`, as steps such as `paired` take them."""
        name = self.name.removeprefix(REVERSED)
        if self.is_reversed:
            wording = f"that has {name} it"
            first, second = "y", "x"
        else:
            wording = "with" if name == HAVE else name
            first, second = "x", "y"
        return wording, self.code.format("x", "y") or f"related({first}, {string_literal(name)}, {second})"


NEAR = Link("next to", "{0} != {1} and near({0}, {1})")
_HAS_IN_OR_ON = Link(f"{REVERSED}in or on", 'related({1}, "in", {0}) or related({1}, "on", {0})')


class TwoWayRelation(NamedTuple):
    """The relation in "with a cube behind it", which a rule may read either way. Each field takes an anchor."""

    forward: Callable[[NounPhrase], Condition]
    """Makes "behind the anchor"."""
    converse: Callable[[NounPhrase], Condition]
    """Makes "has the anchor behind it"."""


@lru_cache(maxsize=1 << 10)
def named_link(name: str) -> Link:
    """Return the link for a relation of the scene graph, such as "left" or "on"."""
    return Link(name, is_ordering=is_direction(name))


def two_way(link: Link) -> TwoWayRelation:
    """Return a link with its converse. A negated link has none, and is refused only if that is used."""
    return TwoWayRelation(partial(linked, link), lambda anchor: linked(link.converse, anchor))


def related(name: str, anchor: NounPhrase) -> Condition:
    """Return the condition that a relation of the scene graph holds with the anchor: "left of the cube"."""
    return linked(named_link(name), anchor)


def linked(link: Link, anchor: NounPhrase) -> Condition:
    """Return the condition that a link holds with as many anchors as their determiner says: "on every shelf"."""
    if anchor.members:
        return _linked_to_list(link, anchor)
    if "distance" in link.code and any(condition.is_from_viewer for condition in anchor.conditions):
        raise NotUnderstood('it is unclear to what that is the nearest or the farthest. Say "any" or "every"')
    is_counted = anchor.determiner == "the" and anchor.number and (anchor.exact or not link.is_locative)
    if is_counted and anchor.is_named and not link.is_ordering:  # "In both pens" is in each of them.
        anchor = THINGS.where(in_set(anchor.objects()))._replace(determiner="all")
    if link.is_negated:
        return _linked_to_none(link, anchor)
    if anchor.determiner == "no":
        return negate(linked(link, anchor.restrictor))._replace(is_relational=True)
    if link == NEAR and not anchor.cardinality and anchor.determiner != "all":
        return _next_to(anchor)
    objects = _linked_objects(link, anchor)
    is_possession = not (link.is_ordering or link.is_reversed) and link.base_name in HAVING
    is_worn = is_possession and (link.base_name == "wearing" or "clothing" in nouns_for(anchor.name))
    return Condition(
        lambda candidates, _: intersect(candidates, objects),
        is_relational=True,
        anchor=anchor,
        link=link,
        universal=(link, anchor) if anchor.determiner == "all" else None,
        is_limit=bool(anchor.cardinality and anchor.cardinality.min_count == 0),
        needs_animate_subject=is_worn,
    )


def _linked_to_none(link: Link, anchor: NounPhrase) -> Condition:
    """Interpret a negated link. "Outside every pen" is in no pen, just as "outside a pen" is."""
    if anchor.cardinality or anchor.determiner == "no":
        raise NotUnderstood(f'"not {link.name}" cannot be combined with a number or a negation')
    if anchor.determiner == "all":
        anchor = anchor._replace(determiner="any")
    return negate(linked(link._replace(is_negated=False), anchor))._replace(is_relational=True)


def _next_to(anchor: NounPhrase) -> Condition:
    """Interpret nearness as a preference, since "the cube next to the ball" is the nearest cube."""
    anchors = anchor.referents()
    return Condition(
        lambda candidates, expected: term("nearest", expected or 0, candidates, anchors),
        Precedence.PREFERENCE,
        is_relational=True,
        anchor=anchor,
        link=NEAR,
    )


def _linked_objects(link: Link, anchor: NounPhrase) -> Term:
    """Return every object in the scene that has the link with enough of the anchors."""
    if not link.code and anchor.is_definite_singular and not anchor.other and anchor.number is None:
        return "relate", (link.name,), (anchor.unique_object(),)  # This is by far the commonest case.
    wording, code = link.step_arguments
    if quantity := anchor.cardinality:
        anchors = anchor.restrictor.referents()
        return term("paired", f"{wording} {quantity}", code, quantity.min_count, quantity.max_count, SCENE, anchors)
    anchors = anchor.referents()
    is_definite_plural = anchor.determiner == "the" and (anchor.other or not anchor.is_definite_singular)
    presupposed = term("some", anchors) if is_definite_plural else anchors
    if not link.code and is_definite_plural:
        with_group = term("relate_all", link.name, anchors)
        if link.is_reversed or link.base_name in HAVING:  # "Does the pen contain the goats?" may mean all of them.
            return alternatives(with_group, term("paired_with_all", wording, code, SCENE, presupposed))
        return with_group
    # No cup is left of every cup, but one is left of every other. A truck may be "bigger than every vehicle".
    exempts_itself = anchor.other or link.code
    code_for_all = f"x == y or {code.removeprefix('x != y and ')}" if exempts_itself else code
    with_all = term("paired_with_all", wording, code_for_all, SCENE, presupposed)
    if anchor.determiner == "all" or (is_definite_plural and link.is_ordering):
        return with_all
    if not link.code:
        return term("relate", link.name, anchors)
    with_some = term(
        "paired", wording, code, 1, NO_UPPER_LIMIT, SCENE, term("some", anchors) if is_definite_plural else anchors
    )
    # "Taller than any car" is taller than them all, but "no van is taller than any car" is about just one.
    if link.is_ordering and anchor.article == "any":
        return generic(alternatives(with_all, with_some), with_some)
    return with_some


def _linked_to_list(link: Link, anchors: NounPhrase) -> Condition:
    """Distribute a link over a list of anchors: "with a helmet and a vest"."""
    # What is "outside a pen or a barn" is in neither.
    is_disjunction = anchors.conjunction == "or" and not link.is_negated
    parts = [linked(link, member) for member in anchors.members]
    condition = reduce(disjoin, parts) if is_disjunction else conjoin(*parts)
    is_plain_conjunction = not (is_disjunction or link.is_negated)
    if is_plain_conjunction and link.is_locative and anchors.members[0].is_named:
        condition = mark_unlikely(condition)  # In "a dog on a sofa and a cat", the dog is not on the cat.
    condition = condition._replace(is_relational=True, link=link, needs_animate_subject=parts[0].needs_animate_subject)
    if is_plain_conjunction and not anchors.exact:
        return condition._replace(as_disjunction=reduce(disjoin, parts))
    return condition


def with_neighbors(neighbors: NounPhrase, relation: TwoWayRelation) -> Condition:
    """Return the condition "with a cube behind it"."""
    if neighbors.unanchored_sameness:
        raise NotUnderstood("the same as what?")
    if neighbors.is_definite_singular and not neighbors.determiner:  # "with cube behind it"
        neighbors = neighbors._replace(determiner="any")
    return relation.converse(neighbors)


def stranded_preposition(others: NounPhrase, preposition: str) -> Condition:
    """Interpret a preposition without its object. Who has "a helmet on" wears it; "with nothing inside" is in it."""
    if preposition == "on" and "clothing" not in nouns_for(others.conjuncts[0].name):
        return related(f"{REVERSED}on", others)
    if preposition not in ("on", "in", "inside"):
        raise NotUnderstood(f'it does not say "{preposition}" what')
    return related("wearing" if preposition == "on" else f"{REVERSED}in", others)


def except_for(exceptions: NounPhrase) -> Condition:
    """Return the condition "besides the red one", which excludes all that are red and presupposes none."""
    if any(member.cardinality or member.determiner == "any" or member == THING for member in exceptions.conjuncts):
        raise NotUnderstood("it does not say which things are excepted. Describe them, or count")
    has_superlative = any(condition.precedence >= Precedence.SIZE for condition in exceptions.conditions)
    if exceptions.is_definite_singular and has_superlative:  # "But the tallest" is the tallest of the candidates.
        return Condition(
            lambda candidates, _: term("difference", candidates, exceptions.select(candidates, 1)),
            Precedence.COMPARISON,
        )
    descriptions = [
        member._replace(determiner="any") if member.determiner == "the" and not member.conditions else member
        for member in exceptions.conjuncts
    ]
    return negate(reduce(disjoin, map(predicate_nominal, descriptions)))


def reciprocal(link: Link) -> Condition:
    """Return the condition that a link holds with another of the candidates: "touching each other"."""
    wording, code = link._replace(is_negated=False).step_arguments
    if link == NEAR:  # "The two that are next to each other" are the nearest two.
        condition = Condition(
            lambda candidates, expected: term("nearest", expected or 0, candidates, candidates), Precedence.PREFERENCE
        )
    else:
        condition = Condition(
            lambda candidates, _: term(
                "paired", f"{wording} another of the", code, 1, NO_UPPER_LIMIT, candidates, candidates
            )
        )
    if link.is_negated:
        condition = negate(condition)
    return condition._replace(is_reciprocal=True, with_partner=partial(linked, link))


def linked_only_to(link: Link, anchor: NounPhrase) -> Condition:
    """Interpret "only" with a link. "Contains only bottles" rules out other contents; "only in cells" means in one."""
    if anchor.cardinality or link.is_negated or link.is_ordering:
        raise NotUnderstood('it is unclear what "only" rules out')
    if link.is_locative:
        return linked(link, anchor)._replace(is_limit=True)
    everything_else = THINGS.where(in_set(term("difference", SCENE, anchor.objects())))
    return negate(linked(link, everything_else))._replace(is_limit=True)


def lacking(parts: NounPhrase) -> Condition:
    """Return the condition "lacks a vest". "Lacks a chip or a screw" has two readings: it lacks both, or either."""
    has_none = negate(related(HAVE, parts))
    if not parts.members or parts.conjunction != "or":
        return has_none
    lacks_some = negate(related(HAVE, parts._replace(conjunction="and", exact=True)))

    def select(candidates: Term, expected: int | None) -> Term:
        return alternatives(has_none.select(candidates, expected), lacks_some.select(candidates, expected))

    return has_none._replace(select=select)


def with_extreme_count(link: Link, extremum: str, others: NounPhrase) -> Condition:
    """Return the condition "with the most bottles on it". `extremum` is "max" or "min", and all that tie are kept."""
    link_wording, code = link.step_arguments
    if not others.plural or link.is_ordering:
        raise NotUnderstood('"most" cannot be used there')
    wording = f"{link_wording} the {'most' if extremum == 'max' else 'fewest'}"
    anchors = others.objects()
    return Condition(
        lambda candidates, _: term("paired_most", wording, code, extremum, candidates, anchors), Precedence.SIZE
    )


def empty() -> Condition:
    """Return the condition "empty": that nothing is in the object or on it."""
    return negate(linked(_HAS_IN_OR_ON, THINGS))
