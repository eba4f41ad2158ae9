"""Attribute access and subscripts: `x.color`, `x["color"]`, `x.area`, `picture.width` and `things[1:3]`.

It also has the test `x.color == "red"`, which goes by what the word means.
"""

import ast
from typing import TYPE_CHECKING

import numpy as np

from neuro_sym_vqa.logic import lists
from neuro_sym_vqa.logic.compiled_code import Code, Scope, constant, convert
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.premises import only_item
from neuro_sym_vqa.logic.reader import ProgramError, unknown_name_error
from neuro_sym_vqa.logic.table import BOX_MEASURES, OTHER_MEASURES
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, Value, low
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import as_words

if TYPE_CHECKING:
    from neuro_sym_vqa.logic.compiler import Compiler

_PICTURE_SIDES = ("width", "height")


def compile_access(compiler: "Compiler", node: ast.Attribute | ast.Subscript, scope: Scope) -> Code:
    """Compile `owner.name` or `owner[key]`, where the owner is an object, a list or the picture."""
    is_picture = isinstance(node.value, ast.Name) and node.value.id == "picture" and "picture" not in scope.names
    owner = None if is_picture else compiler.compile(node.value, scope)
    if isinstance(node, ast.Subscript) and owner and owner.type.is_list:
        return _compile_index(compiler, owner, node, scope)
    name = constant(node.attr) if isinstance(node, ast.Attribute) else compiler.compile(node.slice, scope, Type.TEXT)
    written_node = node if scope.is_written else None
    if owner is None:
        return _picture_property(str(name.constant), written_node)
    thing = convert(owner, Type.OBJECT, node.value)
    if not isinstance(name.constant, str):
        return _variable_attribute(thing, name)
    # The labels too may have an attribute such as "height". `x.height` is the measure, and `x["height"]` the label.
    if name.constant in (*BOX_MEASURES, *OTHER_MEASURES) and isinstance(node, ast.Attribute):
        return _measure(thing, name.constant)
    if function := compiler.user_function(as_words(name.constant), 1):
        return compiler.inline(function, [thing], scope)
    if compiler.is_being_defined(as_words(name.constant)):
        raise ProgramError(f'"{name.constant}" is defined by itself', node)
    attribute = compiler.lexicon.attribute(name.constant, written_node)
    return Code(Type.TEXT, lambda frame: _read_labels(frame, attribute, thing.run(frame)), attribute=(attribute, thing))


def _measure(thing: Code, name: str) -> Code:
    """Return the code of a numeric property, such as `x.area`."""

    def run(frame: Frame) -> Array:
        objects = thing.run(frame)
        return frame.note_unknown(frame.table.measure(name).take(objects, axis=-1), name, objects)

    return Code(Type.NUMBER, run)


def _read_labels(frame: Frame, attribute: str, objects: Array) -> Array:
    """Return the objects' label codes for an attribute, and record it if any is unknown."""
    codes: Array = frame.table.attribute(attribute)[objects]
    is_unknown = codes == UNKNOWN
    if is_unknown.any():
        frame.run.unknown_facts.setdefault(attribute, int(objects[is_unknown.argmax()]))
    return codes


def _variable_attribute(thing: Code, name: Code) -> Code:
    """Return the code of `x[attribute]`, where the attribute may differ from row to row."""

    def run(frame: Frame) -> Array:
        objects, name_codes = thing.run(frame), name.run(frame)
        codes = np.full(frame.size, UNKNOWN)
        for name_code in {*name_codes.tolist()} - {UNKNOWN}:
            has_name = name_codes == name_code
            codes[has_name] = _read_labels(frame, frame.table.labels.text(name_code), objects[has_name])
        return codes

    return Code(Type.TEXT, run)


def _picture_property(name: str, written_node: ast.AST | None) -> Code:
    """Return the code of `picture.width`, `picture.height`, `picture.area`, or an attribute of the whole scene."""
    if name in _PICTURE_SIDES:
        side = _PICTURE_SIDES.index(name)
        return Code(Type.NUMBER, lambda frame: frame.broadcast_from_scenes(frame.table.picture_sizes()[side]))
    if name == "area":
        return Code(Type.NUMBER, lambda frame: frame.broadcast_from_scenes(frame.table.picture_sizes().prod(axis=0)))
    if written_node:
        error = unknown_name_error("attribute of the picture", name, (*_PICTURE_SIDES, "area"), written_node)
        if error.hint:  # It is close to a known name. Any other name may be one of the scene's own attributes.
            raise error

    def run(frame: Frame) -> Value:
        codes = frame.table.picture_attribute(name)
        if UNKNOWN in codes:
            frame.run.unknown_facts.setdefault(name, -1)
        return frame.broadcast_from_scenes(codes)

    return Code(Type.TEXT, run)


def compile_has_word(compiler: "Compiler", attribute: str, thing: Code, word: str, node: ast.AST, scope: Scope) -> Code:
    """Compile `thing.attribute == word`. Synonyms, kinds and the vocabulary's definitions all count."""
    if function := compiler.user_function(as_words(word), 1):
        return compiler.inline(function, [thing], scope)
    attribute, word, is_labelled = compiler.lexicon.fact(attribute, word, node if scope.is_written else None)
    if attribute in (NAME, compiler.vocabulary.noun):
        compiler.nouns[word] = is_labelled
    fact = f"{attribute}={word}"

    def run(frame: Frame) -> Array:
        objects = thing.run(frame)
        return frame.note_unknown(frame.table.fact(attribute, word).take(objects, axis=-1), fact, objects)

    return Code(Type.TRUTH, run, fact=(attribute, word, thing))


def _compile_index(compiler: "Compiler", items: Code, node: ast.Subscript, scope: Scope) -> Code:
    """Compile `things[2]` or `things[1:3]`. A single index has the premise that the list is long enough."""
    index = node.slice
    is_slice = isinstance(index, ast.Slice)
    if isinstance(index, ast.Slice) and index.step:
        raise ProgramError("a slice takes no step", node, "To turn a list round, sort it with reverse=True")
    start_node, stop_node = (index.lower, index.upper) if isinstance(index, ast.Slice) else (index, None)
    start = compiler.compile(start_node, scope, Type.NUMBER) if start_node else constant(0)
    stop = compiler.compile(stop_node, scope, Type.NUMBER) if stop_node else constant(np.inf)
    constants = [end.constant for end in (start, stop) if isinstance(end.constant, float)]
    if any(number < 0 for number in constants):
        raise ProgramError("indices count from 0", node, "For the last item, sort with reverse=True")
    are_valid_constants = len(constants) == 2 and all(number == np.round(number) for number in constants)

    def run(frame: Frame) -> RaggedArray:
        starts = start.run(frame)
        stops = stop.run(frame) if is_slice else starts + 1
        if not are_valid_constants:
            is_invalid = _is_invalid_index(starts) | _is_invalid_index(stops)
            frame.fail(is_invalid, "an index must be a whole number from 0", scope.source)
        return lists.take_slice(items.run(frame), starts, stops)

    sliced = Code(items.type, run)
    return sliced if is_slice else only_item(sliced, scope.source)


def _is_invalid_index(number: Array) -> Array:
    """Return whether each number's lower bound is negative or fractional."""
    lower = low(number)
    is_invalid: Array = (lower < 0) | (lower != lower.round())
    return is_invalid
