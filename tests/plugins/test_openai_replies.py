"""The forms in which servers take a request and give a reply, and the probabilities that `hybrid` reads from one."""

import json
import math
import re

import pytest

import neuro_sym_vqa as vqa
from mock_server import completion, mock_server

PICTURE = next(iter(vqa.Dataset.sample().images.values()))
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps blue."}]}


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("NSVQA_REPLIES", str(tmp_path / "replies.sqlite"))


def load(url):
    plugin = vqa.Registry().reasoner("openai")
    return plugin.load(vqa.LoadOptions().given(f"{url},model=tiny", plugin.settings))


def answers(model, count=1):
    return model.answer([], [vqa.Question(f"What color is cup {n}?", str(PICTURE)) for n in range(count)])


def probabilities_from(response):
    with mock_server(lambda *asked: response) as (url, _):
        return load(url).reply_probabilities(PICTURE, ["is there a cup?"])["is there a cup?"]


def logprobs(*tokens):
    """Each token is its text, or a dict of probabilities in which the token that was generated comes first."""
    listed = []
    for token in tokens:
        probabilities = token if isinstance(token, dict) else {token: 0.99, "No": 0.001, "Yes": 0.0001}
        top = [{"token": text, "logprob": math.log(p)} for text, p in probabilities.items()]
        listed.append(top[0] | {"top_logprobs": sorted(top, key=lambda entry: -entry["logprob"])})
    return {"content": listed}


def test_a_server_that_asks_for_max_completion_tokens_gets_it_from_then_on():
    def respond(prompt, request):
        refusal = {"message": "'max_tokens' is not supported. Use 'max_completion_tokens'.", "param": "max_tokens"}
        return (400, {"error": refusal}) if "max_tokens" in request else completion("red")

    with mock_server(respond) as (url, requests):
        assert [answer.value for answer in answers(load(url), 3)] == ["red"] * 3
    assert [request.get("max_completion_tokens") for request in requests] == [None, 64, 64, 64]


@pytest.mark.parametrize(
    ("message", "from_reasoning"),
    [
        ({"content": [THINKING, {"type": "text", "text": "dark"}, {"type": "text", "text": " red"}]}, False),
        ({"content": [{"type": "reasoning", "text": "Perhaps blue."}, "dark red"]}, False),
        ({"content": "dark red", "reasoning_content": "Perhaps blue."}, False),
        ({"content": None, "reasoning_content": "dark red"}, True),
        ({"content": "\n", "reasoning": "dark red\n"}, True),
        ({"content": [{"type": "thinking", "thinking": "dark red"}]}, True),
    ],
)
def test_the_reply_is_found_wherever_the_server_put_it(message, from_reasoning):
    with mock_server(lambda *asked: completion(None, message=message)) as (url, _):
        for model in (load(url), load(url)):  # The second reads it from the store.
            (answer,) = answers(model)
            assert (answer.value, bool(answer.note)) == ("dark red", from_reasoning)
            assert ("1 had no content" in model.remark) == from_reasoning


def test_reasoning_that_was_cut_off_is_no_reply_and_no_fact():
    cut = completion(None, message={"reasoning_content": "Yes"}, finish_reason="length", logprobs=logprobs("Yes"))
    with mock_server(lambda *asked: cut) as (url, _):
        (answer,) = answers(load(url))
    assert answer.value is None and "raise max_tokens" in answer.reason
    with pytest.raises(vqa.NsvqaError, match="Raise max_tokens"):
        probabilities_from(cut)


@pytest.mark.parametrize(
    "refusal",
    [
        (403, {"error": {"message": "You are not allowed to request logprobs from this model"}}),
        (400, [{"error": {"code": 400, "message": "Logprobs is not enabled for models/tiny"}}]),
        (400, {"error": {"message": "Unsupported parameter", "param": "logprobs"}}),
    ],
)
def test_a_server_that_refuses_logprobs_is_asked_without(refusal):
    with mock_server(lambda _, request: refusal if "logprobs" in request else completion("Yes.")) as (url, requests):
        assert load(url).reply_probabilities(PICTURE, ["a?", "b?"]) == {"a?": {"yes": 0.9}, "b?": {"yes": 0.9}}
    assert len(requests) == 3


YES = {"Yes": 0.7, "No": 0.2, " yes": 0.1}


@pytest.mark.parametrize(
    ("message", "tokens"),
    [
        ({"content": "Yes."}, [YES, ".", "<|im_end|>"]),
        ({"content": "**Yes**, there is a cup."}, ["**", YES, "**,", " there", " is", " a", " cup", "."]),
        ({"content": "No"}, [{"No": 0.2, "Yes": 0.7, "\u2581yes": 0.1}]),
        ({"content": "Yes", "reasoning": "No. Yes."}, ["<think>", "No", ".", " Yes", ".", "</think>", "\n", YES]),
        ({"content": "Yes", "reasoning_content": "Let me look."}, [YES]),
        ({"content": "<think>Yes?</think>\nYes"}, ["<think>", "Yes", "?</", "think", ">", "\n", YES, "</s>"]),
        ({"reasoning_content": "Yes"}, [YES]),
    ],
    ids=["plain", "sentence", "sampled", "thinking apart", "thinking unlisted", "thinking inside", "all reasoning"],
)
def test_a_fact_has_the_probabilities_of_the_answers_own_token(message, tokens):
    response = completion(None, message=message, logprobs=logprobs(*tokens))
    assert probabilities_from(response) == pytest.approx({"yes": 0.8, "no": 0.2})


def test_a_sampled_reply_of_several_tokens_keeps_its_own_probability():
    response = completion("Light blue", logprobs=logprobs({"Light": 0.1, "Red": 0.8}, " blue"))
    assert probabilities_from(response) == pytest.approx({"light blue": 0.1, "red": 0.8})


@pytest.mark.parametrize("tokens", [["Okay"], ["Okay", " yes"]])
def test_logprobs_of_the_thinking_alone_are_not_used(tokens):
    response = completion(None, message={"content": "Yes", "reasoning": "Okay yes"}, logprobs=logprobs(*tokens))
    assert probabilities_from(response) == {"yes": 0.9}


@pytest.mark.parametrize(("verdict", "other"), [("yes", "no"), ("no", "yes")])
def test_hybrid_takes_its_guess_from_a_served_model(verdict, other):
    tokens = logprobs({other: 0.999}, " wait", "</think>", {verdict: 0.9999, other: 0.0001})
    response = completion(None, message={"content": verdict, "reasoning": f"{other} wait"}, logprobs=tokens)
    thing = vqa.SceneObject(
        name="bowl", box=(9, 9, 99, 99), score=0.6, probabilities={"name": {"cup": 0.3, "bowl": 0.7}}
    )
    scene = vqa.SceneGraph(image="a", objects=(thing,), relations={}, embedded_by="a model", detector="photo")
    with mock_server(lambda *asked: response) as (url, requests):
        pipeline = vqa.Pipeline(None, f"hybrid=openai:{url},model=tiny")
        answer = pipeline.ask(scene.set_backdrop(PICTURE), "Is the bowl wet?")
    assert (answer.value, answer.guess, answer.via) == (None, verdict, "rules and openai")
    assert "Is the bowl wet?" in requests[0]["prompt"]


@pytest.mark.parametrize(
    ("content", "finish_reason", "value", "reason"),
    [
        ("<think>A?</think>\nB", "stop", "B", None),
        ("A, or\nnot?</think> Acme Ltd.", "stop", "Acme Ltd.", None),
        ("[THINK]A[/THINK]B", "length", "B", None),
        ("<think>It may be B", "length", None, "it was cut off before it answered; raise max_tokens"),
        ("<think>B</think>", "stop", None, "its reply is only thinking"),
    ],
)
def test_thinking_inside_the_content_is_no_part_of_the_answer(content, finish_reason, value, reason):
    with mock_server(lambda *asked: completion(content, finish_reason=finish_reason)) as (url, _):
        for model in (load(url), load(url)):  # The second reads it from the store.
            assert [(answer.value, answer.reason) for answer in answers(model)] == [(value, reason)]


@pytest.mark.parametrize("choices", [[["red", "blue"]], [[]], [[], ["red", "blue"]]])
def test_a_result_records_the_prompts_that_were_sent(tmp_path, choices):
    asked = [{"image": str(PICTURE), "question": "Which?", "answer": "red", "choices": own} for own in choices]
    (tmp_path / "q.json").write_text(json.dumps(asked))
    with mock_server(lambda *asked: completion("red")) as (url, requests):
        result = vqa.evaluate(vqa.Dataset(tmp_path, questions=tmp_path / "q.json"), reasoner=f"openai={url},model=tiny")
    sent = {request["prompt"].rpartition("\n")[2] for request in requests}
    assert {*re.findall(r"Answer with[^']*", result.provenance["weights"])} == sent and len(sent) == len(choices)
