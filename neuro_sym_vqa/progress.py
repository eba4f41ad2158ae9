"""Progress bars and notes. Both go to standard error, so that results can be piped."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger("nsvqa")


def progress(items: Iterable[Any] | None, what: str, total: float | None = None, unit: str = "it") -> "tqdm[Any]":
    """A bar that appears once the work has taken a while, and redraws seldom in a log file."""
    terminal = sys.stderr.isatty()
    return tqdm(
        items,
        desc=what,
        total=total,
        unit=unit,
        delay=1 if terminal else 5,
        mininterval=0.2 if terminal else 30,
        maxinterval=60,
        leave=False,
        disable=not log.isEnabledFor(logging.INFO),
    )
