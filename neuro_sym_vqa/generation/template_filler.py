"""Filling a template's parameters so that the question is well posed in one scene.

Sets of objects are bit masks. Each also carries what it would be with one of its relations left
out; a relation does work only if that makes a difference where the set is used. That is why this
does not call the executor, which would need a whole run for each relation of each try. A test holds the two together.
"""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from neuro_sym_vqa.generation.certain_facts import Settling
from neuro_sym_vqa.generation.templates import CONVERSE, RELATION, Slot, Template
from neuro_sym_vqa.generation.world import World
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.relations import OPPOSITE, REVERSED
from neuro_sym_vqa.scene.words import is_countable

_Set = tuple[int, tuple[int, ...]]

_TRIES = 12
# How often a description is made up instead of taken from an object, so that it can match nothing.
_MADE_UP = {"count": 0.3, "exist": 0.5, "": 0.4}
_TESTS = {"verify", "choose", "verify_relation", "choose_relation"}
_COMBINE = {"union": operator.or_, "intersect": operator.and_}
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "equal": operator.eq,
    "equal_integer": operator.eq,
    "less_than": operator.lt,
    "greater_than": operator.gt,
}


@lru_cache(maxsize=1 << 14)
def _members(mask: int) -> tuple[int, ...]:
    return tuple(i for i in range(mask.bit_length()) if mask >> i & 1)


def _is_plain(template: Template, values: dict[str, str]) -> bool:
    """No one asks for "a car above the car", or for "cups or red cups"."""
    described = [slot for slot in template.slots if slot.operation == "describe"]
    if len(described) < 2:
        return True
    phrases = [frozenset([values[name] for name in slot.names if values.get(name)]) for slot in described]
    whole = [
        (s.goal, words) for s, words in zip(described, phrases, strict=True) if not template.slots[s.inputs[0]].inputs
    ]
    sets = [words for goal, words in whole if goal != "unique"]
    return len({*phrases}) == len(phrases) and all(w for _, w in whole) and not any(a < b for a in sets for b in sets)


class Filler:
    def __init__(self, scene: SceneGraph, world: World, rng: Random, unchecked: float) -> None:
        """`unchecked` is the share of relations that need not do any work. With partial labels, none can."""
        self.scene, self.world, self.rng = scene, world, rng
        self.unchecked, self.width = 1 if world.vocabulary.partial_objects else unchecked, len(world.columns)
        self.objects = [world.words_of(thing) for thing in scene.objects]
        self.settling = settling = Settling(scene, world, self.objects)
        self.everything, self._style, self._draw = settling.clear, world.style, world.style.describe
        self._needed = (not world.has_things) << self.width - 1
        """The noun's bit, where a description cannot do without it."""
        self._tries = [range(min(_TRIES, self._style.draws * size)) for size in range(len(self.objects) + 1)]
        """By the number of objects that a description could be of."""
        self.having: list[dict[str, int]] = [{} for _ in world.columns]
        for i, words in enumerate(self.objects):
            for having, value in zip(self.having, words, strict=True):
                having[value] = having.get(value, 0) | (1 << i & self.everything)
        # alike[i][subset]: the objects that share that subset of object i's words, of which it has those in given[i].
        self.alike, self.given = [], [sum([bool(word) << k for k, word in enumerate(words)]) for words in self.objects]
        for words in self.objects:
            masks = [self.everything]
            for having, value in zip(self.having, words, strict=True):
                masks += [mask & having[value] for mask in masks]
            self.alike.append(masks)
        is_alone = (settling.is_exact or settling.is_alone(i) for i in range(len(self.objects)))
        self.singled_out = sum([alone << i for i, alone in enumerate(is_alone)])

    def attempt(self, template: Template) -> tuple[dict[str, str], object] | None:
        """Parameter values and the answer, or None if this random try was ill-posed or idle."""
        values = template.fixed.copy()
        results: list[Any] = []
        result: Any
        for slot in template.slots:
            operation, inputs = slot[0], slot[1]
            if operation == "scene":
                result = self.everything, ()
            elif operation == "describe":
                result = self._describe(slot, results[inputs[0]], values)
            elif operation == "relate":
                result = self._relate(slot.names[0], template.kinds[slot.names[0]], results[inputs[0]], values)
            elif operation in _TESTS:
                result = self._test(slot, [results[i] for i in inputs], values)
            elif len(inputs) == 1:
                result = self._apply(slot, results[inputs[0]])
            else:
                result = self._apply(slot, *[results[i] for i in inputs])
            if result is None:
                return None
            results.append(result)
        for group in template.distinct_results:
            if len({results[i][0] if type(results[i]) is tuple else results[i] for i in group}) < len(group):
                if template.slots[group[0]].operation != "count":
                    return None
                # Two counts may be equal; what must differ is what they count.
                if len({results[template.slots[i].inputs[0]][0] for i in group}) < len(group):
                    return None
        for names in template.distinct_values:
            if len({values[name] for name in names}) < len(names):
                return None
        if self._style.is_plain and not _is_plain(template, values):
            return None
        if not (self.settling.is_exact or self.settling.settles(template, values, results)):
            return None
        return values, results[-1]

    def _relate(self, name: str, kind: str, anchor: int, values: dict[str, str]) -> _Set | None:
        rng, settling = self.rng, self.settling
        held: Sequence[str] = ()
        if settling.stated:
            stated = [REVERSED * (kind == CONVERSE) + relation for relation in settling.stated]
            held = [relation for relation in stated if settling.related(relation, anchor)[0]]
        if not (offered := settling.spatial if kind == RELATION and (not held or rng.random() < 0.5) else held):
            return None
        relation = offered[rng.getrandbits(32) * len(offered) >> 32]  # `rng.choice` takes several times as long
        mask = settling.related(values.setdefault(name, relation), anchor)[0]
        checked = not self.unchecked or rng.random() >= self.unchecked
        return mask, (self.everything,) if checked else ()

    def _test(self, slot: Slot, things: list[int], values: dict[str, str]) -> object:
        """Verify a value or a relation, or choose between two."""
        if len(set(things)) < len(things):
            return None
        if slot.operation.endswith(RELATION):
            spatial = self.settling.spatial
            stated = () if self.world.vocabulary.partial_relations else self.settling.stated
            relation = values.setdefault(slot.names[0], self.rng.choice([*spatial, *stated])) if slot.names else "left"
            holds, fails = (self._is_sure(own, *things) for own in (relation, OPPOSITE.get(relation, "")))
            if relation not in OPPOSITE:
                fails = not self.settling.related(relation, things[1])[1] >> things[0] & 1
            return None if holds == fails else holds if slot.names else "left" if holds else "right"
        words, k = self.objects[things[0]], self.world.columns.index(slot.names[0])
        if not (words[k] and (rival := self.world.rival(words, k, self.rng))):
            return None
        if not self.world.is_surprising(words, k, self.rng):
            return None
        values.update(zip(slot.names[1:], self.rng.sample((words[k], rival), 2), strict=False))
        return words[k] if slot.operation == "choose" else values[slot.names[1]] == words[k]

    def _is_sure(self, relation: str, subject: int, anchor: int) -> bool:
        mask = relation and self.settling.related(relation, anchor)[0]
        return bool(mask and mask >> subject & 1)

    def _apply(self, slot: Slot, first: Any, second: Any = None) -> Any:
        operation = slot.operation
        if operation in ("unique", "count", "exist"):
            mask, without = first
            if mask in without:
                return None
            if operation == "unique":
                return mask.bit_length() - 1 if mask.bit_count() == 1 else None
            return mask.bit_count() if operation == "count" else mask > 0
        if operation in _COMBINE:
            join = _COMBINE[operation]
            without = [join(mask, second[0]) for mask in first[1]] + [join(first[0], mask) for mask in second[1]]
            return join(first[0], second[0]), tuple(without)
        if operation in _COMPARE:
            return _COMPARE[operation](first, second)
        words, k = self.objects[first], self.world.columns.index(slot.names[0])
        if not words[k] or (k < self.width - 1 and not self.world.is_surprising(words, k, self.rng)):
            return None
        return words[k] if operation == "query" else (self.having[k][words[k]] & ~(1 << first), ())

    def _describe(self, slot: Slot, among: _Set, values: dict[str, str]) -> _Set | None:
        """Choose attribute values for the parameters that are still open."""
        (mask, without), (_, _, names, goal), rng = among, slot, self.rng
        free = 0
        for k, name in enumerate(names):
            if name not in values:
                free |= 1 << k if name else 0
            elif known := values[name]:
                keep = self.having[k].get(known, 0)
                mask, without = mask & keep, tuple([other & keep for other in without])
        if goal in _MADE_UP and not without and rng.random() < _MADE_UP[goal]:
            words, keep = self.world.plausible(self.objects, rng), self.everything
            subset = (self._style.make_up(rng, self.width) | self._needed) & free
            for k, word in enumerate(words):
                keep &= self.having[k].get(word, 0) if word and subset >> k & 1 else keep
        else:
            choice = self._from_an_object(mask, without, free, goal)
            if choice is None:
                return None
            i, subset = choice
            words, keep = self.objects[i], self.alike[i][subset]
        if goal != "unique" and subset >> self.width - 1 and not is_countable(words[-1]):
            return None
        for k, name in enumerate(names):
            if free >> k & 1:
                values[name] = words[k] if subset >> k & 1 else ""
        return mask & keep, without and tuple([other & keep for other in without])

    def _from_an_object(self, mask: int, without: tuple[int, ...], free: int, goal: str) -> tuple[int, int] | None:
        """An object, and the subset of its attributes to name."""
        rng, draw, width = self.rng, self._draw, self.width
        # After a relation, a description may fit only objects on the wrong side of it.
        pool = self.everything if goal == "always" or (without and goal in ("count", "exist")) else mask
        members = _members(
            pool & self.singled_out
            if goal == "unique" and (mask == self.everything or self.world.vocabulary.partial_objects)
            else pool
        )
        if not (size := len(members)):
            return None
        needed, given, alike = self._needed, self.given, self.alike
        is_one, is_whole = goal == "unique", goal == "always"
        for _ in self._tries[size]:
            i = members[int(rng.random() * size)]
            subset = (-1 if is_whole else draw(rng, width) | needed) & free & given[i]
            keep = alike[i][subset]
            chosen = mask & keep
            if is_one:
                if chosen != 1 << i:
                    continue
            elif not is_whole and rng.random() * (pool & keep).bit_count() > 1:
                continue  # a description that fits several objects is drawn that much more often
            for other in without:
                if other & keep == chosen:
                    break
            else:
                return i, subset
        return None
