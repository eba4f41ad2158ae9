"""What everyday words mean: that a couch is furniture, and that "wooden" names a material.

`tools/words` learns words.json from GQA's questions (Hudson and Manning, 2019) and from WordNet.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from neuro_sym_vqa.scene.compounds import main_phrase
from neuro_sym_vqa.scene.signs import has_signs, spell_signs, without_signs
from neuro_sym_vqa.storage.files import read_json

FILE = Path(__file__).with_name("words.json")

_PRONOUNS = {"he": ("man", "boy", "male"), "she": ("woman", "girl", "female")}
_EXCLUSIVE = ({"he", "she"}, {"child", "adult"})
"""No person is both. Any other two words for people may fit the same one."""
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"))
_IRREGULAR = {"people": "person", "children": "child", "mice": "mouse", "feet": "foot", "teeth": "tooth"}
_IRREGULAR |= {
    "clothes": "clothing",
    "geese": "goose",
    "oxen": "ox",
    "cacti": "cactus",
    "nuclei": "nucleus",
    "fungi": "fungus",
    "larvae": "larva",
}
_IRREGULAR |= {"bacteria": "bacterium", "mitochondria": "mitochondrion", "algae": "alga", "vertebrae": "vertebra"}
_PLURALS = {one: many for many, one in _IRREGULAR.items() if one not in ("ox", "cactus")}
_LATIN = (("us", "i"), ("um", "a"), ("a", "ae"), ("is", "es"), ("ex", "ices"), ("ix", "ices"))
_NO_PLURALS = {"glasses", "shorts", "jeans", "pants", "blinds", "greens", "fries"}
PAIRS = ("scissors", "glasses", "sunglasses", "pants", "jeans", "shorts", "trousers", "skis", "pliers", "headphones")
"""Each is one thing."""
_UNCHANGED = "sheep deer fish goldfish salmon moose bison aircraft spacecraft series species chassis"
_WITH_VES, _WITH_OES = (
    "(kni|wi|li)fe|(shel|hal|cal|wol|lea|loa|scar|thie|hoo)f",
    "(tomat|potat|mang|her|mosquit|volcan)o",
)
_NO_MEN = ("human", "ottoman", "german", "roman", "caiman", "shaman", "talisman", "walkman")
_SINGULARS = ("lens", "gas", "canvas", "atlas", "series", "species", "chassis")
_MASSES = """clothing furniture food water grass snow sand hay dirt meat bread cheese hair rice paper liquid sauce
broccoli lettuce spinach luggage equipment milk coffee soup trash garbage smoke fire rust corn gravel cardboard"""
_STUFF = "place room sky wall floor ground ceiling grass water snow sand road street sidewalk pavement field dirt cloud"
_PARTS = "clothing head face hair hand arm leg foot eye ear nose mouth neck tail wing paw finger wheel tire handle"


@dataclass(frozen=True)
class Words:
    """All of it is in the spelling of `as_words`, and nouns are singular. Counts are of uses in questions."""

    nouns: dict[str, int] = field(default_factory=dict)
    values: dict[str, int] = field(default_factory=dict)
    relations: dict[str, int] = field(default_factory=dict)
    other_nouns: dict[str, str] = field(default_factory=dict)
    """Synonyms, each with the word that scenes have for it; likewise `other_values`."""
    other_values: dict[str, str] = field(default_factory=dict)
    loose_nouns: dict[str, int] = field(default_factory=dict)
    """Those of `other_nouns` that are synonyms only in GQA, whose questions say "kayak" for any canoe."""
    members: dict[str, str] = field(default_factory=dict)
    """For a kind, the nouns directly below it, with commas between. Two synonyms are each a member of the other."""
    namesakes: dict[str, str] = field(default_factory=dict)
    """For a noun, those that it names in another sense: a field mouse is a mouse, and yet no device."""
    possible_members: dict[str, str] = field(default_factory=dict)
    """For a kind, the nouns that are of it only sometimes: a "chicken" may be food."""
    loose_members: dict[str, str] = field(default_factory=dict)
    """For a kind, the further nouns that GQA takes to be of it: "grass" is a place."""
    attributes: dict[str, list[str]] = field(default_factory=dict)
    """For a value, what it can be a value of, the likeliest first."""
    usual: dict[str, str] = field(default_factory=dict)
    """The commonest answer to a kind of question."""


@cache
def words() -> Words:
    known: Words = read_json(FILE, Words)
    return known


@lru_cache(maxsize=1 << 14)
def as_words(text: str) -> str:
    """A value as a question would have it: "T-Shirt" is "t shirt", and "A+" is "a plus"."""
    return " ".join(re.findall(r"[^\W_]+", spell_signs(unicodedata.normalize("NFKC", text)).lower()))


def plurals(noun: str) -> set[str]:
    """Every form that may be its plural. A wrong one, such as "humen", does no harm."""
    start, space, last = noun.rpartition(" ")
    odd: tuple[str, ...] = (re.sub("man$", "men", last), re.sub("fe?$", "ves", last), re.sub("o$", "oes", last))
    odd += tuple(last.removesuffix(one) + many for one, many in _LATIN if last.endswith(one) and len(last) > 5)
    return {plural(noun), _regular_plural(noun), *(start + space + form for form in odd if form and form != last)}


def plural(noun: str) -> str:
    if noun and not noun[-1].isalnum():  # two wbc+
        return noun
    if (head := noun.partition(" of "))[1]:
        return plural(head[0]) + head[1] + head[2]
    start, space, last = noun.rpartition(" ")
    if last in (*_UNCHANGED.split(), *_NO_PLURALS, *PAIRS, *_IRREGULAR):
        return noun
    if last in _PLURALS or (last.endswith("man") and last not in _NO_MEN):
        return start + space + _PLURALS.get(last, f"{last[:-3]}men")
    if re.search(f"({_WITH_VES})$", last):
        return re.sub("fe?$", "ves", noun)
    return f"{noun}es" if re.fullmatch(_WITH_OES, last) else _regular_plural(noun)


@lru_cache(maxsize=1 << 14)
def is_plural(noun: str) -> bool:
    last = noun.partition(" of ")[0].rpartition(" ")[2]
    return last in (*_NO_PLURALS, *PAIRS) or (last not in _SINGULARS and singular(last, words().nouns) != last)


@lru_cache(maxsize=1 << 14)
def is_countable(noun: str) -> bool:
    return noun.partition(" of ")[0].rpartition(" ")[2] not in _MASSES.split() and noun not in _STUFF.split()


def article(phrase: str) -> str:
    """By its first sound: an hour, a unicorn, an x ray."""
    as_a_vowel = r"(?!uni[^nmd]|u[bcfhjklqrstv][aeiou]|usb|u |eu|ewe|one\b)[aeiou]|hour|honest|heir|8|(11|18)\b"
    as_letters = r"[fhlmnrsx]([ \d]|$)|(suv|led|lcd|rv|mri|hdmi|sd|ssd)\b"
    return "an" if re.match(f"{as_a_vowel}|{as_letters}", phrase.lower()) else "a"


def _regular_plural(noun: str) -> str:
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    return noun[:-1] + "ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else noun + "s"


def singular(noun: str, *known: Mapping[str, object]) -> str:
    """The first singular that is `known`, or else the word itself if that is, or else a guess."""
    start, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        return start + space + _IRREGULAR[last]
    if last in _NO_PLURALS or last.endswith(("ss", "us")):
        return noun
    forms = [noun.removesuffix(plural) + one for plural, one in _ENDINGS if noun.endswith(plural)]
    found = next((form for form in (*forms, noun) if any(form in table for table in known)), None)
    return found or re.sub(r"((?<=[sx])|(?<=[cs]h))es$|(?<=..[^i])s$", "", noun)


@cache
def _spellings() -> dict[str, str]:
    """Of "counter top" and "countertop", the commoner, under the spelling without spaces."""
    nouns = dict.fromkeys(words().other_nouns, 0) | words().nouns
    return {noun.replace(" ", ""): noun for noun in sorted(nouns, key=nouns.__getitem__)}


@cache
def _kinds_by_noun(table: str) -> dict[str, list[str]]:
    """Return one of the tables of members in `Words` the other way round. Stored so, it would be twice the size."""
    kinds: dict[str, list[str]] = {}
    for kind, members in getattr(words(), table).items():
        for member in members.split(","):
            kinds.setdefault(member, []).append(kind)
    return kinds


def _listed(table: str, nouns: Iterable[str]) -> set[str]:
    """Return the kinds under which a table lists any of the nouns."""
    return {kind for noun in nouns for kind in _kinds_by_noun(table).get(noun, ())}


def _with_wider(nouns: set[str]) -> set[str]:
    """Return the nouns and every kind above them."""
    wider = _listed("members", nouns) - nouns
    return _with_wider(nouns | wider) if wider else nouns


def _is_known(noun: str) -> bool:
    return noun in words().nouns or any(noun in _kinds_by_noun(table) for table in ("members", "possible_members"))


@lru_cache(maxsize=1 << 14)
def exact_noun(name: str) -> str:
    """Return one word for a name's plural, its spellings and its true synonyms: "Lorries" gives "truck"."""
    known, said = words(), as_words(name)
    if said not in known.other_nouns:
        said = singular(said, known.nouns, known.other_nouns, _kinds_by_noun("members"))
    if said.partition(" ")[0] not in known.attributes:  # a green house is no greenhouse
        said = _spellings().get(said.replace(" ", ""), said)
    return said if said in known.loose_nouns else known.other_nouns.get(said, said)


@lru_cache(maxsize=1 << 14)
def noun_of(name: str) -> str:
    """Return `exact_noun`, or the word that GQA's scenes have for it: "tennis rackets" gives "racket"."""
    noun = exact_noun(name)
    return words().other_nouns.get(noun, noun)


def _heads(name: str) -> list[str]:
    """Return the noun for a name, and ever shorter ones until one is known: "old race car", "race car", "car"."""
    said, noun = as_words(name), exact_noun(name)
    if has_signs(name):  # a "cell+" is a cell, but "C++" is not "C"
        bare = as_words(without_signs(name))
        return [noun, *(_heads(bare) if len(bare) > 2 else ())]
    if " " not in said or _is_known(noun):
        return [noun]
    if (phrase := main_phrase(said)) != said:
        return [noun, *(_heads(phrase) if phrase else ())]
    return [noun, *_heads(said.partition(" ")[2])]


def _with_pronouns(nouns: set[str]) -> frozenset[str]:
    return frozenset(nouns | {pronoun for pronoun, own in _PRONOUNS.items() if not nouns.isdisjoint(own)})


@lru_cache(maxsize=1 << 14)
def kinds_of(name: str) -> frozenset[str]:
    """Return every `exact_noun` that surely fits a thing of this name, its own included.

    A compound that no list has is whatever its head noun is. A label of something absent is only itself.
    """
    heads = set(_heads(name))
    return _with_pronouns(_with_wider(heads) | _listed("namesakes", heads))


@lru_cache(maxsize=1 << 14)
def nouns_for(name: str) -> frozenset[str]:
    """Return `kinds_of` with what GQA's looser usage adds. It suits free-text labels, which overlap."""
    heads = {noun_of(head) for head in _heads(name)}
    found = kinds_of(name) | _with_wider(heads)
    return _with_pronouns({*found, *_with_wider(_listed("loose_members", found))})


def may_be(name: str, noun: str) -> bool:
    """Return whether some things of this name are a `noun`: a "person" or a "worker" may be a woman."""
    own, other = kinds_of(name), kinds_of(noun)
    if exact_noun(name) in other:
        return True
    if "person" in own and ("person" in other or noun in _PRONOUNS):
        return not any(pair <= own | other for pair in _EXCLUSIVE)
    return exact_noun(noun) in _possible_kinds(name) or exact_noun(name) in _possible_kinds(noun)


def _possible_kinds(name: str) -> set[str]:
    return _with_wider(_listed("possible_members", _heads(name)))


@lru_cache(maxsize=1 << 14)
def role_of(name: str) -> str:
    """ "stuff", "part", or "" for a thing of its own."""
    kinds = nouns_for(name)
    return next((role for role, own in (("stuff", _STUFF), ("part", _PARTS)) if not kinds.isdisjoint(own.split())), "")


@lru_cache(maxsize=1 << 14)
def value_of(word: str) -> str:
    said = as_words(word)
    return words().other_values.get(said, said)


def attributes_of(word: str) -> list[str]:
    return words().attributes.get(value_of(word), [])


def is_place(noun: str) -> bool:
    return not nouns_for(noun).isdisjoint(("place", "room"))
