"""A project loses no change that was acknowledged, and exports nothing that nobody stated."""

import json
import resource
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import httpx2 as httpx
import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from neuro_sym_vqa.labelling.project import VERSION, Project
from scenery import CHECKOUT, TINY, sets
from serving import Tab, in_process_client, serve_in_subprocess
from web.diner import download_export

DATA = vqa.Dataset.sample()
FIRST, SECOND = list(DATA.scenes)[:2]
COUNT = len(DATA.scenes[FIRST].objects)
CUBE = {"size": "small", "color": "red", "material": "metal", "shape": "cube"}
THINGS = "How many things are there?"


@pytest.fixture
def client(tmp_path):
    with in_process_client(DATA, tmp_path / "project") as client:
        yield client


def test_two_tabs_keep_both_corrections_and_a_conflict_waits_for_a_choice(client):
    first, other = Tab(client, FIRST), Tab(client, FIRST)
    first.do("set", number=0, values={"color": "cyan"}).do("add", values=CUBE, box=[9, 99, 20, 20])
    other.do("set", {"revision": 0}, number=0, values={"shape": "sphere"})
    other.do("add", {"revision": 0}, values=CUBE, box=[9, 199, 20, 20])
    assert (first.reload().value(0, "color"), first.value(0, "shape"), len(first.objects)) == (
        "cyan",
        "sphere",
        COUNT + 2,
    )
    other.do("set", {"revision": 0}, number=0, values={"color": "purple"})
    (conflict,) = first.reload().view["conflicts"]
    assert first.value(0, "color") == "cyan" and "cyan" in conflict["stands"] and "purple" in conflict["waits"]
    assert "conflict" in first.send("done").json()["detail"]
    assert first.do("take", id=conflict["id"]).value(0, "color") == "purple" and not other.reload().view["conflicts"]


@pytest.mark.parametrize("deletes_first", [True, False])
def test_to_delete_what_someone_is_correcting_is_a_conflict(client, deletes_first):
    changes = [("delete", {}), ("set", {"values": {"color": "cyan"}})][:: 1 if deletes_first else -1]
    for tab, (action, rest) in zip([Tab(client, FIRST), Tab(client, FIRST)], changes, strict=True):
        tab.do(action, number=1, **rest)
    assert (1 in tab.objects) != deletes_first
    assert (1 in tab.do("take", id=tab.view["conflicts"][0]["id"]).objects) == deletes_first


def test_what_one_has_not_seen_cannot_be_marked_done(client):
    first, other = Tab(client, FIRST), Tab(client, FIRST)
    other.do("delete", number=0)
    assert first.send("done").status_code == 409
    assert first.reload().do("done").view["state"] == "done"


def test_a_request_that_is_sent_twice_acts_once(client):
    tab = Tab(client, FIRST)
    for _ in range(2):
        tab.do("add", {"token": "once"}, values=CUBE, box=[9, 99, 20, 20])
    assert len(tab.objects) == COUNT + 1


def test_undo_is_ones_own_and_outlasts_a_restart(tmp_path):
    with in_process_client(DATA, tmp_path) as client:
        tab = Tab(client, FIRST, author="a").do("delete", number=0)
        for x in (10, 20, 30):
            tab.do("move", {"gesture": "arrows"}, number=1, box=[x, 100, 30, 30])
        tab.do("delete", number=2).do("undo")
        Tab(client, FIRST).do("delete", number=3)
    with in_process_client(DATA, tmp_path) as client:
        tab = Tab(client, FIRST, author="a")
        assert 2 not in tab.do("redo").objects
        assert tab.do("undo").objects[1]["box"][0] == 30 and tab.do("undo").objects[1]["box"][0] not in (10, 20, 30)
        assert [*tab.do("undo").do("undo").objects] == [n for n in range(COUNT) if n != 3]


def test_corrections_go_by_a_pictures_content_and_outlast_its_file(sample, tmp_path):
    with in_process_client(vqa.Dataset(sample), tmp_path / "project", "mmdet") as client:
        left = len(Tab(client, FIRST).do("delete", number=0).do("done").objects)
    (folder := tmp_path / "holiday").mkdir()
    shutil.copy(DATA.images[SECOND], folder / FIRST)
    shutil.move(sample / "images/val" / FIRST, folder / "renamed.png")
    with in_process_client(vqa.Dataset(folder), tmp_path / "project", "mmdet") as client:
        states = {entry["name"]: entry["state"] for entry in client.get("/api/project").json()["pictures"]}
        assert states == {FIRST: "new", "renamed.png": "done"}
        assert len(Tab(client, FIRST).objects) == len(DATA.scenes[SECOND].objects)
        (folder / "renamed.png").unlink()
        data = download_export(client, tmp_path / "out")
    assert len(data.scenes[FIRST].objects) == left == COUNT - 1
    assert data.images[FIRST].read_bytes() == DATA.images[FIRST].read_bytes()


def test_corrections_stay_on_their_objects_when_the_detector_changes(client):
    def object_summaries(tab):
        return sorted(
            (round(thing["box"][0] + thing["box"][2] / 2, -1), thing["name"]) for thing in tab.objects.values()
        )

    true = Tab(client, FIRST).do("delete", number=0).do("set", number=1, values={"color": "cyan", "shape": "cube"})
    true.do("add", values=CUBE, box=[9, 99, 20, 20]).do("move", number=2, box=[400, 200, 40, 40])
    detected = Tab(client, FIRST, detector="mmdet")
    assert detected.view["detectors"][0] == "mmdet" and 0 not in detected.objects
    assert [name for _, name in object_summaries(detected)] == [name for _, name in object_summaries(true)]
    assert detected.objects[2]["box"] == [400, 200, 40, 40] and detected.value(1, "color") == "cyan"
    detected.do("set", number=max(detected.objects), values={"color": "purple"})
    assert [name for _, name in object_summaries(detected)] == [name for _, name in object_summaries(true.reload())]


def test_only_done_pictures_and_vouched_answers_are_exported(client, nsvqa, tmp_path):
    draft = Tab(client, SECOND)
    draft.ask(THINGS)
    assert "marked done" in draft.confirm_answers().client.get("/api/project/dataset").json()["detail"]
    tab = Tab(client, FIRST)
    for text in (THINGS, "Is there a cube?", "How many spheres are there?"):
        tab.ask(text)
    typed, _, removed = tab.view["questions"]
    tab.do("answer", id=typed["id"], text=THINGS, answer="Nine").do("answer", id=removed["id"], text="?", answer="1")
    assert "the scene gives 8" in tab.do("forget", id=removed["id"]).send("done").json()["detail"]
    tab.do("answer", id=typed["id"], text=THINGS, answer="9", overrules=True).do("done")
    output = nsvqa("export", "dataset", "--project", tmp_path / "project", "--out", "out").err
    assert [(q.image, q.text, q.answer) for q in vqa.Dataset("out").questions] == [(FIRST, THINGS, "9")]
    assert (
        "Left out 1" in output
        and len(json.loads((tmp_path / "out/coco/instances.json").read_text())["annotations"]) == COUNT
    )
    assert "already there" in nsvqa("export", "dataset", "--project", "project", "--out", "out", status=1).err
    nsvqa("train", "--reasoner", "rn", "--data", "out", "--out", "run", *sets(*TINY[3:]))


def test_a_follow_up_follows_a_correction(client):
    tab = Tab(client, FIRST)
    tab.ask("What color is the sphere?")
    number = next(n for n in tab.objects if tab.value(n, "shape") == "sphere")
    other = {"metal": "rubber", "rubber": "metal"}[tab.ask("What is it made of?")]
    tab.do("forget", id=tab.view["questions"][0]["id"]).do("set", number=number, values={"material": other})
    assert tab.answers == [other]


def test_every_picture_can_be_reached(tmp_path):
    for n in range(60):
        Image.new("RGB", (32, 32), (n, 0, 0)).save(tmp_path / f"{n:02}.png")
    with in_process_client(
        vqa.Dataset(tmp_path), tmp_path / "project", "plain", registry=registry_detecting([])
    ) as client:
        Tab(client, "31.png").do("done")
        pages = [client.get("/api/project", params={"offset": n}).json()["pictures"] for n in (0, 24, 48)]
        assert [entry["name"] for page in pages for entry in page] == [f"{n:02}.png" for n in range(60)]
        left = client.get("/api/project", params={"state": "left", "around": "30.png"}).json()
        assert (left["previous"], left["next"], left["offset"], left["counts"]["done"]) == ("29.png", "32.png", 24, 1)
        assert client.get("/api/project", params={"search": "5.P"}).json()["total"] == 6


def test_a_picture_that_is_added_to_a_plain_folder_can_be_opened_at_once(tmp_path):
    Image.new("RGB", (32, 32), "red").save(tmp_path / "first.png")
    with in_process_client(
        vqa.Dataset(tmp_path), tmp_path / "project", "plain", registry=registry_detecting(RIDE)
    ) as client:
        Image.new("RGB", (480, 320), "blue").save(tmp_path / "later.png")
        assert [entry["name"] for entry in client.get("/api/project").json()["pictures"]] == ["first.png", "later.png"]
        assert Tab(client, "later.png").ask("Is there a horse?") == "yes"


@pytest.mark.slow
def test_every_acknowledged_correction_outlasts_kill_9(tmp_path):
    def correct(row):
        tab = Tab(httpx.Client(base_url=address, timeout=60, trust_env=False), FIRST)
        try:
            for x in count(1):
                tab.do("add", values=CUBE, box=[x, 100 + row, 20, 20])
                acknowledged.append([x, 100 + row, 20, 20])
        except httpx.TransportError:
            return x

    acknowledged = []
    with serve_in_subprocess(tmp_path, "--detector", "gt") as (server, address), ThreadPoolExecutor(2) as clients:
        futures = [clients.submit(correct, row) for row in (0, 50)]
        while len(acknowledged) < 30 and not any(future.done() for future in futures):
            time.sleep(0.003)
        server.kill()
    assert min(future.result() for future in futures) > 1
    with in_process_client(DATA, tmp_path) as client:
        boxes = [thing["box"] for thing in Tab(client, FIRST).objects.values()]
    assert [box for box in acknowledged if box not in boxes] == []


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    with serve_in_subprocess(tmp_path, "--detector", "gt") as (server, address):
        client = httpx.Client(base_url=address, timeout=60, trust_env=False)
        tab = Tab(client, FIRST).do("delete", number=0)
        hard = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)[1]
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (2000, hard))
        upload = client.post("/api/pictures", content=DATA.images[SECOND].read_bytes())
        for refused in (tab.send("delete", {"token": "again"}, number=1), upload):
            assert refused.status_code == 507 and "space" in refused.json()["detail"]
        assert len(tab.reload().objects) == COUNT - 1
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (hard, hard))
        assert len(tab.do("delete", {"token": "again"}, number=1).objects) == COUNT - 2


def test_version_1_opens_whole_and_other_files_are_refused(nsvqa, tmp_path):
    folder = shutil.copytree(CHECKOUT / "tests/formats/v1/project", tmp_path / "project")
    nsvqa("export", "dataset", "--project", folder, "--out", "out")
    (scene,) = vqa.Dataset("out").scenes.values()
    assert [thing.name for thing in scene.objects] == ["woman", "pony", "cap"]
    assert scene.relations["riding"] == ((), (0,), ()) and vqa.evaluate(vqa.Dataset("out")).overall == (1, 1)
    with in_process_client(DATA, folder, None) as client:
        tab = Tab(client, client.get("/api/project").json()["pictures"][0]["picture"], author="a")
        assert tab.answers == ["yes"] and tab.do("redo").value(1, "color") == "white"
    sqlite3.connect(folder / "project.sqlite", isolation_level=None).execute(f"PRAGMA user_version = {VERSION + 1}")
    with pytest.raises(vqa.NsvqaError, match="newer format"):
        Project(folder)
    (folder / "project.sqlite").write_text("my notes " * 99)
    with pytest.raises(vqa.NsvqaError, match="Cannot open"):
        Project(folder)
    assert (folder / "project.sqlite").read_text() == "my notes " * 99


def detected_object(name, box, score=0.97, **others):
    """Return an object with probabilities. `others` has those of its other possible names."""
    probabilities = {"name": {name: 1 - sum(others.values()), **others}, "color": {"brown": 0.9, "black": 0.1}}
    return vqa.SceneObject(name=name, color="brown", box=box, score=score, probabilities=probabilities)


RIDE = [
    detected_object("woman", (200, 40, 60, 140), girl=0.1),
    detected_object("horse", (130, 120, 220, 170), cow=0.1),
    detected_object("hat", (210, 30, 40, 25), 0.12),
    detected_object("fence", (0, 200, 100, 60)),
]


def registry_detecting(things):
    """Return a registry whose detector "plain" finds these objects in every picture."""
    scene = vqa.SceneGraph.from_objects(
        "ride.png", things, links=[(0, "on", 1, 0.9), (1, "near", 3, 0.7)][: len(things)]
    )
    detector = SimpleNamespace(
        detect=lambda images: [replace(scene, embedded_by="a model")] * len(images),
        vocabulary=vqa.Vocabulary(names=("woman", "horse", "hat", "fence")).with_partial_labels(),
    )
    registry = vqa.Registry()
    registry.detectors["plain"] = vqa.DetectorPlugin("plain", "", lambda options: detector)
    return registry


@pytest.fixture
def ride(tmp_path):
    Image.new("RGB", (480, 320), "green").save(tmp_path / "ride.png")
    with in_process_client(
        vqa.Dataset(tmp_path), tmp_path / "project", "plain", registry=registry_detecting(RIDE)
    ) as client:
        yield Tab(client, "ride.png", author="a")


def test_a_correction_is_one_certain_fact(ride):
    before = ride.objects[1]
    assert ride.ask("Is the woman on the horse?") == "yes"
    ride.do("move", number=1, box=[140, 120, 220, 170])
    assert ride.answers == ["yes"] and ride.objects[1] | {"box": 0} == before | {"box": 0}
    ride.do("set", number=1, values={"color": "White and black"})
    assert ride.objects[1]["attributes"]["name"] == before["attributes"]["name"]
    assert ride.do("set", number=1, values={"name": "Horse"}).answers == ["yes"]
    assert [ride.ask(f"Is the horse {color}?") for color in ("white", "black", "brown")] == ["yes", "yes", "no"]


def test_relations_and_attributes_are_added_changed_and_removed(ride):
    texts = (
        "woman on the horse",
        "woman riding the horse",
        "woman on the fence",
        "fence wooden",
        "horse behind the fence",
    )
    assert [ride.ask(f"Is the {text}?") for text in texts] == ["yes", None, "no", None, "no"]
    assert ride.do("unrelate", number=0, relation="on", other=1).answers[:2] == ["no", None]
    assert ride.do("undo").do("relate", number=0, relation="Riding", other=1, instead="on").answers[:2] == ["yes"] * 2
    ride.do("relate", number=0, relation="sitting on", other=3).do("relate", number=3, relation="in front of", other=1)
    assert ride.do("describe", number=3, values={"attribute": "wooden"}).answers == ["yes"] * 5
    assert (
        ride.value(3, "material") == "wooden" and ride.do("set", number=3, values={"material": ""}).answers[3] is None
    )
    assert "Move a box" in ride.send("relate", number=0, relation="to the left of", other=1).json()["detail"]
    assert ride.answers == ride.do("done").answers


def test_an_export_gives_the_answers_that_were_on_screen(ride, tmp_path):
    ride.do("add", values={"name": "dog", "color": "white"}, box=[9, 9, 50, 50])
    for text in ("Is the woman on the horse?", "What is near the fence?", "What color is it?", "Is there a hat?"):
        ride.ask(text)
    ride.ask('count(x for x in objects("animal") if x.color == "brown")')
    shown = ride.answers
    assert shown == ["yes", "horse", "brown", "no", "1"] and ride.confirm_answers().do("done").answers == shown
    data = download_export(ride.client, tmp_path / "out")
    assert vqa.evaluate(data).overall == (5, 5) and data.vocabulary.names == ("dog", "fence", "horse", "woman")


@pytest.mark.slow
def test_on_real_photographs(gqa_root, tmp_path):
    with in_process_client(vqa.Dataset(gqa_root, "val"), tmp_path / "project", "photo") as client:
        tab = Tab(client, "2376919.jpg")
        assert tab.ask("Is the woman wearing jeans?") == "yes"
        x, *rest = tab.objects[jeans := tab.number_of("jeans")]["box"]
        assert tab.do("move", number=jeans, box=[x - 10, *rest]).answers == ["yes"]
        assert tab.do("set", number=jeans, values={"name": "jeans"}).answers == ["yes"]
        assert tab.do("unrelate", number=tab.number_of("woman"), relation="wearing", other=jeans).answers == ["no"]
        assert tab.do("undo").confirm_answers().do("done").answers == ["yes"]
        assert vqa.evaluate(download_export(client, tmp_path / "out")).overall == (1, 1)


@pytest.mark.slow
def test_earlier_work_on_a_photograph_finds_its_objects(gqa_root, tmp_path):
    regions = vqa.Pipeline("photo=regions").detect(gqa_root / "images/2376919.jpg")
    number = max(i for i in regions.evident() if regions.objects[i].name == "horse")
    edits = [{"action": "set", "number": number, "values": {"name": "zebra"}}]
    with in_process_client(vqa.Dataset(gqa_root, "val"), tmp_path, "photo") as client:
        client.post("/api/project/earlier", json={"picture": "2376919.jpg", "edits": edits}).raise_for_status()
        tab = Tab(client, "2376919.jpg")
        assert tab.objects[tab.number_of("zebra")]["box"][2] == pytest.approx(
            regions.objects[number].box.width * 480 / regions.image_size[0], rel=0.2
        )
        assert tab.ask("Is there a zebra?") == "yes"


def test_a_search_counts_corrections(client, tmp_path, monkeypatch):
    def search(text):
        return {entry["name"] for entry in client.get("/api/project", params={"shows": text}).json()["pictures"]}

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    same = {name for name, scene in DATA.scenes.items() if len(scene.objects) == COUNT}
    assert search(f"exactly {COUNT} things") == same
    Tab(client, FIRST).do("delete", number=0)
    assert search(f"exactly {COUNT} things") == same - {FIRST} and FIRST in search(f"exactly {COUNT - 1} things")
    assert client.get("/api/project", params={"shows": "How many cubes are there?"}).status_code == 400
