"""What is found of one detector and reasoner."""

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
from neuro_sym_vqa.evaluation.circular_eval import Circular
from neuro_sym_vqa.evaluation.consistency import Consistency, consistency
from neuro_sym_vqa.evaluation.detection import DetectionScores
from neuro_sym_vqa.evaluation.faults import Fault
from neuro_sym_vqa.evaluation.groups import Groups, Rows, scores
from neuro_sym_vqa.evaluation.side_names import short_names
from neuro_sym_vqa.evaluation.skills import skill
from neuro_sym_vqa.evaluation.weaknesses import Weakness, weakest_skills
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.program import Step
from neuro_sym_vqa.runtime.notebook_display import Displayed
from neuro_sym_vqa.scene.graph import SceneGraph

NO_DETECTOR = "none"


class Cause(NamedTuple):
    kind: str
    """perception, language, reasoning, data, or unknown."""
    name: str
    detail: str = ""

    @property
    def label(self) -> str:
        return f"{self.kind}: {self.name}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(Displayed):
    """One detector and reasoner. `cases`, `scenes`, `answers` and the marks have an entry for each question.

    Of a question with circular copies, that entry is the copy that this side did worst on.
    """

    detector: str
    reasoner: str
    data: Dataset
    cases: list[Case]
    scenes: list[SceneGraph]
    answers: list[Answer]
    marks: np.ndarray
    """Each answer's credit, from 0 to 1."""
    lenient_marks: np.ndarray
    """The same, where a synonym or a sentence that gives the expected answer earns as much as that does."""
    groups: Groups
    left_out: dict[str, int]
    """How many questions were not scored, by reason."""
    about: Mapping[str, str]
    """Its data, split, command, version and weights, and what it is."""
    causes: dict[int, Cause]
    """For each error, which is an answer that earns nothing, by its place in `cases`."""
    faults: Mapping[int, list[Fault]]
    dropped: Mapping[int, Step]
    """For a wrong answer, the step without which the question's program gives it on the true scene."""
    lucky: list[int]
    """Right answers that came from the wrong objects, or that the true scene would not have given."""
    luck_measured: bool
    """Luck shows only in a reasoner's steps, beside those on the true scene."""
    detection: DetectionScores | None
    measures: Mapping[str, float] = field(default_factory=dict)
    """The benchmark's own figures besides accuracy."""
    circular: Circular | None = None
    caveats: Sequence[str] = ()
    """Sentences that must be quoted with this side's score."""
    disagreements: list[dict[str, Any]] | None = None
    remark: str | None = None

    def __repr__(self) -> str:
        incomplete = f", incomplete: {self.missing:,} have no reply" if self.missing else ""
        metric = "" if self.metric.name == Metric().name else f" {self.metric.name}"
        return f"<Result {self.name}: {self.accuracy:.1%}{metric} of {self.questions:,} questions{incomplete}>"

    @property
    def name(self) -> str:
        return self.named(short_names([self.detector]), short_names([self.reasoner]))

    def named(self, detectors: Mapping[str, str], reasoners: Mapping[str, str]) -> str:
        """Return its name, given a short one for each detector and reasoner."""
        reasoner = reasoners[self.reasoner]
        return reasoner if self.detector == NO_DETECTOR else f"{detectors[self.detector]} + {reasoner}"

    @cached_property
    def metric(self) -> Metric:
        metric = self.data.folder.metric(self.data.split)
        return metric._replace(name=f"CircularEval {metric.name}") if self.circular else metric

    @cached_property
    def correct(self) -> list[bool]:
        return [mark == 1 for mark in self.marks.tolist()]

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [*map(Outcome.of, self.marks.tolist(), self.answers)]

    @cached_property
    def outcome_counts(self) -> dict[Outcome, int]:
        """They add up to the number of questions."""
        return {outcome: self.outcomes.count(outcome) for outcome in Outcome}

    @property
    def questions(self) -> int:
        return len(self.cases)

    @property
    def overall(self) -> Score:
        return Score.of(self.marks)

    @property
    def accuracy(self) -> float:
        return self.overall.accuracy

    @property
    def lenient(self) -> Score:
        """It also takes synonyms, and the answer in a sentence."""
        return Score.of(self.lenient_marks)

    @property
    def unanswered(self) -> int:
        """The questions that earn nothing for want of an answer. A rightly declined false premise is not one."""
        return self.outcome_counts[Outcome.UNANSWERED]

    @cached_property
    def missing(self) -> int:
        """The unanswered questions whose reply is not to hand. With any, the score is incomplete."""
        return sum(answer.missing for answer in self.answers)

    @cached_property
    def consistency(self) -> Consistency | None:
        return consistency(self.cases, self.answers, self.data.vocabulary)

    @cached_property
    def by_type(self) -> dict[str, Score]:
        return scores(self.groups.types, self.marks)

    @cached_property
    def breakdowns(self) -> dict[str, dict[Any, Score]]:
        return {name: scores(groups, self.marks) for name, groups in self.groups.breakdowns.items()}

    @cached_property
    def weakest(self) -> list[Weakness]:
        each = zip(self.cases, self.answers, self.marks.tolist(), strict=True)
        as_expected = [mark == 1 or (mark > 0 and case.is_right(answer.value)) for case, answer, mark in each]
        return weakest_skills(self.groups, self.marks, self.lenient_marks, np.array(as_expected))

    @cached_property
    def cause_counts(self) -> dict[str, int]:
        return dict(Counter(cause.label for cause in self.causes.values()).most_common())

    @cached_property
    def dropped_counts(self) -> dict[str, int]:
        return dict(Counter(map(skill, self.dropped.values())).most_common())

    @cached_property
    def warnings(self) -> dict[str, str]:
        """By picture, what its scene warns of."""
        return {c.image_name: s.warning for c, s in zip(self.cases, self.scenes, strict=True) if s.warning}

    def entry(self, i: int) -> dict[str, Any]:
        return {**self.cases[i].to_dict(), "answer": self.answers[i].value}

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each question."""
        from pandas import DataFrame

        types = {i: name for name, rows in self.groups.types.items() for i in rows.tolist()}
        return DataFrame(
            {
                "detector": self.detector,
                "reasoner": self.reasoner,
                **self.entry(i),
                "correct": self.correct[i],
                "credit": self.marks[i],
                "outcome": self.outcomes[i].value,
                "confidence": answer.confidence,
                "type": types[i],
                "cause": self.causes[i].label if i in self.causes else None,
            }
            for i, answer in enumerate(self.answers)
        )

    def _table(self, groups: Mapping[Any, Rows]) -> dict[str, Any]:
        own, prior = scores(groups, self.marks), self.groups.prior
        return {str(key): {**own[key].to_dict(), "prior": float(prior[rows].mean())} for key, rows in groups.items()}

    def _probes(self) -> dict[str, Any]:
        if not self.consistency:
            return {}
        contradictions = [
            {**self.entry(i), "probes": [*map(self.entry, probes)]}
            for i, probes in self.consistency.contradictions.items()
        ]
        return {"consistency": self.consistency.counts(), "contradictions": contradictions}

    def to_dict(self) -> dict[str, Any]:
        groups = self.groups
        tables = {"by_type": groups.types, **groups.breakdowns}
        tables |= {f"by_{way}_type": kinds for way, kinds in groups.own_types.items()}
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
            "about": dict(self.about),
            "caveats": list(self.caveats),
            "remark": self.remark,
            "warnings": self.warnings,
            **{name: self._table(table) for name, table in tables.items()},
            **({"measures": dict(self.measures)} if self.measures else {}),
            **(
                {"circular": {"copies": sum(self.circular.asked), **self.circular.accuracies()}}
                if self.circular
                else {}
            ),
            **self._probes(),
            "weakest": [
                {"skill": name, **score.to_dict(), "prior": prior, "examples": [*map(self.entry, examples)]}
                for name, score, prior, examples, _ in self.weakest
            ],
            "causes": self.cause_counts,
            "dropped_steps": self.dropped_counts,
            "errors": [
                {
                    **self.entry(i),
                    "reason": self.answers[i].reason,
                    "cause": cause.label,
                    "detail": cause.detail,
                    **({"dropped_step": str(self.dropped[i])} if i in self.dropped else {}),
                }
                for i, cause in sorted(self.causes.items())
            ],
            "partly_right": [
                {**self.entry(i), "credit": float(self.marks[i])}
                for i, outcome in enumerate(self.outcomes)
                if outcome is Outcome.PARTLY_RIGHT
            ],
            "lucky": [self.entry(i) for i in self.lucky],
            "luck_measured": self.luck_measured,
            "detection": self.detection and self.detection.to_dict(),
            **({} if self.disagreements is None else {"disagreements": self.disagreements}),
        }
