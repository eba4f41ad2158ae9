"""Phrases for objects that have no names, and are told apart by size, colour, material and shape, as in CLEVR.

Such a vocabulary is small and gives each word one meaning, so all its nouns, adjectives and relations are entries.
"""

from collections.abc import Iterator

from neuro_sym_vqa.english.lexicon import METAL_COLORS, AdjectiveValue, PatternEntry, Token, noun_token, word_meanings
from neuro_sym_vqa.scene.inflection import plurals
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words

_PARAPHRASES = {
    "[can] reflect [the] light": ("material", "metal"),
    "dark blue": ("color", "blue"),
    "[light] (blue green|green blue)|(light|sky|baby|pale) blue": ("color", "cyan"),
}
"""How people describe some of CLEVR's values, with the attribute and the value."""


def tabletop_entries(vocabulary: Vocabulary) -> Iterator[PatternEntry]:
    """Yield patterns with their tokens. Of two entries for one phrase, the later holds."""
    for pattern, (attribute, value) in _PARAPHRASES.items():
        if value in vocabulary.meanings:
            yield pattern, (Token("adjective", AdjectiveValue(attribute, value)),)
    for relation in vocabulary.relations:
        yield as_words(relation), (Token("REL", relation),)

    words = word_meanings(vocabulary)
    shapes = {word: shape for word, (attribute, shape) in words.items() if attribute == vocabulary.noun}
    for word, shape in shapes.items():
        for form in plurals(word):
            yield form, (noun_token(shape, plural=True),)
    for word, shape in shapes.items():
        if shape:
            yield f"(have|has) a {word} shape", (Token("a"), noun_token(shape, plural=False))
    for word, (attribute, meaning) in words.items():
        if word in shapes:
            yield word, (noun_token(meaning, plural=False),)
        elif meaning:
            is_metallic = word in METAL_COLORS and word not in vocabulary.meanings and "metal" in vocabulary.material
            yield word, (Token("adjective", AdjectiveValue(attribute, meaning, is_metallic)),)
