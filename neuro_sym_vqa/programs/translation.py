"""Translation of steps into the query language: one step's text, a whole program's text, and compiled code."""

import ast
from collections.abc import Iterable, Sequence
from functools import lru_cache

from neuro_sym_vqa.limits import MAX_PROGRAM
from neuro_sym_vqa.logic.printer import format_expression, string_literal
from neuro_sym_vqa.logic.query import Query, compile_query
from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.operations import OPERATIONS, WRITTEN
from neuro_sym_vqa.programs.terms import Term, list_literal
from neuro_sym_vqa.scene.vocabulary import Vocabulary

INPUT_VARIABLES = ("first", "second", "third")
"""The variables that stand for a step's inputs in its compiled code."""

_MAX_COMPILED_STEPS = 1 << 14
_ELIDED = "..."


def _step_term(name: str, arguments: Sequence[str], inputs: Sequence[Term], vocabulary: Vocabulary) -> Term:
    """Return the meaning of one step, with these terms as its inputs."""
    operation = OPERATIONS[name]
    if not isinstance(operation.meaning, str):
        return operation.meaning(vocabulary, *arguments, *inputs)
    literals = [
        _literal(parameter, argument, vocabulary)
        for parameter, argument in zip(operation.parameters, arguments, strict=True)
    ]
    return Term(operation.meaning.format(*literals, *inputs))


def _literal(parameter: str, argument: str, vocabulary: Vocabulary) -> str:
    """Return a step's argument as a literal of the query language."""
    if parameter == "number":
        return str(int(argument))
    if parameter == "attributes":
        return list_literal(vocabulary.listed(argument))
    return string_literal(argument)


def program_text(steps: Iterable[tuple[str, Sequence[str], Sequence[int]]], vocabulary: Vocabulary) -> str:
    """Return a program as one expression.

    A step that several others read is written out for each of them, so the text could double with each step. A part
    that grows too long is replaced by "...".
    """
    terms: list[Term] = []
    for name, arguments, inputs in steps:
        term = _step_term(name, arguments, [terms[i] for i in inputs], vocabulary)
        terms.append(term if len(term.text) <= 2 * MAX_PROGRAM else Term(_ELIDED))
    try:
        return format_expression(ast.parse(terms[-1].text, mode="eval").body)
    except (SyntaxError, RecursionError):  # It is nested more deeply than Python can parse.
        return _ELIDED


def compile_whole_program(text: str, vocabulary: Vocabulary, is_written: bool) -> Query | None:
    """Compile a program's whole text as one query. Return None if some of its steps were too long to write out."""
    if _ELIDED in text and not is_written:
        return None
    return compile_query(ast.parse(text, mode="eval").body, vocabulary, is_written=is_written)


class StepCompiler(dict[tuple[str, tuple[str, ...], tuple[Type, ...]], Query]):
    """A cache of compiled steps, keyed by (operation, arguments, input types). Looking up a new key compiles it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def __missing__(self, key: tuple[str, tuple[str, ...], tuple[Type, ...]]) -> Query:
        name, arguments, types = key
        inputs = dict(zip(INPUT_VARIABLES, types, strict=False))
        terms = [Term(variable, kind is Type.OBJECT) for variable, kind in inputs.items()]
        text = _step_term(name, arguments, terms, self._vocabulary).text
        tree = parse_expression(text) if name == WRITTEN else ast.parse(text, mode="eval").body
        if len(self) > _MAX_COMPILED_STEPS:
            self.clear()
        self[key] = query = compile_query(tree, self._vocabulary, inputs, is_written=name == WRITTEN)
        return query


step_compiler = lru_cache(maxsize=16)(StepCompiler)
"""Return a vocabulary's one `StepCompiler`."""
