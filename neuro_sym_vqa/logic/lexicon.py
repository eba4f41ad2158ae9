"""Resolution of a program's words to the vocabulary's labels, with a suggestion for a word that is unknown."""

import ast
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from neuro_sym_vqa.logic.definitions import BOX_RELATIONS
from neuro_sym_vqa.logic.facts import DERIVED_ATTRIBUTES
from neuro_sym_vqa.logic.reader import unknown_name_error
from neuro_sym_vqa.logic.relations import WHERE, canonical_relation, relation_matches
from neuro_sym_vqa.logic.table import BOX_MEASURES, OTHER_MEASURES
from neuro_sym_vqa.scene.inflection import plurals
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, canonical_value, noun_of, word_lists

_ADD_TO_VOCABULARY = "If it is one of your own, list it in vocabulary.yaml"


@cache
def _everyday_attributes() -> list[str]:
    """Return the attributes of the built-in word list, such as "color" and "pose"."""
    return sorted({name for names in word_lists().attributes.values() for name in names})


class Fact(NamedTuple):
    """An attribute and a value, as the labels spell them."""

    attribute: str
    value: str
    is_labelled: bool = True
    """False for a noun that no label fits."""


class Lexicon:
    """Resolves the attributes, values and relations that a program names.

    Each method takes the syntax node that has the word, and raises a `ProgramError` that points at it if the word is
    unknown. The node is None for a word that no user wrote, which is then never refused.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._defined_words = [definition.word for definition in vocabulary.definitions]
        self._relations = (*OPPOSITE, *BOX_RELATIONS, *vocabulary.relations, *self._defined_words, WHERE)

    def attribute(self, name: str, node: ast.AST | None) -> str:
        """Return an attribute as the labels spell it. An everyday one that they lack is allowed, and is unknown."""
        attributes = self._vocabulary.attributes
        if name in (*attributes, NAME, *DERIVED_ATTRIBUTES):
            return name
        wording = as_words(name).replace("colour", "color")
        for candidate in (*attributes, *_everyday_attributes()):
            if as_words(candidate) == wording:
                return candidate
        if node is None:
            return name
        known = (*attributes, NAME, "color", *BOX_MEASURES, *OTHER_MEASURES, *self._defined_words)
        advice = f"Objects have: {', '.join(attributes + BOX_MEASURES)}"
        raise unknown_name_error("attribute", name, known, node, advice)

    def fact(self, attribute: str, word: str, node: ast.AST | None) -> Fact:
        """Return what `x.attribute == word` asks, as the labels spell it."""
        vocabulary = self._vocabulary
        wording = as_words(word)
        if attribute == ANY_ATTRIBUTE and not vocabulary.mixed_attributes:
            attribute = next((name for name, values in vocabulary.senses.items() if wording in values), ANY_ATTRIBUTE)
        if attribute in (NAME, vocabulary.noun):
            return self._noun_fact(attribute, word, node)
        values = {} if vocabulary.free_text else vocabulary.senses.get(attribute, {})
        if node and values and not (wording in values or canonical_value(word) in word_lists().values):
            raise unknown_name_error(attribute, word, (*values, *self._defined_words), node, _ADD_TO_VOCABULARY)
        return Fact(attribute, values.get(wording, word))

    @cached_property
    def _nouns(self) -> dict[str, str]:
        """Every word for a name or a kind, including plurals, with the label that it means."""
        vocabulary = self._vocabulary
        kinds = {as_words(kind): kind for kind, _ in vocabulary.kinds}
        nouns = {**vocabulary.senses[vocabulary.noun], **kinds}
        return nouns | {form: label for noun, label in nouns.items() for form in plurals(noun) if form not in nouns}

    def _noun_fact(self, attribute: str, word: str, node: ast.AST | None) -> Fact:
        vocabulary = self._vocabulary
        wording = as_words(word)
        if vocabulary.free_text:  # Any word may be asked, and is matched by its meaning.
            return Fact(attribute, word)
        if wording in self._nouns:
            return Fact(vocabulary.noun, self._nouns[wording])
        part_attributes = [vocabulary.meanings.get(part, ("",))[0] for part in wording.split()]
        is_class_name = sorted(part_attributes) == sorted(vocabulary.class_attributes)  # as "small red metal cube" is
        if is_class_name or any(vocabulary.covers(word, name) for name in vocabulary.names):
            return Fact(attribute, word)
        if node and not (noun_of(word) in word_lists().nouns or wording in ("he", "she")):
            raise unknown_name_error("name", word, (*self._nouns, *self._defined_words), node, _ADD_TO_VOCABULARY)
        return Fact(attribute, word, is_labelled=False)

    def knows_relation(self, relation: str) -> bool:
        """Return whether a relation is built in, is in the vocabulary, or is an everyday one."""
        known = self._relations
        is_known = canonical_relation(relation) in known or any(relation_matches(relation, name) for name in known)
        return is_known or as_words(relation) in word_lists().relations

    def check_relation(self, relation: str, node: ast.AST | None) -> None:
        """Raise `ProgramError` for a relation that is not known, unless any word may be asked."""
        if not (node is None or self._vocabulary.free_text or self.knows_relation(relation)):
            raise unknown_name_error("relation", relation, self._relations, node, "Define it in vocabulary.yaml")


lexicon_of = lru_cache(maxsize=16)(Lexicon)
"""Return the cached `Lexicon` of a vocabulary."""
