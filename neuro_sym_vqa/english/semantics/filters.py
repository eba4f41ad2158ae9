"""Selecting objects by the adjectives and the noun that describe them: "small red cubes"."""

from collections.abc import Sequence
from functools import partial, reduce

from neuro_sym_vqa.english.semantics.terms import SCENE, Term, intersect, term
from neuro_sym_vqa.english.tokens import Filter


def apply_filters(candidates: Term, filters: Sequence[Filter]) -> Term:
    """Return the candidates that pass every filter. Values that exclude each other are taken as a disjunction."""
    if repeats_an_attribute(filters):  # "red, green or blue"
        disjuncts = [part for part in filters if any(are_exclusive(part, other) for other in filters)]
        for attribute in dict.fromkeys(part.attribute for part in disjuncts):
            sets = [apply_filters(candidates, [part]) for part in disjuncts if part.attribute == attribute]
            candidates = reduce(partial(term, "union"), sets)
        filters = [part for part in filters if part not in disjuncts]
    for attribute, value, negated, metallic, _, _ in filters:
        matches: Term = ("filter", (attribute, value), (candidates,))
        names_material = metallic and any(part.attribute == "material" for part in filters)  # "matte gold"
        if metallic and value == "yellow":
            gold = intersect(candidates, _gold_objects())
            matches = term("union", matches, gold) if names_material else gold
        elif metallic and not names_material:
            matches = keep_metal(matches)
        candidates = term("difference", candidates, matches) if negated else matches
    return candidates


def _gold_objects() -> Term:
    """Return the yellow metal objects. Brown metal passes for gold if there is no yellow metal to compare it with."""
    yellow = keep_metal(term("filter", "color", "yellow", SCENE))
    brown = keep_metal(term("filter", "color", "brown", SCENE))
    return term("otherwise", yellow, brown)


def keep_metal(candidates: Term) -> Term:
    """Return the candidates that are made of metal."""
    return term("filter", "material", "metal", candidates)


def repeats_an_attribute(filters: Sequence[Filter]) -> bool:
    """Return whether two of the filters are on the same attribute, as in "red, green or blue"."""
    return len(filters) > len({part.attribute for part in filters})


def are_exclusive(first: Filter, second: Filter) -> bool:
    """Return whether no object can pass both filters. A named object may have two colours, but not two names."""
    if first.attribute != second.attribute or first.negated or second.negated:
        return False
    allows_several_values = first.everyday and first.attribute != "shape"
    return first.value != second.value and not allows_several_values
