"""What people mean when their description fits several objects."""

from collections import Counter
from dataclasses import replace
from typing import Any

from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import answer_on, execute
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.step_descriptions import describe
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import RELATIONS


def referents(program: Program) -> list[int]:
    """Return the steps that read one object, though with partial labels they can be given several."""
    if not program.vocabulary.partial_objects:
        return []
    steps = enumerate(program.steps)
    return [*program.referents, *(i for i, step in steps if step.operation == "query" and step.arguments != (NAME,))]


def unclear_reference(answer: Answer, table: SceneTable) -> str | None:
    """Return why the answer is only a guess, if "the cup" fits several objects and one of them gives another."""
    if not (answer.value and answer.trace):
        return None
    program, results = answer.trace.program, list[Any](answer.trace.results)
    for at in referents(program):
        described = program.steps[at].inputs[0]
        count = len(results[described])
        each = (with_input_through(program, at, "extreme", "left", str(place + 1), "1") for place in range(count))
        if count > 1 and any(answer_on(own, table).value not in (None, answer.value) for own in each):
            return f'{count} things match "{describe(program, described)}", and they give different answers'
    return None


def with_input_through(
    program: Program, at: int, operation: str, *arguments: str, anchors: int | None = None
) -> Program:
    """Return the program with a further step, through which the one at `at` gets its objects."""
    step = program.steps[at]
    rest = (own._replace(inputs=tuple(i + (i >= at) for i in own.inputs)) for own in program.steps[at + 1 :])
    further = Step(operation, arguments, step.inputs if anchors is None else (*step.inputs, anchors))
    steps = *program.steps[:at], further, step._replace(inputs=(at,)), *rest
    return Program(steps, program.vocabulary)


def loosely(answer: Answer, scene: SceneGraph) -> Answer | None:
    """An answer in place of one that failed because "the ..." fitted several objects, if there is one."""
    if answer.trace is None:
        return None
    program, results = answer.trace[:2]
    step = program.steps[len(results)]
    candidates = results[step.inputs[0]] if step.operation in ("unique", "query") else None
    if not isinstance(candidates, tuple) or not candidates:
        return None
    if step.operation == "query":
        return _by_majority(answer, program, len(results), candidates, scene)
    return _one_of(answer, program, len(results), candidates, scene)


def _by_majority(
    answer: Answer, program: Program, failed: int, group: tuple[int, ...], scene: SceneGraph
) -> Answer | None:
    """ "What shape are the large things?" may overlook an exception."""
    step = program.steps[failed]
    tally = Counter(value for i in group for value in scene.objects[i].values(step.arguments[0]))
    value, count = tally.most_common(1)[0] if tally else ("", 0)
    if failed != len(program.steps) - 1 or 2 * count <= len(group):
        return None
    most = step._replace(operation="commonest"), step._replace(inputs=(failed,))
    guess = execute(replace(program, steps=(*program.steps[:failed], *most)), scene)
    return replace(guess, note=f"most are {value}") if guess.value else None


def _one_of(
    answer: Answer, program: Program, failed: int, candidates: tuple[int, ...], scene: SceneGraph
) -> Answer | None:
    step = program.steps[failed]
    each = [
        execute(with_input_through(program, failed, "extreme", "left", str(place), "1"), scene)
        for place in range(1, len(candidates) + 1)
    ]
    if each[0].value and len({other.value for other in each}) == 1:
        return replace(each[0], note="each gives this guess")
    source = _relation(program, step.inputs[0])
    if source is None:
        return None
    # "The cube behind the ball" is, in everyday speech, the one just behind it.
    guess = execute(
        with_input_through(program, failed, "directly", *source.arguments, "1", anchors=source.inputs[-1]), scene
    )
    if not guess.value and guess.trace and len(guess.trace.results) > failed + 1:
        later = loosely(guess, scene)  # a later description is loose too
        if later is None:
            return None
        return replace(later, note=f"the guess takes the nearest; {later.note}")
    return replace(guess, note="the guess takes the nearest") if guess.value else None


def _relation(program: Program, at: int) -> Step | None:
    """The first spatial relation that the description at `at` has."""
    step = program.steps[at]
    if step.operation in ("relate", "relate_all") and step.arguments[0] in RELATIONS:
        return step
    inputs = step.inputs if step.operation in ("filter", "intersect") else ()
    return next((found for i in inputs if (found := _relation(program, i))), None)
