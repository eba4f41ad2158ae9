"""The paper's experiment on photographs: python benchmarks/real_pictures.py COCO OUT [MINUTES]

`rn` and the blind `lstm` learn from questions that are generated from COCO's train boxes. They are scored on those
about its val pictures, from the true boxes and from DETR's.
"""

import sys
from pathlib import Path

import neuro_sym_vqa as vqa

DETR = "transformers=facebook/detr-resnet-50,threshold=0.9"

root, out, minutes = Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]) if sys.argv[3:] else 10
val = vqa.Dataset(root, "val")
for name, time_fraction in (("rn", 1), ("lstm", 0.2)):
    if not (out / name).exists():
        vqa.train(out / name, reasoner=name, data=[vqa.Dataset(root, "train")], max_minutes=minutes * time_fraction)
for run in vqa.compare(val, ["gt", DETR], [f"rn={out}/rn", "rules", f"lstm={out}/lstm"]).runs:
    print(run)
