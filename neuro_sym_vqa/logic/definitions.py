"""Functions that are written in the query language itself: those of `library.txt`, and a vocabulary's definitions."""

import ast
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import ProgramError, parse_expression
from neuro_sym_vqa.logic.relations import HAVE, canonical_relation, is_plain_relation
from neuro_sym_vqa.scene.definition import Definition

BOX_RELATIONS = {
    "in": "is_in",
    "on": "on",
    "wearing": "wearing",
    "holding": "holding",
    HAVE: "has",
    "with": "has",
    "touching": "touching",
    "overlapping": "overlapping",
    "near": "near",
    "bottom": "at_the_bottom_of",
}
"""The relations that can be measured from boxes, each with the library function that measures it."""


class Function(NamedTuple):
    """A function whose body is one expression of the query language."""

    parameters: tuple[str, ...]
    body: ast.expr
    word: str = ""
    """The word that a user's definition defines. It is empty for a function of the library."""


@cache
def library() -> Mapping[str, Function]:
    """Return the functions of `library.txt` by name. The file is only parsed, and is never run as Python."""
    functions = {}
    for node in ast.parse(Path(__file__).with_name("library.txt").read_text("utf-8")).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        last = node.body[-1]
        if isinstance(last, ast.Return) and last.value:
            functions[node.name] = Function(tuple(parameter.arg for parameter in node.args.args), last.value)
    return functions


def function_name(word: str, arity: int) -> str:
    """Return the name by which a program calls a defined word.

    A relation takes the name of the library function that it overrides: "inside of" is called as `is_in`.
    """
    if arity == 2:
        relation = canonical_relation(word) if is_plain_relation(word) else word
        word = BOX_RELATIONS.get(relation, relation)
    return word.replace(" ", "_")


def parse_definition(definition: Definition) -> Function:
    """Return a vocabulary's definition as a function. Raises `NsvqaError` if its body cannot be parsed."""
    try:
        return Function(definition.variables, parse_expression(definition.body), definition.word)
    except ProgramError as error:
        raise definition_error(definition.word, error) from None


def definition_error(word: str, error: ProgramError) -> NsvqaError:
    """Return the error that blames a mistake on the vocabulary's definition of a word."""
    sentence = str(error) if str(error).endswith("?") else f"{error}."
    return NsvqaError(f'The vocabulary\'s definition of "{word}" has a mistake: {sentence}')
