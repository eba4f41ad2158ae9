"""`NounPhrase`, an English description of a set of objects that can be narrowed step by step, and inflected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from neuro_sym_vqa.scene.inflection import article, plural
from neuro_sym_vqa.scene.words import is_plural

_Entry = TypeVar("_Entry")

_GENERIC = ("thing", "things")
# Scenes have "he" and "she" as kinds, for the questions that use those pronouns.
_PRONOUN_KINDS = {"he": ("male person", "men and boys"), "she": ("female person", "women and girls")}
_WITHOUT_PLURAL = {
    *("furniture", "luggage", "equipment", "food", "meat", "bread", "rice", "corn", "broccoli", "lettuce", "spinach"),
    *("water", "milk", "snow", "sand", "dirt", "mud", "gravel", "grass", "hay", "hair", "smoke", "trash"),
}
_PLURAL_VERBS = {"is": "are", "has": "have", "does": "do"}
_FIRST_VERB = re.compile(r"^(that )?(is|has|does)\b")


def noun_forms(noun: str) -> tuple[str, str]:
    """Return a noun's singular and its plural, which are the same for a noun such as "furniture"."""
    if noun in _PRONOUN_KINDS:
        return _PRONOUN_KINDS[noun]
    return noun, noun if noun.rpartition(" ")[2] in _WITHOUT_PLURAL else plural(noun)


def with_plural_verb(clause: str) -> str:
    """Make a clause agree with a plural subject: "that is red" gives "that are red"."""
    return _FIRST_VERB.sub(lambda match: (match[1] or "") + _PLURAL_VERBS[match[2]], clause)


def negate_predicate(predicate: str) -> str:
    """Negate a predicate that starts with "is" or "has": "is red" gives "is not red"."""
    verb, _, rest = predicate.partition(" ")
    if verb == "has":
        return f"does not have {rest}"
    if verb == "does":
        return rest.replace("not have", "has", 1)
    return f"is {rest.removeprefix('not ')}" if rest.startswith("not ") else f"is not {rest}"


def _as_predicate(modifier: str) -> str:
    """Turn the words after a noun into a predicate: "behind the cube" gives "is behind the cube"."""
    if modifier.startswith("that ") and _FIRST_VERB.match(modifier):
        return modifier.removeprefix("that ")
    if modifier.startswith("with "):
        return f"has {modifier.removeprefix('with ')}"
    return f"is one {modifier}" if modifier.startswith(("that ", "whose ")) else f"is {modifier}"


def _differences(first: Sequence[_Entry], second: Sequence[_Entry]) -> tuple[_Entry, _Entry] | None:
    """Return the entry that only the first has and the one that only the second has, if each has just one."""
    only_first = [entry for entry in first if entry not in second]
    only_second = [entry for entry in second if entry not in first]
    return (only_first[0], only_second[0]) if len(only_first) == len(only_second) == 1 else None


@dataclass(frozen=True)
class NounPhrase:
    """A description such as "largest red cube left of the sphere".

    A format specification inflects it:

    | Format   | Indefinite | After `definite(1)` | After `definite(2)` |
    |----------|------------|---------------------|---------------------|
    | none     | cube       | cube                | cube                |
    | `plural` | cubes      | cubes               | cubes               |
    | `a`      | a cube     | the cube            | the 2 cubes         |
    | `the`    | the cubes  | the cube            | the 2 cubes         |
    | `every`  | every cube | the cube            | each of the 2 cubes |
    """

    noun: tuple[str, str] = _GENERIC
    """The singular and the plural."""
    adjectives: tuple[tuple[int, str], ...] = ()
    """Each adjective after its rank. Those of lower rank come first."""
    modifiers: tuple[str, ...] = ()
    """The phrases and clauses after the noun, each worded for a singular noun."""
    superlative: str = ""
    is_compound: bool = False
    """Whether the noun joins two descriptions, as in "cube or red sphere"."""
    count: int | None = None
    """How many objects it stands for, if that is known."""
    given: "NounPhrase | None" = None
    """For a definite phrase, the description that the question took for granted, before any later narrowing."""

    # Building

    def definite(self, count: int | None) -> "NounPhrase":
        """Return the phrase for objects that are taken to exist, such as "the cube" or "the 2 cubes"."""
        counted = replace(self, count=count, given=None)
        return replace(counted, given=counted)

    def with_modifier(self, modifier: str) -> "NounPhrase":
        """Return the phrase with further words after its noun, such as "left of the sphere"."""
        if modifier in self.modifiers:
            return self
        return replace(self._narrowed(), modifiers=(*self.modifiers, modifier))

    def with_adjective(self, rank: int, adjective: str) -> "NounPhrase":
        """Return the phrase with a further adjective."""
        if (rank, adjective) in self.adjectives:
            return self
        if self.superlative or self.is_compound:  # "The largest cube that is red" is not "the largest red cube".
            return self.with_modifier(f"that is {adjective}")
        return replace(self._narrowed(), adjectives=(*self.adjectives, (rank, adjective)))

    def with_noun(self, noun: tuple[str, str]) -> "NounPhrase":
        """Return the phrase with this noun in place of "thing", or else with a clause that names it."""
        if noun in (self.noun, _GENERIC):
            return self
        if self.noun != _GENERIC or self.superlative:
            return self.with_modifier(f"that is {NounPhrase(noun):a}")
        return replace(self._narrowed(), noun=noun)

    def with_superlative(self, superlative: str) -> "NounPhrase":
        """Return the phrase for those of its objects that are, for example, "largest"."""
        if self.superlative or self.is_compound or self.count:
            among_them = f"{superlative} of {self:the}"
            return NounPhrase((among_them, among_them), is_compound=True)
        return replace(self, superlative=superlative)

    def union(self, other: "NounPhrase") -> "NounPhrase":
        """Return the phrase for the objects of both."""
        if merged := self.merge_alternatives(other):
            return merged
        singular = f"{self} or {other}"
        if self.is_single and other.is_single:
            both = f"{self} and {other:the}"
            return NounPhrase((singular, both), is_compound=True).definite(None)
        return NounPhrase((singular, f"{self:plural} and {other:plural}"), is_compound=True)

    def merge_alternatives(self, other: "NounPhrase") -> "NounPhrase | None":
        """Return "red or blue cube" for two phrases that differ in just one adjective or modifier, and else None."""
        if self == other:
            return self
        if self.given or replace(self, adjectives=(), modifiers=()) != replace(other, adjectives=(), modifiers=()):
            return None
        adjectives = _differences(self.adjectives, other.adjectives)
        modifiers = _differences(self.modifiers, other.modifiers)
        if self.modifiers == other.modifiers and adjectives:
            (rank, first), (_, second) = adjectives
            common = (entry for entry in self.adjectives if entry in other.adjectives)
            return replace(self, adjectives=(*common, (rank, f"{first} or {second}")))
        if self.adjectives == other.adjectives and modifiers and len(self.modifiers) == 1:
            # In a rewritten follow-up question, "at the left or at the right" would be read as a choice.
            return None if modifiers[0].startswith("at the ") else replace(self, modifiers=(" or ".join(modifiers),))
        return None

    def intersection(self, other: "NounPhrase") -> "NounPhrase":
        """Return the phrase for the objects that fit both."""
        if other.given and not self.given:
            return other.intersection(self)
        if other.given or other.superlative or other.is_compound:
            return self.with_modifier(f"that is {other:a}")
        merged = self.with_noun(other.noun)
        for rank, adjective in other.adjectives:
            merged = merged.with_adjective(rank, adjective)
        for modifier in other.modifiers:
            merged = merged.with_modifier(modifier)
        return merged

    def _narrowed(self) -> "NounPhrase":
        """Forget a count of several, which a further condition may reduce."""
        return self if self.is_single else replace(self, count=None)

    # Wording

    @property
    def is_single(self) -> bool:
        """Whether it stands for just one object."""
        return self.count == 1

    @property
    def is_plural_only(self) -> bool:
        """Whether its noun is plural even for one object, as "glasses" is, or a class that is named "gloves"."""
        return is_plural(self.noun[0])

    def predicate_about(self, subject: "NounPhrase") -> str:
        """Return what this phrase adds to a wider one, as a singular predicate such as "is red and has a lid"."""
        is_a_narrowing = (
            self.noun in (subject.noun, _GENERIC)
            and self.superlative in (subject.superlative, "")
            and self.given in (None, subject, subject.given)
        )
        predicates = [
            *(f"is {adjective}" for rank, adjective in self.adjectives if (rank, adjective) not in subject.adjectives),
            *(_as_predicate(modifier) for modifier in self.modifiers if modifier not in subject.modifiers),
        ]
        return " and ".join(predicates) if is_a_narrowing and predicates else f"is {self:a}"

    def indefinite(self) -> str:
        """Return the singular with "a" or "an", unless its noun takes neither."""
        if self.is_plural_only or self.noun[0].rpartition(" ")[2] in _WITHOUT_PLURAL:
            return str(self)
        return f"{article(str(self))} {self}"

    @property
    def is_narrowed(self) -> bool:
        """Whether it adds conditions to objects that are taken for granted, as "Is the cube red?" does."""
        return self.given is not None and str(self) != str(self.given)

    def _words(self, is_plural: bool) -> str:
        """Return the phrase without a determiner."""
        adjectives = [adjective for _, adjective in sorted(self.adjectives, key=lambda entry: entry[0])]
        modifiers = map(with_plural_verb, self.modifiers) if is_plural or self.is_plural_only else self.modifiers
        return " ".join(filter(None, [self.superlative, *adjectives, self.noun[is_plural], " and ".join(modifiers)]))

    def __str__(self) -> str:
        return self._words(is_plural=False)

    def __format__(self, form: str) -> str:
        if not form:
            return str(self)
        if form == "plural":
            return self._words(is_plural=True)
        if self.is_single:
            return f"the {self}"
        the_plural = f"the {self.count} {self:plural}" if self.count else f"the {self:plural}"
        if form == "every":
            return f"each of {the_plural}" if self.count else f"every {self}"
        if form == "the" or self.given or self.superlative:
            return the_plural
        return self.indefinite()
