"""Processor seconds until a command has answered: python benchmarks/start_up.py [RUNS]

Each run is a new process with an empty cache. The line under each command only imports the libraries that it needs.
"""

import os
import resource
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory

import neuro_sym_vqa as vqa

sample = vqa.Dataset.sample()
picture = next(iter(sample.images.values()))
ASK = "-m", "neuro_sym_vqa", "ask", picture, "How many cubes are there?"
COMMANDS = {
    "nsvqa --help": ("-m", "neuro_sym_vqa", "--help"),
    "  importing typer": ("-c", "import typer"),
    "A question about true boxes": (*ASK, "--detector", "gt", "--data", sample.root),
    "  importing NumPy, Pillow, and typer with one option": (
        "-c",
        "import numpy, PIL.Image, typer\ndef main(count: int = 1): pass\ntyper.run(main)",
    ),
    "The first answer about a new CLEVR picture": ASK,
    "  importing torch and torchvision": ("-c", "import torch, torchvision"),
}


def seconds_of(arguments):
    with TemporaryDirectory() as cache:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        environment = os.environ | {"NSVQA_CACHE": cache}
        subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


runs = [[*map(seconds_of, COMMANDS.values())] for _ in range(int(sys.argv[1]) if sys.argv[1:] else 3)]
for name, times in zip(COMMANDS, zip(*runs, strict=True), strict=True):
    print(f"{name}: {median(times):.2f} s (the median of {len(times)} runs, from {min(times):.2f} to {max(times):.2f})")
