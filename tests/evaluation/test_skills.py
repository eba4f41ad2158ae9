"""The lenient score, question types, the breakdown by skill, and the blind prior."""

import json

import pytest

from neuro_sym_vqa import CLEVR, Answer, Dataset, Parser, Question, Vocabulary, evaluate, write_questions, write_scenes
from neuro_sym_vqa.evaluation.lenient_score import is_leniently_right
from neuro_sym_vqa.evaluation.skills import infer_question_type, prior_answers
from neuro_sym_vqa.programs.answer import normalise_answer
from scenery import SCENE

OPEN = Vocabulary(names=("cup",)).with_partial_labels()


@pytest.mark.parametrize(
    ("vocabulary", "reply", "value"),
    [
        (CLEVR, " Cube. ", "cube"),
        (CLEVR, "True", "yes"),
        (CLEVR, "Ball", "ball"),
        (OPEN, "The Sofa.", "the sofa"),
        (Vocabulary(names=("T-Shirt",)), "t-shirt.", "T-Shirt"),
        (CLEVR, ".", None),
    ],
)
def test_normalising_changes_no_word(vocabulary, reply, value):
    assert normalise_answer(Answer(reply), vocabulary).value == value


@pytest.mark.parametrize(
    ("vocabulary", "question", "truth", "right", "wrong"),
    [
        (
            CLEVR,
            "How many cubes?",
            "2",
            ["there are two cubes", "2.0", "two, and the red one is small"],
            ["2 or 3", "12", "2.5", "not 2"],
        ),
        (CLEVR, "How many cubes?", "0", ["there are no cubes", "none"], ["there is one"]),
        (CLEVR, "Is it red?", "yes", ["yes, there is no doubt"], ["yes or no", "yes no", "no, yes", "eyes"]),
        (CLEVR, "Is it red?", "no", ["no it is not", "the answer is no"], ["yes, there is no other", "i know"]),
        (
            CLEVR,
            "What shape is left of the cube?",
            "sphere",
            ["a ball", "the thing left of the cube is a sphere", "not a cylinder but a sphere"],
            ["cube or sphere", "cube, sphere", "a sphere and a cylinder", "it is not a sphere"],
        ),
        (CLEVR, "Is it red or blue?", "red", ["it is red"], ["red or blue", "it is red and blue"]),
        (
            OPEN,
            "What is the cat on?",
            "couch",
            ["sofa", "the cat is on a brown sofa"],
            ["sofa or bed", "bed, couch", "furniture"],
        ),
        (OPEN, "What color is the cup?", "gray", ["grey", "the small cup is gray"], ["gray and white", "black"]),
        (OPEN, "Which side is it on?", "left", ["on the left side"], ["left or right"]),
    ],
)
def test_the_lenient_score(vocabulary, question, truth, right, wrong):
    assert [reply for reply in right + wrong if is_leniently_right(reply, truth, question, vocabulary)] == right


@pytest.mark.parametrize(
    ("text", "answer", "kind"),
    [
        ("Any blorps?", "no", "exist"),
        ("Number of blorps?", "3", "count"),
        ("More blorps than zibs?", "yes", "compare_numbers"),
        ("Blorp and zib, same hue?", "no", "compare_attribute"),
        ("Hue of the blorp?", "red", "query_attribute"),
    ],
)
def test_a_question_that_is_not_understood_still_has_a_type(text, answer, kind):
    assert infer_question_type(Question(text, answer=answer), None) == kind


def test_a_model_that_ignores_relations_is_found_out(tmp_path):
    asked = [("How many cubes are left of the cylinder?", "1", "3"), ("How many red things are there?", "2", "2")] * 20
    asked += [("What color is the cylinder?", "yellow", "yellow"), ("How many small cubes are there?", "2", "7")]
    write_scenes(tmp_path / "scenes.json", [SCENE])
    write_questions(tmp_path / "questions.json", [Question(text, "a.png", answer=true) for text, true, _ in asked])
    (tmp_path / "a.json").write_text(
        json.dumps([{"question_index": i, "answer": row[2]} for i, row in enumerate(asked)])
    )
    result = evaluate(Dataset(tmp_path), reasoner=f"answers={tmp_path / 'a.json'}")
    assert result.dropped_counts == {"relate": 20}
    assert [weak.score for weak in result.weakest] == [(21, 0)]  # the relation and the cubes are one finding
    assert result.breakdowns["by_operation"]["filter_color"] == (20, 20)
    assert result.breakdowns["by_object_size"] == {"3 to 10%": (1, 1)}
    assert result.groups.prior.sum() == 22  # "2" for every count, and "yellow"


def test_the_prior_does_not_go_by_the_order_of_a_programs_choices():
    programs = [Parser(OPEN).parse(f"Is the cup {a} or {b}?") for a, b in (("red", "blue"), ("blue", "red"))]
    assert prior_answers([Question("", answer="red")] * 2, programs) == ["blue", "blue"]
