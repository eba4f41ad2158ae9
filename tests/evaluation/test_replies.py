"""The lenient score, on replies as models write them."""

import pytest

from neuro_sym_vqa import CLEVR, Vocabulary
from neuro_sym_vqa.evaluation.lenient_score import is_leniently_right

VOCABULARY = Vocabulary(names=("person",)).with_partial_labels()
COLOR, COUNT, THERE, OPEN = (
    "What color is the bus?",
    "How many cups are there?",
    "Is there a lamp?",
    "Is the gate open?",
)


@pytest.mark.parametrize(
    ("question", "truth", "right", "wrong"),
    [
        (COLOR, "blue", "<think>Red? No.</think> Blue", "<think>Blue, surely.</think> Green"),
        (COLOR, "blue", "Could be green.</think>\n\nblue<|im_end|>", "<think>It is blue, but let me"),
        (COLOR, "blue", "<|begin_of_box|>blue<|end_of_box|>", "It might be blue"),
        (COLOR, "blue", "The bus is blue. " * 200 + "The bus", "blue or green"),
        (COLOR, "blue", "Red came to mind. Final answer: **blue**", "The answer is not blue"),
        ("What is it in?", "box", "[THINK]a bag[/THINK]a box</s>", "<|begin_of_box|>tin<|end_of_box|>"),
        (COUNT, "5", "3 on the tray and 2 behind it, so there are 5.", "3 on the tray and 5 behind it"),
        (COUNT, "5", "I count 2 + 3 = 5", "5 here and 1 there, making 6"),
        (COUNT, "5", "2 red and 3 white: five cups in total.", "5 or 6"),
        (COUNT, "5", "1. left\n2. right\nAnswer: 5", "The total is 5 or 6"),
        (COUNT, "42", "Forty-two.", "Forty."),
        (COUNT, "32", "thirty two", "thirty"),
        (COUNT, "thirty two", "32 cups", "2 cups"),
        (COUNT, "105", "One hundred and five", "One hundred"),
        (COUNT, "2300", "two thousand three hundred cups", "three hundred cups"),
        (COUNT, "1200", "There are 1,200 cups.", "1, 200"),
        (COUNT, "1,200", "1200", "200"),
        (COUNT, "200", "200", "1,200"),
        (COUNT, "12", "12\n" * 400 + "1", "12\n13\n" * 200),
        (COLOR, "blue", "Blue\n\n" * 400 + "Bl", "Blue\nGreen\n" * 200),
        (COLOR, "light blue", "light blue " * 400 + "lig", "light blue dark red " * 200),
        (THERE, "no", "A lamp is absent from the image.", "There is a lamp with no shade."),
        (THERE, "yes", "The photo shows a lamp that is not on.", "The room lacks a lamp."),
        (THERE, "yes", "There is a lamp rather than a candle.", "There is a candle instead of a lamp."),
        (THERE, "no", "A lamp with a shade is not visible.", "I see a lamp and no sofa."),
        (THERE, "no", "No\n" * 400, "No\nYes\n" * 9),
        (THERE, "no", "no " * 400, "No\nWait, yes."),
        (THERE, "no", '```json\n{"why": "Yes, I looked.", "answer": "No"}\n```', '{"why": "No.", "answer": "yes"}'),
        (THERE, "yes", '{"answer": true}', '{"answer": null, "guess": "yes"}'),
        (COUNT, "3", '{"answer": 3, "confidence": 1}', '{"answer": 1, "confidence": 3}'),
        (COLOR, "blue", "Here: {'Answer': 'Blue', 'not': 'red'}", '{"seen": "a blue car", "answer": "green"}'),
        (COLOR, "blue", '{"answer": ["blue"], "why": "red is', '[{"answer": "red"}, {"answer": "blue"}]'),
        (COLOR, "blue", '{"answer": "red", "final_answer": "blue"}', '{"answer": ["blue", "red"]}'),
        (THERE, "no", "Nope", "Yep, no doubt"),
        (THERE, "yes", "Yeah there is one", "Nah."),
        ("Is there a oven in the imange?", "no", "The picture doesn't show an oven", "The picture shows an oven"),
        ("Does the image depict an oven?", "no", "The photo doesn't show an oven", "The photo doesn't show a sink"),
        ("Is there an oven by the wall?", "no", "The picture doesn't show an oven", "There is no big oven"),
        ("Is there an oven or a sink?", "no", "No.", "The picture doesn't show an oven"),
        (THERE, "no", "I can't see a lamp here.", "I can't tell whether there is a lamp."),
        (THERE, "no", "There are no lamps in this photo", "There is no sofa."),
        (THERE, "yes", "There is a lamp, but it is not on.", "There is no lamp."),
        (THERE, "yes", "Yes, though it has no shade.", "Yes and no."),
        (THERE, "yes", "There is.", "Perhaps there is a lamp."),
        (OPEN, "yes", "The gate is wide open.", "The gate is shut."),
        (OPEN, "no", "The gate isn't open.", "No idea."),
    ],
)
def test_a_reply_is_read_for_what_it_commits_to(question, truth, right, wrong):
    assert [is_leniently_right(reply, truth, question, VOCABULARY) for reply in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("The answer is (C), since a van is larger.", "c"),
        ("I would go with option A here", "a"),
        ("It is a bus, so B.", "b"),
        ("Not B. Final answer: A", "a"),
        ("It looks like a van to me", "c"),
        ("A or B", None),
        ("a car or a bus", None),
        ("It is a vehicle", None),
    ],
)
def test_an_options_letter_in_prose(reply, letter):
    credited = [
        option
        for option in "abc"
        if is_leniently_right(reply, option, "What is it?", VOCABULARY, ("a car", "a bus", "a van"))
    ]
    assert credited == [letter] * bool(letter)


@pytest.mark.parametrize("vocabulary", [VOCABULARY, CLEVR], ids=["open", "closed"])
@pytest.mark.parametrize(
    ("question", "truth", "right", "wrong"),
    [
        (
            "What animal is it?",
            "cat",
            [
                *(
                    "It is a cat.",
                    "A small, black cat",
                    "Sure, a cat.",
                    "A cat, I think",
                    "It's not a dog, it's a cat.",
                ),
                *("There is no doubt that it is a cat.", "The animal that is not moving is a cat."),
            ],
            [
                *("There is no cat.", "I don't see any cat", "It does not look like a cat.", "A cat is not visible."),
                *("I don't think it is a cat", "Neither a cat nor a xylophone", "Something other than a cat"),
                *("Either cat or xylophone.", "A zorb or a black cat", "cat/zorb", "A cat. Or a zorb."),
                *("cat, dog, horse, cow", '{"answer":["cat","dog"]}', "It is a zorb, a cat and a quux", "Zorb\nCat"),
            ],
        ),
        (
            "What sport is it?",
            "tennis",
            ["They are playing tennis.", "Tennis, on grass", "It is tennis, with no net or lines."],
            ["Either tennis or squash.", "tennis, squash", "There is no tennis."],
        ),
        (
            COUNT,
            "2",
            ["There are two cups.", "Two, with no saucers.", "No doubt there are 2", "Two cups are over the sink."],
            ["More than two.", "At least 2", "Two or more", "Fewer than two", "Up to 2", "There is no 2."],
        ),
        (
            COUNT,
            "0",
            ["There are no cups.", "I see no clean cups here", "None.", "No", "There is no such thing."],
            ["No idea.", "I have no way of knowing.", "There is no doubt that there are cups.", "There is no sofa."],
        ),
        ("How many people are there?", "0", ["There is no one."], ["No one can tell."]),
        ("How many people are there?", "1", ["One person."], ["No one can tell.", "There is no one."]),
        (
            OPEN,
            "no",
            ["No, it is not.", "It is not, no."],
            ["No idea.", "I have no way of knowing.", "Either no or xylophone.", "There is no no.", "No or maybe"],
        ),
        (OPEN, "yes", ["Yes, it is not shut."], ["There is no yes.", "It is not yes.", "I would not say yes."]),
    ],
)
def test_negations_alternatives_lists_bounds_and_refusals_earn_nothing(vocabulary, question, truth, right, wrong):
    assert [reply for reply in right + wrong if is_leniently_right(reply, truth, question, vocabulary)] == right
