"""Tracing each wrong answer to its cause."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from neuro_sym_vqa.backends.loaded_reasoner import Reasoning
from neuro_sym_vqa.defaults import RULES
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.faults import Fault, Trial, find_faults, needed_faults, repaired
from neuro_sym_vqa.evaluation.first_fault import first_fault
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.evaluation.results import Cause
from neuro_sym_vqa.evaluation.true_scene_causes import cause_on_the_truth
from neuro_sym_vqa.evaluation.written_programs import selections
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.operations import OPERATIONS

_REPAIRS_AT_ONCE = 500  # questions, to bound memory


def find_causes(
    cases: Sequence[Case],
    answers: Sequence[Answer],
    marks: np.ndarray,
    lenient_marks: np.ndarray,
    on_truth: Mapping[int, Answer],
    matchings: Mapping[Path, Matching],
    reasoning: Reasoning,
) -> tuple[dict[int, Cause], dict[int, list[Fault]]]:
    """Return one cause for each answer that earns nothing, and the faults of the scene that it depends on.

    `on_truth` has the same reasoner's answers on the true scenes.
    """
    causes, faults, perceived = {}, {}, []
    for i in np.flatnonzero(marks == 0).tolist():
        case, answer, known = cases[i], answers[i], on_truth.get(i, answers[i])
        if lenient_marks[i]:
            causes[i] = Cause("language", "another word", "the lenient score takes it")
        elif reasoning.is_outside or answer.missing:
            causes[i] = Cause("unknown", "wrong answer" if answer.value else "no answer", answer.reason or "")
        elif not (reasoning.needs_scene and case.is_right(known.value)):
            causes[i] = cause_on_the_truth(case, known)
        elif not matchings[case.image].has_free_names:
            perceived.append(i)
        elif isinstance(found := _on_a_photograph(case, answer, matchings[case.image]), Fault):
            faults[i] = [found]
        else:
            causes[i] = found
    for start in range(0, len(perceived), _REPAIRS_AT_ONCE):
        rows = perceived[start : start + _REPAIRS_AT_ONCE]
        faults.update(zip(rows, _cures([cases[i] for i in rows], matchings, reasoning), strict=True))
    for i, cure in faults.items():
        name = cure[0].name if len(cure) == 1 else "several faults" if cure else "imprecise positions"
        causes[i] = Cause(
            "perception", name, "; ".join(f.detail for f in cure) or "right only with the exact true scene"
        )
    return causes, faults


def _on_a_photograph(case: Case, answer: Answer, matching: Matching) -> Fault | Cause:
    if not answer.trace and answer.via and not answer.via.startswith(RULES):
        return Cause("reasoning", "wrong without steps", "the model was asked the whole question")
    if not answer.trace:
        return Cause("perception", "unknown fact", answer.reason or answer.note or "")
    program = answer.trace.program
    seen = execute(program, matching.detected)
    if case.is_right(seen.value):
        return Cause("reasoning", "wrong guess", f"the scene gives {seen.value}, which is right")
    # The true scene is complete, and a relation that only the detector states is measured there from the boxes.
    stated = tuple(name for name in program.vocabulary.stated if name in matching.truth.relations)
    true = execute(
        replace(program, vocabulary=replace(program.vocabulary, incomplete=(), stated=stated)), matching.truth
    )
    if not (true.trace and seen.trace):
        return Cause("perception", "unknown fact", true.reason or seen.reason or "")
    return first_fault(matching, true.trace, seen.trace)


def _cures(cases: Sequence[Case], matchings: Mapping[Path, Matching], reasoning: Reasoning) -> list[list[Fault]]:
    """Return, for each case, the faults whose repair gives the right answer."""
    scene_with = cache(lambda image, faults: repaired(matchings[image], faults))
    every = {image: tuple(find_faults(matchings[image])) for image in {case.image for case in cases}}

    def working(trials: Sequence[Trial]) -> list[Trial]:
        scenes = [scene_with(cases[i].image, faults) for i, faults in trials]
        answers = reasoning.answers(scenes, [cases[i].question for i, _ in trials])
        return [t for t, answer in zip(trials, answers, strict=True) if cases[t[0]].is_right(answer.value)]

    return needed_faults([every[case.image] for case in cases], working)


def is_lucky(answer: Answer, on_truth: Answer, matching: Matching) -> bool:
    """Whether a right answer on a detected scene was right only by chance."""
    if on_truth.value != answer.value:
        return True
    if not (answer.trace and on_truth.trace) or answer.trace.program != on_truth.trace.program:
        return False
    # It was, if it picked out or counted other objects than the true scene gives, or misread a value.
    picked = [{matching.true_index.get(j) for j in found} for found in selections(answer.trace)]
    if picked != [set(found) for found in selections(on_truth.trace)]:
        return True
    steps = answer.trace.program.steps
    seen: Sequence[Any] = answer.trace.results
    real: Sequence[Any] = on_truth.trace.results
    for here, step in enumerate(steps):
        operation = OPERATIONS[step.operation]
        if step.output is Type.TEXT and seen[here] != real[here]:
            return True
        for i, kind in zip(step.inputs, operation.inputs, strict=False):
            used = kind is Type.OBJECTS and (operation.output is not Type.OBJECTS or step.operation == "unique")
            if used and {matching.true_index.get(j) for j in seen[i]} != set(real[i]):
                return True
    return False


def disagreements(cases: Sequence[Case], answers: Sequence[Answer]) -> list[dict[str, Any]]:
    """Questions whose stored answer is not what their English, or their stored program, gives."""
    found = []
    for case, answer in zip(cases, answers, strict=True):
        question, truth = case.question, case.truth
        by_program = execute(question.program, truth) if question.program and truth else None
        if any(reply and not case.is_right(reply.value) for reply in (answer, by_program)):
            found.append(
                {
                    "question_index": question.index,
                    "image": case.image_name,
                    "question": question.text,
                    "stored_answer": question.answer,
                    "from_text": answer.value or answer.reason,
                    "from_program": by_program and (by_program.value or by_program.reason),
                }
            )
    return found
