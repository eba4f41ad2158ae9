"""COCO files as labelling tools really write them: masks, crowds, projects, attributes and rotated pictures."""

import json

import pytest
from PIL import Image, ImageDraw

from neuro_sym_vqa import Dataset, Pipeline, open_picture, read_scenes, write_scenes

RLE = {"counts": [5, 2, 119993], "size": [300, 400]}


def box(category, x=10, y=10, width=40, height=40, image=1, **rest):
    return {"image_id": image, "category_id": category, "bbox": [x, y, width, height], **rest}


@pytest.fixture
def export(tmp_path):
    """Return a function that writes a COCO file of two pictures, and opens it."""

    def write(categories, boxes, file="result.json"):
        listed = [{"id": i, **({"name": c} if isinstance(c, str) else c)} for i, c in enumerate(categories)]
        images = [{"id": n, "file_name": f"{n}.jpg", "width": 400, "height": 300} for n in (1, 2)]
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(json.dumps({"images": images, "categories": listed, "annotations": boxes}))
        return Dataset(tmp_path)

    return write


def answers(data, *questions, image="1.jpg", reasoner="rules"):
    return [Pipeline("gt", reasoner, data=data).ask(image, question).value for question in questions]


def test_cvats_masks_are_objects_and_its_pictures_are_found(export, tmp_path):
    (tmp_path / "images/default").mkdir(parents=True)
    Image.new("RGB", (400, 300)).save(tmp_path / "images/default/1.jpg")
    masks = [box(0, x, iscrowd=1, segmentation=RLE, attributes={"occluded": False}) for x in (0, 100)]
    flock = box(1, iscrowd=1, segmentation=RLE, attributes={"occluded": False, "is_crowd": True})
    data = export(["fox", "hen"], [*masks, flock], "annotations/instances_default.json")
    assert answers(data, "How many foxes are there?", "How many hens are there?") == ["2", None]
    assert list(data.images) == ["1.jpg"]


AMONG_A_CROWD = {
    "Are there any hens?": "yes",
    "Are there no hens?": "no",
    "Is there a goat?": "no",
    "How many foxes are there?": "1",
    "How many hens are there?": None,
    "How many things are there?": None,
    "Are there exactly five hens?": None,
    "Are there more than five hens?": None,
    "Is there exactly one hen?": "no",
    "Are there more hens than foxes?": "yes",
    "Are there fewer hens than foxes?": "no",
    "Is there a hen right of the fox?": "yes",
    "How many hens are left of the fox?": "0",
    "Is there a hen left of the barn?": None,
    "How many things are left of the hen?": None,
    "What is the rightmost thing?": None,
    "What is the leftmost thing?": None,
}


@pytest.mark.parametrize("reasoner", ["rules", "hybrid"])
def test_a_crowd_shows_that_there_are_some_and_not_how_many(export, tmp_path, reasoner):
    boxes = [box(0), box(1, 100, width=250, iscrowd=1, segmentation=RLE), box(2, 120, 200)]
    data = export(["fox", "hen", "barn", "goat"], boxes)
    assert dict(zip(AMONG_A_CROWD, answers(data, *AMONG_A_CROWD, reasoner=reasoner), strict=True)) == AMONG_A_CROWD
    assert "crowd (hen)" in Pipeline("gt", data=data).ask("1.jpg", "How many hens are there?").reason


def test_a_crowd_is_stored_and_exported(export, nsvqa, tmp_path):
    scene = export(["hen"], [box(0), box(0, 100, iscrowd=1)]).scenes["1.jpg"]
    write_scenes(tmp_path / "kept.json", [scene])
    assert read_scenes(tmp_path / "kept.json") == [scene]
    nsvqa("export", "coco", "kept.json", "--out", "out.json")
    assert [entry["iscrowd"] for entry in json.loads((tmp_path / "out.json").read_text())["annotations"]] == [0, 1]


@pytest.mark.parametrize("project", ["hen", "Farm-yard-x7Qp"])
def test_roboflows_project_is_neither_a_kind_nor_a_name(export, project):
    members = [{"name": name, "supercategory": project} for name in ("fox", "hen")]
    data = export([{"name": project, "supercategory": "none"}, *members], [box(1), box(1, 60), box(2, 120)])
    assert (data.vocabulary.names, data.vocabulary.kinds) == (("fox", "hen"), ())
    assert answers(data, "How many hens are there?") == ["1"]


def test_attributes_are_words_beside_or_inside(export):
    boxes = [
        box(0, colour="Brown", pose=["sitting"], label_id="a1", supercategory="animal", score=0.5),
        box(1, 100, color="#3ab7dd", attributes={"color": "__undefined__", "occluded": False}),
    ]
    data = export(["fox", "hen"], boxes)
    assert [dict(o.properties) for o in data.scenes["1.jpg"].objects] == [
        {"color": ("brown",), "pose": ("sitting",)},
        {},
    ]
    assert answers(data, "What color is the fox?", "What color is the hen?") == ["brown", None]


def test_an_empty_box_is_no_object_unless_it_has_a_polygon(export, caplog):
    outlined = {**box(0), "bbox": [], "segmentation": [[100, 10, 150, 10, 120, 60]]}
    data = export(["fox", "hen"], [box(0), box(0, 0, 0, 0, 0, segmentation=[]), box(1, width=0), outlined])
    assert [thing.box for thing in data.scenes["1.jpg"].objects] == [(10, 10, 40, 40), (100, 10, 50, 50)]
    assert "Left out 2 boxes" in caplog.text


@pytest.mark.parametrize("name", ["no-hard-hat", "NO Hard Hat", "no_hard_hat"])
def test_a_class_that_starts_with_no_does_not_turn_a_question_around(export, name):
    data = export(["hard hat", name], [box(0), box(1, 100), box(1, 200), box(1, image=2)])
    asked = "Are there no hard hats?", "Is there no hard hat?", "How many no hard hats are there?"
    assert answers(data, *asked, "Are there no-hard-hats?") == ["no", "no", "2", "yes"]
    assert answers(data, *asked, "Is there a no_hard_hat?", image="2.jpg") == ["yes", "yes", "1", "yes"]


def test_a_class_without_letters_keeps_its_boxes(export):
    assert answers(export(["-", "fox"], [box(0), box(1, 100)]), "How many things are there?") == ["2"]


def test_only_a_picture_past_the_limit_is_left_out(export, caplog):
    data = export(["can"], [box(0, i % 390, i // 390, image=1 + (i >= 1000)) for i in range(2001)])
    assert answers(data, "How many cans are there?") == ["1000"]
    assert (list(data.scenes), "Left out 2.jpg, which has 1,001 objects" in caplog.text) == (["1.jpg"], True)


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
@pytest.mark.parametrize("labelled_upright", [True, False], ids=["labelled upright", "labelled as stored"])
def test_boxes_are_on_the_upright_picture(export, nsvqa, tmp_path, orientation, labelled_upright):
    stored, exif = Image.new("RGB", (400, 300)), Image.Exif()
    x, y = (340, 20) if not labelled_upright or orientation in (5, 6) else (20, 20)
    ImageDraw.Draw(stored).rectangle((x, y, x + 39, y + 19), "white")
    exif[0x0112] = orientation
    stored.save(tmp_path / "1.jpg", exif=exif, quality=95)
    left, top, right, bottom = open_picture(tmp_path / "1.jpg").convert("L").point(lambda v: v > 128).getbbox()
    upright_box = [left, top, right - left, bottom - top]
    export(["fox"], [box(0, *upright_box) if labelled_upright else box(0, x, y, 40, 20)])
    nsvqa("export", "coco", "--data", ".", "--out", "out.json")
    out = json.loads((tmp_path / "out.json").read_text())
    assert (out["images"][0]["width"], out["images"][0]["height"], out["annotations"][0]["bbox"]) == (
        300,
        400,
        upright_box,
    )
