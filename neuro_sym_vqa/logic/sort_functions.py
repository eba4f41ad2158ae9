"""The built-in functions that order a list: `sorted`, `max` and `min`."""

import ast
from functools import reduce

import numpy as np

from neuro_sym_vqa.logic import lists, numbers, operators
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import (
    Code,
    Lambda,
    apply_function,
    broadcast_constants,
    constant,
    convert,
    singleton_list,
    type_error,
)
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.premises import non_empty, only_item
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, from_bounds


def _numeric_key(code: Code, node: ast.AST) -> Code:
    """Return a sort key as a number. A text becomes its alphabetical rank."""
    if code.type is not Type.TEXT:
        return convert(code, Type.NUMBER, node)

    def alphabetical_rank(frame: Frame) -> Array:
        codes = code.run(frame)
        labels = frame.table.labels
        texts = [*map(labels.text, range(len(labels.values)))]
        ranks = np.argsort(np.argsort(texts)).astype(float)[codes]
        return from_bounds(np.where(codes == UNKNOWN, -np.inf, ranks), np.where(codes == UNKNOWN, np.inf, ranks))

    return Code(Type.NUMBER, alphabetical_rank)


def _sorted_by_key(call: Call, code: Code, is_descending: bool) -> Code:
    """Return the code of a list in the order of the call's `key=`, which may give a tuple, or else of its items."""
    scope, loop = call.scope.with_loop("item", code.type.item)
    item = scope.names["item"]
    assert isinstance(item, Code)
    key_node = call.keyword("key")
    if key_node is None:
        if code.type is Type.OBJECTS:
            raise ProgramError("objects have no order of their own", call.node, "Add key=lambda x: x.area, or the like")
        keys = [_numeric_key(item, call.node)]
    else:
        function = call.compiler.compile_argument(key_node, call.scope)
        if not isinstance(function, Lambda):
            raise type_error(function, "a function, such as lambda x: x.area,", key_node)
        body = function.node.body
        parts = body.elts if isinstance(body, ast.Tuple) else [body]
        body_scope = call.compiler.lambda_scope(function, [item], scope)
        keys = [_numeric_key(call.compiler.compile(part, body_scope), part) for part in parts]
    if is_descending:
        keys = [*map(operators.minus, keys)]

    def run(frame: Frame) -> RaggedArray:
        items = code.run(frame)
        inner = loop.enter(frame, items)
        return lists.sort(items, [key.run(inner) for key in keys])

    return Code(code.type, run)


def compile_sorted(call: Call) -> Code:
    """Compile `sorted(things, key=..., reverse=...)`."""
    reverse = call.keyword("reverse") or ast.Constant(False)
    if not (isinstance(reverse, ast.Constant) and isinstance(reverse.value, bool)):
        raise ProgramError("reverse must be True or False", reverse)
    return _sorted_by_key(call, call.items(), reverse.value)


def compile_extreme(call: Call, is_max: bool) -> Code:
    """Compile `max` or `min`: of several numbers, of a list of numbers, or of any items by a key."""
    argument_count = len(call.node.args)
    if argument_count > 1 and not call.node.keywords:
        operands = (call.value(index, Type.NUMBER) for index in range(argument_count))
        pick = np.maximum if is_max else np.minimum
        return apply_function(Type.NUMBER, lambda *values: reduce(pick, values), *broadcast_constants(*operands))
    if argument_count > 1:
        singletons = [singleton_list(call.value(index)) for index in range(argument_count)]
        if len({singleton.type for singleton in singletons}) > 1:
            raise ProgramError("the arguments must all be of one type", call.node)
        code = operators.concatenation(*singletons)
    else:
        code = call.items()
    if call.keyword("key") or code.type is not Type.NUMBERS:
        return _extreme_item(call, code, is_max)
    return _extreme_number(call, code, is_max)


def _extreme_item(call: Call, code: Code, is_max: bool) -> Code:
    """Return the code of a list's first item once it is sorted, with the premise that there is one."""
    if call.keyword("default"):
        raise ProgramError("only numbers without a key take a default", call.node)
    ranked = _sorted_by_key(call, code, is_descending=is_max)

    def first_item(frame: Frame) -> RaggedArray:
        return lists.take_slice(ranked.run(frame), np.zeros(frame.size), np.ones(frame.size))

    return only_item(Code(code.type, first_item), call.scope.source)


def _extreme_number(call: Call, code: Code, is_max: bool) -> Code:
    """Return the code of the greatest or least of a list of numbers. Without `default=`, it must not be empty."""
    if default_node := call.keyword("default"):
        default = call.compiler.compile(default_node, call.scope, Type.NUMBER)
    else:
        default = constant(0)
        code = non_empty(code, call.scope.source)
    signed = (lambda number: number) if is_max else numbers.minus  # min(xs) is -max(-xs)

    def run(frame: Frame) -> Array:
        items: RaggedArray = code.run(frame)
        return signed(lists.maximum(items._replace(values=signed(items.values)), signed(default.run(frame))))

    return Code(Type.NUMBER, run)
