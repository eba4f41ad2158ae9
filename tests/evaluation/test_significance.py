"""Paired differences, and which groups count as weak."""

import numpy as np
import pytest

from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.significance import paired_difference, significantly_below_rest


def disagreeing(won, lost, questions, per_picture=1):
    """Return the difference when the second side wins and loses this many questions, and both get the rest right."""
    first = [0] * won + [1] * (questions - won)
    second = [1] * won + [0] * lost + [1] * (questions - won - lost)
    return paired_difference(first, second, [i // per_picture for i in range(questions)])


@pytest.mark.parametrize(
    ("won", "lost", "p_value"), [(0, 0, 1), (2, 0, 1 / 2), (5, 0, 1 / 16), (6, 0, 1 / 32), (8, 1, 20 / 512)]
)
@pytest.mark.parametrize("questions", [12, 3000])
def test_few_disagreements_get_mcnemars_exact_test(won, lost, p_value, questions):
    difference = disagreeing(won, lost, questions)
    assert difference.p_value == pytest.approx(p_value)
    assert (
        difference.low < difference.gain == pytest.approx((won - lost) / questions)
        and difference.gain < difference.high
    )
    assert p_value < 0.05 or not difference.is_significant


@pytest.mark.parametrize(("pictures", "is_significant"), [(1, False), (2, False), (5, False), (6, True)])
def test_the_same_gain_on_each_of_a_few_pictures_proves_little(pictures, is_significant):
    difference = paired_difference([0, 1] * 10 * pictures, [1] * 20 * pictures, np.repeat(range(pictures), 20).tolist())
    assert (difference.is_significant, difference.p_value) == (is_significant, pytest.approx(2 / 2**pictures))
    assert difference.low < 0.5 < difference.high


def test_partial_credit_gets_an_exact_test_too():
    difference = paired_difference([0, 0, 0, 0.3], [1, 0.6, 0.9, 0], range(4))
    assert (difference.gain, difference.p_value) == pytest.approx((0.55, 4 / 16))


def test_errors_in_the_same_picture_widen_the_interval():
    together, apart = disagreeing(0, 20, 200, per_picture=10), disagreeing(0, 20, 200)
    assert together.gain == apart.gain == pytest.approx(-0.1)
    assert together.high - together.low > 2 * (apart.high - apart.low)
    assert apart.is_significant and not together.is_significant


def test_on_many_pictures_it_is_the_normal_interval():
    rng = np.random.default_rng(0)
    first, second = rng.random(4000) * 0.9, rng.random(4000) * 0.92
    gain, low, high, p_value = paired_difference(first, second, range(4000))
    error = (second - first).std() / np.sqrt(4000)
    assert (low, high) == pytest.approx((gain - 1.96 * error, gain + 1.96 * error), abs=1e-4)
    assert (p_value < 0.05) == (low > 0)


def test_among_many_equal_groups_one_is_seldom_called_weak():
    rng, picked = np.random.default_rng(0), 0
    for _ in range(200):
        groups = [Score(40, int(right)) for right in rng.binomial(40, 0.8, 80)]
        picked += any(significantly_below_rest(groups, Score(3200, sum(group.correct for group in groups))))
    assert picked <= 10


def test_a_group_is_weak_only_beyond_the_number_compared():
    weak, typical, overall = Score(40, 26), Score(40, 32), Score(4000, 3200)
    assert significantly_below_rest([weak], overall) == [True]
    assert not any(significantly_below_rest([weak, *[typical] * 50], overall))
    assert significantly_below_rest([typical, Score(40, 18), *[typical] * 50], overall)[:3] == [False, True, False]
