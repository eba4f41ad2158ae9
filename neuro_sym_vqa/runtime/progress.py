"""The `nsvqa` logger and progress bars. Both write to standard error, so that results can be piped."""

import io
import logging
import sys
import unicodedata
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger("nsvqa")
"""The logger for notes and warnings. Notes and progress bars appear once it is at level `INFO`."""

COMMAND_LINE: list[str] = []
"""The words of the `nsvqa` command that is running, which results record. It is empty in a user's script."""


def escape_unprintable(text: str) -> str:
    """Return the text as one line, with unprintable characters escaped as in a Python string.

    Nothing in the result can move a terminal's cursor, or hide or reorder the text around it.
    """
    return "".join(
        char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1] for char in text
    )


class _LogStream(io.StringIO):
    """A stream that logs each update of a progress bar as a whole line, for when there is no terminal to redraw."""

    def write(self, text: str) -> int:
        """Log the text unless it is blank, and return its length."""
        if text.strip():
            log.info("%s", text.strip())
        return len(text)


def progress(items: Iterable[Any] | None, what: str, total: float | None = None, unit: str = "it") -> "tqdm[Any]":
    """Return a tqdm progress bar, which appears only once the work has taken a while.

    If standard error is a pipe or a file, a line is logged every half minute instead.

    Args:
        items: What to iterate over, or None for a bar that the caller advances with `update`.
        what: The bar's label, such as "Reading labels".
        total: The number of items, if `items` has no length.
        unit: What the items are called, such as " pictures".

    Returns:
        The bar, which yields the items. It shows nothing unless `log` is enabled for `INFO`.
    """
    style: dict[str, Any]
    if sys.stderr.isatty():
        style = {"delay": 1, "mininterval": 0.2}
    else:
        style = {"file": _LogStream(), "position": 0, "ncols": 0, "delay": 30, "mininterval": 30, "maxinterval": 60}
    return tqdm(
        items,
        escape_unprintable(what),
        total,
        leave=False,
        unit=unit,
        disable=not log.isEnabledFor(logging.INFO),
        **style,
    )
