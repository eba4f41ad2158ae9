"""`Comparison`: several sides' results on the same questions, and the paired differences between them."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from neuro_sym_vqa.evaluation.groups import Rows
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.evaluation.side_names import short_names
from neuro_sym_vqa.evaluation.significance import Difference, paired_difference
from neuro_sym_vqa.programs.question import normalise_text
from neuro_sym_vqa.runtime.notebook_display import NotebookDisplay


@dataclass(frozen=True)
class Comparison(NotebookDisplay):
    """The results of several sides on the same questions, as `compare` returns them.

    A side is one detector with one reasoner, and is identified by its index in `runs`. In a notebook, a comparison is
    shown as tables.

    Attributes:
        runs: A `Result` for each side.
        seed: The seed for the permutation test between two sides.
    """

    runs: list[Result]
    seed: int = field(default=0, repr=False)

    @cached_property
    def detector_names(self) -> dict[str, str]:
        """A short, unique name for each detector, keyed by its `NAME` or `NAME=PATH`."""
        return short_names(run.detector for run in self.runs)

    @cached_property
    def names(self) -> list[str]:
        """A short, unique name for each side, such as `"gt + rules"`."""
        reasoner_names = short_names(run.reasoner for run in self.runs)
        return [run.display_name(self.detector_names, reasoner_names) for run in self.runs]

    @cached_property
    def differences(self) -> dict[tuple[int, int], Difference]:
        """For each pair of sides `(earlier, later)`, the later one's accuracy minus the earlier one's.

        Each has a 95% interval and a p-value. They are paired and clustered by picture, and are not corrected for the
        number of pairs.
        """
        images = [case.image for case in self.runs[0].groups.cases]
        return {
            (first, second): paired_difference(self.runs[first].marks, self.runs[second].marks, images, self.seed)
            for first, second in combinations(range(len(self.runs)), 2)
        }

    @property
    def difference(self) -> tuple[float, float, float] | None:
        """The second side's accuracy minus the first's, and the low and high ends of its 95% interval.

        It is None unless there are exactly two sides. For more, see `differences`.
        """
        return self.differences[0, 1][:3] if len(self.runs) == 2 else None

    def better(self, side: int, other: int) -> Rows:
        """Return the questions on which one side earns more credit than another.

        Args:
            side: The index in `runs` of the side that does better.
            other: The index in `runs` of the side that it is compared with.

        Returns:
            An array of indices into each result's `cases`.
        """
        return np.flatnonzero(self.runs[side].marks > self.runs[other].marks)

    @cached_property
    def differing(self) -> list[int]:
        """The indices of the questions to which the sides give different answers, unless all of those are right.

        Some metrics take replies verbatim. "Yes." and "yes" then count as one answer if they earn the same credit.
        """

        def distinct_answers(i: int) -> set[tuple[str, float]]:
            return {(normalise_text(run.answers[i].value or "").removesuffix("."), run.marks[i]) for run in self.runs}

        marks = np.array([run.marks for run in self.runs])  # (sides, questions)
        not_all_right = np.flatnonzero(marks.min(0) < 1).tolist()
        return [i for i in not_all_right if len(distinct_answers(i)) > 1]

    def to_frame(self) -> Any:
        """Return the answers of all sides as one table. This needs pandas.

        Returns:
            A `pandas.DataFrame` with a row for each side and question, and the columns of `Result.to_frame`.
        """
        from pandas import concat

        return concat([run.to_frame() for run in self.runs], ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        """Return the whole comparison as plain data, as `nsvqa compare --json` prints it.

        Returns:
            A dictionary with the number of `questions`, those `left_out` by reason, each side's `Result.to_dict` under
                `runs`, the paired `differences` (also as `difference`, if there are two sides), and the `differing`
                questions with each side's answer.
        """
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
