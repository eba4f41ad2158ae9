"""The nouns, adjectives and relations of a world of named objects, each in all its senses."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from neuro_sym_vqa.english.attribute_words import checkboxes, shared_values
from neuro_sym_vqa.english.lattice import Matches, Sense
from neuro_sym_vqa.english.lexicon import FORM, Token, meanings
from neuro_sym_vqa.english.named_words import PREPOSITIONS
from neuro_sym_vqa.logic.definitions import BOX_RELATIONS
from neuro_sym_vqa.logic.relations import gist
from neuro_sym_vqa.programs.answer import NUMBERS
from neuro_sym_vqa.scene.objects import ANY, NAME
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import (
    as_words,
    attributes_of,
    exact_noun,
    kinds_of,
    noun_of,
    nouns_for,
    plurals,
    singular,
    value_of,
    words,
)

_GUESS = 4.0  # the cost of a word that nothing is known of
COCO_SYNONYMS = {"sports ball": "ball", "hair drier": "hair dryer"}  # COCO's, which people copy
_ON_PHOTOGRAPHS = {"lady": "woman", "ladies": "women", "guy": "man", "guys": "men", "raining": "rainy"}
"""Everyday words, each with the one that a photograph's scene has for it."""
_SHOWN_BY_BOXES = {*BOX_RELATIONS} - {"near"}  # the grammar has its own words for nearness
_CLOSED = """a an the is are and or that this what which who there not 's of any it no do does you how both either all
same doing other many more than as be several single each every most
few dozen dozens hundred hundreds thousand thirty forty fifty sixty seventy eighty ninety lots none nothing nobody never
almost only also too enough why when kinds here"""
ONLY_GRAMMAR = frozenset((*_CLOSED.split(), *NUMBERS))


@lru_cache(maxsize=1 << 14)
def participles(verb: str) -> list[str]:
    """What "sits" or "carry" may be with -ing."""
    stems = dict.fromkeys((verb, verb.removesuffix("s"), verb.removesuffix("es"), re.sub("ies$", "y", verb)))
    return [f"{form}ing" for s in stems if s for form in (s, s.removesuffix("e"), s + s[-1], re.sub("ie$", "y", s))]


def _noun(name: str | None, plural: bool, kind: bool) -> tuple[Token, ...]:
    return (Token("noun", (name, plural, True, kind)),)


def _adjective(attribute: str, value: str) -> tuple[Token, ...]:
    return (Token("adjective", (FORM if attribute == "shape" else attribute, value, False, True)),)


def _defined_words(vocabulary: Vocabulary) -> dict[str, list[Sense]]:
    """A word that is defined of one object may stand as an adjective ("tiny cups") or as a noun ("violators")."""
    defined = [own.word for own in vocabulary.definitions if not own.variables[1:]]
    plural = {form: [Sense(_noun(word, True, True))] for word in defined for form in plurals(word)}
    return plural | {word: [Sense(_adjective(ANY, word)), Sense(_noun(word, False, True), 0.5)] for word in defined}


class NoContentWords:
    """The content words of a vocabulary whose labels are all entries of the lexicon. It has no sense for any word."""

    free_text = False

    def senses(self, phrase: str) -> tuple[Sense, ...]:
        """Return no senses."""
        return ()

    def is_label(self, phrase: str) -> bool:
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
    """The vocabulary's words, and then those of `words()`.

    Unless labels are free text, a value or a relation has a sense only if the scenes state its like.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self.free_text, known = vocabulary, vocabulary.free_text, words()
        self._own = ({} if self.free_text else self._own_words()) | _defined_words(vocabulary)
        self._synonyms = {as_words(word): as_words(value) for word, value in vocabulary.synonyms}
        if self.free_text:
            everyday = {a + s: b + s for a, b in COCO_SYNONYMS.items() for s in ("", "s")}
            everyday |= {} if vocabulary.denies_the_unstated else _ON_PHOTOGRAPHS
            self._synonyms |= {a: b for a, b in everyday.items() if singular(a) not in vocabulary.names}
        labels = {name: dict.fromkeys(vocabulary.senses[name], 1) for name in vocabulary.attributes}
        # Free-text labels overlap, so GQA's looser synonyms and kinds suit them.
        self._noun_of, kinds = (noun_of, nouns_for) if self.free_text else (exact_noun, kinds_of)
        self._kinds = {noun for name in vocabulary.names for noun in kinds(name)}
        self._nouns = {self._noun_of(name): 1 for name in (*labels.pop(NAME), *dict(vocabulary.kinds))} | known.nouns
        self._nouns |= {name: max(1, self._nouns.get(name, 0)) for name in vocabulary.complete}
        self._values = {word: 1 for table in labels.values() for word in table} | known.values
        self._stated = {as_words(name): name for name in vocabulary.relations}
        self._stated |= {own.word: own.word for own in vocabulary.definitions if own.variables[1:]}
        self._gists = {*map(gist, self._stated), *_SHOWN_BY_BOXES}
        self._relations = (
            dict.fromkeys((*self._stated, "overlapping"), 1) | known.relations | dict.fromkeys(PREPOSITIONS.values(), 1)
        )
        usual = (name for names in known.attributes.values() for name in names) if self.free_text else ()
        boxes, self._shared = checkboxes(vocabulary), shared_values(vocabulary)
        self._ticked = {noun_of(thing): name for name, thing in boxes.items() if noun_of(thing) not in self._kinds}
        self._attributes = {name: name for name in usual} | {as_words(n): n for n in labels if n not in boxes}
        starts = [said.split()[0] for said in (*self._relations, *self._values) if said]
        self._verbs = {word for word in starts if re.fullmatch(r"\w+(ing|ed)", word)}
        self._verbs |= {said.split()[0] for said in self._relations if " " in said} - {*PREPOSITIONS, "next", "close"}
        lists = self._own, self._synonyms, self._nouns, self._values, self._relations, self._attributes, PREPOSITIONS
        phrases = (said.replace(" ", "") for table in (*lists, known.other_nouns, known.other_values) for said in table)
        self._starts = {phrase[:end] for phrase in phrases for end in range(1, len(phrase))}
        self.senses = lru_cache(maxsize=1 << 17)(self._senses)
        self._goes_on = lru_cache(maxsize=1 << 17)(self._may_go_on)

    def _own_words(self) -> dict[str, list[Sense]]:
        vocabulary, kinds, own = self._vocabulary, dict(self._vocabulary.kinds), dict[str, list[Sense]]()
        known = {word: meant for word, meant in meanings(vocabulary).items() if meant[1]}
        for word, (attribute, value) in known.items():
            if attribute == NAME:
                own |= {
                    form: [Sense(_noun(value, True, value in kinds))] for form in plurals(word) if form not in known
                }
            own[word] = [
                Sense(_noun(value, False, value in kinds) if attribute == NAME else _adjective(attribute, value or ""))
            ]
        for attribute in vocabulary.attributes[:-1]:  # "orange" may be a name and a colour
            for word, value in vocabulary.senses[attribute].items():
                if known[word][0] == NAME:
                    own[word].append(Sense(_adjective(attribute, value)))
        return own

    def is_label(self, said: str) -> bool:
        """Whether it is a label of a vocabulary that lists them all."""
        return said in self._own

    def may_begin_with(self, word: str) -> bool:
        """Return whether the word has a sense here, could be guessed at, or begins a phrase that has a sense."""
        return bool(self.senses(word) or self._goes_on(word) or self.guesses(word))

    def phrases(self, said: Sequence[str], at: int) -> list[tuple[int, Sense]]:
        """Each sense of each phrase that begins at this word, with where the phrase ends."""
        found: list[tuple[int, Sense]] = []
        if 0 < at < len(said) and said[at] == "can" and singular(said[at - 1], self._nouns) != said[at - 1]:
            return found  # "How many people can sit?"
        for end in range(at + 1, len(said) + 1):
            if said[end - 1] == ",":
                break
            phrase = " ".join(said[at:end])
            for sense in self.senses(phrase):
                found.append((end, sense))
            if not self._goes_on(phrase):
                break
        return found

    def guesses(self, word: str) -> list[Sense]:
        """For a word that has no sense. It matches only a label that is spelt the same."""
        if not (self.free_text and word.isalpha()) or word in ONLY_GRAMMAR or word.endswith("ly"):
            return []
        verb = [Sense((Token("REL", word),), _GUESS - 1, word)] if word.endswith(("ing", "ed")) else []
        noun = _noun(noun_of(word), singular(word) != word, True)
        return [Sense(noun, _GUESS, noun_of(word)), Sense(_adjective("attribute", word), _GUESS + 0.5, word), *verb]

    def _may_go_on(self, said: str) -> bool:
        """Whether it begins a known phrase, however that is spaced, or a verb with a preposition."""
        verb, _, rest = said.partition(" ")
        forms, rest = (verb, *participles(verb)), rest.replace(" ", "")
        if any(form + rest in self._starts for form in forms):
            return True
        return (verb.endswith("ing") or not self._verbs.isdisjoint(forms)) and (not rest or rest in self._starts)

    def _senses(self, said: str) -> tuple[Sense, ...]:
        said = said.replace("_", " ")
        relations = [sense for sense in self._as_relation(said) if self._is_stated(sense.tokens[0].value)]
        if relations and said not in PREPOSITIONS:  # a verb is more often the sentence's own than said of the last noun
            (verb,) = relations
            relations = [Sense((Token("be"), *verb.tokens), verb.cost), verb._replace(cost=verb.cost + 0.6)]
            relations = [verb] if said.split()[0].endswith("ing") and not self.free_text else relations
        if said in self._own or said in ONLY_GRAMMAR:
            is_a_thing = noun_of(said) in self._ticked and said in words().nouns and said not in words().values
            found = *self._own.get(said, ()), *[Sense(_noun(noun_of(said), False, True))] * is_a_thing
            return *map(self._checked, found), *(relations if said == "of" else ())
        return *map(self._checked, self._as_word(self._synonyms.get(said, said))), *relations

    def _checked(self, sense: Sense) -> Sense:
        """Refuse a checkbox as a noun, since no box shows it, and a value that does not say whose it is."""
        symbol, value = sense.tokens[0]
        if symbol == "noun" and (name := self._ticked.get(value[0])):
            why = f'`{name}` is a checkbox, and no class. Ask about things "with" or "without" {value[0]}'
            return sense._replace(refusal=why)
        if symbol == "adjective" and (names := self._shared.get(word := as_words(value[1]))):
            choices = " or ".join(f'"{word} {as_words(name)}"' for name in names)
            return sense._replace(refusal=f'"{word}" is a value of {" and of ".join(names)}. Say {choices}')
        return sense

    def _as_word(self, said: str) -> Iterator[Sense]:
        """A class that a word seldom has costs more."""
        noun, value = self._noun_of(said), value_of(said)
        if " " in said and " " not in noun and said.split()[0] in ONLY_GRAMMAR:  # "be at" is no beat
            return
        counts = self._nouns.get(noun, self._nouns.get(noun_of(noun))), self._values.get(value)
        most = max(count or 0 for count in counts)
        as_noun, as_value = (
            None if n is None else round(math.log((most + 1) / (n + 1)) / 2) / 2 + 1.2 * (n == 0) for n in counts
        )
        if as_noun is not None and (
            self.free_text or " " not in said or noun in self._kinds or not self._has_own_head(said)
        ):
            plural = singular(said, self._nouns, words().other_nouns) != said
            yield Sense(_noun(noun, plural, True), as_noun, "" if self.free_text or noun in self._kinds else said)
        if as_value is not None and (meant := self._as_value(value)):
            yield Sense(_adjective(*meant), as_value)
        if (attribute := singular(said, self._attributes)) in self._attributes:
            name = self._attributes[attribute]
            yield Sense((Token("ATTR" if attribute == said else "ATTRS", FORM if name == "shape" else name),), -0.1)
        if self.free_text and " " not in said and said.endswith("er"):
            stems = (value_of(stem) for stem in (said[:-2], said[:-1], said[:-3], said[:-3] + "y"))
            yield from [Sense((Token("MORE", stem),), 0.2) for stem in stems if stem in self._values][:1]
        doing = (meant for form in participles(said) if form in self._values and (meant := self._as_value(form)))
        yield from [Sense(_adjective(*meant), 2) for meant in doing][:1]  # "Who sits?"

    def _has_own_head(self, said: str) -> bool:
        """A "red cup" is a cup that is red, where the labels have both words."""
        return all(word in self._own for word in said.split())

    def _as_value(self, value: str) -> tuple[str, str] | None:
        attributes = attributes_of(value)
        for name in () if self.free_text and self._vocabulary.mixed_attributes else self._vocabulary.attributes[:-1]:
            if same := [own for own in self._vocabulary.values(name) if value_of(own) == value]:
                return name, same[0]
        if self.free_text:
            return next(iter(attributes), "attribute"), value
        if any(stated.split()[:1] == [value] for stated in self._stated):  # "sitting", of one who is "sitting on"
            return "attribute", value
        return next(((name, value) for name in attributes if name in self._vocabulary.attributes), None)

    def _as_relation(self, said: str) -> Iterator[Sense]:
        verb, _, rest = said.partition(" ")
        if whole := self._stated.get(said) or PREPOSITIONS.get(said):
            yield Sense((Token("REL", whole),))
            return
        after = PREPOSITIONS.get(rest, None if rest else "")
        forms = verb, *participles(verb)
        for form in forms:
            if (whole := f"{form} {rest if after is None else after}".strip()) in self._relations:
                yield Sense((Token("REL", self._stated.get(whole, whole)),), 0.2 * (form != verb))
                return
        for form in forms if after is not None else ():
            if form in self._verbs or (rest and form == verb and form.endswith("ing") and form != "being"):
                if form not in self._nouns or not rest or form != verb:
                    yield Sense((Token("REL", f"{form} {after}".strip()),), 0.8)
                return

    def _is_stated(self, relation: str) -> bool:
        """Whether the scenes can tell, by their labels, their boxes or a definition."""
        wanted = gist(relation)
        by_verb = any(stated.split()[:1] == [relation] for stated in self._stated)
        return self.free_text or by_verb or wanted in self._gists or wanted in OPPOSITE
