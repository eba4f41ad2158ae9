"""The patch classifier: its input, how it changes the box head's probabilities, and its training."""

import json
import subprocess

import pytest
import torch
from PIL import Image

from neuro_sym_vqa import CLEVR, Dataset, NsvqaError, Pipeline, open_picture, train
from neuro_sym_vqa.models.checkpoints import read_header, read_tensors
from neuro_sym_vqa.scene.box import Box
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY, PatchClassifier, extract_patch
from nsvqa_mmdet.sources import BUNDLED
from scenery import CHECKOUT, TWO_PROCESSES, sets

SAMPLE = Dataset.sample()
OLD = CHECKOUT / "tests/formats/v1"
QUICK = ["steps=2", "validations=1", "batch_size=4", "closer_look.widths=[4,4,4,8]", "closer_look.bfloat16=true"]


@pytest.mark.parametrize("box", [Box(20, 30, 30, 30), Box(0, 0, 20, 20), Box(50.5, 10.5, 80, 80)])
def test_a_patch_has_its_box_in_the_middle(box):
    picture = Image.new("RGB", (140, 100))
    picture.paste("red", tuple(map(round, box.corners)))
    rows, columns = (extract_patch(picture, box)[..., 0] > 127).nonzero(as_tuple=True)
    assert [rows.min(), columns.min(), rows.max(), columns.max()] == pytest.approx([3, 3, 36, 36], abs=1)


def test_it_resolves_doubt_and_leaves_size_and_sure_objects_alone():
    network = PatchClassifier((4, 4, 4, 8), CLEVR).eval().requires_grad_(False)
    for head in network.heads:
        head.weight.zero_(), head.bias.zero_()
    network.heads[-1].bias[CLEVR.shape.index("sphere")] = torch.tensor(9.0).log()
    before = torch.zeros(2, 96)
    names = ["small red metal cube", "small red metal sphere", "large red metal cube", "large red metal sphere"]
    columns = [CLEVR.classes.index(tuple(name.split())) for name in names]
    before[:, columns] = torch.tensor([[0.6, 0.2, 0.15, 0.05], [0.99999, 0.00001, 0, 0]])
    picture = open_picture(next(iter(SAMPLE.images.values())))
    after = network.refine(picture, torch.tensor([[5.0, 5, 30, 30]] * 2), before)
    assert after[0, columns].tolist() == pytest.approx([0.2, 0.6, 0.05, 0.15])
    assert torch.equal(after[1], before[1])
    with_palette = picture.quantize(64).convert("RGB")
    assert torch.equal(network.refine(with_palette, torch.tensor([[5.0, 5, 30, 30]] * 2), before), before)


@pytest.mark.slow
def test_it_learns_and_the_detector_stays_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "nsvqa_mmdet.patch_classifier._CONFIDENT_PROBABILITY", 2
    )  # this detector has no doubts of its own
    overrides = ["steps=120", "batch_size=16", "validations=2", "closer_look.widths=[16,32,32,32]"]
    start = OLD / "mmdet.safetensors"
    data = Dataset(OLD / "data")
    train(tmp_path, detector=f"mmdet={start}", data=[data], config="patch_classifier", overrides=overrides)
    first, last = (json.loads(line)["loss"] for line in (tmp_path / "log.jsonl").read_text().splitlines())
    assert last < first / 2
    weights = read_tensors(tmp_path)
    assert all(torch.equal(weights[name], old.to(weights[name].dtype)) for name, old in read_tensors(start).items())
    picture = next(iter(data.images.values()))
    without, with_it = (Pipeline(f"mmdet={source}", data=data).detect(picture) for source in (start, tmp_path))
    assert [thing.probabilities for thing in with_it.objects] != [thing.probabilities for thing in without.objects]


def test_it_needs_a_trained_detector(tmp_path):
    with pytest.raises(NsvqaError, match="goes on from a trained detector"):
        train(tmp_path, detector="mmdet", data=[SAMPLE], config="patch_classifier")


@pytest.mark.slow
def test_two_processes_train_it_and_a_finished_run_resumes(tmp_path):
    options = ["--detector", f"mmdet={OLD / 'mmdet.safetensors'}", "--data", OLD / "data", "--out", tmp_path]
    subprocess.run([*TWO_PROCESSES, "train", *options, "--config", "patch_classifier", *sets(*QUICK)], check=True)
    train(
        tmp_path,
        detector="mmdet",
        data=[Dataset(OLD / "data")],
        resume=True,
        config="patch_classifier",
        overrides=QUICK,
    )
    assert read_header(tmp_path / "last.safetensors", "mmdet")["state"]["step"] == 2


def test_training_the_detector_further_leaves_the_patch_classifier_out(tmp_path):
    assert any(name.startswith(f"{PATCH_CLASSIFIER_KEY}.") for name in read_tensors(BUNDLED))
    overrides = ["steps=1", "validations=1", "image_scale=[192,192]", "crop_size=[96,64]"]
    train(tmp_path, detector=f"mmdet={BUNDLED}", data=[SAMPLE], overrides=overrides, limit=3)
    weights = read_tensors(tmp_path)
    assert not any(name.startswith(f"{PATCH_CLASSIFIER_KEY}.") for name in weights)
    assert torch.equal(weights["backbone.conv1.weight"], read_tensors(BUNDLED)["backbone.conv1.weight"].float())
