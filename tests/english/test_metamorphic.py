"""Generated texts, changed in ways whose effect on the answer is known without knowing the answer."""

import random

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.inflection import plural

NAMES = ("crate", "drum", "trolley", "ramp", "sack", "hoist")
VOCABULARY = vqa.Vocabulary(names=NAMES)
RELATIONS = ("in", "on", "near", "touching", "left of", "above", "taller than", "within {size} pixels of")
QUANTITIES = ("a {b}", "no {b}", "every {b}", "at least {n} {bs}", "exactly {n} {bs}", "fewer than {n} {bs}")
LISTS = (
    "Is there a {0}, a {1} or a {2}?",
    "a {0}, a {1} and a {2}",
    "There is no {0}, {1} or {2}",
    "Every {a} is near a {0}, a {1} or a {2}",
    "Does a {a} contain a {0}, a {1} and a {2}?",
    "How many {0}s, {1}s and {2}s are there?",
)
OPPOSITES = (
    ("Is there a {a} that is {condition}?", "Is there no {a} that is {condition}?"),
    ("Every {a} is {condition}", "Not every {a} is {condition}"),
    ("Every {a} must be {condition}", "Is there a {a} that is not {condition}?"),
    ("No {a} may be {condition}", "Is any {a} {condition}?"),
    ("At least {m} {as} are {condition}", "Fewer than {m} {as} are {condition}"),
    ("Is the largest {a} {condition}?", "Is the largest {a} not {condition}?"),
)
parse, pipeline = vqa.Parser(VOCABULARY).parse, vqa.Pipeline("gt", "rules", vocabulary=VOCABULARY)


def random_scene(rng):
    names = rng.choices(NAMES, k=rng.choice([2, 6, 10, 14]))
    boxes = [(rng.uniform(0, 300), rng.uniform(0, 300), *(rng.uniform(3, 18) ** 2 for _ in "wh")) for _ in names]
    objects = [vqa.SceneObject(name=name, box=box) for name, box in zip(names, boxes, strict=True)]
    return vqa.SceneGraph.from_objects("a.jpg", objects, (640, 640))


def random_fields(rng):
    a, b = rng.sample(NAMES, 2)
    return {"a": a, "b": b, "n": rng.randint(2, 3), "m": rng.randint(2, 3), "size": rng.randint(10, 90)}


def fill_template(form, fields, *listed):
    return form.format(*listed, **fields, **{"as": plural(fields["a"]), "bs": plural(fields["b"])})


def random_condition(rng):
    return f"{rng.choice(RELATIONS)} {rng.choice(QUANTITIES)}"


@pytest.mark.parametrize("form", LISTS)
def test_reordering_a_list_changes_nothing(form):
    rng, seen = random.Random(0), set()
    for _ in range(30):
        (a, *listed), scene = rng.sample(NAMES, 4), random_scene(rng)
        first, second = (form.format(*order, a=a) for order in (listed, rng.sample(listed, 3)))
        answer = pipeline.ask(scene, first).value
        assert answer is not None and answer == pipeline.ask(scene, second).value, first
        seen.add(answer)
    assert len(seen) > 1 or form.startswith("Does")


@pytest.mark.parametrize("forms", OPPOSITES, ids=lambda forms: forms[0])
def test_negating_flips_the_answer(forms):
    rng, flipped = random.Random(1), []
    for _ in range(60):
        fields, condition, scene = random_fields(rng), random_condition(rng), random_scene(rng)
        if "every" in condition and forms[0].startswith(("No", "At least")):
            continue  # "Is any crate on every ramp?" may give each ramp its own crate, and "no crate" cannot.
        texts = [fill_template(form.replace("{condition}", condition), fields) for form in forms]
        answers = [pipeline.ask(scene, text).value for text in texts]
        if all(answers):
            assert sorted(answers) == ["no", "yes"], texts
            flipped.append(answers[0])
    assert len(flipped) > 30 and len(set(flipped)) == 2


@pytest.mark.parametrize("form", [form for forms in OPPOSITES for form in forms])
def test_changing_a_number_or_a_noun_changes_the_program(form):
    rng = random.Random(2)
    for _ in range(15):
        whole, fields = form.replace("{condition}", random_condition(rng)), random_fields(rng)
        other_noun = next(name for name in NAMES if name not in fields.values())
        for name, value in fields.items():
            changed = fill_template(whole, fields | {name: other_noun if isinstance(value, str) else value + 1})
            if changed != (text := fill_template(whole, fields)):
                assert str(parse(changed)) != str(parse(text)), (text, changed)
