"""Public helpers for words: their forms, their meanings and the labels that they name."""

from neuro_sym_vqa.english.lexicon import plain_words
from neuro_sym_vqa.scene.everyday_names import PEOPLE, PERSON, is_object_name
from neuro_sym_vqa.scene.inflection import article, plural, singular
from neuro_sym_vqa.scene.labels import checkbox_value, class_names, spellings
from neuro_sym_vqa.scene.signs import without_signs
from neuro_sym_vqa.scene.words import (
    as_words,
    attributes_of,
    canonical_value,
    is_countable,
    is_plural,
    may_be,
    noun_of,
    nouns_for,
    role_of,
    word_lists,
)
