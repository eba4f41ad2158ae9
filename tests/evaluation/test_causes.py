"""Each planted fault, and each other kind of error, is attributed to its cause."""

from dataclasses import replace

import pytest

from neuro_sym_vqa import (
    Dataset,
    Parser,
    Question,
    compare,
    evaluate,
    execute,
    write_questions,
    write_scenes,
)
from neuro_sym_vqa.scene.geometry import boxes_of
from scenery import SCENE, THINGS, scene_of, thing


def with_changed_object(index, **fields):
    return scene_of(*THINGS[:index], replace(THINGS[index], **fields), *THINGS[index + 1 :])


@pytest.fixture
def run(tmp_path):
    """Return a function that evaluates one question on a detected scene, against `SCENE` or another truth."""

    def one_question(detected, text, answer=None, program=None, reasoner="rules", truth=SCENE):
        answer = answer or execute(Parser().parse(text), SCENE).value
        write_scenes(tmp_path / "scenes/CLEVR_val_scenes.json", [truth] if truth else [])
        write_scenes(tmp_path / "seen.json", [detected])
        question = Question(text, "a.png", answer=answer, program=program and Parser().parse(program))
        write_questions(tmp_path / "questions/CLEVR_val_questions.json", [question])
        return evaluate(Dataset(tmp_path), f"gt={tmp_path / 'seen.json'}", reasoner)

    return one_question


FALSE_CUBE = thing("small gray metal cube", 2.5, 2.5)
NUDGED = with_changed_object(3, position=thing("small red rubber cube", 0.2, -1).position, box=boxes_of(SCENE)[3])
PLANTED_FAULTS = {
    "missed object": (scene_of(*THINGS[:4]), "How many cubes are there?"),
    "false object": (scene_of(FALSE_CUBE, *THINGS), "How many cubes are there?"),
    "wrong color": (with_changed_object(1, color="cyan"), "What color is the ball?"),
    "wrong shape": (with_changed_object(2, shape="cube"), "How many cubes are there?"),
    "wrong material": (with_changed_object(1, material="metal"), "Is the ball shiny?"),
    "wrong size": (with_changed_object(1, size="large"), "How big is the ball?"),
    "wrong relation": (NUDGED, "How many cubes are right of the cylinder?"),
    "several faults": (scene_of(*THINGS[1:4]), "How many cubes are there?"),
}


def test_a_written_program_has_skills_and_causes(run):
    cubes = 'count(x for x in objects("cube") if x.color == "red") > count(objects("sphere"))'
    result = run(scene_of(*THINGS[1:]), cubes)
    assert result.cause_counts == {"perception: missed object": 1}
    assert [*result.by_type] == ["compare_numbers"]
    assert {*result.breakdowns["by_operation"]} == {"count", "filter_shape", "filter_color"}
    assert run(SCENE, cubes, "no").cause_counts == {"data: stored answer is wrong": 1}
    assert run(scene_of(FALSE_CUBE, *THINGS[:4]), 'count(objects("cube"))').lucky


@pytest.mark.parametrize("name", PLANTED_FAULTS)
def test_a_planted_fault_comes_back(run, name):
    assert run(*PLANTED_FAULTS[name]).cause_counts == {f"perception: {name}": 1}


def test_only_the_fault_that_mattered_is_blamed(run):
    detected = scene_of(FALSE_CUBE, THINGS[0], replace(THINGS[1], color="cyan"), *THINGS[2:4])
    (cause,) = run(detected, "What color is the ball?").causes.values()
    assert (cause.name, cause.detail) == ("wrong color", "the small blue rubber sphere was seen as cyan, not blue")


def test_a_neural_reasoners_errors_are_traced_too(run):
    assert run(*PLANTED_FAULTS["wrong relation"], reasoner="rrn").cause_counts == {"perception: wrong relation": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "Is the ball bouncy?", "answer": "yes"}, "language: not understood"),
        ({"answer": "1", "program": "How many balls are there?"}, "language: misread"),
        ({"answer": "1", "program": "How many cubes are there?"}, "data: stored answer is wrong"),
        ({"answer": "3", "reasoner": "prior"}, "reasoning: wrong on the true scene"),
        ({"answer": "1", "truth": None}, "unknown: no true scene"),
    ],
)
def test_causes_other_than_perception(run, options, cause):
    assert run(SCENE, **{"text": "How many cubes are there?", **options}).cause_counts == {cause: 1}


@pytest.mark.parametrize(("text", "lucky"), [("How many cubes are there?", [0]), ("How many balls are there?", [])])
def test_two_faults_that_cancel_are_luck(run, text, lucky):
    result = run(scene_of(FALSE_CUBE, *THINGS[:4]), text)
    assert (result.accuracy, result.lucky) == (1, lucky)


def test_the_causes_add_up_to_the_errors(tmp_path):
    data = Dataset.sample()
    write_scenes(tmp_path / "s.json", [scene_of(*s.objects[1:], image=s.image) for s in data.scenes.values()])
    for result in compare(data, ["gt", f"gt={tmp_path / 's.json'}"], ["rules", "rn"]).runs:
        assert sum(result.cause_counts.values()) == result.correct.count(False)
    assert result.cause_counts["perception: missed object"] > 20
