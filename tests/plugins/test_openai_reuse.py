"""Stored replies are used for the model that gave them, and for no other."""

import json
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pytest

import neuro_sym_vqa as vqa
from mock_server import answer_in_process, completion
from nsvqa_openai.store import Origin, Store

V1 = Path(__file__).parents[1] / "formats/v1"
URL = "http://localhost:8000/v1"  # that of the reply in V1; the `server` fixture stands in for it
OFF = None


def models_response(*entries):
    return 200, {"object": "list", "data": [{"object": "model", **entry} for entry in entries]}


def llama_cpp(weights, start=0):
    return models_response({"id": "tiny", "created": 1000 + start, "owned_by": "llamacpp", "meta": {"size": weights}})


def llama_cpp_by_file(weights, start=0):
    return models_response({"id": f"{weights}.gguf", "created": 1000 + start, "owned_by": "llamacpp"})


def vllm(weights, start=0):
    entry = {"id": "tiny", "created": 1000 + start, "owned_by": "vllm", "root": f"runs/{weights}"}
    return models_response(entry | {"permission": [{"id": f"modelperm-{uuid4()}"}]})


def ollama(weights, start=0):
    """Its model was made just now, and it has pulled another each time that it starts."""
    others = [{"id": f"other:{n}b", "created": n, "owned_by": "library"} for n in range(start + 1)]
    return models_response(*others, {"id": "tiny:latest", "created": int(time.time()) - weights, "owned_by": "library"})


def gateway(weights, start=0):
    return models_response({"id": "tiny", "created": int(time.time()) + start, "revision": weights, "pricing": start})


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server whose `listing`, `reply` and what else a completion `says` a test sets. It counts what it is `asked`."""

    def respond(request):
        if request.method == "GET" or state.listing is OFF:
            return state.listing
        state.asked += 1
        status, body = completion(state.reply)
        return status, body | state.says

    state = SimpleNamespace(listing=(404, {}), reply="red", says={}, asked=0, file=tmp_path / "replies.sqlite")
    monkeypatch.setenv("NSVQA_REPLIES", str(state.file))
    answer_in_process(monkeypatch, respond)
    return state


def load(options=""):
    plugin = vqa.Registry().reasoner("openai")
    return plugin.load(vqa.LoadOptions().given(f"{URL},model=tiny,retries=0{options}", plugin.settings))


def ask(options="", text="What color is it?", model=None):
    (answer,) = (model or load(options)).answer([], [vqa.Question(text, str(V1 / "collection/photos/a.png"))])
    return answer.value


@pytest.mark.parametrize("listing", [llama_cpp, llama_cpp_by_file, vllm, ollama, gateway])
def test_other_weights_are_asked_and_a_restart_is_not(server, listing, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000)
    replies = []
    for start, (weights, server.reply) in enumerate([(1, "red"), (1, "unused"), (2, "blue"), (1, "unused")]):
        server.listing = listing(weights, start)
        replies.append(ask())
    assert (replies, server.asked) == (["red", "red", "blue", "red"], 2)


def test_a_loaded_model_notices_a_swap_and_the_report_names_the_weights(server):
    model, server.listing = load(), vllm(1)
    assert ask(model=model) == "red" and "runs/1" in model.remark
    server.listing, server.reply = vllm(2), "blue"
    assert ask(model=model) == "blue" and "runs/2" in model.remark


@pytest.mark.parametrize(
    "listing", [(404, {}), (501, {}), (403, {}), (200, "text"), (200, {"data": [1]}), models_response()]
)
def test_the_replies_of_a_server_that_says_nothing_of_its_model_are_called_unchecked(server, listing):
    server.listing, server.says, first, second = listing, {"model": "tiny"}, load(), load()
    assert (ask(model=first), server.asked) == ("red", 1) and "unchecked" not in first.remark
    server.reply = "blue"
    assert ask(model=second) == "red" and "1 of those are unchecked" in second.remark


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"model": "v1"}, {"model": "v2"}),
        ({"model": "tiny", "system_fingerprint": "fp_1"}, {"model": "tiny", "system_fingerprint": "fp_2"}),
        ({"model": "tiny-2024-05-13"}, {"model": "tiny-2024-08-06"}),
        ({"model": "v1"}, {}),
    ],
)
def test_without_a_listing_one_question_is_asked_again_to_tell_the_model(server, one, other):
    questions = [vqa.Question(f"What is cup {n}?", str(V1 / "collection/photos/a.png")) for n in range(3)]
    runs = []
    for server.says, server.reply in [(one, "red"), (one, "unused"), (other, "blue"), (one, "unused")]:
        model, server.asked = load(), 0
        runs.append(({answer.value for answer in model.answer([], questions)}, server.asked))
        assert "unchecked" not in model.remark
    assert runs == [({"red"}, 3), ({"red"}, 1), ({"blue"}, 3), ({"red"}, 1)]


def test_a_dated_snapshot_keeps_its_replies_whatever_its_fingerprint(server):
    shutil.copy(V1 / "replies.sqlite", server.file)
    says = [{"model": "tiny-2024-08-06", "system_fingerprint": f"fp_{n}"} for n in range(2)]
    assert [ask() for server.says in says] == ["Orange."] * 2


@pytest.mark.parametrize("listing", [(404, {}), llama_cpp(1)])
def test_asking_again_retires_all_the_earlier_replies_and_deletes_none(server, listing):
    server.listing = listing
    assert (ask(), ask(text="And the wall?")) == ("red", "red")
    server.reply = "blue"
    assert ask(",reuse=never") == "blue"
    assert (ask(), ask(text="And the wall?"), server.asked) == ("blue", "blue", 4 if listing[0] == 200 else 5)
    with closing(sqlite3.connect(server.file)) as sql:
        assert sql.execute("SELECT count(*) FROM replies").fetchone() == (4,)


def test_a_server_that_is_off_has_the_replies_of_its_only_model(server):
    server.listing = vllm(1)
    ask()
    model, server.listing = load(), OFF
    assert ask(model=model) == "red" and "1 of those are unchecked" in model.remark
    with pytest.raises(vqa.NsvqaError, match="No server answers"):
        ask(text="And the wall?")


def test_a_server_that_is_off_and_had_several_models_needs_the_users_word(server):
    for server.listing, server.reply in ((vllm(1), "red"), (vllm(2), "blue")):
        ask()
    server.listing = OFF
    with pytest.raises(vqa.NsvqaError, match=r"(?s)No server answers.*reuse=unchecked"):
        ask()
    assert ask(",reuse=unchecked") == "blue"


@pytest.mark.parametrize(("status", "message"), [(503, "not ready"), (401, "key=VARIABLE")])
def test_a_server_that_withholds_its_listing_gets_no_stored_reply(server, status, message):
    server.listing = llama_cpp(1)
    ask()
    server.listing = status, {"error": {"message": "Not now"}}
    with pytest.raises(vqa.NsvqaError, match=message):
        ask()


@pytest.mark.parametrize(
    "listing",
    [
        OFF,
        (404, {}),
        models_response({"id": "tiny", "created": 1000, "context_length": 4096}, {"id": "other"}),
        models_response({"id": "tiny", "owned_by": "vllm", "root": "tiny"}),
    ],
)
def test_a_reply_of_version_1_is_used_where_nothing_shows_that_the_name_could_be_another_models(server, listing):
    shutil.copy(V1 / "replies.sqlite", server.file)
    server.listing = listing
    assert (ask(), ask(), server.asked) == ("Orange.", "Orange.", 2 * (listing == (404, {})))


def test_a_reply_of_version_1_goes_only_to_the_first_model_that_is_listed(server):
    shutil.copy(V1 / "replies.sqlite", server.file)
    assert [ask() for server.listing in map(gateway, (1, 2, 1))] == ["Orange.", "red", "Orange."]


@pytest.mark.parametrize("listing", [llama_cpp, llama_cpp_by_file, vllm, ollama])
def test_elsewhere_a_reply_of_version_1_needs_the_users_word_and_is_kept_whole(server, listing, caplog):
    def first_row():
        with closing(sqlite3.connect(server.file)) as sql:
            return sql.execute("SELECT * FROM replies ORDER BY rowid").fetchone()[:6]

    shutil.copy(V1 / "replies.sqlite", server.file)
    server.listing, before = listing(1), first_row()
    assert (ask(",reuse=unchecked"), ask(), server.asked) == ("Orange.", "Orange.", 0)
    server.listing = listing(20)
    assert ask() == "red" and "add reuse=unchecked" in caplog.text
    assert first_row() == before


@pytest.mark.parametrize(
    ("firsts", "expected"),
    [({"Or": 0.6, "Red": 0.3}, {"orange": 0.6, "red": 0.3}), ({"Okay": 0.9, "Orange": 0.01}, {})],
    ids=["of the answer", "of thinking"],
)
def test_first_tokens_of_version_1_count_only_if_they_are_the_answers(server, firsts, expected):
    shutil.copy(V1 / "replies.sqlite", server.file)
    with closing(sqlite3.connect(server.file)) as sql, sql:
        sql.execute("UPDATE replies SET key = 'k', reply = ?", [json.dumps({"text": "Orange.", "firsts": firsts})])
    assert (Store(URL, "tiny").get("k").probabilities or {}) == expected


def test_several_runs_may_migrate_one_file_at_once(server):
    shutil.copy(V1 / "replies.sqlite", server.file)
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda _: Store(URL, "tiny").origins(), range(4))] == [[Origin("")]] * 4


def test_a_file_of_version_2_opens_with_its_latest_generation(server):
    shutil.copy(V1.with_name("v2") / "replies.sqlite", server.file)
    server.listing = vllm(1)
    assert (ask(), server.asked) == ("Orange.", 0)
