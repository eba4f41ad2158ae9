"""Pictures in memory, the one-line way in, and notebooks."""

import dataclasses
import json
import pickle
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pytest

import neuro_sym_vqa as vqa
from scenery import CHECKOUT

DATA = vqa.Dataset.sample()
FILE = next(iter(DATA.images.values()))
PICTURE = vqa.open_picture(FILE)


@pytest.fixture(scope="module")
def pipeline():
    return vqa.Pipeline()


def test_paths_images_and_arrays_give_one_scene(pipeline):
    pixels, wanted = np.asarray(PICTURE), pipeline.detect(FILE).objects
    forms = [str(FILE), PICTURE, PICTURE.convert("RGBA"), pixels, pixels / 255, pixels.astype(int)]
    assert [scene.objects for scene in pipeline.detect_all(forms)] == [wanted] * len(forms)
    assert vqa.Registry().detector("mmdet").load(vqa.LoadOptions()).detect([pixels])[0].objects == wanted
    assert vqa.ask(pixels, "What color is the ball?").value == "gray"


@pytest.mark.parametrize(
    "picture", [None, b"bytes", np.zeros((3, 32, 32)), np.full((8, 8, 3), 300), np.full((8, 8), np.nan)]
)
def test_what_is_no_picture_is_explained(pipeline, picture):
    with pytest.raises(vqa.NsvqaError, match=r"A picture is|values must"):
        pipeline.ask(picture, "Is there a cube?")


def test_the_picture_that_a_value_is_shown_on_is_no_part_of_it(pipeline):
    scene = pipeline.detect(PICTURE)
    answer = pipeline.ask(scene, "Is there a <b>?")
    assert pickle.loads(pickle.dumps(scene)) == scene and "<b>?" not in answer._repr_html_()
    assert json.loads(json.dumps(dataclasses.asdict(answer))).keys() == {
        "value",
        "reason",
        "confidence",
        "note",
        "trace",
        "via",
        "objects",
        "counterexamples",
        "missing",
        "guess",
    }


def test_asking_about_a_seen_picture_loads_no_heavy_library(pipeline):
    vqa.ask(FILE, "Is there a cube?")
    code = f"""import sys, neuro_sym_vqa.cli as cli, neuro_sym_vqa as vqa
answer = vqa.ask({str(FILE)!r}, "What color is the ball?")
print(answer.value, *{{"torch", "spacy", "mmdet", "scipy"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["gray"]


@pytest.mark.slow
def test_the_example_notebook_runs_and_shows_pictures_and_tables(tmp_path):
    notebook = nbformat.read(CHECKOUT / "examples/tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    shown = [out["data"]["text/html"] for cell in notebook.cells for out in cell.get("outputs", ()) if "data" in out]
    assert [("<img" in html, "<table" in html) for html in shown] == [(True, True)] * 3 + [(False, True)] * 2
