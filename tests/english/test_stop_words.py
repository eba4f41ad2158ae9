"""Every word means something or is harmless. Otherwise the question is declined, and the word is named."""

import pytest

from neuro_sym_vqa import NotUnderstood, Parser, Pipeline
from neuro_sym_vqa.english.patterns import expand
from neuro_sym_vqa.english.stop_words import APPROXIMATIONS, SKIP_RULES
from scenery import SCENE, scene_of, thing

ask = Pipeline(reasoner="rules").ask
MATTE = scene_of(thing("small gray rubber cube", 0, 0), thing("large yellow rubber sphere", 2, 2))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is only the cylinder large?", "no"),
        ("Is just the ball blue?", "yes"),
        ("Are only the red things cubes?", "no"),
        ("Are only cubes red?", "yes"),
        ("Is the cylinder right of two cubes?", "no"),
        ("Are only the cubes red?", "no"),
        ("Are there only cubes?", "no"),
        ("Are there only small things and metal things?", "yes"),
        ("Is there a single cube?", "no"),
        ("Are there only two things of the same shape?", "no"),
        ("Which shape only has rubber things?", "sphere"),
        ("Is there an even number of cubes and spheres?", "yes"),
        ("Is there an odd number of cubes and spheres?", "no"),
        ("How many things are left of no cube?", "1"),
        ("How many things have no cube behind them?", "1"),
        ("How many things are the same color as no cube?", "3"),
        ("Are there more rubber cubes than any other metal things?", "no"),
    ],
)
def test_a_word_that_changes_the_meaning_is_read(text, expected):
    answer = ask(SCENE, text)
    assert (answer.value, answer.note) == (expected, None)


@pytest.mark.parametrize("text", ["Is the ball left of most cubes?", "How many non things are there?"])
def test_a_word_that_cannot_be_read_is_refused(text):
    with pytest.raises(NotUnderstood):
        Parser().parse(text)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Is there a bright cube?", "bright"),
        ("Is there a used cube?", "used"),
        ("How many cubes are standing?", "standing"),
        ("How many colored things are there?", "colored"),
        ("Is the ball very small?", "very"),
        ("Are the red things the same regardless of size?", "regardless of size"),
        ("There are two metal things; what color is the one nearest the ball?", "metal"),
    ],
)
def test_an_unused_word_is_named_and_leaves_only_a_guess(text, word):
    answer = ask(SCENE, text)
    assert (answer.value, answer.reason) == (None, f'the reading makes no use of "{word}"')
    assert answer.guess and answer.confidence < 0.9
    assert Parser().try_parse(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "Please, how many red colored cubes are visible in the picture?",
        "Are there exactly two red things here?",
        "What color is the ball sitting next to the cylinder?",
        "Are the two red things the same size as each other?",
    ],
)
def test_harmless_words_need_no_note(text):
    answer = ask(SCENE, text)
    assert (answer.note, answer.confidence > 0.9) == (None, True)


def test_every_skipped_phrase_is_named_where_it_describes_a_thing_or_is_harmless_anywhere():
    for pattern, rule in SKIP_RULES.items():
        for phrase in map(" ".join, expand(pattern)) if "*" not in rule.after else ():
            assert Parser().read(f"Are there any {phrase} red cubes?").lost == (phrase,)


def test_an_approximate_reading_is_named():
    assert (
        ask(SCENE, "Is a tall thing touching the ball?").note == 'read "tall" as "large", read "touching" as "next to"'
    )
    assert set(APPROXIMATIONS) <= Parser()._lexer.words


def test_gold_and_silver_are_metal_unless_said_to_be_matte():
    texts = ("Is there a gold ball?", "Is there a silver cube?", "Is the cube silver?", "Is there a matte gold ball?")
    assert [ask(MATTE, text).value for text in texts] == ["no", "no", "no", "yes"]
    assert ask(MATTE, "What shape is the gold thing?").value is None
    loose = Pipeline(reasoner="hybrid").ask(MATTE, "What shape is the gold thing?")
    assert (loose.guess, 'takes "gold" as "yellow"' in loose.note, loose.confidence < 0.9) == ("sphere", True, True)


def test_a_question_may_have_200_words():
    text = "How many things are " + "red cubes or " * 65 + "balls?"
    assert (len(text.split()), ask(SCENE, text).value) == (200, "3")
    with pytest.raises(NotUnderstood, match="limit of 200 words"):
        Parser().parse(f"Please, {text}")
