from dataclasses import replace

import numpy as np
import pytest

from neuro_sym_vqa import Dataset, NsvqaError, SceneGraph, generate_scenes, locate
from neuro_sym_vqa.scene.camera import Camera
from neuro_sym_vqa.scene.relations import CLEVR_MARGIN, relate
from neuro_sym_vqa.scene.solids import project_box, true_boxes
from scenery import SCENE, thing


def located(box, source, size=(480, 320)):
    values = dict(zip(("size", "color", "material", "shape"), source.attributes, strict=True))
    return locate(box, **values, image_size=size)


def test_relations_follow_the_ground_directions():
    assert SCENE.relations["left"][2] == (0, 1)
    assert SCENE.relations["behind"][2] == (0, 3, 4)


def test_fit_recovers_a_moved_camera():
    camera = Camera((7.9, -6.2, 5.0))
    seen = camera.project([o.position for o in SCENE.objects])
    objects = [replace(o, pixel=(x, y), depth=d) for o, (x, y, d) in zip(SCENE.objects, seen, strict=True)]
    assert Camera.fit(SceneGraph.from_objects("a.png", objects)).position == pytest.approx(camera.position, abs=0.01)


@pytest.mark.parametrize("right", [0, 4.6, -4.6])
def test_a_box_gives_back_the_centre_even_when_the_edge_cuts_it(right):
    ball = thing("large red metal sphere", right, 1.5)
    box = project_box(Camera(), ball)
    assert right == 0 or abs(box.centre[0] - ball.pixel[0]) > 8
    assert located(box, ball).position == pytest.approx(ball.position, abs=0.03)


def test_relations_from_boxes_alone_are_the_true_ones():
    for scene in generate_scenes(40, image_size=(320, 240)):
        found = [located(box, o, (320, 240)) for box, o in zip(true_boxes(scene), scene.objects, strict=True)]
        assert SceneGraph.from_objects("a.png", found).relations == scene.relations


def test_too_many_objects_are_refused():
    with pytest.raises(NsvqaError, match="101 objects; the limit is 100"):
        SceneGraph.from_objects("a.png", [SCENE.objects[0]] * 101)


def test_official_scenes_reproject_and_relate(clevr):
    for scene in list(Dataset(clevr, "val").scenes.values())[:100]:
        positions = [o.position for o in scene.objects]
        assert np.abs(Camera.fit(scene).project(positions)[:, :2] - [o.pixel for o in scene.objects]).max() < 0.8
        assert relate(positions, CLEVR_MARGIN) == scene.relations
