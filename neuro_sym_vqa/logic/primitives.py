"""The table of the functions that are built in. Every other function is a definition in `library.txt`."""

import ast
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from neuro_sym_vqa.logic import box_functions, lists, numbers, pair_functions, quantifiers, sort_functions
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code, Scope, applied
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, Type, low

if TYPE_CHECKING:
    from neuro_sym_vqa.logic.compiler import Compiler


class Primitive(NamedTuple):
    signature: str
    compile: Callable[[Call], Code]
    arguments: range = range(1, 2)
    keywords: tuple[str, ...] = ()


def compile_call(compiler: "Compiler", name: str, node: ast.Call, scope: Scope) -> Code:
    primitive = PRIMITIVES[name]
    if len(node.args) not in primitive.arguments or any(own.arg not in primitive.keywords for own in node.keywords):
        raise ProgramError(f"the arguments must be those of {primitive.signature}", node)
    return primitive.compile(Call(compiler, node, scope))


def _round(call: Call) -> Code:
    digits = call.value(1, Type.NUMBER).constant if call.node.args[1:] else 0
    if not isinstance(digits, int | float) or not 0 <= digits <= 9:
        raise ProgramError("the number of digits must be written out, from 0 to 9", call.node)
    return applied(Type.NUMBER, lambda number: number.round(int(digits)), call.value(0, Type.NUMBER))


def in_words(words: list[str], separator: str | None = None) -> str:
    if separator is not None:
        return separator.join(words)
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "none"


def _listed(call: Call) -> Code:
    items, separator = call.items(Type.TEXTS), call.word(1) if call.node.args[1:] else None

    def run(frame: Frame) -> Array:
        found, labels = items.run(frame), frame.table.labels
        is_unknown = ~low(found.membership) | (found.values == UNKNOWN) | (False if found.many is None else found.many)
        each = np.split(found.values, found.lengths().cumsum()[:-1]) if frame.size else []
        texts = (in_words([labels.text(code) for code in own.tolist() if code > UNKNOWN], separator) for own in each)
        return np.where(found.lengths(is_unknown) > 0, UNKNOWN, labels.column((text,) for text in texts))

    return Code(Type.TEXT, run)


_OF_EXTREMES = ("key", "default")

PRIMITIVES: Mapping[str, Primitive] = {
    "objects": Primitive('objects() or objects("name")', quantifiers.objects, range(2)),
    "count": Primitive("count(things)", quantifiers.count),
    "sum": Primitive("sum(numbers)", lambda call: applied(Type.NUMBER, lists.total, call.items(Type.NUMBERS))),
    "any": Primitive("any(things)", partial(quantifiers.quantifier, is_universal=False)),
    "all": Primitive("all(conditions)", partial(quantifiers.quantifier, is_universal=True)),
    "the": Primitive("the(things)", lambda call: quantifiers.the_one(call.items(), call.scope.source)),
    "some": Primitive("some(things)", lambda call: quantifiers.some(call.items(), call.scope.source)),
    "max": Primitive(
        "max(things, key=...)", partial(sort_functions.extreme, is_greatest=True), range(1, 9), _OF_EXTREMES
    ),
    "min": Primitive(
        "min(things, key=...)", partial(sort_functions.extreme, is_greatest=False), range(1, 9), _OF_EXTREMES
    ),
    "sorted": Primitive("sorted(things, key=...)", sort_functions.in_order, keywords=("key", "reverse")),
    "abs": Primitive("abs(number)", lambda call: applied(Type.NUMBER, numbers.absolute, call.value(0, Type.NUMBER))),
    "round": Primitive("round(number, digits)", _round, range(1, 3)),
    "listed": Primitive("listed(words, separator)", _listed, range(1, 3)),
    "related": Primitive('related(a, "relation", b)', pair_functions.related, range(3, 4)),
    "stated": Primitive('stated(a, "relation", b)', pair_functions.stated, range(3, 4)),
    "intersection": Primitive("intersection(a, b)", box_functions.intersection, range(2, 3)),
    "distance": Primitive("distance(a, b)", box_functions.distance, range(2, 3)),
    "hides": Primitive("hides(a, b)", pair_functions.hides, range(2, 3)),
}
