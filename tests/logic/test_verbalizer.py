"""Written programs are explained in natural English."""

import pytest

from neuro_sym_vqa.logic.reader import parse_expression
from neuro_sym_vqa.logic.verbalizer import in_english


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('count(objects("person")) == 2', "the number of people is 2"),
        ('not any(objects("apple"))', "there is no apple"),
        ('any(x.color in ["red", "blue"] for x in objects())', "there is a thing x such that x's color is red or blue"),
        ('all(p.height > 200 for p in objects("person"))', "for every person p, p's height is more than 200"),
        (
            '[p for p in objects("person") if not any(has(p, h) for h in objects("helmet"))]',
            "the people p such that there is no helmet h such that p has h",
        ),
        ('related(the(objects("cup")), "front", the(objects("oven")))', "the cup is in front of the oven"),
        ("max(objects(), key=lambda x: x.area).name", "the name of the thing with the greatest area"),
        (
            "sorted(objects(), key=lambda x: x.area, reverse=True)[1]",
            "the second of the things in descending order of area",
        ),
        (
            "count(a for a in objects() for b in objects() if near(a, b))",
            "the number of pairs of a thing a and a thing b such that a is near b",
        ),
        ('the(objects("cup")).left', "the left edge of the cup"),
    ],
)
def test_a_program_in_english(text, expected):
    assert in_english(parse_expression(text)) == expected
