"""Running a program with the evaluator, and turning what it gives for one scene into an answer."""

import ast
import threading
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from neuro_sym_vqa.logic.frames import Failure, Frame, Run
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.printer import write
from neuro_sym_vqa.logic.reader import read
from neuro_sym_vqa.logic.results import Results
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.unknown_facts import explain_gaps
from neuro_sym_vqa.logic.values import Items, JoinTooLarge, Type, Value, high, low
from neuro_sym_vqa.programs.answer import Answer, Trace, noted, with_objects
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.step_descriptions import describe
from neuro_sym_vqa.programs.translation import INPUTS, StepCompiler, step_compiler
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary

MEASURED = "was measured from the boxes"
NOT_A_LABEL = "is not among the labels that are known"

_RECENT = 4
_MOST_STEPS = 1024  # whose results are kept for one scene
_KEEP_COUNTEREXAMPLES = ("and", "number")  # After any other step, only what that one asserts counts.
_OBJECTS, _OBJECT, _TEXT = Type.OBJECTS, Type.OBJECT, Type.TEXT  # An enum is slow to look a member up in.


class _Tables(threading.local):
    """The tables of the last few scenes, since a scene is usually asked several questions in a row."""

    def __init__(self) -> None:
        self.recent: list[SceneTable] = []

    def of(self, scene: SceneGraph, vocabulary: Vocabulary) -> SceneTable:
        for table in self.recent:
            if table.scene is scene and table.vocabulary is vocabulary:
                return table
        self.recent = [SceneTable(scene, vocabulary), *self.recent[: _RECENT - 1]]
        return self.recent[0]


table_of = _Tables().of


_Result = tuple[Type, Any, object, object]
"""A step's type and value on one scene, that value as a trace shows it, and a key that only equal results share."""


def _value_of(step: Step, inputs: Sequence[tuple[Any, ...]], run: Run, compiled: StepCompiler) -> tuple[Type, Any]:
    """Return a step's type and value for all the scenes of the run's table. Each input begins with its own two."""
    frame, types = Frame(run), []
    for variable, own in zip(INPUTS, inputs, strict=False):
        frame.variables[variable] = own[1]
        types.append(own[0])
    code, unlabelled, _ = compiled[step.operation, step.arguments, tuple(types)]
    run.unlabelled += unlabelled
    return code.type, code.run(frame)


def evaluate(program: Program, table: Table) -> Results:
    """Return the program's value for each of a table's scenes. Raises `JoinTooLarge`."""
    run, results, compiled = Run(table), list[tuple[Type, Value]](), step_compiler(table.vocabulary)
    with np.errstate(all="ignore"):  # unknown numbers are infinite, and a failed scene may divide by zero
        for step in program.steps:
            if step.operation not in _KEEP_COUNTEREXAMPLES:
                run.counterexamples.clear()
            results.append(_value_of(step, [results[i] for i in step.inputs], run, compiled))
    return Results(run, *results[-1])


def _run_on_a_scene(program: Program, table: SceneTable, run: Run) -> list[_Result]:
    """Return the results of the steps, up to one that has none.

    A scene's questions, and the variants of one question that are tried, share about half of their steps. So the table
    keeps the result of each step that left no note in the run, under the step and the values of its inputs.
    """
    compiled, kept = step_compiler(table.vocabulary), {} if program.is_written else table.steps
    results: list[_Result] = []
    for step in program.steps:
        if run.counterexamples and step.operation not in _KEEP_COUNTEREXAMPLES:
            run.counterexamples.clear()
        key: tuple[object, ...] = step[:2]
        inputs = []
        for i in step.inputs:
            inputs.append(results[i])
            key += results[i][3:]
        if not (result := kept.get(key)):
            kind, value = _value_of(step, inputs, run, compiled)
            if run.failures or run.undecided or (kind is _TEXT and value[0] == NOTHING):
                break
            if kind is _OBJECTS and value.sure is None and table.many is None:  # as most results are
                rows = value.values.tolist()
                result = kind, value, tuple(sorted(rows)), tuple(rows)
            else:
                result = kind, value, _shown(kind, value, table), value.item() if kind is _OBJECT else key
            if not (run.gaps or run.measured or run.counterexamples) and len(kept) < _MOST_STEPS:
                kept[key] = result
        results.append(result)
    return results


def execute(program: Program, scene: SceneGraph) -> Answer:
    """Return the program's answer with a trace of its steps, or the reason why the scene gives none."""
    return with_objects(answer_on(program, table_of(scene, program.vocabulary_for(scene))), scene)


def answer_on(program: Program, table: SceneTable) -> Answer:
    try:
        with np.errstate(all="ignore"):
            results = _run_on_a_scene(program, table, run := Run(table))
    except JoinTooLarge as error:
        return Answer(None, str(error))
    if len(results) < len(program.steps):
        return _declined(_trace(program, results, run), table, run)
    kind, value, _, _ = results[-1]
    if (said := Results(run, kind, value).only_answer()) is None:
        return Answer(None, explain_gaps(run.gaps, table))
    trace = _trace(program, results, run)
    if program.is_written:
        if isinstance(value, Items) and value.subjects is not None:
            subjects = tuple(value.subjects.tolist())
        else:
            witnesses = _singles(run.witnesses, table) if said == "yes" else ()
            subjects = witnesses or _described(trace)
        trace = trace._replace(subjects=subjects)
    if said == "no" and run.counterexamples:
        trace = trace._replace(counterexamples=_singles(run.counterexamples, table))
    return Answer(said, note=_note(program, run, table), trace=trace)


def _singles(rows: Sequence[np.ndarray], table: SceneTable) -> tuple[int, ...]:
    """Return each of these rows once, without those of crowds."""
    return tuple(sorted({i for own in rows for i in own.tolist() if i < len(table.scene.objects)}))


def _described(trace: Trace) -> tuple[int, ...]:
    """Return the objects that a written program counts, or reads an attribute of."""
    match read(str(trace.program)):
        case ast.Call(func=ast.Name(id="count" | "len"), args=[part]) | ast.Attribute(value=part):
            found = dict(trace.parts).get(write(part))
            return found if isinstance(found, tuple) else ()
    return ()


def _trace(program: Program, results: Sequence[_Result], run: Run) -> Trace:
    parts = tuple([(text, _shown(*part, run.table)) for text, part in run.parts.items()]) if run.parts else ()
    return Trace(program, tuple([own[2] for own in results]), parts, (), (), tuple(run.measured))


def _shown(kind: Type, value: Any, table: Any) -> object:
    """Return one scene's value as plain Python. Objects are a tuple of their indices in the scene."""
    if kind is _OBJECTS or kind is _OBJECT:
        rows = value if not kind.is_list else value.values if value.sure is None else value.values[value.sure]
        found = sorted(rows.tolist())
        return tuple(found[: bisect_left(found, len(table.scene.objects))])  # crowds and stand-ins come after
    if kind is _TEXT:
        return "unknown" if value[0] == UNKNOWN else table.labels.text(value[0])
    if kind.is_list:
        return Results(Run(table), kind, value).only_answer() or "unknown"
    least, most = low(value).item(), high(value).item()
    if least != most:
        return "unknown" if kind is Type.TRUTH or least == -np.inf else f"{least:g} or more"
    return int(least) if kind is Type.NUMBER and least.is_integer() else least


def _note(program: Program, run: Run, table: SceneTable) -> str | None:
    notes = [f'"{relation}" {MEASURED}' for relation in run.measured]
    if program.is_written:  # the parser has a note of its own
        notes += [f'"{noun}" {NOT_A_LABEL}' for noun in run.unlabelled]
    if table.scene.crowds:
        notes.append(
            f"the steps leave out a crowd ({', '.join(dict.fromkeys(own.name for own in table.scene.crowds))})"
        )
    return "; ".join(notes) or None


def _declined(trace: Trace, table: SceneTable, run: Run) -> Answer:
    if run.undecided and not run.failures:
        # Without a trace, nothing takes this for a description that could be repaired.
        return Answer(None, explain_gaps(run.gaps, table))
    answer = unanswered(trace, run.failures[0] if run.failures else None)
    return noted(answer, _note(trace.program, run, table))


def unanswered(trace: Trace, failure: Failure | None = None) -> Answer:
    """Return the answer for a trace that ends before the step that failed."""
    program, results = trace[:2]
    step = program.steps[len(results)]
    if failure and failure.what not in ("things", "values"):
        return Answer(None, f"`{failure.source}` has no value, since {failure.what}", trace=trace)
    if step.operation == "exactly":
        found = len(list[Any](results)[step.inputs[0]])
        things = "nothing matches" if not found else "1 thing matches" if found == 1 else f"{found} things match"
        return Answer(None, f'{things} "{describe(program, len(results))}"', trace=trace)
    what = "choices" if step.operation == "choose" else failure and failure.what
    matching = f"{failure.found} {what} match" if failure and failure.found else "nothing matches"
    if program.is_written:
        return Answer(None, f"{matching} `{failure.source if failure else program}`", trace=trace)
    empty = (i for i in step.inputs if results[i] == ())
    failed = len(results) if step.operation == "unique" else next(empty, len(results))
    return Answer(None, f'{matching} "{describe(program, failed)}"', trace=trace)


def _as_value(result: object, table: Table) -> tuple[Type, Value]:
    """Return a result of a trace as the evaluator has it."""
    if isinstance(result, tuple):
        return Type.OBJECTS, Items(1, np.zeros(len(result), np.intp), np.array(result, np.intp))
    if isinstance(result, str):
        return Type.TEXT, table.labels.column([(result,)])
    return (Type.TRUTH, np.array([result])) if isinstance(result, bool) else (Type.NUMBER, np.array([result], float))


def run_step(step: Step, inputs: Sequence[object], table: SceneTable) -> Any:
    """Return one step's result from those of its inputs, all as a trace has them. It must have no premise."""
    given = [_as_value(result, table) for result in inputs]
    with np.errstate(all="ignore"):
        return _shown(*_value_of(step, given, Run(table), step_compiler(table.vocabulary)), table)
