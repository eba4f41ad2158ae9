"""The workbench's stateless routes, and the guards in front of all routes."""

import io
import json
import mimetypes
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from neuro_sym_vqa import Dataset, evaluate
from neuro_sym_vqa.web.guards import UPLOAD_LIMIT
from scenery import TINY, sets
from serving import in_process_client

DATA = Dataset.sample()
FIRST, SECOND = list(DATA.scenes)[:2]
CUBE = {"size": "small", "color": "red", "material": "metal", "shape": "cube"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with in_process_client(DATA, tmp_path_factory.mktemp("project")) as client:
        yield client


def reply_to(client, text, *edits, picture=FIRST):
    """Return the reply of `rules` to a question, on the scene after the edits."""
    body = {"picture": picture, "edits": edits, "questions": [{"text": text}], "reasoners": ["rules"]}
    return client.post("/api/answers", json=body).json()[0]["replies"][0]


def png_bytes(shade):
    Image.new("RGB", (8, 8), (shade, 0, 0)).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def test_twenty_clients_each_get_their_own_answers(client):
    def right(n):
        picture = [*DATA.scenes][n % 16]
        added = [{"action": "add", "values": CUBE, "box": [10 + 20 * k, 200, 20, 20]} for k in range(n)]
        count = reply_to(client, "How many things are there?", *added, picture=picture)["answer"]
        return count == str(len(DATA.scenes[picture].objects) + n)

    assert list(ThreadPoolExecutor(20).map(right, range(20))) == [True] * 20


def test_objects_keep_their_numbers_and_a_move_changes_their_relations(client):
    count = len(DATA.scenes[FIRST].objects)
    edits = [{"action": "delete", "number": 0}, {"action": "add", "values": CUBE, "box": [2, 120, 25, 25]}]
    reply = reply_to(client, "How many things are left of the small red metal cube?", *edits)
    assert reply["answer"] == "0" and count in reply["steps"][0][2]
    edits.append({"action": "move", "number": count, "box": [453, 120, 25, 25]})
    assert reply_to(client, "How many things are left of the small red metal cube?", *edits)["answer"] == str(count - 1)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"action": "delete", "number": 99}, "no object 99"),
        ({"action": "set", "number": 0, "values": {"color": "mauve"}}, "Unknown color 'mauve'"),
        ({"action": "move", "number": 0, "box": [900, 900, 5, 5]}, "inside the picture"),
        ({"action": "add", "box": [9, 9, 5, 5]}, "needs a size"),
    ],
)
def test_a_bad_edit_is_explained(client, edit, message):
    response = client.post("/api/scene", json={"picture": FIRST, "edits": [edit]})
    assert response.status_code == 400 and message in response.json()["detail"]


def test_what_is_saved_can_be_evaluated_and_trained_on(client, nsvqa, tmp_path):
    edits = [{"action": "delete", "number": 0}, {"action": "set", "number": 1, "values": {"color": "cyan"}}]
    texts = ["How many things are there?", "How many cyan things are there?"]
    works = [
        {"picture": picture, "name": "../a.png", "edits": edits}
        | {"questions": [{"text": t, "answer": reply_to(client, t, *edits, picture=picture)["answer"]} for t in texts]}
        for picture in (FIRST, SECOND)
    ]
    for some in (works[:1], works):
        zipfile.ZipFile(io.BytesIO(client.post("/api/dataset", json=some).content)).extractall(
            tmp_path / str(len(some))
        )
        folder = tmp_path / str(len(some)) / "corrected-clevr"
        assert evaluate(Dataset(folder)).overall == (2 * len(some),) * 2
        nsvqa("train", "--reasoner", "rn", "--data", folder, "--out", folder / "run", *sets(*TINY[3:]))
    assert json.loads(nsvqa("evaluate", "--data", folder, "--detector", "mmdet", "--json").out)["accuracy"] < 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "other.example"},
    ],
)
def test_other_sites_are_refused(client, headers):
    assert client.get("/api/setup", headers=headers).status_code == 403
    assert client.post("/api/pictures", content=png_bytes(0), headers=headers).status_code == 403
    assert client.post("/api/pictures", content=png_bytes(0), headers={"Origin": "http://localhost"}).status_code == 200


def test_only_the_datas_pictures_and_offered_reasoners_are_served(client, tmp_path):
    (tmp_path / "own.png").write_bytes(png_bytes(1))
    for name in (str(tmp_path / "own.png"), f"../val/{FIRST}"):
        assert client.post("/api/scene", json={"picture": name}).status_code == 404
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    assert client.get(f"/api/pictures/{FIRST}").headers["content-type"] == "image/jpeg"
    body = {"picture": FIRST, "questions": [], "reasoners": ["rn=own"]}
    assert "not offered" in client.post("/api/answers", json=body).json()["detail"]


def test_uploads_are_limited_in_size(client):
    assert (
        client.post("/api/pictures", content=b"", headers={"Content-Length": str(UPLOAD_LIMIT + 1)}).status_code == 413
    )
    assert client.post("/api/pictures", content=iter([png_bytes(0)])).status_code == 411
    assert (
        client.post("/api/pictures", content=b"text").json()["detail"]
        == "Cannot read the file: it is cut off, or not a picture."
    )


def test_the_schema_has_every_route(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {path.split("/")[2] for path in paths} == {"setup", "pictures", "scene", "answers", "dataset", "project"}


@pytest.mark.parametrize(
    ("route", "part"),
    [
        ("scene", '"edits": [{"action": "move", "number": 0, "box": [NaN, 0, 1, Infinity]}]'),
        ("scene", r'"edits": [{"action": "set", "number": 0, "values": {"\ud83d": "\ud83d"}}]'),
        ("scene", r'"picture": "\ud83d"'),
        ("answers", r'"questions": [{"text": "Is it \ud83d?"}]'),
    ],
)
def test_what_json_cannot_hold_is_refused_not_echoed(client, route, part):
    body, headers = f'{{"picture": "{FIRST}", {part}}}', {"content-type": "application/json"}
    assert client.post(f"/api/{route}", content=body, headers=headers).status_code in (404, 422)


def test_scripts_are_scripts_whatever_the_system_says(monkeypatch, tmp_path):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    with in_process_client(DATA, tmp_path) as client:
        assert client.get("/shared/scene.js").headers["content-type"].startswith("text/javascript")
