"""The printer, which writes a syntax tree as canonical text that parses back to the same tree."""

import ast
import json
from typing import Any

_ESCAPED = "\u201c\u201d\u2018\u2019\u00a0"  # curly quotes and the no-break space


def string_literal(text: str) -> str:
    """Return a word as a string literal. Curly quotes are escaped, because the reader would straighten them."""
    literal = json.dumps(text, ensure_ascii=False)
    return "".join(f"\\u{ord(character):04x}" if character in _ESCAPED else character for character in literal)


def _prepare_for_unparse(node: Any) -> Any:
    """Return a copy of a tree that `ast.unparse` prints with double quotes, and with a generator bracketed once.

    `ast.unparse` prints a name as it stands, so those parts are replaced by names that hold their finished text.
    """
    if isinstance(node, list):
        return [*map(_prepare_for_unparse, node)]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.Constant):
        return ast.Name(string_literal(node.value)) if isinstance(node.value, str) else node
    copy = type(node)(**{field: _prepare_for_unparse(value) for field, value in ast.iter_fields(node)})
    match copy:
        case ast.Call(args=[ast.GeneratorExp() as generator], keywords=[]):
            copy.args = [ast.Name(ast.unparse(generator)[1:-1])]
    return copy


def format_expression(tree: ast.expr) -> str:
    """Return a syntax tree's canonical text, on one line."""
    return ast.unparse(_prepare_for_unparse(tree))
