"""Compiling a program, and running it on a table."""

import ast
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from neuro_sym_vqa.logic.compiled_code import Code, Scope, variable
from neuro_sym_vqa.logic.compiler import Compiler
from neuro_sym_vqa.logic.frames import Frame, Run
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.results import Results
from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.scene.vocabulary import Vocabulary


class Query(NamedTuple):
    code: Code
    unlabelled: tuple[str, ...]
    """Its nouns that no label fits."""
    nouns: tuple[str, ...]


def compile_query(
    tree: ast.expr, vocabulary: Vocabulary, inputs: Mapping[str, Type] | None = None, is_written: bool = True
) -> Query:
    """Check a syntax tree, and return its code. `inputs` are variables that the frame will have, with their types.

    Raises `ProgramError` for a mistake.
    """
    compiler, names = Compiler(vocabulary), {name: variable(name, kind, 0) for name, kind in (inputs or {}).items()}
    try:
        code = compiler.compile(tree, Scope(names, is_written=is_written, asserted=1))
    except RecursionError:
        raise ProgramError("with its definitions, the program is nested too deeply") from None
    unlabelled = tuple(noun for noun, is_labelled in compiler.nouns.items() if not is_labelled)
    return Query(code, unlabelled, tuple(compiler.nouns))


def check_definitions(vocabulary: Vocabulary) -> None:
    """Raise `NsvqaError` if one of the vocabulary's definitions has a mistake, so that it is found before any work."""
    for definition in vocabulary.definitions:
        things = [variable(name, Type.OBJECT, 0) for name in definition.variables]
        compiler = Compiler(vocabulary)
        if function := compiler.own_function(definition.word, len(things)):
            compiler.expand(function, things, Scope({}))


def evaluate(code: Code, table: Table) -> Results:
    """Return a program's value for each of a table's scenes. Raises `JoinTooLarge`."""
    run = Run(table)
    with np.errstate(all="ignore"):  # unknown numbers are infinite, and a failed scene may divide by zero
        return Results(run, code.type, code.run(Frame(run)))
