"""`explain`, which turns a trace into lines for people to read: each step in English, with its result."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.results import format_answer
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.logic.verbalizer import in_english
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.step_descriptions import describe_action
from neuro_sym_vqa.scene.graph import SceneGraph

_MAX_NAMED_OBJECTS = 3  # The objects of a larger set are listed by number only.


class ExplainedStep(NamedTuple):
    """One line of an explanation. Its fields are the keys of a step in `ask --json`."""

    step: str
    """The step as code."""
    result: str
    """Its result as text, or "fails"."""
    objects: tuple[int, ...] | None
    """The objects that the step selected or counted, or None if it does neither."""
    says: str
    """The step in English."""
    counts: bool = False
    """Whether `objects` are those that it counted."""


def explain(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None = None) -> list[ExplainedStep]:
    """Return a line for each step that ran, for the one that failed if any did, and for any counterexamples.

    `numbers` has the number to show for each of the scene's objects. By default that is its index.
    """
    explain_program = _explain_parts if trace.program.is_written else _explain_steps
    lines = explain_program(trace, scene, numbers)
    if trace.counterexamples:
        text = _list_objects(trace.counterexamples, scene, numbers)
        objects = _renumber(trace.counterexamples, numbers)
        lines.append(ExplainedStep("counterexamples", text, objects, "these are the counterexamples"))
    return lines


def _explain_parts(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None) -> list[ExplainedStep]:
    """Return a line for each part of a written program that uses no variable, and then one for the whole."""
    whole = str(trace.program)
    results: dict[str, Any] = {}
    for code, result in trace.parts:
        is_bare_generator = code.startswith("(") and not isinstance(result, tuple)  # The call around it says more.
        if code != whole and not is_bare_generator:
            results[code] = result
    results[whole] = trace.results[0] if trace.results else None

    lines = []
    for code, result in results.items():
        objects: tuple[int, ...] | None
        if isinstance(result, tuple):
            objects = result
            text = _list_objects(result, scene, numbers)
        else:
            objects = trace.subjects if code == whole and trace.subjects else None
            text = "fails" if result is None else format_answer(result)
        lines.append(
            ExplainedStep(code, text, objects and _renumber(objects, numbers), in_english(parse_expression(code)))
        )
    return lines


def _explain_steps(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None) -> list[ExplainedStep]:
    """Return a line for each step up to the one that failed. Taking the whole scene is not worth a line."""
    results: list[Any] = [*trace.results, None]
    lines = []
    for index, (step, result) in enumerate(zip(trace.program.steps, results, strict=False)):
        if step.operation == "scene":
            continue
        is_count = step.operation == "count"
        objects = None
        if result is None:
            text = "fails"
        elif step.output is Type.OBJECTS:
            text = _list_objects(result, scene, numbers)
            objects = _renumber(result, numbers)
        else:
            text = format_answer(result)
            if is_count:
                objects = _renumber(results[step.inputs[0]], numbers)
        lines.append(ExplainedStep(f"#{index} {step}", text, objects, describe_action(trace.program, index), is_count))
    return lines


def _renumber(objects: Sequence[int], numbers: Sequence[int] | None) -> tuple[int, ...]:
    return tuple(numbers[i] if numbers else i for i in objects)


def _list_objects(objects: Sequence[int], scene: SceneGraph, numbers: Sequence[int] | None) -> str:
    """Return a set of objects as text, such as "0 cup, 3 plate" or "nothing"."""
    labels = [*map(str, _renumber(objects, numbers))]
    if len(objects) <= _MAX_NAMED_OBJECTS:
        labels = [f"{label} {scene.objects[i].name}" for label, i in zip(labels, objects, strict=True)]
    return ", ".join(labels) or "nothing"
