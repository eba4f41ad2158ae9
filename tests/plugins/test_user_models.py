"""Users' own MMDetection models."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from neuro_sym_vqa import CLEVR, Dataset, LoadOptions, NsvqaError, Pipeline
from nsvqa_mmdet import install
from nsvqa_mmdet.sources import BUNDLED, fingerprint

install.import_mmdet()

from mmdet.apis import inference_detector, init_detector  # noqa: E402
from mmdet.structures import DetDataSample  # noqa: E402
from mmengine.logging import HistoryBuffer  # noqa: E402
from mmengine.structures import InstanceData  # noqa: E402

from nsvqa_mmdet.model_builder import build_model, read_config  # noqa: E402
from nsvqa_mmdet.user_models import load_user_detector  # noqa: E402

FIRST = next(iter(Dataset.sample().images.values()))
NAMES = ["small_red_metal_cube", "large_blue_rubber_sphere"]
FAMILIES = {
    "RTMDet": "rtmdet/rtmdet_tiny_8xb32-300e_coco.py",
    "CenterNet": "centernet/centernet_r18_8xb16-crop512-140e_coco.py",
    "SSD": "ssd/ssdlite_mobilenetv2-scratch_8xb24-600e_coco.py",
}


def write_stock_model(folder, family, names=NAMES, more="", **content):
    """Write a stock config with two classes and random weights for it, and return the two files."""
    config = folder / "mine.py"
    lines = [f"_base_ = 'mmdet::{FAMILIES[family]}'", "model = dict(bbox_head=dict(num_classes=2))", more]
    config.write_text("\n".join([*lines, f"metainfo = dict(classes={names!r})" if names else ""]))
    torch.manual_seed(0)
    model = build_model(read_config(config).model, CLEVR).eval().requires_grad_(False)
    # As they are built, signals die out within a few layers, and every picture would give the same boxes.
    for layer in model.modules():
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight, nonlinearity="linear").mul_(1.2)
    for name, weight in model.named_parameters():
        if re.search(r"(rtm_reg\.\d|wh_head\.2)\.bias", name):
            weight.fill_(3 if family == "RTMDet" else 12)
    torch.save({"state_dict": model.state_dict(), **content}, folder / "mine.pth")
    return config, folder / "mine.pth"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.slow
def test_a_stock_family_gives_mmdetections_own_boxes(tmp_path, family):
    config, weights = write_stock_model(tmp_path, family, more="score_threshold = 0.05")
    found = Pipeline(f"mmdet={config},{weights}").detect(FIRST).objects
    model = init_detector(read_config(config), str(weights), "coco", "cpu")
    if family == "SSD":
        model.bbox_head.loss_cls = None  # without it, MMDetection 3.3 cannot run its own SSD
    theirs = inference_detector(model, str(FIRST))
    boxes = theirs.pred_instances.bboxes.numpy()
    distances = np.abs(np.array([thing.box.corners for thing in found])[:, None] - boxes).max(axis=2)
    assert len(found) >= 3
    assert distances.min(axis=1).max() < 0.05
    assert distances[:, (boxes[:, 2:] > boxes[:, :2]).all(axis=1).argmax()].min() < 0.05  # their best is among ours


@pytest.mark.parametrize(
    ("family", "expected"), [("RTMDet", [0.35, 0.45]), ("CenterNet", [0.35, 0.45]), ("SSD", [0.85])]
)
def test_only_softmax_scores_add_up(tmp_path, monkeypatch, family, expected):
    detector = load_user_detector(*write_stock_model(tmp_path, family), CLEVR)
    boxes = torch.tensor([[300.0, 150, 340, 190]] * 2 + [[100.0, 150, 140, 190], [200.0, 50, 230, 80]])
    found = InstanceData(bboxes=boxes, scores=torch.tensor([0.45, 0.4, 0.35, 0.2]), labels=torch.tensor([0, 1, 0, 0]))
    monkeypatch.setattr(detector.model, "test_step", lambda _: [DetDataSample(pred_instances=found)])
    assert [thing.score for thing in detector.detect([FIRST])[0].objects] == pytest.approx(expected)


@pytest.mark.parametrize("names", [NAMES[:1], NAMES[0], [*NAMES, "small_red_metal_sphere"]])
@pytest.mark.slow
def test_each_class_needs_exactly_one_name(tmp_path, names):
    with pytest.raises(NsvqaError, match=r"has 2 classes, but the config names [13]\."):
        load_user_detector(*write_stock_model(tmp_path, "SSD", names), CLEVR)


@pytest.mark.parametrize(
    ("names", "meta"),
    [
        (NAMES, {"dataset_meta": {"classes": ("person", "bicycle", "car")}}),
        (None, {"dataset_meta": {"classes": NAMES}}),
        (None, {"CLASSES": NAMES}),
    ],
)
def test_names_come_from_the_config_or_else_the_checkpoint(tmp_path, names, meta):
    detector = load_user_detector(*write_stock_model(tmp_path, "SSD", names, meta=meta), CLEVR)
    assert ["_".join(values) for values in detector.classes] == NAMES


@pytest.mark.slow
def test_the_conversion_that_is_advised_keeps_the_names(tmp_path):
    extras = {"meta": {"dataset_meta": {"classes": NAMES}}, "message_hub": HistoryBuffer([1.0], [1])}
    config, weights = write_stock_model(tmp_path, "SSD", None, **extras)
    with pytest.raises(NsvqaError, match="keep only its weights") as refusal:
        load_user_detector(config, weights, CLEVR)
    subprocess.run(
        [sys.executable, *shlex.split(str(refusal.value).splitlines()[1])[1:3], weights, weights], check=True
    )
    assert ["_".join(values) for values in load_user_detector(config, weights, CLEVR).classes] == NAMES


def test_compiled_operators_never_get_our_channels_last_tensors(monkeypatch):
    monkeypatch.setattr("nsvqa_mmdet.model_builder.has_compiled_ops", lambda: True)
    detector = Pipeline(f"mmdet={BUNDLED}")._loaded_detector.detector
    assert len(detector.detect([FIRST])[0].objects) > 2  # the stand-in for mmcv's RoIAlign raises if it is called


def test_the_caches_key_knows_whose_operators_ran(tmp_path, monkeypatch):
    plain = fingerprint(LoadOptions())
    (tmp_path / "_ext.cpython-311-x86_64-linux-gnu.so").touch()
    spec = sys.modules["mmcv"].__spec__
    monkeypatch.setattr(spec, "origin", str(tmp_path / Path(spec.origin).name))
    assert fingerprint(LoadOptions()) != plain


def test_any_other_class_names_become_object_names(tmp_path):
    config, weights = write_stock_model(tmp_path, "SSD", ["HardHat", "fire_truck"], more="score_threshold = 0.05")
    pipeline = Pipeline(f"mmdet={config},{weights}")
    names = [thing.name for thing in pipeline.detect(FIRST).objects]
    assert names and set(names) <= {"hard hat", "fire truck"}
    counts = [pipeline.ask(FIRST, f"How many {name}s are there?").value for name in ("hard hat", "fire truck")]
    assert counts == [str(names.count("hard hat")), str(names.count("fire truck"))]


@pytest.mark.slow
def test_mmdet_is_imported_without_transformers_and_a_config_still_gets_its_optimizer(tmp_path):
    pytest.importorskip("transformers")
    (tmp_path / "own.py").write_text("model = {}\noptim_wrapper = dict(optimizer=dict(type='Adafactor'))")
    script = """
import gc, sys
from nsvqa_mmdet.install import import_mmdet
import_mmdet()
assert "transformers" not in sys.modules and gc.isenabled() and not gc.get_freeze_count()
from mmengine.registry import OPTIMIZERS
from nsvqa_mmdet.model_builder import read_config
read_config(sys.argv[1])
print(OPTIMIZERS.get("Adafactor").__module__)
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "own.py"], capture_output=True, text=True)
    assert done.stdout.startswith("transformers."), done.stderr


def test_mmengine_finds_its_operators_on_a_python_without_find_loader(monkeypatch):
    from mmengine.utils.dl_utils import mmcv_full_available

    expected = mmcv_full_available()
    monkeypatch.delattr("pkgutil.find_loader")
    install.import_mmdet.__wrapped__()
    assert mmcv_full_available() is expected
