"""Accuracy on a drawn world, learnt from boxes alone with five minutes of training for each model.

python benchmarks/own_world.py OUT [MINUTES]

The questions that score it are about other pictures, and are not in the generator's words.
"""

import csv
import sys
from pathlib import Path

import neuro_sym_vqa as vqa

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from shelves import asked_otherwise, draw_shelves

out, minutes = Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 5
if not out.exists():
    draw_shelves(out / "shelf", 100)
    scenes = vqa.Dataset(draw_shelves(out / "other", 60, seed=1)).scenes.values()
    with (out / "other/questions.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("image", "question", "answer"), *asked_otherwise(scenes)])
for trained, name, sides in (("reasoner", "rn", ("gt", "rn={}")), ("detector", "mmdet", ("mmdet={}", "rules"))):
    if not (out / name).exists():
        vqa.train(out / name, data=[vqa.Dataset(out / "shelf")], max_minutes=minutes, **{trained: name})
    print(vqa.evaluate(vqa.Dataset(out / "other"), *(side.format(out / name) for side in sides)), flush=True)
