"""The paper's experiment on photographs: python benchmarks/real_pictures.py COCO OUT [MINUTES]

`rn` and the blind `lstm` learn from questions that are generated from COCO's train boxes. They are scored on those
about its val pictures, from the true boxes and from DETR's.
"""

import sys
from pathlib import Path

import neuro_sym_vqa as vqa
from neuro_sym_vqa.toolkit.english import as_words
from nsvqa_photo.models import BoxModel
from nsvqa_photo.settings import Settings

SURE = 0.9

root, out, minutes = Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]) if sys.argv[3:] else 10
val, detr = vqa.Dataset(root, "val"), BoxModel(Settings().boxes, "auto")


def detected(name, file):
    width, height = (picture := vqa.open_picture(file)).size
    found = ((as_words(region.label), *region.corners) for region in detr.find(picture) if region.score >= SURE)
    things = [
        vqa.SceneObject(name=label, box=(x * width, y * height, (right - x) * width, (low - y) * height))
        for label, x, y, right, low in found
        if label in val.vocabulary.names
    ]
    return vqa.SceneGraph.from_objects(name, things, picture.size)


if not (scenes := out / "detr.json").exists():
    vqa.write_scenes(scenes, [detected(*entry) for entry in val.images.items()])
for name, share in (("rn", 1), ("lstm", 0.2)):
    if not (out / name).exists():
        vqa.train(out / name, reasoner=name, data=[vqa.Dataset(root, "train")], max_minutes=minutes * share)
for run in vqa.compare(val, ["gt", f"gt={scenes}"], [f"rn={out}/rn", "rules", f"lstm={out}/lstm"]).runs:
    print(run)
