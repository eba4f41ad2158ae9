"""Translating GQA's programs, whose hundred operation names are twelve verbs with arguments."""

import re
from collections.abc import Sequence
from functools import lru_cache

import msgspec

from neuro_sym_vqa import NsvqaError, Program, Step, Vocabulary

# The ids of the objects that answer a step. They are dropped first, so nothing can answer by them.
_IDS = re.compile(r"\s*\((-|[\d, ]*)\)")
_ATTRIBUTES = {"sportActivity": "activity", "type": "name"}
_ANY = ("_", "this", "")
_SHORT = {"to the left of": "left", "to the right of": "right", "in front of": "front"}
_GRADES = {"healthier": "healthy", "less healthy": "unhealthy", "larger": "large", "bigger": "large"}
_SCENE = -1
_PARTIAL = Vocabulary(names=("person",), color=("white",), relations=("on",), stated=("on",)).with_partial_labels()
"""It only says what kind of labels the graphs have: names, attributes and relations, in any words."""

_step = lru_cache(maxsize=1 << 16)(Step)


class Node(msgspec.Struct):
    operation: str
    argument: str = ""
    dependencies: list[int] = []


def translate(nodes: Sequence[Node]) -> Program:
    builder, results = _Builder(), list[int]()
    for node in nodes:
        verb, _, attribute = node.operation.partition(" ")
        if verb not in _VERBS:
            raise NsvqaError(f"{node.operation!r} is not one of GQA's operations.")
        try:
            inputs = [results[i] for i in node.dependencies]
            argument = _IDS.sub("", node.argument).strip()
            results.append(_VERBS[verb](builder, _ATTRIBUTES.get(attribute, attribute), argument, *inputs))
        except (IndexError, TypeError, ValueError, KeyError):
            raise NsvqaError(f"The step '{node.operation}: {node.argument}' is malformed. Mend or remove it.") from None
    return Program(tuple(builder.steps), _PARTIAL)


class _Builder:
    """Each verb takes the rest of its operation's name, its argument, and the places of its inputs."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._nouns: dict[int, str] = {}

    def _add(self, operation: str, *parts: str | int) -> int:
        words = tuple([part for part in parts if isinstance(part, str)])
        inputs = tuple([part for part in parts if isinstance(part, int)])
        self.steps.append(_step(operation, words, inputs))
        here = len(self.steps) - 1
        self._nouns[here] = (
            words[1] if (operation, *words[:1]) == ("filter", "name") else self._nouns[inputs[0]] if inputs else ""
        )
        return here

    def _those(self, noun: str) -> int:
        everything = self._add("scene")
        return everything if noun in _ANY else self._add("filter", "name", noun, everything)

    def _link(self, relation: str, role: str, among: int, others: int) -> int:
        if relation.startswith("same "):
            return self._add("same", relation.removeprefix("same "), among, others)
        return self._add("relate", f"reversed {relation}" if role == "o" else relation, among, others)

    def _some(self, among: int) -> int:
        return among if self.steps[among].operation == "some" else self._add("some", among)

    def _holds(self, attribute: str, value: str, among: int) -> int:
        if among == _SCENE:
            return self._add("verify_scene", value)
        return self._add("exist", self.filter(attribute, value, self._some(among)))

    def select(self, _: str, noun: str) -> int:
        return _SCENE if noun == "scene" else self._those(noun)

    def filter(self, attribute: str, value: str, among: int) -> int:
        denied = re.fullmatch(r"not\((.*)\)", value)
        if attribute in ("hposition", "vposition"):
            placed = self._add("filter", "position", denied[1] if denied else value, among)
            return self._add("difference", among, placed) if denied else placed
        if denied:
            return self._add("exclude", denied[1], among)
        return self._add("filter", "name" if attribute == "name" else "attribute", value, among)

    def relate(self, _: str, argument: str, others: int) -> int:
        noun, relation, role = argument.split(",")
        return self._link(relation, role, self._those(noun), others)

    def query(self, _: str, attribute: str, among: int) -> int:
        attribute = _ATTRIBUTES.get(attribute, attribute)
        return self._add("query_scene", attribute) if among == _SCENE else self._add("query", attribute, among)

    def verify(self, attribute: str, argument: str, among: int) -> int:
        if attribute != "rel":
            return self._holds(attribute, argument, among)
        noun, relation, role = argument.split(",")
        own = "s" if role == "o" else "o"
        return self._add("exist", self._link(relation, own, self._some(among), self._those(noun)))

    def choose(self, attribute: str, argument: str, first: int, second: int | None = None) -> int:
        if second is not None:
            grade = _GRADES.get(attribute, attribute.removesuffix("er"))
            tests = [self._holds("", grade, side) for side in (first, second)]
            return self._add("choose", self._nouns[first], self._nouns[second], *tests)
        if attribute != "rel":
            a, b = argument.split("|")
            return self._add("choose", a, b, self._holds(attribute, a, first), self._holds(attribute, b, first))
        noun, relations, role = argument.split(",")
        (a, b), among = relations.split("|"), self._some(self._those(noun))
        tests = [self._add("exist", self._link(relation, role, among, first)) for relation in (a, b)]
        return self._add("choose", _SHORT.get(a, a), _SHORT.get(b, b), *tests)

    def exist(self, _: str, __: str, among: int) -> int:
        return self._add("exist", among)

    def both(self, _: str, __: str, first: int, second: int) -> int:
        return self._add("and", first, second)

    def one(self, _: str, __: str, first: int, second: int) -> int:
        return self._add("or", first, second)

    def same(self, attribute: str, argument: str, first: int, second: int | None = None) -> int:
        if second is None:
            return self._add("uniform", _ATTRIBUTES.get(argument, argument), first)
        return self._add("exist", self._add("same", attribute, self._some(first), self._some(second)))

    def different(self, attribute: str, argument: str, *sides: int) -> int:
        return self._add("not", self.same(attribute, argument, *sides))

    def common(self, _: str, __: str, first: int, second: int) -> int:
        return self._add("common", first, second)


_VERBS = {"and": _Builder.both, "or": _Builder.one} | {
    verb: getattr(_Builder, verb)
    for verb in ("select", "filter", "relate", "query", "verify", "choose", "exist", "same", "different", "common")
}
