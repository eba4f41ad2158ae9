"""A network's answer is of the question's type, and is confident only where the rules or calibration support it."""

from dataclasses import replace

import pytest

from neuro_sym_vqa import Dataset, Pipeline, evaluate, train
from scenery import SCENE, THINGS, TINY, scene_of, thing

CUBES = [thing("small gray rubber cube", i % 4 - 1.5 + i / 20, i // 4 - 1.5 + i / 20) for i in range(14)]


@pytest.fixture(scope="module", params=["rn", "rrn"])
def ask(request):
    return Pipeline(reasoner=request.param).ask


@pytest.mark.parametrize("count", [0, 1, 2, 10, 11, 14])
def test_a_count_is_right_or_declined(ask, count):
    answer = ask(scene_of(*CUBES[:count]), "How many cubes are there?")
    assert answer.value == str(count) or (answer.value is None and count != 10 and "network" in answer.reason)


def test_a_count_beyond_the_networks_numbers_is_declined(ask):
    assert "counts only to 10" in ask(scene_of(*CUBES), "Kindly say how many cubes there are").reason


@pytest.mark.parametrize("text", ["Is there a wooden cube?", "How many cubes are wet?", "Why is the ball blue?"])
def test_a_question_that_could_only_be_guessed_at_random_is_declined(ask, text):
    assert ask(SCENE, text).value is None
    assert Pipeline(reasoner="hybrid").ask(SCENE, text).value is None


def test_a_guess_is_not_stated_as_sure(ask):
    for text in ("Kindly tell me the color of the sphere.", "What size is the purple thing?"):
        answer = ask(SCENE, text)
        assert (answer.confidence < 0.9, "a guess" in answer.note) == (True, True)


def test_an_untrained_network_gives_the_right_type_and_is_sure_only_when_right(tmp_path):
    train(tmp_path / "run", reasoner="rn", overrides=TINY)
    result = evaluate(Dataset.sample(), reasoner=f"rn={tmp_path / 'run'}")
    assert result.accuracy < 0.7
    for case, answer, right in zip(result.cases, result.answers, result.correct, strict=True):
        expected = case.question.answer
        assert (answer.value.isdecimal(), answer.value in "yes no") == (expected.isdecimal(), expected in "yes no")
        assert (answer.confidence > 0.5) == right
        assert right or answer.note.endswith(f'the rules give "{expected}"')


def test_the_detectors_doubt_reaches_every_reasoner(ask):
    ball = replace(THINGS[1], probabilities={"color": {"blue": 0.6, "purple": 0.4}})
    scene = scene_of(THINGS[0], ball, *THINGS[2:])
    for asking in (ask, Pipeline(reasoner="rules").ask):
        assert asking(scene, "Is there a blue ball?").confidence == pytest.approx(0.6, abs=0.01)


def test_a_colour_that_people_name_otherwise_lowers_confidence():
    answer = Pipeline(reasoner="rules").ask(scene_of(thing("small cyan metal cube", 0, 0)), "Is there a blue cube?")
    assert (answer.value, answer.confidence < 0.9, "blue for cyan" in answer.note) == ("no", True, True)


@pytest.mark.parametrize("name", ["rn", "rrn", "hybrid"])
@pytest.mark.parametrize("file", ["closure.json", "humans_measure.json"])
def test_confident_answers_to_other_peoples_questions_are_right(clevr, name, file):
    if not (clevr / "extra" / file).exists():
        pytest.skip(f"there is no {file}")
    result = evaluate(Dataset(clevr, questions=clevr / "extra" / file), reasoner=name)
    sure = [
        right for answer, right in zip(result.answers, result.correct, strict=True) if (answer.confidence or 0) >= 0.9
    ]
    assert sum(sure) >= 0.95 * len(sure)
    assert len(sure) >= 0.5 * result.questions
