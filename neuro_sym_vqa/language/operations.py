"""The program language: one table of typed operations and what each does."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from neuro_sym_vqa.scene.graph import SceneGraph

Objects = tuple[int, ...]
"""Indices into a scene's objects, in ascending order."""


class Kind(Enum):
    SET = "a set of objects"
    OBJECT = "one object"
    INTEGER = "a number"
    BOOLEAN = "yes or no"
    VALUE = "an attribute value"


class NotUnique(Exception):
    """A step needed exactly one object and found `found`."""

    def __init__(self, found: Objects) -> None:
        self.found = found


@dataclass(frozen=True)
class Operation:
    parameters: tuple[str, ...]
    """What the step's fixed arguments are, such as an attribute and a value."""
    inputs: tuple[Kind, ...]
    output: Kind
    run: Callable[..., Any]
    """Called with the scene, the arguments, then the inputs' results."""
    phrase: str
    """The result in English. Numbered fields are the arguments, then the inputs' phrases."""


def _filter(scene: SceneGraph, attribute: str, value: str, among: Objects) -> Objects:
    return tuple([i for i in among if getattr(scene.objects[i], attribute) == value])


def _unique(scene: SceneGraph, among: Objects) -> int:
    if len(among) != 1:
        raise NotUnique(among)
    return among[0]


def _query(scene: SceneGraph, attribute: str, i: int) -> str:
    value: str = getattr(scene.objects[i], attribute)
    return value


def _same(scene: SceneGraph, attribute: str, i: int) -> Objects:
    others = tuple([j for j in range(len(scene.objects)) if j != i])
    return _filter(scene, attribute, _query(scene, attribute, i), others)


def _on_inputs(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda scene, *inputs: function(*inputs)


def _on_sets(function: Callable[[set[int], set[int]], set[int]]) -> Callable[..., Objects]:
    return lambda scene, a, b: tuple(sorted(function(set(a), set(b))))


SET, OBJECT, INTEGER, BOOLEAN, VALUE = Kind
_NUMBERS = (INTEGER, INTEGER)

OPERATIONS: Mapping[str, Operation] = {
    "scene": Operation((), (), SET, lambda scene: tuple(range(len(scene.objects))), "thing"),
    "filter": Operation(("attribute", "value"), (SET,), SET, _filter, "{1} {2}"),
    "unique": Operation((), (SET,), OBJECT, _unique, "the {0}"),
    "relate": Operation(
        ("relation",), (OBJECT,), SET, lambda scene, r, i: tuple(sorted(scene.relations[r][i])), "thing {0} {1}"
    ),
    "same": Operation(("attribute",), (OBJECT,), SET, _same, "thing of the same {0} as {1}"),
    "union": Operation((), (SET, SET), SET, _on_sets(operator.or_), "{0} or {1}"),
    "intersect": Operation((), (SET, SET), SET, _on_sets(operator.and_), "{0} that is also a {1}"),
    "count": Operation((), (SET,), INTEGER, _on_inputs(len), "the count of each {0}"),
    "exist": Operation((), (SET,), BOOLEAN, _on_inputs(bool), "there is a {0}"),
    "query": Operation(("attribute",), (OBJECT,), VALUE, _query, "the {0} of {1}"),
    "equal": Operation(("attribute",), (VALUE, VALUE), BOOLEAN, lambda scene, _, a, b: a == b, "{1} is {2}"),
    "equal_integer": Operation((), _NUMBERS, BOOLEAN, _on_inputs(operator.eq), "{0} is {1}"),
    "less_than": Operation((), _NUMBERS, BOOLEAN, _on_inputs(operator.lt), "{0} is under {1}"),
    "greater_than": Operation((), _NUMBERS, BOOLEAN, _on_inputs(operator.gt), "{0} is over {1}"),
}
