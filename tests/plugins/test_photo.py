"""The real models, on the one photograph that a library of ours ships: Grace Hopper, by the US Navy."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib import cbook
from PIL import Image, ImageOps

import neuro_sym_vqa as vqa
from consistency import assert_consistent, assert_follows_the_scene, questions_on
from neuro_sym_vqa import pipeline as pipelines
from neuro_sym_vqa.models import pretrained
from neuro_sym_vqa.testing import check_detector
from nsvqa_mmdet.studio_check import is_studio

PORTRAIT = Path(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
RENDER = next(iter(vqa.Dataset.sample().images.values()))
SMALL = "HuggingFaceTB/SmolVLM-256M-Instruct"


def test_an_altered_render_is_still_the_studio_and_a_photograph_is_not():
    render = vqa.open_picture(RENDER)
    altered = [render.convert("L").convert("RGB"), ImageOps.invert(render), render.rotate(90, expand=True)]
    altered.append(ImageOps.expand(render, 60, "white"))
    assert all(map(is_studio, altered))
    assert not is_studio(vqa.open_picture(PORTRAIT))


def test_without_the_extra_a_photograph_gets_the_warning_and_how_to_install(nsvqa, monkeypatch):
    for module in (pipelines, pretrained):
        monkeypatch.setattr(module, "has_photo_extra", lambda: False)
    outcome = nsvqa("detect", PORTRAIT)
    assert 'pip install ".[photo]"' in outcome.err and "unlike those that the detector learnt from" in outcome.err
    assert 'pip install ".[photo]"' in nsvqa("ask", PORTRAIT, "Who?", "--reasoner", "vlm", status=1).err


def test_a_download_is_announced_and_a_failed_one_explained(monkeypatch, caplog):
    def hub(name, dry_run=False, **options):
        if dry_run:
            return [type("File", (), {"file_size": 250_000_000, "will_download": True})]
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    monkeypatch.setattr(pretrained.log, "propagate", True)
    with (
        caplog.at_level("INFO", "nsvqa"),
        pytest.raises(vqa.NsvqaError, match=r"cannot be downloaded .*ConnectionError"),
    ):
        pretrained.load_pretrained("some/model", str)
    assert "Downloading some/model from Hugging Face, once: 250 MB." in caplog.text


def test_a_models_own_code_is_never_run(nsvqa, tmp_path):
    (tmp_path / "model").mkdir()
    mapping = {"AutoConfig": "own.Config", "AutoModelForImageTextToText": "own.Model"}
    (tmp_path / "model/config.json").write_text(json.dumps({"model_type": "own", "auto_map": mapping}))
    (tmp_path / "model/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "Cannot load model" in nsvqa("ask", PORTRAIT, "Who?", "--reasoner", "vlm=model", status=1).err
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", ["box: a", "boxes: [1]", "boxes: photo=a.yaml", "boxes: []", "threshold: 0.3"])
def test_bad_settings_are_explained(nsvqa, tmp_path, content):
    (tmp_path / "photo.yaml").write_text(content)
    assert "boxes" in nsvqa("detect", PORTRAIT, "--detector", "photo=photo.yaml", status=1).err


@pytest.mark.slow
def test_folding_the_norms_changes_no_box():
    import torch
    from transformers import AutoModelForObjectDetection

    from nsvqa_transformers.models import fold_batch_norms

    model = pretrained.load_pretrained("facebook/detr-resnet-50", AutoModelForObjectDetection.from_pretrained)
    pixels = torch.randn(1, 3, 96, 128, generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        before, after = model(pixels), fold_batch_norms(model)(pixels)
    assert "FrozenBatchNorm" not in str(model)
    torch.testing.assert_close(after.pred_boxes, before.pred_boxes, atol=1e-3, rtol=0)
    torch.testing.assert_close(after.logits, before.logits, atol=1e-2, rtol=0)


@pytest.mark.slow
def test_ask_chooses_photo_explains_and_draws(nsvqa, tmp_path):
    question = "What is the person wearing?"
    result = json.loads(nsvqa("ask", PORTRAIT, question, "--json", "--draw", "steps.png", "--reasoner", "rules").out)
    assert (result["answer"] or result["guess"]) in (
        "hat",
        "uniform",
        "glasses",
        "jacket",
        "cap",
        "suit",
        "tie",
        "shirt",
        "coat",
    )
    assert result["warning"] is None and result["steps"]
    assert Image.open(tmp_path / "steps.png").width > 1000
    nsvqa("detect", PORTRAIT, "--out", "scenes.json")
    again = nsvqa("ask", PORTRAIT, question, "--detector", "gt=scenes.json", "--reasoner", "rules", "--json")
    assert json.loads(again.out) == result


@pytest.mark.slow
def test_any_word_can_be_asked_about():
    scene = vqa.Pipeline("photo").detect(PORTRAIT)
    recognise = vqa.Registry().detector("photo").recognise
    there, absent = recognise(scene, "name", ["admiral", "platypus"]).max(axis=0)
    assert there > 10 * absent
    assert vqa.ask(scene, "Is there a flag or a platypus?", reasoner="rules").value == "yes"
    unknown = vqa.ask(scene, "Is there a platypus?", reasoner="rules")
    assert (unknown.value, unknown.guess) == (None, "no")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rules", "hybrid"])
def test_the_rules_for_answers_hold_on_real_photographs(gqa_root, name):
    pipeline, rng = vqa.Pipeline("photo"), random.Random(0)
    reasoner = vqa.Registry().reasoner(name).load(vqa.LoadOptions(vocabulary=pipeline.vocabulary))
    asked = {"2341341.jpg": ["bus", "car", "man", "zebra"], "2345261.jpg": ["skateboard", "shirt", "man", "zebra"]}
    for image, nouns in [*asked.items()][: 2 if name == "rules" else 1]:
        scene = pipeline.detect(file := gqa_root / "images" / image)

        def ask(texts, scene=scene, file=file):
            return reasoner.answer([scene] * len(texts), [vqa.Question(text, str(file)) for text in texts])

        texts = questions_on(nouns if name == "rules" else nouns[:2], rng)
        assert assert_follows_the_scene(ask, scene, pipeline.vocabulary, texts, name == "hybrid") > len(texts) / 3
        assert assert_consistent(ask, nouns if name == "rules" else nouns[::3], rng)[-1] != "zebra"
        assert (scene.objects[0].name, scene.properties["location"]) == (
            "bus" if "bus" in nouns else "man",
            ("outdoors",),
        )


@pytest.mark.slow
def test_the_contract_and_later_uses_offline():
    check_detector("photo")
    code = f"""import socket, neuro_sym_vqa as vqa
def refuse(*arguments): raise SystemExit("it went online")
socket.socket.connect = socket.getaddrinfo = refuse
print(len(vqa.Pipeline("photo").detect(vqa.open_picture({str(PORTRAIT)!r}).resize((300, 2))).objects))"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) > 0


@pytest.mark.slow
def test_an_mmdetection_model_can_give_the_boxes(tmp_path):
    import nsvqa_mmdet

    (tmp_path / "photo.yaml").write_text(f"boxes: mmdet={Path(nsvqa_mmdet.__file__).with_name('weights.safetensors')}")
    boxes = {
        tuple(map(round, thing.box))
        for thing in vqa.Pipeline(f"photo={tmp_path / 'photo.yaml'}").detect(RENDER).objects
    }
    expected = [thing.box for thing in vqa.Pipeline("mmdet").detect(RENDER).objects]
    assert all(any(box == pytest.approx(other, abs=1) for other in boxes) for box in expected)


@pytest.mark.slow
def test_the_model_reads_a_picture_once_and_answers_as_it_would_each_question_alone():
    model = vqa.Registry().reasoner("vlm").load(vqa.LoadOptions(source=SMALL))
    texts = [
        "Is there a flag?",
        "Is there a large dog in the middle of this <image>?",
        "What is on the head of the person?",
    ]
    questions, passes = [vqa.Question(text, str(PORTRAIT)) for text in texts], []
    model.model._model.model.vision_model.register_forward_hook(lambda *_: passes.append(1))
    together = [answer.value for answer in model.answer([], questions)]
    assert together == [model.answer([], [question])[0].value for question in questions]
    assert (together[:2], len(passes)) == (["Yes.", "No."], 1)
    assert "Cannot read" in model.answer([], [vqa.Question("What?", "absent.png")])[0].reason


@pytest.mark.slow
def test_hybrid_says_which_part_answered():
    pipeline = vqa.Pipeline("photo", f"hybrid=vlm:{SMALL}")
    asked = ["Is there a person?", "Is the person smiling?", "Why so serious, pray tell?"]
    assert [pipeline.ask(PORTRAIT, text).via for text in asked] == ["rules", "rules and vlm", "vlm"]


@pytest.mark.slow
def test_blip_answers_as_transformers_runs_it():
    model = vqa.Registry().reasoner("vlm").load(vqa.LoadOptions(source="Salesforce/blip-vqa-base"))
    texts = ["Is there a dog?", "What is on the head of the person in the middle?", "Which flag is it?"]
    blip = model.model
    answers = model.answer([], [vqa.Question(text, str(PORTRAIT)) for text in texts])
    for text, answer in zip(texts, answers, strict=True):
        inputs = blip._processor(images=vqa.open_picture(PORTRAIT), text=text, return_tensors="pt").to(
            blip._model.dtype
        )
        tokens = blip._model.generate(**inputs.to(blip._model.device), max_new_tokens=6)[0]
        assert answer.value == blip._tokenizer.decode(tokens, skip_special_tokens=True)
