"""The package as users get it: installed somewhere else, with only what it ships."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from scenery import CHECKOUT, TINY, sets

PIP = ["-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def environment(folder, *sources):
    """A new environment that borrows this one's libraries, but not its link to the checkout."""
    venv.create(folder / "env", symlinks=True)
    site = sysconfig.get_path("purelib", "venv", {"base": str(folder / "env")})
    with open(f"{site}/borrowed.pth", "w") as file:  # noqa: PTH123
        file.write(sysconfig.get_path("purelib"))

    def run(program, *arguments):
        variables = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | {"NSVQA_CACHE": str(folder / "cache")}
        command = [folder / "env/bin" / program, *map(str, arguments)]
        return subprocess.run(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True, check=True).stdout

    run("python", *PIP, "install", *OFFLINE, "--ignore-installed", *sources)
    assert run("python", "-c", "import neuro_sym_vqa; print(neuro_sym_vqa.__file__)").startswith(site)
    return run


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, *PIP, "wheel", *OFFLINE, "--wheel-dir", folder, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_its_data_within_the_limits(wheel):
    sizes = {entry.filename: entry.file_size for entry in zipfile.ZipFile(wheel).infolist()}
    assert {"neuro_sym_vqa/py.typed", "neuro_sym_vqa/configs/faster_rcnn_paper.py"} < set(sizes)
    assert {"neuro_sym_vqa/web/static/index.html", "neuro_sym_vqa/presentation/static/scene.js"} < set(sizes)
    assert sum(name.endswith(".safetensors") for name in sizes) == 8
    assert sum(size for name, size in sizes.items() if name.endswith(".safetensors")) <= 30e6
    assert 1e6 < sum(size for name, size in sizes.items() if "/sample/" in name) <= 4e6


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
def test_an_install_detects_trains_and_compares(tmp_path, wheel, source):
    if source == "git" and not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a git checkout")
    run = environment(tmp_path, wheel if source == "wheel" else f"git+{CHECKOUT.as_uri()}")
    assert run("nsvqa", "detect", "--limit", 2).count(".png: ") == 2
    run("nsvqa", "train", "--reasoner", "rn", *sets(*TINY))
    assert (tmp_path / "runs/rn/best.safetensors").exists()
    runs = json.loads(run("nsvqa", "compare", "--detector", "gt", "vs", "mmdet", "--limit", 40, "--json"))["runs"]
    assert [run["accuracy"] > 0.9 for run in runs] == [True] * 4


@pytest.mark.slow
def test_the_tutorials_plugin(tmp_path, wheel):
    tutorial, example = (CHECKOUT / "docs/plugins.md").read_text(), CHECKOUT / "examples/nsvqa-guess"
    assert all((example / name).read_text() in tutorial for name in ("pyproject.toml", "nsvqa_guess.py"))
    run = environment(tmp_path, wheel, example)
    run("python", "-c", tutorial.split("```python\n")[2].partition("```")[0] + "test_guess()")
    commands = [line.split() for line in tutorial.splitlines() if line.startswith("nsvqa ")]
    assert ["guess" in run(*command) for command in commands] == [True, True]
    rules, guess = json.loads(run(*commands[1], "--json"))["runs"]
    assert 0.2 < guess["accuracy"] < rules["accuracy"] == 1


@pytest.mark.slow
def test_the_tutorials_network(tmp_path, wheel):
    tutorial, example = (CHECKOUT / "docs/networks.md").read_text(), CHECKOUT / "examples/nsvqa-transformer"
    code = (example / "nsvqa_transformer.py").read_text()
    assert code in tutorial and len(code.splitlines()) < 60
    run = environment(tmp_path, wheel, example)
    training, scoring = (line.split() for line in tutorial.splitlines() if line.startswith("nsvqa "))
    run(*training, *sets(*TINY, "training.steps=60", "model.layers=1"))
    first, last = map(json.loads, (tmp_path / "runs/transformer/log.jsonl").read_text().splitlines())
    assert last["loss"] < first["loss"]
    assert json.loads(run(*scoring, "--json"))["runs"][0]["unanswered"] == 0
