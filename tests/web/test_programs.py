"""Written programs and measured relations, from the question's field to the export."""

import pytest

import neuro_sym_vqa as vqa
from serving import Tab, in_process_client
from web.diner import REGISTRY, download_export, draw

BARE = '[p for p in objects("person") if not any(related(p, "wearing", h) for h in objects("helmet"))]'
EVERY = "Is every person wearing a helmet?"
THINGS = [("person", (20, 50, 70, 220)), ("helmet", (38, 52, 34, 26)), ("person", (300, 50, 70, 220))]


def write_site(folder, **links):
    """In a.png one of two people has a helmet, and in b.png the only one has. `links` are stated in a.png."""
    scenes = []
    for count, name in ((3, "a.png"), (2, "b.png")):
        draw(folder / "images" / name, count)
        objects = [vqa.SceneObject(name=noun, box=box) for noun, box in THINGS[:count]]
        scenes.append(vqa.SceneGraph.from_objects(name, objects, (480, 320)))
    scenes[0].relations.update(links)
    vqa.write_scenes(folder / "scenes.json", scenes)
    return vqa.Dataset(folder, registry=REGISTRY)


@pytest.fixture
def client(tmp_path):
    with in_process_client(write_site(tmp_path / "site"), tmp_path / "project", registry=REGISTRY) as client:
        yield client


def test_programs_are_asked_confirmed_and_exported(client, tmp_path):
    tab, longest = Tab(client, "a.png"), f'count(objects("person")){" " * 3900}+ 1'
    for text in (BARE, EVERY, longest, "Is there a woman?", 'count(objects("helmt"))'):
        tab.ask(text)
    bare, every, _, unknown, mistyped = tab.view["questions"]
    assert tab.answers == ["person", "no", "3", None, None]
    assert bare["replies"][0]["objects"] == every["replies"][0]["counterexamples"] == [2]
    assert unknown["program"] == 'any(objects("woman"))' and '"helmet"?' in mistyped["replies"][0]["reason"]
    assert tab.ask(every["program"]) == "no"
    tab.confirm_answers().do("done")
    assert vqa.evaluate(download_export(client, tmp_path / "out")).overall == (4, 4)


def test_a_search_is_a_program_or_shows_its_own(client):
    def search(text):
        return client.get("/api/project", params={"shows": text}).json()

    assert [entry["name"] for entry in search(BARE)["pictures"]] == ["a.png"]
    assert (found := search("a helmett"))["program"] == 'any(objects("helmet"))' and "helmett" in found["note"]


def test_a_stated_link_counts_only_in_its_own_picture(client, tmp_path):
    first, second = Tab(client, "a.png"), Tab(client, "b.png")
    for text in (EVERY, "Is there a person with a helmet?", "Does the person have a helmet?"):
        assert second.ask(text) == "yes"
    second.confirm_answers().do("done")
    first.do("relate", number=2, relation="wearing", other=1).ask(BARE)
    assert first.confirm_answers().do("done").view["questions"][0]["replies"][0]["objects"] == [0]
    assert second.reload().answers == ["yes"] * 3
    assert vqa.evaluate(download_export(client, tmp_path / "out")).overall == (4, 4)


def test_a_relation_that_the_data_states_is_not_measured_in_its_export(tmp_path):
    data = write_site(tmp_path / "site", wearing=((), (0,), ()))
    with in_process_client(data, tmp_path / "project", registry=REGISTRY) as client:
        tab = Tab(client, "b.png")
        assert tab.ask(EVERY) == "no"
        tab.confirm_answers().do("done")
        assert vqa.evaluate(download_export(client, tmp_path / "out")).overall == (1, 1)
