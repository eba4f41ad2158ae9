"""Scores on public benchmarks, by their official metrics: python benchmarks/other_sets.py SETS

SETS is as `tools/photographs/sets.py` describes, and may also have VSR. Only pictures that were set aside are used.
"""

import sys
from pathlib import Path

import neuro_sym_vqa as vqa

sys.path.append(str(Path(__file__).parents[1] / "tools/photographs"))
import sets

root = Path(sys.argv[1])
aside = {name: {Path(q.image).name for q in own} for name, own in sets.load_questions(root, aside=True).items()}
learnt = {Path(q.image).name[-16:] for own in sets.load_questions(root, False, limited=False).values() for q in own}
aside["VSR"] = sorted({q.image for q in vqa.Dataset(root / "vsr", "test").questions} - learnt)[:50]
splits = {"DAQUAR": ("daquar", "train"), "HowMany-QA": ("vqa", "howmany-train"), "VSR": ("vsr", "test")}
for name, (folder, split) in splits.items():
    data = vqa.Dataset(root / folder, split)
    questions = [q for q in data.questions if q.image in aside[name]]
    for run in vqa.compare(data.asking(questions, "set aside"), ["photo"], ["rules", "hybrid"]).runs:
        print(name, run, run.to_dict().get("measures", ""), flush=True)
