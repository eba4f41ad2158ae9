"""An index follows its folder, and survives what happens to the run that writes it."""

import csv
import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from cups import HOW_MANY, assert_fully_indexed, cup_counts, draw
from scenery import CHECKOUT, COMMAND


def start_indexing(photos, *arguments, **options):
    """Start `nsvqa index` in a subprocess, and return the process."""
    command = [*COMMAND, "index", photos, "--detector", "cups", *arguments]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def wait_for(condition):
    deadline = time.monotonic() + 400
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_only_new_and_changed_pictures_are_read(tmp_path, log, nsvqa):
    folder, odd = tmp_path / "my photos", os.fsdecode(b"50%41 \xe9.png")
    for cups, name in enumerate(("a.png", "b.png", "sub/c.png", odd, ".hidden/e.png")):
        draw(folder / name, cups)
    before = {file: file.stat().st_mtime_ns for file in folder.rglob("*")}
    assert vqa.Collection(folder, "cups").update()[:3] == (4, 4, 0)
    assert before == {file: file.stat().st_mtime_ns for file in folder.rglob("*")}
    (folder / "a.png").rename(folder / "sub/moved.png")
    shutil.copy(folder / odd, folder / "copy.png")
    (folder / "sub/c.png").unlink()
    draw(folder / "b.png", 5)
    nsvqa("cache", "clear")
    assert cup_counts(folder) == {"sub/moved.png": 0, "b.png": 5, odd: 3, "copy.png": 3}
    nsvqa("index", folder, "--prune")
    assert len(log()) == 5 and len(pq.read_table(vqa.Collection(folder).index / "scenes")) == 3


def test_an_unreadable_picture_is_named_and_the_rest_go_on(photos, log, nsvqa):
    (photos / "broken.jpg").write_text("not a picture")
    assert "broken.jpg" in nsvqa("index", photos, "--detector", "cups", "--workers", 1).err
    assert_fully_indexed(photos)
    draw(photos / "broken.jpg", 6)
    assert cup_counts(photos)["broken.jpg"] == 6


def test_a_folder_that_is_empty_for_now_keeps_its_index(photos, log, nsvqa):
    nsvqa("index", photos, "--detector", "cups", "--workers", 1)
    photos.rename("away")
    photos.mkdir()
    assert "no pictures" in nsvqa("index", photos, status=1).err
    photos.rmdir()
    Path("away").rename(photos)
    assert vqa.Collection(photos).update().read == 0


def test_kill_costs_only_the_batch_in_hand(photos, log):
    with start_indexing(photos, "--workers", "1", env=os.environ | {"NSVQA_PAUSE": "0.03"}) as run:
        wait_for(lambda: len(log()) > 26)
        run.kill()
    assert vqa.Collection(photos).update(workers=1).read > 0 and len(log()) <= 64 + 8
    assert_fully_indexed(photos)


def test_a_full_disk_gets_a_message_and_loses_nothing(photos, log):
    vqa.Collection(photos, "cups").update(workers=1)
    draw(photos / "new.png", 7)
    with start_indexing(photos, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))) as run:
        assert "Cannot write" in (output := run.stderr.read()) and "Traceback" not in output and run.wait() == 1
    assert vqa.Collection(photos).update()[:2] == (65, 1)


@pytest.mark.slow
def test_two_runs_at_once_read_each_picture_once(photos, log):
    with start_indexing(photos, "--workers", "2") as one, start_indexing(photos, "--workers", "1") as other:
        assert (one.wait(), other.wait(), len(log())) == (0, 0, 64)
    assert_fully_indexed(photos)


@pytest.mark.slow
def test_a_ray_worker_is_killed(photos, log):
    with start_indexing(photos, "--ray", "local", env=os.environ | {"NSVQA_PAUSE": "0.1"}) as run:
        wait_for(lambda: len(log()) > 20)
        os.kill(killed := log()[-1], signal.SIGKILL)
        assert run.wait() == 0, run.stderr.read()
    assert run.pid != killed and sorted(log("loaded")) == sorted({*log(), run.pid})
    assert_fully_indexed(photos)


def test_the_commands(photos, log, nsvqa):
    draw(photos / "=1+1.png", 5)
    nsvqa("index", "photos", "--detector", "cups", "--workers", 1)
    found = nsvqa("find", "photos", "more than three cups and no dog", "--draw", "sheet.png")
    assert found.out == "photos/=1+1.png\n" and "keep the dogs" in found.err and Image.open("sheet.png").width > 64
    rows = [*map(json.loads, nsvqa("find", "photos", "five cups", "--top", 2, "--json").out.splitlines())]
    assert [(row["holds"], row["probability"]) for row in rows] == [(True, 1), (False, 0)]
    assert "ask FOLDER" in nsvqa("find", "photos", HOW_MANY, status=1).err
    assert "--overwrite" not in nsvqa("find", "photos", "a cup", "--draw", "photos/0/0.png", status=1).out
    os.chdir(photos)
    assert "24.6%" in nsvqa("ask", ".", HOW_MANY, "--csv", "../table.csv").out
    table = [*csv.DictReader(Path("../table.csv").read_text().splitlines())]
    assert (len(table), table[0]["image"], table[0]["answer"]) == (65, "'=1+1.png", "5")
    assert cup_counts(photos)["0/0.png"] == 0


def test_an_index_is_only_put_in_a_folder_of_its_own(photos, log, nsvqa):
    assert "neither an index" in nsvqa("index", photos, "--detector", "cups", "--index", photos, status=1).err
    nsvqa("index", photos, "--detector", "cups", "--index", "own", "--workers", 1)
    assert "is by cups" in nsvqa("index", photos, "--detector", "mmdet", "--index", "own", status=1).err
    Path("own/index.json").write_text(Path("own/index.json").read_text().replace('"cups"', '"mmdet=config.py"'))
    assert "If you trust" in nsvqa("find", photos, "a cup", "--index", "own", status=1).err
    Path("own/index.json").write_text('{"version": 2}')
    assert "newer format" in nsvqa("find", photos, "a cup", "--index", "own", status=1).err


def test_an_index_of_version_1_opens(tmp_path, log):
    root = Path(shutil.copytree(CHECKOUT / "tests/formats/v1/collection", tmp_path / "stored"))
    collection = vqa.Collection(root / "photos", index=root / "index")
    assert (collection.ask(HOW_MANY)["answer"].tolist(), log()) == (["2"], [])
    cup = collection.scenes.scene(0).objects[0]
    assert (cup.score, cup.probabilities["name"]["dog"], [*cup.embedding]) == (0.75, 0.25, [0.5, -0.25])
