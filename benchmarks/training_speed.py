"""Training speed at the paper's size, ours against the public way, on the same questions.

python benchmarks/training_speed.py [cpu|cuda] [BATCH_SIZE]
"""

import sys
import time

import numpy as np
import torch
from plain_rn import PlainRelationNetwork

import neuro_sym_vqa as vqa
from neuro_sym_vqa.backends.devices import choose_device, has_bfloat16, keep_freed_memory
from neuro_sym_vqa.generation.questions import questions_by_scene
from neuro_sym_vqa.models.batches import Batcher
from neuro_sym_vqa.models.config import load_config
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.storage.files import read_yaml, shipped_config
from neuro_sym_vqa.training.optimizers import build_optimizer
from neuro_sym_vqa.training.update_steps import CudaGraphStepper, Stepper
from nsvqa_rn.network import RelationNetwork

device = choose_device(sys.argv[1] if len(sys.argv) > 1 else "cpu")
size = int(sys.argv[2]) if len(sys.argv) > 2 else 640  # the best public recipe's
on_gpu = device.type == "cuda"
torch.set_num_threads(1)


def seconds(work, repeats, warm_up=True):
    """The best of a few tries."""
    times = []
    for _ in range(repeats + warm_up):
        clock = time.perf_counter if on_gpu else time.process_time
        start = clock()
        work()
        if on_gpu:
            torch.cuda.synchronize()
        times.append(clock() - start)
    return min(times[warm_up:])


config = load_config("rn", read_yaml(shipped_config("rn.yaml")), "rn_paper", [])
codebook = Codebook(vqa.CLEVR, merge_synonyms=False)
data = codebook.encode(questions_by_scene(vqa.generate_scenes(400), 10, None, 0, vqa.CLEVR), learn=True)
batcher, rng, counts = Batcher(data, device), np.random.default_rng(0), data.object_counts[data.scenes]
# One batch for each of CLEVR's equally likely object counts.
rows = [rng.choice(np.flatnonzero(counts == count), size) for count in range(3, 11)]
batches = [batcher.batch(part[np.argsort(data.lengths[part])]) for part in rows]
ours = RelationNetwork(config.model, codebook).to(device)
public = PlainRelationNetwork(RelationNetwork(config.model, codebook), pad_to=12).to(device)


def step_seconds(steps):
    steps.take(batcher.batch(rows[0][:1]))
    return seconds(lambda: [steps.take(batch) for batch in batches], 5 if on_gpu else 1, warm_up=on_gpu)


taken = {"public way": step_seconds(Stepper(public, torch.optim.Adam(public.parameters(), 1e-4), 0))}
keep_freed_memory()  # as our trainer does; it cannot be undone, so it comes second
optimizer = build_optimizer(ours, config.training)
if on_gpu:
    taken["ours without CUDA graphs"] = step_seconds(Stepper(ours, optimizer, 0))
taken["ours"] = step_seconds((CudaGraphStepper if on_gpu else Stepper)(ours, optimizer, 0))

square = torch.randn(*[8192 if on_gpu else 1536] * 2, device=device)
square = square.bfloat16() if has_bfloat16(device) else square  # as training computes
peak = 2 * len(square) ** 3 / seconds(lambda: square @ square, 4)
# Only products that the answer needs are counted: 2 operations a weight forward, and 4 backward.
weights = {
    name: sum(p.numel() for p in part.parameters() if p.ndim == 2)
    for name, part in (("pair", ours.layers), ("word", ours.first.reader.lstm), ("question", ours.decoder))
}
useful = 6 * sum(
    size * (b.attributes.shape[1] ** 2 * weights["pair"] + weights["question"]) + int(b.lengths.sum()) * weights["word"]
    for b in batches
)
for name, total in taken.items():
    print(
        f"{name}: {size * len(batches) / total:,.0f} questions a second; ours is {total / taken['ours']:.2f} times that"
    )
print(f"ours reaches {useful / taken['ours'] / peak:.0%} of a matrix-multiply rate of {peak / 1e9:,.0f} GFLOP/s")
