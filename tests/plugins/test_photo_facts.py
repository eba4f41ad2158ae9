"""Answers about photographs follow from the facts, whatever the detector or a model makes of them."""

import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from consistency import COLORS, assert_consistent
from neuro_sym_vqa.presentation.drawing import draw_steps
from neuro_sym_vqa.programs.explaining import explain
from neuro_sym_vqa.scene.probabilities import CLASS
from nsvqa_photo.merging import merged
from nsvqa_photo.regions import Region

NOUNS = ["cup", "table", "dog", "chair", "lamp", "bottle"]
WORDS = vqa.Vocabulary(names=tuple(NOUNS), color=COLORS, open=True)


def random_scene(rng):
    def shares(words):
        odds = [rng.random() ** 8 for _ in words]
        return dict(sorted(zip(words, (own / sum(odds) for own in odds), strict=True), key=lambda entry: -entry[1]))

    def thing():
        chances = {"name": shares(NOUNS), "color": shares(COLORS)}
        name, color = (next(iter(own)) for own in chances.values())
        box = rng.uniform(0, 380), rng.uniform(0, 220), rng.uniform(20, 100), rng.uniform(20, 100)
        return vqa.SceneObject(name=name, color=color, box=box, score=rng.uniform(0.1, 0.99), probabilities=chances)

    things = [thing() for _ in range(6)]
    links = [(i, name, j, rng.random()) for name in ("on", "near") for i in range(6) for j in range(6) if i != j]
    return replace(vqa.SceneGraph.from_objects("a.png", things, links=links), embedded_by="a model", detector="photo")


def hybrid(opinion, asked=None):
    def opinions(image, questions):
        (asked if asked is not None else []).extend(questions)
        return {question: opinion(question) for question in questions}

    model = SimpleNamespace(opinions=opinions, answer=lambda _, questions: [vqa.Answer("because")] * len(questions))
    registry = vqa.Registry()
    registry.reasoners["vlm"] = vqa.ReasonerPlugin("vlm", "", lambda options: model)
    return registry.reasoner("hybrid").load(vqa.LoadOptions(vocabulary=WORDS, registry=registry))


def at_random(question):
    rng = random.Random(question)
    replies = "12345" if "many" in question else COLORS if "color" in question else NOUNS if "what" in question else ()
    return {reply: rng.random() ** 3 / 2 for reply in replies or ("yes", "no")}


def asking(reasoner, scene, image):
    return lambda texts: reasoner.answer([scene] * len(texts), [vqa.Question(text, image) for text in texts])


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (480, 320), "white").save(tmp_path / "a.png")
    return str(tmp_path / "a.png")


@pytest.mark.parametrize("with_a_model", [False, True])
def test_no_contradiction_on_random_scenes(picture, with_a_model):
    rng, reasoner = random.Random(0), hybrid(at_random)
    scenes = (random_scene(rng) for _ in range(12))
    found = sum(assert_consistent(asking(reasoner, s, picture if with_a_model else None), NOUNS, rng) for s in scenes)
    assert 12 < found < 12 * len(NOUNS)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rules", "hybrid"])
def test_no_contradiction_on_real_photographs(gqa_root, name):
    pipeline, rng = vqa.Pipeline("photo"), random.Random(0)
    reasoner = vqa.Registry().reasoner(name).load(vqa.LoadOptions(vocabulary=pipeline.vocabulary))
    for image, nouns in (("2376919.jpg", ["horse", "hat", "bicycle"]), ("2358541.jpg", ["window", "tire", "bicycle"])):
        ask = asking(reasoner, pipeline.detect(gqa_root / "images" / image), str(gqa_root / "images" / image))
        assert assert_consistent(ask, nouns, rng) in (1, 2)
        assert ask(["Is the bicycle on the left or on the right?"])[0].value is None


def test_a_model_is_asked_about_facts_and_gets_a_whole_question_only_without_a_program(picture):
    ask = asking(hybrid(at_random, asked := []), random_scene(random.Random(1)), picture)
    answers = ask(["Isn't the dog riding the chair?", "Does the dog ride the chair?", "Why so serious, pray tell?"])
    assert sorted(asked) == ["is the dog riding the chair?", "is there a chair?", "is there a dog?"]
    assert [answer.via for answer in answers] == ["rules and vlm", "rules and vlm", "vlm"]


def test_a_model_cannot_change_a_fact_that_a_person_stated(picture):
    scene = random_scene(random.Random(1))
    stated = replace(scene.objects[0], name="dog", color="blue", score=None, probabilities=None)
    denial = hybrid(lambda question: {"red" if "color" in question else "no": 1})
    ask = asking(denial, replace(scene, objects=(stated, *scene.objects[1:])), picture)
    assert [a.value for a in ask(["Is there a dog?", "What color is the dog?", "Is the dog red?"])] == [
        "yes",
        "blue",
        "no",
    ]


def test_a_sure_box_is_believed_of_its_own_class():
    def scene(**boxed):
        chances = {"name": {"cabinet": 0.6, "shelf": 0.39, "table": 0.01}, CLASS: boxed}
        thing = vqa.SceneObject(name="cabinet", box=(0, 0, 200, 200), score=0.98, probabilities=chances)
        return replace(vqa.SceneGraph.from_objects("a.png", [thing]), embedded_by="a model", detector="photo")

    ask = vqa.Pipeline("photo", "rules").ask
    assert [ask(scene(**{label: 0.99}), "Is there a table?").value for label in ("table", "bed")] == ["yes", "no"]
    assert ask(scene(orange=0.99), "Is the cabinet orange?").value != "yes"


def test_a_guess_that_leaves_a_condition_out_or_repeats_the_noun_is_not_sure():
    scene, ask = random_scene(random.Random(0)), vqa.Pipeline("photo", "rules").ask
    for text in ("What holiday is this?", f"What kind of {scene.objects[0].name} is there?"):
        answer = ask(scene, text)
        assert answer.value is None and answer.guess and answer.confidence < 0.5


def test_one_thing_is_one_object_and_two_sure_boxes_are_two():
    regions = [
        Region((0.1, 0.1, 0.5, 0.6), "box", 0.99),
        Region((0.12, 0.1, 0.5, 0.5), "box", 0.4),
        Region((0.1, 0.1, 0.55, 0.7), "area", 1),
        Region((0.2, 0.2, 0.45, 0.6), "box", 0.95),
        Region((0.2, 0, 0.3, 0.3), "box", 0.99),
        Region((0.19, 0, 0.31, 0.35), "area", 1),
    ]
    names = np.eye(3)[[0, 0, 0, 0, 1, 2]]
    owners, *_ = merged(regions, names, np.array([0.98, 0.5, 0.6, 0.9, 0.97, 0.7]), ["horse", "person", "woman"])
    assert [*owners] == [0, 0, 0, 3, 4, 4]


def test_each_panel_lights_only_its_objects(picture):
    things = [vqa.SceneObject(name=name, box=(120 * i, 200, 80, 80)) for i, name in enumerate(["cup", "dog", "cup"])]
    scene = vqa.SceneGraph.from_objects("a.png", things)
    steps = explain(vqa.Pipeline().ask(scene, "How many cups are left of the dog?").trace, scene)
    sheet = draw_steps(vqa.open_picture(picture), scene, steps)
    assert "#" not in " ".join(step.says for step in steps) and steps[-1].objects == (0,)
    assert [sheet.getpixel((55 + 160 * i, 376))[0] > 200 for i in range(3)] == [False, True, False]


def test_what_is_surely_something_else_is_not_counted():
    def seen(place, **names):
        box, chances = (100 * place, 0, 80, 80), {"name": names}
        return vqa.SceneObject(name=max(names, key=names.get), box=box, score=0.99, probabilities=chances)

    things = [seen(0, lamp=0.9), *(seen(place, dog=0.9, lamp=0.05, table=0.05) for place in (1, 2, 3))]
    scene = replace(vqa.SceneGraph.from_objects("a.png", things), embedded_by="a model", detector="photo")
    answers = asking(hybrid(at_random), scene, None)(["How many lamps are there?", "Is there a table?"])
    assert [answer.value for answer in answers] == ["1", "no"]
