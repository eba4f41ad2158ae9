"""Files that released versions wrote must always open. Never regenerate the fixtures in v1/ and v2/."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from mock_server import answer_in_process
from neuro_sym_vqa import (
    CLEVR,
    Dataset,
    LoadOptions,
    Pipeline,
    Registry,
    evaluate,
    execute,
    generate_scenes,
    read_questions,
    read_scenes,
    train,
    write_questions,
    write_scenes,
)
from neuro_sym_vqa.models.checkpoints import read_header
from nsvqa_clevr.generator.splits import add_images
from nsvqa_clevr.layout import Layout
from scenery import ROOM, SCENE

V1 = Path(__file__).with_name("v1")
EXPECTED = json.loads((V1 / "expected.json").read_text())


def test_scenes_questions_and_vocabulary():
    data = Dataset(V1 / "data")
    result = evaluate(data)
    assert (data.vocabulary.color, result.questions, result.disagreements) == (("orange", "white"), 12, [])


def test_what_format_1_can_hold_is_written_with_its_keys_and_no_more(tmp_path):
    write_scenes(tmp_path / "s.json", generate_scenes(1), "train")
    new, old = (
        json.loads(file.read_text()) for file in (tmp_path / "s.json", V1 / "data/scenes/CLEVR_train_scenes.json")
    )
    assert (new["info"], list(new["scenes"][0])) == (old["info"], list(old["scenes"][0]))
    assert list(new["scenes"][0]["objects"][0]) == list(old["scenes"][0]["objects"][0])


def test_open_scenes():
    """The fixture's "above" and "below" go by the boxes' centres alone, and reading keeps them as they are stored."""
    heights = [thing.box.centre[1] for thing in ROOM.objects]
    above = tuple(tuple(i for i, y in enumerate(heights) if y < height) for height in heights)
    below = tuple(tuple(i for i, y in enumerate(heights) if y > height) for height in heights)
    stored = replace(ROOM, relations={**ROOM.relations, "above": above, "below": below})
    assert read_scenes(V1.with_name("v2") / "scenes.json") == [stored]


def test_detected_scenes():
    (scene,) = read_scenes(V1 / "detected.json")
    first = scene.objects[0]
    assert [scene.detector, first.name, list(first.box), first.score, first.probabilities] == EXPECTED["detected"]


@pytest.mark.parametrize("name", ["rn", "rrn", "lstm", "prior"])
def test_reasoner_checkpoints(name):
    data = Dataset(V1 / "data")
    reasoner = Registry().reasoner(name).load(LoadOptions(source=V1 / f"{name}.safetensors"))
    probabilities = reasoner.probabilities([(data.scenes[question.image], question) for question in data.questions])
    assert probabilities.amax(dim=1).tolist() == pytest.approx(EXPECTED[name], abs=1e-4)
    assert evaluate(data, reasoner=f"{name}={V1 / name}.safetensors").to_dict()["unanswered"] == 0


def test_a_detector_checkpoint():
    pipeline = Pipeline(f"mmdet={V1 / 'mmdet.safetensors'}", data=Dataset(V1 / "data"))
    scene = pipeline.detect(V1 / "data/images/train/CLEVR_train_000000.png")
    assert [thing.score for thing in scene.objects] == pytest.approx(EXPECTED["mmdet"], abs=1e-3)


def test_an_interrupted_run_and_its_config(tmp_path):
    run, data = Path(shutil.copytree(V1 / "run", tmp_path / "run")), [Dataset(V1 / "data")]
    train(run, reasoner="rn", data=data, resume=True)
    train(tmp_path / "again", reasoner="rn", data=data, config=V1 / "run/config.yaml")
    resumed, again = (read_header(f / "last.safetensors", "rn")["state"]["log"] for f in (run, tmp_path / "again"))
    assert [entry["step"] for entry in resumed] == [entry["step"] for entry in again] == [2, 4]


def test_a_render_log():
    scenes = list(Dataset(V1 / "data").scenes.values())[:1]
    assert add_images(Layout(V1 / "data", "train"), scenes, seed=0, samples=1, threads=1, overwrite=False) == []


def test_a_stored_relation_of_a_partial_graph(tmp_path):
    scene, link = {"function": "scene", "inputs": []}, {"function": "linked", "value_inputs": ["on", "subject"]}
    program = [scene, {**link, "inputs": [0, 0]}, {"function": "exist", "inputs": [1]}]
    record = {"image_filename": "a.jpg", "question": "Is anything on anything?", "program": program}
    (tmp_path / "q.json").write_text(json.dumps({"info": {"nsvqa_format": 1}, "questions": [record]}))
    (question,) = read_questions(tmp_path / "q.json")
    assert execute(question.program, ROOM).value == "yes"


@pytest.mark.parametrize(("file", "scene"), [("clevr", SCENE), ("complete", ROOM), ("partial", ROOM)])
def test_programs_with_retired_operations_give_their_answers(file, scene, tmp_path):
    vocabulary = CLEVR.covering([scene])
    stored = read_questions(V1.with_name("v2") / f"programs_{file}.json", vocabulary)
    write_questions(tmp_path / "again.json", stored)
    for questions in (stored, read_questions(tmp_path / "again.json", vocabulary)):
        assert [execute(q.program, scene).value for q in questions] == [q.answer for q in questions]


def test_a_reply_that_was_paid_for_is_not_asked_for_again(nsvqa, tmp_path, monkeypatch):
    monkeypatch.setenv("NSVQA_REPLIES", shutil.copy(V1 / "replies.sqlite", tmp_path))
    answer_in_process(monkeypatch, lambda request: None)
    model = "openai=http://localhost:8000/v1,model=tiny"
    assert (
        "orange" in nsvqa("ask", V1 / "collection/photos/a.png", "What color is it?", "--reasoner", model).out.lower()
    )
