"""What is assumed of other people's models."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from matplotlib import cbook
from PIL import Image, ImageDraw

import neuro_sym_vqa as vqa
from neuro_sym_vqa.models import pretrained
from neuro_sym_vqa.models.pretrained import load_pretrained
from nsvqa_mmdet.studio_check import is_studio
from nsvqa_photo import box_detectors, settings, siglip_encoder, text_embeddings
from nsvqa_photo.knowledge import load_knowledge
from nsvqa_photo.regions import BOX, ImageFeatures, Region

PORTRAIT = Path(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
RENDER = next(iter(vqa.Dataset.sample().images.values()))


def use_offline_hub(monkeypatch, folder, asked=None):
    """Make the hub unreachable, with a cache that holds `folder`. Each revision asked for is added to `asked`."""

    def snapshot(name, revision=None, local_files_only=False, **_):
        if asked is not None:
            asked.append(revision)
        if not local_files_only:
            raise ConnectionError
        return folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot)


def test_a_default_model_is_loaded_at_its_revision(monkeypatch, tmp_path):
    use_offline_hub(monkeypatch, tmp_path, asked := [])
    pretrained.load_pretrained("facebook/detr-resnet-50", str)
    assert [len(revision) for revision in asked] == [40]


def test_running_out_of_memory_is_no_failed_download(monkeypatch, tmp_path):
    def load(folder):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    use_offline_hub(monkeypatch, tmp_path)
    with pytest.raises(vqa.NsvqaError, match="Cannot load some/model: CUDA out of memory"):
        pretrained.load_pretrained("some/model", load)


def test_cached_detections_go_by_revision_and_precision(monkeypatch, tmp_path):
    (tmp_path / "photo.yaml").write_text("boxes: some/model")
    keys = set()
    for revision, capability in (("a1", "AVX2"), ("b2", "AVX2"), ("b2", "AVX512")):
        use_offline_hub(monkeypatch, tmp_path / revision)
        monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda value=capability: value)
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
        keys.add(settings.fingerprint(vqa.LoadOptions(source=tmp_path / "photo.yaml", device="cpu")))
    assert len(keys) == 3


def test_a_box_model_saved_in_half_precision(monkeypatch, tmp_path):
    from transformers import YolosConfig, YolosForObjectDetection, YolosImageProcessor

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    YolosForObjectDetection(YolosConfig(**sizes, num_detection_tokens=3)).half().save_pretrained(tmp_path)
    YolosImageProcessor().save_pretrained(tmp_path)
    monkeypatch.setattr("nsvqa_transformers.models.has_bfloat16", lambda device: False)
    model = box_detectors.HuggingFaceDetector(str(tmp_path), "cpu")
    assert len(model.find(vqa.open_picture(RENDER))) == 3
    assert model._model_and_processor[0].dtype == torch.float32


def test_another_models_classes_and_scores_are_its_own(monkeypatch, tmp_path):
    from transformers import YolosConfig

    YolosConfig(id2label={0: "forklift", 1: "Pallet"}).save_pretrained(tmp_path / "model")
    (tmp_path / "photo.yaml").write_text("boxes: model\nthreshold: 0.3")
    detector = vqa.Registry().detector("photo").load(vqa.LoadOptions(source=tmp_path / "photo.yaml"))
    boxes = [Region((0.3 * i, 0, 0.3 * i + 0.2, 1), BOX, score, "forklift") for i, score in enumerate([0.35, 0.25])]
    image_features = ImageFeatures(boxes, np.full((2, 768), 0.03), np.zeros((2, 12)), np.full(768, 0.03), (90, 90))
    scene = detector.build_scene(RENDER, image_features)
    rules = vqa.Pipeline(None, "rules", vocabulary=detector.vocabulary)
    asked = "How many forklifts are there?", "Is there a pallet?", "Is there a person?"
    assert [rules.ask(scene, text).value for text in asked] == ["1", "no", None]


@pytest.mark.slow
def test_owls_boxes_and_scores_are_those_that_transformers_gives():
    nouns, picture = ["hat", "flag", "banana"], vqa.open_picture(PORTRAIT)
    owl = box_detectors.ZeroShotModel(settings.ZERO_SHOT_DETECTOR, "cpu", nouns, np.ones(3), None)
    best, (model, processor) = owl.find(picture)[0], owl._model_and_processor
    with torch.inference_mode():
        output = model(**processor(images=picture, text=[[f"a photo of a {n}" for n in nouns]], return_tensors="pt"))
    (result,) = processor.post_process_grounded_object_detection(output, threshold=0, target_sizes=[(1, 1)])
    index = result["scores"].argmax()
    assert best.logits.argmax() == result["labels"][index]
    assert (best.score, *best.corners) == pytest.approx(
        (result["scores"][index].item(), *result["boxes"][index].clamp(0, 1).tolist()), abs=0.04
    )
    bundled = load_knowledge().tables["zero_shot_texts"][[load_knowledge().noun_indices[noun] for noun in nouns]]
    assert owl.texts == pytest.approx(bundled, abs=0.002)


def test_words_are_read_on_the_device_that_was_named(monkeypatch):
    used = []

    def make_encoder(model, device):
        used.append(device)
        return SimpleNamespace(encode_texts=lambda texts: torch.ones(len(texts), 768).numpy())

    monkeypatch.setattr(siglip_encoder, "SiglipEncoder", make_encoder)
    monkeypatch.setattr(text_embeddings, "_load_encoder", text_embeddings._load_encoder.__wrapped__)
    monkeypatch.setattr(text_embeddings, "remember", lambda *entry: None)
    thing = vqa.SceneObject(
        name="cup", box=(0, 0, 9, 9), score=0.9, probabilities={"name": {"cup": 0.5}}, embedding=[0.03] * 768
    )
    scene = vqa.SceneGraph(
        image="a", objects=(thing,), relations={}, detector="photo", embedded_by=settings.EMBEDDING_MODEL
    )
    text_embeddings.embed_texts.cache_clear()
    vqa.Pipeline("photo", device="cpu").ask(scene, "Is there a quokka?")
    text_embeddings.embed_texts.cache_clear()
    assert set(used) == {"cpu"}


@pytest.mark.slow
def test_a_chat_template_that_opens_with_bos_gets_only_that_one():
    model = vqa.Registry().reasoner("vlm").load(vqa.LoadOptions(source="HuggingFaceTB/SmolVLM-256M-Instruct")).model
    tokenizer = model._tokenizer
    tokenizer.add_bos_token = True  # as Gemma's has
    try:
        tokens = model._encode_prefix([PORTRAIT]).tokens[0].tolist()
    finally:
        tokenizer.add_bos_token = False
    assert tokens.count(tokenizer.bos_token_id) == 1


def test_a_figure_on_gray_snow_is_not_the_studio():
    picture = Image.linear_gradient("L").resize((640, 480)).point(lambda level: 195 + level // 30).convert("RGB")
    pen = ImageDraw.Draw(picture)
    pen.line([(280, 400), (320, 280), (360, 400), (320, 280), (320, 160), (240, 230)], "navy", 14)
    assert not is_studio(picture)


def test_real_snow_is_not_the_studio(gqa_root):
    assert not is_studio(vqa.open_picture(gqa_root / "images/n352479.jpg"))


@pytest.mark.parametrize("names", [("a.png", "b.jpg"), ("b.png", "a.jpg")])
def test_each_picture_of_a_folder_gets_its_own_detector(nsvqa, monkeypatch, tmp_path, names):
    def detect(self, images):
        return [vqa.SceneGraph.from_objects(i.name, [vqa.SceneObject(name="hat", box=(0, 0, 9, 9))]) for i in images]

    monkeypatch.setenv("NSVQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("nsvqa_photo.detector.PhotoDetector.detect", detect)
    (tmp_path / "mixed").mkdir()
    for name, picture in zip(names, (RENDER, PORTRAIT), strict=True):
        shutil.copy(picture, tmp_path / "mixed" / name)
    scenes = json.loads(nsvqa("detect", "mixed", "--out", "scenes.json", "--json").out)["scenes"]
    assert {s["image_filename"]: s["detector"] for s in scenes} == dict(zip(names, ("mmdet", "photo"), strict=True))
    cubes = sum(thing.shape == "cube" for thing in vqa.Dataset.sample().scenes[RENDER.name].objects)
    asked = f"mixed/{names[0]}", "How many cubes are there?", "--detector", "gt=scenes.json"
    assert nsvqa("ask", *asked).out == f"{cubes}\n"


@pytest.mark.slow
def test_a_detector_alone_gives_the_boxes_that_transformers_does():
    from transformers import pipeline

    name = settings.CLASS_DETECTOR
    theirs = load_pretrained(name, lambda folder: pipeline("object-detection", folder))(vqa.open_picture(PORTRAIT))
    scene = vqa.Pipeline(f"transformers={name},threshold=0.9").detect(PORTRAIT).without_faint_objects()
    sure = [detection for detection in theirs if detection["score"] >= 0.9]
    assert [thing.name for thing in scene.objects] == [detection["label"] for detection in sure] and sure
    for thing, detection in zip(scene.objects, sure, strict=True):
        assert thing.box.corners == pytest.approx([*detection["box"].values()], abs=8)
