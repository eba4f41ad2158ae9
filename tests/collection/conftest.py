"""Fixtures for the tests of an index: a logging detector, and a folder of pictures for it."""

import os

import pytest

from cups import PLUGIN, draw


@pytest.fixture
def log(tmp_path, monkeypatch):
    """Install the detector `cups`. Return a function that lists the process id of each logged event, such as "read"."""
    info = tmp_path / "site/cups-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: cups\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[nsvqa]\ncups = nsvqa_cups\n")
    (tmp_path / "site/nsvqa_cups.py").write_text(PLUGIN)
    file = tmp_path / "log"
    file.touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    for name, value in (("NSVQA_CUPS", "log"), ("XDG_DATA_HOME", "home")):
        monkeypatch.setenv(name, str(tmp_path / value))

    def process_ids(event="read"):
        return [int(row.split()[0]) for row in file.read_text().splitlines() if row.endswith(event)]

    return process_ids


@pytest.fixture
def photos(tmp_path):
    """A folder of 64 different pictures in the subfolders 0 and 1. Picture n has n % 4 cups."""
    for number in range(64):
        draw(tmp_path / f"photos/{number % 2}/{number}.png", number % 4, number)
    return tmp_path / "photos"
