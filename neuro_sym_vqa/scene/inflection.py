"""English plurals, singulars and indefinite articles, for the nouns that label objects.

The rules are our own because `inflect` takes seconds to import, and the lighter libraries get common labels wrong
("kine", "blice", "ottomen", "body of waters"). Nouns are in lower case, and may have several words.
"""

import re
from collections.abc import Mapping

PAIR_NOUNS = (
    "scissors",
    "glasses",
    "sunglasses",
    "pants",
    "jeans",
    "shorts",
    "trousers",
    "skis",
    "pliers",
    "headphones",
    "goggles",
    "binoculars",
    "tongs",
    "tweezers",
)
"""Plural nouns that name one thing, as in "a pair of scissors"."""
PLURAL_ONLY = frozenset(("glasses", "shorts", "jeans", "pants", "blinds", "greens", "fries"))
"""Plural nouns that are never reduced to a singular, which would mean something else or nothing."""

_IRREGULAR_SINGULARS = {
    "people": "person",
    "children": "child",
    "mice": "mouse",
    "feet": "foot",
    "teeth": "tooth",
    "clothes": "clothing",
    "geese": "goose",
    "oxen": "ox",
    "cacti": "cactus",
    "nuclei": "nucleus",
    "fungi": "fungus",
    "larvae": "larva",
    "bacteria": "bacterium",
    "mitochondria": "mitochondrion",
    "algae": "alga",
    "vertebrae": "vertebra",
}
_IRREGULAR_PLURALS = {one: many for many, one in _IRREGULAR_SINGULARS.items() if one not in ("ox", "cactus")}
_SAME_IN_THE_PLURAL = "sheep deer fish goldfish salmon moose bison aircraft spacecraft series species chassis"
_ALREADY_PLURAL = frozenset((*_SAME_IN_THE_PLURAL.split(), *PLURAL_ONLY, *PAIR_NOUNS, *_IRREGULAR_SINGULARS))
# A noun in "s" is taken for a plural, unless it ends in "ss", "us" or "is". These are the exceptions, both ways.
_SINGULAR_IN_S = r".*(ss|us|is)|lens|gas|canvas|atlas|alias|bias|pancreas|christmas|thermos|cosmos|rhinoceros"
_PLURAL_IN_US_OR_IS = r"(kiwi|taxi|bikini|khaki|chili|chilli|zucchini|emu|menu|tutu|[cg]pu)s"
_NOT_COMPOUNDS_OF_MAN = ("human", "ottoman", "german", "roman", "caiman", "shaman", "talisman", "walkman")
_TAKES_VES = "((kni|wi|li)fe|(shel|hal|cal|wol|lea|loa|scar|thie|hoo)f)$"
_TAKES_OES = "(tomat|potat|mang|her|mosquit|volcan)o"
# Each pair is a plural ending and the singular one, in the order in which they are tried.
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"))
# Each pair is a singular ending and the plural one.
_LATIN_ENDINGS = (("us", "i"), ("um", "a"), ("a", "ae"), ("is", "es"), ("ex", "ices"), ("ix", "ices"))


def plural(noun: str) -> str:
    """Return the noun's plural: "bottle of water" gives "bottles of water". A plural such as "gloves" is kept."""
    if noun and not noun[-1].isalnum():  # A label that ends in a sign stays as it is: "two wbc+".
        return noun
    head, of, complement = noun.partition(" of ")
    if of:
        return plural(head) + of + complement
    modifiers, space, last = noun.rpartition(" ")
    if last in _ALREADY_PLURAL or _is_regular_plural(last):
        return noun
    if last in _IRREGULAR_PLURALS:
        return modifiers + space + _IRREGULAR_PLURALS[last]
    if last.endswith("man") and last not in _NOT_COMPOUNDS_OF_MAN:
        return noun.removesuffix("man") + "men"
    if re.search(_TAKES_VES, last):
        return re.sub("fe?$", "ves", noun)
    return f"{noun}es" if re.fullmatch(_TAKES_OES, last) else _regular_plural(noun)


def plurals(noun: str) -> set[str]:
    """Return every form that may be the noun's plural, for recognising it. A wrong one such as "humen" does no harm."""
    modifiers, space, last = noun.rpartition(" ")
    irregular = [re.sub("man$", "men", last), re.sub("fe?$", "ves", last), re.sub("o$", "oes", last)]
    if len(last) > 5:
        irregular += [last.removesuffix(one) + many for one, many in _LATIN_ENDINGS if last.endswith(one)]
    return {plural(noun), _regular_plural(noun), *(modifiers + space + form for form in irregular if form != last)}


def _is_regular_plural(word: str) -> bool:
    """Return whether the word looks like a plural in "s", as "gloves" does and "bus" does not."""
    if re.fullmatch(_PLURAL_IN_US_OR_IS, word):
        return True
    return word.endswith("s") and not re.fullmatch(_SINGULAR_IN_S, word)


def _regular_plural(noun: str) -> str:
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    return noun[:-1] + "ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else noun + "s"


def singular(noun: str, *known: Mapping[str, object]) -> str:
    """Return the noun's singular, or the noun itself if it is no plural.

    The result is the first possible singular that is a key of one of the `known` tables, or else the noun itself if
    that is one, or else a guess from its ending.
    """
    modifiers, space, last = noun.rpartition(" ")
    if last in _IRREGULAR_SINGULARS:
        return modifiers + space + _IRREGULAR_SINGULARS[last]
    if last in PLURAL_ONLY or last.endswith(("ss", "us")):
        return noun
    candidates = [noun.removesuffix(many) + one for many, one in _ENDINGS if noun.endswith(many)]
    listed = next((form for form in (*candidates, noun) if any(form in table for table in known)), None)
    return listed or re.sub(r"((?<=[sx])|(?<=[cs]h))es$|(?<=..[^i])s$", "", noun)


def article(phrase: str) -> str:
    """Return "a" or "an", by the phrase's first sound: an hour, a unicorn, an x ray."""
    vowel_sound = r"(?!uni[^nmd]|u[bcfhjklqrstv][aeiou]|usb|u |eu|ewe|one\b)[aeiou]|hour|honest|heir|8|(11|18)\b"
    spelt_out = r"[fhlmnrsx]([ \d]|$)|(suv|led|lcd|rv|mri|hdmi|sd|ssd)\b"
    return "an" if re.match(f"{vowel_sound}|{spelt_out}", phrase.lower()) else "a"
