"""In a collection, a picture gets the answer that `ask` with `rules` gives it alone."""

import json
import random
from dataclasses import replace

import pytest

import neuro_sym_vqa as vqa
from scenery import ROOM

NAMES, COLORS = ("cup", "plate", "fork", "man", "woman", "sofa"), ("red", "green", "blue")
FORMS = """Is there a {a}? | Are there no {a}s? | How many {a}s are there? | How many people are there?
Are there exactly two {a}s? | Are there at least two {a}s? | Are there more {a}s than {b}s? | Is there a {c} {a}?
Is there a {a} or a {b}? | Are there both {a}s and {b}s? | Is there a {a} {w} a {b}? | How many {a}s are {w} a {b}?
Is there a {a} on a {b}? | Is the {a} {w} the {b}? | What color is the {a}? | How many {a}s are not {c}?
Is the {a} on the left or on the right? | How many things are there? | Is there a {a} {w} the {c} {b}?
Are there fewer than three {c} things? | Is a man riding a {a}? | Is there a zebra?""".replace("\n", "|").split("|")
WAYS = ("left of", "right of", "above", "below", "behind", "near")


def random_scene(rng, image, probable):
    def thing():
        box = rng.randrange(8) * 90, rng.randrange(5) * 90, 60, 40
        name, other = rng.sample(NAMES, 2)
        color = rng.choice(COLORS)
        if not probable or rng.random() < 0.1:
            return vqa.SceneObject(name=name, color=color, box=box)
        probability = rng.choice([0.5, 0.7, 0.99])
        probabilities = {"name": {name: probability, other: 1 - probability}, "color": {color: probability}}
        return vqa.SceneObject(
            name=name, color=color, box=box, score=rng.choice([0.3, 0.8, 0.99]), probabilities=probabilities
        )

    things = [thing() for _ in range(rng.randint(0, 7))]
    links = [(i, "on", j) for i in range(len(things)) for j in range(i) if rng.random() < 0.3]
    scene = vqa.SceneGraph.from_objects(image, things, (800, 500), links)
    return replace(scene, embedded_by=ROOM.embedded_by or "none") if probable else scene


def assert_same_answers(collection, pipeline, scenes, text):
    """Assert that `ask` and `find` agree with the pipeline on each scene, and return the set of answers."""
    alone = {scene.image: pipeline.ask(scene, text) for scene in scenes}
    try:
        frame = collection.ask(text)
    except vqa.NsvqaError:
        assert not any(answer.value for answer in alone.values()), text
        return set()
    given = {image.rpartition("/")[2]: answer for image, answer in zip(frame["image"], frame["answer"], strict=True)}
    assert given == {image: answer.value for image, answer in alone.items()}, text
    if {"yes", "no"} & {*given.values()}:
        found = collection.find(text)
        images = {image.rpartition("/")[2] for image in found["image"]}
        assert {i for i, a in alone.items() if a.value == "yes"} <= images, text
        assert images <= {i for i, a in alone.items() if "yes" in (a.value, a.guess)}, text
        assert found["probability"].is_monotonic_decreasing
        every = collection.find(text, len(scenes))["probability"].tolist()
        assert collection.find(text, 5)["probability"].tolist() == pytest.approx(every[:5]), text
    return {*given.values()}


@pytest.mark.parametrize("kind", ["complete", "partial", "probable"])
@pytest.mark.slow
def test_on_random_scenes(tmp_path, kind):
    rng, root = random.Random(0), tmp_path / "data"
    scenes = [random_scene(rng, f"{n}.png", kind == "probable") for n in range(40)]
    vqa.write_scenes(root / "scenes/CLEVR_val_scenes.json", scenes, "val")
    words = {"names": NAMES, "color": COLORS, "relations": ["on"], "open": kind != "complete"}
    (root / "vocabulary.yaml").write_text(json.dumps(words))
    data = vqa.Dataset(root)
    collection = vqa.Collection(root, "gt", index=tmp_path / "index")
    seen_answers = set()
    pipeline = vqa.Pipeline("gt", "rules", data=data)
    for form in FORMS * 2:
        (a, b), c, w = rng.sample(NAMES[:3], 2), rng.choice(COLORS), rng.choice(WAYS)
        seen_answers |= assert_same_answers(
            collection, pipeline, data.scenes.values(), form.format(a=a, b=b, c=c, w=w).strip()
        )
    assert seen_answers >= {"yes", "no", "0", "2", "red", "left", None}


def test_on_clevr(tmp_path):
    scenes = [*vqa.generate_scenes(15, seed=4)]
    vqa.write_scenes(tmp_path / "data/scenes/CLEVR_val_scenes.json", scenes, "val")
    collection = vqa.Collection(tmp_path / "data", "gt", index=tmp_path / "index")
    pipeline = vqa.Pipeline(None, "rules")
    texts = [question.text for question in vqa.generate_questions(scenes[:6], vocabulary=vqa.CLEVR)]
    seen_answers = {
        a
        for text in (*texts, "How many red cubes are there?")
        for a in assert_same_answers(collection, pipeline, scenes, text)
    }
    assert seen_answers >= {"yes", "no", "1", None}


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("exactly two people and no sofa", [0]),
        ("two people", [0, 1]),
        ("no people", [2, 3]),
        ("without a cup", [1, 3]),
        ("more cups than people", [2]),
        ("Pictures of a cup left of a plate.", [2]),
        ("a man, a woman and a cup", [0]),
        ("cups but no plates", [0]),
        ("sofa", [1]),
        ("Is there a fork?", []),
    ],
)
def test_descriptions(tmp_path, query, wanted):
    rows = ("man woman cup", "sofa man man", "cup plate cup", "")
    things = (
        [vqa.SceneObject(name=name, box=(99 * i, 0, 50, 50)) for i, name in enumerate(row.split())] for row in rows
    )
    scenes = [vqa.SceneGraph.from_objects(f"{n}.png", objects, (800, 500)) for n, objects in enumerate(things)]
    vqa.write_scenes(tmp_path / "data/scenes/CLEVR_val_scenes.json", scenes, "val")
    (tmp_path / "data/vocabulary.yaml").write_text(json.dumps({"names": NAMES}))
    found = vqa.Collection(tmp_path / "data", "gt", index=tmp_path / "index").find(query)
    assert sorted(int(image[-5]) for image in found["image"]) == wanted


def test_a_scene_whose_samples_are_too_many_to_join_is_not_called_certain(tmp_path, monkeypatch):
    things = [vqa.SceneObject(name=name, box=(99 * i, 0, 50, 50), score=0.7) for i, name in enumerate(NAMES[:3])]
    scene = vqa.SceneGraph.from_objects("0.png", things, (800, 500))
    vqa.write_scenes(tmp_path / "data/scenes/CLEVR_val_scenes.json", [scene], "val")
    (tmp_path / "data/vocabulary.yaml").write_text(json.dumps({"names": NAMES}))
    collection = vqa.Collection(tmp_path / "data", "gt", index=tmp_path / "index")
    query = 'any(any(a.x < b.x for b in objects("plate")) for a in objects("cup"))'
    (whole,) = collection.find(query)["probability"]
    monkeypatch.setattr("neuro_sym_vqa.logic.values.MAX_JOIN", 100)
    (limited,) = collection.find(query)["probability"]
    assert whole < 0.9
    assert limited == pytest.approx(whole, abs=0.15)
