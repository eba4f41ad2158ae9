"""Programs as people write them: their answers, their mistakes and their limits."""

import json
import re
from dataclasses import replace

import pytest

import neuro_sym_vqa as vqa
from boxes import ask, scene, thing
from neuro_sym_vqa.logic.definitions import library
from neuro_sym_vqa.logic.primitives import PRIMITIVES
from scenery import CHECKOUT

SITE = scene(
    thing("person", 20, 50, 70, 220),
    thing("helmet", 38, 52, 34, 26, color="yellow"),
    thing("person", 300, 50, 70, 220),
    thing("helmet", 500, 400, 34, 26, color="white"),
)
PAGE = (CHECKOUT / "docs/reference/query-language.md").read_text()


def test_every_example_of_the_reference_page():
    code = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    exec(code, names := {})
    examples = re.findall(r"^\|[^|]+\| `(.+)` \| ([^|]+) \|$", PAGE, re.MULTILINE)
    answers = {text: vqa.Pipeline().ask(names["scene"], text).value or "*none*" for text, _ in examples}
    assert answers == dict(examples) and len(examples) > 30
    shown = " ".join(answers)
    assert [name for name in PRIMITIVES if not re.search(rf"\b{name}\b", shown)] == []
    assert {*re.findall(r"`(\w+)\(", PAGE)} <= {*PRIMITIVES, *library(), "str", "Parser"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('count(objects("helmt"))', 'unknown name "helmt", in `"helmt"` at column 15. Did you mean "helmet"?'),
        ("cont(objects())", 'unknown function "cont", in `cont` at column 1. Did you mean "count"?'),
        ('any(x.colr == "red" for x in objects())', 'Did you mean "color"?'),
        ('any(x.color == "yelow" for x in objects())', 'Did you mean "yellow"?'),
        ('any(related(a, "waering", b) for a in objects() for b in objects())', 'Did you mean "wearing"?'),
        ("count(x for x in objects() if x.x < picture.widht)", 'Did you mean "width"?'),
        ("count(objects(helmet))", 'write it in quotes: "helmet"'),
        ('objects("helmet").color', "an object is needed, not a list of objects"),
        ('count(x.color == "white" for x in objects())', "count takes things, not yes or no"),
        ('any(x == "helmet" for x in objects())', "an object cannot be compared with a word"),
        ('overlap(objects("helmet"), objects("person"))', "the arguments do not fit overlap(a, b)"),
        ('count(objects()) / (count(objects("dog")) or 1)', "`and` and `or` give only yes or no"),
        ("max(objects())", "objects have no order of their own"),
        ('count(objects("person")', 'the program lacks a ")"'),
        ('count(objects("person")) = 2', "syntax error"),
        ("count(objects())" + " + 1" * 80, "nested deeper than the limit"),
        ("count(objects([" + "1, " * 1500 + "]))", "longer than the limit of 4,000 characters"),
    ],
)
def test_a_mistake_is_pointed_at_and_goes_to_no_model(text, message):
    answer = vqa.Pipeline(reasoner="hybrid").ask(SITE, text)
    assert answer.value is None and message in answer.reason


@pytest.mark.parametrize(
    "text",
    [
        '__import__("pathlib").Path("ran").touch()',
        'open("ran", "w")',
        "eval(\"open('ran', 'w')\") or objects()",
        "[c for c in objects().__class__.__mro__]",
        "the(objects()).__class__",
        '(lambda: open("ran", "w"))() or objects()',
        "[(y := 1) for x in objects()]",
        "count(objects(f\"{open('ran', 'w')}\"))",
        "count(*objects())",
        "count(objects(**objects()))",
    ],
)
def test_no_text_runs_as_python(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ask(SITE, text).reason.startswith("not understood") and not (tmp_path / "ran").exists()


def test_a_join_past_the_limit_is_refused():
    crowded = scene(*(thing("person", i, i, 9, 9) for i in range(200)))
    three = "count(a for a in objects() for b in objects() for c in objects())"
    assert "8,000,000 combinations" in ask(crowded, three).reason
    assert ask(crowded, "count(a for a in objects() for b in objects() if a.x < b.x)").value == "19900"


def test_a_premise_is_checked_even_where_no_object_reaches_it():
    assert ask(SITE, 'any(related(x, "left", the(objects("dog"))) for x in objects("cat"))').reason == (
        'nothing matches `the(objects("dog"))`'
    )
    assert ask(SITE, 'the(objects("helmet")).color').reason == '2 things match `the(objects("helmet"))`'
    assert "divides by zero" in ask(SITE, 'count(objects()) / count(objects("dog"))').reason


def test_a_guard_holds_inside_a_loop():
    dogs = 'objects("dog")'
    for guarded in (
        f"count(p for p in objects() if len({dogs}) > 0 and p.y > max(d.y for d in {dogs}))",
        f"count(p for p in objects() if {dogs} if p.y > the({dogs}).y)",
        f"sum(p.y - the({dogs}).y if {dogs} else 0 for p in objects())",
        f"count(p for p in objects() if not (not {dogs} or related(p, 'left', the({dogs}))))",
    ):
        assert ask(SITE, guarded).value == "0"


def test_a_failed_all_knows_its_counterexamples():
    for text in (
        'all(any(related(p, "wearing", h) for h in objects("helmet")) for p in objects("person"))',
        'not any(p for p in objects("person") if not any(has(p, h) for h in objects("helmet")))',
        "Is every person wearing a helmet?",
    ):
        answer = ask(SITE, text)
        assert (answer.value, answer.counterexamples) == ("no", (SITE.objects[2],))
    assert ask(SITE, "not all(x.area > 0 for x in objects())").counterexamples == ()


@pytest.mark.parametrize(
    ("text", "indices"),
    [
        ("Which people have no helmet?", [2]),
        ("The person left of the white helmet and right of the yellow helmet", [2]),
        ('[x for x in objects("helmet") if x.y > 100]', [3]),
        ('count(x for x in objects("person") if x.x > 100)', [2]),
        ("max(objects(), key=lambda x: x.y).color", [3]),
        ('any(x.color == "white" for x in objects("helmet"))', [3]),
        ('[x.color for x in objects("helmet")]', [1, 3]),
    ],
)
def test_a_result_can_be_objects(text, indices):
    assert ask(SITE, text).objects == tuple(SITE.objects[i] for i in indices)


def test_a_program_is_taken_by_the_commands(nsvqa, tmp_path):
    vqa.write_scenes(tmp_path / "set/scenes.json", [SITE, replace(scene(*SITE.objects[:2]), image="b.png")])
    bare = '[p for p in objects("person") if not any(related(p, "wearing", h) for h in objects("helmet"))]'
    output = json.loads(nsvqa("ask", "a.png", bare, "--data", "set", "--detector", "gt", "--json").out)
    assert (output["program"], output["objects"]) == (bare, [{"name": "person", "bbox": [300, 50, 70, 220]}])
    assert output["steps"][-1]["says"].startswith("the people p such that there is no helmet h")
    assert nsvqa("find", "set", bare, "--detector", "gt").out.strip().endswith("a.png")
    rows = (
        {"image": "a.png", "question": text, "answer": answer}
        for text, answer in ((bare, "person"), (f"count({bare})", 2))
    )
    (tmp_path / "set/questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert json.loads(nsvqa("predict", "--data", "set").out.splitlines()[0])["objects"] == output["objects"]
    scored = json.loads(nsvqa("compare", "--data", "set", "--json", "--report", "report.html").out)
    assert [error["answer"] for error in scored["runs"][0]["errors"]] == ["1"]


def test_a_network_declines_a_program():
    data = vqa.Dataset.sample()
    answer = vqa.Pipeline(reasoner="rn").ask(next(iter(data.scenes.values())), 'count(objects("cube"))')
    assert answer.value is None and "reads only English" in answer.reason


def test_a_written_program_is_stored_with_its_question(tmp_path):
    words = vqa.CLEVR.covering([SITE])
    question = vqa.Question("How many?", "a.png", 0, "2", vqa.Program.read('count(objects("person"))', words))
    vqa.write_questions(tmp_path / "questions.json", [question])
    assert vqa.read_questions(tmp_path / "questions.json", words)[0].program == question.program
