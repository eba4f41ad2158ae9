"""The entry points of the query language: `compile_query` compiles a program, and `evaluate` runs it on a table.

For example:

    query = compile_query(read('count(objects("cup"))'), vocabulary)
    evaluate(query.code, SceneTable(scene, vocabulary)).answer()  # "2"
"""

import ast
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.logic.compiled_code import Code, Scope, variable
from neuro_sym_vqa.logic.compiler import Compiler
from neuro_sym_vqa.logic.frames import Frame, RunState
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.results import Results
from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Query(NamedTuple):
    """A compiled program."""

    code: Code
    unlabelled: tuple[str, ...]
    """Those of its nouns that no label fits."""
    nouns: tuple[str, ...]
    """Every noun that it selects objects by."""


def compile_query(
    tree: ast.expr, vocabulary: Vocabulary, inputs: Mapping[str, Type] | None = None, is_written: bool = True
) -> Query:
    """Check a syntax tree and compile it. Raises `ProgramError` for a mistake.

    `inputs` are the names and types of variables that the caller will put in the frame. `is_written` says that a user
    wrote the program, so that unknown words are refused.
    """
    compiler = Compiler(vocabulary)
    names = {name: variable(name, kind, 0) for name, kind in (inputs or {}).items()}
    try:
        code = compiler.compile(tree, Scope(names, is_written=is_written, polarity=1))
    except RecursionError:
        raise ProgramError("with its definitions, the program is nested too deeply") from None
    unlabelled = tuple(noun for noun, is_labelled in compiler.nouns.items() if not is_labelled)
    return Query(code, unlabelled, tuple(compiler.nouns))


def check_definitions(vocabulary: Vocabulary) -> None:
    """Raise `NsvqaError` if one of the vocabulary's definitions has a mistake, so that it is found before any work."""
    for definition in vocabulary.definitions:
        arguments = [variable(name, Type.OBJECT, 0) for name in definition.variables]
        compiler = Compiler(vocabulary)
        if function := compiler.user_function(definition.word, len(arguments)):
            compiler.inline(function, arguments, Scope({}))


def evaluate(code: Code, table: Table) -> Results:
    """Return a compiled program's value for each of a table's scenes. Raises `JoinTooLarge`."""
    run = RunState(table)
    with np.errstate(all="ignore"):  # Unknown numbers have infinite bounds, and a failed scene may divide by zero.
        return Results(run, code.type, code.run(Frame(run)))
