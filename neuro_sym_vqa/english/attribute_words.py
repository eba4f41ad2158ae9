"""Phrases for a labeller's own attributes: checkboxes, and values that several attributes have in common.

A checkbox `helmet` gives "with no helmet". The attributes `shirt_color` and `pants_color` give "wearing a blue shirt".
"""

from collections import defaultdict
from collections.abc import Iterator

from neuro_sym_vqa.english.lexicon import BREAK, PatternEntry, Token, named_adjective
from neuro_sym_vqa.scene.inflection import plural
from neuro_sym_vqa.scene.labels import checkbox_value
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words


def _labelled_attributes(vocabulary: Vocabulary) -> list[str]:
    """Return the attributes besides the name, or none if a value may be stored under any attribute."""
    return (
        []
        if vocabulary.mixed_attributes
        else [name for name in vocabulary.attributes if name not in (NAME, ANY_ATTRIBUTE)]
    )


def checkboxes(vocabulary: Vocabulary) -> dict[str, str]:
    """Return each checkbox with the words for what it is about: "helmet" for `helmet` and for `has_helmet`."""
    return {
        name: as_words(checkbox_value(name, True)).removeprefix("has ").removeprefix("no ")
        for name in _labelled_attributes(vocabulary)
        if {checkbox_value(name, True), checkbox_value(name, False)} <= {*vocabulary.values(name)}
    }


def shared_values(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Return each value, in words, that several attributes have, with those attributes."""
    attributes_by_value = defaultdict(list)
    for name in _labelled_attributes(vocabulary):
        for word in dict.fromkeys(map(as_words, vocabulary.values(name))):
            attributes_by_value[word].append(name)
    return {word: names for word, names in attributes_by_value.items() if len(names) > 1}


def attribute_entries(vocabulary: Vocabulary) -> Iterator[PatternEntry]:
    """Yield patterns, such as "with no helmet" and "blue shirt color", with their tokens."""
    yield from _checkbox_entries(vocabulary)
    yield from _qualified_value_entries(vocabulary)


def _checkbox_entries(vocabulary: Vocabulary) -> Iterator[PatternEntry]:
    """Yield the phrases that say that an object has, or lacks, what a checkbox is about."""
    for name, noun in checkboxes(vocabulary).items():
        is_inverted = name.startswith(("no_", "has_no_"))  # `no_plate` is ticked where there is no plate.
        present = named_adjective(name, checkbox_value(name, not is_inverted))
        absent = named_adjective(name, checkbox_value(name, is_inverted))
        forms = f"({noun}|{plural(noun)})"
        yield from _possession_entries(f"[a|an|any] {forms}", present)
        yield from _possession_entries(f"no {forms}", absent)
        yield from _postmodifier_entries(f"without [a|an|any] {forms}", absent)


def _qualified_value_entries(vocabulary: Vocabulary) -> Iterator[PatternEntry]:
    """Yield the phrases that name a value with its attribute, for the attributes that have values in common."""
    attributes = dict.fromkeys(name for names in shared_values(vocabulary).values() for name in names)
    for word in dict.fromkeys(as_words(value) for name in attributes for value in vocabulary.values(name)):
        # Every attribute gets every word, since "red pants" are no red shirt even if only shirts are ever red.
        for name in attributes:
            adjective = named_adjective(name, vocabulary.senses[name].get(word, word))
            attribute = as_words(name)
            yield f"{word} {attribute}", (adjective,)
            yield from _possession_entries(f"[a|an] {word} ({attribute}|{attribute.removesuffix(' color')})", adjective)


def _possession_entries(pattern: str, adjective: Token) -> Iterator[PatternEntry]:
    """Yield entries that read "has X", "with X" and "wearing X" as the adjective."""
    yield f"(have|has) {pattern}", (Token("have"), adjective, Token(BREAK))
    yield from _postmodifier_entries(f"(with|having|wearing) {pattern}", adjective)


def _postmodifier_entries(pattern: str, adjective: Token) -> Iterator[PatternEntry]:
    """Yield two senses of a phrase after a noun: it may describe the noun, or be what is asked of it."""
    yield pattern, (Token("that"), adjective, Token(BREAK))
    yield pattern, (adjective, Token(BREAK))
