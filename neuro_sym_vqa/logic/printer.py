"""Writing a syntax tree as text that reads back to the same tree."""

import ast
import json
from typing import Any


def quoted(text: str) -> str:
    """Return a word as a string of the language. Curly quotes are escaped, because the reader straightens them."""
    plain = json.dumps(text, ensure_ascii=False)
    return "".join(f"\\u{ord(sign):04x}" if sign in "\u201c\u201d\u2018\u2019\u00a0" else sign for sign in plain)


def _styled(node: Any) -> Any:
    """Return a copy of a tree for Python's printer, which would use single quotes, and bracket a generator twice.

    It prints a name as it stands, so such parts become names.
    """
    if isinstance(node, list):
        return [*map(_styled, node)]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.Constant):
        return ast.Name(quoted(node.value)) if isinstance(node.value, str) else node
    copy = type(node)(**{field: _styled(value) for field, value in ast.iter_fields(node)})
    match copy:
        case ast.Call(args=[ast.GeneratorExp() as generator], keywords=[]):
            copy.args = [ast.Name(ast.unparse(generator)[1:-1])]
    return copy


def write(tree: ast.expr) -> str:
    """Return a program's text on one line, in the one standard spelling."""
    return ast.unparse(_styled(tree))
