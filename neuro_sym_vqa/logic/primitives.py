"""`PRIMITIVES`, the table of built-in functions, and the smallest of them. Other functions are in `library.txt`."""

import ast
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from neuro_sym_vqa.logic import box_functions, lists, numbers, pair_functions, premises, quantifiers, sort_functions
from neuro_sym_vqa.logic.call import Call
from neuro_sym_vqa.logic.compiled_code import Code, Scope, apply_function
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.labels import UNKNOWN
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Array, Type, low

if TYPE_CHECKING:
    from neuro_sym_vqa.logic.compiler import Compiler


class Primitive(NamedTuple):
    """A built-in function."""

    signature: str
    """How it is called, as error messages and the language model's reference show it."""
    compile: Callable[[Call], Code]
    arity: range = range(1, 2)
    """The numbers of positional arguments that it accepts."""
    keywords: tuple[str, ...] = ()


def compile_call(compiler: "Compiler", name: str, node: ast.Call, scope: Scope) -> Code:
    """Compile a call of a built-in function. Raises `ProgramError` if the arguments do not fit it."""
    primitive = PRIMITIVES[name]
    has_unknown_keyword = any(keyword.arg not in primitive.keywords for keyword in node.keywords)
    if len(node.args) not in primitive.arity or has_unknown_keyword:
        raise ProgramError(f"the arguments must be those of {primitive.signature}", node)
    return primitive.compile(Call(compiler, node, scope))


def join_words(words: list[str], separator: str | None = None) -> str:
    """Join words with a separator, or by default as in "a, b and c", where an empty list gives "none"."""
    if separator is not None:
        return separator.join(words)
    all_but_last = ", ".join(words[:-1])
    return " and ".join(filter(None, [all_but_last, *words[-1:]])) or "none"


def _compile_sum(call: Call) -> Code:
    return apply_function(Type.NUMBER, lists.total, call.items(Type.NUMBERS))


def _compile_abs(call: Call) -> Code:
    return apply_function(Type.NUMBER, numbers.absolute, call.value(0, Type.NUMBER))


def _compile_round(call: Call) -> Code:
    digits = call.value(1, Type.NUMBER).constant if len(call.node.args) > 1 else 0
    if not isinstance(digits, int | float) or not 0 <= digits <= 9:
        raise ProgramError("the number of digits must be written out, from 0 to 9", call.node)
    return apply_function(Type.NUMBER, lambda number: number.round(int(digits)), call.value(0, Type.NUMBER))


def _compile_listed(call: Call) -> Code:
    """Compile `listed(words, separator)`. The text is unknown if any word is unknown, uncertain or a crowd's."""
    words = call.items(Type.TEXTS)
    separator = call.word(1) if len(call.node.args) > 1 else None

    def run(frame: Frame) -> Array:
        items = words.run(frame)
        labels = frame.table.labels
        is_crowd = False if items.is_crowd is None else items.is_crowd
        is_unknown = ~low(items.membership) | (items.values == UNKNOWN) | is_crowd
        codes_by_row = np.split(items.values, items.lengths().cumsum()[:-1]) if frame.size else []
        texts = (
            join_words([labels.text(code) for code in codes.tolist() if code > UNKNOWN], separator)
            for codes in codes_by_row
        )
        return np.where(items.lengths(is_unknown) > 0, UNKNOWN, labels.column((text,) for text in texts))

    return Code(Type.TEXT, run)


def _extreme(name: str) -> Primitive:
    """Return the entry for "max" or "min"."""
    compile_extreme = partial(sort_functions.compile_extreme, is_max=name == "max")
    return Primitive(f"{name}(things, key=...)", compile_extreme, range(1, 9), ("key", "default"))


PRIMITIVES: Mapping[str, Primitive] = {
    "objects": Primitive('objects() or objects("name")', quantifiers.compile_objects, range(2)),
    "count": Primitive("count(things)", quantifiers.compile_count),
    "sum": Primitive("sum(numbers)", _compile_sum),
    "any": Primitive("any(things)", partial(quantifiers.compile_quantifier, is_universal=False)),
    "all": Primitive("all(conditions)", partial(quantifiers.compile_quantifier, is_universal=True)),
    "the": Primitive("the(things)", lambda call: premises.only_item(call.items(), call.scope.source)),
    "some": Primitive("some(things)", lambda call: premises.non_empty(call.items(), call.scope.source)),
    "max": _extreme("max"),
    "min": _extreme("min"),
    "sorted": Primitive("sorted(things, key=...)", sort_functions.compile_sorted, keywords=("key", "reverse")),
    "abs": Primitive("abs(number)", _compile_abs),
    "round": Primitive("round(number, digits)", _compile_round, range(1, 3)),
    "listed": Primitive("listed(words, separator)", _compile_listed, range(1, 3)),
    "related": Primitive('related(a, "relation", b)', pair_functions.compile_related, range(3, 4)),
    "stated": Primitive('stated(a, "relation", b)', pair_functions.compile_stated, range(3, 4)),
    "intersection": Primitive("intersection(a, b)", box_functions.compile_intersection, range(2, 3)),
    "distance": Primitive("distance(a, b)", box_functions.compile_distance, range(2, 3)),
    "hides": Primitive("hides(a, b)", pair_functions.compile_hides, range(2, 3)),
}
