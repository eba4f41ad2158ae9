"""The verbaliser, which says in English what a written program, or a part of one, does.

`count(p for p in objects("person") if p.height > 200)` becomes "the number of people p such that p's height is more
than 200".
"""

import ast
import re

from neuro_sym_vqa.logic.relations import HAVE
from neuro_sym_vqa.scene.inflection import article, plural

_OPERATORS: dict[type, str] = {
    ast.Eq: "is",
    ast.Is: "is",
    ast.NotEq: "is not",
    ast.IsNot: "is not",
    ast.In: "is among",
    ast.NotIn: "is not among",
    ast.Lt: "is less than",
    ast.LtE: "is at most",
    ast.Gt: "is more than",
    ast.GtE: "is at least",
    ast.Add: "plus",
    ast.Sub: "minus",
    ast.Mult: "times",
    ast.Div: "divided by",
    ast.FloorDiv: "divided, rounding down, by",
    ast.Mod: "modulo",
    ast.Pow: "to the power of",
    ast.And: "and",
    ast.Or: "or",
}
# By a function's name and number of arguments. Any other call is left as code.
_CALLS = {
    ("sum", 1): "the sum of {0}",
    ("some", 1): "{0}",
    ("all", 1): "all of {0} hold",
    ("abs", 1): "the absolute value of {0}",
    ("round", 1): "{0}, rounded",
    ("round", 2): "{0}, rounded to {1} decimals",
    ("listed", 1): "the list of {0}",
    ("listed", 2): "the list of {0}",
    ("overlap", 2): "the fraction of {0} that lies in {1}",
    ("hides", 2): "the fraction of {1} that {0} hides",
    ("intersection", 2): "the area that {0} and {1} have in common",
    ("iou", 2): "the intersection over union of {0} and {1}",
    ("distance", 2): "the distance from {0} to {1}",
    ("values", 2): "the values of {1} among {0}",
    ("commonest", 2): "those of {0} with the most common {1}",
    ("rarest", 2): "those of {0} with the rarest {1}",
    ("odd_one", 2): "the one of {0} that differs from the rest in {1}",
    ("between", 2): "those of {0} that are between {1}",
    ("nearest", 3): "the {2} of {0} nearest to {1}",
    ("farthest", 3): "the {2} of {0} farthest from {1}",
    ("otherwise", 2): "{0}, or failing that {1}",
}
_RELATION_FUNCTIONS = ("inside", "is_in", "on", "touching", "overlapping", "near", "has", "wearing", "holding")
_DIRECTIONS = {"left": "left of", "right": "right of", "front": "in front of"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_OPEN_CLAUSE = re.compile(r"^for | for each | such that ")
_Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp


def relation_words(relation: str) -> str:
    """Return a relation as it stands before its object: "front" gives "in front of"."""
    return _DIRECTIONS.get(relation, relation)


def ordinal(number: int) -> str:
    """Return "first" for 1, "second" for 2, and so on, with digits from "11th"."""
    if 1 <= number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def in_english(node: ast.expr) -> str:
    """Return a program, or a part of one, as a phrase or a statement. It must have compiled without a mistake."""
    match node:
        case ast.Constant(value=bool() as truth):
            return "yes" if truth else "no"
        case ast.Constant(value=value):
            return str(value)
        case ast.Call(func=ast.Name(id=name)):
            return _call(name, node)
        case ast.Attribute(value=owner, attr=attribute):
            return _attribute(owner, attribute)
        case ast.Subscript(value=owner, slice=ast.Constant(value=str() as attribute)):
            return _attribute(owner, attribute)
        case ast.Subscript(value=owner, slice=index):
            return f"{_index(index)} of {_operand(owner)}"
        case ast.BoolOp(op=operator, values=operands):
            return f" {_OPERATORS[type(operator)]} ".join(map(_operand, operands))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _negation(operand)
        case ast.UnaryOp(operand=operand):
            return f"minus {_operand(operand)}"
        case ast.BinOp(left=left, op=ast.Add(), right=right) if _noun(left) or _noun(right):
            return f"{_operand(left)} and {_operand(right)}"
        case ast.BinOp(left=left, op=operator, right=right):
            return f"{_operand(left)} {_OPERATORS[type(operator)]} {_operand(right)}"
        case ast.Compare(left=left, ops=operators, comparators=others):
            return " and ".join(map(_comparison, [left, *others], operators, others))
        case ast.IfExp(test=test, body=if_true, orelse=if_false):
            return f"{_operand(if_true)} if {_operand(test)}, and otherwise {_operand(if_false)}"
        case ast.List(elts=entries) | ast.Tuple(elts=entries) | ast.Set(elts=entries):
            return _series(entries, "and")
        case ast.Lambda(body=body):
            return in_english(body)
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
            if _is_filter(node):
                return f"the {_clause(node.generators[0], is_plural=True)}"
            values = f"{_operand(node.elt)} for {_clauses(node, 'each')}"
            return f"the different values of {values}" if isinstance(node, ast.SetComp) else values
    return ast.unparse(node)


def _operand(node: ast.expr) -> str:
    """Return a phrase inside another, in brackets if it could be unclear where it ends."""
    phrase = in_english(node)
    is_open_ended = isinstance(node, ast.BoolOp | ast.BinOp | ast.IfExp) or bool(_OPEN_CLAUSE.search(phrase))
    return f"({phrase})" if is_open_ended and not isinstance(node, ast.Compare) else phrase


def _series(entries: list[ast.expr], conjunction: str) -> str:
    """Return "a, b and c", or the like."""
    phrases = [*map(_operand, entries)]
    return f"{', '.join(phrases[:-1])} {conjunction} {phrases[-1]}" if len(phrases) > 1 else "".join(phrases)


def _attribute(owner: ast.expr, attribute: str) -> str:
    """Return "x's color" for a variable, and else "the color of the helmet"."""
    name = {"x": "x coordinate", "y": "y coordinate"}.get(attribute, attribute.replace("_", " "))
    if attribute in ("left", "right", "top", "bottom"):
        name = f"{attribute} edge"
    if isinstance(owner, ast.Name):
        return f"{'the picture' if owner.id == 'picture' else owner.id}'s {name}"
    return f"the {name} of {_operand(owner)}"


def _index(index: ast.expr) -> str:
    """Return the items that a subscript takes, such as "the second" or "the first 3"."""
    match index:
        case ast.Constant(value=int() as position):
            return f"the {ordinal(position + 1)}"
        case ast.Slice(lower=None, upper=ast.Constant(value=int() as count)):
            return "the first" if count == 1 else f"the first {count}"
    return f"the items [{ast.unparse(index)}]"


def _comparison(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
    if isinstance(operator, ast.In | ast.NotIn) and isinstance(right, ast.List | ast.Tuple | ast.Set):
        return f"{_operand(left)} {'is' if isinstance(operator, ast.In) else 'is not'} {_series(right.elts, 'or')}"
    return f"{_operand(left)} {_OPERATORS[type(operator)]} {_operand(right)}"


def _negation(node: ast.expr) -> str:
    """Return the statement that a condition is false."""
    match node:
        case ast.Call(func=ast.Name(id="any"), args=[items]):
            return _existence(items, is_negated=True)
        case ast.Call() if statement := _relation(node, is_negated=True):
            return statement
    return f"it is not true that {_operand(node)}"


# Lists


def _noun(node: ast.expr) -> str | None:
    """Return the noun of `objects("noun")`, "thing" for `objects()`, and None for any other expression."""
    match node:
        case ast.Call(func=ast.Name(id="objects"), args=[]):
            return "thing"
        case ast.Call(func=ast.Name(id="objects"), args=[ast.Constant(value=str() as noun)]):
            return noun
        case ast.Call(func=ast.Name(id="some"), args=[items]):
            return _noun(items)
    return None


def _is_filter(node: _Comprehension) -> bool:
    """Return whether a comprehension only keeps some items of one list, as `[x for x in things if ...]` does."""
    return len(node.generators) == 1 and ast.unparse(node.elt) == ast.unparse(node.generators[0].target)


def _clause(clause: ast.comprehension, is_plural: bool = False) -> str:
    """Return one `for` with its `if`s, without a determiner: "person p such that ..."."""
    variable = in_english(clause.target)
    noun = _noun(clause.iter)
    head = f"{plural(noun or 'item') if is_plural else noun or 'item'} {variable}"
    if noun is None:
        head += f" of {_operand(clause.iter)}"
    return f"{head} such that {_conditions(clause.ifs)}" if clause.ifs else head


def _conditions(tests: list[ast.expr]) -> str:
    """Return conditions joined by "and". A single one ends its phrase, so it needs no brackets."""
    return in_english(tests[0]) if len(tests) == 1 else " and ".join(map(_operand, tests))


def _clauses(node: _Comprehension, determiner: str) -> str:
    return " and ".join(f"{determiner} {_clause(clause)}" for clause in node.generators)


def _singular(node: ast.expr) -> str | None:
    """Return one item of a list without a determiner, such as "helmet", or None if the list has no such wording."""
    if isinstance(node, _Comprehension) and _is_filter(node):
        return _clause(node.generators[0])
    return _noun(node)


def _combination(node: _Comprehension) -> str:
    """Return "pair of a cup c and a plate p such that ...". An element that is not a variable is a last condition."""
    variables = [_clause(ast.comprehension(clause.target, clause.iter, [], 0)) for clause in node.generators]
    tests = [test for clause in node.generators for test in clause.ifs]
    if not isinstance(node.elt, ast.Name):
        tests.append(node.elt)
    head = variables[0]
    if len(variables) > 1:
        members = " and ".join(f"{article(variable)} {variable}" for variable in variables)
        head = f"{'pair' if len(variables) == 2 else 'combination'} of {members}"
    return f"{head} such that {_conditions(tests)}" if tests else head


def _existence(items: ast.expr, is_negated: bool) -> str:
    """Return the statement of `any(items)`, or its negation."""
    phrase = _singular(items)
    if phrase is None and isinstance(items, _Comprehension):
        phrase = _combination(items)
    if phrase is None and isinstance(items, ast.List | ast.Tuple):
        return f"{'none' if is_negated else 'one'} of these holds: {_series(items.elts, 'or')}"
    if phrase is None:
        return f"there are {'none' if is_negated else 'any'} of {_operand(items)}"
    return f"there is {'no' if is_negated else article(phrase)} {phrase}"


# Calls


def _relation(node: ast.Call, is_negated: bool = False) -> str | None:
    """Return the statement of a call that tests a relation, such as "a is left of b", or None for any other call."""
    match node:
        case ast.Call(func=ast.Name(id="related" | "stated"), args=[subject, word, target]):
            relation = in_english(word)
        case ast.Call(func=ast.Name(id=name), args=[subject, target]) if name in _RELATION_FUNCTIONS:
            relation = name.removeprefix("is_")
        case _:
            return None
    if relation in (HAVE, "has"):
        verb = "does not have" if is_negated else "has"
    else:
        verb = f"{'is not' if is_negated else 'is'} {relation_words(relation)}"
    statement = f"{_operand(subject)} {verb} {_operand(target)}"
    return f"{statement} according to the labels" if ast.unparse(node.func) == "stated" else statement


def _call(name: str, node: ast.Call) -> str:
    if noun := _noun(node):
        return f"the {plural(noun)}"
    if statement := _relation(node):
        return statement
    if name in ("max", "min", "sorted"):
        return _ordering(name, node)
    match name, node.args:
        case "any", [items]:
            return _existence(items, is_negated=False)
        case "all", [ast.GeneratorExp() | ast.ListComp() as items]:
            return f"for {_clauses(items, 'every')}, {in_english(items.elt)}"
        case "count" | "len", [ast.GeneratorExp(elt=ast.Name(), generators=[_, _, *_]) as items]:
            return f"the number of {_combination(items).replace(' of ', 's of ', 1)}"
        case "nearest" | "farthest", [items, anchors, ast.Constant(value=1)]:
            relation = "nearest to" if name == "nearest" else "farthest from"
            return f"the one of {_operand(items)} {relation} {_operand(anchors)}"
        case "the", [ast.Call(func=ast.Name(id="nearest" | "farthest"), args=[_, _, ast.Constant(value=1)]) as only]:
            return in_english(only)
        case "count" | "len", [items]:
            return f"the number of {in_english(items).removeprefix('the ')}"
        case "the", [items]:
            return f"the {_singular(items) or f'only one of {in_english(items)}'}"
    wording = _CALLS.get((name, len(node.args)))
    return wording.format(*map(_operand, node.args)) if wording and not node.keywords else ast.unparse(node)


def _ordering(name: str, node: ast.Call) -> str:
    """Return the phrase for a call of `max`, `min` or `sorted`."""
    keywords = {keyword.arg: keyword.value for keyword in node.keywords}
    key = keywords.get("key")
    # The key `lambda x: x.area` is just "area".
    measure = key and in_english(key)
    if measure and isinstance(key, ast.Lambda) and isinstance(key.body, ast.Attribute):
        measure = measure.removeprefix(f"{key.args.args[0].arg}'s ")
    items = _series(node.args, "and")
    if name == "sorted":
        is_descending = ast.unparse(keywords.get("reverse", ast.Constant(False))) == "True"
        order = f"{items} in {'descending' if is_descending else 'ascending'} order"
        return f"{order} of {measure}" if measure else order
    extreme = "greatest" if name == "max" else "least"
    if measure:
        item = _noun(node.args[0]) if len(node.args) == 1 else None
        return f"the {item or f'one of {items}'} with the {extreme} {measure}"
    default = f", or {in_english(keywords['default'])} if there are none" if "default" in keywords else ""
    if len(node.args) == 1 and isinstance(node.args[0], _Comprehension):
        return f"the {extreme} value of {in_english(node.args[0])}{default}"
    return f"the {extreme} of {items}{default}"
