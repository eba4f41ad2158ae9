"""Question files as other tools and spreadsheets write them."""

import json

import pytest
from openpyxl import Workbook

from neuro_sym_vqa import CLEVR, Dataset, NsvqaError, Pipeline, evaluate, read_questions, read_vocabulary

TEXT = "Of the cubes, how many are red?"
RECORD = {"image": "a.png", "question": TEXT, "answer": 2}


def write_and_read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_questions(tmp_path / name)


def triples(questions):
    """Return each question's picture, text and answer."""
    return [(q.image, q.text, q.answer) for q in questions]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("q.csv", f'{image},question,answer\na.png,"{TEXT}",2') for image in ("image_path", "Filename", "File Name")),
        ("q.csv", f'image,question,Ground Truth\na.png,"{TEXT}",2'),
        ("q.txt", f"image\tquestion\tanswer\r\na.png\t{TEXT}\t2\r\n"),
        ("q.txt", json.dumps([RECORD])),
        ("q.json", json.dumps(RECORD) + "\n"),
        ("q.jsonl", json.dumps([RECORD], indent=2)),
        ("q.jsonl", json.dumps({"file_name": "a.png", "question": TEXT, "ground_truth": 2})),
        ("q.json", json.dumps([{**RECORD, "filename": 7, "ground_truth": {"a": 1}}])),
    ],
)
def test_other_names_and_formats(tmp_path, name, content):
    assert triples(write_and_read(tmp_path, name, content)) == [("a.png", TEXT, "2")]


def test_json_lines_named_json(tmp_path):
    assert len(write_and_read(tmp_path, "q.json", "\n".join([json.dumps(RECORD)] * 3))) == 3


def test_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet("Questions")
    for row in (["My questions"], [], ["Image", "Question", "Answer"], ["a.png", TEXT, 2.0], ["b.png", "Any?", True]):
        sheet.append(row)
    book.save(tmp_path / "q.xlsx")
    assert triples(read_questions(tmp_path / "q.xlsx")) == [("a.png", TEXT, "2"), ("b.png", "Any?", "yes")]
    with pytest.raises(NsvqaError, match="not a workbook"):
        write_and_read(tmp_path, "cut.xlsx", (tmp_path / "q.xlsx").read_bytes()[:500])


@pytest.mark.parametrize(
    "row",
    [
        "a.png,How many things are red, apart from the ball?",
        "a.png,Count the things that are red, small and shiny",
        "a.png,If the ball goes,how many are left",
        "a.png, Of the cubes, how many are red?",
    ],
)
def test_a_comma_cannot_cut_a_question_silently(tmp_path, row):
    with pytest.raises(NsvqaError, match="line 3: The question seems to go on"):
        write_and_read(tmp_path, "q.csv", f"image,question,answer\na.png,Any cube?,yes\n{row}")


@pytest.mark.parametrize("row", ["a.png,how many cubes,2", "a.png, how many cubes, 2", 'a.png,"how many cubes", 2'])
def test_a_question_needs_no_question_mark(tmp_path, row):
    assert triples(write_and_read(tmp_path, "q.csv", f"image,question,answer\n{row}")) == [
        ("a.png", "how many cubes", "2")
    ]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["q.csv", "q.txt", "q.json", "q.jsonl"])
def test_another_encoding_gets_the_way_to_save_it(tmp_path, name, encoding):
    text = "image,question\né.png,Any?" if name in ("q.csv", "q.txt") else '[{"image": "é.png", "question": "Any?"}]'
    with pytest.raises(NsvqaError, match="Save it again as UTF-8: in Excel"):
        write_and_read(tmp_path, name, text.encode(encoding))


SPELLINGS = {
    "sphere": ["a sphere", "The ball.", "**Balls**", '"Sphere"'],
    "yes": ["YES!", True, " true "],
    "2": ["2.00", "2e+00", "2,0", "<think>3?</think> <answer> 2 </answer>", r"\boxed{2}", "Two.", 2.0, "02"],
    "12": ["twelve"],
    "-1": ["-1"],
    "2.5": ["2.5"],
    "2,000": ["2,000"],
    "a red or blue one": ["A red or blue one"],
    None: ["N/A", "#N/A", "NaN", "", "-", None],
}


@pytest.mark.parametrize("expected", SPELLINGS)
def test_stored_answers(tmp_path, expected):
    questions = write_and_read(
        tmp_path, "q.json", json.dumps([{**RECORD, "answer": spelling} for spelling in SPELLINGS[expected]])
    )
    assert {question.answer for question in questions} == {expected}


def test_two_template_files_keep_their_own_families(tmp_path):
    families = [("b.json", 0), ("a.json", 1), ("a.json", 0), ("b.json", 0)]
    records = [{**RECORD, "template_filename": file, "question_family_index": n} for file, n in families]
    assert [question.family for question in write_and_read(tmp_path, "q.json", json.dumps(records))] == [2, 1, 0, 2]


def test_a_strange_program_stops_only_what_needs_programs(sample):
    first = Dataset(sample).questions[0]
    record = {"image": first.image, "question": first.text, "program": [{"type": "divide", "inputs": []}]}
    (sample / "q.json").write_text(json.dumps([{**record, "answer": first.answer}]))
    data = Dataset(sample, questions=sample / "q.json")
    assert [answer.value for _, answer in Pipeline("gt", data=data).predict()] == [first.answer]
    with pytest.raises(NsvqaError, match="question 0: Unknown function 'divide'"):
        evaluate(data)


def test_yaml_versions_may_be_text_and_keys_may_not_repeat(tmp_path):
    (tmp_path / "v.yaml").write_text('version: "1"\nsize: [small, large]\n')
    assert read_vocabulary(str(tmp_path / "v.yaml")) == CLEVR
    (tmp_path / "v.yaml").write_text("color: [red]\nshape: [cone]\ncolor: [blue]\n")
    with pytest.raises(NsvqaError, match="'color' is on line 1 and again on line 3"):
        read_vocabulary(tmp_path / "v.yaml")
    (tmp_path / "v.yaml").write_text("color: [red]\ncolours: [blue]\n")
    with pytest.raises(NsvqaError, match="color is given twice"):
        read_vocabulary(tmp_path / "v.yaml")
