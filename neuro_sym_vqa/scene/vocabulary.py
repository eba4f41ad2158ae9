"""What objects can be called and can have, how they can be related, and the words for all that."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from neuro_sym_vqa.errors import NsvqaError, unknown_name
from neuro_sym_vqa.scene.definition import Definition
from neuro_sym_vqa.scene.everyday_names import PERSON, object_names
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY, ATTRIBUTES, NAME, SceneObject
from neuro_sym_vqa.scene.relations import OPPOSITE, RELATIONS
from neuro_sym_vqa.scene.signs import has_signs, spell_signs
from neuro_sym_vqa.scene.words import as_words, exact_noun, kinds_of, may_be, noun_of, nouns_for, value_of

BRITISH = {"colour": "color", "grey": "gray"}
NEGATIONS = ("no ", "not ", "non ", "without ")
"""How a class such as "no helmet" begins."""
OTHER_NAMES = "other names"
"""Among what is `incomplete` on photographs: only the listed names were looked for."""
OPEN = ("free_text", "mixed_attributes", "partial_objects", "partial_relations", "everyday_scenes")
"""The fields that `open: true` in a stored file stands for. GQA's graphs and photographs have them all."""

Table = tuple[tuple[str, tuple[str, ...]], ...]


class Category(NamedTuple):
    """A class as a COCO file lists it."""

    id: int | str
    name: str
    supercategory: str
    label: str
    """The name that its objects have in scenes. It is empty for a category that is only a kind or a project."""


@dataclass(frozen=True, repr=False)
class Vocabulary:
    """A world's objects have `names`, or else each has one value of each of CLEVR's four attributes."""

    size: tuple[str, ...] = ()
    color: tuple[str, ...] = ()
    material: tuple[str, ...] = ()
    shape: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, str], ...] = ()
    """Other words, as (word, value) pairs."""
    names: tuple[str, ...] = ()
    others: Table = ()
    """Further attributes, each with its values."""
    kinds: Table = ()
    """("bicycle", ("mountain bike", "tandem")). A member is a name or a shape, or another kind."""
    relations: tuple[str, ...] = ()
    """Those besides left, right, front and behind."""
    categories: tuple[Category, ...] = field(default=(), compare=False)
    """Those of the COCO file that the names came from, for an export to keep. They change no answer."""
    stated: tuple[str, ...] = field(default=(), repr=False)
    """The `relations` that some scene states. One that is only listed is measured from boxes, or is unknown."""
    incomplete: tuple[str, ...] = ()
    """The attributes and relations, and "name", of which what the labels leave out is unknown and not false.

    "attribute" stands for every attribute. On photographs, a name here was given by hand and is not looked for.
    """
    measured: tuple[str, ...] = ()
    """The relations that are labelled only here and there. Elsewhere they are measured from boxes, and not denied."""
    definitions: tuple[Definition, ...] = ()
    complete: tuple[str, ...] = ()
    """The names that are given to every such thing. Where "stop sign" is one, what is called a "sign" is none."""
    free_text: bool = False
    """Labels are in the labellers' own words. A question may use any word, which matches a label by its meaning."""
    mixed_attributes: bool = False
    """A value may be stored under any attribute, so "red" is looked for among all of an object's values."""
    partial_objects: bool = False
    """A thing may have no box or several, so "the cup" need not be just one, and a cup that is missing may be there."""
    partial_relations: bool = False
    """Relations are stated in words and only here and there, directions too. Those stated as asked come first."""
    everyday_scenes: bool = False
    """The pictures are of the everyday world, so each has a place and weather, and the photograph detector suits it."""

    def __post_init__(self) -> None:
        words = [as_words(value) for name in self.attributes for value in self.values(name)]
        words += [as_words(word) for word, _ in self.synonyms]
        if "" in words:
            raise NsvqaError("A name or a value has no letters or digits. Give it a word.")
        if self.names:  # "orange" may be a name and a colour; its place in a question says which
            return
        if twice := [word for word in words if words.count(word) > 1]:
            raise NsvqaError(f"{twice[0]!r} has two meanings. Give each value and synonym once.")
        if bare := [name for name in ATTRIBUTES if not self.values(name)]:
            raise NsvqaError(f"{bare[0]} has no values. List at least one.")

    def __hash__(self) -> int:
        """Every question looks its vocabulary up in several caches, and hashing thousands of words would be slow."""
        return hash((self.names[:1], len(self.names), self.color[:1], len(self.relations)))

    def __repr__(self) -> str:
        """A run's data key holds this, so the fields after `synonyms` show only where they are used."""
        own = [(f.name, getattr(self, f.name)) for f in fields(self) if f.compare and f.repr and f.name not in OPEN]
        at = [name for name, _ in own].index("incomplete")
        own[at:at] = self._stored_flags().items()
        shown = (f"{name}={value!r}" for i, (name, value) in enumerate(own) if i <= len(ATTRIBUTES) or value)
        return f"Vocabulary({', '.join(shown)})"

    def _stored_flags(self) -> dict[str, bool]:
        """Return the fields in `OPEN` as a file has them."""
        flags = {name: getattr(self, name) for name in OPEN}
        return {"open": True} if all(flags.values()) else flags

    @cached_property
    def _values(self) -> Mapping[str, tuple[str, ...]]:
        return {**{name: getattr(self, name) for name in ATTRIBUTES}, **dict(self.others), NAME: self.names}

    @cached_property
    def attributes(self) -> tuple[str, ...]:
        """Those that have values, with "name" last."""
        return tuple(name for name, values in self._values.items() if values)

    @cached_property
    def noun(self) -> str:
        """The attribute that says what a thing is."""
        return self.class_attributes[-1]

    @property
    def denies_the_unstated(self) -> bool:
        """Whether labels in free text are taken to say all that is so, in any words. GQA's questions take them so."""
        return self.free_text and ANY not in self.incomplete

    def leaves_out(self, attribute: str) -> bool:
        """Return whether an object that states no value of the attribute may yet have one."""
        return attribute in self.incomplete or ANY in self.incomplete

    def adds_to_boxes(self, relation: str) -> bool:
        """Return whether a stated relation tells only of its own pairs, as one that a person adds to a photograph."""
        return self.partial_relations and relation in self.measured and not self.denies_the_unstated

    def with_partial_labels(self) -> "Vocabulary":
        """Return it with all the fields in `OPEN` set, as for GQA's graphs."""
        flags: dict[str, Any] = dict.fromkeys(OPEN, True)
        return self if all(getattr(self, name) for name in OPEN) else replace(self, **flags)

    def for_photographs(self) -> "Vocabulary":
        """Return it for a detector that takes any word, states only some attributes, and leaves directions to boxes."""
        if self.with_partial_labels() is self and ANY in self.incomplete:
            return self
        incomplete, measured = dict.fromkeys((*self.incomplete, ANY)), sorted({*self.measured, *OPPOSITE})
        return replace(self.with_partial_labels(), incomplete=tuple(incomplete), measured=tuple(measured))

    @property
    def world(self) -> str:
        """Its first class as an example, for messages."""
        return f"objects such as {' '.join(self.values(name)[0] for name in self.class_attributes)!r}"

    def values(self, attribute: str) -> tuple[str, ...]:
        if attribute not in self._values:
            raise unknown_name("attribute", attribute, self.attributes)
        return self._values[attribute]

    @cached_property
    def senses(self) -> Mapping[str, Mapping[str, str]]:
        """For each attribute, every word for one of its values, with that value."""
        senses = {}
        for name in self.attributes:
            own = {as_words(value): value for value in self.values(name)}
            others = (*BRITISH.items(), *self.synonyms)
            senses[name] = {as_words(word): own[as_words(v)] for word, v in others if as_words(v) in own} | own
        return senses

    @cached_property
    def meanings(self) -> Mapping[str, tuple[str, str]]:
        """Every word, with the (attribute, value) that it names. If it has two, the noun."""
        return {word: (name, value) for name, words in self.senses.items() for word, value in words.items()}

    def with_signs_spelt(self, text: str) -> str:
        """Return a question with its signs as words, if any label has one: "how many a+" is "how many a plus"."""
        if not self._signed_labels:
            return text
        return spell_signs(self._signed_labels.sub(lambda label: f" {as_words(label[0])} ", text))

    @cached_property
    def _signed_labels(self) -> re.Pattern[str] | None:
        """Finds them first, because in a sentence the sign of "gram -" could be a dash."""
        values = (word for name in self.attributes for value in self.values(name) for word in self.words_for(value))
        labels = "|".join(map(re.escape, sorted(filter(has_signs, values), key=len, reverse=True)))
        return re.compile(rf"(?<![^\W_])(?:{labels})(?![^\W_]|[-+#])", re.IGNORECASE) if labels else None

    def words_for(self, value: str) -> tuple[str, ...]:
        return (value, *(word for word, meant in self.synonyms if meant == value))

    def value(self, attribute: str, word: str) -> str:
        """The value of `attribute` that `word` spells, in any case or as a synonym."""
        words = self.senses.get(attribute, {})
        value = words.get(word) or words.get(as_words(word))
        if value is None:
            error = unknown_name(attribute, word, self.values(attribute))
            raise NsvqaError(f"{error} Other values go in the data set's vocabulary.yaml.")
        return value

    def members(self, kind: str) -> tuple[str, ...]:
        """Every name that is of `kind`, through any kinds between."""
        found, below = [kind], dict(self.kinds)
        for word in found:
            found += [member for member in below.get(word, ()) if member not in found]
        return tuple(value for word in found if (value := self.senses[self.noun].get(as_words(word))))

    def covers(self, noun: str, label: str) -> bool:
        """Return whether a thing with this label is a `noun`, whatever other labels there are.

        A dining table is a table, and a hot dog is no dog. A noun in `kinds` covers only what is listed there.
        """
        if (noun, label) not in self._covered:
            if noun in dict(self.kinds):
                fits = label in self.members(noun)
            elif self.free_text:
                fits = noun_of(noun) in nouns_for(label)
            else:
                fits = exact_noun(noun) in kinds_of(label)
            self._covered[noun, label] = fits
        return self._covered[noun, label]

    def can_name(self, noun: str) -> bool:
        """Return whether such a thing would get a name that says so, or that at least says it is a person."""
        return bool(self.names_of(PERSON if PERSON in nouns_for(noun) else noun))

    def names_of(self, noun: str) -> tuple[str, ...]:
        """Return the names that the noun covers. On photographs, the everyday ones count without being listed."""
        if noun not in self._names_by_noun:
            has_everyday_names = self.everyday_scenes and ANY in self.incomplete and OTHER_NAMES not in self.incomplete
            looked_for = (name for name in self.names if name not in self.incomplete)
            names = dict.fromkeys((*looked_for, *(object_names() if has_everyday_names else ())))
            self._names_by_noun[noun] = tuple(name for name in names if self.covers(noun, name))
        return self._names_by_noun[noun]

    @cached_property
    def _names_by_noun(self) -> dict[str, tuple[str, ...]]:
        return {}

    def may_cover(self, noun: str, label: str) -> bool:
        """Return whether a thing with this label may be a `noun`, though nothing says so: a "person" may be a woman.

        It may not if the labeller had a better label for one. Beside "child", a "person" is no boy.
        """
        if self.denies_the_unstated or noun in dict(self.kinds) or self.covers(noun, label):
            return False
        if self.free_text:  # Any name could have been given, so a wide one may only be the safer choice.
            return not self.can_name(noun) or (may_be(label, noun) and noun_of(noun) not in self.complete)
        if noun in self.names:
            return False
        better = (name for name in self.names if exact_noun(name) in kinds_of(noun) - kinds_of(label))
        return may_be(label, noun) and not any(better)

    def meaning_of(self, word: str) -> str:
        """Return one spelling for all the words that mean the same label."""
        if self.free_text:
            return noun_of(value_of(word))
        return self.meanings.get(as_words(word), ("", as_words(word)))[1]

    @cached_property
    def _covered(self) -> dict[tuple[str, str], bool]:
        return {}

    def listed(self, attributes: str) -> list[str]:
        """The attributes in a step's argument, which has spaces between them."""
        return [attributes] if attributes in self.attributes else attributes.split()

    @property
    def class_attributes(self) -> tuple[str, ...]:
        """What a detector tells apart. They are the keys of an object's `label`."""
        return (NAME,) if self.names else ATTRIBUTES

    @cached_property
    def classes(self) -> tuple[tuple[str, ...], ...]:
        """Every combination of the values of `class_attributes`. CLEVR has 96."""
        return tuple(itertools.product(*map(self.values, self.class_attributes)))

    def has_class(self, thing: SceneObject) -> bool:
        return all(as_words(value) in self.senses.get(name, ()) for name, value in thing.label.items())

    def shares_a_class(self, other: "Vocabulary") -> bool:
        """Return whether some class is in both, so that a model trained on the one can be of use on the other."""
        own = self.class_attributes
        return own == other.class_attributes and all({*self.values(name)} & {*other.values(name)} for name in own)

    def respelt(self, scene: SceneGraph) -> SceneGraph:
        """The scene with each name and value as this vocabulary spells it: "Cup" is "cup", and so is a synonym."""
        if self.free_text or all(self._is_spelt(own) for own in scene.objects + scene.crowds):
            return scene

        spelt = self._spelling

        def one(thing: SceneObject) -> SceneObject:
            facts = {name: tuple(spelt(name, value) for value in values) for name, values in thing.facts.items()}
            return replace(thing, name=spelt(NAME, thing.name), facts=facts)

        objects, crowds = tuple(map(one, scene.objects)), tuple(map(one, scene.crowds))
        thresholds = scene.thresholds and {spelt(NAME, name): own for name, own in scene.thresholds.items()}
        return replace(scene, objects=objects, crowds=crowds, thresholds=thresholds)

    def _is_spelt(self, thing: SceneObject) -> bool:
        if (key := (thing.name, thing.facts)) not in self._spelt:
            labels = ((name, value) for name, values in thing.described().items() for value in values)
            self._spelt[key] = all(self._spelling(name, value) == value for name, value in labels)
        return self._spelt[key]

    def _spelling(self, attribute: str, value: str) -> str:
        return self.senses.get(attribute, {}).get(as_words(value), value)

    @cached_property
    def _spelt(self) -> dict[object, bool]:
        return {}

    def covering(self, scenes: Iterable[SceneGraph]) -> "Vocabulary":
        """This vocabulary, with whatever else the scenes have."""
        scenes = list(scenes)
        things = {(o.name, o.facts): o for scene in scenes for o in scene.objects + scene.crowds}
        relations = (name for scene in scenes for name in scene.relations)
        grown = self.extended((thing.described() for thing in things.values()), relations)
        if grown.stated != self.stated and not any(scene.is_labelled for scene in scenes):
            grown = replace(grown, stated=self.stated)
        return grown.for_photographs() if any(scene.embedded_by for scene in scenes) else grown

    def joined(self, other: "Vocabulary") -> "Vocabulary":
        """With all of another one's values, relations and kinds."""
        grown = self.extended([{name: other.values(name) for name in other.attributes}], other.relations)
        definitions = {own.word: own for own in other.definitions + self.definitions}
        synonyms = tuple(dict.fromkeys(grown.synonyms + other.synonyms))
        kinds = tuple(dict(other.kinds + self.kinds).items())
        ids, labels = {str(own.id) for own in self.categories}, {own.label for own in self.categories}
        further = tuple(own for own in other.categories if str(own.id) not in ids and own.label not in labels)
        return replace(
            grown,
            synonyms=synonyms,
            kinds=kinds,
            categories=self.categories + further,
            stated=tuple(sorted({*self.stated, *other.stated})),
            incomplete=tuple(dict.fromkeys(self.incomplete + other.incomplete)),
            measured=tuple(dict.fromkeys(self.measured + other.measured)),
            definitions=tuple(definitions.values()),
            complete=tuple(dict.fromkeys(self.complete + other.complete)),
            **{name: getattr(self, name) or getattr(other, name) for name in OPEN},
        )

    def extended(self, things: Iterable[Mapping[str, Sequence[str]]], relations: Iterable[str] = ()) -> "Vocabulary":
        """With these values and relations too. Names make it another world, which keeps none of CLEVR's values."""
        seen, relations = dict[str, set[str]](), set(relations)
        for name, values in (entry for thing in things for entry in thing.items()):
            seen.setdefault(name, set()).update(values)
        kept = self._values if self.names or NAME not in seen else dict(self.others)
        table = {name: dict.fromkeys(kept.get(name, ())) for name in (*ATTRIBUTES, *kept, *sorted(seen), NAME)}
        for name, found in seen.items():
            known = self.senses.get(name, {}) if name in kept else {}
            table[name] |= dict.fromkeys(sorted(value for value in found if as_words(value) not in known))
        every = {value for values in table.values() for value in values}
        four: dict[str, Any] = {name: tuple(table.pop(name)) for name in ATTRIBUTES}
        grown = replace(
            self,
            names=tuple(table.pop(NAME)),
            **four,
            others=tuple((name, tuple(values)) for name, values in table.items()),
            synonyms=tuple(pair for pair in self.synonyms if pair[1] in every),
            relations=(*self.relations, *sorted(relations - {*self.relations, *RELATIONS})),
            stated=tuple(sorted({*self.stated, *relations} - {*OPPOSITE})),
        )
        return self if grown == self else grown

    @classmethod
    def of_classes(cls, names: Iterable[str]) -> "Vocabulary":
        """Return that of a detector which gives boxes with these names, and nothing else."""
        return cls(names=tuple(dict.fromkeys(names)), relations=("above", "below"))

    def to_dict(self) -> dict[str, Any]:
        table = {
            name: {value: list(self.words_for(value)[1:]) for value in self.values(name)} for name in self.attributes
        }
        sections = {
            "attributes": {name: table.pop(name) for name, values in self.others if values},
            "kinds": {kind: list(members) for kind, members in self.kinds},
            "relations": list(self.relations),
            **self._stored_flags(),
            "incomplete": list(self.incomplete),
            "measured": list(self.measured),
            "complete": list(self.complete),
            "definitions": {own.head: own.body for own in self.definitions},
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
