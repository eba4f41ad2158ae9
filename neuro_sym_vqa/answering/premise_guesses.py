"""A guess, where partial labels lack what a question takes for granted."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.step_descriptions import say
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import noun_of, words

RELAXED = "rules, with one condition left out"
USUAL = "the usual answer"

# In the order in which they are given up. A noun comes after a value, since it says more about the answer.
_CONDITIONS = (("filter_attribute", "exclude", "filter_position"), ("filter_name",), ("relate", "same"))


def with_a_guess(answer: Answer, program: Program, run: Callable[[Program], Answer]) -> Answer:
    """`answer` has no value, and keeps none. The guess's confidence is not yet calibrated."""

    def guessed(value: str, via: str, note: str | None = None) -> Answer:
        return replace(answer, guess=value, confidence=1.0, via=via, note=note)

    unchecked = (Step("union", (), step.inputs * 2) if step.operation == "unique" else step for step in program.steps)
    program = replace(program, steps=tuple(unchecked))
    lenient = answer if answer.trace and answer.trace.program.steps == program.steps else run(program)
    if lenient.value:
        return guessed(lenient.value, RELAXED)
    for place, other in _relaxed(program, len(lenient.trace.results) if lenient.trace else 0):
        if found := run(other).value:
            return guessed(found, RELAXED, f'the guess leaves out "{say(program, place)}"')
    last = program.steps[-1]
    if last.operation == "choose":
        return guessed(max(last.arguments, key=lambda word: words().values.get(word, 0)), USUAL)
    usual = next(filter(None, map(words().usual.get, question_kinds(program, last))), None)
    return guessed(usual, USUAL) if usual else answer


def _relaxed(program: Program, failed: int) -> Iterator[tuple[int, Program]]:
    """The program with one of the steps that the failed one rests on passed over. A choice's own tests stay."""
    steps = program.steps
    if steps[failed].operation == "choose":
        starts = [i for i, step in enumerate(steps) if step.operation == "some"]
    else:
        starts = [failed]
    behind = list(starts)
    for place in behind:
        behind += [i for i in steps[place].inputs if i not in behind]
    answering = subject_of(program, len(steps) - 1) if steps[-1].arguments == (NAME,) else None
    for operations in _CONDITIONS:
        for place in (i for i in sorted(behind) if condition_of(steps[i]) in operations):
            if steps[place].function == "filter_name" and place != answering:
                continue  # only a kind that is asked for may be one that the word list lacks
            if answering is None and place == len(steps) - 2 and steps[steps[place].inputs[0]].operation == "scene":
                continue  # anything at all would be the answer
            passed_over = Step("some", (), steps[place].inputs[:1])
            yield place, replace(program, steps=(*steps[:place], passed_over, *steps[place + 1 :]))


def condition_of(step: Step) -> str:
    """What kind of condition a step puts on the objects so far, if any."""
    return "" if step.source is None else step.function if step.operation == "filter" else step.operation


def subject_of(program: Program, place: int | None) -> int | None:
    """The place of the step that names what the one at `place` is about."""
    while place is not None and program.steps[place].function != "filter_name":
        place = program.steps[place].source
    return place


def noun_at(program: Program, place: int) -> str:
    named = subject_of(program, place)
    return "" if named is None else noun_of(program.steps[named].arguments[1])


def question_kinds(program: Program, last: Step) -> list[str]:
    """Ever wider kinds that a question is of, to look its usual answer up by."""
    noun = noun_at(program, last.inputs[0]) if last.inputs else ""
    asked = " ".join([last.operation, *last.arguments])
    if last.output is Type.NUMBER:
        return []
    if last.operation not in ("query", "query_scene", "common"):
        return ["yes or no"] if last.output is Type.TRUTH else []
    before = program.steps[last.inputs[0]] if last.inputs else last
    detail = "".join(before.arguments[-1:]) if last.arguments == (NAME,) else ""
    return list(dict.fromkeys([f"{asked}/{noun}/{detail}", f"{asked}/{noun}/", f"{asked}//"]))
