"""Every label of a COCO file means what its labeller meant, and comes back out as it went in."""

import itertools
import json
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from neuro_sym_vqa import Dataset, NsvqaError, Pipeline
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict


def box(category, x=10, image=1, bbox=None, **attributes):
    return {"image_id": image, "category_id": category, "bbox": bbox or [x, 10, 30, 30], "attributes": attributes}


@pytest.fixture
def coco(tmp_path):
    """Return a function that writes a COCO file, and opens it."""

    def write(categories, boxes, pictures=("1.jpg", "2.jpg")):
        listed = [c if isinstance(c, dict) else {"id": i, "name": c} for i, c in enumerate(categories)]
        images = [{"id": n, "file_name": name, "width": 400, "height": 300} for n, name in enumerate(pictures, 1)]
        (root := tmp_path / "set").mkdir(exist_ok=True)
        (root / "result.json").write_text(json.dumps({"images": images, "categories": listed, "annotations": boxes}))
        return Dataset(root)

    return write


def answers(data, *questions, image="1.jpg", reasoner="rules"):
    pipeline = Pipeline("gt", reasoner, data=data)
    return [pipeline.ask(image, question).value for question in questions]


@pytest.mark.parametrize(
    "names",
    [
        ("cd4+", "cd4-", "cd4"),
        ("B+", "B-", "AB+"),
        ("c#", "c++", "c"),
        ("Gram (+)", "Gram (-)"),
        ("gram +", "gram -"),
        ("cd4+cd8-", "cd4-cd8+", "cd4+cd8+"),
        ("+ve", "-ve"),
        ("age<18", "age>18"),
        ("K\u2660", "K\u2665"),
        ("+", "-"),
    ],
    ids=str,
)
def test_classes_that_differ_in_a_sign_stay_apart(coco, nsvqa, names):
    data = coco(names, [box(i, 40 * n + i) for i in range(len(names)) for n in range(i + 1)])
    counts = [*"126"] if "cd4" in names else [*"123"[: len(names)]]  # A "cd4+" is a "cd4".
    assert answers(data, *(f"How many {name} are there?" for name in names)) == counts
    assert answers(data, f"Is there a {names[0]}?", "What is the leftmost thing?") == ["yes", names[0].lower()]
    nsvqa("export", "coco", "--data", data.root)
    exported = json.loads(Path("coco.json").read_text())
    assert [category["name"] for category in exported["categories"]] == [*names]
    assert [entry["category_id"] for entry in exported["annotations"]] == [0, 1, 1, 2, 2, 2][: 3 * len(names) - 3]


def test_a_sign_in_a_question_is_never_dropped(coco):
    data = coco(["cell+", "cell", "helmet-"], [box(0), box(1, 50), box(2, 90)])
    assert answers(data, "How many cell- are there?", "How many helmets are there?") == [None, "1"]


def test_values_keep_their_signs_too(coco):
    data = coco(["bag"], [box(0, group="O+"), box(0, 50, group="O-"), box(0, 90, group="O-")])
    assert answers(data, "How many O+ bags are there?", "How many O- bags are there?") == ["1", "2"]


def test_classes_that_no_question_could_tell_apart_are_refused(coco):
    with pytest.raises(NsvqaError, match=r"'grade a' and 'grade a\*' would be one word"):
        _ = coco(["grade a", "grade a*"], [box(0)]).scenes


@pytest.mark.parametrize(("ticked", "blank"), [(True, False), ("true", "false"), ("Yes", "No")])
def test_a_checkbox_is_an_adjective(coco, ticked, blank):
    states = [(ticked, blank), (ticked, ticked), (blank, blank)]
    boxes = [
        box(0, 50 * n, is_loaded=loaded, occluded=hidden, dented=blank, keyframe=True)
        for n, (loaded, hidden) in enumerate(states)
    ]
    data = coco(["truck"], boxes)
    asked = {
        "How many loaded trucks are there?": "2",
        "How many trucks are not loaded?": "1",
        "How many trucks are occluded?": "1",
        "Is there a dented truck?": "no",
        "Is the leftmost truck loaded?": "yes",
        "Is the rightmost truck loaded?": "no",
        "Are all the trucks loaded?": "no",
    }
    assert dict(zip(asked, answers(data, *asked), strict=True)) == asked
    assert set(data.vocabulary.attributes) == {"is_loaded", "occluded", "dented", "name"}


def test_the_generator_does_not_ask_for_a_checkboxs_value(coco):
    data = coco(["truck", "van"], [box(n % 2, 40 * n, loaded=n % 3 == 0) for n in range(6)])
    questions = [*vqa.generate_questions(data.scenes.values(), per_scene=20, vocabulary=data.vocabulary)]
    assert questions and not any("loaded" in question.text for question in questions)


COATS = {
    "Is there a black dog?": "yes",
    "How many dogs are there?": "3",
    "How many black cats are there?": "1",
    "Are there more than three black dogs?": "no",
    "Are all the dogs black?": "no",
    "Is there a black dog left of the cat?": "yes",
    "What color is the cat?": "black",
    "How many black dogs are there?": None,
    "How many dogs are not black?": None,
    "Is there a brown dog?": None,
    "Is there exactly one black dog?": None,
    "What color is the rightmost dog?": None,
    "Is the rightmost dog white?": None,
    "Are there more black dogs than white dogs?": None,
    "How many things have the same color as the cat?": None,
    "What is the most common color?": None,
}


@pytest.mark.parametrize("reasoner", ["rules", "hybrid"])
def test_an_undefined_attribute_matters_only_where_the_answer_depends_on_it(coco, tmp_path, reasoner):
    coats = [(0, "black"), (0, "white"), (1, "black"), (0, "__undefined__")]
    data = coco(
        ["dog", "cat"], [box(0, image=2, color="brown"), *(box(k, 50 * n, color=c) for n, (k, c) in enumerate(coats))]
    )
    assert dict(zip(COATS, answers(data, *COATS, reasoner=reasoner), strict=True)) == COATS
    assert (
        "color of one dog was left undefined" in Pipeline("gt", data=data).ask("1.jpg", "Is there a brown dog?").reason
    )
    vqa.write_scenes(tmp_path / "kept.json", data.scenes.values())
    assert vqa.read_scenes(tmp_path / "kept.json") == [*data.scenes.values()]
    assert vqa.Collection(data.root, "gt").ask("How many black dogs are there?")["answer"].tolist() == [None, "0"]


def test_beside_undefined_attributes_there_is_an_answer_if_all_their_values_give_it(coco):
    colors = ("black", "white", "brown")
    boxes = [box(n % 2, 40 * n, color=c) for n, c in enumerate((*colors, "black", "__undefined__", "__undefined__"))]
    data = coco(["dog", "cat"], boxes)
    scene, pipeline, answered = data.scenes["1.jpg"], Pipeline("gt", data=data), 0
    completed = [
        replace(
            scene,
            objects=(*scene.objects[:4], *(o.having("color", c) for o, c in zip(scene.objects[4:], pair, strict=True))),
        )
        for pair in itertools.product(colors, repeat=2)
    ]
    for question in vqa.generate_questions(completed, per_scene=30, vocabulary=data.vocabulary):
        possible = {pipeline.ask(other, question.text).value for other in completed}
        given = pipeline.ask(scene, question.text).value
        assert given == (possible.pop() if len(possible) == 1 else None), question.text
        answered += given is not None
    assert answered > 10


@pytest.mark.parametrize(
    ("rotation", "expected"),
    [(0.0, (50, 90, 100, 20)), (90, (90, 50, 20, 100)), ("180", (50, 90, 100, 20)), (45, (57.57, 57.57, 84.85, 84.85))],
)
def test_a_turned_rectangle_has_the_box_that_holds_it(coco, rotation, expected):
    data = coco(["pen"], [box(0, bbox=[50, 90, 100, 20], rotation=rotation)])
    (pen,) = data.scenes["1.jpg"].objects
    assert (pen.box, pen.facts) == (expected, {})


def test_an_export_keeps_the_sources_categories_and_has_what_cvat_needs(coco, nsvqa):
    categories = [
        {"id": 90, "name": "Tooth-Brush", "supercategory": "indoor"},
        {"id": 3, "name": "car", "supercategory": "vehicle"},
        {"id": 7, "name": "train", "supercategory": "vehicle"},
    ]
    data = coco(categories, [box(90), box(3, 50)])
    nsvqa("export", "coco", "--data", data.root)
    exported = json.loads(Path("coco.json").read_text())
    assert exported["categories"] == categories
    assert [(entry["category_id"], entry["segmentation"]) for entry in exported["annotations"]] == [(90, []), (3, [])]
    scene = vqa.SceneGraph.from_objects("new.jpg", [vqa.SceneObject(name="bus", box=(1, 1, 9, 9))])
    vqa.export_coco("more.json", [scene], vocabulary_from_dict(data.vocabulary.to_dict()))
    assert [(c["id"], c["name"]) for c in json.loads(Path("more.json").read_text())["categories"]][2:] == [
        (7, "train"),
        (91, "bus"),
    ]


@pytest.fixture(params=["{}/1.png", "C:\\job\\{}\\1.png"], ids=["relative", "the labeller's path"])
def two_cameras(coco, request):
    """Return the root of a data set in which east/1.png and west/1.png have the same file name."""
    boxes = [box(0), box(0, 50), box(1, 90), box(1, image=2), box(0, image=3)]
    data = coco(["car", "van"], boxes, [request.param.format("east"), request.param.format("west"), "east/2.png"])
    for shade, name in enumerate(("east/1.png", "west/1.png", "east/2.png")):
        (data.root / "images" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.effect_noise((400, 300), 50 + shade).save(data.root / "images" / name)
    return data.root


def test_one_file_name_in_two_subfolders(two_cameras, nsvqa):
    rows = ("east/1.png", "west\\1.png", "images/west/1.png", "2.png", "1.png")
    (two_cameras / "questions.csv").write_text("image,question\n" + "".join(f"{r},How many cars?\n" for r in rows))
    predicted = [*map(json.loads, nsvqa("predict", "--data", two_cameras, "--detector", "gt").out.splitlines())]
    assert [row["answer"] for row in predicted] == ["2", "0", "0", "1", None]
    assert "needs its folder" in predicted[-1]["reason"]
    asked = nsvqa("ask", two_cameras / "images/west/1.png", "How many vans?", "--data", two_cameras, "--detector", "gt")
    assert asked.out == "1\n"
    assert nsvqa("find", two_cameras, "no cars", "--detector", "gt").out.endswith("west/1.png\n")


def test_such_pictures_keep_their_folders_in_every_output(two_cameras, nsvqa):
    names = ["east/1.png", "west/1.png", "2.png"]
    nsvqa("detect", "--data", two_cameras, "--detector", "gt", "--out", "scenes.json", "--draw", "drawn")
    assert [scene.image for scene in vqa.read_scenes("scenes.json")] == names and Path("drawn/west/1.png").exists()
    nsvqa("generate", "questions", "--data", two_cameras, "--out", "copy")
    copy = Dataset("copy")
    assert {name: path.read_bytes() for name, path in copy.images.items()} == {
        name: path.read_bytes() for name, path in Dataset(two_cameras).images.items()
    }
    assert {question.image for question in copy.questions} >= {*names[:2]} and vqa.evaluate(copy).accuracy == 1


def find(nsvqa, data, query, status=0):
    """Run `nsvqa find`, and return the matching file names, or its error if it is expected to fail."""
    result = nsvqa("find", data.root, query, "--detector", "gt", "--index", "index", status=status)
    return result.err if status else [Path(line).name for line in result.out.splitlines()]


def test_a_code_is_asked_for_by_its_name_and_never_respelt(coco, nsvqa):
    data = coco(["A+", "A-", "AB-", "cd19"], [box(1), box(3, 50), box(2, image=2)])
    assert find(nsvqa, data, "AB-") == ["2.jpg"] and find(nsvqa, data, "A-") == ["1.jpg"]
    for absent in ("O-", "B-", "AB+", "cd91"):
        assert "unknown words" in find(nsvqa, data, absent, status=1)
    assert answers(coco(["A", "B"], [box(0)]), "Is there an A?", "Is there an A-?", "Is there O?") == [
        "yes",
        None,
        None,
    ]


def test_a_folder_shows_the_readings_note(coco, nsvqa):
    root, options = coco(["bottle"], [box(0)]).root, ("--detector", "gt", "--index", "index")
    notes = nsvqa("find", root, "a botlte and no zebra", *options).err
    assert 'read "botlte" as "bottle"' in notes and '"zebra" is not among the labels' in notes
    assert '"zebras" is not among the labels' in nsvqa("ask", root, "How many zebras are there?", *options).err


def test_short_classes_that_differ_only_in_case_are_refused(coco):
    with pytest.raises(NsvqaError, match="'K' and 'k' differ only in case"):
        _ = coco(["K", "k"], [box(0)]).scenes
    assert answers(coco(["Car", "car"], [box(0), box(1, 50)]), "How many cars are there?") == ["2"]


@pytest.mark.parametrize("name", ["helmet", "has_helmet"])
def test_a_checkbox_says_what_a_thing_has(coco, nsvqa, name):
    ticks = [(1, True, "A"), (1, True, "B"), (1, False, "B"), (2, True, "B")]
    data = coco(["person"], [box(0, 40 * n, i, grade=g, **{name: tick}) for n, (i, tick, g) in enumerate(ticks)])
    counts = {"with a helmet": "2", "with helmets": "2", "with no helmet": "1", "without a helmet": "1"}
    assert answers(data, *(f"How many people {phrase} are there?" for phrase in counts)) == [*counts.values()]
    assert answers(data, "How many people have no helmet?", "How many A people have a helmet?") == ["1", "1"]
    assert answers(data, "Is there a person?", "Is there an A person?", image="2.jpg") == ["yes", "no"]
    assert find(nsvqa, data, "a person with no helmet") == ["1.jpg"]
    answer = Pipeline("gt", "rules", data=data).ask("1.jpg", "How many helmets are there?")
    assert answer.value is None and f"`{name}` is a checkbox" in answer.reason


def test_a_value_of_two_attributes_must_say_whose_it_is(coco):
    colors = [("blue", "black"), ("red", "blue"), ("blue", "black")]
    data = coco(["person"], [box(0, 40 * n, shirt_color=a, pants_color=b) for n, (a, b) in enumerate(colors)])
    answer = Pipeline("gt", "rules", data=data).ask("1.jpg", "Is there a blue person?")
    assert answer.value is None and "pants_color and of shirt_color" in answer.reason
    counts = {"a blue shirt": "2", "a blue pants color": "1", "a red shirt": "1", "a red pants color": "0"}
    assert answers(data, *(f"How many people have {phrase}?" for phrase in counts)) == [*counts.values()]


def test_attributes_read_back_from_an_export(coco, nsvqa):
    cars = [
        box(0, is_parked=True, color=["red", "white"], grade="A+"),
        box(0, 50, is_parked=False, color="__undefined__", grade="A-"),
    ]
    data = coco(["car"], cars)
    nsvqa("export", "coco", "--data", data.root, "--out", "again/result.json")
    assert [b["attributes"]["is_parked"] for b in json.loads(Path("again/result.json").read_text())["annotations"]] == [
        True,
        False,
    ]
    assert Dataset("again").scenes["1.jpg"].objects == data.scenes["1.jpg"].objects


def test_a_true_scene_keeps_its_path_when_its_picture_is_moved_away(coco, nsvqa):
    data = coco(["cat"], [box(0), box(0, image=2)], ("day1/1.jpg", "day2/1.jpg"))
    (data.root / "annotations").mkdir()
    (data.root / "result.json").rename(data.root / "annotations/instances_default.json")
    for day in ("day1", "day2"):
        (folder := data.root / "images/default" / day).mkdir(parents=True)
        Image.new("RGB", (400, 300)).save(folder / "1.jpg")
    command = "find", data.root, "a cat", "--detector", "gt", "--index", "index"
    before = nsvqa(*command)
    folder.rename("away")
    after = nsvqa(*command)
    assert after.out == before.out and "1 pictures are not on disk" in after.err and "left out" not in after.err
