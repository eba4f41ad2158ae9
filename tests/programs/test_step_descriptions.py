"""The steps that `ask --explain` prints, and the phrases that reasons quote, must be natural and accurate English."""

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.programs.operations import OPERATIONS, WRITTEN
from neuro_sym_vqa.programs.step_descriptions import describe_action, describe_result

NAMES = ("person", "helmet", "cart", "suitcase", "airplane")
PARSERS = {
    "clevr": vqa.Parser(),
    "site": vqa.Parser(vqa.Vocabulary(names=NAMES, color=("red", "blue"))),
    "photo": vqa.Parser(vqa.Vocabulary(names=("cup",)).with_partial_labels()),
}


@pytest.mark.parametrize(
    ("world", "question", "expected"),
    [
        ("clevr", "How many red cubes are there?", "keep the red things; of those, keep the cubes; count those"),
        (
            "clevr",
            "What color is the largest cube?",
            "keep the cubes; keep the largest; check that there is exactly one; read its color",
        ),
        (
            "site",
            "two people",
            "keep the people; count those; take the number 2; ask if the number of people is 2",
        ),
        (
            "photo",
            "Is she holding a cup?",
            "keep the women and girls; check that there is at least one; keep the cups; "
            "keep the female person if it is holding a cup; ask if the female person is holding a cup",
        ),
        ("photo", "Which side is the furniture on?", "keep the furniture; read their horizontal position"),
    ],
)
def test_what_each_step_does(world, question, expected):
    program = PARSERS[world].parse(question)
    shown = [index for index, step in enumerate(program.steps) if step.operation != "scene"]
    assert "; ".join(describe_action(program, index) for index in shown) == expected


@pytest.mark.parametrize(
    ("world", "question", "expected"),
    [
        # Superlatives and comparatives
        ("clevr", "What color is the smallest cube?", "the color of the smallest cube"),
        ("clevr", "What shape is the closest object?", "the shape of the frontmost thing"),
        ("clevr", "What color is the second cube from the left?", "the color of the second leftmost cube"),
        ("clevr", "Are any balls smaller than the others?", "there is a sphere smaller than every other thing"),
        ("site", "Every cart is wider than every suitcase", "every cart is wider than every suitcase"),
        # An object that is taken for granted is the subject.
        ("clevr", "Is the leftmost object red?", "the leftmost thing is red"),
        ("clevr", "Is the sphere in front of two cubes?", "the sphere is in front of exactly 2 cubes"),
        ("photo", "Are the glasses on a table?", "the glasses are on a table"),
        # Groups
        ("clevr", "Are any of these shapes repeated?", "there is a thing with the same shape as another"),
        ("clevr", "Are all the cylinders matte?", "every cylinder is rubber"),
        ("clevr", "How many spheres are not red or green?", "the number of spheres that are not red or green"),
        ("site", "Every helmet must be red or blue", "every helmet is red or blue"),
        # Articles, number and negation
        ("site", "Is there an airplane near a cart?", "there is an airplane near a cart"),
        ("site", "No person is holding more than two suitcases", "there is no person holding more than 2 suitcases"),
        (
            "site",
            "There are at least as many helmets as people",
            "the number of helmets is at least the number of people",
        ),
        ("photo", "Are there any black glasses?", "there are black glasses"),
        ("site", "A cart must never be within 50 pixels of a person", "no cart is at most 50 pixels from a person"),
        # Reversed relations
        ("site", "How many suitcases is each person holding?", "the number of suitcases that each person is holding"),
        ("site", "There is a cart that all the suitcases are on", "there is a cart that every suitcase is on"),
        ("site", "No cart contains more than 12 suitcases", "there is no cart that more than 12 suitcases are in"),
        ("photo", "What is the man holding?", "the name of the thing that the man is holding"),
        # Unlike a direction, "on" need hold for only one of a group.
        ("site", "How many suitcases are on the carts?", "the number of suitcases on one of the carts"),
    ],
)
def test_what_a_question_asks(world, question, expected):
    program = PARSERS[world].parse(question)
    assert describe_result(program, len(program.steps) - 1) == expected


ARGUMENTS = {
    **dict.fromkeys(("attribute", "attributes"), "color"),
    **dict.fromkeys(("value", "values"), "red"),
    **dict.fromkeys(("relation", "direction", "side"), "left"),
    **{"number": "2", "way": "large", "extreme": "max", "wording": "touching", "code": "x.area > 1"},
}
INPUT_STEPS = {"OBJECTS": 1, "NUMBER": 2, "TRUTH": 3, "TEXT": 4, "NUMBERS": 5}


@pytest.mark.parametrize("name", [name for name in OPERATIONS if name != WRITTEN])
def test_every_operation_has_a_wording(name):
    operation = OPERATIONS[name]
    arguments = tuple(ARGUMENTS[parameter] for parameter in operation.parameters)
    steps = (
        vqa.Step("scene"),
        vqa.Step("filter", ("shape", "cube"), (0,)),
        vqa.Step("count", (), (1,)),
        vqa.Step("exist", (), (1,)),
        vqa.Step("query", ("color",), (1,)),
        vqa.Step("ratio_each", (), (0, 1)),
        vqa.Step(name, arguments, tuple(INPUT_STEPS[kind.name] for kind in operation.inputs)),
        vqa.Step("number", ("1",)),
    )
    program = vqa.Program(steps)
    for text in (describe_action(program, 6), describe_result(program, 6)):
        assert text and text == " ".join(text.split()) and not {*"{}_"} & {*text}


def test_a_step_that_feeds_many_others_is_cut_short():
    steps = [
        vqa.Step("scene"),
        *(vqa.Step("same", ("color",), (i, i)) for i in range(60)),
        vqa.Step("count", (), (60,)),
    ]
    assert "..." in describe_result(vqa.Program(tuple(steps)), 61)
