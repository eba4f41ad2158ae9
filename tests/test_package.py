"""The package as users get it: installed somewhere else, with only what it ships."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from manual import MANUAL, assert_page_is_true, code_blocks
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
def test_the_guide_to_a_plugin(tmp_path, wheel):
    guide, example = MANUAL / "how-to/write-a-plugin.md", CHECKOUT / "examples/nsvqa-guess"
    assert all((example / name).read_text() in guide.read_text() for name in ("pyproject.toml", "nsvqa_guess.py"))
    run = environment(tmp_path, wheel, example)
    run("python", "-c", code_blocks(guide, "python")[-1] + "test_guess()")
    assert_page_is_true(guide, tmp_path, programs=tmp_path / "env/bin")


@pytest.mark.slow
def test_the_guide_to_a_network(tmp_path, wheel):
    guide, example = MANUAL / "how-to/add-your-network.md", CHECKOUT / "examples/nsvqa-transformer"
    assert code_blocks(guide, "python") == [(example / "nsvqa_transformer.py").read_text()]
    environment(tmp_path, wheel, example)
    few_steps = " ".join(sets(*TINY, "training.steps=60", "model.layers=1"))
    assert_page_is_true(
        guide, tmp_path, lambda command: command.replace("--max-minutes 1", few_steps), tmp_path / "env/bin"
    )
    first, last = map(json.loads, (tmp_path / "runs/transformer/log.jsonl").read_text().splitlines())
    assert last["loss"] < first["loss"]
