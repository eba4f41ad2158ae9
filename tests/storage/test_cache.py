"""The disk cache stays within its limit, and a cache that fails stops nothing."""

import errno
import json
import os
from pathlib import Path

import pytest

from neuro_sym_vqa import Dataset, train
from neuro_sym_vqa.storage import cache
from scenery import TINY

SAMPLE = Dataset.sample()
FIRST = next(iter(SAMPLE.images.values()))
COUNT = f"{len(SAMPLE.scenes[FIRST.name].objects)}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Point the cache at an empty folder for each test."""
    monkeypatch.setenv("NSVQA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def key(number):
    return f"{number:032x}"


def test_it_keeps_within_its_limit_and_drops_what_was_used_longest_ago(folder, monkeypatch):
    monkeypatch.setenv("NSVQA_CACHE_MB", "1")
    for number in range(12):
        cache.remember("encoded" if number % 2 else "detections", key(number), bytes(200_000))
        os.utime(next(folder.glob(f"*/{key(number)}")), (number, number))
        assert cache.recall("detections", key(0))
        assert sum(path.stat().st_size for path in folder.glob("*/*")) <= 10**6
    assert cache.recall("encoded", key(11))
    assert cache.recall("encoded", key(1)) is None


def test_the_command_shows_it_and_clears_only_what_is_ours(nsvqa, folder):
    cache.remember("detections", key(1), b"123")
    for name in ("detections.sqlite", "notes.txt", "detections/mine.json"):
        (folder / name).write_text("12")
    assert json.loads(nsvqa("cache", "--json").out)["detections"] == {"entries": 2, "bytes": 5}
    assert "detections: 0 entries" in nsvqa("cache", "clear").out
    assert sorted(path.name for path in folder.rglob("*.*")) == ["mine.json", "notes.txt"]


def test_one_that_cannot_be_made_only_costs_time(nsvqa, folder, tmp_path):
    folder.write_text("a file in the way")
    outcome = nsvqa("ask", FIRST, "How many things are there?")
    assert (outcome.out, outcome.err.count("full or read-only")) == (COUNT, 1)
    train(tmp_path / "run", reasoner="prior", overrides=TINY)
    assert (tmp_path / "run/best.safetensors").exists()


def test_a_full_disk_leaves_nothing_behind(folder, monkeypatch):
    def full(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    cache.remember("detections", key(1), b"123")
    assert list((folder / "detections").iterdir()) == []


def test_a_damaged_entry_is_made_again(nsvqa, folder):
    nsvqa("detect", FIRST)
    (entry,) = (path for path in (folder / "detections").iterdir() if b"objects" in path.read_bytes())
    entry.write_bytes(entry.read_bytes()[:50])
    assert nsvqa("ask", FIRST, "How many things are there?").out == COUNT
    assert json.loads(entry.read_bytes())["objects"]
