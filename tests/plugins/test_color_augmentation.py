"""Repainting the objects of a training picture changes their colours and their labels alike."""

from dataclasses import replace

import pytest
import torch
from mmengine import Config
from PIL import Image

from neuro_sym_vqa import CLEVR, Dataset, LoadOptions, NsvqaError, Registry, train
from nsvqa_mmdet.class_table import ClassTable
from nsvqa_mmdet.color_augmentation import check_recoloring
from nsvqa_mmdet.examples import Examples
from nsvqa_mmdet.sampler import Draw

SAMPLE = Dataset.sample()


def test_the_new_labels_are_the_colours_that_a_detector_sees(tmp_path, monkeypatch):
    monkeypatch.setattr("nsvqa_mmdet.examples.DEGRADED_FRACTION", 0)
    pairs = [(path, SAMPLE.scenes[name]) for name, path in SAMPLE.images.items()][:6]
    examples = Examples(pairs, ClassTable(CLEVR), Config({"image_scale": (480, 480), "crop_size": None, "recolour": 1}))
    detector = Registry().detector("mmdet").load(LoadOptions(device="cpu"))
    is_detected, changed = [], []
    for index, (_, scene) in enumerate(pairs):
        example = examples[Draw(index, str(index))]
        Image.fromarray(example["pixels"].flip(2).numpy()).save(tmp_path / "new.png")
        detected = detector.detect([tmp_path / "new.png"])[0].objects
        corners = torch.tensor([thing.box.corners for thing in detected])
        for old, box, label in zip(scene.objects, example["boxes"], example["labels"], strict=True):
            size, color, material, shape = CLEVR.classes[label]
            assert (size, material, shape) == (old.size, old.material, old.shape)
            is_detected.append(detected[(corners - box).abs().sum(dim=1).argmin()].color == color)
            changed.append(color != old.color)
    # Not all: repainting keeps the old brightness, which the bundled detector never saw with that hue.
    assert sum(is_detected) > 0.75 * len(is_detected)
    assert sum(changed) > 0.5 * len(changed)


@pytest.mark.parametrize("fraction", ["50", "-0.1", "nan"])
def test_a_fraction_out_of_range_is_refused_before_the_run_starts(tmp_path, fraction):
    overrides = ["backbone_from=null", "steps=1", f"recolour={fraction}"]
    with pytest.raises(NsvqaError, match="from 0 to 1"):
        train(tmp_path / "run", detector="mmdet", data=[SAMPLE], overrides=overrides)
    assert not (tmp_path / "run/last.safetensors").exists()


def test_other_colours_are_refused_only_if_they_would_be_repainted():
    vocabulary = replace(CLEVR, color=(*CLEVR.color, "orange"))
    check_recoloring(0, vocabulary)
    with pytest.raises(NsvqaError, match="recolour=0"):
        check_recoloring(0.5, vocabulary)
