"""The open word classes of a world of named objects: its nouns, adjectives and relations, each in all its senses.

These come from the vocabulary's labels and from the everyday word lists of `scene/words.py`. They are too many and
too inflected to be listed as patterns, so a phrase's senses are worked out when it is first met.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from neuro_sym_vqa.english.attribute_words import checkboxes, shared_values
from neuro_sym_vqa.english.lattice import Matches, Sense
from neuro_sym_vqa.english.lexicon import Token, grammar_attribute, named_adjective, named_noun, word_meanings
from neuro_sym_vqa.english.named_words import PREPOSITIONS
from neuro_sym_vqa.logic.definitions import BOX_RELATIONS
from neuro_sym_vqa.logic.relations import canonical_relation
from neuro_sym_vqa.programs.answer import NUMBERS
from neuro_sym_vqa.scene.inflection import PAIR_NOUNS, PLURAL_ONLY, plural, plurals, singular
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import (
    as_words,
    attributes_of,
    canonical_value,
    exact_noun,
    is_plural,
    kinds_of,
    noun_of,
    nouns_for,
    word_lists,
)

COCO_SYNONYMS = {"sports ball": "ball", "hair drier": "hair dryer"}
"""COCO's class names that people copy into questions, each with the everyday word."""
_PHOTOGRAPH_SYNONYMS = {"lady": "woman", "ladies": "women", "guy": "man", "guys": "men", "raining": "rainy"}
"""Everyday words, each with the one that a photograph's scene has for it."""
_MEASURABLE_RELATIONS = {*BOX_RELATIONS} - {"near"}  # The lexicon has its own phrases for nearness.
_CLOSED_CLASS = """a an the is are and or that this what which who there not 's of any it no do does you how both either
all same doing other many more than as be several single each every most
few dozen dozens hundred hundreds thousand thirty forty fifty sixty seventy eighty ninety lots none nothing nobody never
almost only also too enough why when kinds here about"""
FUNCTION_WORDS = frozenset((*_CLOSED_CLASS.split(), *NUMBERS))
"""The function words. One is read as a noun or an adjective only if the vocabulary lists it as a label."""
_GUESS_COST = 4.0  # of a sense for a word that nothing is known of


@lru_cache(maxsize=1 << 14)
def participles(verb: str) -> list[str]:
    """Return every form that may be the verb's present participle: for "sits", "sitting" among many non-words."""
    stems = dict.fromkeys((verb, verb.removesuffix("s"), verb.removesuffix("es"), re.sub("ies$", "y", verb)))
    forms = []
    for stem in filter(None, stems):
        forms += [stem, stem.removesuffix("e"), stem + stem[-1], re.sub("ie$", "y", stem)]
    return [f"{form}ing" for form in forms]


def _noun(name: str | None, is_several: bool, kind: bool = True) -> tuple[Token, ...]:
    return (named_noun(name, is_several, kind),)


def _adjective(attribute: str, value: str) -> tuple[Token, ...]:
    return (named_adjective(attribute, value),)


def _is_ordinary_plural(label: str) -> bool:
    """Return whether the label names several objects, as "helmets" does. "Scissors" and "pancreas" may name one."""
    may_name_one = any(word in PAIR_NOUNS or word in PLURAL_ONLY for word in label.split()[-1:])
    return is_plural(label) and plural(label) == label and not may_name_one


def _singular_label(label: str) -> str:
    """Return a plural label in the singular: "boxes of nails" gives "box of nails"."""
    head, of, complement = label.partition(" of ")
    modifiers, space, last = head.rpartition(" ")
    return modifiers + space + singular(last, word_lists().nouns, word_lists().other_nouns) + of + complement


def singular_classes(vocabulary: Vocabulary) -> set[str]:
    """Return the singular of each class that is named in the plural. Free-text labels need none."""
    if vocabulary.free_text:
        return set()
    classes = (word for word, (attribute, _) in vocabulary.meanings.items() if attribute == NAME)
    return set(map(_singular_label, filter(_is_ordinary_plural, classes)))


def _label_senses(vocabulary: Vocabulary) -> dict[str, list[Sense]]:
    """Return the senses of each word for a name, a kind or a value that the vocabulary lists."""
    kinds = dict(vocabulary.kinds)
    labels = {word: (attribute, value) for word, (attribute, value) in word_meanings(vocabulary).items() if value}
    senses: dict[str, list[Sense]] = {}
    for word, (attribute, value) in labels.items():
        if attribute == NAME:
            for form in plurals(word) - labels.keys():
                senses[form] = [Sense(_noun(value, True, value in kinds))]
            is_several = _is_ordinary_plural(word)
            senses[word] = [Sense(_noun(value, is_several, value in kinds))]
            if is_several:
                senses.setdefault(_singular_label(word), [Sense(_noun(value, False, value in kinds))])
        else:
            senses[word] = [Sense(_adjective(attribute, value))]
    for attribute in vocabulary.attributes[:-1]:  # "Orange" may be both a name and a colour.
        for word, value in vocabulary.senses[attribute].items():
            if labels[word][0] == NAME:
                senses[word].append(Sense(_adjective(attribute, value)))
    return senses


def _defined_senses(vocabulary: Vocabulary) -> dict[str, list[Sense]]:
    """Return the senses of each word that is defined of one object: an adjective ("tiny") and a noun ("violators")."""
    defined = [definition.word for definition in vocabulary.definitions if len(definition.variables) == 1]
    senses = {form: [Sense(_noun(word, True))] for word in defined for form in plurals(word)}
    return senses | {word: [Sense(_adjective(ANY_ATTRIBUTE, word)), Sense(_noun(word, False), 0.5)] for word in defined}


def _synonyms(vocabulary: Vocabulary) -> dict[str, str]:
    """Return the phrases that are replaced by others before they are looked up."""
    synonyms = {as_words(word): as_words(value) for word, value in vocabulary.synonyms}
    if not vocabulary.free_text:
        return synonyms
    everyday = {name + ending: word + ending for name, word in COCO_SYNONYMS.items() for ending in ("", "s")}
    if not vocabulary.denies_the_unstated:
        everyday |= _PHOTOGRAPH_SYNONYMS
    return synonyms | {word: other for word, other in everyday.items() if singular(word) not in vocabulary.names}


def _rarity_cost(count: int, highest_count: int) -> float:
    """Return the cost of a part of speech that a word has `count` times in questions. The commonest costs least."""
    log_ratio = math.log((highest_count + 1) / (count + 1))
    return round(log_ratio / 2) / 2 + (1.2 if count == 0 else 0)


class NoContentWords:
    """Stands in for `ContentWords` where all the labels are entries of the lexicon. It has no sense for any word."""

    free_text = False

    def senses(self, phrase: str) -> tuple[Sense, ...]:
        """Return no senses."""
        return ()

    def is_label(self, phrase: str) -> bool:
        """Return False."""
        return False

    def is_transitive(self, word: str) -> bool:
        """Return False."""
        return False

    def is_stated(self, phrase: str) -> bool:
        """Return False."""
        return False

    def may_begin_with(self, word: str) -> bool:
        """Return False."""
        return False

    def phrases(self, question: Sequence[str], start: int) -> Matches:
        """Return no phrases."""
        return []

    def guesses(self, word: str) -> list[Sense]:
        """Return no guesses."""
        return []


class ContentWords:
    """Gives phrases their senses as nouns, adjectives and relations: by the vocabulary, or else by the word lists.

    Unless labels are free text, a value or a relation has a sense only if the scenes state something like it.

    Attributes:
        free_text: Whether any word may be a label.
        senses: A cached function that returns the senses of a phrase.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.free_text = vocabulary.free_text
        self._labels = ({} if self.free_text else _label_senses(vocabulary)) | _defined_senses(vocabulary)
        self._synonyms = _synonyms(vocabulary)
        self._collect_nouns()
        self._collect_attributes()
        self._collect_relations()
        self._prefixes = self._phrase_prefixes()
        self.senses = lru_cache(maxsize=1 << 17)(self._senses_uncached)
        self._may_continue = lru_cache(maxsize=1 << 17)(self._may_continue_uncached)

    def _collect_nouns(self) -> None:
        """Set the nouns with their counts of uses, and those that fit some label."""
        vocabulary = self._vocabulary
        # Free-text labels overlap, so GQA's looser synonyms and kinds suit them.
        self._canonical_noun = noun_of if self.free_text else exact_noun
        covering = nouns_for if self.free_text else kinds_of
        self._covering_nouns = {noun for name in vocabulary.names for noun in covering(name)}
        names = (*vocabulary.senses[NAME], *dict(vocabulary.kinds))
        self._nouns = {self._canonical_noun(name): 1 for name in names} | word_lists().nouns
        self._nouns |= {name: max(1, self._nouns.get(name, 0)) for name in vocabulary.complete}

    def _collect_attributes(self) -> None:
        """Set the values with their counts of uses, the attributes' names, and the words that must be refused."""
        vocabulary = self._vocabulary
        attributes = [name for name in vocabulary.attributes if name != NAME]
        self._values = {word: 1 for name in attributes for word in vocabulary.senses[name]} | word_lists().values
        self._shared_values = shared_values(vocabulary)
        checkbox_nouns = checkboxes(vocabulary)
        self._checkbox_by_noun = {
            noun_of(noun): name for name, noun in checkbox_nouns.items() if noun_of(noun) not in self._covering_nouns
        }
        self._attributes = {as_words(name): name for name in attributes if name not in checkbox_nouns}
        if self.free_text:
            everyday = {name: name for names in word_lists().attributes.values() for name in names}
            self._attributes = everyday | self._attributes

    def _collect_relations(self) -> None:
        """Set the relations that the vocabulary states or defines, all known relations, and the verbs."""
        vocabulary = self._vocabulary
        defined = [definition.word for definition in vocabulary.definitions if len(definition.variables) > 1]
        self._stated_relations = {as_words(name): name for name in vocabulary.relations}
        self._stated_relations |= {word: word for word in defined}
        self._decidable_relations = {*map(canonical_relation, self._stated_relations), *_MEASURABLE_RELATIONS}
        self._relations = {*self._stated_relations, "overlapping", *word_lists().relations, *PREPOSITIONS.values()}
        first_words = [phrase.split()[0] for phrase in (*self._relations, *self._values) if phrase]
        self._verbs = {word for word in first_words if re.fullmatch(r"\w+(ing|ed)", word)}
        before_a_preposition = {phrase.split()[0] for phrase in self._relations if " " in phrase}
        self._verbs |= before_a_preposition - {*PREPOSITIONS, "next", "close"}

    def _phrase_prefixes(self) -> set[str]:
        """Return every proper prefix of every known phrase, without spaces."""
        tables = (
            *(self._labels, self._synonyms, self._nouns, self._values, self._relations, self._attributes),
            *(PREPOSITIONS, word_lists().other_nouns, word_lists().other_values),
        )
        phrases = (phrase.replace(" ", "") for table in tables for phrase in table)
        return {phrase[:end] for phrase in phrases for end in range(1, len(phrase))}

    def is_label(self, phrase: str) -> bool:
        """Return whether the vocabulary defines the phrase, or lists it among labels that are not free text."""
        return phrase in self._labels

    def is_transitive(self, word: str) -> bool:
        """Return whether the word is a verb that is a relation without any preposition: "pulls", but not "sits"."""
        return word not in PREPOSITIONS and not self._relations.isdisjoint((word, *participles(word)))

    def is_stated(self, phrase: str) -> bool:
        """Return whether the vocabulary states or defines this relation, in any form of its verb."""
        verb, space, rest = phrase.partition(" ")
        return any(form + space + rest in self._stated_relations for form in (verb, *participles(verb)))

    def may_begin_with(self, word: str) -> bool:
        """Return whether the word has a sense here, could be guessed at, or may begin a phrase that has a sense."""
        return bool(self.senses(word) or self._may_continue(word) or self.guesses(word))

    def phrases(self, question: Sequence[str], start: int) -> Matches:
        """Return each sense of each phrase that begins at this position among the question's words."""
        if 0 < start < len(question) and question[start] == "can":
            previous = question[start - 1]
            if singular(previous, self._nouns) != previous:  # After a plural it is a verb: "How many people can sit?"
                return []
        matches: Matches = []
        for end in range(start + 1, len(question) + 1):
            if question[end - 1] == ",":
                break
            phrase = " ".join(question[start:end])
            for sense in self.senses(phrase):
                matches.append((end, sense))
            if not self._may_continue(phrase):
                break
        return matches

    def guesses(self, word: str) -> list[Sense]:
        """Return costly senses for a word that has no other, if labels are free text.

        Such a word matches only a label that is spelt the same.
        """
        if not (self.free_text and word.isalpha()) or word in FUNCTION_WORDS or word.endswith("ly"):
            return []
        noun = noun_of(word)
        senses = [
            Sense(_noun(noun, singular(word) != word), _GUESS_COST, noun),
            Sense(_adjective(ANY_ATTRIBUTE, word), _GUESS_COST + 0.5, word),
        ]
        if word.endswith(("ing", "ed")):
            senses.append(Sense((Token("REL", word),), _GUESS_COST - 1, word))
        return senses

    def _may_continue_uncached(self, phrase: str) -> bool:
        """Return whether the phrase begins a known one, however that is spaced, or a verb with a preposition."""
        verb, _, rest = phrase.partition(" ")
        rest = rest.replace(" ", "")
        forms = (verb, *participles(verb))
        if any(form + rest in self._prefixes for form in forms):
            return True
        is_verb = verb.endswith("ing") or not self._verbs.isdisjoint(forms)
        return is_verb and (not rest or rest in self._prefixes)

    def _senses_uncached(self, phrase: str) -> tuple[Sense, ...]:
        """Return the phrase's senses. A label or a function word gets none from the word lists."""
        phrase = phrase.replace("_", " ")
        relations = self._relation_senses(phrase)
        if phrase in self._labels or phrase in FUNCTION_WORDS:
            senses = [*self._labels.get(phrase, ())]
            if (
                noun_of(phrase) in self._checkbox_by_noun
                and phrase in word_lists().nouns
                and phrase not in word_lists().values
            ):
                senses.append(Sense(_noun(noun_of(phrase), False)))
            relations = relations if phrase == "of" else []
        else:
            senses = [*self._word_list_senses(self._synonyms.get(phrase, phrase))]
        return *map(self._with_refusal, senses), *relations

    def _with_refusal(self, sense: Sense) -> Sense:
        """Mark as refused a checkbox as a noun, since no box shows it, and a value that several attributes have."""
        symbol, meaning = sense.tokens[0]
        if symbol == "noun" and (checkbox := self._checkbox_by_noun.get(meaning.name)):
            why = f'`{checkbox}` is a checkbox, and no class. Ask about things "with" or "without" {meaning.name}'
            return sense._replace(refusal=why)
        if symbol == "adjective":
            word = as_words(meaning.value)
            if attributes := self._shared_values.get(word):
                choices = " or ".join(f'"{word} {as_words(name)}"' for name in attributes)
                return sense._replace(refusal=f'"{word}" is a value of {" and of ".join(attributes)}. Say {choices}')
        return sense

    def _word_list_senses(self, phrase: str) -> Iterator[Sense]:
        """Yield the phrase's senses as a noun, a value, an attribute, a comparative and a verb without an object."""
        noun, value = self._canonical_noun(phrase), canonical_value(phrase)
        if " " in phrase and " " not in noun and phrase.split()[0] in FUNCTION_WORDS:  # "Be at" does not spell "beat".
            return
        noun_count = self._nouns.get(noun, self._nouns.get(noun_of(noun)))
        value_count = self._values.get(value)
        highest_count = max(noun_count or 0, value_count or 0)

        may_be_a_label = self.free_text or noun in self._covering_nouns
        # A "red cup" is a cup that is red, where the labels have both words.
        is_compositional = " " in phrase and all(word in self._labels for word in phrase.split())
        if noun_count is not None and (may_be_a_label or not is_compositional):
            is_inflected = singular(phrase, self._nouns, word_lists().other_nouns) != phrase
            cost = _rarity_cost(noun_count, highest_count)
            yield Sense(_noun(noun, is_inflected), cost, unknown="" if may_be_a_label else phrase)
        if value_count is not None and (adjective := self._as_adjective(value)):
            yield Sense(adjective, _rarity_cost(value_count, highest_count))

        attribute = singular(phrase, self._attributes)
        if attribute in self._attributes:
            symbol = "ATTR" if attribute == phrase else "ATTRS"
            yield Sense((Token(symbol, grammar_attribute(self._attributes[attribute])),), -0.1)
        if self.free_text and " " not in phrase and phrase.endswith("er"):  # "older", "wider", "bigger", "happier"
            for stem in map(canonical_value, (phrase[:-2], phrase[:-1], phrase[:-3], phrase[:-3] + "y")):
                if stem in self._values:
                    yield Sense((Token("MORE", stem),), 0.2)
                    break
        for form in participles(phrase):  # "Who sits?" asks who is sitting.
            if form in self._values and (adjective := self._as_adjective(form)):
                yield Sense(adjective, 2)
                break

    def _as_adjective(self, value: str) -> tuple[Token, ...] | None:
        """Return the tokens of a value under its attribute, or None if the scenes state nothing like it."""
        vocabulary = self._vocabulary
        if not (self.free_text and vocabulary.mixed_attributes):
            for attribute in vocabulary.attributes[:-1]:
                for label in vocabulary.values(attribute):
                    if canonical_value(label) == value:
                        return _adjective(attribute, label)
        attributes = attributes_of(value)
        if self.free_text:
            return _adjective(next(iter(attributes), ANY_ATTRIBUTE), value)
        if self._begins_a_stated_relation(value):  # One who is "sitting on" something is "sitting".
            return _adjective(ANY_ATTRIBUTE, value)
        return next((_adjective(name, value) for name in attributes if name in vocabulary.attributes), None)

    def _relation_senses(self, phrase: str) -> list[Sense]:
        """Return the phrase's senses as a preposition or a verb, if the scenes can tell whether it holds."""
        sense = self._as_relation(phrase)
        if sense is None or not self._is_decidable(sense.tokens[0].value):
            return []
        if phrase in PREPOSITIONS or (phrase.split()[0].endswith("ing") and not self.free_text):
            return [sense]
        # A verb is more often the sentence's main one, which the grammar reads after "be", than said of the last noun.
        return [Sense((Token("be"), *sense.tokens), sense.cost), sense._replace(cost=sense.cost + 0.6)]

    def _as_relation(self, phrase: str) -> Sense | None:
        """Return the phrase as a relation: a known one, an inflection of one, or a verb with a preposition."""
        if relation := self._stated_relations.get(phrase) or PREPOSITIONS.get(phrase):
            return Sense((Token("REL", relation),))
        verb, _, rest = phrase.partition(" ")
        forms = verb, *participles(verb)
        for form in forms:
            relation = f"{form} {PREPOSITIONS.get(rest, rest)}".strip()
            if relation in self._relations:
                return Sense((Token("REL", self._stated_relations.get(relation, relation)),), 0.2 * (form != verb))
        if rest and rest not in PREPOSITIONS:
            return None
        for form in forms:
            is_as_typed = bool(rest) and form == verb
            if form in self._verbs or (is_as_typed and form.endswith("ing") and form != "being"):
                if is_as_typed and form in self._nouns:  # "Building on" is a noun before a preposition.
                    return None
                return Sense((Token("REL", f"{form} {PREPOSITIONS.get(rest, '')}".strip()),), 0.8)
        return None

    def _begins_a_stated_relation(self, verb: str) -> bool:
        return any(relation.split()[:1] == [verb] for relation in self._stated_relations)

    def _is_decidable(self, relation: str) -> bool:
        """Return whether the scenes can tell if the relation holds, by their labels, their boxes or a definition."""
        if self.free_text or self._begins_a_stated_relation(relation):
            return True
        return canonical_relation(relation) in self._decidable_relations or canonical_relation(relation) in OPPOSITE
