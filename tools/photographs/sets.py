"""People's questions about photographs, from a folder that has DAQUAR, VQA v2, HowMany-QA and COCO.

COCO's pictures get questions of their own, on a class that is there and on one that is not.
"""

import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import neuro_sym_vqa as vqa
from neuro_sym_vqa.programs.answer import spell
from neuro_sym_vqa.scene.words import singular, words

# The most pictures that are used of each, to learn from and set aside. Those with most questions come first.
PICTURES = {"DAQUAR": (150, 140), "HowMany-QA": (130, 150), "VQA v2": (80, 110), "COCO": (93, 92)}

_NO_WORDS = vqa.Vocabulary(names=("person",))
_IN_THE_IMAGE = re.compile(r"\s*(?:\b(?:in|of|on) )?(?:the |this )?image(\d+)")


def questions(root, aside, limited=True):
    """By set. A third of the pictures are set aside, by their numbers; of COCO, its val split."""
    found = {"DAQUAR": _daquar(root / "daquar"), **_vqa(root / "vqa")}
    found = {name: [q for number, q in own if (number % 3 == 0) == aside] for name, own in found.items()}
    found["COCO"] = _coco(vqa.Dataset(root / "coco", "val" if aside else "train"))
    for name, own in found.items():
        kept = dict(Counter(q.image for q in own).most_common(PICTURES[name][aside] if limited else None))
        found[name] = [q for q in own if q.image in kept]
    return found


def mark(question, answer, exact):
    """Unless it is `exact`, number words, articles and a plural are levelled. VQA's ten answers are votes."""
    level = str if exact else lambda text: singular(re.sub("^(an?|the) ", "", spell(text, _NO_WORDS)), words().nouns)
    asked = replace(question, answer=level(question.answer), references=tuple(map(level, question.references)))
    return float(vqa.Folder(Path()).score(asked, level(answer))) if answer else 0


def _daquar(root):
    """Only the questions that have one answer."""
    lines = (root / "qa.894.raw.train.txt").read_text().splitlines()
    for text, answer in zip(lines[::2], lines[1::2], strict=True):
        if "," not in answer:
            number = int(_IN_THE_IMAGE.search(text)[1])
            image, answer = str(root / "images" / f"image{number}.jpg"), answer.strip().replace("_", " ")
            yield number, vqa.Question(_IN_THE_IMAGE.sub("", text), image, answer=answer, premises_hold=True)


def _vqa(root):
    def read(name):
        return json.loads((root / name).read_text())

    counting, found = set(read("HowMany-QA/question_ids.json")["train"]["vqa"]), {"HowMany-QA": [], "VQA v2": []}
    notes = {note["question_id"]: note for note in read("v2_mscoco_train2014_annotations.json")["annotations"]}
    for entry in read("v2_OpenEnded_mscoco_train2014_questions.json")["questions"]:
        note, counts = notes[entry["question_id"]], entry["question_id"] in counting
        question = vqa.Question(
            entry["question"],
            str(root / "train2014" / f"COCO_train2014_{entry['image_id']:012}.jpg"),
            answer=note["multiple_choice_answer"],
            references=() if counts else tuple(given["answer"] for given in note["answers"]),
            premises_hold=True,
        )
        found["HowMany-QA" if counts else "VQA v2"].append((entry["image_id"], question))
    return found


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
