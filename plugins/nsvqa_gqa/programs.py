"""Translating GQA's functional programs into nsvqa's.

GQA has about a hundred operation names, such as "filter color" and "verify rel". Each is one of twelve verbs, which
may be followed by an attribute.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import msgspec

from neuro_sym_vqa import NsvqaError, Program, Step, Vocabulary

# An argument ends with the ids of the objects that answer its step. They are dropped, since they leak the answer.
_OBJECT_IDS = re.compile(r"\s*\((-|[\d, ]*)\)")
_ATTRIBUTE_NAMES = {"sportActivity": "activity", "type": "name"}
_WILDCARDS = ("_", "this", "")
_DIRECTION_ANSWERS = {"to the left of": "left", "to the right of": "right", "in front of": "front"}
_COMPARATIVES = {"healthier": "healthy", "less healthy": "unhealthy", "larger": "large", "bigger": "large"}
_WHOLE_SCENE = -1  # This stands in for a step's index after "select: scene", which adds no step.
_PARTIAL_VOCABULARY = Vocabulary(
    names=("person",), color=("white",), relations=("on",), stated=("on",)
).with_partial_labels()
"""A stand-in that says only what kinds of label GQA's graphs have: names, attributes and relations, in any words."""

_cached_step = lru_cache(maxsize=1 << 16)(Step)


class Node(msgspec.Struct):
    """One step of a GQA program. `dependencies` are the indices of its inputs."""

    operation: str
    argument: str = ""
    dependencies: list[int] = []


def translate(nodes: Sequence[Node]) -> Program:
    """Return the program for a GQA question's nodes. Raise `NsvqaError` if a node is unknown or malformed."""
    translator = _Translator()
    results: list[int] = []  # For each node, the index of the step that has its result.
    for node in nodes:
        verb, _, attribute = node.operation.partition(" ")
        if verb not in _VERBS:
            raise NsvqaError(f"{node.operation!r} is not one of GQA's operations.")
        try:
            inputs = [results[i] for i in node.dependencies]
            argument = _OBJECT_IDS.sub("", node.argument).strip()
            results.append(_VERBS[verb](translator, _ATTRIBUTE_NAMES.get(attribute, attribute), argument, *inputs))
        except (IndexError, TypeError, ValueError, KeyError):
            raise NsvqaError(f"The step '{node.operation}: {node.argument}' is malformed. Mend or remove it.") from None
    return Program(tuple(translator.steps), _PARTIAL_VOCABULARY)


class _Translator:
    """Builds a program's steps, with one public method for each of GQA's verbs.

    A method takes the rest of the operation's name, the node's argument, and the step indices of its inputs. It returns
    the index of the step that has its result.
    """

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._nouns: dict[int, str] = {}  # For each step, the noun that its objects were selected by.

    def _add(self, operation: str, *parts: str | int) -> int:
        """Append a step and return its index. Of `parts`, strings are its arguments and integers its inputs."""
        words = tuple([part for part in parts if isinstance(part, str)])
        inputs = tuple([part for part in parts if isinstance(part, int)])
        self.steps.append(_cached_step(operation, words, inputs))
        index = len(self.steps) - 1
        if operation == "filter" and words[0] == "name":
            self._nouns[index] = words[1]
        else:
            self._nouns[index] = self._nouns[inputs[0]] if inputs else ""
        return index

    def _objects_named(self, noun: str) -> int:
        everything = self._add("scene")
        return everything if noun in _WILDCARDS else self._add("filter", "name", noun, everything)

    def _relate(self, relation: str, role: str, source: int, others: int) -> int:
        """Add the objects of `source` that are the subject (role "s") or object ("o") of a relation with `others`."""
        if relation.startswith("same "):
            return self._add("same", relation.removeprefix("same "), source, others)
        return self._add("relate", f"reversed {relation}" if role == "o" else relation, source, others)

    def _some(self, source: int) -> int:
        """Add the presupposition that a set is not empty, unless its step is that already."""
        return source if self.steps[source].operation == "some" else self._add("some", source)

    def _has_value(self, attribute: str, value: str, source: int) -> int:
        """Add the test of whether any of the objects, or the whole scene, has a value."""
        if source == _WHOLE_SCENE:
            return self._add("verify_scene", value)
        return self._add("exist", self.filter(attribute, value, self._some(source)))

    def select(self, _: str, noun: str) -> int:
        """Translate "select: cat"."""
        return _WHOLE_SCENE if noun == "scene" else self._objects_named(noun)

    def filter(self, attribute: str, value: str, source: int) -> int:
        """Translate "filter color: red", "filter color: not(red)" or "filter hposition: left"."""
        negated = re.fullmatch(r"not\((.*)\)", value)
        if attribute in ("hposition", "vposition"):
            positioned = self._add("filter", "position", negated[1] if negated else value, source)
            return self._add("difference", source, positioned) if negated else positioned
        if negated:
            return self._add("exclude", negated[1], source)
        return self._add("filter", "name" if attribute == "name" else "attribute", value, source)

    def relate(self, _: str, argument: str, others: int) -> int:
        """Translate "relate: cat,on,s": the cats that are on one of the input objects."""
        noun, relation, role = argument.split(",")
        return self._relate(relation, role, self._objects_named(noun), others)

    def query(self, _: str, attribute: str, source: int) -> int:
        """Translate "query: color"."""
        attribute = _ATTRIBUTE_NAMES.get(attribute, attribute)
        return self._add("query_scene", attribute) if source == _WHOLE_SCENE else self._add("query", attribute, source)

    def verify(self, attribute: str, argument: str, source: int) -> int:
        """Translate "verify color: red" or "verify rel: sofa,on,o"."""
        if attribute != "rel":
            return self._has_value(attribute, argument, source)
        noun, relation, role = argument.split(",")
        opposite_role = "s" if role == "o" else "o"
        return self._add("exist", self._relate(relation, opposite_role, self._some(source), self._objects_named(noun)))

    def choose(self, attribute: str, argument: str, first: int, second: int | None = None) -> int:
        """Translate "choose color: red|blue", "choose rel: cat,on|under,s", or "choose younger" with two inputs."""
        if second is not None:
            adjective = _COMPARATIVES.get(attribute, attribute.removesuffix("er"))
            tests = [self._has_value("", adjective, side) for side in (first, second)]
            return self._add("choose", self._nouns[first], self._nouns[second], *tests)
        if attribute != "rel":
            one, other = argument.split("|")
            tests = [self._has_value(attribute, value, first) for value in (one, other)]
            return self._add("choose", one, other, *tests)
        noun, relations, role = argument.split(",")
        one, other = relations.split("|")
        source = self._some(self._objects_named(noun))
        tests = [self._add("exist", self._relate(relation, role, source, first)) for relation in (one, other)]
        return self._add("choose", _DIRECTION_ANSWERS.get(one, one), _DIRECTION_ANSWERS.get(other, other), *tests)

    def exist(self, _: str, __: str, source: int) -> int:
        """Translate "exist"."""
        return self._add("exist", source)

    def and_(self, _: str, __: str, first: int, second: int) -> int:
        """Translate "and"."""
        return self._add("and", first, second)

    def or_(self, _: str, __: str, first: int, second: int) -> int:
        """Translate "or"."""
        return self._add("or", first, second)

    def same(self, attribute: str, argument: str, first: int, second: int | None = None) -> int:
        """Translate "same color" with two inputs, or "same: color", which asks it of all the objects in one."""
        if second is None:
            return self._add("uniform", _ATTRIBUTE_NAMES.get(argument, argument), first)
        return self._add("exist", self._add("same", attribute, self._some(first), self._some(second)))

    def different(self, attribute: str, argument: str, *sides: int) -> int:
        """Translate "different" as the negation of "same"."""
        return self._add("not", self.same(attribute, argument, *sides))

    def common(self, _: str, __: str, first: int, second: int) -> int:
        """Translate "common", which asks which attribute two objects have in common."""
        return self._add("common", first, second)


_VERBS = {"and": _Translator.and_, "or": _Translator.or_} | {
    verb: getattr(_Translator, verb)
    for verb in ("select", "filter", "relate", "query", "verify", "choose", "exist", "same", "different", "common")
}
