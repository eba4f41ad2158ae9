"""`Score`: accuracy on a set of questions, with its 95% confidence interval."""

from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

_Z_95 = NormalDist().inv_cdf(0.975)


class Score(NamedTuple):
    """The credit earned on a set of questions.

    Attributes:
        questions: The number of questions.
        correct: The sum of their marks, which is fractional if the metric gives partial credit.
    """

    questions: int
    correct: float

    @classmethod
    def of(cls, marks: np.ndarray) -> "Score":
        """Return the score for an array of marks, each from 0 to 1."""
        total = round(float(marks.sum()), 9)
        return cls(len(marks), int(total) if total.is_integer() else total)

    @property
    def accuracy(self) -> float:
        """The mean mark, from 0 to 1."""
        return self.correct / self.questions

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy, which treats the questions as independent.

        Partial credit is not rounded. Such marks vary less than zeros and ones do, so the interval is conservative.
        """

        # scipy's Wilson interval accepts only whole numbers of successes, so it cannot take partial credit.
        def lower_bound(correct: float) -> float:
            if not correct:
                return 0.0
            spread = _Z_95 * sqrt(correct * (1 - correct / self.questions) + _Z_95**2 / 4)
            return (correct + _Z_95**2 / 2 - spread) / (self.questions + _Z_95**2)

        return lower_bound(self.correct), 1 - lower_bound(self.questions - self.correct)

    def to_dict(self) -> dict[str, Any]:
        """Return `questions`, `correct`, `accuracy` and `interval`, for JSON."""
        return {**self._asdict(), "accuracy": self.accuracy, "interval": list(self.interval)}
