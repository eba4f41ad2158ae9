"""The default detector's recipe follows from a user's boxes."""

from random import Random

import pytest
import torch

import neuro_sym_vqa as vqa
from neuro_sym_vqa.toolkit.files import shipped_config
from nsvqa_mmdet.install import import_mmdet


@pytest.fixture(autouse=True)
def mmdet():
    import_mmdet()


def fit_config(sample_objects):
    """Return the default config, fitted to 40 scenes. `sample_objects` returns one scene's names and boxes."""
    from nsvqa_mmdet.fitted_config import fit_to_boxes
    from nsvqa_mmdet.model_builder import read_config

    rng, settings = Random(0), read_config(shipped_config("faster_rcnn_small.py")).to_dict()
    scenes = ([vqa.SceneObject(name=name, box=box) for name, box in sample_objects(rng)] for _ in range(40))
    fit_to_boxes(settings, [(None, vqa.SceneGraph.from_objects("a.png", objects, (800, 600))) for objects in scenes])
    return settings


def test_coins_of_fixed_sizes_are_not_zoomed_and_keep_the_small_network():
    settings = fit_config(lambda rng: [("cent", (10, 10, 40, 40)), ("euro", (100, 10, 50, 50))])
    model = settings["model"]
    assert (settings["zoom"], settings["relight"], model["backbone"]["num_stages"]) == (0, 0, 3)
    assert model["test_cfg"]["rcnn"]["nms"]["iou_threshold"] == 0.5


def test_people_near_and_far_get_zoom_and_depth_and_keep_their_coats():
    def worker(rng):
        height = rng.uniform(60, 580)
        person, coat = (0, 0, height / 3, height), (0, 0.2 * height, height / 3, 0.6 * height)
        return [("person", person), ("coat", coat), ("hat", (0, 0, height / 7, height / 7))]

    settings = fit_config(worker)
    suppression = settings["model"]["test_cfg"]["rcnn"]
    assert settings["zoom"] > 0.3 and settings["model"]["backbone"]["num_stages"] == 4
    assert suppression["nms"]["iou_threshold"] > 0.6 and suppression["same_class_nested"]


def test_boxes_that_truly_lie_in_their_like_are_not_suppressed():
    settings = fit_config(lambda rng: [("box", (0, 0, 200, 200)), ("box", (20, 20, 50, 50))])
    assert "same_class_nested" not in settings["model"]["test_cfg"]["rcnn"]


def test_a_loose_box_around_two_people_takes_neither_with_it():
    from nsvqa_mmdet.heads import find_nested_boxes

    first, both, second, legs, vest = (0, 0, 10, 30), (0, 0, 22, 30), (12, 0, 22, 30), (0, 20, 10, 30), (1, 5, 9, 15)
    boxes, labels = torch.tensor([first, both, second, legs, vest]).float(), torch.tensor([0, 0, 0, 0, 1])
    assert find_nested_boxes(boxes, labels, 0.8).tolist() == [False, True, False, True, False]
