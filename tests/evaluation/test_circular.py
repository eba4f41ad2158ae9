"""CircularEval: a question counts once, and is right only if every copy is."""

import pytest

from neuro_sym_vqa.presentation.summary import summary_paragraph
from scoring import circular_set, in_order, question_set, scored


@pytest.fixture
def data(tmp_path):
    return circular_set(tmp_path, 4)


def right_replies(data, changed=()):
    """Return the right letter for every copy, except those `changed`. A reply of None is left out."""
    replies = {question.id: question.answer[0] for question in data.questions} | dict(changed)
    return [(key, reply) for key, reply in replies.items() if reply]


def test_a_model_that_always_says_a_is_never_right(data):
    comparison = scored(data, in_order(data, ["A"] * 12), right_replies(data))
    stubborn, right = (run.to_dict() for run in comparison.runs)
    assert (stubborn["questions"], stubborn["accuracy"], stubborn["prior"], right["accuracy"]) == (4, 0, 0, 1)
    assert stubborn["circular"] == {"copies": 12, "original_accuracy": 1, "copy_accuracy": 1 / 3}
    assert stubborn["metric"]["name"] == "CircularEval accuracy"
    assert "100.0% CircularEval accuracy" in summary_paragraph(comparison)


def test_the_error_is_the_copy_that_failed(data):
    (run,) = scored(data, right_replies(data, {"2000001": "C"})).runs
    assert run.correct == [True, False, True, True]
    (error,) = run.to_dict()["errors"]
    assert (error["question_id"], error["expected"][0], error["answer"]) == ("2000001", "b", "c")


def test_the_lenient_score_needs_every_copy_too(data):
    wordy = {"0": "I would say it is red", "1": "I would say it is red", "1000001": "A"}
    (run,) = scored(data, right_replies(data, wordy)).runs
    assert (run.overall, run.lenient) == ((4, 2), (4, 3))


def test_a_missing_copy_leaves_the_score_incomplete_unless_another_is_wrong(data):
    (run,) = scored(data, right_replies(data, {"1000000": None, "1000001": None, "1": "B"})).runs
    assert (run.overall, run.missing, [*run.outcome_counts.values()]) == ((4, 2), 1, [2, 0, 1, 1])


def test_a_limit_keeps_each_question_with_its_copies(data):
    comparison = scored(data, right_replies(data, {"2000001": "C"}), limit=2)
    assert (comparison.runs[0].overall, comparison.runs[0].circular.copy_counts) == ((2, 1), [3, 3])
    assert "only the first 2 questions" in summary_paragraph(comparison)


def test_without_copies_the_prior_is_the_commonest_letter(tmp_path):
    asked = [{"question": "Which?", "choices": [f"x{i}", f"y{i}"], "answer": "AB"[i < 3]} for i in range(4)]
    data = question_set(tmp_path, asked)
    result = scored(data, in_order(data, "BBBB")).runs[0].to_dict()
    assert (result["accuracy"], result["prior"], "circular" in result) == (0.75, 0.75, False)
