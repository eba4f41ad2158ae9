"""Saying in English what a written program does."""

import ast

from neuro_sym_vqa.scene.words import plural

_SIGNS: dict[type, str] = {ast.Eq: "is", ast.Is: "is", ast.NotEq: "is not", ast.IsNot: "is not", ast.In: "is among"}
_SIGNS |= {ast.NotIn: "is not among", ast.Lt: "is under", ast.LtE: "is at most", ast.Gt: "is over"}
_SIGNS |= {ast.GtE: "is at least", ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Div: "divided by"}
_SIGNS |= {ast.FloorDiv: "divided, rounding down, by", ast.Mod: "modulo", ast.Pow: "to the power of"}
_SIGNS |= {ast.And: "and", ast.Or: "or"}
_CALLS = {
    ("count", 1): "the number of {0}",
    ("sum", 1): "the sum of {0}",
    ("any", 1): "there are any of {0}",
    ("the", 1): "the only one of {0}",
    ("max", 1): "the greatest of {0}",
    ("min", 1): "the least of {0}",
    ("sorted", 1): "{0} in order",
    ("related", 3): "{0} is {1} {2}",
    ("overlap", 2): "the share of {0} that lies in {1}",
    ("distance", 2): "the distance from {0} to {1}",
}
_Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp


def in_english(node: ast.expr) -> str:
    """Return a program, or a part of one, as a phrase. It must have been compiled without a mistake."""
    match node:
        case ast.Call(func=ast.Name(id="objects"), args=[]):
            return "the things"
        case ast.Call(func=ast.Name(id="objects"), args=[ast.Constant(value=str() as noun)]):
            return f"the {plural(noun)}"
        case ast.Call(func=ast.Name(id="all" | "any" as name), args=[ast.GeneratorExp() | ast.ListComp() as items]):
            if not isinstance(items.elt, ast.Name):
                return f"for {_clauses(items, 'every' if name == 'all' else 'some')}, {in_english(items.elt)}"
    return _call(node) if isinstance(node, ast.Call) else _other(node)


def _call(node: ast.Call) -> str:
    name, arguments = ast.unparse(node.func), [*map(in_english, node.args)]
    usual = f"{name.replace('_', ' ')} of {' and '.join(arguments)}"
    said = _CALLS[name, len(arguments)].format(*arguments) if (name, len(arguments)) in _CALLS else f"the {usual}"
    options = (f"{'by' if own.arg == 'key' else f'with {own.arg}'} {in_english(own.value)}" for own in node.keywords)
    return " ".join([said, *options])


def _clauses(node: _Comprehension, quantifier: str) -> str:
    def clause(own: ast.comprehension) -> str:
        conditions = f" where {' and '.join(map(_operand, own.ifs))}" if own.ifs else ""
        return f"{quantifier} {in_english(own.target)} of {_operand(own.iter)}{conditions}"

    return " and ".join(map(clause, node.generators))


def _operand(node: ast.expr) -> str:
    """Return a phrase inside another, in brackets if it could be unclear where it ends."""
    said = in_english(node)
    is_open = isinstance(node, ast.BoolOp | ast.BinOp | ast.IfExp) or " where " in said or said.startswith("for ")
    return f"({said})" if is_open and not isinstance(node, ast.Compare) else said


def _other(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=bool() as truth):
            return "yes" if truth else "no"
        case ast.Constant(value=value):
            return str(value)
        case ast.Attribute(value=ast.Name(id=name), attr=attribute):
            return f"{'the picture' if name == 'picture' else name}'s {attribute.replace('_', ' ')}"
        case ast.Attribute(value=owner, attr=attribute):
            return f"the {attribute.replace('_', ' ')} of {_operand(owner)}"
        case ast.Subscript(value=owner, slice=ast.Constant(value=str() as attribute)):
            return f"the {attribute} of {_operand(owner)}"
        case ast.Subscript(value=owner, slice=place):
            return f"[{ast.unparse(place)}] of {_operand(owner)}"
        case ast.BoolOp(op=sign, values=operands):
            return f" {_SIGNS[type(sign)]} ".join(map(_operand, operands))
        case ast.UnaryOp(op=sign, operand=operand):
            return f"{'it is not so that' if isinstance(sign, ast.Not) else 'minus'} {_operand(operand)}"
        case ast.BinOp(left=left, op=sign, right=right):
            return f"{_operand(left)} {_SIGNS[type(sign)]} {_operand(right)}"
        case ast.Compare(left=left, ops=signs, comparators=others):
            pairs = zip([left, *others], signs, others, strict=False)
            return " and ".join(f"{_operand(a)} {_SIGNS[type(sign)]} {_operand(b)}" for a, sign, b in pairs)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return f"{_operand(body)} if {_operand(test)}, and else {_operand(otherwise)}"
        case ast.List(elts=entries) | ast.Tuple(elts=entries) | ast.Set(elts=entries):
            return ", ".join(map(_operand, entries))
        case ast.Lambda(body=body):
            return in_english(body)
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
            if len(node.generators) == 1 and ast.unparse(node.elt) == ast.unparse(node.generators[0].target):
                return _clauses(node, "those")
            return f"{in_english(node.elt)} for {_clauses(node, 'each')}"
    return ast.unparse(node)
