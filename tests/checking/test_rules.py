"""Rules that are parsed once and checked on scenes from arrays."""

import random

import numpy as np
import pytest
import torch
from matplotlib.path import Path as Polygon
from supervision import Detections

import neuro_sym_vqa as vqa
from sites import CLASSES, SIZE, worker, write


def scene_of(boxes, scores=None, **options):
    return vqa.scene_from_boxes([box[1:] for box in boxes], [box[0] for box in boxes], scores, size=SIZE, **options)


def verdict_on(text, boxes, *scores):
    return vqa.Rules(text, CLASSES).check(scene_of(boxes, scores or None))[0]


def test_a_failure_names_its_part_and_its_objects():
    verdict = verdict_on("Every person must wear a helmet and a vest", worker(0) + worker(50, vest=False))
    assert (verdict.holds, bool(verdict), verdict.probability) == (False, False, 0)
    assert [(thing.name, thing.box.x) for thing in verdict.objects] == [("person", 50)]
    assert ["vest" in part and "helmet" not in part for part in verdict.failed] == [True]
    assert [thing.box.x for thing in verdict_on("at most one person", worker(0) + worker(50)).objects] == [0, 50]


def test_the_probability_is_that_of_holding():
    faint, confident = (
        verdict_on("every person wears a helmet", worker(0, vest=False), 1, score) for score in (0.3, 0.8)
    )
    assert (faint.holds, confident.holds) == (False, True)
    assert (faint.probability, confident.probability) == pytest.approx((0.3, 0.8), abs=0.01)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("The person wears a helmet", "2 things match"),
        ("People wear helmets", "two ways"),
        ("no women", "does not say"),
    ],
)
def test_what_the_boxes_cannot_tell_is_unknown(text, why):
    verdict = verdict_on(text, worker(0) + worker(50, helmet=False))
    assert (verdict.holds, verdict.probability, verdict.objects, why in verdict.reason) == (None, None, (), True)


@pytest.mark.parametrize("text", ["no person is near a truck", 'not any(objects("dog"))', "every dog wears a vest"])
def test_a_noun_that_cannot_be_found_is_refused(text):
    with pytest.raises(vqa.NsvqaError, match="would never change"):
        vqa.Rules(text, CLASSES)


def test_verdicts_are_the_answers_of_ask_and_agree_with_their_parts():
    texts = [
        "every person wears a helmet and a vest",
        "two people and no helmet",
        "a helmet above a vest",
        "no vests or helmets",
    ]
    texts += ["a person left of a vest", "more people than helmets"]
    rng, rules, vocabulary = random.Random(0), vqa.Rules(texts, CLASSES), vqa.Vocabulary(names=tuple(CLASSES))
    ask, outcomes = vqa.Pipeline(None, "rules", vocabulary=vocabulary).ask, set()
    for _ in range(40):
        boxes = [box for x in rng.sample(range(0, 170, 20), rng.randrange(4)) for box in worker(x)]
        scene = scene_of(boxes, [rng.random() for _ in boxes])
        for rule, verdict in zip(rules.rules, rules.check(scene), strict=True):
            assert (
                verdict.holds
                == (ask(scene, rule.program).value == "yes")
                == all(clause.holds for clause in verdict.clauses)
            )
            outcomes.add((rule.name, verdict.holds))
    assert len(outcomes) == 2 * len(texts)


ZONES = """
zones: {pit: [[0, 0], [1, 0], [1, 1], [0.5, 0.3], [0, 1]], Safe Area: [[150, 80], [200, 80], [200, 100], [150, 100]]}
definitions: {a in b: 'iou(a, b) > 0.99 and a != b', x is tiny: x.area < 300}
rules:
  - a person in the pit
  - nothing is in the pit
  - the pit contains a person
  - every object is in a zone
  - 'count(objects()) == 1 and any(objects("zone"))'
  - the pit is empty
  - every zone is empty
  - no tiny helmet is in a person
"""


def test_a_zone_goes_by_its_polygon_and_the_bottom_centre(tmp_path):
    rules, rng = vqa.Rules(write(tmp_path / "r.yaml", ZONES), CLASSES), random.Random(0)
    pit = Polygon(np.array([[0, 0], [1, 0], [1, 1], [0.5, 0.3], [0, 1]]) * SIZE)
    for x, y in ((rng.uniform(5, 195), rng.uniform(25, 99)) for _ in range(40)):
        inside, is_safe = pit.contains_point((x, y)), x > 150 and y > 80
        holds = [verdict.holds for verdict in rules.check(scene_of([("person", x - 5, y - 20, x + 5, y)]))]
        assert holds == [inside, not inside, inside, inside or is_safe, True, not inside, not (inside or is_safe), True]


def test_who_stands_on_the_pictures_edge_is_in_a_zone_that_ends_there(tmp_path):
    rules = vqa.Rules(
        write(
            tmp_path / "r.yaml", "rules: [a person in the gate]\nzones: {gate: [[0, 0.5], [1, 0.5], [1, 1], [0, 1]]}"
        ),
        CLASSES,
    )
    assert rules.check(scene_of([("person", 10, 10, 40, 100)]))[0].holds


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("version: 2\nrules: [a person]", "newer format"),
        ("rule: [a person]", "Did you mean 'rules'"),
        ("rules: {a: {rule: a person, second: 3}}", "Did you mean 'seconds'"),
        ("rules: {a: {rule: a person, seconds: soon}}", "must be a number"),
        ("rules: {a: }", "has no text"),
        ("rules: [{name: a, rule: a vest}, {a: a person}]", "Two rules"),
        ("rules: {n: 'How many people are there?'}", "The rule 'n': That gives"),
        ("zones: {pit: [[0, 0], [1, 1]]}", "3 to 1,000 corners"),
        ("zones: {pit: [[0, 0], [1, 1], [2, 2]]}", "one line"),
        ("zones: {safety vest: [[0, 0], [1, 1], [1, 0]]}", "taken for an object"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, why):
    with pytest.raises(vqa.NsvqaError, match=why):
        vqa.Rules(write(tmp_path / "r.yaml", text), CLASSES)


def test_a_file_from_a_word_processor(tmp_path):
    text = (
        "rules: [{rule: a\xa0person in the\xa0pit, seconds: '3'}]\nzones: {pit: [['0', 0], [1, 0], [1, '1'], [0, 1]]}"
    )
    rules = vqa.Rules(write(tmp_path / "r.yaml", text), CLASSES)
    assert rules.check(scene_of(worker(0))) and rules.rules[0].seconds == 3


def test_a_slip_in_the_loop_does_not_pass():
    rules, bare = vqa.Rules("every person wears a helmet", dict(enumerate(CLASSES))), worker(0, False, False)
    assert not rules.check(scene_of(bare, np.float32([0.7]), threshold=0.7)) and rules.check(scene_of(worker(0)))
    for boxes, threshold in (([("1", 0, 0, 9, 9)], 0.5), (bare, 50), (bare, {"persn": 0.3}), (bare, {1: 0.3})):
        with pytest.raises(vqa.NsvqaError):
            rules.check(scene_of(boxes, [0.4], threshold=threshold))


def test_arrays_tensors_and_detections_give_one_scene():
    corners, names, scores = np.array([[1, 2, 11, 22.0]]), np.array(["Hard-Hat"]), np.array([0.25])
    detections = Detections(corners, confidence=scores, data={"class_name": names})
    given = (corners, names, scores), (torch.tensor(corners), ["Hard-Hat"], torch.tensor(scores)), (detections,)
    for arguments in given:
        scene = vqa.scene_from_boxes(*arguments, size=SIZE, threshold={"hard hat": 0.2})
        assert [(o.name, o.box, o.score) for o in scene.objects] == [("hard hat", (1, 2, 10, 20), 0.25)]
        assert scene.evident() == [0]
    assert vqa.scene_from_boxes(Detections.empty(), size=SIZE).objects == ()


def test_a_threshold_for_the_singular_of_a_class_is_not_ignored():
    detections = [[0, 0, 30, 20]], ["helmets"], [0.4]
    with pytest.raises(vqa.NsvqaError, match="for 'helmet', but the class is called 'helmets'"):
        vqa.scene_from_boxes(*detections, size=SIZE, threshold={"helmet": 0.3})
    assert vqa.scene_from_boxes(*detections, size=SIZE, threshold={"helmet": 0.9, "helmets": 0.3}).evident() == [0]
    assert vqa.scene_from_boxes(*detections, size=SIZE, threshold={"vest": 0.3}).evident() == []


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (([[50, 50, 10, 10]], ["a"]), "ends before"),
        (([[0, 0, 9, 9]], [3]), "as text"),
        (([[0, 0, 9, 9]], ["a"], [87]), "0 to 1"),
    ],
)
def test_arrays_of_another_kind_are_refused(arguments, why):
    with pytest.raises(vqa.NsvqaError, match=why):
        vqa.scene_from_boxes(*arguments, size=SIZE)
