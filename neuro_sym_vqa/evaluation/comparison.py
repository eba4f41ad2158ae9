"""Several sides' results on the same questions, and how they differ."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from neuro_sym_vqa.evaluation.groups import Rows
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.evaluation.side_names import short_names
from neuro_sym_vqa.evaluation.significance import Difference, paired_difference
from neuro_sym_vqa.programs.question import tidy
from neuro_sym_vqa.runtime.notebook_display import Displayed


@dataclass(frozen=True)
class Comparison(Displayed):
    """Results on the same questions. A side goes by its place in `runs`."""

    runs: list[Result]
    seed: int = field(default=0, repr=False)

    @cached_property
    def detector_names(self) -> dict[str, str]:
        return short_names(run.detector for run in self.runs)

    @cached_property
    def names(self) -> list[str]:
        """A short name for each side that no other has."""
        reasoners = short_names(run.reasoner for run in self.runs)
        return [run.named(self.detector_names, reasoners) for run in self.runs]

    @cached_property
    def differences(self) -> dict[tuple[int, int], Difference]:
        """For each pair of sides, the later one's score less the earlier one's."""
        images = [case.image for case in self.runs[0].groups.cases]
        return {
            (first, second): paired_difference(self.runs[first].marks, self.runs[second].marks, images, self.seed)
            for first, second in combinations(range(len(self.runs)), 2)
        }

    @property
    def difference(self) -> tuple[float, float, float] | None:
        """For two sides: the second's accuracy less the first's, and the ends of its 95% interval."""
        return self.differences[0, 1][:3] if len(self.runs) == 2 else None

    def better(self, side: int, other: int) -> Rows:
        """Return the questions on which one side earns more than another."""
        return np.flatnonzero(self.runs[side].marks > self.runs[other].marks)

    @cached_property
    def differing(self) -> list[int]:
        """The questions to which the sides give different answers, unless all of those are right.

        A metric may take replies as they were written. "Yes." and "yes" are then one answer, if they earn the same.
        """
        marks = np.array([run.marks for run in self.runs])
        return [
            i
            for i in np.flatnonzero(marks.min(0) < 1).tolist()
            if len({(tidy(run.answers[i].value or "").removesuffix("."), run.marks[i]) for run in self.runs}) > 1
        ]

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each side and question."""
        from pandas import concat

        return concat([run.to_frame() for run in self.runs], ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        differences = [
            {
                "runs": [first, second],
                "accuracy": difference.gain,
                "interval": [difference.low, difference.high],
                "p_value": difference.p_value,
                "better": len(self.better(second, first)),
                "worse": len(self.better(first, second)),
            }
            for (first, second), difference in self.differences.items()
        ]
        return {
            "questions": self.runs[0].questions,
            "left_out": self.runs[0].left_out,
            "difference": differences[0] if len(self.runs) == 2 else None,
            "differences": differences,
            "runs": [run.to_dict() | {"name": name} for run, name in zip(self.runs, self.names, strict=True)],
            "differing": [
                {**self.runs[0].groups.cases[i].to_dict(), "answers": [run.answers[i].value for run in self.runs]}
                for i in self.differing
            ],
        }
