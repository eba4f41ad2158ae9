"""Removal of a program's premises about how many objects there are, as in "the cup" or "the five cups"."""

from dataclasses import replace

from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Program, Step


def without_checks(program: Program, operation: str) -> Program:
    """Return the program with every step of a checking operation, such as "unique", made to pass its input on.

    Each becomes the union of its input with itself, so that all the steps keep their indices.
    """
    steps = (Step("union", (), step.inputs * 2) if step.operation == operation else step for step in program.steps)
    return replace(program, steps=tuple(steps))


def without_count_premises(answer: Answer) -> Program | None:
    """Return the answer's program without premises such as "the five cups" if it failed on one, and else None."""
    if not answer.trace:
        return None
    program = answer.trace.program
    failed = len(answer.trace.results)
    if failed >= len(program.steps) or program.steps[failed].operation != "exactly":
        return None
    return without_checks(program, "exactly")
