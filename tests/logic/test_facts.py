"""Which facts count, which are unknown, and which are measured from boxes."""

from dataclasses import replace

import pytest

import neuro_sym_vqa as vqa
from boxes import ask, scene, thing
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict

WORKER, HELMET = thing("person", 20, 50, 70, 220), thing("helmet", 38, 52, 34, 26)


def test_what_is_unlikely_does_not_count_and_lowers_the_confidence():
    cars = scene(thing("car", 0, 0, 9, 9, score=0.95), thing("car", 50, 0, 9, 9, score=0.03))
    assert ask(cars, "How many cars are there?").value == "1"
    assert ask(cars, 'count(objects("car"))').confidence == pytest.approx(0.95 * 0.97, abs=0.015)
    assert ask(replace(cars, threshold=0.01), "How many cars are there?").value == "2"
    for probability, expected in ((0, "no"), (0.8, "yes")):
        chase = scene(thing("dog", 0, 0, 9, 9), thing("cat", 50, 0, 9, 9), links=[(0, "chasing", 1, probability)])
        answer = ask(chase, "Is the dog chasing the cat?")
        assert answer.value == expected and answer.confidence <= max(probability, 1 - probability) + 0.01


def test_a_fact_that_is_used_twice_is_drawn_once():
    car = scene(thing("car", 0, 0, 9, 9, score=0.6))
    assert ask(car, 'any(objects("car")) and any(objects("car"))').confidence == pytest.approx(0.6, abs=0.01)
    assert ask(car, 'any(objects("car")) or not any(objects("car"))').confidence == 1


def test_our_detectors_earlier_scenes_keep_every_object(tmp_path):
    faint = replace(scene(thing("car", 0, 0, 9, 9, score=0.35)), detector="mmdet")
    vqa.write_scenes(file := tmp_path / "scenes.json", [faint])
    assert vqa.read_scenes(file) == [faint]
    file.write_text(file.read_text().replace('"threshold"', '"unused"'))
    assert ask(vqa.read_scenes(file)[0], "How many cars are there?").value == "1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is there a woman?", None),
        ("How many children are there?", None),
        ("Is there a woman or a helmet?", "yes"),
        ("Is there a woman right of the helmet?", "no"),
        ("Is there a zebra?", "no"),
        ('any(x.color == "red" for x in objects())', None),
        ('any(x.color == "red" for x in objects("zebra"))', "no"),
        ('any(related(p, "riding", h) for p in objects("person") for h in objects("helmet"))', None),
    ],
)
@pytest.mark.parametrize("reasoner", ["rules", "hybrid"])
def test_unknown_is_not_false(text, expected, reasoner):
    assert vqa.Pipeline(reasoner=reasoner).ask(scene(WORKER, HELMET), text).value == expected


def test_the_vocabulary_says_which_labels_are_incomplete():
    site = scene(WORKER, replace(HELMET, color="red"), thing("person", 300, 50, 70, 220), links=[(0, "wearing", 1)])
    texts = (
        "Is there a red person?",
        "Is every person wearing a helmet?",
        "How many people are there?",
        "Is there a person?",
    )
    for incomplete, expected in {
        "color": [None, "no", "2", "yes"],
        "wearing": ["no", None, "2", "yes"],
        "names": [None, None, None, "yes"],
    }.items():
        assert [ask(site, text, incomplete=[incomplete]).value for text in texts] == expected


def test_a_relation_is_measured_unless_the_labels_state_it():
    site, question = scene(WORKER, HELMET), "Is every person wearing a helmet?"
    answer = ask(site, question, relations=["wearing"])
    assert answer.value == "yes" and '"wearing" was measured from the boxes' in answer.note
    labelled = vqa.CLEVR.covering([scene(WORKER, HELMET, links=[(0, "wearing", 1)])])
    assert vqa.Pipeline(vocabulary=labelled).ask(site, question).value == "no"
    assert vqa.Pipeline(vocabulary=replace(labelled, measured=("wearing",))).ask(site, question).value == "yes"
    detected = scene(replace(WORKER, score=0.99), replace(HELMET, score=0.99))
    assert vqa.Pipeline(vocabulary=labelled).ask(detected, question).value == "yes"


def test_one_helmet_does_not_serve_two_people():
    behind = thing("person", 35, 45, 90, 230)
    for site in (scene(WORKER, behind, HELMET), scene(behind, HELMET, WORKER)):
        assert ask(site, "Which people have no helmet?").objects == (behind,)
    assert ask(scene(WORKER, WORKER, HELMET), "How many people are wearing a helmet?").value == "1"


def test_boxes_show_that_a_cat_is_on_a_sofa_but_not_that_it_sits():
    room = scene(thing("cat", 100, 90, 40, 40), thing("sofa", 60, 100, 200, 100), thing("dog", 400, 90, 40, 40))
    asked = ("Is the cat on the sofa?", "Is the cat sitting on the sofa?", "Is the dog sitting on the sofa?")
    assert [ask(room, text).value for text in asked] == ["yes", None, "no"]


def test_a_person_is_in_what_they_wear_and_it_is_worn_by_them():
    dropped = thing("helmet", 95, 240, 34, 26)
    worn = 'related(the(objects("helmet")), "worn by", the(objects("person")))'
    for helmet, expected in ((HELMET, "yes"), (dropped, "no")):
        assert [ask(scene(WORKER, helmet), text).value for text in ("Is there a person in a helmet?", worn)] == [
            expected
        ] * 2
    assert ask(scene(WORKER, dropped), worn.replace("worn", "carried")).value is None


def test_a_search_keeps_what_is_worn_with_its_wearer(tmp_path):
    vest, other = thing("vest", 25, 100, 60, 70), thing("person", 300, 50, 70, 220)
    scenes = {"both": (WORKER, HELMET, vest), "apart": (WORKER, HELMET, other, vest.shifted(280, 0))}
    vqa.write_scenes(
        tmp_path / "set/scenes.json", (replace(scene(*things), image=f"{name}.png") for name, things in scenes.items())
    )
    find = vqa.Collection(tmp_path / "set", "gt").find
    for text in ("a person with no helmet", "a person wearing a helmet and no vest"):
        assert [image[-9:] for image in find(text)["image"]] == ["apart.png"]


def test_a_folder_keeps_scores_exactly_and_opens_a_scene_for_its_samples(tmp_path):
    uncertain = scene(replace(WORKER, score=0.9), thing("dog", 95, 240, 34, 26, score=0.3))
    vqa.write_scenes(tmp_path / "set/scenes.json", [uncertain])
    for text in ("any(x.score >= 0.9 for x in objects())", "any(near(a, b) for a in objects() for b in objects())"):
        (row,), alone = vqa.Collection(tmp_path / "set", "gt").ask(text).itertuples(), ask(uncertain, text)
        assert (row.answer, row.probability) == (alone.value, alone.confidence)


def test_a_vocabulary_defines_and_overrides_words(tmp_path):
    (file := tmp_path / "vocabulary.yaml").write_text(
        "name: [person, helmet]\n"
        "definitions:\n"
        "  a wearing b: overlap(b, a) > 0.5 and b.y > a.y\n"
        "  x is tiny: x.area < 32 * 32\n"
        "  a is guarding b: distance(a, b) < 5 and a != b\n"
        '  p is a violator: p.name == "person" and not any(related(p, "wearing", h) for h in objects("helmet"))\n'
    )
    words = vqa.read_vocabulary(file)
    assert vocabulary_from_dict(words.to_dict()) == words
    expected = {
        "Is the person wearing a helmet?": "no",
        "How many tiny things are there?": "1",
        "Is the helmet tiny?": "yes",
        "count(x for x in objects() if x.tiny)": "1",
        "Is the person guarding the helmet?": "yes",
        "How many violators are there?": "1",
        'count(objects("violator"))': "1",
    }
    assert {
        text: vqa.Pipeline(vocabulary=words).ask(scene(WORKER, HELMET), text).value for text in expected
    } == expected


@pytest.mark.parametrize("body", ["x.aera < 9", "x.area <", 'open("file")', "x.tiny"])
def test_a_faulty_definition_is_named_before_any_question(body):
    with pytest.raises(vqa.NsvqaError, match='definition of "tiny" has a mistake'):
        ask(scene(WORKER), "Is there a person?", definitions={"x is tiny": body})


def test_depth_says_what_is_in_front():
    room = scene(thing("lamp", 100, 50, 40, 100, depth=1), thing("sofa", 60, 100, 200, 200, depth=6))
    assert ask(room, "Is the lamp in front of the sofa?").value == "yes"
    assert ask(room, "What is the nearest thing?").value == "lamp"


def test_an_empty_scene_is_of_any_world():
    texts = "Is there a person?", "How many red cubes are there?", 'count(objects("person"))'
    assert [ask(scene(), text).value for text in texts] == ["no", "0", "0"]


def test_asking_about_one_scene_changes_no_answer_about_another():
    data = vqa.Dataset.sample()
    question = data.questions[0]
    assert vqa.ask(scene(WORKER), "Is there a person?", reasoner="rules").value == "yes"
    assert vqa.ask(data.scenes[question.image], question.text, reasoner="rules").value == question.answer


def test_steps_without_a_vocabulary_run_on_named_objects():
    site = scene(WORKER, HELMET)
    steps = vqa.Parser(vqa.CLEVR.covering([site])).parse("How many helmets are there?").steps
    assert vqa.execute(vqa.Program(steps), site).value == "1"


def test_a_number_range_is_a_search(tmp_path):
    vqa.write_scenes(tmp_path / "set/scenes.json", [scene(WORKER, WORKER)])
    find = vqa.Collection(tmp_path / "set", "gt").find
    assert [len(find(f"{numbers} people")) for numbers in ("two or three", "three or four")] == [1, 0]
