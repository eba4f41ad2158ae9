"""Significance tests: the paired difference between two sides, and which groups of questions score below the rest."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neuro_sym_vqa.evaluation.accuracy import Score

SIGNIFICANCE_LEVEL = 0.05

# If the sides differ on more pictures than this, the sum of their gains is close enough to a normal distribution.
_MAX_PERMUTED_PICTURES = 200


class Difference(NamedTuple):
    """The difference between two sides' accuracies on the same questions.

    Attributes:
        gain: The second side's accuracy minus the first's.
        low: The low end of its 95% interval.
        high: The high end of its 95% interval.
        p_value: The two-sided p-value of a paired test.
    """

    gain: float
    low: float
    high: float
    p_value: float

    @property
    def is_significant(self) -> bool:
        """Whether the interval excludes zero."""
        return self.low > 0 or self.high < 0


def paired_difference(first: ArrayLike, second: ArrayLike, images: Sequence[Hashable], seed: int = 0) -> Difference:
    """Compare two sides' marks. `first`, `second` and `images` have an entry for each question.

    The unit of the test and of the interval is the picture, because one missed object spoils several questions at once.
    """
    picture_numbers = {image: number for number, image in enumerate(dict.fromkeys(images))}
    pictures = [picture_numbers[image] for image in images]
    # Both have the shape (pictures,).
    gains = np.bincount(pictures, np.array(second, float) - np.array(first, float)).round(9)
    question_counts = np.bincount(pictures)
    gain = float(gains.sum() / question_counts.sum())
    p_value = _sign_flip_test(gains, seed)
    margin = _clustered_margin(gains, question_counts)
    low, high = max(gain - margin, -1.0), min(gain + margin, 1.0)
    if p_value >= SIGNIFICANCE_LEVEL:  # The interval is approximate, so the test decides whether it may exclude zero.
        low, high = min(low, 0.0), max(high, 0.0)
    return Difference(gain, low, high, p_value)


def _sign_flip_test(gains: np.ndarray, seed: int) -> float:
    """Return the two-sided p-value of the pictures' gains, under the null that each is as likely to have either sign.

    Where the sides differ on at most one question a picture, this is McNemar's exact test.
    """
    from scipy.stats import binomtest, norm, permutation_test

    gains = gains[gains != 0]
    if not len(gains):
        return 1.0
    if np.ptp(np.abs(gains)) == 0:  # All gains have one size, so only their signs matter.
        return float(binomtest(int((gains > 0).sum()), len(gains)).pvalue)
    if len(gains) <= _MAX_PERMUTED_PICTURES:  # scipy's test is exact if there are under 10,000 ways to flip the signs.
        return float(permutation_test((gains,), np.sum, permutation_type="samples", batch=1000, rng=seed).pvalue)
    return float(2 * norm.sf(abs(gains.sum()) / np.sqrt(np.square(gains).sum())))


def _clustered_margin(gains: np.ndarray, question_counts: np.ndarray) -> float:
    """Return half the width of Student's interval, with the standard error clustered by picture.

    One disagreement each way is added to the variance, so that few or no disagreements still leave some doubt.
    """
    from scipy.stats import t

    pictures, questions = len(question_counts), question_counts.sum()
    if pictures < 2:
        return np.inf
    residuals = gains - question_counts * gains.sum() / questions
    variance = np.square(residuals).sum() * pictures / (pictures - 1) + 2
    return float(t.isf(SIGNIFICANCE_LEVEL / 2, pictures - 1) * np.sqrt(variance) / questions)


def significantly_below_rest(groups: Sequence[Score], overall: Score) -> list[bool]:
    """Return, for each group of questions, whether it scores significantly lower than the other questions.

    Each gets a one-sided Fisher's exact test, with partial credit rounded in the group's favour. Holm's correction
    keeps the probability that any group is picked in error at 5% or less.
    """
    from scipy.stats import hypergeom

    credits = np.ceil([group.correct for group in groups])
    sizes = [group.questions for group in groups]
    p_values = hypergeom.cdf(credits, overall.questions, int(overall.correct), sizes)
    # Holm's step-down procedure. scipy has only corrections of the false discovery rate, which promise less.
    is_below = [False] * len(groups)
    for rank, index in enumerate(np.argsort(p_values)):
        if not p_values[index] < SIGNIFICANCE_LEVEL / (len(groups) - rank):
            break
        is_below[index] = True
    return is_below
