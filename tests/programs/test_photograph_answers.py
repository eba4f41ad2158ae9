"""On a photograph, the answer is the listed scene's. Probabilities and models give only guesses and confidences."""

import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PIL import Image

import neuro_sym_vqa as vqa
from consistency import COLORS, assert_consistent, assert_follows_the_scene, questions_on
from neuro_sym_vqa.labelling.corrections import Draft, apply_corrections
from neuro_sym_vqa.labelling.edits import statements_for_edit
from neuro_sym_vqa.labelling.vocabularies import PictureWords, shared_vocabulary
from neuro_sym_vqa.scene.words import noun_of
from neuro_sym_vqa.web.schema import Edit

NOUNS = ["cup", "table", "dog", "chair", "lamp", "bottle"]
NAMES = (*NOUNS, "bowl", "banana", "vase", "person", "man", "woman", "sign", "stop sign", "wall", "fence", "skateboard")
RELATIONS = ("on", "in", "wearing", "holding")
WORDS = vqa.Vocabulary(names=NAMES, color=COLORS, complete=("stop sign",)).for_photographs().extended([], RELATIONS)


def detected(box, score, names, **colors):
    """Return a detected object with these distributions of names and colours. Its name is the first."""
    probabilities = {"name": names} | ({"color": colors} if colors else {})
    facts = {"color": max(colors, key=colors.get)} if colors else {}
    return vqa.SceneObject(name=next(iter(names)), properties=facts, box=box, score=score, probabilities=probabilities)


def photograph(things, links=(), detector="photo"):
    """Return a scene as the photograph detector gives it, with an entry for each of its relations."""
    scene = vqa.SceneGraph.from_objects("a.png", things, links=links)
    relations = {name: scene.relations.get(name, ((),) * len(things)) for name in RELATIONS}
    probabilities = {name: (scene.relation_probabilities or {}).get(name, rows) for name, rows in relations.items()}
    return replace(
        scene, relations=relations, relation_probabilities=probabilities, embedded_by="a model", detector=detector
    )


def row_of(names, score=0.97, **colors):
    """Return objects with these names, side by side."""
    return [detected((18 * i, 50, 15, 30), score, {name: 1.0}, **colors) for i, name in enumerate(names)]


SCENE = photograph(
    [
        detected((0, 200, 480, 120), 0.9, {"table": 0.8, "chair": 0.2}, brown=1.0),
        detected((300, 150, 50, 60), 0.95, {"cup": 0.9, "vase": 0.1}, red=0.7, blue=0.3),
        detected((60, 160, 90, 50), 0.5, {"bowl": 0.6, "banana": 0.3, "cup": 0.1}, yellow=0.9, white=0.1),
        detected((400, 20, 50, 60), 0.2, {"cup": 0.5, "lamp": 0.5}, red=1.0),
    ],
    [(1, "on", 0, 0.9), (2, "on", 0, 0.8)],
)
RULES = vqa.Pipeline(None, "rules", vocabulary=WORDS)


def values(scene, *texts):
    return [RULES.ask(scene, text).value for text in texts]


def random_scene(rng):
    def distribution(words):
        odds = [rng.random() ** 8 for _ in words]
        return dict(
            sorted(zip(words, (weight / sum(odds) for weight in odds), strict=True), key=lambda entry: -entry[1])
        )

    def thing():
        box = rng.uniform(0, 380), rng.uniform(0, 220), rng.uniform(20, 100), rng.uniform(20, 100)
        return detected(box, rng.uniform(0.2, 0.99), distribution(NOUNS), **distribution(COLORS))

    pairs = ((i, j) for i in range(8) for j in range(8) if i != j)
    links = [(i, name, j, rng.random() ** 4) for i, j in pairs for name in ("on", "holding")]
    return photograph([thing() for _ in range(8)], links)


def hybrid(reply, asked=None):
    """Return the hybrid reasoner with a fake model. `reply` gives its replies, and `asked` collects its questions."""

    def opinions(image, questions):
        (asked if asked is not None else []).extend(questions)
        return {question: reply(question) for question in questions}

    model = SimpleNamespace(
        reply_probabilities=opinions, answer=lambda _, questions: [vqa.Answer("because")] * len(questions)
    )
    registry = vqa.Registry()
    registry.reasoners["vlm"] = vqa.ReasonerPlugin("vlm", "", lambda options: model)
    return registry.reasoner("hybrid").load(vqa.LoadOptions(vocabulary=WORDS, registry=registry))


def random_replies(question):
    rng = random.Random(question)
    replies = "12345" if "many" in question else COLORS if "color" in question else NOUNS if "What" in question else ()
    return {reply: rng.random() ** 3 / 2 for reply in replies or ("yes", "no")}


def asker(reasoner, scene, image):
    """Return a function that answers a list of texts about one scene."""
    return lambda texts: reasoner.answer([scene] * len(texts), [vqa.Question(text, image) for text in texts])


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (480, 320), "white").save(tmp_path / "a.png")
    return str(tmp_path / "a.png")


@pytest.mark.parametrize("with_a_model", [False, True])
def test_the_rules_for_answers_hold_on_random_scenes(picture, with_a_model):
    rng, reasoner, answered, found = random.Random(0), hybrid(random_replies), 0, 0
    for scene in (random_scene(rng) for _ in range(4)):
        ask = asker(reasoner, scene, picture if with_a_model else None)
        answered += assert_follows_the_scene(ask, scene, WORDS, questions_on(NOUNS[:4], rng), with_a_model)
        found += len(assert_consistent(ask, NOUNS, rng))
    assert answered > 50 and 8 < found < 4 * len(NOUNS)


@pytest.mark.parametrize("detector", [None, "photo"])
def test_sure_objects_are_all_counted_each_under_its_own_colour(detector):
    cups = photograph([*row_of(["cup"], red=0.97), *row_of(["cup"] * 3, blue=0.97)[1:]], detector=detector)
    asked = "How many red cups are there?", "How many blue cups are there?", "Are all the cups red?"
    assert values(cups, *asked) == ["1", "2", "no"]
    assert values(photograph(row_of(["cup"] * 8, red=0.97), detector=detector), asked[0]) == ["8"]
    assert values(photograph(row_of(["person"] * 24), detector=detector), "How many people are there?") == ["24"]


def test_a_kind_has_the_sum_of_its_members_probabilities():
    scene = photograph([detected((0, 0, 50, 50), 0.9, {"table": 0.4, "chair": 0.35, "dog": 0.25})])
    assert RULES.ask(scene, 'any(objects("furniture"))').confidence == pytest.approx(0.9 * 0.75, abs=0.03)


def test_a_doubted_colour_lowers_the_confidence_whichever_way_it_is_asked():
    scene = replace(SCENE.keeping([1]), detector=None)
    asked = "Is the cup red?", "What color is the cup?", "Is the cup not red?"
    assert [RULES.ask(scene, text).confidence for text in asked] == pytest.approx([0.7] * 3, abs=0.04)


@pytest.mark.parametrize(
    ("text", "why", "guess"),
    [
        ("What color is the banana?", "banana", "yellow"),
        ("Is the banana on the left or on the right?", "banana", "left"),
        ("Is there a cup right of the banana?", "banana", "yes"),
        ("What fruit is on the table?", "fruit", "banana"),
        ("Is the cup riding the table?", "riding", "yes"),
        ("Is the cup standing on the table?", "standing on", "yes"),
        ("Is the cup green or blue?", "nothing matches", "blue"),
        ("Is the cup wet?", "wet", "no"),
        ("Is there a quokka?", "not among the names", "no"),
    ],
)
def test_what_was_not_seen_or_cannot_be_is_only_guessed_at(text, why, guess):
    answer = RULES.ask(SCENE, text)
    assert (answer.value, why in answer.reason, noun_of(answer.guess)) == (None, True, noun_of(guess))


def test_a_wide_name_leaves_a_narrower_one_unknown_unless_that_is_always_given():
    scene = photograph(row_of(["person", "sign"]))
    assert values(scene, "Is there a woman?", "Is there a stop sign?", "Is there a person?") == [None, "no", "yes"]


def test_the_cup_may_be_several_if_they_agree():
    scene = photograph([*row_of(["cup"], red=0.9), *row_of(["cup"] * 2, blue=0.9)[1:], *row_of(["dog"] * 9)[8:]])
    asked = "What color is the cup?", "Is the cup red?", "Is the cup left of the dog?", "Are the cups red?"
    assert values(scene, *asked) == values(scene.as_shown(), *asked) == [None, None, "yes", "no"]
    assert RULES.ask(scene, asked[0]).reason == '2 things match "cup", and they give different answers'


def test_the_whole_picture_has_one_location_and_one_place():
    facts = {"location": "indoors", "place": "kitchen", "room": "kitchen"}
    scene = replace(photograph(row_of(["sky"])), properties=facts)
    asked = "Is it indoors?", "Is it outdoors?", "Is this a kitchen?", "Is this a bedroom?", "Is this a room?"
    assert values(scene, *asked, "Which room is this?", "Is it sunny?") == [
        "yes",
        "no",
        "yes",
        "no",
        "yes",
        "kitchen",
        None,
    ]


def test_counts_on_a_finished_picture_are_sure():
    assert RULES.ask(SCENE.as_shown(), "How many cups are there?").confidence > 0.95


@pytest.mark.parametrize("detector", [None, "photo"])
@pytest.mark.parametrize("scene", [SCENE, SCENE.keeping([]), SCENE.keeping([1])])
def test_every_kind_of_question_gets_an_answer_or_a_reason(scene, detector):
    texts = ["Which place is it?", "Is it cloudy?", "Where is the cup?", "What is the cup doing?", "Who is it?"]
    texts += ["What do the cup and the bowl have in common?", "Are all the cups the same color?"]
    texts += ["What is the largest object?", "What is between the cup and the bowl?", "How many things are there?"]
    answers = [RULES.ask(replace(scene, detector=detector), text) for text in texts]
    assert [a for a in answers if not (a.reason or 0 <= a.confidence <= 1)] == []
    assert sum(bool(answer.value or answer.guess) for answer in answers) >= 4


def test_a_model_can_withhold_an_answer_and_never_give_one(picture):
    scene = photograph([detected((0, 0, 50, 50), 0.9, {"cup": 1.0}, red=0.4, blue=0.35, green=0.25)])
    ask = asker(hybrid(lambda question: {"blue": 0.99}, asked := []), scene, picture)
    doubted, written, unread = ask(
        ["What color is the cup?", 'the(objects("cup")).color', "Why so serious, pray tell?"]
    )
    assert (doubted.value, doubted.guess, doubted.via) == (None, "blue", "rules and vlm") and "red" in doubted.reason
    assert [(written.value, written.via), (unread.value, unread.via)] == [("red", "rules"), ("because", "vlm")]
    assert asked == ["What color is the cup?"]


def edited(scene, *edits):
    """Return the scene after these workbench edits."""
    draft, statements = Draft(scene, WORDS.covering([scene]), range(len(scene.objects)), "key"), {}
    for edit in edits:
        statements |= statements_for_edit(Edit(**edit), apply_corrections(draft, statements), statements, None)
    return apply_corrections(draft, statements).scene


def test_a_model_cannot_overrule_a_person(picture):
    scene = edited(SCENE, {"action": "set", "number": 1, "values": {"name": "dog", "color": "blue"}})
    ask = asker(hybrid(lambda question: {"red" if "color" in question else "no": 1}), scene, picture)
    answers = ask(["Is there a dog?", "What color is the dog?", "Is the dog blue?"])
    assert [answer.value for answer in answers] == ["yes", "blue", "yes"]
    assert min(answer.confidence for answer in answers) > 0.95


def test_a_correction_changes_no_other_fact():
    rng = random.Random(0)
    for scene in (random_scene(rng) for _ in range(10)):
        i = rng.randrange(len(scene.objects))
        after = edited(scene, {"action": "set", "number": i, "values": {"name": rng.choice(NOUNS)}})
        assert after.objects[i].probabilities == {"color": scene.objects[i].probabilities["color"]}
        assert replace(after, objects=scene.objects) == scene and i in after.evident()
        assert [o for j, o in enumerate(after.objects) if j != i] == [o for j, o in enumerate(scene.objects) if j != i]
        subject, name, target = rng.choice(scene.evident_links())
        after = edited(scene, {"action": "relate", "number": subject, "relation": name, "other": target})
        assert {*after.links(*RELATIONS)} - {*scene.links(*RELATIONS)} == {(subject, name, target, 1)}
        assert after.objects == scene.objects


def test_a_relation_can_be_removed_or_replaced():
    things = row_of(["sign", "wall", "fence", "man", "skateboard"])
    scene = photograph(things, [(0, "on", 1, 0.8), (3, "holding", 4, 0.9)])
    asked = "What is the sign on?", "Is the man holding a skateboard?"
    removal = {"action": "unrelate", "number": 3, "relation": "holding", "other": 4}
    after = edited(scene, removal, {"action": "relate", "number": 0, "relation": "on", "other": 2})
    assert values(scene, *asked) == ["wall", "yes"]
    assert values(after, *asked) == values(after.as_shown(), *asked) == ["fence", "no"]


def test_a_stated_relation_tells_nothing_of_other_pairs():
    scene = photograph(row_of(["cup", "dog", "lamp", *["wall"] * 20, "table"]), [(0, "on", 2, 0.9), (1, "on", 2, 0.9)])
    after = edited(
        scene,
        {"action": "relate", "number": 0, "relation": "near", "other": 23},
        {"action": "relate", "number": 1, "relation": "sitting on", "other": 2},
    )
    rules = vqa.Pipeline(None, "rules", vocabulary=shared_vocabulary([PictureWords.of(WORDS, after)]))
    asked = "table near the cup", "dog near the lamp", "dog sitting on the lamp", "cup sitting on the lamp"
    assert values(scene, *(f"Is the {text}?" for text in asked)) == ["no", "yes", None, None]
    assert [rules.ask(after, f"Is the {text}?").value for text in asked] == ["yes", "yes", "yes", None]


def test_a_name_that_is_given_by_hand_is_not_denied_of_other_photographs():
    after = edited(SCENE, {"action": "set", "number": 1, "values": {"name": "theremin"}})
    rules = vqa.Pipeline(None, "rules", vocabulary=shared_vocabulary([PictureWords.of(WORDS, after)]))
    assert [rules.ask(scene, "How many theremins are there?").value for scene in (after, SCENE)] == ["1", None]


def test_everyday_words_find_what_the_scene_has_in_other_words():
    things = [*row_of(["woman"]), *row_of(["coat"] * 2, blue=0.9)[1:], *row_of(["potted plant"] * 3)[2:]]
    scene = replace(photograph(things, [(0, "wearing", 1, 0.9)]), properties={"weather": "rainy"})
    rules = vqa.Pipeline(None, "rules", vocabulary=replace(WORDS, complete=("potted plant",)))
    asked = {
        "Is there a lady in a coat?": "yes",
        "Is the coat on the woman?": "yes",
        "Is the woman on the coat?": "no",
        "Is the woman wearing clothes?": "yes",
        "How many potted plants are there?": "1",
        "Is it raining?": "yes",
        "Is the coat dark blue?": None,
        "Is the coat dark red?": "no",
    }
    assert {text: rules.ask(scene, text).value for text in asked} == asked


def test_anything_but_is_an_exception():
    scenes = photograph(row_of(["dog", "dog"])), photograph(row_of(["dog", "cup"])), photograph(row_of(["cup"]))
    assert [RULES.ask(scene, "Is there anything but dogs?").value for scene in scenes] == ["no", "yes", "yes"]


def test_a_room_is_not_guessed_out_of_doors():
    scene = replace(SCENE, embedding=(1.0,) * 768, probabilities={"room": {}, "place": {"beach": 0.3, "zoo": 0.3}})
    assert [RULES.ask(scene, f"Is this a {place}?").guess for place in ("kitchen", "restaurant")] == ["no", "no"]


def test_only_a_stated_depth_is_stored_and_it_overrules_the_boxes():
    asked = "Is the table in front of the cup?", "Is the cup in front of the table?", "Is the bowl behind the table?"
    after = edited(SCENE, {"action": "relate", "number": 0, "relation": "behind", "other": 1}).as_shown()
    assert (values(SCENE, *asked), values(after, *asked)) == (["yes", "no", "yes"], ["no", "yes", "yes"])
    assert [link[:3] for link in after.links("front", "behind")] == [(1, "front", 0), (0, "behind", 1)]
    assert "front" not in SCENE.as_shown().relations


def test_a_stored_scene_is_the_same(tmp_path):
    scene = replace(
        SCENE, properties={"location": "indoors"}, probabilities={"location": {"indoors": 0.8}}, embedding=(1.0,)
    )
    vqa.write_scenes(tmp_path / "s.json", [scene])
    assert vqa.read_scenes(tmp_path / "s.json") == [scene]
