"""The command `nsvqa reproduce`."""

import json
import shutil

import pytest
import yaml

from neuro_sym_vqa import train
from neuro_sym_vqa.models.config import load_config
from neuro_sym_vqa.storage.files import read_yaml, shipped_config
from nsvqa_paper.experiments import PARTS
from scenery import TINY, sets

QUICK = [*TINY, "model.pair_widths=[8]", "training.validations=1"]


def model_of(run):
    return yaml.safe_load((run / "config.yaml").read_text())["model"]


@pytest.mark.slow
def test_it_runs_each_part_and_picks_up_where_it_left_off(nsvqa, tmp_path):
    options, out = ["reproduce", *sets(*QUICK)], tmp_path / "runs/paper"
    first = nsvqa(*options)
    assert first.out.count("buckets of 20") == 3
    assert "No --pictures" in first.err
    assert {path.stem for path in out.glob("*.png")} == {"table", "network", "additions", "future"}
    assert "| one-hot | 89.8 |" in (out / "table.md").read_text()
    assert model_of(out / "one-hot-seed0").items() >= {"slots": 0, "pointers": 0, "positions": "one_hot"}.items()
    shutil.rmtree(out / "ground-plane-seed0")
    assert nsvqa(*options, "--part", "table").err.count("already finished") == 7
    assert json.loads((out / "ground-plane-seed0/log.jsonl").read_text())["step"] == 6
    assert "started with other options" in nsvqa("reproduce", status=1).err
    assert "Pass --pictures" in nsvqa(*options, "--part", "pixels", status=1).err


@pytest.mark.slow
def test_rows_side_by_side_end_as_they_do_one_by_one(nsvqa, tmp_path):
    for jobs in (1, 2):
        nsvqa("reproduce", *sets(*QUICK), "--part", "network", "--seeds", 2, "--jobs", jobs, "--out", jobs)
    alone, together = (
        [json.loads(log.read_text())["loss"] for log in sorted(tmp_path.glob(f"{jobs}/network/*/log.jsonl"))]
        for jobs in (1, 2)
    )
    assert together == pytest.approx(alone, rel=1e-4)
    assert alone[0] != alone[1]


@pytest.mark.slow
def test_a_folder_of_the_first_release_goes_on_with_its_network(nsvqa, tmp_path):
    record = json.dumps({"minutes": 0.001, "config": None, "overrides": QUICK, "data": [], "version": 1})
    overrides = [*QUICK, "model.positions=one_hot"]
    train(tmp_path / "old/one-hot-seed0", reasoner="rn", overrides=overrides, max_minutes=0.001)
    (tmp_path / "old/budget.json").write_text(record)
    outcome = nsvqa("reproduce", "--out", "old", "--max-minutes", 0.001, *sets(*QUICK))
    assert outcome.err.count("already finished") == 1
    assert model_of(tmp_path / "old/enumeration-seed0")["slots"] == 8
    assert (tmp_path / "old/budget.json").read_text() == record


@pytest.mark.parametrize("machine", ["cpu", "gpu"])
def test_every_reasoners_row_has_a_valid_config(machine):
    for part in PARTS.values():
        recipe = part.recipes[machine]
        for row in (row for row in part.rows if row.plugin != "mmdet"):
            default = read_yaml(shipped_config(f"{row.plugin.replace('_paper', '_paper_cpu')}.yaml"))
            overrides = [*recipe.overrides, *row.overrides]
            assert load_config(row.plugin, default | {"reasoner": row.plugin}, recipe.config, overrides).model


def test_each_row_has_a_folder_of_its_own_name():
    assert [row.folder for row in PARTS["pixels"].rows[1:3]] == ["cnn-lstm", "cnn-lstm-attention"]
    assert all(len({row.folder for row in part.rows}) == len(part.rows) for part in PARTS.values())
