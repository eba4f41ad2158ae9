"""Selecting objects by the adjectives and the noun that describe them."""

from collections.abc import Sequence
from functools import partial, reduce

from neuro_sym_vqa.english.semantics.terms import SCENE, Term, meet, term
from neuro_sym_vqa.english.tokens import Filter


def metal(among: Term) -> Term:
    return term("filter", "material", "metal", among)


def filtered(among: Term, filters: Sequence[Filter]) -> Term:
    if len(filters) > len({part.attribute for part in filters}):
        listed = [a for a in filters if any(are_exclusive(a, b) for b in filters)]  # "red, green or blue"
        for name in dict.fromkeys(part.attribute for part in listed):
            among = reduce(partial(term, "union"), [filtered(among, [a]) for a in listed if a.attribute == name])
        filters = [part for part in filters if part not in listed]
    for attribute, value, negated, metallic, _, _ in filters:
        fitting: Term = ("filter", (attribute, value), (among,))
        says_material = metallic and any(part.attribute == "material" for part in filters)  # as "matte gold" does
        if metallic and value == "yellow":  # brown metal passes for gold, unless there is yellow metal to compare
            gold = term("otherwise", *(metal(term("filter", "color", name, SCENE)) for name in (value, "brown")))
            fitting = term("union", fitting, meet(among, gold)) if says_material else meet(among, gold)
        elif metallic and not says_material:
            fitting = metal(fitting)
        among = term("difference", among, fitting) if negated else fitting
    return among


def are_exclusive(first: Filter, second: Filter) -> bool:
    if first.attribute != second.attribute or first.negated or second.negated:
        return False
    return first.value != second.value and not (first.everyday and first.attribute != "shape")
