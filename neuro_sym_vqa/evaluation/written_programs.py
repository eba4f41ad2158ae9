"""The nouns, relations and skills of a written program, and the objects that it selected.

A *written* program is text in the query language, such as `count(objects("dog"))`. It has only one step, unlike a
program that is parsed from English, so these functions inspect its syntax tree and the parts of its trace.
"""

import ast
from collections.abc import Iterator

from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.program import Program

_SKILL_BY_FUNCTION = {
    "any": "exist",
    "related": "relate",
    "stated": "relate",
    "max": "extreme",
    "min": "extreme",
    "overlap": "measure",
    "iou": "measure",
    "distance": "measure",
    "hides": "measure",
}
_STRUCTURAL_FUNCTIONS = ("objects", "the", "some", "listed", "abs", "round")


def _called_function(node: ast.AST) -> str:
    """Return the name of the function that a node calls, or "" if it is not a call."""
    return ast.unparse(node.func) if isinstance(node, ast.Call) else ""


def _literal_arguments(program: Program, *functions: str) -> list[str]:
    """Return the literals that these functions are called with."""
    nodes = ast.walk(parse_expression(str(program)))
    calls = (node for node in nodes if isinstance(node, ast.Call) and _called_function(node) in functions)
    return [str(argument.value) for call in calls for argument in call.args if isinstance(argument, ast.Constant)]


def nouns_of(program: Program) -> list[str]:
    """Return the nouns that a written program selects objects by."""
    return _literal_arguments(program, "objects")


def relations_of(program: Program) -> list[str]:
    """Return the relations that a written program tests."""
    return _literal_arguments(program, "related", "stated")


def _selected_noun(node: ast.AST) -> str | None:
    """Return "dog" for `objects("dog")`, and None for any other kind of node."""
    match node:
        case ast.Call(func=ast.Name(id="objects"), args=[ast.Constant(value=str() as noun)]):
            return noun
    return None


def asks_for_presence(program: Program) -> bool:
    """Return whether a written program is `any(objects("dog"))`, for some noun."""
    tree = parse_expression(str(program))
    return isinstance(tree, ast.Call) and _called_function(tree) == "any" and bool(_selected_noun(tree.args[0]))


def _walk_skills(node: ast.AST, program: Program, is_compared: bool = False) -> Iterator[str]:
    """Yield the skills from the outside in, under the names that the steps of English questions have."""
    function = _called_function(node)
    if _selected_noun(node):
        yield f"filter_{program.vocabulary.noun}"
    elif function and function not in _STRUCTURAL_FUNCTIONS:
        yield _SKILL_BY_FUNCTION.get(function, function)
    elif isinstance(node, ast.Attribute):
        if node.attr not in program.vocabulary.attributes:  # It is a measure of the box, such as `x.area`.
            yield "measure"
        else:
            yield f"filter_{node.attr}" if is_compared else f"query_{node.attr}"
    for child in ast.iter_child_nodes(node):
        yield from _walk_skills(child, program, isinstance(node, ast.Compare))


def skills_of(program: Program) -> set[str]:
    """Return the skills that a written program needs."""
    return {*_walk_skills(parse_expression(str(program)), program)}


def final_function(program: Program) -> str:
    """Return the name of what a program does last, whether it is written or not."""
    if not program.is_written:
        return program.steps[-1].function
    tree = parse_expression(str(program))
    output = program.steps[0].output
    if output in (Type.OBJECTS, Type.OBJECT):
        return "select"
    if isinstance(tree, ast.Compare):
        operands = [tree.left, *tree.comparators]
        if any(_called_function(operand) == "count" for operand in operands):
            return "compare_numbers"
        return "verify" if any(isinstance(operand, ast.Constant) for operand in operands) else "compare_attribute"
    if isinstance(tree, ast.BoolOp | ast.UnaryOp | ast.BinOp):
        return "logic" if output is Type.TRUTH else "arithmetic"
    return next(_walk_skills(tree, program), "other")


def final_selections(trace: Trace) -> list[tuple[int, ...]]:
    """Return the objects of each part of a program that selects some, unless it only feeds another selection."""
    objects_by_part = {text: result for text, result in trace.parts if isinstance(result, tuple)}

    def is_nested(part: str) -> bool:
        return any(part != other and part in other for other in objects_by_part)

    return [objects for part, objects in objects_by_part.items() if not is_nested(part)]


def objects_by_noun(trace: Trace) -> dict[str, tuple[int, ...]]:
    """Return the objects that each `objects("noun")` of the program selected, by noun."""
    parts = [*trace.parts]
    if trace.program.is_written:  # The whole program may be such a call.
        parts += [(str(trace.program), result) for result in trace.results]
    selected = {}
    for text, result in parts:
        if isinstance(result, tuple) and (noun := _selected_noun(parse_expression(text))):
            selected[noun] = result
    return selected
