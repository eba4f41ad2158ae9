"""The executor, which runs a program's steps with the evaluator and turns the result into an `Answer`.

`execute` answers on one scene, with a trace. `evaluate` gives the bare values for a table of many scenes or samples.
"""

import ast
import threading
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from neuro_sym_vqa.logic.frames import Failure, Frame, RunState
from neuro_sym_vqa.logic.labels import NOTHING, UNKNOWN
from neuro_sym_vqa.logic.printer import format_expression
from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.results import Results
from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.table import Table
from neuro_sym_vqa.logic.unknown_facts import explain_unknown_facts
from neuro_sym_vqa.logic.values import JoinTooLarge, RaggedArray, Type, Value, high, low
from neuro_sym_vqa.programs.answer import Answer, Trace, with_note, with_objects
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.step_descriptions import describe_result
from neuro_sym_vqa.programs.translation import INPUT_VARIABLES, StepCompiler, step_compiler
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.vocabulary import Vocabulary

NOT_A_LABEL = "is not among the labels that are known"
"""The end of the note about a noun that no label fits."""

_CACHED_TABLES = 4
_MAX_CACHED_STEPS = 1024  # for one scene
_KEEP_COUNTEREXAMPLES = ("and", "number")  # After any other step, only that step's own counterexamples count.
_OBJECTS, _OBJECT, _TEXT = Type.OBJECTS, Type.OBJECT, Type.TEXT  # Looking up an enum's member is slow.


class _TableCache(threading.local):
    """Each thread's tables of its last few scenes, since a scene tends to be asked several questions in a row."""

    def __init__(self) -> None:
        self.recent: list[SceneTable] = []

    def get(self, scene: SceneGraph, vocabulary: Vocabulary) -> SceneTable:
        """Return the scene's table, which is reused if this very scene and vocabulary were seen lately."""
        for table in self.recent:
            if table.scene is scene and table.vocabulary is vocabulary:
                return table
        self.recent = [SceneTable(scene, vocabulary), *self.recent[: _CACHED_TABLES - 1]]
        return self.recent[0]


table_of = _TableCache().get

_StepResult = tuple[Type, Any, object, object]
"""A step's result on one scene: its type, its value, that value as a trace shows it, and a key that identifies it.

It is a plain tuple, because making a named one for each step would be slower.
"""


def execute(program: Program, scene: SceneGraph) -> Answer:
    """Run a program on a scene.

    Args:
        program: The program, as `Parser.parse` or `Program.read` gives it.
        scene: The scene. An object counts if its score reaches the scene's threshold.

    Returns:
        The answer, with a trace of the program's steps and no confidence. Its value is None, and `reason` says why, if
        a premise fails, if the value depends on an unknown fact, or if the program joins too many objects.
    """
    table = table_of(scene, program.vocabulary_for(scene))
    return with_objects(execute_on_table(program, table), scene)


def execute_on_table(program: Program, table: SceneTable) -> Answer:
    """Run a program on a scene's table. Unlike `execute`, it leaves `objects` and `counterexamples` in the trace."""
    run = RunState(table)
    try:
        with np.errstate(all="ignore"):
            results = _run_steps(program, table, run)
    except JoinTooLarge as error:
        return Answer(None, str(error))
    if len(results) < len(program.steps):
        return _refusal(_build_trace(program, results, run), table, run)
    kind, value, _, _ = results[-1]
    text = Results(run, kind, value).unchecked_answer()
    if text is None:
        return Answer(None, explain_unknown_facts(run.unknown_facts, table))

    trace = _build_trace(program, results, run)
    if program.is_written:
        if isinstance(value, RaggedArray) and value.subjects is not None:
            subjects = tuple(value.subjects.tolist())
        else:
            witnesses = _distinct_objects(run.witnesses, table) if text == "yes" else ()
            subjects = witnesses or _counted_or_described(trace)
        trace = trace._replace(subjects=subjects)
    if text == "no" and run.counterexamples:
        trace = trace._replace(counterexamples=_distinct_objects(run.counterexamples, table))
    return Answer(text, note=_note(program, run, table), trace=trace)


def evaluate(program: Program, table: Table) -> Results:
    """Return the program's value for each of a table's scenes. Raises `JoinTooLarge`."""
    run = RunState(table)
    compiler = step_compiler(table.vocabulary)
    results: list[tuple[Type, Value]] = []
    with np.errstate(all="ignore"):  # Unknown numbers have infinite bounds, and a failed scene may divide by zero.
        for step in program.steps:
            if step.operation not in _KEEP_COUNTEREXAMPLES:
                run.counterexamples.clear()
            results.append(_evaluate_step(step, [results[i] for i in step.inputs], run, compiler))
    return Results(run, *results[-1])


def run_step(step: Step, inputs: Sequence[object], table: SceneTable) -> Any:
    """Return one step's result from its inputs' results, all as a trace shows them. The step must have no premise."""
    values = [_from_trace_value(result, table) for result in inputs]
    with np.errstate(all="ignore"):
        kind, value = _evaluate_step(step, values, RunState(table), step_compiler(table.vocabulary))
        return _to_trace_value(kind, value, table)


def _evaluate_step(
    step: Step, inputs: Sequence[tuple[Any, ...]], run: RunState, compiler: StepCompiler
) -> tuple[Type, Any]:
    """Return a step's type and value for all the scenes of the run's table. Each input starts with those two."""
    frame = Frame(run)
    types = []
    for variable, result in zip(INPUT_VARIABLES, inputs, strict=False):
        types.append(result[0])
        frame.variables[variable] = result[1]
    code, unlabelled, _ = compiler[step.operation, step.arguments, tuple(types)]
    run.unlabelled += unlabelled
    return code.type, code.run(frame)


def _run_steps(program: Program, table: SceneTable, run: RunState) -> list[_StepResult]:
    """Return the results of the steps on one scene, up to the first that has none.

    About half of the steps recur among a scene's questions, and among the variants of one question that are tried. So
    the table caches each result that recorded nothing in the run, keyed by the step and by its inputs' keys.
    """
    compiler = step_compiler(table.vocabulary)
    cache = {} if program.is_written else table.step_cache
    results: list[_StepResult] = []
    for step in program.steps:
        if run.counterexamples and step.operation not in _KEEP_COUNTEREXAMPLES:
            run.counterexamples.clear()
        key: tuple[object, ...] = step[:2]  # its operation and arguments
        inputs = []
        for i in step.inputs:
            inputs.append(results[i])
            key += results[i][3:]  # that result's own key
        result = cache.get(key)
        if not result:
            kind, value = _evaluate_step(step, inputs, run, compiler)
            if run.failures or run.undecided or (kind is _TEXT and value[0] == NOTHING):
                break
            if kind is _OBJECTS and value.is_certain is None and table.crowd_mask is None:  # the commonest case
                rows = value.values.tolist()
                result = kind, value, tuple(sorted(rows)), tuple(rows)
            else:
                result = kind, value, _to_trace_value(kind, value, table), value.item() if kind is _OBJECT else key
            if not (run.unknown_facts or run.measured or run.counterexamples) and len(cache) < _MAX_CACHED_STEPS:
                cache[key] = result
        results.append(result)
    return results


# Traces


def _build_trace(program: Program, results: Sequence[_StepResult], run: RunState) -> Trace:
    parts = tuple([(text, _to_trace_value(*part, run.table)) for text, part in run.parts.items()]) if run.parts else ()
    trace_values = tuple([result[2] for result in results])
    return Trace(program, trace_values, parts, (), (), tuple(run.measured))


def _to_trace_value(kind: Type, value: Any, table: Any) -> object:
    """Return one scene's value as plain Python. Objects become a sorted tuple of their indices in the scene."""
    if kind is _OBJECTS or kind is _OBJECT:
        if kind is _OBJECTS:
            value = value.values if value.is_certain is None else value.values[value.is_certain]
        rows = sorted(value.tolist())
        return tuple(rows[: bisect_left(rows, len(table.scene.objects))])  # Crowds and placeholders come later.
    if kind is _TEXT:
        return "unknown" if value[0] == UNKNOWN else table.labels.text(value[0])
    if kind.is_list:
        return Results(RunState(table), kind, value).unchecked_answer() or "unknown"
    lower, upper = low(value).item(), high(value).item()
    if lower != upper:
        return "unknown" if kind is Type.TRUTH or lower == -np.inf else f"{lower:g} or more"
    return int(lower) if kind is Type.NUMBER and lower.is_integer() else lower


def _from_trace_value(result: object, table: Table) -> tuple[Type, Value]:
    """Return a trace's result as the evaluator's type and value."""
    if isinstance(result, tuple):
        return Type.OBJECTS, RaggedArray(1, np.zeros(len(result), np.intp), np.array(result, np.intp))
    if isinstance(result, str):
        return Type.TEXT, table.labels.column([(result,)])
    if isinstance(result, bool):
        return Type.TRUTH, np.array([result])
    return Type.NUMBER, np.array([result], float)


def _distinct_objects(row_arrays: Sequence[np.ndarray], table: SceneTable) -> tuple[int, ...]:
    """Return each row of the arrays once, in order, without the rows of crowds."""
    object_count = len(table.scene.objects)
    return tuple(sorted({row for rows in row_arrays for row in rows.tolist() if row < object_count}))


def _counted_or_described(trace: Trace) -> tuple[int, ...]:
    """Return the objects that a written program counts, or reads an attribute of."""
    match parse_expression(str(trace.program)):
        case ast.Call(func=ast.Name(id="count" | "len"), args=[part]) | ast.Attribute(value=part):
            result = dict(trace.parts).get(format_expression(part))
            return result if isinstance(result, tuple) else ()
    return ()


# Notes and reasons


def _note(program: Program, run: RunState, table: SceneTable) -> str | None:
    """Return what a user should know of how the value came about, or None."""
    notes = [f'"{relation}" was measured from the boxes' for relation in run.measured]
    if program.is_written:  # For English, the parser gives this note.
        notes += [f'"{noun}" {NOT_A_LABEL}' for noun in run.unlabelled]
    if table.scene.crowds:
        crowd_names = dict.fromkeys(crowd.name for crowd in table.scene.crowds)
        notes.append(f"the steps leave out a crowd ({', '.join(crowd_names)})")
    return "; ".join(notes) or None


def _refusal(trace: Trace, table: SceneTable, run: RunState) -> Answer:
    """Return the answer for a program that stopped before its last step."""
    if run.undecided and not run.failures:
        # It gets no trace, so that nothing takes it for a failed description that could be repaired.
        return Answer(None, explain_unknown_facts(run.unknown_facts, table))
    reason = _failure_reason(trace, run.failures[0] if run.failures else None)
    return with_note(Answer(None, reason, trace=trace), _note(trace.program, run, table))


def _failure_reason(trace: Trace, failure: Failure | None) -> str:
    """Return why the step after the trace's last result failed. Without a `failure`, it read a missing attribute."""
    program = trace.program
    results: Sequence[Any] = trace.results
    failed_index = len(results)
    step = program.steps[failed_index]
    if failure and failure.cause not in ("things", "values"):
        return f"`{failure.source}` has no value, since {failure.cause}"
    if step.operation == "exactly":
        count = len(results[step.inputs[0]])
        matches = {0: "nothing matches", 1: "1 thing matches"}.get(count, f"{count} things match")
        return f'{matches} "{describe_result(program, failed_index)}"'

    matches = "nothing matches"
    if failure and failure.match_count:
        matches = f"{failure.match_count} {'choices' if step.operation == 'choose' else failure.cause} match"
    if program.is_written:
        return f"{matches} `{failure.source if failure else program}`"
    empty_inputs = (i for i in step.inputs if results[i] == ())
    blamed = failed_index if step.operation == "unique" else next(empty_inputs, failed_index)
    return f'{matches} "{describe_result(program, blamed)}"'
