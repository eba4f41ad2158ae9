"""GQA's files: their layout, their programs, the official scores, and the causes of wrong answers."""

import json

import pytest

from living_room import ROOM, graph, question, write_gqa
from neuro_sym_vqa import Dataset, NsvqaError
from neuro_sym_vqa.programs.executor import execute

PROGRAMS = {
    "select: sofa (00); query: color": "black",
    "select: woman (03); relate: _,holding,o (05); query: name": "coffee mug",
    "select: sofa; relate: animal,lying on,s; query: name": "tabby cat",
    "select: mug; filter color: not(red); query: color": "blue",
    "select: mug; filter hposition: left; verify color: blue": "yes",
    "select: lamp; choose hposition: left|right": "right",
    "select: lamp; choose rel: cat,to the left of|to the right of,s": "left",
    "select: cat; verify rel: sofa,on,o": "yes",
    "select: dog (-); exist: ?; select: cat; exist: ?; or @1 3": "yes",
    "select: dog (-); exist: ?; select: cat; exist: ?; and @1 3": "no",
    "select: cat; select: sofa; same color @0 1": "yes",
    "select: clock; select: bowl; different color @0 1": "yes",
    "select: clock; select: bowl; common @0 1": "shape",
    "select: mug; same: color": "no",
    "select: table; relate: _,same color,_; query: name": "hair",
    "select: cat; select: woman; choose younger @0 1": "woman",
    "select: scene; query: weather": "sunny",
    "select: scene; choose location: indoors|outdoors": "indoors",
}


def evaluate_as_json(nsvqa, root, *more):
    return json.loads(nsvqa("evaluate", "--data", root, "--split", "val", "--json", *more).out)


def test_stored_programs_run(tmp_path):
    data = Dataset(write_gqa(tmp_path, [question("Well?", program=program) for program in PROGRAMS]), "val")
    answers = [execute(asked.program, data.scenes["007.jpg"]).value for asked in data.questions]
    assert dict(zip(PROGRAMS, answers, strict=True)) == PROGRAMS


def test_the_ids_in_a_program_answer_nothing(tmp_path):
    entries = [question("Well?", program=f"select: cat ({ids}); exist: ?") for ids in ("01", "-", "04,05")]
    assert len({asked.program for asked in Dataset(write_gqa(tmp_path, entries), "val").questions}) == 1


def test_the_archives_as_they_unpack(tmp_path):
    write_gqa(tmp_path, [question("Is there a cat?", "yes")], "questions1.2/val_balanced_questions.json")
    write_gqa(tmp_path, [question("Is there a dog?")] * 2, "questions1.2/submission_all_questions.json")
    (tmp_path / "sceneGraphs").mkdir()
    (tmp_path / "val_sceneGraphs.json").rename(tmp_path / "sceneGraphs" / "val_sceneGraphs.json")
    val, submission = Dataset(tmp_path, "val"), Dataset(tmp_path, "submission")
    assert val.image_of(val.questions[0]).is_file() and len(val.scenes["007.jpg"].objects) == 13
    assert [(asked.id, asked.answer) for asked in submission.questions] == [("00", None), ("01", None)]


@pytest.mark.parametrize(("group", "file"), [("g", "val_choices.json"), ("", "val_choices/val_choices_0.json")])
def test_scores_are_the_official_ones(tmp_path, nsvqa, group, file):
    def typed_question(text, answer, structural, **rest):
        return question(
            text, answer, types={"structural": structural, "semantic": "attr"}, groups={"global": group}, **rest
        )

    entries = [
        typed_question("What color is the sofa?", "black", "query", entailed=["02", "03"]),
        typed_question("What color is the bowl?", "pink", "query"),
        typed_question("Is the sofa black?", "yes", "verify"),
        typed_question("Is the sofa white?", "yes", "verify", isBalanced=False),
    ]
    write_gqa(tmp_path, entries, "val_all_questions.json")
    choices = [(["black"], ["black"]), (["white", "pink"], ["pink"]), (["yes", "no"], ["no"])]
    listed = {f"0{i}": {"valid": valid, "plausible": plausible} for i, (valid, plausible) in enumerate(choices)}
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(json.dumps(listed))
    result = evaluate_as_json(nsvqa, tmp_path)
    assert result["by_answer_type"]["open"]["accuracy"] == 0.5
    assert result["measures"] == pytest.approx(
        {"balanced accuracy": 2 / 3, "consistency": 0.5, "validity": 1, "plausibility": 1 / 3, "distribution": 0.01},
        abs=1e-3,
    )


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (question("What color is the lamp?", "pink"), "graph lacks the answer"),
        (question("Is the sofa black?", "no"), "graph contradicts the answer"),
        (question("What color is the mug?", "blue"), "graph has several answers"),
        (question("What animal is on the sofa?", "cat"), "another word"),
        (question("Is there a zorblat?", "yes"), "word fits no object"),
        (question("Why is the sofa black?", "dye"), "not understood"),
        (question("What color is the sofa?", "white", "select: bowl; query: color"), "misread"),
    ],
)
def test_causes(entry, cause, tmp_path, nsvqa):
    assert f": {cause} " in nsvqa("evaluate", "--data", write_gqa(tmp_path, [entry]), "--split", "val").out


def test_predict_keeps_ids_and_writes_a_submission(tmp_path, nsvqa):
    root = write_gqa(tmp_path / "gqa", [question("What color is the sofa?"), question("Why?")])
    common = ("predict", "--data", root, "--split", "val", "--detector", "gt", "--out")
    nsvqa(*common, "lines.jsonl")
    assert [json.loads(line)["question_id"] for line in (tmp_path / "lines.jsonl").read_text().splitlines()] == [
        "00",
        "01",
    ]
    nsvqa(*common, "submit.json", "--format", "gqa")
    assert json.loads((tmp_path / "submit.json").read_text()) == [
        {"questionId": "00", "prediction": "black"},
        {"questionId": "01", "prediction": ""},
    ]


def test_ask_explains(tmp_path, nsvqa):
    root = write_gqa(tmp_path / "gqa", [])
    out = nsvqa(
        "ask", root / "images/007.jpg", "What is the woman holding?", "--detector", "gt", "--data", root, "--explain"
    ).out
    assert "coffee mug (red)" in out and "holding" in out


def test_labels_as_typed_and_a_report_without_clevrs_figures(tmp_path, nsvqa):
    root = write_gqa(tmp_path / "gqa", [question("What is striped?", " Throw\xa0Pillow.")])
    assert evaluate_as_json(nsvqa, root)["accuracy"] == 1
    nsvqa(
        "compare",
        "--data",
        root,
        "--split",
        "val",
        "--detector",
        "gt",
        "--reasoner",
        "rules",
        "vs",
        "hybrid",
        "--report",
        "r.html",
    )
    assert "published" not in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("reasoner", ["prior", "rn", "rrn"])
@pytest.mark.slow
def test_reasoners_train_on_it(reasoner, tmp_path, nsvqa):
    entries = [question("What color is the sofa?", "black"), question("Is there a dog?", "no")]
    entries += [entry | {"imageId": str(i)} for i in range(10) for entry in entries]
    root = write_gqa(tmp_path / "gqa", entries, "train_balanced_questions.json")
    write_gqa(root, entries[:2])
    unseen = graph(ROOM | {"new": ("zebra", (0, 0, 9, 9), ["muddy"], [("chasing", "cat")])})
    (root / "val_sceneGraphs.json").write_text(json.dumps({"007": unseen}))
    (root / "train_sceneGraphs.json").write_text(json.dumps({entry["imageId"]: graph() for entry in entries}))
    steps = () if reasoner == "prior" else ("--set", "training.steps=60", "--set", "training.batch_size=4")
    nsvqa("train", "--reasoner", reasoner, "--data", root, "--out", "run", *steps)
    assert evaluate_as_json(nsvqa, root, "--reasoner", f"{reasoner}=run")["accuracy"] == 1


def test_a_cut_file_and_a_dangling_relation_are_named(tmp_path):
    root = write_gqa(tmp_path, [question("Is there a cat?", "yes")])
    file = root / "val_balanced_questions.json"
    file.write_text(file.read_text()[:-9])
    with pytest.raises(NsvqaError, match="cut off"):
        _ = Dataset(root, "val").questions
    broken = graph()
    del broken["objects"]["00"]
    (root / "val_sceneGraphs.json").write_text(json.dumps({"007": broken}))
    with pytest.raises(NsvqaError, match=r"picture 007.*not there"):
        _ = Dataset(root, "val").scenes
