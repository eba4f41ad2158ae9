"""Compiling studio.cu: for a GPU through CuPy, or for the CPU through the C++ compiler."""

import ctypes
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

Tracer = Callable[[np.ndarray, tuple[int, int], int, int], np.ndarray]
"""From a shot, the picture's size, the samples for each pixel and a seed, to (height, width, RGB)."""

_SOURCE = Path(__file__).with_name("studio.cu")
_TILE = 8


def on_gpu() -> Tracer:
    import cupy

    kernel = cupy.RawKernel(_SOURCE.read_text(), "trace", ("--use_fast_math", "-std=c++17"))
    kernel.compile()

    def trace(shot, size, samples, seed):
        with cupy.cuda.Stream.ptds:
            rgb = cupy.empty((size[1], size[0], 3), np.uint8)
            numbers = map(np.int32, (*size, samples, seed))
            kernel(tuple(-(-side // _TILE) for side in size), (_TILE, _TILE), (cupy.asarray(shot), *numbers, rgb))
            return rgb.get()

    return trace


def on_cpu() -> Tracer:
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "studio.so"
        flags = ["-O3", "-fno-math-errno", "-shared", "-fPIC", "-x", "c++"]
        subprocess.run(["c++", *flags, _SOURCE, "-o", built], check=True)
        library = ctypes.CDLL(str(built))

    def trace(shot, size, samples, seed):
        rgb = np.empty((size[1], size[0], 3), np.uint8)
        library.trace(shot.ctypes, *size, samples, seed, rgb.ctypes)
        return rgb

    return trace
