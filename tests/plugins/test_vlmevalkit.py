"""VLMEvalKit's TSV files, with scores that were worked out from each official scorer's rules."""

import base64
import csv
from pathlib import Path

import pytest

import neuro_sym_vqa as vqa
from harness_files import caveat, marks, picture, scored, widths_seen, write_lines
from neuro_sym_vqa.programs.choices import build_prompt


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def base64_picture(width):
    return base64.b64encode(picture(width)).decode()


def table(name, rows, header=None, **dialect):
    """Write the rows, each with an index and a picture unless it has its own, and return the data set."""
    rows = [
        {"index": n, "question": f"Which is number {n}?", "image": base64_picture(10)} | row
        for n, row in enumerate(rows)
    ]
    Path("LMUData").mkdir(exist_ok=True)
    with Path(f"LMUData/{name}.tsv").open("w", newline="") as file:
        writer = csv.DictWriter(file, [*dict.fromkeys(key for row in rows for key in row)], delimiter="\t", **dialect)
        writer.writer.writerows(header(writer.fieldnames) if header else [writer.fieldnames])
        writer.writerows(rows)
    return vqa.Dataset("LMUData", name)


@pytest.mark.parametrize(
    ("name", "metric", "cases"),
    [
        (
            "TextVQA_VAL",
            "VQA accuracy",
            [(["2"] * 10, "Two", 1), (["acme"] * 8 + ["joe's"] * 2, "Joe 's", 0.6), (["kiwi™"] * 10, "Kiwi™", 1)],
        ),
        (
            "DocVQA_VAL",
            "ANLS",
            [
                (["Acme Ltd.", "Acme"], "acme ltd.", 1),
                (["abcd"], "abcd.", 0.8),
                (["abcd"], "ab", 0.5),
                (["abcd"], "a", 0),
                (["2.0"], "2.0", 1),
            ],
        ),
        (
            "ChartQA_TEST",
            "relaxed accuracy",
            [("200", "209", 1), ("200", "211", 0), ("0.5", "50%", 1), ("0", "0.0", 0), ("[1, 2]", "[1, 2]", 1)],
        ),
        ("OCRBench", "accuracy", [(["Exit"], "It says EXIT.", 1), (["Exit"], "exist", 0)]),
        ("GQA_TestDev_Balanced", "accuracy", [("left", "Left.", 1), ("left", "the left", 0)]),
    ],
)
def test_each_benchmark_has_its_official_metric(name, metric, cases):
    data = table(name, [{"answer": truth} for truth, _, _ in cases])
    assert marks(data, [reply for _, reply, _ in cases]) == pytest.approx([mark for _, _, mark in cases])
    assert data.folder.metric(name).name == metric


def test_an_unknown_benchmark_says_that_its_metric_is_ours(nsvqa):
    data = table("OCRBench_v2", [{"answer": ["stop", "halt"]}])
    assert marks(data, ["Halt"]) == [1]
    out = nsvqa("evaluate", "--data", "LMUData", "--reasoner", "answers=replies.jsonl").out
    assert "does not know this benchmark's official metric" in " ".join(out.split())
    assert caveat(table("DocVQA_VAL", [{"answer": ["stop"]}])) is None


def test_a_list_in_a_cell_is_never_run():
    data = table("DocVQA_VAL", [{"answer": "[open('made', 'w')]"}, {"answer": "['a' 'b']"}])
    assert [question.references for question in data.questions] == [("[open('made', 'w')]",), ("a", "b")]
    assert not Path("made").exists()


def test_a_plain_file_of_questions_may_list_its_answers_too():
    Path("q.csv").write_text("""image,question,answer\na.jpg,What is written?,"['stop', 'halt']"\n""")
    write_lines("q.jsonl", [{"image": "a.jpg", "question": "What is written?", "answer": ["stop", "halt"]}])
    assert [marks(vqa.Dataset(".", questions=name), ["halt"]) for name in ("q.csv", "q.jsonl")] == [[1], [1]]


def test_every_picture_of_a_row_reaches_a_model_or_none_does():
    data = table(
        "Bench",
        [
            {"image": [base64_picture(11), base64_picture(12), base64_picture(13)]},
            {"image": 0},
            {"image": [base64_picture(14)]},
        ],
    )
    assert widths_seen(data) == ["11 12 13", "11 12 13", "14"]
    declined = "the question is about several pictures, and measurer looks at only one"
    assert widths_seen(data, several_pictures=False) == [declined, declined, "14"]


def test_pictures_may_be_files_beside_the_table():
    Path("LMUData/images/Bench").mkdir(parents=True)
    for width in (11, 12):
        Path(f"LMUData/images/Bench/{width}.jpg").write_bytes(picture(width))
    rows = [
        {"image_path": paths, "image": "", "A": "x", "B": "y"} for paths in (["12.jpg", "11.jpg"], ["11.jpg", "9.jpg"])
    ]
    assert widths_seen(table("Bench", rows)) == ["12 11", "one of the question's pictures is absent"]


def test_rows_with_a_repeated_or_blank_index_keep_their_own_pictures_and_replies():
    indices, truths = [7, 7, "", "", 8], ["v", "w", "x", "y", "z"]
    rows = [
        {"index": index, "question": "What is it?", "answer": truths[n], "image": base64_picture(11 + n)}
        for n, index in enumerate(indices)
    ]
    data = table("Bench", rows)
    assert widths_seen(data) == ["11", "12", "13", "14", "15"]
    write_lines("a.jsonl", [row | {"image": None, "prediction": row["answer"]} for row in rows])
    assert vqa.evaluate(data, reasoner="answers=a.jsonl").overall == (5, 5)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            [{"index": 1}, {"index": 1, "image": base64_picture(11)}, {"image": 1}],
            "line 4: .* several rows have that index",
        ),
        ([{}, {"image": 5}], "line 3: .* there is none"),
        ([{}, {"image": base64_picture(11)[:-3]}], "line 3: The picture is cut off"),
        ([{}, {"question": ""}], "line 3: The question is empty"),
    ],
)
def test_a_bad_row_is_named(rows, cause):
    with pytest.raises(vqa.NsvqaError, match=cause):
        assert table("Bench", rows).questions


def test_an_empty_option_keeps_the_letters_of_the_others():
    data = table("Bench", [{"A": "oak", "B": "", "C": "elm", "D": "None", "E": "NaN", "answer": "C"}] * 4)
    assert marks(data, ["C", "elm", "B", "None"]) == [1, 1, 0, 0]
    assert build_prompt(data.questions[0], "").splitlines()[1:] == ["A. oak", "C. elm", "D. None"]
    vqa.write_questions("again.json", data.questions)
    assert vqa.read_questions("again.json")[0].answer == "c. elm"


def test_a_long_hint_costs_only_our_own_reasoners_that_row():
    data = table("Bench", [{"hint": "Read this. " * 150, "A": "x", "B": "y", "answer": "B"}, {"answer": "z"}])
    assert [bool(question.fault) for question in data.questions] == [True, False]
    assert widths_seen(data) == ["10", "10"]
    assert marks(data, ["B", "z"]) == [1, 1]


def rotations(index, question, options, step=1_000_000):
    """Return a question's rows for circular evaluation, one for each rotation of its options."""
    rotated_options = [options[turn:] + options[:turn] for turn in range(len(options))]
    return [
        {"index": index + turn * step, "question": question, "answer": "ABC"[rotated.index(options[0])]}
        | dict(zip("ABC", rotated, strict=False))
        for turn, rotated in enumerate(rotated_options)
    ]


def test_circular_copies_count_once():
    rows = rotations(4, "Which tree?", ["oak", "elm", "ash"]) + rotations(9, "Which fish?", ["cod", "eel"])
    rows.append({"index": 1_000_009 + 10**7, "question": "Which bird?", "A": "owl", "B": "tit", "answer": "A"})
    data = table("Bench", rows)
    assert [question.copy_of for question in data.questions] == [None, "4", "4", None, "9", None]
    assert scored(data, ["A", "C", "B", "A", "A", "A"]).overall == (3, 2)


def test_a_files_own_groups_are_circular_copies():
    data = table("Bench_circular", [row | {"g_index": 4} for row in rotations(4, "Which?", ["x", "y"], step=100)])
    assert [question.copy_of for question in data.questions] == [None, "4"]
    assert "not MMBench's official CircularEval" in caveat(
        table("MMBench_DEV_EN", rotations(4, "Which?", ["x", "y"])[:1])
    )


def test_popes_shared_questions_count_in_each_of_their_parts():
    parts = [("popular,random", "Yes"), ("popular", "No"), ("random", "No")]
    data = table("POPE", [{"category": part, "answer": truth} for part, truth in parts])
    measures = scored(data, ["Yes", "Yes, there is", "There is not"]).measures
    assert [measures[name] for name in ("F1", "F1, popular", "F1, random")] == pytest.approx([0.8, 2 / 3, 1])


@pytest.mark.parametrize(
    "form",
    [
        {"lineterminator": "\r", "quoting": csv.QUOTE_NONNUMERIC},
        {"lineterminator": "\r\n", "quoting": csv.QUOTE_ALL},
        {"header": lambda names: [[f" {name.swapcase().replace('_', ' ')}" for name in names]]},
        {"header": lambda names: [["\ufeffMy benchmark"], [], names]},
    ],
)
def test_a_table_saved_in_another_way_is_the_same(form):
    rows = [
        {
            "question": f"Où\nest {n}?",
            "A": "x",
            "B": "y",
            "answer": "B",
            "image": base64_picture(n),
            "image_path": f"{n}.png",
        }
        for n in (11, 12)
    ]
    data = table("Bench", rows, **form)
    assert [(q.text, q.answer) for q in data.questions] == [("Où\nest 11?", "b. y"), ("Où\nest 12?", "b. y")]
    assert widths_seen(data) == widths_seen(vqa.Dataset("LMUData/Bench.tsv")) == ["11", "12"]
    write_lines("a.jsonl", [{"index": n, "image_path": f"{11 + n}.png", "prediction": "B"} for n in (1, 0)])
    assert vqa.evaluate(data, reasoner="answers=a.jsonl").overall == (2, 2)
