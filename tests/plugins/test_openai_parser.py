"""`--parser openai`, against a mock that writes programs as models do."""

import csv
import json
import re
import threading
from dataclasses import replace

import pytest

import neuro_sym_vqa as vqa
from mock_server import completion, mock_server
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict
from neuro_sym_vqa.toolkit.programs import NoReply, load_parser
from nsvqa_openai.glossary import Glossary
from nsvqa_openai.program_extractor import extract_programs
from nsvqa_openai.prompts import EXAMPLES, NO_PROGRAM

CUPS = 'count(objects("cup"))'
PICTURE = "CLEVR_val_000000.png"
SCENE = vqa.SceneGraph.from_objects(
    "private-kitchen.jpg",
    [vqa.SceneObject(name=name, box=(x, 437, 50, 20)) for name, x in (("cup", 11), ("cup", 111), ("plate", 211))],
    (640, 480),
)


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("NSVQA_REPLIES", str(tmp_path / "replies.sqlite"))


def last_question(prompt):
    return re.findall(r"^Question: (.*)", prompt, re.MULTILINE)[-1]


def scripted_replies(*replies):
    """Return a `respond` that gives these replies one after another. A text is a completion's content."""
    rest = iter(replies)
    return lambda *_: completion(reply) if isinstance(reply := next(rest), str) else reply


def spec(url, options=""):
    return f"openai={url},model=tiny,retries=0{options}"


def pipeline(url, reasoner="rules", options=""):
    return vqa.Pipeline(reasoner=reasoner, parser=spec(url, options))


@pytest.mark.parametrize(
    "reply",
    [
        CUPS,
        f"{CUPS}.",
        f"`{CUPS}`",
        f"```{CUPS}```",
        f"```python\r\n{CUPS}\r\n```",
        f"```\n{CUPS}",
        f"```python\n# Count: the cups\n{CUPS}\n```\nFor two cups it gives:\n```\n2\n```",
        f"```python\nanswer = {CUPS}\n```",
        f'<think>Is it any(objects("cup")), or NO PROGRAM?</think>\n{CUPS}',
        f'Perhaps objects("cup").</think>{CUPS}',
        f'Sure! Here is the program:\n\n{CUPS}\n\nIt counts `objects("cup")`.',
        f'{CUPS}\n- `objects("cup")` gives the cups',
        f"**Program:** `{CUPS}`",
        f"The program is `{CUPS}`, which counts them.",
        'Here it is: count(\n    objects("cup")\n)\nThat is all.',
        f'{CUPS}\n\nQuestion: Is there a dog?\nProgram: any(objects("dog"))',
    ],
)
def test_the_program_is_found_in_a_reply(reply):
    (program,) = extract_programs(reply).programs
    assert str(vqa.Program.read(program, vqa.CLEVR.covering([SCENE]))) == CUPS


@pytest.mark.parametrize("rest", ["\n> 1", " >\n1", " \\\n  > 1", f"\n- {CUPS}", "\nif picture.width > 9\nelse 0"])
def test_a_program_over_several_lines_is_not_cut_short(rest):
    (program,) = extract_programs(f"Program:\n{CUPS}{rest}\nDone.").programs
    assert program.split() == (CUPS + rest).replace("\\", "").split()


@pytest.mark.parametrize("reply", ["NO PROGRAM: text", "`NO PROGRAM: text`", "Sorry. **NO_PROGRAM** - text."])
def test_a_refusal_is_found_in_a_reply(reply):
    assert extract_programs(reply) == ([], "text", False)


def test_a_reply_that_was_cut_off_counts_only_if_its_program_ended():
    assert extract_programs(f"{CUPS} > 1", was_cut=True).is_cut
    assert extract_programs(f"```\n{CUPS} > 1", was_cut=True).is_cut
    assert extract_programs(f"```\n{CUPS}\n```\nThis counts the", was_cut=True).programs == [CUPS]


def test_the_prompts_examples_are_programs():
    vocabulary = vqa.Vocabulary(names=("cup", "dog", "table"), color=("red",))
    for program in EXAMPLES.values():
        assert program.startswith(NO_PROGRAM) or str(vqa.Program.read(program, vocabulary)) == program


def test_the_glossary_has_every_sort_of_word_as_a_program_uses_it():
    vocabulary = vocabulary_from_dict(
        {
            "names": {"cup": ["mug"], "plate": []},
            "kinds": {"crockery": ["cup", "plate"]},
            "attributes": {"height": ["tall", "short"]},
            "relations": ["stacked on"],
            "definitions": {"x is tiny": "x.area < 9", "a hugging b": "iou(a, b) > 0.5"},
        }
    )
    text = Glossary(vocabulary).text_for("")
    uses = ['x in objects("tiny")', 'related(a, "hugging", b)', 'x["height"]']
    said = ['"cup" (also called mug)', '"crockery" (cup, plate)', '"tall", "short"', '"stacked on"', "x.area < 9"]
    assert [part for part in uses + said if part not in text] == []
    for use in uses:
        vqa.Program.read(f"any({use} for x in objects() for a in objects() for b in objects())", vocabulary)


def test_a_large_vocabulary_is_cut_to_the_words_of_the_question():
    names = (*(f"part {n}" for n in range(5000)), "zebra finch", "\u5b89\u5168\u5e3d")
    others = tuple((f"property {n}", tuple(f"value {k}" for k in range(50))) for n in range(100))
    glossary = Glossary(vqa.Vocabulary(names=names, others=others, relations=names[:2000]))
    text = glossary.text_for("Do zebra finches have part 4321? \u6709\u51e0\u4e2a\u5b89\u5168\u5e3d")
    assert len(text) < 16_000
    assert all(f'"{name}"' in text for name in (*names[-2:], "part 4321"))


def test_an_open_vocabulary_tells_nothing_of_the_picture():
    blank = vqa.Vocabulary(names=("person",)).with_partial_labels()
    assert Glossary(blank.covering([SCENE])).text_for("") == Glossary(blank).text_for("")


@pytest.mark.parametrize("reasoner", ["rules", "hybrid"])
def test_a_model_writes_the_program_and_is_sent_only_words(reasoner, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-this-test-0123456789")
    with mock_server(scripted_replies(CUPS)) as (url, requests):
        asking = pipeline(url, reasoner)
        answer = asking.ask(SCENE, "Wie viele Tassen?")
        assert asking.ask(SCENE, 'count(objects("plate"))').confidence == 1  # the user's own program is not sent
    assert (answer.value, answer.confidence, str(answer.trace.program)) == ("2", None, CUPS)
    (request,) = requests
    assert request["messages"] == [{"role": "user", "content": request["prompt"]}]
    assert (last_question(request["prompt"]), request["key"]) == ("Wie viele Tassen?", "Bearer none")
    assert '"plate"' in request["prompt"] and not re.search("kitchen|437", request["prompt"])
    assert pipeline(url, reasoner).ask(SCENE, "Wie viele Tassen?").value == "2"  # stored, and the server is off


def test_the_detectors_doubt_is_noted_and_an_unknown_answer_has_its_program():
    doubtful = replace(SCENE, objects=(replace(SCENE.objects[0], score=0.7), *SCENE.objects[1:]))
    unknown = 'the(objects("plate")).color'
    with mock_server(scripted_replies(CUPS, unknown)) as (url, _):
        count, colour = (pipeline(url).ask(doubtful, text) for text in ("Tassen?", "Farbe?"))
    assert count.confidence is None and re.fullmatch(r"[67]\d% sure if the program is right", count.note)
    assert (colour.value, str(colour.trace.program)) == (None, unknown)


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        ('count(objects("cupp"))', 'Did you mean "cup"?'),
        ("2", "no program"),
        (f'{CUPS}\nany(objects("cup"))', "several expressions"),
        ('__import__("os").getcwd(objects())', "in `__import__"),
    ],
)
def test_a_mistake_is_sent_back_once(mistake, error):
    with mock_server(scripted_replies(mistake, CUPS, mistake, mistake)) as (url, requests):
        asking = pipeline(url)
        assert asking.ask(SCENE, "Tassen?").value == "2"
        for asker in (asking, asking, pipeline(url)):
            assert asker.ask(SCENE, "Becher?").reason.startswith("not understood: the model wrote no valid program")
    assert len(requests) == 4
    assert error in requests[1]["prompt"].removeprefix(requests[0]["prompt"])


def test_a_question_without_a_program_is_declined_at_once():
    with mock_server(scripted_replies("NO PROGRAM: it asks why", completion(CUPS, finish_reason="length"))) as (url, _):
        why, cut = (pipeline(url).ask(SCENE, text) for text in ("Why?", "Tassen?"))
    assert (why.reason, why.missing) == ("not understood: the model says that it has no program (it asks why)", False)
    assert "raise max_tokens" in cut.reason


@pytest.mark.parametrize("first", [[], ['count(objects("cupp"))']])
def test_a_failed_request_is_missing_and_is_asked_again(first):
    with mock_server(scripted_replies(*first, (500, {}), CUPS)) as (url, requests):
        asking = pipeline(url, "hybrid")
        failed = asking.ask(SCENE, "How many cups?")
        assert (failed.value, failed.missing, len(requests)) == (None, True, len(first) + 1)
        assert asking.ask(SCENE, "How many cups?").value == "2"


def test_the_parser_works_alone():
    with mock_server(scripted_replies((500, {}), CUPS)) as (url, _):
        parser = load_parser(vqa.LoadOptions(vocabulary=vqa.CLEVR.covering([SCENE]), parser=spec(url)))
        with pytest.raises(NoReply):
            parser.parse("Tassen?")
        assert str(parser.parse("Tassen?")) == CUPS


def test_ask_shows_the_program(nsvqa):
    program = 'any(objects("cube"))'
    with mock_server(scripted_replies(program)) as (url, _):
        data = "--data", vqa.Dataset.sample().root, "--detector", "gt"
        command = "ask", PICTURE, "Un cube ?", *data, "--parser", spec(url)
        plain, explained, as_json = (nsvqa(*command, *more) for more in ([], ["--explain"], ["--json"]))
    assert plain.out in ("yes\n", "no\n") and f"Program: {program}" in plain.err and "sure" not in plain.err
    assert (explained.out + explained.err).count("Program: ") == 1
    assert [json.loads(as_json.out)[field] for field in ("program", "confidence")] == [program, None]


def test_many_questions_are_asked_together_and_each_text_once(nsvqa, tmp_path):
    def respond(prompt, request):
        if len(requests) in (2, 3, 4):  # the first goes alone
            together.wait(timeout=5)
        text = last_question(prompt)
        return (500, {}) if text == "fails" else completion(f"count(objects()) > {text.split()[-1]}")

    texts, together = ["plus que 0", "plus que 1", "plus que 2", "plus que 0", "fails"], threading.Barrier(3)
    # With stored programs, scoring does not load the grammar, which takes seconds.
    steps = [{"function": "scene", "inputs": []}, {"function": "exist", "inputs": [0]}]
    rows = [{"image": PICTURE, "question": text, "answer": "yes", "program": steps} for text in texts]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with mock_server(respond) as (url, requests):
        data = "--data", vqa.Dataset.sample().root, "--questions", "q.jsonl", "--parser"
        dataset = vqa.Dataset(vqa.Dataset.sample().root, questions=tmp_path / "q.jsonl")
        vqa.compare(dataset, reasoners=["rules", "hybrid"], parser=spec(url, ",reuse=never"))
        result = json.loads(nsvqa("evaluate", *data, spec(url), "--json").out)
        lines = [json.loads(line) for line in nsvqa("predict", *data, spec(url)).out.splitlines()]
        nsvqa("predict", *data, spec(url), "--out", "p.csv")
    assert sorted(text for request in requests if (text := last_question(request["prompt"])) != "fails") == texts[:3]
    assert (result["accuracy"], result["missing"], together.broken) == (0.8, 1, False)
    table = [*csv.DictReader((tmp_path / "p.csv").read_text().splitlines())]
    assert lines[1]["program"] == table[1]["program"] == "count(objects()) > 1"


@pytest.mark.parametrize(
    ("parser", "said"),
    [("openai", "The parser openai needs a server"), ("openai=http://localhost/v1,size=9", "Unknown option 'size'")],
)
def test_no_server_is_assumed(nsvqa, parser, said):
    assert said in nsvqa("predict", "--parser", parser, status=1).err
