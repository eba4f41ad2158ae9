"""Contradictions and descriptions of what is absent, in replies that are whole sentences."""

import pytest

from neuro_sym_vqa import Dataset
from scoring import in_order, question_set, scored

COUNTED = [("How many cups are there?", "2", None), ("Are there any cups?", "yes", "part: any")]
MIRRORED = [("Is the cube left of the ball?", "yes", None), ("Is the ball right of the cube?", "yes", "mirror")]
QUERIED = [
    ("What color is the cube?", "red", None),
    ("Is the cube red?", "yes", "part: value"),
    ("Is there a cube?", "yes", "part: premise"),
]
COMPARED = [
    ("Is the cube the same color as the ball?", "yes", None),
    ("What color is the cube?", "red", "part: first"),
    ("What color is the ball?", "red", "part: second"),
]


def probe_set(root, asked):
    """Return a data set of (text, answer, probe kind), in which each probe is linked to the first question."""
    probes = ({"probe": {"kind": kind, "of": "0"}} if kind else {} for _, _, kind in asked)
    return question_set(root, [{"question": text, "answer": answer, **next(probes)} for text, answer, _ in asked])


@pytest.mark.parametrize(
    ("asked", "replies", "checked", "against"),
    [
        (COUNTED, ["There are three cups.", "No, there are none."], 1, [1]),
        (COUNTED, ["No cups are visible.", "There are no cups."], 1, None),
        (COUNTED, ["2 or 3", "no"], 0, None),
        (MIRRORED, ["No", "No"], 1, None),
        (MIRRORED, ["Yes, it is.", "The ball is not right of the cube."], 1, [1]),
        (QUERIED, ["It is blue, not red.", "No", "Yes"], 1, None),
        (QUERIED, ["The cube is blue; it isn't shiny.", "Yes", "No"], 1, [1, 2]),
        (QUERIED, ["The image does not contain a cube.", "No", "No"], 0, None),
        (COMPARED, ["Yes", "The cube is grey.", "The ball is gray."], 1, None),
        (COMPARED, ["Yes", "The cube is red.", "The ball is blue."], 1, [1, 2]),
    ],
)
def test_a_contradiction_is_between_what_replies_mean(tmp_path, asked, replies, checked, against):
    data = probe_set(tmp_path, asked)
    consistency = scored(data, in_order(data, replies)).runs[0].consistency
    assert (consistency.checked, consistency.contradictions.get(0)) == (checked, against)


def test_a_file_that_invents_objects_loses_to_one_that_declines(tmp_path):
    data = probe_set(
        tmp_path, [MIRRORED[0], *[("Is the cylinder left or right of the ball?", "none", "false premise")] * 8]
    )
    replies = "The image does not contain a cylinder", "The cylinder is on the left; it isn't on the right"
    honest, inventor = scored(data, *(in_order(data, ["yes", *[reply] * 8]) for reply in replies)).runs
    assert (honest.overall, honest.consistency.descriptions) == ((9, 9), [])
    assert (inventor.overall, len(inventor.consistency.descriptions)) == ((9, 1), 8)


def test_a_right_refusal_is_no_error_and_a_missing_reply_is_no_refusal(nsvqa, tmp_path):
    nsvqa("generate", "questions", "--data", Dataset.sample().root, "--out", "probes", "--probes", "--per-scene", 3)
    data = Dataset(tmp_path / "probes")
    false_premise_ids = [question.id for question in data.questions if question.answer == "none"]
    replies = [
        (q.id, None if q.id == false_premise_ids[0] else q.answer)
        for q in data.questions
        if q.id != false_premise_ids[1]
    ]
    rules, file = (run.to_dict() for run in scored(data, "rules", replies).runs)
    assert rules["outcomes"] == {"right": len(data.questions), "partly_right": 0, "wrong": 0, "unanswered": 0}
    assert (file["unanswered"], file["missing"], file["causes"]) == (2, 2, {"unknown: no answer": 2})
    assert (rules["consistency"]["absent"], file["consistency"]["absent"]) == (
        len(false_premise_ids),
        len(false_premise_ids) - 2,
    )
