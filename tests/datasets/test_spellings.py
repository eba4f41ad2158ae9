"""Files as people have them give the same result as clean ones."""

import csv
import json
from dataclasses import replace

import pytest

from neuro_sym_vqa import Dataset, evaluate, read_questions, read_scenes, write_questions, write_scenes

CLEAN = Dataset.sample()
SCENES, QUESTIONS = "scenes/CLEVR_val_scenes.json", "questions/CLEVR_val_questions.json"


def edit(root, file, change):
    """Apply `change` to the list of records in a scene file or a question file."""
    content = json.loads((root / file).read_text())
    key = file.partition("/")[0]
    content[key] = change(content[key])
    (root / file).write_text(json.dumps(content))


def each(change):
    """Return a change to a list that applies `change` to each record."""
    return lambda records: [change(record) for record in records]


def without(*keys):
    """Return a change that removes these keys from each record."""
    return each(lambda record: {k: v for k, v in record.items() if k not in keys})


def objects(change):
    """Return a change that applies `change` to each scene's list of objects."""
    return each(lambda scene: {**scene, "objects": change(scene["objects"])})


def with_program_keys(function, values):
    """Return a change that gives program nodes these two keys, and answers their JSON types, as the generator does."""

    def question(record):
        nodes = [
            {function: n["function"], values: n["value_inputs"], "inputs": n["inputs"], "_output": [0]}
            for n in record["program"]
        ]
        answer = {"yes": True, "no": False}.get(record["answer"], record["answer"])
        return {**record, "program": nodes, "answer": int(answer) if str(answer).isdecimal() else answer}

    return each(question)


def assert_as_clean(data):
    """Assert that the data set scores exactly as the unchanged sample does."""
    result = evaluate(data)
    assert (result.accuracy, result.left_out, result.disagreements) == (1, {}, [])
    assert [answer.value for answer in result.answers] == [q.answer for q in CLEAN.questions]


CHANGES = {
    "shuffled": (SCENES, lambda scenes: scenes[::-1]),
    "repeated": (SCENES, lambda scenes: scenes + scenes[:2]),
    "no relationships": (SCENES, without("relationships", "directions")),
    "no scene names": (SCENES, without("image_filename")),
    "two pixel coords": (SCENES, objects(each(lambda o: {**o, "pixel_coords": o["pixel_coords"][:2]}))),
    "no 3d coords": (SCENES, objects(without("3d_coords"))),
    "capital values": (SCENES, objects(each(lambda o: {**o, "color": o["color"].replace("gray", "grey").title()}))),
    "extra keys": (SCENES, objects(each(lambda o: {**o, "mask": {"size": [1]}}))),
    "scene indices as text": (SCENES, each(lambda s: {**s, "image_index": str(s["image_index"])})),
    "indices as text": (QUESTIONS, each(lambda q: {**q, "question_index": str(q["question_index"])})),
    "wrong image indices": (QUESTIONS, each(lambda q: {**q, "image_index": 0})),
    "only image indices": (QUESTIONS, without("image_filename")),
    "windows paths": (QUESTIONS, each(lambda q: {**q, "image_filename": "C:\\data\\" + q["image_filename"]})),
    "humans": (QUESTIONS, without("program", "question_index", "question_family_index")),
    "generator": (QUESTIONS, with_program_keys("type", "value_inputs")),
    "template": (QUESTIONS, with_program_keys("type", "side_inputs")),
    "answers as sentences": (QUESTIONS, each(lambda q: {**q, "answer": q["answer"].title() + "."})),
    "shouted": (QUESTIONS, each(lambda q: {**q, "question": q["question"].upper().rstrip("?").replace(" ", "  ")})),
}


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.slow
def test_a_respelt_file(sample, name):
    edit(sample, *CHANGES[name])
    assert_as_clean(Dataset(sample))


def test_byte_order_marks_one_level_down(sample):
    for file in (SCENES, QUESTIONS):
        (sample / file).write_bytes(b"\xef\xbb\xbf" + (sample / file).read_bytes())
    assert_as_clean(Dataset(sample.parent))


def test_one_file_a_scene(sample):
    for scene in json.loads((sample / SCENES).read_text())["scenes"]:
        (sample / "scenes" / scene["image_filename"]).with_suffix(".json").write_text(json.dumps(scene))
    (sample / SCENES).unlink()
    assert_as_clean(Dataset(sample))


def test_cogent_split_names(sample):
    for file in (SCENES, QUESTIONS):
        (sample / file).rename(sample / file.replace("val", "valB"))
    assert_as_clean(Dataset(sample, "valB"))


def test_capital_suffixes_are_found(sample):
    for path in (sample / "images/val").iterdir():
        path.rename(path.with_suffix(".PNG"))
    data = Dataset(sample)
    assert data.image_of(data.questions[0]) == sample / "images/val/CLEVR_val_000000.PNG"
    assert_as_clean(data)


def test_questions_without_their_scene_are_counted(sample):
    edit(sample, SCENES, lambda scenes: scenes[1:])
    result = evaluate(Dataset(sample))
    assert (result.accuracy, result.questions, result.left_out) == (1, 300, {"the scene is absent": 20})


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_spreadsheet(sample, delimiter):
    with (sample / "q.csv").open("w", encoding="utf-8-sig", newline="") as file:
        rows = [[q.answer.title(), q.image, q.text] for q in CLEAN.questions]
        csv.writer(file, delimiter=delimiter).writerows(
            [["My questions"], [], ["Answer", " Image", "QUESTION"], *rows, []]
        )
    assert_as_clean(Dataset(sample, questions=sample / "q.csv"))


def test_json_lines(sample):
    lines = [json.dumps({"image": q.image, "question": q.text, "answer": q.answer}) for q in CLEAN.questions]
    (sample / "q.jsonl").write_text("\r\n".join([*lines, "", ""]))
    assert_as_clean(Dataset(sample, questions=sample / "q.jsonl"))


def test_what_is_written_reads_back(tmp_path):
    write_scenes(tmp_path / "s.json", CLEAN.scenes.values())
    write_questions(tmp_path / "q.json", CLEAN.questions)
    assert read_scenes(tmp_path / "s.json") == list(CLEAN.scenes.values())
    assert read_questions(tmp_path / "q.json") == [replace(q, premises_hold=False) for q in CLEAN.questions]
