"""The fault that made a program go wrong on a photograph, found by following its steps back from the answer.

A photograph's true labels leave much out, so its scene cannot be repaired fault by fault, as other scenes are.
"""

from collections.abc import Sequence
from typing import Any

from neuro_sym_vqa.answering.premise_guesses import condition_of
from neuro_sym_vqa.evaluation import written_programs
from neuro_sym_vqa.evaluation.faults import FALSE, MISSED, RELATION, Fault
from neuro_sym_vqa.evaluation.object_matches import Matching
from neuro_sym_vqa.logic.facts import ACROSS, DOWN
from neuro_sym_vqa.programs.answer import Trace
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.programs.step_descriptions import say
from neuro_sym_vqa.scene.objects import NAME

_NAME, _ATTRIBUTE = "wrong name", "wrong attribute"
_BY_CONDITION = {"filter_name": _NAME, "filter_attribute": _ATTRIBUTE, "exclude": _ATTRIBUTE, "same": _ATTRIBUTE}
_BY_QUERY = {NAME: _NAME, ACROSS: RELATION, DOWN: RELATION}


def first_fault(matching: Matching, true: Trace, seen: Trace) -> Fault:
    """Return the fault of one object that the two traces, of one program, treat differently."""
    tracer = _Tracer(matching, true, seen)
    if true.program.is_written:
        return tracer.by_nouns()
    return tracer.at(min(len(true.results), len(seen.results), len(true.program.steps) - 1))


def _sources(step: Step) -> tuple[int, ...]:
    """Return the places of the steps whose objects this one chooses among."""
    return step.inputs[: 2 if step.operation in ("union", "intersect") else step.source is not None]


def _anchors(step: Step) -> int | None:
    """Return the place of the step whose objects this one compares others with."""
    return step.inputs[-1] if step.operation in ("relate", "same") else None


class _Tracer:
    def __init__(self, matching: Matching, true: Trace, seen: Trace) -> None:
        self._matching, self._true, self._seen, self._steps = matching, true, seen, true.program.steps
        self._real, self._found = list[Any](true.results), list[Any](seen.results)
        self._true_twin = matching.true_index
        self._seen_twin = {i: j for j, i in matching.true_index.items()}

    def _lost(self, real: Sequence[int], found: Sequence[int]) -> list[int]:
        return [i for i in real if self._seen_twin.get(i) not in found]

    def _extra(self, real: Sequence[int], found: Sequence[int]) -> list[int]:
        return [j for j in found if self._true_twin.get(j) not in real]

    def at(self, place: int) -> Fault:
        """Return the fault behind a step that failed, or whose result is no objects and is wrong."""
        step = self._steps[place]
        for i in step.inputs:
            if not isinstance(self._real[i], tuple) and self._found[i] not in (self._real[i], "unknown"):
                return self.at(i)
        sets = [i for i in step.inputs if isinstance(self._real[i], tuple)]
        # A value is misread if an object that was meant is among those read, whatever others are missing.
        if step.operation == "query" and not self._extra(self._real[sets[0]], found := self._found[sets[0]]) and found:
            same = len(found) == len(self._real[sets[0]])
            if same or step.arguments != (NAME,):
                return self._misjudged(_BY_QUERY.get(step.arguments[0], _ATTRIBUTE), found[0], place)
        for i in sets:
            if fault := self._between(i):
                return fault
        objects = self._found[sets[0]] if sets else ()
        if objects:
            return self._misjudged(_ATTRIBUTE, objects[0], place)
        return Fault(_ATTRIBUTE, f"{self._quoted(place)} was misjudged", ())

    def _between(self, place: int) -> Fault | None:
        """Return why the step has too few objects, or else why it has too many."""
        real, found = self._real[place], self._found[place]
        lost, extra = self._lost(real, found), self._extra(real, found)
        if lost and len(found) <= len(real):
            return self._why_lost(lost[0], place)
        return self._why_extra(extra[0], place) if extra else None

    def _why_lost(self, i: int, place: int) -> Fault:
        step, name = self._steps[place], self._matching.truth.objects[i].name
        if i not in self._seen_twin:
            return Fault(MISSED, f"the {name} was missed", (i,), scene="true")
        for source in _sources(step):
            if i in self._lost(self._real[source], self._found[source]):
                return self._why_lost(i, source)
        anchors = _anchors(step)
        if anchors is not None and (lost := self._lost(self._real[anchors], self._found[anchors])):
            return self._why_lost(lost[0], anchors)
        kind, seen = (
            _BY_CONDITION.get(condition_of(step), RELATION),
            self._matching.detected.objects[self._seen_twin[i]],
        )
        why = f"was seen as {seen.name}" if kind == _NAME else f"fits {self._quoted(place)}, and did not seem to"
        return Fault(kind, f"the {name} {why}", (i,), scene="true")

    def _why_extra(self, j: int, place: int) -> Fault:
        step, name = self._steps[place], self._matching.detected.objects[j].name
        if j not in self._true_twin:
            return Fault(FALSE, f"a {name} was seen where the true scene has none", (j,), scene="detected")
        for source in _sources(step):
            if j in self._extra(self._real[source], self._found[source]):
                return self._why_extra(j, source)
        anchors = _anchors(step)
        if anchors is not None and (extra := self._extra(self._real[anchors], self._found[anchors])):
            return self._why_extra(extra[0], anchors)
        return self._misjudged(_BY_CONDITION.get(condition_of(step), RELATION), j, place)

    def _misjudged(self, kind: str, j: int, place: int) -> Fault:
        seen, twin = self._matching.detected.objects[j].name, self._true_twin.get(j)
        if kind == _NAME and twin is not None:
            return Fault(
                kind, f"the {self._matching.truth.objects[twin].name} was seen as {seen}", (j,), scene="detected"
            )
        return Fault(kind, f"the {seen} was misjudged by {self._quoted(place)}", (j,), scene="detected")

    def _quoted(self, place: int) -> str:
        return f'the step "{say(self._true.program, place)}"'

    def by_nouns(self) -> Fault:
        """For a written program, which has no steps: the noun whose objects differ most plainly."""
        true, detected = self._matching.truth.objects, self._matching.detected.objects
        taken = written_programs.objects_by_noun(self._seen)
        # One that is found on one side only comes first, then one with another count, and then any other.
        for noun, meant in sorted(
            (entry for entry in written_programs.objects_by_noun(self._true).items() if entry[0] in taken),
            key=lambda entry: (bool(entry[1]) == bool(taken[entry[0]]), len(entry[1]) == len(taken[entry[0]])),
        ):
            for i in self._lost(meant, taken[noun]) if len(taken[noun]) <= len(meant) else ():
                kind, why = (_NAME, f"was not taken for a {noun}") if i in self._seen_twin else (MISSED, "was missed")
                return Fault(kind, f"the {true[i].name} {why}", (i,), scene="true")
            for j in self._extra(meant, taken[noun]):
                why = f"what was seen as {detected[j].name} was taken for a {noun}, and is none"
                return Fault(_NAME if j in self._true_twin else FALSE, why, (j,), scene="detected")
        kind = RELATION if written_programs.relations_of(self._true.program) else _ATTRIBUTE
        return Fault(kind, "the program's objects were all found, and something about them was misjudged", ())
