"""An export gives the answers that people confirmed, and keeps all that the source's labels said."""

import random

import pytest

import neuro_sym_vqa as vqa
from serving import Tab, in_process_client
from web.diner import CATEGORIES, PICTURES, REGISTRY, category_ids, coco_of, download_export, write_diner

CUPS = "How many cups are there?"
NAMES = ("cup", "dog", "person", "dining table", "table", "mug", "puppy", "man", "wbc+", "wbc-", "T-shirt", "t shirt")
NOUNS = (*NAMES, "animal", "thing")
FORMS = (
    "Is there a {0}?",
    "How many {0} are there?",
    "Is there a {color} {0}?",
    "What color is the {0}?",
    "Is there a {0} to the left of a {1}?",
    "Is there a {0} on a {1}?",
    "What is to the right of the {0}?",
)


@pytest.fixture
def client(tmp_path):
    with in_process_client(
        vqa.Dataset(write_diner(tmp_path / "diner")), tmp_path / "project", registry=REGISTRY
    ) as client:
        yield client


def act_at_random(tab, rng):
    """Make a random edit, ask a random question, and confirm its answer if it has one."""
    numbers, labels = [*tab.objects], tab.view["scene"]["labels"]
    box, color = [rng.randrange(400), rng.randrange(250), 60, 50], rng.choice(["red", "black"])
    edits = [("add", {"values": {"name": rng.choice(NAMES)}, "box": box}), ("undo", {}), ("redo", {})]
    edits += [("delete", {"label": label["id"]}) for label in labels]
    if len(numbers) > 1:
        number, other = rng.sample(numbers, 2)
        edits += [
            ("delete", {"number": number}),
            ("move", {"number": number, "box": box}),
            ("set", {"number": number, "values": {"name": rng.choice(NAMES)}}),
            ("set", {"number": number, "values": {"color": color}}),
            ("relate", {"number": number, "relation": "on", "other": other}),
        ]
    action, fields = rng.choice(edits)
    tab.do(action, **fields)
    nouns = [*NOUNS, *[tab.value(number, "name") for number in tab.objects] * 4]
    if answer := tab.ask(rng.choice(FORMS).format(*rng.sample(nouns, 2), color=color)):
        asked = tab.view["questions"][-1]
        tab.do("answer", id=asked["id"], text=asked["question"], answer=answer)


def finish(tab):
    """Take the scene's answer wherever the page shows a contradiction. Until then, Done must refuse."""
    for asked in [asked for asked in tab.reload().view["questions"] if asked["contradiction"]]:
        assert tab.send("done").status_code == 400
        tab.do("answer", id=asked["id"], text=asked["question"], answer=asked["contradiction"]["answer"] or "")
    tab.do("done")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_evaluate_gives_every_confirmed_answer(client, tmp_path, seed):
    """A picture is not looked at again once it is done, whatever words the later ones bring."""
    rng, confirmed = random.Random(seed), []
    for name in rng.sample([*PICTURES], 4):
        tab = Tab(client, name, reasoners=[])
        for _ in range(5):
            act_at_random(tab, rng)
        finish(tab)
        confirmed += [(name.replace("/", "-"), q["question"], q["truth"]) for q in tab.view["questions"] if q["truth"]]
    data = download_export(client, tmp_path / "out")
    assert confirmed and [(q.image, q.text, q.answer) for q in data.questions] == confirmed
    assert vqa.evaluate(data).overall == (len(confirmed),) * 2


def test_an_answer_that_a_later_correction_contradicts_is_left_out_until_it_is_kept(client, nsvqa):
    tab = Tab(client, "a.png")
    tab.ask(CUPS)
    tab.confirm_answers().do("done").do("delete", number=1)
    output = nsvqa("export", "dataset", "--project", "project", "--out", "first").err
    assert f'a.png: "{CUPS}" has the answer 3, but the scene gives 2.' in output and "0 questions" in output
    assert "has the answer 3" in client.get("/api/project/dataset").headers["Left-Out"]
    assert not vqa.Dataset("first").has_questions
    tab.do("answer", id=tab.view["questions"][0]["id"], text=CUPS, answer="3", overrules=True)
    nsvqa("export", "dataset", "--project", "project", "--out", "second")
    assert [question.answer for question in vqa.Dataset("second").questions] == ["3"]
    assert tab.do("delete", number=2).view["questions"][0]["contradiction"]["answer"] == "1"


def test_an_answer_that_the_scene_cannot_give_is_the_persons(client, tmp_path):
    tab, text = Tab(client, "a.png"), "What is the weather like?"
    assert tab.ask(text) is None
    tab.do("answer", id=tab.view["questions"][0]["id"], text=text, answer="sunny").do("done")
    assert [question.answer for question in download_export(client, tmp_path / "out").questions] == ["sunny"]


def test_an_answer_about_an_object_that_is_gone_stops_done(client):
    tab, text = Tab(client, "a.png").do("set", number=4, values={"name": "man"}), "What color is the man?"
    assert tab.ask(text) is None
    tab.do("answer", id=tab.view["questions"][0]["id"], text=text, answer="white")
    assert tab.view["questions"][0]["contradiction"] is None
    assert tab.do("delete", number=4).send("done").status_code == 400


def test_the_page_shows_no_answer_that_evaluate_would_not_give(client):
    """Two objects are to the right. `hybrid` has a guess, but only an answer could be confirmed with a click."""
    tab = Tab(client, "north/f.png", reasoners=["hybrid"])
    assert tab.ask("What is to the right of the wbc+?") is None
    assert "2 things match" in str(tab.view["questions"][0])


def test_signs_subfolders_and_undefined_attributes_reach_the_export(client, tmp_path):
    north, south, dog = (Tab(client, name) for name in ("north/f.png", "south/f.png", "d.png"))
    south.do("set", number=0, values={"name": "WBC-"})
    assert [tab.ask(f"How many wbc{sign} are there?") for tab in (north, south) for sign in "+-"] == [*"1211"]
    assert dog.do("move", number=0, box=[5, 5, 50, 50]).ask("Is there a black dog?") is None
    for tab in (north, south, dog):
        tab.confirm_answers().do("done")
    data = download_export(client, tmp_path / "out")
    assert sorted(data.scenes) == ["d.png", "north-f.png", "south-f.png"] and vqa.evaluate(data).overall == (4, 4)
    assert data.scenes["d.png"].objects[0].unknown == ("color",)
    assert [box["category_id"] for box in coco_of(data)["annotations"]] == [75, 70, 70, 75, 75, 18, 47]
    assert category_ids(data) == CATEGORIES and category_ids_after_another_round(data, tmp_path) == CATEGORIES


def category_ids_after_another_round(data, tmp_path):
    with in_process_client(data, tmp_path / "again") as client:
        Tab(client, "d.png").do("done")
        return category_ids(download_export(client, tmp_path / "out again"))


def test_two_sources_with_the_same_names_each_keep_their_ids(tmp_path):
    for step in (1, 2):
        categories = {name: step * number for name, number in CATEGORIES.items()}
        folder = write_diner(tmp_path / f"diner {step}", categories)
        with in_process_client(vqa.Dataset(folder), tmp_path / f"project {step}") as client:
            Tab(client, "a.png").do("done")
            assert category_ids(download_export(client, tmp_path / f"out {step}")) == categories
