"""How often people's rules are read rightly: python benchmarks/wordings.py [--show] [--calibrate] FILE...

Each file in benchmarks/wordings has a trade's classes, and 100 model-written texts with programs that say what they
mean. A text and its program are run on the same random scenes. The text is read wrongly if any scene gives it another
answer, except where the program picks from a tie. It is declined if any scene gives an answer only to the program.

`--calibrate` also counts the answers into their calibration bins, in neuro_sym_vqa/answering/calibration.json.
"""

import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import yaml

import neuro_sym_vqa as vqa
from neuro_sym_vqa.answering.calibration import store_calibration
from neuro_sym_vqa.answering.calibration_bins import calibration_bin_of
from neuro_sym_vqa.answering.interpreter import Interpreter
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict

SCENES, SIZE = 60, (1000, 750)


def random_box(rng, earlier):
    """Return a box that is often in or at an earlier one, so that every relation sometimes holds."""
    if earlier and rng.random() < 0.65:
        x, y, width, height = rng.choice(earlier)
        own = [max(4, side * rng.uniform(0.15, 0.8)) for side in (width, height)]
        centre = x + width * rng.uniform(-0.1, 1.1), y + height * rng.uniform(-0.1, 1.1)
    else:
        own = [side * rng.uniform(0.1, 0.85) ** 1.5 for side in SIZE]
        centre = [side * rng.uniform(0.1, 0.9) for side in SIZE]
    corner = [
        min(max(0, middle - side / 2), limit - side) for middle, side, limit in zip(centre, own, SIZE, strict=True)
    ]
    return (*corner, *own)


def random_scene(rng, names, attributes):
    """Return a scene that has up to four of each name, and most often one."""
    present = [name for name in names for _ in range(rng.choice([0, 0, 1, 1, 1, 1, 2, 2, 3, 4]))]
    boxes, objects = [], []
    for name in rng.sample(present, len(present)):
        boxes.append(random_box(rng, boxes))
        values = {attribute: rng.choice(own) for attribute, own in attributes.items()}
        objects.append(vqa.SceneObject(name=name, box=boxes[-1], properties=values))
    return vqa.SceneGraph.from_objects("random.jpg", objects, SIZE)


def gives_objects(answer):
    return answer.trace.program.steps[-1].output.name in ("OBJECTS", "OBJECT")


def are_same(ours, true):
    """Lists of objects are the same in any order and wording."""
    if gives_objects(true):
        return set(ours.trace.objects) == set(true.trace.objects)
    return ours.value == true.value


def is_a_tie(rules, scene, program, true):
    """Return whether the program's answer is only the first of several, as for the nearest of two that touch."""
    backwards = scene.keeping(range(len(scene.objects))[::-1])
    (other,) = rules.answers([backwards], [program])
    if true.trace.program.steps[-1].output.name == "NUMBERS":
        return False
    if gives_objects(true):
        return {scene.objects[i] for i in true.trace.objects} != {backwards.objects[i] for i in other.trace.objects}
    return other.value != true.value


def verdicts(file, bins):
    """Yield each text's verdict, the text, and what it was read as or why it was declined."""
    content, rng = yaml.safe_load(file.read_text()), random.Random(0)
    names, attributes = content["names"], content.get("attributes") or {}
    rules = Interpreter(vocabulary_from_dict({"names": names, "attributes": attributes}))
    for entry in content["wordings"]:
        text, program = entry["text"], entry["program"]
        named = [name for name in names if f'"{name}"' in program]
        scenes = [random_scene(rng, named + rng.sample(names, i % 2 * 2), attributes) for i in range(SCENES)]
        answers = zip(scenes, *(rules.answers(scenes, [own] * SCENES) for own in (text, program)), strict=True)
        pairs = [(scene, ours, true) for scene, ours, true in answers if true.value]
        answered = [
            (scene, ours, are_same(ours, true) or is_a_tie(rules, scene, program, true))
            for scene, ours, true in pairs
            if ours.value
        ]
        if answered:  # a text counts once, and as right only if it always is
            scene, ours, _ = answered[0]
            is_right = all(is_same for _, _, is_same in answered)
            bins[calibration_bin_of(text, rules.read(text), scene, ours)].update(answers=1, right=int(is_right))
        if answered and not is_right:
            yield "wrong", text, f"{ours.trace.program}\n    meant: {program}"
        elif reasons := [ours.reason for _, ours, _ in pairs if not ours.value]:
            yield "declined", text, f"{len(reasons)} of {len(pairs)}: {reasons[0]}"
        else:
            yield "right" if pairs else "never applies", text, ""


bins = defaultdict(Counter)
for file in (Path(name) for name in sys.argv[1:] if not name.startswith("--")):
    tally = Counter()
    for verdict, text, detail in verdicts(file, bins):
        tally[verdict] += 1
        if "--show" in sys.argv and verdict != "right":
            print(f"{verdict}: {text}\n    {detail}")
    print(file.stem, dict(tally.most_common()))
if "--calibrate" in sys.argv:
    store_calibration(bins)
