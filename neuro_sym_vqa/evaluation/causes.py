"""Error attribution: one cause for each wrong answer, and which right answers were lucky.

An error is blamed on perception if the same reasoner is right on the true scene. The detected scene is then repaired
fault by fault (`faults`) or, for a photograph, the program's steps are traced (`first_fault`). Errors that remain on
the true scene go to `true_scene_causes`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from neuro_sym_vqa.backends.loaded_reasoner import LoadedReasoner
from neuro_sym_vqa.defaults import RULES
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.faults import Fault, RepairTrial, find_faults, minimal_faults, repair_scene
from neuro_sym_vqa.evaluation.first_fault import find_first_fault
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.evaluation.results import Cause
from neuro_sym_vqa.evaluation.true_scene_causes import cause_on_true_scene
from neuro_sym_vqa.evaluation.written_programs import final_selections
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.operations import OPERATIONS

_REPAIR_BATCH_SIZE = 500  # Questions whose scenes are repaired together. The limit bounds memory.


def find_causes(
    cases: Sequence[Case],
    answers: Sequence[Answer],
    marks: np.ndarray,
    lenient_marks: np.ndarray,
    answers_on_truth: Mapping[int, Answer],
    matchings: Mapping[Path, Matching],
    reasoning: LoadedReasoner,
) -> tuple[dict[int, Cause], dict[int, list[Fault]]]:
    """Return the cause of each answer that earns nothing, and the detection faults behind each perception error.

    Both are keyed by the index in `cases`. So is `answers_on_truth`, the same reasoner's answers on the true scenes.
    """
    causes: dict[int, Cause] = {}
    faults: dict[int, list[Fault]] = {}
    to_repair = []
    for i in np.flatnonzero(marks == 0).tolist():
        case, answer = cases[i], answers[i]
        answer_on_truth = answers_on_truth.get(i, answer)
        if lenient_marks[i]:
            causes[i] = Cause("language", "another word", "the lenient score takes it")
        elif reasoning.is_external or answer.missing:
            causes[i] = Cause("unknown", "wrong answer" if answer.value else "no answer", answer.reason or "")
        elif not (reasoning.needs_scene and case.is_right(answer_on_truth.value)):
            causes[i] = cause_on_true_scene(case, answer_on_truth)
        elif not matchings[case.image].has_free_names:
            to_repair.append(i)
        else:
            diagnosis = _diagnose_on_photograph(case, answer, matchings[case.image])
            if isinstance(diagnosis, Fault):
                faults[i] = [diagnosis]
            else:
                causes[i] = diagnosis
    for start in range(0, len(to_repair), _REPAIR_BATCH_SIZE):
        rows = to_repair[start : start + _REPAIR_BATCH_SIZE]
        faults.update(zip(rows, _faults_to_repair([cases[i] for i in rows], matchings, reasoning), strict=True))
    for i, blamed_faults in faults.items():
        causes[i] = _perception_cause(blamed_faults)
    return causes, faults


def _perception_cause(faults: Sequence[Fault]) -> Cause:
    """Return the cause that sums up the faults. If no repair helped, only the objects' positions can be to blame."""
    if not faults:
        return Cause("perception", "imprecise positions", "right only with the exact true scene")
    name = faults[0].name if len(faults) == 1 else "several faults"
    return Cause("perception", name, "; ".join(fault.detail for fault in faults))


def _diagnose_on_photograph(case: Case, answer: Answer, matching: Matching) -> Fault | Cause:
    """Return the detection fault behind a wrong answer about a photograph, or a cause if no one fault is to blame."""
    if not answer.trace and answer.via and not answer.via.startswith(RULES):
        return Cause("reasoning", "wrong without steps", "the model was asked the whole question")
    if not answer.trace:
        return Cause("perception", "unknown fact", answer.reason or answer.note or "")
    program = answer.trace.program
    on_detected = execute(program, matching.detected)
    if case.is_right(on_detected.value):
        return Cause("reasoning", "wrong guess", f"the scene gives {on_detected.value}, which is right")
    # The true scene is taken as complete. A relation that only the detector states is measured there from the boxes.
    stated = tuple(name for name in program.vocabulary.stated if name in matching.truth.relations)
    complete_vocabulary = replace(program.vocabulary, incomplete=(), stated=stated)
    on_truth = execute(replace(program, vocabulary=complete_vocabulary), matching.truth)
    if not (on_truth.trace and on_detected.trace):
        return Cause("perception", "unknown fact", on_truth.reason or on_detected.reason or "")
    return find_first_fault(matching, on_truth.trace, on_detected.trace)


def _faults_to_repair(
    cases: Sequence[Case], matchings: Mapping[Path, Matching], reasoning: LoadedReasoner
) -> list[list[Fault]]:
    """Return, for each case, the faults whose repair gives the right answer."""
    repaired_scene = cache(lambda image, faults: repair_scene(matchings[image], faults))
    faults_by_image = {image: tuple(find_faults(matchings[image])) for image in {case.image for case in cases}}

    def keep_successful(trials: Sequence[RepairTrial]) -> list[RepairTrial]:
        scenes = [repaired_scene(cases[i].image, faults) for i, faults in trials]
        answers = reasoning.answers(scenes, [cases[i].question for i, _ in trials])
        outcomes = zip(trials, answers, strict=True)
        return [(i, faults) for (i, faults), answer in outcomes if cases[i].is_right(answer.value)]

    return minimal_faults([faults_by_image[case.image] for case in cases], keep_successful)


def is_lucky(answer: Answer, on_truth: Answer, matching: Matching) -> bool:
    """Return whether a right answer on a detected scene was right only by luck.

    It was if the reasoner answers differently on the true scene, or if its steps selected or counted other objects
    than they do there, or misread a value. For example, a missed cube and a false cube cancel out in a count.
    """
    if on_truth.value != answer.value:
        return True
    if not (answer.trace and on_truth.trace) or answer.trace.program != on_truth.trace.program:
        return False

    def true_indices(detected_indices: Sequence[int]) -> set[int | None]:
        return {matching.true_index.get(j) for j in detected_indices}

    if [*map(true_indices, final_selections(answer.trace))] != [*map(set, final_selections(on_truth.trace))]:
        return True
    detected_results: Sequence[Any] = answer.trace.results
    true_results: Sequence[Any] = on_truth.trace.results
    for index, step in enumerate(answer.trace.program.steps):
        operation = OPERATIONS[step.operation]
        if step.output is Type.TEXT and detected_results[index] != true_results[index]:
            return True
        # A set that is only narrowed down further may differ without harm.
        consumes_objects = operation.output is not Type.OBJECTS or step.operation == "unique"
        for i, input_type in zip(step.inputs, operation.inputs, strict=False):
            is_consumed = consumes_objects and input_type is Type.OBJECTS
            if is_consumed and true_indices(detected_results[i]) != set(true_results[i]):
                return True
    return False


def find_disagreements(cases: Sequence[Case], answers: Sequence[Answer]) -> list[dict[str, Any]]:
    """Return the questions whose stored answer differs from what their text or stored program gives on the truth.

    `answers` are those that the questions' texts give.
    """
    disagreements = []
    for case, answer in zip(cases, answers, strict=True):
        question, truth = case.question, case.truth
        by_program = execute(question.program, truth) if question.program and truth else None
        if any(reply and not case.is_right(reply.value) for reply in (answer, by_program)):
            disagreements.append(
                {
                    "question_index": question.index,
                    "image": case.image_name,
                    "question": question.text,
                    "stored_answer": question.answer,
                    "from_text": answer.value or answer.reason,
                    "from_program": by_program and (by_program.value or by_program.reason),
                }
            )
    return disagreements
