"""`Result`: the scores, answers and error causes of one detector with one reasoner."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.folder import Metric
from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.cases import Case, Outcome
from neuro_sym_vqa.evaluation.circular_eval import CircularScores
from neuro_sym_vqa.evaluation.consistency import Consistency, check_consistency
from neuro_sym_vqa.evaluation.detection import DetectionScores
from neuro_sym_vqa.evaluation.faults import Fault
from neuro_sym_vqa.evaluation.groups import QuestionGroups, Rows, score_groups
from neuro_sym_vqa.evaluation.side_names import short_names
from neuro_sym_vqa.evaluation.skills import skill_of_step
from neuro_sym_vqa.evaluation.weaknesses import Weakness, weakest_skills
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.runtime.notebook_display import NotebookDisplay
from neuro_sym_vqa.scene.graph import SceneGraph

NO_DETECTOR = "none"
"""The detector's name in the result of an external reasoner, which uses no scene."""


class Cause(NamedTuple):
    """Why an answer earned no credit.

    Attributes:
        kind: "perception", "language", "reasoning", "data" or "unknown".
        name: The cause within that kind, such as "missed object".
        detail: What went wrong on this question, for the user.
    """

    kind: str
    name: str
    detail: str = ""

    @property
    def label(self) -> str:
        """The kind and the name together, such as "perception: missed object"."""
        return f"{self.kind}: {self.name}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(NotebookDisplay):
    """The scores of one detector with one reasoner, as `evaluate` returns them and `Comparison.runs` lists them.

    `cases`, `scenes`, `answers`, `marks` and `lenient_marks` have an entry for each scored question, and the other
    fields refer to a question by its index in them. For a question with CircularEval copies, the entry is the copy
    with the worst answer. An *error* is an answer that earns no credit. In a notebook, a result is shown as tables.

    Attributes:
        detector: The detector, as it was named. It is `"none"` for an external reasoner, which uses no scene.
        reasoner: The reasoner, as it was named.
        data: The data set.
        cases: Each question, with its picture, true scene and program.
        scenes: The detected scene for each question.
        answers: The reasoner's answer to each question.
        marks: Each answer's credit by the data set's metric, from 0 to 1, in an array of shape (questions,).
        lenient_marks: The same, but a synonym or a sentence that gives the expected answer earns as much as it does.
        groups: The questions by type, skill and so on, and the marks of a blind guess.
        left_out: How many questions were not scored, by reason.
        provenance: Texts that give the `data`, `split`, `questions`, `command`, `version` and `weights`, a `summary`
            of the two plugins, and the `limit` if there was one.
        causes: The cause of each error.
        faults: For each perception error, the detection faults that it depends on.
        dropped: For a wrong answer from a reasoner that shows no steps, a step that it seems to have ignored. Without
            that step, the question's program gives the same wrong answer on the true scene.
        lucky: The right answers that came from the wrong objects, or that the true scene would not have given.
        luck_measured: Whether the reasoner's steps could be compared with those on true scenes, which reveals luck.
        detection: The detector's own scores. It is None for `gt`, and without a detector or true scenes.
        measures: The benchmark's own figures besides accuracy, such as POPE's F1.
        circular: The plain scores behind the CircularEval score, if any question has copies.
        caveats: Sentences that must be quoted with the score, such as that the model was trained on these pictures.
        disagreements: The questions whose stored answer disagrees with their true scene. It is None unless `evaluate`
            checked the data set.
        remark: The reasoner's own note on the run, such as how many replies a file lacks.
    """

    detector: str
    reasoner: str
    data: Dataset
    cases: list[Case]
    scenes: list[SceneGraph]
    answers: list[Answer]
    marks: np.ndarray
    lenient_marks: np.ndarray
    groups: QuestionGroups
    left_out: dict[str, int]
    provenance: Mapping[str, str]
    causes: dict[int, Cause]
    faults: Mapping[int, list[Fault]]
    dropped: Mapping[int, Step]
    lucky: list[int]
    luck_measured: bool
    detection: DetectionScores | None
    measures: Mapping[str, float] = field(default_factory=dict)
    circular: CircularScores | None = None
    caveats: Sequence[str] = ()
    disagreements: list[dict[str, Any]] | None = None
    remark: str | None = None

    def __repr__(self) -> str:
        incomplete = f", incomplete: {self.missing:,} have no reply" if self.missing else ""
        metric = "" if self.metric.name == Metric().name else f" {self.metric.name}"
        return f"<Result {self.name}: {self.accuracy:.1%}{metric} of {self.questions:,} questions{incomplete}>"

    @property
    def name(self) -> str:
        """A short name for the pair, such as `"gt + rules"`."""
        return self.display_name(short_names([self.detector]), short_names([self.reasoner]))

    def display_name(self, detector_names: Mapping[str, str], reasoner_names: Mapping[str, str]) -> str:
        """Return the pair's name among several results.

        Args:
            detector_names: A short name for each detector, keyed by its full one.
            reasoner_names: A short name for each reasoner, keyed by its full one.

        Returns:
            Both short names, or only the reasoner's if it uses no detector.
        """
        reasoner = reasoner_names[self.reasoner]
        return reasoner if self.detector == NO_DETECTOR else f"{detector_names[self.detector]} + {reasoner}"

    @cached_property
    def metric(self) -> Metric:
        """The metric that `accuracy` is in, with its `name` and any `caveat`."""
        metric = self.data.folder.metric(self.data.split)
        return metric._replace(name=f"CircularEval {metric.name}") if self.circular else metric

    @cached_property
    def correct(self) -> list[bool]:
        """Whether each answer earned full credit."""
        return [mark == 1 for mark in self.marks.tolist()]

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """Whether each answer is right, partly right, wrong or unanswered."""
        return [*map(Outcome.of, self.marks.tolist(), self.answers)]

    @cached_property
    def outcome_counts(self) -> dict[Outcome, int]:
        """How many answers had each outcome. The counts add up to `questions`."""
        return {outcome: self.outcomes.count(outcome) for outcome in Outcome}

    @property
    def questions(self) -> int:
        """The number of questions that were scored."""
        return len(self.cases)

    @property
    def overall(self) -> Score:
        """The score on all questions, with its `accuracy` and 95% `interval`."""
        return Score.of(self.marks)

    @property
    def accuracy(self) -> float:
        """The mean credit by the data set's metric, from 0 to 1. An unanswered question earns 0."""
        return self.overall.accuracy

    @property
    def lenient(self) -> Score:
        """The overall score if synonyms, and sentences that give the answer, are accepted too."""
        return Score.of(self.lenient_marks)

    @property
    def unanswered(self) -> int:
        """How many questions earn nothing because they got no answer. A rightly declined false premise is not one."""
        return self.outcome_counts[Outcome.UNANSWERED]

    @cached_property
    def missing(self) -> int:
        """How many questions have no reply at all, as after a failed request. If any, the score is incomplete."""
        return sum(answer.missing for answer in self.answers)

    @cached_property
    def consistency(self) -> Consistency | None:
        """The contradictions and the descriptions of absent objects, or None if the data set has no probe questions."""
        return check_consistency(self.cases, self.answers, self.data.vocabulary)

    @cached_property
    def by_type(self) -> dict[str, Score]:
        """The score on each type of question, such as `"count"`: its `questions`, `accuracy` and 95% `interval`."""
        return score_groups(self.groups.types, self.marks)

    @cached_property
    def breakdowns(self) -> dict[str, dict[Any, Score]]:
        """The scores by other groupings, such as `breakdowns["by_relation"]["left"]`."""
        return {name: score_groups(groups, self.marks) for name, groups in self.groups.breakdowns.items()}

    @cached_property
    def weakest(self) -> list[Weakness]:
        """Up to five skills or objects whose questions score significantly lower than the others."""
        is_right = [
            mark == 1 or (mark > 0 and case.is_right(answer.value))
            for case, answer, mark in zip(self.cases, self.answers, self.marks.tolist(), strict=True)
        ]
        return weakest_skills(self.groups, self.marks, self.lenient_marks, np.array(is_right))

    @cached_property
    def cause_counts(self) -> dict[str, int]:
        """How many errors have each cause, such as `"perception: missed object"`, the commonest first."""
        return dict(Counter(cause.label for cause in self.causes.values()).most_common())

    @cached_property
    def dropped_counts(self) -> dict[str, int]:
        """How many of the `dropped` steps belong to each skill, the commonest first."""
        return dict(Counter(map(skill_of_step, self.dropped.values())).most_common())

    @cached_property
    def warnings(self) -> dict[str, str]:
        """The detector's warning about each picture that has one, keyed by the picture's name."""
        pairs = zip(self.cases, self.scenes, strict=True)
        return {case.image_name: scene.warning for case, scene in pairs if scene.warning}

    def to_frame(self) -> Any:
        """Return the answers as a table. This needs pandas.

        Returns:
            A `pandas.DataFrame` with a row for each question. Its columns are `detector`, `reasoner`,
                `question_index`, `question_id` (if the questions have ids), `image`, `question`, `expected`, `answer`,
                `correct`, `credit`, `outcome`, `confidence`, `type` and `cause`.
        """
        from pandas import DataFrame

        types = {i: name for name, rows in self.groups.types.items() for i in rows.tolist()}
        return DataFrame(
            {
                "detector": self.detector,
                "reasoner": self.reasoner,
                **self._question_entry(i),
                "correct": self.correct[i],
                "credit": self.marks[i],
                "outcome": self.outcomes[i].value,
                "confidence": answer.confidence,
                "type": types[i],
                "cause": self.causes[i].label if i in self.causes else None,
            }
            for i, answer in enumerate(self.answers)
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the whole result as plain data, as `nsvqa evaluate --json` prints it.

        Returns:
            A dictionary with the overall `accuracy` and its `interval`, the `lenient` score, the `prior` (the score of
                a blind guess), each breakdown (`by_type` and so on), the `weakest` skills, the counts of `causes`, all
                the `errors`, the `detection` scores, and the provenance under `about`.
        """
        groups = self.groups
        breakdowns = {"by_type": groups.types, **groups.breakdowns}
        breakdowns |= {f"by_{taxonomy}_type": types for taxonomy, types in groups.benchmark_types.items()}
        return {
            "detector": self.detector,
            "reasoner": self.reasoner,
            "metric": self.metric._asdict(),
            **self.overall.to_dict(),
            "lenient": self.lenient.to_dict(),
            "prior": float(groups.prior.mean()),
            "outcomes": {outcome.value: count for outcome, count in self.outcome_counts.items()},
            "unanswered": self.unanswered,
            "missing": self.missing,
            "left_out": self.left_out,
            "about": dict(self.provenance),
            "caveats": list(self.caveats),
            "remark": self.remark,
            "warnings": self.warnings,
            **{name: self._breakdown_entry(breakdown) for name, breakdown in breakdowns.items()},
            **self._optional_scores(),
            "weakest": [*map(self._weakness_entry, self.weakest)],
            "causes": self.cause_counts,
            "dropped_steps": self.dropped_counts,
            "errors": [self._error_entry(i) for i in sorted(self.causes)],
            "partly_right": [
                {**self._question_entry(i), "credit": float(self.marks[i])}
                for i, outcome in enumerate(self.outcomes)
                if outcome is Outcome.PARTLY_RIGHT
            ],
            "lucky": [self._question_entry(i) for i in self.lucky],
            "luck_measured": self.luck_measured,
            "detection": self.detection and self.detection.to_dict(),
            **({} if self.disagreements is None else {"disagreements": self.disagreements}),
        }

    def _question_entry(self, i: int) -> dict[str, Any]:
        return {**self.cases[i].to_dict(), "answer": self.answers[i].value}

    def _error_entry(self, i: int) -> dict[str, Any]:
        cause = self.causes[i]
        entry = {
            **self._question_entry(i),
            "reason": self.answers[i].reason,
            "cause": cause.label,
            "detail": cause.detail,
        }
        if i in self.dropped:
            entry["dropped_step"] = str(self.dropped[i])
        return entry

    def _weakness_entry(self, weakness: Weakness) -> dict[str, Any]:
        examples = [*map(self._question_entry, weakness.examples)]
        return {"skill": weakness.skill, **weakness.score.to_dict(), "prior": weakness.prior, "examples": examples}

    def _breakdown_entry(self, groups: Mapping[Any, Rows]) -> dict[str, Any]:
        return {
            str(key): {**Score.of(self.marks[rows]).to_dict(), "prior": float(self.groups.prior[rows].mean())}
            for key, rows in groups.items()
        }

    def _optional_scores(self) -> dict[str, Any]:
        """Return the entries of `to_dict` that only some data sets have."""
        entries: dict[str, Any] = {}
        if self.measures:
            entries["measures"] = dict(self.measures)
        if self.circular:
            entries["circular"] = {"copies": sum(self.circular.copy_counts), **self.circular.accuracies()}
        if self.consistency:
            entries["consistency"] = self.consistency.counts()
            entries["contradictions"] = [
                {**self._question_entry(i), "probes": [*map(self._question_entry, probes)]}
                for i, probes in self.consistency.contradictions.items()
            ]
        return entries
