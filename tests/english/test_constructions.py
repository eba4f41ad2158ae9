"""People's constructions, each on the scene below, from left to right:

large red metal cube; small blue rubber sphere (nearest); large yellow metal cylinder;
small red rubber cube (just behind the cylinder); small green rubber cube (farthest).
"""

from dataclasses import replace

import pytest

from neuro_sym_vqa import CLEVR, NotUnderstood, Parser, Pipeline, execute
from neuro_sym_vqa.english.answer_types import possible_answers
from neuro_sym_vqa.english.stop_words import APPROXIMATIONS
from scenery import SCENE, THINGS, scene_of, thing

PARSER = Parser()

PLACES = {
    "How many cubes are to the left and behind the cylinder?": "1",
    "Is the cube next to the cylinder smaller than the metal cube?": "yes",
    "Is one thing hidden by another?": "yes",
    "What color is the plastic thing in the back right corner?": "green",
    "What color is the largest thing on the left?": "red",
    "What color is the smallest cube on the right side?": "green",
    "What color is the farthest rubber thing to the left?": "blue",
    "What color is the rubber thing nearest the cylinder?": "red",
    "What color is the farthest thing from the green block?": "blue",
    "What color is the cube farthest to the right of the cylinder?": "green",
    "What size is the cube directly behind the cylinder?": "small",
    "How many cubes are right behind the cylinder?": "1",
    "Is the cylinder closer to the ball than the green cube is?": "yes",
    "Is the cylinder closer to the green cube or the red rubber cube?": "red",
    "Is the cylinder the nearest object?": "no",
    "Are the two metal things next to each other?": "no",
    "Are the cubes lined up in a row?": "yes",
    "Are the rubber things in a straight line?": "no",
    "Is the ball on top of the cylinder?": "no",
    "What color is the thing reflected in the cylinder?": "red",
    "Is the cylinder reflected in the small red cube?": "no",
    "What color is the rubber thing with a cylinder to the right of it?": "blue",
    "What size is the thing that the cylinder is blocking?": "small",
    "The ball is in front of how many cubes?": "3",
    "The cylinder has how many cubes behind it?": "3",
    "What color is the metal thing right of both the ball and the large cube?": "yellow",
    "What color is the metal thing right of the ball and the large cube?": "yellow",
}
VALUES = {
    "Which color is on exactly two things?": "red",
    "What is the only material shared by more than two items?": "rubber",
    "Which shape comes in both rubber and metal?": "cube",
    "Which color has a metal cube and a rubber cube?": "red",
    "Which material has the fewest cubes?": "metal",
    "Which shape is only made of rubber?": "sphere",
    "How many colors occur just once?": "3",
    "Are any of the colors repeated?": "yes",
    "Is there at least one cube of each material?": "yes",
    "Is there an equal number of each color?": "no",
    "Are there more red things than any other color?": "yes",
    "Is there more than one kind of shape among the metal things?": "yes",
    "Which shape is missing from the rubber things?": "cylinder",
    "How many small things have the most common color?": "1",
    "What is the most common rubber object?": "cube",
    "Is the most frequent shape a ball?": "no",
    "How many different colored blocks can you count?": "2",
}
LIKENESS = {
    "How many things are not the same size as the cylinder?": "3",
    "What color are the two matching blocks?": "red",
    "Is the red metal cube the only large thing?": "no",
    "Is the ball the only blue thing?": "yes",
    "How many rubber things have a unique color?": "2",
    "How many things are the same size and the same material as the ball?": "2",
    "Is the ball the same material as the cube behind the cylinder and left of the small red cube?": "no",
    "What color is the cube that is not like the others?": "green",
    "What color is the odd rubber thing?": "blue",
    "What shape are the two things that have the same color?": "cube",
    "How many same colored things are there?": "2",
    "Does the metal cube have a smaller cube of the same color?": "yes",
    "Is there a large version of the green cube?": "no",
    "Is the ball the same color or material as the green cube?": "yes",
    "Is the ball the same material as the cubes?": "no",
    "Is the ball the same material as either of the red things?": "yes",
    "Is the metal thing behind the cylinder the same size?": "yes",
    "Are the cylinder and the thing in front of it the same size?": "no",
    "What do the red things have in common?": "cube",
    "Do the ball and the cylinder have anything in common?": "no",
    "Do the ball and the green cube share two traits?": "yes",
    "How many pairs of things share the same size?": "2",
    "Are most of the things the same shape?": "yes",
}
QUANTITIES = {
    "Are two thirds of the cubes red?": "yes",
    "Are more than a third of the things metal?": "yes",
    "Is there an odd number of blocks?": "yes",
    "Are there 2 or 3 rubber blocks?": "2",
    "Are there more cubes right of the ball than left of the ball?": "yes",
    "Are there equal numbers of blue things, green things and yellow things?": "yes",
    "How many of the items are both red and green?": "0",
    "How many things are balls and cylinders?": "2",
    "How many things are blue, green or yellow?": "3",
    "Cubes plus balls minus metal things equals?": "2",
    "Is the total volume of the metal things larger than that of the rubber things?": "yes",
    "Are more of the cubes matte or shiny?": "rubber",
    "Which is closest: red, green or yellow?": "yellow",
}
SHAPES = {
    "How many of the metal things could roll?": "1",
    "What color is the thing without any edges?": "blue",
    "How many small things have corners?": "2",
    "Can the cylinder roll?": "yes",
}
SENTENCES = {
    "One thing is blue. What shape is that thing?": "sphere",
    "Two things have the same color; what is that color?": "red",
    "There are two metal things; one is red; what color is the other?": "yellow",
    "There are three cubes; how many are matte?": "2",
    "The cylinder is next to a small cube; what color is that cube?": "red",
    "Of the cubes, which is farthest back?": "green",
    "If the red things were removed, how many cubes would be left?": "1",
    "Apart from the cubes, how many small things are there?": "1",
    "If the cubes were metal, how many rubber things would there be?": "1",
    "If the cubes were blue, how many blue things would there be?": "4",
    "What color is the cube is farthest away?": "green",
}


@pytest.mark.parametrize(("text", "expected"), (PLACES | VALUES | LIKENESS | QUANTITIES | SHAPES | SENTENCES).items())
def test_answers(text, expected):
    program, corrections, *_ = PARSER.read(text)
    assert (execute(program, SCENE).value, set(corrections) - set(APPROXIMATIONS)) == (expected, set())


@pytest.mark.parametrize(
    ("text", "corrections", "expected"),
    [
        ("What color is teh ball?", {"teh": "the"}, "blue"),
        ("What is the size if the cylinder?", {"if": "of"}, "large"),
        ("How many cubes are to the right the ball?", {"right the": "right of the"}, "2"),
        ("What the color of the ball?", {"what the": "what is the"}, "blue"),
        ("What the most common color?", {"what the": "what is the"}, "red"),
        ("What the size of the cube that is green?", {"what the": "what is the"}, "small"),
        ("What the colors of the cubes?", {"what the": "what is the"}, "green and red"),
        ("Is there a smallgreen cube?", {"smallgreen": "small green"}, "yes"),
    ],
)
def test_one_slip_is_mended_and_reported(text, corrections, expected):
    reading = PARSER.read(text)
    assert (reading.corrections, execute(reading.program, SCENE).value) == (corrections, expected)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("What color is the lightest cube?", "unknown words: lightest"),
        ("Is there a tin cube?", "unknown words: tin"),
        ("Is there a fat cube?", "unknown words: fat"),
        ("What is the color and size of the ball?", "not in this order"),
        ("If the ball were large, would there be a cube next to the ball?", "only counts"),
        ("The ball is red; how many cubes are there?", "does not refer"),
    ],
)
def test_what_cannot_be_read_is_refused(text, reason):
    with pytest.raises(NotUnderstood, match=reason):
        PARSER.parse(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There are three cubes. Two are red. What color is the other?", "green"),
        ("There are three cubes. Two of them are small. What size is the other?", "large"),
        ("There are five things. Three are cubes, and one is blue. What color is the other?", "yellow"),
        ("There are three cubes. Three are red. What color is the other?", None),
        ("There are three cubes. Two are metal. What size are the others?", None),
    ],
)
def test_the_number_in_a_remark_is_a_premise(text, expected):
    assert execute(PARSER.parse(text), SCENE).value == expected


def test_things_that_only_match_are_not_identical():
    assert execute(PARSER.parse("What color are the two identical blocks?"), SCENE).value is None


def test_what_rolls_is_known_only_for_clevrs_shapes():
    assert Parser(replace(CLEVR, shape=(*CLEVR.shape, "cone"))).try_parse("How many things can roll?") is None


def test_brown_metal_is_gold_unless_there_is_yellow_metal():
    brown = thing("small brown metal sphere", 2, 2)
    gold, yellow = (PARSER.parse(f"How many {color} balls are there?") for color in ("gold", "yellow"))
    assert [execute(program, scene_of(brown)).value for program in (gold, yellow)] == ["1", "0"]
    assert execute(gold, scene_of(brown, *THINGS)).value == "0"


def test_of_two_gray_things_the_metal_one_is_silver():
    scene = scene_of(thing("small gray metal sphere", 2, 2), thing("small gray rubber cube", 0, 0))
    assert execute(PARSER.parse("What shape is the silver thing?"), scene).value == "sphere"


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("What size is the blue cylinder?", None, None),
        ("Which colour do these blocks have?", "red", "most are red"),
        ("What color is the cube behind a ball?", "red", "takes the nearest"),
        ("What size is the cube behind the thing behind the ball?", "small", "takes the nearest"),
        ("What size is the purple cylinder?", None, None),
        ("What size are the red things?", None, None),
    ],
)
def test_hybrid_allows_for_loose_descriptions(text, expected, note):
    answer = Pipeline(reasoner="hybrid").ask(scene_of(thing("large cyan metal cylinder", 2, 2), *THINGS), text)
    assert (answer.value, answer.guess) == (None, expected)
    assert note is None or note in answer.note


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if it rains would the cube rust", ("yes", "no")),
        ("is the heavy thing red or blue", ("red", "blue")),
        ("which blue thing would bounce", CLEVR.shape),
        ("what is the color of the heavy shape", CLEVR.color),
        ("what is the heavy cube made of", CLEVR.material),
    ],
)
def test_the_kind_of_answer_that_a_guess_is_held_to(text, expected):
    assert possible_answers(text, CLEVR) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Subtract 1 cube. How many red things remain?",
        "Add a ball. How many metal things are there?",
        "Add cubes. How many cubes are there?",
        "Add a cube. What color is the leftmost thing?",
    ],
)
def test_a_change_that_leaves_the_answer_open_is_refused(text):
    with pytest.raises(NotUnderstood):
        PARSER.parse(text)


def test_blue_may_be_cyan_where_nothing_is_bluer():
    scene = scene_of(thing("large cyan metal cylinder", 2, 2), THINGS[0])
    answer = Pipeline(reasoner="hybrid").ask(scene, "What size is the blue cylinder?")
    assert answer.guess == "large" and '"blue" as "cyan"' in answer.note
