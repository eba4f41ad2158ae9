"""Phrases for a labeller's own attributes: checkboxes, and values that several attributes share."""

from collections import defaultdict
from collections.abc import Iterator

from neuro_sym_vqa.english.lexicon import BREAK, FORM, Token
from neuro_sym_vqa.scene.labels import checkbox_value
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, plural

_Entry = tuple[str, tuple[Token, ...]]


def _labelled(vocabulary: Vocabulary) -> list[str]:
    """Return the attributes besides the name, if each holds only values of its own."""
    return [] if vocabulary.mixed_attributes else [name for name in vocabulary.attributes if name not in (NAME, ANY)]


def checkboxes(vocabulary: Vocabulary) -> dict[str, str]:
    """Return each checkbox with the words for what it is about: "helmet" for `helmet` and for `has_helmet`."""
    return {
        name: as_words(checkbox_value(name, True)).removeprefix("has ").removeprefix("no ")
        for name in _labelled(vocabulary)
        if {checkbox_value(name, True), checkbox_value(name, False)} <= {*vocabulary.values(name)}
    }


def shared_values(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Return each value, in words, that several attributes have, with those attributes."""
    owners = defaultdict(list)
    for name in _labelled(vocabulary):
        for word in dict.fromkeys(map(as_words, vocabulary.values(name))):
            owners[word].append(name)
    return {word: names for word, names in owners.items() if len(names) > 1}


def attribute_entries(vocabulary: Vocabulary) -> Iterator[_Entry]:
    """Yield patterns, such as "with no helmet" and "blue shirt color", with their tokens."""
    for name, thing in checkboxes(vocabulary).items():
        is_denial = name.startswith(("no_", "has_no_"))  # `no_plate` is ticked where there is none
        having, lacking = (_adjective(name, checkbox_value(name, state != is_denial)) for state in (True, False))
        things = f"({thing}|{plural(thing)})"
        yield from _said_of_a_thing(f"[a|an|any] {things}", having)
        yield from _said_of_a_thing(f"no {things}", lacking)
        yield from _after_a_noun(f"without [a|an|any] {things}", lacking)
    rivals = dict.fromkeys(name for names in shared_values(vocabulary).values() for name in names)
    for word in dict.fromkeys(as_words(value) for name in rivals for value in vocabulary.values(name)):
        for name in rivals:  # "red pants" are no red shirt, even if only shirts are ever red
            value, whole = _adjective(name, vocabulary.senses[name].get(word, word)), as_words(name)
            yield f"{word} {whole}", (value,)
            yield from _said_of_a_thing(f"[a|an] {word} ({whole}|{whole.removesuffix(' color')})", value)


def _adjective(attribute: str, value: str) -> Token:
    return Token("adjective", (FORM if attribute == "shape" else attribute, value, False, True))


def _said_of_a_thing(said: str, value: Token) -> Iterator[_Entry]:
    yield f"(have|has) {said}", (Token("have"), value, Token(BREAK))
    yield from _after_a_noun(f"(with|having|wearing) {said}", value)


def _after_a_noun(said: str, value: Token) -> Iterator[_Entry]:
    """The phrase may describe the noun, or be what is asked of it."""
    yield said, (Token("that"), value, Token(BREAK))
    yield said, (value, Token(BREAK))
