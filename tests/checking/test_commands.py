"""`check`, `compare --rules` and `calibrate`, on a drawn site."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import neuro_sym_vqa as vqa
from scenery import CHECKOUT
from sites import predicted, random_pictures, worker, write, yolo_site

RULE = "every person wears a helmet"
TRUE = {"good": worker(10), "bare": worker(10) + worker(100, helmet=False), "empty": []}


@pytest.fixture
def site(tmp_path):
    return yolo_site(tmp_path / "site", train={"other": worker(10, helmet=False)}, valid=TRUE)


def json_lines(outcome):
    return [*map(json.loads, outcome.out.splitlines())]


def test_every_output_has_the_failure(nsvqa, site):
    outputs = "--csv", "v.csv", "--junit", "j.xml", "--report", "r.html", "--draw", "drawn", "--export", "bad"
    write(Path("rules.yaml"), f"rules:\n  =<b>helmets: {RULE}")
    records = json_lines(nsvqa("check", site, "--rules", "rules.yaml", "--json", *outputs, status=1))
    assert [
        (Path(record["image"]).stem, record["holds"], record["probability"], record["objects"]) for record in records
    ] == [
        ("bare", False, 0, [{"name": "person", "bbox": [100, 20, 30, 70]}]),
        ("empty", True, 1, []),
        ("good", True, 1, []),
    ]
    rows = [*csv.DictReader(Path("v.csv").read_text().splitlines())]
    assert [(row["rule"], row["verdict"]) for row in rows[:2]] == [("'=<b>helmets", "fails"), ("'=<b>helmets", "holds")]
    (suite,) = ElementTree.parse("j.xml").getroot()
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("3", "1", "0")
    page = Path("r.html").read_text()
    assert (page.count("<img"), "<b>" in page, [path.name for path in Path("drawn").iterdir()]) == (
        1,
        False,
        ["bare.jpg"],
    )
    exported = vqa.Dataset("bad")
    assert [*exported.images] == ["bare.png"]
    assert exported.scenes["bare.png"].objects == vqa.Dataset(site).scenes["bare.png"].objects


def test_the_status_is_zero_only_if_every_rule_holds_everywhere(nsvqa, site):
    assert "Holds" in nsvqa("check", site, "every person wears a vest", "at most two people").out
    nsvqa("check", site / "valid/images/good.png", RULE, "--data", site)
    assert "things match" in nsvqa("check", site, "the vest is on a person", status=1).out
    (site / "valid/images/empty.png").write_bytes(b"cut")
    assert json_lines(nsvqa("check", site, "at most two people", "--json", status=1))[1]["holds"] is None


def test_predictions_are_checked_and_not_the_labels(nsvqa, site):
    predicted(Path("run"), {"good": worker(10, helmet=False)})
    records = json_lines(nsvqa("check", site, RULE, "--detector", "predictions=run", "--json", status=1))
    assert [record["holds"] for record in records] == [True, True, False]
    refused = nsvqa("check", site, RULE, "--detector", "predictions=run", "--split", "train", status=1)
    assert "nothing for any of these pictures" in refused.err
    assert ",names=FILE" in nsvqa("check", site / "valid/images", RULE, "--detector", "predictions=run", status=1).err


def test_a_class_that_only_the_labels_have_is_refused(nsvqa, site):
    predicted(Path("run"), {"good": worker(10, vest=False)}), write(Path("run/classes.txt"), "helmet\nperson")
    outcome = nsvqa("check", site, "no vests", "--detector", "predictions=run", status=1)
    assert ("would never change" in outcome.err, outcome.out) == (True, "")


def test_nothing_is_drawn_or_written_over_the_source(nsvqa, site):
    before = {file: file.read_bytes() for file in site.rglob("*.*")}
    for option, place in (("--draw", "valid/images"), ("--export", "valid"), ("--junit", "valid/labels/good.txt")):
        assert not nsvqa("check", site, RULE, option, site / place, "--overwrite", status=1).out
    assert before == {file: file.read_bytes() for file in site.rglob("*.*")}


def test_each_picture_is_checked_against_its_own_text(nsvqa, site):
    write(Path("t.csv"), "image,prompt\ngood.png,a person and no vest\nbare.png,two people\nbare.png,wibble wobble\n")
    records = json_lines(nsvqa("check", site, "--texts", "t.csv", "--json", status=1))
    assert [(record["holds"], [part["holds"] for part in record["clauses"]]) for record in records] == [
        (False, [True, False]),
        (True, [True]),
        (None, []),
    ]
    assert "not understood" in records[2]["reason"]


def test_find_exports_the_true_boxes_of_what_a_detector_found(nsvqa, site):
    predicted(Path("run"), {"good": worker(10, helmet=False)})
    nsvqa("find", site, "a person without a helmet", "--detector", "predictions=run", "--export", "out")
    assert {name: len(scene.objects) for name, scene in vqa.Dataset("out").scenes.items()} == {"good.png": 3}


def test_compare_blames_the_object_that_changed_the_verdict(nsvqa, tmp_path):
    truth = {name: worker(10, helmet=name != "miss") for name in ("alarm", "miss", "right", "stranger")} | TRUE
    detected = truth | {"alarm": worker(10, False, False), "miss": worker(10), "stranger": worker(10) + worker(99)[:1]}
    site, rules = yolo_site(tmp_path / "site", valid=truth), write(Path("r.yaml"), f"rules: {{helmets: {RULE}}}")
    predicted(Path("run"), {name: boxes for name, boxes in detected.items() if boxes}, 0.95)
    command = "compare", "--data", site, "--rules", rules, "--detector", "gt", "vs", "predictions=run"
    result = json.loads(nsvqa(*command, "--json", "--report", "r.html", "--csv", "r.csv", "--markdown", "r.md").out)
    counts = [result["rules"][0][key] for key in ("failures", "found", "false_alarms", "missed_failures", "recall")]
    assert counts == [2, 1, 2, 1, 0.5]
    causes = [
        (Path(finding["image"]).stem, finding["kind"], *((c["cause"], c["name"]) for c in finding["causes"]))
        for finding in result["findings"]
    ]
    assert causes == [
        ("alarm", "false alarm", ("missed object", "helmet")),
        ("miss", "missed failure", ("false object", "helmet")),
        ("miss", "label to look at", ("false object", "helmet")),
        ("stranger", "false alarm", ("false object", "person")),
        ("stranger", "label to look at", ("false object", "person")),
    ]
    assert Path("r.html").read_text().count("<img") == 5 and "Labels to look at" in nsvqa(*command).out


def test_calibration_finds_the_threshold_between_right_and_wrong_boxes(nsvqa, tmp_path):
    truth = random_pictures(30, 0)
    site, ghost = yolo_site(tmp_path / "site", valid=truth), ("person", 0, 0, 8, 8, 0.7)
    scores = {"helmet": 0.2, "person": 0.9, "vest": 0.6}
    predicted(Path("run"), {name: [*((*box, scores[box[0]]) for box in boxes), ghost] for name, boxes in truth.items()})
    nsvqa("calibrate", "--data", site, "--detector", "predictions=run", "--out", "c.yaml")
    data = vqa.Dataset(site)
    detect = vqa.Pipeline("predictions=run,calibration=c.yaml", data=data).detect
    for name, true in data.scenes.items():
        scene = detect(data.images[name])
        assert {(o.name, o.box) for o in scene.without_faint_objects().objects} == {
            (o.name, o.box) for o in true.objects
        }
        assert min(scene.objects[i].score for i in scene.evident()) > 0.8 and min(o.score for o in scene.objects) < 0.35


def test_files_of_version_1_open(nsvqa, site):
    predicted(Path("run"), {"good": worker(10)}, 0.3)
    stored = CHECKOUT / "tests/formats"
    detector = f"predictions=run,calibration={stored / 'calibration-1.yaml'}"
    records = json_lines(
        nsvqa("check", site, "--rules", stored / "rules-1.yaml", "--detector", detector, "--json", status=1)
    )
    assert [(record["rule"], record["holds"]) for record in records[-3:]] == [
        ("helmets", False),
        ("loading", False),
        ("size", True),
    ]
