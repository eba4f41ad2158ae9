"""The built-in functions that put a list in order: `sorted`, `max` and `min`."""

import ast
from functools import reduce

import numpy as np

from neuro_sym_vqa.logic import lists, numbers, operators
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code, Lambda, applied, broadcasting, constant, converted, misfit, single
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.quantifiers import some, the_one
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, Items, Type, between


def _sort_key(code: Code, node: ast.AST) -> Code:
    if code.type is not Type.TEXT:
        return converted(code, Type.NUMBER, node)

    def alphabetical(frame: Frame) -> Array:
        codes, labels = code.run(frame), frame.table.labels
        ranks = np.argsort(np.argsort([*map(labels.text, range(len(labels.values)))])).astype(float)[codes]
        return between(np.where(codes == UNKNOWN, -np.inf, ranks), np.where(codes == UNKNOWN, np.inf, ranks))

    return Code(Type.NUMBER, alphabetical)


def _sorted(call: Call, items: Code, is_descending: bool) -> Code:
    scope, loop = call.scope.looping("item", items.type.item)
    item, key_node = scope.names["item"], call.keyword("key")
    assert isinstance(item, Code)
    if key_node is None:
        if items.type is Type.OBJECTS:
            raise ProgramError("objects have no order of their own", call.node, "Add key=lambda x: x.area, or the like")
        keys = [_sort_key(item, call.node)]
    elif isinstance(key := call.compiler.argument(key_node, call.scope), Lambda):
        parts = key.node.body.elts if isinstance(key.node.body, ast.Tuple) else [key.node.body]
        inner = call.compiler.lambda_scope(key, [item], scope)
        keys = [_sort_key(call.compiler.compile(part, inner), part) for part in parts]
    else:
        raise misfit(key, "a function, such as lambda x: x.area,", key_node)
    keys = [*map(operators.minus, keys)] if is_descending else keys

    def run(frame: Frame) -> Items:
        found = items.run(frame)
        inner = loop.enter(frame, found)
        return lists.ordered(found, [key.run(inner) for key in keys])

    return Code(items.type, run)


def in_order(call: Call) -> Code:
    reverse = call.keyword("reverse") or ast.Constant(False)
    if not (isinstance(reverse, ast.Constant) and isinstance(reverse.value, bool)):
        raise ProgramError("reverse must be True or False", reverse)
    return _sorted(call, call.items(), reverse.value)


def extreme(call: Call, is_greatest: bool) -> Code:
    """Return `max` or `min`: of several numbers, of a list of numbers, or of any list by a key."""
    if len(call.node.args) > 1 and not call.node.keywords:
        operands = (call.value(place, Type.NUMBER) for place in range(len(call.node.args)))
        pick = np.maximum if is_greatest else np.minimum
        return applied(Type.NUMBER, lambda *each: reduce(pick, each), *broadcasting(*operands))
    several = [single(call.value(place)) for place in range(len(call.node.args))] if call.node.args[1:] else []
    if len({own.type for own in several}) > 1:
        raise ProgramError("the arguments must all be of one type", call.node)
    items, default_node = operators.concatenation(*several) if several else call.items(), call.keyword("default")
    if call.keyword("key") or items.type is not Type.NUMBERS:
        if default_node:
            raise ProgramError("only numbers without a key take a default", call.node)
        ranked = _sorted(call, items, is_greatest)
        first = Code(items.type, lambda f: lists.sliced(ranked.run(f), np.zeros(f.size), np.ones(f.size)))
        return the_one(first, call.scope.source)
    default = call.compiler.compile(default_node, call.scope, Type.NUMBER) if default_node else constant(0)
    items = items if default_node else some(items, call.scope.source)
    signed = (lambda number: number) if is_greatest else numbers.minus

    def run(frame: Frame) -> Array:
        found: Items = items.run(frame)
        return signed(lists.greatest(found._replace(values=signed(found.values)), signed(default.run(frame))))

    return Code(Type.NUMBER, run)
