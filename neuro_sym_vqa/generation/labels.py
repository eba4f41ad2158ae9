"""How a generated question words a label, and which labels it could not be read back with."""

from collections import Counter

from neuro_sym_vqa.english.attribute_words import shared_values
from neuro_sym_vqa.english.content_words import ONLY_GRAMMAR
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import NEGATIONS, Vocabulary
from neuro_sym_vqa.scene.words import PAIRS, as_words, is_plural, plural, singular, words


def unreadable_labels(vocabulary: Vocabulary) -> set[tuple[str, str]]:
    """Return each (attribute, value) whose words would mean something else too.

    Those are a word of the grammar ("A"), a value of two attributes, and a class that shares its singular or plural
    with another ("glass" and "glasses").
    """
    forms = {n: {as_words(n), as_noun(n), plural(as_noun(n))} for n in vocabulary.names if not vocabulary.free_text}
    uses = Counter(form for own in forms.values() for form in own)
    names = {(NAME, n) for n, own in forms.items() if any(uses[form] > 1 or form in ONLY_GRAMMAR for form in own)}
    taken = ONLY_GRAMMAR | shared_values(vocabulary).keys()
    values = ((name, value) for name in vocabulary.attributes if name != NAME for value in vocabulary.values(name))
    return names | {(name, value) for name, value in values if as_words(value) in taken}


def as_noun(label: str) -> str:
    """Return a class in the singular, since a box shows one thing. Hyphens keep "no-vest" from being a negation."""
    name = as_words(label)
    if name.startswith(NEGATIONS):
        return _one(name).replace(" ", "-")
    return _one(name)


def _one(name: str) -> str:
    if name.rpartition(" ")[2] in PAIRS and " " not in name:
        return f"pair of {name}"
    return singular(name, words().nouns) if is_plural(name) and " of " not in name else name
