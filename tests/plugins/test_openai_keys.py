"""Where a key and the settings of an OpenAI account may go. No request here leaves the process or loopback."""

import pytest

import neuro_sym_vqa as vqa
from mock_server import answer_in_process, completion, mock_server
from nsvqa_openai.client import is_local

PICTURE = next(iter(vqa.Dataset.sample().images.values()))
ACCOUNT = {
    "OPENAI_API_KEY": "private-key",
    "OPENAI_ADMIN_KEY": "private-admin-key",
    "OPENAI_ORG_ID": "private-organisation",
    "OPENAI_PROJECT_ID": "private-project",
}


@pytest.fixture(autouse=True)
def account(tmp_path, monkeypatch):
    monkeypatch.setenv("NSVQA_REPLIES", str(tmp_path / "replies.sqlite"))
    for name, value in ACCOUNT.items():
        monkeypatch.setenv(name, value)


def ask_arguments(url, options=""):
    return "ask", PICTURE, "Is it day?", "--reasoner", f"openai={url},model=tiny{options}"


@pytest.mark.parametrize("url", ["https://api.openai.com/v1", "https://EU.api.openai.com/v1/"])
def test_openai_gets_the_default_key_and_the_account(nsvqa, monkeypatch, url):
    requests = answer_in_process(monkeypatch, lambda request: completion("yes"))
    assert nsvqa(*ask_arguments(url)).out == "yes\n"
    (request,) = requests
    assert request.headers["Authorization"] == "Bearer private-key"
    assert request.headers["OpenAI-Organization"] == "private-organisation"
    assert b"max_completion_tokens" in request.content


@pytest.mark.parametrize(
    "url",
    [
        "http://api.openai.com/v1",
        "https://models.example/v1",
        "https://api.openai.com.example/v1",
        "https://models.example/api.openai.com/v1",
        "https://notapi.openai.com/v1",
        "http://localhost:8000/v1",
    ],
)
@pytest.mark.parametrize(("options", "sent"), [("", "Bearer none"), (",key=SERVER_KEY", "Bearer its-own-key")])
def test_any_other_server_gets_only_the_key_that_is_named(nsvqa, monkeypatch, url, options, sent):
    monkeypatch.setenv("SERVER_KEY", "its-own-key")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private-team\nAuthorization: Bearer private-gateway")
    requests = answer_in_process(monkeypatch, lambda request: completion("yes"))
    assert nsvqa(*ask_arguments(url, options)).out == "yes\n"
    assert [(request.method, request.headers["Authorization"]) for request in requests] == [
        ("GET", sent),
        ("POST", sent),
    ]
    assert not [value for request in requests for value in request.headers.values() if "private" in value]


def test_the_refusal_says_how_to_name_a_key_and_that_works(nsvqa):
    def guard(prompt, request):
        return completion("yes") if request["key"] == "Bearer private-key" else (401, {"error": "Unauthorized"})

    with mock_server(guard) as (url, _):
        assert "key=VARIABLE" in nsvqa(*ask_arguments(url), status=1).err
        assert "Set NO_SUCH_KEY" in nsvqa(*ask_arguments(url, ",key=NO_SUCH_KEY"), status=1).err
        assert nsvqa(*ask_arguments(url, ",key=OPENAI_API_KEY")).out == "yes\n"


def test_the_address_that_a_server_prints_goes_through_no_proxy(nsvqa, monkeypatch):
    with (
        mock_server(lambda *asked: completion("proxy")) as (proxy, proxied),
        mock_server(lambda *asked: completion("direct")) as (url, _),
    ):
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, proxy.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "")
        assert nsvqa(*ask_arguments(url.replace("127.0.0.1", "0.0.0.0"))).out == "direct\n"
    assert proxied == []


def test_which_hosts_are_local():
    local = ["localhost", "localhost.", "vllm.localhost", "127.0.0.2", "127.1", "0.0.0.0", "::", "::1", "::ffff:7f00:1"]
    remote = ["localhost.example", "127.0.0.1.example", "notlocalhost", "192.0.2.1", "2001:db8::1"]
    assert [host for host in local + remote if is_local(host)] == local


def test_an_azure_url_with_a_version_gets_the_form_to_use(nsvqa, monkeypatch):
    requests = answer_in_process(monkeypatch, lambda request: None)
    url = "https://models.example/openai/deployments/tiny/chat/completions?api-version=2024-10-21"
    assert "/openai/v1,model=DEPLOYMENT" in nsvqa(*ask_arguments(url), status=1).err and requests == []
