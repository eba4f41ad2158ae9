"""The Parquet files that lmms-eval downloads, with each set's own columns, and that harness's logs."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import neuro_sym_vqa as vqa
from harness_files import caveat, marks, picture, scored, widths_seen, write_lines

SHARD = "set/data/test-00000-of-00001.parquet"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def image(width):
    """Return a picture's cell. Tests tell pictures apart by their width."""
    return {"bytes": picture(width), "path": None}


def write_shard(path, rows, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    kind = pa.struct({"bytes": pa.binary(), "path": pa.string()})
    table = pa.Table.from_pylist(rows)
    fields = [
        (f.name, kind if pa.types.is_struct(f.type) and "bytes" in f.type.names else f.type) for f in table.schema
    ]
    pq.write_table(pa.Table.from_pylist(rows, pa.schema(fields)), path, **options)


def width_row(width, **columns):
    """Return a row whose answer is its picture's width."""
    return {"question": f"How wide is {width}?", "answer": str(width), "image": image(width)} | columns


def row(**columns):
    return {"question": "What is it?", "image": image(11)} | columns


VOTES = ["2"] * 10
SETS = {
    "VQAv2": (
        row(question_id=1, image_id=7, multiple_choice_answer="2", answers=[{"answer": own} for own in VOTES]),
        {"2.": 1, "two": 0},
    ),
    "textvqa": (row(image_id="7", ocr_tokens=["2"], set_name="val", answers=VOTES), {"two": 1, "3": 0}),
    "OK-VQA": (row(question_id="15", answers=["ski"] * 9 + ["sled"], answer_type="other"), {"Sled": 0.3}),
    "VizWiz-VQA": (row(question_id="V_0", answers=["unanswerable"] * 10, category="other"), {"Unanswerable": 1}),
    "DocVQA": (row(questionId="5", docId=3, answers=["Acme", "Acme Ltd."]), {"acme ltd.": 1, "acne": 0.75}),
    "InfographicVQA": (row(questionId="5", image_url="u", answers=["nan"]), {"Nan": 1, "blue": 0}),
    "DocVQA_val": (row(questionId="5", docId=3, answers=["N/A"]), {"n/a": 1, "none": 0}),
    "ChartQA": (row(type="human_test", answer="40"), {"41": 1, "43": 0}),
    "MME": (row(question_id="count/1.jpg", category="count", answer="No"), {"No, never": 1, "There is no": 0}),
    "MMBench": (
        row(index=3, hint="nan", A="x", B="y", C="nan", answer="B", source="s", **{"L2-category": "c"}),
        {"B": 1, "y": 1, "C": 0},
    ),
    "SEED-Bench": (row(data_id="d", choice_a="x", choice_b="y", answer="B", image=[image(11)]), {"B": 1, "A": 0}),
    "ai2d": (row(options=["3", "2", "1"], answer="1"), {"B": 1, "2": 1, "1": 0}),
    "ScienceQA": (row(choices=["x", "y"], answer=0, hint="Look.", lecture="", solution=""), {"A": 1, "B": 0}),
    "MMMU": (
        {"id": "v_Art_1", "question": "What is <image 1>?", "options": "['x', \"y's\"]", "answer": "B"}
        | {"image_1": image(11), "image_2": None, "subfield": "s", "topic_difficulty": "Easy"},
        {"B": 1, "y's": 1, "A": 0},
    ),
    "RealWorldQA": (row(question="Which?\nA. x\nB. y\nPlease answer directly.", answer="B"), {"B": 1, "x": 0}),
}
KNOWN_ONLY_BY_NAME = ("OK-VQA", "VizWiz-VQA", "RealWorldQA")


@pytest.mark.parametrize("name", SETS)
def test_each_set_is_read_and_scored_in_its_own_way(name):
    columns, expected = SETS[name]
    folder = name if name in KNOWN_ONLY_BY_NAME else "download"
    write_shard(f"{folder}/data/validation-00000-of-00001.parquet", [columns] * len(expected))
    data = vqa.Dataset(folder)
    assert marks(data, [*expected]) == pytest.approx([*expected.values()])
    assert widths_seen(data)[0] == "11"
    assert "does not know" not in (caveat(data) or "")


def test_an_unknown_set_says_that_its_metric_is_ours():
    write_shard(SHARD, [width_row(11)])
    assert "does not know this benchmark's official metric" in caveat(vqa.Dataset("set"))


def test_mme_has_its_scores():
    pairs = [("color", 1), ("color", 2), ("code_reasoning", 1)]
    rows = [row(question_id=f"{c}/{n}.png", category=c, answer=truth) for c, n in pairs for truth in ("Yes", "No")]
    write_shard(SHARD, rows)
    result = scored(vqa.Dataset("set"), ["Yes", "No", "Yes", "Yes", "No", "No"])
    assert result.measures == {"perception score": 75 + 50, "cognition score": 50}


def test_withheld_answers_are_not_scored():
    write_shard(SHARD, [row(answers=given, answer="?") for given in ([""] * 10, None, [])])
    assert [question.answer for question in vqa.Dataset("set").questions] == [None] * 3


def test_several_pictures_and_none():
    write_shard(SHARD, [row(image=[image(12), image(11)]), row(image=[]), row(image=[image(13)])])
    assert widths_seen(vqa.Dataset("set")) == ["12 11", "the picture is absent", "13"]
    write_shard(SHARD, [{"question": "Which?", **{f"image_{n}": image(10 + n) for n in (10, 2, 1)}, "image_3": None}])
    assert widths_seen(vqa.Dataset("set")) == ["11 12 20"]


def test_pictures_with_the_same_path_stay_apart():
    write_shard(SHARD, [row(image=image(width) | {"path": "../0.png"}) for width in (11, 12)])
    assert widths_seen(vqa.Dataset("set")) == ["11", "12"]


def test_gqa_has_its_pictures_in_other_files(nsvqa):
    for split, widths in (("testdev", (11, 12)), ("train", (13, 14))):
        pictures = [{"id": f"n{n}", "image": image(width)} for n, width in enumerate(widths)]
        write_shard(f"GQA/{split}_balanced_images/{split}-00000-of-00001.parquet", pictures)
        own = {"question": "Is it red?", "answer": "no", "fullAnswer": "No.", "types": {"structural": "verify"}}
        file = f"GQA/{split}_balanced_instructions/{split}-00000-of-00001.parquet"
        write_shard(file, [own | {"id": f"0{n}", "imageId": f"n{n}"} for n in (1, 0, 5)])
    data = vqa.Dataset("GQA")
    assert (data.split, widths_seen(data)) == ("testdev", ["12", "11", "the picture is absent"])
    assert widths_seen(vqa.Dataset(Path(file).parent, questions=file))[:2] == ["14", "13"]
    assert scored(data, ["No", "yes", "no"]).to_dict()["by_structural_type"]["verify"]["correct"] == 2
    out = nsvqa("predict", "--data", "GQA", "--reasoner", "answers=replies.jsonl", "--format", "gqa").out
    assert json.loads(out)[0] == {"questionId": "01", "prediction": "no"}


def test_true_scenes_serve_a_parquet_files_questions():
    sample = vqa.Dataset.sample()
    rows = [row(question=q.text, answer=q.answer, image=image(11) | {"path": q.image}) for q in sample.questions[:5]]
    write_shard(SHARD, rows)
    assert vqa.evaluate(vqa.Dataset(sample.root, questions=SHARD)).overall == (5, 5)


def test_a_plain_parquet_file_holds_questions_or_replies():
    write_shard("q.parquet", [{"Question ID": 4, "image": "a.jpg", "question": "Is it on?", "answer": "no"}])
    write_shard("a.parquet", [{"question_id": 4, "prediction": "No"}])
    assert vqa.evaluate(vqa.Dataset(".", questions="q.parquet"), reasoner="answers=a.parquet").overall == (1, 1)


def test_shards_in_the_hubs_cache(nsvqa):
    cache = Path("hub/datasets--someone--VizWiz-VQA")
    for revision, widths in (("new", (11, 12)), ("old", (13, 14))):
        for number, width in enumerate(widths):
            write_shard(blob := cache / f"blobs/{width}", [row(answers=["2"] * 10, image=image(width))])
            link = cache / f"snapshots/{revision}/data/val-0000{number}-of-00002-7fe{number}.parquet"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(blob.absolute())
    (cache / "refs").mkdir()
    (cache / "refs/main").write_text("new")
    for root in ("hub", cache, cache / "snapshots/new", cache / "snapshots/new/data"):
        data = vqa.Dataset(root)
        assert (widths_seen(data), caveat(data)) == (["11", "12"], None)
    write_lines("a.jsonl", [{"doc_id": 0, "filtered_resps": ["two"]}])
    for option in ("--questions", "--data"):
        out = nsvqa("evaluate", option, link, "--reasoner", "answers=a.jsonl").out
        assert "100.0%" in out and "only 1 of the split's 2 files" in " ".join(out.split())


def test_configurations_are_kept_apart_but_for_mmmus_subjects():
    for path, width in (("en/dev", 11), ("cn/dev", 12), ("cc/test", 13)):
        write_shard(f"set/{path}-00000-of-00001.parquet", [width_row(width)])
    write_shard("set/default/train/0000.parquet", [width_row(14)])
    seen = [widths_seen(vqa.Dataset("set", split)) for split in ("en/val", "cn/dev", "test", "train")]
    assert seen == [["11"], ["12"], ["13"], ["14"]]
    with pytest.raises(vqa.NsvqaError, match="one of: cc/test, cn/dev, en/dev, train"):
        vqa.Dataset("set")
    for subject, width in (("Art", 11), ("Math", 12)):
        write_shard(f"M/{subject}/validation-00000-of-00001.parquet", [SETS["MMMU"][0] | {"image_1": image(width)}])
    assert widths_seen(vqa.Dataset("M")) == ["11", "12"]


@pytest.mark.parametrize("number", [0, 1])
def test_a_damaged_shard_is_named(nsvqa, number):
    paths = [Path(f"set/data/test-0000{n}-of-00002.parquet") for n in (0, 1)]
    for path in paths:
        write_shard(path, [width_row(11)])
    paths[number].write_bytes(paths[number].read_bytes()[:-20])
    assert f"{paths[number]} is cut off" in " ".join(nsvqa("predict", "--data", "set", status=1).err.split())


def test_a_picture_is_unpacked_only_when_it_is_wanted(nsvqa):
    widths = range(10, 310)
    write_shard(SHARD, [*map(width_row, widths)], row_group_size=200)
    data = vqa.Dataset("set")
    assert scored(data, ["10"] * 300).overall == (300, 1)
    folder = data.path_of(data.questions[0]).parent
    assert not [*folder.iterdir()]
    assert vqa.open_picture(data.image_of(data.questions[150])).width == 160
    assert len([*folder.iterdir()]) == 1
    assert widths_seen(data) == [*map(str, widths)]
    assert len(vqa.Dataset("set").images) == 300


def test_a_large_row_group_is_never_in_memory_whole():
    random, size = np.random.default_rng(0), 200_000
    rows = [row(image={"bytes": random.bytes(size), "path": None}) for _ in range(200)]
    write_shard(SHARD, rows, use_dictionary=False, write_batch_size=4, compression="none")
    original = pa.default_memory_pool()
    pa.set_memory_pool(pool := pa.proxy_memory_pool(original))
    try:
        data = vqa.Dataset("set")
        assert data.image_of(data.questions[-1]).read_bytes() == rows[-1]["image"]["bytes"]
    finally:
        pa.set_memory_pool(original)
    assert size < pool.max_memory() < 200 * size / 3


PROMPTS = {
    "ScienceQA": "Context: Look.\nWhat is it?\nA. x\nB. y\nAnswer with the option's letter.",
    "MMMU": "What is <image>?\nA. x\nB. y's\n\nAnswer with the option's letter.",
    "MMBench": "What is it? A. x\nB. y\nAnswer with the option's letter.",
    "RealWorldQA": "Which?\nA. x\nB. y\nAnswer with the option's letter.",
    "ai2d": "What is it?\nA. 3\nB. 2\nC. 1\nAnswer with the option's letter.",
}


@pytest.mark.parametrize("name", PROMPTS)
def test_the_harnesss_own_log_is_joined(name):
    columns, expected = SETS[name]
    write_shard(SHARD, [columns] * 2)
    right, *_, wrong = expected
    log = [
        {"doc_id": n, "target": right, "input": PROMPTS[name], "filtered_resps": [[right, wrong][n]]} for n in (1, 0)
    ]
    write_lines("log.jsonl", log)
    assert vqa.evaluate(vqa.Dataset("set"), reasoner="answers=log.jsonl").marks.tolist() == [1, 0]


def test_a_log_may_have_letters_among_its_true_answers():
    lettered = row(question="Which?\nA. x\nB. y", answer="B")
    write_shard(SHARD, rows := [width_row(11), width_row(12), width_row(13), lettered, lettered])
    log = [
        {"doc_id": n, "target": own["answer"], "input": own["question"], "filtered_resps": [own["answer"]]}
        for n, own in enumerate(rows)
    ]
    write_lines("log.jsonl", log)
    assert vqa.evaluate(vqa.Dataset("set"), reasoner="answers=log.jsonl").overall == (5, 5)


def test_a_submission_for_test_dev_lists_all_of_test(nsvqa):
    own = row(image_id=7, multiple_choice_answer=None, answers=None)
    write_shard("V/data/testdev-00000-of-00001.parquet", [own | {"question_id": 2}])
    write_lines("a.jsonl", [{"question_id": 2, "prediction": "Red"}])
    command = "predict", "--data", "V", "--split", "test-dev", "--reasoner", "answers=a.jsonl", "--format", "vqa"
    assert "every question of test2015" in " ".join(nsvqa(*command, status=1).err.split())
    write_shard("V/data/test-00000-of-00001.parquet", [own | {"question_id": n} for n in (1, 2)])
    assert json.loads(nsvqa(*command).out) == [{"question_id": 2, "answer": "red"}, {"question_id": 1, "answer": ""}]
