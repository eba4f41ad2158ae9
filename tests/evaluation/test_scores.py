"""Confidence intervals and detection metrics, against values worked out by hand."""

from dataclasses import replace

import pytest

from neuro_sym_vqa import CLEVR
from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.detection import DetectionScores, coco_map
from neuro_sym_vqa.evaluation.object_matches import Matching
from scenery import SCENE, THINGS, scene_of, thing


def test_wilson_interval():
    assert Score(100, 90).interval == pytest.approx((0.8256, 0.9448), abs=1e-4)
    assert Score(10, 10).interval == pytest.approx((0.7225, 1), abs=1e-4)


def test_partial_credit_is_not_rounded_for_the_interval():
    for score in (Score(5, 3.6), Score(5, 4.3)):
        # By Wilson's definition, each bound is 1.96 of its own standard errors from the score.
        distances = [(bound - score.accuracy) / (bound * (1 - bound) / 5) ** 0.5 for bound in score.interval]
        assert distances == pytest.approx([-1.96, 1.96], abs=1e-3)
    assert (Score(5, 0).interval[0], Score(5, 5).interval[1]) == (0, 1)


def test_detection_scores():
    false_objects = [thing("small gray metal sphere", 2.5, 2.5), thing("small gray metal sphere", -2, -3)]
    scores = DetectionScores()
    scores.add(Matching(SCENE, scene_of(replace(THINGS[0], color="blue"), *THINGS[2:], *false_objects)))
    scores.add(Matching(SCENE, scene_of(*THINGS[::-1])))
    metrics = scores.to_dict()
    assert (metrics["precision"], metrics["recall"], metrics["exact_scenes"]) == (8 / 11, 8 / 10, 0.5)
    assert metrics["attribute_accuracy"] == {"size": 1, "color": 8 / 9, "material": 1, "shape": 1}


def test_coco_map():
    assert coco_map([(SCENE, SCENE)], CLEVR) == pytest.approx(1)
    assert coco_map([(SCENE, scene_of(*THINGS[1:]))], CLEVR) == pytest.approx(0.8)
    assert coco_map([(SCENE, scene_of())], CLEVR) == 0
