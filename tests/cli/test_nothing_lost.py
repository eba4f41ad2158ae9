"""A bad input spoils only its own result, outputs never destroy a file, and users' text is escaped."""

import csv
import json
import logging
import os
import shutil
import signal
import subprocess
import sys

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.runtime import progress
from neuro_sym_vqa.storage.atomic_files import _remove_orphaned_scratch_files, write_text
from neuro_sym_vqa.training.run_lock import lock_run_folder
from scenery import COMMAND, TINY, sets

SAMPLE = vqa.Dataset.sample()
FIRST = next(iter(SAMPLE.images.values()))
COUNT = str(len(SAMPLE.scenes[FIRST.name].objects))
COUNT_QUESTION = "How many things are there?"


def write_question_file(folder, *rows):
    lines = [json.dumps({"image": image, "question": text, "answer": COUNT}) for image, text in rows]
    (folder / "q.jsonl").write_text("\n".join(lines))
    return folder / "q.jsonl"


def test_a_bad_picture_or_a_long_question_costs_one_line(nsvqa, tmp_path):
    shutil.copy(FIRST, tmp_path / "good.png")
    (tmp_path / "empty.png").touch()
    file = write_question_file(
        tmp_path, ("empty.png", COUNT_QUESTION), ("good.png", "cube " * 300), ("good.png", COUNT_QUESTION)
    )
    lines = [json.loads(line) for line in nsvqa("predict", "--questions", file, "--detector", "mmdet").out.splitlines()]
    assert [line["answer"] for line in lines] == [None, None, COUNT]
    assert "empty.png: it is cut off" in lines[0]["reason"]
    assert "limit of 200 words" in lines[1]["reason"]
    result = json.loads(nsvqa("evaluate", "--questions", file, "--detector", "mmdet", "--json").out)
    assert (result["questions"], result["correct"], sum(result["left_out"].values())) == (2, 1, 1)


def test_predict_writes_a_table_if_the_name_says_so(nsvqa, tmp_path):
    file = write_question_file(tmp_path, (FIRST.name, COUNT_QUESTION), (FIRST.name, "Is there a =cmd cube?"))
    nsvqa("predict", "--data", SAMPLE.root, "--questions", file, "--out", "a.csv")
    with (tmp_path / "a.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    assert [(row["question_index"], row["answer"]) for row in rows] == [("0", COUNT), ("1", "")]
    assert rows[1]["reason"].startswith("not understood")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"predict --data . --out images/val/{FIRST.name}", "would not be a .png file"),
        (f"compare --data . --report images/val/{FIRST.name}", "would not be a .png file"),
        (f"export coco --data . --overwrite --out images/val/{FIRST.name}", "would not be a .png file"),
        ("predict --data . --out a.xlsx", "End its name with .jsonl or .csv"),
        ("detect --data . --out scenes.csv", "End its name with .json"),
        (f"ask {FIRST} Why? --data . --draw images/val/CLEVR_val_000001.png", "one of this command's inputs"),
        (f"detect {FIRST} --data . --draw images/val", "would replace the pictures"),
        ("compare --data . --markdown out --report out", "Two outputs"),
        ("predict --data . --vocabulary v.yaml --out v.yaml", "one of this command's inputs"),
    ],
)
def test_an_output_takes_nothings_place(nsvqa, sample, monkeypatch, arguments, message):
    monkeypatch.chdir(sample)
    (sample / "v.yaml").write_text("size: [small, large]")
    before = {path: path.stat().st_mtime_ns for path in sample.rglob("*")}
    assert message in nsvqa(*arguments.split(), status=1).err
    assert {path: path.stat().st_mtime_ns for path in sample.rglob("*")} == before


def test_two_trainings_cannot_use_one_folder(tmp_path):
    command = [*COMMAND, "train", "--reasoner", "prior", "--out", tmp_path / "run", *sets(*TINY)]
    with lock_run_folder(tmp_path / "run", resume=False, leads=True):  # as while the first one makes its data
        second = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (second.returncode, "Another training is writing" in second.stderr) == (1, True)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_scratch_file_outlives_its_process(tmp_path, ending):
    code = (
        "import os, sys; from neuro_sym_vqa.cli import main; from nsvqa_clevr import commands\n"
        "def scenes(*_, **__): yield os.kill(os.getpid(), int(sys.argv[1]))\n"
        "commands.generate_scenes = scenes; main(['generate', 'scenes', '--out', '.'])"
    )
    done = subprocess.run([sys.executable, "-c", code, str(ending.value)], cwd=tmp_path, check=False)
    assert (done.returncode, len(list((tmp_path / "scenes").iterdir()))) == (-ending, ending == signal.SIGKILL)
    _remove_orphaned_scratch_files.cache_clear()
    write_text(tmp_path / "scenes/next.json", "{}")
    assert [path.name for path in (tmp_path / "scenes").iterdir()] == ["next.json"]


@pytest.mark.parametrize("command", ["evaluate", "predict", "ask"])
def test_control_characters_stay_text(nsvqa, tmp_path, command):
    text = "Is there a \x1b]0;x\x07 \x9b2J \u202e\u2028 cube?\nForged line\r"
    file = ["--questions", write_question_file(tmp_path, (FIRST.name, text))]
    outcome = nsvqa(command, *([FIRST, text] if command == "ask" else file), "--data", SAMPLE.root, "--detector", "gt")
    lines = (outcome.out + outcome.err).split("\n")
    assert all(line.isprintable() and not line.startswith("Forged") for line in lines)
    assert "\\x1b" in outcome.out + outcome.err


def test_progress_in_a_pipe_is_whole_lines(capsys, monkeypatch):
    logged = []
    monkeypatch.setattr(progress.log, "isEnabledFor", lambda level: level >= logging.INFO)
    monkeypatch.setattr(progress.log, "info", lambda _, line: logged.append(line))
    with progress.progress(None, "Reading \x1b[2J", 4) as bar:
        bar.delay = bar.mininterval = 0
        bar.update(2)
    assert capsys.readouterr().err == ""
    assert [line.partition(" [")[0] for line in logged] == ["Reading \\x1b[2J:  50% 2/4"]


def test_paths_may_be_text(tmp_path):
    pipeline = vqa.Pipeline(data=vqa.Dataset(str(SAMPLE.root)))
    (scene,) = pipeline.detect_all([str(FIRST)])
    assert (scene.image, scene.image_size) == (FIRST.name, vqa.open_picture(str(FIRST)).size)
    stored = vqa.Registry().detector("gt").load(vqa.LoadOptions(source=str(SAMPLE.scene_files[0])))
    assert stored.detect([str(FIRST)]) == [SAMPLE.scenes[FIRST.name]]


def test_names_that_are_not_utf8(nsvqa, tmp_path):
    folder = tmp_path / os.fsdecode(b"d\xe9j\xe0")
    shutil.copytree(SAMPLE.root, folder)
    picture = shutil.copy(FIRST, folder / os.fsdecode(b"caf\xe9.png"))
    nsvqa("detect", picture, "--out", folder / "s.json", "--draw", "drawn")
    assert vqa.read_scenes(folder / "s.json")[0].image == "caf%E9.png"
    assert nsvqa("ask", picture, COUNT_QUESTION, "--detector", f"gt={folder / 's.json'}").out == f"{COUNT}\n"
    nsvqa("train", "--reasoner", "prior", "--out", folder / "run", *sets(*TINY))
    outputs = ["--report", folder / "r.html", "--csv", folder / "r.csv", "--markdown", folder / "r.md"]
    nsvqa("compare", "--data", folder, "--reasoner", f"prior={folder / 'run'}", "--limit", 4, *outputs)
    assert "prior=" in (folder / "r.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ("predict --limit 2 --out a.jsonl", "a.jsonl"),
        ("predict --limit 2 --out a.csv", "a.csv"),
        ("detect --limit 1 --detector gt --out a.json", "a.json"),
        ("detect --limit 1 --detector gt --draw .", FIRST.name),
        (f"ask {FIRST} Why? --detector gt --data {SAMPLE.root} --reasoner rules --draw a.jpg", "a.jpg"),
        ("compare --limit 2 --reasoner rules --csv a.csv", "a.csv"),
        ("compare --limit 2 --reasoner rules --markdown a.md", "a.md"),
        ("compare --limit 2 --reasoner rules --report a.html", "a.html"),
    ],
)
def test_an_output_replaces_only_an_earlier_output(nsvqa, tmp_path, arguments, file):
    (tmp_path / file).write_bytes(b"a year's work")
    assert "--overwrite" in nsvqa(*arguments.split(), status=1).err
    assert (tmp_path / file).read_bytes() == b"a year's work"
    nsvqa(*arguments.split(), "--overwrite")
    nsvqa(*arguments.split())
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes() + b"corrected")
    assert "was changed since" in nsvqa(*arguments.split(), status=1).err


def test_a_data_set_that_nsvqa_made_is_no_output(nsvqa, tmp_path):
    nsvqa("generate", "scenes", "--out", "mine", "--count", 1)
    nsvqa("detect", "--limit", 1, "--detector", "gt", "--out", next(tmp_path.glob("mine/scenes/*")), status=1)


def test_a_copy_of_an_output_is_the_users_own(nsvqa, tmp_path):
    nsvqa("predict", "--limit", 1, "--out", "answers.jsonl")
    (tmp_path / "backup.jsonl").write_bytes(kept := (tmp_path / "answers.jsonl").read_bytes())
    assert "--overwrite" in nsvqa("predict", "--limit", 2, "--out", "backup.jsonl", status=1).err
    assert (tmp_path / "backup.jsonl").read_bytes() == kept
    nsvqa("predict", "--limit", 2, "--out", "answers.jsonl")
