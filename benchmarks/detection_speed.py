"""Seconds a picture on one core, from file to scene graph: the bundled detector and the paper's config.

python benchmarks/detection_speed.py

The paper's model has random weights here. Its cost lies in the backbone and 1,000 proposals, which
do not depend on them; its score threshold is raised so that it pays for no false objects. It runs as
MMDetection builds it, with its batch norms apart from its convolutions.
"""

import torch
from timing import seconds

import neuro_sym_vqa as vqa
from neuro_sym_vqa.storage.files import shipped_config

ROUNDS = 3

torch.set_num_threads(1)
bundled = vqa.Registry().detector("mmdet").load(vqa.LoadOptions(device="cpu"))

from nsvqa_mmdet.detector import MMDetDetector  # noqa: E402
from nsvqa_mmdet.inputs import resizing  # noqa: E402
from nsvqa_mmdet.model_builder import build_model, read_config  # noqa: E402  (needs MMDetection set up)

config = read_config(shipped_config("faster_rcnn_paper.py"))
config.model.test_cfg.rcnn.score_thr = 1.0
model = build_model(config.model, vqa.CLEVR).to(memory_format=torch.channels_last)
paper = MMDetDetector(model, vqa.CLEVR, resizing(config.image_scale))

images = list(vqa.Dataset.sample().images.values())
runs = {"bundled": (bundled, images[:8]), "ResNet-101": (paper, images[:2])}
for detector, _ in runs.values():
    detector.detect(images[:2])
each = dict.fromkeys(runs, 0)
for _ in range(ROUNDS):  # They take turns, so that other work on the machine slows both alike.
    for name, (detector, own) in runs.items():
        each[name] += seconds(lambda d=detector, o=own: d.detect(o)) / len(own) / ROUNDS
for name, (_, own) in runs.items():
    print(f"{name}: {each[name]:.3f} s a picture ({len(own)} pictures, {ROUNDS} times)")
print(f"{each['ResNet-101'] / each['bundled']:.1f} times as fast")
