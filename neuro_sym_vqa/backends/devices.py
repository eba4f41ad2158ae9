"""Device selection for torch, and helpers for the processes that `torchrun` starts.

torch is imported inside the functions, so this module is cheap to import.
"""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from neuro_sym_vqa.errors import NsvqaError, unknown_name_error
from neuro_sym_vqa.runtime.progress import log

if TYPE_CHECKING:
    import torch

DEVICES = ("auto", "cpu", "cuda", "mps")

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # parameters of `mallopt`, from glibc's malloc.h

# This makes an operator that Apple's GPU lacks run on the CPU. torch reads it on import.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")


def choose_device(name: str = "auto") -> "torch.device":
    """Return the torch device with this name.

    Args:
        name: "cpu", "cuda", "mps" or "auto". "auto" takes the first of CUDA, Apple's GPU and the CPU that works.
            Under `torchrun`, "cuda" is the GPU of this process's local rank.

    Returns:
        The device.

    Raises:
        NsvqaError: The name is unknown, or it names a GPU that is absent or that this build of torch cannot use.
    """
    import torch

    if name not in DEVICES:
        raise unknown_name_error("device", name, DEVICES)
    if name == "mps" and not torch.backends.mps.is_available():
        raise NsvqaError("--device mps was asked for, but torch finds no Apple GPU. Use --device cpu or auto.")
    if name == "cuda" and not torch.cuda.is_available():
        raise NsvqaError("--device cuda was asked for, but torch finds no GPU. Use --device cpu or auto.")
    if name in ("auto", "cuda") and torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    elif name == "mps" or (name == "auto" and torch.backends.mps.is_available() and world_size() == 1):
        device = torch.device("mps")  # several processes cannot exchange MPS tensors
    else:
        return torch.device("cpu")
    try:  # torch reports a GPU as available even if it was built without kernels for it
        torch.ones(1, device=device).add_(1).item()
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[0]
        problem = f"This torch cannot compute on the GPU ({cause})"
        if name != "auto":
            raise NsvqaError(f"{problem}. Install a build that supports it, or use --device cpu.") from None
        log.warning("%s, so the CPU is used.", problem)
        return torch.device("cpu")
    return device


def has_bfloat16(device: "torch.device") -> bool:
    """Return whether a device has native bfloat16 arithmetic, which is about twice as fast as float32.

    Older GPUs and most CPUs only emulate bfloat16, which is slow.

    Args:
        device: The device to ask about.
    """
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    has_avx512 = torch.backends.cpu.get_cpu_capability() == "AVX512"  # ATEN_CPU_CAPABILITY can lower it
    return device.type == "cpu" and has_avx512 and torch.cpu._is_avx512_bf16_supported()


def keep_freed_memory() -> None:
    """Stop glibc from handing each freed tensor's memory back to the operating system.

    Otherwise every training step faults its pages in again, which can cost a fifth of the time.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(setting, 1 << 30)


def rank() -> int:
    """Return this process's rank under `torchrun`, or 0 if it runs alone."""
    return int(os.environ.get("RANK", 0)) if world_size() > 1 else 0


def world_size() -> int:
    """Return the number of processes that `torchrun` started, or 1 if this process runs alone."""
    # Some clusters set WORLD_SIZE for every job; only a launcher such as torchrun also sets MASTER_PORT.
    return int(os.environ.get("WORLD_SIZE", 1)) if "MASTER_PORT" in os.environ else 1


@contextmanager
def process_group(device_name: str) -> Iterator[None]:
    """Under `torchrun`, join the process group for the length of the block. Otherwise do nothing."""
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
    """Return rank 0's value in every process.

    Every process must call this, so it also acts as a barrier.

    Args:
        value: The number to send. It is ignored in the other processes.
    """
    if world_size() == 1:
        return value
    import torch
    import torch.distributed as dist

    tensor = torch.tensor(value if rank() == 0 else 0.0, dtype=torch.float64)
    dist.all_reduce(tensor)
    return tensor.item()
