"""One scene of named objects gives the same answers whether its labels are taken to be complete or partial."""

import random
import re
from dataclasses import replace

import pytest

from neuro_sym_vqa import CLEVR, Dataset, Pipeline, SceneGraph, SceneObject, Vocabulary


def thing(name, x, y, width, height, color=""):
    return SceneObject(name=name, box=(x, y, width, height), color=color)


THINGS = [
    thing("man", 20, 100, 60, 150),
    thing("man", 100, 100, 60, 150),
    thing("man", 700, 80, 60, 150),
    thing("dock", 600, 220, 200, 60, "brown"),
    thing("cap", 715, 70, 30, 20, "red"),
    thing("table", 200, 300, 300, 120, "brown"),
    thing("cup", 210, 280, 20, 20, "green"),
    thing("cup", 300, 260, 45, 45, "white"),
    thing("cup", 420, 280, 24, 24, "green"),
    thing("bed", 520, 380, 260, 110, "white"),
    thing("cat", 600, 350, 70, 50, "black"),
    thing("can", 470, 270, 18, 30, "gray"),
    thing("woman", 300, 40, 50, 140),
]
LINKS = [(2, "sitting on", 3), (2, "wearing", 4), (10, "lying on", 9), *((i, "on", 5) for i in (6, 7, 8, 11))]
SCENE = SceneGraph.from_objects("a.jpg", THINGS, (800, 500), LINKS)
KINDS = Vocabulary(names=("cup", "can"), kinds=(("product", ("cup", "can")),))

ASKED = """
Are there three men? yes | Are there two men? no | Are there exactly three cups? yes | Are there several cups? yes
Are there several cats? no | Is there a single cat? yes | Is there a single cup? no | Are there at least 2 cups? yes
Are there more than three cups? no | Are there more cups than cats? yes | How many people are there? 4
How many more cups are there than cats? 2 | Are there twice as many green cups as cats? yes
What color is the leftmost cup? green | What color is the largest cup? white | What color is the smallest cup? green
What color is the second cup from the left? white | What is the rightmost thing on the table? can
What color is the cup closest to the can? green | Is the cat bigger than the can? yes
Is a man sitting on the dock? yes | Is a man standing on the dock? no | Is a man lying on the dock? no
Is a man on the dock? yes | Is the cat on the bed? yes | Does the cat lie on the bed? yes | Is the cat on the table? no
Are the cups green? no | Are all the cups green? no | Are any cups green? yes | Are most cups green? yes
Are the cups on the table? yes | Are the cups left of the can? yes | Are the men left of the table? no
What color is the dog? - | Is the dog black? - | Is there a cup left of the dog? - | Is there a dog? no
Can you count the cups? 3 | Count the men. 3 | Are there no zebras? yes | Are there no cups? no
Is the cap red or blue? red | Is the cap blue? no | Is the cap not blue? yes | Is the cat black or white? black
Which animal is on the bed? cat | Which product is right of the rightmost cup? can | What is on the bed? cat
Who is wearing the cap? man | What is the man on the dock wearing? cap | What is the cat lying on? bed
What kind of furniture is the cat on? bed | How many cups are on the table? 3 | How many cups are not green? 1
How many cups are left of the can? 3 | How many animals are there? 1 | How many colors do the cups have? 2
Is the woman on the left or on the right? left | Is the cat at the top or at the bottom? bottom
Is the cat to the left or to the right of the table? right | Is there a dog or a cat? yes
Are the table and the dock the same color? yes | Does the cat have a different color than the bed? yes
What is the most common color of the cups? green | If the green cups were removed, how many cups are left? 1
Are there twelve cups? no | Are there a couple of green cups? yes | Are there 3 or more cups? yes
Is nothing on the bed? no
Are there at most two cups? no | Is the middle cup white? yes | What color is the bigger cup? white
Is nobody sitting? no
How many kinds of animals are there? 1 | What color is the man's cap? red | How many men have a cap? 1
Is the cat near the bed? yes | Are there a hundred cups? no | Is the cat never on the bed? -
Is there a cat? Answer with a single word. yes | Question: How many cups are there? Short answer: 3
Look closely and reply with one number only. How many cats are in the imange? 1
<image> Is there a goat? Say yes or no. no
"""
CASES = dict(case.strip().rsplit(" ", 1) for line in ASKED.strip().splitlines() for case in line.split("|"))


def pipeline(partial, reasoner="rules", scenes=(SCENE,)):
    return Pipeline("gt", reasoner, vocabulary=(KINDS.with_partial_labels() if partial else KINDS).covering(scenes))


@pytest.mark.parametrize("reasoner", ["rules", "hybrid"])
@pytest.mark.parametrize("partial", [False, True], ids=["complete", "partial"])
def test_plain_questions(partial, reasoner):
    ask = pipeline(partial, reasoner).ask
    given = {text: ask(SCENE, text) for text in CASES}
    assert {text: a.value or a.reason for text, a in given.items() if (a.value or "-") != CASES[text]} == {}
    assert re.fullmatch('nothing matches "(the )?dog"', given["Is the dog black?"].reason)


@pytest.mark.parametrize("text", ["How many men are riding a cat?", "Is there a blue can?", "Is the man sitting?"])
def test_what_complete_labels_never_state_is_unknown(text):
    boxes = SceneGraph.from_objects("a.jpg", [replace(item, color="") for item in THINGS], (800, 500))
    assert pipeline(False, scenes=[boxes]).ask(boxes, text).value is None


@pytest.mark.parametrize("partial", [False, True], ids=["complete", "partial"])
def test_bare_boxes_deny_no_colour(partial):
    rng = random.Random(0)
    for scene in (random_scene(rng) for _ in range(10)):
        boxes = SceneGraph.from_objects("a.jpg", [replace(item, color="") for item in scene.objects], (800, 500))
        ask = pipeline(partial, scenes=[boxes]).ask
        noun, color = rng.choice(NAMES), rng.choice(COLORS)
        answers = [ask(boxes, form.format(noun, color)).value for form in ("Are any {}s {}?", "How many {}s are {}?")]
        assert answers == [None, None] or (answers == ["no", "0"] and ask(boxes, f"Is there a {noun}?").value == "no")
        assert ask(boxes, "Is there a cup?").value == "yes"


def test_a_prompts_other_sentences_are_kept():
    data = Dataset.sample()
    ask, scene = Pipeline(vocabulary=CLEVR).ask, next(iter(data.scenes.values()))
    assert ask(scene, "Remove all things. How many things are there? Answer with a number.").value == "0"
    assert ask(scene, "How many things are there? Only use the shaded ones.").value is None


NAMES, COLORS = ("cup", "plate", "fork", "vase", "lamp"), ("red", "green", "blue")


def random_scene(rng):
    names = [*NAMES[:2], *rng.choices(NAMES[2:], k=rng.randint(0, 6))]
    places = rng.sample(range(0, 760, 7), len(names))
    things = [thing(n, x, rng.randrange(400), 30, 30, rng.choice(COLORS)) for n, x in zip(names, places, strict=True)]
    links = [
        (i, rng.choice(["on", "standing on"]), rng.randrange(2)) for i in range(2, len(names)) if rng.random() < 0.5
    ]
    return SceneGraph.from_objects("a.jpg", things, (800, 500), links)


@pytest.mark.parametrize("partial", [False, True], ids=["complete", "partial"])
def test_answers_never_contradict_each_other(partial):
    rng = random.Random(0)
    scenes = [random_scene(rng) for _ in range(40)]
    ask = pipeline(partial, scenes=scenes).ask
    for scene in scenes:
        noun, color = rng.choice(NAMES), rng.choice(COLORS)
        predicate = rng.choice([color, "on the plate", "left of the cup", "in the top half"])
        opposites = [
            (f"Is there a {color} {noun}?", f"Is there no {color} {noun}?"),
            (f"Is the cup {color}?", f"Is the cup not {color}?"),
            ("Is the cup left of the plate?", "Is the cup right of the plate?"),
        ]
        assert [{ask(scene, text).value for text in pair} for pair in opposites] == [{"yes", "no"}] * 3
        every, some, rest = (
            ask(scene, f"How many {noun}s are {how}?") for how in ("there", predicate, f"not {predicate}")
        )
        assert int(some.value) + int(rest.value) == int(every.value) == len(every.trace.results[-2])
        assert ask(scene, f"Are any {noun}s {predicate}?").value == ("no" if some.value == "0" else "yes")
