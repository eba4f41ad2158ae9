"""The names that the box models' objects can be given."""

from collections.abc import Iterable, Sequence
from functools import cache

from neuro_sym_vqa.toolkit.english import is_object_name, noun_of, nouns_for, role_of


def is_stuff(noun: str) -> bool:
    """Return whether a noun is of stuff, such as sky or grass, and not of a countable thing."""
    return role_of(noun) == "stuff"


@cache
def class_name(label: str) -> str:
    """Return a detector's class as scenes spell it."""
    noun = noun_of(label)
    return "computer mouse" if noun == "mouse" else noun


def findable_names(nouns: Sequence[str], classes: Iterable[str], is_zero_shot: bool) -> list[str]:
    """Return every name that detectors with these `classes` can give.

    Those are the classes, the `nouns` that are kinds of them, and stuff. A zero-shot model can give any object's noun.
    """
    class_names = dict.fromkeys(map(class_name, classes))
    findable = (noun for noun in nouns if is_zero_shot or is_stuff(noun) or not nouns_for(noun).isdisjoint(class_names))
    return list(dict.fromkeys([*filter(is_object_name, findable), *class_names]))
