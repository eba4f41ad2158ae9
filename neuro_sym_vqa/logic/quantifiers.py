"""The built-in functions that make lists of objects, count them, and take something about them for granted."""

import numpy as np

from neuro_sym_vqa.logic import lists, numbers
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code, converted
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, Items, Type, high, low, negation
from neuro_sym_vqa.scene.words import as_words

_ANY_OBJECT = ("thing", "things", "object", "objects")


def objects(call: Call) -> Code:
    if not call.node.args or (
        as_words(call.word(0)) in _ANY_OBJECT and as_words(call.word(0)) not in call.compiler.vocabulary.meanings
    ):
        return Code(Type.OBJECTS, Frame.objects)
    return call.compiler.named(call.word(0), call.node.args[0], call.scope)


def count(call: Call) -> Code:
    if (items := call.items()).type is Type.TRUTHS:
        raise ProgramError("count takes things, not yes or no", call.node, "Write count(x for x in ... if ...)")

    def run(frame: Frame) -> Array:
        found = items.run(frame)
        if found.many is not None and found.many.any() and items.type is Type.OBJECTS:
            frame.run.gaps.setdefault("count", int(found.values[found.many.argmax()]))
        return lists.count(found)

    return Code(Type.NUMBER, run)


def quantifier(call: Call, is_universal: bool) -> Code:
    """`all` is the lack of a false item. Where the program asserts such a lack, the items found are counterexamples."""
    items = call.items()
    if items.type is not Type.OBJECTS or is_universal:
        items = converted(items, Type.TRUTHS, call.node.args[0])
    blames = call.scope.asserted == (1 if is_universal else -1)
    is_noted = blames or (call.scope.asserted == 1 and call.scope.is_written)

    def run(frame: Frame) -> Array:
        found: Items = items.run(frame)
        is_sought = None if items.type is not Type.TRUTHS else negation(found.values) if is_universal else found.values
        things = found.values if items.type is Type.OBJECTS else found.subjects
        if is_noted and things is not None:
            is_found = found.membership if is_sought is None else found.membership & is_sought
            (frame.run.counterexamples if blames else frame.run.witnesses).append(things[low(is_found)])
        exists = lists.exists(found, is_sought)
        return negation(exists) if is_universal else exists

    return Code(Type.TRUTH, run)


def the_one(items: Code, source: str) -> Code:
    what = "things" if items.type is Type.OBJECTS else "values"

    def run(frame: Frame) -> Array:
        found: Items = items.run(frame)
        most = found.lengths()
        if found.sure is None and found.many is None and len(found.owner) == frame.size and most.all():
            one = found.values
        else:
            is_false = most != 1 if found.sure is None else (most == 0) | (found.lengths(found.sure) > 1)
            frame.fail(is_false, what, source, found)
            if found.sure is not None or found.many is not None:
                frame.doubt(~is_false & ~low(numbers.equal(lists.count(found), np.ones(1))))
            # A scene that fails goes on with a stand-in, since the others are evaluated along with it.
            stand_in = len(frame.table.scene_of) if items.type is Type.OBJECTS else 0
            one = np.full((*found.values.shape[:-1], frame.size), stand_in, found.values.dtype)
            one[..., found.owner] = found.values
            if items.type is Type.TEXTS:
                one[most != 1] = UNKNOWN
        if items.type is Type.TEXTS:
            frame.fail(one == NOTHING, what, source)
        return one

    return Code(items.type.item, run)


def some(items: Code, source: str) -> Code:
    """Return the same list, taking it for granted that it is not empty."""

    def run(frame: Frame) -> Items:
        found: Items = items.run(frame)
        exists = lists.exists(found)
        frame.fail(~high(exists), "things", source)
        frame.doubt(low(exists) != high(exists))
        return found

    return Code(items.type, run)
