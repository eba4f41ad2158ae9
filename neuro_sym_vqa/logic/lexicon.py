"""Finding the label that a word in a program means, or the nearest known word if it means none."""

import ast
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from neuro_sym_vqa.logic.definitions import BOX_RELATIONS
from neuro_sym_vqa.logic.facts import DERIVED
from neuro_sym_vqa.logic.reader import unknown
from neuro_sym_vqa.logic.relations import WHERE, gist, senses
from neuro_sym_vqa.logic.table import BOX_MEASURES, OTHER_MEASURES
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, noun_of, plurals, value_of, words

_LIST_IT = "If it is one of your own, list it in vocabulary.yaml"


@cache
def _everyday_attributes() -> list[str]:
    return sorted({name for names in words().attributes.values() for name in names})


class Fact(NamedTuple):
    attribute: str
    value: str
    is_labelled: bool = True
    """False for a noun that no label fits."""


class Lexicon:
    """Each method takes the node that has the word, or None if no user wrote it, which needs no check."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._defined = [own.word for own in vocabulary.definitions]

    def attribute(self, name: str, node: ast.AST | None) -> str:
        """Return an attribute as the labels spell it. An everyday one that they lack is allowed, and is unknown."""
        own, said = self._vocabulary.attributes, as_words(name).replace("colour", "color")
        if name in (*own, NAME, *DERIVED):
            return name
        if found := next((one for one in (*own, *_everyday_attributes()) if as_words(one) == said), None):
            return found
        if node is None:
            return name
        known = (*own, NAME, "color", *BOX_MEASURES, *OTHER_MEASURES, *self._defined)
        raise unknown("attribute", name, known, node, f"Objects have: {', '.join(own + BOX_MEASURES)}")

    def fact(self, attribute: str, word: str, node: ast.AST | None) -> Fact:
        """Return what `x.attribute == word` asks, as the labels spell it."""
        vocabulary, said = self._vocabulary, as_words(word)
        if attribute == ANY and not vocabulary.mixed_attributes:
            attribute = next((name for name, own in vocabulary.senses.items() if said in own), ANY)
        if attribute in (NAME, vocabulary.noun):
            return self._noun(attribute, word, node)
        own = {} if vocabulary.free_text else vocabulary.senses.get(attribute, {})
        if node and own and not (said in own or value_of(word) in words().values):
            raise unknown(attribute, word, (*own, *self._defined), node, _LIST_IT)
        return Fact(attribute, own.get(said, word))

    @cached_property
    def _nouns(self) -> dict[str, str]:
        """Every word for a name or a kind, plurals too."""
        vocabulary = self._vocabulary
        own = {**vocabulary.senses[vocabulary.noun], **{as_words(kind): kind for kind, _ in vocabulary.kinds}}
        return own | {form: value for noun, value in own.items() for form in plurals(noun) if form not in own}

    def _noun(self, attribute: str, word: str, node: ast.AST | None) -> Fact:
        vocabulary, said = self._vocabulary, as_words(word)
        if vocabulary.free_text:  # any word may be asked, and goes by its meaning
            return Fact(attribute, word)
        if said in (own := self._nouns):
            return Fact(vocabulary.noun, own[said])
        parts = [vocabulary.meanings.get(part, ("",))[0] for part in said.split()]  # as in "small red metal cube"
        is_a_class = sorted(parts) == sorted(vocabulary.class_attributes)
        if is_a_class or any(vocabulary.covers(word, name) for name in vocabulary.names):
            return Fact(attribute, word)
        if node and not (noun_of(word) in words().nouns or said in ("he", "she")):
            raise unknown("name", word, (*own, *self._defined), node, _LIST_IT)
        return Fact(attribute, word, is_labelled=False)

    def check_relation(self, relation: str, node: ast.AST | None) -> None:
        if node is None or self._vocabulary.free_text:
            return
        known = (*OPPOSITE, *BOX_RELATIONS, *self._vocabulary.relations, *self._defined, WHERE)
        is_known = gist(relation) in known or any(senses(relation, name) for name in known)
        if not (is_known or as_words(relation) in words().relations):
            raise unknown("relation", relation, known, node, "Define it in vocabulary.yaml")


lexicon_of = lru_cache(maxsize=16)(Lexicon)
