"""The comparison of a question's rival readings, which tells whether its ambiguity matters on a scene."""

from collections.abc import Sequence

from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.step_descriptions import describe_result


def compare_readings(answers: Sequence[Answer]) -> tuple[Answer, str | None]:
    """Return the first answer, which is the likeliest reading's, and why it is only a guess if a rival's differs.

    A rival that has no answer on this scene is ignored. Most often its premise fails, so it was not what was meant.
    """
    first, *others = answers
    rival = next((other for other in others if other.value and other.value != first.value), None)
    if not (first.value and rival):
        return first, None
    return first, f"it can be read in two ways: {_describe_reading(first)}; or {_describe_reading(rival)}"


def _describe_reading(answer: Answer) -> str:
    """Return a reading in English, with its answer and its program."""
    assert answer.trace
    program = answer.trace.program
    return f'as "{describe_result(program, len(program.steps) - 1)}", which gives {answer.value}, by `{program}`'
