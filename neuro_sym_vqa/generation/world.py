"""What can be asked in a world, and what is usual in its scenes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from random import Random

from neuro_sym_vqa.english.named_words import PREPOSITIONS
from neuro_sym_vqa.generation.labels import unreadable_labels
from neuro_sym_vqa.generation.style import style_of
from neuro_sym_vqa.logic.facts import values_of
from neuro_sym_vqa.logic.relations import gist
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY, NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, is_countable, is_plural, noun_of, nouns_for, role_of

Words = tuple[str, ...]
"""An object's value of each of a world's `columns`, or "" where it has none that a question could use."""

_MOST_ATTRIBUTES, _FEW_NAMES = 4, 20
_FLAGS = {"yes", "no", "true", "false", "none", "other", "unknown"}
_PLAIN = {
    "color": "black white gray red green blue yellow orange brown pink purple",
    "material": "wood metal plastic glass brick concrete leather paper stone",
}
_THE_PICTURE = ("picture", "photo", "photograph", "image", "frame", "scene", "background")
_OFTEN_SEVERAL = 0.3  # of the scenes that have any


def columns_of(vocabulary: Vocabulary) -> tuple[str, ...]:
    """The attributes that a description may give, with the noun last. Of free text, only two exclude rivals."""
    if vocabulary.free_text:
        return *_PLAIN, NAME
    unreadable = unreadable_labels(vocabulary)

    def is_adjectives(name: str) -> bool:
        words = {as_words(value) for value in vocabulary.values(name) if (name, value) not in unreadable}
        if any(f"not {word}" in words for word in words):  # a checkbox: nobody asks "What parked is the car?"
            return False
        return len(words) > 1 and len(words & _FLAGS) < len(words) - 1 and not all(map(str.isdecimal, words))

    *of_the_class, noun = vocabulary.class_attributes
    further = [name for name in vocabulary.attributes if name not in (*of_the_class, noun, ANY) and is_adjectives(name)]
    return *[*of_the_class, *further][:_MOST_ATTRIBUTES], noun


def has_things(vocabulary: Vocabulary) -> bool:
    """Whether "thing" can mean any labelled object. Among many everyday classes, a person would see more things."""
    return not vocabulary.partial_objects and len(vocabulary.names) <= _FEW_NAMES


def stated_relations(relations: Iterable[str]) -> tuple[str, ...]:
    """Those that can follow "is", and that the boxes do not tell."""
    return tuple(
        name
        for name in relations
        if name == as_words(name)
        and name not in (*OPPOSITE, "of", "with")
        and gist(name) not in ("left", "right", "near")
        if name in PREPOSITIONS or name.partition(" ")[0].endswith(("ing", "ed"))
    )


def _is_vague(name: str) -> bool:
    """ "The picture" is the whole one, and "the ear" is someone's."""
    return name in _THE_PICTURE or (role_of(name) == "part" and "clothing" not in nouns_for(name))


class World:
    def __init__(self, vocabulary: Vocabulary, scenes: Iterable[SceneGraph] = ()) -> None:
        self.vocabulary, self.columns, self.style = vocabulary, columns_of(vocabulary), style_of(vocabulary)
        self.has_things, self.stated = has_things(vocabulary), cache(stated_relations)
        self.may_be, self._ranked = cache(self._may_be), cache(lambda k, name: self._values[k, name].most_common())
        self.are_distinct, self.relations = cache(self._are_distinct), {*vocabulary.relations}
        self._unreadable = unreadable_labels(vocabulary)
        self._classes = {n: [self._readable(n, v) for v in vocabulary.values(n)] for n in vocabulary.class_attributes}
        self._words: dict[object, Words] = {}
        self._beside: dict[str, list[list[Words]]] = defaultdict(list)
        self._values: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        several = Counter[str]()
        for scene in scenes:
            objects = [self.words_of(thing) for thing in scene.objects]
            for name in dict.fromkeys(words[-1] for words in objects):
                self._beside[name].append(objects)
            nouns = Counter(noun_of(t.name) for t in scene.objects for _ in range(1 + is_plural(t.name)))
            several.update(noun for noun, count in nouns.items() if count > 1)
            for words in dict.fromkeys(objects):
                for k, value in enumerate(words[:-1]):
                    for name in (words[-1], "") if value else ():
                        self._values[k, name][value] += 1
        self.unsure = {
            name
            for name, own in self._beside.items()
            if vocabulary.partial_objects
            and (is_plural(name) or _is_vague(name) or several[noun_of(name)] > _OFTEN_SEVERAL * len(own))
        }
        """The names that partial labels are likely to give to only one of several."""

    def words_of(self, thing: SceneObject) -> Words:
        if (key := (thing.name, thing.facts)) not in self._words:
            self._words[key] = tuple(self._word(thing, attribute) for attribute in self.columns)
        return self._words[key]

    def _word(self, thing: SceneObject, attribute: str) -> str:
        if len(values := values_of(thing, attribute)) != 1 or (attribute != NAME and as_words(values[0]) in _FLAGS):
            return ""
        if not self.vocabulary.free_text:
            return self._readable(attribute, self.vocabulary.senses[attribute].get(as_words(values[0]), ""))
        is_plain = values[0] in _PLAIN.get(attribute, "").split() and "person" not in nouns_for(thing.name)
        return self._readable(attribute, values[0]) if attribute == NAME or is_plain else ""

    def _readable(self, attribute: str, value: str) -> str:
        return "" if (attribute, value) in self._unreadable else value

    def _may_be(self, noun: str, label: str) -> bool:
        """Whether a person might call a thing with that label so."""
        own, other = nouns_for(noun), nouns_for(label)
        if noun_of(noun) in other or noun_of(label) in own or self.vocabulary.covers(noun, label):
            return True
        return self.vocabulary.free_text and ("person" in own & other or noun in label.split())

    def _are_distinct(self, nouns: frozenset[str]) -> bool:
        """Return whether these nouns can be counted, and no word for a class could be said of another class here."""
        words = self.vocabulary.values(self.columns[-1])
        return all(is_countable(own) and not any(self.may_be(w, own) for w in words if w != own) for own in nouns)

    def plausible(self, objects: list[Words], rng: Random) -> Words:
        """Return an object of a scene that has something in common with this one, or else one of a random class."""
        if self._beside and objects and (alike := self._beside.get(rng.choice(objects)[-1])):
            return rng.choice(rng.choice(alike))
        return tuple([rng.choice(self._classes[name]) if name in self._classes else "" for name in self.columns])

    def rival(self, words: Words, k: int, rng: Random) -> str | None:
        """Another value that such an object might have had."""
        for name in (words[-1], ""):
            if others := {value: n for value, n in self._ranked(k, name) if value != words[k]}:
                return rng.choices([*others], [*others.values()])[0]
        return None

    def is_surprising(self, words: Words, k: int, rng: Random) -> bool:
        """At random, so that the usual value of a noun is asked for no more than the next."""
        if not (ranked := self._ranked(k, words[-1])):
            return True
        (top, most), (_, second) = [*ranked[:2], ("", 0)][:2]
        return words[k] != top or rng.random() * most < second + (0.25 if most > 1 else 1)
