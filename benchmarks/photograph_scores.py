"""Accuracy and confidence on photographs: python benchmarks/photograph_scores.py GQA SETS [REASONER ...]

GQA is the part of test-dev that was set aside, and SETS is as `tools/photographs/sets.py` describes. A benchmark asks
only about what is there, so a guess stands in for a missing answer. COCO's questions also ask about what is not.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.geometry import overlaps

sys.path.append(str(Path(__file__).parents[1] / "tools/photographs"))
import sets

APART = 0.2  # of the picture's width, between two objects' boxes

people = Path(sys.argv[2])
asked = sets.load_questions(people, aside=True, gqa=sys.argv[1])
coco, photo = asked["COCO"], vqa.Pipeline("photo")
scenes = {q.image: None for questions in asked.values() for q in questions}
scenes = dict(zip(scenes, photo.detect_all([*map(Path, scenes)]), strict=True))


def pairs():
    """Of objects that are the only one of their class, and stand clearly apart."""
    data = vqa.Dataset(people / "coco", "val")
    for scene in data.scenes.values():
        names = Counter(thing.name for thing in scene.objects)
        alone = sorted((thing for thing in scene.objects if names[thing.name] == 1), key=lambda thing: thing.pixel)
        for i, a in enumerate(alone):
            for b in alone[i + 1 :]:
                if b.pixel[0] - a.pixel[0] > APART * scene.image_size[0] and not overlaps([a.box], [b.box]).any():
                    for side in ("left", "right"):
                        text = f"Is the {a.name} to the {side} of the {b.name}?"
                        yield vqa.Question(text, str(data.images[scene.image]))


def blind(name, questions):
    """The commonest answer to the learning questions that begin with the same two words."""
    learnt, prior = sets.load_questions(people, aside=False, limited=False).get(name, questions), defaultdict(Counter)
    for question in learnt:
        prior[*question.text.lower().split()[:2]][question.answer] += 1
    given = (max(own := prior[*q.text.lower().split()[:2]], key=own.get, default=None) for q in questions)
    return sum(sets.score_answer(q, answer, name == "GQA") for q, answer in zip(questions, given, strict=True)) / len(
        questions
    )


print("blind:", ", ".join(f"{name} {blind(name, questions):.1%}" for name, questions in asked.items()))
for spec in sys.argv[3:] or ["rules", "hybrid", "vlm=Salesforce/blip-vqa-base"]:
    name, _, source = spec.partition("=")
    reasoner = vqa.Registry().reasoner(name).load(vqa.LoadOptions(source=source or None, vocabulary=photo.vocabulary))

    def answers(questions, reasoner=reasoner):
        return reasoner.answer([scenes[q.image] for q in questions], [vqa.Question(q.text, q.image) for q in questions])

    print(spec)
    for title, questions in asked.items():
        given = answers(questions)
        marks = [
            sets.score_answer(q, a.value or a.guess, title == "GQA") for q, a in zip(questions, given, strict=True)
        ]
        sure = [mark for mark, answer in zip(marks, given, strict=True) if (answer.confidence or 0) >= 0.8]
        own = [mark for mark, answer in zip(marks, given, strict=True) if answer.value and answer.trace]
        print(f"  {title}: {mean(marks):.1%} of {len(marks):,}", end="; ")
        print(f"the scene answered {len(own) / len(marks):.1%}, of which {mean(own or [0]):.1%} are right", end="; ")
        print(f"at 0.8 or more, {sum(sure):.0f} right of {len(sure)}", flush=True)
    if name != "vlm":
        where = [replace(q, text=f"Is the {q.labels['noun']} on the left or on the right?") for q in coco]
        tally = Counter((q.answer, bool(a.value)) for q, a in zip(coco, answers(where), strict=True))
        for truth, wanted, said in (("no", False, "absent objects declined"), ("yes", True, "present ones answered")):
            print(f"  COCO, {said}: {tally[truth, wanted]} of {tally[truth, True] + tally[truth, False]}")
        sides = [*pairs()]
        said = [a.value for a in answers(sides)]
        both = Counter(zip(said[::2], said[1::2], strict=True))
        print(f"  COCO, left and right: {both['yes', 'no']} of {both.total()} pairs; {both[None, None]} declined")
