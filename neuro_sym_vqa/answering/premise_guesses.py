"""Guesses for a question whose premise fails on partial labels, which may simply have left something out.

The first of these that gives a value is the guess: the program without its checks for a unique object, the program
without one of its conditions, and the commonest answer to that kind of question.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from neuro_sym_vqa.answering.premises import without_checks
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.step_descriptions import describe_action
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.words import noun_of, word_lists

# These are values of `Answer.via`, and also the names of calibration bins.
_VIA_RELAXED = "rules, with one condition left out"
_VIA_PRIOR = "the usual answer"

# In the order in which they are dropped. A noun comes after a value, since it says more about the answer.
_CONDITION_GROUPS = (("filter_attribute", "exclude", "filter_position"), ("filter_name",), ("relate", "same"))


def with_a_guess(answer: Answer, program: Program, run: Callable[[Program], Answer]) -> Answer:
    """Add a guess, if one can be found, to an answer that has no value. Its confidence is 1, to be calibrated by `via`.

    `run` answers a program on the scene.
    """

    def guessed(value: str, via: str, note: str | None = None) -> Answer:
        return replace(answer, guess=value, confidence=1.0, via=via, note=note)

    program = without_checks(program, "unique")
    is_unchanged = answer.trace and answer.trace.program.steps == program.steps
    unchecked = answer if is_unchanged else run(program)
    if unchecked.value:
        return guessed(unchecked.value, _VIA_RELAXED)
    failed = len(unchecked.trace.results) if unchecked.trace else 0
    for dropped, relaxed in _relaxed_programs(program, failed):
        if value := run(relaxed).value:
            return guessed(value, _VIA_RELAXED, f'the guess leaves out "{describe_action(program, dropped)}"')
    last = program.steps[-1]
    if last.operation == "choose":
        return guessed(max(last.arguments, key=lambda word: word_lists().values.get(word, 0)), _VIA_PRIOR)
    commonest = next(filter(None, map(word_lists().prior_answers.get, question_kinds(program, last))), None)
    return guessed(commonest, _VIA_PRIOR) if commonest else answer


def _relaxed_programs(program: Program, failed: int) -> Iterator[tuple[int, Program]]:
    """Yield the index of each condition that the failed step depends on, with the program that skips it.

    A choice keeps its own tests, so only the conditions under its premises are skipped.
    """
    steps = program.steps
    if steps[failed].operation == "choose":
        ancestors = [i for i, step in enumerate(steps) if step.operation == "some"]
    else:
        ancestors = [failed]
    for index in ancestors:  # The list grows as it is read.
        ancestors += [i for i in steps[index].inputs if i not in ancestors]
    # In "What fruit is on the table?", this is the step that selects fruit.
    asked_kind = _noun_step(program, len(steps) - 1) if steps[-1].arguments == (NAME,) else None
    for conditions in _CONDITION_GROUPS:
        for index in sorted(ancestors):
            step = steps[index]
            if condition_of(step) not in conditions:
                continue
            if step.function == "filter_name" and index != asked_kind:
                continue  # Only the kind that is asked for may have members that the word list lacks.
            if asked_kind is None and index == len(steps) - 2 and steps[step.inputs[0]].operation == "scene":
                continue  # Without it, anything at all would be the answer.
            skipped = Step("some", (), step.inputs[:1])
            yield index, replace(program, steps=(*steps[:index], skipped, *steps[index + 1 :]))


def condition_of(step: Step) -> str:
    """Return the kind of condition that a step puts on its first input, such as "filter_name", or "" without one."""
    if step.source is None:
        return ""
    return step.function if step.operation == "filter" else step.operation


def _noun_step(program: Program, index: int | None) -> int | None:
    """Follow first inputs back from a step, and return the index of the first that filters by name, or None."""
    while index is not None and program.steps[index].function != "filter_name":
        index = program.steps[index].source
    return index


def noun_of_step(program: Program, index: int) -> str:
    """Return the noun of the objects that a step is about, or "" if they have none."""
    noun_step = _noun_step(program, index)
    return "" if noun_step is None else noun_of(program.steps[noun_step].arguments[1])


def question_kinds(program: Program, last: Step) -> list[str]:
    """Return the keys under which a question's commonest answers are counted, from the narrowest to the broadest.

    For "What color is the cup?" they are "query color/cup/" and "query color//". A count has none.
    """
    if last.output is Type.TRUTH:
        return ["yes or no"]
    if last.operation not in ("query", "query_scene", "common"):
        return []
    asked = " ".join([last.operation, *last.arguments])
    noun = noun_of_step(program, last.inputs[0]) if last.inputs else ""
    previous = program.steps[last.inputs[0]] if last.inputs else last
    detail = "".join(previous.arguments[-1:]) if last.arguments == (NAME,) else ""  # such as the relation
    return list(dict.fromkeys([f"{asked}/{noun}/{detail}", f"{asked}/{noun}/", f"{asked}//"]))
