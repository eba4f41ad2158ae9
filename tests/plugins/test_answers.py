"""The reasoner `answers`: every supported file layout gives the same scores, and a bad file's fault is named."""

import csv
import json
import subprocess
import sys
from importlib.metadata import version

import pytest

from neuro_sym_vqa import Dataset, NsvqaError, evaluate

ASKED = {
    "007": ("1", "Is the cup red?", "yes"),
    "12": ("1", "What is on the table?", "couch"),
    "13": ("2", "What is on the table?", "cup"),
    "14": ("2", "What color is the cup?", "red"),
}
REPLIES = {"007": "Yes.", "12": "Sofa", "13": "CUP", "14": "It is red, I think"}
BRIEFLY = "\nAnswer the question using a single word or phrase."


@pytest.fixture
def data(tmp_path):
    entries = {
        key: {"imageId": image, "question": text, "answer": answer} for key, (image, text, answer) in ASKED.items()
    }
    (tmp_path / "testdev_balanced_questions.json").write_text(json.dumps(entries))
    return Dataset(tmp_path, "testdev")


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def doc(key):
    return {"id": key, "imageId": ASKED[key][0], "question": ASKED[key][1], "answer": ASKED[key][2]}


FILES = {
    "ours.jsonl": lines({"question_index": 9, "question_id": k, "answer": a} for k, a in REPLIES.items()),
    "submission.json": json.dumps([{"questionId": k, "prediction": a} for k, a in REPLIES.items()]),
    "llava.jsonl": lines({"question_id": k, "prompt": ASKED[k][1] + BRIEFLY, "text": a} for k, a in REPLIES.items()),
    "lmms.jsonl": lines(
        {"doc_id": 0, "doc": doc(k), "resps": [["no"]], "filtered_resps": [a]} for k, a in REPLIES.items()
    ),
    "lmms_without_docs.jsonl": lines(
        {"doc_id": i, "input": ASKED[k][1] + BRIEFLY, "target": "no", "filtered_resps": a}
        for i, (k, a) in enumerate(REPLIES.items())
    ),
    "lmms.json": json.dumps({"args": {}, "logs": [{"doc": doc(k), "filtered_resps": [a]} for k, a in REPLIES.items()]}),
    "by_id.json": json.dumps(REPLIES),
    "from_excel.csv": "\ufeffQuestion ID;Answer;Prediction\r\n"
    + "".join(f"{int(k)};{ASKED[k][2]};{a}\r\n" for k, a in REPLIES.items()),
    "by_picture.csv": "image,question,answer\n"
    + "".join(f'a\\{ASKED[k][0]}.JPG,{ASKED[k][1].lower()},"{a}"\n' for k, a in REPLIES.items()),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_gives_the_same_scores(data, name):
    (data.root / name).write_text(FILES[name], newline="")
    result = evaluate(data, reasoner=f"answers={data.root / name}")
    assert [answer.value for answer in result.answers] == ["yes", "sofa", "cup", "it is red, i think"]
    assert (result.overall.correct, result.lenient.correct) == (2, 4)
    assert result.remark == "The file has 4 answers for 4 questions: 0 missing, 0 repeated, 0 unknown."


def test_missing_repeated_and_unknown_answers_are_counted(data):
    given = [("007", "no"), ("007", "yes"), ("13", None), ("99", "cup"), ("14", "red"), ("14", "red")]
    (data.root / "a.jsonl").write_text(lines({"question_id": k, "prediction": a, "answer": "cup"} for k, a in given))
    result = evaluate(data, reasoner=f"answers={data.root / 'a.jsonl'}")
    assert result.remark.endswith("1 missing, 2 repeated (1 with another answer; the last counts), 1 unknown.")
    assert (result.overall.correct, result.cause_counts) == (2, {"unknown: no answer": 2})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines([{"question_id": "12", "pred": "a", "response": "b"}]), "'pred' or 'response'"),
        (lines([{"question_id": "12", "score": 0.5}]), "Nothing in it is a reply"),
        (lines([{"question_id": "12", "answer": "a"}, {"answer": "b"}]), "line 2: It does not say which question"),
        (lines([{"question": "What is on the table?", "answer": "cup"}]), "None of the 1 answers"),  # it fits two
        ("", "holds no answers"),
    ],
)
def test_a_bad_file_names_its_fault(data, content, message):
    (data.root / "a.jsonl").write_text(content)
    with pytest.raises(NsvqaError, match=message):
        evaluate(data, reasoner=f"answers={data.root / 'a.jsonl'}")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
@pytest.mark.slow
def test_our_own_output_scores_as_its_reasoner_and_every_output_names_its_origin(nsvqa, tmp_path, name):
    nsvqa("predict", "--out", name)
    command = [
        "compare",
        "--reasoner",
        f"answers={name}",
        "vs",
        "prior",
        "--csv",
        "t.csv",
        "--markdown",
        "t.md",
        "--report",
        "t.html",
    ]
    text, document = nsvqa(*command).out, json.loads(nsvqa(*command, "--json").out)
    stored, prior = document["runs"]
    assert (stored["accuracy"], len(document["differing"])) == (1, len(prior["errors"]))
    assert stored["by_type"]["exist"]["prior"] >= 0.5 and stored["about"]["split"] == "val"
    for output in (
        text,
        str(stored["about"]),
        *((tmp_path / f"t.{kind}").read_text() for kind in ("csv", "md", "html")),
    ):
        release = f"nsvqa {version('neuro-sym-vqa')}"
        origin = ("the sample that comes", "val", "nsvqa compare --reasoner", release, f"answers: {name} (")
        assert [part for part in origin if part not in output] == []
    assert float(next(csv.DictReader((tmp_path / "t.csv").open()))["prior"]) == pytest.approx(stored["prior"], abs=1e-6)


def test_llavas_published_answers_need_no_model(gqa_root):
    if not (file := gqa_root / "extra/llava-v1.5-13b.jsonl").exists():
        pytest.skip("LLaVA's answers are not there")
    code = f"""import sys, neuro_sym_vqa as vqa
result = vqa.evaluate(vqa.Dataset({str(gqa_root)!r}, "testdev"), "photo", "answers=" + {str(file)!r})
print(*result.overall, len(result.weakest), "torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["6171", "3934", "5", "False"]
