"""Running steps on a scene: traces, the reasons for having no answer, and the checks on a program's types."""

import pytest

from neuro_sym_vqa import Dataset, NsvqaError, Parser, Program, Step, execute
from scenery import SCENE

SCENE_STEP = Step("scene")


def test_the_trace_has_each_result():
    answer = execute(Parser().parse("How many things are the same shape as the green thing?"), SCENE)
    assert answer.trace.results == ((0, 1, 2, 3, 4), (4,), (4,), (0, 3), 2)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("What size is the purple cube?", 'nothing matches "the purple cube"'),
        ("What size is the red cube?", '2 things match "the red cube"'),
        ("What size is the ball behind the cylinder?", 'nothing matches "the sphere behind the cylinder"'),
    ],
)
def test_a_failed_reference_is_stated(text, reason):
    answer = execute(Parser().parse(text), SCENE)
    assert (answer.value, answer.reason) == (None, reason)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "from 1 to 400 steps"),
        ([SCENE_STEP], "ends with a list"),
        ([Step("count", (), (1,)), SCENE_STEP], "refers forward"),
        ([SCENE_STEP, Step("count", (), (-1,))], "refers forward"),
        ([SCENE_STEP, Step("not", (), (0,))], "needs yes or no, but step 0 gives a list"),
        ([SCENE_STEP, Step("count")], "must have 1 input"),
        ([SCENE_STEP, Step("cuont", (), (0,))], "Did you mean 'count'"),
        ([Step("number", ("many",))], "whole number"),
    ],
)
def test_a_bad_program_cannot_be_made(steps, message):
    with pytest.raises(NsvqaError, match=message):
        Program(tuple(steps))


@pytest.mark.parametrize(
    ("split", "file"),
    [("train", None), ("val", None), ("train", "extra/train_released.json"), ("train", "extra/closure.json")],
)
def test_stored_programs_and_their_english_give_the_stored_answers(clevr, split, file):
    if file and not (clevr / file).exists():
        pytest.skip(f"there is no {file}")
    data = Dataset(clevr, split, questions=file and clevr / file)
    pairs = [(q, data.scenes[q.image]) for q in data.questions[:5000] if q.image in data.scenes]
    assert any(q.program for q, _ in pairs)
    assert [q for q, scene in pairs if q.program and execute(q.program, scene).value != q.answer] == []
    assert [q for q, scene in pairs if execute(Parser().parse(q.text), scene).value != q.answer] == []
