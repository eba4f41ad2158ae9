"""Reading facts: `x.color`, `x["color"]`, `x.area`, `picture.width`, and whether an object has a word."""

import ast
from typing import TYPE_CHECKING

import numpy as np

from neuro_sym_vqa.logic import lists, quantifiers
from neuro_sym_vqa.logic.compiled_code import Code, Scope, constant, converted
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.reader import ProgramError, unknown
from neuro_sym_vqa.logic.table import BOX_MEASURES, OTHER_MEASURES
from neuro_sym_vqa.logic.values import Array, Items, Type, Value, low
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import as_words

if TYPE_CHECKING:
    from neuro_sym_vqa.logic.compiler import Compiler

_PICTURE_SIDES = ("width", "height")


def access(compiler: "Compiler", node: ast.Attribute | ast.Subscript, scope: Scope) -> Code:
    is_picture = isinstance(node.value, ast.Name) and node.value.id == "picture" and "picture" not in scope.names
    owner = None if is_picture else compiler.compile(node.value, scope)
    if isinstance(node, ast.Subscript) and owner and owner.type.is_list:
        return _places(compiler, owner, node, scope)
    name = constant(node.attr) if isinstance(node, ast.Attribute) else compiler.compile(node.slice, scope, Type.TEXT)
    checked = node if scope.is_written else None
    if owner is None:
        return _of_picture(str(name.constant), checked)
    thing = converted(owner, Type.OBJECT, node.value)
    if not isinstance(name.constant, str):
        return _by_name(thing, name)
    # An attribute such as "height" may be among the labels too. Brackets reach that one.
    if name.constant in (*BOX_MEASURES, *OTHER_MEASURES) and isinstance(node, ast.Attribute):
        return _measure(thing, name.constant)
    if function := compiler.own_function(as_words(name.constant), 1):
        return compiler.expand(function, [thing], scope)
    if compiler.is_being_defined(as_words(name.constant)):
        raise ProgramError(f'"{name.constant}" is defined by itself', node)
    attribute = compiler.lexicon.attribute(name.constant, checked)
    return Code(Type.TEXT, lambda frame: _labels(frame, attribute, thing.run(frame)), attribute=(attribute, thing))


def _measure(thing: Code, name: str) -> Code:
    def run(frame: Frame) -> Array:
        objects = thing.run(frame)
        return frame.known(frame.table.measure(name).take(objects, axis=-1), name, objects)

    return Code(Type.NUMBER, run)


def _labels(frame: Frame, attribute: str, objects: Array) -> Array:
    codes: Array = frame.table.attribute(attribute)[objects]
    if (is_unknown := codes == UNKNOWN).any():
        frame.run.gaps.setdefault(attribute, int(objects[is_unknown.argmax()]))
    return codes


def _by_name(thing: Code, name: Code) -> Code:
    """Return `x[attribute]`, where the attribute is a variable."""

    def run(frame: Frame) -> Array:
        objects, names, codes = thing.run(frame), name.run(frame), np.full(frame.size, UNKNOWN)
        for own in {*names.tolist()} - {UNKNOWN}:
            codes[names == own] = _labels(frame, frame.table.labels.text(own), objects[names == own])
        return codes

    return Code(Type.TEXT, run)


def _of_picture(name: str, node: ast.AST | None) -> Code:
    if name in _PICTURE_SIDES:
        side = _PICTURE_SIDES.index(name)
        return Code(Type.NUMBER, lambda frame: frame.of_scenes(frame.table.picture_sizes()[side]))
    if name == "area":
        return Code(Type.NUMBER, lambda frame: frame.of_scenes(frame.table.picture_sizes().prod(axis=0)))
    if node and (error := unknown("attribute of the picture", name, (*_PICTURE_SIDES, "area"), node)).hint:
        raise error  # any other name may be one of the scene's own attributes

    def run(frame: Frame) -> Value:
        if UNKNOWN in (codes := frame.table.picture_attribute(name)):
            frame.run.gaps.setdefault(name, -1)
        return frame.of_scenes(codes)

    return Code(Type.TEXT, run)


def has_word(compiler: "Compiler", attribute: str, thing: Code, word: str, node: ast.AST, scope: Scope) -> Code:
    """Return `thing.attribute == word`, which goes by what the word means."""
    if function := compiler.own_function(as_words(word), 1):
        return compiler.expand(function, [thing], scope)
    attribute, word, is_labelled = compiler.lexicon.fact(attribute, word, node if scope.is_written else None)
    if attribute in (NAME, compiler.vocabulary.noun):
        compiler.nouns[word] = is_labelled
    fact = f"{attribute}={word}"

    def run(frame: Frame) -> Array:
        objects = thing.run(frame)
        return frame.known(frame.table.fact(attribute, word).take(objects, axis=-1), fact, objects)

    return Code(Type.TRUTH, run, fact=(attribute, word, thing))


def _places(compiler: "Compiler", items: Code, node: ast.Subscript, scope: Scope) -> Code:
    """Return `things[2]` or `things[1:3]`."""
    place = node.slice
    if isinstance(place, ast.Slice) and place.step:
        raise ProgramError("a slice takes no step", node, "To turn a list round, sort it with reverse=True")
    ends = (place.lower, place.upper) if isinstance(place, ast.Slice) else (place, None)
    start, stop = (
        compiler.compile(end, scope, Type.NUMBER) if end else constant(usual)
        for end, usual in zip(ends, (0, np.inf), strict=True)
    )
    if any(isinstance(end.constant, float) and end.constant < 0 for end in (start, stop)):
        raise ProgramError("places count from 0", node, "For the last, sort with reverse=True")

    are_places = all(
        isinstance(end.constant, float) and end.constant == np.round(end.constant) for end in (start, stop)
    )

    def run(frame: Frame) -> Items:
        first = start.run(frame)
        last = stop.run(frame) if isinstance(place, ast.Slice) else first + 1
        if not are_places:
            is_no_place = [(low(end) < 0) | (low(end) != low(end).round()) for end in (first, last)]
            frame.fail(is_no_place[0] | is_no_place[1], "a place is a whole number from 0", scope.source)
        return lists.sliced(items.run(frame), first, last)

    part = Code(items.type, run)
    return part if isinstance(place, ast.Slice) else quantifiers.the_one(part, scope.source)
