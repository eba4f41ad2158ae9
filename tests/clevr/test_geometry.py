"""CLEVR's camera: projecting solids, locating them from boxes, and correcting the yaw."""

from dataclasses import replace

import numpy as np
import pytest

from neuro_sym_vqa import Dataset, NsvqaError, SceneGraph, generate_scenes, locate
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.relations import CLEVR_MARGIN, relate
from nsvqa_clevr.camera import Camera
from nsvqa_clevr.camera_yaw import correct_yaw
from nsvqa_clevr.solids import project_box
from scenery import SCENE, scene_of, thing


def located(box, source, size=(480, 320)):
    values = dict(zip(("size", "color", "material", "shape"), source.attributes, strict=True))
    return locate(box, **values, image_size=size)


def test_relations_follow_the_ground_directions():
    assert SCENE.relations["left"][2] == (0, 1)
    assert SCENE.relations["behind"][2] == (0, 3, 4)


def test_fit_recovers_a_moved_camera():
    camera = Camera((7.9, -6.2, 5.0))
    projected = camera.project([solid.position for solid in SCENE.objects])
    objects = [replace(solid, pixel=(x, y), depth=d) for solid, (x, y, d) in zip(SCENE.objects, projected, strict=True)]
    assert Camera.fit(SceneGraph.from_objects("a.png", objects)).position == pytest.approx(camera.position, abs=0.01)


@pytest.mark.parametrize("right", [0, 4.6, -4.6])
def test_a_box_gives_back_the_centre_even_when_the_edge_cuts_it(right):
    ball = thing("large red metal sphere", right, 1.5)
    box = project_box(Camera(), ball)
    assert right == 0 or abs(box.centre[0] - ball.pixel[0]) > 8
    assert located(box, ball).position == pytest.approx(ball.position, abs=0.03)


def test_relations_from_boxes_alone_are_the_true_ones():
    for scene in generate_scenes(40, image_size=(320, 240)):
        located_objects = [
            located(box, solid, (320, 240)) for box, solid in zip(boxes_of(scene), scene.objects, strict=True)
        ]
        assert SceneGraph.from_objects("a.png", located_objects).relations == scene.relations


def test_a_camera_far_to_one_side_is_made_up_for():
    camera = Camera((7.95, -6.05, 5.3))
    places = [(0, 3.6), (-0.42, -3.6), (0.45, -2.4), (0.9, 2.4), (1.35, -1.2)]
    scene = scene_of(*(thing("small red metal sphere", right, front) for right, front in places))
    located_objects = [located(project_box(camera, ball), ball) for ball in scene.objects]
    assert SceneGraph.from_objects("a.png", located_objects).relations != scene.relations
    assert SceneGraph.from_objects("a.png", correct_yaw(located_objects)).relations == scene.relations


@pytest.mark.parametrize("places", [[], [(2, 2)], [(-2, -2), (2, 2)], [(0, 0), (0, 0)]])
def test_objects_that_say_nothing_of_the_camera_stay_where_they_are(places):
    objects = [thing("small red metal cube", right, front) for right, front in places]
    for before, after in zip(objects, correct_yaw(objects), strict=True):
        assert after.position == pytest.approx(before.position)


def test_too_many_objects_are_refused():
    with pytest.raises(NsvqaError, match="1,001 objects; the limit is 1,000"):
        SceneGraph.from_objects("a.png", [SCENE.objects[0]] * 1001)


def test_official_scenes_reproject_and_relate(clevr):
    for scene in list(Dataset(clevr, "val").scenes.values())[:100]:
        positions = [solid.position for solid in scene.objects]
        assert (
            np.abs(Camera.fit(scene).project(positions)[:, :2] - [solid.pixel for solid in scene.objects]).max() < 0.8
        )
        assert relate(positions, CLEVR_MARGIN) == scene.relations
