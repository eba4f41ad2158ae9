"""Progress bars and notes. Both go to standard error, so that results can be piped."""

import io
import logging
import sys
import unicodedata
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger("nsvqa")

COMMAND: list[str] = []
"""The words of the `nsvqa` command that is running, for a result to record. It is empty in a user's script."""


def plain(text: str) -> str:
    """One line in which nothing can move a terminal's cursor, or hide or reorder what is around it."""
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1] for c in text)


class _Notes(io.StringIO):
    """Takes a bar's drawings where there is no terminal to redraw on, and logs each as a whole line."""

    def write(self, text: str) -> int:
        if text.strip():
            log.info("%s", text.strip())
        return len(text)


def progress(items: Iterable[Any] | None, what: str, total: float | None = None, unit: str = "it") -> "tqdm[Any]":
    """A bar that appears once the work has taken a while. In a pipe or a file it is a line every half minute."""
    lines = {"file": _Notes(), "position": 0, "ncols": 0, "delay": 30, "mininterval": 30, "maxinterval": 60}
    style: dict[str, Any] = {"delay": 1, "mininterval": 0.2} if sys.stderr.isatty() else lines
    return tqdm(items, plain(what), total, leave=False, unit=unit, disable=not log.isEnabledFor(logging.INFO), **style)
