"""The baselines that read pixels."""

import json

import pytest
from PIL import Image

from neuro_sym_vqa import Dataset, NsvqaError, Pipeline, Question, evaluate, train, write_questions
from scenery import SCENE

SMALL = ["training.batch_size=8", "training.validations=1", "training.steps=60", "model.side=32", "model.dropout=0"]


@pytest.fixture(scope="module")
def solid_colors(tmp_path_factory):
    """One question and no scenes, so that only the pixels can tell the answer."""
    root = tmp_path_factory.mktemp("solid_colors")
    questions = []
    (root / "images/train").mkdir(parents=True)
    for i in range(30):
        name, color = f"{i}.png", ("red", "blue", "yellow")[i % 3]
        Image.new("RGB", (48, 32 + i), color).save(root / "images/train" / name)
        questions.append(Question("What color is the thing?", name, answer=color))
    write_questions(root / "questions/CLEVR_train_questions.json", questions)
    return Dataset(root, "train")


@pytest.mark.parametrize("name", ["cnn_lstm", "cnn_lstm_sa", "rn_pixels"])
@pytest.mark.slow
def test_a_baseline_learns_from_pixels_and_needs_no_detector(name, solid_colors, tmp_path):
    extra = ["model.sum_scale=0.3", "training.learning_rate=0.01"] if name == "rn_pixels" else []
    train(tmp_path / "run", reasoner=name, data=[solid_colors], overrides=SMALL + extra)
    assert json.loads((tmp_path / "run/log.jsonl").read_text())["accuracy"] == 1
    assert evaluate(solid_colors, reasoner=f"{name}={tmp_path / 'run'}").accuracy == 1
    pipeline = Pipeline(reasoner=f"{name}={tmp_path / 'run'}")
    assert pipeline.ask(solid_colors.images["1.png"], "What color is the thing?").value == "blue"
    with pytest.raises(NsvqaError, match="reads the picture"):
        pipeline.ask(SCENE, "What color is the thing?")


def test_what_is_missing_is_named(solid_colors, tmp_path):
    with pytest.raises(NsvqaError, match="pixels needs pictures"):
        train(tmp_path / "run", reasoner="rn_pixels")
    with pytest.raises(NsvqaError, match="holds no resnet50"):
        train(tmp_path / "run", reasoner="cnn_lstm", data=[solid_colors], overrides=["model.backbone=resnet50"])
