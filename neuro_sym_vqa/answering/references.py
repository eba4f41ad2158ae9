"""Referring expressions that fit several objects: whether that changes the answer, and which object was meant."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute, execute_on_table
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.step_descriptions import describe_result
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import RELATIONS


def referent_steps(program: Program) -> list[int]:
    """Return the indices of the steps that stand for one object, but with partial labels accept several."""
    if not program.vocabulary.partial_objects:
        return []
    queries = (i for i, step in enumerate(program.steps) if step.operation == "query" and step.arguments != (NAME,))
    return [*program.referents, *queries]


def unclear_reference(answer: Answer, table: SceneTable) -> str | None:
    """Return why the answer is only a guess, if "the cup" fits several objects and one of them gives another."""
    if not (answer.value and answer.trace):
        return None
    program = answer.trace.program
    results: Sequence[Any] = answer.trace.results
    for index in referent_steps(program):
        described = program.steps[index].inputs[0]
        count = len(results[described])
        variants = (_with_nth_object(program, index, rank) for rank in range(1, count + 1))
        if count > 1 and any(
            execute_on_table(variant, table).value not in (None, answer.value) for variant in variants
        ):
            return f'{count} things match "{describe_result(program, described)}", and they give different answers'
    return None


def with_step_inserted(
    program: Program, index: int, operation: str, *arguments: str, anchors: int | None = None
) -> Program:
    """Return the program with a new step inserted between the step at `index` and that step's input.

    `anchors` is the index of a second input for the new step, if it takes one.
    """
    step = program.steps[index]
    inserted = Step(operation, arguments, step.inputs if anchors is None else (*step.inputs, anchors))
    renumbered = (
        later._replace(inputs=tuple(i + 1 if i >= index else i for i in later.inputs))
        for later in program.steps[index + 1 :]
    )
    steps = *program.steps[:index], inserted, step._replace(inputs=(index,)), *renumbered
    return Program(steps, program.vocabulary)


def _with_nth_object(program: Program, index: int, rank: int) -> Program:
    """Return the program in which the step at `index` gets only one of its objects. Rank 1 is the leftmost."""
    return with_step_inserted(program, index, "extreme", "left", str(rank), "1")


def resolve_loose_reference(answer: Answer, scene: SceneGraph) -> Answer | None:
    """Return a likely answer in place of one that failed because a description fitted several objects, or None."""
    if answer.trace is None:
        return None
    program = answer.trace.program
    failed = len(answer.trace.results)
    step = program.steps[failed]
    matches = answer.trace.results[step.inputs[0]] if step.operation in ("unique", "query") else None
    if not isinstance(matches, tuple) or not matches:
        return None
    if step.operation == "query":
        return _majority_value(program, failed, matches, scene)
    return _unanimous_answer(program, failed, len(matches), scene) or _nearest_answer(program, failed, scene)


def _majority_value(program: Program, failed: int, matches: tuple[int, ...], scene: SceneGraph) -> Answer | None:
    """Answer a final query by the majority, since "What shape are the large things?" may overlook an exception."""
    step = program.steps[failed]
    counts = Counter(value for i in matches for value in scene.objects[i].values(step.arguments[0]))
    value, count = counts.most_common(1)[0] if counts else ("", 0)
    if failed != len(program.steps) - 1 or 2 * count <= len(matches):
        return None
    steps = *program.steps[:failed], step._replace(operation="commonest"), step._replace(inputs=(failed,))
    guess = execute(replace(program, steps=steps), scene)
    return replace(guess, note=f"most are {value}") if guess.value else None


def _unanimous_answer(program: Program, failed: int, match_count: int, scene: SceneGraph) -> Answer | None:
    """Return the answer that every matching object gives, if they all give the same."""
    answers = [execute(_with_nth_object(program, failed, rank), scene) for rank in range(1, match_count + 1)]
    if answers[0].value and len({answer.value for answer in answers}) == 1:
        return replace(answers[0], note="each gives this guess")
    return None


def _nearest_answer(program: Program, failed: int, scene: SceneGraph) -> Answer | None:
    """Answer with the nearest match: in everyday speech, "the cube behind the ball" is the one just behind it."""
    relation = _first_spatial_relation(program, program.steps[failed].inputs[0])
    if relation is None:
        return None
    nearest = with_step_inserted(program, failed, "directly", *relation.arguments, "1", anchors=relation.inputs[-1])
    guess = execute(nearest, scene)
    if guess.value:
        return replace(guess, note="the guess takes the nearest")
    if guess.trace and len(guess.trace.results) > failed + 1:  # A later description may be loose too.
        later = resolve_loose_reference(guess, scene)
        return later and replace(later, note=f"the guess takes the nearest; {later.note}")
    return None


def _first_spatial_relation(program: Program, index: int) -> Step | None:
    """Return the first step with a spatial relation in the description that ends at `index`, or None."""
    step = program.steps[index]
    if step.operation in ("relate", "relate_all") and step.arguments[0] in RELATIONS:
        return step
    inputs = step.inputs if step.operation in ("filter", "intersect") else ()
    return next(filter(None, (_first_spatial_relation(program, i) for i in inputs)), None)
