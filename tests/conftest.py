"""Fixtures for all tests, such as a private cache and `nsvqa`, which runs a command line."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from neuro_sym_vqa.cli import main
from neuro_sym_vqa.datasets.dataset import SAMPLE_ROOT
from nsvqa_clevr.renderer.blender import find_blender
from scenery import need

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tests out of the user's folders. Blender is found first, since it is installed in one of those."""
    if blender := find_blender():
        os.environ["NSVQA_BLENDER"] = blender
    os.environ["NSVQA_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def clevr():
    if not os.environ.get("CLEVR_ROOT"):
        pytest.skip("set CLEVR_ROOT to a CLEVR folder")
    return Path(os.environ["CLEVR_ROOT"])


@pytest.fixture(scope="session")
def gqa_root():
    if not os.environ.get("GQA_ROOT"):
        pytest.skip("set GQA_ROOT to a GQA folder")
    return Path(os.environ["GQA_ROOT"])


@pytest.fixture
def sample(tmp_path):
    """A copy of the sample that a test may change."""
    return Path(shutil.copytree(SAMPLE_ROOT, tmp_path / "my data é" / "CLEVR_v1.0"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def nsvqa(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        outcome = Outcome(stop.value.code or 0, *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A script's error fails the test."""
    context, errors = browser.new_context(viewport={"width": 1280, "height": 900}), []
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert errors == []


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow") and not os.environ.get("NSVQA_SLOW"):
            item.add_marker(pytest.mark.skip("set NSVQA_SLOW=1 for the tests that take long or download models"))
