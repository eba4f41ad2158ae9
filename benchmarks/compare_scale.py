"""`compare` on the first 15,000 scenes of a generated data set, with a report.

python benchmarks/compare_scale.py ROOT

Rendering that many pictures would take half a day, so a stand-in detector returns the true scenes
with faults in one of five, for placeholder files. A first process fills the detection cache; the
measured one reads it, as it would a real detector's.
"""

import itertools
import random
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from timing import peak_gigabytes

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.geometry import boxes_of
from nsvqa_clevr.layout import Layout

SCENES = 15_000
root = Path(sys.argv[1])
part = Layout(root / "part", "train")


class Faulty:
    def __init__(self, options):
        self.scenes = options.dataset.scenes

    def detect(self, images):
        return [self.detect_one(self.scenes[image.name]) for image in images]

    def detect_one(self, scene):
        rng = random.Random(scene.image)
        probabilities = {
            name: dict.fromkeys(vqa.CLEVR.values(name), 0.1) for name in ("size", "color", "material", "shape")
        }
        things = [
            replace(thing, box=box, score=0.9, probabilities=probabilities)
            for thing, box in zip(scene.objects, boxes_of(scene), strict=True)
        ]
        if rng.random() < 0.2:
            things = rng.choice([things[1:], [replace(things[0], color="red"), *things[1:]]])
        return vqa.SceneGraph.from_objects(scene.image, things)

    @staticmethod
    @vqa.hookimpl
    def nsvqa_register_detectors(register):
        register(vqa.DetectorPlugin("faulty", "", Faulty, fingerprint=lambda options: str(root.resolve())))


registry = vqa.Registry([Faulty])
if sys.argv[2:] == ["prepare"]:
    whole = vqa.Dataset(root, "train")
    vqa.write_scenes(part.scenes, itertools.islice(whole.scenes.values(), SCENES), "train")
    vqa.write_questions(part.questions, (q for q in whole.questions if q.image_index < SCENES), "train")
    part.images.mkdir(parents=True, exist_ok=True)
    data = vqa.Dataset(part.root)
    for name in data.scenes:
        (part.images / name).write_text(name)
    list(vqa.Pipeline("faulty", data=data, registry=registry).detect_all(list(data.images.values())))
else:
    subprocess.run([sys.executable, __file__, root, "prepare"], check=True)
    comparison = vqa.compare(vqa.Dataset(part.root), ["gt", "faulty"], ["rules"], registry=registry)
    vqa.write_report(comparison, root / "report.html")
    print(*comparison.runs, f"{time.process_time():.0f} s, peak {peak_gigabytes():.2f} GB", sep="\n")
    print(f"report: {(root / 'report.html').stat().st_size / 1e6:.1f} MB")
