"""`World`: which attributes and relations of a data set questions may use, and statistics of its scenes' labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from random import Random

from neuro_sym_vqa.english.named_words import PREPOSITIONS
from neuro_sym_vqa.generation.labels import ambiguous_labels
from neuro_sym_vqa.generation.style import style_of
from neuro_sym_vqa.logic.facts import values_of
from neuro_sym_vqa.logic.relations import canonical_relation
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import as_words, is_countable, is_plural, noun_of, nouns_for, role_of

ObjectWords = tuple[str, ...]
"""An object's value for each of a world's `columns`, or "" where it has none that a question could use.

For example, ("small", "red", "metal", "cube") in CLEVR, or ("white", "", "plate") in GQA. The noun is last.
"""

_MAX_ADJECTIVES = 4
_MAX_CLASSES_FOR_GENERIC_NOUN = 20
_NON_ADJECTIVES = {"yes", "no", "true", "false", "none", "other", "unknown"}
# Of free-text labels, only these are used, since any one of them rules out the others of its attribute.
_EXCLUSIVE_VALUES = {
    "color": "black white gray red green blue yellow orange brown pink purple",
    "material": "wood metal plastic glass brick concrete leather paper stone",
}
_WORDS_FOR_THE_PICTURE = ("picture", "photo", "photograph", "image", "frame", "scene", "background")
# A class often comes in groups if more than this fraction of the scenes that have one have several.
_GROUP_FRACTION = 0.3


def columns_of(vocabulary: Vocabulary) -> tuple[str, ...]:
    """Return the attributes that a description may give, with the noun last: ("color", "material", "name")."""
    if vocabulary.free_text:
        return *_EXCLUSIVE_VALUES, NAME
    ambiguous = ambiguous_labels(vocabulary)

    def has_adjectives(attribute: str) -> bool:
        words = {as_words(value) for value in vocabulary.values(attribute) if (attribute, value) not in ambiguous}
        if any(f"not {word}" in words for word in words):  # It is a checkbox: nobody asks "What parked is the car?"
            return False
        return len(words - _NON_ADJECTIVES) > 1 and not all(map(str.isdecimal, words))

    *class_adjectives, noun = vocabulary.class_attributes
    excluded = (*class_adjectives, noun, ANY_ATTRIBUTE)
    others = [name for name in vocabulary.attributes if name not in excluded and has_adjectives(name)]
    adjectives = [*class_adjectives, *others][:_MAX_ADJECTIVES]
    return *adjectives, noun


def allows_generic_noun(vocabulary: Vocabulary) -> bool:
    """Return whether a question may say "thing" for any labelled object.

    It may not if labels are partial or there are many everyday classes, since a person would see more things.
    """
    return not vocabulary.partial_objects and len(vocabulary.names) <= _MAX_CLASSES_FOR_GENERIC_NOUN


def stated_relations(relations: Iterable[str]) -> tuple[str, ...]:
    """Return the relations that can follow "is" and that the boxes do not determine, such as "on" and "holding"."""

    def is_usable(name: str) -> bool:
        if (
            name != as_words(name)
            or name in (*OPPOSITE, "of", "with")
            or canonical_relation(name) in ("left", "right", "near")
        ):
            return False
        return name in PREPOSITIONS or name.partition(" ")[0].endswith(("ing", "ed"))

    return tuple(filter(is_usable, relations))


def _is_vague(name: str) -> bool:
    """Return whether "the NAME" would be unclear: "the picture" means the whole one, and "the ear" is someone's."""
    return name in _WORDS_FOR_THE_PICTURE or (role_of(name) == "part" and "clothing" not in nouns_for(name))


class World:
    """What the generator knows about a data set as a whole.

    The statistics come from `scenes`. Without any, invented objects are drawn uniformly and no value is too common.

    Attributes:
        columns: The attributes that a description may give, with the noun last. A `column` is an index into them.
        unreliable_names: The names that partial labels are likely to give to only one of several such objects.
    """

    def __init__(self, vocabulary: Vocabulary, scenes: Iterable[SceneGraph] = ()) -> None:
        self.vocabulary = vocabulary
        self.columns = columns_of(vocabulary)
        self.style = style_of(vocabulary)
        self.relations = set(vocabulary.relations)
        self.allows_generic_noun = allows_generic_noun(vocabulary)
        self.stated_relations = cache(stated_relations)
        self.could_be_called = cache(self._could_be_called)
        self.are_distinct = cache(self._are_distinct)
        self._ranked_values = cache(lambda column, noun: self._value_counts[column, noun].most_common())
        self._ambiguous = ambiguous_labels(vocabulary)
        self._class_values = {
            attribute: [self._unless_ambiguous(attribute, value) for value in vocabulary.values(attribute)]
            for attribute in vocabulary.class_attributes
        }
        self._words_cache: dict[object, ObjectWords] = {}
        self._scenes_by_noun: dict[str, list[list[ObjectWords]]] = defaultdict(list)
        # The key is a column and a noun. The noun "" counts the values of all objects.
        self._value_counts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        self._scenes_with_several = Counter[str]()
        for scene in scenes:
            self._count_labels(scene)
        self.unreliable_names: set[str] = set()
        if vocabulary.partial_objects:
            self.unreliable_names = set(filter(self._is_unreliable, self._scenes_by_noun))

    def _count_labels(self, scene: SceneGraph) -> None:
        """Add one scene to the statistics."""
        objects = [self.words_of(thing) for thing in scene.objects]
        for noun in dict.fromkeys(words[-1] for words in objects):
            self._scenes_by_noun[noun].append(objects)
        noun_counts = Counter[str]()
        for thing in scene.objects:
            noun_counts[noun_of(thing.name)] += 2 if is_plural(thing.name) else 1
        self._scenes_with_several.update(noun for noun, count in noun_counts.items() if count > 1)
        for *adjectives, noun in dict.fromkeys(objects):
            for column, value in enumerate(adjectives):
                if value:
                    self._value_counts[column, noun][value] += 1
                    self._value_counts[column, ""][value] += 1

    def _is_unreliable(self, name: str) -> bool:
        if is_plural(name) or _is_vague(name):
            return True
        return self._scenes_with_several[noun_of(name)] > _GROUP_FRACTION * len(self._scenes_by_noun[name])

    def words_of(self, thing: SceneObject) -> ObjectWords:
        """Return the words that a question may use for an object, one for each column."""
        key = (thing.name, thing.facts)
        if key not in self._words_cache:
            self._words_cache[key] = tuple(self._word(thing, attribute) for attribute in self.columns)
        return self._words_cache[key]

    def _word(self, thing: SceneObject, attribute: str) -> str:
        """Return the object's value of an attribute, or "" unless it has exactly one and a question can use it."""
        values = values_of(thing, attribute)
        if len(values) != 1:
            return ""
        value = values[0]
        if attribute != NAME and as_words(value) in _NON_ADJECTIVES:
            return ""
        if not self.vocabulary.free_text:
            return self._unless_ambiguous(attribute, self.vocabulary.senses[attribute].get(as_words(value), ""))
        is_usable = value in _EXCLUSIVE_VALUES.get(attribute, "").split() and "person" not in nouns_for(thing.name)
        return self._unless_ambiguous(attribute, value) if attribute == NAME or is_usable else ""

    def _unless_ambiguous(self, attribute: str, value: str) -> str:
        return "" if (attribute, value) in self._ambiguous else value

    def _could_be_called(self, noun: str, label: str) -> bool:
        """Return whether a person might use `noun` for an object that is labelled `label`."""
        noun_kinds, label_kinds = nouns_for(noun), nouns_for(label)
        if noun_of(noun) in label_kinds or noun_of(label) in noun_kinds or self.vocabulary.covers(noun, label):
            return True
        return self.vocabulary.free_text and ("person" in noun_kinds & label_kinds or noun in label.split())

    def _are_distinct(self, nouns: frozenset[str]) -> bool:
        """Return whether these nouns are all countable, and no other class's name could be used for any of them."""
        classes = self.vocabulary.values(self.columns[-1])
        return all(
            is_countable(noun) and not any(self.could_be_called(other, noun) for other in classes if other != noun)
            for noun in nouns
        )

    def sample_plausible_object(self, objects: list[ObjectWords], rng: Random) -> ObjectWords:
        """Draw an object from a scene that has a class in common with `objects`, or else one of a random class."""
        if self._scenes_by_noun and objects:
            noun = rng.choice(objects)[-1]
            if similar_scenes := self._scenes_by_noun.get(noun):
                return rng.choice(rng.choice(similar_scenes))
        class_values = self._class_values
        return tuple([rng.choice(class_values[name]) if name in class_values else "" for name in self.columns])

    def sample_distractor(self, words: ObjectWords, column: int, rng: Random) -> str | None:
        """Draw another value for a column, by how often objects with this noun have it, or else any objects."""
        for noun in (words[-1], ""):
            counts = {value: count for value, count in self._ranked_values(column, noun) if value != words[column]}
            if counts:
                return rng.choices([*counts], [*counts.values()])[0]
        return None

    def accepts_value(self, words: ObjectWords, column: int, rng: Random) -> bool:
        """Decide at random whether a question may depend on an object's value in a column.

        The commonest value for its noun, such as green for grass, is rejected often enough to be asked about little
        more than the second commonest. Any other value is accepted.
        """
        ranked = self._ranked_values(column, words[-1])
        if not ranked:
            return True
        top_value, top_count = ranked[0]
        second_count = ranked[1][1] if len(ranked) > 1 else 0
        return words[column] != top_value or rng.random() * top_count < second_count + (0.25 if top_count > 1 else 1)
