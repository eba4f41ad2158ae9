"""Questions generated for CLEVR's scenes: their answers, their balance, and templates from files."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro_sym_vqa import (
    CLEVR,
    Dataset,
    NsvqaError,
    Parser,
    Program,
    Step,
    execute,
    generate_questions,
    generate_scenes,
    read_templates,
)
from neuro_sym_vqa.generation.builtin_templates import builtin_templates
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.programs.question import question_type
from scenery import SCENE, scene_of

SCENES = list(generate_scenes(150))
QUESTIONS = list(generate_questions(SCENES))
TEMPLATE = {
    "text": ["How many <C> <S>s are <R> the [big] cylinder?"],
    "nodes": [
        {"type": "scene", "inputs": []},
        {"type": "filter_unique", "inputs": [0], "side_inputs": ["cylinder"]},
        {"type": "relate_filter_count", "inputs": [1], "side_inputs": ["<R>", "<C>", "<S>"]},
    ],
    "params": [{"type": "Color", "name": "<C>"}, {"type": "Shape", "name": "<S>"}, {"type": "Relation", "name": "<R>"}],
    "constraints": [{"type": "NULL", "params": ["<C>"]}],
}


def assert_agree(scenes, questions):
    """Assert that each question's program, and the parse of its text, both give its answer."""
    assert questions
    for question in questions:
        scene = scenes[question.image_index]
        assert execute(question.program, scene).value == question.answer
        assert execute(Parser().parse(question.text), scene).value == question.answer, question.text


@settings(max_examples=15)
@given(st.integers(0, 2**31))
@pytest.mark.slow
def test_generator_parser_and_executor_agree(seed):
    scenes = list(generate_scenes(6, seed=seed))
    assert_agree(scenes, list(generate_questions(scenes, per_scene=25, seed=seed)))


def test_they_agree_on_the_official_templates(clevr):
    if not (clevr / "templates").exists():
        pytest.skip("there are no templates")
    questions = list(generate_questions(SCENES, templates=read_templates(clevr / "templates")))
    assert len({question.family for question in questions}) == 90
    assert_agree(SCENES, questions)


def test_they_agree_on_composed_templates():
    questions = list(generate_questions(SCENES[:40], per_scene=15, templates=builtin_templates(name="composed")))
    by_parser = [execute(Parser().parse(q.text), SCENES[q.image_index]).value == q.answer for q in questions]
    assert all(execute(q.program, SCENES[q.image_index]).value == q.answer for q in questions)
    assert sum(by_parser) > 0.99 * len(questions)  # a long chain of clauses may hang on either of two nouns


def program_form(program, index=-1):
    """Return a program's structure as text, without its filters and arguments, and with each step's inputs sorted."""
    step = program.steps[index]
    inputs = sorted(program_form(program, i) for i in step.inputs)
    return inputs[0] if step.operation == "filter" else f"{step.operation}({', '.join(inputs)})"


def test_no_template_has_the_form_of_one_of_closures(clevr):
    if not (file := clevr / "extra/closure.json").exists():
        pytest.skip("there are no CLOSURE questions")
    closure = {program_form(question.program) for question in Dataset(clevr, questions=file).questions}
    templates = builtin_templates() + builtin_templates(name="composed")
    ours = {
        program_form(t.program(dict.fromkeys((n for n, k in t.kinds.items() if k == "relation"), "left")))
        for t in templates
    }
    assert len(closure) == 7
    assert not closure & ours


def test_our_templates_cover_clevrs_functions_and_types():
    assert len(QUESTIONS) == 1500
    assert len({step.function for q in QUESTIONS for step in q.program.steps}) == 26
    assert len({question_type(q.program) for q in QUESTIONS}) == 5


def test_no_answer_runs_ahead_in_a_family():
    for family in {q.family for q in QUESTIONS}:
        counts = [*sorted(Counter(q.answer for q in QUESTIONS if q.family == family).values(), reverse=True), 0]
        assert counts[0] <= counts[1] + 2


def test_every_relation_does_work():
    checked = 0
    for question in QUESTIONS:
        steps, scene = question.program.steps, SCENES[question.image_index]
        results = execute(question.program, scene).trace.results
        used = [step.inputs[0] for step in steps if step.operation in ("unique", "count", "exist")]
        for i in [i for i, step in enumerate(steps) if step.operation == "relate"]:
            idle = execute(Program((*steps[:i], Step("scene"), *steps[i + 1 :])), scene).trace.results
            assert any(idle[j] != results[j] for j in used if j < len(idle)), question.text
            checked += 1
    assert checked > 500


def test_the_seed_decides_the_questions():
    assert list(generate_questions(SCENES[:5])) == QUESTIONS[:50]
    assert list(generate_questions(SCENES[:5], seed=1)) != QUESTIONS[:50]


def test_a_bare_scene_gets_what_it_allows():
    questions = list(generate_questions([scene_of()], per_scene=1000))
    assert 0 < len(questions) < 1000
    assert {q.answer for q in questions} <= {"0", "no", "yes"}


def test_a_users_template(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps([TEMPLATE]))
    questions = list(generate_questions([SCENE], templates=read_templates(tmp_path), per_scene=5))
    assert len(questions) == 5
    assert all(execute(Parser().parse(q.text), SCENE).value == q.answer for q in questions)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": ["How many <X>s are <R> the cylinder?"]}, "must be in both"),
        ({"nodes": TEMPLATE["nodes"][::-1]}, "refers forward"),
        ({"nodes": [{"type": "shuffle", "inputs": []}]}, "not one of CLEVR's functions"),
        ({"constraints": [{"type": "OUT_NEQ", "params": [1, 7]}]}, "Bad constraint"),
    ],
)
def test_a_bad_template(tmp_path, change, message):
    (tmp_path / "mine.json").write_text(json.dumps([TEMPLATE, TEMPLATE | change]))
    with pytest.raises(NsvqaError, match=f"mine.json, template 1.*{message}"):
        read_templates(tmp_path)


def test_our_templates_begin_as_most_official_questions_do(clevr):
    def opening(question):
        return tuple(Codebook(CLEVR, merge_synonyms=True).tokens(question.text)[:2])

    ours = {opening(question) for question in generate_questions(generate_scenes(200))}
    official = Dataset(clevr, "val").questions[:1000]
    assert {("what", "color"), ("how", "many"), ("is", "there")} < ours
    assert sum(opening(question) in ours for question in official) > 0.95 * len(official)
