"""The names that the box models' objects can be given."""

from collections.abc import Iterable, Sequence
from functools import cache

from neuro_sym_vqa.toolkit.english import is_object_name, noun_of, nouns_for, role_of


def is_stuff(noun: str) -> bool:
    return role_of(noun) == "stuff"


@cache
def class_name(label: str) -> str:
    """Return a detector's class as scenes spell it."""
    return {"mouse": "computer mouse"}.get(noun := noun_of(label), noun)


def names_for(nouns: Sequence[str], classes: Iterable[str], is_zero_shot: bool) -> list[str]:
    """Return every name that these detectors can give: their classes with their members, stuff, or else any noun."""
    own = dict.fromkeys(map(class_name, classes))
    findable = (noun for noun in nouns if is_zero_shot or is_stuff(noun) or not nouns_for(noun).isdisjoint(own))
    return list(dict.fromkeys([*filter(is_object_name, findable), *own]))
