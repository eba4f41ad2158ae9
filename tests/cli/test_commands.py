"""The main commands from end to end on the bundled sample, and their messages for a user's mistakes."""

import io
import json
import subprocess
import sys
import tomllib

import pytest
import torch
from PIL import Image
from pycocotools.coco import COCO

from neuro_sym_vqa import Dataset, read_scenes
from neuro_sym_vqa.answering.suggestions import WRITE_A_PROGRAM
from scenery import CHECKOUT, TINY, sets

SAMPLE = Dataset.sample()
FIRST = next(iter(SAMPLE.images.values()))
COUNT = str(len(SAMPLE.scenes[FIRST.name].objects))


def modules_after(*arguments):
    code = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from neuro_sym_vqa.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("command", ["--help", "plugins"])
def test_nothing_heavy_is_imported(command):
    assert modules_after(command) & {"typer", "torch", "spacy", "mmdet", "matplotlib", "scipy"} == {"typer"}


@pytest.mark.slow
def test_training_on_generated_questions_needs_only_torch(tmp_path):
    loaded = modules_after("train", "--reasoner", "rn", "--out", tmp_path / "run", *sets(*TINY, "data.seed=77"))
    assert loaded & {"torch", "spacy", "mmdet"} == {"torch"}


def test_ask(nsvqa, tmp_path):
    assert nsvqa("ask", FIRST, "How many things are there?").out == f"{COUNT}\n"
    explained = nsvqa("ask", FIRST, "How many cubes are there?", "--explain", "--draw", "steps.png")
    assert "keep the cubes" in explained.out
    assert "by rules" in explained.err
    assert Image.open(tmp_path / "steps.png").width == 2 * 640
    assert json.loads(nsvqa("ask", FIRST, "What is the capital of France?", "--json").out)["answer"] is None


def test_ask_at_a_prompt(nsvqa, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("how many things\n\n" + "cube " * 300 + "\nis it \x1b[2J there\n"))
    lines = nsvqa("ask", FIRST).out.splitlines()
    assert (len(lines), lines[0]) == (2, COUNT)
    assert "\x1b" not in lines[1]


def test_detect_does_the_rest_when_one_picture_is_bad(nsvqa, sample, tmp_path):
    (sample / "images/val/CLEVR_val_000001.png").write_bytes(FIRST.read_bytes()[:999])
    outcome = nsvqa("detect", sample / "images/val", "--limit", 3, "--out", "s.json", "--draw", "pictures")
    assert "CLEVR_val_000001.png" in outcome.err
    assert [scene.image_index for scene in read_scenes(tmp_path / "s.json")] == [0, 2]
    assert len(list((tmp_path / "pictures").iterdir())) == 2
    written = json.loads((tmp_path / "s.json").read_text())
    record = written["scenes"][0]
    assert written["info"]["split"] == "val"
    assert {"color", "shape", "size", "material", "pixel_coords", "3d_coords", "bbox", "score"} < set(
        record["objects"][0]
    )
    assert set(record["relationships"]) == {"left", "right", "front", "behind"}


def test_predict_keeps_the_order_and_gives_reasons(nsvqa, sample, tmp_path):
    rows = [
        "image,question",
        "gone.png,How many things?",
        f"images/val/{FIRST.name},How many things?",
        f"{FIRST.name},Why?",
    ]
    (sample / "q.csv").write_text("\n".join(rows))
    nsvqa("predict", "--data", sample, "--questions", sample / "q.csv", "--detector", "mmdet", "--out", "a.jsonl")
    assert [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()] == [
        {"question_index": 0, "answer": None, "reason": "the picture is absent"},
        {"question_index": 1, "answer": COUNT, "confidence": pytest.approx(1, abs=0.02)},
        {"question_index": 2, "answer": None, "reason": "not understood: unknown words: why", "note": WRITE_A_PROGRAM},
    ]


def test_evaluate_lists_what_disagrees_with_its_scene(nsvqa, sample):
    file = Dataset(sample).questions_file
    content = json.loads(file.read_text())
    content["questions"][3]["answer"] = "10"
    content["questions"][7]["program"] = [{"function": "number", "inputs": [], "value_inputs": ["99"]}]
    file.write_text(json.dumps(content))
    result = json.loads(nsvqa("evaluate", "--data", sample, "--json").out)
    assert (result["questions"], result["accuracy"], len(result["by_type"])) == (320, 319 / 320, 5)
    assert [entry["question_index"] for entry in result["disagreements"]] == [3, 7]
    assert "its program gives: 99" in nsvqa("evaluate", "--data", sample).out


@pytest.mark.parametrize("sides", [["gt", "vs", "mmdet"], ["gt", "--detector", "mmdet"]])
def test_compare_scores_every_side_on_the_same_questions(nsvqa, sample, sides):
    (sample / "images/val" / FIRST.name).unlink()
    result = json.loads(nsvqa("compare", "--detector", *sides, "--data", sample, "--limit", 60, "--json").out)
    assert [(run["detector"], run["reasoner"], run["questions"]) for run in result["runs"]] == [
        (detector, reasoner, 40) for detector in ("gt", "mmdet") for reasoner in ("rn", "rules")
    ]
    assert result["left_out"] == {"the picture is absent": 20}


def test_export_coco(nsvqa, tmp_path):
    assert "sample" in nsvqa("export", "coco").err
    coco = COCO(tmp_path / "coco.json")
    first = [coco.cats[box["category_id"]]["name"].replace("_", " ") for box in coco.imgToAnns[1]]
    assert (len(coco.cats), len(coco.imgs)) == (96, 16)
    assert first == [thing.name for thing in SAMPLE.scenes[FIRST.name].objects]


def test_another_vocabulary_from_end_to_end(nsvqa, tmp_path):
    (tmp_path / "v.yaml").write_text("color: [orange, white, gold]\nshape: {cone: [spike], torus: , box: }\n")
    for split in ("train", "val"):
        nsvqa("generate", "scenes", "--out", "d", "--split", split, "--count", 20, "--vocabulary", "v.yaml")
        nsvqa("generate", "questions", "--data", "d", "--split", split)
    assert "toruses" in Dataset(tmp_path / "d").questions_file.read_text()
    nsvqa("train", "--reasoner", "rn", "--data", "d", *sets(*TINY))
    outcome = nsvqa("compare", "--data", "d", "--reasoner", "rules", "vs", "rn=runs/rn", "vs", "rn", "--json")
    rules, trained, bundled = json.loads(outcome.out)["runs"]
    assert (rules["accuracy"], trained["unanswered"], bundled["unanswered"]) == (1, 0, 200)
    assert "another vocabulary" in bundled["errors"][0]["reason"]
    assert "the vocabulary lacks" in nsvqa("detect", FIRST, "--vocabulary", "v.yaml", status=1).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate --reasoner rulse", "Did you mean 'rules'"),
        ("evaluate --data nowhere", "no folder nowhere"),
        ("evaluate --data . --split valA", "one of: val"),
        ("evaluate --data . --questions bare.csv", "no answers to score against"),
        ("predict --data . --questions bare.csv", "No question in bare.csv can be answered"),
        ("evaluate --reasoner rn=bare.csv", "not a checkpoint"),
        ("evaluate --device tpu", "Unknown device"),
        ("ask gone.png Why?", "gone.png"),
        ("train", "Say what to train"),
        ("train --reasoner rules", "nothing to train"),
        ("train --reasoner rn --resume", "no run to resume"),
        ("train --reasoner rn --set model.slot=3", "Did you mean 'slots'"),
        ("detect images/val --draw images/val", "would replace the pictures"),
        ("predict --data . --out questions/CLEVR_val_questions.json", "one of this command's inputs"),
        ("generate scenes --out . --split val", "already there"),
        ("generate questions --data .", "already there"),
        pytest.param(
            "evaluate --device cuda",
            "finds no GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU"),
        ),
    ],
)
def test_a_mistake_gets_a_short_message_and_changes_nothing(nsvqa, sample, monkeypatch, arguments, message):
    monkeypatch.chdir(sample)
    (sample / "bare.csv").write_text("image,question\nother.png,Is there a cube?")
    before = {path: path.stat().st_mtime_ns for path in sample.rglob("*")}
    error = nsvqa(*arguments.split(), status=1).err.partition("Error: ")[2]
    assert message in error
    assert len(error.splitlines()) <= 2
    assert {path: path.stat().st_mtime_ns for path in sample.rglob("*")} == before


def test_version(nsvqa):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert nsvqa("--version").out == f"nsvqa {project['version']}\n"
