"""Scenes of any world: written, read back, drawn and asked about."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from neuro_sym_vqa import (
    CLEVR,
    Box,
    Dataset,
    NsvqaError,
    Pipeline,
    SceneObject,
    draw_scene,
    evaluate,
    read_scenes,
    read_vocabulary,
    write_scenes,
)
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict
from scenery import ROOM, SCENE, THINGS

ANSWERS = {
    "How many things are there?": "12",
    "What color is the coffee table?": "light brown",
    "What is the coffee table made of?": "wood",
    "What is the pattern of the throw pillow?": "striped",
    "What color is the tabby cat?": "black and white",
    "Is the tabby cat white?": "yes",
    "Is the floor lamp switched off?": "no",
    "What shape is the wall clock?": "round",
    "How many things are on the coffee table?": "2",
    "What is on the leather sofa?": None,
    "What is the young woman holding?": "coffee mug",
    "What does the young woman hold?": "coffee mug",
    "Who is holding the red coffee mug?": "young woman",
    "What is the tabby cat on?": "leather sofa",
    "Is the young woman holding a remote control?": "no",
    "Is the fruit bowl on the coffee table?": "yes",
    "What color is the coffee mug that the young woman is holding?": "red",
    "How many coffee mugs are left of the fruit bowl?": "1",
    "What is above the leather sofa and right of the young woman and left of the floor lamp and round?": "wall clock",
    "How many coffee mugs are not on the coffee table?": "1",
    "What is the largest thing?": "leather sofa",
    "What color is the leftmost coffee mug?": "blue",
    "How many things are the same color as the tabby cat?": "2",
    "Are there more coffee mugs than young women?": "yes",
    "Is there an orange?": "yes",
    "How many orange things are there?": "1",
    "Is the orange on the fruit bowl?": "yes",
}


@pytest.mark.parametrize(("text", "expected"), ANSWERS.items())
def test_a_room_is_asked_about(text, expected):
    answer = Pipeline(reasoner="rules").ask(ROOM, text)
    assert (answer.value, answer.note) == (expected, None)
    assert expected or "3 things match" in answer.reason


def test_it_is_stored_whole(tmp_path):
    write_scenes(tmp_path / "s.json", [SCENE, ROOM])
    assert read_scenes(tmp_path / "s.json") == [replace(SCENE, image_index=0), ROOM]
    assert json.loads((tmp_path / "s.json").read_text())["info"]["nsvqa_format"] == 2
    assert len(set(ROOM.objects[1:])) == 11  # they are frozen, so they hash


def test_a_scene_that_format_1_can_hold_is_written_in_it(tmp_path):
    write_scenes(tmp_path / "s.json", [SCENE])
    assert json.loads((tmp_path / "s.json").read_text())["info"]["nsvqa_format"] == 1


def test_another_relation_on_clevrs_objects_is_kept_and_asked_about(tmp_path):
    scene = replace(SCENE.from_objects("a.png", THINGS, links=[(1, "leaning on", 2)]), image_index=0)
    write_scenes(tmp_path / "s.json", [scene])
    assert read_scenes(tmp_path / "s.json") == [scene]
    assert Pipeline().ask(scene, "What color is the thing leaning on the cylinder?").value == "blue"


def test_it_is_drawn_with_its_relations():
    blank = Image.new("RGB", ROOM.image_size, "gray")
    unrelated = ROOM.from_objects("", ROOM.objects, ROOM.image_size)
    assert len({picture.tobytes() for picture in (blank, draw_scene(blank, ROOM), draw_scene(blank, unrelated))}) == 3


def test_clevrs_objects_are_as_they_were():
    cube = replace(THINGS[0], color="blue")
    assert (cube.name, cube.attributes) == ("large blue metal cube", ("large", "blue", "metal", "cube"))
    assert (cube.facts["color"], replace(cube, properties={"pattern": "plain"}).name) == (("blue",), cube.name)
    assert repr(CLEVR).endswith("('ball', 'sphere')))")


@pytest.mark.parametrize("fields", [{"name": "cup"}, {"color": "red", "box": Box(0, 0, 5, 5)}])
def test_an_object_needs_a_name_and_a_place(fields):
    with pytest.raises(NsvqaError):
        SceneObject(**fields)


def test_kinds_and_synonyms_come_from_a_file(tmp_path):
    (tmp_path / "v.yaml").write_text(
        "name: {leather sofa: [couch]}\nrelations: [on]\n"
        "kinds: {seat: [leather sofa], furniture: [seat, Coffee Table, floor lamp]}"
    )
    vocabulary = read_vocabulary(tmp_path / "v.yaml")
    assert vocabulary_from_dict(vocabulary.to_dict()) == vocabulary
    ask = Pipeline(vocabulary=vocabulary).ask
    texts = ("How many things are furniture?", "Is the cat on a seat?", "Is there a tabby cat on the couch?")
    assert [ask(ROOM, text).value for text in texts] == ["3", "yes", "yes"]


def test_spellings_of_one_name_are_one_name():
    cups = [SceneObject(name=name, box=Box(10 * i, 0, 5, 5)) for i, name in enumerate(("Tea_Cup", "tea cup"))]
    assert Pipeline().ask(SCENE.from_objects("a.png", cups), "How many tea cups are there?").value == "2"


def folder_with(root, objects, *questions):
    (root / "scenes.json").write_text(json.dumps({"scenes": [{"image_filename": "a.png", "objects": objects}]}))
    (root / "questions.csv").write_text("\n".join(["image,question,answer", *(f"a.png,{q}" for q in questions)]))
    return root


def solid(shape, **place):
    return {"size": "small", "color": "gray", "material": "metal", "shape": shape, **place}


def test_super_clevr_with_its_vocabulary_read_off_and_then_with_kinds(tmp_path):
    objects = [solid(s, pixel_coords=[[x, 200, 9.5], [640, 480]]) for s, x in (("school bus", 90), ("double bus", 500))]
    folder_with(tmp_path, objects, "How many school buses are there?,1", "How many buses are there?,2")
    assert Dataset(tmp_path).scenes["a.png"].image_size == (640, 480)
    assert evaluate(Dataset(tmp_path)).correct == [True, False]
    (tmp_path / "vocabulary.yaml").write_text("kinds: {bus: [school bus, double bus]}")
    assert evaluate(Dataset(tmp_path)).correct == [True, True]


def test_ns_vqa_positions_are_right_and_front(tmp_path):
    objects = [solid("cube", position=[1, 2, 0.35]), solid("sphere", position=[2, -2, 0.35])]
    folder_with(tmp_path, objects, "What is left of the ball?,cube", "What is behind the cube?,sphere")
    assert evaluate(Dataset(tmp_path)).correct == [True, True]


def test_a_value_that_clevr_lacks_is_named(nsvqa, tmp_path):
    folder_with(tmp_path, [solid("cueb", bbox=[9, 9, 9, 9]), solid("Cube.", bbox=[50, 9, 9, 9])], "How many cubes?,1")
    outcome = nsvqa("evaluate", "--data", tmp_path, "--json")
    assert (json.loads(outcome.out)["correct"], "taken as it is: cueb." in outcome.err) == (1, True)
