"""The loss that takes a whole batch at once agrees with inference, and trains."""

import pytest
import torch
from mmengine import Config

from neuro_sym_vqa import CLEVR, Dataset, NsvqaError, train
from neuro_sym_vqa.models.checkpoints import load_weights, read_header
from nsvqa_mmdet.class_table import ClassTable
from nsvqa_mmdet.examples import Examples, stack_examples
from nsvqa_mmdet.install import import_mmdet
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY
from nsvqa_mmdet.sampler import Draw
from nsvqa_mmdet.sources import BUNDLED

import_mmdet()

from nsvqa_mmdet.batched_loss import BatchedLoss  # noqa: E402
from nsvqa_mmdet.model_builder import build_model  # noqa: E402

SAMPLE = Dataset.sample()


@pytest.fixture(scope="module")
def loss():
    model = build_model(read_header(BUNDLED, "mmdet")["config"]["model"], CLEVR)
    load_weights(model, BUNDLED, without=(f"{PATCH_CLASSIFIER_KEY}.",))
    return BatchedLoss(model).eval()


@pytest.fixture
def examples(monkeypatch):
    torch.manual_seed(0)
    monkeypatch.setattr("nsvqa_mmdet.examples.DEGRADED_FRACTION", 0)
    pairs = [(path, SAMPLE.scenes[name]) for name, path in SAMPLE.images.items()]
    dataset = Examples(pairs, ClassTable(CLEVR), Config({"image_scale": (480, 480), "crop_size": None}))
    return [dataset[Draw(i, str(i))] for i in range(3)]


def test_the_model_sees_the_pixels_that_inference_shows_it(loss, examples):
    example = examples[0]
    theirs = loss.detector.data_preprocessor({"inputs": [example["pixels"].permute(2, 0, 1)]})["inputs"]
    torch.testing.assert_close(loss._normalise(stack_examples([example])["pixels"]), theirs)


@torch.no_grad()
def test_a_trained_detector_has_a_low_loss_only_on_the_true_objects(loss, examples):
    batch = stack_examples(examples)
    true = loss(**batch)
    assert true["loss_cls"] < 0.5
    assert loss(**batch | {"labels": batch["labels"].where(batch["labels"] < 0, 95 - batch["labels"])})["loss_cls"] > 5
    moved = loss(**batch | {"boxes": batch["boxes"] + 7 * (batch["labels"] >= 0)[..., None]})
    assert all(moved[name] > 2 * true[name] for name in ("loss_rpn_cls", "loss_rpn_bbox", "loss_bbox"))


@pytest.mark.parametrize("emptied", [1, 3])
def test_pictures_without_objects_give_finite_gradients(loss, examples, emptied):
    for example in examples[:emptied]:
        example.update(boxes=example["boxes"][:0], labels=example["labels"][:0])
    total = sum(loss(**stack_examples(examples)).values())
    weights = [weight for weight in loss.parameters() if weight.requires_grad]
    assert all(gradient.isfinite().all() for gradient in torch.autograd.grad(total, weights))


def test_a_run_trains_with_it(tmp_path):
    quick = ["backbone_from=null", "steps=2", "batched_loss=true", "image_scale=[192,192]", "crop_size=[96,64]"]
    train(tmp_path / "run", detector="mmdet", data=[SAMPLE], overrides=quick)
    assert read_header(tmp_path / "run/last.safetensors", "mmdet")["state"]["step"] == 2


def test_another_kind_of_model_is_refused():
    with pytest.raises(NsvqaError, match="batched_loss=false"):
        BatchedLoss(torch.nn.Linear(1, 1))
