"""The everyday nouns that an object of a photograph can be named by."""

from functools import cache

from neuro_sym_vqa.scene.words import is_place, noun_of, nouns_for, word_lists

PERSON = "person"
PEOPLE = ("man", "woman", "boy", "girl", "baby")
"""The narrower names that a person in a photograph can get."""

_TOO_GENERAL = """animal, appliance, baked good, beverage, clothing, container, cooking utensil, couple, decoration,
dessert, device, drink, fast food, food, fruit, furniture, liquid, machine, meal, ornament, outfit, seafood, tool,
utensil, vegetable, vehicle"""
_PLACES_WITH_BOXES = """beach, bus stop, crosswalk, field, floor, grass, ground, lake, mountain, ocean, path,
pond, railroad, river, road, sand, shore, sidewalk, street"""


@cache
def is_object_name(noun: str) -> bool:
    """Return whether a detected object may be given this noun as its name.

    A general kind follows from its members, most places describe the whole picture, and a role such as "player" says
    little, so none of those is a name.
    """
    if PERSON in nouns_for(noun):
        return noun in (PERSON, "child", *PEOPLE)
    if is_place(noun):
        return noun in map(str.strip, _PLACES_WITH_BOXES.split(","))
    return noun not in map(str.strip, _TOO_GENERAL.split(","))


@cache
def object_names() -> tuple[str, ...]:
    """Return the nouns of GQA's questions that can name an object, in alphabetical order."""
    used_nouns = {noun_of(noun) for noun, count in word_lists().nouns.items() if count}
    return tuple(filter(is_object_name, sorted(used_nouns)))
