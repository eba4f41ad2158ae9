"""Finding the detection fault that made a program go wrong on a photograph, by tracing its steps back from the answer.

A photograph's true labels leave much out, so its scene cannot be repaired fault by fault, as `faults` does.
Throughout, `i` indexes the true scene's objects and `j` the detected scene's.
"""

from collections.abc import Sequence
from typing import Any

from neuro_sym_vqa.answering.premise_guesses import condition_of
from neuro_sym_vqa.evaluation import written_programs
from neuro_sym_vqa.evaluation.faults import FALSE_OBJECT, MISSED_OBJECT, WRONG_RELATION, Fault
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.logic.facts import HORIZONTAL_POSITION, VERTICAL_POSITION
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.programs.step_descriptions import describe_action
from neuro_sym_vqa.scene.objects import NAME

_WRONG_NAME = "wrong name"
_WRONG_ATTRIBUTE = "wrong attribute"
_FAULT_BY_CONDITION = {
    "filter_name": _WRONG_NAME,
    "filter_attribute": _WRONG_ATTRIBUTE,
    "exclude": _WRONG_ATTRIBUTE,
    "same": _WRONG_ATTRIBUTE,
}
_FAULT_BY_QUERIED_ATTRIBUTE = {
    NAME: _WRONG_NAME,
    HORIZONTAL_POSITION: WRONG_RELATION,
    VERTICAL_POSITION: WRONG_RELATION,
}


def find_first_fault(matching: Matching, true_trace: Trace, detected_trace: Trace) -> Fault:
    """Return the fault of an object that one program treats differently on the true and the detected scene."""
    tracer = _Tracer(matching, true_trace, detected_trace)
    if true_trace.program.is_written:
        return tracer.fault_by_nouns()
    # A trace's results end just before a step that failed.
    last_reached = min(len(true_trace.results), len(detected_trace.results), len(true_trace.program.steps) - 1)
    return tracer.fault_at_step(last_reached)


def _source_steps(step: Step) -> tuple[int, ...]:
    """Return the indices of the steps whose objects this one chooses among."""
    if step.operation in ("union", "intersect"):
        return step.inputs[:2]
    return () if step.source is None else step.inputs[:1]


def _anchor_step(step: Step) -> int | None:
    """Return the index of the step whose objects this one compares others with."""
    return step.inputs[-1] if step.operation in ("relate", "same") else None


class _Tracer:
    """Walks back through two traces of one program. An object is *lost* or *extra* in the detected scene's trace."""

    def __init__(self, matching: Matching, true_trace: Trace, detected_trace: Trace) -> None:
        self._matching = matching
        self._true_trace = true_trace
        self._detected_trace = detected_trace
        self._steps = true_trace.program.steps
        self._true_results = list[Any](true_trace.results)
        self._detected_results = list[Any](detected_trace.results)
        self._true_index = matching.true_index
        self._detected_index = {i: j for j, i in matching.true_index.items()}

    def _lost(self, true: Sequence[int], detected: Sequence[int]) -> list[int]:
        """Return the true objects whose match is not among the detected ones."""
        return [i for i in true if self._detected_index.get(i) not in detected]

    def _extra(self, true: Sequence[int], detected: Sequence[int]) -> list[int]:
        """Return the detected objects whose match is not among the true ones."""
        return [j for j in detected if self._true_index.get(j) not in true]

    def _results(self, step_index: int) -> tuple[Any, Any]:
        """Return a step's result on the true scene and on the detected one."""
        return self._true_results[step_index], self._detected_results[step_index]

    def fault_at_step(self, step_index: int) -> Fault:
        """Return the fault behind a step that failed, or that gave a wrong value other than a set of objects."""
        step = self._steps[step_index]
        object_inputs = []
        for source in step.inputs:
            true, detected = self._results(source)
            if isinstance(true, tuple):
                object_inputs.append(source)
            elif detected not in (true, "unknown"):
                return self.fault_at_step(source)
        if step.operation == "query":
            # The value was misread if every object that was read is one that was meant, even if others are lost.
            # A name is the exception: it counts as misread only if none is lost.
            true, detected = self._results(object_inputs[0])
            are_all_meant = detected and not self._extra(true, detected)
            if are_all_meant and (len(detected) == len(true) or step.arguments != (NAME,)):
                kind = _FAULT_BY_QUERIED_ATTRIBUTE.get(step.arguments[0], _WRONG_ATTRIBUTE)
                return self._misjudgement(kind, detected[0], step_index)
        for source in object_inputs:
            if fault := self._fault_in_selection(source):
                return fault
        objects = self._detected_results[object_inputs[0]] if object_inputs else ()
        if objects:
            return self._misjudgement(_WRONG_ATTRIBUTE, objects[0], step_index)
        return Fault(_WRONG_ATTRIBUTE, f"{self._quote_step(step_index)} was misjudged", ())

    def _fault_in_selection(self, step_index: int) -> Fault | None:
        """Return why a step selected too few objects, or else why it selected too many."""
        true, detected = self._results(step_index)
        lost, extra = self._lost(true, detected), self._extra(true, detected)
        if lost and len(detected) <= len(true):
            return self._why_lost(lost[0], step_index)
        return self._why_extra(extra[0], step_index) if extra else None

    def _why_lost(self, i: int, step_index: int) -> Fault:
        """Return the earliest fault that keeps a true object out of a step's result."""
        step = self._steps[step_index]
        name = self._matching.truth.objects[i].name
        if i not in self._detected_index:
            return Fault(MISSED_OBJECT, f"the {name} was missed", (i,), scene="true")
        for source in _source_steps(step):
            if i in self._lost(*self._results(source)):
                return self._why_lost(i, source)
        anchor = _anchor_step(step)
        if anchor is not None and (lost_anchors := self._lost(*self._results(anchor))):
            return self._why_lost(lost_anchors[0], anchor)
        kind = _FAULT_BY_CONDITION.get(condition_of(step), WRONG_RELATION)
        if kind == _WRONG_NAME:
            detail = f"the {name} was seen as {self._matching.detected.objects[self._detected_index[i]].name}"
        else:
            detail = f"the {name} fits {self._quote_step(step_index)}, and did not seem to"
        return Fault(kind, detail, (i,), scene="true")

    def _why_extra(self, j: int, step_index: int) -> Fault:
        """Return the earliest fault that lets a detected object into a step's result."""
        step = self._steps[step_index]
        name = self._matching.detected.objects[j].name
        if j not in self._true_index:
            return Fault(FALSE_OBJECT, f"a {name} was seen where the true scene has none", (j,), scene="detected")
        for source in _source_steps(step):
            if j in self._extra(*self._results(source)):
                return self._why_extra(j, source)
        anchor = _anchor_step(step)
        if anchor is not None and (extra_anchors := self._extra(*self._results(anchor))):
            return self._why_extra(extra_anchors[0], anchor)
        return self._misjudgement(_FAULT_BY_CONDITION.get(condition_of(step), WRONG_RELATION), j, step_index)

    def _misjudgement(self, kind: str, j: int, step_index: int) -> Fault:
        """Return the fault of a detected object that this step itself got wrong."""
        name = self._matching.detected.objects[j].name
        i = self._true_index.get(j)
        if kind == _WRONG_NAME and i is not None:
            detail = f"the {self._matching.truth.objects[i].name} was seen as {name}"
        else:
            detail = f"the {name} was misjudged by {self._quote_step(step_index)}"
        return Fault(kind, detail, (j,), scene="detected")

    def _quote_step(self, step_index: int) -> str:
        return f'the step "{describe_action(self._true_trace.program, step_index)}"'

    def fault_by_nouns(self) -> Fault:
        """Return the fault for a written program, which has no steps, from the noun whose objects differ most."""
        true_by_noun = written_programs.objects_by_noun(self._true_trace)
        detected_by_noun = written_programs.objects_by_noun(self._detected_trace)

        def similarity(noun: str) -> tuple[bool, bool]:
            """Rank first a noun that has objects in only one scene, then one whose counts differ, then the rest."""
            true, detected = true_by_noun[noun], detected_by_noun[noun]
            return bool(true) == bool(detected), len(true) == len(detected)

        for noun in sorted((noun for noun in true_by_noun if noun in detected_by_noun), key=similarity):
            if fault := self._fault_of_noun(noun, true_by_noun[noun], detected_by_noun[noun]):
                return fault
        kind = WRONG_RELATION if written_programs.relations_of(self._true_trace.program) else _WRONG_ATTRIBUTE
        return Fault(kind, "the program's objects were all found, and something about them was misjudged", ())

    def _fault_of_noun(self, noun: str, true: Sequence[int], detected: Sequence[int]) -> Fault | None:
        """Return why a noun selected too few objects, or else why it selected too many."""
        lost, extra = self._lost(true, detected), self._extra(true, detected)
        if lost and len(detected) <= len(true):
            i = lost[0]
            name = self._matching.truth.objects[i].name
            if i in self._detected_index:
                return Fault(_WRONG_NAME, f"the {name} was not taken for a {noun}", (i,), scene="true")
            return Fault(MISSED_OBJECT, f"the {name} was missed", (i,), scene="true")
        if extra:
            j = extra[0]
            detail = f"what was seen as {self._matching.detected.objects[j].name} was taken for a {noun}, and is none"
            return Fault(_WRONG_NAME if j in self._true_index else FALSE_OBJECT, detail, (j,), scene="detected")
        return None
