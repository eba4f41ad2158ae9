"""A served model, against a mock that misbehaves and against a real server."""

import base64
import io
import json
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from mock_server import completion, mock_server
from scenery import COMMAND

KEY = "sk-of-this-test-0123456789"
TRUTH = {question.text: question.answer for question in vqa.Dataset.sample().questions[:20]}
TEXTS = [*TRUTH]


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("NSVQA_REPLIES", str(tmp_path / "replies.sqlite"))
    monkeypatch.setenv("SERVER_KEY", KEY)
    return tmp_path / "replies.sqlite"


def answer_correctly(prompt, request=None):
    return completion(TRUTH[prompt.partition("\n")[0]].title() + ".")


def evaluate_arguments(url, options=""):
    return "evaluate", "--limit", "20", "--reasoner", f"openai={url},model=tiny,key=SERVER_KEY{options}"


def test_a_second_run_asks_nothing_and_the_report_states_the_options(nsvqa, store, tmp_path):
    with mock_server(answer_correctly) as (url, requests):
        options = ",prompt={question}\\nBe brief, please,max_tokens=9,size=100,jobs=3"
        assert "200 tokens in" in nsvqa("compare", *evaluate_arguments(url, options)[1:], "--report", "r.html").out
        nsvqa("cache", "clear")
        assert json.loads(nsvqa(*evaluate_arguments(url, options), "--json").out)["accuracy"] == 1
        assert len(requests) == 20
        nsvqa(*evaluate_arguments(url, options.replace("size=100", "size=90")))
        assert len(requests) == 40
    first, report = requests[0], (tmp_path / "r.html").read_text()
    assert (first["prompt"], first["max_tokens"], first["key"]) == (f"{TEXTS[0]}\nBe brief, please", 9, f"Bearer {KEY}")
    sent = first["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2]
    assert Image.open(io.BytesIO(base64.b64decode(sent))).size == (100, 67)
    assert all(said in report for said in ("9 tokens", "100 pixels", "3 at once", "Be brief")) and KEY not in report


def test_failures_are_retried_counted_apart_and_asked_again(nsvqa, store):
    def answer_badly(prompt, request):
        number, tries = TEXTS.index(prompt.partition("\n")[0]), len(times[prompt])
        times[prompt].append(time.monotonic())
        if number == 3:
            time.sleep(2)
        soon = {"retry-after-ms": "1"}
        always = {
            1: (500, {}, soon),
            4: (200, b"<html>"),
            5: (200, {"choices": []}),
            6: (200, [1]),
            7: completion(None),
        }
        once = {2: (429, {}, {"Retry-After": "1"}), 8: (503, {}, soon)} if not tries else {}
        return (always | once | {9: completion(f"My key is {KEY}")}).get(number) or answer_correctly(prompt)

    times, behaviour = defaultdict(list), [answer_badly]
    with mock_server(lambda *asked: behaviour[0](*asked)) as (url, requests):
        outcome = nsvqa(*evaluate_arguments(url, ",retries=1,timeout=1"), "--json")
        first, again = next(own for prompt, own in times.items() if prompt.startswith(TEXTS[2]))
        assert (json.loads(outcome.out)["missing"], json.loads(outcome.out)["correct"]) == (
            6,
            13,
        ) and again - first >= 1
        behaviour[0], before = answer_correctly, len(requests)
        assert (
            json.loads(nsvqa(*evaluate_arguments(url), "--json").out)["correct"] == 19 and len(requests) - before == 6
        )
    assert KEY not in outcome.out + outcome.err and KEY.encode() not in store.read_bytes()


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ((401, {"error": {"message": f"Incorrect key {KEY}"}}), "refuses the key in SERVER_KEY"),
        ((403, {"error": {"message": f"Bad token {KEY[:12]}..."}}), "refuses the key in SERVER_KEY"),
        ((400, [{"error": {"code": 400, "message": "Please pass a valid API key"}}]), "refuses the key in SERVER_KEY"),
        ((403, {"error": {"message": "Your region is not served"}}), "(status 403): Your region is not served"),
        ((403, {"error": {"message": "Not for this project", "code": "model_not_found"}}), "no model 'tiny'"),
        ((404, [{"error": {"code": 404, "message": "models/tiny is not found"}}]), "/v1: models/tiny is not found"),
        ((400, {"error": {"message": "Only 1 is supported", "param": "temperature"}}), "Add temperature=default"),
        ((404, {"error": {"message": f"Not for {KEY}"}}), "no model 'tiny'"),
        ((400, {"error": {"message": "The model `tiny` does not exist"}}), "no model 'tiny'"),
        ((429, {"error": {"message": "Pay", "code": "insufficient_quota"}}, {"x-should-retry": "false"}), "Pay"),
    ],
)
def test_a_wrong_key_or_model_stops_it_at_once(nsvqa, response, message):
    with mock_server(lambda *asked: response) as (url, requests):
        said = nsvqa(*evaluate_arguments(url), status=1).err
    assert message in said and KEY[:12] not in said and len(requests) == 1


def test_nothing_goes_to_another_server(nsvqa, monkeypatch):
    with mock_server(answer_correctly) as (other, strays):
        monkeypatch.setenv("HTTP_PROXY", other.removesuffix("/v1"))
        monkeypatch.setenv("NO_PROXY", "")
        monkeypatch.setenv("OPENAI_BASE_URL", other)
        with mock_server(lambda *asked: (307, {}, {"Location": f"{other}/chat/completions"})) as (url, requests):
            assert "redirects" in nsvqa(*evaluate_arguments(url), status=1).err
            for spec in (
                "openai",
                "openai=,model=tiny",
                f"openai={url}",
                f"openai={url.replace('//', '//a:secret@')},model=x",
            ):
                assert "secret" not in nsvqa("evaluate", "--reasoner", spec, status=1).err
    assert (len(requests), strays) == (1, [])


@pytest.mark.slow
def test_a_killed_run_repeats_no_reply_that_it_had_stored(nsvqa, store):
    def answer_slowly(prompt, request):
        if len(requests) > 9 and not killed.is_set():
            stalled.release()
            killed.wait()
        return answer_correctly(prompt)

    killed, stalled = threading.Event(), threading.Semaphore(0)
    with (
        mock_server(answer_slowly) as (url, requests),
        subprocess.Popen([*COMMAND, *evaluate_arguments(url, ",jobs=2")]) as run,
    ):
        assert stalled.acquire(timeout=120) and stalled.acquire(timeout=120)
        run.kill()
        run.wait()
        answered, before = len(requests) - 2, len(requests)
        killed.set()
        stored = {prompt for (prompt,) in sqlite3.connect(store).execute("SELECT prompt FROM replies")}
        assert json.loads(nsvqa(*evaluate_arguments(url), "--json").out)["accuracy"] == 1
    assert len(stored) == answered and len(requests) - before == 20 - answered
    assert {Counter(request["prompt"] for request in requests)[prompt] for prompt in stored} == {1}


def test_all_of_a_questions_pictures_are_sent_in_order_and_key_its_reply(tmp_path):
    def name_colors(prompt, request):
        urls = [part["image_url"]["url"] for part in request["messages"][0]["content"][:-1]]
        pixels = [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).getpixel((0, 0)) for url in urls]
        return completion(" ".join(colors[pixel.index(max(pixel))] for pixel in pixels))

    colors, shown = ("red", "green", "blue"), ["red", "red green", "red blue", "green red"]
    for color in colors:
        Image.new("RGB", (20, 20), color).save(tmp_path / f"{color}.png")
    files = [[str(tmp_path / f"{color}.png") for color in names.split()] for names in shown]
    questions = [vqa.Question("Which colors?", first, more_images=(*more,)) for first, *more in files]
    plugin = vqa.Registry().reasoner("openai")
    with mock_server(name_colors) as (url, requests):
        model = plugin.load(vqa.LoadOptions().given(f"{url},model=tiny", plugin.settings))
        for _ in range(2):
            assert [answer.value for answer in model.answer([], questions)] == shown
    assert len(requests) == 4 and plugin.several_pictures


@pytest.mark.slow
def test_against_transformers_serve(nsvqa, tmp_path):
    for color in ("red", "blue"):  # The model cuts a square into 16 tiles, and a strip into only 4.
        Image.new("RGB", (256, 64), color).save(tmp_path / f"{color}.png")
    rows = (f"{color}.png,What color is this picture?,{color}" for color in ("red", "blue"))
    (tmp_path / "q.csv").write_text("\n".join(["image,question,answer", *rows]))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    model, command = "HuggingFaceTB/SmolVLM-256M-Instruct", Path(sys.executable).with_name("transformers")
    # The model's own bfloat16 takes many minutes on a processor that lacks it.
    options = "--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"
    with subprocess.Popen([command, "serve", model, *options]) as server:
        try:
            while server.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
                time.sleep(0.3)
            spec = f"openai=http://127.0.0.1:{port}/v1,model={model},max_tokens=6,jobs=1,timeout=600"
            result = json.loads(nsvqa("evaluate", "--questions", "q.csv", "--reasoner", spec, "--json").out)
        finally:
            server.kill()
    assert (result["missing"], result["lenient"]["correct"]) == (0, 2)
