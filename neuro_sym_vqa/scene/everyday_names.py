"""The everyday nouns that an object of a photograph can be named by."""

from functools import cache

from neuro_sym_vqa.scene.words import is_place, noun_of, nouns_for, words

PERSON, PEOPLE = "person", ("man", "woman", "boy", "girl", "baby")

_TOO_WIDE = """animal, appliance, baked good, beverage, clothing, container, cooking utensil, couple, decoration,
dessert, device, drink, fast food, food, fruit, furniture, liquid, machine, meal, ornament, outfit, seafood, tool,
utensil, vegetable, vehicle"""
_PLACES_WITH_BOXES = """beach, bus stop, crosswalk, field, floor, grass, ground, lake, mountain, ocean, path,
pond, railroad, river, road, sand, shore, sidewalk, street"""


@cache
def is_object_name(noun: str) -> bool:
    """A kind follows from its members, most places are the whole picture's, and a role such as "player" says little."""
    if PERSON in nouns_for(noun):
        return noun in (PERSON, "child", *PEOPLE)
    if is_place(noun):
        return noun in map(str.strip, _PLACES_WITH_BOXES.split(","))
    return noun not in map(str.strip, _TOO_WIDE.split(","))


@cache
def object_names() -> tuple[str, ...]:
    return tuple(filter(is_object_name, sorted({noun_of(noun) for noun, uses in words().nouns.items() if uses})))
