"""The built-in functions that select objects and quantify over lists: `objects`, `count`, `any` and `all`."""

from neuro_sym_vqa.logic import lists
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code, convert, variable
from neuro_sym_vqa.logic.comprehensions import Clause, comprehension
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.properties import compile_has_word
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, RaggedArray, Type, Value, low, negation
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import as_words

_GENERIC_NOUNS = ("thing", "things", "object", "objects")


def compile_objects(call: Call) -> Code:
    """Compile `objects()` or `objects("noun")`. "Thing" means every object, unless the vocabulary has that word."""
    if not call.node.args or (
        as_words(call.word(0)) in _GENERIC_NOUNS and as_words(call.word(0)) not in call.compiler.vocabulary.meanings
    ):
        return Code(Type.OBJECTS, Frame.objects)
    return _objects_named(call, call.word(0))


def _objects_named(call: Call, noun: str) -> Code:
    """Return the code of `[x for x in objects() if x.name == noun]`, which uses the table's cached list if it can."""
    scope, loop = call.scope.with_loop("thing", Type.OBJECT)
    thing = variable(loop, Type.OBJECT, len(scope.loops))
    is_named = compile_has_word(call.compiler, NAME, thing, noun, call.node.args[0], scope)
    selection = is_named.fact[:2] if is_named.fact and is_named.fact[2] is thing else None
    everything = Code(Type.OBJECTS, lambda frame: frame.objects(selection))
    by_comprehension = comprehension([Clause(loop, everything, [is_named])], thing)
    if selection is None:  # The noun is defined by an expression, so no column holds it.
        return by_comprehension

    def run(frame: Frame) -> Value:
        frame.run.selections.add(selection)
        cached = frame.table.objects_with(*selection)
        return by_comprehension.run(frame) if cached is None else frame.broadcast_from_scenes(cached)

    return Code(Type.OBJECTS, run)


def compile_count(call: Call) -> Code:
    """Compile `count(things)`."""
    code = call.items()
    if code.type is Type.TRUTHS:
        raise ProgramError("count takes things, not yes or no", call.node, "Write count(x for x in ... if ...)")

    def run(frame: Frame) -> Array:
        items = code.run(frame)
        if items.is_crowd is not None and items.is_crowd.any() and code.type is Type.OBJECTS:
            frame.run.unknown_facts.setdefault("count", int(items.values[items.is_crowd.argmax()]))
        return lists.count(items)

    return Code(Type.NUMBER, run)


def compile_quantifier(call: Call, is_universal: bool) -> Code:
    """Compile `any(...)`, or `all(...)` if `is_universal`.

    Both search for a decisive item: a true one for `any`, and a false one for `all`. Where the program asserts that
    there is none, the objects found are recorded as counterexamples. Where a written program asserts an `any`, they are
    recorded as witnesses.
    """
    code = call.items()
    if code.type is not Type.OBJECTS or is_universal:
        code = convert(code, Type.TRUTHS, call.node.args[0])
    finds_counterexamples = call.scope.polarity == (1 if is_universal else -1)
    records_objects = finds_counterexamples or (call.scope.polarity == 1 and call.scope.is_written)

    def run(frame: Frame) -> Array:
        items: RaggedArray = code.run(frame)
        if code.type is Type.OBJECTS:
            is_decisive = None
            objects: Array | None = items.values
        else:
            is_decisive = negation(items.values) if is_universal else items.values
            objects = items.subjects
        if records_objects and objects is not None:
            is_found = items.membership if is_decisive is None else items.membership & is_decisive
            record = frame.run.counterexamples if finds_counterexamples else frame.run.witnesses
            record.append(objects[low(is_found)])
        has_decisive_item = lists.exists(items, is_decisive)
        return negation(has_decisive_item) if is_universal else has_decisive_item

    return Code(Type.TRUTH, run)
