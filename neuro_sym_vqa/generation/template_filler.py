"""`TemplateFiller`: the random search for parameter values that make a template well posed in one scene.

Sets of objects are bit masks, in which bit `i` is object `i`. Each set also carries its ablations: what it would be
with one of its relations left out. A relation that makes no difference where the set is used is idle, and the attempt
is rejected. That is why this module evaluates templates itself: the executor would need a whole run for each relation
of each attempt. A test checks that the two agree.

A subset of the world's columns is a bit mask too, in which the noun has the highest bit.
"""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from neuro_sym_vqa.generation.certain_facts import SceneCertainty, mask_of
from neuro_sym_vqa.generation.templates import CONVERSE, RELATION, Slot, Template
from neuro_sym_vqa.generation.world import ObjectWords, World
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.words import is_countable

_ObjectSet = tuple[int, tuple[int, ...]]
"""The mask of a set of objects, and the masks of its ablations."""

_MAX_DRAWS = 12  # for one description
# For each goal, the probability that a description is invented and not taken from an object, so it may fit nothing.
_INVENTION_PROBABILITY = {"count": 0.3, "exist": 0.5, "": 0.4}
_VERIFY_OR_CHOOSE = {"verify", "choose", "verify_relation", "choose_relation"}
_SET_OPERATIONS = {"union": operator.or_, "intersect": operator.and_}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "equal": operator.eq,
    "equal_integer": operator.eq,
    "less_than": operator.lt,
    "greater_than": operator.gt,
}


@lru_cache(maxsize=1 << 14)
def _members(mask: int) -> tuple[int, ...]:
    """Return the indices of the set bits."""
    return tuple(i for i in range(mask.bit_length()) if mask >> i & 1)


def _sounds_natural(template: Template, values: dict[str, str]) -> bool:
    """Return whether the descriptions differ enough: nobody asks for "a car above the car" or "cups or red cups"."""
    descriptions = [slot for slot in template.slots if slot.operation == "describe"]
    if len(descriptions) < 2:
        return True
    phrases = [frozenset([values[name] for name in slot.arguments if values.get(name)]) for slot in descriptions]
    if len(set(phrases)) < len(phrases):
        return False
    plural_phrases = []
    for slot, words in zip(descriptions, phrases, strict=True):
        has_relation = template.slots[slot.inputs[0]].inputs
        if has_relation:
            continue
        if not words:
            return False
        if slot.goal != "unique":
            plural_phrases.append(words)
    return not any(shorter < longer for shorter in plural_phrases for longer in plural_phrases)


def _meets_constraints(template: Template, values: dict[str, str], results: Sequence[Any]) -> bool:
    """Return whether the results and the parameter values that the template requires to differ do so."""
    for group in template.distinct_results:
        if len({results[i][0] if type(results[i]) is tuple else results[i] for i in group}) < len(group):
            if template.slots[group[0]].operation != "count":
                return False
            # Two counts may be equal; what must differ is the sets that they count.
            if len({results[template.slots[i].inputs[0]][0] for i in group}) < len(group):
                return False
    for names in template.distinct_values:  # noqa: SIM110 (a generator would slow this hot path)
        if len({values[name] for name in names}) < len(names):
            return False
    return True


class TemplateFiller:
    """Fills templates for one scene.

    `idle_relations` is the fraction of relations that are allowed to be idle. With partial labels all of them are,
    since a description must then single out its object without a relation.

    Attributes:
        objects: The words of each of the scene's objects.
        certainty: What is certain and what is possible in the scene.
    """

    def __init__(self, scene: SceneGraph, world: World, rng: Random, idle_relations: float) -> None:
        self.world = world
        self.rng = rng
        self.objects = [world.words_of(thing) for thing in scene.objects]
        self.certainty = certainty = SceneCertainty(scene, world, self.objects)
        self._style = world.style
        self._sample_attributes = world.style.sample_attributes
        self._idle_relations = 1 if world.vocabulary.partial_objects else idle_relations
        self._askable = certainty.askable
        self._column_count = len(world.columns)
        self._noun_bit = 1 << (self._column_count - 1)
        self._required_columns = 0 if world.allows_generic_noun else self._noun_bit
        # By the number of candidate objects, a range to loop over once for each draw of a description.
        self._draws = [
            range(min(_MAX_DRAWS, self._style.draws_per_object * size)) for size in range(len(self.objects) + 1)
        ]
        # _with_value[column][value] is the mask of the askable objects that have that value.
        self._with_value: list[dict[str, int]] = [{} for _ in world.columns]
        for i, words in enumerate(self.objects):
            for masks, value in zip(self._with_value, words, strict=True):
                masks[value] = masks.get(value, 0) | (1 << i & self._askable)
        # _matches[i][columns] is the mask of the objects that have object i's words in that subset of the columns.
        self._matches = [self._matches_by_subset(words) for words in self.objects]
        # _known_columns[i] is the subset of the columns in which object i has a word.
        self._known_columns = [mask_of(words) for words in self.objects]
        self._identifiable = mask_of(
            certainty.is_exact or certainty.is_identifiable(i) for i in range(len(self.objects))
        )

    def _matches_by_subset(self, words: ObjectWords) -> list[int]:
        """Return, for each subset of the columns, the mask of the objects that have these words in those columns."""
        matches = [self._askable]
        for masks, value in zip(self._with_value, words, strict=True):
            matches += [mask & masks[value] for mask in matches]
        return matches

    def attempt(self, template: Template) -> tuple[dict[str, str], object] | None:
        """Make one random attempt, and return the parameters' values and the answer.

        Returns None if the question is ill posed, has an idle relation, breaks a constraint or has no certain answer.
        """
        values = template.fixed.copy()
        results: list[Any] = []
        result: Any
        for slot in template.slots:
            operation, inputs = slot[0], slot[1]  # Indexing is faster than access by name.
            if operation == "scene":
                result = self._askable, ()
            elif operation == "describe":
                result = self._describe(slot, results[inputs[0]], values)
            elif operation == "relate":
                parameter = slot.arguments[0]
                result = self._relate(parameter, template.kinds[parameter], results[inputs[0]], values)
            elif operation in _VERIFY_OR_CHOOSE:
                result = self._verify_or_choose(slot, [results[i] for i in inputs], values)
            elif len(inputs) == 1:
                result = self._evaluate(slot, results[inputs[0]])
            else:
                result = self._evaluate(slot, *[results[i] for i in inputs])
            if result is None:
                return None
            results.append(result)
        if not _meets_constraints(template, values, results):
            return None
        if self._style.natural_phrasing and not _sounds_natural(template, values):
            return None
        if not (self.certainty.is_exact or self.certainty.is_answer_certain(template, values, results)):
            return None
        return values, results[-1]

    def _relate(self, parameter: str, kind: str, anchor: int, values: dict[str, str]) -> _ObjectSet | None:
        """Draw a relation for the parameter unless it has one, and return the objects in it to the object `anchor`."""
        rng, certainty = self.rng, self.certainty
        options: Sequence[str] = ()
        if certainty.stated_relations:
            prefix = REVERSED if kind == CONVERSE else ""
            stated = [prefix + relation for relation in certainty.stated_relations]
            options = [relation for relation in stated if certainty.related(relation, anchor)[0]]
        if kind == RELATION and (not options or rng.random() < 0.5):
            options = certainty.spatial_relations
        if not options:
            return None
        relation = options[rng.getrandbits(32) * len(options) >> 32]  # `rng.choice` takes several times as long.
        mask = certainty.related(values.setdefault(parameter, relation), anchor)[0]
        must_matter = not self._idle_relations or rng.random() >= self._idle_relations
        ablations = (self._askable,) if must_matter else ()
        return mask, ablations

    def _verify_or_choose(self, slot: Slot, things: list[int], values: dict[str, str]) -> object:
        """Fill a slot that verifies a value or relation, or chooses between two. Return the answer, or None."""
        if len(set(things)) < len(things):
            return None
        if slot.operation.endswith(RELATION):
            return self._test_relation(slot, things[0], things[1], values)
        attribute, *parameters = slot.arguments
        words = self.objects[things[0]]
        column = self.world.columns.index(attribute)
        true_value = words[column]
        if not true_value:
            return None
        distractor = self.world.sample_distractor(words, column, self.rng)
        if not distractor or not self.world.accepts_value(words, column, self.rng):
            return None
        values.update(zip(parameters, self.rng.sample((true_value, distractor), 2), strict=False))
        return true_value if slot.operation == "choose" else values[parameters[0]] == true_value

    def _test_relation(self, slot: Slot, subject: int, anchor: int, values: dict[str, str]) -> bool | str | None:
        """Return whether a drawn relation holds, or for a choice, "left" or "right". Return None if it is uncertain."""
        is_choice = not slot.arguments
        if is_choice:
            relation = "left"
        else:
            stated = () if self.world.vocabulary.partial_relations else self.certainty.stated_relations
            drawn = self.rng.choice([*self.certainty.spatial_relations, *stated])
            relation = values.setdefault(slot.arguments[0], drawn)
        certain, possible = self.certainty.related(relation, anchor)
        holds = bool(certain >> subject & 1)
        if relation in OPPOSITE:
            certainly_opposite, _ = self.certainty.related(OPPOSITE[relation], anchor)
            fails = bool(certainly_opposite >> subject & 1)
        else:
            fails = not possible >> subject & 1
        if holds == fails:
            return None
        if is_choice:
            return "left" if holds else "right"
        return holds

    def _evaluate(self, slot: Slot, first: Any, second: Any = None) -> Any:
        """Return the result of a slot that has no parameters, given its inputs, or None to reject the attempt."""
        operation = slot.operation
        if operation in ("unique", "count", "exist"):
            mask, ablations = first
            if mask in ablations:  # A relation is idle.
                return None
            if operation == "unique":
                return mask.bit_length() - 1 if mask.bit_count() == 1 else None
            return mask.bit_count() if operation == "count" else mask > 0
        if operation in _SET_OPERATIONS:
            combine = _SET_OPERATIONS[operation]
            first_mask, first_ablations = first
            second_mask, second_ablations = second
            ablations = [combine(mask, second_mask) for mask in first_ablations]
            ablations += [combine(first_mask, mask) for mask in second_ablations]
            return combine(first_mask, second_mask), tuple(ablations)
        if operation in _COMPARISONS:
            return _COMPARISONS[operation](first, second)
        # The operation is "query" or "same", and `first` is an object's index.
        words = self.objects[first]
        column = self.world.columns.index(slot.arguments[0])
        value = words[column]
        is_adjective = column < self._column_count - 1
        if not value or (is_adjective and not self.world.accepts_value(words, column, self.rng)):
            return None
        if operation == "query":
            return value
        return self._with_value[column][value] & ~(1 << first), ()

    def _describe(self, slot: Slot, source: _ObjectSet, values: dict[str, str]) -> _ObjectSet | None:
        """Choose values for a description's unfilled parameters, and return the objects of `source` that fit it."""
        mask, ablations = source
        _, _, parameters, goal = slot
        rng = self.rng
        free_columns = 0
        for column, parameter in enumerate(parameters):
            if parameter not in values:
                if parameter:
                    free_columns |= 1 << column
            elif value := values[parameter]:
                matching = self._with_value[column].get(value, 0)
                mask &= matching
                ablations = tuple([ablation & matching for ablation in ablations])
        if goal in _INVENTION_PROBABILITY and not ablations and rng.random() < _INVENTION_PROBABILITY[goal]:
            words = self.world.sample_plausible_object(self.objects, rng)
            drawn_columns = self._style.sample_invented_attributes(rng, self._column_count)
            mentioned = (drawn_columns | self._required_columns) & free_columns
            matching = self._askable
            for column, word in enumerate(words):
                if word and mentioned >> column & 1:
                    matching &= self._with_value[column].get(word, 0)
        else:
            description = self._sample_description(mask, ablations, free_columns, goal)
            if description is None:
                return None
            index, mentioned = description
            words = self.objects[index]
            matching = self._matches[index][mentioned]
        if goal != "unique" and mentioned & self._noun_bit and not is_countable(words[-1]):
            return None
        for column, parameter in enumerate(parameters):
            if free_columns >> column & 1:
                values[parameter] = words[column] if mentioned >> column & 1 else ""
        return mask & matching, ablations and tuple([ablation & matching for ablation in ablations])

    def _sample_description(
        self, mask: int, ablations: tuple[int, ...], free_columns: int, goal: str
    ) -> tuple[int, int] | None:
        """Draw an object and the subset of its columns to mention, so that the description suits its goal.

        Returns None if no draw gives a description that leaves every relation with work to do.
        """
        must_be_unique = goal == "unique"
        mentions_all = goal == "always"
        # After a relation, a description may be of objects that are not in it, so that the answer can be 0 or "no".
        pool = self._askable if mentions_all or (ablations and goal in ("count", "exist")) else mask
        if must_be_unique and (mask == self._askable or self.world.vocabulary.partial_objects):
            candidates = _members(pool & self._identifiable)
        else:
            candidates = _members(pool)
        size = len(candidates)
        if not size:
            return None
        # The loop below is the generator's hottest, so it reads only local variables.
        rng, sample_attributes, column_count = self.rng, self._sample_attributes, self._column_count
        required_columns, known_columns, matches = self._required_columns, self._known_columns, self._matches
        for _ in self._draws[size]:
            index = candidates[int(rng.random() * size)]
            mentioned = free_columns & known_columns[index]
            if not mentions_all:
                mentioned &= sample_attributes(rng, column_count) | required_columns
            matching = matches[index][mentioned]
            selected = mask & matching
            if must_be_unique:
                if selected != 1 << index:
                    continue
            elif not mentions_all and rng.random() * (pool & matching).bit_count() > 1:
                continue  # A description that fits n objects is drawn n times as often, so only 1 in n is kept.
            for ablation in ablations:
                if ablation & matching == selected:
                    break
            else:
                return index, mentioned
        return None
