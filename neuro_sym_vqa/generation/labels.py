"""The noun for a class label in a generated question, and the labels that are too ambiguous to use in one."""

from collections import Counter

from neuro_sym_vqa.english.attribute_words import shared_values
from neuro_sym_vqa.english.content_words import FUNCTION_WORDS
from neuro_sym_vqa.scene.inflection import PAIR_NOUNS, plural, singular
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.vocabulary import NEGATIONS, Vocabulary
from neuro_sym_vqa.scene.words import as_words, is_plural, word_lists


def ambiguous_labels(vocabulary: Vocabulary) -> set[tuple[str, str]]:
    """Return each (attribute, value) whose words could be read as something else.

    These are a label that is a word of the grammar ("A"), a value of two attributes, and a class that has the same
    singular or plural as another ("glass" and "glasses").
    """
    names = () if vocabulary.free_text else vocabulary.names
    forms_by_name = {name: {as_words(name), as_noun(name), plural(as_noun(name))} for name in names}
    form_counts = Counter(form for forms in forms_by_name.values() for form in forms)
    ambiguous = {
        (NAME, name)
        for name, forms in forms_by_name.items()
        if any(form_counts[form] > 1 or form in FUNCTION_WORDS for form in forms)
    }
    reserved = FUNCTION_WORDS | shared_values(vocabulary).keys()
    for attribute in vocabulary.attributes:
        if attribute != NAME:
            ambiguous |= {(attribute, value) for value in vocabulary.values(attribute) if as_words(value) in reserved}
    return ambiguous


def as_noun(label: str) -> str:
    """Return a class label as a singular noun, since a box shows one thing: "apple" for "apples".

    A label such as "no vest" is hyphenated, so that it is not read as a negation.
    """
    name = as_words(label)
    noun = _singular_noun(name)
    return noun.replace(" ", "-") if name.startswith(NEGATIONS) else noun


def _singular_noun(name: str) -> str:
    if name in PAIR_NOUNS and " " not in name:
        return f"pair of {name}"
    return singular(name, word_lists().nouns) if is_plural(name) and " of " not in name else name
