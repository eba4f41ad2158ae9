"""What a question takes for granted, besides the objects that it names."""

from dataclasses import replace

from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Program, Step


def without_its_count(answer: Answer) -> Program | None:
    """Return the program without the premise of "the five cups", if that is what the answer failed on."""
    if not answer.trace or len(answer.trace.results) >= len((program := answer.trace.program).steps):
        return None
    if program.steps[len(answer.trace.results)].operation != "exactly":
        return None
    steps = (Step("union", (), step.inputs * 2) if step.operation == "exactly" else step for step in program.steps)
    return replace(program, steps=tuple(steps))
