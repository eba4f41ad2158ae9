"""What a question asks of a model, and what a model that cannot see would answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from neuro_sym_vqa.evaluation import written_programs
from neuro_sym_vqa.logic.facts import ACROSS, DOWN, POSITION
from neuro_sym_vqa.logic.relations import gist
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.programs.choices import chosen
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.question import QUESTION_TYPES, Question, question_type, tidy
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import ANY
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.words import attributes_of

SIZES = {"under 1% of the picture": 0.01, "1 to 3%": 0.03, "3 to 10%": 0.1, "over 10%": float("inf")}

_PLUMBING = ("scene", "unique", "some", "value", "number")
_RELATIONS = ("relate", "relate_all")
_NAMES = {"exclude": "filter_not", "common": "in_common"}
_BY_ATTRIBUTE = {"query": "query", "query_scene": "query", "same": "same", "uniform": "same"}
_MORE = re.compile(r"\b(more|fewer|less|greater|as many|(same|equal) (number|amount))\b")
_ALIKE = re.compile(r"\b(same|different|differ|alike|match)\b")


def type_of(question: Question, program: Program | None) -> str:
    """Without a program, the stored answer and a few words tell."""
    if (
        program
        and program.is_written
        and (last := written_programs.final_function(program)) in (*QUESTION_TYPES, "measure")
    ):
        return "query_attribute" if last == "measure" else last
    if program or question.answer is None:
        return question_type(program)
    text, answer = tidy(question.text), question.answer
    if answer not in ("yes", "no"):
        return "count" if answer.isdecimal() else "query_attribute"
    if _MORE.search(text):
        return "compare_numbers"
    return "compare_attribute" if _ALIKE.search(text) and not re.search(r"\b(there|any)", text) else "exist"


@lru_cache(maxsize=1 << 14)
def skill(step: Step) -> str:
    """One name for an operation in any world, with the attribute that it is on."""
    if step.operation == "filter" and step.arguments[0] == ANY:
        return f"filter_{next(iter(attributes_of(step.arguments[1])), 'other')}"
    if step.operation in _BY_ATTRIBUTE:
        attribute = POSITION if step.arguments[0] in (ACROSS, DOWN) else step.arguments[0]
        return f"{_BY_ATTRIBUTE[step.operation]}_{attribute}"
    return _NAMES.get(step.operation) or step.function


def operations_in(program: Program) -> set[str]:
    """Return the skills that a program needs, less the steps that only join its parts together."""
    if program.is_written:
        return written_programs.skills_of(program)
    steps = program.steps

    def selection(place: int) -> set[str]:
        """Return the operations that narrow down to this step's set."""
        source = steps[place].source
        return {steps[place].operation} | (set() if source is None else selection(source))

    def is_skill(step: Step) -> bool:
        if step.operation == "exist":  # "Is the cup red?" has this step too, but does not ask whether there is a cup
            return selection(step.inputs[0]).isdisjoint(("unique", "some"))
        if step.operation == "intersect":  # "Is the cup left of the plate?" has this step, but only one condition
            return all(not selection(i).isdisjoint((*_RELATIONS, "same")) for i in step.inputs)
        return step.operation not in _PLUMBING

    return {skill(step) for step in steps if is_skill(step)}


def relations_in(program: Program) -> set[str]:
    if program.is_written:
        return {*map(gist, written_programs.relations_of(program))}
    return {gist(step.arguments[0].removeprefix(REVERSED)) for step in program.steps if step.operation in _RELATIONS}


def size_asked_about(program: Program, truth: SceneGraph, areas: Sequence[float]) -> str | None:
    """Of the largest object that the last step reads, or that the question takes for granted."""
    steps, place = program.steps, len(program.steps) - 1
    chain = [place := steps[place].inputs[0] for _ in steps if steps[place].inputs]
    granted = [i for i in chain if steps[i].operation in ("some", "unique")]
    direct = steps[-1].output is Type.TEXT and steps[-1].operation != "choose"
    if not (chain and (direct or (granted and steps[granted[0]].operation == "some"))):
        return None
    trace, place = execute(program, truth).trace, chain[0] if direct else granted[0]
    found: Any = trace.results[place] if trace and place < len(trace.results) else ()
    objects = found if isinstance(found, tuple) else ()
    return next((name for name, most in SIZES.items() if objects and max(areas[i] for i in objects) < most), None)


def areas_in(scene: SceneGraph) -> list[float]:
    return [box.area for box in boxes_of(scene, (1, 1))]


def blind_answers(questions: Sequence[Question], programs: Sequence[Program | None]) -> list[str | None]:
    """The commonest answer among these questions that end as each does.

    Of lettered options it is the commonest letter. Of two words that a question offers, it is the first in the
    alphabet, since stored programs put the right one first.
    """
    kinds, counts = [], defaultdict[str, Counter[str | None]](Counter)
    for question, program in zip(questions, programs, strict=True):
        place = chosen(question.answer or "", question.choices) if question.choices else None
        if place is not None:
            kinds.append("lettered options")
        elif program and program.is_written:
            kinds.append(written_programs.final_function(program))
        else:
            kinds.append(skill(program.steps[-1]) if program else type_of(question, None))
        counts[kinds[-1]][question.answer if place is None else ascii_lowercase[place]] += 1
    usual = {kind: answers.most_common(1)[0][0] for kind, answers in counts.items()}
    return [
        min(p.steps[-1].arguments) if p and kind == "choose" else usual[kind]
        for kind, p in zip(kinds, programs, strict=True)
    ]


def dropped_step(program: Program, truth: SceneGraph, answer: str) -> Step | None:
    """The step without which the program gives this wrong answer on the true scene."""
    return next((step for step, other in _without_one(program) if execute(other, truth).value == answer), None)


def _without_one(program: Program) -> Iterator[tuple[Step, Program]]:
    """The last steps first, since a slip is likelier near the answer."""
    steps = program.steps
    for place, step in reversed(list(enumerate(steps))):
        if step.operation in ("filter", "exclude", "relate", "relate_all", "same"):
            is_whole = step.source is None or step.operation == "relate_all"
            passed = Step("scene") if is_whole else Step("union", (), step.inputs[:1] * 2)
            yield step, replace(program, steps=(*steps[:place], passed, *steps[place + 1 :]))
