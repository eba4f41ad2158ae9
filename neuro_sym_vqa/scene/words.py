"""What everyday words mean: that a sofa is a couch, that a couch is furniture, and that "wooden" names a material.

The facts are in words.json, which `tools/words` learns from GQA's questions (Hudson and Manning, 2019) and WordNet.
A "kind" is a hypernym, and its "members" are its hyponyms. There is a strict and a loose way to compare nouns:

- `exact_noun` and `kinds_of` go by true synonyms and kinds. They suit a fixed list of classes.
- `noun_of` and `nouns_for` add GQA's looser usage. They suit free-text labels, which overlap.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct, field

from neuro_sym_vqa.scene.compounds import main_phrase
from neuro_sym_vqa.scene.inflection import PAIR_NOUNS, PLURAL_ONLY, singular
from neuro_sym_vqa.scene.signs import has_signs, spell_signs, without_signs
from neuro_sym_vqa.storage.files import read_json

FILE = Path(__file__).with_name("words.json")

_NOUNS_BY_PRONOUN = {"he": ("man", "boy", "male"), "she": ("woman", "girl", "female")}
_EXCLUSIVE_KINDS = ({"he", "she"}, {"child", "adult"})
"""No person is both of a pair. Any other two words for people may fit the same person."""
_SINGULARS_IN_S = ("lens", "gas", "canvas", "atlas", "series", "species", "chassis")
_MASS_NOUNS = """clothing furniture food water grass snow sand hay dirt meat bread cheese hair rice paper liquid sauce
broccoli lettuce spinach luggage equipment milk coffee soup trash garbage smoke fire rust corn gravel cardboard"""
# "Stuff" is meant as in panoptic segmentation: regions that have no instances to count.
_STUFF = "place room sky wall floor ground ceiling grass water snow sand road street sidewalk pavement field dirt cloud"
_PARTS = "clothing head face hair hand arm leg foot eye ear nose mouth neck tail wing paw finger wheel tire handle"


class WordLists(Struct, frozen=True):
    """The tables of words.json. All words are in the spelling of `as_words`, and nouns are singular."""

    nouns: dict[str, int] = field(default_factory=dict)
    """Each noun, with how often GQA's questions use it."""
    values: dict[str, int] = field(default_factory=dict)
    """The same for the values of attributes."""
    relations: dict[str, int] = field(default_factory=dict)
    """The same for relations."""
    other_nouns: dict[str, str] = field(default_factory=dict)
    """Synonyms of nouns, each with the word that scenes have for it."""
    other_values: dict[str, str] = field(default_factory=dict)
    """The same for values."""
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
    """For a value, the attributes that it can be a value of, the likeliest first."""
    prior_answers: dict[str, str] = field(default_factory=dict, name="usual")
    """For a kind of question, its commonest answer."""


@cache
def word_lists() -> WordLists:
    """Return the tables of words.json, which is read on the first call."""
    tables: WordLists = read_json(FILE, WordLists)
    return tables


@lru_cache(maxsize=1 << 14)
def as_words(text: str) -> str:
    """Return a label as a question would have it: "T-Shirt" is "t shirt", and "A+" is "a plus".

    Args:
        text: A name, a value or a relation, in any spelling.

    Returns:
        Its words in lower case, with single spaces between them, signs spelt out and no punctuation.
    """
    return " ".join(re.findall(r"[^\W_]+", spell_signs(unicodedata.normalize("NFKC", text)).lower()))


def _head_word(noun: str) -> str:
    """Return the word that carries a noun's number: "bottles" in "glass bottles of water"."""
    return noun.partition(" of ")[0].rpartition(" ")[2]


@lru_cache(maxsize=1 << 14)
def is_plural(noun: str) -> bool:
    """Return whether the noun takes a plural verb, as "cups" and "scissors" do."""
    head = _head_word(noun)
    if head in PLURAL_ONLY or head in PAIR_NOUNS:
        return True
    return head not in _SINGULARS_IN_S and singular(head, word_lists().nouns) != head


@lru_cache(maxsize=1 << 14)
def is_countable(noun: str) -> bool:
    """Return whether one can ask how many there are, which is not so of "rice" or "sky"."""
    return _head_word(noun) not in _MASS_NOUNS.split() and noun not in _STUFF.split()


@cache
def _commonest_spellings() -> dict[str, str]:
    """Return the commoner of spellings such as "counter top" and "countertop", under the one without spaces."""
    counts = dict.fromkeys(word_lists().other_nouns, 0) | word_lists().nouns
    return {noun.replace(" ", ""): noun for noun in sorted(counts, key=counts.__getitem__)}


@cache
def _kinds_by_noun(table: str) -> dict[str, list[str]]:
    """Return the inverse of one of the tables of members in `WordLists`. Stored so, it would be twice the size."""
    kinds: dict[str, list[str]] = {}
    for kind, members in getattr(word_lists(), table).items():
        for member in members.split(","):
            kinds.setdefault(member, []).append(kind)
    return kinds


def _direct_kinds(table: str, nouns: Iterable[str]) -> set[str]:
    """Return the kinds under which a table lists any of the nouns."""
    return {kind for noun in nouns for kind in _kinds_by_noun(table).get(noun, ())}


def _with_hypernyms(nouns: set[str]) -> set[str]:
    """Return the nouns and every kind above them."""
    parents = _direct_kinds("members", nouns) - nouns
    return _with_hypernyms(nouns | parents) if parents else nouns


def _with_pronouns(nouns: set[str]) -> frozenset[str]:
    """Return the nouns, with "he" or "she" if one of them implies it."""
    pronouns = {pronoun for pronoun, gendered in _NOUNS_BY_PRONOUN.items() if not nouns.isdisjoint(gendered)}
    return frozenset(nouns | pronouns)


def _is_listed(noun: str) -> bool:
    return noun in word_lists().nouns or any(noun in _kinds_by_noun(table) for table in ("members", "possible_members"))


@lru_cache(maxsize=1 << 14)
def exact_noun(name: str) -> str:
    """Return one word for a name's plural, its spellings and its true synonyms: "Lorries" gives "truck"."""
    tables = word_lists()
    noun = as_words(name)
    if noun not in tables.other_nouns:
        noun = singular(noun, tables.nouns, tables.other_nouns, _kinds_by_noun("members"))
    if noun.partition(" ")[0] not in tables.attributes:  # A green house is no greenhouse.
        noun = _commonest_spellings().get(noun.replace(" ", ""), noun)
    return noun if noun in tables.loose_nouns else tables.other_nouns.get(noun, noun)


@lru_cache(maxsize=1 << 14)
def noun_of(name: str) -> str:
    """Return one word for a name's plural, its spellings and its synonyms, GQA's loose ones included.

    Args:
        name: A label or a noun, such as "tennis rackets".

    Returns:
        The singular noun that GQA's scenes have for it, such as "racket". An unlisted name is only normalised.
    """
    noun = exact_noun(name)
    return word_lists().other_nouns.get(noun, noun)


def _head_nouns(name: str) -> list[str]:
    """Return the noun for a name, and ever shorter ones until one is listed: "old race car", "race car", "car"."""
    text, noun = as_words(name), exact_noun(name)
    if has_signs(name):  # A "cell+" is a cell, but "C++" is not "C".
        unsigned = as_words(without_signs(name))
        return [noun, *_head_nouns(unsigned)] if len(unsigned) > 2 else [noun]
    if " " not in text or _is_listed(noun):
        return [noun]
    shorter = main_phrase(text)
    if shorter == text:
        shorter = text.partition(" ")[2]
    return [noun, *_head_nouns(shorter)] if shorter else [noun]


@lru_cache(maxsize=1 << 14)
def kinds_of(name: str) -> frozenset[str]:
    """Return every `exact_noun` that surely fits a thing of this name, its own included.

    A compound that no list has is whatever its head noun is. A label of something absent is only itself.
    """
    heads = set(_head_nouns(name))
    return _with_pronouns(_with_hypernyms(heads) | _direct_kinds("namesakes", heads))


@lru_cache(maxsize=1 << 14)
def nouns_for(name: str) -> frozenset[str]:
    """Return every noun that fits a thing of this name, by GQA's loose usage, which suits free-text labels.

    Args:
        name: A label, such as "computer mouse".

    Returns:
        Its own noun and the kinds above it, such as "mouse" and "device".
    """
    heads = {noun_of(head) for head in _head_nouns(name)}
    nouns = kinds_of(name) | _with_hypernyms(heads)
    return _with_pronouns({*nouns, *_with_hypernyms(_direct_kinds("loose_members", nouns))})


def may_be(name: str, noun: str) -> bool:
    """Return whether some things of this name are a `noun`: a "person" or a "worker" may be a woman."""
    name_kinds, noun_kinds = kinds_of(name), kinds_of(noun)
    if exact_noun(name) in noun_kinds:
        return True
    if "person" in name_kinds and ("person" in noun_kinds or noun in _NOUNS_BY_PRONOUN):
        return not any(pair <= name_kinds | noun_kinds for pair in _EXCLUSIVE_KINDS)
    return exact_noun(noun) in _possible_kinds(name) or exact_noun(name) in _possible_kinds(noun)


def _possible_kinds(name: str) -> set[str]:
    """Return the kinds that a thing of this name is of only sometimes."""
    return _with_hypernyms(_direct_kinds("possible_members", _head_nouns(name)))


@lru_cache(maxsize=1 << 14)
def role_of(name: str) -> str:
    """Return "stuff" for a region such as sky, "part" for a part or a garment, and "" for a thing in its own right."""
    kinds = nouns_for(name)
    if not kinds.isdisjoint(_STUFF.split()):
        return "stuff"
    return "" if kinds.isdisjoint(_PARTS.split()) else "part"


@lru_cache(maxsize=1 << 14)
def canonical_value(word: str) -> str:
    """Return one word for a value's spellings and synonyms, so that "little" and "Small" give the same."""
    text = as_words(word)
    return word_lists().other_values.get(text, text)


def attributes_of(word: str) -> list[str]:
    """Return the attributes that a word can be a value of.

    Args:
        word: A value, such as "wooden".

    Returns:
        The attributes, likeliest first. The list is empty for an unknown word.
    """
    return word_lists().attributes.get(canonical_value(word), [])


def is_place(noun: str) -> bool:
    """Return whether the noun names a place or a room, as "beach" and "kitchen" do."""
    return not nouns_for(noun).isdisjoint(("place", "room"))
