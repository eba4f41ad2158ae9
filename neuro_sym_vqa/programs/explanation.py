"""A program's steps and what each selected, for people to read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from neuro_sym_vqa.logic.reader import read
from neuro_sym_vqa.logic.results import as_answer
from neuro_sym_vqa.logic.values import Type
from neuro_sym_vqa.logic.verbalizer import in_english
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.step_descriptions import say
from neuro_sym_vqa.scene.graph import SceneGraph

_NAMED = 3  # larger sets are given by number only


class ExplainedStep(NamedTuple):
    step: str
    result: str
    objects: tuple[int, ...] | None
    """The objects that the step selected, if it selects any."""
    says: str
    """The step in English."""
    counts: bool = False
    """Its objects are those that it counted."""


def explain(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None = None) -> list[ExplainedStep]:
    """The steps that ran, and the one that failed if there is one. `numbers` renumbers the objects."""
    lines = _parts(trace, scene, numbers) if trace.program.is_written else _steps(trace, scene, numbers)
    if found := trace.counterexamples:
        text, says = _listed(found, scene, numbers), "these are the counterexamples"
        lines.append(ExplainedStep("counterexamples", text, _numbered(found, numbers), says))
    return lines


def _parts(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None) -> list[ExplainedStep]:
    """Return the parts of a written program that use no variable, and then the whole."""
    whole = str(trace.program)
    results: dict[str, Any] = {text: result for text, result in trace.parts if text != whole}
    results = {text: result for text, result in results.items() if isinstance(result, tuple) or text[0] != "("}
    results[whole], lines = trace.results[0] if trace.results else None, []
    for text, result in results.items():
        objects: tuple[int, ...] | None
        if isinstance(result, tuple):
            objects, shown = result, _listed(result, scene, numbers)
        else:
            objects = (trace.subjects or None) if text == whole else None
            shown = "fails" if result is None else as_answer(result)
        lines.append(ExplainedStep(text, shown, objects and _numbered(objects, numbers), in_english(read(text))))
    return lines


def _steps(trace: Trace, scene: SceneGraph, numbers: Sequence[int] | None) -> list[ExplainedStep]:
    lines = []
    for i, step in enumerate(trace.program.steps[: len(trace.results) + 1]):
        if step.operation == "scene":  # it chooses nothing
            continue
        kind, objects = step.output, None
        result: Any = trace.results[i] if i < len(trace.results) else None
        if result is None:
            text = "fails"
        elif kind is Type.OBJECTS:
            objects, text = _numbered(result, numbers), _listed(result, scene, numbers)
        else:
            counted: Any = trace.results[step.inputs[0]] if step.operation == "count" else None
            objects, text = None if counted is None else _numbered(counted, numbers), as_answer(result)
        lines.append(ExplainedStep(f"#{i} {step}", text, objects, say(trace.program, i), step.operation == "count"))
    return lines


def _numbered(objects: Sequence[int], numbers: Sequence[int] | None) -> tuple[int, ...]:
    return tuple(numbers[i] if numbers else i for i in objects)


def _listed(objects: Sequence[int], scene: SceneGraph, numbers: Sequence[int] | None) -> str:
    names = (f" {scene.objects[i].name}" * (len(objects) <= _NAMED) for i in objects)
    return ", ".join(f"{n}{name}" for n, name in zip(_numbered(objects, numbers), names, strict=True)) or "nothing"
