"""People's questions about photographs, from a folder that has DAQUAR, VQA v2, HowMany-QA and COCO.

COCO's pictures get questions of their own, on a class that is there and on one that is not.
"""

import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import neuro_sym_vqa as vqa
from neuro_sym_vqa.programs.answer import spell
from neuro_sym_vqa.scene.words import plural, singular, words

# The most pictures that are used of each, to learn from and set aside. Those with most questions come first.
PICTURES = {"DAQUAR": (100, 140), "HowMany-QA": (70, 150), "VQA v2": (40, 110), "COCO": (40, 92)}

_NO_WORDS = vqa.Vocabulary(names=("person",))
_NUMBER = re.compile(r"(\d+)\.\w+$")


def questions(root, aside, limited=True, gqa=None):
    """By set. A third of the pictures are set aside, by their numbers; of COCO, its val split.

    `gqa` is a part that `tools/split_gqa.py` made.
    """
    found = {
        name: [q for q in own if (int(_NUMBER.search(q.image)[1]) % 3 == 0) == aside]
        for name, own in _peoples(root).items()
    }
    found["COCO"] = _coco(vqa.Dataset(root / "coco", "val" if aside else "train"))
    for name, own in found.items():
        kept = dict(Counter(q.image for q in own).most_common(PICTURES[name][aside] if limited else None))
        found[name] = [q for q in own if q.image in kept]
    found["COCO counts"] = [
        replace(q, text=f"How many {plural(q.labels['noun'])} are there?", answer=str(q.labels["count"]))
        for q in found["COCO"]
        if not q.labels["crowd"]
    ]
    return ({"GQA": _read(gqa, "testdev")} if gqa else {}) | found


def mark(question, answer, exact):
    """Unless it is `exact`, number words, articles and a plural are levelled. VQA's ten answers are votes."""
    level = str if exact else lambda text: singular(re.sub("^(an?|the) ", "", spell(text, _NO_WORDS)), words().nouns)
    asked = replace(question, answer=level(question.answer), references=tuple(map(level, question.references)))
    return float(vqa.Folder(Path()).score(asked, level(answer))) if answer else 0


def _read(folder, split):
    """Return a split's questions, each with its picture's path."""
    data = vqa.Dataset(folder, split)
    return [replace(question, image=str(data.image_of(question))) for question in data.questions]


def _peoples(root):
    """By set. Of DAQUAR, only the questions that have one answer. A count has one true answer, and no votes."""
    counting = [replace(q, references=()) for q in _read(root / "vqa", "howmany-train")]
    counted = {question.id for question in counting}
    return {
        "DAQUAR": [q for q in _read(root / "daquar", "train") if "," not in q.answer],
        "HowMany-QA": counting,
        "VQA v2": [q for q in _read(root / "vqa", "train") if q.id not in counted],
    }


def _coco(data):
    """The absent classes are as common as the present ones are, so that their names give nothing away."""
    rng, found = random.Random(0), []
    classes = [name for scene in data.scenes.values() for name in sorted({thing.name for thing in scene.objects})]
    for scene in data.scenes.values():
        counts = defaultdict(int, Counter(thing.name for thing in scene.objects))
        absent = [name for name in classes if name not in counts and name not in {c.name for c in scene.crowds}]
        for name in (*counts, *dict.fromkeys(rng.sample(absent, len(counts) + 1))):
            labels = {"noun": name, "count": counts.get(name, 0), "crowd": any(c.name == name for c in scene.crowds)}
            answer, image = "yes" if labels["count"] else "no", str(data.images[scene.image])
            found.append(vqa.Question(f"Is there a {name}?", image, answer=answer, labels=labels))
    return found
