"""Training speed at the paper's size, ours against the public way, on the same questions.

python benchmarks/training_speed.py [cpu|cuda] [BATCH_SIZE]
"""

import sys
import time

import numpy as np
import torch
from plain_rn import PlainRelationNetwork

import neuro_sym_vqa as vqa
from neuro_sym_vqa.backends.devices import choose_device, keep_freed_memory
from neuro_sym_vqa.files import shipped_config
from neuro_sym_vqa.learning.batching import Batcher
from neuro_sym_vqa.learning.config import load_config
from neuro_sym_vqa.learning.encoding import Codebook
from neuro_sym_vqa.learning.optimizers import build_optimizer
from neuro_sym_vqa.learning.trainer import train_step
from neuro_sym_vqa.synthesis.questions import questions_by_scene
from nsvqa_rn.network import RelationNetwork

device = choose_device(sys.argv[1] if len(sys.argv) > 1 else "cpu")
size = int(sys.argv[2]) if len(sys.argv) > 2 else 64
torch.set_num_threads(1)
keep_freed_memory()


def seconds(work, repeats):
    """The best of a few tries, after one to warm up."""
    times = []
    for _ in range(repeats + 1):
        clock = time.perf_counter if device.type == "cuda" else time.process_time
        start = clock()
        work()
        if device.type == "cuda":
            torch.cuda.synchronize()
        times.append(clock() - start)
    return min(times[1:])


config = load_config("rn", shipped_config("rn.yaml"), "rn_paper", [])
codebook = Codebook(vqa.CLEVR, merge_synonyms=False)
data = codebook.encode(questions_by_scene(vqa.generate_scenes(200), 10, None, 0, vqa.CLEVR), learn=True)
batcher, rng, counts = Batcher(data, device), np.random.default_rng(0), data.object_counts[data.scenes]
# One batch for each of CLEVR's equally likely object counts.
rows = [rng.choice(np.flatnonzero(counts == count), size) for count in range(3, 11)]
batches = [batcher.batch(part[np.argsort(data.lengths[part])]) for part in rows]
ours = RelationNetwork(config.model, codebook).to(device)
public = PlainRelationNetwork(RelationNetwork(config.model, codebook), pad_to=12).to(device)
optimizers = {
    ours: build_optimizer(ours, config.training),
    public: torch.optim.Adam(public.parameters(), 1e-4),
}
taken = {
    network: sum(seconds(lambda b=b, n=network, o=optimizer: train_step(n, o, b, 0), 2) for b in batches)
    for network, optimizer in optimizers.items()
}

square = torch.randn(*[8192 if device.type == "cuda" else 1536] * 2, device=device)
square = square.bfloat16() if device.type == "cuda" else square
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
questions = size * len(batches)
print(f"public way: {questions / taken[public]:,.0f} questions a second")
print(f"ours:       {questions / taken[ours]:,.0f} questions a second, {taken[public] / taken[ours]:.2f} times as fast")
print(
    f"ours reaches {useful / taken[ours] / peak:.0%} of this machine's {peak / 1e9:,.0f} GFLOP/s matrix-multiply rate"
)
