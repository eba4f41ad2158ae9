"""The parser of the query language, which tells programs from English and reads them with Python's `ast`."""

import ast
import re
import warnings
from collections.abc import Iterable
from difflib import get_close_matches

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.limits import MAX_DEPTH, MAX_PROGRAM

_CALL_OR_PICTURE = re.compile(r"\w ?\(|\bpicture[.\[]\w?")
_CLEARLY_CODE = re.compile(r"""\bobjects\((["')]|\w+\)[,)\]])|^\W*(not )?\W*\w+\(""")
_STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")
_MAX_EXCERPT = 40


class ProgramError(NsvqaError):
    """A mistake in a program.

    The message states the `problem`, quotes the `node` with its column if one is given, and ends with any `hint`.
    """

    def __init__(self, problem: str, node: ast.AST | None = None, hint: str = "") -> None:
        self.problem = problem
        self.node = node
        self.hint = hint
        message = problem + _describe_location(node)
        super().__init__(f"{message}. {hint}" if hint else message)


def _describe_location(node: ast.AST | None) -> str:
    """Return the part of a message that quotes a node and says where it is, or "" without a node."""
    if not isinstance(node, ast.expr):
        return ""
    excerpt = ast.unparse(node).replace("'", '"')
    if len(excerpt) > _MAX_EXCERPT:
        excerpt = f"{excerpt[:_MAX_EXCERPT]}..."
    if node.lineno > 1:
        return f", in `{excerpt}` at line {node.lineno}, column {node.col_offset + 1}"
    return f", in `{excerpt}` at column {node.col_offset}"  # The added bracket makes the first line count from 1.


def unknown_name_error(kind: str, name: str, known: Iterable[str], node: ast.AST, advice: str = "") -> ProgramError:
    """Return the error for an unknown name. Its hint is the nearest `known` name, or `advice` if none is near."""
    nearest = get_close_matches(name, [*known], n=1)
    return ProgramError(f'unknown {kind} "{name}"', node, f'Did you mean "{nearest[0]}"?' if nearest else advice)


def is_program(text: str) -> bool:
    """Return whether a text is meant as a program, even a mistyped one, and not as English."""
    if not _CALL_OR_PICTURE.search(text):
        return False
    if _CLEARLY_CODE.search(text.translate(_STRAIGHT_QUOTES)):
        return True
    try:
        tree = parse_expression(text)
    except ProgramError:
        return False
    # English such as "dog (brown)" is also valid Python, so a call alone is not enough.
    return any(isinstance(node, ast.Attribute | ast.comprehension) for node in ast.walk(tree)) or "objects" in text


def parse_expression(text: str, longest: int = MAX_PROGRAM) -> ast.expr:
    """Parse one expression, which may span lines, without running it.

    Curly quotes, surrounding backticks and a final question mark are accepted. Raises `ProgramError` for a syntax
    error, for more than `longest` characters, or for nesting that is too deep.
    """
    if len(text) > longest:
        raise ProgramError(f"the program is longer than the limit of {longest:,} characters")
    source = text.translate(_STRAIGHT_QUOTES).strip().removesuffix("?").strip("`")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of odd escapes in strings.
            tree = ast.parse(f"({source}\n)", mode="eval").body  # The brackets let it span lines.
    except SyntaxError as error:
        raise _syntax_error(source, error) from None
    except (ValueError, MemoryError, RecursionError):
        raise ProgramError("the program cannot be read as an expression") from None
    if _depth(tree) > MAX_DEPTH:
        raise ProgramError(f"the program is nested deeper than the limit of {MAX_DEPTH}")
    return tree


def _syntax_error(source: str, error: SyntaxError) -> ProgramError:
    """Reword Python's syntax error for the user's text. An unmatched bracket is named first, as the likeliest cause."""
    for opening, closing in ("()", "[]", "{}"):
        excess = source.count(opening) - source.count(closing)
        if excess and "string" not in error.msg:
            return ProgramError(f'the program lacks a "{closing if excess > 0 else opening}"')
    lines = source.splitlines() or [""]
    line_number = min(error.lineno or 1, len(lines))
    added_bracket = 1 if line_number == 1 else 0
    column = max((error.offset or 1) - added_bracket, 1)
    excerpt = lines[line_number - 1][column - 1 :][:_MAX_EXCERPT] if line_number == error.lineno else ""
    position = f"line {line_number}, column {column}" if line_number > 1 else f"column {column}"
    location = f"at `{excerpt}` ({position})" if excerpt else "at its end"
    return ProgramError(f"the program has a syntax error {location}: {error.msg}")


def _depth(tree: ast.AST) -> int:
    """Return a tree's depth, without recursion, since the tree may be too deep for that."""
    level = [tree]
    depth = 0
    while level:
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        depth += 1
    return depth
