"""The detector `mmdet`: its scenes, its training, and what it refuses to load."""

import json
import math
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
from mmengine import Config
from PIL import Image
from torch.utils.data import DataLoader

from neuro_sym_vqa import (
    CLEVR,
    Dataset,
    LoadOptions,
    NsvqaError,
    Pipeline,
    Registry,
    evaluate,
    open_picture,
    read_scenes,
    train,
)
from neuro_sym_vqa.models.checkpoints import read_header, read_tensors, save_checkpoint
from neuro_sym_vqa.storage.files import shipped_config
from nsvqa_clevr.camera_yaw import fit_camera_yaw
from nsvqa_mmdet.class_table import ClassTable
from nsvqa_mmdet.examples import Examples
from nsvqa_mmdet.install import import_mmdet
from nsvqa_mmdet.patches import Patches
from nsvqa_mmdet.sampler import Draw
from nsvqa_mmdet.sources import BUNDLED
from scenery import TINY, TWO_PROCESSES, sets, thing

SAMPLE = Dataset.sample()
FIRST = next(iter(SAMPLE.images.values()))
QUICK = ["backbone_from=null", "steps=2", "validations=1", "image_scale=[192,192]", "crop_size=[96,64]"]


@pytest.fixture(scope="module")
def detect():
    return Pipeline().detect


def names(scene):
    return [detected.name for detected in scene.objects]


def test_official_pictures(clevr):
    result = evaluate(Dataset(clevr, "val"), "mmdet", limit=1000)
    scores = result.detection.to_dict()
    assert min(scores["precision"], scores["recall"]) >= 0.997
    assert result.accuracy >= 0.995


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("a.jpg", lambda image: image),
        ("palette.png", lambda image: image.quantize(256)),
        ("large.png", lambda image: image.resize((1440, 960))),
        ("small.png", lambda image: image.resize((360, 240))),
    ],
)
def test_a_copy_gives_the_same_objects_in_its_own_pixels(detect, tmp_path, name, change):
    change(open_picture(FIRST)).save(tmp_path / name, quality=85)
    scene, copy = detect(FIRST), detect(tmp_path / name)
    assert sorted(names(scene)) == sorted(names(SAMPLE.scenes[FIRST.name]))
    assert (names(copy), copy.relations) == (names(scene), scene.relations)
    boxes = np.array([detected.box for detected in copy.objects]) * 480 / copy.image_size[0]
    assert np.abs(boxes - [detected.box for detected in scene.objects]).max() < 5


@pytest.mark.parametrize("size", [(480, 320), (1, 1), (2000, 3)])
def test_an_empty_picture_gives_an_empty_scene(detect, tmp_path, size):
    Image.new("RGB", size, (115, 115, 115)).save(tmp_path / "a.png")
    assert detect(tmp_path / "a.png").objects == ()


def test_probabilities_are_kept_for_each_attribute(detect):
    for detected in detect(FIRST).objects:
        assert [max(marginal, key=marginal.get) for marginal in detected.probabilities.values()] == list(
            detected.attributes
        )
        assert all(sum(marginal.values()) == pytest.approx(1, abs=1e-3) for marginal in detected.probabilities.values())


def test_folding_the_batch_norms_changes_no_scene(monkeypatch):
    import_mmdet()
    monkeypatch.setattr("nsvqa_mmdet.patch_classifier._CONFIDENT_PROBABILITY", 2)  # so it reads every object
    (folded,) = Registry().detector("mmdet").load(LoadOptions(device="cpu")).detect([FIRST])
    monkeypatch.setattr("nsvqa_mmdet.loader.fuse_conv_bn", lambda part: part)
    (plain,) = Registry().detector("mmdet").load(LoadOptions(device="cpu")).detect([FIRST])
    assert names(folded) == names(plain) != []
    for folded_object, other in zip(folded.objects, plain.objects, strict=True):
        assert folded_object.box == pytest.approx(other.box, abs=0.02)
        assert all(
            marginal == pytest.approx(other.probabilities[name], abs=1e-3)
            for name, marginal in folded_object.probabilities.items()
        )


def test_a_doubtful_object_inside_another_is_dropped():
    sure, inside, apart = (thing("small red metal cube", x, 0, score=s) for x, s in ((0, 0.99), (0.4, 0.7), (1, 0.7)))
    assert [kept.pixel for kept in fit_camera_yaw([sure, inside, apart])] == [sure.pixel, apart.pixel]


@pytest.mark.slow
def test_a_resumed_run_ends_on_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    import_mmdet()
    from nsvqa_mmdet.schedule import Schedule

    validate = Schedule._validate

    def validate_then_stop(self):
        validate(self)
        raise KeyboardInterrupt

    run, options = tmp_path / "run", {"detector": "mmdet", "data": [SAMPLE]}
    settings = {"overrides": [*QUICK, "steps=6", "validations=2"], "seed": 5, "limit": 5}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Schedule, "_validate", validate_then_stop)
        train(run, **options, **settings)
    with pytest.raises(NsvqaError, match="started on other data"):
        train(run, **options, resume=True, limit=9)
    train(run, **options, resume=True)
    train(tmp_path / "unbroken", **options, **settings)
    resumed, unbroken = (read_tensors(folder / "last.safetensors") for folder in (run, tmp_path / "unbroken"))
    assert [name for name in unbroken if not torch.equal(resumed[name], unbroken[name])] == []
    assert [json.loads(line)["step"] for line in (run / "log.jsonl").read_text().splitlines()] == [3, 6]
    assert read_tensors(run / "last.safetensors")["optimizer/20/step"] == 6
    assert Pipeline(f"mmdet={run}").detect(FIRST).image_size == (480, 320)


def test_a_configs_unused_keys_are_named(tmp_path, caplog):
    (tmp_path / "own.py").write_text(f"_base_ = {str(shipped_config('faster_rcnn_small.py'))!r}\nstep = 5\n")
    train(tmp_path / "run", detector="mmdet", data=[SAMPLE], config=tmp_path / "own.py", overrides=QUICK, limit=3)
    assert f"does not use these keys of {tmp_path / 'own.py'}: step." in caplog.text


def test_bfloat16_changes_the_loss_only_a_little(tmp_path, monkeypatch):
    import_mmdet()
    monkeypatch.setattr("nsvqa_mmdet.objectives.has_bfloat16", lambda device: True)
    losses = []
    for choice in ("false", "true"):
        overrides = [*QUICK, "steps=1", f"bfloat16={choice}"]
        train(tmp_path / choice, detector="mmdet", data=[SAMPLE], overrides=overrides, limit=3)
        losses.append(json.loads((tmp_path / choice / "log.jsonl").read_text())["loss"])
    assert losses[1] != losses[0]
    assert losses[1] == pytest.approx(losses[0], rel=0.2)


@pytest.mark.slow
def test_the_papers_config_takes_a_step_from_a_coco_checkpoint(tmp_path):
    stem = torch.full((64, 3, 7, 7), 0.01)
    coco = {"backbone.conv1.weight": stem, "roi_head.bbox_head.fc_cls.weight": torch.zeros(81, 1024)}
    torch.save({"state_dict": coco}, tmp_path / "coco.pth")
    overrides = [*QUICK, "steps=1", "model.train_cfg.rcnn.sampler.num=8", "model.test_cfg.rpn.max_per_img=8"]
    overrides += [f"load_from={tmp_path / 'coco.pth'}"]
    train(tmp_path / "run", detector="mmdet", data=[SAMPLE], config="faster_rcnn_paper", overrides=overrides, limit=3)
    weights = read_tensors(tmp_path / "run")
    assert torch.equal(weights["backbone.conv1.weight"], stem)
    assert "backbone.layer3.22.conv1.weight" in weights
    assert weights["roi_head.bbox_head.fc_cls.weight"].shape == (97, 1024)
    assert math.isfinite(json.loads((tmp_path / "run/log.jsonl").read_text())["loss"])
    train(tmp_path / "run", detector="mmdet", data=[SAMPLE], resume=True)
    assert Pipeline(f"mmdet={tmp_path / 'run'}").detect(FIRST).image_size == (480, 320)


@pytest.mark.parametrize("objective", ["Examples", "Patches"])
@pytest.mark.slow
def test_a_loaders_worker_can_be_spawned(objective):
    pairs = [(FIRST, SAMPLE.scenes[FIRST.name])]
    config = Config({"image_scale": (480, 480), "crop_size": (96, 64)})
    dataset = Examples(pairs, ClassTable(CLEVR), config) if objective == "Examples" else Patches(pairs, CLEVR)
    (batch,) = DataLoader(dataset, sampler=[Draw(0, "1")], num_workers=1, multiprocessing_context="spawn")
    assert all(torch.equal(batch[name][0], torch.as_tensor(part)) for name, part in dataset[Draw(0, "1")].items())


@pytest.mark.slow
def test_two_processes_train_and_detect(tmp_path, detect, monkeypatch):
    expected = [names(detect(image)) for image in list(SAMPLE.images.values())[:3]]
    monkeypatch.setenv("NSVQA_CACHE", str(tmp_path / "cache"))
    data = ["--data", SAMPLE.root, "--split", "val"]
    subprocess.run(
        [*TWO_PROCESSES, "train", "--detector", "mmdet", *data, "--out", tmp_path / "run", *sets(*QUICK)], check=True
    )
    assert read_header(tmp_path / "run/last.safetensors", "mmdet")["state"]["step"] == 2
    subprocess.run([*TWO_PROCESSES, "detect", *data, "--limit", "3", "--out", tmp_path / "s.json"], check=True)
    assert [names(scene) for scene in read_scenes(tmp_path / "s.json")] == expected


@pytest.mark.slow
def test_a_reasoner_trains_on_detected_scenes(tmp_path):
    for detector in ("gt", "mmdet"):
        train(tmp_path / detector, reasoner="rn", detector=detector, data=[SAMPLE], overrides=TINY)
    true, seen = (read_tensors(tmp_path / detector)["first.own.weight"] for detector in ("gt", "mmdet"))
    assert not torch.equal(true, seen)


def test_a_users_stock_model(tmp_path, detect):
    """MMDetection's own head, with per-class NMS and the classes in another order, wearing our weights."""
    weights, head = (
        {name: tensor.float() for name, tensor in read_tensors(BUNDLED).items()},
        "roi_head.bbox_head.fc_cls.",
    )
    values = [value for name in ("size", "color", "material", "shape") for value in CLEVR.values(name)]
    classes = CLEVR.classes[::-1]
    for part in ("weight", "bias"):
        rows = weights.pop(f"{head}linear.{part}")
        sums = [sum(rows[1 + values.index(value)] for value in combination) for combination in classes]
        # So steep a background logit wins wherever our own objectness is negative.
        weights[head + part] = torch.stack([*sums, -100 * rows[0]])
    torch.save({"state_dict": weights}, tmp_path / "epoch_1.pth")
    (tmp_path / "mine.py").write_text(
        shipped_config("faster_rcnn_small.py")
        .read_text()
        .replace('"SceneBBoxHead"', '"Shared2FCBBoxHead"')
        .replace("per_attribute=True", "num_classes=96, reg_class_agnostic=True")
        + f"metainfo = dict(classes={[' '.join(combination[::-1]).title() for combination in classes]})"
    )
    assert names(Pipeline(f"mmdet={tmp_path / 'mine.py'}").detect(FIRST)) == names(detect(FIRST))


class Touches:
    """An object that creates a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_cannot_run_code(tmp_path):
    torch.save({"state_dict": Touches(tmp_path / "ran")}, tmp_path / "a.pth")
    with pytest.raises(NsvqaError, match="keep only its weights"):
        Pipeline(f"mmdet={shipped_config('faster_rcnn_small.py')},{tmp_path / 'a.pth'}").detect(FIRST)
    assert not (tmp_path / "ran").exists()


def test_a_stored_config_cannot_run_code(tmp_path):
    header = read_header(BUNDLED, "mmdet")
    header["config"]["model"]["backbone"] = {"type": "os.mkdir", "path": str(tmp_path / "ran")}
    save_checkpoint(tmp_path / "a.safetensors", "mmdet", {}, header)
    with pytest.raises(NsvqaError, match="could run code"):
        Pipeline(f"mmdet={tmp_path / 'a.safetensors'}").detect(FIRST)
    assert not (tmp_path / "ran").exists()
