"""Training on other data than CLEVR, adding words to trained weights, and the optimiser Muon."""

from random import Random

import pytest
import torch

from neuro_sym_vqa import (
    Box,
    Dataset,
    Question,
    SceneGraph,
    SceneObject,
    evaluate,
    train,
    write_questions,
    write_scenes,
)
from neuro_sym_vqa.models.checkpoints import read_header, read_tensors
from neuro_sym_vqa.nn import Muon
from scenery import TINY

HELD = ("coffee mug", "tennis racket", "cell phone")


def holding_dataset(root, count, seed, text="What is the young man holding?", answer=None):
    """Only the relation tells the answer: every scene has the same objects, anywhere."""
    rng = Random(seed)
    scenes, questions = [], []
    for number in range(count):
        things = [
            SceneObject(name=n, box=Box(rng.random() * 400, rng.random() * 250, 40, 40)) for n in ("young man", *HELD)
        ]
        held = rng.randrange(3)
        scenes.append(SceneGraph.from_objects(f"{number}.png", things, links=[(0, "holding", 1 + held)]))
        questions.append(Question(text, f"{number}.png", answer=answer or HELD[held]))
    write_scenes(root / "scenes.json", scenes)
    write_questions(root / "questions.json", questions)
    return Dataset(root)


@pytest.mark.parametrize("name", ["rn", "rrn"])
@pytest.mark.slow
def test_a_network_reads_typed_relations(tmp_path, name):
    overrides = ["training.steps=300", "training.batch_size=32", "training.validations=1"]
    train(tmp_path / "run", reasoner=name, data=[holding_dataset(tmp_path / "a", 200, 0)], overrides=overrides)
    assert evaluate(holding_dataset(tmp_path / "b", 50, 1), reasoner=f"{name}={tmp_path / 'run'}").accuracy >= 0.95


@pytest.mark.parametrize("name", ["rn", "prior"])
def test_training_from_weights_adds_words_and_answers(tmp_path, name):
    train(tmp_path / "first", reasoner=name, data=[holding_dataset(tmp_path / "a", 20, 0)], overrides=TINY)
    more = holding_dataset(tmp_path / "b", 20, 0, "When is the young man?", "today")
    overrides = [*TINY, "training.steps=40", "training.learning_rate=0.02"]
    train(tmp_path / "second", reasoner=f"{name}={tmp_path / 'first'}", data=[more], overrides=overrides)
    first, second = (read_header(tmp_path / run, name) for run in ("first", "second"))
    assert (second["words"], second["answers"]) == ([*first["words"], "when"], [*first["answers"], "today"])
    assert evaluate(more, reasoner=f"{name}={tmp_path / 'second'}").accuracy == 1
    assert read_tensors(tmp_path / "first").keys() == read_tensors(tmp_path / "second").keys()


def test_our_muon_steps_as_torchs_does():
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Linear(48, 32, bias=False) for _ in range(2))
    start = ours.weight.detach().clone()
    theirs.load_state_dict(ours.state_dict())
    reference = torch.optim.Muon(theirs.parameters(), lr=0.01, weight_decay=0.1, adjust_lr_fn="match_rms_adamw")
    optimizer = Muon.of(ours, 0.01, 0.1)
    for gradient in torch.randn(4, 32, 48):
        ours.weight.grad, theirs.weight.grad = gradient.clone(), gradient.clone()
        optimizer.step()
        reference.step()
    assert (ours.weight - theirs.weight).norm() < 0.05 * (theirs.weight - start).norm()  # theirs is in bfloat16
