"""Checks that the answers about any photograph's scene must pass, to be consistent with each other."""

from dataclasses import replace
from itertools import pairwise

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.inflection import plural

COLORS = ("red", "blue", "green", "white")
OPPOSITES = (("left of", "right of"), ("above", "below"), ("in front of", "behind"), ("sitting on", "standing on"))


def written_out(scene):
    """Return a true scene of what a person sees listed. It does not use `as_shown`, so that it can check that."""
    shown = [i for i, thing in enumerate(scene.objects) if thing.score is None or thing.score >= 0.5]
    things = [
        vqa.SceneObject(name=o.name, properties=o.facts, box=o.box) for o in map(scene.objects.__getitem__, shown)
    ]
    relations = {}
    for subject, name, target in scene.evident_links():
        relations.setdefault(name, [() for _ in shown])[shown.index(target)] += (shown.index(subject),)
    relations = {name: tuple(rows) for name, rows in relations.items()}
    true = vqa.SceneGraph(image=scene.image, objects=tuple(things), relations=relations, image_size=scene.image_size)
    return replace(true, properties=scene.properties)


def questions_on(nouns, rng):
    texts = ["How many things are there?", "Is it indoors?", "Which place is it?", "Is there an animal?"]
    for noun, other in pairwise([*nouns, nouns[0]]):
        color, relation = rng.choice(COLORS), rng.choice(["on", "in", "near", "holding", "wearing", "riding", "with"])
        direction = rng.choice(rng.choice(OPPOSITES))
        texts += [
            f"Is there a {noun}?",
            f"How many {plural(noun)} are there?",
            f"How many {plural(noun)} are {color}?",
            f"What color is the {noun}?",
            f"What is the {noun} made of?",
            f"Is the {noun} wet?",
            f"Is the {noun} on the left or on the right?",
            f"Is the {noun} {direction} the {other}?",
            f"Is a {noun} {relation} a {other}?",
            f"What is {rng.choice(['on', 'near', 'left of', 'under'])} the {noun}?",
            f"Are there more {plural(noun)} than {plural(other)}?",
            f'[x.name for x in objects() if any(related(x, "{relation}", y) for y in objects("{noun}"))]',
        ]
    return texts


def assert_follows_the_scene(ask, scene, vocabulary, texts, may_withhold=False):
    """Rules 1 to 3: each answer is the one that the listed scene gives, in any order. Returns how many there were."""
    rules, true = vqa.Pipeline(None, "rules", vocabulary=vocabulary), written_out(scene)
    answers, before = ask(texts), repr(scene)
    for text, answer in zip(texts, answers, strict=True):
        wanted = rules.ask(true, text).value
        assert rules.ask(scene.as_shown(), text).value == wanted, text
        is_withheld = may_withhold and answer.value is None and answer.guess != wanted
        assert answer.value == wanted or is_withheld, text
        assert not (answer.value and answer.guess), text
    again = ask(texts[::-1])[::-1]
    assert [(a.value, a.guess, a.confidence) for a in again] == [(a.value, a.guess, a.confidence) for a in answers]
    assert repr(scene) == before
    return sum(bool(answer.value) for answer in answers)


def assert_consistent(ask, nouns, rng):
    """Rule 2: no two answers contradict each other. One that is not given contradicts none. Returns the nouns found."""

    def values(*texts):
        return [answer.value for answer in ask(texts)]

    found = []
    for noun, color in zip(nouns, rng.choices(COLORS, k=len(nouns)), strict=True):
        many = plural(noun)
        there, none, count = values(f"Is there a {noun}?", f"Is there no {noun}?", f"How many {many} are there?")
        side, its = values(f"Is the {noun} on the left or on the right?", f"What color is the {noun}?")
        assert there is None or there != none, noun
        assert None in (there, count) or (count != "0") == (there == "yes"), noun
        if there == "no":
            assert (side, its) == (None, None), noun
            assert values(f"Is there a {color} {noun}?") != ["yes"]
            continue
        found.append(noun)
        assert side is None or values(f"Is the {noun} on the {side}?") != ["no"]
        is_so, is_not = values(f"Is the {noun} {color}?", f"Is the {noun} not {color}?")
        assert is_so is None or is_so != is_not, (noun, color)
        assert None in (its, is_so) or (is_so == "yes") == (its == color), (noun, color)
        some, rest = values(f"How many {many} are {color}?", f"How many {many} are not {color}?")
        assert None in (some, rest, count) or int(some) + int(rest) == int(count), (noun, color)
    for a, b in pairwise(found):
        for one, other in OPPOSITES:
            assert values(f"Is the {a} {one} the {b}?", f"Is the {a} {other} the {b}?") != ["yes", "yes"]
        assert len({*values(f"Is the {a} left of the {b}?", f"Is the {b} right of the {a}?")} - {None}) <= 1
        is_on, is_not = values(f"Is the {a} on the {b}?", f"Is the {a} not on the {b}?")
        assert is_on is None or is_on != is_not, (a, b)
        if near := values(f"What is near the {a}?")[0]:
            assert "no" not in values(f"Is there a {near}?", f"Is there a {near} near the {a}?")
    return found
