"""The `Vocabulary`, which lists a world's names, attributes and relations, and `CLEVR`, which is the default one."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.scene.everyday_names import PERSON, object_names
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, ATTRIBUTES, NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE, RELATIONS
from neuro_sym_vqa.scene.signs import has_signs, spell_signs
from neuro_sym_vqa.scene.words import as_words, canonical_value, exact_noun, kinds_of, may_be, noun_of, nouns_for

BRITISH_SPELLINGS = {"colour": "color", "grey": "gray"}
NEGATIONS = ("no ", "not ", "non ", "without ")
"""The prefixes of a class that denies another, such as "no helmet"."""
OTHER_NAMES = "other names"
"""As an entry of `incomplete` on photographs, this says that only the listed names were searched for."""
LABEL_FLAGS = ("free_text", "mixed_attributes", "partial_objects", "partial_relations", "everyday_scenes")
"""The fields that `open: true` in a stored file stands for. GQA's graphs and photographs have them all."""

Table = tuple[tuple[str, tuple[str, ...]], ...]
"""A mapping from words to lists of words, as (key, values) pairs so that it is immutable."""
_Item = TypeVar("_Item")


class Category(NamedTuple):
    """A class as a COCO file lists it."""

    id: int | str
    name: str
    supercategory: str
    label: str
    """The name that its objects have in scenes. It is empty for a category that is only a kind or a project."""


def _union(first: tuple[_Item, ...], second: tuple[_Item, ...]) -> tuple[_Item, ...]:
    """Return the items of both tuples, in order and each once."""
    return tuple(dict.fromkeys(first + second))


@dataclass(frozen=True, repr=False)
class Vocabulary:
    """What the objects of a world can be called, have and be related by, and how their labels were made.

    Objects either have `names`, or else each has one value of each of CLEVR's four attributes. The constructor raises
    `NsvqaError` if a word has no letters or digits. Without names, it also does if a word has two meanings or one of
    the four attributes has no values.

    Attributes:
        size: The sizes.
        color: The colours.
        material: The materials.
        shape: The shapes.
        synonyms: Other words for names and values, as (word, value) pairs.
        names: What objects can be called.
        others: Further attributes, as (attribute, values) pairs.
        kinds: Groups, such as ("bicycle", ("mountain bike", "tandem")). A member is a name, a shape or another kind.
        relations: The relations besides left, right, front and behind.
        categories: Those of the COCO file that the names came from, for an export to keep. They change no answer.
        stated: The `relations` that some scene states. One that is only listed is measured from boxes, or is unknown.
        incomplete: The attributes and relations, and "name", for which what the labels leave out is unknown and not
            false. "attribute" stands for every attribute. On photographs, a name here was given by hand, and the
            detector does not search for it.
        measured: The relations that are labelled only here and there. Elsewhere they are measured from boxes, and are
            not taken to be false.
        definitions: The words that are defined by a program.
        complete: The names that are given to every such thing. If "stop sign" is one, a mere "sign" is no stop sign.
        free_text: Whether labels are in the labellers' own words. A question may then use any word, which matches a
            label by its meaning.
        mixed_attributes: Whether a value may be stored under any attribute, so that "red" is sought among them all.
        partial_objects: Whether a thing may have no box or several. "The cup" then need not be just one, and a cup
            that is missing may be there.
        partial_relations: Whether relations, directions included, are stated in words and only here and there. Those
            that are stated as a question words them come first.
        everyday_scenes: Whether the pictures are of the everyday world. Each then has a place and weather, and the
            detector for photographs suits it.
        closed: Whether a data set, a detector or a person in the workbench is refused a name or a value that is not
            listed. `is_closed` also covers the vocabularies that are closed without saying so.
    """

    size: tuple[str, ...] = ()
    color: tuple[str, ...] = ()
    material: tuple[str, ...] = ()
    shape: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, str], ...] = ()
    names: tuple[str, ...] = ()
    others: Table = ()
    kinds: Table = ()
    relations: tuple[str, ...] = ()
    categories: tuple[Category, ...] = field(default=(), compare=False)
    stated: tuple[str, ...] = field(default=(), repr=False)
    incomplete: tuple[str, ...] = ()
    measured: tuple[str, ...] = ()
    definitions: tuple[Definition, ...] = ()
    complete: tuple[str, ...] = ()
    free_text: bool = False
    mixed_attributes: bool = False
    partial_objects: bool = False
    partial_relations: bool = False
    everyday_scenes: bool = False
    closed: bool = False

    def __post_init__(self) -> None:
        words = [as_words(value) for name in self.attributes for value in self.values(name)]
        words += [as_words(word) for word, _ in self.synonyms]
        if "" in words:
            raise NsvqaError("A name or a value has no letters or digits. Give it a word.")
        if self.names:  # "Orange" may then be a name and a colour. Its place in a question says which.
            return
        if repeated := [word for word in words if words.count(word) > 1]:
            raise NsvqaError(f"{repeated[0]!r} has two meanings. Give each value and synonym once.")
        if empty := [name for name in ATTRIBUTES if not self.values(name)]:
            raise NsvqaError(f"{empty[0]} has no values. List at least one.")

    def __hash__(self) -> int:
        """Hash only a few fields, since every question hashes this and it may have thousands of words."""
        return hash((self.names[:1], len(self.names), self.color[:1], len(self.relations)))

    def __repr__(self) -> str:
        """Show the fields after `synonyms` only where they are set, since a run's data key includes this text."""
        items: list[tuple[str, object]] = []
        for spec in fields(self):
            if spec.name == "incomplete":  # The flags must come at this place, or stored keys would not match.
                items += self._stored_flags().items()
            if spec.compare and spec.repr and spec.name not in LABEL_FLAGS:
                items.append((spec.name, getattr(self, spec.name)))
        shown = (f"{name}={value!r}" for name, value in items if value or name in (*ATTRIBUTES, "synonyms"))
        return f"Vocabulary({', '.join(shown)})"

    def _stored_flags(self) -> dict[str, bool]:
        """Return the fields in `LABEL_FLAGS` as a file has them."""
        flags = {name: getattr(self, name) for name in LABEL_FLAGS}
        return {"open": True} if all(flags.values()) else flags

    @cached_property
    def _values(self) -> Mapping[str, tuple[str, ...]]:
        """The values of every attribute, including "name" and any of CLEVR's four that has none."""
        return {**{name: getattr(self, name) for name in ATTRIBUTES}, **dict(self.others), NAME: self.names}

    @cached_property
    def attributes(self) -> tuple[str, ...]:
        """The attributes that have values, with "name" last if there are names."""
        return tuple(name for name, values in self._values.items() if values)

    @cached_property
    def noun(self) -> str:
        """The attribute that says what a thing is: "name", or else "shape"."""
        return self.class_attributes[-1]

    @property
    def is_closed(self) -> bool:
        """Whether its classes are fixed: by `closed`, or because objects have no names and are told by their values."""
        return self.closed or not self.names

    @property
    def denies_the_unstated(self) -> bool:
        """Whether free-text labels are taken to say all that is true, in any words, as GQA's questions take them."""
        return self.free_text and ANY_ATTRIBUTE not in self.incomplete

    def leaves_out(self, attribute: str) -> bool:
        """Return whether an object that states no value of an attribute may yet have one.

        Args:
            attribute: An attribute such as "color".

        Returns:
            Whether the attribute is `incomplete`, by its own name or as one of all.
        """
        return attribute in self.incomplete or ANY_ATTRIBUTE in self.incomplete

    def adds_to_boxes(self, relation: str) -> bool:
        """Return whether stating a relation of some pairs says nothing of the other pairs.

        Args:
            relation: A relation's name.

        Returns:
            True if the boxes still decide for other pairs, as when a person adds a relation to a photograph.
        """
        return self.partial_relations and relation in self.measured and not self.denies_the_unstated

    def with_partial_labels(self) -> "Vocabulary":
        """Return a copy with all five flags from `free_text` to `everyday_scenes` set, as for GQA's graphs."""
        flags: dict[str, Any] = dict.fromkeys(LABEL_FLAGS, True)
        return self if all(getattr(self, name) for name in LABEL_FLAGS) else replace(self, **flags)

    def for_photographs(self) -> "Vocabulary":
        """Return a copy for a detector that takes any word, states some attributes and leaves directions to boxes."""
        if self.with_partial_labels() is self and ANY_ATTRIBUTE in self.incomplete:
            return self
        incomplete = _union(self.incomplete, (ANY_ATTRIBUTE,))
        measured = tuple(sorted({*self.measured, *OPPOSITE}))
        return replace(self.with_partial_labels(), incomplete=incomplete, measured=measured)

    @property
    def world(self) -> str:
        """A phrase for messages that gives the first class as an example: "objects such as 'cup'"."""
        return f"objects such as {' '.join(self.values(name)[0] for name in self.class_attributes)!r}"

    def values(self, attribute: str) -> tuple[str, ...]:
        """Return the values of an attribute.

        Args:
            attribute: An attribute such as "color", or "name".

        Returns:
            The values in their listed order, without synonyms.

        Raises:
            NsvqaError: If there is no such attribute.
        """
        if attribute not in self._values:
            raise unknown_name_error("attribute", attribute, self.attributes)
        return self._values[attribute]

    @cached_property
    def senses(self) -> Mapping[str, Mapping[str, str]]:
        """For each attribute, a table from every word for one of its values to that value."""
        senses = {}
        for name in self.attributes:
            values = {as_words(value): value for value in self.values(name)}
            synonyms = {
                as_words(word): values[as_words(value)]
                for word, value in (*BRITISH_SPELLINGS.items(), *self.synonyms)
                if as_words(value) in values
            }
            senses[name] = synonyms | values
        return senses

    @cached_property
    def meanings(self) -> Mapping[str, tuple[str, str]]:
        """Every word, with the (attribute, value) that it stands for. Of two meanings, a name wins."""
        return {word: (name, value) for name, words in self.senses.items() for word, value in words.items()}

    def with_signs_spelt(self, text: str) -> str:
        """Spell out the signs in a question, if any label has one.

        Args:
            text: A question.

        Returns:
            The text, in which "a+" has become "a plus". It is unchanged if no label has a sign.
        """
        if not self._signed_labels:
            return text
        return spell_signs(self._signed_labels.sub(lambda label: f" {as_words(label[0])} ", text))

    @cached_property
    def _signed_labels(self) -> re.Pattern[str] | None:
        """A pattern for the labels with signs. They are spelt first, as the sign of "gram -" could pass for a dash."""
        values = (word for name in self.attributes for value in self.values(name) for word in self.words_for(value))
        labels = "|".join(map(re.escape, sorted(filter(has_signs, values), key=len, reverse=True)))
        return re.compile(rf"(?<![^\W_])(?:{labels})(?![^\W_]|[-+#])", re.IGNORECASE) if labels else None

    def words_for(self, value: str) -> tuple[str, ...]:
        """Return the words for a value.

        Args:
            value: A name or a value.

        Returns:
            The value itself, and then its synonyms.
        """
        return (value, *(word for word, synonym_of in self.synonyms if synonym_of == value))

    def value(self, attribute: str, word: str) -> str:
        """Return the value that a word stands for.

        Args:
            attribute: An attribute such as "color", or "name".
            word: The value in any case, or a synonym.

        Returns:
            The value as this vocabulary spells it.

        Raises:
            NsvqaError: If the word is no value of the attribute.
        """
        words = self.senses.get(attribute, {})
        value = words.get(word) or words.get(as_words(word))
        if value is None:
            error = unknown_name_error(attribute, word, self.values(attribute))
            raise NsvqaError(f"{error} Other values go in the data set's vocabulary.yaml.")
        return value

    def members(self, kind: str) -> tuple[str, ...]:
        """Return the names or shapes that are of a kind, directly or through other kinds.

        Args:
            kind: A key of `kinds`.

        Returns:
            Those labels, with the kind itself first if it is also a label.
        """
        members_by_kind = dict(self.kinds)
        descendants = [kind]
        for word in descendants:  # The list grows while it is read, which makes this a breadth-first search.
            descendants += [member for member in members_by_kind.get(word, ()) if member not in descendants]
        labels = self.senses[self.noun]
        return tuple(labels[word] for word in map(as_words, descendants) if word in labels)

    def covers(self, noun: str, label: str) -> bool:
        """Return whether a thing with this label is surely a `noun`, whatever other labels there are.

        A dining table is a table, and a hot dog is no dog. A noun in `kinds` covers only what is listed there.

        Args:
            noun: A noun from a question.
            label: An object's name.
        """
        if (noun, label) not in self._covers_cache:
            if noun in dict(self.kinds):
                fits = label in self.members(noun)
            elif self.free_text:
                fits = noun_of(noun) in nouns_for(label)
            else:
                fits = exact_noun(noun) in kinds_of(label)
            self._covers_cache[noun, label] = fits
        return self._covers_cache[noun, label]

    def can_name(self, noun: str) -> bool:
        """Return whether such a thing would get a name that says what it is, or at least that it is a person.

        Args:
            noun: A noun from a question.
        """
        return bool(self.names_of(PERSON if PERSON in nouns_for(noun) else noun))

    def names_of(self, noun: str) -> tuple[str, ...]:
        """Return the names that a noun covers.

        Args:
            noun: A noun from a question.

        Returns:
            The names. On photographs, the everyday ones count without being listed.
        """
        if noun not in self._names_of_cache:
            has_everyday_names = (
                self.everyday_scenes and ANY_ATTRIBUTE in self.incomplete and OTHER_NAMES not in self.incomplete
            )
            searched_for = (name for name in self.names if name not in self.incomplete)
            names = dict.fromkeys((*searched_for, *(object_names() if has_everyday_names else ())))
            self._names_of_cache[noun] = tuple(name for name in names if self.covers(noun, name))
        return self._names_of_cache[noun]

    @cached_property
    def _names_of_cache(self) -> dict[str, tuple[str, ...]]:
        return {}

    def may_cover(self, noun: str, label: str) -> bool:
        """Return whether a thing with this label may be a `noun`, though nothing says so.

        A "person" may be a woman. That does not hold if the labeller had a better label: beside "child", a "person"
        is no boy. The result is also False where the noun surely `covers` the label.

        Args:
            noun: A noun from a question.
            label: An object's name.
        """
        if self.denies_the_unstated or noun in dict(self.kinds) or self.covers(noun, label):
            return False
        if self.free_text:  # Any name could have been given, so a general one may only be the safer choice.
            return not self.can_name(noun) or (may_be(label, noun) and noun_of(noun) not in self.complete)
        if noun in self.names:
            return False
        better_labels = (name for name in self.names if exact_noun(name) in kinds_of(noun) - kinds_of(label))
        return may_be(label, noun) and not any(better_labels)

    def meaning_of(self, word: str) -> str:
        """Return one spelling for all the words that mean the same label.

        Args:
            word: A name, a value or a synonym.
        """
        if self.free_text:
            return noun_of(canonical_value(word))
        return self.meanings.get(as_words(word), ("", as_words(word)))[1]

    @cached_property
    def _covers_cache(self) -> dict[tuple[str, str], bool]:
        return {}

    def listed(self, attributes: str) -> list[str]:
        """Split the argument of a program's step into attributes.

        Args:
            attributes: One attribute, or several with spaces between them.

        Returns:
            The attributes. One whose own name has a space stays whole if it is the only one.
        """
        return [attributes] if attributes in self.attributes else attributes.split()

    @property
    def class_attributes(self) -> tuple[str, ...]:
        """The attributes that make up a detector's class. They are the keys of an object's `label`."""
        return (NAME,) if self.names else ATTRIBUTES

    @cached_property
    def classes(self) -> tuple[tuple[str, ...], ...]:
        """Every combination of the values of `class_attributes`. CLEVR has 96."""
        return tuple(itertools.product(*map(self.values, self.class_attributes)))

    def has_class(self, thing: SceneObject) -> bool:
        """Return whether an object's class is among this vocabulary's, in any spelling or as a synonym.

        Args:
            thing: An object of a scene.
        """
        return all(as_words(value) in self.senses.get(name, ()) for name, value in thing.label.items())

    def admits(self, thing: SceneObject) -> bool:
        """Return whether a detector may give an object: its class is listed, or its name can be added to the list.

        Args:
            thing: An object of a scene.
        """
        return (thing.is_named and not self.closed) or self.has_class(thing)

    def check_admits(self, other: "Vocabulary") -> None:
        """Check that another vocabulary adds nothing to this one's lists, if this one is `closed`.

        Args:
            other: The second vocabulary. It may have further attributes.

        Raises:
            NsvqaError: For the first name or value that is not listed.
        """
        if self.closed and self.noun == other.noun:
            for name in self.attributes:
                for value in other._values.get(name, ()):
                    self.value(name, value)

    def shares_a_class(self, other: "Vocabulary") -> bool:
        """Return whether some class is in both, so that a model trained on the one can be of use on the other.

        Args:
            other: The second vocabulary.
        """
        if self.class_attributes != other.class_attributes:
            return False
        return all({*self.values(name)} & {*other.values(name)} for name in self.class_attributes)

    def respelt(self, scene: SceneGraph) -> SceneGraph:
        """Put a scene's names and values into this vocabulary's spelling.

        Args:
            scene: Any scene.

        Returns:
            The scene in which "Cup", and any synonym of it, is "cup". Free-text labels are left as they are.
        """
        if self.free_text or all(map(self._is_canonical, scene.objects + scene.crowds)):
            return scene
        objects = tuple(map(self._canonical_object, scene.objects))
        crowds = tuple(map(self._canonical_object, scene.crowds))
        thresholds = scene.thresholds and {
            self._canonical_value(NAME, name): threshold for name, threshold in scene.thresholds.items()
        }
        return replace(scene, objects=objects, crowds=crowds, thresholds=thresholds)

    def _canonical_value(self, attribute: str, value: str) -> str:
        """Return the value as this vocabulary spells it, or unchanged if it is not listed."""
        return self.senses.get(attribute, {}).get(as_words(value), value)

    def _canonical_object(self, thing: SceneObject) -> SceneObject:
        """Return the object with its name and values as this vocabulary spells them."""
        facts = {
            attribute: tuple(self._canonical_value(attribute, value) for value in values)
            for attribute, values in thing.facts.items()
        }
        return replace(thing, name=self._canonical_value(NAME, thing.name), facts=facts)

    def _is_canonical(self, thing: SceneObject) -> bool:
        """Return whether the object's name and values are already spelt as this vocabulary spells them."""
        key = thing.name, thing.facts
        if key not in self._is_canonical_cache:
            labels = ((name, value) for name, values in thing.described().items() for value in values)
            self._is_canonical_cache[key] = all(self._canonical_value(name, value) == value for name, value in labels)
        return self._is_canonical_cache[key]

    @cached_property
    def _is_canonical_cache(self) -> dict[object, bool]:
        return {}

    def covering(self, scenes: Iterable[SceneGraph]) -> "Vocabulary":
        """Return this vocabulary, extended by whatever else some scenes have.

        Args:
            scenes: The scenes.

        Returns:
            A vocabulary with their names, values and relations. If one has free names, it is `for_photographs`.
        """
        scenes = list(scenes)
        distinct = {(thing.name, thing.facts): thing for scene in scenes for thing in scene.objects + scene.crowds}
        relations = (name for scene in scenes for name in scene.relations)
        grown = self.extended((thing.described() for thing in distinct.values()), relations)
        if grown.stated != self.stated and not any(scene.is_labelled for scene in scenes):
            grown = replace(grown, stated=self.stated)
        return grown.for_photographs() if any(scene.has_free_names for scene in scenes) else grown

    def joined(self, other: "Vocabulary") -> "Vocabulary":
        """Return the union of two vocabularies.

        Args:
            other: The second vocabulary.

        Returns:
            A vocabulary with the words and flags of both. Where kinds or definitions clash, this one wins.
        """
        grown = self.extended([{name: other.values(name) for name in other.attributes}], other.relations)
        definitions = {definition.word: definition for definition in other.definitions + self.definitions}
        synonyms = _union(grown.synonyms, other.synonyms)
        kinds = tuple(dict(other.kinds + self.kinds).items())
        ids = {str(category.id) for category in self.categories}
        labels = {category.label for category in self.categories}
        new_categories = tuple(
            category for category in other.categories if str(category.id) not in ids and category.label not in labels
        )
        return replace(
            grown,
            synonyms=synonyms,
            kinds=kinds,
            categories=self.categories + new_categories,
            stated=tuple(sorted({*self.stated, *other.stated})),
            incomplete=_union(self.incomplete, other.incomplete),
            measured=_union(self.measured, other.measured),
            definitions=tuple(definitions.values()),
            complete=_union(self.complete, other.complete),
            **{name: getattr(self, name) or getattr(other, name) for name in (*LABEL_FLAGS, "closed")},
        )

    def extended(self, things: Iterable[Mapping[str, Sequence[str]]], relations: Iterable[str] = ()) -> "Vocabulary":
        """Return this vocabulary with further values and relations.

        Args:
            things: Mappings from attributes to values, such as {"name": ["cup"], "color": ["red"]}.
            relations: The names of relations that scenes state.

        Returns:
            The larger vocabulary. If it has names and this one has none, it is of another world, and keeps no values
            of CLEVR's four attributes.
        """
        table = self._extended_values(things)
        relations = set(relations)
        all_values = {value for values in table.values() for value in values}
        clevr_attributes: dict[str, Any] = {name: tuple(table.pop(name)) for name in ATTRIBUTES}
        grown = replace(
            self,
            names=tuple(table.pop(NAME)),
            **clevr_attributes,
            others=tuple((name, tuple(values)) for name, values in table.items()),
            synonyms=tuple((word, value) for word, value in self.synonyms if value in all_values),
            relations=(*self.relations, *sorted(relations - {*self.relations, *RELATIONS})),
            stated=tuple(sorted({*self.stated, *relations} - {*OPPOSITE})),
        )
        return self if grown == self else grown

    def _extended_values(self, things: Iterable[Mapping[str, Sequence[str]]]) -> dict[str, dict[str, None]]:
        """Return each attribute's values as an ordered set: those that are kept, and then the new ones, sorted."""
        seen: dict[str, set[str]] = {}
        for thing in things:
            for name, values in thing.items():
                seen.setdefault(name, set()).update(values)
        gains_names = NAME in seen and not self.names
        kept = dict(self.others) if gains_names else self._values
        table = {name: dict.fromkeys(kept.get(name, ())) for name in (*ATTRIBUTES, *kept, *sorted(seen), NAME)}
        for name, seen_values in seen.items():
            known = self.senses.get(name, {}) if name in kept else {}
            table[name] |= dict.fromkeys(sorted(value for value in seen_values if as_words(value) not in known))
        return table

    @classmethod
    def of_classes(cls, names: Iterable[str]) -> "Vocabulary":
        """Return the vocabulary of a detector that gives named boxes and nothing else.

        Args:
            names: The detector's classes.
        """
        return cls(names=tuple(dict.fromkeys(names)), relations=("above", "below"))

    def to_dict(self) -> dict[str, Any]:
        """Return the vocabulary in the layout of a vocabulary.yaml, without the sections that are empty."""
        table = {
            name: {value: list(self.words_for(value)[1:]) for value in self.values(name)} for name in self.attributes
        }
        sections = {
            "attributes": {name: table.pop(name) for name, values in self.others if values},
            "kinds": {kind: list(members) for kind, members in self.kinds},
            "relations": list(self.relations),
            **self._stored_flags(),
            "closed": self.closed,
            "incomplete": list(self.incomplete),
            "measured": list(self.measured),
            "complete": list(self.complete),
            "definitions": {definition.head: definition.body for definition in self.definitions},
            "categories": [list(category) for category in self.categories],
        }
        return table | {key: section for key, section in sections.items() if section}


CLEVR = Vocabulary(
    size=("small", "large"),
    color=("gray", "red", "blue", "green", "brown", "purple", "cyan", "yellow"),
    material=("rubber", "metal"),
    shape=("cube", "sphere", "cylinder"),
    synonyms=(
        ("tiny", "small"),
        ("big", "large"),
        ("matte", "rubber"),
        ("metallic", "metal"),
        ("shiny", "metal"),
        ("block", "cube"),
        ("ball", "sphere"),
    ),
)
"""The attributes, values and synonyms of the CLEVR data set."""
