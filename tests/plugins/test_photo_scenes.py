"""From what the models saw to a scene, with made-up regions in the models' place."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.everyday_names import object_names
from nsvqa_photo import whole_picture
from nsvqa_photo.colors import BASIC_COLORS, color_features
from nsvqa_photo.knowledge import load_knowledge
from nsvqa_photo.objects import MIN_BOX_SCORE, Candidate, merge_candidates
from nsvqa_photo.region_extractor import extract_regions
from nsvqa_photo.regions import AREA, BOX, ZERO_SHOT, ImageFeatures, Region
from nsvqa_photo.relations import RELATIONS, relation_probabilities
from nsvqa_photo.scene_builder import assemble_scene, find_objects

KNOWLEDGE = load_knowledge()


def candidate(name, source, score, *box):
    return Candidate(0, source, np.array(box, float), name, {name: 1.0}, np.zeros(0), score)


def probable_objects(*candidates):
    return [
        (thing.name, thing.box.round(2).tolist())
        for thing in merge_candidates(candidates, ["dog", "cup"])
        if thing.score >= 0.5
    ]


def test_one_thing_is_one_object_and_two_sure_boxes_are_two():
    first, second = candidate("dog", BOX, 0.99, 0.1, 0.1, 0.4, 0.5), candidate("dog", BOX, 0.9, 0.2, 0.2, 0.25, 0.4)
    repeats = (
        candidate("puppy", ZERO_SHOT, 0.95, 0.1, 0.1, 0.38, 0.5),
        candidate("dog", ZERO_SHOT, 0.9, 0.1, 0.1, 0.1, 0.1),
    )
    assert probable_objects(*repeats, second, first) == [("dog", [0.1, 0.1, 0.4, 0.5]), ("dog", [0.2, 0.2, 0.25, 0.4])]


def test_a_class_that_its_detector_did_not_box_needs_more_than_another_noun():
    found = [candidate(name, ZERO_SHOT, 0.7, 0.3 * i, 0, 0.2, 0.2) for i, name in enumerate(["cup", "lamp"])]
    assert [name for name, _ in probable_objects(*found, candidate("dog", ZERO_SHOT, 0.9, 0.7, 0, 0.2, 0.2))] == [
        "dog",
        "lamp",
    ]


def test_stuff_is_one_piece_and_comes_after_the_main_subject():
    sky = candidate("sky", AREA, 0.9, 0, 0, 0.3, 0.4), candidate("sky", ZERO_SHOT, 0.8, 0.6, 0, 0.4, 0.5)
    things = candidate("bench", BOX, 0.99, 0, 0.6, 0.9, 0.4), candidate("man", BOX, 0.95, 0.4, 0.2, 0.2, 0.6)
    assert [name for name, _ in probable_objects(*sky, *things)] == ["man", "bench", "sky"]
    assert probable_objects(*sky) == [("sky", [0, 0, 1, 0.5])]


def probable_relations(*things):
    boxes, names = np.array([box for _, *box in things]), KNOWLEDGE.name_matrix([{name: 1} for name, *_ in things])
    links = relation_probabilities(boxes, names, np.ones(len(things), bool), KNOWLEDGE)
    return {(i, RELATIONS[index], j) for i, j, index in np.argwhere(links >= 0.5).tolist()}


def test_a_relation_needs_boxes_that_meet_and_a_thing_has_one_owner():
    people = ("man", 0.1, 0.1, 0.2, 0.8), ("woman", 0.2, 0.1, 0.2, 0.8), ("boy", 0.7, 0.3, 0.2, 0.6)
    links = probable_relations(*people, ("shirt", 0.11, 0.25, 0.17, 0.3), ("skateboard", 0.1, 0.86, 0.15, 0.06))
    assert {link for link in links if link[1] == "wearing"} == {(0, "wearing", 3)}
    assert not any(2 in (subject, target) for subject, _, target in links)


def test_a_cup_is_on_the_table_and_not_the_other_way_round():
    assert probable_relations(("cup", 0.4, 0.45, 0.1, 0.15), ("table", 0.1, 0.5, 0.8, 0.45)) == {(0, "on", 1)}


@pytest.mark.parametrize("color", ["black", "white", "gray", "red", "yellow", "green", "blue", "saddlebrown"])
def test_a_boxs_own_pixels_name_its_colour(color):
    picture = Image.new("RGB", (90, 60), "purple")
    picture.paste(color, (30, 20, 60, 40))
    (evidence,) = color_features(picture, [Region((0.3, 0.3, 0.7, 0.7), BOX, 1)])
    assert color.endswith(BASIC_COLORS[evidence.argmax()])


def text_embedding(text):
    return KNOWLEDGE.tables["picture_texts"][whole_picture.TEXTS.index(text)]


@pytest.mark.parametrize(("place", "location"), [("kitchen", "indoors"), ("beach", "outdoors")])
def test_the_whole_pictures_facts_agree(place, location):
    probabilities = whole_picture.classify_picture(
        text_embedding(f"a photo of a {place}."), KNOWLEDGE.tables["picture_texts"]
    )
    facts = whole_picture.probable_values(probabilities)
    assert (facts["place"], facts["location"], "room" in facts) == ((place,), (location,), location == "indoors")
    assert location == "outdoors" or "weather" not in facts
    assert all(sum(values.values()) < 1.01 for values in probabilities.values())


def scene_from(*regions):
    """Return the scene of some regions. Each is a detector's box, with the noun whose embedding it has."""
    embeddings = np.array(
        [KNOWLEDGE.tables["noun_texts"][KNOWLEDGE.noun_indices[noun]] for _, noun in regions]
    ).reshape(-1, 768)
    boxes = [region for region, _ in regions]
    image_features = ImageFeatures(
        boxes, embeddings, np.zeros((len(boxes), len(BASIC_COLORS))), text_embedding("a photo of a office."), (400, 300)
    )
    return vqa.Registry().detector("photo").load(vqa.LoadOptions()).build_scene(Path("a.jpg"), image_features)


def test_a_detectors_class_is_kept_whatever_the_embedding_says():
    mouse, rider = Region((0.1, 0.1, 0.3, 0.3), BOX, 0.99, "mouse"), Region((0.4, 0.1, 0.7, 0.9), BOX, 0.99, "person")
    scene = scene_from((mouse, "cat"), (rider, "horse"))
    rules = vqa.Pipeline(None, "rules")
    asked = "Is there an animal?", "Is there a computer mouse?", "How many people are there?", "Is it indoors?"
    assert [rules.ask(scene, text).value for text in asked] == ["no", "yes", "1", "yes"]
    assert not scene.objects[0].color and scene.objects[1].color  # A person comes first, and has none.


def test_a_stored_scene_is_asked_in_the_words_that_its_detector_had():
    assert {*object_names()} <= {*vqa.Pipeline("photo").vocabulary.names}
    scene = scene_from((Region((0.1, 0.1, 0.3, 0.3), BOX, 0.99, "cup"), "cup"))
    asked = "Is there a lamp?", "Is there a xyzzy?", "Is this an office?"
    assert [vqa.Pipeline(None, "rules").ask(scene, text).value for text in asked] == ["no", None, "yes"]


class RandomEncoder:
    """Stands in for SigLIP, and counts the close-ups that it is asked for."""

    def __init__(self, width):
        self.rng, self.width, self.asked = np.random.default_rng(0), width, 0

    def encode_patches(self, picture):
        return np.zeros((6, 8, self.width))

    def pool_patches(self, patches, weights):
        return self.rng.normal(size=(len(weights), self.width)) / self.width**0.5

    def encode_close_ups(self, picture, corners):
        self.asked += len(corners)
        return self.pool_patches(None, corners)


def test_a_box_that_is_too_weak_to_be_an_object_needs_no_close_up():
    knowledge = load_knowledge()
    picture = Image.new("RGB", (64, 48), "red")
    scenes, asked = [], []
    scores = (0.99, MIN_BOX_SCORE, 0.9 * MIN_BOX_SCORE)
    boxes = [Region((0.3 * i, 0.1, 0.3 * i + 0.2, 0.3), BOX, score, "cup") for i, score in enumerate(scores)]
    for min_score in (0, MIN_BOX_SCORE):
        encoder = RandomEncoder(knowledge.noun_vectors.shape[1])
        image_features = extract_regions(picture, boxes, encoder, knowledge, min_score)
        objects = find_objects(image_features, knowledge, lambda _: 0.9, ["cup"])
        scenes.append(assemble_scene("a.png", image_features, objects, knowledge, "random"))
        asked.append(encoder.asked)
    assert asked == [3, 2]
    # Only the objects are compared, since the whole picture's random embedding is drawn after the close-ups.
    assert scenes[0].objects == scenes[1].objects and len(scenes[0].objects) >= 2
    assert [thing.embedding for thing in scenes[0].objects] == [thing.embedding for thing in scenes[1].objects]
