"""Sampled scenes follow CLEVR's placement rules."""

import itertools
import math

import pytest

from neuro_sym_vqa import NsvqaError, generate_scenes
from neuro_sym_vqa.scene.relations import FRONT, RIGHT, offset_along
from nsvqa_clevr.camera import Camera
from nsvqa_clevr.visibility import visible_pixels


def visibility(scene):
    """Return, for each object, its visible pixels and the pixels that it would have alone."""
    camera = Camera.fit(scene)
    return [
        (
            visible_pixels(camera, thing, [other for other in scene.objects if other is not thing]),
            visible_pixels(camera, thing, []),
        )
        for thing in scene.objects
    ]


@pytest.mark.parametrize("crowded", [False, True])
def test_placement_rules(crowded):
    scenes = list(generate_scenes(60, crowded=crowded))
    assert {len(scene.objects) for scene in scenes} == set(range(3, 11))
    for scene in scenes:
        assert min(visible for visible, _ in visibility(scene)) >= 200
        for a, b in itertools.combinations([thing.position for thing in scene.objects], 2):
            assert max(map(abs, a[:2] + b[:2])) <= 3
            assert math.dist(a[:2], b[:2]) - a[2] - b[2] >= 0.25
            assert all(abs(offset_along(a, way) - offset_along(b, way)) >= 0.4 for way in (RIGHT, FRONT))


def test_crowded_scenes_hide_more():
    def hidden(crowded):
        return sum(
            visible < 0.6 * whole
            for scene in generate_scenes(40, crowded=crowded)
            for visible, whole in visibility(scene)
        )

    assert hidden(True) > 1.5 * hidden(False)


def test_seed_and_split_decide_the_scenes():
    def objects(count, **options):
        return [scene.objects for scene in generate_scenes(count, **options)][:3]

    assert objects(3) == objects(5)
    assert objects(3) != objects(3, seed=1)
    assert objects(3) != objects(3, split="val")


@pytest.mark.parametrize(("condition", "shape"), [("A", "cube"), ("B", "cylinder")])
def test_cogent(condition, shape):
    things = [thing for scene in generate_scenes(60, cogent=condition) for thing in scene.objects]
    assert {thing.color for thing in things if thing.shape == shape} == {"gray", "blue", "brown", "yellow"}
    assert len({thing.color for thing in things if thing.shape == "sphere"}) == 8


@pytest.mark.parametrize("count", [0, 12])
def test_the_ends_of_the_range(count):
    assert len(next(generate_scenes(1, min_objects=count, max_objects=count)).objects) == count
    with pytest.raises(NsvqaError, match="Object counts"):
        generate_scenes(1, min_objects=count, max_objects=13)
