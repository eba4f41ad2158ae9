"""The parser's main constructions, errors and corrections, on CLEVR's objects."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_sym_vqa import CLEVR, NotUnderstood, NsvqaError, Parser, Question, execute
from neuro_sym_vqa.english.lexer import Lexer
from scenery import SCENE, scene_of

PARSER = Parser()
WORDS = sorted(Lexer(CLEVR).words)

ANSWERS = {
    "How many cubes are there?": "3",
    "  HOW   many\u00a0CUBES are there": "3",
    "What colour is the ball?": "blue",
    "Is there a grey cube?": "no",
    "What size is the red thing that is right of the ball and behind the cylinder?": "small",
    "How many things are either spheres or cubes left of the cylinder?": "2",
    "Does the cube left of the ball have the same material as the cylinder?": "yes",
    "Is the thing in front of the cylinder made of metal?": "no",
    "There is a cylinder; how many rubber things are right of it?": "2",
    "There is a blue thing; are there any other spheres?": "no",
    "Are there fewer balls than red blocks?": "yes",
    "What shape is the gold item in the picture?": "cylinder",
    "How many round rubber objects can you see?": "1",
    "What color is the leftmost object?": "red",
    "What color is the object closest to the camera?": "blue",
    "What color is the second object from the right?": "red",
    "What material is the largest cube?": "metal",
    "Are all the cubes red?": "no",
    "Are all of the large things metal?": "yes",
    "Are most of the objects rubber?": "yes",
    "Are none of the spheres red?": "yes",
    "How many objects are not cubes?": "2",
    "How many things aren't red or blue?": "2",
    "How many non-metallic things are there?": "3",
    "What color is the only sphere?": "blue",
    "How many different colors are there?": "4",
    "What is the most common shape?": "cube",
    "Are there more cubes or cylinders?": "cube",
    "Are there more rubber or metal cubes?": "rubber",
    "Is the green cube shiny or matte?": "rubber",
    "What shape is next to the small red cube?": "cylinder",
    "What color is the thing between the ball and the small red cube?": "yellow",
    "What color is the object hidden by the cylinder?": "red",
    "What material are the small objects?": "rubber",
    "Are the two red things the same size?": "no",
    "Of the cubes, how many are small?": "2",
    "How many more cubes are there than balls?": "2",
    "Is there more than one cylinder?": "no",
    "What color is shared by two objects?": "red",
    "Is red the most common color?": "yes",
    "Are there more cubes or metal things?": "cube",
    "The cylinder is behind what color object?": "blue",
    "Is the cylinder the same material as the thing in front of it?": "no",
    "Is there a ball and a cube of the same material?": "yes",
    "How many red color objects are as big as the ball?": "1",
    "What color is the closest cube to the green thing?": "red",
    "What color object is the cylinder behind?": "blue",
    "What shape is the large thing that has no other object of the same color?": "cylinder",
    "The ball is the same size as how many other items?": "2",
    "What is the difference between the number of balls and the number of cubes?": "2",
    "Which is larger, the ball or the cylinder?": "cylinder",
    "What color is the cylnder?": "yellow",
    "How many shperes are there?": "1",
}


@pytest.mark.parametrize(("text", "expected"), ANSWERS.items())
def test_answers(text, expected):
    assert execute(PARSER.parse(text), SCENE).value == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Is there a fluffy cube?", "unknown words: fluffy"),
        ("Is there a black cube?", "unknown words: black"),
        ("Is there a cone?", "unknown words: cone"),
        ("Are there 2.5 cubes?", "whole numbers"),
        ("What color is it?", "refers to nothing"),
        ("How many other cubes are there?", "refers to nothing"),
        ("Is it red?", "refers to nothing"),
        ("Cube the there is", "not in this order"),
        ("?", "empty"),
    ],
)
def test_no_word_is_dropped(text, reason):
    with pytest.raises(NotUnderstood, match=reason):
        PARSER.parse(text)


def test_a_correction_is_reported():
    assert PARSER.read("Is there a metalic cube?").corrections == {"metalic": "metallic"}


def test_an_overlong_question_is_refused():
    with pytest.raises(NsvqaError, match="limit of 200 words"):
        Question("cube " * 201)


@st.composite
def near_misses(draw):
    words = draw(st.sampled_from(list(ANSWERS))).split()
    donor = draw(st.sampled_from(list(ANSWERS))).split() + draw(st.lists(st.sampled_from(WORDS)))
    return " ".join(words[: draw(st.integers(0, len(words)))] + donor[draw(st.integers(0, len(donor))) :])


@given(st.text() | near_misses())
def test_any_text_gives_an_answer_or_a_reason(text):
    program = PARSER.try_parse(text)
    for scene in (SCENE, scene_of()) if program else ():
        answer = execute(program, scene)
        assert (answer.value is None) != (answer.reason is None)


def test_official_text_parses_to_its_final_function(clevr):
    file = clevr / "extra" / "val_text_only.json"
    if not file.exists():
        pytest.skip(f"there is no {file}")
    questions = json.loads(file.read_text())["questions"]
    assert [
        q["question"] for q in questions if PARSER.parse(q["question"]).steps[-1].function != q["final_function"]
    ] == []
