"""Joint training: answers alone train a detector's attribute heads."""

import runpy
import shutil
from functools import partial

import pytest
import torch
from torch.utils.data import DataLoader

from neuro_sym_vqa import Dataset, NsvqaError, evaluate, train
from neuro_sym_vqa.models.checkpoints import read_tensors
from nsvqa_mmdet import install
from scenery import CHECKOUT

with_shapes_swapped = runpy.run_path(CHECKOUT / "benchmarks/joint.py")["with_shapes_swapped"]


@pytest.mark.slow
def test_answers_alone_mend_an_attribute_head(sample, tmp_path):
    shutil.rmtree(sample / "scenes")
    wrong = with_shapes_swapped(tmp_path / "wrong.safetensors")
    overrides = ["steps=80", "validations=1"]
    train(tmp_path / "run", detector=f"mmdet={wrong}", config="joint", data=[Dataset(sample)], overrides=overrides)
    before, after = (evaluate(Dataset.sample(), f"mmdet={run}", limit=50) for run in (wrong, tmp_path / "run"))
    assert before.detection.to_dict()["attribute_accuracy"]["shape"] < 0.5
    assert after.detection.to_dict()["attribute_accuracy"]["shape"] > 0.9
    old, new = read_tensors(wrong), read_tensors(tmp_path / "run")
    changed = {name for name in old if not torch.equal(old[name].float(), new[name].float())}
    assert changed == {"roi_head.bbox_head.fc_cls.linear.weight", "roi_head.bbox_head.fc_cls.linear.bias"}


def test_it_needs_a_detector_and_a_network(tmp_path):
    wrong = with_shapes_swapped(tmp_path / "wrong.safetensors")
    job = {"config": "joint", "data": [Dataset.sample()]}
    with pytest.raises(NsvqaError, match="goes on from a trained detector"):
        train(tmp_path / "run", detector="mmdet", **job)
    with pytest.raises(NsvqaError, match="No gradient passes through rules"):
        train(tmp_path / "run", detector=f"mmdet={wrong}", overrides=["answers_through=rules"], **job)


def test_it_starts_no_worker_that_would_lack_mmdetection(tmp_path, monkeypatch):
    install.import_mmdet()
    from nsvqa_mmdet import runner

    monkeypatch.setattr(runner, "_WORKERS", {"cpu": 1}, raising=False)
    spawning = partial(runner.DataLoader, multiprocessing_context="spawn")

    def make_loader(*args, **kwargs):
        return (spawning if kwargs["num_workers"] else DataLoader)(*args, **kwargs)

    monkeypatch.setattr(runner, "DataLoader", make_loader)
    wrong = with_shapes_swapped(tmp_path / "wrong.safetensors")
    overrides = ["steps=1", "validations=1"]
    train(
        tmp_path / "run",
        detector=f"mmdet={wrong}",
        config="joint",
        data=[Dataset.sample()],
        overrides=overrides,
        limit=3,
    )
    assert read_tensors(tmp_path / "run")
