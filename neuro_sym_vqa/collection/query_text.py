"""Parsing a search query, or a question that is asked of every picture, with errors that a user can act on."""

from dataclasses import replace

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.question import is_too_long
from neuro_sym_vqa.programs.step_descriptions import describe_action


def parse_question(rules: Interpreter, text: str) -> Reading:
    """Parse a question or a program. Raises `NsvqaError` if it is not understood, or could give only a guess."""
    try:
        reading = rules.read(text)
    except NotUnderstood as error:
        if is_program(text):
            raise NsvqaError(f"The program is {error}") from None
        raise NsvqaError(f'"{text}" is {error}. {rules.advice(text, error)}.') from None
    if reading.fault:
        raise NsvqaError(f'"{text}" is declined, since {reading.fault}. Leave that out, or write a program.')
    return reading


def parse_query(rules: Interpreter, text: str) -> Reading:
    """Parse a search query into a yes/no program. One that asks for objects holds where there are any.

    Raises `NsvqaError` as `parse_question` does, and for a query that gives anything else, such as a number.
    """
    if not is_program(text) and (is_too_long(text) or not text.strip(" ?.!")):
        raise NsvqaError('Describe what to find in a few words, such as "two people and no dog".')
    reading = parse_question(rules, text.strip())
    return reading._replace(program=_as_yes_no(reading.program), rivals=tuple(map(_as_yes_no, reading.rivals)))


def _as_yes_no(program: Program) -> Program:
    """Return a yes/no program as it is, and turn one that gives objects into a test of whether there are any."""
    *steps, last = program.steps
    if last.output is Type.TRUTH:
        return program
    if last.output in (Type.OBJECTS, Type.OBJECT):
        return Program.read(f"any({program})", program.vocabulary)
    if last.operation != "listed":
        raise NsvqaError(f"That gives {last.output.value}, and not yes or no. `nsvqa ask FOLDER` takes any question.")
    # "The man left of the bus" also finds a picture with two such men.
    inputs = steps.pop().inputs if steps[-1].operation in ("unique", "some") else last.inputs
    return replace(program, steps=(*steps, Step("exist", (), inputs)))


def describe_program(program: Program) -> str:
    """Return a program's steps in plain English, separated by semicolons."""
    connectives = {"and": "both must hold", "or": "either must hold"}
    return "; ".join(
        connectives.get(step.operation) or describe_action(program, index)
        for index, step in enumerate(program.steps)
        if step.operation not in ("scene", "number")
    )
