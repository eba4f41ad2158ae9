"""Mend a detector that is wrong about an attribute, from questions and answers alone.

python benchmarks/joint.py ROOT OUT

The bundled detector's head is made to call cubes cylinders, and cylinders cubes. It then trains on ROOT's train
pictures and questions, without their scenes, and is scored on val.
"""

import sys
from pathlib import Path

import neuro_sym_vqa as vqa
import nsvqa_mmdet
from neuro_sym_vqa.models.checkpoints import read_header, read_tensors, save_checkpoint


def with_shapes_swapped(file: Path) -> Path:
    bundled = Path(nsvqa_mmdet.__file__).with_name("weights.safetensors")
    header, tensors = read_header(bundled, "mmdet"), read_tensors(bundled)
    header["config"]["closer_look"] = None  # it would put some shapes right by itself
    tensors = {name: tensor for name, tensor in tensors.items() if not name.startswith("closer_look.")}
    values = [value for name in vqa.CLEVR.class_attributes for value in vqa.CLEVR.values(name)]
    rows = [1 + values.index(value) for value in ("cube", "cylinder")]
    for part in ("weight", "bias"):
        head = tensors[f"roi_head.bbox_head.fc_cls.linear.{part}"]
        head[rows] = head[rows[::-1]]
    save_checkpoint(file, "mmdet", tensors, header)
    return file


if __name__ == "__main__":
    root, out = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    (out / "data").mkdir(parents=True)
    for folder in ("images", "questions"):
        (out / "data" / folder).symlink_to(root / folder)
    wrong = with_shapes_swapped(out / "wrong.safetensors")
    vqa.train(out / "mended", detector=f"mmdet={wrong}", config="joint", data=[vqa.Dataset(out / "data", "train")])
    for name, weights in (("Before", wrong), ("After", out / "mended")):
        result = vqa.evaluate(vqa.Dataset(root, "val"), f"mmdet={weights}", "rules")
        recall = result.detection.to_dict()["recall"]
        print(f"{name}: recall {recall:.3f}; rules answers {result.accuracy:.1%} of {result.questions}")
