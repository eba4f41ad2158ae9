"""What a question tests: its type, its skills and relations, and the size of its object. Also the blind baseline.

A *skill* is an operation of a program, with the attribute that it acts on, such as "filter_color" or "count".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from neuro_sym_vqa.evaluation import written_programs
from neuro_sym_vqa.logic.facts import HORIZONTAL_POSITION, POSITION, VERTICAL_POSITION
from neuro_sym_vqa.logic.relations import canonical_relation
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.choices import chosen_option
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.question import QUESTION_TYPES, Question, normalise_text, question_type
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import attributes_of

SIZE_BUCKETS = {"under 1% of the picture": 0.01, "1 to 3%": 0.03, "3 to 10%": 0.1, "over 10%": float("inf")}
"""Each bucket's upper limit on the fraction of the picture that an object's box covers."""

_STRUCTURAL_OPERATIONS = ("scene", "unique", "some", "value", "number")
_RELATION_OPERATIONS = ("relate", "relate_all")
_SKILL_BY_OPERATION = {"exclude": "filter_not", "common": "in_common"}
_SKILL_PREFIX_BY_OPERATION = {"query": "query", "query_scene": "query", "same": "same", "uniform": "same"}
_COMPARES_NUMBERS = re.compile(r"\b(more|fewer|less|greater|as many|(same|equal) (number|amount))\b")
_COMPARES_ATTRIBUTES = re.compile(r"\b(same|different|differ|alike|match)\b")


def infer_question_type(question: Question, program: Program | None) -> str:
    """Return a question's type from its program or, without one, from its stored answer and a few keywords."""
    if program and program.is_written:
        function = written_programs.final_function(program)
        if function == "measure":
            return "query_attribute"
        if function in QUESTION_TYPES:
            return function
    if program or question.answer is None:
        return question_type(program)
    if question.answer not in ("yes", "no"):
        return "count" if question.answer.isdecimal() else "query_attribute"
    text = normalise_text(question.text)
    if _COMPARES_NUMBERS.search(text):
        return "compare_numbers"
    if _COMPARES_ATTRIBUTES.search(text) and not re.search(r"\b(there|any)", text):
        return "compare_attribute"
    return "exist"


@lru_cache(maxsize=1 << 14)
def skill_of_step(step: Step) -> str:
    """Return the skill that a step needs, under a name that is the same in every data set."""
    if step.operation == "filter" and step.arguments[0] == ANY_ATTRIBUTE:
        attribute = next(iter(attributes_of(step.arguments[1])), "other")
        return f"filter_{attribute}"
    if step.operation in _SKILL_PREFIX_BY_OPERATION:
        attribute = POSITION if step.arguments[0] in (HORIZONTAL_POSITION, VERTICAL_POSITION) else step.arguments[0]
        return f"{_SKILL_PREFIX_BY_OPERATION[step.operation]}_{attribute}"
    return _SKILL_BY_OPERATION.get(step.operation) or step.function


def skills_of_program(program: Program) -> set[str]:
    """Return the skills that a program needs. Steps that only join its parts together are not skills."""
    if program.is_written:
        return written_programs.skills_of(program)
    steps = program.steps

    def selecting_operations(index: int) -> set[str]:
        """Return the operations that narrow the scene down to this step's objects."""
        source = steps[index].source
        return {steps[index].operation} | (set() if source is None else selecting_operations(source))

    def is_skill(step: Step) -> bool:
        if step.operation == "exist":  # "Is the cup red?" has this step too, but does not ask whether there is a cup.
            return selecting_operations(step.inputs[0]).isdisjoint(("unique", "some"))
        if step.operation == "intersect":  # "Is the cup left of the plate?" has this step, but only one condition.
            return all(not selecting_operations(i).isdisjoint((*_RELATION_OPERATIONS, "same")) for i in step.inputs)
        return step.operation not in _STRUCTURAL_OPERATIONS

    return {skill_of_step(step) for step in steps if is_skill(step)}


def relations_of_program(program: Program) -> set[str]:
    """Return the relations that a program follows, each by its plainest word: "on" for "sitting on top of"."""
    if program.is_written:
        return {*map(canonical_relation, written_programs.relations_of(program))}
    relation_steps = (step for step in program.steps if step.operation in _RELATION_OPERATIONS)
    return {canonical_relation(step.arguments[0].removeprefix(REVERSED)) for step in relation_steps}


def size_bucket(program: Program, truth: SceneGraph, areas: Sequence[float]) -> str | None:
    """Return the size bucket of the largest object that a question asks about, or None if it has no such object.

    `areas` is what `area_fractions` gives for the true scene.
    """
    index = _subject_step(program)
    if index is None:
        return None
    trace = execute(program, truth).trace
    objects: Any = trace.results[index] if trace and index < len(trace.results) else ()
    if not (isinstance(objects, tuple) and objects):
        return None
    largest = max(areas[i] for i in objects)
    return next((name for name, limit in SIZE_BUCKETS.items() if largest < limit), None)


def _subject_step(program: Program) -> int | None:
    """Return the index of the step whose objects the last step reads, or else that the question takes for granted."""
    steps = program.steps
    last_step = step = steps[-1]
    if last_step.inputs and last_step.output is Type.TEXT and last_step.operation != "choose":
        return last_step.inputs[0]
    while step.inputs:
        index = step.inputs[0]
        step = steps[index]
        if step.operation in ("some", "unique"):
            return index if step.operation == "some" else None
    return None


def area_fractions(scene: SceneGraph) -> list[float]:
    """Return the fraction of the picture that each object's box covers."""
    return [box.area for box in boxes_of(scene, (1, 1))]


def prior_answers(questions: Sequence[Question], programs: Sequence[Program | None]) -> list[str | None]:
    """Return a blind guess for each question: the commonest answer among those whose programs end in the same skill.

    For lettered options it is the commonest letter. For a question that offers two words, it is the first in the
    alphabet, since stored programs put the right one first.
    """
    kinds = []
    answer_counts = defaultdict[str, Counter[str | None]](Counter)
    for question, program in zip(questions, programs, strict=True):
        option = chosen_option(question.answer or "", question.choices) if question.choices else None
        if option is not None:
            kind = "lettered options"
        elif not program:
            kind = infer_question_type(question, None)
        elif program.is_written:
            kind = written_programs.final_function(program)
        else:
            kind = skill_of_step(program.steps[-1])
        kinds.append(kind)
        answer_counts[kind][question.answer if option is None else ascii_lowercase[option]] += 1
    commonest = {kind: counts.most_common(1)[0][0] for kind, counts in answer_counts.items()}
    return [
        min(program.steps[-1].arguments) if program and kind == "choose" else commonest[kind]
        for kind, program in zip(kinds, programs, strict=True)
    ]


def find_dropped_step(program: Program, truth: SceneGraph, answer: str) -> Step | None:
    """Return a step without which the program gives this wrong answer on the true scene, if there is one."""
    return next((step for step, ablated in _ablations(program) if execute(ablated, truth).value == answer), None)


def _ablations(program: Program) -> Iterator[tuple[Step, Program]]:
    """Yield each step that narrows down the objects, with the program in which it lets them all through.

    The last steps come first, since a slip is likelier near the answer.
    """
    steps = program.steps
    for index, step in reversed(list(enumerate(steps))):
        if step.operation in ("filter", "exclude", "relate", "relate_all", "same"):
            selects_from_scene = step.source is None or step.operation == "relate_all"
            # The union of a set with itself passes it on unchanged, and keeps the other steps' indices valid.
            identity = Step("scene") if selects_from_scene else Step("union", (), step.inputs[:1] * 2)
            yield step, replace(program, steps=(*steps[:index], identity, *steps[index + 1 :]))
