"""Splitting a rule into the clauses that must each hold, so that a failure can say which did not."""

import ast
from collections.abc import Iterator


def split_clauses(rule: ast.expr) -> Iterator[ast.expr]:
    """Yield programs whose conjunction is equivalent to the rule.

    For example, "every x is a and b" gives "every x is a" and "every x is b".
    """
    match rule:
        case ast.BoolOp(op=ast.And(), values=parts):
            for part in parts:
                yield from split_clauses(part)
        case ast.UnaryOp(op=ast.Not(), operand=ast.BoolOp(op=ast.Or(), values=parts)):  # De Morgan's law
            for part in parts:
                yield from split_clauses(ast.UnaryOp(ast.Not(), part))
        case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp(elt=claim, generators=loops)]):
            for part in split_clauses(claim):
                yield ast.Call(rule.func, [ast.GeneratorExp(part, loops)], [])
        case _:
            yield rule


def counted_sets(clause: ast.expr) -> list[ast.expr]:
    """Return the sets that a comparison counts, such as `objects("cup")` for `count(objects("cup")) < 3`."""
    match clause:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            return counted_sets(inner)
        case ast.Compare(left=left, comparators=others):
            calls = (operand for operand in (left, *others) if isinstance(operand, ast.Call))
            return [call.args[0] for call in calls if ast.unparse(call.func) in ("count", "len")]
    return []
