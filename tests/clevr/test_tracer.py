"""tools/tracer, the renderer that makes training data for the detector."""

import runpy
import shutil
import subprocess
import sys
from random import Random

import numpy as np
import pytest
import torch

from neuro_sym_vqa import CLEVR, Dataset, LoadOptions, Registry, evaluate, open_picture
from nsvqa_mmdet.patch_classifier import extract_patch, get_patch_classifier
from scenery import CHECKOUT, need

TRACER = CHECKOUT / "tools/tracer"


@pytest.fixture(autouse=True)
def compiler():
    need(shutil.which("c++"), "a C++ compiler")


def test_a_traced_picture_resembles_blenders():
    trace, shots = runpy.run_path(TRACER / "kernels.py")["on_cpu"](), runpy.run_path(TRACER / "shots.py")
    sample = Dataset.sample()
    (name, path), (_, other) = list(sample.images.items())[:2]
    view = shots["View"](sample.scenes[name], sample.scenes[name])
    traced = trace(shots["pack"](view, Random(0)), (480, 320), 4, 0).astype(float)
    # The lamps stand elsewhere, so compare colours and not brightness.
    same_scene, unrelated = (
        np.corrcoef(np.diff(traced).ravel(), np.diff(np.array(open_picture(file), float)).ravel())[0, 1]
        for file in (path, other)
    )
    assert same_scene > 0.95
    assert unrelated < 0.5


@pytest.mark.slow
def test_the_tool_writes_a_data_set_that_the_detector_reads(tmp_path):
    subprocess.run([sys.executable, TRACER, tmp_path, "2", "--samples", "8", "--cogent", "A"], check=True)
    subprocess.run([sys.executable, "-m", "neuro_sym_vqa", "generate", "questions", "--data", tmp_path], check=True)
    data = Dataset(tmp_path)
    cubes = {thing.color for scene in data.scenes.values() for thing in scene.objects if thing.shape == "cube"}
    assert cubes
    assert cubes <= {"gray", "blue", "brown", "yellow"}
    assert evaluate(data, "mmdet").detection.to_dict()["recall"] > 0.7


def test_the_bundled_patch_classifier_reads_close_ups(tmp_path):
    subprocess.run([sys.executable, TRACER, tmp_path, "30", "--close-ups", "--seed", "5"], check=True)
    data = Dataset(tmp_path)
    network = get_patch_classifier(Registry().detector("mmdet").load(LoadOptions(device="cpu")).model)
    things = [scene.objects[0] for scene in data.scenes.values()]
    patches = [
        extract_patch(open_picture(path), thing.box) for path, thing in zip(data.images.values(), things, strict=True)
    ]
    predicted = [CLEVR.classes[label][1:] for label in network.eval()(torch.stack(patches)).argmax(dim=1)]
    assert sum(values == thing.attributes[1:] for values, thing in zip(predicted, things, strict=True)) >= 25
