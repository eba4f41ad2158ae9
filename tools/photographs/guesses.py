"""Learn what is usual, and how to weigh it in a guess: python tools/photographs/guesses.py GQA LOGIC_FORMS SETS WORK

GQA has val's graphs and test-dev's questions, and SETS is as `sets.py` describes. It writes
answering/priors.json.
"""

import json
import sys
import zlib
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from pathlib import Path

import counting
import numpy as np
import sets
import torch
from fitting import minimised, surprise, tensor
from work import Work

import neuro_sym_vqa as vqa
from neuro_sym_vqa.answering import guess_model, priors
from neuro_sym_vqa.backends.loaded_reasoner import interpreter
from nsvqa_photo.knowledge import knowledge

FOLDS = 5
RIDGES = 0.3, 3.0  # for a wide kind's weights, and for what a narrow kind adds to them

root, forms, people, work = *map(Path, sys.argv[1:4]), Work(sys.argv[4], knowledge())
detector = vqa.Registry().detector("photo").load(vqa.LoadOptions())
rules = interpreter(vqa.LoadOptions(vocabulary=detector.vocabulary))
parser = vqa.Parser(detector.vocabulary)

asked = defaultdict(list)
for name, questions in sets.questions(people, aside=False, gqa=root).items():
    for question in questions:
        asked[question.image].append((name, question))

found = []
for image, own in asked.items():
    scene = replace(detector.scene_of(Path(image), work.sight(image)), detector="photo")
    read = ((name, question) for name, question in own if rules.is_english(question.text))
    found += [(name, question, rules.evidence(rules.read(question.text), scene)[1]) for name, question in read]


def fold(image):
    return zlib.crc32(b"fold" + Path(image).name.encode()) % FOLDS


# The priors need no scene, apart from whether it is of an empty room, so they learn from further questions too.
every = sets.questions(people, aside=False, limited=False)
further = [(q, None) for q in (*vqa.Dataset(root, "val").questions, *every["VQA v2"]) if q.image not in asked]
further += [(q, "a room") for q in every["DAQUAR"] if q.image not in asked]
told = [
    (q, priors.kinds_of_question(e.program, e.scene), e.program) for name, q, e in found if not name.startswith("COCO")
]
for question, place in further:
    if program := parser.try_parse(question.text):
        scene = vqa.SceneGraph(image="", objects=(), relations={}, properties={"location": "indoors"} if place else {})
        told.append((question, priors.kinds_of_question(program, scene), program))
_, facts = work.kept("forms", lambda: counting.from_forms(forms, parser))
# What is usual is counted without a question's own picture, as it will be without a user's.
without = [counting.counted(facts, [e for e in told if fold(e[0].image) != k]) for k in range(FOLDS)]

examples = defaultdict(list)
for name, question, evidence in found:
    replies = work.replies(question.image, [q.text for _, q in asked[question.image]])[question.text]
    for own in (evidence, evidence._replace(replies=replies)):
        features = guess_model.features_of(own, without[fold(question.image)])
        right = [sets.mark(question, answer, exact=name == "GQA") > 0.5 for answer in features.answers]
        examples[features.kinds[0]].append((features, right))


def fitted(examples):
    """Return the weights of one wide kind and of its narrow ones. Each example ends with "none of them"."""
    names = [*dict.fromkeys(name for features, _ in examples for name in features.columns), guess_model.NONE_OF_THEM]
    kinds = sorted({kind for features, _ in examples for kind in features.kinds})

    def rows(features):
        columns = [np.append(features.columns.get(name, np.zeros(len(features.answers))), 0) for name in names[:-1]]
        return tensor([*columns, [0] * len(features.answers) + [1]]).T

    pad = torch.nn.utils.rnn.pad_sequence
    table = pad([rows(features) for features, _ in examples], True)
    right = pad([tensor([*own, not any(own)]) for _, own in examples], True, -1)
    marks = tensor([[kind in features.kinds for kind in kinds] for features, _ in examples])
    ridges = tensor([RIDGES[place > 0] for place in range(len(kinds))])[:, None]

    def loss(w):
        logits = (table @ (marks @ w["w"])[..., None])[..., 0].masked_fill(right < 0, -1e4)
        return surprise(logits, right > 0) + (ridges * w["w"].square()).sum()

    weights = minimised(loss, w=(len(kinds), len(names)))["w"].tolist()
    return {k: {n: round(x, 3) for n, x in zip(names, row, strict=True)} for k, row in zip(kinds, weights, strict=True)}


learnt = counting.counted(facts, told)
for kind in sorted(examples):
    learnt.weights.update(fitted(examples[kind]))
tables = (
    f"{json.dumps(name)}: {{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in table.items()) + "\n}"
    for name, table in asdict(learnt).items()
)
priors.FILE.write_text("{\n" + ",\n".join(tables) + "\n}\n")
print(f"{len(asked)} pictures, with these questions: {dict(Counter(name for name, _, _ in found))}")
