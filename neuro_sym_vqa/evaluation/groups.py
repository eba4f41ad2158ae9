"""`QuestionGroups`: a comparison's questions, grouped in every way that scores are broken down by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from neuro_sym_vqa.evaluation import skills, written_programs
from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.cases import Case
from neuro_sym_vqa.evaluation.subjects import ABSENT, PRESENT, objects_asked_about, presence_label
from neuro_sym_vqa.programs.program import Program
from neuro_sym_vqa.programs.question import OTHER, QUESTION_TYPES, Question

Rows = np.ndarray
"""Indices into the list of cases, with the shape (questions in the group,)."""


class QuestionGroups:
    """The questions by type, skill, object and so on. All sides of a comparison use the same groups.

    Args:
        copies: A list for each question: the original, and then its CircularEval copies if it has any.
        kinds_of: Returns a question's type in each of the benchmark's own taxonomies, such as GQA's "structural".
    """

    def __init__(
        self, copies: Sequence[Sequence[Case]], kinds_of: Callable[[Question, Program | None], Mapping[str, str]]
    ) -> None:
        self.cases = [question_copies[0] for question_copies in copies]
        self._copies = copies
        self._kinds_of = kinds_of

    def _group_by(self, keys_of: Callable[[Case], Iterable[Any]], order: Sequence[Any] = ()) -> dict[Any, Rows]:
        return _rows_by_key(map(keys_of, self.cases), order)

    @cached_property
    def types(self) -> dict[str, Rows]:
        """The questions by nsvqa's question types, which apply to any data set."""
        order = (*QUESTION_TYPES, OTHER)
        return self._group_by(lambda case: [skills.infer_question_type(case.question, case.program)], order)

    @cached_property
    def benchmark_types(self) -> dict[str, dict[str, Rows]]:
        """The questions by each of the benchmark's own taxonomies, and then by type."""
        taxonomies: dict[str, dict[str, Rows]] = {name: {} for name in self._kinds_of(self.cases[0].question, None)}
        groups = self._group_by(lambda case: self._kinds_of(case.question, case.program).items())
        for (taxonomy, kind), rows in groups.items():
            taxonomies.setdefault(taxonomy, {})[kind] = rows
        return taxonomies

    @cached_property
    def listed_types(self) -> dict[str, Rows]:
        """The types that tables list: the benchmark's own if it has any, and else nsvqa's."""
        flattened = {
            f"{taxonomy}: {kind}": rows
            for taxonomy, kinds in self.benchmark_types.items()
            for kind, rows in kinds.items()
        }
        return flattened or self.types

    @cached_property
    def breakdowns(self) -> dict[str, dict[Any, Rows]]:
        """The groups of each breakdown other than by type, such as "by_relation".

        A question is in no group of a breakdown that needs a program or a true scene which it lacks. A false premise
        tests no skill, so it is in none of the breakdowns that go by the program.
        """
        scenes = {case.image: case.truth for case in self.cases}
        areas = cache(lambda image: skills.area_fractions(scenes[image]))  # type: ignore[arg-type]

        def object_size(case: Case) -> list[str | None]:
            if not (case.program and case.truth) or case.has_false_premise:
                return []
            return [skills.size_bucket(case.program, case.truth, areas(case.image))]

        def by_program(keys_of: Callable[[Program], Iterable[Any]]) -> dict[Any, Rows]:
            return self._group_by(
                lambda case: keys_of(case.program) if case.program and not case.has_false_premise else ()
            )

        def probe_kind(case: Case) -> list[str]:
            """Return the kind without its subkind, so that "part: any" and "part: value" are one group."""
            return [case.question.probe.kind.partition(":")[0] if case.question.probe else "original"]

        return {
            "by_probe": self._group_by(probe_kind) if any(case.question.probe for case in self.cases) else {},
            "by_presence": self._group_by(lambda case: [presence_label(case)], (PRESENT, ABSENT)),
            "by_object_name": _rows_by_key(objects_asked_about(self.cases)),
            "by_function": by_program(lambda program: [written_programs.final_function(program)]),
            "by_operation": by_program(skills.skills_of_program),
            "by_relation": by_program(skills.relations_of_program),
            "by_program_length": by_program(lambda program: [] if program.is_written else [len(program.steps)]),
            "by_objects": self._group_by(lambda case: [len(case.truth.objects)] if case.truth else ()),
            "by_object_size": self._group_by(object_size, [*skills.SIZE_BUCKETS]),
        }

    @cached_property
    def prior(self) -> np.ndarray:
        """Each question's mark for a blind guess of the commonest answer, with the shape (questions,)."""
        questions = [case.question for case in self.cases]
        guesses = skills.prior_answers(questions, [case.program for case in self.cases])
        marks = (min(case.mark(guess) for case in copies) for guess, copies in zip(guesses, self._copies, strict=True))
        return np.fromiter(marks, float)


def _rows_by_key(keys_by_question: Iterable[Iterable[Any]], order: Sequence[Any] = ()) -> dict[Any, Rows]:
    """Return the indices of the questions that have each key, sorted by key. With `order`, other keys are dropped."""
    rows = defaultdict(list)
    for i, keys in enumerate(keys_by_question):
        for key in keys:
            rows[key].append(i)
    return {key: np.array(rows[key], np.int32) for key in order or sorted(rows) if key in rows}


def score_groups(groups: Mapping[Any, Rows], marks: np.ndarray) -> dict[Any, Score]:
    """Return each group's score, given a mark for every question."""
    return {key: Score.of(marks[rows]) for key, rows in groups.items()}
