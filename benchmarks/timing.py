"""Timing for the benchmarks. They count processor time, so other work on the machine matters less."""

import resource
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
