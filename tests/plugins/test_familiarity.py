"""The detector off the clean path: it copes with what keeps the information, and notices what does not."""

import io
import json
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from neuro_sym_vqa import (
    Answer,
    Dataset,
    Pipeline,
    ReasonerPlugin,
    Registry,
    hookimpl,
    open_picture,
    read_scenes,
    train,
)
from nsvqa_mmdet.margins import find_view
from nsvqa_mmdet.sources import BUNDLED

SAMPLE = Dataset.sample()
FIRST = next(iter(SAMPLE.images.values()))
PICTURE = open_picture(FIRST)
QUESTION = "How many things are there?"


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


def jpeg(picture, quality):
    picture.save(buffer := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(buffer)


def screenshot(picture):
    """Return a desktop with a window that shows the picture beside some text."""
    screen = Image.new("RGB", (1280, 800), "navy")
    pen = ImageDraw.Draw(screen)
    pen.rectangle((60, 40, 1200, 760), fill="white", outline="black")
    pen.rectangle((60, 40, 1200, 75), fill="silver")
    for y in range(50, 700, 18):
        pen.text((80, y), "A line of text in a side panel", fill="black")
    screen.paste(picture, (400, 150))
    return screen


def noisy(picture):
    noise = np.random.default_rng(0).normal(0, 8, (320, 480, 3))
    return Image.fromarray((np.asarray(picture) + noise).clip(0, 255).astype(np.uint8))


WITH_MARGINS = {
    "white margin": (lambda image: ImageOps.expand(image, 40, "white"), (40, 40)),
    "thin line": (lambda image: ImageOps.expand(image, 2, "black"), (2, 2)),
    "gray bars": (lambda image: ImageOps.expand(image, (0, 80), (114, 114, 114)), (0, 80)),
    "margin, then JPEG": (lambda image: jpeg(ImageOps.expand(image, (37, 5, 0, 21), "white"), 50), (37, 5)),
    "screenshot": (screenshot, (400, 150)),
}
HARMLESS_CHANGES = {
    "JPEG 30": lambda image: jpeg(image, 30),
    "noise": noisy,
    "palette": lambda image: image.quantize(64, Image.Quantize.FASTOCTREE).convert("RGB"),
}
HARMFUL_CHANGES = {
    "gray": lambda image: image.convert("L"),
    "turned": lambda image: image.rotate(90, expand=True),
    "upside down": lambda image: image.rotate(180),
    "negative": ImageOps.invert,
    "cropped": lambda image: image.crop((80, 50, 400, 270)),
}


@pytest.mark.parametrize("name", WITH_MARGINS)
def test_surroundings_are_left_out_and_boxes_stay_in_the_pictures_pixels(pipeline, tmp_path, name):
    change, corner = WITH_MARGINS[name]
    change(PICTURE).save(tmp_path / "a.png")
    clean, scene = pipeline.detect(FIRST), pipeline.detect(tmp_path / "a.png")
    assert (scene.view, scene.relations, scene.warning) == ((*corner, 480, 320), clean.relations, None)
    assert [thing.name for thing in scene.objects] == [thing.name for thing in clean.objects]
    assert np.subtract(scene.objects[0].box, clean.objects[0].box) == pytest.approx([*corner, 0, 0], abs=1.5)
    assert pipeline.detect(tmp_path / "a.png") == scene  # from the cache


def test_a_plain_ground_is_no_margin():
    copies = [
        change(open_picture(path))
        for path in SAMPLE.images.values()
        for change in (lambda image: image, *HARMLESS_CHANGES.values())
    ]
    assert {find_view(copy) for copy in copies} == {None}


def test_a_picture_with_a_margin_is_scored_against_its_true_scene(nsvqa, sample):
    ImageOps.expand(PICTURE, 90, "white").save(sample / "images/val" / FIRST.name)
    result = json.loads(nsvqa("evaluate", "--data", sample, "--detector", "mmdet", "--limit", 20, "--json").out)
    assert (result["accuracy"], result["detection"]["recall"]) == (1, 1)


@pytest.mark.parametrize("name", HARMLESS_CHANGES)
def test_what_keeps_the_information_is_read(pipeline, tmp_path, name):
    HARMLESS_CHANGES[name](PICTURE).save(tmp_path / "a.png")
    scene = pipeline.detect(tmp_path / "a.png")
    assert sorted(thing.name for thing in scene.objects) == sorted(
        thing.name for thing in SAMPLE.scenes[FIRST.name].objects
    )
    assert (scene.warning, pipeline.ask(scene, QUESTION).confidence >= 0.9) == (None, True)


@pytest.mark.parametrize("name", HARMFUL_CHANGES)
def test_what_does_not_gets_a_warning_and_little_confidence(pipeline, tmp_path, name):
    HARMFUL_CHANGES[name](PICTURE).save(tmp_path / "a.png")
    answer = pipeline.ask(tmp_path / "a.png", QUESTION)
    assert ("unlike those" in answer.note, answer.confidence < 0.8) == (True, True)


def test_photographs(pipeline, clevr):
    photographs = sorted((clevr.parent / "gqa/images").glob("*.jpg"))[::25]
    if not photographs:
        pytest.skip("there is no gqa/images beside CLEVR_ROOT")
    for scene in pipeline.detect_all(photographs):
        assert scene.warning
        assert pipeline.ask(scene, QUESTION).confidence < 0.5


def test_every_command_shows_the_warning(nsvqa, sample, tmp_path):
    strange = sample / "images/val" / FIRST.name
    ImageOps.invert(PICTURE).save(strange)
    data = ["--data", sample, "--limit", 3, "--detector", "mmdet"]
    for command in (
        ["ask", strange, QUESTION],
        ["detect", strange, "--out", "s.json"],
        ["export", "coco", "s.json"],
        ["predict", *data],
        ["predict", *data[:-1], "gt=s.json"],
        ["evaluate", *data],
        ["compare", *data, "--reasoner", "rules", "--report", "r.html"],
    ):
        outcome = nsvqa(*command)
        assert "unlike those" in outcome.out + outcome.err, command
    assert "unlike those" in (tmp_path / "r.html").read_text()
    assert list(json.loads(nsvqa("evaluate", *data, "--json").out)["warnings"]) == [FIRST.name]
    assert read_scenes(tmp_path / "s.json")[0].familiarity < 0.5


def test_a_plugin_that_states_no_confidence_gets_the_scenes(tmp_path):
    sure = SimpleNamespace(answer=lambda scenes, _: [Answer("yes")] * len(scenes))
    hook = hookimpl(lambda register: register(ReasonerPlugin("sure", "", lambda _: sure)))
    pipeline = Pipeline(reasoner="sure", registry=Registry([type("Extra", (), {"nsvqa_register_reasoners": hook})]))
    ImageOps.invert(PICTURE).save(tmp_path / "a.png")
    assert pipeline.ask(FIRST, QUESTION) == Answer("yes")
    assert pipeline.ask(tmp_path / "a.png", QUESTION).confidence < 0.5


@pytest.mark.slow
def test_a_run_learns_what_is_familiar_from_its_own_pictures(tmp_path, monkeypatch):
    monkeypatch.setattr("nsvqa_mmdet.familiarity_fit._STEPS_PER_PICTURE", 1 / 40)
    monkeypatch.setattr("nsvqa_mmdet.familiarity_fit._MIN_PICTURES", 27)
    overrides = ["steps=1", "validations=1", "optim_wrapper.optimizer.lr=0", "model.backbone.norm_eval=true"]
    train(tmp_path / "run", detector=f"mmdet={BUNDLED}", data=[SAMPLE], overrides=overrides)
    ImageOps.invert(PICTURE).save(tmp_path / "a.png")
    detect = Pipeline(f"mmdet={tmp_path / 'run'}").detect
    assert (detect(FIRST).warning, detect(tmp_path / "a.png").familiarity < 0.5) == (None, True)


def test_a_very_poor_jpeg_is_still_read(pipeline, tmp_path):
    """It may get the warning, as one in five does."""
    PICTURE.save(tmp_path / "poor.jpg", quality=10)
    detected, true = pipeline.detect(tmp_path / "poor.jpg"), SAMPLE.scenes[FIRST.name]
    assert sorted(thing.name for thing in detected.objects) == sorted(thing.name for thing in true.objects)
