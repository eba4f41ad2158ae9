"""The questions of a comparison, sorted in every way that scores are broken down by. All its sides share this."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from neuro_sym_vqa.evaluation import skills, written_programs
from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.subjects import ABSENT, PRESENT, objects_asked_about, presence
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import OTHER, QUESTION_TYPES, Question

Rows = np.ndarray


class Groups:
    def __init__(
        self, copies: Sequence[Sequence[Case]], kinds_of: Callable[[Question, Program | None], Mapping[str, str]]
    ) -> None:
        """`copies` has a list for each question: the original, and then its circular copies if it has any."""
        self.cases, self._copies, self._kinds_of = [own[0] for own in copies], copies, kinds_of

    def _sorted(self, keys: Callable[[Case], Iterable[Any]], order: Sequence[Any] = ()) -> dict[Any, Rows]:
        return _rows_by_key(map(keys, self.cases), order)

    @cached_property
    def types(self) -> dict[str, Rows]:
        return self._sorted(lambda case: [skills.type_of(case.question, case.program)], (*QUESTION_TYPES, OTHER))

    @cached_property
    def own_types(self) -> dict[str, dict[str, Rows]]:
        """By each of the benchmark's own ways to sort questions."""
        ways: dict[str, dict[str, Rows]] = {way: {} for way in self._kinds_of(self.cases[0].question, None)}
        for (way, kind), rows in self._sorted(lambda c: self._kinds_of(c.question, c.program).items()).items():
            ways.setdefault(way, {})[kind] = rows
        return ways

    @cached_property
    def listed_types(self) -> dict[str, Rows]:
        """The types that tables list: the benchmark's own, if it has any."""
        own = {f"{way}: {kind}": rows for way, kinds in self.own_types.items() for kind, rows in kinds.items()}
        return own or self.types

    @cached_property
    def breakdowns(self) -> dict[str, dict[Any, Rows]]:
        """A question that lacks the program or true scene for a row is in none. A false premise tests no skill."""
        scenes = {case.image: case.truth for case in self.cases}
        areas = cache(lambda image: skills.areas_in(scenes[image]))  # type: ignore[arg-type]

        def size(case: Case) -> list[str | None]:
            return (
                [skills.size_asked_about(case.program, case.truth, areas(case.image))]
                if case.program and case.truth and not case.has_false_premise
                else []
            )

        def by_program(keys: Callable[[Program], Iterable[Any]]) -> dict[Any, Rows]:
            return self._sorted(lambda case: keys(case.program) if case.program and not case.has_false_premise else ())

        def probe(case: Case) -> list[str]:
            """The kinds of part, such as "part: any", go together."""
            return [case.question.probe.kind.partition(":")[0] if case.question.probe else "original"]

        return {
            "by_probe": self._sorted(probe) if any(case.question.probe for case in self.cases) else {},
            "by_presence": self._sorted(lambda case: [presence(case)], (PRESENT, ABSENT)),
            "by_object_name": _rows_by_key(objects_asked_about(self.cases)),
            "by_function": by_program(lambda program: [written_programs.final_function(program)]),
            "by_operation": by_program(skills.operations_in),
            "by_relation": by_program(skills.relations_in),
            "by_program_length": by_program(lambda program: [] if program.is_written else [len(program.steps)]),
            "by_objects": self._sorted(lambda case: [len(case.truth.objects)] if case.truth else ()),
            "by_object_size": self._sorted(size, [*skills.SIZES]),
        }

    @cached_property
    def prior(self) -> np.ndarray:
        """The mark of a blind guess, for each question."""
        questions = [case.question for case in self.cases]
        guesses = skills.blind_answers(questions, [case.program for case in self.cases])
        marks = (min(case.mark(guess) for case in own) for guess, own in zip(guesses, self._copies, strict=True))
        return np.fromiter(marks, float)


def _rows_by_key(keys: Iterable[Iterable[Any]], order: Sequence[Any] = ()) -> dict[Any, Rows]:
    """Return the places of the questions that have each key. With `order`, other keys are dropped."""
    rows = defaultdict(list)
    for i, own in enumerate(keys):
        for key in own:
            rows[key].append(i)
    return {key: np.array(rows[key], np.int32) for key in order or sorted(rows) if key in rows}


def scores(groups: Mapping[Any, Rows], marks: np.ndarray) -> dict[Any, Score]:
    return {key: Score.of(marks[rows]) for key, rows in groups.items()}
