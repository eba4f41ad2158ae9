"""Copy the train pictures that a detector's run set aside into a data set of their own, to score it on them.

python benchmarks/set_aside.py ROOT OUT [COUNT]
"""

import shutil
import sys
from pathlib import Path

import neuro_sym_vqa as vqa
from neuro_sym_vqa.training.runs import held_out_order
from nsvqa_clevr.layout import Layout

data, copy = vqa.Dataset(sys.argv[1], "train"), Layout(Path(sys.argv[2]), "train")
paired = sorted((name for name in data.images if name in data.scenes), key=held_out_order)
copy.images.mkdir(parents=True)
for name in paired[: int(sys.argv[3]) if len(sys.argv) > 3 else len(paired) // 10]:
    shutil.copy(data.images[name], copy.images)
for source, target in ((data.scene_files[0], copy.scenes), (data.questions_file, copy.questions)):
    target.parent.mkdir()
    shutil.copy(source, target)
