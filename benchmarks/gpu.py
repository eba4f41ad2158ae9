"""On a GPU: check CUDA against the CPU, run the speed benchmark, and train to convergence.

python benchmarks/gpu.py OUT [ROOT]

With ROOT, a CLEVR folder, it trains on the train split and scores on val. Without, it trains on
generated questions and scores on the sample.
"""

import subprocess
import sys
from pathlib import Path

import neuro_sym_vqa as vqa

out, root = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None
val = vqa.Dataset(root, "val") if root else vqa.Dataset.sample()

for name in ("rn", "rrn"):
    cpu, cuda = (vqa.evaluate(val, reasoner=name, limit=2000, device=device) for device in ("cpu", "cuda"))
    gap = max(abs(a.confidence - b.confidence) for a, b in zip(cpu.answers, cuda.answers, strict=True))
    print(f"{name}: CPU {cpu.accuracy:.2%}, CUDA {cuda.accuracy:.2%}, probabilities within {gap:.1e}")
    if not gap < 0.05:
        sys.exit("CUDA and the CPU disagree.")

subprocess.run([sys.executable, Path(__file__).with_name("training_speed.py"), "cuda", "4096"], check=True)

for name in ("rn", "rrn"):
    vqa.train(
        out / name,
        reasoner=name,
        data=[vqa.Dataset(root, "train")] if root else [],
        config=f"{name}_gpu",
        max_minutes=5,
        device="cuda",
    )
    print(vqa.evaluate(val, reasoner=f"{name}={out / name}", device="cuda"), f"(curves in {out / name})")
