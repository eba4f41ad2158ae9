"""Choosing where torch computes, and joining the other processes that `torchrun` started."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from neuro_sym_vqa.errors import NsvqaError, unknown_name
from neuro_sym_vqa.runtime.progress import log

if TYPE_CHECKING:
    import torch

DEVICES = ("auto", "cpu", "cuda", "mps")

# An operator that Apple's GPU lacks then runs on the CPU. torch reads this when it is imported.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")


def choose_device(name: str = "auto") -> "torch.device":
    """Return the device of that name. "auto" is the first of CUDA, Apple's GPU and the CPU that can compute."""
    import torch

    if name not in DEVICES:
        raise unknown_name("device", name, DEVICES)
    if name == "mps" and not torch.backends.mps.is_available():
        raise NsvqaError("--device mps was asked for, but torch finds no Apple GPU. Use --device cpu or auto.")
    if name == "cuda" and not torch.cuda.is_available():
        raise NsvqaError("--device cuda was asked for, but torch finds no GPU. Use --device cpu or auto.")
    if name in ("auto", "cuda") and torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    elif name == "mps" or (name == "auto" and torch.backends.mps.is_available() and world_size() == 1):
        device = torch.device("mps")  # several processes cannot exchange its tensors
    else:
        return torch.device("cpu")
    try:  # torch also reports a GPU that it was built without kernels for
        torch.ones(1, device=device).add_(1).item()
    except RuntimeError as error:
        problem = f"This torch cannot compute on the GPU ({str(error).strip().splitlines()[0]})"
        if name != "auto":
            raise NsvqaError(f"{problem}. Install a build that supports it, or use --device cpu.") from None
        log.warning("%s, so the CPU is used.", problem)
        return torch.device("cpu")
    return device


def has_bfloat16(device: "torch.device") -> bool:
    """Whether it multiplies in bfloat16 itself, about twice as fast. Other CPUs and older GPUs emulate that, slowly."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    allowed = torch.backends.cpu.get_cpu_capability() == "AVX512"  # ATEN_CPU_CAPABILITY can lower it
    return device.type == "cpu" and allowed and torch.cpu._is_avx512_bf16_supported()


def keep_freed_memory() -> None:
    """Stop glibc from handing each freed tensor back to the system.

    Otherwise every training step faults its pages in again, which can cost a fifth of the time.
    """
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for setting in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(setting, 1 << 30)


def rank() -> int:
    return int(os.environ.get("RANK", 0)) if world_size() > 1 else 0


def world_size() -> int:
    # Some clusters set WORLD_SIZE for every job; only a launcher also says where to meet.
    return int(os.environ.get("WORLD_SIZE", 1)) if "MASTER_PORT" in os.environ else 1


@contextmanager
def process_group(device_name: str) -> Iterator[None]:
    """Under `torchrun`, connect the processes for the length of the block. Otherwise do nothing."""
    if world_size() == 1:
        yield
        return
    import torch
    import torch.distributed as dist

    if dist.is_initialized():
        yield
        return
    device = choose_device(device_name)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    dist.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        dist.destroy_process_group()


def broadcast(value: float) -> float:
    """The first process's value, in every process. It also makes them wait for each other."""
    if world_size() == 1:
        return value
    import torch
    import torch.distributed as dist

    shared = torch.tensor(value if rank() == 0 else 0.0, dtype=torch.float64)
    dist.all_reduce(shared)
    return shared.item()
