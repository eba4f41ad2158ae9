"""A short reference to the query language for a language model's prompt, built from the compiler's own tables.

Stored replies are keyed by the prompt. So any change to this text, to a primitive's signature, or to the docstring of
a documented function in `library.txt` makes the model be asked again.
"""

import ast
from functools import cache
from pathlib import Path

from neuro_sym_vqa.logic.definitions import BOX_RELATIONS
from neuro_sym_vqa.logic.primitives import PRIMITIVES
from neuro_sym_vqa.logic.relations import HAVE
from neuro_sym_vqa.logic.table import BOX_MEASURES
from neuro_sym_vqa.scene.relations import OPPOSITE

PRIMITIVE_MEANINGS = {
    "objects": "Every object, or those of a name or a kind.",
    "count": "How many there are.",
    "sum": "Their total.",
    "any": "There is one, or one of the conditions holds.",
    "all": "Every condition holds.",
    "the": "The only one. There is no answer if there are none or several.",
    "some": "The same list. There is no answer if it is empty.",
    "max": "The greatest, or the one with the greatest key. It takes default=.",
    "min": "The least, or the one with the least key. It takes default=.",
    "sorted": "In rising order. It takes reverse=True.",
    "abs": "Without its sign.",
    "round": "Rounded.",
    "listed": "The words as one text. The separator is optional.",
    "related": 'a has the relation to b. With "left", a is left of b.',
    "stated": "As related, but only if a label has these very words.",
    "hides": "The share of b that a hides.",
    "intersection": "The area that the two boxes share.",
    "distance": "The gap between the two boxes. It is 0 if they touch or overlap.",
}

DOCUMENTED_FUNCTIONS = (
    *("overlap", "iou"),
    *("values", "commonest", "rarest", "odd_one", "between", "nearest", "farthest", "otherwise"),
)
"""The functions of `library.txt` that docs/reference/query-language.md promises. The others may change."""

_SYNTAX = """\
A program is one Python expression. It may use comprehensions and generators with several `for` and `if`, `and`, `or`, \
`not`, comparisons, `in`, arithmetic, `a if condition else b`, `lambda` as a key, and indices and slices from 0. \
It has no statements, no methods, no negative index and no other functions than those below.
An object has `.name`, its attributes (`x.color == "red"`), `.score`, and its box in pixels: {measures}. \
x and y are the centre, and y points down. `a != b` tells two objects apart. \
The picture has `picture.width`, `picture.height` and `picture.area`."""


@cache
def language_reference() -> str:
    """Return the syntax, each function with its meaning, and the relations that need no labels."""
    primitives = [
        f"{primitive.signature}: {PRIMITIVE_MEANINGS.get(name, '')}" for name, primitive in PRIMITIVES.items()
    ]
    relations = ["has" if name == HAVE else name for name in (*OPPOSITE, *BOX_RELATIONS)]
    return "\n".join(
        [
            _SYNTAX.format(measures=", ".join(f".{name}" for name in BOX_MEASURES)),
            "",
            "Functions:",
            *primitives,
            *_library_lines(),
            "",
            f"Relations that every picture has: {', '.join(relations)}.",
        ]
    )


def _library_lines() -> list[str]:
    """Return each documented function's signature, with its docstring."""
    nodes = ast.parse(Path(__file__).with_name("library.txt").read_text("utf-8")).body
    functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    return [
        f"{name}({ast.unparse(functions[name].args)}): {ast.get_docstring(functions[name])}"
        for name in DOCUMENTED_FUNCTIONS
    ]
