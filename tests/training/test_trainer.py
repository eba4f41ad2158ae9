"""The training loop: learning, a run's files, resuming, several processes and bad configs."""

import json
import os
import platform
import signal
import subprocess
import time

import pytest
import torch

from neuro_sym_vqa import Dataset, NsvqaError, evaluate, train
from neuro_sym_vqa.models.checkpoints import read_header, read_tensors
from scenery import COMMAND, TINY, TWO_PROCESSES, sets


def weights(run):
    return {name: tensor for name, tensor in read_tensors(run / "last.safetensors").items() if "/" not in name}


def log_of(run):
    return [json.loads(line) for line in (run / "log.jsonl").read_text().splitlines()]


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    torch.set_num_threads(1)


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("rn", None),
        pytest.param("rn", "rn_paper", marks=pytest.mark.slow),
        pytest.param("rrn", None, marks=pytest.mark.slow),
    ],
)
def test_a_small_set_is_learnt_to_100_percent(tmp_path, name, config):
    data = Dataset.sample()
    overrides = ["training.steps=200", "training.batch_size=24", "training.validations=1", "training.decay=0.5"]
    if config:
        overrides += ["model.pair_widths=[48,48]", "model.decoder_widths=[64]", "model.word_width=16"]
        overrides += ["model.sum_scale=0.05", "training.learning_rate=0.005", "training.steps=400"]
    train(tmp_path / "run", reasoner=name, data=[data], config=config, overrides=overrides, limit=40)
    result = evaluate(data, reasoner=f"{name}={tmp_path / 'run'}", limit=40)
    right = [sum(result.correct[:20]), sum(result.correct[20:])]
    assert max(right) == 20
    assert min(right) < 20  # the other scene was set aside


def test_a_run_leaves_its_records_and_is_not_overwritten(nsvqa, tmp_path):
    nsvqa("train", "--reasoner", "rn", *sets(*TINY))
    run = tmp_path / "runs/rn"
    names = {"best.safetensors", "last.safetensors", "log.jsonl", "config.yaml", "curves.png", "events"}
    assert {path.name for path in run.iterdir()} == names
    assert [entry["step"] for entry in log_of(run)] == [3, 6]
    assert len(log_of(run)[0]["by_type"]) == 5
    assert "already in use" in nsvqa("train", "--reasoner", "rn", status=1).err
    assert "already finished" in nsvqa("train", "--reasoner", "rn", "--resume").err
    assert "other data" in nsvqa("train", "--reasoner", "rn", "--resume", "--limit", 50, status=1).err
    assert "checkpoint of 'rn', not of 'rrn'" in nsvqa("evaluate", "--reasoner", f"rrn={run}", status=1).err
    nsvqa("train", "--reasoner", "rn", "--config", run / "config.yaml", "--out", "again")
    assert all(torch.equal(tensor, weights(run)[name]) for name, tensor in weights(tmp_path / "again").items())


def test_ctrl_c_is_not_lost_while_the_curves_are_drawn(tmp_path, monkeypatch):
    class InterruptsWhenFreed:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("neuro_sym_vqa.training.curves.draw_curves", lambda *_: InterruptsWhenFreed())
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path, reasoner="rn", overrides=[*TINY, "training.steps=4", "training.validations=2"])
    finally:
        signal.signal(signal.SIGINT, handler)
    assert read_header(tmp_path / "last.safetensors", "rn")["state"]["step"] == 2


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.slow
def test_a_resumed_run_ends_on_the_same_weights(tmp_path, stop):
    overrides = [*TINY, "training.steps=90", "training.validations=3", "model.dropout=0.1"]
    train(tmp_path / "whole", reasoner="rn", overrides=overrides)
    broken = tmp_path / "broken"
    # A shell's background jobs ignore SIGINT, and children inherit that.
    with subprocess.Popen(
        [*COMMAND, "train", "--reasoner", "rn", "--out", broken, *sets(*overrides)],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not ((broken / "log.jsonl").exists() and log_of(broken)):
            time.sleep(0.02)
        os.kill(process.pid, stop)
    assert 0 < read_header(broken / "last.safetensors", "rn")["state"]["step"] < 90
    train(broken, reasoner="rn", resume=True)
    assert all(torch.equal(tensor, weights(broken)[name]) for name, tensor in weights(tmp_path / "whole").items())
    assert [entry["step"] for entry in log_of(broken)] == [30, 60, 90]


@pytest.mark.slow
def test_two_processes_match_one(tmp_path, monkeypatch):
    monkeypatch.setenv("ATEN_CPU_CAPABILITY", "avx2" if platform.machine() == "x86_64" else "default")  # no bfloat16
    for name, start in (("one", COMMAND), ("two", TWO_PROCESSES)):
        subprocess.run([*start, "train", "--reasoner", "rn", "--out", tmp_path / name, *sets(*TINY)], check=True)
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), atol=3e-4, rtol=0)


def test_nan_stops_and_keeps_the_last_good_checkpoint(tmp_path):
    with pytest.raises(NsvqaError, match="loss became NaN"):
        train(tmp_path / "run", reasoner="rn", overrides=[*TINY, "training.learning_rate=1e30"])
    assert all(tensor.isfinite().all() for tensor in weights(tmp_path / "run").values())


def test_max_minutes_takes_the_place_of_steps(tmp_path):
    train(tmp_path / "run", reasoner="rn", overrides=[*TINY, "training.steps=1000000000"], max_minutes=0.01)
    assert read_header(tmp_path / "run/last.safetensors", "rn")["state"]["done"] == 1


def test_training_can_start_from_weights(tmp_path):
    train(tmp_path / "a", reasoner="rn", overrides=[*TINY, "model.slots=3", "training.validations=1"])
    train(tmp_path / "b", reasoner=f"rn={tmp_path / 'a'}", overrides=[*TINY, "training.learning_rate=0"])
    torch.testing.assert_close(weights(tmp_path / "b"), weights(tmp_path / "a"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("training: {stpes: 3}", "Did you mean 'steps'"),
        ("model: {positions: polar}", "polar"),
        ("training: {batch_size: -1}", "batch_size"),
        ("reasoner: rrn", "is for 'rrn'"),
    ],
)
def test_a_bad_config_leaves_no_run(nsvqa, tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    assert message in nsvqa("train", "--reasoner", "rn", "--config", "c.yaml", status=1).err
    assert not (tmp_path / "runs").exists()


def test_set_changes_the_model_of_the_weights_to_start_from(tmp_path):
    train(tmp_path / "first", reasoner="rn", overrides=[*TINY, "model.slots=3"])
    start = {"reasoner": f"rn={tmp_path / 'first'}"}
    train(tmp_path / "second", **start, overrides=[*TINY, "model.dropout=0.25"])
    model = read_header(tmp_path / "second", "rn")["config"]["model"]
    assert (model["slots"], model["dropout"]) == (3, 0.25)
    with pytest.raises(NsvqaError, match="does not fit this network"):
        train(tmp_path / "third", **start, overrides=[*TINY, "model.slots=5"])


def test_a_run_records_its_limit(tmp_path):
    train(tmp_path / "first", reasoner="prior", overrides=TINY, limit=120)
    train(tmp_path / "first", reasoner="prior", resume=True)
    config = tmp_path / "first/config.yaml"
    config.write_text(config.read_text().replace("version: 1", 'version: "1"'))
    train(tmp_path / "again", reasoner="prior", config=config)
    first, again = (read_header(tmp_path / run, "prior") for run in ("first", "again"))
    assert (again["config"]["limit"], again["data"]) == (120, first["data"])
