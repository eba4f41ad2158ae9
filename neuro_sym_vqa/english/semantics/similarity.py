"""Conditions on how objects are alike or differ: "matches the cube", "has a twin", "the odd one out"."""

from functools import partial, reduce

from neuro_sym_vqa.english.semantics.conditions import disjoin, negate, same_values
from neuro_sym_vqa.english.semantics.descriptions import THINGS, Condition, NounPhrase, Precedence
from neuro_sym_vqa.english.semantics.noun_phrases import from_noun
from neuro_sym_vqa.english.semantics.terms import SCENE, Term, intersect, term
from neuro_sym_vqa.english.tokens import NotUnderstood, Noun
from neuro_sym_vqa.scene.objects import ATTRIBUTES


def matching(anchor: NounPhrase | None = None) -> Condition:
    """Return the condition "matches [the cube]", which means alike in every attribute.

    If the speaker has some objects in mind and none fits, shape and colour are enough, and then colour alone.
    """
    identical = same_values(ATTRIBUTES, anchor)
    fallbacks = [same_values(("color", "shape"), anchor), same_values(("color",), anchor)]

    def select(candidates: Term, expected: int | None) -> Term:
        attempts = [identical, *fallbacks] if expected else [identical]
        return reduce(partial(term, "otherwise"), [attempt.select(candidates, expected) for attempt in attempts])

    return identical._replace(select=select)


def matching_things(noun: Noun) -> NounPhrase:
    """Return the phrase "matching cubes". "The same shelf" would mean identity, and is refused."""
    phrase = from_noun(noun)
    if phrase.name and not phrase.plural:
        raise NotUnderstood(
            f'"the same {phrase.name}" is not read. Begin with it, as in "no {phrase.name} contains ..."'
        )
    return phrase.where(matching())


def unique_in_scene(attributes: tuple[str, ...]) -> Condition:
    """Return the condition that no other object in the scene has the same values: "the only cube of its colour"."""
    return negate(same_values(attributes, THINGS._replace(determiner="any")))


def unique_in(attributes: tuple[str, ...]) -> Condition:
    """Return the condition "a unique colour". What the speaker has in mind may be unique only among the candidates."""
    in_scene = unique_in_scene(attributes)
    among_candidates = negate(same_values(attributes))

    def select(candidates: Term, expected: int | None) -> Term:
        objects = in_scene.select(candidates, None)
        return term("otherwise", objects, among_candidates.select(candidates, None)) if expected else objects

    return Condition(select, Precedence.COMPARISON)


def same_in_any(attributes: tuple[str, ...], last_attribute: str, anchor: NounPhrase) -> Condition:
    """Return the condition "the same colour, shape or size as the cube"."""
    disjuncts = [same_values((attribute,), anchor) for attribute in (*attributes, last_attribute)]
    return reduce(disjoin, disjuncts)._replace(is_relational=True)


def has_twin(twin: NounPhrase, attributes: tuple[str, ...] = ()) -> Condition:
    """Return the condition "has another cube of the same colour". "A small twin" is the same in all but size."""
    return same_values(attributes or _attributes_to_match(twin), twin._replace(determiner="any"))


def twin_of(twin: NounPhrase, original: NounPhrase) -> NounPhrase:
    """Return the phrase "a small version of the red cube"."""
    return twin.where(same_values(_attributes_to_match(twin), original))


def _attributes_to_match(twin: NounPhrase) -> tuple[str, ...]:
    """Return the attributes in which a twin equals its original: its shape, and any that are not described."""
    described = {part.attribute for part in twin.filters} - {"shape"}
    if any(condition.precedence in (Precedence.PREFERENCE, Precedence.SIZE) for condition in twin.conditions):
        described.add("size")  # "a smaller twin"
    return tuple(attribute for attribute in ATTRIBUTES if attribute not in described)


def odd_one_out(first_attribute: str) -> Condition:
    """Return the condition "unlike the others", trying `first_attribute` first to single out one object.

    Unless exactly one object is meant, it holds of each that has no twin.
    """
    attributes = " ".join(dict.fromkeys((first_attribute, "shape", "color", "material", "size")))

    def select(candidates: Term, expected: int | None) -> Term:
        if expected == 1:
            return term("odd_one", attributes, candidates)
        return term("grouped", attributes, 1, 1, candidates)

    return Condition(select, Precedence.COMPARISON, is_relational=True)


ODD_ONE_OUT = odd_one_out("shape")
"""The default. A question that asks for an attribute replaces it, to try that attribute first."""


def has_others_alike(number: int, others: Noun, attributes: tuple[str, ...]) -> Condition:
    """Return the condition "has two other things of the same shape"."""
    if others.filters:
        raise NotUnderstood("it is not clear which things are meant")
    group_size = number + 1
    return Condition(
        lambda candidates, _: intersect(
            candidates, term("grouped", " ".join(attributes), group_size, group_size, SCENE)
        )
    )


def different_from(attributes: tuple[str, ...], anchor: NounPhrase) -> Condition:
    """Return the condition "a different colour than the cube"."""
    if anchor.other and anchor.plural:  # "a different colour than the others"
        return negate(same_values(attributes))
    alike = term("union", same_values(attributes, anchor).select(SCENE, None), anchor.referents())
    return Condition(
        lambda candidates, _: term("difference", candidates, alike),
        is_relational=True,
        negation_of=same_values(attributes, anchor),
    )
