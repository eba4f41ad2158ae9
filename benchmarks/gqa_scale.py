"""GQA's speed and memory on one core: python benchmarks/gqa_scale.py ROOT [QUESTIONS [GRAPHS]]

First `hybrid` answers ROOT's val questions with cold caches, and again with its words and steps compiled. Then a file
of QUESTIONS is scored on GRAPHS graphs. Both are copies of val's. Each copy of a text differs by its spaces, so that it
is parsed anew.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import peak_gigabytes, seconds

import neuro_sym_vqa as vqa

root, sizes = Path(sys.argv[1]), [*map(int, sys.argv[2:])]
total, graphs = (*sizes, *(1_000_000, 10_000)[len(sizes) :])
data = vqa.Dataset(root, "val")
scenes = [data.scenes[data.image_of(question).name] for question in data.questions]
hybrid = vqa.Registry().reasoner("hybrid").load(vqa.LoadOptions(vocabulary=data.vocabulary))
for spaces, caches in enumerate(("cold", "warm")):
    spaced = [vqa.Question(" " * spaces + question.text) for question in data.questions]
    taken = seconds(partial(hybrid.answer, scenes, spaced))
    print(f"{len(scenes):,} questions with {caches} caches: {len(scenes) / taken:,.0f} a second")


def write(file, entries):
    with file.open("w") as out:
        for i, (key, entry) in enumerate(entries):
            out.write(f"{',' if i else '{'}{json.dumps(key)}:{json.dumps(entry)}")
        out.write("}")


def copies(asked, rounds):
    for i in range(total):
        turn, entry = i // len(asked), asked[i % len(asked)]
        text = " " * (turn % 40) + entry["question"] + " " * (turn // 40)
        yield str(i), entry | {"question": text, "imageId": f"{entry['imageId']}x{turn % rounds}"}


with tempfile.TemporaryDirectory() as folder:
    asked, drawn = (json.loads((root / f"val_{n}.json").read_bytes()) for n in ("balanced_questions", "sceneGraphs"))
    rounds = max(1, graphs // len(drawn))
    write(Path(folder, "val_sceneGraphs.json"), ((f"{k}x{i}", drawn[k]) for i in range(rounds) for k in drawn))
    write(Path(folder, "val_balanced_questions.json"), copies([*asked.values()], rounds))
    taken = seconds(lambda: print(f"{vqa.evaluate(vqa.Dataset(folder, 'val'), reasoner='hybrid').accuracy:.1%} right"))
print(f"{total:,} questions on {rounds * len(drawn):,} graphs: {taken:.0f} s, {peak_gigabytes():.2f} GB")
