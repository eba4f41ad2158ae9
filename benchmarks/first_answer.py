"""Processor seconds to the first answer about a new CLEVR picture: python benchmarks/first_answer.py [RUNS]

Each run is a new process with an empty cache. The peer only imports the libraries that any MMDetection model needs.
"""

import os
import resource
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory

import neuro_sym_vqa as vqa

picture = next(iter(vqa.Dataset.sample().images.values()))
COMMANDS = {
    "nsvqa ask": ("-m", "neuro_sym_vqa", "ask", picture, "How many cubes are there?"),
    "importing torch and torchvision": ("-c", "import torch, torchvision"),
}


def seconds_of(arguments):
    with TemporaryDirectory() as cache:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        environment = os.environ | {"NSVQA_CACHE": cache}
        subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


runs = [[*map(seconds_of, COMMANDS.values())] for _ in range(int(sys.argv[1]) if sys.argv[1:] else 3)]
for name, times in zip(COMMANDS, zip(*runs, strict=True), strict=True):
    print(f"{name}: {median(times):.1f} s (the median of {len(times)} runs, from {min(times):.1f} to {max(times):.1f})")
