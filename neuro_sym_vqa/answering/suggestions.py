"""Suggestions for a question that was not understood: the most similar wordings that the parser can read."""

import re
from itertools import islice

from rapidfuzz.fuzz import token_sort_ratio

from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.scene.inflection import article, plural, plurals
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

WRITE_A_PROGRAM = "A program can say it exactly: see docs/reference/query-language.md"

_ONE_NOUN_TEMPLATES = ("Is there {a_noun}?", "How many {nouns} are there?", "There are at least {number} {nouns}")
_TWO_NOUN_TEMPLATES = (
    "Is there {a_noun} {relation} {an_other}?",
    "How many {nouns} are {relation} {an_other}?",
    "How many {nouns} are {relation} each {other}?",
    "Which {nouns} are not {relation} {an_other}?",
    "Every {noun} must be {relation} {an_other}",
    "No {noun} may be {relation} {an_other}",
    "Every {noun} has at least {number} {others}",
    "Are there more {nouns} than {others}?",
)
_RELATION = re.compile(r"\b(in|inside|outside|on|near|above|below|behind|left of|right of|wearing|holding|touching)\b")
_NUMBER = re.compile(r"\b\d{1,3}\b")
_MAX_WORDS = 40
_MAX_SUGGESTIONS = 2


def suggest_wordings(parser: Parser, text: str, unknown: tuple[str, ...] = ()) -> str:
    """Return a sentence or two that offer similar wordings that parse. `unknown` are the words that were not known."""
    wording = as_words(text)
    if len(wording.split()) > _MAX_WORDS:
        return WRITE_A_PROGRAM
    candidates = _candidate_wordings(parser.vocabulary, wording, unknown)
    candidates.sort(key=lambda candidate: -token_sort_ratio(wording, as_words(candidate)))
    best = [f'"{candidate}"' for candidate in islice(filter(parser.try_parse, candidates), _MAX_SUGGESTIONS)]
    return f"These can be read: {' and '.join(best)}. {WRITE_A_PROGRAM}" if best else WRITE_A_PROGRAM


def _nouns_in(wording: str, vocabulary: Vocabulary) -> list[str]:
    """Return the vocabulary's nouns that a text has, in the singular or the plural, in the order of the text."""
    positions: dict[str, int] = {}
    for noun in vocabulary.senses[vocabulary.noun]:
        if any(part[:3] in wording for part in noun.split()):  # This quick test saves inflecting most nouns.
            for form in (noun, *plurals(noun)):
                position = f" {wording} ".find(f" {form} ")
                if position >= 0:
                    positions[noun] = position
    return sorted(positions, key=positions.__getitem__)


def _candidate_wordings(vocabulary: Vocabulary, wording: str, unknown: tuple[str, ...]) -> list[str]:
    """Return the text without its unknown words, and template sentences about its first two nouns."""
    nouns = _nouns_in(wording, vocabulary)
    if not nouns:
        return []
    noun = nouns[0]
    other = nouns[1] if len(nouns) > 1 else noun
    relation = _RELATION.search(wording)
    number = _NUMBER.search(wording)
    fields = {
        "noun": noun,
        "a_noun": f"{article(noun)} {noun}",
        "nouns": plural(noun),
        "other": other,
        "an_other": f"{article(other)} {other}",
        "others": plural(other),
        "relation": relation[0] if relation else "near",
        "number": number[0] if number else "2",
    }
    templates = _ONE_NOUN_TEMPLATES + _TWO_NOUN_TEMPLATES if len(nouns) > 1 else _ONE_NOUN_TEMPLATES
    shortened = [" ".join(word for word in wording.split() if word not in unknown)] if unknown else []
    return [*shortened, *(template.format(**fields) for template in templates)]
