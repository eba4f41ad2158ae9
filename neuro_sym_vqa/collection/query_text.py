"""Reading what a person searches for, or asks of every picture."""

from dataclasses import replace

from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.english.parser import Reading
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.logic.reader import is_program
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.question import is_too_long
from neuro_sym_vqa.programs.step_descriptions import say


def question_reading(rules: Interpreter, text: str) -> Reading:
    """Return how a text is read. Raises `NsvqaError` if its program could give no more than a guess."""
    try:
        reading = rules.read(text)
    except NotUnderstood as error:
        if is_program(text):
            raise NsvqaError(f"The program is {error}") from None
        raise NsvqaError(f'"{text}" is {error}. {rules.advice(text, error)}.') from None
    if reading.fault:
        raise NsvqaError(f'"{text}" is declined, since {reading.fault}. Leave that out, or write a program.')
    return reading


def query_reading(rules: Interpreter, text: str) -> Reading:
    """Return a reading that says yes or no. What asks for objects holds where there are any."""
    if not is_program(text) and (is_too_long(text) or not text.strip(" ?.!")):
        raise NsvqaError('Describe what to find in a few words, such as "two people and no dog".')
    reading = question_reading(rules, text.strip())
    return reading._replace(program=_whether(reading.program), rivals=tuple(map(_whether, reading.rivals)))


def _whether(program: Program) -> Program:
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


def in_words(program: Program) -> str:
    joints = {"and": "both must hold", "or": "either must hold"}
    shown = ((i, step.operation) for i, step in enumerate(program.steps) if step.operation not in ("scene", "number"))
    return "; ".join(joints.get(operation) or say(program, i) for i, operation in shown)
