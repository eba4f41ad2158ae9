"""Rendering scenes with Blender."""

import json
from dataclasses import replace

import pytest

from neuro_sym_vqa import open_picture, write_scenes
from nsvqa_clevr.camera import Camera
from nsvqa_clevr.renderer.blender import find_blender
from nsvqa_clevr.visibility import visible_pixels
from scenery import THINGS, need, scene_of, thing

SIZE = (120, 80)


def shrink(scene):
    """Return the scene in a picture a quarter as wide, with no object rotated."""
    objects = [replace(solid, pixel=(solid.pixel[0] / 4, solid.pixel[1] / 4), rotation=0.0) for solid in scene.objects]
    return replace(scene, objects=tuple(objects), image_size=SIZE)


def test_blender_renders_rejects_and_resumes(nsvqa, tmp_path):
    need(find_blender(), "Blender")
    hidden = scene_of(thing("large red metal cube", 0, 1), thing("small blue rubber sphere", 0, -0.3), image="b.png")
    scenes = [shrink(scene_of(*THINGS[:3])), shrink(hidden), replace(shrink(scene_of(*THINGS[:3])), image="c.png")]
    write_scenes(tmp_path / "scenes/CLEVR_val_scenes.json", scenes)

    assert "Rejected b.png" in nsvqa("generate", "images", "--data", ".", "--limit", 2).err
    picture = open_picture(tmp_path / "images/val/a.png")
    red, green, blue = picture.getpixel(tuple(map(round, scenes[0].objects[1].pixel)))
    assert picture.size == SIZE
    assert blue > green > red
    logged = json.loads((tmp_path / "images/CLEVR_val_visibility.jsonl").read_text().splitlines()[0])
    things = scenes[0].objects
    cast = [
        visible_pixels(Camera(image_size=SIZE), solid, [other for other in things if other is not solid])
        for solid in things
    ]
    assert logged["visible_pixels"] == pytest.approx(cast, rel=0.15, abs=10)

    before = (tmp_path / "images/val/a.png").stat().st_mtime_ns
    assert "Rendered 1 pictures" in nsvqa("generate", "images", "--data", ".").err
    assert sorted(path.name for path in (tmp_path / "images/val").iterdir()) == ["a.png", "c.png"]
    assert (tmp_path / "images/val/a.png").stat().st_mtime_ns == before

    write_scenes(tmp_path / "scenes/CLEVR_val_scenes.json", [replace(scenes[1], image="a.png")])
    assert "shows an earlier scene" in nsvqa("generate", "images", "--data", ".", status=1).err


def test_a_missing_blender_is_explained(nsvqa, sample, monkeypatch):
    monkeypatch.setenv("NSVQA_BLENDER", "no-such-blender")
    assert "not a program" in nsvqa("generate", "images", "--data", sample, "--out", "new", status=1).err
