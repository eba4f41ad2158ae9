"""What the outputs claim of files of replies, on benchmarks without pictures."""

import pytest
from playwright.sync_api import expect

from neuro_sym_vqa import write_report
from neuro_sym_vqa.evaluation.side_names import short_names
from neuro_sym_vqa.presentation.main_tables import main_tables
from neuro_sym_vqa.presentation.summary import comparison_remarks, summary_paragraph
from scoring import circular_set, gqa_set, in_order, pope_set, question_set, scored, vqa_set


@pytest.fixture
def report_of(page, tmp_path):
    def open_report(comparison):
        write_report(comparison, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return open_report


def with_errors(data, count):
    return in_order(data, ["no"] * count + ["yes"] * (len(data.questions) - count))


@pytest.mark.parametrize(
    ("errors", "standing"), [((0, 2), "leads, within chance:"), ((0, 9), "wins:"), ((0, 1, 9), "leads, within chance:")]
)
def test_a_side_wins_only_if_it_beats_each_other_one_significantly(tmp_path, errors, standing):
    data = question_set(tmp_path, [{"question": "Is it day?", "answer": "yes"}] * 12)
    assert f"model0.jsonl {standing}" in summary_paragraph(
        scored(data, *(with_errors(data, count) for count in errors))
    )


def test_three_sides_get_each_paired_difference(tmp_path):
    data = question_set(tmp_path, [{"question": "Is it day?", "answer": "yes"}] * 20)
    comparison = scored(data, *(with_errors(data, count) for count in (3, 0, 10)))
    (table,) = (table for table in main_tables(comparison) if table.title == "Paired differences")
    assert [[*row[:3], *row[4:]] for row in table.rows] == [
        ["model1.jsonl", "model0.jsonl", "+15.0", "0.250", "3", "0"],
        ["model2.jsonl", "model0.jsonl", "-35.0", "0.016", "0", "7"],
        ["model2.jsonl", "model1.jsonl", "-50.0", "0.002", "0", "10"],
    ]


@pytest.mark.parametrize(
    "names",
    [
        {"answers=/home/me/out/llava.jsonl": "llava.jsonl", "rn=runs/big/": "rn=big", "rules": "rules"},
        {"answers=/x/a/out.csv": "a/out.csv", "answers=/x/b/out.csv": "b/out.csv"},
        {"answers=o/t.csv,column=a": "t.csv,column=a", "answers=o/t.csv,column=b": "t.csv,column=b"},
        {"openai=http://localhost:8000/v1,model=Qwen/Qwen3-VL,jobs=2": "Qwen3-VL", "answers=C:\\x\\a.xlsx": "a.xlsx"},
        {spec: spec for spec in ("openai=http://localhost:1,model=m", "openai=http://localhost:2,model=m")},
    ],
)
def test_a_side_has_the_shortest_name_that_is_its_own(names):
    assert short_names(names) == names


def test_popes_scores_go_by_object_and_by_presence(tmp_path):
    asked = [(name, label) for name in ("potted plant", "sports ball", "tv", "cup") for label in ("yes", "no")] * 15
    data = pope_set(tmp_path, asked)
    blind_to_plants = in_order(data, ["no" if name == "potted plant" else label for name, label in asked])
    four_slips = in_order(data, ["yes"] * 8 + [label for _, label in asked[8:]])
    comparison = scored(data, blind_to_plants, four_slips)
    run = comparison.runs[0]
    assert run.breakdowns["by_presence"] == {"present": (60, 45), "absent": (60, 60)}
    assert run.breakdowns["by_object_name"] == {"potted plant": (30, 15)} | dict.fromkeys(
        ("sports ball", "tv", "cup"), (30, 30)
    )
    assert [weak.skill for weak in run.weakest] == ['the object "potted plant"', "finding objects that are there"]
    assert comparison.runs[1].weakest == []
    assert any("(model1.jsonl)" in line and "none is weaker" in line for line in comparison_remarks(comparison))


def test_the_expected_answer_is_never_wrong_where_people_disagree(tmp_path, report_of):
    data = vqa_set(tmp_path, [[*"2223456789"], [*"2222222233"], [*"2222222233"], [*"2222222233"]])
    comparison = scored(data, in_order(data, "2235"))
    result = comparison.runs[0].to_dict()
    assert result["outcomes"] == {"right": 1, "partly_right": 2, "wrong": 1, "unanswered": 0}
    assert [entry["credit"] for entry in result["partly_right"]] == pytest.approx([0.9, 0.6])
    assert [error["answer"] for error in result["errors"]] == ["5"]
    page = report_of(comparison)
    expect(page.locator(".tally")).to_have_text("1 right, 2 partly right, 1 wrong, 0 unanswered")
    card = page.locator(".card", has_text="Votes: 2 (3); 3 (1)")
    expect(card.locator(".side")).to_contain_text("2 ✓ credit 0.9, as for the expected answer")
    assert card.locator(".scene").count() == 0  # there is no picture to show


def test_the_filter_has_the_tables_own_types(tmp_path, report_of):
    data = gqa_set(tmp_path, 6)
    page = report_of(scored(data, in_order(data, ["no"] * 5 + ["cup"])))
    types = page.locator("table").first.locator("td:first-child").all_text_contents()[2:]
    assert page.locator("[name=type] option").all_text_contents() == ["any", *types]
    page.select_option("[name=type]", "structural: query")
    expect(page.locator("#shown")).to_have_text("2 of 5 match")


def test_a_contradiction_is_shown_side_by_side_although_the_answer_is_right(tmp_path, report_of):
    probe = {"question": "Are there any cups?", "answer": "yes", "probe": {"kind": "part: any", "of": "0"}}
    data = question_set(tmp_path, [{"question": "How many cups are there?", "answer": "2"}, probe])
    page = report_of(scored(data, in_order(data, ["2", "no"])))
    page.get_by_text("100.0% (1 of 1)").click()
    expect(page.locator("#shown")).to_have_text("1 of 2 match")
    pair = page.locator(".card .pair > div")
    assert pair.all_text_contents() == ["How many cups are there?2", "Are there any cups?no"]
    left, right = (half.bounding_box() for half in pair.all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]


def test_a_card_names_the_circular_copy_that_failed(tmp_path, report_of):
    data = circular_set(tmp_path, 1)
    card = report_of(scored(data, in_order(data, "ACC"))).locator(".card")
    expect(card).to_contain_text("Right in 2 of 3 orders of the options. This is copy 2000000 (A. blue; B. red;")


def test_a_tie_names_every_side_in_it(tmp_path):
    data = question_set(tmp_path, [{"question": "How many cups are there?", "answer": "2"}] * 2)
    summary = summary_paragraph(scored(data, *(in_order(data, replies) for replies in ("22", "23", "22"))))
    assert "model0.jsonl and model2.jsonl tie: 100.0% against 50.0% for model1.jsonl." in summary
