"""What a written program asks and selects. It is only one step, so this goes by its syntax and by its parts."""

import ast
from collections.abc import Iterator

from neuro_sym_vqa.logic.reader import read
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.program import Program

_AS_STEPS = {"any": "exist", "related": "relate", "stated": "relate", "max": "extreme", "min": "extreme"}
_AS_STEPS |= dict.fromkeys(("overlap", "iou", "distance", "hides"), "measure")
_PLUMBING = ("objects", "the", "some", "listed", "abs", "round")


def _called(node: ast.AST) -> str:
    return ast.unparse(node.func) if isinstance(node, ast.Call) else ""


def _words(program: Program, *functions: str) -> list[str]:
    """Return the words that these functions are called with."""
    calls = (node for node in ast.walk(read(str(program))) if isinstance(node, ast.Call) and _called(node) in functions)
    return [str(word.value) for call in calls for word in call.args if isinstance(word, ast.Constant)]


def nouns_of(program: Program) -> list[str]:
    return _words(program, "objects")


def relations_of(program: Program) -> list[str]:
    return _words(program, "related", "stated")


def _noun(node: ast.AST) -> str | None:
    match node:
        case ast.Call(func=ast.Name(id="objects"), args=[ast.Constant(value=str() as noun)]):
            return noun
    return None


def asks_for_presence(program: Program) -> bool:
    """Return whether it is `any(objects("dog"))`, for some noun."""
    tree = read(str(program))
    return isinstance(tree, ast.Call) and _called(tree) == "any" and bool(_noun(tree.args[0]))


def _skills(node: ast.AST, program: Program, is_compared: bool = False) -> Iterator[str]:
    """Yield the skills from the outside in, under the names that the steps of English questions have."""
    if _noun(node):
        yield f"filter_{program.vocabulary.noun}"
    elif (name := _called(node)) and name not in _PLUMBING:
        yield _AS_STEPS.get(name, name)
    elif isinstance(node, ast.Attribute):
        is_label = node.attr in program.vocabulary.attributes
        yield f"{'filter' if is_compared else 'query'}_{node.attr}" if is_label else "measure"
    for child in ast.iter_child_nodes(node):
        yield from _skills(child, program, isinstance(node, ast.Compare))


def skills_of(program: Program) -> set[str]:
    return {*_skills(read(str(program)), program)}


def final_function(program: Program) -> str:
    """Return the name of what the program does last, whether it is written or not."""
    if not program.is_written:
        return program.steps[-1].function
    tree, output = read(str(program)), program.steps[0].output
    if output in (Type.OBJECTS, Type.OBJECT):
        return "select"
    if isinstance(tree, ast.Compare):
        sides = [tree.left, *tree.comparators]
        if any(_called(side) == "count" for side in sides):
            return "compare_numbers"
        return "verify" if any(isinstance(side, ast.Constant) for side in sides) else "compare_attribute"
    if isinstance(tree, ast.BoolOp | ast.UnaryOp | ast.BinOp):
        return "logic" if output is Type.TRUTH else "arithmetic"
    return next(_skills(tree, program), "other")


def selections(trace: Trace) -> list[tuple[int, ...]]:
    """Return the objects of each part that does not just feed another selection."""
    found = {text: result for text, result in trace.parts if isinstance(result, tuple)}
    return [result for text, result in found.items() if not any(text in other for other in found.keys() - {text})]


def objects_by_noun(trace: Trace) -> dict[str, tuple[int, ...]]:
    """Return what each `objects("noun")` of the program selected."""
    parts = (*trace.parts, *((str(trace.program), own) for own in trace.results if trace.program.is_written))
    return {noun: found for text, found in parts if isinstance(found, tuple) and (noun := _noun(read(text)))}
