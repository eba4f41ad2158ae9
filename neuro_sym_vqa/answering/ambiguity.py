"""Answering a question that can be read in several ways."""

from collections.abc import Sequence

from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.step_descriptions import describe

AMBIGUOUS = "it can be read in two ways"


def settled(answers: Sequence[Answer]) -> tuple[Answer, str | None]:
    """Return the likeliest reading's answer, and why it is only a guess if another reading gives a different one.

    A rival that has no answer in this scene is passed over. Usually its premise fails, so it was not meant.
    """
    first, *others = answers
    rival = next((other for other in others if other.value and other.value != first.value), None)
    if not (first.value and rival):
        return first, None
    return first, f"{AMBIGUOUS}: {_worded(first)}; or {_worded(rival)}"


def _worded(answer: Answer) -> str:
    assert answer.trace
    program = answer.trace.program
    return f'as "{describe(program, len(program.steps) - 1)}", which gives {answer.value}, by `{program}`'
