"""People's own rules about their own boxes are read rightly, or declined."""

import re
from pathlib import Path

import pytest

import neuro_sym_vqa as vqa
from building_site import BOXES, SITE
from neuro_sym_vqa.english.named_words import NAMED_SKIP_RULES
from neuro_sym_vqa.english.patterns import expand
from neuro_sym_vqa.programs.step_descriptions import describe_result
from neuro_sym_vqa.scene.inflection import plural

ROOM = vqa.SceneGraph.from_objects(
    "room.jpg",
    [
        vqa.SceneObject(name=name, box=box, color=color)
        for name, color, *box in [
            ("table", "red", 100, 300, 500, 200),
            ("cup", "red", 150, 270, 40, 40),
            ("cup", "green", 300, 270, 40, 40),
            ("dog", "black", 700, 400, 150, 120),
            ("man", "white", 600, 100, 90, 280),
            ("man", "black", 800, 60, 40, 300),
            ("helmet", "yellow", 625, 100, 40, 30),
            ("bicycle", "red", 0, 510, 100, 80),
            ("bicycle", "green", 100, 510, 100, 80),
            ("handbag", "red", 900, 500, 40, 40),
            ("goat", "white", 400, 520, 80, 60),
            ("boy", "red", 500, 100, 40, 100),
            ("tray", "white", 20, 100, 200, 100),
            ("muffin", "yellow", 30, 120, 40, 40),
            *(("teddy bear", "yellow", 20 + 50 * i, 20, 40, 40) for i in range(3)),
        ]
    ],
    (1000, 600),
)
ask = vqa.Pipeline("gt", "hybrid").ask


def cases(text):
    return [case.strip().split(" = ") for line in text.strip().splitlines() for case in line.split("|")]


ABOUT_THE_ROOM = """
Is there a dog, a cat or a horse? = yes | men, chairs and cups = no | men, dogs and cups = yes
no men or cars = no | no cats or cars = yes | cups and no cats or dogs = no | Are there neither cats nor cars? = yes
How many muffins are in trays? = 1 | How many cups are in trays? = 0 | Is either man wearing a helmet? = yes
Are both men wearing helmets? = no | Are the two cups on the table? = yes
How many cups are on the table besides the red one? = 1 | Is a red bicycle touching a green one? = yes
What color is the tallest man? = black | What color is the largest man? = white | Are any teddy bears touching? = no
Is the dog bigger than a man? = yes | Is the dog bigger than every man? = no | Is the dog far from the tray? = yes
How many bikes are there? = 2 | Is there a bag? = yes | How many animals are there? = 2 | Is there a child? = yes
a photo of five teddy bears = no | a photo of three teddy bears = yes | a cup on the top of a table = yes
Every cup is red, green or black = yes | Every cup is white, green or black = no
How many red, green or black cups? = 2
There are either no goats or exactly one = yes | No cup is taller than any man = yes
a cup on the bottom of a table = no | a goat on the bottom of a table = yes
"""
ABOUT_THE_SITE = """
Is there a person in the zone? = yes | Is there a bottle on every shelf? = yes
Are there at least 2 bottles on every shelf? = no | How many bottles are on each shelf? = 3, 1
How many bottles are on all the shelves? = 4 | Is there a shelf that every bottle is on? = no
Is every person wearing a helmet and a vest? = no | How many people wear a helmet but not a vest? = 1
How many people are wearing a helmet without a vest? = 1 | Is there a person with two helmets? = no
Is there a person in the zone without a helmet? = no | Is there a person outside the zone without a helmet? = yes
How many bottles are below the top shelf? = 1 | No shelf has fewer than 2 bottles = no
At most two bottles may be on a shelf = no | At most three bottles may be on a shelf = yes
Every ladder is in the zone = yes | A person must wear a helmet = no | A person wears a helmet = yes
Two bottles must never be within 60 pixels of each other = no | Only people may wear helmets = yes
Is the zone larger than 1,000 square pixels? = yes | Does the forklift cover more than 4.5% of the picture? = yes
If any person is outside the zone, there must be a ladder = no | images where anyone is wearing a vest = yes
There must be a ladder unless any person is in the zone = yes | One of the people must wear a vest = yes
Is there a bottle on both shelves? = yes | Is there a helmet on both shelves? = no | Is the zone near both shelves? = no
Every person but the smallest person wears a helmet = yes | No things but bottles may be on a shelf = yes
Is there a person with a helmet who has a vest? = yes | Are there bottles on at least two shelves? = yes
There are bottles on only one shelf = no | There are at least 2 people and exactly 2 helmets = yes
Is the top shelf in the center of the picture? = no | Which shelf has the most bottles? = shelf
How many bottles are left of every bottle? = 0 | How many bottles are left of every other bottle? = 1
3-5 people = yes | pictures with nothing in them = no
"""


@pytest.mark.parametrize(
    ("scene", "text", "expected"),
    [(scene, *case) for scene, text in ((ROOM, ABOUT_THE_ROOM), (SITE, ABOUT_THE_SITE)) for case in cases(text)],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_it_is_read_as_it_is_meant(scene, text, expected):
    answer = ask(scene, text)
    assert (answer.value or answer.reason) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Are the five cups on the table?", '2 things match "the 5 cups"'),
        ("Are all the cats black?", 'nothing matches "cat"'),
        ("Is the size of the table red?", '"red" is no size'),
        ("Describe the picture.", "unknown words: describe"),
        ("Men may wear helmets", "forbids nothing"),
        ("Is the dog surrounded by men?", 'makes no use of "surrounded"'),
        ("Is there a cup the table?", "not understood"),
        ("Is there a man and a dog or a cat?", "how .and. and .or. are grouped"),
        ("Is there a cup on a table or next to one?", 'what "one" stands for'),
        ("If a man is near a dog, it must be black", "does not refer to the first thing"),
        ("Is a cup larger than 500 pixels?", "square pixels"),
        ("All cups but one are on the table", "which things are excepted"),
        ("Every cup except one must be in a tray", "which things are excepted"),
        ("There are at most 3 men and 3 cups", "whether 3 has the same bound"),
        ("a cup more than 50 pixels from the nearest man", "to what that is the nearest"),
        ("Cups may be outside a tray", "forbids nothing"),
        ("Men need not wear helmets", "forbids nothing"),
        ("No man has to wear a helmet", "forbids nothing"),
        ("Is the muffin at the top of the tray?", "not understood"),
        ("Muffins must not be at the top of a tray", "not understood"),
        ("Is there a muffin in the top left corner of the tray?", "not understood"),
        ("How many men lack a helmet or a cup?", "two ways"),
        ("Is the table shorter than 300 pixels?", "two ways"),
        ("If there are men, one must wear a helmet", 'what "one" stands for'),
    ],
)
def test_what_cannot_be_read_is_declined_with_the_reason(text, reason):
    answer = ask(ROOM, text)
    assert answer.value is None
    assert re.search(reason, answer.reason)


def test_which_gives_the_objects():
    answer = ask(ROOM, "Which man has no helmet?")
    assert [thing.box.x for thing in answer.objects] == [800]


def test_two_readings_are_both_given_only_where_they_differ():
    answer = ask(SITE, "People wear helmets")
    programs = re.findall("which gives (yes|no), by `(.*?)`", answer.reason)
    assert answer.value is None
    assert sorted(value for value, _ in programs) == ["no", "yes"]
    assert [ask(SITE, program).value for _, program in programs] == [value for value, _ in programs]
    assert ask(SITE.keeping([2, 3]), "People wear helmets").value == "yes"


def test_a_search_leaves_out_the_pictures_on_which_the_readings_differ(tmp_path, caplog):
    scenes = {"all.png": [2, 3], "some.png": [2, 3, 7], "none.png": [7]}
    kept = (
        vqa.SceneGraph.from_objects(name, [SITE.objects[i] for i in indices], (1000, 600))
        for name, indices in scenes.items()
    )
    vqa.write_scenes(tmp_path / "set/scenes.json", kept)
    pictures = vqa.Collection(tmp_path / "set", "gt")
    assert [Path(image).name for image in pictures.find("people wear helmets")["image"]] == ["all.png"]
    assert "unknown for 1 pictures" in caplog.text
    answers = pictures.ask("people wear helmets")
    assert {Path(row.image).name: row.answer for row in answers.itertuples()} == {
        "all.png": "yes",
        "some.png": None,
        "none.png": "no",
    }
    with pytest.raises(vqa.NsvqaError, match='no use of "surrounded"'):
        pictures.find("a helmet surrounded by people")


def test_a_declined_text_gets_wordings_that_can_be_read():
    note = ask(SITE, "Is every person safely wearing a helmet?").note
    offered = re.findall('"(.*?)"', note)
    assert offered[0] == "is every person wearing a helmet"
    assert len(offered) == 2 and all(ask(SITE, text).value for text in offered)
    assert "program" in note


def test_every_example_of_the_manual_is_answered_or_declined_as_it_says():
    forms, _, declined = re.split(
        r"\n## (?:How|When).*", (Path(__file__).parents[2] / "docs/reference/rules.md").read_text()
    )
    examples = re.findall(r"`([^`]+)`", forms.partition("| Form |")[2].partition("\n\n")[0])
    assert len(examples) > 40
    assert {text: answer.reason for text in examples if not (answer := ask(SITE, text)).value} == {}
    parser = vqa.Parser(vqa.CLEVR.covering([SITE]))
    unread, lossy, *ambiguous = (text for text in re.findall("`(.*?)`", declined) if " " in text)
    assert parser.try_parse(unread) is None and parser.read(lossy).lost
    assert ambiguous and all(parser.read(text).rivals for text in ambiguous)


PLACES_FOR_HARMLESS_WORDS = (
    "Is there a person {}?",
    "Is a person {} in the zone?",
    "Is there a {} helmet?",
    "Is there a person {} in the zone?",
    "Is a person {} wearing a helmet?",
)


@pytest.mark.parametrize(
    "pattern", [pattern for pattern, rule in NAMED_SKIP_RULES.items() if rule.after or rule.before]
)
def test_a_harmless_phrase_changes_no_program(pattern):
    parser = vqa.Parser(vqa.CLEVR.covering([SITE]))
    for phrase in map(" ".join, expand(pattern)):
        pairs = ((form.format(phrase), form.format("")) for form in PLACES_FOR_HARMLESS_WORDS)
        assert any(parser.try_parse(longer) == parser.parse(plain) for longer, plain in pairs), phrase


@pytest.mark.parametrize("place", ["the area", "the frame", "the room", "the view", "the scene", "a picture"])
def test_a_class_is_not_dropped_as_a_word_for_the_picture(place):
    boxes = [(place.split()[1], 0, 0, 100, 100), ("crate", 10, 10, 20, 20), ("crate", 200, 10, 20, 20)]
    scene = vqa.SceneGraph.from_objects("a.jpg", [vqa.SceneObject(name=n, box=box) for n, *box in boxes], (300, 300))
    assert ask(scene, f"How many crates are in {place}?").value == "1"
    assert ask(scene, "How many crates are in the picture?").value == "2"


def test_a_class_that_is_also_a_side_of_the_picture_has_both_readings():
    parser = vqa.Parser(vqa.Vocabulary(names=("logo", "top")))
    reading = parser.read("Is there a logo on the top?")
    assert sorted('objects("top")' in str(program) for program in (reading.program, *reading.rivals)) == [False, True]
    assert not parser.read("Is there a logo at the top of the picture?").rivals


def test_a_side_of_the_picture_is_not_worded_as_a_relation():
    program = vqa.Parser(vqa.Vocabulary(names=("logo",))).parse("Is there a logo on the right?")
    assert describe_result(program, len(program.steps) - 1) == "there is a logo toward the right"


@pytest.mark.parametrize("free_text", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        "Does any shelf contain {} 2 bottles?",
        "Does any person have {} one helmet?",
        "Is there a shelf with {} two bottles?",
        "A shelf holds {} 2 bottles",
        "Is a person wearing {} 2 helmets?",
        "Is a person left of {} 2 bottles?",
        "What is the width of the shelf with {} 2 bottles?",
    ],
)
def test_a_preposition_between_a_relation_and_a_number_is_a_bound(form, free_text):
    vocabulary = vqa.CLEVR.covering([SITE])
    parser = vqa.Parser(vocabulary.with_partial_labels() if free_text else vocabulary)
    for word, bound in {"over": "more", "above": "more", "under": "fewer", "below": "fewer"}.items():
        assert parser.read(form.format(word)) == parser.read(form.format(f"{bound} than"))


@pytest.mark.parametrize("free_text", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Does any shelf contain around 3 bottles?",
        "Does any person hold around 3 bottles?",
        "Is the number of bottles about 3?",
        "Is a forklift pulling over 3 shelves?",
        "Does a person have a helmet and over 3 bottles?",
        "Does a person have well over 3 bottles?",
        "What is the person holding above two bottles?",
    ],
)
def test_a_preposition_that_may_be_a_place_or_a_bound_is_declined(text, free_text):
    vocabulary = vqa.CLEVR.covering([SITE])
    assert vqa.Parser(vocabulary.with_partial_labels() if free_text else vocabulary).try_parse(text) is None


def test_a_preposition_before_a_number_may_still_be_a_place():
    parser = vqa.Parser(vqa.Vocabulary(names=("horse", "fence"), relations=("pulling over",)))
    assert '"under"' in str(parser.parse("Is a horse under two fences?"))
    assert '"standing under"' in str(parser.parse("Is a horse standing under two fences?"))
    assert '"pulling over"' in str(parser.parse("Is a horse pulling over two fences?"))


def test_some_with_all_is_answered_only_where_both_scopes_agree():
    boxes = [("worker", 0), ("cart", 55), ("worker", 800), ("cart", 855)]
    things = [vqa.SceneObject(name=name, box=(x, 100, 50, 100)) for name, x in boxes]
    apron = vqa.SceneGraph.from_objects("apron.jpg", things, (1000, 600))
    text = "Is some worker near all of the carts?"
    assert ask(apron, text).value is None and "two ways" in ask(apron, text).reason
    assert ask(apron.keeping([0, 1]), text).value == "yes"
    assert ask(apron.keeping([0, 1, 3]), text).value == "no"


def scene_of(*boxes):
    things = [vqa.SceneObject(name=name, box=box) for name, *box in boxes]
    return vqa.SceneGraph.from_objects("yard.jpg", things, (1000, 600))


@pytest.mark.parametrize(
    "text",
    [
        "Are there over 2 people and forklifts?",
        "The people must wear helmets",
        "Is the person near the forklift?",
        "Which shelf is the widest?",
        "Is the traffic light above the shelves?",
    ],
)
def test_classes_named_in_the_plural_are_read_as_those_in_the_singular(text):
    names = ("person", "helmet", "forklift", "shelf", "traffic light")
    expected = str(vqa.Parser(vqa.Vocabulary(names=names)).parse(text))
    for name in names:
        expected = expected.replace(f'"{name}"', f'"{plural(name)}"')
    assert str(vqa.Parser(vqa.Vocabulary(names=tuple(map(plural, names)))).parse(text)) == expected


@pytest.mark.parametrize("name", ["scissors", "glasses", "pancreas", "bus"])
def test_a_class_that_only_looks_plural_names_one_object(name):
    program = vqa.Parser(vqa.Vocabulary(names=(name, "tray"))).parse(f"Is the {name} on a tray?")
    assert f'the(objects("{name}"))' in str(program)


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("half of the people", "no"),
        ("at least half of the people", "yes"),
        ("two thirds of the people", "yes"),
        ("at most 20% of people", "no"),
        ("most of the people", "yes"),
    ],
)
def test_a_fraction_of_some_things_presupposes_them(subject, expected):
    text = f"{subject} wear helmets"
    assert ask(SITE, text).value == expected
    answer = ask(SITE.keeping([0, 1, 3]), text)
    assert answer.value is None and "person" in answer.reason


def test_a_rule_about_a_fraction_presupposes_nothing():
    assert ask(SITE.keeping([0, 1, 3]), "At least half of the people must wear helmets").value == "yes"


FORKLIFT = ("forklift", 0, 300, 200, 250)
DRIVER = ("person", 50, 320, 60, 150)
WALKERS = [("person", x, 0, 60, 150) for x in (400, 600, 800)]


@pytest.mark.parametrize("text", ["at most 2 people per forklift", "How many people are there per forklift?"])
@pytest.mark.parametrize("people", [WALKERS, [DRIVER, *WALKERS]])
def test_per_may_be_a_ratio_where_most_things_are_in_no_group(text, people):
    answer = ask(scene_of(FORKLIFT, *people), text)
    assert answer.value is None and "two ways" in answer.reason


def test_per_is_answered_where_the_ratio_agrees_or_the_things_are_in_the_groups():
    assert ask(scene_of(FORKLIFT, *WALKERS), "at most 3 people per forklift").value == "yes"
    assert ask(scene_of(FORKLIFT, *WALKERS), "at least 4 people per forklift").value == "no"
    with_a_stray = scene_of(*BOXES, ("bottle", 950, 0, 30, 80))
    assert ask(with_a_stray, "How many bottles per shelf?").value == "3, 1"
    assert ask(with_a_stray, "at most 2 bottles per shelf").value == "no"


def test_empty_is_worded_as_one_relation():
    program = vqa.Parser(vqa.Vocabulary(names=("pallet",))).parse("Is every pallet empty?")
    assert describe_result(program, len(program.steps) - 1) == "no pallet is one that a thing is in or on"
