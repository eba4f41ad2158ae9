"""The reasoner `hybrid`: when it uses the rules, a repair or the network."""

from dataclasses import replace

import pytest

from neuro_sym_vqa import Dataset, Pipeline, evaluate
from scenery import SCENE, THINGS, scene_of, thing


@pytest.fixture(scope="module")
def ask():
    return Pipeline(reasoner="hybrid").ask


def scene_with_doubtful_ball(purple):
    ball = replace(THINGS[1], probabilities={"color": {"blue": 1 - purple, "purple": purple}})
    return scene_of(THINGS[0], ball, *THINGS[2:])


def test_rules_answer_and_weigh_the_detectors_doubt(ask):
    answer = ask(scene_with_doubtful_ball(0.25), "Is there a blue ball?")
    assert (answer.value, answer.via, answer.confidence) == ("yes", "rules", pytest.approx(0.75, abs=0.005))
    assert ask(scene_with_doubtful_ball(0.25), "How many cubes are there?").confidence > 0.995


def test_a_plausible_other_reading_is_tried_and_stated(ask):
    answer = ask(scene_with_doubtful_ball(0.25), "What shape is the purple thing?")
    assert (answer.value, answer.guess, answer.via) == (None, "sphere", "rules on another reading")
    assert "takes the small blue rubber sphere as purple" in answer.note


def test_an_implausible_other_reading_is_not_tried(ask):
    answer = ask(scene_with_doubtful_ball(0.001), "What shape is the purple thing?")
    assert (answer.value, answer.reason) == (None, 'nothing matches "the purple thing"')


def test_a_doubtful_duplicate_is_dropped_and_the_steps_keep_their_numbers(ask):
    scene = scene_of(thing("large gray metal sphere", 2, 2, score=0.6), *THINGS)
    answer = ask(scene, "What color is the ball?")
    assert (answer.guess, answer.trace.results[-2]) == ("blue", (2,))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("What color is the cube right of the cylinder?", "red"),
        ("What shape is the red thing?", "cube"),
        ("What size is the red thing?", None),
    ],
)
def test_a_description_that_fits_several(ask, text, value):
    answer = ask(SCENE, text)
    assert (answer.value, answer.guess) == (None, value)
    assert "2 things match" in answer.reason


def test_the_network_takes_what_the_rules_cannot_read(ask):
    answer = ask(SCENE, "Kindly tell me the color of the sphere.")
    assert (answer.value, answer.via) == ("blue", "rrn")
    assert "unknown words: kindly" in answer.note


def test_the_network_is_not_asked_where_an_attribute_is_undefined(ask):
    scene = scene_of(replace(THINGS[0], unknown=["pattern"]), *THINGS[1:])
    answer = ask(scene, "Kindly tell me the color of the sphere.")
    assert (answer.value, answer.via) == (None, "rules")
    assert ask(scene, "How many cubes are there?").value == "3"
    assert "undefined attributes" in Pipeline(reasoner="rrn").ask(scene, "How many cubes are there?").note


def test_a_guess_is_of_the_kind_that_was_asked_for(ask):
    shape, count = (ask(SCENE, f"Kindly say {what}.") for what in ("which shape is blue", "how many balls there are"))
    assert (shape.value, count.value, shape.via, count.via) == ("sphere", "1", "rrn", "rrn")


@pytest.mark.parametrize("text", ["What is the capital of France?", "What color is the sky?", "Is there a pink cube?"])
def test_other_questions_get_no_answer(ask, text):
    assert ask(SCENE, text).reason.startswith("not understood")


@pytest.mark.parametrize(("file", "floor"), [("closure.json", 0.99), ("humans_measure.json", 0.8)])
def test_other_peoples_questions(clevr, file, floor):
    if not (clevr / "extra" / file).exists():
        pytest.skip(f"there is no {file}")
    assert evaluate(Dataset(clevr, questions=clevr / "extra" / file), reasoner="hybrid").accuracy >= floor
