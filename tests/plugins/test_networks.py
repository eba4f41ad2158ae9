"""The networks `rn` and `rrn`: their invariances, their variants and their bundled weights."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
import torch

from neuro_sym_vqa import CLEVR, Dataset, Question, SceneGraph, evaluate
from neuro_sym_vqa.models.batches import Batcher
from neuro_sym_vqa.models.config import load_config
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.models.object_features import ObjectFeatures
from neuro_sym_vqa.storage.files import read_yaml, shipped_config
from neuro_sym_vqa.training.optimizers import build_optimizer
from neuro_sym_vqa.training.update_steps import CudaGraphStepper, Stepper
from nsvqa_rn.network import RelationNetwork
from nsvqa_rrn.network import RecurrentNetwork
from scenery import CHECKOUT, SCENE, THINGS, scene_of

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")

QUESTIONS = sorted(Dataset.sample().questions[:150], key=lambda question: len(question.text.split()))
CODEBOOK = Codebook(CLEVR, merge_synonyms=True)
CODEBOOK.encode([(SCENE, QUESTIONS)], learn=True)

VARIANTS = [
    ("rn", None),
    ("rn", "rn_paper"),
    ("rn", None, "model.positions=one_hot"),
    ("rn", None, "model.positions=enumeration", "model.aggregation=mean"),
    ("rrn", None),
    ("rrn", None, "model.halt_at=0.07"),
    ("rrn", None, "model.ponder_cost=0.01", "model.memory_slots=3"),
]


def build(name, config, *overrides):
    torch.manual_seed(0)
    settings = load_config(name, read_yaml(shipped_config(f"{name}.yaml")), config, overrides).model
    return (RelationNetwork if name == "rn" else RecurrentNetwork)(settings, CODEBOOK).eval()


def batch_of(scene, questions, device="cpu"):
    data = CODEBOOK.encode([(scene, questions)])
    return Batcher(data, torch.device(device)).batch(np.argsort(data.lengths, kind="stable"))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@torch.no_grad()
def test_logits_do_not_depend_on_object_order_or_the_rest_of_the_batch(variant):
    network = build(*variant)
    together = network(batch_of(SCENE, QUESTIONS))
    torch.testing.assert_close(network(batch_of(scene_of(*THINGS[::-1]), QUESTIONS)), together, atol=1e-4, rtol=0)
    torch.testing.assert_close(network(batch_of(SCENE, QUESTIONS[:1]))[0], together[0], atol=1e-4, rtol=0)
    assert not torch.allclose(network(batch_of(scene_of(*THINGS[1:]), QUESTIONS)), together, atol=1e-3)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.parametrize("count", [0, 1, 30])
def test_odd_scenes_and_unknown_words_give_finite_logits(variant, count):
    batch = batch_of(scene_of(*(THINGS * 6)[:count]), [Question("Is the zorp blicket?")])
    assert build(*variant)(batch).isfinite().all()


def test_the_fast_path_is_the_papers_network():
    fast = build("rn", "rn_paper").double()
    plain = runpy.run_path(CHECKOUT / "benchmarks/plain_rn.py")["PlainRelationNetwork"](fast)
    features = fast.features
    fast.features = plain.features = lambda batch: features(batch).double()
    fast.features.attribute_width = features.attribute_width
    batch = batch_of(SCENE, QUESTIONS[::2])
    results = []
    for network in (fast, plain):
        logits = network(batch)
        loss = torch.nn.functional.cross_entropy(logits, batch.answers)
        results.append((logits, torch.autograd.grad(loss, list(fast.parameters()))))
    torch.testing.assert_close(*results)
    assert [tuple(layer.weight.shape) for layer in plain.g] == [(512, 2 * 55 + 128)] + [(512, 512)] * 3


@pytest.mark.parametrize(
    ("positions", "bucket", "width"),
    [("one_hot", 20, 800), ("buckets", 15, 32 + 22), ("buckets", 20, 24 + 16), ("buckets", 30, 16 + 11)],
)
def test_position_encodings_have_the_papers_sizes(positions, bucket, width):
    encoded = ObjectFeatures(CLEVR, positions, bucket)(batch_of(SCENE, QUESTIONS[:1]))
    assert encoded.shape == (1, 5, 15 + width)
    assert (encoded.sum(dim=-1) == 6).all()


def test_a_larger_picture_gives_the_same_buckets():
    doubled = [replace(obj, pixel=(2 * obj.pixel[0], 2 * obj.pixel[1])) for obj in THINGS]
    larger = SceneGraph.from_objects("a.png", doubled, (960, 640))
    features = ObjectFeatures(CLEVR, "buckets")
    assert torch.equal(features(batch_of(larger, QUESTIONS[:1])), features(batch_of(SCENE, QUESTIONS[:1])))


@torch.no_grad()
def test_halting_stops_early_only_when_sure():
    full, never, early = (build("rrn", None, f"model.halt_at={value}") for value in ("null", 1.0, 0.001))
    batch = batch_of(SCENE, QUESTIONS)
    torch.testing.assert_close(never(batch), full(batch))
    early(batch)
    assert (never.rounds_run, early.rounds_run) == (4 * len(QUESTIONS), len(QUESTIONS))


def test_adaptive_computation_matches_in_training_and_inference_and_its_cost_cuts_rounds():
    network = build("rrn", None, "model.ponder_cost=1")
    batch = batch_of(SCENE, QUESTIONS)
    optimizer = torch.optim.Adam(network.halt.parameters(), 0.005)
    rounds = []
    for _ in range(25):
        logits, cost = network.train()(batch)
        network.rounds_run = 0
        torch.testing.assert_close(network.eval()(batch), logits)
        rounds.append(network.rounds_run / len(QUESTIONS))
        assert rounds[-1] <= cost <= rounds[-1] + 1
        optimizer.zero_grad()
        cost.backward()
        optimizer.step()
    assert rounds[0] == 4
    assert rounds[-1] < 3


def test_memory_carries_one_objects_state_to_another():
    memory = build("rrn", None, "model.memory_slots=3").memory
    states = torch.randn(1, 2, 64, requires_grad=True)
    torch.nn.init.eye_(memory.out.weight)
    read, _ = memory(states, torch.zeros(1, 3, 64))
    assert torch.autograd.grad(read[0, 0].sum(), states)[0][0, 1].abs().sum() > 0.01


def test_the_curriculum_starts_with_small_scenes_and_ends_with_all():
    batcher = Batcher(CODEBOOK.encode([(scene_of(*THINGS[:2]), QUESTIONS), (SCENE, QUESTIONS)]), torch.device("cpu"))

    def small_scenes_drawn(size_progress):
        return sum(batcher.sample_rows(1, 0, step, 1, size_progress)[0] < len(QUESTIONS) for step in range(200))

    assert small_scenes_drawn(0) > 190
    assert 80 < small_scenes_drawn(1) < 120


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("rn", 0.995, 1), ("rrn", 0.995, 1), ("rn_paper", 0.94, 1), ("lstm", 0.35, 0.6), ("prior", 0.3, 0.5)],
)
def test_bundled_weights_on_official_questions(clevr, name, low, high):
    assert low <= evaluate(Dataset(clevr, "val"), reasoner=name, limit=1000).accuracy <= high


def test_the_bundled_rrn_composes(clevr):
    if not (file := clevr / "extra/closure.json").exists():
        pytest.skip("there are no CLOSURE questions")
    assert evaluate(Dataset(clevr, questions=file), reasoner="rrn").accuracy >= 0.95


@needs_gpu
@pytest.mark.parametrize("name", ["rn", "rrn"])
def test_cuda_agrees_with_the_cpu(name):
    cpu, cuda = (evaluate(Dataset.sample(), reasoner=name, device=device).answers for device in ("cpu", "cuda"))
    assert [a.confidence for a in cuda] == pytest.approx([a.confidence for a in cpu], abs=0.05)


@needs_gpu
@pytest.mark.parametrize("name", ["rn", "rrn"])
def test_replayed_steps_on_cuda_learn_what_plain_ones_do(name):
    training = load_config(name, read_yaml(shipped_config(f"{name}.yaml")), None, []).training
    scenes = [SCENE, scene_of(*THINGS[1:]), scene_of(*THINGS[::-1]), scene_of(*THINGS[:-1])]
    batches = [batch_of(scene, QUESTIONS[k % 3 :: 3], "cuda") for k, scene in enumerate(scenes * 3)]
    changes = []
    for kind in (Stepper, CudaGraphStepper):
        network = build(name, None).train().cuda()
        start = torch.nn.utils.parameters_to_vector(network.parameters()).detach()
        steps = kind(network, build_optimizer(network, training), 1.0)
        for k, batch in enumerate(batches):
            steps.set_learning_rate(1e-4 * (k + 1))
            steps.take(batch)
        changes.append(torch.nn.utils.parameters_to_vector(network.parameters()).detach() - start)
    assert (changes[1] - changes[0]).norm() < 0.1 * changes[0].norm()
