"""Queries about photographs are worked out over columns, and words that no object can have go by the whole picture."""

import random
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from neuro_sym_vqa.collection.query_runner import QueryRunner

NAMES, COLORS = ("cup", "table", "dog"), ("red", "blue")
WORDS = vqa.Vocabulary(names=NAMES, color=COLORS).for_photographs().extended([], ["on"])


def random_scene(number):
    rng = random.Random(number)

    def thing():
        (name, other), (color, rival) = rng.sample(NAMES, 2), rng.sample(COLORS, 2)
        box = rng.randrange(300), rng.randrange(200), rng.randrange(20, 150), rng.randrange(20, 100)
        probabilities = {"name": {name: 0.8, other: 0.2}, "color": {color: 0.7, rival: 0.3}}
        return vqa.SceneObject(
            name=name, color=color, box=box, score=rng.choice([0.3, 0.9]), probabilities=probabilities
        )

    links = [(i, "on", j, rng.choice([0.2, 0.8])) for i in range(6) for j in range(i) if rng.random() < 0.5]
    scene = vqa.SceneGraph.from_objects(f"{number}.png", [thing() for _ in range(6)], links=links)
    location, other = rng.sample(["indoors", "outdoors"], 2)
    whole = {"properties": {"location": location}, "probabilities": {"location": {location: 0.75, other: 0.25}}}
    return replace(scene, relations={"on": scene.relations["on"]}, embedded_by="m", embedding=(number / 20,), **whole)


def recognise(scene, kind, words):
    """Stand in for an image-text model. A picture fits "a sunset" as its embedding says, and no other text."""
    if kind == "picture":
        return [[scene.embedding[0] * (word == "a sunset") for word in words]]
    return [[0.0] * len(words)] * len(scene.objects)


@pytest.fixture
def album(tmp_path):
    """A collection of 16 photographs with random, uncertain scenes."""
    (tmp_path / "album").mkdir()
    for number in range(16):
        Image.new("RGB", (480, 320), (number, 0, 0)).save(tmp_path / f"album/{number}.png")
    detector = SimpleNamespace(detect=lambda files: [random_scene(int(file.stem)) for file in files], vocabulary=WORDS)
    registry = vqa.Registry()
    registry.detectors["camera"] = vqa.DetectorPlugin("camera", "", lambda options: detector, recognise=recognise)
    return vqa.Collection(tmp_path / "album", "camera", index=tmp_path / "index", registry=registry)


@pytest.mark.parametrize(
    "query",
    [
        "a red cup",
        "a cup on a table",
        "a dog under a cup",
        "a blue cup above a table",
        "a dog behind a table",
        "Is it indoors?",
    ],
)
def test_colours_relations_and_the_setting_open_no_scene(album, query, monkeypatch):
    rules = vqa.Pipeline(None, "rules", vocabulary=WORDS)
    monkeypatch.setattr(QueryRunner, "answer_scene", lambda *_: pytest.fail("a scene was opened"))
    found = album.find(query, top=16)
    assert 0 < found["holds"].sum() < 16
    for image, probability, holds in zip(found["image"], found["probability"], found["holds"], strict=True):
        alone = rules.ask(random_scene(int(image.rpartition("/")[2][:-4])), found.attrs["program"])
        assert (alone.value == "yes", alone.confidence) == (
            holds,
            pytest.approx(probability if holds else 1 - probability),
        )


def test_a_word_that_no_object_can_have_goes_by_the_whole_picture_and_says_so(album):
    found = album.find("a sunset")
    assert [image.rpartition("/")[2] for image in found["image"]] == [f"{number}.png" for number in range(15, 9, -1)]
    assert "whole picture" in found.attrs["note"] and found.attrs["program"] is None
    assert album.find("xyzzy").empty and len(album.find("xyzzy", top=3)) == 3


def test_the_whole_picture_is_never_asked_for_a_negation(album):
    found = album.find("no sunset")
    assert found.attrs["program"] == 'not any(objects("sunset"))'
    for text in ("a sunset excluding dogs", "dog-free sunset"):
        with suppress(vqa.NsvqaError):  # It may be refused.
            assert album.find(text).attrs["program"]


def test_results_that_are_guesses_are_said_to_be(album, caplog):
    album.find("a wet dog", top=3)
    assert "of these results are guesses" in caplog.text
