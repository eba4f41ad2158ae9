"""Questions about a scene with partial, free-text labels, as GQA's are."""

import json

import pytest

from living_room import question, write_gqa
from neuro_sym_vqa import Dataset, LoadOptions, Parser, Question, Registry
from neuro_sym_vqa.english.grammar.utterances import GRAMMAR
from neuro_sym_vqa.english.lexer import Lexer
from neuro_sym_vqa.scene.words import canonical_value, noun_of, nouns_for
from rule_examples import example_failures, has_living_room_example


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return Dataset(write_gqa(tmp_path_factory.mktemp("gqa"), []), "val")


@pytest.fixture(scope="module")
def ask(data):
    reasoners = {
        name: Registry().reasoner(name).load(LoadOptions(vocabulary=data.vocabulary)) for name in ("rules", "hybrid")
    }
    return lambda text, by="rules": reasoners[by].answer([data.scenes["007.jpg"]], [Question(text)])[0]


def test_every_rule_has_an_example_that_it_answers(data, ask):
    assert not [
        *example_failures(
            [rule for rule in GRAMMAR.rules if has_living_room_example(rule)], Lexer(data.vocabulary), ask
        )
    ]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("what's the couch made of", "leather"),
        ("Is the table wooden?", "yes"),
        ("WHAT COLOUR IS THE SOFA", "black"),
        ("Is there an animal on the furniture?", "yes"),
        ("Is there a vehicle?", "no"),
        ("What is the furniture that the table is in front of?", "leather sofa"),
        ("What is under the cat?", "leather sofa"),
        ("Is the lamp to the right of the clock?", "yes"),
        ("How many people are there?", "1"),
        ("Is the sofa black and white?", "no"),
    ],
)
def test_words_go_by_meaning_and_relations_both_ways(text, answer, ask):
    assert ask(text).value == answer


def test_spellings_and_synonyms():
    assert noun_of("Counter Tops") == noun_of("countertop")
    assert noun_of("green house") != noun_of("greenhouse")
    assert {"mouse", "device"} <= nouns_for("computer mouse")
    assert "device" not in nouns_for("chair")
    assert canonical_value("little") == canonical_value("small")


def test_an_unknown_word_is_named_and_lowers_confidence(ask):
    unknown = ask("Is there a zorblat on the sofa?")
    assert unknown.value == "no" and "zorblat" in unknown.note
    assert unknown.confidence < ask("Is there a dog on the sofa?").confidence
    assert not ask("Is the table at the bottom?").note


@pytest.mark.parametrize("reasoner", ["rules", "hybrid"])
def test_a_guess_says_what_it_left_out(ask, reasoner):
    guessed = ask("What color is the fluffy cat on the sofa?", reasoner)
    assert (guessed.value, guessed.guess) == (None, "black") and "fluffy" in guessed.note
    assert guessed.confidence < ask("What color is the sofa?", reasoner).confidence


def test_a_guess_is_the_answer_only_to_the_benchmarks_own_questions(nsvqa, tmp_path):
    text = "What color is the fluffy cat?"
    write_gqa(tmp_path, [question(text)])
    (tmp_path / "mine.csv").write_text(f"image,question\n007.jpg,{text}")
    own, mine = (json.loads(nsvqa("predict", "--data", ".", *more).out) for more in ((), ("--questions", "mine.csv")))
    assert (own["answer"], own.get("guess"), mine["answer"], mine["guess"]) == ("black", None, None, "black")


@pytest.mark.parametrize("text", ["Why is the woman happy?", "sofa the color what", "What color is the"])
def test_what_cannot_be_read_gets_no_answer(text, ask):
    answer = ask(text, "hybrid")
    assert answer.value is None and "not understood" in answer.reason


@pytest.mark.parametrize(
    "text", ["Is the napkin paper?", "Is the napkin not paper?", "Does the napkin look paper?", "Is the vase glass?"]
)
def test_a_noun_that_is_also_a_material_is_said_of_the_subject(data, text):
    assert [step.function for step in Parser(data.vocabulary).parse(text).steps].count("filter_attribute") == 1
