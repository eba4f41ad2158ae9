"""The cost of reading, and of starting to train on, a large data set, such as benchmarks/generation.py leaves.

python benchmarks/full_size.py read ROOT
python benchmarks/full_size.py train ROOT    (run it twice: the second time is from the cache)
"""

import sys
import tempfile
import time
from pathlib import Path

from timing import peak_gigabytes

import neuro_sym_vqa as vqa

data = vqa.Dataset(sys.argv[2], "train")
if sys.argv[1] == "read":
    what = f"read {len(data.scenes):,} scenes and {len(data.questions):,} questions"
else:
    with tempfile.TemporaryDirectory() as scratch:
        vqa.train(Path(scratch) / "run", reasoner="rn", data=[data], overrides=["training.steps=1"])
    what = "started, took one step and validated"
print(f"{what}: {time.process_time():.1f} s with imports, peak {peak_gigabytes():.2f} GB")
